"""Telling what a text holds. Its structure tells, and never a word in it, since an army may have any name."""

import re
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import lru_cache

from gboh.documents import rules_file
from gboh.documents.codes import ARMY_CODE, GAME_CODE, PACK_CODE, RESULT_CODE
from gboh.documents.fields import load_toml
from gboh.errors import InputError
from gboh.rules.counters import Category
from gboh.words import visible


class Holds(StrEnum):
    ARMY = auto()  # its file, code or link, or a roster
    LIST = auto()
    PACK = auto()  # its file, code or link, a rules file, or an invitation
    COLLECTION = auto()
    GAME = auto()
    RESULT = auto()
    EVENT = auto()  # an event.toml
    UNKNOWN = auto()


LINK = re.compile(r"/army\?[^\s<>\"]+")
MOST_LINES = 500  # that are looked at in a damaged file
_ROUT_LEVEL = re.compile(r"(?i)routs at|no rout level")  # Every roster says one or the other.
# In a message with several kinds, the first counts: a reply often quotes the invitation that it answers.
_CODES = {Holds.GAME: GAME_CODE, Holds.ARMY: ARMY_CODE, Holds.RESULT: RESULT_CODE, Holds.PACK: PACK_CODE}
# The keys that only one kind of file has. Brackets mark a table, where another kind has a plain key of that name.
_OWN_KEYS = {
    Holds.ARMY: {"nation", "player", "doctrine", "saved", *Category},
    Holds.LIST: {"game", "roman", "notes", "formations", "corrects", "author", "look", *map("[{}]".format, Category)},
    Holds.EVENT: {"system", "seed", "planned_rounds", "tie_break", "shipped", "hands", "players", "rounds"},
    Holds.COLLECTION: {"battles", "owned", "[boxes]", "[nations]"},
    Holds.PACK: {*rules_file.KEYS, "lists", "event"} - {"name", "points", "elite", "limits", "prices"},
}
_TABLES_OR_KEYS = (*Category, "boxes", "nations")


def holds(text: str) -> Holds:
    """Tell the kind of any text. A damaged or cut-off file has its kind too, so that its own reader can say why."""
    return kind_of_file(text) or _kind_of_message(text)


@lru_cache(maxsize=1)
def kind_of_file(text: str) -> Holds | None:
    """Tell which of gboh's .toml files a text is. Returns None for any other text."""
    if text.lstrip().startswith("<"):  # a web page, whose scripts may look like TOML
        return None
    try:
        return _kind_by_keys(load_toml(text, ""))
    except InputError:
        return _kind_of_damaged_file(text)


def codes_in(text: str, kind: Holds) -> list[str]:
    """Find each code of this kind in a message or a roster. A code within a file or a link is only a part of that."""
    return [] if kind_of_file(text) else _codes(text, kind)


def looks_like_roster(text: str) -> bool:
    return not kind_of_file(text) and bool(_ROUT_LEVEL.search(text))


def _kind_by_keys(data: Mapping[str, object]) -> Holds | None:
    """Choose the kind that most keys belong to, so that the right reader reports a stray key."""
    is_table = {key.lower(): isinstance(value, dict) for key, value in data.items()}
    keys = {f"[{key}]" if is_table[key] and key in _TABLES_OR_KEYS else key for key in is_table}
    kind = max(_OWN_KEYS, key=lambda kind: len(keys & _OWN_KEYS[kind]))
    if keys & _OWN_KEYS[kind]:
        return kind
    return Holds.PACK if keys & {"format", *rules_file.KEYS} else None  # A rules file may have no key of its own.


def _kind_of_damaged_file(text: str) -> Holds | None:
    """Tell a text that is not TOML as a whole by the keys and [tables] that begin its lines."""
    top, prose, is_at_top = dict[str, object](), list[str](), True
    for line in map(str.strip, visible(text).split("\n", MOST_LINES)[:MOST_LINES]):
        key, equals, _ = line.partition("=")
        try:
            found = load_toml(f"{key.strip()} = 0" if equals else line, "")
        except InputError:
            if not line.startswith(tuple("[]{}\"'")):  # Those begin the rows of a list, which hold names.
                prose.append(line)
            continue
        if line.startswith("[") or is_at_top:
            top |= found
        is_at_top = is_at_top and not line.startswith("[")
    # A line or two of a message may look like TOML, as the title of a roster does if its army is named so.
    is_message = len(prose) >= len(top) and _kind_of_message("\n".join(prose)) is not Holds.UNKNOWN
    return None if is_message else _kind_by_keys(top)


def _kind_of_message(text: str) -> Holds:
    kinds = [kind for kind in _CODES if _codes(text, kind) or (kind is Holds.ARMY and LINK.search(visible(text)))]
    if _ROUT_LEVEL.search(text) and (Holds.ARMY in kinds or not kinds):
        return Holds.ARMY
    return kinds[0] if kinds else Holds.UNKNOWN


def _codes(text: str, kind: Holds) -> list[str]:
    return _CODES[kind].each_in(LINK.sub("/", visible(text)))
