"""The charts of shock and missile combat, and the ratings of a counter that they use."""

from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import tomli

from gboh import resources
from gboh.rules.counters import MISSILES, TYPES, Category, Counter

NEVER_ATTACK = ("SK", "OX")
CREDIT = "The shock charts are those of SPQR, 4th edition, by GMT Games."
MISSILE_CREDIT = "The missile chart is that of SPQR, 4th edition, by GMT Games."
DIE = range(10)
FIRST_COLUMN, LAST_COLUMN = 1, 13
Hits = tuple[int, int]  # the attacker's, and the defender's
_COUNTS_AS = {"BC": "LN", "OX": "LI"}  # They have no chart. For BC, that is our own choice.
_COLUMNS_OF = {**_COUNTS_AS, "LP": "LI", "RC": "HC"}


class Aspect(StrEnum):
    FRONT = "front"
    FLANK = "flank"
    REAR = "rear"


class Superiority(StrEnum):
    ATTACKER = "AS"
    DEFENDER = "DS"


class Fighter(NamedTuple):
    """The ratings of a counter that matter in combat. Counters that agree in all of them fight alike."""

    type: str
    tq: int
    size: int
    missiles: str = ""  # a letter for each kind that the chart has
    class_: str = ""
    hexes: int = 1

    @classmethod
    def of(cls, counter: Counter) -> "Fighter":
        missiles = "".join(code for code in counter.missile.split(",") if code in MISSILES)
        return cls(counter.type, counter.tq, counter.size, missiles, counter.class_, counter.hexes)

    @property
    def is_archer(self) -> bool:
        """Tell whether the counter is light foot or light horse with bows."""
        return self.type in ("LI", "LC") and "A" in self.missiles

    @property
    def never_attacks(self) -> bool:
        return self.type in NEVER_ATTACK or self.is_archer


Fighters = tuple[Fighter, ...]  # those of one side, the leading one first


def column_type(type_: str) -> str:
    """Name the type whose columns a type uses on the chart."""
    return _COLUMNS_OF.get(type_, type_)


def column(attacker: str, defender: str, aspect: Aspect) -> int | None:
    """Look up the column of a clash before any shift. Gives None if the chart allows no such attack."""
    charts = _charts()
    by_attacker = dict(zip(charts["attackers"], charts["columns"][aspect][column_type(defender)], strict=True))
    return by_attacker.get(column_type(attacker)) or None


def superiority(attacker: str, defender: str) -> Superiority | None:
    row = _charts()["superiority"][_COUNTS_AS.get(defender, defender)]
    return next((side for side in Superiority if _COUNTS_AS.get(attacker, attacker) in row.get(side, ())), None)


def result(column: int, roll: int) -> Hits:
    """Look up the hits for a roll. A modified roll beyond the chart counts as the nearest row."""
    attacker, defender = _charts()["results"][column - FIRST_COLUMN][max(DIE[0], min(DIE[-1], roll))]
    return attacker, defender


def strengths(missile: str, is_mounted: bool) -> list[int]:
    """List a missile's strength at each range from 1."""
    rows = _charts()["missiles"]
    return list((rows | rows["mounted"] if is_mounted else rows)[missile])


def at_most(number: int) -> float:
    """Give the chance that a roll is at most this number."""
    return max(0, min(len(DIE), number + 1)) / len(DIE)


class Shot(NamedTuple):
    """One counter's missile fire at another, as the missile chart and its modifiers rate it."""

    firer: Fighter
    target: Fighter
    missile: str
    range: int = 1
    moved: bool = False
    aspect: Aspect = Aspect.FRONT

    @property
    def is_mounted(self) -> bool:
        return TYPES[self.firer.type].category is Category.MOUNTED

    @property
    def strengths(self) -> list[int]:
        """List the missile's strength at each range from 1, as far as it reaches."""
        return strengths(self.missile, self.is_mounted)

    @property
    def reaches(self) -> bool:
        return self.range <= len(self.strengths)

    @property
    def strength(self) -> int:
        return self.strengths[self.range - 1]

    @property
    def is_into_shields(self) -> bool:
        """Whether arrows or stones meet the front of PH or HI, from the next hex."""
        is_close = self.range == 1 and self.aspect is Aspect.FRONT
        return is_close and self.missile in ("A", "S", "a") and self.target.type in ("PH", "HI")

    @property
    def for_target(self) -> int:
        """What the target adds to the roll."""
        if self.target.type in ("PH", "HI"):
            return 3 if self.is_into_shields else 1
        return 2 if self.target.type == "SK" else 0

    @property
    def for_moving(self) -> int:
        return int(self.moved and (self.is_mounted or self.missile in ("A", "S")))

    @property
    def highest_roll(self) -> int:
        """The highest roll that hits, which is below 0 if none does."""
        return self.strength - self.for_target - self.for_moving

    @property
    def chance(self) -> float:
        return at_most(self.highest_roll)

    @property
    def hits(self) -> int:
        return 2 if self.target.type == "EL" and self.firer.type != "EL" else 1


@cache
def _charts() -> dict[str, Any]:
    return tomli.loads(resources.text("charts.toml"))
