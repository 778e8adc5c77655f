"""Searching and sorting the stored armies. It judges none of them, which is what keeps it quick for hundreds."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from gboh.core.opening import as_built
from gboh.core.setup import Setup
from gboh.errors import GbohError
from gboh.notation.catalog import Catalog
from gboh.notation.stored import ARMY, SavedArmy, Stored
from gboh.rules.counters import TROOPS
from gboh.words import slug

LATEST = "changed"
ORDERS = {LATEST: "Last changed", "name": "By name", "nation": "By nation", "player": "By player"}
# Letters whose stroke or second half Unicode does not count as an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})


class Label(NamedTuple):
    """What an army is known by."""

    name: str = ""
    nation: str = ""
    player: str = ""
    commander: str = ""


def found(stored: Stored, host: Setup, words: str = "", order: str = LATEST) -> list[str]:
    """The ids of the armies that have each of the words in their label or notes. Among equals the latest is first."""
    saved = {id_: ARMY.read(stored, id_) or SavedArmy("") for id_ in ARMY.ids(stored)}
    ids = sorted(saved, key=lambda id_: -saved[id_].changed)

    def label(id_: str) -> Label:
        return _label(saved[id_].link, host.lists)

    if wanted := {part for word in words.split() for part in (_plain(word) or word).split("-")}:
        ids = [id_ for id_ in ids if _has_all(wanted, " ".join([*label(id_), saved[id_].notes]))]
    if order != LATEST:
        ids.sort(key=lambda id_: _place(getattr(label(id_), order)))
    return ids


@lru_cache(maxsize=4000)
def _label(link: str, lists: Catalog) -> Label:
    pairs = {key: value for key, value in parse_qsl(link) if key not in TROOPS}
    try:
        army = as_built(pairs, Setup(lists)).army
    except GbohError:
        return Label(pairs.get("name", ""), pairs.get("nation", ""), pairs.get("player", ""))
    return Label(army.name or army.nation.name, army.nation.name, army.player, army.commander)


def _plain(text: str) -> str:
    return slug(text).translate(_PLAIN)


def _has_all(wanted: set[str], text: str) -> bool:
    """A word in our alphabet must begin one, so 'Ann' is not in 'Hannibal'. Chinese or an emoji may stand anywhere."""
    plain = f"-{_plain(text)}"
    return all(f"-{word}" in plain if word.isascii() and word.isalnum() else word in plain + text for word in wanted)


def _place(text: str) -> tuple[bool, str]:
    """Where a text stands in alphabetical order: 'Army 2' before 'Army 10', and an empty one last."""
    return not text, re.sub("[0-9]+", lambda number: number[0].zfill(12), _plain(text))
