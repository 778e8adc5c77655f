"""Buying and removing the counters that a player names."""

from collections.abc import Sequence

from gboh.core.setup import Setup
from gboh.engine import steps
from gboh.engine.lookahead import Outlook, outlook
from gboh.engine.names import find_counter, names_of
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.search.clock import Clock
from gboh.words import matches

Named = Sequence[tuple[int, str]]  # so many of each name, as typed


class RefusedError(ImpossibleError):
    """A purchase that the rules do not allow, with those that they would have allowed."""

    instead: Outlook


def buy(
    army: Army, wanted: Named, setup: Setup, clock: Clock, elite: Elite | None = None, any_order: bool = False
) -> Army:
    """All of them or none. With `elite`, a leader who is already in the army only changes his level."""
    terms, owned = setup.terms(army), setup.owned(army.nation)
    for count, name in wanted:
        id_ = find_counter(name, army.nation)
        try:
            for _ in range(0 if elite and id_ in army.leaders else count):
                army = steps.buy(army, terms, id_, owned, any_order)
        except ImpossibleError as error:
            refused = RefusedError(*error.note)
            refused.instead = outlook(army, terms, army.nation.categories[id_], owned, clock, any_order)
            raise refused from None
        if elite:
            army = steps.with_elite(army, terms, id_, elite)
    return army


def remove(army: Army, unwanted: Named) -> Army:
    for count, name in unwanted:
        id_ = _held(name, army)
        if count > (held := army.all_ids.count(id_)):
            raise ImpossibleError(f"The army has {held} × {army.nation.name_of(id_)}, so nothing was removed.")
        for _ in range(count):
            army = steps.remove(army, id_)
    return army


def _held(name: str, army: Army) -> str:
    """The id that a name means in this army, which may hold ids that its list lacks."""
    strays = matches(name, names_of(army.nation, set(army.all_ids) - set(army.nation.pieces)))
    known = set(matches(name, names_of(army.nation))) & set(army.all_ids)
    return strays[0] if len(strays) == 1 and not known else find_counter(name, army.nation, army.all_ids)
