"""A counter's or leader's price under the rules in force: the formula's weights, then percentages, or a fixed price."""

from dataclasses import replace
from decimal import Decimal
from math import prod

from gboh.rules.counters import CAVALRY, CAVALRY_TYPES, Category, Counter, Leader, entry_for
from gboh.rules.nation import Nation
from gboh.rules.prices import whole
from gboh.rules.ruleset import Rules


def priced_counter(counter: Counter, nation: Nation, rules: Rules) -> Counter:
    cost, under_doctrine = counter.cost, counter.cost_doctrine
    if rules.formula and counter.by_formula:
        ratings = counter.type, counter.tq, counter.size, counter.missile, counter.ma
        weighed = rules.formula.with_weights(rules.weights)
        (cost,) = weighed.counter(*ratings).prices
        if (under_doctrine,) == rules.formula.counter(*ratings, doctrine=True).prices:
            (under_doctrine,) = weighed.counter(*ratings, doctrine=True).prices
    kinds = [counter.type, nation.categories[counter.id], nation.id, *([CAVALRY] * (counter.type in CAVALRY_TYPES))]
    cost = (entry_for(counter, rules.prices) or [_changed(cost, kinds, rules)])[0]
    under_doctrine = entry_for(counter, rules.doctrine_prices) or (
        under_doctrine and _changed(under_doctrine, kinds, rules)
    )
    if (cost, under_doctrine) == (counter.cost, counter.cost_doctrine):
        return counter
    return replace(counter, cost=cost, cost_doctrine=under_doctrine)


def priced_leader(leader: Leader, nation: Nation, rules: Rules) -> Leader:
    costs = leader.costs
    if rules.formula and leader.by_formula:
        costs = rules.formula.with_weights(rules.weights).of_leader(leader).prices
    costs = tuple(_changed(cost, [Category.LEADERS, nation.id], rules) for cost in costs)
    if fixed := entry_for(leader, rules.prices):
        # With one price given, Elite Initiative costs as much on top as it would have.
        costs = tuple(fixed[0] + cost - costs[0] for cost in costs) if len(fixed) == 1 else fixed[: len(costs)]
    return leader if costs == leader.costs else replace(leader, costs=costs)


def _changed(cost: int, kinds: list[str], rules: Rules) -> int:
    """A price after all the percentages that fit, which are multiplied and then rounded once."""
    factors = [Decimal(100 + percent) / 100 for kind, percent in rules.price_changes.items() if kind in kinds]
    return whole(cost * prod(factors, start=Decimal(1))) if factors else cost
