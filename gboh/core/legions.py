"""Buying a whole legion with its ala in one step."""

from collections import Counter as Tally
from itertools import islice
from typing import NamedTuple

from gboh.core.buying import buy
from gboh.core.setup import Setup
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Counter, Role
from gboh.rules.formations import legions
from gboh.rules.nation import Formation, Nation
from gboh.words import counted, slug


class Legion(NamedTuple):
    id: str
    name: str  # such as "Legion I with its ala"
    lacks: tuple[str, ...]  # the counters that the army needs to have it whole
    cost: int  # of those
    refused: str  # why they cannot all be bought, or ''


def on_offer(army: Army, setup: Setup) -> list[Legion]:
    """Each formation of Infantry that the army does not have whole, but for an ala that has no legion."""
    nation, terms, owned = army.nation, setup.terms(army), setup.owned(army.nation)
    have, market, offers = Tally(army.known(Category.INFANTRY)), terms.markets[Category.INFANTRY], []
    for name, members in legions(nation).items():
        head = next((one for one in nation.members if one.name == name), None)
        if head is None or head.officer is Role.ALC or any(one.id not in market.offers for one in members):
            continue
        if lacks := _lacks(nation, head, members, have):
            whole, cost = have + Tally(lacks), market.cost(lacks)
            spent = market.cost(whole.elements())
            if spent > market.band.high:
                why = f"it would bring the spending to {spent:,}, and {market.band.high:,} is the most allowed."
            elif short := sum(max(0, whole[id_] - owned.get(id_, whole[id_])) for id_ in set(lacks)):
                why = f"your collection lacks {counted(short, 'counter')} of it."
            else:
                why = ""
            has_ala = any(one.formation != name for one in members)
            title = f"One of {name}" if head.size and has_ala else name
            offers.append(Legion(slug(name), title + " with its ala" * has_ala, lacks, cost, why))
    return offers


def buy_legion(army: Army, legion: Legion, setup: Setup) -> Army:
    """The army with all of a legion. Its counters are taken in any order, since a legion spans several go-arounds."""
    if legion.refused:
        raise ImpossibleError(f"you cannot buy {legion.name}: {legion.refused}", place=Category.INFANTRY.label)
    for id_ in legion.lacks:
        army = buy(army, id_, setup, any_order=True)
    return army


def _lacks(nation: Nation, head: Formation, members: list[Counter], have: Tally[str]) -> tuple[str, ...]:
    """What completes the first legion that is not whole. If the rows are those of several, each has an even share."""
    several = max(1, sum(one.max for one in nation.members[head]) // head.size) if head.size else 1
    parts: dict[tuple[bool, str], list[Counter]] = {}
    for one in members:
        parts.setdefault((one.formation == head.name, one.group), []).append(one)
    for number in range(1, several + 1):
        lacks: list[str] = []
        for rows in parts.values():
            wanted = sum(one.max for one in rows) // several * number - sum(have[one.id] for one in rows)
            lacks += islice((one.id for one in rows for _ in range(one.max - have[one.id])), max(0, wanted))
        if lacks:
            return tuple(lacks)
    return ()
