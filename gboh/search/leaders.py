"""The search for legal staffs: for each commander, one pass over the other leaders.

Partial staffs that leave the same points and the same room are interchangeable, so only the best is kept.
"""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gboh.rules.counters import Elite, Leader, Role
from gboh.rules.staff import LeaderPool, Staff
from gboh.search.brief import ANYTHING, Brief, Worth, worthless
from gboh.search.clock import Clock

STATE_BYTES = 600

# A limit that several leaders share: a role's places, a cap, or one person.
Shared = tuple[str, object]


class _State(NamedTuple):
    spent: int
    rooms: tuple[int, ...]
    left_out: frozenset[tuple[int, tuple[int, ...]]]  # price and shared limits of cheap leaders not taken


class _Partial(NamedTuple):
    worth: int
    thrift: int  # minus the number of changes to Elite Initiative
    taken: tuple[tuple[str, int, Elite], ...]


class FoundStaff(NamedTuple):
    worth: int
    thrift: int
    staff: Staff


def staffs(
    pool: LeaderPool,
    clock: Clock,
    brief: Brief = ANYTHING,
    elite: Mapping[str, Elite] | None = None,
    worth: Worth = worthless,
    keep_elite: bool = True,
) -> dict[int, FoundStaff]:
    """The best legal staff at each amount that one can spend.

    Elite Initiative is as `elite` says where that works. More is bought only to reach an amount that
    needs it, and with `keep_elite` off it may be given up too.
    """
    best: dict[int, FoundStaff] = {}
    for commander in pool.commanders:
        search = _StaffSearch(pool, commander, brief, elite or {}, keep_elite)
        for spent, (total, thrift, taken) in search.run(worth, clock):
            if spent not in best or (total, thrift) > best[spent][:2]:
                ids = tuple(id_ for id_, count, _ in taken for _ in range(count))
                levels = {id_: level for id_, _, level in taken if level is not Elite.NONE}
                best[spent] = FoundStaff(total, thrift, Staff(pool, ids, levels))
    return best


def best_staff(options: Mapping[int, FoundStaff]) -> FoundStaff | None:
    return max(options.values(), key=lambda option: (option.worth, option.thrift), default=None)


def thriftiest(options: Mapping[int, FoundStaff]) -> list[FoundStaff]:
    """Those that change Elite Initiative the least."""
    thrift = max((option.thrift for option in options.values()), default=0)
    return [option for option in options.values() if option.thrift == thrift]


class _StaffSearch:
    def __init__(
        self, pool: LeaderPool, commander: Leader, brief: Brief, elite: Mapping[str, Elite], keep_elite: bool
    ) -> None:
        self._pool, self._commander, self._brief = pool, commander, brief
        self._elite, self._keep_elite = elite, keep_elite
        others = [
            leader
            for leader in pool.leaders.values()
            if leader.role is not Role.OC and (not leader.serves or commander.id in leader.serves)
        ]
        self._leaders = [commander, *sorted(others, key=lambda leader: list(Role).index(leader.role))]
        persons = Tally(leader.person for leader in self._leaders)
        self._rooms: dict[Shared, int] = {
            **{("role", role): 1 if role is Role.OC else commander.commands.get(role, 0) for role in Role},
            **{("cap", n): cap.max for n, cap in enumerate(pool.caps)},
            **{("person", person): 1 for person, count in persons.items() if count > 1},
        }

    def run(self, worth: Worth, clock: Clock) -> Iterator[tuple[int, _Partial]]:
        band, serving = self._pool.band, {leader.id for leader in self._leaders}
        if any(self._brief.at_least.get(id_) and id_ not in serving for id_ in self._pool.leaders):
            return
        states = {_State(0, tuple(self._rooms.values()), frozenset()): _Partial(0, 0, ())}
        last_to_use = {n: leader for leader in self._leaders for limits in self._limits(leader) for n in limits}
        for leader in self._leaders:
            states = self._decide(leader, states, worth, clock)
            states = _settled(states, {n for n, last in last_to_use.items() if last is leader})
        for (spent, _, left_out), partial in states.items():
            if spent >= band.low and all(cost > band.limit - spent for cost, _ in left_out):
                yield spent, partial

    def _limits(self, leader: Leader) -> tuple[list[int], list[int]]:
        """The shared limits of which each copy of him takes a place, and those of which he takes one in all."""
        shared = list(self._rooms)
        caps = [("cap", n) for n, cap in enumerate(self._pool.caps) if leader.id in cap.counters]
        person = [n for n, limit in enumerate(shared) if limit == ("person", leader.person)]
        return [shared.index(limit) for limit in [("role", leader.role), *caps]], person

    def _decide(
        self, leader: Leader, states: dict[_State, _Partial], worth: Worth, clock: Clock
    ) -> dict[_State, _Partial]:
        band, (places, person) = self._pool.band, self._limits(leader)
        # In a finished staff, only a leader who costs no more than the tolerance can be affordable.
        if_left_out = {(leader.cost, (*places, *person))} if leader.cost <= band.tolerance else set()
        least, most = self._brief.bounds(leader.id, leader.max)
        counts = range(max(least, leader is self._commander), most + 1)
        levels = self._levels(leader)
        onward: dict[_State, _Partial] = {}
        for (spent, rooms, left_out), partial in states.items():
            clock.tick(len(onward) * STATE_BYTES)
            for count in counts:
                if count == 0:
                    _keep(onward, _State(spent, rooms, left_out | if_left_out if leader.max else left_out), partial)
                    continue
                then = tuple(room - count * (n in places) - (n in person) for n, room in enumerate(rooms))
                if min(then) < 0:
                    break
                more = {(cost, tuple(places)) for cost, _ in if_left_out if count < leader.max}
                for level, price, change in levels:
                    if spent + count * price <= band.high:
                        taken = (*partial.taken, (leader.id, count, level))
                        _keep(
                            onward,
                            _State(spent + count * price, then, left_out | more),
                            _Partial(partial.worth + worth(leader.id, count), partial.thrift - change, taken),
                        )
        return onward

    def _levels(self, leader: Leader) -> list[tuple[Elite, int, bool]]:
        """His levels of Elite Initiative, each with its price and whether it is a change."""
        asked = self._elite.get(leader.id, Elite.NONE)
        levels = list(Elite) if leader.elite and self._pool.elite_allowed else [Elite.NONE]
        if self._keep_elite and asked is not Elite.NONE:
            levels = [level for level in levels if level is asked]
        return [(level, leader.price(level), level is not asked) for level in levels]


def _keep(states: dict[_State, _Partial], state: _State, partial: _Partial) -> None:
    if state not in states or partial[:2] > states[state][:2]:
        states[state] = partial


def _settled(states: dict[_State, _Partial], done: set[int]) -> dict[_State, _Partial]:
    """Nobody else counts against the limits that are `done`. A full one bars those left out; the rest is forgotten."""
    if not done:
        return states
    merged: dict[_State, _Partial] = {}
    for (spent, rooms, left_out), partial in states.items():
        could_join = frozenset(
            (cost, tuple(n for n in limits if n not in done))
            for cost, limits in left_out
            if all(rooms[n] for n in limits)
        )
        _keep(
            merged, _State(spent, tuple(0 if n in done else room for n, room in enumerate(rooms)), could_join), partial
        )
    return merged
