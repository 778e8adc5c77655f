"""A group's counters as a search sees them: what may still be bought, what that can cost, and the room in caps."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations
from operator import add
from typing import NamedTuple

from gboh.rules.buying import Basket, Offer
from gboh.rules.nation import Cap
from gboh.search.bounds import Bounds

NOTHING_LEFT = 10**9  # stands for the price of the cheapest counter in a group that is used up
# One number a cap. What the bounds need is set aside from the start, so no choice can crowd it out.
Rooms = tuple[int, ...]


class CounterStock(NamedTuple):
    """What may still be bought of one kind of counter."""

    id: str
    cost: int
    stock: int  # what its Max still has room for
    least: int  # how many more the bounds need
    most: int  # how many more the bounds and the rules allow
    caps: tuple[int, ...]  # indexes into the stock's cap_rooms


class Stock:
    """What may still be bought of a group, with bounds on what any number of its counters can cost."""

    def __init__(self, basket: Basket, group: str, bounds: Bounds) -> None:
        offers = basket.market.groups[group]
        caps = [cap for cap in basket.market.caps if any(offer.id in cap.counters for offer in offers)]
        self.cap_rooms = tuple(map(basket.cap_room, caps))
        self.budget = basket.market.band.high - basket.spent
        self.kinds = [self._kind(offer, basket, bounds, caps) for offer in offers]  # cheapest first
        self.needed = sum(kind.least for kind in self.kinds)
        # The room in each cap, once the counters that the bounds need are bought.
        self.spare_rooms = tuple(
            room - sum(kind.least for kind in self.kinds if n in kind.caps) for n, room in enumerate(self.cap_rooms)
        )
        self.possible = all(kind.least <= kind.most for kind in self.kinds) and min(self.spare_rooms, default=0) >= 0

        # The least and the most that n counters can cost, as lists indexed by n.
        self.cheapest = self._totals((kind.cost, kind.most) for kind in self.kinds)
        self.dearest = self._totals((kind.cost, kind.most) for kind in reversed(self.kinds))
        self.lowest_price = next((kind.cost for kind in self.kinds if kind.most), NOTHING_LEFT)
        # The least that the group costs in the end, once it has n counters and all that the bounds need.
        self.committed = self._commitments() if self.needed else self.cheapest

        tangled = _overlap_in_part(caps)
        # For each kind, the purchases that use it and all cheaper ones up.
        self._to_use_up = list(accumulate(self._surely_needed() if tangled else self._fewest_to_use_up()))
        # The same, with the dearer counters that the bounds need.
        self._to_pass = list(map(add, self._to_use_up, self._dearer_needed()))
        self._surely_used_up = sum(kind.stock for kind in self.kinds) if tangled else max(self._to_use_up, default=0)
        self.capacity = min(len(self.cheapest) - 1, len(self.committed) - 1, self._surely_used_up)
        self._always_left = next((kind.cost for kind in self.kinds if self._stays(kind)), NOTHING_LEFT)
        self._cheapest_left: dict[tuple[int, bool], int] = {}

    def used_up(self, count: int) -> bool:
        """Whether any `count` purchases leave nothing available."""
        return count >= self._surely_used_up

    def cheapest_left(self, count: int, crosses: bool) -> int:
        """The most that the cheapest counter still available can cost, after `count` purchases.

        They are all that the group gets, unless it also gives the last counter, which `crosses` the limit.
        """
        price = self._cheapest_left.get((count, crosses))
        if price is None:
            gets = count + 1 if crosses else count
            gone = min(bisect_right(self._to_use_up, count), bisect_right(self._to_pass, gets))
            first_left = self.kinds[gone].cost if gone < len(self.kinds) else NOTHING_LEFT
            price = self._cheapest_left[count, crosses] = min(self._always_left, first_left)
        return price

    def cheapest_few(self, few: int, count: int) -> int:
        """The least that the `few` cheapest cost, when the group has `count` counters and all that the bounds need."""
        total, extra = 0, count - self.needed
        for kind in self.kinds:
            more = min(kind.most - kind.least, extra)
            taken = min(few, kind.least + more)
            total, few, extra = total + taken * kind.cost, few - taken, extra - more
            if not few:
                break
        return total

    def _kind(self, offer: Offer, basket: Basket, bounds: Bounds, caps: list[Cap]) -> CounterStock:
        have = basket.counts[offer.id]
        least, most = bounds.of(offer.id, offer.max)
        most = min(most - have, basket.stock(offer), self.budget // offer.cost)
        its_caps = tuple(n for n, cap in enumerate(caps) if offer.id in cap.counters)
        return CounterStock(offer.id, offer.cost, offer.max - have, max(0, least - have), max(0, most), its_caps)

    def _commitments(self) -> list[int]:
        needed_cost = sum(kind.cost * kind.least for kind in self.kinds)
        others = self._totals((kind.cost, kind.most - kind.least) for kind in self.kinds)
        return [needed_cost] * self.needed + [needed_cost + cost for cost in others]

    def _dearer_needed(self) -> list[int]:
        """For each kind, the dearer counters that the bounds need. Those under a cap may help to use it up instead."""
        uncapped = [0 if kind.caps else kind.least for kind in self.kinds]
        total = sum(uncapped)
        return [total - so_far for so_far in accumulate(uncapped)]

    def _totals(self, runs: Iterable[tuple[int, int]]) -> list[int]:
        """What the first 0, 1, 2 and more counters cost, from runs of a price and a count."""
        longest = self.budget // self.kinds[0].cost if self.kinds else 0
        costs: list[int] = []
        for cost, count in runs:
            if count > 0:
                costs += [cost] * min(count, longest - len(costs))
        return list(accumulate(costs, initial=0))

    def _fewest_to_use_up(self) -> Iterator[int]:
        """For each kind, the further purchases that it takes to make it unavailable.

        Caps that are apart or nested fill up after the same number of purchases in any order.
        """
        rooms = list(self.cap_rooms)
        for kind in self.kinds:
            count = min([kind.stock, *(rooms[n] for n in kind.caps)])
            for n in kind.caps:
                rooms[n] -= count
            yield count

    def _surely_needed(self) -> Iterator[int]:
        """Underestimate, for each kind, the purchases that make it unavailable, where caps overlap in part.

        A kind counts only if no purchase that helps to use it up has helped with a cheaper kind.
        """
        counted: set[str] = set()
        for kind in self.kinds:
            helpers = {kind.id, *(other.id for other in self.kinds if not set(other.caps).isdisjoint(kind.caps))}
            if counted & helpers:
                yield 0
            else:
                counted |= helpers
                yield min([kind.stock, *(self.cap_rooms[n] for n in kind.caps)])

    def _stays(self, kind: CounterStock) -> bool:
        """Tell whether a kind stays available whatever is bought within the bounds."""
        return kind.most < kind.stock and all(
            sum(other.most for other in self.kinds if n in other.caps) < self.cap_rooms[n] for n in kind.caps
        )


class Caps:
    """Follows the room in some of a group's caps while its kinds are chosen, cheapest first."""

    def __init__(self, stock: Stock, which: Iterable[int]) -> None:
        """`which` are the caps to follow, as indexes into the stock's `cap_rooms`."""
        self._kinds, self._which = stock.kinds, tuple(which)
        self.start: Rooms = tuple(stock.spare_rooms[n] for n in self._which)
        self._of_kind = [[at for at, n in enumerate(self._which) if n in kind.caps] for kind in stock.kinds]
        # After each kind, the most that the dearer ones can still take of each cap.
        self.to_come: list[Rooms] = []
        totals = [0] * len(self._which)
        for kind, its_caps in zip(reversed(self._kinds), reversed(self._of_kind), strict=True):
            self.to_come.append(tuple(totals))
            for at in its_caps:
                totals[at] += kind.most - kind.least
        self.to_come.reverse()

    def most(self, rooms: Rooms, place: int) -> int:
        """Give the most counters of the kind at `place` that there is room for."""
        kind = self._kinds[place]
        return min([kind.most, *(kind.least + rooms[at] for at in self._of_kind[place])])

    def after(self, rooms: Rooms, place: int, count: int, beyond_reach: int = 0) -> Rooms:
        """The rooms once `count` of this kind are taken.

        Room that the dearer kinds cannot use is forgotten, so that more choices lead to the same rooms.
        With `beyond_reach` at 1, a cap that can no longer fill up still differs from one that can.
        """
        then, beyond_needed = list(rooms), count - self._kinds[place].least
        for at in self._of_kind[place]:
            then[at] = min(then[at] - beyond_needed, self.to_come[place][at] + beyond_reach)
        return tuple(then)


def tightest_caps(stock: Stock, most_ways: int) -> Caps:
    """Choose the tightest cap, and as many more as keep the combinations of their rooms to `most_ways`."""
    chosen: list[int] = []
    ways = [1] * len(stock.kinds)
    for n in sorted(range(len(stock.spare_rooms)), key=stock.spare_rooms.__getitem__):
        with_it = [before * more for before, more in zip(ways, _room_counts(stock, n), strict=True)]
        if not chosen or max(with_it) <= max(most_ways, *ways):
            chosen.append(n)
            ways = with_it
    return Caps(stock, chosen)


def _overlap_in_part(caps: list[Cap]) -> bool:
    """Tell whether any two caps are neither apart nor nested."""
    sets = [set(cap.counters) for cap in caps]
    return any(a & b and not (a <= b or b <= a) for a, b in combinations(sets, 2))


def _room_counts(stock: Stock, cap: int) -> list[int]:
    """Count how many different rooms a cap can have after each kind."""
    takes = [kind.most - kind.least if cap in kind.caps else 0 for kind in stock.kinds]
    room, taken, to_come, ways = stock.spare_rooms[cap], 0, sum(takes), []
    for more in takes:
        taken, to_come = taken + more, to_come - more
        least_room, most_room = max(0, room - taken), min(room, to_come)
        ways.append(max(1, most_room - least_room + 1))
    return ways
