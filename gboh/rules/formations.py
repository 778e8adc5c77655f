"""An army's formations, and their officers. SPQR and Caesar command by legion."""

from collections import Counter as Tally
from collections.abc import Iterator
from typing import NamedTuple

from gboh.rules.army import Army
from gboh.rules.counters import Category, Role
from gboh.rules.findings import Code, Finding
from gboh.rules.nation import Formation, Nation
from gboh.words import counted, listed


class Unit(NamedTuple):
    """One formation in the field."""

    formation: Formation
    counters: int
    full: int  # counters, when it is complete
    is_led: bool = False

    @property
    def lacks_officer(self) -> bool:
        return self.formation.officer is not None and not self.is_led


def full_size(nation: Nation, formation: Formation) -> int:
    """The counters that one such formation has when it is complete."""
    return formation.size or sum(one.max for one in nation.members[formation]) or 1


def units(army: Army) -> list[Unit]:
    """In the list's order. The largest get the officers first."""
    nation, counts, found = army.nation, Tally(army.infantry + army.mounted), []
    for formation, members in nation.members.items():
        have, full = sum(counts[one.id] for one in members), full_size(nation, formation)
        found += [Unit(formation, min(full, have - placed), full) for placed in range(0, have, full)]
    officers = Tally[Role | None](
        one.role for one in nation.leaders.counters for _ in range(army.leaders.count(one.id))
    )
    for n, unit in sorted(enumerate(found), key=lambda pair: -pair[1].counters):
        if officers[unit.formation.officer] > 0:
            officers[unit.formation.officer] -= 1
            found[n] = unit._replace(is_led=True)
    return found


def unled(army: Army) -> int:
    """How many of the army's formations lack their officer."""
    return sum(unit.lacks_officer for unit in units(army))


def officer_findings(army: Army) -> Iterator[Finding]:
    fielded = units(army) if army.nation.formations else []
    for role in Role:
        needing = [unit for unit in fielded if unit.formation.officer is role]
        if lacking := [unit for unit in needing if unit.lacks_officer]:
            names = listed(f"{unit.formation.name} ({counted(unit.counters, 'counter')})" for unit in lacking)
            numbers = {"needed": len(needing), "count": len(needing) - len(lacking)}
            text = f"there is no {role.label} ({role}) for {names}."
            yield Finding(Code.NO_OFFICER, Category.LEADERS, text, "That is legal, but harder to command.", numbers)
