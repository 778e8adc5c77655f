"""Text as people really save it."""

import codecs
import math
import re
from typing import NamedTuple

from gboh.errors import InputError
from gboh.remedies import Remedy

MOST_BYTES = 5_000_000
SAVE_AS_UTF8 = "Open it in a text editor, check its accents, and save it again as UTF-8."
# With more to choose from, such as Mac Roman, charset-normalizer misreads short files in Windows-1252.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
_PLAIN = re.compile(r"[\t\n\r -~]")


class Reading(NamedTuple):
    text: str
    encoding: str  # as Python spells it, such as utf-8 or cp1252

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


def check_size(data: bytes, name: str) -> None:
    if len(data) > MOST_BYTES:
        raise InputError(f"the file is larger than the limit of {MOST_BYTES // 1_000_000} MB.", place=name)


def decode(data: bytes, name: str) -> str:
    """A file in Unicode or Windows-1252, with any line ends, becomes text with plain line feeds."""
    return reading_of(data, name).text


def reading_of(data: bytes, name: str, encoding: str | None = None, remedy: Remedy = SAVE_AS_UTF8) -> Reading:
    """A file's text comes with its encoding: the one named, or else the likeliest. `remedy` is for when none fits."""
    check_size(data, name)
    for reading in _named_reading(data, encoding, remedy) if encoding else _likely_readings(data):
        text = reading.text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
        if _is_text(text):
            if not text.strip():
                raise InputError("the file is empty.", place=name)
            return reading._replace(text=text)
    if encoding:
        raise InputError(f"this is not text in the encoding '{encoding}'.", remedy, name)
    if b"\0" not in data:
        raise InputError("this text is in an encoding that gboh does not know.", remedy, name)
    raise InputError("this is not a text file, or it is damaged or cut off.", place=name)


def with_line_ends_of(text: str, old: bytes) -> bytes:
    """As UTF-8, with the line ends that the file had."""
    return (text.replace("\n", "\r\n") if b"\r" in old else text).encode()


def _likely_readings(data: bytes) -> list[Reading]:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,  # Beside prose, a table of figures looks like noise, and would be turned down.
        preemptive_behaviour=False,  # A comment that names an encoding stays when the file is saved in another.
    )
    return [Reading(str(match), codecs.lookup(match.encoding).name) for match in matches]


def _named_reading(data: bytes, encoding: str, remedy: Remedy) -> list[Reading]:
    """The list is empty if the bytes do not fit. Python knows more encodings than charset-normalizer can be held to."""
    try:
        text = data.decode(encoding)
        text.encode()  # A few codecs let half a character through, which could never be saved.
        return [Reading(text, codecs.lookup(encoding).name)]
    except UnicodeError:
        return []
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding '{encoding}'.", remedy) from None


def _is_text(text: str) -> bool:
    """Nonsense has a zero, or UTF-8's mark spelt out in letters, or not even two plain letters, signs or spaces."""
    has_plain = _PLAIN.subn("", text, count=2)[1] == min(2, len(text))
    return has_plain and "\0" not in text and not text.startswith("ï»¿")
