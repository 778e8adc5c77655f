"""Armies that leave no more than so many formations without an officer.

A formation crosses groups and categories, so no search within one can count them. Each search here ignores them. If its
army has too many, the case is split in two: one formation is charged an officer more, or is held to those that it has.
"""

from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Role
from gboh.rules.formations import full_size, units, unled
from gboh.rules.nation import Formation
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import ablest_staffs

# Finds a legal army within the bounds that has one of the staffs. None gives up all such armies.
Search = Callable[[Bounds, Sequence[Staff]], Army | None]


@dataclass(frozen=True)
class _Case:
    bounds: Bounds
    charged: Mapping[Formation, int]  # how many officers each is known to need
    held: frozenset[Formation] = frozenset()  # those that may need no more


class Officers:
    def __init__(self, army: Army, terms: Terms, clock: Clock) -> None:
        self._army, self._terms, self._clock = army, terms, clock
        members = army.nation.members
        self._ids = {formation: [one.id for one in members[formation]] for formation in members if formation.officer}
        self._full = {formation: full_size(army.nation, formation) for formation in self._ids}

    def demands(self) -> Iterator[Tally[Role]]:
        """Every number of officers of each role that a commander might have."""
        pool, ranges = self._terms.pool, dict[Role, range]()
        for role in (formation.officer for formation in self._ids if formation.officer):
            commanded = max((one.commands.get(role, 0) for one in pool.commanders), default=0)
            ranges[role] = range(min(commanded, sum(one.max for one in pool.leaders.values() if one.role is role)) + 1)
        for counts in product(*ranges.values()):
            self._clock.tick()
            yield Tally(dict(zip(ranges, counts, strict=True)))

    def armies(
        self, bounds: Bounds, most_unled: int, search: Search, staffs: Sequence[Staff] | None = None
    ) -> Iterator[Army]:
        """What the search finds in each case, where that has few enough formations without an officer.

        Every army within the bounds that has so few belongs to a case which gave an army, or which the search gave up.
        Unless the `staffs` are given, they are those with the most Initiative at each price and for each demand.
        """
        if staffs is None:
            staffs = ablest_staffs(self._terms.pool, self._clock, bounds, self._army.elite, self.demands())
        stack: list[tuple[_Case, Army | None]] = [(_Case(bounds, dict.fromkeys(self._ids, 0)), None)]
        while stack:
            self._clock.tick()
            case, earlier = stack.pop()
            case, choice = self._narrowed(case, staffs, most_unled)
            if not choice:
                continue
            army = earlier if earlier and self._fits(earlier, case.bounds, choice) else search(case.bounds, choice)
            if army and unled(army) <= most_unled:
                yield army
            elif army:
                stack += [(part, army) for part in self._parts(case, army)]

    def _narrowed(self, case: _Case, staffs: Sequence[Staff], most_unled: int) -> tuple[_Case, list[Staff]]:
        """The case with all that follows from it, and the staffs that can meet its charges."""
        least, at_most = Tally(case.bounds.at_least), dict(case.bounds.at_most)
        begun = {formation: sum(least[id_] for id_ in ids) for formation, ids in self._ids.items()}
        charged = {one: max(count, -(-begun[one] // self._full[one])) for one, count in case.charged.items()}
        if any(charged[formation] > case.charged[formation] for formation in case.held):
            return case, []
        needed = Tally(formation.officer for formation, count in charged.items() for _ in range(count))
        choice = [staff for staff in staffs if _shortfall(needed, staff) <= most_unled]
        held = set(case.held)
        for formation, ids in self._ids.items():
            one_more = needed + Tally([formation.officer])
            if formation in held or all(_shortfall(one_more, staff) > most_unled for staff in choice):
                held.add(formation)
                room = charged[formation] * self._full[formation] - begun[formation]
                at_most |= {id_: min(least[id_] + room, at_most.get(id_, least[id_] + room)) for id_ in ids}
        return _Case(Bounds(least, at_most), charged, frozenset(held)), choice

    def _fits(self, army: Army, bounds: Bounds, choice: Sequence[Staff]) -> bool:
        counts, leaders = Tally(army.all_ids), Tally(army.leaders)
        within = all(counts[id_] <= most for id_, most in bounds.at_most.items()) and Tally(bounds.at_least) <= counts
        return within and any(staff.counts == leaders for staff in choice)

    def _parts(self, case: _Case, army: Army) -> Iterator[_Case]:
        """Cases that share out all the armies of this one, and bring this army nearer to being ruled out."""
        counts, short = Tally(army.all_ids), {unit.formation.officer for unit in units(army) if unit.lacks_officer}
        beyond = {
            formation: sum(counts[id_] for id_ in ids) - case.charged[formation] * self._full[formation]
            for formation, ids in self._ids.items()
            if formation.officer in short
        }
        formation = max(beyond, key=beyond.__getitem__)
        if formation not in case.held:
            yield replace(case, held=case.held | {formation})
            yield replace(case, charged={**case.charged, formation: case.charged[formation] + 1})
            return
        # Bounds cannot hold several kinds to one total. So one of them is the first that has fewer than in this army.
        least = Tally(case.bounds.at_least)
        for id_ in self._ids[formation]:
            if counts[id_] > least[id_]:
                yield replace(case, bounds=Bounds(least.copy(), {**case.bounds.at_most, id_: counts[id_] - 1}))
                least[id_] = counts[id_]


def _shortfall(needed: Tally[Role | None], staff: Staff) -> int:
    return sum(max(0, count - staff.roles[role]) for role, count in needed.items() if role)
