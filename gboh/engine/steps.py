"""Buying and removing one counter at a time."""

from collections.abc import Mapping
from dataclasses import replace

from gboh.engine.check import staff_of
from gboh.errors import ImpossibleError, Way
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Basket, Buyer, Offer, replay
from gboh.rules.counters import Category, Elite
from gboh.rules.findings import Code
from gboh.words import listed


def buy(army: Army, terms: Terms, id_: str, owned: Mapping[str, int], any_order: bool = False) -> Army:
    """Add a counter or leader to the army, or raise an error that says why it cannot be bought."""
    category = army.nation.categories[id_]
    if why := refusal(army, terms, id_, owned, any_order):
        raise ImpossibleError(f"you cannot buy {army.nation.name_of(id_)}: {why}", place=category.label)
    return army.with_ids(category, (*army.ids(category), id_))


def refusal(army: Army, terms: Terms, id_: str, owned: Mapping[str, int], any_order: bool) -> str:
    """Say why a counter cannot be bought next, or give ''.

    Once the army's order is no order of purchase, any counter that there is room for may be bought.
    """
    category = army.nation.categories[id_]
    ids = army.known(category)
    if category is Category.LEADERS:
        why = _why_not_leader(army, terms, id_)
    else:
        market = terms.markets[category]
        buyer = None if any_order else replay(market, ids)
        why = _why_not_counter(buyer or Basket(market, ids), market.offers[id_], terms)
    if not why and id_ in owned and ids.count(id_) >= owned[id_]:
        return f"your collection has {owned[id_]}."
    return why


def with_elite(army: Army, terms: Terms, id_: str, level: Elite) -> Army:
    """Give a leader a level of Elite Initiative, or raise an error that says why he cannot have it."""
    levels = {**army.elite, id_: level}
    changed = replace(army, elite={leader: level for leader, level in levels.items() if level is not Elite.NONE})
    for finding in staff_of(changed, terms).findings():
        if finding.code is Code.ELITE_NOT_ALLOWED and finding.counter == id_:
            raise ImpossibleError("Elite Initiative is off.", Way.ALLOW_ELITE)
        if finding.code is Code.NOT_ELITE and finding.counter == id_:
            raise ImpossibleError(f"{army.nation.name_of(id_)} cannot have Elite Initiative.")
        if finding.code is Code.OVERSPENT and level is not Elite.NONE:
            raise ImpossibleError(f"With {level} Elite Initiative, {finding.message()}")
    return changed


def remove(army: Army, id_: str) -> Army:
    """Remove the last copy of a counter that the army bought. A copy in the wrong category goes first."""
    for category in sorted(Category, key=lambda category: category is army.nation.categories.get(id_)):
        ids = list(army.ids(category))
        if id_ in ids:
            del ids[len(ids) - 1 - ids[::-1].index(id_)]
            elite = {leader: level for leader, level in army.elite.items() if leader != id_ or id_ in ids}
            return replace(army.with_ids(category, ids), elite=elite)
    raise ImpossibleError(f"The army has no {army.nation.name_of(id_)} left to remove.")


def slots_due(buyer: Buyer) -> str:
    """Say where the cycle stands, such as 'go-around 2, slot 5 of 6: SK is due, or LI instead'."""
    cycle = buyer.market.cycle
    if not cycle.runs:
        return "buy in any order"
    first = buyer.readings[0]
    (due, _), *swaps = cycle.fills(first.position)
    text = f"go-around {first.go_around}, slot {first.position.slot + 1} of {len(cycle.slots)}: {due} is due"
    if swaps:
        text += f", or {listed((group for group, _ in swaps), 'or')} instead"
    if not buyer.affordable(due):
        text += f"; {due} is {'too dear' if buyer.cheapest(due) else 'used up'} and may be skipped"
    return text


def _why_not_counter(basket: Basket, offer: Offer, terms: Terms) -> str:
    band = basket.market.band
    if basket.counts[offer.id] >= offer.max:
        return f"its Max is {offer.max}."
    for cap in basket.market.caps:
        if offer.id in cap.counters and basket.cap_room(cap) <= 0:
            return f"{listed(map(terms.nation.name_of, cap.counters))} share a Max of {cap.max}."
    if basket.spent + offer.cost > band.high:
        return f"it would bring the spending to {basket.spent + offer.cost:,}, and {band.high:,} is the most allowed."
    if not isinstance(basket, Buyer) or offer in basket.allowed():
        return ""
    if basket.left <= 0:
        return f"buying ended when the limit of {band.limit:,} was reached."
    return f"it is {offer.group}, and you are at {slots_due(basket)}."


def _why_not_leader(army: Army, terms: Terms, id_: str) -> str:
    staff, band = staff_of(army, terms), terms.pool.band
    joined = staff.joined_by(terms.pool.leaders[id_])
    for breach in joined.breaches:
        if breach not in staff.breaches:
            return f"with him, {breach.problem}"
    if joined.spent > band.high:
        return f"he would bring the spending to {joined.spent:,}, and {band.high:,} is the most allowed."
    return ""
