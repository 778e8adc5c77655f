"""The edge, our own measure of a match-up: how fast two armies wear each other down in line, on equal frontage."""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import comb, fsum
from typing import NamedTuple

from gboh.rules.counters import Counter
from gboh.shock import odds
from gboh.shock.charts import NEVER_ATTACK, Fighter, Fighters, Shot
from gboh.shock.lines import Line

SUPPORT = 1  # the phalanxes that stand beside a phalanx in line
NEGLIGIBLE = 1e-7  # A rarer state is dropped, which leaves the shares right to four places.
EVEN, UNEVEN = 1.2, 1.5  # An edge up to the first looks even, and beyond the second it does not.


@dataclass
class Force:
    """An army's counters by how they fight, without skirmishers and artillery."""

    counters: Tally[Fighter] = field(default_factory=Tally)
    rout_points: Tally[Fighter] = field(default_factory=Tally)  # of all those counters

    @classmethod
    def of(cls, rows: Iterable[tuple[Counter, int, int]]) -> "Force":
        """Make a force from rows that each have a counter, its number, and the Rout Points of a single copy."""
        force = cls()
        for counter, number, points in rows:
            if counter.type not in NEVER_ATTACK:
                force.counters[Fighter.of(counter)] += number
                force.rout_points[Fighter.of(counter)] += number * points
        return force


class ExpectedLosses(NamedTuple):
    """The Rout Points that each side expects to lose, if each of its counters fights each of the other's."""

    first: float
    second: float

    def edge(self, first_routs_at: int | None, second_routs_at: int | None) -> float | None:
        """Give the first side's edge over the second. There is none unless both can be worn down."""
        if not (self.first and self.second and first_routs_at and second_routs_at):
            return None
        return (self.second / second_routs_at) / (self.first / first_routs_at)


def losses(first: Force, second: Force) -> ExpectedLosses:
    def of(own: Force, enemies: Force) -> float:
        pairs = product(own.rout_points.items(), enemies.counters.items())
        return fsum(
            routs(enemy, fighter) * (points * number * enemy.hexes) for (fighter, points), (enemy, number) in pairs
        )

    return ExpectedLosses(of(first, second), of(second, first))


def record(fighter: Fighter, field: Collection[Fighter]) -> float:
    """Give the mean share of enemies that a fighter routs, when it meets each kind in the field."""
    return fsum(routs(fighter, enemy) for enemy in field) / len(field)


def lead(edge: float) -> float:
    """Give the edge of whichever side has it, rounded as it is shown."""
    return round(max(edge, 1 / edge), 2)


def routs(fighter: Fighter, enemy: Fighter) -> float:
    """Give the share of the enemy's counters that rout when they meet this fighter in line."""
    return _shares(fighter, enemy)[1] if fighter <= enemy else _shares(enemy, fighter)[0]


@lru_cache(maxsize=50_000)
def _shares(fighter: Fighter, enemy: Fighter) -> tuple[float, float]:
    """Give the share of each side's counters that rout, after a volley and a fight front to front."""
    first, second = _facing(fighter, enemy), _facing(enemy, fighter)
    pairs = product(_under_fire(first, second), _under_fire(second, first))
    states = {(own, enemies): chance * more for (own, chance), (enemies, more) in pairs}
    found = odds.fight(first, second, states, (SUPPORT, SUPPORT), NEGLIGIBLE)
    return fsum(found.attackers) / len(first), fsum(found.defenders) / len(second)


def _facing(fighter: Fighter, enemy: Fighter) -> Fighters:
    """Line a fighter up against an enemy: two single counters meet a double-sized counter."""
    return (fighter, fighter) if fighter.hexes == 1 < enemy.hexes else (fighter,)


def _under_fire(targets: Fighters, firers: Fighters) -> list[tuple[Line, float]]:
    """List the targets' possible lines after each enemy fires its first missile once, which routs nobody."""
    line, firer, shots = Line.of(targets), firers[0], len(firers)
    if not firer.missiles:
        return [(line, 1)]
    shot, lines = Shot(firer, targets[0], firer.missiles[0]), defaultdict[Line, float](float)
    for n in range(shots + 1):
        lines[line.dealt[n * shot.hits].spared] += comb(shots, n) * shot.chance**n * (1 - shot.chance) ** (shots - n)
    return list(lines.items())
