"""One row of a sheet as an entry of a list file."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from gboh.errors import InputError
from gboh.notation.counts import read_staff
from gboh.notation.rows import CATAPHRACT_MA, DOUBLE_SIZE
from gboh.notation.spreadsheets import cells
from gboh.notation.spreadsheets.columns import PRICES
from gboh.notation.spreadsheets.scan import Row
from gboh.notation.spreadsheets.troop_types import (
    Group,
    class_of,
    is_cataphract,
    name_and_group,
    own_type,
    type_as_typed,
)
from gboh.rules.counters import BLOCK_MULTIPLIER, BLOCK_SIZE, TYPES, Role, read_missile
from gboh.words import listed, slug

Entry = dict[str, Any]
Value = TypeVar("Value")
Say = Callable[[str], None]  # hears what was inferred

FORMULA = "formula:"
_ROLE_WORDS = {slug(word): role for role in Role for word in (role.value, role.label)}
_LABELS = {"tq": "TQ", "ma": "MA", "hexes": "HX", "$1": "$", "$2": "second $", "$3": "third $", "each": "Cost"}


class Price(NamedTuple):
    each: int
    by_formula: bool = False


def counter_entry(row: Row, its_group: Group | None, say: Say) -> Entry:
    type_ = own_type(row) or _type_of_group(row, its_group, say)
    name, group = name_and_group(row, type_)
    entry: Entry = {"name": name, "group": group, "type": type_}
    entry |= {key: _required(row, key) for key in ("tq", "size")}
    if row.has("missile"):
        entry["missile"] = read_missile(row.text("missile"), type_)
    entry |= _optional(row, {"hexes": cells.hexes, "ma": cells.ma, "rout_multiplier": cells.whole})
    if "ma" not in entry and is_cataphract(row):
        entry["ma"] = CATAPHRACT_MA
        say(f"no MA, so a cataphract's is taken as {CATAPHRACT_MA}.")
    elif "ma" not in entry:
        say("no MA, so the usual one for each type is taken.")
    if not row.has_column("hexes") and entry["size"] >= DOUBLE_SIZE:
        entry["hexes"] = 2
        say(f"no HX column, so a size of {DOUBLE_SIZE} or more is taken as double-sized.")
    elif "hexes" not in entry and entry["size"] >= DOUBLE_SIZE:
        say(f"warning: HX is blank, so it is taken as single, though a size of {DOUBLE_SIZE} is usually double.")
    if not row.has_column("rout_multiplier") and entry["size"] == BLOCK_SIZE:
        entry["rout_multiplier"] = BLOCK_MULTIPLIER
        say(f"taken as the Theban block, which counts {BLOCK_MULTIPLIER} × TQ in Rout Points.")
    if row.has("formation"):
        entry["formation"] = row.text("formation")
    if class_ := class_of(row, type_):
        entry["class"] = class_
    entry["max"] = _count(row)
    cost, under_doctrine, _ = _prices(row, entry["max"], say)
    if cost and not cost.by_formula:
        entry["cost"] = cost.each
    if under_doctrine and under_doctrine.by_formula and "cost" not in entry:
        entry["doctrine"] = True
    elif under_doctrine:
        entry["cost_doctrine"] = under_doctrine.each
        if "exported" not in row.cells:
            say(f"of two prices, the one in column {row.column_letter('$2')} is taken as that under Doctrine.")
    return entry | _about(row)


def leader_entry(row: Row, say: Say) -> Entry:
    """A leader's row as the data of a list file, without a role if the sheet gives none."""
    entry: Entry = {"name": row.text("name") or row.text("id") or row.text("role") or row.text("type")}
    if typed := row.text("role") or row.text("type"):
        if slug(typed) not in _ROLE_WORDS:
            raise InputError(f"'{typed}' is no leader's role.", f"Use one of {' '.join(Role)}.")
        entry["role"] = _ROLE_WORDS[slug(typed)].value
    if entry.get("role") != Role.MCC:
        _required(row, "initiative")
    entry |= _optional(row, dict.fromkeys(("initiative", "range", "strategy", "charisma", "combat"), cells.whole))
    entry |= _optional(row, {"elite": cells.flag, "heroic": cells.flag, "commands": _commands})
    entry |= _optional(row, {"line": lambda cell: 0.5 if cells.number(cell) == Fraction(1, 2) else cells.whole(cell)})
    entry |= {key: row.text(key) for key in ("person",) if key in row.cells}
    entry["serves"] = row.text("serves").split()
    entry["max"] = _count(row)
    prices = [price for price in _prices(row, entry["max"], say) if price]
    if len(set(prices)) == 1 and "exported" not in row.cells:  # the same price thrice: no Elite Initiative
        prices = prices[:1]
    if len(prices) == 2:
        raise InputError("a leader has one price or three (NE, PE, full), and this one has two.")
    if not all(price.by_formula for price in prices):
        entry["cost"] = [price.each for price in prices]
    return entry | _about(row)


def _type_of_group(row: Row, group: Group | None, say: Say) -> str:
    typed = type_as_typed(row)
    if not typed:
        raise InputError("no Type.")
    if group is None or "printed_type" in row.cells:
        raise InputError(f"'{typed}' is no troop type.", f"Use one of {' '.join(TYPES)}.")
    if len(group.types) > 1:
        raise InputError(f"group {typed} has {listed(sorted(group.types))}.", "Give this counter's Printed type.")
    (type_,) = group.types
    say(f"no printed type, so it is taken as {type_}, like the other rows of its group.")
    return type_


def _about(row: Row) -> Entry:
    about: Entry = {key: row.text(key) for key in ("id", "source") if key in row.cells}
    return about | {"basis": row.text("basis") or "user", "aliases": row.text("aliases").split()}


def _read(row: Row, key: str, reader: Callable[[Any], Value]) -> Value:
    try:
        return reader(row.cells[key])
    except InputError as error:
        raise error.at(_LABELS.get(key, key.capitalize())) from None


def _required(row: Row, key: str) -> int:
    if not row.has(key):
        where = "" if row.has_column(key) else " column in the headings above"
        raise InputError(f"no {_LABELS.get(key, key.capitalize())}{where}.")
    return _read(row, key, cells.whole)


def _optional(row: Row, readers: dict[str, Callable[[Any], object]]) -> Entry:
    return {key: _read(row, key, reader) for key, reader in readers.items() if row.has(key)}


def _count(row: Row) -> int:
    return _read(row, "max", cells.whole) if row.has("max") else 1


def _commands(cell: object) -> dict[str, int]:
    return read_staff(cells.text(cell))


def _prices(row: Row, count: int, say: Say) -> list[Price | None]:
    """The price of one counter by each $ column. A $ that is as gboh exported it keeps what it stood for."""
    exported = dict(
        zip(PRICES, re.findall(rf"(\d{{1,12}})=({FORMULA})?(\d{{1,12}})", row.text("exported").lower()), strict=False)
    )
    prices: list[Price | None] = []
    for key in PRICES:
        total = _read(row, key, cells.number) if row.has(key) else None
        if key in exported and total == int(exported[key][0]):
            prices.append(Price(int(exported[key][2]), by_formula=bool(exported[key][1])))
        elif total is not None and row.has_column("each") and not row.has_column(PRICES[0]):
            prices.append(_rounded(total, say))  # A further price beside Cost is that of one counter too.
        elif total is not None and row.max_is_hidden:
            raise InputError("$ is the price of Max counters, and Max is hidden.", "Show that column.")
        elif total is not None and not count:
            raise InputError("$ is the price of Max counters, so it says nothing when Max is 0.")
        elif total is not None:
            prices.append(_rounded(total / count, say))
        elif key == PRICES[0] and row.has("each"):
            say("Cost is taken as the price of one counter. Head the column $ if it is that of Max counters.")
            prices.append(_rounded(_read(row, "each", cells.number), say))
        else:
            prices.append(None)
    if prices[0] is None:
        say("no price, so the formula gives one. It is a reconstruction and not Sal Vasta's.")
    return prices


def _rounded(price: Fraction, say: Say) -> Price:
    whole = int(price + Fraction(1, 2))
    if price != whole:
        say(f"warning: one counter costs {float(price):.6g}, which is rounded to {whole}.")
    return Price(whole)
