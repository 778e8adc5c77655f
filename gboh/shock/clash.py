"""All that is known of one shock before a die is rolled: its column, its superiority, and each roll's hits."""

from collections import Counter as Tally
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gboh.rules.counters import CAVALRY_TYPES, TroopClass
from gboh.shock import charts
from gboh.shock.charts import DIE, FIRST_COLUMN, LAST_COLUMN, Aspect, Fighter, Fighters, Hits, Superiority

MOST_COUNTERS = 3  # of a side
MOST_SUPPORT = 2
_HEAVY_FOOT = ("PH", "HI", "LG")

Modifiers = tuple[int | None, ...]  # what each counter adds to its roll, or None if it does not roll


class Attack(NamedTuple):
    """The circumstances of a shock."""

    aspect: Aspect = Aspect.FRONT
    moved: bool = True
    shift: int = 0  # columns to the right, for terrain and the like
    modifier: int = 0  # to the roll on the results chart
    support: int = 0  # phalanxes beside the defender


@dataclass(frozen=True)
class Clash:
    attackers: Fighters
    defenders: Fighters
    attack: Attack

    @property
    def attacker(self) -> Fighter:
        """Give the leading attacker, which picks the column and the superiority."""
        return self.attackers[0]

    @property
    def defender(self) -> Fighter:
        return self.defenders[0]

    @cached_property
    def chart_column(self) -> int | None:
        """Give the column before any shift, or None if the attacker cannot attack."""
        if self.attacker.never_attacks:
            return None
        return charts.column(self.attacker.type, self.defender.type, self.attack.aspect)

    @property
    def sizes(self) -> tuple[int, int]:
        return sum(fighter.size for fighter in self.attackers), sum(fighter.size for fighter in self.defenders)

    @property
    def ignores_size(self) -> bool:
        types = _types(self.attackers + self.defenders)
        return "SK" in _types(self.defenders) or (len(types) > 1 and bool(types & {"EL", "CH"}))

    @property
    def size_shift(self) -> int:
        """Give the shift for size. The ratio is rounded for the attacker if he moved, and else against him."""
        if self.ignores_size:
            return 0
        smaller, larger = sorted(sizes := self.sizes)
        is_larger = sizes[0] == larger
        ratio = -(-larger // smaller) if is_larger == self.attack.moved else larger // smaller
        return ratio - 1 if is_larger else 1 - ratio

    @property
    def support_shift(self) -> int:
        """Give the shift for support, which only a phalanx has, when charged in front by no phalanx."""
        is_charged = self.attack.moved and self.attack.aspect is Aspect.FRONT
        if not is_charged or "PH" not in _types(self.defenders) or "PH" in _types(self.attackers):
            return 0
        return -self.attack.support * (1 if self.attacker.type == "HI" else 2)

    @property
    def elephant_shift(self) -> int:
        return int(self.attacker.class_ == TroopClass.INDIAN and self.defender.type != "EL")

    @property
    def shift(self) -> int:
        return self.size_shift + self.support_shift + self.elephant_shift + self.attack.shift

    @cached_property
    def column(self) -> int:
        assert self.chart_column
        return max(FIRST_COLUMN, min(LAST_COLUMN, self.chart_column + self.shift))

    @cached_property
    def by_position(self) -> bool:
        """Tell whether the attacker is superior by position, in the flank or the rear."""
        attacker, defender, aspect = self.attacker.type, self.defender.type, self.attack.aspect
        if aspect is Aspect.FRONT or (defender == "SK" and aspect is Aspect.FLANK):
            return False
        return not (defender == "EL" and attacker in (*CAVALRY_TYPES, "EL"))

    @property
    def by_class(self) -> bool:
        """Tell whether the attacker is superior by class: an Indian elephant against an African."""
        return (self.attacker.class_, self.defender.class_) == (TroopClass.INDIAN, TroopClass.AFRICAN)

    @property
    def is_cataphract_on_legion(self) -> bool:
        return self.attacker.class_ == TroopClass.CATAPHRACT and self.defender.type == "LG"

    @cached_property
    def superiority(self) -> Superiority | None:
        if self.by_position or self.by_class:
            return Superiority.ATTACKER
        return None if self.is_cataphract_on_legion else charts.superiority(self.attacker.type, self.defender.type)

    @property
    def charge_modifiers(self) -> tuple[Modifiers, Modifiers]:
        """Give what each attacker and each defender adds to its roll before the shock, after a charge."""
        is_frontal, defending = self.attack.aspect is Aspect.FRONT, _types(self.defenders)
        on_spears = is_frontal and bool(defending & {"PH", "HI"})
        is_light = is_frontal and _types(self.attackers) <= {"LI", "LP"}
        return (
            tuple(
                None if defending == {"SK"} else (on_spears and fighter.type == "EL") + fears(fighter, self.defenders)
                for fighter in self.attackers
            ),
            tuple(
                None if is_light and fighter.type in _HEAVY_FOOT else int(fears(fighter, self.attackers))
                for fighter in self.defenders
            ),
        )

    @property
    def spares_attacker(self) -> bool:
        """Tell whether the attacker's hits are halved, and held to 1 at most."""
        return _types(self.defenders) == {"SK"}

    @property
    def spares_defender(self) -> bool:
        """Tell whether the defender's hits are halved."""
        return self.attacker.type == "LC" and self.defender.type in (*_HEAVY_FOOT, "MI", "BI")

    def printed(self, roll: int) -> Hits:
        return charts.result(self.column, roll + self.attack.modifier)

    @cached_property
    def hits(self) -> tuple[Hits, ...]:
        """List the hits that each side takes, for each roll of the die."""
        printed = [self.printed(roll) for roll in DIE]
        adjusted = {result: self._adjusted(*result) for result in set(printed)}
        return tuple(adjusted[result] for result in printed)

    @cached_property
    def chances(self) -> list[tuple[int, int, float]]:
        """List each different result: the attacker's hits, the defender's, and its chance."""
        return [(*hits, rolls / len(DIE)) for hits, rolls in Tally(self.hits).items()]

    def _adjusted(self, attacker: int, defender: int) -> Hits:
        attacker *= 3 if self.superiority is Superiority.DEFENDER else 1
        defender *= 2 if self.superiority is Superiority.ATTACKER else 1
        return min(1, attacker // 2) if self.spares_attacker else attacker, defender // (1 + self.spares_defender)


def fears(fighter: Fighter, enemies: Fighters) -> bool:
    """Tell whether a counter is an African elephant with an Indian elephant among its enemies."""
    return fighter.class_ == TroopClass.AFRICAN and any(enemy.class_ == TroopClass.INDIAN for enemy in enemies)


def _types(fighters: Fighters) -> set[str]:
    return {fighter.type for fighter in fighters}
