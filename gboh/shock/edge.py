"""Our own measure of a match-up: how fast two armies wear each other down in shock alone."""

from collections import Counter as Tally
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import product
from math import fsum
from typing import NamedTuple

from gboh.rules.counters import Counter
from gboh.shock.fighter import NEVER_ATTACK, Fighter
from gboh.shock.in_line import routs

EVEN, UNEVEN = 1.2, 1.5  # An edge up to the first looks even, and beyond the second it does not.


@dataclass
class Force:
    """An army's counters by how they fight, without skirmishers and artillery."""

    counters: Tally[Fighter] = field(default_factory=Tally)
    rout_points: Tally[Fighter] = field(default_factory=Tally)  # of all those counters

    @classmethod
    def of(cls, rows: Iterable[tuple[Counter, int, int]]) -> "Force":
        """Each row has a counter, its number, and the Rout Points of one."""
        force = cls()
        for counter, number, points in rows:
            if counter.type not in NEVER_ATTACK:
                force.counters[Fighter.of(counter)] += number
                force.rout_points[Fighter.of(counter)] += number * points
        return force


class Losses(NamedTuple):
    """The Rout Points that each side expects to lose, if each of its counters fights each of the other's."""

    first: float
    second: float

    def edge(self, first_routs_at: int | None, second_routs_at: int | None) -> float | None:
        """Of the first side over the second. There is none unless both can be worn down."""
        if not (self.first and self.second and first_routs_at and second_routs_at):
            return None
        return (self.second / second_routs_at) / (self.first / first_routs_at)


def losses(first: Force, second: Force) -> Losses:
    def of(mine: Force, his: Force) -> float:
        pairs = product(mine.rout_points.items(), his.counters.items())
        return fsum(routs(other, one) * (points * number * other.hexes) for (one, points), (other, number) in pairs)

    return Losses(of(first, second), of(second, first))


def record(one: Fighter, field: Collection[Fighter]) -> float:
    """The share of these that it routs."""
    return fsum(routs(one, other) for other in field) / len(field)


def lead(edge: float) -> float:
    """The edge of whichever side has it, as it is shown."""
    return round(max(edge, 1 / edge), 2)
