"""Counters as a player keeps them: by the box of the game that they came in, and within it by type."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gboh.core import shipped
from gboh.rules.battles import Battle, home_of
from gboh.rules.counters import TYPES, Counter, Piece, entry_for
from gboh.rules.nation import Nation

NO_BOX, LEADERS = "No box that we know", "leaders"
ESTIMATE = " (model-estimated)"
LIKELY = "A box marked model-estimated is where an AI model expects the counters to be, since no source says."


class Kept(NamedTuple):
    piece: Piece
    nation: Nation
    battle: Battle | None

    @property
    def kind(self) -> str:
        return TYPES[self.piece.type].name if isinstance(self.piece, Counter) else LEADERS

    @property
    def box(self) -> str:
        if self.battle:
            return box_of(self.battle.name)
        is_ours = self.nation.shipped or self.nation.corrects
        return shipped.likely_boxes().get(self.nation.id, NO_BOX) if is_ours else NO_BOX

    @property
    def home(self) -> str:
        """What a player answers Yes or No for: its box, or else its list's id.

        A copy of our row names the same source, but is other cardboard once it has an id of its own.
        """
        is_in_battle = self.battle and entry_for(self.piece, self.battle.pieces)
        is_ours = self.nation.shipped or self.nation.corrects or is_in_battle
        return self.box if is_ours and self.box != NO_BOX else self.nation.id


class Box(NamedTuple):
    name: str
    counters: list[Kept]  # by type, and the leaders last

    @property
    def is_known(self) -> bool:
        """Whether it is a box of a game, and not some counters of a player's own list."""
        return all(one.box != NO_BOX for one in self.counters)

    @property
    def is_estimate(self) -> bool:
        return self.is_known and not all(one.battle and one.battle.box for one in self.counters)

    @property
    def label(self) -> str:
        return self.name + ESTIMATE * self.is_estimate


def box_of(battle: str) -> str:
    return shipped.battles()[battle].box or shipped.likely_boxes()[battle]


def by_type(pieces: Iterable[tuple[Piece, Nation]], battles_owned: Sequence[str] = ()) -> list[Kept]:
    kinds = [*(one.name for one in TYPES.values()), LEADERS]
    kept = (Kept(piece, nation, home_of(piece, shipped.battles(), battles_owned)) for piece, nation in pieces)
    return sorted(kept, key=lambda one: kinds.index(one.kind))


def boxes(pieces: Iterable[tuple[Piece, Nation]], battles_owned: Sequence[str] = ()) -> list[Box]:
    """The boxes of these counters and leaders, the fullest first. One that several lists share is in it once."""
    found: dict[str, dict[str, Kept]] = {}
    for one in by_type(pieces, battles_owned):
        found.setdefault(one.box, {}).setdefault(one.piece.id, one)
    in_order = sorted(found, key=lambda name: (name == NO_BOX, -len(found[name])))
    return [Box(name, list(found[name].values())) for name in in_order]
