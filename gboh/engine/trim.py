"""The fewest drops after which an army can be finished. Finishing it is left to the player."""

from collections import Counter as Tally
from collections.abc import Collection, Mapping
from dataclasses import replace

from gboh.engine.wishes import Wishes, impossible
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import best_staff, staffs
from gboh.search.troops import TroopSearch


def trim(army: Army, terms: Terms, stuck: Collection[Category], owned: Mapping[str, int], clock: Clock) -> Army:
    """Only the categories that are `stuck` change. Each keeps what it shares with the legal one that shares most."""
    at_most = Wishes(owned=owned).bounds(army).at_most
    for category in stuck:
        have = Tally(army.known(category))
        if category is Category.LEADERS:
            trimmed = _trim_staff(army, have, terms, at_most, clock)
        else:
            kept = _keep_troops(have, Buyer(terms.markets[category]), at_most, clock)
            trimmed = None if kept is None else army.with_counts(category, kept)
        if trimmed is None:
            raise impossible(Army(army.nation), terms, category, Wishes(owned=at_most), clock)
        army = trimmed
    return army


def _keep_troops(have: Tally[str], buyer: Buyer, at_most: Mapping[str, int], clock: Clock) -> Tally[str] | None:
    """One drop nearly always does, and is found much sooner than the best of all."""
    commonest_first = [id_ for id_, _ in have.most_common()]
    for kept in (have, *(have - Tally([id_]) for id_ in commonest_first)):
        if TroopSearch(buyer, clock, Bounds(kept, at_most)).any():
            return kept
    best = TroopSearch(buyer, clock, Bounds({}, at_most), lambda id_, count: min(count, have[id_])).best()
    return have & Tally(best.order) if best else None


def _trim_staff(army: Army, have: Tally[str], terms: Terms, at_most: Mapping[str, int], clock: Clock) -> Army | None:
    """Elite Initiative is given up before a leader is."""
    bounds = Bounds({}, at_most)
    best = best_staff(staffs(terms.pool, clock, bounds, army.elite, lambda id_, n: min(n, have[id_]), keep_elite=False))
    if best is None:
        return None
    kept = have & best.staff.counts
    elite = {id_: level for id_, level in army.elite.items() if kept[id_] and best.staff.elite.get(id_) is level}
    return replace(army.with_counts(Category.LEADERS, kept), elite=elite)
