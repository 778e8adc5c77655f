"""One counter for another, where that lifts a legal army to a better Rout Ratio."""

from collections import Counter as Tally
from collections.abc import Mapping
from typing import NamedTuple

from gboh.engine.check import Verdict
from gboh.engine.steps import stock
from gboh.rules.buying import Basket
from gboh.rules.counters import TROOPS
from gboh.rules.rout import Rout
from gboh.search.clock import Clock
from gboh.search.troops import find_order

MOST_TRIES = 6


class Swap(NamedTuple):
    drop: str
    add: str
    rout: Rout  # of the army afterwards


def better_ratio(verdict: Verdict, owned: Mapping[str, int], clock: Clock) -> Swap | None:
    """A swap within a group that leaves the army legal and routing later, if one of the likeliest does."""
    army, terms, now = verdict.army, verdict.terms, verdict.rout
    if not verdict.legal or now is None:
        return None
    swaps = []
    for category in TROOPS:
        market, have = terms.markets[category], Tally(army.ids(category))
        for drop in (market.offers[id_] for id_ in have):
            for add in market.groups[drop.group]:
                saving, points = drop.cost - add.cost, verdict.rout_points - terms.loss(drop.id) + terms.loss(add.id)
                rout = terms.rout(points, verdict.total - saving) if saving > 0 else None
                if rout and rout.ratio > now.ratio and rout.routs_at > now.routs_at:
                    swaps.append(Swap(drop.id, add.id, rout))
    tries = 0
    for swap in sorted(swaps, key=lambda swap: -swap.rout.hundredths):
        category = army.nation.categories[swap.drop]
        ids = list(army.ids(category))
        ids[ids.index(swap.drop)] = swap.add
        if stock(army, terms, swap.add, owned) and Basket(terms.markets[category], ids).finished:
            if find_order(terms.markets[category], ids, clock):
                return swap
            if (tries := tries + 1) == MOST_TRIES:
                break
    return None
