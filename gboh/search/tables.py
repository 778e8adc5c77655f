"""Knapsack tables: the most that so many counters of each group can be worth, at each exact cost.

Of the rule on skipping they know only which cheap kinds must be used up, and of many caps only some,
so they give an upper bound.
A table is a set of (cost, worth) pairs held as the bits of one integer, where adding a counter to every
pair is one shift. To keep the integers short, cost and worth count only what lies
above each group's floor.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from gboh.search.bounds import Worth
from gboh.search.caps import Caps, Rooms, tightest_caps
from gboh.search.clock import WORD, Account, Clock
from gboh.search.plans import Counts
from gboh.search.stock import Stock

ENTRY_BYTES = 400  # a table's key and its place in the dict
EXTRA_BYTES = 200  # the cost and worth of one count of one kind
BITS_A_BYTE = 7  # Python keeps 30 bits in 4 bytes, and the allocator leaves gaps.
WORKING_COPIES = 4  # of the longest table, while one is made or read
# The tables are multiplied by the ways in which their caps can stand, so they begin with few and grow at need.
FIRST_WAYS = 12
GROWTH = 4
FEW_FAILURES = 500

# For one group: how many counters it gets, and how many of its cheapest kinds must be used up.
Demand = tuple[int, int]
# What remains to be chosen: the group, the kind in it, what is still demanded of this group (two numbers)
# and of each later one, and the room in those of this group's caps that the tables follow.
Rest = tuple[int, int, int, int, tuple[Demand, ...], Rooms]


class TooLooseError(Exception):
    """The tables mislead so often that tighter ones are worth making."""


class Tables:
    def __init__(self, stocks: Sequence[Stock], worth: Worth, clock: Clock, tightness: int = 0) -> None:
        self.stocks = stocks
        self._worth, self._clock, self._tightness = worth, clock, tightness
        self._failures = 0
        self._account = Account(clock)
        for stock in stocks:
            counts = sum(max(0, kind.most - kind.least) + 1 for kind in stock.kinds)
            self._account.hold(counts * EXTRA_BYTES + 2 * WORD * len(stock.kinds) * len(stock.cap_rooms))
        self._caps = [tightest_caps(stock, FIRST_WAYS * GROWTH**tightness) for stock in stocks]
        self.all_caps = [Caps(stock, range(len(stock.cap_rooms))) for stock in stocks]
        self._known: dict[Rest, int] = {}
        self._entry_bytes = ENTRY_BYTES + WORD * (len(stocks) + max(len(caps.start) for caps in self._caps))
        self._longest = 0
        self._floors: list[tuple[int, int]] = []  # the least cost and worth of one more counter
        self._gains: list[list[int]] = []  # each group's counters beyond the bounds, best first
        self._extras: list[list[list[tuple[int, int]]]] = []  # by group, kind and count beyond its least
        self._wanted_worth = 0
        for stock in stocks:
            worths = [[worth(k.id, n) for n in range(k.least, max(k.least, k.most) + 1)] for k in stock.kinds]
            gains = sorted((b - a for row in worths for a, b in pairwise(row)), reverse=True)
            cost, gain = stock.kinds[0].cost if stock.kinds else 0, min(gains, default=0)
            self._wanted_worth += sum(row[0] for row in worths)
            self._floors.append((cost, gain))
            self._gains.append(gains)
            self._extras.append([
                [(n * (kind.cost - cost), total - row[0] - n * gain) for n, total in enumerate(row)]
                for kind, row in zip(stock.kinds, worths, strict=True)
            ])  # fmt: skip
        self._width = self._most_extra_worth() + 1
        self._make_room(self._width)
        self._row = (1 << self._width) - 1

    def whole(self, shape: Counts, use_up: Sequence[int] = ()) -> Rest:
        first, *later = zip_longest(shape, use_up, fillvalue=0)
        return (0, 0, *first, tuple(later), self._caps[0].start)

    def floor(self, shape: Counts) -> tuple[int, int]:
        """The cost and worth that every army of this shape has, and that the tables leave out."""
        cost, worth = 0, self._wanted_worth
        for stock, count, (each_cost, each_worth) in zip(self.stocks, shape, self._floors, strict=True):
            cost += stock.committed[0] + (count - stock.needed) * each_cost
            worth += (count - stock.needed) * each_worth
        return cost, worth

    def rough_worth(self, shape: Counts) -> int:
        """An upper bound that ignores cost, and needs no table."""
        parts = zip(self.stocks, shape, self._gains, strict=True)
        return self._wanted_worth + sum(sum(gains[: count - stock.needed]) for stock, count, gains in parts)

    def top(self, rest: Rest, cost: int) -> int:
        """The most worth above the floor at exactly this cost above the floor, or -1 if there is no way."""
        return (self._table(rest) >> cost * self._width & self._row).bit_length() - 1 if cost >= 0 else -1

    def choices(self, rest: Rest) -> Iterator[tuple[int, int, int, Rest]]:
        """Each count of the next kind, with its cost and worth above the floor, and what remains."""
        group, place, wanted, use_up, later, rooms = rest
        kind, caps = self.stocks[group].kinds[place], self._caps[group]
        most = min(caps.most(rooms, place) if kind.caps else kind.most, wanted)
        least, use_up = (kind.stock if use_up and not kind.caps else 0), max(0, use_up - 1)
        for count, (cost, worth) in zip(range(kind.least, most + 1), self._extras[group][place], strict=False):
            if count >= least:
                then = caps.after(rooms, place, count) if kind.caps else rooms
                yield count, cost, worth, (group, place + 1, wanted - count, use_up, later, then)

    def next_group(self, rest: Rest) -> Rest | None:
        group, *_, later, _ = rest
        return (group + 1, 0, *later[0], later[1:], self._caps[group + 1].start) if later else None

    def note_failure(self) -> None:
        """Hear that a choice led nowhere. Raises TooLooseError once that has cost more than the tables did."""
        self._failures += 1
        if self._failures > FEW_FAILURES + len(self._known):
            self._failures = 0
            some_ignored = any(
                len(caps.start) < len(s.cap_rooms) for caps, s in zip(self._caps, self.stocks, strict=True)
            )
            if some_ignored and self._account.could_grow(GROWTH):
                raise TooLooseError

    def tighter(self) -> "Tables":
        """Empty tables that follow more caps. Their floors are the same, and the bounds of these stay true."""
        return Tables(self.stocks, self._worth, self._clock, self._tightness + 1)

    def _table(self, rest: Rest) -> int:
        bits = self._known.get(rest)
        if bits is not None:
            return bits
        bits = 0
        if rest[1] < len(self.stocks[rest[0]].kinds):
            for _, cost, worth, remains in self.choices(rest):
                if part := self._table(remains):
                    shift = cost * self._width + worth
                    if part.bit_length() + shift > self._longest:
                        self._make_room(part.bit_length() + shift)
                    bits |= part << shift
        elif rest[2] == 0:
            onward = self.next_group(rest)
            bits = self._table(onward) if onward else 1
        self._known[rest] = bits
        self._account.hold(self._entry_bytes + bits.bit_length() // BITS_A_BYTE)
        return bits

    def _make_room(self, length: int) -> None:
        """Booked beforehand, since at large prices one table alone can pass the limit."""
        self._account.hold(WORKING_COPIES * (length - self._longest) // BITS_A_BYTE)
        self._longest = length

    def _most_extra_worth(self) -> int:
        """Neither more than all counters together have, nor more than the budget buys at the best rate."""
        total = at_best_rate = 0
        for stock, extras in zip(self.stocks, self._extras, strict=True):
            for kind, row in zip(stock.kinds, extras, strict=True):
                total += row[-1][1]
                if len(row) > 1:
                    at_best_rate = max(at_best_rate, stock.budget * row[1][1] // kind.cost)
        return min(total, at_best_rate)
