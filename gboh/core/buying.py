"""Buying and removing counters. The app, the commands and their dialogue all come this way."""

from collections.abc import Callable
from functools import partial

from gboh.core.owning import what_helps
from gboh.core.setup import Setup
from gboh.engine import steps
from gboh.engine.lookahead import Outlook, outlook
from gboh.engine.names import find_counter, names_of
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.search.clock import Clock
from gboh.words import matches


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
    """Whether it may be the next purchase, even if that is a dead end. This needs no search."""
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
