"""Whether the counters that a fill chooses allow the skips of its plan.

A group may be skipped only if the cheapest counter that it has left costs more than the points then in hand. Those
points are what is spare at the end plus what is bought late, after the skip, which at best is each group's cheapest
counters. So each skip has a margin, which a dear late counter or a cheap leftover eats into, and which must stay
above 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

from gboh.search.caps import Rooms
from gboh.search.plans import Plan, PlannedSkip
from gboh.search.stock import NOTHING_LEFT, Kind
from gboh.search.tables import Rest, Tables

SAFE = 2 * NOTHING_LEFT  # the margin of a group that is never skipped for points


class Margins(NamedTuple):
    by_group: tuple[int, ...]
    cheapest_left: int  # in the group being chosen, as far as is known
    capped: tuple[Kind, ...] = ()  # its kinds that are left over unless their caps fill up

    def leaving(self, group: int, kind: Kind) -> "Margins":
        """With a new cheapest leftover in the group being chosen."""
        by_group = list(self.by_group)
        by_group[group] -= self.cheapest_left - kind.cost
        return Margins(tuple(by_group), kind.cost, self.capped)


class _Late(NamedTuple):
    """So many of one group's counters are bought after another group is skipped."""

    skipped: int
    counters: int


class Skips:
    """The skips of one plan, and how each choice changes their margins."""

    def __init__(self, tables: Tables, plan: Plan, skips: Sequence[PlannedSkip], last: Kind | None, spare: int) -> None:
        """`last` crosses the limit, and `spare` points are left without it."""
        self._tables, self._plan, self._last = tables, plan, last
        self._last_place = (
            0 if last is None or plan.crossing is None else tables.stocks[plan.crossing].kinds.index(last)
        )
        self._late: list[list[_Late]] = [[] for _ in plan.counts]  # by the group that buys
        self._settled_by = [0] * len(plan.counts)  # the last group that can change each margin
        self._cheapest_left = [0] * len(plan.counts)  # A group that is never skipped may leave anything over.
        self.use_up = [0] * len(plan.counts)  # how many of each group's kinds would surely be affordable at its skip
        by_group = [SAFE] * len(plan.counts)
        for skip in skips:
            by_group[skip.group] = self._add(skip, spare)
        self.start = Margins(tuple(by_group), self._cheapest_left[0])

    def after(self, margins: Margins, rest: Rest, count: int, rooms: Rooms) -> Margins | None:
        """The margins once `count` of the next kind leave these rooms, or None if a skip is then impossible."""
        kind = self._tables.stocks[rest.group].kinds[rest.place]
        if self._late[rest.group]:
            margins = self._charge_late(margins, rest, count)
        within_limit = count - 1 if kind is self._last else count
        if within_limit < kind.stock and kind.cost < margins.cheapest_left:
            if kind.caps:
                margins = margins._replace(capped=(*margins.capped, kind))
            else:
                margins = margins.leaving(rest.group, kind)
        if margins.capped:
            margins = self._settle_capped(margins, rest, rooms)
        return margins if min(margins.by_group) > 0 else None

    def entering(self, margins: Margins, group: int) -> Margins:
        """Forget the margins that can no longer change, so that more choices lead to the same ones."""
        by_group = (SAFE if self._settled_by[n] < group else margin for n, margin in enumerate(margins.by_group))
        return Margins(tuple(by_group), self._cheapest_left[group])

    def _add(self, skip: PlannedSkip, spare: int) -> int:
        """Take note of a skip. Its margin begins with each late counter at the lowest price in its group."""
        stocks, margin = self._tables.stocks, skip.cheapest_left - spare
        self.use_up[skip.group] = sum(kind.cost <= spare + skip.least_late for kind in stocks[skip.group].kinds)
        self._cheapest_left[skip.group] = skip.cheapest_left
        self._settled_by[skip.group] = max([skip.group, *skip.late])
        for group, counters in skip.late.items():
            self._late[group].append(_Late(skip.group, counters))
            margin -= counters * stocks[group].kinds[0].cost
        return margin

    def _charge_late(self, margins: Margins, rest: Rest, count: int) -> Margins:
        """The late counters are a group's cheapest. Those not chosen by now cost at least as much as the next kind."""
        kinds = self._tables.stocks[rest.group].kinds
        if rest.place + 1 == len(kinds):
            return margins
        last_to_come = self._plan.crossing == rest.group and self._last_place > rest.place
        to_come_within_limit = rest.wanted - count - (1 if last_to_come else 0)
        chosen = self._plan.counts[rest.group] - to_come_within_limit
        price_rise = kinds[rest.place + 1].cost - kinds[rest.place].cost
        by_group = list(margins.by_group)
        for late in self._late[rest.group]:
            by_group[late.skipped] -= price_rise * max(0, late.counters - chosen)
        return Margins(tuple(by_group), margins.cheapest_left, margins.capped)

    def _settle_capped(self, margins: Margins, rest: Rest, rooms: Rooms) -> Margins:
        """Settle each kind that was left to its caps, as soon as one of them is full or none can fill up."""
        # The skips come before the last purchase, when its caps still had room for it.
        reopened = self._last.caps if self._last and self._plan.crossing == rest.group else ()
        to_come = self._tables.all_caps[rest.group].to_come[rest.place]
        undecided = []
        for kind in margins.capped:
            rooms_that_may_fill = [rooms[n] for n in kind.caps if rooms[n] <= to_come[n] and n not in reopened]
            if kind.cost >= margins.cheapest_left or 0 in rooms_that_may_fill:
                continue
            if rooms_that_may_fill:
                undecided.append(kind)
            else:
                margins = margins.leaving(rest.group, kind)
        return Margins(margins.by_group, margins.cheapest_left, tuple(undecided))
