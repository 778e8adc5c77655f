"""The data that comes with gboh: its lists, formula, formats, battles, starting armies and slow figures."""

import json
from collections.abc import Mapping
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import tomli

from gboh import resources
from gboh.documents.army_file import read_ids
from gboh.documents.catalog import Catalog, ListText
from gboh.documents.fields import parse_toml
from gboh.documents.packs import parse_pack
from gboh.rules.army import Army
from gboh.rules.battles import Appearance, Battle, Battles
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.rules.ruleset import Rules
from gboh.words import slug


@cache
def formula() -> Formula:
    weights = tomli.loads(resources.text("prices.toml"), parse_float=Decimal)
    return Formula(weights["counters"], weights["leaders"])


@cache
def catalog() -> Catalog:
    """Give the shipped lists alone, for a front end that has no disk."""
    paths = sorted(resources.folder("lists").glob("*.toml"))
    return Catalog(
        {path.stem: ListText(path.name, partial(path.read_text, "utf-8"), True) for path in paths}, formula()
    )


@cache
def figures() -> Mapping[str, Any]:
    """Read the slow figures for our lists under the 1996 rules, which `make figures` writes."""
    return dict(json.loads(resources.text("figures.json")))


class Format(NamedTuple):
    about: str
    text: str  # of its rules file
    rules: Rules


@cache
def formats() -> Mapping[str, Format]:
    """Read the formats of competition, by name. Each file's first line says what it is for."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted((resources.DATA / "formats").glob("*.toml"))}
    return {
        name: Format(text.splitlines()[0].removeprefix("# "), text, parse_pack(text, name, formula()).rules)
        for name, text in texts.items()
    }


@cache
def likely_boxes() -> Mapping[str, str]:
    """Map to its model-estimated box the name of each battle whose source names none, and each nation's id."""
    tables = tomli.loads(resources.text("boxes.toml"))
    return {name: box for box, table in tables.items() for name in table["battles"] + table["nations"]}


@cache
def battles() -> Battles:
    found = {}
    for name, table in tomli.loads(resources.text("battles.toml")).items():
        box = table.pop("box", "")
        found[name] = Battle(
            name, box, {id_: Appearance(row["printed"], row.get("count")) for id_, row in table.items()}
        )
    return found


@cache
def boxes() -> Mapping[str, list[str]]:
    """List the battles of each box, whether a source says so or it is model-estimated. Some boxes have none."""
    return {
        box: [name for name in sorted(battles()) if box_of(name) == box]
        for box in dict.fromkeys(likely_boxes().values())
    }


def box_of(battle: str) -> str:
    """Name the box of a battle: the box that its source names, or else the model-estimated box."""
    return battles()[battle].box or likely_boxes()[battle]


class StartingArmy(NamedTuple):
    about: str
    army: Army  # with its name
    aliases: tuple[str, ...]  # the ids that it had before it was renamed, which still name it


@lru_cache(maxsize=32)
def starting_armies(nation: Nation) -> Mapping[str, StartingArmy]:
    """Read a nation's starting armies, by id. A corrected list has the armies of the list that it corrects."""
    paths = {path.stem: path for path in (resources.folder("lists") / "armies").glob("*.toml")}
    if not (path := paths.get(nation.id)):
        return {}
    armies = {}
    for row in parse_toml(path.read_text("utf-8"), path.name, ["armies"]).tables("armies"):
        title = row.only("name", "aliases", "about", *Category).text("name")
        army = read_ids(row, Army(nation, name=title))
        armies[slug(title)] = StartingArmy(row.text("about"), army, row.ids("aliases"))
    return armies


class ReadyBattle(NamedTuple):
    name: str
    year: str  # such as "202 BC"
    sides: tuple[tuple[str, str], ...]  # the two, each as the ids of a nation and of one of its starting armies


@cache
def ready_battles() -> Mapping[str, ReadyBattle]:
    """Read the pairs of starting armies that met in a battle, by id."""
    return {
        slug(name): ReadyBattle(name, table["year"], tuple((nation, army) for nation, army in table["sides"]))
        for name, table in tomli.loads(resources.text("ready_battles.toml")).items()
    }
