"""The published battles, as far as they tell where a counter is found and who owns it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gboh.rules.counters import Piece, entry_for


class Appearance(NamedTuple):
    printed: str  # its name in the source
    copies: int | None  # None for a leader


class Battle(NamedTuple):
    name: str
    box: str  # only where the source names one
    pieces: Mapping[str, Appearance]


Battles = Mapping[str, Battle]


def home_of(piece: Piece, battles: Battles) -> Battle | None:
    """The battle that its row names as its source, or else the first that uses it."""
    named = battles.get(re.split("[;,]", piece.source)[0])
    return named or next((battle for battle in battles.values() if entry_for(piece, battle.pieces)), None)


def owned_with(names: Iterable[str], battles: Battles) -> dict[str, int]:
    """The counters of a player who owns these battles. They reuse the same cardboard, so the largest count holds."""
    names, owned = set(names), dict[str, int]()
    for battle in battles.values() if names else ():
        for id_, (_, copies) in battle.pieces.items():
            if copies is not None:
                owned[id_] = max(owned.get(id_, 0), copies if battle.name in names else 0)
    return owned
