"""Combat counters and leaders, as printed on the cardboard and priced in a list."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from gboh.errors import InputError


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


@dataclass(frozen=True)
class Counter:
    id: str
    name: str
    group: str
    type: str
    tq: int
    size: int
    ma: str
    max: int
    cost: int
    hexes: int = 1
    missile: str = ""
    cost_doctrine: int | None = None
    rout_multiplier: int | None = None
    formation: str = ""
    basis: Basis = Basis.USER
    source: str = ""
    aliases: tuple[str, ...] = ()
    by_formula: bool = False
    class_: str = ""  # a TroopClass, or nothing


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


@dataclass(frozen=True)
class Leader:
    id: str
    name: str
    role: Role
    person: str
    costs: tuple[int, ...]  # one price, or three if he can have Elite Initiative
    initiative: int | None = None
    max: int = 1
    range: int | None = None
    line: float | None = None
    strategy: int | None = None
    charisma: int | None = None
    combat: int | None = None
    heroic: bool = False
    commands: Mapping[Role, int] = field(default_factory=dict)
    serves: tuple[str, ...] = ()
    basis: Basis = Basis.USER
    source: str = ""
    aliases: tuple[str, ...] = ()
    by_formula: bool = False

    @property
    def cost(self) -> int:
        return self.costs[0]

    @property
    def elite(self) -> bool:
        return len(self.costs) > 1

    def price(self, level: Elite) -> int:
        return self.costs[list(Elite).index(level)] if self.elite else self.cost


Piece = Counter | Leader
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


# What players call the keys of `ratings`, where that differs.
RATING_NAMES = {"tq": "TQ", "ma": "MA", "max": "Max", "cost": "price", "rout_multiplier": "rout multiplier"}


def ratings(piece: Piece) -> dict[str, Any]:
    """A counter's or leader's price and ratings, under their keys in a list file."""
    if isinstance(piece, Counter):
        keys = ["cost", "group", "type", "hexes", "missile", "size", "tq", "ma", "max", "rout_multiplier"]
    else:
        keys = ["role", "initiative", "range", "line", "strategy", "charisma", "combat", "max"]
    found = {key: value for key in keys if (value := getattr(piece, key)) not in (None, "")}
    if not isinstance(piece, Counter):
        found = {"cost": list(piece.costs) if piece.elite else piece.cost, **found}
    return found
