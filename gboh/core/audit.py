"""Every counter's price against its record in shock."""

from collections.abc import Iterable, Mapping
from typing import Any

from gboh.core.setup import Setup
from gboh.in_force.terms import Terms
from gboh.reports.audit_sheet import Audit, Entry, audit_of
from gboh.rules.counters import TROOPS
from gboh.rules.nation import Nation
from gboh.shock.clash import NEVER_ATTACK, Fighter
from gboh.shock.edge import record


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
