"""Changing a list one cell at a time. The reader of list files is the judge of each change."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from gboh.errors import InputError
from gboh.notation.fields import Fields, typed_value
from gboh.notation.nation_file import Data, read_nation, short_data
from gboh.notation.rows import LEADER_RATINGS
from gboh.notation.toml_text import put
from gboh.rules.counters import TYPES, Basis, Category, Counter, Piece, Role
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.words import one_line

RATINGS = ("type", "size", "tq", "ma", "missile", "hexes", "role", "initiative", "line", *LEADER_RATINGS)
TEXTS = ("name", "author", "type", "role", "missile", "group", "formation", "cycle", "game", "class")
FLAGS = ("roman", "elite")


class Cell(NamedTuple):
    within: str  # nothing for the list itself, `limits`, or a category
    row: str  # a counter's id, or nothing for the category itself
    key: str


def with_cells(nation: Nation, typed: Mapping[Cell, str], formula: Formula, ours: Nation | None = None) -> Nation:
    """The list with these cells typed in. An empty cell goes back to its default.

    A row whose ratings are typed becomes the author's, unless they are again those of `ours`, which it corrects.
    """
    data = short_data(nation, formula)
    for (within, id_, key), text in typed.items():
        if not id_:
            put(data, [within, key] if within else [key], _value(key, text))
        elif row := next((row for row in data[within]["counters"] if row["id"] == id_), None):
            _set(row, nation.pieces[id_], key, text)
    edited, rated = _read(data, nation, formula), {cell.row for cell in typed if cell.key in RATINGS}
    as_ours = {id_: ours.pieces[id_].basis for id_ in rated if ours and _is_rated_alike(id_, edited, ours)}
    return _with_bases(edited, as_ours)


def as_correction(nation: Nation, ours: Nation) -> Nation:
    """The list as a correction of ours. A row that differs is its author's, whatever sources it claims."""
    changed = (id_ for id_ in nation.pieces.keys() & ours.pieces if not _is_rated_alike(id_, nation, ours))
    bases = {id_: Basis.USER for id_ in changed if nation.pieces[id_].basis is ours.pieces[id_].basis}
    return replace(_with_bases(nation, bases), id=ours.id, corrects=True)


def with_our_row(nation: Nation, ours: Nation, id_: str, formula: Formula) -> Nation:
    """The list with our row back in its old place, and under its old caps unless those have been changed."""
    category, data = ours.categories[id_], short_data(nation, formula)
    table, original = data[category], short_data(ours, formula)[category]
    if table.get("caps", []) == _caps_among(original, nation.pieces):
        table["caps"] = _caps_among(original, {*nation.pieces, id_})
    order = [row["id"] for row in original["counters"]]
    rows = [*(row for row in table["counters"] if row["id"] != id_), original["counters"][order.index(id_)]]
    table["counters"] = sorted(rows, key=lambda row: order.index(row["id"]) if row["id"] in order else len(order))
    return _read(data, nation, formula)


def with_new_row(nation: Nation, category: Category, formula: Formula) -> Nation:
    """The list with one more row, of middling ratings, to be filled in."""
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
        table["caps"] = _caps_among(table, nation.pieces.keys() - {id_})
    return _read(data, nation, formula)


def commands_text(commands: Mapping[Role, int]) -> str:
    return ", ".join(f"{role}:{number}" for role, number in commands.items())


def _caps_among(table: Data, ids: Container[str]) -> list[Data]:
    caps = ({**cap, "counters": [id_ for id_ in cap["counters"] if id_ in ids]} for cap in table.get("caps", ()))
    return [cap for cap in caps if cap["counters"]]


def _is_rated_alike(id_: str, one: Nation, other: Nation) -> bool:
    first, second = one.pieces.get(id_), other.pieces.get(id_)
    return bool(first and second) and all(getattr(first, key, None) == getattr(second, key, None) for key in RATINGS)


def _with_bases(nation: Nation, bases: Mapping[str, Basis]) -> Nation:
    def changed(section: Any) -> Any:
        rows = (replace(piece, basis=bases.get(piece.id, piece.basis)) for piece in section.counters)
        return replace(section, counters=tuple(rows))

    return replace(nation, **{category.value: changed(nation.section(category)) for category in Category})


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
        parts = [re.fullmatch(r"(\w++) ?[:= ] ?(\S+)", one_line(part)) for part in text.split(",") if part.strip()]
        if not all(parts):
            raise InputError("Give each role with its number, such as SC:2, CC:3.")
        return {part[1]: typed_value(part[2]) for part in parts if part}
    if key == "cost" and "/" in text:
        return list(map(typed_value, text.split("/")))
    return text if key in TEXTS else typed_value(text)


def _read(data: Data, nation: Nation, formula: Formula) -> Nation:
    return read_nation(Fields(data, ""), nation.id, formula)


def _free_ids(nation: Nation) -> Iterator[str]:
    """Ids for new rows. Each names its list, since lists that share an id share that cardboard."""
    ids = (f"{nation.id}-own-{number}" for number in count(1))
    return (id_ for id_ in ids if nation.current_id(id_) not in nation.pieces)
