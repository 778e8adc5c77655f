"""Changing a list one cell or one row at a time. The reader of list files is the judge of each change.

A newcomer would not know to set a counter's group, the cycle, or an Overall Commander's staff. So gboh works those out
from the rows, until the player sets them himself. But once a list `is_in_use`, as ours always are, its cycle stays, and
a new row only gets the room that `added_rows.py` gives it. `ours` is the shipped list that the player is correcting.
"""

from collections import Counter as Tally
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from gboh.documents.added_rows import (
    CYCLE_MARKS,
    OPTIONAL,
    optional_group,
    proposed_cycle,
    reach_every_group,
    reach_every_role,
    read_cycle,
    read_staff,
    slots_of,
)
from gboh.documents.fields import FormFields, typed_value
from gboh.documents.list_file import Data, read_nation, short_data
from gboh.documents.list_ids import fresh_id
from gboh.documents.rows import CATAPHRACT_MA, DOUBLE_SIZE
from gboh.documents.toml_text import put
from gboh.errors import InputError
from gboh.rules.counters import (
    ROW_FIELDS,
    TROOPS,
    TYPES,
    Basis,
    Category,
    Counter,
    Leader,
    Piece,
    Role,
    TroopClass,
    group_name,
)
from gboh.rules.cycle import MOST_SLOTS, Cycle, read_runs
from gboh.rules.fields import Field, Use, fields_of
from gboh.rules.nation import Nation, whole_staff
from gboh.rules.prices import Formula
from gboh.words import one_line

RATINGS = tuple(key for key, field in ROW_FIELDS.items() if field.use is Use.PRINTED)
TEXTS = ("author", "game", "colour", *(key for key, field in ROW_FIELDS.items() if issubclass(field.type, str)))
FLAGS = ("roman", *(key for key, field in ROW_FIELDS.items() if field.type is bool))
# The fields that few players need. The form has no column for them, and they are changed in the list's text.
_ONLY_AS_TEXT: tuple[str, ...] = ("id", "cost_doctrine", "rout_multiplier", "person", "heroic", "serves")
_ONLY_AS_TEXT += ("by_formula", "basis", "source", "aliases")
SLOTS = "slots of "  # with a group after it, the key of that group's number in the cycle
MIDDLING = {"size": 3, "tq": 5, "initiative": 4}
_OF_THE_LIST = {"": ("name", "author", "game", "roman"), "look": ("colour",), "limits": tuple(Category)}


class Cell(NamedTuple):
    within: str  # nothing for the list itself, `limits`, `look`, or a category
    row: str  # a counter's id, or nothing for the category itself
    key: str

    @property
    def can_be_typed(self) -> bool:
        if self.row:
            is_category = self.within in list(Category)
            return is_category and self.key in ("estimated", *(one.key for one in typed_fields(Category(self.within))))
        if self.within in TROOPS:
            return self.key in ("cycle", "any_order") or self.key.startswith(SLOTS)
        return self.key in _OF_THE_LIST.get(self.within, ())


def typed_fields(category: Category) -> list[Field]:
    """The fields that the form has for a row: its name, what is printed on it, and then the others."""
    fields = fields_of(Leader if category is Category.LEADERS else Counter).values()
    typed = (field for field in fields if field.key not in _ONLY_AS_TEXT)
    return sorted(typed, key=lambda field: (field.key != "name", field.use is not Use.PRINTED))


def with_cells(
    nation: Nation, typed: Mapping[Cell, str], formula: Formula, ours: Nation | None = None, is_in_use: bool = False
) -> Nation:
    """The list with these cells typed in. An empty cell goes back to its default.

    A row whose ratings are typed becomes the author's, unless they are again those of `ours`.
    """
    draft = _EditedList(nation, formula, ours, is_in_use)
    for cell, text in typed.items():
        if cell.row:
            draft.set_in_row(cell, text)
        elif cell.within not in TROOPS:
            put(draft.data, [cell.within, cell.key] if cell.within else [cell.key], _value(cell.key, text))
    draft.move_retyped_rows()
    draft.follow_rows()
    for cell, text in typed.items():
        if cell.within in TROOPS and not cell.row:
            draft.set_cycle(Category(cell.within), cell.key, text)
    edited, rated = draft.read(), {cell.row for cell in typed if cell.key in RATINGS}
    as_ours = {id_: ours.pieces[id_].basis for id_ in rated if ours and _is_rated_alike(id_, edited, ours)}
    return _with_bases(edited, as_ours)


def with_new_row(
    nation: Nation, category: Category, typed: Mapping[str, str], formula: Formula, ours: Nation | None, is_in_use: bool
) -> Nation:
    """The list with one more row. A needed rating that is left out gets a middling value, marked as an estimate."""
    draft = _EditedList(nation, formula, ours, is_in_use)
    row: Data = {key: value for key, text in typed.items() if (value := _value(key, text)) is not None}
    if category is Category.LEADERS:
        row = {"role": Role.SC, **row}
        row.setdefault("name", next((role.label for role in Role if role == row["role"]), "Leader"))
        needed = [] if row["role"] == Role.MCC else ["initiative"]
    else:
        row = {"type": "MI" if category is Category.INFANTRY else "LC", "max": 1, **row}
        row.setdefault("name", group_name(row["type"]).capitalize() or "Counter")
        row["group"], needed = draft.group_of_new(row["type"], category), ["size", "tq"]
        row |= {"hexes": 2} if isinstance(row.get("size"), int) and row["size"] >= DOUBLE_SIZE else {}
        row |= {"ma": CATAPHRACT_MA} if row.get("class") == TroopClass.CATAPHRACT else {}
    guessed = {key: MIDDLING[key] for key in needed if key not in row}
    row |= {"id": fresh_id(row["name"]), **guessed, "basis": Basis.ESTIMATED if guessed else Basis.USER}
    draft.rows(category).append(row)
    draft.follow_rows()
    return draft.read()


def without_row(nation: Nation, id_: str, formula: Formula, ours: Nation | None, is_in_use: bool) -> Nation:
    draft = _EditedList(nation, formula, ours, is_in_use)
    draft.release_staff_of(id_)
    draft.take_out(id_, Category)
    draft.follow_rows()
    return draft.read()


def with_our_row(nation: Nation, ours: Nation, id_: str, formula: Formula) -> Nation:
    """The list with our row back in its old place, and under its old caps unless those have been changed."""
    category, draft = ours.categories[id_], _EditedList(nation, formula, ours)
    draft.take_out(id_, (other for other in TROOPS if other is not category))
    table, original = draft.data[category], short_data(ours, formula)[category]
    if table.get("caps", []) == _caps_among(original, ids := {row["id"] for row in table["counters"]}):
        table["caps"] = _caps_among(original, {*ids, id_})
    order = [row["id"] for row in original["counters"]]
    rows = [*(row for row in table["counters"] if row["id"] != id_), original["counters"][order.index(id_)]]
    table["counters"] = sorted(rows, key=lambda row: order.index(row["id"]) if row["id"] in order else len(order))
    draft.follow_rows()
    return draft.read()


def mark_edited_rows(nation: Nation, origins: Iterable[Nation]) -> Nation:
    """Mark each row whose ratings differ from those in an origin as the author's own, whatever source it claims."""
    bases = {
        id_: Basis.USER
        for origin in origins
        for id_ in nation.pieces.keys() & origin.pieces
        if not _is_rated_alike(id_, nation, origin) and nation.pieces[id_].basis is origin.pieces[id_].basis
    }
    return _with_bases(nation, bases)


def as_correction(nation: Nation, ours: Nation) -> Nation:
    return replace(mark_edited_rows(nation, [ours]), id=ours.id, corrects=True)


def cycle_follows(nation: Nation, category: Category, is_in_use: bool) -> bool:
    """Whether a cycle is still the one that gboh proposes for its counters, and so changes with them."""
    troops = nation.troops(category)
    proposed = proposed_cycle([{"group": one.group, "max": one.max} for one in troops.counters])
    return not is_in_use and not troops.cycle.substitutions and str(troops.cycle) == proposed


class _EditedList:
    """The data of a list that is being changed."""

    def __init__(self, nation: Nation, formula: Formula, ours: Nation | None, is_in_use: bool = False) -> None:
        self.data = short_data(nation, formula)
        self._before, self._formula, self._ours = nation, formula, ours
        self._is_in_use = is_in_use or bool(ours)
        self._our_ids = ours.pieces.keys() if ours else set[str]()
        self._given_staff: set[str] = set()

    def read(self) -> Nation:
        return read_nation(FormFields(self.data), self._before.id, self._formula)

    def rows(self, category: str) -> list[Data]:
        rows: list[Data] = self.data[category]["counters"]
        return rows

    def group_of_new(self, type_: str, category: Category) -> str:
        table = self.data[category]
        return (
            optional_group(type_, table)
            if self._is_in_use and slots_of(table)
            else _group_for(type_, table["counters"])
        )

    def take_out(self, id_: str, categories: Iterable[Category]) -> None:
        for table in (self.data[category] for category in categories):
            table["counters"] = [row for row in table["counters"] if row["id"] != id_]
            table["caps"] = _caps_among(table, self._before.pieces.keys() - {id_})

    def move_retyped_rows(self) -> None:
        """A counter whose type goes from foot to mounted, or back, goes with it, and leaves its MA and class behind."""
        for old, new in (TROOPS, TROOPS[::-1]):
            were_at_home = {one.id for one in self._before.troops(old).counters if TYPES[one.type].category is old}
            for row in self.rows(old):
                if row["id"] in were_at_home and row.get("type") in TYPES and TYPES[row["type"]].category is new:
                    self.take_out(row["id"], [old])
                    kept = {key: value for key, value in row.items() if key not in ("ma", "class")}
                    self.rows(new).append(kept | {"group": self.group_of_new(row["type"], new)})

    def set_in_row(self, cell: Cell, text: str) -> None:
        """Type into a row, unless another tab has removed it."""
        parts = TROOPS if cell.within in TROOPS else [Category.LEADERS]  # It may have moved since his page was made.
        row, key = next((row for part in parts for row in self.rows(part) if row["id"] == cell.row), None), cell.key
        if row is None:
            return
        piece = self._before.pieces[cell.row]
        if key == "estimated":
            row["basis"] = Basis.ESTIMATED if text else Basis.USER
            return
        if key == "type" and text and self._group_follows(row, category := self._before.categories[piece.id]):
            others, slots = (one for one in self.rows(category) if one is not row), slots_of(self.data[category])
            is_optional = self._is_in_use and slots and row["group"].casefold() not in slots
            row["group"] = self.group_of_new(text, category) if is_optional else _group_for(text, others)
        if key == "name" and not text.strip():
            raise InputError("It needs a name.")
        put(row, [key], _value(key, text))
        if key in RATINGS:
            row["basis"] = Basis.USER
        elif key == "name" and piece.id not in self._our_ids and one_line(text) != piece.name:
            # Its source vouches for the counter of the old name. An estimate is still one.
            row |= {"source": ""} | ({"basis": Basis.USER} if row.get("basis") == Basis.TRANSCRIBED else {})
        elif key == "commands":
            self._given_staff.add(piece.id)
        if key == "role" and text != Role.OC:
            row.pop("commands", None)
            self.release_staff_of(piece.id)
        if key == "cost" and isinstance(piece, Counter) and row.pop("doctrine", False):
            row["cost_doctrine"] = piece.cost_doctrine
        if key == "cost" and not isinstance(piece, Counter):
            row["elite"] = piece.elite

    def set_cycle(self, category: Category, key: str, text: str) -> None:
        table = self.data[category]
        if key == "cycle":
            groups = [*(row["group"] for row in table["counters"]), *dict(self._runs(category))]
            table["cycle"] = read_cycle(text, groups)
        elif key == "any_order":
            ours = short_data(self._ours, self._formula)[category] if self._ours else {}
            if text:
                table |= {"cycle": "", "substitutions": []}
            elif not table.get("cycle"):
                table["cycle"] = ours.get("cycle") or proposed_cycle(table["counters"])
                table["substitutions"] = ours.get("substitutions", [])
            self._reach_every_group(category)
        else:
            number = FormFields({"number": _value(key, text) or 0}).number("number", 1, MOST_SLOTS)
            runs = ((group, number if SLOTS + group == key else n) for group, n in self._runs(category))
            table["cycle"] = str(Cycle(tuple(runs)))

    def release_staff_of(self, id_: str) -> None:
        """Take a leader out of every `serves`, since he will no longer be an Overall Commander."""
        for row in self.rows(Category.LEADERS):
            if row.get("serves") == [id_]:
                name = row.get("name", row["id"])
                raise InputError(f"{name} serves only {self._before.name_of(id_)}.", f"Remove {name} first.")
            row |= {"serves": [one for one in row["serves"] if one != id_]} if "serves" in row else {}

    def follow_rows(self) -> None:
        """Bring the cycles and the staffs up to date with the rows. A bad Max or role is left to the reader."""
        for category in TROOPS:
            rows = self.rows(category)
            for row in rows:
                row["group"] = one_line(row.get("group") or row.get("type", ""))
            if self._runs(category) and any(mark in row["group"] for row in rows for mark in CYCLE_MARKS):
                raise InputError("A group's name cannot have a comma, a colon or a semicolon in it.")
            follows = cycle_follows(self._before, category, self._is_in_use)
            if follows and all(_is_count(row.get("max")) for row in rows):
                self.data[category]["cycle"] = proposed_cycle(rows)
            self._reach_every_group(category)
        leaders = self.rows(Category.LEADERS)
        if all(_is_count(row.get("max", 1)) and row.get("role") in list(Role) for row in leaders):
            staff = whole_staff((Role(row["role"]), row.get("max", 1)) for row in leaders)
            for row in filter(self._staff_follows, leaders):
                row["commands"] = staff
            reach_every_role(leaders, self._before, self._ours, self._given_staff)

    def _runs(self, category: Category) -> tuple[tuple[str, int], ...]:
        return read_runs(self.data[category].get("cycle", ""))

    def _reach_every_group(self, category: Category) -> None:
        ours = self._ours.troops(category).cycle if self._ours else Cycle()
        reach_every_group(self.data[category], self._before.troops(category), ours)

    def _group_follows(self, row: Data, category: Category) -> bool:
        is_capped = any(row["id"] in cap.counters for cap in self._before.section(category).caps)
        usual = row.get("type"), _group_for(row.get("type", ""), (one for one in self.rows(category) if one is not row))
        return row["id"] not in self._our_ids and not is_capped and row.get("group", "").rstrip(OPTIONAL) in usual

    def _staff_follows(self, row: Data) -> bool:
        if row["role"] != Role.OC or row["id"] in self._given_staff:
            return False
        was = self._before.pieces.get(row["id"])
        if not isinstance(was, Leader) or was.role is not Role.OC:
            return "commands" not in row
        had_all = was.commands == whole_staff((one.role, one.max) for one in self._before.leaders.counters)
        return had_all and was.id not in self._our_ids


def _group_for(type_: str, others: Iterable[Data]) -> str:
    """The group that most counters of this type are in, or else one that is named after the type."""
    groups = Tally(row["group"] for row in others if row.get("type") == type_ and "group" in row)
    return groups.most_common(1)[0][0] if groups else type_


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value >= 0


def _caps_among(table: Data, ids: Container[str]) -> list[Data]:
    caps = ({**cap, "counters": [id_ for id_ in cap["counters"] if id_ in ids]} for cap in table.get("caps", ()))
    return [cap for cap in caps if cap["counters"]]


def _is_rated_alike(id_: str, one: Nation, other: Nation) -> bool:
    first, second = one.pieces.get(id_), other.pieces.get(id_)
    return bool(first and second) and all(getattr(first, key, None) == getattr(second, key, None) for key in RATINGS)


def _with_bases(nation: Nation, bases: Mapping[str, Basis]) -> Nation:
    def row(piece: Piece) -> Piece:
        return replace(piece, basis=bases.get(piece.id, piece.basis))

    def changed(section: Any) -> Any:
        return replace(section, counters=tuple(map(row, section.counters)))

    return replace(nation, **{category.value: changed(nation.section(category)) for category in Category})


def _value(key: str, text: str) -> object:
    if key in FLAGS:
        return bool(text)
    if not text.strip():
        return None
    if key == "commands":
        return read_staff(text) or None
    if key == "cost" and "/" in text:
        return list(map(typed_value, text.split("/")))
    return text if key in TEXTS else typed_value(text)
