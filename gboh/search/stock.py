"""One group's counters as a search sees them: what may still be bought, and what that can cost."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations
from typing import NamedTuple

from gboh.rules.buying import Basket
from gboh.search.bounds import Bounds

NOTHING_LEFT = 10**9  # stands for the price of the cheapest counter in a group that is used up


class Kind(NamedTuple):
    id: str
    cost: int
    stock: int  # what its Max still has room for
    least: int  # how many more the bounds want
    most: int  # how many more the bounds and the rules allow
    caps: tuple[int, ...]  # indexes into the stock's cap_rooms


class Stock:
    def __init__(self, basket: Basket, group: str, bounds: Bounds) -> None:
        offers = basket.market.groups[group]
        caps = [cap for cap in basket.market.caps if any(offer.id in cap.counters for offer in offers)]
        self.cap_rooms = tuple(map(basket.cap_room, caps))
        self.budget = basket.market.band.high - basket.spent
        self.kinds: list[Kind] = []  # cheapest first
        for offer in offers:
            have = basket.counts[offer.id]
            least, most = bounds.of(offer.id, offer.max)
            most = max(0, min(most - have, basket.stock(offer), self.budget // offer.cost))
            its_caps = tuple(n for n, cap in enumerate(caps) if offer.id in cap.counters)
            self.kinds.append(Kind(offer.id, offer.cost, offer.max - have, max(0, least - have), most, its_caps))

        self.needed = sum(kind.least for kind in self.kinds)
        # The room in each cap, once the bounds has what it wants.
        self.spare_rooms = tuple(
            room - sum(kind.least for kind in self.kinds if n in kind.caps) for n, room in enumerate(self.cap_rooms)
        )
        self.possible = all(kind.least <= kind.most for kind in self.kinds) and min(self.spare_rooms, default=0) >= 0
        # The least and the most that n counters can cost, as lists indexed by n.
        self.cheapest = self._totals((kind.cost, kind.most) for kind in self.kinds)
        self.dearest = self._totals((kind.cost, kind.most) for kind in reversed(self.kinds))
        wanted = sum(kind.cost * kind.least for kind in self.kinds)
        extra = self._totals((kind.cost, kind.most - kind.least) for kind in self.kinds)
        # The least that the group costs in the end, once it has n counters and all that the bounds want.
        self.committed = [wanted] * self.needed + [wanted + cost for cost in extra]

        sets = [set(cap.counters) for cap in caps]
        tangled = any(a & b and not (a <= b or b <= a) for a, b in combinations(sets, 2))
        to_use_up = list(accumulate(self._surely_needed() if tangled else self._fewest_to_use_up()))
        free = [0 if kind.caps else kind.least for kind in self.kinds]
        all_free = sum(free)
        # For each kind, the purchases that use it and all cheaper ones up, and bring the dearer ones wanted.
        self._to_pass = [count + all_free - so_far for count, so_far in zip(to_use_up, accumulate(free), strict=True)]
        self._to_use_up = to_use_up
        self._surely_used_up = sum(kind.stock for kind in self.kinds) if tangled else max(to_use_up, default=0)
        self.capacity = min(len(self.cheapest) - 1, len(self.committed) - 1, self._surely_used_up)
        self._always_left = next((kind.cost for kind in self.kinds if self._stays(kind)), NOTHING_LEFT)

    def used_up(self, count: int) -> bool:
        """Whether any `count` purchases leave nothing available."""
        return count >= self._surely_used_up

    def cheapest_left(self, count: int, crosses: bool) -> int:
        """The most that the cheapest counter still available can cost, after `count` purchases.

        They are all that the group gets, unless it also gives the last counter, which `crosses` the limit.
        """
        gone = min(bisect_right(self._to_use_up, count), bisect_right(self._to_pass, count + crosses))
        return min(self._always_left, self.kinds[gone].cost if gone < len(self.kinds) else NOTHING_LEFT)

    def cheapest_few(self, few: int, count: int) -> int:
        """The least that the `few` cheapest cost, when the group has `count` counters and all that is wanted."""
        total, extra = 0, count - self.needed
        for kind in self.kinds:
            more = min(kind.most - kind.least, extra)
            taken = min(few, kind.least + more)
            total, few, extra = total + taken * kind.cost, few - taken, extra - more
            if not few:
                break
        return total

    def _totals(self, runs: Iterable[tuple[int, int]]) -> list[int]:
        longest = self.budget // self.kinds[0].cost if self.kinds else 0
        costs: list[int] = []
        for cost, count in runs:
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
        """A safe underestimate of the same, for caps that overlap in part.

        A kind counts only if no purchase that helps to use it up has helped with a cheaper one.
        """
        counted: set[str] = set()
        for kind in self.kinds:
            helpers = {kind.id, *(other.id for other in self.kinds if not set(other.caps).isdisjoint(kind.caps))}
            if counted & helpers:
                yield 0
            else:
                counted |= helpers
                yield min([kind.stock, *(self.cap_rooms[n] for n in kind.caps)])

    def _stays(self, kind: Kind) -> bool:
        """Whether it stays available whatever is bought within the bounds."""
        return kind.most < kind.stock and all(
            sum(other.most for other in self.kinds if n in other.caps) < self.cap_rooms[n] for n in kind.caps
        )
