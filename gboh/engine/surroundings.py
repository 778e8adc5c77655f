"""Searching the legal armies that are a few changes away from a given army, for the army that routs latest.

A change is one counter or leader dropped or added.
"""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from gboh.engine.finishing import with_staff
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Market
from gboh.rules.counters import TROOPS
from gboh.rules.rout import Rout, rout_ratio
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Account, Clock
from gboh.search.fill import Valued
from gboh.search.plans import Near
from gboh.search.troops import Record, TroopSearch

SPLIT_BYTES = 120


class Staffing(NamedTuple):
    """A staff, and the number of changes that lead to it."""

    staff: Staff
    changes: int


class Reach(NamedTuple):
    """The most changes to look through."""

    infantry: int
    mounted: int
    in_all: int


class _NearbySplit(NamedTuple):
    """What each category spends in an army."""

    fewest_changes: int
    infantry: int
    mounted: int
    staffing: Staffing
    ratio: int


class _Candidate(NamedTuple):
    rout: Rout
    troops: tuple[Tally[str], Tally[str]]
    staff: Staff


class Surroundings:
    """The legal armies within `reach` of an army that have at least a given Rout Ratio."""

    def __init__(
        self,
        army: Army,
        terms: Terms,
        bounds: Bounds,
        staffings: Sequence[Staffing],
        reach: Reach,
        least_ratio: int,
        clock: Clock,
    ) -> None:
        self._army, self._terms, self._clock, self._account = army, terms, clock, Account(clock)
        points = {id_: terms.loss(id_) for id_ in terms.counters}
        self._foot, self._horse = (
            _NearbyTroops(terms.markets[category], Tally(army.ids(category)), bounds, points, most, clock)
            for category, most in zip(TROOPS, (reach.infantry, reach.mounted), strict=True)
        )
        self._reach, self._splits = reach, list(self._all_splits(staffings, reach.in_all, least_ratio))

    def latest(self, changes: int) -> tuple[Army, Rout] | None:
        """Find the army that routs latest after at most so many changes. Its counters are in no order."""
        choices = (choice for split in self._splits for choice in self._choices(split, changes))
        if not (best := max(choices, key=lambda choice: choice.rout.hundredths, default=None)):
            return None
        army = with_staff(self._army, best.staff)
        for category, counts in zip(TROOPS, best.troops, strict=True):
            army = army.with_counts(category, counts)
        return army, best.rout

    def _all_splits(self, staffings: Sequence[Staffing], most: int, least_ratio: int) -> Iterator[_NearbySplit]:
        for staffing, (infantry, more) in product(staffings, self._foot.fewest_changes.items()):
            under = self._terms.limit - staffing.staff.spent - infantry
            for mounted, yet_more in self._horse.fewest_changes.items():
                if (fewest := staffing.changes + more + yet_more) <= most:
                    ratio = rout_ratio(under - mounted, self._terms.rules.rout)
                    if ratio is not None and ratio >= least_ratio:
                        self._account.hold(SPLIT_BYTES)
                        yield _NearbySplit(fewest, infantry, mounted, staffing, ratio)

    def _choices(self, split: _NearbySplit, changes: int) -> Iterator[_Candidate]:
        """Yield this split's army with the most Rout Points, for each way to share out so many changes."""
        staff, staff_changes = split.staffing
        for spare in range(changes - split.fewest_changes + 1):
            self._clock.tick()
            on_foot = self._foot.fewest_changes[split.infantry] + spare
            on_horse = changes - staff_changes - on_foot
            if on_foot > self._reach.infantry:
                break
            second = self._horse.most_valuable(split.mounted, min(on_horse, self._reach.mounted))
            if second and (first := self._foot.most_valuable(split.infantry, on_foot)):
                troops = Tally(dict(first.counts)), Tally(dict(second.counts))
                yield _Candidate(Rout(first.value + second.value, split.ratio), troops, staff)


class _NearbyTroops(TroopSearch):
    """The search for Infantry or Mounted that is within so many changes of an army's."""

    def __init__(
        self,
        market: Market,
        have: Tally[str],
        bounds: Bounds,
        values: Mapping[str, int],
        reach: int,
        clock: Clock,
    ) -> None:
        super().__init__(Buyer(market), clock, within_reach(market, have, bounds, reach), likeness(have))
        self._size, self._values, self._reach = have.total(), values, reach
        self._near = Near(tuple(sum(have[kind.id] for kind in stock.kinds) for stock in self._stocks), reach)
        self._valued: dict[tuple[int, int], Valued | None] = {}

    @cached_property
    def fewest_changes(self) -> dict[int, int]:
        """Map each amount that might be spent within reach to a number of changes that it surely needs."""
        ceilings = self._ceilings(self._band, self._size - self._reach)
        return {spend: self._size - ceiling for spend, ceiling in ceilings.items()}

    def most_valuable(self, spend: int, changes: int) -> Valued | None:
        """Find the most valuable troops that spend exactly this after at most so many changes."""
        if (spend, changes) not in self._valued:
            self._valued[spend, changes] = max(self._by_plan(spend, self._size - changes), default=None)
        return self._valued[spend, changes]

    def _by_plan(self, spend: int, least_worth: int) -> Iterator[Valued]:
        for plan, _, _ in self._leads(range(spend, spend + 1), Record(least_worth)):
            floor = self._tables.floor(plan.shape)
            for _, fill in self._fills(plan, spend):
                if found := fill.most_valuable(spend - floor.cost, least_worth - floor.worth, self._values):
                    yield found


def within_reach(market: Market, have: Tally[str], bounds: Bounds, reach: int) -> Bounds:
    """Narrow the bounds so that no count differs by more than `reach` from what the army has."""
    limits = {id_: bounds.of(id_, offer.max) for id_, offer in market.offers.items()}
    return Bounds(
        {id_: max(have[id_] - reach, least) for id_, (least, _) in limits.items()},
        {id_: min(have[id_] + reach, most) for id_, (_, most) in limits.items()},
    )
