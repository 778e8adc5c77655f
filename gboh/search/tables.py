"""Knapsack tables: the most that so many counters of each group can be worth, at each exact cost.

Of the rule on skipping they know only which cheap kinds must be used up, and of many caps only some,
so what they give is a ceiling.

A table is a set of (cost, worth) pairs, held as the bits of one integer: a row of bits for each cost, and in it a bit
for each worth. To add a counter to every pair is then one shift. To keep the integers short, cost and worth count
only what lies above a floor, which every army of one shape has.
"""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from gboh.search.bounds import Worth
from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Counts
from gboh.search.stock import Caps, Rooms, Stock, tightest_caps

ENTRY_BYTES = 400  # a table's key and its place in the dict
EXTRA_BYTES = 300  # the cost and worth of one count of one kind
BITS_A_BYTE = 7  # Python keeps 30 bits in 4 bytes, and the allocator leaves gaps.
WORKING_COPIES = 4  # of the longest table, while one is made or read
# The tables are multiplied by the ways in which their caps can stand, so they begin with few and grow at need.
FIRST_WAYS = 12
GROWTH = 4
FEW_FAILURES = 500
FEW_TABLES = 500

NO_WAY = -1  # the ceiling at a cost that no choice of counters has
ONLY_NOTHING = 1  # the table whose one pair is no cost and no worth


class Amount(NamedTuple):
    cost: int
    worth: int


class Demand(NamedTuple):
    """What is asked of one group."""

    wanted: int  # counters
    use_up: int  # how many of its cheapest kinds must be used up


class Rest(NamedTuple):
    """What remains to be chosen of an army. Each such remainder has its own table."""

    group: int
    place: int  # of the next kind in that group, cheapest first
    wanted: int  # with `use_up`, what is left of that group's demand
    use_up: int
    later: tuple[Demand, ...]  # one for each later group
    rooms: Rooms  # in those of the group's caps that the tables follow


class TooLooseError(Exception):
    """The tables mislead so often that tighter tables are worth making."""


class GroupTable:
    """One group's costs and worths, split into a floor and the extras above it."""

    def __init__(self, stock: Stock, worth: Worth) -> None:
        self.stock = stock
        worths = [[worth(k.id, n) for n in range(k.least, max(k.least, k.most) + 1)] for k in stock.kinds]
        # What each counter would cost and add, of those that the bounds allow but do not need.
        rows = zip(stock.kinds, worths, strict=True)
        self.gains = [(kind.cost, more - less) for kind, row in rows for less, more in pairwise(row)]
        self._best_first = sorted([gain for _, gain in self.gains], reverse=True)
        # The floor: the counters that the bounds need, and for each other one the least that it can cost and be worth.
        self.needed = Amount(stock.committed[0], sum(row[0] for row in worths))
        self.each = each = Amount(stock.kinds[0].cost if stock.kinds else 0, min(self._best_first, default=0))
        # By kind, and by count beyond its least.
        self.extras = [
            [Amount(n * (kind.cost - each.cost), total - row[0] - n * each.worth) for n, total in enumerate(row)]
            for kind, row in zip(stock.kinds, worths, strict=True)
        ]
        # For each kind, the most counters that the dearer ones can give.
        self.to_come = [0] * len(stock.kinds)
        for place in reversed(range(1, len(stock.kinds))):
            self.to_come[place - 1] = self.to_come[place] + stock.kinds[place].most

    def rough_ceiling(self, count: int) -> int:
        return self.needed.worth + sum(self._best_first[: count - self.stock.needed])


class Tables:
    """The tables of a search, each made when it is first read."""

    def __init__(self, stocks: Sequence[Stock], worth: Worth, clock: Clock, tightness: int = 0) -> None:
        self.stocks = stocks
        self._worth, self._clock, self._tightness = worth, clock, tightness
        self._failures = 0
        self._account = Account(clock)
        for stock in stocks:
            counts = sum(max(0, kind.most - kind.least) + 1 for kind in stock.kinds)
            self._account.hold(counts * EXTRA_BYTES + 2 * WORD * len(stock.kinds) * len(stock.cap_rooms))
        self.groups = [GroupTable(stock, worth) for stock in stocks]
        self._caps = [tightest_caps(stock, FIRST_WAYS * GROWTH**tightness) for stock in stocks]
        self.all_caps = [Caps(stock, range(len(stock.cap_rooms))) for stock in stocks]
        self._known: dict[Rest, int] = {}
        self._entry_bytes = ENTRY_BYTES + WORD * (len(stocks) + max(len(caps.start) for caps in self._caps))
        self._longest = 0
        self._width = self._most_extra_worth() + 1  # of a row
        self._make_room(self._width)
        self._row = (1 << self._width) - 1

    def whole(self, shape: Counts, use_up: Sequence[int] = ()) -> Rest:
        """What remains before anything is chosen."""
        return self._start(0, tuple(Demand(*pair) for pair in zip_longest(shape, use_up, fillvalue=0)))

    def next_group(self, rest: Rest) -> Rest | None:
        return self._start(rest.group + 1, rest.later) if rest.later else None

    def floor(self, shape: Counts) -> Amount:
        """The cost and worth that every army of this shape has, and that the tables leave out."""
        cost = worth = 0
        for group, count in zip(self.groups, shape, strict=True):
            others = count - group.stock.needed
            cost += group.needed.cost + others * group.each.cost
            worth += group.needed.worth + others * group.each.worth
        return Amount(cost, worth)

    def rough_ceiling(self, shape: Counts) -> int:
        """A ceiling on the whole worth, floor included, that ignores cost and needs no table."""
        return sum(map(GroupTable.rough_ceiling, self.groups, shape))

    def ceiling(self, rest: Rest, cost: int) -> int:
        """The most worth above the floor at exactly this cost above the floor, or NO_WAY."""
        if cost < 0:
            return NO_WAY
        worths = (self._table(rest) >> cost * self._width) & self._row
        return worths.bit_length() - 1 if worths else NO_WAY

    def ceilings(self, shape: Counts, costs: Sequence[int], use_up: Sequence[int] = ()) -> dict[int, int]:
        """The most that a shape is worth, floor included, at each of these costs that it can have."""
        floor, table = self.floor(shape), self._table(self.whole(shape, use_up)) if costs else 0
        ceilings = {}
        for cost in costs:
            if cost >= floor.cost and (worths := (table >> (cost - floor.cost) * self._width) & self._row):
                ceilings[cost] = floor.worth + worths.bit_length() - 1
        return ceilings

    def choices(self, rest: Rest) -> list[tuple[int, Amount, Rest]]:
        """Each count of the next kind, with its cost and worth above the floor, and what then remains."""
        group, place, wanted, use_up, later, rooms = rest
        amounts, caps = self.groups[group], self._caps[group]
        kind, extras = amounts.stock.kinds[place], amounts.extras[place]
        # A kind under a cap can be used up by buying others.
        must_take_all = use_up and not kind.caps
        least = max(kind.stock if must_take_all else 0, kind.least, wanted - amounts.to_come[place])
        most = min(caps.most(rooms, place) if kind.caps else kind.most, wanted)
        then_use_up = use_up - 1 if use_up else 0
        choices = []
        for count in range(least, most + 1):
            then_rooms = caps.after(rooms, place, count) if kind.caps else rooms
            remains = Rest(group, place + 1, wanted - count, then_use_up, later, then_rooms)
            choices.append((count, extras[count - kind.least], remains))
        return choices

    def note_failure(self) -> None:
        """Count a choice that led nowhere. Raises TooLooseError once those have cost more than the tables."""
        self._failures += 1
        if self._failures > FEW_FAILURES + len(self._known):
            self._failures = 0
            if self._ignore_some_caps() and self._account.could_grow(GROWTH):
                raise TooLooseError

    def tighter(self) -> "Tables":
        """Empty tables that follow more caps. The floors are the same, and the ceilings given so far stay true."""
        return Tables(self.stocks, self._worth, self._clock, self._tightness + 1)

    def _ignore_some_caps(self) -> bool:
        return any(len(some.start) < len(every.start) for some, every in zip(self._caps, self.all_caps, strict=True))

    def _start(self, group: int, demands: tuple[Demand, ...]) -> Rest:
        own = demands[0]
        return Rest(group, 0, own.wanted, own.use_up, demands[1:], self._caps[group].start)

    def _table(self, rest: Rest) -> int:
        bits = self._known.get(rest)
        if bits is None:
            bits = 0
            for shift, part in self._parts(rest):
                if part:
                    if part.bit_length() + shift > self._longest:
                        self._make_room(part.bit_length() + shift)
                    bits |= part << shift
            self._known[rest] = bits
            self._account.hold(self._entry_bytes + bits.bit_length() // BITS_A_BYTE)
        return bits

    def _parts(self, rest: Rest) -> list[tuple[int, int]]:
        """List the tables that make up this table, each after the shift that adds a cost and a worth to it."""
        if rest.place == len(self.stocks[rest.group].kinds):
            onward = self.next_group(rest)
            return [] if rest.wanted else [(0, self._table(onward) if onward else ONLY_NOTHING)]
        if not rest.place and len(self._known) > FEW_TABLES and (onward := self.next_group(rest)):
            # A group's own table is the same whatever follows, which pays once there are many shapes.
            own, later, parts = self._table(rest._replace(later=())), self._table(onward), []
            while own:
                best_of_row = own.bit_length() - 1
                parts.append((best_of_row, later))
                own &= (1 << best_of_row - best_of_row % self._width) - 1
            return parts
        return [(extra.cost * self._width + extra.worth, self._table(then)) for _, extra, then in self.choices(rest)]

    def _make_room(self, length: int) -> None:
        """Book the memory for a longer table beforehand, since at large prices one alone can pass the limit."""
        self._account.hold(WORKING_COPIES * (length - self._longest) // BITS_A_BYTE)
        self._longest = length

    def _most_extra_worth(self) -> int:
        """Bound the worth above the floor: by all counters together, and by the budget at the best rate."""
        total = at_best_rate = 0
        for group in self.groups:
            for kind, by_count in zip(group.stock.kinds, group.extras, strict=True):
                total += by_count[-1].worth
                if len(by_count) > 1:
                    at_best_rate = max(at_best_rate, group.stock.budget * by_count[1].worth // kind.cost)
        return min(total, at_best_rate)
