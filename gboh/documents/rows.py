"""One counter or leader as a row of a list file: reading it, with its defaults and its price, and writing it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from gboh.documents.fields import Fields
from gboh.rules.counters import (
    NO_CLASS,
    TYPES,
    Counter,
    Leader,
    Piece,
    Role,
    TroopClass,
    ma_value,
    read_ma,
    read_missile,
    values_of,
)
from gboh.rules.fields import MOST_MAX, MOST_POINTS, MOST_RATING, fields_of
from gboh.rules.prices import Formula
from gboh.upgrade.lists import our_class
from gboh.words import as_id, listed, split_count

# What a spreadsheet or a form takes for a counter's hexes and MA, where it is not told.
DOUBLE_SIZE, CATAPHRACT_MA = 10, 7
Data = dict[str, Any]


def read_counter(row: Fields, formula: Formula, group: Callable[[str], str] = str, is_ours: bool = False) -> Counter:
    """`group` gives the spelling that the list has for a group."""
    values = _named(row.only(*fields_of(Counter), "doctrine"))
    values = row.declared(Counter, but=(*values, "group", "ma", "cost")) | values
    type_ = values["type"]
    values["missile"] = row.read("missile", partial(read_missile, values["missile"], type_))
    values["ma"] = row.read("ma", partial(read_ma, row.data.get("ma", TYPES[type_].usual_ma)))
    price = partial(formula.counter, type_, values["tq"], values["size"], values["missile"], values["ma"])
    if row.flag("doctrine") and values["cost_doctrine"] is None:
        if "cost" in row:
            raise row.error("doctrine", "a counter with its own cost needs its own cost_doctrine too.")
        (values["cost_doctrine"],) = price(doctrine=True).prices
    if values["class_"] == NO_CLASS:
        values["class_"] = ""
    elif class_ := values["class_"]:
        _check_class(row, TroopClass(class_), type_)
    elif not is_ours:
        values["class_"] = our_class(values["id"], type_)
    cost = row.optional_number("cost", 1, MOST_POINTS) or price().prices[0]
    return Counter(**values, group=group(row.text("group", type_)), cost=cost)


def read_leader(row: Fields, formula: Formula) -> Leader:
    values = _named(row.only(*fields_of(Leader)))
    values = row.declared(Leader, but=(*values, "person", "line", "elite", "cost", "commands")) | values
    role = values["role"]
    if role is not Role.MCC:  # Only he may lack an Initiative.
        row.number("initiative", 1, MOST_RATING)
    values["line"] = 0.5 if row.data.get("line") == 0.5 else row.optional_number("line", 0, MOST_RATING)
    if "cost" not in row:
        costs = formula.leader(role, values, row.flag("elite"), values["heroic"]).prices
    elif len(costs := read_costs(row, "cost")) == 1 and row.flag("elite"):
        costs = formula.with_elite(costs[0])
    elif not row.flag("elite", default=True):
        costs = costs[:1]
    return Leader(**values, costs=costs, person=as_id(row.text("person", values["id"])), commands=_commands(row, role))


def stand_in_commander(formula: Formula) -> Leader:
    """A middling commander, marked as an estimate, for a list that has none."""
    row = {"id": "commander", "name": "Stand-in commander", "role": "OC", "initiative": 4, "basis": "estimated"}
    return read_leader(Fields(row, ""), formula)


def read_costs(row: Fields, key: str) -> tuple[int, ...]:
    """One price, or three: with no, partial and full Elite Initiative."""
    value = row.data[key]
    costs = tuple(row.in_range(key, cost, 1, MOST_POINTS) for cost in (value if isinstance(value, list) else [value]))
    if len(costs) not in (1, 3) or list(costs) != sorted(costs):
        raise row.error(key, "give one price, or three, the lowest first: with no, partial and full Elite Initiative.")
    return costs


def full_row(piece: Piece) -> Data:
    """A row with its defaults and its price written out."""
    row = values_of(piece)
    if isinstance(piece, Leader):
        row["commands"] = dict(piece.commands) if piece.role is Role.OC else None
    else:
        # A class that it would take from our counter goes without saying, which keeps a corrected list's code short.
        class_ = None if piece.class_ == our_class(piece.id, piece.type) else piece.class_ or NO_CLASS
        row |= {"ma": ma_value(piece.ma), "formation": piece.formation or None, "class": class_}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in row.items() if value is not None}


def short_row(piece: Piece, formula: Formula) -> Data:
    """A row as a person would type it: with no defaults, and no price that the formula gives."""
    row = full_row(piece)
    usual: Data = {key: [] if field.type is tuple else field.default for key, field in fields_of(piece).items()}
    usual |= {"name": piece.id, "person": piece.id, "by_formula": piece.by_formula}
    if isinstance(piece, Counter):
        usual["ma"] = ma_value(TYPES[piece.type].usual_ma)
        quote = formula.counter(piece.type, piece.tq, piece.size, piece.missile, piece.ma, doctrine=True)
        if piece.by_formula and (piece.cost_doctrine,) == quote.prices:
            row = dict(("doctrine", True) if key == "cost_doctrine" else (key, value) for key, value in row.items())
    else:
        usual["elite"] = piece.elite and not piece.by_formula  # Three costs say so.
    if piece.by_formula:
        del row["cost"]
    return {key: value for key, value in row.items() if value != usual.get(key)}


def _named(row: Fields) -> Data:
    """A row's id and name, and whether its price is the formula's."""
    id_ = as_id(row.text("id"))
    if split_count(id_)[1] != id_:
        raise row.error("id", "an id may not begin with a number and a space, which would read as a count.")
    by_formula = "cost" not in row or row.flag("by_formula")
    return {"id": id_, "name": row.text("name", row.text("id")), "by_formula": by_formula}


def _check_class(row: Fields, class_: TroopClass, type_: str) -> None:
    if type_ not in class_.types:
        types = listed(class_.types, "or")
        problem = f"the class {class_} is only for {types}, and this is {type_} ({TYPES[type_].name})."
        raise row.error("class", problem, f"Change the type, or set the class to {NO_CLASS}.")


def _commands(row: Fields, role: Role) -> Mapping[Role, int]:
    if "commands" in row and role is not Role.OC:
        raise row.error("commands", "only an Overall Commander (OC) commands other leaders.")
    commands = row.table("commands")
    roles = {key.upper(): key for key in commands.data}
    Fields(dict.fromkeys(roles), row.file, place=row.place_of("commands")).only(*list(Role)[1:])
    return {Role(name): number for name, key in roles.items() if (number := commands.number(key, 0, MOST_MAX))}
