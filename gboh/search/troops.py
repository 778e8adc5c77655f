"""Every question about Infantry or Mounted is one search: for a legal way to finish, within some bounds."""

import sys
from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod
from typing import NamedTuple

from gboh.rules.buying import Buyer, Market, replay
from gboh.search.bounds import ANYTHING, Bounds, Worth, worthless
from gboh.search.clock import WORD, Account, Clock
from gboh.search.fill import Fill
from gboh.search.plans import Counts, Plan, plans, without_covered
from gboh.search.shapes import Shapes
from gboh.search.stock import Kind, Stock
from gboh.search.tables import Tables, TooLooseError

NO_WORTH = -(10**12)  # less than any army is worth
MOST_WAITING = 200  # unlikely plans
# With more ways than this to use a go-around's substitutions, and more plans than this, the shapes come first.
MOST_VARIATIONS = 10
MOST_PLANS = 2000
PLAN_BYTES = 200
CEILING_BYTES = 130  # what one plan or shape can be worth at one cost
TOTAL_BYTES = 130  # the three price totals of one count in a stock

Ceilings = dict[int, int]  # for each amount that might be spent, a worth that is not exceeded


class Found(NamedTuple):
    order: tuple[str, ...]  # all purchases, those already made first
    worth: int  # of the new ones


@dataclass
class _Record:
    """The best finish so far, and the least that another must be worth to replace it."""

    least_worth: int = NO_WORTH
    found: Found | None = None


class TroopSearch:
    def __init__(
        self,
        buyer: Buyer,
        clock: Clock,
        bounds: Bounds = ANYTHING,
        worth: Worth = worthless,
        stops: bool = True,
    ) -> None:
        """With `stops` off, any purchases that the rules allow will do, finished or not."""
        self._buyer, self._clock, self._worth, self._stops = buyer, clock, worth, stops
        # The group with the most kinds comes last, where its tables are shared most and searched least.
        groups = sorted(buyer.market.groups, key=lambda group: len(buyer.market.groups[group]))
        self._account = Account(clock)
        self._by_group: dict[str, Stock] = {}
        for group in groups:
            self._by_group[group] = stock = Stock(buyer, group, bounds)
            self._account.hold(TOTAL_BYTES * len(stock.committed))
        self._stocks = list(self._by_group.values())
        self._least_spend = max(0, buyer.market.band.low - buyer.spent) if stops else 0
        self._read: dict[Counts, dict[int, int | None]] = {}  # from the tables, by shape and amount spent
        self._shapes_by_use_up: dict[Counts, Shapes] = {}
        # Tables and Fill go two calls deeper for each kind of counter.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 4 * len(buyer.market.offers)))

    def any(self, least_worth: int = NO_WORTH) -> Found | None:
        """The first finish found."""
        buyer = self._buyer
        if buyer.left <= 0:
            done = least_worth <= 0 and not any(stock.needed for stock in self._stocks)
            return Found(tuple(buyer.bought), 0) if done else None
        for plan in self._likely_plans():
            if self._tables.rough_ceiling(plan.shape) >= least_worth:
                for spend, ceiling in _highest_first(self._ceilings_of(plan)):
                    if ceiling >= least_worth and (found := self._fill(plan, spend, least_worth)):
                        return found
        return None

    def best(self) -> Found | None:
        """The finish of the greatest worth."""
        record = _Record()
        if self._shapes_first:
            for spend, ceiling in _highest_first(self.ceilings()):
                if ceiling >= record.least_worth:
                    self._improve_by_shapes(record, spend)
            return record.found
        for plan in sorted(self._all_plans, key=lambda plan: -self._tables.rough_ceiling(plan.shape)):
            if self._tables.rough_ceiling(plan.shape) < record.least_worth:
                break
            for spend, ceiling in _highest_first(self._ceilings_of(plan)):
                self._improve(record, plan, spend, ceiling)
        return record.found

    def ceilings(self) -> Ceilings:
        """For each amount that might be spent, a worth that no finish exceeds."""
        if self._shapes_first:
            spends = range(self._least_spend, self._buyer.market.band.high - self._buyer.spent + 1)
            return {spend: most for spend in spends if (most := self._shapes(spend).ceiling(spend)) is not None}
        highest: Ceilings = {}
        for ceilings in self._all_ceilings:
            for spend, ceiling in ceilings.items():
                if spend not in highest or ceiling > highest[spend]:
                    highest[spend] = ceiling
        return highest

    def best_at(self, spend: int, least_worth: int = NO_WORTH) -> Found | None:
        """The finish of the greatest worth that spends exactly this. The more it must be worth, the quicker."""
        record = _Record(least_worth)
        if self._shapes_first:
            self._improve_by_shapes(record, spend)
            return record.found
        by_plan = {n: ceilings[spend] for n, ceilings in enumerate(self._all_ceilings) if spend in ceilings}
        for n, ceiling in _highest_first(by_plan):
            self._improve(record, self._all_plans[n], spend, ceiling)
        return record.found

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self._stocks, self._worth, self._clock)

    def _plans(self, only: Counts | None = None) -> Iterator[Plan]:
        return plans(self._buyer, self._by_group, self._least_spend, self._clock, only)

    @cached_property
    def _shapes_first(self) -> bool:
        variations = prod(swap.up_to + 1 for swap in self._buyer.market.cycle.substitutions)
        return variations > MOST_VARIATIONS and any(islice(self._plans(), MOST_PLANS, None))

    def _shapes(self, spend: int) -> Shapes:
        """To stop short of the limit, all that is still affordable must be used up."""
        spare = self._buyer.left - spend if self._stops else 0
        use_up = tuple(sum(kind.cost <= spare for kind in stock.kinds) for stock in self._stocks)
        if use_up not in self._shapes_by_use_up:
            self._shapes_by_use_up[use_up] = Shapes(self._stocks, use_up, self._worth, self._clock)
        return self._shapes_by_use_up[use_up]

    def _improve_by_shapes(self, record: _Record, spend: int) -> None:
        for ceiling, shape in self._shapes(spend).best_first(spend):
            if ceiling < record.least_worth:
                break
            for plan in self._plans(only=shape):
                if spend in self._spends(plan):
                    self._improve(record, plan, spend, ceiling)
                    if ceiling < record.least_worth:
                        break

    @cached_property
    def _all_plans(self) -> list[Plan]:
        """Plans with fewer skips first: the tables are closer to the truth for them."""
        every = []
        for plan in self._plans():
            self._account.hold(PLAN_BYTES + WORD * len(self._stocks))
            every.append(plan)
        every.sort(key=lambda plan: -plan.skipped_at.count(None))
        return list(without_covered(every, self._clock))

    @cached_property
    def _all_ceilings(self) -> list[Ceilings]:
        """Those of each plan."""
        every = []
        for plan in self._all_plans:
            ceilings = self._ceilings_of(plan)
            self._account.hold(CEILING_BYTES * len(ceilings))
            every.append(ceilings)
        return every

    def _cost_range(self, plan: Plan) -> tuple[int, int]:
        low = high = 0
        for stock, count in zip(self._stocks, plan.shape, strict=True):
            low, high = low + stock.committed[count], high + stock.dearest[count]
        return low, high

    def _likely_plans(self) -> Iterator[Plan]:
        """A plan that reaches the band only with its dearest counters has few armies, so it waits a little."""
        waiting: list[Plan] = []
        for plan in self._plans():
            low, high = self._cost_range(plan)
            reaches_band_at_middling_prices = low + high >= 2 * self._least_spend
            if reaches_band_at_middling_prices:
                yield plan
            else:
                waiting.append(plan)
                if len(waiting) > MOST_WAITING:
                    yield waiting.pop()
        yield from reversed(waiting)

    def _spends(self, plan: Plan) -> range:
        """What the plan might spend, nearest the limit first, as far as price ranges tell."""
        left, (low, high) = self._buyer.left, self._cost_range(plan)
        most_spare = min([left, *(skip.most_spare for skip in plan.skips(self._stocks, self._stops))])
        if plan.crossing is None:
            return range(min(left, high), max(self._least_spend, low, left - most_spare) - 1, -1)
        kinds = self._stocks[plan.crossing].kinds
        cheapest, dearest = kinds[0], kinds[-1]
        least_over = max(1, cheapest.cost - most_spare)
        most_over = min(self._buyer.market.band.tolerance, dearest.cost - 1)
        return range(max(low, left + least_over), min(high, left + most_over) + 1)

    def _ceilings_of(self, plan: Plan) -> Ceilings:
        """Each amount that the plan might spend, with the most that its shape is then worth."""
        spends, shape = self._spends(plan), plan.shape
        if not spends:
            return {}
        read = self._read.setdefault(shape, {})
        if unread := [spend for spend in spends if spend not in read]:
            read |= self._tables.ceilings(shape, unread)
            self._account.hold(CEILING_BYTES * len(unread))
        return {spend: ceiling for spend in spends if (ceiling := read[spend]) is not None}

    def _improve(self, record: _Record, plan: Plan, spend: int, ceiling: int) -> None:
        while ceiling >= record.least_worth and (better := self._fill(plan, spend, record.least_worth)):
            record.found, record.least_worth = better, better.worth + 1

    def _fill(self, plan: Plan, spend: int, least_worth: int) -> Found | None:
        while True:
            try:
                return self._try_to_fill(plan, spend, least_worth)
            except TooLooseError:
                self._tables = self._tables.tighter()

    def _try_to_fill(self, plan: Plan, spend: int, least_worth: int) -> Found | None:
        floor = self._tables.floor(plan.shape)
        for last, fill in self._fills(plan, spend):
            counts = fill.find(spend - floor.cost, least_worth - floor.worth)
            if counts is not None:
                total = sum(self._worth(id_, count) for id_, count in counts.items())
                return Found((*self._buyer.bought, *self._in_order(plan, counts, last)), total)
        return None

    def _fills(self, plan: Plan, spend: int) -> Iterator[tuple[Kind | None, Fill]]:
        """A fill for each counter that could be the one to cross the limit, or a single one if none crosses it."""
        over = spend - self._buyer.left
        lasts: Sequence[Kind | None] = [None]
        if plan.crossing is not None:
            lasts = [kind for kind in self._stocks[plan.crossing].kinds if kind.most and kind.cost > over]
        skips = list(plan.skips(self._stocks, self._stops))
        for last in lasts:
            spare = (last.cost if last else 0) - over
            if any(spare > skip.most_spare for skip in skips):
                break
            yield last, Fill(self._tables, plan, skips, last, spare, self._clock)

    def _in_order(self, plan: Plan, counts: dict[str, int], last: Kind | None) -> list[str]:
        """Each group's dearest counters come first, which is never worse. Built from the end."""
        within_limit = {**counts, last.id: counts[last.id] - 1} if last else counts
        cheapest_first = [
            iter([kind.id for kind in stock.kinds for _ in range(within_limit[kind.id])]) for stock in self._stocks
        ]
        backwards: list[str] = []
        path = plan.path
        while path:
            group, path = path
            backwards.append(last.id if last and not backwards else next(cheapest_first[group]))
        return backwards[::-1]


def _highest_first(ceilings: dict[int, int]) -> list[tuple[int, int]]:
    """Equal ones keep their order."""
    return [(key, ceilings[key]) for key in sorted(ceilings, key=ceilings.__getitem__, reverse=True)]


def find_order(market: Market, ids: Iterable[str], clock: Clock, stops: bool = True) -> Buyer | None:
    """A buyer who buys exactly these counters, in the order given if the rules allow it."""
    ids = tuple(ids)
    if buyer := replay(market, ids):
        return buyer if buyer.finished or not stops else None
    counts = Tally(ids)
    bounds = Bounds(counts, {id_: counts[id_] for id_ in market.offers})
    found = TroopSearch(Buyer(market), clock, bounds, stops=stops).any()
    return replay(market, found.order) if found else None
