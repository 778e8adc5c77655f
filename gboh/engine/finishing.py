"""Finishing a part-bought army quickly in some legal way, or dropping the fewest counters so that it can be."""

from collections import Counter as Tally
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from gboh.engine.check import choice_findings
from gboh.engine.wishes import Wishes, impossible, most_usable
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import MOST_COUNTERS, Army
from gboh.rules.buying import Buyer, Market, Offer, replay
from gboh.rules.counters import Category
from gboh.rules.findings import Code
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import best_staff, staffs
from gboh.search.troops import TroopSearch, find_order

OVERTIME_SECONDS = 1.0  # for a quick trim, once the search for the fewest drops has met its limit
# Errors that no purchase can mend.
_BEYOND_BUYING = {Code.NATION_NOT_ALLOWED, Code.UNKNOWN_COUNTER, Code.WRONG_CATEGORY}
_BEYOND_BUYING |= {Code.ELITE_NOT_ALLOWED, Code.NOT_ELITE}

# Picks the next purchase from those that are allowed. The slot that is due has the first of them.
Chooser = Callable[[Buyer, Sequence[Offer]], Offer]


def with_troops(army: Army, terms: Terms, wishes: Wishes, choose: Chooser, clock: Clock) -> Army:
    """Buy the rest of an army's Infantry and Mounted. If no legal finish exists, the error says why."""
    faults = [finding.message() for finding in choice_findings(army, terms) if finding.code in _BEYOND_BUYING]
    faults += [f"{army.nation.name} has no counter '{i}'." for i in wishes.include if i not in terms.pieces]
    if faults:
        raise ImpossibleError("\n".join(faults))
    bounds, done = wishes.bounds(army), army
    for category, market in terms.markets.items():
        if (order := finish_troops(market, army.ids(category), bounds, choose, clock)) is None:
            raise impossible(army, terms, category, wishes, clock)
        done = done.with_ids(category, order)
    if terms.size and not (done.infantry or done.mounted):
        raise ImpossibleError(f"At {terms.size:,} points the leaders leave nothing for troops.", "Play a larger game.")
    if len(done.all_ids) > MOST_COUNTERS:
        raise ImpossibleError(f"These limits buy {len(done.all_ids):,} counters; an army holds {MOST_COUNTERS:,}.")
    return done


def finish_troops(
    market: Market, ids: Sequence[str], bounds: Bounds, choose: Chooser, clock: Clock
) -> tuple[str, ...] | None:
    """Buy on as a player would. If that ends badly, take purchases back until the search can finish."""
    buyer = find_order(market, ids, clock, stops=False) or Buyer(market)
    wanted = {id_: count for id_, count in bounds.at_least.items() if id_ in market.offers}
    while True:
        lacking = {id_ for id_, count in wanted.items() if buyer.counts[id_] < count}
        offers = [o for o in buyer.allowed() if buyer.counts[o.id] < bounds.of(o.id, o.max)[1]]
        if not offers or (buyer.finished and not lacking):
            break
        buyer.buy(choose(buyer, [o for o in offers if o.id in lacking] or offers).id)
    if any(count > bounds.at_most.get(id_, count) for id_, count in buyer.counts.items()):
        return None
    if buyer.finished and not lacking:
        return tuple(buyer.bought)
    bought = buyer.bought
    keeps = {max(0, len(bought) - 2**n) for n in range(len(bought).bit_length() + 1)}
    for keep in sorted(keeps | {min(len(ids), len(bought))}, reverse=True):
        start = replay(market, bought[:keep])
        if start and (found := TroopSearch(start, clock, bounds).any()):
            return found.order
    return None


def trim(army: Army, terms: Terms, stuck: Collection[Category], owned: Mapping[str, int], clock: Clock) -> Army:
    """Drop the fewest counters from each `stuck` category that let it be finished.

    If the clock runs out, a category keeps what it shares with a legal finish that is quick to find.
    """
    at_most = most_usable(army, owned)
    for category in stuck:
        try:
            trimmed = most_kept(army, terms, category, Bounds({}, at_most), clock)
        except SearchLimitError:
            trimmed = _quickly_kept(army, terms, category, Bounds({}, at_most), Clock(OVERTIME_SECONDS))
        if trimmed is None:
            raise impossible(Army(army.nation), terms, category, Wishes(owned=at_most), clock)
        army = trimmed
    return army


def most_kept(army: Army, terms: Terms, category: Category, bounds: Bounds, clock: Clock) -> Army | None:
    """Drop the fewest counters that let a category be finished within the bounds. Gives None if no drops do."""
    have = Tally(army.known(category))
    if category is Category.LEADERS:
        return _trim_staff(army, have, terms, bounds, clock)
    kept = _keep_troops(have, Buyer(terms.markets[category]), bounds, clock)
    return None if kept is None else army.with_counts(category, kept)


def with_staff(army: Army, staff: Staff) -> Army:
    return replace(army.with_counts(Category.LEADERS, staff.counts), elite=staff.elite)


def keeping_all_but(ending: int, army: Army, bounds: Bounds) -> Bounds:
    """Narrow the bounds so that only the last `ending` purchases of Infantry, and of Mounted, may change."""
    begun = Tally(army.infantry[:-ending] + army.mounted[:-ending])
    return Bounds(begun | Tally(bounds.at_least), bounds.at_most)


def _quickly_kept(army: Army, terms: Terms, category: Category, bounds: Bounds, clock: Clock) -> Army | None:
    """Keep what survives buying afresh, own cheapest counters first. Leaders are quick to trim exactly."""
    if category is Category.LEADERS:
        return most_kept(army, terms, category, bounds, clock)
    have = Tally(army.known(category))

    def own_first(buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        return min(offers, key=lambda offer: (buyer.counts[offer.id] >= have[offer.id], offer.cost))

    order = finish_troops(terms.markets[category], (), bounds, own_first, clock)
    return None if order is None else army.with_counts(category, have & Tally(order))


def _keep_troops(have: Tally[str], buyer: Buyer, bounds: Bounds, clock: Clock) -> Tally[str] | None:
    """Find the most troops that a legal finish keeps. A single drop nearly always does, so is tried first."""
    commonest_first = [id_ for id_, _ in (have - Tally(bounds.at_least)).most_common()]
    for kept in (have, *(have - Tally([id_]) for id_ in commonest_first)):
        if TroopSearch(buyer, clock, Bounds(kept, bounds.at_most)).any():
            return kept
    best = TroopSearch(buyer, clock, bounds, lambda id_, count: min(count, have[id_])).best()
    return have & Tally(best.order) if best else None


def _trim_staff(army: Army, have: Tally[str], terms: Terms, bounds: Bounds, clock: Clock) -> Army | None:
    """Keep the most leaders that a legal staff can. Elite Initiative is given up before a leader is."""
    best = best_staff(staffs(terms.pool, clock, bounds, army.elite, lambda id_, n: min(n, have[id_]), keep_elite=False))
    if best is None:
        return None
    kept = have & best.staff.counts
    elite = {id_: level for id_, level in army.elite.items() if kept[id_] and best.staff.elite.get(id_) is level}
    return replace(army.with_counts(Category.LEADERS, kept), elite=elite)
