"""One group's counters as a search sees them: what may still be bought, and what that can cost."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations
from operator import add
from typing import NamedTuple

from gboh.rules.buying import Basket, Offer
from gboh.rules.nation import Cap
from gboh.search.bounds import Bounds

NOTHING_LEFT = 10**9  # stands for the price of the cheapest counter in a group that is used up


class Kind(NamedTuple):
    id: str
    cost: int
    stock: int  # what its Max still has room for
    least: int  # how many more the bounds need
    most: int  # how many more the bounds and the rules allow
    caps: tuple[int, ...]  # indexes into the stock's cap_rooms


class Stock:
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

    def _kind(self, offer: Offer, basket: Basket, bounds: Bounds, caps: list[Cap]) -> Kind:
        have = basket.counts[offer.id]
        least, most = bounds.of(offer.id, offer.max)
        most = min(most - have, basket.stock(offer), self.budget // offer.cost)
        its_caps = tuple(n for n, cap in enumerate(caps) if offer.id in cap.counters)
        return Kind(offer.id, offer.cost, offer.max - have, max(0, least - have), max(0, most), its_caps)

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


def _overlap_in_part(caps: list[Cap]) -> bool:
    """Whether any two are neither apart nor nested."""
    sets = [set(cap.counters) for cap in caps]
    return any(a & b and not (a <= b or b <= a) for a, b in combinations(sets, 2))
