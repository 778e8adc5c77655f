"""The second half of the search: choose the counters for one plan at one exact cost.

The tables lead the way. What they ignore is checked here: every cap, and the skips.

A group may be skipped only if the cheapest
counter that it has left costs more than the points then in hand. Those points are what remains at the
end plus what is bought after the skip, which at best is each group's cheapest counters. So each skip
has a margin, which a dear late purchase or a cheap leftover eats into, and which must stay above 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gboh.search.caps import Rooms
from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Plan, PlannedSkip
from gboh.search.stock import NOTHING_LEFT, Kind
from gboh.search.tables import Rest, Tables

FAILURE_BYTES = 700
SAFE = 2 * NOTHING_LEFT  # the margin of a group that is never skipped for points


class _Skips(NamedTuple):
    margins: tuple[int, ...]
    cheapest_left: int  # in the group being chosen, as far as is known
    capped: tuple[Kind, ...] = ()  # its kinds that are left over unless their caps fill up


class Fill:
    def __init__(
        self, tables: Tables, plan: Plan, skips: Sequence[PlannedSkip], last: Kind | None, spare: int, clock: Clock
    ) -> None:
        """`last` crosses the limit, and `spare` points are left without it."""
        self._tables, self._plan, self._last = tables, plan, last
        self._account = Account(clock)
        self._failed: dict[object, int] = {}
        self._late: list[list[tuple[int, int]]] = [[] for _ in plan.counts]  # (skip, counters after it)
        self._settled = [0] * len(plan.counts)  # the last group that can change each margin
        self._cheapest_left = [0] * len(plan.counts)  # A group that is never skipped may leave anything over.
        margins = [SAFE] * len(plan.counts)
        use_up = [0] * len(plan.counts)
        for group, cheapest_left, late, most_spare in skips:
            in_hand = spare + cheapest_left - 1 - most_spare  # at least, when the group is skipped
            use_up[group] = sum(kind.cost <= in_hand for kind in tables.stocks[group].kinds)
            for other, how_many in late.items():
                self._late[other].append((group, how_many))
            self._settled[group] = max([group, *late])
            self._cheapest_left[group], margins[group] = cheapest_left, cheapest_left - spare
            margins[group] -= sum(how_many * tables.stocks[other].kinds[0].cost for other, how_many in late.items())
        self._whole = tables.whole(plan.shape, use_up)
        self._start = _Skips(tuple(margins), self._cheapest_left[0])

    def find(self, cost: int, worth: int) -> dict[str, int] | None:
        """Counts with exactly this cost and at least this worth, both above the tables' floor."""
        if self._tables.top(self._whole, cost) < max(worth, 0):
            return None
        return self._choose(self._whole, self._tables.all_caps[0].start, cost, worth, self._start)

    def _choose(self, rest: Rest, rooms: Rooms, cost: int, worth: int, skips: _Skips) -> dict[str, int] | None:
        group, place, wanted = rest[:3]
        kinds, caps = self._tables.stocks[group].kinds, self._tables.all_caps[group]
        if place == len(kinds):
            return self._end_group(rest, cost, worth, skips)
        worth, key, kind = max(worth, 0), (rest, rooms, cost, skips), kinds[place]
        if self._failed.get(key, worth + 1) <= worth:
            return None
        # Every choice but those of the army found is remembered as a failure.
        self._account.hold(FAILURE_BYTES + WORD * (2 * len(rooms) + 3 * len(skips.margins) + len(skips.capped)))
        most = caps.most(rooms, place) if kind.caps else kind.most
        options = []
        for count, its_cost, its_worth, remains in self._tables.choices(rest):
            top = self._tables.top(remains, cost - its_cost)
            if top >= 0 and its_worth + top >= worth and (kind is self._last) <= count <= most:
                # Between equals, a fair share for each kind gives a more natural army.
                unevenness = abs(count * (len(kinds) - place) - wanted)
                options.append((-its_worth - top, unevenness, count, its_cost, its_worth, remains))
        for _, _, count, its_cost, its_worth, remains in sorted(options):
            then = self._after(skips, rest, kind, count - (kind is self._last))
            rooms_then = caps.after(rooms, place, count, beyond_reach=1) if kind.caps else rooms
            if then.capped:
                then = self._after_caps(then, group, place, rooms_then)
            if min(then.margins) > 0:
                counts = self._choose(remains, rooms_then, cost - its_cost, worth - its_worth, then)
                if counts is not None:
                    counts[kind.id] = count
                    return counts
        self._failed[key] = worth
        self._tables.note_failure()
        return None

    def _after(self, skips: _Skips, rest: Rest, kind: Kind, count: int) -> _Skips:
        """The margins once `count` of this kind are bought within the limit.

        A late counter that is still to be chosen is charged at the price of the next kind, the least that it can cost.
        """
        group, place, wanted = rest[:3]
        kinds = self._tables.stocks[group].kinds
        if self._late[group] and place + 1 < len(kinds):
            last_to_come = any(k is self._last for k in kinds[place:])
            cheaper = self._plan.counts[group] - wanted + last_to_come
            margins = list(skips.margins)
            for skip, how_many in self._late[group]:
                margins[skip] -= (kinds[place + 1].cost - kind.cost) * max(0, how_many - cheaper - count)
            skips = _Skips(tuple(margins), *skips[1:])
        if count == kind.stock or kind.cost >= skips.cheapest_left:
            return skips
        return skips._replace(capped=(*skips.capped, kind)) if kind.caps else _left_over(skips, group, kind)

    def _after_caps(self, skips: _Skips, group: int, place: int, rooms: Rooms) -> _Skips:
        """Settle each kind that was left to its caps, as soon as one of them is full or none can fill up."""
        # The skips come before the last purchase, when its caps still had room for it.
        reopened = self._last.caps if self._last and self._plan.crossing == group else ()
        to_come = self._tables.all_caps[group].to_come[place]
        undecided = []
        for kind in skips.capped:
            may_fill = [rooms[n] for n in kind.caps if rooms[n] <= to_come[n] and n not in reopened]
            if kind.cost >= skips.cheapest_left or 0 in may_fill:
                continue
            if may_fill:
                undecided.append(kind)
            else:
                skips = _left_over(skips, group, kind)
        return _Skips(skips.margins, skips.cheapest_left, tuple(undecided))

    def _end_group(self, rest: Rest, cost: int, worth: int, skips: _Skips) -> dict[str, int] | None:
        group = rest[0]
        onward = self._tables.next_group(rest)
        if onward is None:
            return {}
        margins = tuple(SAFE if self._settled[n] <= group else m for n, m in enumerate(skips.margins))
        rooms = self._tables.all_caps[group + 1].start
        return self._choose(onward, rooms, cost, worth, _Skips(margins, self._cheapest_left[group + 1]))


def _left_over(skips: _Skips, group: int, kind: Kind) -> _Skips:
    margins = list(skips.margins)
    margins[group] -= skips.cheapest_left - kind.cost
    return _Skips(tuple(margins), kind.cost, skips.capped)
