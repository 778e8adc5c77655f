"""Text as people really save it."""

import codecs
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from gboh.errors import InputError, Note, Remedy, Way
from gboh.words import listed, one_line

MOST_BYTES = 5_000_000
MOST_ACCENTED = 12  # words that a player is shown, to tell whether his file was read right
_WIDE = ("utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")  # with no mark at the start
UNICODE = ("ascii", "utf_8", "utf_16", "utf_32", *_WIDE)
# With more to choose from, such as Mac Roman, charset-normalizer misreads short files in Windows-1252.
USUAL = (*UNICODE, "cp1252")
ZIP = b"PK\x03\x04"
WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")  # how an xlsx or ods file begins, and an xls file: they are no text
_PLAIN = re.compile(r"[\t\n\r\x1a -~]")


class Decoded(NamedTuple):
    text: str  # with plain line feeds
    encoding: str  # as Python spells it, such as utf-8 or cp1252


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.", place=name)


def decode(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> str:
    return reading_of(data, name, encodings).text


def reading_of(data: bytes, name: str, encodings: Sequence[str], remedy: Remedy = Way.SAVE_AS_UTF8) -> Decoded:
    """A file's text in the likeliest of these encodings. `remedy` is the way out if none of them fits."""
    from charset_normalizer import from_bytes

    check_size(data, name)
    matches = from_bytes(
        data,
        # A wide text has a zero in each plain letter. Without one, the library would take "Müller" for Chinese.
        cp_isolation=[one for one in encodings if b"\0" in data or one not in _WIDE] or list(encodings),
        steps=1,  # One sample tells these few apart as well as five, in a fifth of the time.
        threshold=math.inf,  # Beside prose, a table of figures looks like noise, and would be turned down.
        preemptive_behaviour=False,  # A comment that names an encoding stays when the file is saved in another.
    )
    # The likeliest is first. But gboh writes UTF-8, so that wins if it fits, however odd a name such as ★☆ may look.
    best = max(filter(lambda one: _is_text(str(one)), matches), key=lambda one: one.encoding == "utf_8", default=None)
    if best is None:
        if encodings != USUAL:
            raise InputError(f"this cannot be read in an encoding named '{encodings[-1]}'.", remedy, name)
        if b"\0" not in data:
            raise InputError("this text is in an encoding that gboh does not know.", remedy, name)
        raise InputError("this is not a text file, or it is damaged or cut off.", place=name)
    text = str(best).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError("the file is empty.", place=name)
    return Decoded(text, codecs.lookup(best.encoding).name)


def accents_in_doubt(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> Note | None:
    """How the accents of a text were read, if it is not in Unicode. Only the player can tell whether they are right."""
    try:
        text, encoding = Decoded("", "ascii") if data.isascii() else reading_of(data, name, encodings)
    except InputError:  # It is no text, and its reader says so.
        return None
    words = dict.fromkeys(word for word in re.split(r"[\s\"',;]+", text) if not word.isascii())
    if encoding.startswith("utf") or not words:
        return None
    shown = listed(f'"{one_line(word[:60])}"' for word in list(words)[:MOST_ACCENTED])
    problem = f"this file is not in Unicode. It was read as {encoding}, which gives {shown}."
    return Note(problem, Way.SAVE_AS_UTF8, name)


def with_line_ends_of(text: str, old: bytes) -> bytes:
    """A text as UTF-8, with the line ends that its file had."""
    return (text.replace("\n", "\r\n") if b"\r" in old else text).encode()


def _is_text(text: str) -> bool:
    """Whether a reading makes sense: it has no zero, no mark of UTF-8 spelt out, and at least two plain characters."""
    is_plain = _PLAIN.subn("", text, count=2)[1] == min(2, len(text.lstrip("\ufeff")))
    return is_plain and "\0" not in text and not text.startswith("ï»¿")
