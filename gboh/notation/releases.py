"""The earlier releases of the lists that come with gboh, rebuilt from list_history.toml."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from gboh.in_force.fingerprints import ONLY_WIDENED, list_history
from gboh.notation.fields import Fields
from gboh.notation.nation_file import frozen_data, read_nation
from gboh.rules.counters import TROOPS, Category, ratings
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula

Table = dict[str, Any]


@lru_cache(maxsize=16)
def earlier_releases(ours: Nation, formula: Formula) -> tuple[Nation, ...]:
    """The earlier releases of a list that comes with gboh, the latest first."""
    table, found = as_table(ours), []
    for difference in reversed([*list_history().get(ours.id, {}).values()][:-1]):
        table = _patched(table, difference | {ONLY_WIDENED: False})
        found.append(replace(_from_table(table, ours.id, formula), shipped=True, frozen=True))
    return tuple(found)


def distance(one: Nation, other: Nation) -> int:
    """How many rows, substitutions and notes only one of two lists has."""
    return len(_parts(one) ^ _parts(other))


def _parts(nation: Nation) -> set[object]:
    rows = (f"{id_} {ratings(piece)}" for id_, piece in nation.pieces.items())
    swaps = ((category, swap) for category in TROOPS for swap in nation.troops(category).cycle.substitutions)
    return {*rows, *swaps, *nation.notes}


def as_table(nation: Nation) -> Table:
    """A list as list_history.toml speaks of it: with every price written out, and its rows by their ids."""
    table = frozen_data(nation)
    for category in Category:
        table[category]["counters"] = {row.pop("id"): row for row in table[category]["counters"]}
    return {key: value for key, value in table.items() if key != "look"}


def _from_table(table: Table, id_: str, formula: Formula) -> Nation:
    sections: Table = {
        c: table[c] | {"counters": [{"id": key, **row} for key, row in table[c]["counters"].items()]} for c in Category
    }
    return read_nation(Fields({**table, **sections}, "list_history.toml"), id_, formula)


def _patched(table: Table, difference: Table) -> Table:
    """The table with the difference laid over it, in which `false` takes a key out."""
    patched = dict(table)
    for key, value in difference.items():
        patched[key] = _patched(table.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in patched.items() if value is not False}
