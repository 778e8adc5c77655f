"""The fewest drops after which an army can be finished. Finishing it is left to the player."""

from collections import Counter as Tally
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from gboh.engine.finishing import finish_troops
from gboh.engine.wishes import Wishes, impossible
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import Category
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import best_staff, staffs
from gboh.search.troops import TroopSearch

OVERTIME_SECONDS = 1.0


def trim(army: Army, terms: Terms, stuck: Collection[Category], owned: Mapping[str, int], clock: Clock) -> Army:
    """Only the categories that are `stuck` change. Each keeps what it shares with the legal one that shares most.

    If the clock runs out, a category keeps what it shares with one that is quick to find.
    """
    at_most = Wishes(owned=owned).bounds(army).at_most
    for category in stuck:
        try:
            trimmed = most_kept(army, terms, category, Bounds({}, at_most), clock)
        except SearchLimitError:
            trimmed = _much_kept(army, terms, category, Bounds({}, at_most), Clock(OVERTIME_SECONDS))
        if trimmed is None:
            raise impossible(Army(army.nation), terms, category, Wishes(owned=at_most), clock)
        army = trimmed
    return army


def most_kept(army: Army, terms: Terms, category: Category, bounds: Bounds, clock: Clock) -> Army | None:
    """The army after the fewest drops that let a category be finished within the bounds, if any do."""
    have = Tally(army.known(category))
    if category is Category.LEADERS:
        return _trim_staff(army, have, terms, bounds, clock)
    kept = _keep_troops(have, Buyer(terms.markets[category]), bounds, clock)
    return None if kept is None else army.with_counts(category, kept)


def _much_kept(army: Army, terms: Terms, category: Category, bounds: Bounds, clock: Clock) -> Army | None:
    """Buy afresh, with the army's own cheapest counters wherever the cycle allows. Leaders are quick in any case."""
    if category is Category.LEADERS:
        return most_kept(army, terms, category, bounds, clock)
    have = Tally(army.known(category))

    def own_first(buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        return min(offers, key=lambda offer: (buyer.counts[offer.id] >= have[offer.id], offer.cost))

    order = finish_troops(terms.markets[category], (), bounds, own_first, clock)
    return None if order is None else army.with_counts(category, have & Tally(order))


def _keep_troops(have: Tally[str], buyer: Buyer, bounds: Bounds, clock: Clock) -> Tally[str] | None:
    """One drop nearly always does, and is found much sooner than the best of all."""
    commonest_first = [id_ for id_, _ in (have - Tally(bounds.at_least)).most_common()]
    for kept in (have, *(have - Tally([id_]) for id_ in commonest_first)):
        if TroopSearch(buyer, clock, Bounds(kept, bounds.at_most)).any():
            return kept
    best = TroopSearch(buyer, clock, bounds, lambda id_, count: min(count, have[id_])).best()
    return have & Tally(best.order) if best else None


def _trim_staff(army: Army, have: Tally[str], terms: Terms, bounds: Bounds, clock: Clock) -> Army | None:
    """Elite Initiative is given up before a leader is."""
    best = best_staff(staffs(terms.pool, clock, bounds, army.elite, lambda id_, n: min(n, have[id_]), keep_elite=False))
    if best is None:
        return None
    kept = have & best.staff.counts
    elite = {id_: level for id_, level in army.elite.items() if kept[id_] and best.staff.elite.get(id_) is level}
    return replace(army.with_counts(Category.LEADERS, kept), elite=elite)
