"""A list, a set of rules and the choice of Doctrine together fix every price and limit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from gboh.rules.army import Army
from gboh.rules.buying import Market, Offer
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Piece, entry_for, ratings
from gboh.rules.cycle import ANY_GROUP
from gboh.rules.nation import Nation
from gboh.rules.rout import Rout, death_points, rout_points, rout_ratio
from gboh.rules.ruleset import RULES_1996, Band, Rules
from gboh.rules.staff import LeaderPool


@dataclass(frozen=True)
class Terms:
    nation: Nation
    rules: Rules = RULES_1996
    doctrine: bool = False

    @cached_property
    def bands(self) -> Mapping[Category, Band]:
        return self.rules.bands(self.nation)

    @property
    def limits(self) -> dict[Category, int]:
        return {category: band.limit for category, band in self.bands.items()}

    @cached_property
    def limit(self) -> int:
        return sum(self.limits.values())

    @property
    def has_doctrine(self) -> bool:
        """Whether the list or the rules price any of its counters for Doctrine."""
        named = self.rules.doctrine_prices
        return self.nation.has_doctrine or any(entry_for(counter, named) for counter in self.counters.values())

    @property
    def every_way(self) -> list["Terms"]:
        """Without Doctrine, and with it if that changes a price."""
        return [replace(self, doctrine=doctrine) for doctrine in ([False, True] if self.has_doctrine else [False])]

    @cached_property
    def counters(self) -> Mapping[str, Counter]:
        """The combat counters, each with the price in force as its cost."""
        return {c.id: self._priced(c) for category in TROOPS for c in self.nation.troops(category).counters}

    @cached_property
    def pool(self) -> LeaderPool:
        leaders = {leader.id: self._priced_leader(leader) for leader in self.nation.leaders.counters}
        return LeaderPool(leaders, self.nation.leaders.caps, self.bands[Category.LEADERS], self.rules.elite)

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return {**self.counters, **self.pool.leaders}

    @cached_property
    def markets(self) -> Mapping[Category, Market]:
        return {category: self._market(category) for category in TROOPS}

    @cached_property
    def ratings(self) -> Mapping[str, Mapping[str, Any]]:
        return {id_: ratings(piece) for id_, piece in self.pieces.items()}

    def loss(self, id_: str) -> int:
        """What losing this counter or leader adds to the army's losses."""
        piece, rules = self.pieces[id_], self.rules.rout
        return rout_points(piece, rules) if isinstance(piece, Counter) else death_points(piece, rules)

    def rout(self, points: int, spent: int) -> Rout | None:
        ratio = rout_ratio(self.limit - spent, self.rules.rout)
        return None if ratio is None else Rout(points, ratio)

    def _market(self, category: Category) -> Market:
        troops = self.nation.troops(category)
        offers = {
            c.id: Offer(c.id, c.group if troops.cycle.runs else ANY_GROUP, self.counters[c.id].cost, c.max)
            for c in troops.counters
        }
        return Market(offers, troops.cycle, troops.caps, self.bands[category])

    def _priced(self, counter: Counter) -> Counter:
        cost = (entry_for(counter, self.rules.prices) or [counter.cost])[0]
        if self.doctrine:
            cost = entry_for(counter, self.rules.doctrine_prices) or counter.cost_doctrine or cost
        return counter if cost == counter.cost else replace(counter, cost=cost)

    def _priced_leader(self, leader: Leader) -> Leader:
        costs = entry_for(leader, self.rules.prices)
        if costs is None:
            return leader
        if len(costs) == 1:  # Elite Initiative then costs as much on top as it does in the list.
            costs = tuple(costs[0] + cost - leader.cost for cost in leader.costs)
        return replace(leader, costs=costs[: len(leader.costs)])


_shared = lru_cache(maxsize=64)(Terms)


def terms_of(army: Army, rules: Rules) -> Terms:
    """Armies of one nation share their terms, and with them all that the terms have worked out."""
    return _shared(army.nation, rules, army.doctrine)
