"""One row of a sheet as an entry of a list file."""

import re
from collections.abc import Callable, Container, Iterable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from gboh.documents.added_rows import read_staff
from gboh.documents.rows import CATAPHRACT_MA, DOUBLE_SIZE
from gboh.errors import InputError
from gboh.rules.counters import (
    BLOCK_MULTIPLIER,
    BLOCK_SIZE,
    NO_CLASS,
    TYPES,
    Category,
    Counter,
    Leader,
    Role,
    TroopClass,
    read_missile,
)
from gboh.rules.fields import fields_of
from gboh.spreadsheets import columns
from gboh.spreadsheets.columns import NAMED_FIELDS, PRICES, unmarked
from gboh.spreadsheets.scan import WorksheetRow
from gboh.words import listed, slug

# The Roman classes: each one's name, group and usual type.
CLASSES = {
    "VE": ("velites", "VE", "LI"),
    "HA": ("hastati", "HA", "LG"),
    "PR": ("principes", "PR", "LG"),
    "TR": ("triarii", "TR", "HI"),
    "CO": ("cohort", "CO", "LG"),
    "CE": ("extraordinarii", "CO", "LG"),
}
_SAID_BY_THE_NAME = ("", "ho", "hoplite", "ma", "ca")  # the classes of hoplites, Macedonians and Cardaces
_TYPE_NAMES = {slug(word).removesuffix("s"): code for code, type_ in TYPES.items() for word in (code, type_.name)}
_TYPE_NAMES["skp"] = "SK"
_TYPE_WORDS = {
    **_TYPE_NAMES,
    **{word.removesuffix("s"): type_ for code, (name, _, type_) in CLASSES.items() for word in (name, code.lower())},
    "light-inf": "LI",
    "heavy-inf": "HI",
}
Entry = dict[str, Any]
Value = TypeVar("Value")
Say = Callable[[str], None]  # hears what was inferred
FORMULA = "formula:"
_ROLE_WORDS = {slug(word): role for role in Role for word in (role.value, role.label)}
_LABELS = {key: field.title for key, field in NAMED_FIELDS.items()}
_LABELS |= {"hexes": "HX", "basis": "Basis", "$1": "$", "$2": "second $", "$3": "third $", "each": "Cost"}
# How a cell is read: by its field's key, or else by its field's type, or else as text.
_READERS: dict[object, Callable[[object], object]] = {
    "hexes": columns.hexes,
    "ma": columns.ma,
    "line": columns.line,
    "commands": lambda cell: read_staff(columns.text(cell)),
    int: columns.whole,
    bool: columns.flag,
    tuple: lambda cell: columns.text(cell).split(),
}


class GroupFacts(NamedTuple):
    """What a sheet's rows say of one group."""

    types: set[str]
    exported_under: set[Category]


def groups_of(rows: Iterable[WorksheetRow]) -> dict[str, GroupFacts]:
    groups: dict[str, GroupFacts] = {}
    for row in rows:
        if row.kind == "counter" and (type_ := own_type(row)):
            group = groups.setdefault(label_of(row).casefold(), GroupFacts(set(), set()))
            group.types.add(type_)
            if "id" in row.cells and row.category:
                group.exported_under.add(row.category)
    return groups


def label_of(row: WorksheetRow) -> str:
    return row.text("group") or row.text("type")


def type_as_typed(row: WorksheetRow) -> str:
    """A counter's type as the sheet gives it: in its own column, at the end of its name, or else as Type."""
    ending = re.search(r"[- (]([A-Z]{2})\)?$", unmarked(row.text("name")).upper())
    in_name = ending[1] if ending and ending[1] in TYPES and "group" not in row.cells else ""
    return row.text("printed_type") or in_name or row.text("type")


def own_type(row: WorksheetRow) -> str | None:
    return _TYPE_WORDS.get(slug(type_as_typed(row)).removesuffix("s"))


def is_cataphract(row: WorksheetRow) -> bool:
    return slug(row.text("class")).removesuffix("s") in ("cat", "cataphract")


def class_of(row: WorksheetRow, type_: str) -> str:
    """The `class` of its row in a list. Only in gboh's own workbook is the column for nothing else."""
    typed = TroopClass.CATAPHRACT.value if is_cataphract(row) else row.text("class")
    if "exported" in row.cells and row.has_column("class"):
        return NO_CLASS if columns.is_blank(typed) else typed
    return next((one.value for one in TroopClass if one == slug(typed) and type_ in one.types), "")


def name_and_group(row: WorksheetRow, type_: str) -> tuple[str, str]:
    """A counter's name and group. In orders of battle a Roman one has its legion's number, and a class."""
    name, group, class_ = row.text("name"), label_of(row) or type_, row.text("class") if row.has("class") else ""
    if "id" in row.cells:
        return name or row.text("id"), group
    if re.fullmatch(r"\d+[A-Za-z]{0,2}", name):
        name = f"Legion {name}"
    if _TYPE_NAMES.get(slug(group).removesuffix("s")) == type_:
        group = type_
    if class_.upper() in CLASSES:
        word, its_group, _ = CLASSES[class_.upper()]
        return f"{name} {word}".strip(), as_code(row.text("group")) or its_group
    name, class_ = name or TYPES[type_].name.capitalize(), "cataphract" if is_cataphract(row) else class_
    if slug(class_) not in (*_SAID_BY_THE_NAME, type_.lower()) and f"-{slug(class_)}" not in f"-{slug(name)}":
        name += f" {class_}"  # Rows that differ only in their class are different counters.
    return name, as_code(group)


def as_code(group: str) -> str:
    """A group that is the code of a type or a class, in capitals."""
    return group.upper() if group.upper() in (*TYPES, *CLASSES) else group


class Price(NamedTuple):
    each: int
    by_formula: bool = False


def counter_entry(row: WorksheetRow, its_group: GroupFacts | None, say: Say) -> Entry:
    type_ = own_type(row) or _type_of_group(row, its_group, say)
    name, group = name_and_group(row, type_)
    entry: Entry = {"name": name, "group": group, "type": type_}
    _require(row, "tq", "size")
    entry |= _fields_in(row, Counter, but=(*entry, "class"))
    if "missile" in entry:
        entry["missile"] = read_missile(entry["missile"], type_)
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
    if class_ := class_of(row, type_):
        entry["class"] = class_
    cost, under_doctrine, _ = _prices(row, entry["max"], say)
    if cost and not cost.by_formula:
        entry["cost"] = cost.each
    if under_doctrine and under_doctrine.by_formula and "cost" not in entry:
        entry["doctrine"] = True
    elif under_doctrine:
        entry["cost_doctrine"] = under_doctrine.each
        if "exported" not in row.cells:
            say(f"of two prices, the one in column {row.column_letter('$2')} is taken as that under Doctrine.")
    return entry


def leader_entry(row: WorksheetRow, say: Say) -> Entry:
    """A leader's row as the data of a list file, without a role if the sheet gives none."""
    entry: Entry = {"name": row.text("name") or row.text("id") or row.text("role") or row.text("type")}
    if typed := row.text("role") or row.text("type"):
        if slug(typed) not in _ROLE_WORDS:
            raise InputError(f"'{typed}' is no leader's role.", f"Use one of {' '.join(Role)}.")
        entry["role"] = _ROLE_WORDS[slug(typed)].value
    if entry.get("role") != Role.MCC:
        _require(row, "initiative")
    entry |= {"serves": [], **_fields_in(row, Leader, but=("name", "role"))}
    prices = [price for price in _prices(row, entry["max"], say) if price]
    if len(set(prices)) == 1 and "exported" not in row.cells:  # the same price thrice: no Elite Initiative
        prices = prices[:1]
    if len(prices) == 2:
        raise InputError("a leader has one price or three (NE, PE, full), and this one has two.")
    if not all(price.by_formula for price in prices):
        entry["cost"] = [price.each for price in prices]
    return entry


def _type_of_group(row: WorksheetRow, group: GroupFacts | None, say: Say) -> str:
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


def _fields_in(row: WorksheetRow, owner: type, but: Container[str]) -> Entry:
    """The fields of a counter or a leader that a row has cells for. Without a count, it is one counter."""
    entry: Entry = {"max": 1, "aliases": [], **({"id": row.text("id")} if "id" in row.cells else {})}
    for key, field in fields_of(owner).items():
        if key in NAMED_FIELDS and key not in but and row.has(key):
            entry[key] = _read(row, key, _READERS.get(key) or _READERS.get(field.type, columns.text))
    return entry


def _read(row: WorksheetRow, key: str, reader: Callable[[Any], Value]) -> Value:
    try:
        return reader(row.cells[key])
    except InputError as error:
        raise error.at(_LABELS[key]) from None


def _require(row: WorksheetRow, *keys: str) -> None:
    for key in keys:
        if not row.has(key):
            where = "" if row.has_column(key) else " column in the headings above"
            raise InputError(f"no {_LABELS[key]}{where}.")


def _prices(row: WorksheetRow, count: int, say: Say) -> list[Price | None]:
    """The price of one counter by each $ column. A $ that is as gboh exported it keeps what it stood for."""
    exported = dict(
        zip(PRICES, re.findall(rf"(\d{{1,12}})=({FORMULA})?(\d{{1,12}})", row.text("exported").lower()), strict=False)
    )
    prices: list[Price | None] = []
    for key in PRICES:
        total = _read(row, key, columns.number) if row.has(key) else None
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
            prices.append(_rounded(_read(row, "each", columns.number), say))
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
