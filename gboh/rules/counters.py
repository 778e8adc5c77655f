"""Combat counters and leaders, as printed on the cardboard and priced in a list."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeVar

from gboh.errors import InputError
from gboh.rules.fields import MOST_MAX, MOST_POINTS, Field, Use, fields_of


class Category(StrEnum):
    INFANTRY = "infantry"
    MOUNTED = "mounted"
    LEADERS = "leaders"

    @property
    def label(self) -> str:
        return self.value.capitalize()


TROOPS = (Category.INFANTRY, Category.MOUNTED)


class Basis(StrEnum):
    """Where a row's ratings come from."""

    TRANSCRIBED = "transcribed"
    ESTIMATED = "estimated"
    USER = "user"


_BASES = {Basis.TRANSCRIBED: "transcribed", Basis.ESTIMATED: "estimated", Basis.USER: "the author's own"}


class TroopType(NamedTuple):
    name: str
    category: Category
    usual_ma: str


TYPES = {
    "PH": TroopType("phalanx", Category.INFANTRY, "4/5"),
    "LG": TroopType("legion infantry", Category.INFANTRY, "5"),
    "HI": TroopType("heavy infantry", Category.INFANTRY, "4"),
    "BI": TroopType("barbarian infantry", Category.INFANTRY, "5"),
    "MI": TroopType("medium infantry", Category.INFANTRY, "5"),
    "LP": TroopType("peltasts", Category.INFANTRY, "5"),
    "LI": TroopType("light infantry", Category.INFANTRY, "5"),
    "SK": TroopType("skirmishers", Category.INFANTRY, "6"),
    "OX": TroopType("artillery", Category.INFANTRY, "3"),
    "HC": TroopType("heavy cavalry", Category.MOUNTED, "8"),
    "RC": TroopType("Roman cavalry", Category.MOUNTED, "8"),
    "BC": TroopType("barbarian cavalry", Category.MOUNTED, "8"),
    "LN": TroopType("lancers", Category.MOUNTED, "8"),
    "LC": TroopType("light cavalry", Category.MOUNTED, "8"),
    "CH": TroopType("chariots", Category.MOUNTED, "7"),
    "EL": TroopType("elephants", Category.MOUNTED, "7"),
}

CAVALRY, CAVALRY_TYPES = "cavalry", ("HC", "RC", "BC", "LN", "LC")  # Mounted, less chariots and elephants


class TroopClass(StrEnum):
    """What sets some counters of a type apart in shock. It has no part in prices or in what is legal."""

    CATAPHRACT = "cataphract"
    INDIAN = "indian"
    AFRICAN = "african"

    @property
    def types(self) -> tuple[str, ...]:
        return CAVALRY_TYPES if self is TroopClass.CATAPHRACT else ("EL",)

    @property
    def label(self) -> str:
        return self.value if self is TroopClass.CATAPHRACT else self.value.capitalize()


NO_CLASS = "none"  # how a file or a form says that a counter has no class

# What the groups that are no troop type stand for.
_GROUPS = {"VE": "velites", "HA": "hastati", "PR": "principes", "TR": "triarii", "CO": "allied cohorts"}
_GROUPS |= {"VET": "veterans", "REC": "recruits", "CON": "conscripts", "AUX": "auxiliaries", "ALA": "allied horse"}
_GROUPS |= {"JAV": "javelinmen", "BOW": "archers"}


def group_name(group: str) -> str:
    """What a group's code stands for, or nothing if we cannot tell."""
    return TYPES[group].name if group in TYPES else _GROUPS.get(group, "")


BLOCK_SIZE, BLOCK_MULTIPLIER = 60, 6  # the Theban block, and how often its TQ counts in Rout Points

# 'a' is the archer screen of an elephant.
MISSILES = {"A": "arrows", "J": "javelins", "S": "slings", "B": "bolts", "a": "archer screen"}
_MISSILE_SPELLINGS = {"MJ": "J", "MA": "A", "IA": "A", "BS": "S", "ES": "a", "O": "B"}


def read_missile(text: str, troop_type: str) -> str:
    """Missile codes in their usual spelling, such as 'J,A'."""
    codes = []
    for code in re.findall(r"[^\s,;/+]+", text.strip(" -–—")):
        if not re.fullmatch("[A-Za-z]{1,3}", code):
            raise InputError(f"'{text}' is no missile code.", 'Use A, J, S or B, or several as in "J,A".')
        is_screen = code == "a" and troop_type == "EL"
        codes.append(code if is_screen else _MISSILE_SPELLINGS.get(code.upper(), code.upper()))
    return ",".join(dict.fromkeys(codes))


def read_ma(value: object) -> str:
    """A Movement Allowance as printed: 4.5, '4,5' and '4/5' are all '4/5'."""
    parts = re.fullmatch(r"([0-9]{1,2})(?:\s*[/.,]\s*([0-9]{1,2}))?", str(value).strip())
    if not parts or (parts[2] and int(parts[2]) not in (0, int(parts[1]) + 1)):
        raise InputError(f"'{value}' is no Movement Allowance.", 'Give a whole number, or "4/5".')
    return f"{int(parts[1])}/{int(parts[2])}" if parts[2] and int(parts[2]) else str(int(parts[1]))


def ma_value(ma: str) -> int | str:
    """As files and cells hold it: a number, unless it is such as '4/5'."""
    return int(ma) if ma.isdigit() else ma


def slower_ma(ma: str) -> int:
    return int(ma.split("/")[0])


# The fields that counters and leaders share
_Id = Annotated[str, Field("id", Use.NOTE)]
_Name = Annotated[str, Field("name")]
_Max = Annotated[int, Field("Max", Use.COUNTED, high=MOST_MAX)]
_ByFormula = Annotated[bool, Field("price by the formula", Use.NOTE)]
_Basis = Annotated[Basis, Field("ratings", Use.NOTE, words=_BASES)]
_Source = Annotated[str, Field("source", Use.NOTE, longest=1000)]
_Aliases = Annotated[tuple[str, ...], Field("aliases", Use.NOTE)]


@dataclass(frozen=True, kw_only=True)
class Counter:
    id: _Id
    name: _Name
    group: Annotated[str, Field("group", Use.COUNTED)]
    type: Annotated[str, Field("type", Use.PRINTED, choices=TYPES)]
    hexes: Annotated[int, Field("hexes", Use.PRINTED, heading="HX", low=1, high=9)] = 1
    missile: Annotated[str, Field("missile", Use.PRINTED, heading="MS")] = ""
    size: Annotated[int, Field("size", Use.PRINTED, heading="SZ", low=1, high=999)]
    tq: Annotated[int, Field("TQ", Use.PRINTED, low=1)]
    ma: Annotated[str, Field("MA", Use.PRINTED)]
    max: _Max
    cost: Annotated[int, Field("price", Use.COUNTED, low=1, high=MOST_POINTS)]
    cost_doctrine: Annotated[int | None, Field("Doctrine price", low=1, high=MOST_POINTS)] = None
    rout_multiplier: Annotated[int | None, Field("rout multiplier", Use.COUNTED)] = None
    formation: Annotated[str, Field("formation")] = ""
    by_formula: _ByFormula = False
    basis: _Basis = Basis.USER
    source: _Source = ""
    aliases: _Aliases = ()
    class_: Annotated[str, Field("class", key="class", choices=(NO_CLASS, *map(str, TroopClass)))] = ""


class Role(StrEnum):
    OC = "OC"
    SC = "SC"
    MCC = "MCC"
    CC = "CC"
    RLC = "RLC"
    ALC = "ALC"
    LC = "LC"

    @property
    def label(self) -> str:
        return _ROLE_NAMES[self]


_ROLE_NAMES = {
    Role.OC: "Overall Commander",
    Role.SC: "Subordinate Commander",
    Role.MCC: "Macedonian Contingent Commander",
    Role.CC: "Cavalry Commander",
    Role.RLC: "Roman Legion Commander",
    Role.ALC: "Alae Legion Commander",
    Role.LC: "Legion Commander",
}


class Elite(StrEnum):
    """How much Elite Initiative a leader has paid for, in the order of his three prices."""

    NONE = "none"
    PARTIAL = "partial"
    FULL = "full"


@dataclass(frozen=True, kw_only=True)
class Leader:
    id: _Id
    name: _Name
    role: Annotated[Role, Field("role", Use.PRINTED)]
    person: Annotated[str, Field("same person as")]
    initiative: Annotated[int | None, Field("Initiative", Use.PRINTED, heading="Init", low=1)] = None
    range: Annotated[int | None, Field("range", Use.PRINTED)] = None
    line: Annotated[float | None, Field("line", Use.PRINTED)] = None
    strategy: Annotated[int | None, Field("strategy", Use.PRINTED, heading="Strat")] = None
    charisma: Annotated[int | None, Field("charisma", Use.PRINTED, heading="Char")] = None
    combat: Annotated[int | None, Field("combat", Use.PRINTED, heading="Cbt")] = None
    heroic: Annotated[bool, Field("Heroic Charisma")] = False
    elite: Annotated[bool, Field("Elite", Use.NOTE)] = field(init=False, default=False)
    max: _Max = 1
    costs: Annotated[tuple[int, ...], Field("price", Use.COUNTED, key="cost")]
    commands: Annotated[Mapping[Role, int], Field("commands")] = field(default_factory=dict)
    serves: Annotated[tuple[str, ...], Field("serves")] = ()
    by_formula: _ByFormula = False
    basis: _Basis = Basis.USER
    source: _Source = ""
    aliases: _Aliases = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "elite", len(self.costs) > 1)  # He can have Elite Initiative if he has three costs.

    @property
    def cost(self) -> int:
        return self.costs[0]

    def price(self, level: Elite) -> int:
        return self.costs[list(Elite).index(level)] if self.elite else self.cost


Piece = Counter | Leader
ROW_FIELDS = {**fields_of(Counter), **fields_of(Leader)}  # by their keys
_RATED = {  # the keys that `ratings` gives, with the price first
    owner: ("cost", *(key for key, field in fields_of(owner).items() if field.use in (Use.PRINTED, Use.COUNTED)))
    for owner in (Counter, Leader)
}
Value = TypeVar("Value")


def entry_for(piece: Piece, table: Mapping[str, Value]) -> Value | None:
    """What a table by id says of a counter or leader, under its id or an earlier one."""
    return next((table[id_] for id_ in (piece.id, *piece.aliases) if id_ in table), None)


def count_estimated(pieces: Iterable[Piece]) -> int:
    return sum(piece.basis is Basis.ESTIMATED for piece in pieces)


def mark(piece: Piece) -> str:
    """What every estimated row carries wherever it is shown."""
    return "*" if piece.basis is Basis.ESTIMATED else ""


def group_or_role(piece: Piece) -> str:
    """What it is bought as: a counter's group in the cycle, or a leader's role."""
    return piece.group if isinstance(piece, Counter) else piece.role


def flagged(piece: Piece) -> str:
    return piece.name + mark(piece)


def price_text(piece: Piece) -> str:
    """Such as 39, or 150/170/210 for a leader who can have Elite Initiative."""
    return "/".join(map(str, piece.costs)) if isinstance(piece, Leader) else str(piece.cost)


def values_of(piece: Piece, keys: Iterable[str] = ()) -> dict[str, Any]:
    """The fields of a counter or leader, under their keys in a list file: those of `keys`, or else all."""
    fields = fields_of(piece)
    values = {key: fields[key].of(piece) for key in keys or fields}
    return values | {"cost": list(piece.costs) if isinstance(piece, Leader) and piece.elite else piece.cost}


def ratings(piece: Piece) -> dict[str, Any]:
    """The price and the ratings of a counter or leader, as an army's file records them and fingerprints count them."""
    return {key: value for key, value in values_of(piece, _RATED[type(piece)]).items() if value not in (None, "")}
