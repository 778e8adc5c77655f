"""Finding the list and the rules that an army was saved with, and the names of counters that its list has lost."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import tomli

from gboh import resources
from gboh.core import shipped
from gboh.errors import InputError
from gboh.in_force.fingerprints import is_same_list, rules_fingerprint
from gboh.notation.catalog import Catalog
from gboh.notation.fields import Fields
from gboh.notation.nation_file import frozen_data, read_nation
from gboh.notation.packs import read_carried, read_carried_list
from gboh.rules.army import Army, Saved
from gboh.rules.counters import Category, ratings
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules

Table = dict[str, Any]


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
    for version in (*filter(None, [saved.nation]), *_our_versions(army.nation.id, lists)):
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
        yield from _our_versions(saved.list_id or named.id, lists)

    return next((one for one in versions() if is_same_list(one, saved.list_fingerprint)), None)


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


def _our_versions(id_: str, lists: Catalog) -> Iterator[Nation]:
    """The list of this id that comes with gboh, and then its earlier releases."""
    if ours := lists.shipped(id_):
        yield ours
        yield from releases(ours)


@lru_cache(maxsize=16)
def releases(ours: Nation) -> tuple[Nation, ...]:
    """The earlier releases of a list that comes with gboh, the latest first."""
    table, found = as_table(ours), []
    for difference in reversed(_history().get(ours.id, {}).values()):
        table = _patched(table, difference)
        found.append(replace(_from_table(table, ours.id), shipped=True))
    return tuple(found)


def is_earlier_release(nation: Nation, fingerprint: str) -> bool:
    """Whether the list is ours, and the fingerprint is one that it had before a change."""
    return (
        nation.shipped
        and not is_same_list(nation, fingerprint)
        and fingerprint in shipped.fingerprints().get(nation.id, [])
    )


def as_table(nation: Nation) -> Table:
    """A list as list_history.toml speaks of it: with every price written out, and its rows by their ids."""
    table = frozen_data(nation)
    for category in Category:
        table[category]["counters"] = {row.pop("id"): row for row in table[category]["counters"]}
    return {key: value for key, value in table.items() if key != "look"}


def _from_table(table: Table, id_: str) -> Nation:
    sections: Table = {
        c: table[c] | {"counters": [{"id": key, **row} for key, row in table[c]["counters"].items()]} for c in Category
    }
    return read_nation(Fields({**table, **sections}, "list_history.toml"), id_, shipped.formula())


def _patched(table: Table, difference: Table) -> Table:
    """The table with the difference laid over it, in which `false` takes a key out."""
    patched = dict(table)
    for key, value in difference.items():
        patched[key] = _patched(table.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in patched.items() if value is not False}


@cache
def _history() -> Table:
    return tomli.loads(resources.text("list_history.toml"))
