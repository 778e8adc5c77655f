"""Turning a player's file into text, in the encodings that people really save in."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from gboh.errors import InputError, Note, Remedy, Way
from gboh.words import listed, one_line

MOST_BYTES = 5_000_000
MOST_ACCENTED = 12  # words that a player is shown, to tell whether his file was read right
UNICODE = ("utf_8", "utf_16", "utf_32")  # UTF-16 and UTF-32 are known by their byte-order marks.
USUAL = (*UNICODE, "cp1252")  # No library tells Windows-1252 from its like, such as Mac Roman, in a short file.
ZIP = b"PK\x03\x04"
WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")  # how an xlsx or ods file begins, and an xls file: they are no text
_LETTERS_AMONG_ZEROS = re.compile(rb"\0{0,3}(?:[\t\n\r -~]\0{1,3}){3}")


class Decoded(NamedTuple):
    text: str  # with plain line feeds
    encoding: str  # as Python spells it, such as utf-8 or cp1252


def decode(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> str:
    return reading_of(data, name, encodings).text


def reading_of(data: bytes, name: str, encodings: Sequence[str], remedy: Remedy = Way.SAVE_AS_UTF8) -> Decoded:
    """Read a file in one of these encodings: the one that its byte-order mark names, or else UTF-8, or else the other.

    `remedy` is the way out if none of them fits.
    """
    from charset_normalizer import from_bytes

    check_size(data, name)
    # With no sample to judge, the library takes the first that fits. With one, a name such as ★☆ would look misread.
    match = from_bytes(data, cp_isolation=list(encodings), steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None or "\0" in str(match) or str(match).startswith("ï»¿"):  # the mark of a UTF-8 file that is damaged
        raise _why_unreadable(data, name, encodings, remedy)
    text = str(match).lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise InputError("the file is empty.", place=name)
    return Decoded(text, codecs.lookup(match.encoding).name)


def accents_in_doubt(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> Note | None:
    """Say how the accents of a file that is not in Unicode were read. Only the player can tell if they are right."""
    if data.isascii():
        return None
    try:
        text, encoding = reading_of(data, name, encodings)
    except InputError:  # It is no text, and its reader says so.
        return None
    if encoding.startswith("utf"):
        return None
    words = dict.fromkeys(word for word in re.split(r"[\s\"',;]+", text) if not word.isascii())
    shown = listed(f'"{one_line(word[:60])}"' for word in list(words)[:MOST_ACCENTED])
    problem = f"this file is not in Unicode. It was read as {encoding}, which gives {shown}."
    return Note(problem, Way.SAVE_AS_UTF8, name) if words else None


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.", place=name)


def with_line_ends_of(text: str, old: bytes) -> bytes:
    """Encode a text as UTF-8, with the line ends that its `old` file had."""
    return (text.replace("\n", "\r\n") if b"\r" in old else text).encode()


def _why_unreadable(data: bytes, name: str, encodings: Sequence[str], remedy: Remedy) -> InputError:
    if _LETTERS_AMONG_ZEROS.match(data):
        problem = "this text is in UTF-16 or UTF-32, and lacks the byte-order mark that says so."
        return InputError(problem, "Open it in a text editor, and save it again as UTF-8.", name)
    if encodings != USUAL:
        return InputError(f"this cannot be read in an encoding named '{encodings[-1]}'.", remedy, name)
    if b"\0" in data:
        return InputError("this is not a text file, or it is damaged or cut off.", place=name)
    return InputError("this text is in an encoding that gboh does not know.", remedy, name)
