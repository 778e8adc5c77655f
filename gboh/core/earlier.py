"""Finding the list and the rules that an army was saved with, and the names of counters that its list has lost."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace

from gboh.core import shipped
from gboh.errors import InputError
from gboh.in_force.fingerprints import is_same_list, list_fingerprint, list_history, rules_fingerprint
from gboh.notation.catalog import Catalog
from gboh.notation.packs import read_carried, read_carried_list
from gboh.rules.army import Army, Saved
from gboh.rules.counters import ratings
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules


def with_origins(army: Army, lists: Catalog, names: Mapping[str, str]) -> Army:
    """The army with the list and the rules that it was saved with, as far as they can be found.

    `names` are those that its link gives to counters.
    """
    saved = army.saved or Saved()
    nation = _list_of(saved, army.nation, lists)
    counters = {**{id_: {"name": name} for id_, name in names.items()}, **saved.counters}
    saved = replace(saved, nation=nation, rules=_rules_of(saved, lists), counters=counters)
    return replace(army, saved=saved) if army.saved else army


def with_names(army: Army, lists: Catalog) -> Army:
    """The army with a record of each counter that its list lacks and another version of the list has."""
    saved = army.saved or Saved()
    if not (unnamed := set(army.all_ids) - army.nation.pieces.keys() - saved.counters.keys()):
        return army
    counters = dict(saved.counters)
    for version in (*filter(None, [saved.nation]), *lists.releases(army.nation.id)):
        for id_ in unnamed & version.pieces.keys():
            counters.setdefault(id_, {"name": version.name_of(id_), **ratings(version.pieces[id_])})
    return army if counters == saved.counters else replace(army, saved=replace(saved, counters=counters))


def _list_of(saved: Saved, named: Nation, lists: Catalog) -> Nation | None:
    if not saved.list_fingerprint:
        return None

    def versions() -> Iterator[Nation]:
        yield named
        if saved.own_list:
            with contextlib.suppress(InputError):
                yield lists.labelled(read_carried_list(saved.own_list, lists.formula))
        yield from lists.releases(saved.list_id or named.id)

    return next((one for one in versions() if list_fingerprint(one) == saved.list_fingerprint), None)


def _rules_of(saved: Saved, lists: Catalog) -> Rules | None:
    if not saved.rules_fingerprint:
        return None

    def known() -> Iterator[Rules]:
        yield RULES_1996
        if saved.own_rules:
            with contextlib.suppress(InputError):
                yield read_carried(saved.own_rules, lists.formula).rules
        yield from (one.rules for one in shipped.formats().values())

    return next((one for one in known() if rules_fingerprint(one) == saved.rules_fingerprint), None)


def is_earlier_release(nation: Nation, fingerprint: str) -> bool:
    """Whether the list is ours, and the fingerprint is one that it had before a change that did more than widen it."""
    return nation.shipped and not is_same_list(nation, fingerprint) and fingerprint in list_history().get(nation.id, {})
