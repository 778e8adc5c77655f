"""What makes a legal army one that a wargamer would field: whole formations, few kinds of counter, and officers."""

import random
from collections import Counter as Tally
from collections.abc import Iterable, Sequence
from dataclasses import replace

from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Market, Offer
from gboh.rules.counters import Role
from gboh.rules.formations import units
from gboh.rules.nation import Formation, Nation
from gboh.rules.staff import LeaderPool, Staff
from gboh.search.bounds import Bounds, Worth
from gboh.search.clock import Clock
from gboh.search.troops import TroopSearch

SUBSTITUTE_CHANCE = 0.3
MOST_NARROWED = 100  # counters. A larger army is slow to search, and has room for many formations anyway.
MOST_LIKING = 100
OFFICER = 1000  # An officer who is needed counts for more than any liking.


class Taste:
    """One player's, for one army: it is drawn at random, and then held to."""

    def __init__(self, nation: Nation, wanted: Iterable[str], dice: random.Random) -> None:
        self._nation, self._dice, self._wanted = nation, dice, set(wanted)
        self._ranked = self._formations_by_liking()
        self._rank = {one.id: n for n, formation in enumerate(self._ranked) for one in nation.members[formation]}

    def narrowed(self, market: Market, bounds: Bounds, clock: Clock) -> Bounds:
        """Without every formation that the army can do without, the least liked first. The favourite stays."""
        if market.band.limit * len(market.offers) > MOST_NARROWED * sum(one.cost for one in market.offers.values()):
            return bounds
        others = [one for one in self._ranked[1:] if one.beside != self._ranked[0].name]
        for formation in reversed(others):
            ids = [one.id for one in self._nation.members[formation] if one.id in market.offers]
            if ids and self._wanted.isdisjoint(ids):
                trial = Bounds(bounds.at_least, {**bounds.at_most, **dict.fromkeys(ids, 0)})
                bounds = trial if TroopSearch(Buyer(market), clock, trial).any() else bounds
        return bounds

    def choose(self, buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        """Mostly from the slot's own group. One formation is filled before the next, and one kind before another."""
        own = [offer for offer in offers if offer.group == offers[0].group]
        others = [offer for offer in offers if offer.group != offers[0].group]
        choice = others if others and self._dice.random() < SUBSTITUTE_CHANCE else own
        first = min((self._rank[offer.id] for offer in choice if offer.id in self._rank), default=None)
        choice = [offer for offer in choice if self._rank.get(offer.id, first) == first]
        choice = [offer for offer in choice if buyer.counts[offer.id]] or choice
        return self._dice.choices(choice, [buyer.stock(offer) ** 2 for offer in choice])[0]

    def of_leaders(self, army: Army, pool: LeaderPool) -> Worth:
        """For an army that has its troops. The officers that it needs are the cheapest, so that most can come."""
        liking = {id_: self._dice.randrange(MOST_LIKING) for id_ in pool.leaders}
        needed, officers = Tally[Role | None](unit.formation.officer for unit in units(army)), dict[str, int]()
        for one in sorted(pool.leaders.values(), key=lambda one: (one.id not in self._wanted, one.cost)):
            officers[one.id] = min(one.max, needed[one.role])
            needed[one.role] -= officers[one.id]
        return lambda id_, count: liking[id_] * count + OFFICER * min(count, officers[id_])

    def staff(self, army: Army, options: Sequence[Staff]) -> Staff:
        """One of those that leave the fewest counters without an officer."""
        unled = [
            sum(unit.counters for unit in units(replace(army, leaders=staff.ids)) if unit.lacks_officer)
            for staff in options
        ]
        return self._dice.choice([staff for staff, count in zip(options, unled, strict=True) if count == min(unled)])

    def _formations_by_liking(self) -> list[Formation]:
        """Each is followed by those that go beside it. Those that the player has begun come first."""
        members, names = self._nation.members, {formation.name for formation in self._nation.members}
        leading = {formation.beside for formation in members}
        liking = {formation.name: self._dice.random() - (formation.name in leading) for formation in members}
        for formation, counters in members.items():
            if not self._wanted.isdisjoint(counter.id for counter in counters):
                liking[formation.beside if formation.beside in names else formation.name] -= 2
        return sorted(members, key=lambda one: (liking.get(one.beside, liking[one.name]), one.beside in names))
