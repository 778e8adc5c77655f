"""Ranking the shapes of an army, so that only the best need plans. A shape is how many counters each group gets.

`ListedShapes` ranks the shapes that a walk of the cycle has listed. `FreeShapes` is for a cycle with too many to list.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import accumulate
from operator import getitem, itemgetter
from typing import NamedTuple

from gboh.search.bounds import Worth
from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Counts
from gboh.search.stock import Stock
from gboh.search.tables import GroupTable, Tables

PARTS = 256  # A rate counts in so many parts of one worth.
SAMPLE = 60  # shapes, by which the rate is chosen
LISTED_BYTES = 250
SHARE_BYTES = 200
TAIL_BYTES = 150
BEGUN_BYTES = 450


class _Share(NamedTuple):
    """The most that so many counters of one group are worth at one cost."""

    counters: int
    cost: int
    worth: int


class _Begun(NamedTuple):
    """A shape for the first few groups. Sorted, the most hopeful come first, and of those the most complete."""

    minus_hope: int
    groups_left: int
    shape: Counts
    cost: int
    worth: int


class ListedShapes:
    """Ranks the shapes that a cycle can reach, each by a quick ceiling on its worth.

    Charge each counter so much worth for every point that it costs. An army is then worth what its counters keep, plus
    the charge on all that it spends, and no group keeps more than its best counters do. That holds at any rate.
    """

    def __init__(
        self, shapes: Sequence[Counts], groups: Sequence[GroupTable], left: int, stops: bool, clock: Clock
    ) -> None:
        """Choose the rate of charge that gives the lowest ceiling when exactly the points `left` are spent."""
        self._account = Account(clock)
        self._account.hold((LISTED_BYTES + WORD * len(groups)) * len(shapes))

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
        """Yield each shape that might spend any of these amounts, with a worth that it does not then exceed."""
        least, most = spends.start, spends.stop - 1
        charge = max(self._rate * least, self._rate * most)
        for kept, lowest, highest, shape in self._ranked:
            if lowest <= most and least <= highest:
                yield (kept + charge) // PARTS, shape


class FreeShapes:
    """Ranks all shapes, whether or not the cycle can reach them.

    Many substitutions let a cycle reach nearly every shape, which makes far too many plans to list. They also make a
    ceiling that ignores the cycle nearly exact, so only the first few shapes need plans at all.
    """

    def __init__(self, stocks: Sequence[Stock], use_up: Counts, worth: Worth, clock: Clock) -> None:
        """`use_up` says how many of each group's cheapest kinds must be used up."""
        self._clock, self._account = clock, Account(clock)
        self._shares = [list(self._shares_of(stock, n, worth)) for stock, n in zip(stocks, use_up, strict=True)]
        # For the last 0, 1, 2 and more groups together: the most that they are worth at each cost.
        self._tails: list[dict[int, int]] = [{0: 0}]
        for stock, shares in zip(reversed(stocks), reversed(self._shares), strict=True):
            self._tails.append(self._joined(shares, self._tails[-1], stock.budget))

    def ceiling(self, spend: int) -> int | None:
        """Give a worth that no army of this cost exceeds, or None if there is no such army."""
        return self._tails[-1].get(spend)

    def best_first(self, spend: int) -> Iterator[tuple[int, Counts]]:
        """Yield each shape that can cost exactly this, with the most that it is then worth."""
        queue = [_Begun(0, len(self._shares), (), 0, 0)]
        seen: set[tuple[Counts, int]] = set()
        account = Account(self._clock)
        while queue:
            _, groups_left, shape, cost, worth = heappop(queue)
            if (shape, cost) in seen:
                continue
            seen.add((shape, cost))
            if not groups_left:
                yield worth, shape
                continue
            for share in self._shares[len(shape)]:
                then_cost, then_worth = cost + share.cost, worth + share.worth
                if (rest := self._tails[groups_left - 1].get(spend - then_cost)) is not None:
                    account.hold(BEGUN_BYTES + WORD * len(shape))
                    then = (*shape, share.counters)
                    heappush(queue, _Begun(-then_worth - rest, groups_left - 1, then, then_cost, then_worth))

    def _joined(self, shares: list[_Share], tail: dict[int, int], budget: int) -> dict[int, int]:
        """Give the most that another group and the tail are worth together, at each cost."""
        best_by_cost = {share.cost: share.worth for share in sorted(shares, key=lambda share: share.worth)}
        joined: dict[int, int] = {}
        for cost, worth in best_by_cost.items():
            known = len(joined)
            for tail_cost, tail_worth in tail.items():
                total_cost, total_worth = cost + tail_cost, worth + tail_worth
                if total_cost <= budget and total_worth >= joined.get(total_cost, total_worth):
                    joined[total_cost] = total_worth
            self._account.hold(TAIL_BYTES * (len(joined) - known))
        return joined

    def _shares_of(self, stock: Stock, use_up: int, worth: Worth) -> Iterator[_Share]:
        tables = Tables([stock], worth, self._clock)
        for count in range(stock.needed, stock.capacity + 1):
            costs = range(stock.committed[count], min(stock.dearest[count], stock.budget) + 1)
            for cost, most in tables.ceilings((count,), costs, [use_up]).items():
                self._account.hold(SHARE_BYTES)
                yield _Share(count, cost, most)


def _most_kept(group: GroupTable, rate: int) -> list[int]:
    """List the most worth that a group keeps after the charge, by the number of its counters."""
    best_first = sorted([PARTS * gain - rate * cost for cost, gain in group.gains], reverse=True)
    needed = PARTS * group.needed.worth - rate * group.needed.cost
    return [needed] * group.stock.needed + list(accumulate(best_first, initial=needed))


def _sums(by_count: Sequence[Sequence[int]], shapes: Sequence[Counts]) -> Iterator[int]:
    """Yield the total of its groups' figures for each shape."""
    return (sum(map(getitem, by_count, shape)) for shape in shapes)
