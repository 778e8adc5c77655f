"""A text as a line of letters and digits, which survives chat, mail and Markdown.

In format 1, which an army's code has, zlib packs the text and is given the words of code_words.txt in advance, so
that each takes about three bytes. In format 2 the text is abridged first: what it shares with code_lists.txt, a copy of
our lists, is left out, so that a corrected list costs only its corrections.

Both files are part of the formats, and must never change. So a code gives the same text whatever gboh ships later, and
a later id or list only makes it longer.
"""

import re
import string
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from urllib.parse import unquote

from gboh import resources
from gboh.errors import InputError, Note, Way
from gboh.words import same_at_start, visible

PLAIN, ABRIDGED = 1, 2  # the formats
LONGEST_MESSAGE = 2_000  # that every chat takes. Discord's limit is the lowest.
_ALPHABET = string.digits + string.ascii_letters
_BYTES, _LETTERS = 8, 11  # 62 ** 11 is just over 256 ** 8
_SAMPLE = 4_000  # letters of the frozen lists, which have the words of a list and of an event's messages
_BODY = re.compile(r"[0-9A-Za-z\s>]*")  # Mail breaks it into lines, and quotes them.
_LONG_RUN = re.compile(r"(?:[0-9A-Za-z]*+[\s>]++)?[0-9A-Za-z]{22}")  # No code is shorter, and hardly a word so long.
_LAST_WORD = re.compile(r"[\s>]*+\w++\W*+")
_PASSAGE = re.compile("\0([0-9]{1,6}) ([0-9]{1,6})\0")  # its start and its length. TOML has no such character.
_SHORTEST = 30  # A shorter passage packs as well as the numbers that would stand for it.


@dataclass(frozen=True)
class CodeKind:
    prefix: str
    name: str  # as errors call one
    most_letters: int
    most_bytes: int  # unpacked
    format: int  # the newest, which is the one that is written

    def write(self, text: str) -> str:
        packer = zlib.compressobj(9, zdict=_words(self.format))
        data = packer.compress((abridged(text) if self.format == ABRIDGED else text).encode()) + packer.flush()
        blocks = (int.from_bytes(data[n : n + _BYTES].ljust(_BYTES, b"\0")) for n in range(0, len(data), _BYTES))
        letters = (_ALPHABET[block // 62**place % 62] for block in blocks for place in range(_LETTERS))
        return f"{self.prefix}{self.format}-{''.join(letters)}"

    def is_in(self, text: str) -> bool:
        return bool(self.each_in(text))

    def each_in(self, text: str) -> list[str]:
        """The text from the start of each code to that of the next. A name such as gboh1-abc is no code."""
        text = _as_seen(text)
        starts = [found.start() for found in re.finditer(self._start, text)]
        parts = ((text[start:end][: 2 * self.most_letters], end) for start, end in pairwise([*starts, len(text)]))
        return [part for part, end in parts if self._is_code(part, is_last=end == len(text))]

    def read(self, text: str) -> str:
        """The text packed in the last code. A roster has its own last, after any name that looks like one."""
        if not (codes := self.each_in(text)):
            raise InputError(f"{self.name} is damaged or cut off.", f"It should begin {self.prefix}{self.format}-.")
        return self._unpacked(codes[-1])

    def _is_code(self, part: str, is_last: bool) -> bool:
        """Whether a part is a code: it has a long run of letters, or ends with the text, or unpacks whole."""
        body = part.partition("-")[2]
        if _LONG_RUN.match(body) or (is_last and _LAST_WORD.fullmatch(body)):
            return True
        try:
            self._unpacked(part)
        except InputError:
            return False
        return True

    def _unpacked(self, code: str) -> str:
        head, _, rest = code.partition("-")
        if not PLAIN <= (format_ := int(head[len(self.prefix) :])) <= self.format:
            problem = f"{self.name} is in format {format_}, and this gboh reads format {self.format}."
            raise InputError(problem, Way.UPGRADE)
        body = _BODY.match(rest)
        letters = re.sub(r"[\s>]", "", body[0] if body else "")[: self.most_letters]
        unpacker = zlib.decompressobj(zdict=_words(format_))
        try:
            data = unpacker.decompress(b"".join(_blocks(letters)), self.most_bytes)
        except zlib.error:
            data = b""
        if not unpacker.eof and (len(data) == self.most_bytes or len(letters) == self.most_letters):
            raise self._too_large()
        if not unpacker.eof:
            raise InputError(f"{self.name} is damaged or cut off.", "Copy the whole of it again.")
        text = data.decode(errors="replace")
        if format_ == ABRIDGED and full_length(text) > self.most_bytes:
            raise self._too_large()
        return in_full(text) if format_ == ABRIDGED else text

    def _too_large(self) -> InputError:
        limits = f"{self.most_letters:,} letters, or {self.most_bytes // 1000:,} kB unpacked"
        return InputError(f"{self.name} is larger than the limit of {limits}.")

    @property
    def _start(self) -> str:
        return rf"(?i){self.prefix}[0-9]{{1,4}}-(?=[\s>]*[0-9a-z])"


ARMY_CODE = CodeKind("gboh", "The code", most_letters=20_000, most_bytes=100_000, format=PLAIN)
GAME_CODE = CodeKind("gbohgame", "The game's link", most_letters=50_000, most_bytes=100_000, format=ABRIDGED)
PACK_CODE = CodeKind("gbohpack", "The pack", most_letters=60_000, most_bytes=1_000_000, format=ABRIDGED)
RESULT_CODE = CodeKind("gbohresult", "The result", most_letters=2_000, most_bytes=4_000, format=ABRIDGED)


def too_long(text: str, what: str, remedy: str = "Send the file instead.") -> Note | None:
    """A warning if a chat might refuse this text. `what` is what it is, such as a link."""
    if len(text) <= LONGEST_MESSAGE:
        return None
    return Note(f"This {what} has {len(text):,} characters, and some chats take only {LONGEST_MESSAGE:,}.", remedy)


def _as_seen(text: str) -> str:
    """A text without its invisible characters, even those that an address bar spells as %E2%80%8B."""
    return visible(unquote(text))


def _blocks(letters: str) -> Iterator[bytes]:
    """The bytes that the letters stand for. The data ends itself, so words that follow a code do no harm."""
    for start in range(0, len(letters) - _LETTERS + 1, _LETTERS):
        block = sum(
            _ALPHABET.index(letter) * 62**place for place, letter in enumerate(letters[start : start + _LETTERS])
        )
        yield (block % 256**_BYTES).to_bytes(_BYTES)


@cache
def _words(format_: int) -> bytes:
    words = "+".join(resources.text("code_words.txt").split())
    return (words + frozen_lists()[:_SAMPLE] if format_ == ABRIDGED else words).encode()


def abridged(text: str) -> str:
    """The text with two numbers in place of each passage that the frozen lists have too."""
    parts, done = [], 0
    for at, start, length in _joined(_shared(text)):
        if length >= _SHORTEST:
            parts.append(f"{text[done:at]}\0{start} {length}\0")
            done = at + length
    return "".join(parts) + text[done:]


def full_length(text: str) -> int:
    """How long `in_full` would be at most, so that a text which is too long need not be made."""
    return len(text) + sum(int(passage[2]) for passage in _PASSAGE.finditer(text))


def in_full(text: str) -> str:
    return _PASSAGE.sub(lambda passage: frozen_lists()[int(passage[1]) : int(passage[1]) + int(passage[2])], text)


@cache
def frozen_lists() -> str:
    return resources.text("code_lists.txt")


def _shared(text: str) -> Iterator[tuple[int, int, int]]:
    """What each line shares with its like in the frozen lists, at its start and its end: (here, there, length)."""
    frozen, at, there = frozen_lists(), 0, 0
    for line in text.splitlines(keepends=True):
        if not frozen.startswith(line, there):
            there = _like(line, there)
        like = frozen[there : frozen.find("\n", there) + 1]
        first = len(line) if line == like else same_at_start(line, like)
        last = same_at_start(line[first:][::-1], like[first:][::-1])
        yield at, there, first
        yield at + len(line) - last, there + len(like) - last, last
        at, there = at + len(line), there + len(like)


def _like(line: str, expected: int) -> int:
    """Where the nearest line that begins like this one starts, such as the row of the same counter."""
    return min(_starts().get(_head(line), [expected]), key=lambda start: abs(start - expected))


@cache
def _starts() -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {}
    for line in re.finditer(".*\n", frozen_lists()):
        starts.setdefault(_head(line[0]), []).append(line.start())
    return starts


def _head(line: str) -> str:
    return line.partition(",")[0]


def _joined(passages: Iterator[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    """The passages, with those that follow each other in both texts made one."""
    at, start, length = 0, 0, 0
    for next_at, next_start, more in passages:
        if (next_at, next_start) == (at + length, start + length):
            length += more
        elif more:
            yield at, start, length
            at, start, length = next_at, next_start, more
    yield at, start, length
