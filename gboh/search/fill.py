"""The second half of the search: choose the counters for one plan at one exact cost, so that they allow its skips.

A group may be skipped only if the cheapest counter that it has left costs more than the points then in hand. Those
points are what is spare at the end plus what is bought late, after the skip, which at best is each group's cheapest
counters. So each skip has a margin, which a dear late counter or a cheap leftover eats into, and which must stay
above 0.

The tables lead the way. What they ignore is checked here: every cap, and the margin of each skip.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Plan, PlannedSkip
from gboh.search.stock import NOTHING_LEFT, CounterStock, Rooms
from gboh.search.tables import NO_WAY, Amount, Rest, Tables

SAFE = 2 * NOTHING_LEFT  # the margin of a group that is never skipped for points
FAILURE_BYTES = 700


class Margins(NamedTuple):
    """The points by which each group's skip is still allowed."""

    by_group: tuple[int, ...]
    cheapest_left: int  # in the group being chosen, as far as is known
    capped: tuple[CounterStock, ...] = ()  # its kinds that are left over unless their caps fill up

    def leaving(self, group: int, kind: CounterStock) -> "Margins":
        """Lower a group's margin, since this kind is now the cheapest that it leaves over."""
        by_group = list(self.by_group)
        by_group[group] -= self.cheapest_left - kind.cost
        return Margins(tuple(by_group), kind.cost, self.capped)


class _Late(NamedTuple):
    """So many of one group's counters are bought after another group is skipped."""

    skipped: int
    counters: int


class _Count(NamedTuple):
    """A count to try for a kind. Sorted, the highest ceiling comes first."""

    minus_ceiling: int
    unevenness: int  # Between equals, a fair share for each kind gives a more natural army.
    copies: int
    extra: Amount
    remains: Rest


class Valued(NamedTuple):
    """The counts of some kinds, and what their values add up to."""

    value: int
    counts: tuple[tuple[str, int], ...] = ()


class Fill:
    """The choice of counters for a plan, kind by kind."""

    def __init__(
        self,
        tables: Tables,
        plan: Plan,
        skips: Sequence[PlannedSkip],
        last: CounterStock | None,
        spare: int,
        clock: Clock,
    ) -> None:
        """`last` is the counter that crosses the limit, and `spare` points are left without it."""
        self._tables, self._last = tables, last
        self._skips = Skips(tables, plan, skips, last, spare)
        self._whole = tables.whole(plan.shape, self._skips.use_up)
        self._account = Account(clock)
        self._out_of_reach: dict[tuple[Rest, Rooms, int, Margins], int] = {}  # the least worth sought in vain

    def find(self, cost: int, worth: int) -> dict[str, int] | None:
        """Find counts with exactly this cost and at least this worth, both above the tables' floor."""
        if self._tables.ceiling(self._whole, cost) < max(worth, 0):
            return None
        return self._choose(self._whole, self._tables.all_caps[0].start, cost, worth, self._skips.start)

    def most_valuable(self, cost: int, worth: int, values: Mapping[str, int]) -> Valued | None:
        """Find the counts with the most value by a second measure, among all that `find` could give."""
        tables = self._tables
        known: dict[tuple[Rest, Rooms, int, int, Margins], Valued | None] = {}

        def best(rest: Rest, rooms: Rooms, cost: int, worth: int, margins: Margins) -> Valued | None:
            if rest.place == len(tables.stocks[rest.group].kinds):
                if (onward := tables.next_group(rest)) is None:
                    return Valued(0)
                entering = self._skips.entering(margins, onward.group)
                return best(onward, tables.all_caps[onward.group].start, cost, worth, entering)
            state = rest, rooms, cost, max(worth, 0), margins
            if state not in known:
                self._account.hold(FAILURE_BYTES + WORD * (len(values) + 2 * len(rooms) + 3 * len(margins.by_group)))
                known[state] = max(each_count(*state), default=None)
            return known[state]

        def each_count(rest: Rest, rooms: Rooms, cost: int, worth: int, margins: Margins) -> Iterator[Valued]:
            kind, caps = tables.stocks[rest.group].kinds[rest.place], tables.all_caps[rest.group]
            for _, _, count, extra, remains in self._options(rest, rooms, cost, worth):
                then_rooms = caps.after(rooms, rest.place, count, beyond_reach=1) if kind.caps else rooms
                then_margins = self._skips.after(margins, rest, count, then_rooms)
                if then_margins and (
                    others := best(remains, then_rooms, cost - extra.cost, worth - extra.worth, then_margins)
                ):
                    yield Valued(others.value + count * values[kind.id], ((kind.id, count), *others.counts))

        if tables.ceiling(self._whole, cost) < max(worth, 0):
            return None
        return best(self._whole, tables.all_caps[0].start, cost, worth, self._skips.start)

    def _choose(self, rest: Rest, rooms: Rooms, cost: int, worth: int, margins: Margins) -> dict[str, int] | None:
        """Choose the count of the next kind, and then of all the others."""
        kinds, caps = self._tables.stocks[rest.group].kinds, self._tables.all_caps[rest.group]
        if rest.place == len(kinds):
            return self._choose_next_group(rest, cost, worth, margins)
        kind, worth, state = kinds[rest.place], max(worth, 0), (rest, rooms, cost, margins)
        if worth >= self._out_of_reach.get(state, worth + 1):
            return None
        # Every choice but those of the army found is remembered as a failure.
        self._account.hold(FAILURE_BYTES + WORD * (2 * len(rooms) + 3 * len(margins.by_group) + len(margins.capped)))
        for _, _, count, extra, remains in self._options(rest, rooms, cost, worth):
            then_rooms = caps.after(rooms, rest.place, count, beyond_reach=1) if kind.caps else rooms
            if then_margins := self._skips.after(margins, rest, count, then_rooms):
                counts = self._choose(remains, then_rooms, cost - extra.cost, worth - extra.worth, then_margins)
                if counts is not None:
                    counts[kind.id] = count
                    return counts
        self._out_of_reach[state] = worth
        self._tables.note_failure()
        return None

    def _options(self, rest: Rest, rooms: Rooms, cost: int, worth: int) -> list[_Count]:
        """List the counts of the next kind with which, by the tables, the cost and the worth can be reached."""
        kinds = self._tables.stocks[rest.group].kinds
        kind, kinds_left = kinds[rest.place], len(kinds) - rest.place
        least = 1 if kind is self._last else 0
        most = self._tables.all_caps[rest.group].most(rooms, rest.place) if kind.caps else kind.most
        options = []
        for count, extra, remains in self._tables.choices(rest):
            if least <= count <= most:
                ceiling = self._tables.ceiling(remains, cost - extra.cost)
                if ceiling != NO_WAY and extra.worth + ceiling >= worth:
                    if_all_took_as_many = count * kinds_left
                    unevenness = abs(if_all_took_as_many - rest.wanted)
                    options.append(_Count(-(extra.worth + ceiling), unevenness, count, extra, remains))
        return sorted(options)

    def _choose_next_group(self, rest: Rest, cost: int, worth: int, margins: Margins) -> dict[str, int] | None:
        onward = self._tables.next_group(rest)
        if onward is None:
            return {}
        rooms = self._tables.all_caps[onward.group].start
        return self._choose(onward, rooms, cost, worth, self._skips.entering(margins, onward.group))


class Skips:
    """The skips of one plan, and how each choice changes their margins."""

    def __init__(
        self, tables: Tables, plan: Plan, skips: Sequence[PlannedSkip], last: CounterStock | None, spare: int
    ) -> None:
        """`last` is the counter that crosses the limit, and `spare` points are left without it."""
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
        """Give the margins once `count` of the next kind leave these rooms, or None if a skip is then barred."""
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
        """Take the rise in price to the next kind off the margins, for each late counter not yet chosen.

        The late counters are a group's cheapest, so any that is still to come costs at least as much as the next kind.
        """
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
