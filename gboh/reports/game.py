"""One game: its sides, their allies and handicaps, and how far it has come. Every sheet of it is a view of this."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from gboh.remedies import PLAIN, Wording
from gboh.reports.roster import CounterRow, LeaderRow, Roster, roster
from gboh.reports.sides import Side, colours
from gboh.rules.progress import Progress
from gboh.words import listed


class Seat(NamedTuple):
    """Where an army stands in a game."""

    side: int
    army: int  # within the side

    @property
    def prefix(self) -> str:
        """What the boxes of its counters begin with."""
        return f"{self.side}/{self.army}/"

    def own(self, boxes: Iterable[str]) -> list[str]:
        """Those of the boxes that are its army's, without the prefix."""
        return [box.removeprefix(self.prefix) for box in boxes if box.startswith(self.prefix)]


@dataclass(frozen=True)
class Game:
    sides: tuple[Side, Side]
    table: str = ""  # its title, if it is a game of an event
    id: str = ""  # Only the app gives one. Each file that a command writes is a game of its own.
    progress: Progress = field(default_factory=lambda: Progress([]))
    is_under_way: bool = False  # in the app

    @property
    def title(self) -> str:
        return self.table or f"{self.sides[0].name} against {self.sides[1].name}"

    @cached_property
    def colours(self) -> list[str]:
        return colours(self.sides)

    @property
    def is_mirror(self) -> bool:
        """Whether a nation fights on both sides."""
        first, second = ({one.army.nation.id for one in side.armies} for side in self.sides)
        return bool(first & second)

    @property
    def seats(self) -> list[Seat]:
        return [Seat(side, army) for side in range(2) for army in range(len(self.sides[side].armies))]

    def name_at(self, seat: Seat) -> str:
        return self.sides[seat.side].names[seat.army]

    def roster_at(self, seat: Seat, wording: Wording = PLAIN, purchase_order: bool = True) -> Roster:
        """A player's roster, with the level at which his whole side routs."""
        side = self.sides[seat.side]
        allies = [army for army in range(len(side.armies)) if army != seat.army]
        sheet = roster(side.armies[seat.army], wording, side.handicap, purchase_order, [side.armies[n] for n in allies])
        aid = [side.names[n] for n in allies] + [f"a handicap of {side.handicap}"] * bool(side.handicap)
        with_aid = f", with {listed(aid)}," if aid else ""
        fixture = f"{self.name_at(seat)}{with_aid} against {self.sides[1 - seat.side].name}"
        lost = {row.piece.id: self.number_lost(seat, row) for row in sheet.rows}
        others = self.losses(seat.side) - sum(row.loss * lost[row.piece.id] for row in sheet.rows)
        return replace(sheet, fixture=fixture, colour=self.colours[seat.side], lost=lost, other_losses=others)

    def rows(self, side: int) -> Iterator[tuple[Seat, CounterRow | LeaderRow]]:
        for army, one in enumerate(self.sides[side].rosters):
            yield from ((Seat(side, army), row) for row in one.rows)

    def points(self, side: int) -> dict[str, int]:
        """What each of a side's counters and leaders adds to its losses, by its box less the number."""
        return {seat.prefix + row.piece.id: row.loss for seat, row in self.rows(side)}

    @cached_property
    def _off_the_map(self) -> Tally[str]:
        return Tally(box.rpartition("/")[0] for box in self.progress.off_the_map)

    def number_lost(self, seat: Seat, row: CounterRow | LeaderRow) -> int:
        """How many of a row are off the map."""
        return self._off_the_map[seat.prefix + row.piece.id]

    def worth(self, side: int, boxes: Iterable[str]) -> int:
        points = self.points(side)
        return sum(points.get(box.rpartition("/")[0], 0) for box in set(boxes))

    def losses(self, side: int) -> int:
        return self.worth(side, self.progress.lost)

    @property
    def state(self) -> str:
        """How far it has come, in words that stay true on a sheet that he has saved or printed."""
        first, second = (f"{side.name} had lost {self.losses(n)}" for n, side in enumerate(self.sides))
        is_over = self.progress.over and any(map(self.has_passed_its_level, range(2)))  # A handicap may have saved him.
        return f"{'after' if is_over else 'in'} turn {self.progress.turn}, {first} and {second}"

    def has_passed_its_level(self, side: int) -> bool:
        routs_at = self.sides[side].routs_at
        return routs_at is not None and self.losses(side) >= routs_at


Seated = tuple[Game, Seat]
