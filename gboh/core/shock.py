"""The odds of one shock, and every counter's price against its record in shock."""

from collections.abc import Iterable, Mapping
from typing import Any

from gboh.core.setup import Setup
from gboh.engine.names import find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.in_force.terms import Terms
from gboh.reports.audit_sheet import Audit, Entry, audit_of
from gboh.reports.odds_sheet import Shock, cannot_attack
from gboh.rules.counters import TROOPS, Counter
from gboh.rules.nation import Nation
from gboh.shock.charts import LAST_COLUMN, Hits
from gboh.shock.clash import NEVER_ATTACK, Attack, Fighter
from gboh.shock.edge import record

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


def audit(nations: Iterable[Nation], setup: Setup, figures: Mapping[str, Any]) -> Audit:
    """The going prices come from all the lists at hand, whichever are shown. `figures` are the shipped ones."""
    known = {Fighter(*row[:-1]): row[-1] for row in figures["records"]}

    def entries(lists: Iterable[Nation]) -> list[Entry]:
        found: dict[tuple[str, int, Fighter], Entry] = {}
        for nation in lists:
            for counter in Terms(nation, setup.rules).counters.values():
                key = counter.id, counter.cost, Fighter.of(counter)
                if counter.type not in NEVER_ATTACK and key not in found:
                    wins = known[key[-1]] if key[-1] in known else record(key[-1], known)
                    found[key] = Entry(counter, nation, wins)
        return list(found.values())

    nations = list(nations)
    return audit_of(entries(nations), entries([*setup.lists.readable()[0], *nations]), setup.rules, len(known))


def records(nations: Iterable[Nation]) -> list[list[Any]]:
    """Each kind of fighter in these lists, with its record against them all."""
    counters = (one for nation in nations for category in TROOPS for one in nation.troops(category).counters)
    field = sorted({Fighter.of(one) for one in counters if one.type not in NEVER_ATTACK})
    return [[*one, round(record(one, field), 6)] for one in field]
