"""The published battles, as far as they tell where a counter is found and who owns it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gboh.rules.counters import Piece, entry_for


class Appearance(NamedTuple):
    """A counter or leader as a battle's order of battle lists it."""

    printed: str  # its name in the source
    copies: int | None  # None for a leader


class Battle(NamedTuple):
    name: str
    box: str  # only where the source names one
    pieces: Mapping[str, Appearance]


Battles = Mapping[str, Battle]


def home_of(piece: Piece, battles: Battles, owned: Iterable[str] = ()) -> Battle | None:
    """Pick the battle in which to look for a counter.

    That is the owned battle with the most copies, or else the counter's source, or else the first battle that has it.
    """
    using = {name: found.copies or 1 for name, battle in battles.items() if (found := entry_for(piece, battle.pieces))}
    fullest = max((name for name in owned if name in using), key=using.__getitem__, default="")
    return battles.get(fullest) or battles.get(re.split("[;,]", piece.source)[0]) or battles.get(next(iter(using), ""))


def owned_with(names: Iterable[str], battles: Battles) -> dict[str, int]:
    """Count the counters that these battles give. Battles reuse the same cardboard, so the largest count holds."""
    names, owned = set(names), dict[str, int]()
    for battle in battles.values() if names else ():
        for id_, (_, copies) in battle.pieces.items():
            if copies is not None:
                owned[id_] = max(owned.get(id_, 0), copies if battle.name in names else 0)
    return owned
