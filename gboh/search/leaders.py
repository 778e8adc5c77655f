"""The search for legal staffs: for each commander, one pass over the other leaders.

Partial staffs that leave the same points and the same room are interchangeable, so only the best is kept.
Those that can no longer reach the band are dropped.
"""

from collections import Counter as Tally
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gboh.rules.counters import Elite, Leader, Role
from gboh.rules.staff import LeaderPool, Staff
from gboh.search.bounds import ANYTHING, Bounds, Worth, worthless
from gboh.search.clock import WORD, Account, Clock

STATE_BYTES = 500
MOVE_BYTES = 1000
BOOK_EVERY = 16  # states; booking each would take as long as deciding on it

# A limit that several leaders share: a role's places, a cap, or one person.
Shared = tuple[str, object]


class _Limits(NamedTuple):
    """The shared limits that a leader counts against, as indexes into the rooms."""

    role: int
    caps: list[int]
    person: list[int]  # taken once, however many copies of him there are


class _LeftOut(NamedTuple):
    """A leader who was not taken. The staff is unfinished while he is affordable and his limits have room."""

    cost: int
    limits: frozenset[int]


class _PartialStaff(NamedTuple):
    """All that the leaders still to be decided need to know of a partial staff, apart from its price."""

    rooms: tuple[int, ...]
    left_out: frozenset[_LeftOut]


class _Decision(NamedTuple):
    """How many of a leader a partial staff takes, and what follows from that."""

    copies: int
    level: Elite
    price: int
    worth: int
    change: bool  # to Elite Initiative
    standing: _PartialStaff
    least_spent: int  # afterwards; with less, the remaining leaders cannot finish the staff


# The decisions so far, latest first: an id, its count and its level.
_Taken = tuple[str, int, Elite, "_Taken"] | None
# Its worth, its number of changes to Elite Initiative, and who is in it. A plain tuple is far quicker to make.
_Partial = tuple[int, int, _Taken]
_States = dict[tuple[int, _PartialStaff], _Partial]  # by what is spent, and the standing


class FoundStaff(NamedTuple):
    worth: int
    elite_changes: int  # how many leaders have another level of Elite Initiative than was asked
    staff: Staff

    @property
    def rank(self) -> tuple[int, int]:
        """More worth is better, and then fewer changes."""
        return self.worth, -self.elite_changes


def staffs(
    pool: LeaderPool,
    clock: Clock,
    bounds: Bounds = ANYTHING,
    elite: Mapping[str, Elite] | None = None,
    worth: Worth = worthless,
    keep_elite: bool = True,
    officers: Mapping[Role, int] | None = None,
) -> dict[int, FoundStaff]:
    """Find the best legal staff at each amount that a staff can cost.

    Elite Initiative is as `elite` says where that works. More is bought only to reach an amount that
    needs it, and with `keep_elite` off it may be given up too. Each staff has at least so many `officers` of each role.
    """
    best: dict[int, FoundStaff] = {}
    wanted = [commander for commander in pool.commanders if bounds.at_least.get(commander.id)]
    for commander in wanted or pool.commanders:
        search = _StaffSearch(pool, commander, bounds, elite or {}, keep_elite, officers or {})
        for spent, (total, changes, taken) in search.run(worth, clock):
            if spent not in best or (total, -changes) > best[spent].rank:
                best[spent] = FoundStaff(total, changes, _staff(pool, taken))
    return best


def best_staff(options: Mapping[int, FoundStaff]) -> FoundStaff | None:
    return max(options.values(), key=lambda option: option.rank, default=None)


def staffs_for_demands(
    pool: LeaderPool,
    clock: Clock,
    bounds: Bounds,
    elite: Mapping[str, Elite],
    worth: Worth,
    demands: Iterable[Mapping[Role, int]],
    keep_elite: bool = True,
) -> list[FoundStaff]:
    """List what `staffs` finds for each demand for officers, with no staff twice."""
    each = (
        option
        for demand in demands
        for option in staffs(pool, clock, bounds, elite, worth, keep_elite, demand).values()
    )
    return list({(option.staff.spent, option.staff.ids): option for option in each}.values())


def ranked_staffs(
    pool: LeaderPool,
    clock: Clock,
    bounds: Bounds,
    elite: Mapping[str, Elite],
    officers: Iterable[Mapping[Role, int]] = ({},),
    worth: Worth | None = None,
) -> list[Staff]:
    """List the best staff at each price and for each demand for officers, the best first.

    Without a `worth`, staffs are ranked by Initiative. Only the staffs that change Elite Initiative least are listed.
    """

    def initiative(id_: str, count: int) -> int:
        return (pool.leaders[id_].initiative or 0) * count

    options = staffs_for_demands(pool, clock, bounds, elite, worth or initiative, officers)
    fewest = min((option.elite_changes for option in options), default=0)
    best_first = sorted(options, key=lambda option: -option.worth)
    return [option.staff for option in best_first if option.elite_changes == fewest]


class _StaffSearch:
    """The search for the staffs of a single commander."""

    def __init__(
        self,
        pool: LeaderPool,
        commander: Leader,
        bounds: Bounds,
        elite: Mapping[str, Elite],
        keep_elite: bool,
        officers: Mapping[Role, int],
    ) -> None:
        self._pool, self._commander, self._bounds = pool, commander, bounds
        self._elite, self._keep_elite, self._officers = elite, keep_elite, officers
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
        self._limits_of = [self._limits(leader) for leader in self._leaders]
        self._last_to_use = {
            n: place for place, (role, caps, person) in enumerate(self._limits_of) for n in (role, *caps, *person)
        }
        prices = [max((price for _, price, _ in self._levels(leader)), default=0) for leader in self._leaders]
        self._dearest_first = sorted(((price, place) for place, price in enumerate(prices)), reverse=True)

    def run(self, worth: Worth, clock: Clock) -> Iterator[tuple[int, _Partial]]:
        serving = {leader.id for leader in self._leaders}
        if any(self._bounds.at_least.get(id_) and id_ not in serving for id_ in self._pool.leaders):
            return
        if not {role for role, count in self._officers.items() if count} <= {leader.role for leader in self._leaders}:
            return
        states: _States = {(0, _PartialStaff(tuple(self._rooms.values()), frozenset())): (0, 0, None)}
        # The states before a decision stay booked until those after it are complete.
        accounts: deque[Account] = deque(maxlen=2)
        for place in range(len(self._leaders)):
            accounts.append(Account(clock))
            states = self._decide(place, states, worth, accounts[-1])
        for (spent, standing), partial in states.items():
            if spent >= self._least_to_finish(standing.left_out):
                yield spent, partial

    def _limits(self, leader: Leader) -> _Limits:
        shared = list(self._rooms)
        caps = [shared.index(("cap", n)) for n, cap in enumerate(self._pool.caps) if leader.id in cap.counters]
        person = [n for n, limit in enumerate(shared) if limit == ("person", leader.person)]
        return _Limits(shared.index(("role", leader.role)), caps, person)

    def _decide(self, place: int, states: _States, worth: Worth, account: Account) -> _States:
        id_, high = self._leaders[place].id, self._pool.band.high
        moves: dict[_PartialStaff, list[_Decision]] = {}
        standings: dict[_PartialStaff, _PartialStaff] = {}
        onward: _States = {}
        booked = 0
        for n, ((spent, standing), (total, changes, taken)) in enumerate(states.items()):
            if n % BOOK_EVERY == 0:
                account.hold(STATE_BYTES * (len(onward) - booked))
                booked = len(onward)
            if (its_moves := moves.get(standing)) is None:
                its_moves = moves[standing] = list(self._moves(place, standing, worth, standings))
                account.hold(len(its_moves) * (MOVE_BYTES + WORD * len(standing.rooms)))
            for count, level, price, gain, change, then, least_spent in its_moves:
                if not least_spent <= spent + price <= high:
                    continue
                state, then_total, then_changes = (spent + price, then), total + gain, changes + change
                if rival := onward.get(state):
                    its_total, its_changes, _ = rival
                    if its_total > then_total or (its_total == then_total and its_changes <= then_changes):
                        continue
                onward[state] = then_total, then_changes, (id_, count, level, taken) if count else taken
        account.hold(STATE_BYTES * (len(onward) - booked))
        return onward

    def _moves(
        self, place: int, standing: _PartialStaff, worth: Worth, standings: dict[_PartialStaff, _PartialStaff]
    ) -> Iterator[_Decision]:
        leader = self._leaders[place]
        role, caps, person = self._limits_of[place]
        places = [role, *caps]
        least, most = self._bounds.of(leader.id, leader.max)
        if leader is self._commander:
            least = max(least, 1)
        if place == self._last_to_use[role]:
            taken = self._rooms["role", leader.role] - standing.rooms[role]
            least = max(least, self._officers.get(leader.role, 0) - taken)
        for count in range(least, most + 1):
            rooms, left_out = list(standing.rooms), standing.left_out
            for n in places:
                rooms[n] -= count
            for n in person:
                rooms[n] -= min(count, 1)
            if min(rooms) < 0:
                return
            # In a finished staff, only a leader who costs no more than the tolerance can be affordable.
            if count < leader.max and leader.cost <= self._pool.band.tolerance:
                left_out |= {_LeftOut(leader.cost, frozenset(places if count else places + person))}
            then = self._settled(place, rooms, left_out)
            then = standings.setdefault(then, then)  # Equal ones are one object, which is quicker to compare.
            least_spent = self._least_to_finish(then.left_out) - self._most_to_come(place, then.rooms)
            for level, price, change in self._levels(leader) if count else [(Elite.NONE, 0, False)]:
                gain = worth(leader.id, count) if count else 0
                yield _Decision(count, level, count * price, gain, change, then, least_spent)

    def _settled(self, place: int, rooms: list[int], left_out: frozenset[_LeftOut]) -> _PartialStaff:
        """Forget all that can no longer matter, so that more partial staffs are alike.

        A full limit bars for good the leaders who were left out. A limit that no later leader counts against stays as
        it is. A leader who is left out hides any dearer leader who needs room in the same limits.
        """
        still_open = {n for n, last in self._last_to_use.items() if last > place}
        could_join = [_LeftOut(cost, limits & still_open) for cost, limits in left_out if all(rooms[n] for n in limits)]
        mattering = frozenset(
            left
            for left in could_join
            if not any(
                other != left and other.cost <= left.cost and other.limits <= left.limits for other in could_join
            )
        )
        return _PartialStaff(tuple(room if n in still_open else 0 for n, room in enumerate(rooms)), mattering)

    def _least_to_finish(self, left_out: frozenset[_LeftOut]) -> int:
        """Give the least spending that is in the band, and cannot afford a left-out leader who still fits."""
        band = self._pool.band
        return max([band.low, *(band.limit - cost + 1 for cost, limits in left_out if not limits)])

    def _most_to_come(self, place: int, rooms: tuple[int, ...]) -> int:
        """Bound what the later leaders can cost, by filling each role's places with the dearest of them."""
        total, free = 0, list(rooms)
        for price, later in self._dearest_first:
            role = self._limits_of[later].role
            if later > place and free[role]:
                count = min(free[role], self._leaders[later].max)
                total, free[role] = total + count * price, free[role] - count
        return total

    def _levels(self, leader: Leader) -> list[tuple[Elite, int, bool]]:
        """List a leader's levels of Elite Initiative, each with its price and whether it is a change."""
        asked = self._elite.get(leader.id, Elite.NONE)
        levels = list(Elite) if leader.elite and self._pool.elite_allowed else [Elite.NONE]
        if self._keep_elite and asked is not Elite.NONE:
            levels = [level for level in levels if level is asked]
        return [(level, leader.price(level), level is not asked) for level in levels]


def _staff(pool: LeaderPool, taken: _Taken) -> Staff:
    ids: tuple[str, ...] = ()
    levels: dict[str, Elite] = {}
    while taken:
        id_, count, level, taken = taken
        ids = (id_,) * count + ids
        if level is not Elite.NONE:
            levels = {id_: level, **levels}
    return Staff(pool, ids, levels)
