"""One side of a shock: the hits on its counters, and what the dice may do to them next.

Here each counter's dice are its own. What ties the two sides together is in odds.py.
"""

from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple, TypeVar

from gboh.shock.charts import DIE, Fighters, at_most
from gboh.shock.clash import Modifiers

ROUTED = -1  # in place of a counter's hits
Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A function that is looked up like a table. An edge does so a million times, and a call is slower."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self.function = function

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self.function(key)
        return value


class Nerve(NamedTuple):
    """The ratings of a counter that decide whether it routs."""

    tq: int
    is_phalanx: bool


class Trial(NamedTuple):
    """How a side's hits are settled."""

    penalty: int | None  # on a phalanx's roll to stand, or None if it cannot stand
    has_brink: bool


class Line:
    """A side's counters, with their hits. Equal lines are one object, which remembers all that follows from it."""

    def __init__(
        self, nerves: tuple[Nerve, ...], hits: tuple[int, ...], by_hits: Mapping[tuple[int, ...], "Line"]
    ) -> None:
        self.nerves, self.hits, self.by_hits = nerves, hits, by_hits
        self.standing = tuple(n for n, had in enumerate(hits) if had != ROUTED)
        excesses = [hits[n] - nerves[n].tq for n in self.standing]
        self.excess = max(excesses) if min(excesses) >= 0 else None  # only if every counter has reached its TQ
        self.dealt, self.fate = Memo(self._dealt), Memo(self._fate)

    @classmethod
    def of(cls, fighters: Fighters, hits: Sequence[int] = ()) -> "Line":
        return _lines_by_hits(tuple(Nerve(fighter.tq, fighter.type == "PH") for fighter in fighters))[
            tuple(hits) or (0,) * len(fighters)
        ]

    @cached_property
    def spared(self) -> "Line":
        """Give this line with no counter worse than one hit short of its TQ."""
        return self.by_hits[tuple(min(had, nerve.tq - 1) for had, nerve in zip(self.hits, self.nerves, strict=True))]

    def charged(self, modifiers: Modifiers) -> list[tuple["Line", float]]:
        """List the lines after a charge, with chances. A counter takes as many hits as its roll exceeds its TQ."""
        return list(self.combined(list(map(_charged, self.nerves, self.hits, modifiers))))

    def combined(self, each: Sequence[Mapping[int, float]]) -> Iterator[tuple["Line", float]]:
        """Yield the lines that still have a counter, with their chances, from each counter's chances of hits."""
        for hits, chances in zip(product(*each), product(*(by_hit.values() for by_hit in each)), strict=True):
            if max(hits) != ROUTED:
                yield self.by_hits[hits], prod(chances)

    def _dealt(self, number: int) -> "Line":
        """Deal out so many hits, one at a time, to the leading counter first."""
        hits, (each, odd) = list(self.hits), divmod(number, len(self.standing))
        for place, n in enumerate(self.standing):
            hits[n] += each + (place < odd)
        return self.by_hits[tuple(hits)]

    def _fate(self, trial: Trial) -> "Fate":
        return Fate(self, [_settled(nerve, had, trial) for nerve, had in zip(self.nerves, self.hits, strict=True)])


class _Settled(NamedTuple):
    """A counter's chances to rout, and to be left with each number of hits."""

    routs: float
    routs_at_brink: float
    hits: dict[int, float]


class Fate:
    """What settling its hits does to a line. The chances at the brink suppose that the enemy still has a counter."""

    def __init__(self, line: Line, counters: list[_Settled]) -> None:
        self.line, self.counters = line, counters
        self.holds = 1 - prod(counters[n].routs for n in line.standing)  # the chance that a counter is left

    @cached_property
    def lines(self) -> list[tuple[Line, float]]:
        """List the lines that fight on, with their chances."""
        return list(self.line.combined([counter.hits for counter in self.counters]))


@lru_cache(maxsize=48)
def _lines_by_hits(nerves: tuple[Nerve, ...]) -> Mapping[tuple[int, ...], Line]:
    """Make the table of all lines of such counters, by their hits."""
    lines: Memo[tuple[int, ...], Line] = Memo(lambda hits: Line(nerves, hits, lines))
    return lines


@lru_cache(maxsize=1024)
def _charged(nerve: Nerve, had: int, modifier: int | None) -> dict[int, float]:
    taken = Tally(0 if modifier is None else max(0, roll + modifier - nerve.tq) for roll in DIE)
    return {had + hits: rolls / len(DIE) for hits, rolls in taken.items()}


@lru_cache(maxsize=4096)
def _settled(nerve: Nerve, had: int, trial: Trial) -> _Settled:
    def stands(excess: int) -> float:
        return at_most(nerve.tq - excess - trial.penalty) if nerve.is_phalanx and trial.penalty is not None else 0

    brink, routs, fails = nerve.tq - 1, 0.0, 0.0
    if had > brink:
        routs = 1 - stands(had - nerve.tq)
        outcomes = [(brink, 1 - routs), (ROUTED, routs)]  # A phalanx that stood does not roll again.
    elif had == brink and trial.has_brink:
        sheds = at_most(nerve.tq)
        fails = (1 - sheds) * (1 - stands(0))
        outcomes = [(max(0, had - 1), sheds), (had, (1 - sheds) * stands(0)), (ROUTED, fails)]
    else:
        outcomes = [(had, 1)]
    hits: dict[int, float] = {}
    for after, chance in outcomes:
        if chance:
            hits[after] = hits.get(after, 0) + chance
    return _Settled(routs, fails, hits)
