"""What a row's Type, name and class say of a counter: its printed type, its group and its name."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gboh.notation.classes import NO_CLASS
from gboh.notation.spreadsheets.cells import unmarked
from gboh.notation.spreadsheets.scan import Row
from gboh.rules.counters import TYPES, Category, TroopClass
from gboh.words import slug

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


class Group(NamedTuple):
    """What a sheet's rows say of one group."""

    types: set[str]
    exported_under: set[Category]


def groups_of(rows: Iterable[Row]) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for row in rows:
        if row.kind == "counter" and (type_ := own_type(row)):
            group = groups.setdefault(label_of(row).casefold(), Group(set(), set()))
            group.types.add(type_)
            if "id" in row.cells and row.category:
                group.exported_under.add(row.category)
    return groups


def label_of(row: Row) -> str:
    return row.text("group") or row.text("type")


def type_as_typed(row: Row) -> str:
    """A counter's type as the sheet gives it: in its own column, at the end of its name, or else as Type."""
    ending = re.search(r"[- (]([A-Z]{2})\)?$", unmarked(row.text("name")).upper())
    in_name = ending[1] if ending and ending[1] in TYPES and "group" not in row.cells else ""
    return row.text("printed_type") or in_name or row.text("type")


def own_type(row: Row) -> str | None:
    return _TYPE_WORDS.get(slug(type_as_typed(row)).removesuffix("s"))


def is_cataphract(row: Row) -> bool:
    return slug(row.text("class")).removesuffix("s") in ("cat", "cataphract")


def class_of(row: Row, type_: str) -> str:
    """The `class` of its row in a list. Only in gboh's own workbook is the column for nothing else."""
    typed = TroopClass.CATAPHRACT.value if is_cataphract(row) else row.text("class")
    if "exported" in row.cells and row.has_column("class"):
        return typed or NO_CLASS
    return next((one.value for one in TroopClass if one == slug(typed) and type_ in one.types), "")


def name_and_group(row: Row, type_: str) -> tuple[str, str]:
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
