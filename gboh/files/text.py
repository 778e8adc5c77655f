"""Text as people really save it."""

import codecs
import re

from gboh.errors import InputError

MOST_BYTES = 5_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What Windows-1252 makes of a Mac's accents: no letter at all, a capital within a word, or a sign before a letter.
_MAC_ACCENT = re.compile(rb"[\x8d\x8f\x90]|[a-z][\x8a\x8c\x8e\x9f]|[\x83\x86-\x89\x98\x99][a-z]")
_WINDOWS_ACCENT = re.compile(rb"[a-z\xe0-\xff][\xe0-\xff]")


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.", place=name)


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16, Windows-1252 or Mac Roman, with any line ends, as text with plain line feeds."""
    check_size(data, name)
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        if not text.strip():
            raise InputError("the file is empty.", place=name)
        if "\0" not in text:
            return text
    if b"\0" not in data:
        raise InputError("this text is in an encoding that gboh does not know.", "Save it again as UTF-8.", name)
    raise InputError("this is not a text file, or it is damaged or cut off.", place=name)


def with_line_ends_of(text: str, old: bytes) -> bytes:
    """As UTF-8, with the line ends that the file had."""
    return (text.replace("\n", "\r\n") if b"\r" in old else text).encode()


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    half = len(data) / 4  # UTF-16 without its mark has a zero in most odd or most even bytes
    if data[1::2].count(0) > half > data[::2].count(0):
        return ["utf-16-le"]
    if data[::2].count(0) > half > data[1::2].count(0):
        return ["utf-16-be"]
    if _MAC_ACCENT.search(data) and not _WINDOWS_ACCENT.search(data):
        as_utf8 = [letter for letter in data.decode(errors="replace") if not letter.isascii()]
        if 2 * as_utf8.count("\ufffd") >= len(as_utf8):
            return ["mac-roman"]
    return ["utf-8", "cp1252"]


def is_mac_roman(data: bytes) -> bool:
    return _encodings(data) == ["mac-roman"]
