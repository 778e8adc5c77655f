"""An army's formations, and their officers. SPQR and Caesar command by legion."""

from collections import Counter as Tally
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from gboh.rules.army import MOST_COUNTERS, Army
from gboh.rules.counters import Category, Counter, Role
from gboh.rules.findings import Code, Finding
from gboh.rules.nation import CommandRules, Formation, Nation
from gboh.words import counted, listed


class Officers(Enum):
    """How many officers an army should have."""

    NONE = auto()
    NEEDED = auto()  # by its command rules. With fewer, it gets a notice.
    ONE_EACH = auto()  # for every formation


class Post(NamedTuple):
    """Kinds of counter that need officers of one role: one for every `size` counters begun."""

    role: Role
    ids: tuple[str, ...]
    size: int

    def officers_for(self, counts: Tally[str]) -> int:
        return -(-sum(counts[id_] for id_ in self.ids) // self.size)


class Unit(NamedTuple):
    """One formation in the field."""

    formation: Formation
    counters: int
    full: int  # counters, when it is complete
    lacks_officer: bool = False


def legions(nation: Nation) -> dict[str, list[Counter]]:
    """The counters of each formation, with those of the formations that go beside it, under its name."""
    found: dict[str, list[Counter]] = {}
    for formation, members in nation.members.items():
        found.setdefault(formation.beside or formation.name, []).extend(members)
    return found


def shares_officers(nation: Nation) -> bool:
    """SPQR ties no officer to one formation (4.52): any tribune orders any legion, and any praefect any ala."""
    return nation.command_rules is CommandRules.SPQR


@lru_cache(maxsize=64)
def posts(nation: Nation, officers: Officers) -> tuple[Post, ...]:
    each = [
        Post(formation.officer, tuple(one.id for one in members), _full_size(nation, formation))
        for formation, members in nation.members.items()
        if formation.officer and officers is not Officers.NONE
    ]
    if officers is Officers.ONE_EACH or not shares_officers(nation):
        return tuple(each)
    return tuple(
        Post(role, tuple(id_ for post in each if post.role is role for id_ in post.ids), MOST_COUNTERS)
        for role in dict.fromkeys(post.role for post in each)
    )


def officers_needed(army: Army, officers: Officers = Officers.NEEDED) -> Tally[Role]:
    counts, needed = Tally(army.infantry + army.mounted), Tally[Role]()
    for post in posts(army.nation, officers):
        needed[post.role] += post.officers_for(counts)
    return +needed


def officers_lacking(army: Army, officers: Officers = Officers.NEEDED) -> int:
    needed = officers_needed(army, officers)
    return (needed - _roles(army)).total() if needed else 0


def units(army: Army) -> list[Unit]:
    """In the list's order. The largest get the officers first."""
    nation, counts, found = army.nation, Tally(army.infantry + army.mounted), []
    for formation, members in nation.members.items():
        have, full = sum(counts[one.id] for one in members), _full_size(nation, formation)
        found += [Unit(formation, min(full, have - placed), full) for placed in range(0, have, full)]
    free = _roles(army)
    for n, unit in sorted(enumerate(found), key=lambda pair: -pair[1].counters):
        if role := unit.formation.officer:
            found[n] = unit._replace(lacks_officer=free[role] <= 0)
            free[role] -= 0 if shares_officers(nation) else 1
    return found


def officer_findings(army: Army) -> Iterator[Finding]:
    fielded = units(army) if army.nation.formations else []
    for role in Role:
        if lacking := [unit for unit in fielded if unit.formation.officer is role and unit.lacks_officer]:
            names = listed(f"{unit.formation.name} ({counted(unit.counters, 'counter')})" for unit in lacking)
            numbers = {"needed": officers_needed(army)[role], "count": _roles(army)[role]}
            text = f"there is no {role.label} ({role}) for {names}."
            yield Finding(Code.NO_OFFICER, Category.LEADERS, text, "That is legal, but harder to command.", numbers)


def _full_size(nation: Nation, formation: Formation) -> int:
    """The counters that one such formation has when it is complete."""
    return formation.size or sum(one.max for one in nation.members[formation]) or 1


def _roles(army: Army) -> Tally[Role]:
    return Tally(one.role for one in army.nation.leaders.counters for _ in range(army.leaders.count(one.id)))
