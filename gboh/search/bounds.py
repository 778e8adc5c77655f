"""What a search is asked to respect, beyond the rules."""

from collections import Counter as Tally
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

# What so many of one counter are worth. A count of 0 is worth 0, and no copy adds more than the one before.
Worth = Callable[[str, int], int]


def worthless(id_: str, count: int) -> int:
    return 0


def added_up(values: Mapping[str, int]) -> Worth:
    """Every copy of a counter is worth its value."""
    return lambda id_, count: values[id_] * count


def likeness(have: Tally[str]) -> Worth:
    """The size of an army less the number of counters that another drops from it or adds to it."""
    return lambda id_, count: have[id_] - abs(count - have[id_])


@dataclass(frozen=True)
class Bounds:
    """Limits on each counter's count in the finished army. One held back here is still available to the rules."""

    at_least: Mapping[str, int] = field(default_factory=dict)
    at_most: Mapping[str, int] = field(default_factory=dict)

    def of(self, id_: str, max_: int) -> tuple[int, int]:
        return self.at_least.get(id_, 0), min(max_, self.at_most.get(id_, max_))

    def allow(self, counts: Tally[str]) -> bool:
        return Tally(self.at_least) <= counts and all(counts[id_] <= most for id_, most in self.at_most.items())


ANYTHING = Bounds()
