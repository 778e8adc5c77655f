"""The chances of one shock, and of a fight. Every way in which the dice can fall is counted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import cycle, islice
from math import fsum
from typing import NamedTuple

from gboh.shock.charts import Fighters
from gboh.shock.clash import Attack, Clash
from gboh.shock.lines import Fate, Line, Memo, Trial

MOST_TURNS = 12  # of a fight
ATTACKERS_PENALTY = 3  # on a phalanx's roll to stand
DIGITS = 12  # Beyond these, a sum of floats is noise.

Taken = tuple[Sequence[int], Sequence[int]]  # the hits that each counter of each side has already
FRESH: Taken = (), ()
States = Mapping[tuple[Line, Line], float]  # the attacker's line and the defender's, with the chance of that pair
_Fates = list[tuple[Fate, Fate, float]]
_Standing = tuple[int, ...]

_IN_CHARGE = Trial(ATTACKERS_PENALTY, has_brink=False), Trial(0, has_brink=False)
_ATTACKING, _DEFENDING, _CAUGHT = (Trial(penalty, has_brink=True) for penalty in (ATTACKERS_PENALTY, 0, None))


class Stage(StrEnum):
    CHARGE = "charge"
    ROLL = "roll"
    BRINK = "brink"


class Odds(NamedTuple):
    """Each counter's chance to rout. Both sides may rout in the same shock."""

    attackers: tuple[float, ...]
    defenders: tuple[float, ...]

    @property
    def turned(self) -> "Odds":
        return Odds(self.defenders, self.attackers)


def total(parts: Iterable[Odds], weight: float = 1) -> Odds:
    """Add up several sets of odds, each times the weight."""

    def added(side: Iterable[tuple[float, ...]]) -> tuple[float, ...]:
        return tuple(float(f"{weight * fsum(chances):.{DIGITS}g}") for chances in zip(*side, strict=True))

    return Odds(*map(added, zip(*parts, strict=True)))


def start(attackers: Fighters, defenders: Fighters, hits: Taken = FRESH) -> States:
    """Give the single state in which a shock begins."""
    return {(Line.of(attackers, hits[0]), Line.of(defenders, hits[1])): 1}


def shock_by_step(clash: Clash, hits: Taken = FRESH) -> dict[Stage, Odds]:
    """Work out each counter's chance to rout in each stage of a single shock."""
    states = start(clash.attackers, clash.defenders, hits)
    charge, roll = ((_Toll(clash.attackers), _Toll(clash.defenders)) for _ in range(2))
    if clash.attack.moved:
        states = _fighting_on(_charged(clash, states, charge), {})
    _rolled(_among(clash), states, roll)
    return {
        Stage.CHARGE: total([Odds(*(toll.by_hits() for toll in charge))]),
        Stage.ROLL: total([Odds(*(toll.by_hits() for toll in roll))]),
        Stage.BRINK: total([Odds(*(toll.at_brink() for toll in roll))]),
    }


def fight(
    side: Fighters, enemy: Fighters, states: States, support: tuple[int, int] = (0, 0), negligible: float = 0
) -> Odds:
    """Work out a fight front to front, as the mean over which side opens it.

    `support` is how many phalanxes each side has beside it.
    """
    first = opened_by(side, enemy, states, support, negligible)
    second = opened_by(enemy, side, _turned(states), support[::-1], negligible)
    return total([first, second.turned], 1 / 2)


def opened_by(
    side: Fighters, enemy: Fighters, states: States, support: tuple[int, int] = (0, 0), negligible: float = 0
) -> Odds:
    """Work out a fight in which `side` charges, and then the two attack in turn without moving.

    A side that cannot attack passes its turn, and the charge goes to the other.
    """
    tolls, has_charged = (_Toll(side), _Toll(enemy)), False
    turns = [
        (Clash(*sides, Attack(support=beside)), _among(Clash(*sides, Attack(moved=False))), its_tolls)
        for sides, beside, its_tolls in (((side, enemy), support[1], tolls), ((enemy, side), support[0], tolls[::-1]))
    ]
    for charge, clashes, its_tolls in islice(cycle(turns), MOST_TURNS):
        if not has_charged and charge.chart_column:
            states, clashes, has_charged = _fighting_on(_charged(charge, states, its_tolls), {}), _among(charge), True
        if not (states := _turned(_fighting_on(*_rolled(clashes, states, its_tolls)), negligible)):
            break
    return total([Odds(*(toll.by_hits() for toll in tolls)), Odds(*(toll.at_brink() for toll in tolls))])


class _Toll:
    """The chance that a side meets each fate, and that the enemy then still has a counter."""

    def __init__(self, fighters: Fighters) -> None:
        self.places = range(len(fighters))
        self.met, self.faced = defaultdict[Fate, float](float), defaultdict[Fate, float](float)

    def by_hits(self) -> tuple[float, ...]:
        return tuple(fsum(p * fate.counters[n].routs for fate, p in self.met.items()) for n in self.places)

    def at_brink(self) -> tuple[float, ...]:
        return tuple(fsum(p * fate.counters[n].routs_at_brink for fate, p in self.faced.items()) for n in self.places)


def _among(clash: Clash) -> Mapping[tuple[_Standing, _Standing], Clash]:
    """Make a table of the clashes between the counters that have not routed, by which of them still stand."""

    def between(standing: tuple[_Standing, _Standing]) -> Clash:
        attackers = tuple(clash.attackers[n] for n in standing[0])
        return Clash(attackers, tuple(clash.defenders[n] for n in standing[1]), clash.attack)

    return Memo(between)


def _charged(clash: Clash, states: States, tolls: tuple[_Toll, _Toll]) -> _Fates:
    struck, modifiers = defaultdict[tuple[Line, Line], float](float), clash.charge_modifiers
    for (own, enemy), chance in states.items():
        defenders = enemy.charged(modifiers[1])
        for attacker, share in own.charged(modifiers[0]):
            for defender, more in defenders:
                struck[attacker, defender] += chance * share * more
    return _settled(struck, _IN_CHARGE, tolls)


def _rolled(
    clashes: Mapping[tuple[_Standing, _Standing], Clash], states: States, tolls: tuple[_Toll, _Toll]
) -> tuple[_Fates, States]:
    """Give the fates after one roll on the results chart, and the states in which the attacker cannot attack."""
    plain, caught, passed = (defaultdict[tuple[Line, Line], float](float) for _ in range(3))
    for (own, enemy), chance in states.items():
        clash = clashes[own.standing, enemy.standing]
        if clash.chart_column is None:
            passed[own, enemy] = chance
            continue
        struck, attacker, defender = caught if clash.by_position else plain, own.dealt, enemy.dealt
        for taken, given, share in clash.chances:
            struck[attacker[taken], defender[given]] += chance * share
    return _settled(plain, (_ATTACKING, _DEFENDING), tolls) + _settled(caught, (_ATTACKING, _CAUGHT), tolls), passed


def _settled(struck: States, trials: tuple[Trial, Trial], tolls: tuple[_Toll, _Toll]) -> _Fates:
    """Settle both sides' hits, add the outcome to the tolls, and list the fates that both sides may survive.

    If every counter has reached its TQ, only the side with the greatest excess breaks: the defender on a tie.
    """
    fates, (attacking, defending), (first, second) = [], trials, tolls
    for (own, enemy), chance in struck.items():
        if own.excess is not None and enemy.excess is not None:
            own, enemy = (own, enemy.spared) if own.excess > enemy.excess else (own.spared, enemy)
        attacker, defender = own.fate[attacking], enemy.fate[defending]
        first.met[attacker] += chance
        second.met[defender] += chance
        if attacker.holds and defender.holds:
            first.faced[attacker] += chance * defender.holds
            second.faced[defender] += chance * attacker.holds
            fates.append((attacker, defender, chance))
    return fates


def _fighting_on(fates: _Fates, passed: States) -> States:
    """Give the states in which both sides still have a counter."""
    states = defaultdict(float, passed)
    for attacker, defender, chance in fates:
        for own, share in attacker.lines:
            for enemy, more in defender.lines:
                states[own, enemy] += chance * share * more
    return states


def _turned(states: States, negligible: float = 0) -> States:
    """Swap attacker and defender in each state, and drop the states whose chance is negligible."""
    return {(enemy, own): chance for (own, enemy), chance in states.items() if chance > negligible}
