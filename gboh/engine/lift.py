"""The search for the nearest legal army that has a better Rout Ratio than another, and routs later."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gboh.engine.check import staff_of
from gboh.engine.frontier import Frontier
from gboh.engine.officers import OfficerSearch, Search
from gboh.engine.repair import Repair, remoteness
from gboh.engine.surroundings import Reach, Staffing, Surroundings
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.formations import Officers, officers_lacking
from gboh.rules.rout import Rout
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, added_up, likeness
from gboh.search.clock import Clock
from gboh.search.leaders import staffs_for_demands

# Changes. Nearly all armies are this near to a better ratio, so it pays to look there before asking if one exists.
NEAR = 6
SWAP = 2  # changes. A search is much quicker for a shorter reach, so the first ones grow by only this.


class Lift:
    def __init__(self, army: Army, terms: Terms, now: Rout, at_most: Mapping[str, int], clock: Clock) -> None:
        self._army, self._terms, self._now, self._at_most, self._clock = army, terms, now, at_most, clock
        self._points = added_up({id_: terms.loss(id_) for id_ in terms.counters})
        self._officers, self._lacking = OfficerSearch(army, terms, Officers.NEEDED, clock), officers_lacking(army)
        self._staff = staff_of(army, terms)
        self._staffs = self._nearest_staffs()

    def nearest(self) -> Army | None:
        """The one that routs latest, of those that take the fewest changes. Its counters are in no order."""
        nearby = (self._led_within(reach + 1, reach + SWAP) for reach in range(0, NEAR, SWAP))
        found = next(filter(None, nearby), None)
        if not found and (some := next(self._led(Bounds({}, self._at_most), self._any), None)):
            reach, enough = NEAR, self._changes(some)
            while not found and reach < enough:
                found, reach = self._led_within(reach + 1, min(2 * reach, enough)), 2 * reach
        return found

    def _led(self, bounds: Bounds, search: Search) -> Iterator[Army]:
        """What a search finds among the armies that lack no more officers than this one."""
        return self._officers.armies(bounds, self._lacking, search, self._staffs)

    def _led_within(self, least: int, most: int) -> Army | None:
        have, found = Tally(self._army.infantry + self._army.mounted), list[Army]()

        def search(bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
            reach = min(map(self._changes, found), default=most)
            forced = sum(max(0, count - bounds.at_most.get(id_, count)) for id_, count in have.items())
            return self._within(least, reach, bounds, choice) if forced <= reach else None

        staying = Tally({id_: count - most for id_, count in have.items() if count > most})
        for army in self._led(Bounds(staying, self._at_most), search):
            found.append(army)
        return min(found, key=partial(remoteness, self._army, self._terms, self._clock), default=None)

    def _within(self, least: int, most: int, bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
        have, reach = self._staff.counts, Reach(most, most, most)
        staffings = [Staffing(staff, ((have - staff.counts) + (staff.counts - have)).total()) for staff in choice]
        near = Surroundings(self._army, self._terms, bounds, staffings, reach, self._now.ratio + 1, self._clock)
        found = filter(None, map(near.latest, range(least, most + 1)))
        return next((army for army, rout in found if self._is_better(rout)), None)

    def _any(self, bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
        """Some better army, at any distance."""
        frontier = Frontier(self._army, self._terms, self._points, bounds, self._clock, choice)
        better = frontier.improving(lambda points, _, ratio: 0 if self._is_better(Rout(points, ratio)) else None)
        return next((one.army for one in better), None)

    def _changes(self, other: Army) -> int:
        return Repair(self._army, other).changes

    def _is_better(self, rout: Rout) -> bool:
        return rout.ratio > self._now.ratio and rout.routs_at > self._now.routs_at

    def _nearest_staffs(self) -> list[Staff]:
        """Those that keep the commander: the nearest at each price, and for each demand for officers."""
        army, pool, staff = self._army, self._terms.pool, self._staff
        # With only his plain price on offer, a leader who has no Elite Initiative is given none.
        leaders = {i: one if i in army.elite else replace(one, costs=(one.cost,)) for i, one in pool.leaders.items()}
        bounds, alike = Bounds({staff.commanders[0].id: 1}, self._at_most), likeness(staff.counts)
        demands = self._officers.demands()
        options = staffs_for_demands(replace(pool, leaders=leaders), self._clock, bounds, army.elite, alike, demands)
        return [option.staff for option in options]
