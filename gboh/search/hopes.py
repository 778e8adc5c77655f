"""A quick ceiling for each of many shapes, so that only the most hopeful need plans and tables.

Charge each counter so much worth for every point that it costs. An army is then worth what its counters keep, plus the
charge on all that it spends, and no group keeps more than its best counters do. That holds at any rate of charge.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import getitem, itemgetter

from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Counts
from gboh.search.tables import Group

PARTS = 256  # A rate counts in so many parts of one worth.
SAMPLE = 60  # shapes, by which the rate is chosen
HOPE_BYTES = 250


class Hopes:
    def __init__(self, shapes: Sequence[Counts], groups: Sequence[Group], left: int, stops: bool, clock: Clock) -> None:
        """The rate is the one that gives the lowest ceiling when exactly the points `left` are spent."""
        self._account = Account(clock)
        self._account.hold((HOPE_BYTES + WORD * len(groups)) * len(shapes))

        def kept(rate: int, shapes: Sequence[Counts]) -> Iterator[int]:
            return _sums([_most_kept(group, rate) for group in groups], shapes)

        def rises_after(rate: int) -> bool:
            return max(kept(rate + 1, sample), default=0) + left >= max(kept(rate, sample), default=0)

        sample, stocks = shapes[:: len(shapes) // SAMPLE + 1], [group.stock for group in groups]
        steepest = max((2 * PARTS * abs(gain) // cost for group in groups for cost, gain in group.gains), default=0)
        self._rate = bisect_left(range(-steepest, steepest), True, key=rises_after) - steepest
        lowest = _sums([stock.committed for stock in stocks], shapes)
        highest = _sums([stock.dearest for stock in stocks], shapes)
        if stops:  # Nothing that is left over may be affordable.
            leftovers = [[stock.cheapest_left(n, False) for n in range(stock.capacity + 1)] for stock in stocks]
            lowest = map(max, lowest, (left + 1 - min(map(getitem, leftovers, shape)) for shape in shapes))
        rows = zip(kept(self._rate, shapes), lowest, highest, shapes, strict=True)
        self._ranked = sorted(rows, key=itemgetter(0), reverse=True)

    def best_first(self, spends: range) -> Iterator[tuple[int, Counts]]:
        """Each shape that might spend one of these amounts, with a worth that it does not then exceed."""
        least, most = spends.start, spends.stop - 1
        charge = max(self._rate * least, self._rate * most)
        for kept, lowest, highest, shape in self._ranked:
            if lowest <= most and least <= highest:
                yield (kept + charge) // PARTS, shape


def _most_kept(group: Group, rate: int) -> list[int]:
    """By the number of its counters."""
    best_first = sorted([PARTS * gain - rate * cost for cost, gain in group.gains], reverse=True)
    needed = PARTS * group.needed.worth - rate * group.needed.cost
    return [needed] * group.stock.needed + list(accumulate(best_first, initial=needed))


def _sums(by_count: Sequence[Sequence[int]], shapes: Sequence[Counts]) -> Iterator[int]:
    """For each shape, the total of its groups' figures."""
    return (sum(map(getitem, by_count, shape)) for shape in shapes)
