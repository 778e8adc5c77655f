"""A list, a set of rules, a size and the choice of Doctrine together fix every price and limit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from math import prod
from typing import Any

from gboh.rules.army import Army
from gboh.rules.buying import Market, Offer
from gboh.rules.counters import CAVALRY, CAVALRY_TYPES, TROOPS, Category, Counter, Leader, Piece, entry_for, ratings
from gboh.rules.cycle import ANY_GROUP
from gboh.rules.nation import Cap, Nation
from gboh.rules.prices import whole
from gboh.rules.rout import Rout, death_points, rout_points, rout_ratio
from gboh.rules.ruleset import RULES_1996, Band, Rules
from gboh.rules.staff import LeaderPool
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs

STEP = 5  # Limits are round numbers.


def scaled(limits: Mapping[Category, int], points: int, pool: LeaderPool) -> Mapping[Category, int]:
    """The nation's own split at this size. The troops share out whatever the leaders do not take."""
    foot, horse, leaders = (limits[category] for category in Category)
    if foot + horse + leaders == points:
        return limits
    leaders = _leaders_limit(_share(points, leaders, foot + horse + leaders), points, pool)
    infantry = _share(points - leaders, foot, foot + horse) if horse else points - leaders
    return dict(zip(Category, (infantry, points - leaders - infantry, leaders), strict=True))


def dearest_staff(pool: LeaderPool, commander: Leader) -> int:
    """The most that a commander's staff can cost, as far as his command of each role tells."""
    serving = [one for one in pool.leaders.values() if not one.serves or commander.id in one.serves]
    total = commander.cost
    for role, most in commander.commands.items():
        total += sum(sorted(one.cost for one in serving if one.role is role for _ in range(one.max))[::-1][:most])
    return total


def outward(wanted: int, most: int) -> Iterator[int]:
    """The round numbers up to `most`, nearest to `wanted` first."""
    return iter(sorted(range(0, most + STEP, STEP), key=lambda limit: abs(limit - wanted)))


def _share(amount: int, part: int, whole: int) -> int:
    return min(amount, STEP * ((2 * amount * part + STEP * whole) // (2 * STEP * whole))) if whole else 0


def _leaders_limit(share: int, points: int, pool: LeaderPool) -> int:
    """The limit nearest to the share under which every commander has a legal staff, or else as many as can.

    It pays for any commander, and grows no further than each can spend, so that the size does not by itself
    force a staff over or under its limit.
    """
    commanders, clock = pool.commanders, Clock()
    if not commanders:
        return share
    dearest = [dearest_staff(pool, commander) for commander in commanders]
    wanted = max(min(share, max(pool.band.limit, min(dearest))), *(commander.cost for commander in commanders))
    best, most_led = share, 0
    for limit in outward(wanted, min(max(dearest) + pool.band.tolerance, points - points % STEP)):
        trial = replace(pool, band=pool.band._replace(limit=limit))
        led = sum(bool(staffs(trial, clock, Bounds({commander.id: 1}))) for commander in commanders)
        if led == len(commanders):
            return limit
        if led > most_led:
            best, most_led = limit, led
    return best


@dataclass(frozen=True)
class Terms:
    nation: Nation
    rules: Rules = RULES_1996
    doctrine: bool = False
    points: int | None = None  # the size that an army names

    @property
    def size(self) -> int | None:
        """The points that each army has, or None if that is the nation's usual size."""
        size = self.rules.points or self.points
        return None if size == sum(self.rules.split(self.nation).values()) else size

    @cached_property
    def bands(self) -> Mapping[Category, Band]:
        limits, tolerances = self.rules.split(self.nation), self.rules.tolerances
        if self.size:
            limits = scaled(limits, self.size, self._pool(Band(limits[Category.LEADERS], tolerances[Category.LEADERS])))
        return {category: Band(limits[category], tolerances[category]) for category in Category}

    @property
    def limits(self) -> dict[Category, int]:
        return {category: band.limit for category, band in self.bands.items()}

    @cached_property
    def limit(self) -> int:
        return sum(self.limits.values())

    @property
    def has_doctrine(self) -> bool:
        """Whether the list or the rules price any of its counters for Doctrine."""
        return any(counter.cost_doctrine for counter in self.counters.values())

    @property
    def every_way(self) -> list["Terms"]:
        """These terms without Doctrine, and also with it if that changes a price."""
        return [replace(self, doctrine=doctrine) for doctrine in ([False, True] if self.has_doctrine else [False])]

    @cached_property
    def counters(self) -> Mapping[str, Counter]:
        """The combat counters, each with the price in force as its cost, and the Max of all the boxes."""
        return {c.id: self._in_force(c) for category in TROOPS for c in self.nation.troops(category).counters}

    @cached_property
    def pool(self) -> LeaderPool:
        return self._pool(self.bands[Category.LEADERS])

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return {**self.counters, **self.pool.leaders}

    @cached_property
    def markets(self) -> Mapping[Category, Market]:
        return {category: self._market(category) for category in TROOPS}

    @cached_property
    def ratings(self) -> Mapping[str, Mapping[str, Any]]:
        return {id_: ratings(piece) for id_, piece in self.pieces.items()}

    def caps(self, category: Category) -> tuple[Cap, ...]:
        boxes = self.rules.boxes if category in TROOPS else 1
        return tuple(Cap(cap.counters, cap.max * boxes) for cap in self.nation.section(category).caps)

    def rout_points_of(self, army: Army) -> int:
        """The Rout Points of an army's troops, whether it is legal or not."""
        return sum(self.loss(id_) for category in TROOPS for id_ in army.known(category))

    def loss(self, id_: str) -> int:
        """What losing this counter or leader adds to the army's losses."""
        piece, rules = self.pieces[id_], self.rules.rout
        return rout_points(piece, rules) if isinstance(piece, Counter) else death_points(piece, rules)

    def rout(self, points: int, spent: int) -> Rout | None:
        ratio = rout_ratio(self.limit - spent, self.rules.rout)
        return None if ratio is None else Rout(points, ratio)

    def _market(self, category: Category) -> Market:
        troops = self.nation.troops(category)
        counters = (self.counters[counter.id] for counter in troops.counters)
        offers = {c.id: Offer(c.id, c.group if troops.cycle.runs else ANY_GROUP, c.cost, c.max) for c in counters}
        return Market(offers, troops.cycle, self.caps(category), self.bands[category])

    def _pool(self, band: Band) -> LeaderPool:
        leaders = {one.id: _priced_leader(one, self.nation, self.rules) for one in self.nation.leaders.counters}
        return LeaderPool(leaders, self.caps(Category.LEADERS), band, self.rules.elite)

    def _in_force(self, counter: Counter) -> Counter:
        counter = _priced_counter(counter, self.nation, self.rules)
        cost, most = (self.doctrine and counter.cost_doctrine) or counter.cost, counter.max * self.rules.boxes
        return counter if (cost, most) == (counter.cost, counter.max) else replace(counter, cost=cost, max=most)


_shared = lru_cache(maxsize=64)(Terms)


def terms_of(army: Army, rules: Rules) -> Terms:
    """An army's terms. Armies of one nation share them, and so all that they have worked out."""
    return _shared(army.nation, rules, army.doctrine, army.points)


def _priced_counter(counter: Counter, nation: Nation, rules: Rules) -> Counter:
    """A counter at its price under the rules: by the formula's weights and then the percentages, or a fixed one."""
    cost, under_doctrine = counter.cost, counter.cost_doctrine
    if rules.formula and counter.by_formula:
        ratings = counter.type, counter.tq, counter.size, counter.missile, counter.ma
        weighed = rules.formula.with_weights(rules.weights)
        (cost,) = weighed.counter(*ratings).prices
        if (under_doctrine,) == rules.formula.counter(*ratings, doctrine=True).prices:
            (under_doctrine,) = weighed.counter(*ratings, doctrine=True).prices
    kinds = [counter.type, nation.categories[counter.id], nation.id, *([CAVALRY] * (counter.type in CAVALRY_TYPES))]
    cost = (entry_for(counter, rules.prices) or [_changed(cost, kinds, rules)])[0]
    under_doctrine = entry_for(counter, rules.doctrine_prices) or (
        under_doctrine and _changed(under_doctrine, kinds, rules)
    )
    if (cost, under_doctrine) == (counter.cost, counter.cost_doctrine):
        return counter
    return replace(counter, cost=cost, cost_doctrine=under_doctrine)


def _priced_leader(leader: Leader, nation: Nation, rules: Rules) -> Leader:
    costs = leader.costs
    if rules.formula and leader.by_formula:
        costs = rules.formula.with_weights(rules.weights).of_leader(leader).prices
    costs = tuple(_changed(cost, [Category.LEADERS, nation.id], rules) for cost in costs)
    if fixed := entry_for(leader, rules.prices):
        # With one price given, Elite Initiative costs as much on top as it would have.
        costs = tuple(fixed[0] + cost - costs[0] for cost in costs) if len(fixed) == 1 else fixed[: len(costs)]
    return leader if costs == leader.costs else replace(leader, costs=costs)


def _changed(cost: int, kinds: list[str], rules: Rules) -> int:
    """A price after all the percentages that fit, which are multiplied and then rounded once."""
    factors = [Decimal(100 + percent) / 100 for kind, percent in rules.price_changes.items() if kind in kinds]
    return whole(cost * prod(factors, start=Decimal(1))) if factors else cost
