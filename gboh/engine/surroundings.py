"""The legal armies that are a few changes away from another, and the one of them that routs latest."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from gboh.engine.finishing import with_staff
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS
from gboh.rules.rout import Rout, rout_ratio
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Account, Clock
from gboh.search.nearby import Nearby

SPLIT_BYTES = 120


class Staffing(NamedTuple):
    staff: Staff
    changes: int


class Reach(NamedTuple):
    """The most changes to look through. A change is one counter or leader dropped or added."""

    infantry: int
    mounted: int
    in_all: int


class _Split(NamedTuple):
    """What each category spends in an army."""

    fewest_changes: int
    infantry: int
    mounted: int
    staffing: Staffing
    ratio: int


class _Choice(NamedTuple):
    rout: Rout
    troops: tuple[Tally[str], Tally[str]]
    staff: Staff


class Surroundings:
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
            Nearby(terms.markets[category], Tally(army.ids(category)), bounds, points, most, clock)
            for category, most in zip(TROOPS, (reach.infantry, reach.mounted), strict=True)
        )
        self._reach, self._splits = reach, list(self._all_splits(staffings, reach.in_all, least_ratio))

    def latest(self, changes: int) -> tuple[Army, Rout] | None:
        """The army that routs latest after no more than so many changes. Its counters are in no order."""
        choices = (one for split in self._splits for one in self._choices(split, changes))
        if not (best := max(choices, key=lambda one: one.rout.hundredths, default=None)):
            return None
        army = with_staff(self._army, best.staff)
        for category, counts in zip(TROOPS, best.troops, strict=True):
            army = army.with_counts(category, counts)
        return army, best.rout

    def _all_splits(self, staffings: Sequence[Staffing], most: int, least_ratio: int) -> Iterator[_Split]:
        for staffing, (infantry, more) in product(staffings, self._foot.fewest_changes.items()):
            under = self._terms.limit - staffing.staff.spent - infantry
            for mounted, yet_more in self._horse.fewest_changes.items():
                if (fewest := staffing.changes + more + yet_more) <= most:
                    ratio = rout_ratio(under - mounted, self._terms.rules.rout)
                    if ratio is not None and ratio >= least_ratio:
                        self._account.hold(SPLIT_BYTES)
                        yield _Split(fewest, infantry, mounted, staffing, ratio)

    def _choices(self, split: _Split, changes: int) -> Iterator[_Choice]:
        """For each way to share out so many changes, the army of this split that has the most Rout Points."""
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
                yield _Choice(Rout(first.value + second.value, split.ratio), troops, staff)
