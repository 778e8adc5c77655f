"""The first half of the search: walk the cycle by groups, without choosing counters.

A plan says how many counters each group gets, and how many of them come after each skip that is made
for want of points. Only price ranges prune the walk, so a plan may turn out to have no army.
"""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf
from operator import ge, getitem, itemgetter, sub
from typing import NamedTuple

from gboh.rules.buying import Buyer
from gboh.rules.cycle import Cycle, Position
from gboh.search.clock import WORD, Account, Clock
from gboh.search.stock import Stock

Counts = tuple[int, ...]  # one number a group
SkippedAt = tuple[Counts | None, ...]  # for each group, the counts when it was first skipped for points
Path = tuple[int, "Path"] | None  # the groups bought, latest first
STATE_BYTES = 250
PATH_BYTES = 64  # what may stay of a state that is dropped
MOST_COMPARED = 20  # To compare skips with more of the earlier ones would cost more than to keep them.


class Plan(NamedTuple):
    counts: Counts  # the purchases that stay within the limit
    skipped_at: SkippedAt
    crossing: int | None  # the group of a last purchase that crosses the limit
    path: Path

    @property
    def shape(self) -> Counts:
        """Count the counters that each group gets in all."""
        return self.counts if self.crossing is None else _changed(self.counts, self.crossing, 1)

    def skips(self, stocks: Sequence[Stock], stops: bool) -> Iterator["PlannedSkip"]:
        """Yield the skips that need the points to be short. To stop short of the limit skips every group."""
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
    """A group that a plan skips for want of points."""

    group: int
    cheapest_left: int  # at most
    late: dict[int, int]  # how many counters each group buys after it
    least_late: int  # the least that those can cost

    @property
    def most_spare(self) -> int:
        """The most points that can be left in the end, or before the last counter crosses the limit."""
        return self.cheapest_left - self.least_late - 1


class Near(NamedTuple):
    """The shapes that differ from `shape` by no more than `reach` counters."""

    shape: Counts
    reach: int

    def fewest_more(self, counts: Counts) -> float:
        """Count the further counters that it takes to reach a near shape: infinity if a group has too many."""
        changes = list(map(sub, counts, self.shape))
        if sum([over for over in changes if over > 0]) > self.reach:
            return inf
        return sum(map(abs, changes)) - self.reach


# One way to have bought some counts: the most points that can be left, the slot that is due, the skips and the path.
# There are so many that a named tuple is too slow.
_State = tuple[int, Position, SkippedAt, Path]


class _Filling(NamedTuple):
    """A group that may fill a slot, and the position that follows."""

    group: int
    onward: Position


class Walk:
    """The ways to take a buyer to an end: all, or `only` those to a given shape, or those `near` a shape.

    It is walked once, for its `plans` or for its `shapes`. All ways to the same counts take their next step together.
    """

    def __init__(
        self,
        buyer: Buyer,
        by_group: Mapping[str, Stock],
        least_spend: int,
        clock: Clock,
        only: Counts | None = None,
        near: Near | None = None,
    ) -> None:
        self._buyer, self._near, self._left = buyer, near, buyer.left
        self._least_spend, self._most_spend = least_spend, buyer.market.band.high - buyer.spent
        self._stocks = stocks = list(by_group.values())
        self._groups = tuple(by_group)
        self._needed = only or tuple(stock.needed for stock in stocks)
        self._capacity = only or tuple(stock.capacity for stock in stocks)
        self._cheapest = [stock.cheapest for stock in stocks]
        self._dearest = [stock.dearest for stock in stocks]
        self._committed = [stock.committed for stock in stocks]
        self._lowest_price = min((stock.lowest_price for stock in stocks), default=1)
        self._ways: dict[Position, Sequence[_Filling]] = {}
        self._states: dict[Counts, list[_State]] = {}
        # By counts, and then by a position or by the crossing of a plan.
        self._seen: dict[Counts, dict[Position | int | None, list[SkippedAt]]] = {}
        self._account = Account(clock)
        self._state_bytes = STATE_BYTES + WORD * 2 * len(stocks)

    def plans(self) -> Iterator[Plan]:
        """Yield plans depth first, so that the first comes soon.

        A plan with skips has fewer armies, so it waits for the longer plans.
        """
        waiting: list[Plan] = []
        for counts, states, endings in self._stages(depth_first=True):
            while waiting and sum(waiting[-1].counts) >= sum(counts):
                yield waiting.pop()
            for crossing in endings:
                for plan in self._plans_from(counts, states, crossing, self._seen[counts].setdefault(crossing, [])):
                    if any(plan.skipped_at):
                        waiting.append(plan)
                    else:
                        yield plan
        yield from reversed(waiting)

    def shapes(self, most_states: float) -> list[Counts] | None:
        """List the shapes of all the plans, or give None if that takes more than `most_states` states."""
        shapes: dict[Counts, None] = {}
        for counts, states, endings in self._stages(depth_first=False):
            del self._seen[counts]  # Breadth first, no counts come twice.
            if endings:
                self._states[counts] = states
            else:
                self._account.hold((PATH_BYTES - self._state_bytes) * len(states))
            for crossing in endings:
                shapes[counts if crossing is None else _changed(counts, crossing, 1)] = None
            if (most_states := most_states - len(states)) < 0:
                return None
        return [shape for shape in shapes if not self._near or self._near.fewest_more(shape) <= 0]

    def plans_of(self, shape: Counts) -> list[Plan]:
        """List the plans of a shape that `shapes` gave. Fewer skips come first, as the tables are truer for them."""
        plans: list[Plan] = []
        for crossing in (None, *range(len(shape))):
            counts = shape if crossing is None else _changed(shape, crossing, -1)
            if counts in self._states:
                plans += self._plans_from(counts, self._states[counts], crossing, earlier=[])
        return sorted(plans, key=lambda plan: -plan.skipped_at.count(None))

    def _stages(self, depth_first: bool) -> Iterator[tuple[Counts, list[_State], list[int | None]]]:
        """Yield counts within the limit, their new states, and how a plan may end there.

        An ending is the group whose counter crosses the limit, or None for no crossing.
        """
        unskipped = (None,) * len(self._stocks)
        starts: list[_State] = [(self._left, reading.position, unskipped, None) for reading in self._buyer.readings]
        waiting = OrderedDict({(0,) * len(self._stocks): starts} if all(s.possible for s in self._stocks) else {})
        unbooked = len(starts)  # the change in the number of waiting states
        while waiting:
            counts, arrivals = waiting.popitem(last=depth_first)
            unbooked -= len(arrivals)
            if (seen := self._seen.get(counts)) and all(skips in seen.get(at, ()) for _, at, skips, _ in arrivals):
                continue
            lacking = sum([short for short in map(sub, self._needed, counts) if short > 0])
            fewest_more = max(lacking, self._near.fewest_more(counts)) if self._near else lacking
            still_to_pay = max(0, fewest_more - 1) * self._lowest_price  # Only the last may cross the limit.
            most_in_hand = self._left - sum(map(getitem, self._cheapest, counts))
            slack = self._most_spend - sum(map(getitem, self._committed, counts))
            if still_to_pay > most_in_hand or slack < 0:
                continue
            most_spent = sum(map(getitem, self._dearest, counts))
            states = self._with_skips(counts, arrivals, max(still_to_pay, self._left - most_spent), most_in_hand)
            endings: list[int | None] = [None] if most_spent >= self._least_spend and not lacking else []
            purchases = self._purchases(states)
            for group in self._best_last(purchases, counts) if depth_first and len(purchases) > 1 else purchases:
                stock, had = self._stocks[group], counts[group]
                if had >= self._capacity[group] or stock.committed[had + 1] - stock.committed[had] > slack:
                    continue
                may_cross = most_spent + stock.dearest[had + 1] - stock.dearest[had] > self._left
                if may_cross and lacking <= (1 if had < self._needed[group] else 0):
                    endings.append(group)
                if purchases[group]:
                    waiting.setdefault(_changed(counts, group, 1), []).extend(purchases[group])
                    unbooked += len(purchases[group])
            self._account.hold(self._state_bytes * (unbooked + len(states)))
            unbooked = 0
            yield counts, states, endings

    def _with_skips(
        self, counts: Counts, arrivals: list[_State], least_in_hand: float, most_in_hand: int
    ) -> list[_State]:
        """List the arrivals that are new, and the states that skips lead to.

        A state with more points in hand covers more armies, so it comes first.
        """
        states, seen = [], self._seen.setdefault(counts, {})
        for in_hand, position, skipped_at, path in sorted(arrivals, key=itemgetter(0), reverse=True):
            in_hand = min(in_hand, most_in_hand)
            while _is_new(skipped_at, seen.setdefault(position, [])):
                states.append((in_hand, position, skipped_at, path))
                group, position = (self._ways.get(position) or self._learn_ways(position))[0]
                stock, had = self._stocks[group], counts[group]
                if skipped_at[group] is None and not stock.used_up(had):
                    in_hand = min(in_hand, stock.cheapest_left(had, crosses=True) - 1)
                    # A skipped group can give only one more counter: the last, which crosses the limit.
                    if in_hand < least_in_hand or had + 1 < self._needed[group]:
                        break
                    skipped_at = (*skipped_at[:group], counts, *skipped_at[group + 1 :])
        return states

    def _purchases(self, states: list[_State]) -> dict[int, list[_State]]:
        """Map each group that may come next to the states after a purchase from it within the limit."""
        by_group: dict[int, list[_State]] = {}
        for in_hand, position, skipped_at, path in states:
            for group, onward in self._ways[position] if in_hand else ():
                bought = by_group.setdefault(group, [])
                if skipped_at[group] is None and (left := in_hand - self._stocks[group].lowest_price) >= 0:
                    bought.append((left, onward, skipped_at, (group, path)))
        return by_group

    def _best_last(self, purchases: Mapping[int, list[_State]], counts: Counts) -> list[int]:
        """Sort the groups so that the most promising is last, and so is tried first.

        Best is a group that needs no skip, then the group furthest from its need, then the slot's own group.
        """

        def urgency(group: int) -> tuple[bool, float]:
            unskipped = any(not any(skipped_at) for _, _, skipped_at, _ in purchases[group][:1])
            return unskipped, max(0, self._needed[group] - counts[group]) / (self._needed[group] + 1)

        return sorted(purchases, key=urgency, reverse=True)[::-1]

    def _plans_from(
        self, counts: Counts, states: list[_State], crossing: int | None, earlier: list[SkippedAt]
    ) -> Iterator[Plan]:
        for in_hand, position, skipped_at, path in states:
            may_end = crossing is None or (in_hand and crossing in map(itemgetter(0), self._ways[position]))
            if may_end and _is_new(skipped_at, earlier):
                self._account.hold(self._state_bytes)
                yield Plan(counts, skipped_at, crossing, path if crossing is None else (crossing, path))

    def _learn_ways(self, position: Position) -> Sequence[_Filling]:
        ways = self._ways[position] = _ways_to_fill(self._buyer.market.cycle, self._groups, position)
        self._account.hold((STATE_BYTES + WORD * len(position.used)) * len(ways))
        return ways


def _is_new(skipped_at: SkippedAt, earlier: list[SkippedAt]) -> bool:
    """Tell whether these skips may allow an army that the `earlier` skips do not. If so, add them to `earlier`.

    They cannot if they include every skip of an earlier entry, and make it no later.
    """
    if skipped_at in earlier:
        return False
    for other in earlier[:MOST_COMPARED]:
        for theirs, ours in zip(other, skipped_at, strict=True):
            if theirs is not ours and theirs and not (ours and all(map(ge, theirs, ours))):
                break
        else:
            return False
    earlier.append(skipped_at)
    return True


@lru_cache(maxsize=128)  # A look-ahead makes many short walks of the same cycle.
def _ways_to_fill(cycle: Cycle, groups: tuple[str, ...], position: Position) -> Sequence[_Filling]:
    """List the groups that may fill a slot, the slot's own group first."""
    return tuple(_Filling(groups.index(group), onward) for group, onward in cycle.fills(position))


def _changed(counts: Counts, group: int, by: int) -> Counts:
    changed = list(counts)
    changed[group] += by
    return tuple(changed)
