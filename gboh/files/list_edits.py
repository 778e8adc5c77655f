"""Changing a list one cell at a time. The reader of list files is the judge of each change."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from gboh.errors import InputError
from gboh.files.fields import Fields, typed_value
from gboh.files.nation_file import read_nation
from gboh.files.nation_text import Data, short_data
from gboh.files.toml_text import put
from gboh.rules.counters import TYPES, Basis, Category, Counter, Piece, Role
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula

RATINGS: tuple[str, ...] = (
    "type",
    "size",
    "tq",
    "ma",
    "missile",
    "hexes",
    "role",
    "initiative",
    "range",
    "line",
    "strategy",
)
RATINGS += ("charisma", "combat")
TEXTS = ("name", "author", "type", "role", "missile", "group", "formation", "cycle", "game")
FLAGS = ("roman", "elite")


class Cell(NamedTuple):
    within: str  # nothing for the list itself, `limits`, or a category
    row: str  # a counter's id, or nothing for the category itself
    key: str


def with_cells(nation: Nation, typed: Mapping[Cell, str], formula: Formula) -> Nation:
    """An empty cell goes back to its default. A row whose ratings change becomes the author's."""
    data = short_data(nation, formula)
    for (within, id_, key), text in typed.items():
        if not id_:
            put(data, [within, key] if within else [key], _value(key, text))
        elif row := next((row for row in data[within]["counters"] if row["id"] == id_), None):
            _set(row, nation.pieces[id_], key, text)
    return _read(data, nation, formula)


def with_new_row(nation: Nation, category: Category, formula: Formula) -> Nation:
    """A middling one, to be filled in."""
    data = short_data(nation, formula)
    row: Data = {"id": next(_free_ids(nation)), "name": "New leader", "role": Role.SC, "initiative": 4}
    if category is not Category.LEADERS:
        type_ = next(code for code in ("MI", "LC") if TYPES[code].category is category)
        group = next(iter(nation.troops(category).cycle.slots), type_)
        row = {"id": row["id"], "name": "New counter", "group": group, "type": type_, "size": 3, "tq": 5, "max": 1}
    data[category]["counters"].append(row)
    return _read(data, nation, formula)


def without_row(nation: Nation, id_: str, formula: Formula) -> Nation:
    data = short_data(nation, formula)
    for table in (data[category] for category in Category):
        table["counters"] = [row for row in table["counters"] if row["id"] != id_]
        for row in table["counters"]:
            if row.get("serves") == [id_]:
                raise InputError(f"{row['name']} serves only {nation.name_of(id_)}.", "Remove him first.")
            row |= {"serves": [one for one in row["serves"] if one != id_]} if "serves" in row else {}
        caps = ({**cap, "counters": [one for one in cap["counters"] if one != id_]} for cap in table.get("caps", ()))
        table["caps"] = [cap for cap in caps if cap["counters"]]
    return _read(data, nation, formula)


def commands_text(commands: Mapping[Role, int]) -> str:
    return ", ".join(f"{role}:{number}" for role, number in commands.items())


def _set(row: Data, piece: Piece, key: str, text: str) -> None:
    if key == "estimated":
        row["basis"] = Basis.ESTIMATED if text else Basis.USER
        return
    put(row, [key], _value(key, text))
    if key in RATINGS:
        row["basis"] = Basis.USER
    if key == "role" and text != Role.OC:
        row.pop("commands", None)
    if key == "cost" and isinstance(piece, Counter) and row.pop("doctrine", False):
        row["cost_doctrine"] = piece.cost_doctrine
    if key == "cost" and not isinstance(piece, Counter):
        row["elite"] = piece.elite


def _value(key: str, text: str) -> object:
    if key in FLAGS:
        return bool(text)
    if not text.strip():
        return None
    if key == "commands":
        parts = [re.fullmatch(r"\s*(\w+)\s*[:= ]\s*(\S+)\s*", part) for part in text.split(",") if part.strip()]
        if not all(parts):
            raise InputError("Give each role with its number, such as SC:2, CC:3.")
        return {part[1]: typed_value(part[2]) for part in parts if part}
    if key == "cost" and "/" in text:
        return list(map(typed_value, text.split("/")))
    return text if key in TEXTS else typed_value(text)


def _read(data: Data, nation: Nation, formula: Formula) -> Nation:
    return read_nation(Fields(data, ""), nation.id, formula)


def _free_ids(nation: Nation) -> Iterator[str]:
    """Lists that share an id share that cardboard, so a new row's id names its list."""
    ids = (f"{nation.id}-own-{number}" for number in count(1))
    return (id_ for id_ in ids if nation.current_id(id_) not in nation.pieces)
