"""Small helpers for the text that players read and type."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal

from gboh.errors import InputError, Remedy

# Control characters, the marks that reverse the direction of text, and what no file can encode.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# What takes no room on a screen, such as a zero-width space or a soft hyphen: Unicode's "default ignorable" characters.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164"
    "\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def visible(text: str) -> str:
    """Remove the invisible characters that mail and forums put into a long word."""
    return _INVISIBLE.sub("", text)


def printable(text: str) -> str:
    """Replace the characters that could steer a terminal. Line breaks stay."""
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def has_control_keys(typed: str) -> bool:
    """Tell whether typed text has a control character, such as an arrow key sends before a letter."""
    return bool(_UNPRINTABLE.search(visible("".join(typed.split()))))


def as_id(text: str) -> str:
    """Spell an id as files do, so that letter case and stray spaces do not matter."""
    return re.sub(r"\s*-\s*|\s+", "-", _normalized("NFC", text).strip().casefold())


@lru_cache(maxsize=4096)
def slug(text: str) -> str:
    """Keep only the letters and digits of a name, without accents, and join its words by hyphens."""
    letters = "".join(c for c in _normalized("NFKD", text) if not unicodedata.combining(c))
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", letters.casefold())))


def _normalized(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Put text in a Unicode normal form, a part at a time: a long run of accents takes quadratic time."""
    return "".join(unicodedata.normalize(form, text[start : start + 1000]) for start in range(0, len(text), 1000))


def listed(items: Iterable[str], last: str = "and") -> str:
    """Join items as in 'A, B and C'. Semicolons part items that have commas, such as 'Cohort, ala I'."""
    *most, final = [*items] or ["none"]
    comma = "; " if any(", " in item for item in (*most, final)) else ", "
    return f"{comma.join(most)} {last} {final}" if most else final


def counts_text(counts: Iterable[tuple[str, int]]) -> str:
    """Write counts with their names, such as '3 HI, 1 LI'."""
    return ", ".join(f"{count} {name}" for name, count in counts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def same_at_start(first: Sequence[str], second: Sequence[str]) -> int:
    """Count the letters or words that two sequences share before they first differ."""
    return next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


def nearest(typed: str, known: Iterable[str]) -> str | None:
    import difflib

    spellings = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(typed.casefold()[:100], spellings, n=1, cutoff=0.5)
    return spellings[near[0]] if near else None


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Write a sentence that offers the nearest known name, or give '' if none is near."""
    near = nearest(typed, known)
    return f"Did you mean '{near}'?" if near else ""


def matches(typed: str, names: Mapping[str, Sequence[str]]) -> list[str]:
    """List the ids that a typed name fits best.

    Best is the id itself, then another whole name, a prefix, any words in a name, and last their plurals.
    """
    if as_id(typed) in names:
        return [as_id(typed)]
    wanted = slug(typed)
    if not wanted or has_control_keys(typed):
        return []
    spellings = {id_: [slug(name) for name in (id_, *others)] for id_, others in names.items()}
    tests = (
        lambda name: name.replace("-", "") == wanted.replace("-", ""),
        lambda name: name.startswith(wanted),
        lambda name: all(f"-{word}" in f"-{name}" for word in wanted.split("-")),
        lambda name: name == wanted.removesuffix("s"),
        lambda name: all(f"-{word}" in f"-{name}" for word in re.sub(r"(?<=\w{3})e?s\b", "", wanted).split("-")),
    )
    for fits in tests:
        if found := [id_ for id_, known in spellings.items() if any(map(fits, known))]:
            return found
    return []


def pick(typed: str, names: Mapping[str, Sequence[str]], what: str, hint: Remedy = "") -> str:
    """Find the id that a typed name means. Raises InputError if it fits none, or several."""
    found = matches(typed, names)
    if len(found) > 1:
        raise InputError(f"'{typed}' could be {listed(found, 'or')}.", "Type more of the name.")
    if not found:
        raise InputError(f"There is no {what} '{typed}'.", (did_you_mean(typed, names), hint))
    return found[0]


def split_count(entry: str) -> tuple[int, str]:
    """Split '2 id', '2x id' or 'id' into a count and a name."""
    repeated = re.fullmatch(r"([0-9]{1,9})(?:\s*+×\s*+|\s*+[xX*]\s++|\s++)(\S.*)", entry.strip())
    return (int(repeated[1]), repeated[2]) if repeated else (1, entry.strip())
