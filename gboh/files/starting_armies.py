"""Reading a nation's starting armies."""

from typing import NamedTuple

from gboh.files.army_file import read_ids
from gboh.files.fields import parse_toml
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.words import slug


class StartingArmy(NamedTuple):
    about: str
    army: Army  # with its name


def parse_starting_armies(text: str, name: str, nation: Nation) -> dict[str, StartingArmy]:
    """By id."""
    armies = {}
    for row in parse_toml(text, name, ["armies"]).tables("armies"):
        title = row.only("name", "about", *Category).text("name")
        armies[slug(title)] = StartingArmy(row.text("about"), read_ids(row, Army(nation, name=title)))
    return armies
