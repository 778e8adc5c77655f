"""Text as people really save it."""

import codecs

from gboh.errors import InputError

MOST_BYTES = 5_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"{name}: the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.")


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain line feeds."""
    check_size(data, name)
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        if not text.strip():
            raise InputError(f"{name}: the file is empty.")
        if "\0" not in text:
            return text
    raise InputError(f"{name}: this is not a text file, or it is damaged or cut off.")


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    half = len(data) / 4  # UTF-16 without its mark has a zero in most odd or most even bytes
    if data[1::2].count(0) > half > data[::2].count(0):
        return ["utf-16-le"]
    if data[::2].count(0) > half > data[1::2].count(0):
        return ["utf-16-be"]
    return ["utf-8", "cp1252"]
