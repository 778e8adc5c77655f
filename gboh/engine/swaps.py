"""Small changes to offer a player: a swap that reaches a better Rout Ratio, and drops that make room for a pick."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement, islice, product

from gboh.engine.check import Verdict, check, staff_of
from gboh.engine.finishing import most_kept
from gboh.engine.frontier import Frontier
from gboh.engine.officers import OfficerSearch, Search
from gboh.engine.repair import Repair, remoteness
from gboh.engine.surroundings import Reach, Staffing, Surroundings
from gboh.engine.wishes import most_usable
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Basket, Buyer
from gboh.rules.counters import Category, group_or_role
from gboh.rules.formations import Officers, officers_lacking
from gboh.rules.rout import Rout, possible_ratios
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, added_up, likeness
from gboh.search.clock import Clock
from gboh.search.leaders import staffs, staffs_for_demands
from gboh.search.troops import TroopSearch, find_order

MOST_COMPARED = 500  # ways to drop several counters
# Changes. Nearly all armies are this near to a better ratio, so it pays to look there before asking if one exists.
NEAR = 6
SWAP = 2  # changes. A search is much quicker for a shorter reach, so the first ones grow by only this.


def better_ratio(verdict: Verdict, owned: Mapping[str, int], clock: Clock) -> Verdict | None:
    """Find and judge the nearest legal army that has a better Rout Ratio and routs later, if there is any.

    Nearness is counted in counters dropped and added, and between equals the army that routs latest wins. It has the
    same Overall Commander and Elite Initiative, and lacks no more officers.
    """
    army, terms, now = verdict.army, verdict.terms, verdict.rout
    if not verdict.legal or now is None or now.ratio >= max(possible_ratios(terms.rules.rout)):
        return None
    at_most = most_usable(army, owned)
    lifted = _BetterRatioSearch(army, terms, now, at_most, clock).nearest()
    if lifted is None:
        return None
    for category in Category:
        army = _with_counts_in_order(army, terms, category, Tally(lifted.ids(category)))
    # The check would list the counters in an order of purchase, which can move those that stay.
    return replace(check(army, terms.rules, clock), army=army)


def make_room(army: Army, terms: Terms, id_: str, owned: Mapping[str, int], clock: Clock) -> Army | None:
    """Add a counter to the army, after the fewest drops of others that let its category be finished.

    Between equals, drops that keep the army's officers win, then drops that leave it legal at once, then drops from the
    same group, then the nearest price. Gives None if no legal army in the collection has so many of the counter.
    """
    category, at_most = army.nation.categories[id_], most_usable(army, owned)
    wanted = army.with_ids(category, (*army.ids(category), id_))
    have = Tally(wanted.known(category))
    fewest = most_kept(wanted, terms, category, Bounds({id_: have[id_]}, at_most), clock)
    if fewest is None:
        return None
    dropped = have - Tally(fewest.known(category))
    ways = sorted(_ways_to_drop(wanted, terms, id_, dropped, clock), key=lambda way: _unlikeness(way, id_, terms))

    def lacking(trial: tuple[bool, Tally[str]]) -> int:
        return officers_lacking(army.with_counts(category, have - trial[1]))

    for at_once, way in sorted(product((True, False), ways), key=lacking):
        if _can_finish(army, terms, category, Bounds(have - way, at_most), at_once, clock):
            return _with_counts_in_order(army, terms, category, have - way)
    # These drops are enough only because Elite Initiative is given up too.
    return _with_counts_in_order(replace(army, elite=fewest.elite), terms, category, have - dropped)


class _BetterRatioSearch:
    """The search for the nearest army that has a better Rout Ratio than it has `now`, and routs later."""

    def __init__(self, army: Army, terms: Terms, now: Rout, at_most: Mapping[str, int], clock: Clock) -> None:
        self._army, self._terms, self._now, self._at_most, self._clock = army, terms, now, at_most, clock
        self._points = added_up({id_: terms.loss(id_) for id_ in terms.counters})
        self._officers, self._lacking = OfficerSearch(army, terms, Officers.NEEDED, clock), officers_lacking(army)
        self._staff = staff_of(army, terms)
        self._staffs = self._nearest_staffs()

    def nearest(self) -> Army | None:
        """Find the better army that takes the fewest changes, and then routs latest. Its counters are unordered."""
        nearby = (self._led_within(reach + 1, reach + SWAP) for reach in range(0, NEAR, SWAP))
        found = next(filter(None, nearby), None)
        if not found and (some := next(self._led(Bounds({}, self._at_most), self._at_any_distance), None)):
            reach, enough = NEAR, self._changes(some)
            while not found and reach < enough:
                found, reach = self._led_within(reach + 1, min(2 * reach, enough)), 2 * reach
        return found

    def _led(self, bounds: Bounds, search: Search) -> Iterator[Army]:
        """Yield what a search finds among the armies that lack no more officers than the player's army."""
        return self._officers.armies(bounds, self._lacking, search, self._staffs)

    def _led_within(self, least: int, most: int) -> Army | None:
        """Find the nearest better army from `least` to `most` changes away that keeps its officers."""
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

    def _at_any_distance(self, bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
        """Find some better army, however many changes it takes."""
        frontier = Frontier(self._army, self._terms, self._points, bounds, self._clock, choice)
        better = frontier.improving(lambda points, _, ratio: 0 if self._is_better(Rout(points, ratio)) else None)
        return next((rival.army for rival in better), None)

    def _changes(self, other: Army) -> int:
        return Repair(self._army, other).changes

    def _is_better(self, rout: Rout) -> bool:
        return rout.ratio > self._now.ratio and rout.routs_at > self._now.routs_at

    def _nearest_staffs(self) -> list[Staff]:
        """List the nearest staff with the same commander, at each price and for each demand for officers."""
        army, pool, staff = self._army, self._terms.pool, self._staff
        # A leader without Elite Initiative is offered only at his plain price, so that he is given none.
        leaders = {
            i: leader if i in army.elite else replace(leader, costs=(leader.cost,))
            for i, leader in pool.leaders.items()
        }
        bounds, alike = Bounds({staff.commanders[0].id: 1}, self._at_most), likeness(staff.counts)
        demands = self._officers.demands()
        options = staffs_for_demands(replace(pool, leaders=leaders), self._clock, bounds, army.elite, alike, demands)
        return [option.staff for option in options]


def _ways_to_drop(army: Army, terms: Terms, id_: str, known: Tally[str], clock: Clock) -> Iterator[Tally[str]]:
    """Yield every way to drop as many other counters as the `known` way does.

    If there are too many ways, yield some of them, and a way that leaves the army legal at once.
    """
    category = army.nation.categories[id_]
    have = Tally(army.known(category))
    others = sorted(have.keys() - {id_}, key=lambda other: (_unlikeness(Tally([other]), id_, terms), other))
    ways = combinations_with_replacement(others, known.total())
    yield from (way for way in map(Tally, islice(ways, MOST_COMPARED)) if way <= have)
    if next(ways, None):
        yield known
        no_more = Bounds({id_: have[id_]}, {other: have[other] for other in terms.pieces})
        if (legal := most_kept(army, terms, category, no_more, clock)) is not None:
            way = have - Tally(legal.known(category))
            yield from [way] if way.total() == known.total() else []


def _can_finish(army: Army, terms: Terms, category: Category, bounds: Bounds, at_once: bool, clock: Clock) -> bool:
    """Tell whether the counters that the bounds need are part of a legal category, or `at_once` all of it."""
    ids = tuple(Tally(bounds.at_least).elements())
    if category is Category.LEADERS:
        elite = {id_: level for id_, level in army.elite.items() if id_ in ids}
        return Staff(terms.pool, ids, elite).legal if at_once else bool(staffs(terms.pool, clock, bounds, elite))
    market = terms.markets[category]
    if at_once:
        return Basket(market, ids).finished and find_order(market, ids, clock) is not None
    return market.cost(ids) <= market.band.high and TroopSearch(Buyer(market), clock, bounds).any() is not None


def _unlikeness(drops: Tally[str], id_: str, terms: Terms) -> tuple[int, int]:
    """Count the drops that are of another group than the pick, and how far their price is from the pick's."""
    strangers = sum(count for other, count in drops.items() if _group(other, terms) != _group(id_, terms))
    return strangers, abs(sum(terms.pieces[other].cost for other in drops.elements()) - terms.pieces[id_].cost)


def _group(id_: str, terms: Terms) -> str:
    return group_or_role(terms.pieces[id_])


def _with_counts_in_order(army: Army, terms: Terms, category: Category, counts: Tally[str]) -> Army:
    """Give a category these counts, while the counters that stay keep their order.

    A new counter takes the place of a dropped counter of its group, or else comes last.
    """
    staying, new = counts.copy(), list((counts - Tally(army.known(category))).elements())
    ids = []
    for id_ in army.ids(category):
        if staying[id_] > 0 or army.nation.categories.get(id_) is not category:
            staying[id_] -= 1
            ids.append(id_)
        elif heir := next((other for other in new if _group(other, terms) == _group(id_, terms)), None):
            new.remove(heir)
            ids.append(heir)
    army = army.with_ids(category, (*ids, *new))
    return replace(army, elite={id_: level for id_, level in army.elite.items() if id_ in army.leaders})
