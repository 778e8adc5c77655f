"""The search for the nearest legal army that has a better Rout Ratio than another, and routs later."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from gboh.engine.check import staff_of
from gboh.engine.frontier import Frontier
from gboh.engine.repair import Repair
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category
from gboh.rules.formations import units
from gboh.rules.rout import Rout, rout_ratio
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Account, Clock
from gboh.search.leaders import staffs
from gboh.search.nearby import Nearby

# Changes. Nearly all armies are this near to a better ratio, so it pays to look there before asking if one exists.
NEAR = 6
SWAP = 2  # changes. A search is much quicker for a shorter reach, so the first ones grow by only this.
SPLIT_BYTES = 120


class _Staffing(NamedTuple):
    staff: Staff
    changes: int


class _Split(NamedTuple):
    """What each category spends in an army that has a better ratio."""

    fewest_changes: int
    infantry: int
    mounted: int
    staffing: _Staffing
    ratio: int


class _Lifted(NamedTuple):
    rout: Rout
    counts: Mapping[Category, Tally[str]]


class Lift:
    def __init__(self, army: Army, terms: Terms, now: Rout, at_most: Mapping[str, int], clock: Clock) -> None:
        self._army, self._terms, self._now, self._at_most, self._clock = army, terms, now, at_most, clock
        self._points = {id_: terms.loss(id_) for id_ in terms.counters}
        self._staffings = self._nearest_staffs()

    def nearest(self) -> Mapping[Category, Tally[str]] | None:
        """The counters of the one that routs latest, of those that take the fewest changes."""
        nearby = (self._within(reach + 1, reach + SWAP) for reach in range(0, NEAR, SWAP))
        found = next(filter(None, nearby), None)
        if not found and (enough := self._changes_to_any()):
            reach = NEAR
            while not found and reach < enough:
                found, reach = self._within(reach + 1, min(2 * reach, enough)), 2 * reach
        return found.counts if found else None

    def _within(self, least: int, most: int) -> _Lifted | None:
        army, terms, account = self._army, self._terms, Account(self._clock)
        foot, horse = (
            Nearby(terms.markets[category], Tally(army.ids(category)), self._at_most, self._points, most, self._clock)
            for category in TROOPS
        )
        splits = list(self._splits(foot, horse, most, account))
        for size in range(least, most + 1):
            armies = (one for split in splits for one in self._armies(foot, horse, split, size))
            best = max(armies, key=lambda one: one.rout.hundredths, default=None)
            if best and self._is_better(best.rout):
                return best
        return None

    def _splits(self, foot: Nearby, horse: Nearby, most: int, account: Account) -> Iterator[_Split]:
        for staffing, (infantry, more) in product(self._staffings, foot.fewest_changes.items()):
            under = self._terms.limit - staffing.staff.spent - infantry
            for mounted, yet_more in horse.fewest_changes.items():
                if (fewest := staffing.changes + more + yet_more) <= most:
                    ratio = rout_ratio(under - mounted, self._terms.rules.rout)
                    if ratio is not None and ratio > self._now.ratio:
                        account.hold(SPLIT_BYTES)
                        yield _Split(fewest, infantry, mounted, staffing, ratio)

    def _armies(self, foot: Nearby, horse: Nearby, split: _Split, size: int) -> Iterator[_Lifted]:
        """For each way to share out so many changes, the army of this split that has the most Rout Points."""
        staff, staff_changes = split.staffing
        for spare in range(size - split.fewest_changes + 1):
            self._clock.tick()
            changes = foot.fewest_changes[split.infantry] + spare
            second = horse.most_valuable(split.mounted, size - staff_changes - changes)
            if second and (first := foot.most_valuable(split.infantry, changes)):
                counts = Tally(dict(first.counts)), Tally(dict(second.counts)), staff.counts
                yield _Lifted(Rout(first.value + second.value, split.ratio), dict(zip(Category, counts, strict=True)))

    def _changes_to_any(self) -> int | None:
        """How far it is to some better army, or None if there is none at any distance."""
        choice, bounds = [staffing.staff for staffing in self._staffings], Bounds({}, self._at_most)
        frontier = Frontier(self._army, self._terms, self._points, bounds, self._clock, choice)
        better = frontier.improving(lambda points, _, ratio: 0 if self._is_better(Rout(points, ratio)) else None)
        return next((sum(map(Repair(self._army, one.army).size, Category)) for one in better), None)

    def _is_better(self, rout: Rout) -> bool:
        return rout.ratio > self._now.ratio and rout.routs_at > self._now.routs_at

    def _nearest_staffs(self) -> list[_Staffing]:
        """At each price, the staff that takes the fewest changes and keeps the commander and the officers."""
        army, pool = self._army, self._terms.pool
        staff = staff_of(army, self._terms)
        # With only his plain price on offer, a leader who has no Elite Initiative is given none.
        leaders = {i: one if i in army.elite else replace(one, costs=(one.cost,)) for i, one in pool.leaders.items()}
        officers = Tally(unit.formation.officer for unit in units(army) if unit.formation.officer and unit.is_led)
        bounds, alike = Bounds({staff.commanders[0].id: 1}, self._at_most), likeness(staff.counts)
        options = staffs(replace(pool, leaders=leaders), self._clock, bounds, army.elite, alike, officers=officers)
        return [_Staffing(option.staff, len(staff.ids) - option.worth) for option in options.values()]
