"""The odds of one shock."""

from gboh.engine.names import find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.reports.odds_sheet import Shock, cannot_attack
from gboh.rules.counters import TROOPS, Counter
from gboh.rules.nation import Nation
from gboh.shock.charts import LAST_COLUMN, Hits
from gboh.shock.clash import Attack

MOST_SHIFT, MOST_MODIFIER = LAST_COLUMN - 1, 9


def counter_of(nation: Nation, typed: str) -> Counter:
    counters = [one.id for category in TROOPS for one in nation.troops(category).counters]
    piece = nation.pieces[find_counter(typed, nation, counters)]
    if not isinstance(piece, Counter):
        raise InputError(f"{piece.name} is a leader, and only combat counters fight in shock.")
    return piece


def shock(attacker: Counter, defender: Counter, attack: Attack, hits: Hits) -> Shock:
    for counter, taken in zip((attacker, defender), hits, strict=True):
        if not 0 <= taken < counter.tq:
            raise InputError(f"{counter.name} has TQ {counter.tq}, so it can stand with 0 to {counter.tq - 1} hits.")
    for what, number, most in (
        ("column shift", attack.shift, MOST_SHIFT),
        ("die modifier", attack.modifier, MOST_MODIFIER),
    ):
        if abs(number) > most:
            raise InputError(f"A {what} runs from -{most} to {most}.")
    found = Shock(attacker, defender, attack, hits)
    if found.clash.chart_column is None:
        raise ImpossibleError(f"{attacker.name} cannot attack: {cannot_attack(found.clash)}.")
    return found
