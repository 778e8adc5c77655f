"""The first half of the search: walk the cycle by groups, without choosing counters.

A plan says how many counters each group gets, and how many of them come after each skip that is made
for want of points. Only price ranges prune the walk, so a plan may turn out to have no army.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from operator import ge, sub
from typing import NamedTuple

from gboh.rules.buying import Buyer
from gboh.rules.cycle import Cycle, Position
from gboh.search.clock import WORD, Account, Clock
from gboh.search.stock import Stock

Counts = tuple[int, ...]  # one number a group
Path = tuple[int, "Path"] | None  # the groups bought, latest first
STATE_BYTES = 200
MOST_COMPARED = 20  # To compare a plan with more of the earlier ones would cost more than to keep it.


class Plan(NamedTuple):
    counts: Counts  # the purchases that stay within the limit
    skipped_at: tuple[Counts | None, ...]  # for each group, `counts` when it was first skipped for points
    crossing: int | None  # the group of a last purchase that crosses the limit
    path: Path

    @property
    def shape(self) -> Counts:
        """How many counters each group gets in all."""
        return self.counts if self.crossing is None else _one_more(self.counts, self.crossing)

    def covers(self, other: "Plan") -> bool:
        """Whether every army of another plan, with the same counts and crossing, is also an army of this one.

        That holds if the other plan makes every skip that this one makes, and makes it no later.
        """
        for ours, theirs in zip(self.skipped_at, other.skipped_at, strict=True):
            if ours is not None and (theirs is None or not all(map(ge, ours, theirs))):
                return False
        return True

    def skips(self, stocks: Sequence[Stock], stops: bool) -> Iterator["PlannedSkip"]:
        """The skips that need the points to be short. Stopping short of the limit is skipping every group."""
        shape = self.shape
        stops_short = stops and self.crossing is None
        for group, (stock, count, then) in enumerate(zip(stocks, self.counts, self.skipped_at, strict=True)):
            if then is None and stops_short and not stock.used_up(count):
                then = self.counts
            if then is not None:
                late, least_late = {}, 0
                for other, (in_the_end, had) in enumerate(zip(self.counts, then, strict=True)):
                    if in_the_end > had:
                        late[other] = in_the_end - had
                        least_late += stocks[other].cheapest_few(late[other], shape[other])
                yield PlannedSkip(group, stock.cheapest_left(count, self.crossing == group), late, least_late)


class PlannedSkip(NamedTuple):
    group: int
    cheapest_left: int  # at most
    late: dict[int, int]  # how many counters each group buys after it
    least_late: int  # the least that those can cost

    @property
    def most_spare(self) -> int:
        """The most points that can be left in the end, or before the last counter crosses the limit."""
        return self.cheapest_left - self.least_late - 1


class Near(NamedTuple):
    """The shapes that differ from this one by no more than so many counters."""

    shape: Counts
    reach: int

    def may_lead_on(self, counts: Counts, skipped_at: Sequence[Counts | None]) -> bool:
        """Whether a walk can still end at one of them. A group that is skipped gets one more counter at most."""
        changes = 0
        for count, wanted, skipped in zip(counts, self.shape, skipped_at, strict=True):
            if count > wanted:
                changes += count - wanted
            elif count < wanted and skipped is not None:
                changes += wanted - count - 1
        return changes <= self.reach

    def holds(self, shape: Counts) -> bool:
        return sum(map(abs, map(sub, shape, self.shape))) <= self.reach


class _State(NamedTuple):
    position: Position
    counts: Counts
    skipped_at: tuple[Counts | None, ...]
    least_spent: int  # since the search began
    most_spent: int
    committed: int  # the least that is spent in the end, with all that the bounds need
    path: Path


class _Way(NamedTuple):
    """A group that may fill a slot, and the position that follows."""

    group: int
    onward: Position


def plans(
    buyer: Buyer,
    by_group: Mapping[str, Stock],
    least_spend: int,
    clock: Clock,
    only: Counts | None = None,
    near: Near | None = None,
) -> Iterator[Plan]:
    """Every plan that could take the buyer to an end, or `only` those of one shape, or those `near` one.

    The walk is depth first, so one comes soon.
    """
    every = _Walk(buyer, by_group, least_spend, clock, only).plans(near)
    return (plan for plan in every if near.holds(plan.shape)) if near else every


def without_covered(in_order: Iterable[Plan], clock: Clock) -> Iterator[Plan]:
    """Leave out plans that have no army beyond those of an earlier one."""
    kept: dict[tuple[Counts, int | None], list[Plan]] = {}
    for plan in in_order:
        clock.tick()
        alike = kept.setdefault((plan.counts, plan.crossing), [])
        if not any(earlier.covers(plan) for earlier in alike[:MOST_COMPARED]):
            alike.append(plan)
            yield plan


class _Walk:
    def __init__(
        self, buyer: Buyer, by_group: Mapping[str, Stock], least_spend: int, clock: Clock, only: Counts | None
    ) -> None:
        self._buyer, self._only, self._left = buyer, only, buyer.left
        self._least_spend, self._most_spend = least_spend, buyer.market.band.high - buyer.spent
        self._stocks = list(by_group.values())
        self._groups = tuple(by_group)
        self._needed = only or tuple(stock.needed for stock in self._stocks)
        self._capacity = only or tuple(stock.capacity for stock in self._stocks)
        self._unskipped = (None,) * len(self._stocks)
        self._ways: dict[Position, Sequence[_Way]] = {}
        self._seen: set[object] = set()
        self._account = Account(clock)
        self._state_bytes = STATE_BYTES + WORD * 2 * len(self._stocks)

    def plans(self, near: Near | None) -> Iterator[Plan]:
        stack = self._starts()
        while stack:
            state = stack.pop()
            position, counts, skipped_at = state.position, state.counts, state.skipped_at
            if not self._is_new((position, counts, skipped_at)) or (near and not near.may_lead_on(counts, skipped_at)):
                continue
            ways = self._ways.get(position) or self._learn_ways(position)
            if skipped := self._after_skip(state, own=ways[0]):
                stack.append(skipped)
            if state.most_spent >= self._least_spend and self._is_new_plan(state, counts, crossing=None):
                yield Plan(counts, skipped_at, None, state.path)
            for group, onward in self._best_last(ways, counts):
                if bought := self._after_purchase(state, group, onward):
                    if bought.most_spent > self._left and self._is_new_plan(state, bought.counts, crossing=group):
                        yield Plan(counts, skipped_at, group, bought.path)
                    if skipped_at[group] is None and bought.least_spent <= self._left:
                        stack.append(bought)

    def _starts(self) -> list[_State]:
        committed = sum(stock.committed[0] for stock in self._stocks)
        if committed > self._most_spend or not all(stock.possible for stock in self._stocks):
            return []
        nothing, readings = (0,) * len(self._stocks), self._buyer.readings
        return [_State(reading.position, nothing, self._unskipped, 0, 0, committed, None) for reading in readings]

    def _is_new(self, key: object) -> bool:
        known = len(self._seen)
        self._seen.add(key)
        if len(self._seen) == known:
            return False
        self._account.hold(self._state_bytes)
        return True

    def _is_new_plan(self, state: _State, shape: Counts, crossing: int | None) -> bool:
        """Whether to end here gives each group what the bounds need, in a way that has not been seen."""
        return all(map(ge, shape, self._needed)) and self._is_new((crossing, state.counts, state.skipped_at))

    def _learn_ways(self, position: Position) -> Sequence[_Way]:
        ways = self._ways[position] = _ways_to_fill(self._buyer.market.cycle, self._groups, position)
        self._account.hold((STATE_BYTES + WORD * len(position.used)) * len(ways))
        return ways

    def _best_last(self, ways: Sequence[_Way], counts: Counts) -> Sequence[_Way]:
        """The last is tried first: the slot's own group or, on the way to one shape, the group that lacks the most."""
        if shape := self._only:
            return sorted(ways, key=lambda way: shape[way.group] - counts[way.group])
        return ways[::-1]

    def _after_purchase(self, state: _State, group: int, onward: Position) -> _State | None:
        """The state after one more counter of this group, unless there is no such counter or no points for it."""
        _, counts, skipped_at, least_spent, most_spent, committed, path = state
        stock, had = self._stocks[group], counts[group]
        if had >= self._capacity[group] or least_spent >= self._left:
            return None
        committed += stock.committed[had + 1] - stock.committed[had]
        if committed > self._most_spend:
            return None
        # After a skip, `least_spent` no longer rests on the cheapest counters having been bought already.
        cheap_ones_gone = had if skipped_at == self._unskipped else 0
        least_spent += stock.cheapest[cheap_ones_gone + 1] - stock.cheapest[cheap_ones_gone]
        most_spent += stock.dearest[had + 1] - stock.dearest[had]
        return _State(onward, _one_more(counts, group), skipped_at, least_spent, most_spent, committed, (group, path))

    def _after_skip(self, state: _State, own: _Way) -> _State | None:
        """The state after skipping the slot, unless its group must have something affordable."""
        _, counts, skipped_at, least_spent, most_spent, committed, path = state
        group, onward = own
        stock, had = self._stocks[group], counts[group]
        if skipped_at[group] is None and not stock.used_up(had):
            must_have_spent = self._left - stock.cheapest_left(had, crosses=True) + 1
            # A skipped group can give only one more counter: the last, which crosses the limit.
            if most_spent < must_have_spent or had + 1 < self._needed[group]:
                return None
            skipped_at = (*skipped_at[:group], counts, *skipped_at[group + 1 :])
            least_spent = max(least_spent, must_have_spent)
        return _State(onward, counts, skipped_at, least_spent, most_spent, committed, path)


@lru_cache(maxsize=128)  # A look-ahead makes many short walks of the same cycle.
def _ways_to_fill(cycle: Cycle, groups: tuple[str, ...], position: Position) -> Sequence[_Way]:
    """The slot's own group comes first."""
    return tuple(_Way(groups.index(group), onward) for group, onward in cycle.fills(position))


def _one_more(counts: Counts, group: int) -> Counts:
    more = list(counts)
    more[group] += 1
    return tuple(more)
