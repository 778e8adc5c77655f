"""A category's purchases, told go-around by go-around."""

from itertools import groupby
from typing import NamedTuple

from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer, Purchase, Skip
from gboh.rules.counters import Category, flagged
from gboh.rules.cycle import Cycle


class GoAround(NamedTuple):
    number: int
    steps: str
    spent: int


class Purchases(NamedTuple):
    category: Category
    cycle: str
    go_arounds: list[GoAround]
    ending: str


def cycle_in_words(cycle: Cycle) -> str:
    return "; ".join(map(str, [cycle, *cycle.substitutions])) if cycle.runs else "any order"


def purchases(terms: Terms, category: Category, buyer: Buyer) -> Purchases:
    cycle, go_arounds, spent = buyer.market.cycle, [], 0
    for number, grouped in groupby(buyer.steps(), lambda step: step.go_around if cycle.runs else 1):
        steps = list(grouped)
        spent = max([spent, *(step.spent for step in steps if isinstance(step, Purchase))])
        runs = [(text, len(list(same))) for text, same in groupby(_step(terms, step) for step in steps)]
        told = [text if count == 1 else f"{count} × {text}" for text, count in runs]
        go_arounds.append(GoAround(number, "; ".join(told), spent))
    return Purchases(category, cycle_in_words(cycle), go_arounds, _ending(terms, buyer))


def _step(terms: Terms, step: Skip | Purchase) -> str:
    if isinstance(step, Purchase):
        name = flagged(terms.pieces[step.offer.id])
        return f"{name} ({step.offer.group} instead of {step.slot_group})" if step.is_substitute else name
    if step.cheapest is None:
        return f"{step.group} skipped (used up)"
    return f"{step.group} skipped ({step.left} left, cheapest {step.cheapest.cost})"


def _ending(terms: Terms, buyer: Buyer) -> str:
    limit, left = buyer.market.band.limit, buyer.left
    if not buyer.finished:
        return f"Buying is not finished: {left:,} of {limit:,} left."
    if left <= 0:
        how = (
            f"the last purchase crossed the limit of {limit:,} by {-left}"
            if left
            else f"the limit of {limit:,} was reached"
        )
        return f"Buying stopped: {how}."
    cheapest = buyer.cheapest_of_all()
    if cheapest is None:
        return f"Buying stopped with {left} left: no counter is still available."
    name = flagged(terms.pieces[cheapest.id])
    return f"Buying stopped with {left} left: the cheapest available counter, {name}, costs {cheapest.cost}."
