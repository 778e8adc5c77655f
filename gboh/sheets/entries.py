"""One row of a sheet as an entry of a list file. A row that cannot be read raises ValueError."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from gboh.rules.counters import TYPES, Role, read_missile
from gboh.rules.cycle import read_runs
from gboh.sheets import cells
from gboh.sheets.columns import PRICES
from gboh.sheets.scan import Row
from gboh.words import slug

Entry = dict[str, Any]
Value = TypeVar("Value")
Say = Callable[[str], None]  # hears what was inferred

FORMULA = "formula:"
DOUBLE_SIZE = 10
BLOCK_SIZE, BLOCK_MULTIPLIER = 60, 6
# The Roman classes: each one's name, group and usual type.
CLASSES = {
    "VE": ("velites", "VE", "LI"),
    "HA": ("hastati", "HA", "LG"),
    "PR": ("principes", "PR", "LG"),
    "TR": ("triarii", "TR", "HI"),
    "CO": ("cohort", "CO", "LG"),
    "CE": ("extraordinarii", "CO", "LG"),
}
_TYPE_WORDS = {
    **{slug(word).removesuffix("s"): code for code, type_ in TYPES.items() for word in (code, type_.name)},
    **{word.removesuffix("s"): type_ for code, (name, _, type_) in CLASSES.items() for word in (name, code.lower())},
    "skp": "SK",
    "light-inf": "LI",
    "heavy-inf": "HI",
}
_ROLE_WORDS = {slug(word): role for role in Role for word in (role.value, role.label)}
_LABELS = {"tq": "TQ", "ma": "MA", "hexes": "HX", "$1": "$", "$2": "second $", "$3": "third $", "each": "Cost"}


class Price(NamedTuple):
    each: int
    by_formula: bool = False


def counter_entry(row: Row, say: Say) -> Entry:
    name, label = row.text("name"), row.text("type")
    suffix = re.search(r"[- (]([A-Z]{2})\)?$", name)
    printed = row.text("printed_type") or (
        suffix[1] if suffix and suffix[1] in TYPES and "group" not in row.cells else label
    )
    type_ = _TYPE_WORDS.get(slug(printed).removesuffix("s"))
    if type_ is None:
        raise ValueError(f"'{printed}' is no troop type. Use one of {' '.join(TYPES)}." if printed else "no Type.")
    group = row.text("group") or label or type_
    if "id" not in row.cells:
        name, group = _named_by_class(row, name, group, type_)
    entry: Entry = {"name": name or row.text("id"), "group": group, "type": type_}
    entry |= {key: _required(row, key) for key in ("tq", "size")}
    if row.has("missile"):
        entry["missile"] = read_missile(row.text("missile"), type_)
    entry |= _optional(row, {"hexes": cells.hexes, "ma": cells.ma, "rout_multiplier": cells.whole})
    if "ma" not in entry:
        say("no MA, so the usual one for each type is taken.")
    if not row.has_column("hexes") and entry["size"] >= DOUBLE_SIZE:
        entry["hexes"] = 2
        say(f"no HX column, so a size of {DOUBLE_SIZE} or more is taken as double-sized.")
    if not row.has_column("rout_multiplier") and entry["size"] >= BLOCK_SIZE:
        entry["rout_multiplier"] = BLOCK_MULTIPLIER
        say(f"taken as the Theban block, which counts {BLOCK_MULTIPLIER} × TQ in Rout Points.")
    entry["max"] = _count(row, say)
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
    """Its role is left out if the sheet gives none."""
    entry: Entry = {"name": row.text("name") or row.text("id") or row.text("role") or row.text("type")}
    if typed := row.text("role") or row.text("type"):
        if slug(typed) not in _ROLE_WORDS:
            raise ValueError(f"'{typed}' is no leader's role. Use one of {' '.join(Role)}.")
        entry["role"] = _ROLE_WORDS[slug(typed)].value
    if entry.get("role") != Role.MCC:
        _required(row, "initiative")
    entry |= _optional(row, dict.fromkeys(("initiative", "range", "strategy", "charisma", "combat"), cells.whole))
    entry |= _optional(row, {"elite": cells.flag, "heroic": cells.flag, "commands": _commands})
    entry |= _optional(row, {"line": lambda cell: 0.5 if cells.number(cell) == Fraction(1, 2) else cells.whole(cell)})
    entry |= {key: row.text(key) for key in ("person",) if key in row.cells}
    entry["serves"] = row.text("serves").split()
    entry["max"] = _count(row, say)
    prices = [price for price in _prices(row, entry["max"], say) if price]
    if len(set(prices)) == 1 and "exported" not in row.cells:  # the same price thrice: no Elite Initiative
        prices = prices[:1]
    if len(prices) == 2:
        raise ValueError("a leader has one price or three (NE, PE, full), and this one has two.")
    if not all(price.by_formula for price in prices):
        entry["cost"] = [price.each for price in prices]
    return entry | _about(row)


def _named_by_class(row: Row, name: str, group: str, type_: str) -> tuple[str, str]:
    """In orders of battle a Roman counter's name is its legion's number, and its class says what it is."""
    class_ = row.text("class")
    if re.fullmatch(r"\d+[A-Za-z]{0,2}", name):
        name = f"Legion {name}"
    if slug(group).removesuffix("s") in (
        slug(word).removesuffix("s") for word in (type_, TYPES[type_].name, "SKp" * (type_ == "SK"))
    ):
        group = type_
    if class_.upper() in CLASSES:
        word, its_group, _ = CLASSES[class_.upper()]
        return f"{name} {word}".strip(), row.text("group") or its_group
    return name or TYPES[type_].name.capitalize(), group


def _about(row: Row) -> Entry:
    about: Entry = {key: row.text(key) for key in ("id", "source") if key in row.cells}
    return about | {"basis": row.text("basis") or "user", "aliases": row.text("aliases").split()}


def _read(row: Row, key: str, reader: Callable[[Any], Value]) -> Value:
    try:
        return reader(row.cells[key])
    except ValueError as error:
        raise ValueError(f"{_LABELS.get(key, key.capitalize())}: {error}") from None


def _required(row: Row, key: str) -> int:
    if not row.has(key):
        where = "" if row.has_column(key) else " column in the headings above"
        raise ValueError(f"no {_LABELS.get(key, key.capitalize())}{where}.")
    return _read(row, key, cells.whole)


def _optional(row: Row, readers: dict[str, Callable[[Any], object]]) -> Entry:
    return {key: _read(row, key, reader) for key, reader in readers.items() if row.has(key)}


def _count(row: Row, say: Say) -> int:
    if row.has("max"):
        return _read(row, "max", cells.whole)
    if row.has_column("max"):
        say("no Max, so 1 is taken.")
    return 1


def _commands(cell: object) -> dict[str, int]:
    return {role.upper(): count for role, count in read_runs(cells.text(cell))}


def _prices(row: Row, count: int, say: Say) -> list[Price | None]:
    """The price of one counter by each $ column. A $ that is as gboh exported it keeps what it stood for."""
    exported = dict(
        zip(PRICES, re.findall(rf"(\d{{1,12}})=({FORMULA})?(\d{{1,12}})", row.text("exported")), strict=False)
    )
    prices: list[Price | None] = []
    for key in PRICES:
        total = _read(row, key, cells.number) if row.has(key) else None
        if key in exported and total == int(exported[key][0]):
            prices.append(Price(int(exported[key][2]), by_formula=bool(exported[key][1])))
        elif total is not None and not count:
            raise ValueError("$ is the price of Max counters, so it says nothing when Max is 0.")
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
