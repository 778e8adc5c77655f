"""An army as a short code, such as gboh1-0Ab3…, which survives chat, mail and Markdown.

Format 1 is the army's link, packed by zlib and written in letters and digits. zlib is given the words of
code_words.txt in advance, so each takes about three bytes. That file is part of the format, and must never change.
Ids that it lacks only make a code longer.
"""

import re
import string
import zlib
from collections.abc import Iterator
from functools import cache
from urllib.parse import parse_qsl, urlencode

from gboh import resources
from gboh.errors import InputError
from gboh.files import links
from gboh.remedies import Way
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules

FORMAT = 1
NAME = "The code"
MOST_LETTERS = 20_000
MOST_UNPACKED_BYTES = 100_000
_ALPHABET = string.digits + string.ascii_letters
_BYTES, _LETTERS = 8, 11  # 62 ** 11 is just over 256 ** 8
_START = re.compile(r"(?i)gboh([0-9]{1,4})-(?=[\s>]*[0-9a-z])")
_BODY = re.compile(r"[0-9A-Za-z\s>]*")  # Mail breaks it into lines, and quotes them.


def to_code(army: Army, rules: Rules) -> str:
    packer = zlib.compressobj(9, zdict=_words())
    data = packer.compress(urlencode(links.to_pairs(army, rules), safe="*").encode()) + packer.flush()
    blocks = (int.from_bytes(data[n : n + _BYTES].ljust(_BYTES, b"\0")) for n in range(0, len(data), _BYTES))
    return f"gboh{FORMAT}-" + "".join(
        _ALPHABET[block // 62**place % 62] for block in blocks for place in range(_LETTERS)
    )


def has_code(text: str) -> bool:
    return bool(_START.search(text))


def read_code(text: str) -> dict[str, str]:
    """The link's pairs, from the last code in a text. A roster has its own last, after any name that looks like one."""
    *_, start = _START.finditer(text)
    if int(start[1]) != FORMAT:
        raise InputError(f"{NAME} is in format {start[1]}, and this gboh reads format {FORMAT}.", Way.UPGRADE)
    body = _BODY.match(text, start.end(), start.end() + 2 * MOST_LETTERS)
    letters = re.sub(r"[\s>]", "", body[0] if body else "")[:MOST_LETTERS]
    unpacker = zlib.decompressobj(zdict=_words())
    try:
        query = unpacker.decompress(b"".join(_blocks(letters)), MOST_UNPACKED_BYTES)
    except zlib.error:
        query = b""
    if not unpacker.eof and (len(query) == MOST_UNPACKED_BYTES or len(letters) == MOST_LETTERS):
        raise InputError(f"{NAME} is larger than any army's.")
    if not unpacker.eof:
        raise InputError(f"{NAME} is damaged or cut off.", "Copy the whole of it again.")
    return dict(parse_qsl(query.decode(errors="replace")))


def _blocks(letters: str) -> Iterator[bytes]:
    """The data ends itself, so words that follow a code do no harm."""
    for start in range(0, len(letters) - _LETTERS + 1, _LETTERS):
        block = sum(
            _ALPHABET.index(letter) * 62**place for place, letter in enumerate(letters[start : start + _LETTERS])
        )
        yield (block % 256**_BYTES).to_bytes(_BYTES)


@cache
def _words() -> bytes:
    return "+".join(resources.text("code_words.txt").split()).encode()
