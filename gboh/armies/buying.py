"""Buying and removing counters, one by one or a whole legion. The app, the commands and the prompt all do it here."""

from collections import Counter as Tally
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from gboh.armies.owning import what_helps
from gboh.armies.setup import Setup
from gboh.engine import steps
from gboh.engine.lookahead import Outlook, outlook
from gboh.engine.names import find_counter, names_of
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Counter, Elite, Role
from gboh.rules.formations import legions
from gboh.rules.nation import Formation, Nation
from gboh.search.clock import Clock
from gboh.words import matches, slug


class RefusedError(ImpossibleError):
    """A purchase that the rules or the collection do not allow."""

    instead: Callable[[Clock], Outlook]  # searches for the purchases that they would have allowed


def buy(army: Army, id_: str, setup: Setup, count: int = 1, any_order: bool = False) -> Army:
    """The army with so many more of a counter, if the rules and the collection allow them all."""
    terms, owned = setup.terms(army), setup.owned(army.nation)
    try:
        for _ in range(count):
            army = steps.buy(army, terms, id_, owned, any_order)
    except ImpossibleError as error:
        is_legal = not steps.refusal(army, terms, id_, {}, any_order)
        helps = what_helps(army, setup, Wishes({id_: army.all_ids.count(id_) + 1})) if is_legal else ""
        refused = RefusedError(error.problem, helps, error.place)
        refused.instead = partial(outlook, army, terms, army.nation.categories[id_], owned, any_order=any_order)
        raise refused from None
    return army


def may_buy(army: Army, id_: str, setup: Setup, any_order: bool) -> bool:
    """Whether a counter may be the next purchase, even if that is a dead end. This needs no search."""
    return not steps.refusal(army, setup.terms(army), id_, setup.owned(army.nation), any_order)


def set_elite(army: Army, id_: str, level: Elite, setup: Setup) -> Army:
    return steps.with_elite(army, setup.terms(army), id_, level)


def remove(army: Army, id_: str, count: int = 1) -> Army:
    """The army without so many of a counter, the latest bought first."""
    for _ in range(count):
        army = steps.remove(army, id_)
    return army


def find_held(name: str, count: int, army: Army) -> str:
    """The id that a typed name means in an army that has so many of it. It may be one that the list lacks."""
    strays = matches(name, {id_: [army.name_of(id_)] for id_ in army.all_ids if id_ not in army.nation.pieces})
    known = set(matches(name, names_of(army.nation))) & set(army.all_ids)
    id_ = strays[0] if len(strays) == 1 and not known else find_counter(name, army.nation, army.all_ids)
    if count > (held := army.all_ids.count(id_)):
        raise ImpossibleError(f"The army has {held} × {army.name_of(id_)}, so nothing was removed.")
    return id_


class Legion(NamedTuple):
    """A formation that can be bought whole, at one tap or by one word."""

    id: str
    name: str  # such as "Legion I with its ala"
    lacks: tuple[str, ...]  # the counters that the army needs to have it whole
    cost: int  # of the counters that it lacks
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
                why = f"your collection lacks {short} of its counters."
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
