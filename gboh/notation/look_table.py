"""The [look] table of a list. A list with the id of one of ours takes from ours whatever it leaves out."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from gboh import resources
from gboh.notation.fields import Fields, parse_toml
from gboh.rules.look import PLAIN, Look
from gboh.rules.nation import Nation

KEYS = ("colour", "era", "year", "plays", "counters")
LONGEST_ERA, LONGEST_PLAYS, MOST_COUNTERS = 40, 80, 3
FIRST_YEAR, LAST_YEAR = -4000, 2100


def with_look(nation: Nation, table: Fields) -> Nation:
    """The list with the look in this table. A counter that it no longer has is passed over."""
    look = _of_its_counters(_read(table), nation)
    given = _given(look)
    usual = Look() if len(given) == len(KEYS) else _usual(nation)
    return replace(nation, look=replace(usual, **given, missing=look.missing))


def look_data(nation: Nation) -> dict[str, Any]:
    """The whole look, with every default filled in."""
    return _as_table({key: getattr(nation.look, key) for key in KEYS})


def own_look_data(nation: Nation) -> dict[str, Any]:
    """The table that a list's file needs. It is empty for a copy of one of ours, whose code is thus no longer."""
    usual = _usual(nation)
    return _as_table({key: value for key, value in _given(nation.look).items() if value != getattr(usual, key)})


def _read(table: Fields) -> Look:
    table.only(*KEYS)
    colour = table.text("colour", PLAIN)
    if not re.fullmatch("#[0-9A-Fa-f]{6}", colour):
        remedy = 'Write # and then red, green and blue in two hex digits each, such as "#1d4e91".'
        raise table.error("colour", f'"{colour[:60]}" is not a colour.', remedy)
    if (year := table.optional_number("year", FIRST_YEAR, LAST_YEAR)) == 0:
        raise table.error("year", "there was no year 0.", "Write -1 for 1 BC, and 1 for AD 1.")
    if len(counters := table.ids("counters")) > MOST_COUNTERS:
        raise table.error("counters", f"this names {len(counters):,} counters, and the limit is {MOST_COUNTERS}.")
    era, plays = table.text("era", "", LONGEST_ERA), table.text("plays", "", LONGEST_PLAYS)
    return Look(colour.lower(), era, year, plays, counters)


def _of_its_counters(look: Look, nation: Nation) -> Look:
    ids = dict.fromkeys(map(nation.current_id, look.counters))
    found = tuple(id_ for id_ in ids if id_ in nation.pieces)
    return replace(look, counters=found, missing=tuple(id_ for id_ in ids if id_ not in found))


def _given(look: Look) -> dict[str, Any]:
    return {key: value for key in KEYS if (value := getattr(look, key)) != getattr(Look(), key)}


def _as_table(values: dict[str, Any]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in values.items()}


def _usual(nation: Nation) -> Look:
    """The look of our list of this one's id, or else the plain one."""
    return _of_its_counters(_ours(nation.id), nation) if nation.id in _our_ids() else Look()


@cache
def _our_ids() -> frozenset[str]:
    return frozenset(path.stem for path in resources.folder("lists").glob("*.toml"))


@cache
def _ours(id_: str) -> Look:
    """Only the one table is parsed, since an event asks this of every list."""
    found = re.search(r"(?m)^\[look\]\n(?:.+\n)*", (resources.folder("lists") / f"{id_}.toml").read_text("utf-8"))
    return _read(parse_toml(found[0] if found else "", f"{id_}.toml", ["look"]).table("look"))
