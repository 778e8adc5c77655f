"""All that is known of one shock before a die is rolled: its column, its superiority, and each roll's hits."""

from collections import Counter as Tally
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gboh.rules.counters import CAVALRY_TYPES, Counter
from gboh.shock import charts
from gboh.shock.charts import DIE, FIRST_COLUMN, LAST_COLUMN, Aspect, Hits, Superiority

NEVER_ATTACK = ("SK", "OX")
_HEAVY_FOOT = ("PH", "HI", "LG")


class Fighter(NamedTuple):
    """What shock knows of a counter."""

    type: str
    tq: int
    size: int
    is_archer: bool = False  # light foot or horse with bows, which do not attack

    @classmethod
    def of(cls, counter: Counter) -> "Fighter":
        has_bows = "A" in counter.missile.split(",")
        return cls(counter.type, counter.tq, counter.size, has_bows and counter.type in ("LI", "LC"))


class Attack(NamedTuple):
    aspect: Aspect = Aspect.FRONT
    moved: bool = True
    shift: int = 0  # columns to the right, for terrain and the like
    modifier: int = 0  # to the roll on the results chart


@dataclass(frozen=True)
class Clash:
    attacker: Fighter
    defender: Fighter
    attack: Attack

    @cached_property
    def chart_column(self) -> int | None:
        """None if it cannot attack."""
        if self.attacker.type in NEVER_ATTACK or self.attacker.is_archer:
            return None
        return charts.column(self.attacker.type, self.defender.type, self.attack.aspect)

    @property
    def ignores_size(self) -> bool:
        types = [self.attacker.type, self.defender.type]
        return self.defender.type == "SK" or 1 in (types.count("EL"), types.count("CH"))

    @cached_property
    def size_shift(self) -> int:
        """The ratio is rounded in the attacker's favour if he moved, and else in the defender's."""
        if self.ignores_size:
            return 0
        smaller, larger = sorted((self.attacker.size, self.defender.size))
        is_larger = self.attacker.size == larger
        ratio = -(-larger // smaller) if is_larger == self.attack.moved else larger // smaller
        return ratio - 1 if is_larger else 1 - ratio

    @cached_property
    def column(self) -> int:
        assert self.chart_column
        return max(FIRST_COLUMN, min(LAST_COLUMN, self.chart_column + self.size_shift + self.attack.shift))

    @cached_property
    def by_position(self) -> bool:
        """Whether the attacker is superior by it."""
        attacker, defender, aspect = self.attacker.type, self.defender.type, self.attack.aspect
        if aspect is Aspect.FRONT or (defender == "SK" and aspect is Aspect.FLANK):
            return False
        return not (defender == "EL" and attacker in (*CAVALRY_TYPES, "EL"))

    @cached_property
    def superiority(self) -> Superiority | None:
        return Superiority.ATTACKER if self.by_position else charts.superiority(self.attacker.type, self.defender.type)

    @property
    def charge_modifiers(self) -> tuple[int | None, int | None]:
        """What the attacker and the defender add to their rolls for the charge. None for one that does not roll."""
        attacker, defender, is_frontal = self.attacker.type, self.defender.type, self.attack.aspect is Aspect.FRONT
        if not self.attack.moved:
            return None, None
        return (
            None if defender == "SK" else int(is_frontal and attacker == "EL" and defender in ("PH", "HI")),
            None if is_frontal and defender in _HEAVY_FOOT and attacker in ("LI", "LP") else 0,
        )

    @property
    def spares_attacker(self) -> bool:
        """His hits are halved, and are 1 at most."""
        return self.defender.type == "SK"

    @property
    def spares_defender(self) -> bool:
        """His hits are halved."""
        return self.attacker.type == "LC" and self.defender.type in (*_HEAVY_FOOT, "MI", "BI")

    def printed(self, roll: int) -> Hits:
        return charts.result(self.column, roll + self.attack.modifier)

    @cached_property
    def hits(self) -> tuple[Hits, ...]:
        """For each roll."""
        return tuple(self._adjusted(*self.printed(roll)) for roll in DIE)

    @cached_property
    def tally(self) -> list[tuple[Hits, int]]:
        """Each of those results, with the number of rolls that give it."""
        return list(Tally(self.hits).items())

    def _adjusted(self, attacker: int, defender: int) -> Hits:
        attacker *= 3 if self.superiority is Superiority.DEFENDER else 1
        defender *= 2 if self.superiority is Superiority.ATTACKER else 1
        return min(1, attacker // 2) if self.spares_attacker else attacker, defender // (1 + self.spares_defender)
