"""A fight in line, which is our own measure: equal frontage, one volley first, and a phalanx beside each phalanx."""

from collections import defaultdict
from functools import lru_cache
from math import comb, fsum

from gboh.shock import odds
from gboh.shock.fighter import Fighter, Fighters
from gboh.shock.lines import Line
from gboh.shock.missiles import Shot

SUPPORT = 1
NEGLIGIBLE = 1e-7  # A rarer state is dropped, which leaves the shares right to four places.


def routs(one: Fighter, other: Fighter) -> float:
    """The share of the other's counters that rout when they fight the one's."""
    return _shares(one, other)[1] if one <= other else _shares(other, one)[0]


@lru_cache(maxsize=50_000)
def _shares(one: Fighter, other: Fighter) -> tuple[float, float]:
    first, second = _facing(one, other), _facing(other, one)
    theirs = _under_fire(second, first)
    states = {(mine, his): chance * more for mine, chance in _under_fire(first, second) for his, more in theirs}
    found = odds.fight(first, second, states, (SUPPORT, SUPPORT), NEGLIGIBLE)
    return fsum(found.attackers) / len(first), fsum(found.defenders) / len(second)


def _facing(one: Fighter, enemy: Fighter) -> Fighters:
    """A double-sized counter meets two of a single one."""
    return (one, one) if one.hexes == 1 < enemy.hexes else (one,)


def _under_fire(targets: Fighters, firers: Fighters) -> list[tuple[Line, float]]:
    """The targets after each enemy has fired its first missile once, which routs nobody."""
    line, firer, shots = Line.of(targets), firers[0], len(firers)
    if not firer.missiles:
        return [(line, 1)]
    shot, lines = Shot(firer, targets[0], firer.missiles[0]), defaultdict[Line, float](float)
    for n in range(shots + 1):
        lines[line.dealt[n * shot.hits].spared] += comb(shots, n) * shot.chance**n * (1 - shot.chance) ** (shots - n)
    return list(lines.items())
