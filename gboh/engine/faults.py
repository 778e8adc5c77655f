"""Why Infantry or Mounted is not legal: every reason, in a player's words."""

from collections import Counter as Tally
from collections.abc import Iterator, Sequence

from gboh.in_force.terms import Terms
from gboh.rules.buying import Basket, Buyer, Market
from gboh.rules.counters import Category
from gboh.rules.findings import Code, Finding
from gboh.rules.limits import spending_findings, stock_findings
from gboh.rules.nation import Cap
from gboh.search.clock import Clock
from gboh.search.troops import find_order
from gboh.words import listed


def troop_faults(
    terms: Terms, category: Category, ids: Sequence[str], has_order: bool, clock: Clock
) -> Iterator[Finding]:
    market = terms.markets[category]
    basket, band = Basket(market, ids), market.band
    yield from stock_findings(category, basket.counts, terms.pieces, market.caps)
    next_up = basket.still_affordable()
    affordable = (terms.pieces[next_up.id].name, next_up.cost) if next_up else None
    yield from spending_findings(category, basket.spent, band, affordable)
    if has_order:
        return
    dearest = max(market.offers[id_].cost for id_ in ids)
    past_limit = basket.spent - dearest >= band.limit
    if past_limit and basket.spent <= band.high:
        text = (
            f"{basket.spent:,} spent, so the limit of {band.limit:,} was reached before the last purchase, "
            f"even if that was the dearest counter ({dearest})."
        )
        numbers = {"spent": basket.spent, "limit": band.limit}
        yield Finding(Code.BOUGHT_PAST_LIMIT, category, text, "Buying ends at the limit: drop a counter.", numbers)
    lenient = _lenient(basket, past_limit or basket.spent > band.high)
    if lenient == market or not find_order(lenient, ids, clock, stops=False):
        yield _cycle_fault(terms, category, lenient, ids)


def _lenient(basket: Basket, overspent: bool) -> Market:
    """The market with room for all that was bought, so that the cycle is judged apart from other faults."""
    market, counts = basket.market, basket.counts
    return Market(
        {id_: offer._replace(max=max(offer.max, counts[id_])) for id_, offer in market.offers.items()},
        market.cycle,
        tuple(Cap(cap.counters, cap.max - min(0, basket.cap_room(cap))) for cap in market.caps),
        market.band._replace(limit=basket.spent) if overspent else market.band,
    )


def _cycle_fault(terms: Terms, category: Category, market: Market, ids: Sequence[str]) -> Finding:
    """No order works, so follow the most natural one and say where it sticks."""
    buyer, rest = Buyer(market), Tally(ids)
    while fitting := [offer for offer in buyer.allowed() if rest[offer.id]]:
        dearest = [offer for offer in fitting if offer.group == fitting[0].group][-1]
        buyer.buy(dearest.id)
        rest[dearest.id] -= 1
    by_group = Tally(market.offers[id_].group for id_ in rest.elements())
    spare = listed(f"{count} {group}" for group, count in by_group.items())
    text = f"no order of buying these counters follows the cycle {market.cycle.label}. "
    for reading in buyer.due():
        group = market.cycle.slots[reading.position.slot]
        if blocker := buyer.affordable(group):
            text += (
                f"Go-around {reading.go_around} needs another {group}, which cannot be skipped while "
                f"{terms.pieces[blocker.id].name} ({blocker.cost}) is available and affordable. "
                f"That leaves {spare} with no slot."
            )
            remedy = f"Add {group}, or drop {listed(by_group, 'or')}."
            break
    else:
        text += f"The limit is reached with {spare} still to place."
        remedy = "Drop or change a counter."
    return Finding(Code.CYCLE_BROKEN, category, text, remedy, {"placed": len(buyer.bought), "unplaced": rest.total()})
