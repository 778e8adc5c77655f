"""Reading one counter or one leader of a list, with its defaults and its price."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import tomli

from gboh import resources
from gboh.documents.fields import Fields
from gboh.rules.counters import TYPES, Basis, Counter, Leader, Role, TroopClass, read_ma, read_missile
from gboh.rules.prices import Formula
from gboh.words import as_id, listed, split_count

MOST_POINTS = 100_000
MOST_MAX = 10_000
MOST_RATING = 99
MOST_SIZE = 999
# What a sheet or a form takes for a counter's hexes and MA, where it is not told.
DOUBLE_SIZE, CATAPHRACT_MA = 10, 7
_SHARED_KEYS = ("id", "name", "max", "cost", "by_formula", "basis", "source", "aliases")
COUNTER_KEYS: tuple[str, ...] = (*_SHARED_KEYS, "group", "type", "hexes", "missile", "size", "tq", "ma")
COUNTER_KEYS += ("cost_doctrine", "doctrine", "rout_multiplier", "formation", "class")
LEADER_RATINGS = ("range", "strategy", "charisma", "combat")
LEADER_KEYS: tuple[str, ...] = (*_SHARED_KEYS, "role", "person", "initiative", "line", *LEADER_RATINGS)
LEADER_KEYS += ("heroic", "elite", "commands", "serves")
NO_CLASS = "none"
CHOICES = (NO_CLASS, *(one.value for one in TroopClass))


def read_counter(row: Fields, formula: Formula, group: Callable[[str], str] = str) -> Counter:
    shared = _shared(row.only(*COUNTER_KEYS))
    type_ = row.choice("type", TYPES)
    tq, size = row.number("tq", 1, MOST_RATING), row.number("size", 1, MOST_SIZE)
    missile = row.read("missile", partial(read_missile, row.text("missile", ""), type_))
    ma = row.read("ma", partial(read_ma, row.data.get("ma", TYPES[type_].usual_ma)))
    cost_doctrine = row.optional_number("cost_doctrine", 1, MOST_POINTS)
    if row.flag("doctrine") and cost_doctrine is None:
        if "cost" in row:
            raise row.error("doctrine", "a counter with its own cost needs its own cost_doctrine too.")
        (cost_doctrine,) = formula.counter(type_, tq, size, missile, ma, doctrine=True).prices
    cost = row.optional_number("cost", 1, MOST_POINTS) or formula.counter(type_, tq, size, missile, ma).prices[0]
    return Counter(
        **shared,
        group=group(row.text("group", type_)),
        type=type_,
        tq=tq,
        size=size,
        ma=ma,
        missile=missile,
        hexes=row.number("hexes", 1, 9, 1),
        max=row.number("max", 0, MOST_MAX),
        cost=cost,
        cost_doctrine=cost_doctrine,
        rout_multiplier=row.optional_number("rout_multiplier", 0, MOST_RATING),
        formation=row.text("formation", ""),
        class_=read_class(row, shared["id"], type_),
    )


def read_leader(row: Fields, formula: Formula) -> Leader:
    shared = _shared(row.only(*LEADER_KEYS))
    role, heroic = row.choice("role", Role), row.flag("heroic")
    ratings: dict[str, Any] = {key: row.optional_number(key, 0, MOST_RATING) for key in LEADER_RATINGS}
    needs_initiative = role is not Role.MCC or "initiative" in row
    ratings["initiative"] = row.number("initiative", 1, MOST_RATING) if needs_initiative else None
    ratings["line"] = 0.5 if row.data.get("line") == 0.5 else row.optional_number("line", 0, MOST_RATING)
    if "cost" in row:
        costs = read_costs(row, "cost")
        if len(costs) == 1 and row.flag("elite"):
            costs = formula.with_elite(costs[0])
        elif not row.flag("elite", default=True):
            costs = costs[:1]
    else:
        costs = formula.leader(role, ratings, row.flag("elite"), heroic).prices
    if "commands" in row and role is not Role.OC:
        raise row.error("commands", "only an Overall Commander (OC) commands other leaders.")
    commands = row.table("commands")
    roles = {key.upper(): key for key in commands.data}
    Fields(dict.fromkeys(roles), row.file, place=row.place_of("commands")).only(*list(Role)[1:])
    return Leader(
        **shared,
        **ratings,
        role=role,
        person=as_id(row.text("person", shared["id"])),
        costs=costs,
        max=row.number("max", 0, MOST_MAX, 1),
        heroic=heroic,
        commands={Role(name): n for name, key in roles.items() if (n := commands.number(key, 0, MOST_MAX))},
        serves=row.ids("serves"),
    )


def stand_in_commander(formula: Formula) -> Leader:
    """A middling commander, marked as an estimate, for a list that has none."""
    row = {"id": "commander", "name": "Stand-in commander", "role": "OC", "initiative": 4, "basis": "estimated"}
    return read_leader(Fields(row, ""), formula)


def read_costs(row: Fields, key: str) -> tuple[int, ...]:
    """One price, or three: with no, partial and full Elite Initiative."""
    value = row.data[key]
    costs = tuple(row.in_range(key, cost, 1, MOST_POINTS) for cost in (value if isinstance(value, list) else [value]))
    if len(costs) not in (1, 3) or list(costs) != sorted(costs):
        raise row.error(key, "give one price, or three that do not fall: with no, partial and full Elite Initiative.")
    return costs


def _shared(row: Fields) -> dict[str, Any]:
    id_ = as_id(row.text("id"))
    if split_count(id_)[1] != id_:
        raise row.error("id", "an id may not begin like a count.")
    return {
        "id": id_,
        "name": row.text("name", row.text("id")),
        "basis": row.choice("basis", Basis, Basis.USER),
        "source": row.text("source", "", longest=1000),
        "aliases": row.ids("aliases"),
        "by_formula": "cost" not in row or row.flag("by_formula"),
    }


def read_class(row: Fields, id_: str, type_: str) -> str:
    if "class" not in row:
        return _usual(id_, type_)
    if (class_ := row.choice("class", CHOICES)) == NO_CLASS:
        return ""
    if type_ not in (types := TroopClass(class_).types):
        problem = f"the class {class_} is only for {listed(types, 'or')}, and this is {type_} ({TYPES[type_].name})."
        raise row.error("class", problem, f"Change the type, or set the class to {NO_CLASS}.")
    return class_


def own_class(counter: Counter) -> str | None:
    """What its row must say. That is nothing for one of ours, so that a copy's code and format stay as they were."""
    return None if counter.class_ == _usual(counter.id, counter.type) else counter.class_ or NO_CLASS


def _usual(id_: str, type_: str) -> str:
    class_ = _ours().get(id_, "")
    return class_ if class_ and type_ in TroopClass(class_).types else ""


@cache
def _ours() -> dict[str, str]:
    """Our counters' classes, by id. Every start asks this, so only the rows that have one are parsed."""
    texts = (path.read_text("utf-8") for path in resources.folder("lists").glob("*.toml"))
    rows = "\n".join(line for text in texts for line in text.splitlines() if ", class = " in line)
    return {row["id"]: row["class"] for row in tomli.loads(f"rows = [\n{rows}\n]")["rows"]}
