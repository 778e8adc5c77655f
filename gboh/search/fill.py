"""The second half of the search: choose the counters for one plan at one exact cost.

The tables lead the way. What they ignore is checked here: every cap, and the margin of each skip.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gboh.search.caps import Rooms
from gboh.search.clock import WORD, Account, Clock
from gboh.search.margins import Margins, Skips
from gboh.search.plans import Plan, PlannedSkip
from gboh.search.stock import Kind
from gboh.search.tables import NO_WAY, Amount, Rest, Tables

FAILURE_BYTES = 700


class _Option(NamedTuple):
    """One count of one kind. Sorted, the highest ceiling comes first."""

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
    def __init__(
        self, tables: Tables, plan: Plan, skips: Sequence[PlannedSkip], last: Kind | None, spare: int, clock: Clock
    ) -> None:
        """`last` crosses the limit, and `spare` points are left without it."""
        self._tables, self._last = tables, last
        self._skips = Skips(tables, plan, skips, last, spare)
        self._whole = tables.whole(plan.shape, self._skips.use_up)
        self._account = Account(clock)
        self._out_of_reach: dict[tuple[Rest, Rooms, int, Margins], int] = {}  # the least worth sought in vain

    def find(self, cost: int, worth: int) -> dict[str, int] | None:
        """Counts with exactly this cost and at least this worth, both above the tables' floor."""
        if self._tables.ceiling(self._whole, cost) < max(worth, 0):
            return None
        return self._choose(self._whole, self._tables.all_caps[0].start, cost, worth, self._skips.start)

    def most_valuable(self, cost: int, worth: int, values: Mapping[str, int]) -> Valued | None:
        """Of all the counts that `find` could give, those whose counters have the most value by a second measure."""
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

    def _options(self, rest: Rest, rooms: Rooms, cost: int, worth: int) -> list[_Option]:
        """The counts of the next kind with which, by the tables, the cost and the worth can be reached."""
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
                    options.append(_Option(-(extra.worth + ceiling), unevenness, count, extra, remains))
        return sorted(options)

    def _choose_next_group(self, rest: Rest, cost: int, worth: int, margins: Margins) -> dict[str, int] | None:
        onward = self._tables.next_group(rest)
        if onward is None:
            return {}
        rooms = self._tables.all_caps[onward.group].start
        return self._choose(onward, rooms, cost, worth, self._skips.entering(margins, onward.group))
