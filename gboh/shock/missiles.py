"""One counter's missile fire at another."""

from typing import NamedTuple

from gboh.rules.counters import TYPES, Category
from gboh.shock import charts
from gboh.shock.charts import Aspect, Fighter


class Shot(NamedTuple):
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
        return charts.strengths(self.missile, self.is_mounted)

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
        return charts.at_most(self.highest_roll)

    @property
    def hits(self) -> int:
        return 2 if self.target.type == "EL" and self.firer.type != "EL" else 1
