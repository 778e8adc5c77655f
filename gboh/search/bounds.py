"""What a search is given beyond the rules: bounds on each counter's count, and what counters are worth."""

from collections import Counter as Tally
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

# What so many of one counter are worth. A count of 0 is worth 0, and no copy adds more than the one before.
Worth = Callable[[str, int], int]


def worthless(id_: str, count: int) -> int:
    return 0


def added_up(values: Mapping[str, int]) -> Worth:
    """Make a worth by which every copy of a counter adds its value."""
    return lambda id_, count: values[id_] * count


def likeness(have: Tally[str]) -> Worth:
    """Make a worth that is the size of `have`, less the counters that an army drops from it or adds to it."""
    return lambda id_, count: have[id_] - abs(count - have[id_])


@dataclass(frozen=True)
class Bounds:
    """Limits on each counter's count in the finished army. The rules still see a barred counter as available."""

    at_least: Mapping[str, int] = field(default_factory=dict)
    at_most: Mapping[str, int] = field(default_factory=dict)

    def of(self, id_: str, max_: int) -> tuple[int, int]:
        return self.at_least.get(id_, 0), min(max_, self.at_most.get(id_, max_))

    def allow(self, counts: Tally[str]) -> bool:
        return Tally(self.at_least) <= counts and all(counts[id_] <= most for id_, most in self.at_most.items())


ANYTHING = Bounds()
