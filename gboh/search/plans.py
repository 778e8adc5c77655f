"""The first half of the search: walk the cycle by groups, without choosing counters.

A plan says how many counters each group gets, and how many of them come after each skip that is made
for want of points. Only price ranges prune the walk, so a plan may turn out to have no army.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import ge
from typing import NamedTuple

from gboh.rules.buying import Buyer
from gboh.rules.cycle import Position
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
        return self.counts if self.crossing is None else _one_more(self.counts, self.crossing)

    def covers(self, other: "Plan") -> bool:
        """Whether every army of another plan, with the same counts and crossing, is also an army of this one.

        So it is if the other plan makes each skip that this one makes, and no later.
        """
        for ours, theirs in zip(self.skipped_at, other.skipped_at, strict=True):
            if ours is not None and (theirs is None or not all(map(ge, ours, theirs))):
                return False
        return True

    def skips(self, stocks: Sequence[Stock], stops: bool) -> Iterator["PlannedSkip"]:
        """The skips that need the points to be short. Stopping short of the limit is skipping every group."""
        shape = self.shape
        for group, (stock, count, then) in enumerate(zip(stocks, self.counts, self.skipped_at, strict=True)):
            if then is None and stops and self.crossing is None and not stock.used_up(count):
                then = self.counts
            if then is not None:
                late = {n: self.counts[n] - had for n, had in enumerate(then) if self.counts[n] > had}
                cheapest_left = stock.cheapest_left(count, self.crossing == group)
                least_late = sum(stocks[n].cheapest_few(few, shape[n]) for n, few in late.items())
                yield PlannedSkip(group, cheapest_left, late, least_late)


class PlannedSkip(NamedTuple):
    group: int
    cheapest_left: int  # at most
    late: dict[int, int]  # how many counters each group buys after it
    least_late: int  # the least that those can cost

    @property
    def most_spare(self) -> int:
        """The most points that can be left in the end, or before the last counter crosses the limit."""
        return self.cheapest_left - self.least_late - 1


class _State(NamedTuple):
    position: Position
    counts: Counts
    skipped_at: tuple[Counts | None, ...]
    low: int  # bounds on what has been spent since the search began
    high: int
    committed: int
    path: Path


def _one_more(counts: Counts, group: int) -> Counts:
    return (*counts[:group], counts[group] + 1, *counts[group + 1 :])


def plans(
    buyer: Buyer, by_group: Mapping[str, Stock], least_spend: int, clock: Clock, only: Counts | None = None
) -> Iterator[Plan]:
    """Every plan that could take the buyer to an end, or `only` those of one shape. Depth first, so one comes soon."""
    cycle, left, most_spend = buyer.market.cycle, buyer.left, buyer.market.band.high - buyer.spent
    stocks, index = list(by_group.values()), {group: n for n, group in enumerate(by_group)}
    needed = only or tuple(stock.needed for stock in stocks)
    capacity = only or tuple(stock.capacity for stock in stocks)
    committed = sum(stock.committed[0] for stock in stocks)
    if committed > most_spend or not all(stock.possible for stock in stocks):
        return
    nothing, unskipped = (0,) * len(stocks), (None,) * len(stocks)
    stack = [_State(reading.position, nothing, unskipped, 0, 0, committed, None) for reading in buyer.readings]
    seen: set[object] = set()
    account = Account(clock)
    state_bytes = STATE_BYTES + WORD * 2 * len(stocks)
    fills: dict[Position, list[tuple[int, Position]]] = {}

    def is_new(key: object) -> bool:
        if key in seen:
            return False
        account.hold(state_bytes)
        seen.add(key)
        return True

    while stack:
        state = stack.pop()
        position, counts, skipped_at, low, high, committed, path = state
        if not is_new(state[:3]):
            continue
        if position not in fills:
            fills[position] = [(index[group], onward) for group, onward in cycle.fills(position)]
            account.hold((STATE_BYTES + WORD * len(position.used)) * len(fills[position]))
        if skip := _skipped(state, stocks, fills[position][0], left, needed):
            stack.append(skip)
        if high >= least_spend and all(map(int.__ge__, counts, needed)) and is_new(state[1:3]):
            yield Plan(counts, skipped_at, None, path)
        # The last is tried first: the slot's own group, or on the way to one shape, the group that lacks the most.
        ways = _most_lacking_last(fills[position], counts, only) if only else fills[position][::-1]
        for group, onward in ways:
            stock, n = stocks[group], counts[group]
            if n >= capacity[group] or low >= left:
                continue
            then_committed = committed + stock.committed[n + 1] - stock.committed[n]
            if then_committed > most_spend:
                continue
            shape, then_high = _one_more(counts, group), high + stock.dearest[n + 1] - stock.dearest[n]
            if then_high > left and all(map(int.__ge__, shape, needed)) and is_new((group, *state[1:3])):
                yield Plan(counts, skipped_at, group, (group, path))
            # After a skip, `low` no longer rests on the cheapest counters having been bought already.
            step = stock.cheapest[1] if skipped_at != unskipped else stock.cheapest[n + 1] - stock.cheapest[n]
            if skipped_at[group] is None and low + step <= left:
                stack.append(_State(onward, shape, skipped_at, low + step, then_high, then_committed, (group, path)))


def without_covered(in_order: Iterable[Plan], clock: Clock) -> Iterator[Plan]:
    """Leave out plans that have no army beyond those of an earlier one."""
    kept: dict[tuple[Counts, int | None], list[Plan]] = {}
    for plan in in_order:
        clock.tick()
        alike = kept.setdefault((plan.counts, plan.crossing), [])
        if not any(earlier.covers(plan) for earlier in alike[:MOST_COMPARED]):
            alike.append(plan)
            yield plan


def _most_lacking_last(ways: list[tuple[int, Position]], counts: Counts, shape: Counts) -> list[tuple[int, Position]]:
    return sorted(ways, key=lambda way: shape[way[0]] - counts[way[0]])


def _skipped(state: _State, stocks: list[Stock], own: tuple[int, Position], left: int, needed: Counts) -> _State | None:
    """The state after skipping the slot, unless its group must have something affordable."""
    group, onward = own
    stock, count = stocks[group], state.counts[group]
    if state.skipped_at[group] is not None or stock.used_up(count):
        return _State(onward, *state[1:])
    must_have_spent = left - stock.cheapest_left(count, crosses=True) + 1
    # A skipped group can give only one more counter: the last, which crosses the limit.
    if state.high < must_have_spent or count + 1 < needed[group]:
        return None
    skipped_at = (*state.skipped_at[:group], state.counts, *state.skipped_at[group + 1 :])
    return _State(onward, state.counts, skipped_at, max(state.low, must_have_spent), *state[4:])
