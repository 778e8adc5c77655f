"""The exact chances of one shock, and of a fight. Every way in which the dice can fall is counted, in whole numbers."""

from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from itertools import chain, cycle, islice, product
from typing import NamedTuple

from gboh.shock.charts import DIE, Hits
from gboh.shock.clash import Attack, Clash, Fighter

FRESH: Hits = (0, 0)
MOST_TURNS = 12  # of a fight
ATTACKERS_PENALTY = 3  # on a phalanx's roll to stand
ROUTED = -1  # in place of a counter's hits
FACES = len(DIE)
# A step counts as if every die that it might need were rolled.
_CHARGE_WAYS, _BRINK_WAYS = FACES**3, FACES**4
_ROLL_WAYS = FACES**2 * _BRINK_WAYS

Ways = tuple[tuple[Hits, int], ...]  # each outcome, with the number of ways to it


class Step(StrEnum):
    CHARGE = "charge"
    ROLL = "roll"
    BRINK = "brink"


class Odds(NamedTuple):
    """The chance that each routs. Both may."""

    attacker: Fraction
    defender: Fraction


class _Nerve(NamedTuple):
    """What decides whether a counter routs."""

    tq: int
    penalty: int | None  # on its roll to stand; None if it has no such roll

    def stands(self, excess: int) -> int:
        """On how many faces of the die."""
        return 0 if self.penalty is None else _at_most(self.tq - excess - self.penalty)


Nerves = tuple[_Nerve, _Nerve]


def shock_by_step(clash: Clash, hits: Hits = FRESH) -> dict[Step, Odds]:
    """The chance that each routs in each step. `hits` are those already taken."""
    nerves, charged = _nerves(clash, clash.by_position), _charged(clash, hits)
    settled = [
        (after, stood, ways * times * more)
        for before, ways in charged
        if ROUTED not in before
        for (attacker, defender), times in clash.tally
        for after, stood, more in _settled(nerves, (before[0] + attacker, before[1] + defender))
    ]
    at_brink = (
        (last, ways * more)
        for after, stood, ways in settled
        if ROUTED not in after
        for last, more in _brink(nerves, after, stood)
    )
    return {
        Step.CHARGE: _odds(charged, _CHARGE_WAYS),
        Step.ROLL: _odds(((after, ways) for after, _, ways in settled), _CHARGE_WAYS * FACES**2),
        Step.BRINK: _odds(at_brink, _CHARGE_WAYS * _ROLL_WAYS),
    }


def shock(clash: Clash, hits: Hits = FRESH) -> Odds:
    return Odds(*(sum(steps, Fraction(0)) for steps in zip(*shock_by_step(clash, hits).values(), strict=True)))


def fight(one: Fighter, other: Fighter, hits: Hits = FRESH) -> Odds:
    """Front to front: the mean over which side opens."""
    first, second = opened_by(one, other, hits), opened_by(other, one, (hits[1], hits[0]))
    return Odds((first.attacker + second.defender) / 2, (first.defender + second.attacker) / 2)


def opened_by(one: Fighter, other: Fighter, hits: Hits = FRESH) -> Odds:
    """One charges, and then they attack in turn without moving. One that cannot attack passes its turn."""
    charge = Clash(one, other, Attack())
    later = [Clash(other, one, Attack(moved=False)), Clash(one, other, Attack(moved=False))]
    outcomes = _charged(charge, hits) if charge.chart_column else ((hits, _CHARGE_WAYS),)
    fighting, routs = _sorted_out(outcomes)
    whole = _CHARGE_WAYS
    for clash in islice(chain([charge], cycle(later)), MOST_TURNS):
        if clash.chart_column and fighting:
            fighting, more = _sorted_out(_rolled(clash, fighting))
            routs, whole = (routs[0] * _ROLL_WAYS + more[0], routs[1] * _ROLL_WAYS + more[1]), whole * _ROLL_WAYS
        # They change roles, and after an even number of turns have their own again.
        fighting, routs = {(his, mine): ways for (mine, his), ways in fighting.items()}, (routs[1], routs[0])
    return Odds(Fraction(routs[0], whole), Fraction(routs[1], whole))


def _sorted_out(outcomes: Iterable[tuple[Hits, int]]) -> tuple[dict[Hits, int], tuple[int, int]]:
    """The outcomes in which both fight on, and the ways in which each routs."""
    fighting, attacker, defender = defaultdict[Hits, int](int), 0, 0
    for hits, ways in outcomes:
        if ROUTED in hits:
            attacker += ways * (hits[0] == ROUTED)
            defender += ways * (hits[1] == ROUTED)
        else:
            fighting[hits] += ways
    return fighting, (attacker, defender)


def _charged(clash: Clash, hits: Hits) -> Ways:
    return _after_charge(_nerves(clash, by_position=False), clash.charge_modifiers, hits)


@lru_cache(maxsize=4096)
def _after_charge(nerves: Nerves, modifiers: tuple[int | None, int | None], hits: Hits) -> Ways:
    each = (
        Tally(had + (0 if modifier is None else max(0, roll + modifier - nerve.tq)) for roll in DIE).items()
        for had, nerve, modifier in zip(hits, nerves, modifiers, strict=True)
    )
    return _merged(
        (after, ways * times * more)
        for (attacker, ways), (defender, times) in product(*each)
        for after, _, more in _settled(nerves, (attacker, defender))
    )


def _rolled(clash: Clash, fighting: dict[Hits, int]) -> list[tuple[Hits, int]]:
    nerves, struck = _nerves(clash, clash.by_position), defaultdict[Hits, int](int)
    for (attacker, defender), times in clash.tally:
        for (mine, his), ways in fighting.items():
            struck[mine + attacker, his + defender] += ways * times
    return [(after, ways * more) for hits, ways in struck.items() for after, more in _after_hits(nerves, hits)]


@lru_cache(maxsize=50_000)
def _after_hits(nerves: Nerves, hits: Hits) -> Ways:
    return _merged(
        (last, ways * more)
        for after, stood, ways in _settled(nerves, hits)
        for last, more in ([(after, _BRINK_WAYS)] if ROUTED in after else _brink(nerves, after, stood))
    )


def _settled(nerves: Nerves, hits: Hits) -> Iterator[tuple[Hits, int | None, int]]:
    """Each outcome of one die, with the side whose phalanx stood. Only the one with the greater excess breaks."""
    excess = hits[0] - nerves[0].tq, hits[1] - nerves[1].tq
    if max(excess) < 0:
        yield hits, None, FACES
        return
    side, held = int(excess[1] >= excess[0]), (min(hits[0], nerves[0].tq - 1), min(hits[1], nerves[1].tq - 1))
    stands = nerves[side].stands(excess[side])
    yield held, side, stands
    yield (0, ROUTED) if side else (ROUTED, 0), None, FACES - stands


def _brink(nerves: Nerves, hits: Hits, stood: int | None) -> Iterator[tuple[Hits, int]]:
    def outcomes(side: int) -> list[tuple[int, int]]:
        nerve, had = nerves[side], hits[side]
        if had != nerve.tq - 1 or side == stood:
            return [(had, FACES**2)]
        fails, stands = FACES - _at_most(nerve.tq), nerve.stands(0)
        return [(max(0, had - 1), (FACES - fails) * FACES), (had, fails * stands), (ROUTED, fails * (FACES - stands))]

    for (attacker, ways), (defender, more) in product(outcomes(0), outcomes(1)):
        yield (attacker, defender), ways * more


def _nerves(clash: Clash, by_position: bool) -> Nerves:
    attacker, defender = clash.attacker, clash.defender
    return (
        _Nerve(attacker.tq, ATTACKERS_PENALTY if attacker.type == "PH" else None),
        _Nerve(defender.tq, 0 if defender.type == "PH" and not by_position else None),
    )


def _at_most(number: int) -> int:
    """On how many faces a roll is at most this."""
    return max(0, min(FACES, number + 1))


def _merged(outcomes: Iterable[tuple[Hits, int]]) -> Ways:
    merged = defaultdict[Hits, int](int)
    for hits, ways in outcomes:
        merged[hits] += ways
    return tuple((hits, ways) for hits, ways in merged.items() if ways)


def _odds(outcomes: Iterable[tuple[Hits, int]], whole: int) -> Odds:
    attacker, defender = _sorted_out(outcomes)[1]
    return Odds(Fraction(attacker, whole), Fraction(defender, whole))
