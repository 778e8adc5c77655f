"""Every question about Infantry or Mounted is one search: for a legal way to finish, within some bounds."""

import sys
from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, prod
from typing import NamedTuple

from gboh.rules.buying import Buyer, Market, replay
from gboh.search.bounds import ANYTHING, Bounds, Worth, worthless
from gboh.search.clock import Account, Clock
from gboh.search.fill import Fill
from gboh.search.plans import Counts, Near, Plan, Walk
from gboh.search.shapes import FreeShapes, ListedShapes
from gboh.search.stock import CounterStock, Stock
from gboh.search.tables import Tables, TooLooseError

NO_WORTH = -(10**12)  # less than any army is worth
MOST_WAITING = 200  # unlikely plans
# The cycle's shapes are not listed if the states of that walk, times the ways to use a go-around's substitutions, pass
# this. The more such ways, the less the cycle rules out.
MOST_LISTING = 10_000_000
PLAN_BYTES = 250
TOTAL_BYTES = 130  # the three price totals of one count in a stock

Ceilings = dict[int, int]  # for each amount that might be spent, a worth that is not exceeded


class Found(NamedTuple):
    order: tuple[str, ...]  # all purchases, those already made first
    worth: int  # of the new ones


@dataclass
class Record:
    """The best finish so far, and the least that another must be worth to replace it."""

    least_worth: int = NO_WORTH
    found: Found | None = None


class _Lead(NamedTuple):
    """Where to look for a finish."""

    plan: Plan
    spend: int
    ceiling: int


class TroopSearch:
    """The search for legal ways to finish Infantry or Mounted from what a buyer has bought."""

    _near: Near | None = None  # the only shapes to look at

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
        self._band = range(self._least_spend, buyer.market.band.high - buyer.spent + 1)
        self._listed_plans: dict[Counts, list[tuple[Plan, range]]] = {}  # each with what it might spend
        self._shapes_by_use_up: dict[Counts, FreeShapes] = {}
        # Tables and Fill go up to three calls deeper for each kind of counter.
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + 4 * len(buyer.market.offers)))

    def any(self, least_worth: int = NO_WORTH) -> Found | None:
        """Find some finish that is worth at least `least_worth`, as quickly as may be."""
        buyer = self._buyer
        if buyer.left <= 0:
            done = least_worth <= 0 and not any(stock.needed for stock in self._stocks)
            return Found(tuple(buyer.bought), 0) if done else None
        for plan in self._likely_plans():
            if self._first_tables.rough_ceiling(plan.shape) >= least_worth:
                for spend, ceiling in _highest_first(self._first_tables.ceilings(plan.shape, self._spends(plan))):
                    if ceiling >= least_worth and (found := self._fill(plan, spend, least_worth)):
                        return found
        return None

    def best(self) -> Found | None:
        """Find the finish of the greatest worth."""
        return self._best(self._band, Record())

    def ceilings(self) -> Ceilings:
        """Map each amount that might be spent to a worth that no finish exceeds."""
        return self._ceilings(self._band, NO_WORTH)

    def best_at(self, spend: int, least_worth: int = NO_WORTH) -> Found | None:
        """Find the best finish that spends exactly this. The higher `least_worth` is, the quicker."""
        return self._best(range(spend, spend + 1), Record(least_worth))

    def _best(self, spends: range, record: Record) -> Found | None:
        for plan, spend, ceiling in self._leads(spends, record):
            while ceiling >= record.least_worth and (better := self._fill(plan, spend, record.least_worth)):
                record.found, record.least_worth = better, better.worth + 1
        return record.found

    def _ceilings(self, spends: range, least_worth: int) -> Ceilings:
        """Give the ceiling at each amount. An amount that cannot reach `least_worth` may be left out."""
        if not self._listed_shapes:
            return {spend: most for spend in spends if (most := self._free_shapes(spend).ceiling(spend)) is not None}
        highest: Ceilings = {}
        for spend in spends:
            record = Record(least_worth)
            for lead in self._leads(range(spend, spend + 1), record):
                highest[spend], record.least_worth = lead.ceiling, lead.ceiling + 1
        return highest

    def _leads(self, spends: range, record: Record) -> Iterator[_Lead]:
        """Yield every plan and amount that might beat the record, which may rise meanwhile."""
        if not self._listed_shapes:
            yield from self._leads_by_free_shapes(spends, record)
            return
        for hope, shape in self._listed_shapes.best_first(spends):
            self._clock.tick()
            if hope < record.least_worth:
                return
            if shape not in self._listed_plans:
                self._listed_plans[shape] = [(plan, self._spends(plan)) for plan in self._listed_walk.plans_of(shape)]
                self._account.hold(PLAN_BYTES * (1 + len(self._listed_plans[shape])))
            ceilings: Ceilings | None = None
            for plan, its_spends in self._listed_plans[shape]:
                if any(map(its_spends.__contains__, spends)):
                    ceilings = self._first_tables.ceilings(shape, spends) if ceilings is None else ceilings
                    for spend, ceiling in _highest_first({n: ceilings[n] for n in its_spends if n in ceilings}):
                        if ceiling >= record.least_worth:
                            yield _Lead(plan, spend, ceiling)

    def _leads_by_free_shapes(self, spends: range, record: Record) -> Iterator[_Lead]:
        """Yield the leads from shapes that ignore the cycle, for a cycle with too many shapes to list."""
        for spend, _ in _highest_first(self._ceilings(spends, record.least_worth)):
            for ceiling, shape in self._free_shapes(spend).best_first(spend):
                if ceiling < record.least_worth:
                    break
                for plan in self._walk(only=shape).plans():
                    if spend in self._spends(plan):
                        yield _Lead(plan, spend, ceiling)
                        if ceiling < record.least_worth:
                            break

    @cached_property
    def _first_tables(self) -> Tables:
        """Make the tables that give the ceilings, for which tighter tables would cost too much."""
        return Tables(self._stocks, self._worth, self._clock)

    @cached_property
    def _tables(self) -> Tables:
        """Give the tables that lead the fills. `_fill` replaces them with tighter tables at need."""
        return self._first_tables

    def _walk(self, only: Counts | None = None) -> Walk:
        return Walk(self._buyer, self._by_group, self._least_spend, self._clock, only, self._near)

    @cached_property
    def _listed_shapes(self) -> ListedShapes | None:
        """Rank the shapes that the cycle reaches, or give None if they are too many to list."""
        variations = prod(swap.up_to + 1 for swap in self._buyer.market.cycle.substitutions)
        walk = self._walk()
        if (shapes := walk.shapes(inf if self._near else MOST_LISTING / variations)) is None:
            return None
        self._listed_walk = walk
        return ListedShapes(shapes, self._first_tables.groups, self._buyer.left, self._stops, self._clock)

    def _free_shapes(self, spend: int) -> FreeShapes:
        """Rank the shapes for an amount. To stop short of the limit, all that is affordable must be used up."""
        spare = self._buyer.left - spend if self._stops else 0
        use_up = tuple(sum(kind.cost <= spare for kind in stock.kinds) for stock in self._stocks)
        if use_up not in self._shapes_by_use_up:
            self._shapes_by_use_up[use_up] = FreeShapes(self._stocks, use_up, self._worth, self._clock)
        return self._shapes_by_use_up[use_up]

    def _cost_range(self, plan: Plan) -> tuple[int, int]:
        low = high = 0
        for stock, count in zip(self._stocks, plan.shape, strict=True):
            low, high = low + stock.committed[count], high + stock.dearest[count]
        return low, high

    def _likely_plans(self) -> Iterator[Plan]:
        """Yield all plans. A plan that reaches the band only at its dearest has few armies, so it waits."""
        waiting: list[Plan] = []
        for plan in self._walk().plans():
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
        """Give the amounts that a plan might spend, nearest the limit first, as far as price ranges tell."""
        left, (low, high) = self._buyer.left, self._cost_range(plan)
        most_spare = min([left, *(skip.most_spare for skip in plan.skips(self._stocks, self._stops))])
        if plan.crossing is None:
            return range(min(left, high), max(self._least_spend, low, left - most_spare) - 1, -1)
        kinds = self._stocks[plan.crossing].kinds
        cheapest, dearest = kinds[0], kinds[-1]
        least_over = max(1, cheapest.cost - most_spare)
        most_over = min(self._buyer.market.band.tolerance, dearest.cost - 1)
        return range(max(low, left + least_over), min(high, left + most_over) + 1)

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

    def _fills(self, plan: Plan, spend: int) -> Iterator[tuple[CounterStock | None, Fill]]:
        """Yield a fill for each counter that could cross the limit, or a single fill if none crosses it."""
        over = spend - self._buyer.left
        lasts: Sequence[CounterStock | None] = [None]
        if plan.crossing is not None:
            lasts = [kind for kind in self._stocks[plan.crossing].kinds if kind.most and kind.cost > over]
        skips = list(plan.skips(self._stocks, self._stops))
        for last in lasts:
            spare = (last.cost if last else 0) - over
            if any(spare > skip.most_spare for skip in skips):
                break
            yield last, Fill(self._tables, plan, skips, last, spare, self._clock)

    def _in_order(self, plan: Plan, counts: dict[str, int], last: CounterStock | None) -> list[str]:
        """Put a plan's counters in an order of purchase: each group's dearest first, which is never worse."""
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


def find_order(market: Market, ids: Iterable[str], clock: Clock, stops: bool = True) -> Buyer | None:
    """Find a buyer who buys exactly these counters, in the order given if the rules allow it."""
    ids = tuple(ids)
    if buyer := replay(market, ids):
        return buyer if buyer.finished or not stops else None
    counts = Tally(ids)
    bounds = Bounds(counts, {id_: counts[id_] for id_ in market.offers})
    found = TroopSearch(Buyer(market), clock, bounds, stops=stops).any()
    return replay(market, found.order) if found else None


def _highest_first(ceilings: dict[int, int]) -> list[tuple[int, int]]:
    """Sort amounts by their ceilings, the highest first. Equal ceilings keep their order."""
    return [(key, ceilings[key]) for key in sorted(ceilings, key=ceilings.__getitem__, reverse=True)]
