"""Some legal way to finish an army, found quickly: buy on as a player would, and search only if that ends badly."""

from collections import Counter as Tally
from collections.abc import Callable, Sequence
from dataclasses import replace

from gboh.engine.check import choice_findings
from gboh.engine.wishes import Wishes, impossible
from gboh.errors import ImpossibleError
from gboh.in_force.terms import Terms
from gboh.rules.army import MOST_COUNTERS, Army
from gboh.rules.buying import Buyer, Market, Offer, replay
from gboh.rules.counters import Category
from gboh.rules.findings import Code
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.troops import TroopSearch, find_order

_BEYOND_BUYING = {Code.NATION_NOT_ALLOWED, Code.UNKNOWN_COUNTER, Code.WRONG_CATEGORY}
_BEYOND_BUYING |= {Code.ELITE_NOT_ALLOWED, Code.NOT_ELITE}

# Picks the next purchase from those that are allowed. The slot that is due has the first of them.
Chooser = Callable[[Buyer, Sequence[Offer]], Offer]


def with_troops(army: Army, terms: Terms, wishes: Wishes, choose: Chooser, clock: Clock) -> Army:
    """The army with legal Infantry and Mounted. If it cannot have them, the error says why."""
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


def with_staff(army: Army, staff: Staff) -> Army:
    return replace(army.with_counts(Category.LEADERS, staff.counts), elite=staff.elite)


def keeping_all_but(ending: int, army: Army, bounds: Bounds) -> Bounds:
    """The bounds within which a search may change only so many last purchases of Infantry, and of Mounted."""
    begun = Tally(army.infantry[:-ending] + army.mounted[:-ending])
    return Bounds(begun | Tally(bounds.at_least), bounds.at_most)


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
