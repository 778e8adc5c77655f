"""The legal Infantry or Mounted that are only a few counters away from those of an army."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping
from functools import cached_property

from gboh.rules.buying import Buyer, Market
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Clock
from gboh.search.fill import Valued
from gboh.search.plans import Near
from gboh.search.troops import Record, TroopSearch


class Nearby(TroopSearch):
    """A search for likeness to an army, within so many changes. A change is one counter dropped or added."""

    def __init__(
        self,
        market: Market,
        have: Tally[str],
        bounds: Bounds,
        values: Mapping[str, int],
        reach: int,
        clock: Clock,
    ) -> None:
        limits = {id_: bounds.of(id_, offer.max) for id_, offer in market.offers.items()}
        box = Bounds(
            {id_: max(have[id_] - reach, least) for id_, (least, _) in limits.items()},
            {id_: min(have[id_] + reach, most) for id_, (_, most) in limits.items()},
        )
        super().__init__(Buyer(market), clock, box, likeness(have))
        self._size, self._values, self._reach = have.total(), values, reach
        self._near = Near(tuple(sum(have[kind.id] for kind in stock.kinds) for stock in self._stocks), reach)
        self._valued: dict[tuple[int, int], Valued | None] = {}

    @cached_property
    def fewest_changes(self) -> dict[int, int]:
        """For each amount that might be spent within reach, a number of changes that is surely needed."""
        ceilings = self._ceilings(self._band, self._size - self._reach)
        return {spend: self._size - ceiling for spend, ceiling in ceilings.items()}

    def most_valuable(self, spend: int, changes: int) -> Valued | None:
        """Of those that spend exactly this after no more than so many changes, the one with the most value."""
        if (spend, changes) not in self._valued:
            self._valued[spend, changes] = max(self._by_plan(spend, self._size - changes), default=None)
        return self._valued[spend, changes]

    def _by_plan(self, spend: int, least_worth: int) -> Iterator[Valued]:
        for plan, _, _ in self._leads(range(spend, spend + 1), Record(least_worth)):
            floor = self._tables.floor(plan.shape)
            for _, fill in self._fills(plan, spend):
                if found := fill.most_valuable(spend - floor.cost, least_worth - floor.worth, self._values):
                    yield found
