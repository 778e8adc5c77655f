"""What a text holds. Its structure tells, and never a word in it, since an army may have any name."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from gboh.documents import rules_file
from gboh.documents.codes import ARMY_CODE, GAME_CODE, PACK_CODE, RESULT_CODE
from gboh.documents.outline import Outline, outline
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
    """The kind of a text, even a damaged or cut-off one as far as it shows, so that its own reader can say why."""
    return kind_of_file(text) or _kind_of_message(text)


@lru_cache(maxsize=1)
def kind_of_file(text: str) -> Holds | None:
    """The kind of a .toml file of ours, or None for any other text."""
    if text.lstrip().startswith("<"):  # a web page, whose scripts may look like TOML
        return None
    seen = outline(text)
    # A line or two of a message may look like TOML, as the title of a roster does if its army is named so.
    is_message = len(seen.prose) >= seen.statements and _kind_of_message("\n".join(seen.prose)) is not Holds.UNKNOWN
    return None if is_message else _kind_by_keys(seen)


def codes_in(text: str, kind: Holds) -> list[str]:
    """Each code of this kind in a message or a roster. One within a file or a link is a part of that."""
    return [] if kind_of_file(text) else _codes(text, kind)


def looks_like_roster(text: str) -> bool:
    return not kind_of_file(text) and _gives_rout_level(text)


def _kind_by_keys(seen: Outline) -> Holds | None:
    """The kind that most keys belong to, so that the right reader reports a stray one. Rules may have none."""
    keys = {f"[{key}]" if key in seen.tables and key in _TABLES_OR_KEYS else key for key in seen.keys}
    kind = max(_OWN_KEYS, key=lambda kind: len(keys & _OWN_KEYS[kind]))
    if keys & _OWN_KEYS[kind]:
        return kind
    return Holds.PACK if keys & {"format", *rules_file.KEYS} else None


def _kind_of_message(text: str) -> Holds:
    kinds = [kind for kind in _CODES if _codes(text, kind) or (kind is Holds.ARMY and LINK.search(visible(text)))]
    if _gives_rout_level(text) and (Holds.ARMY in kinds or not kinds):
        return Holds.ARMY
    return kinds[0] if kinds else Holds.UNKNOWN


def _codes(text: str, kind: Holds) -> list[str]:
    return _CODES[kind].each_in(LINK.sub("/", visible(text)))


def _gives_rout_level(text: str) -> bool:
    return bool(re.search(r"(?i)routs at|no rout level", text))
