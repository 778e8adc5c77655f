"""The buying procedure for Infantry and Mounted. Checking, building and looking ahead all stand on it."""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gboh.rules.cycle import Cycle, Position
from gboh.rules.nation import Cap
from gboh.rules.ruleset import Band


class Offer(NamedTuple):
    """All that buying needs to know of a counter."""

    id: str
    group: str
    cost: int
    max: int


@dataclass(frozen=True)
class Market:
    """One category of one list, at the prices and limits in force."""

    offers: Mapping[str, Offer]
    cycle: Cycle
    caps: tuple[Cap, ...]
    band: Band

    @cached_property
    def groups(self) -> Mapping[str, list[Offer]]:
        """Each group's counters, cheapest first. A group in the cycle may have none."""
        groups: dict[str, list[Offer]] = {}
        for offer in sorted(self.offers.values(), key=lambda offer: offer.cost):
            groups.setdefault(offer.group, []).append(offer)
        for group in (*self.cycle.slots, *(swap.buy for swap in self.cycle.substitutions)):
            groups.setdefault(group, [])
        return groups

    def cost(self, ids: Iterable[str]) -> int:
        return sum(self.offers[id_].cost for id_ in ids)


class Skip(NamedTuple):
    go_around: int
    group: str
    left: int
    cheapest: Offer | None  # None if the group is used up


class Purchase(NamedTuple):
    go_around: int
    slot_group: str
    offer: Offer
    spent: int

    @property
    def is_substitute(self) -> bool:
        return self.offer.group != self.slot_group


class Reading(NamedTuple):
    """One way to read the purchases so far. A counter can fill its own slot or stand in for another's."""

    position: Position
    go_around: int
    step: Skip | Purchase | None = None
    before: "Reading | None" = None

    def steps(self) -> list[Skip | Purchase]:
        steps = []
        reading: Reading | None = self
        while reading and reading.step:
            steps.append(reading.step)
            reading = reading.before
        return steps[::-1]


class Basket:
    """The counters bought so far, in no order: what is still available and affordable."""

    def __init__(self, market: Market, ids: Iterable[str] = ()) -> None:
        self.market = market
        self.counts = Tally(ids)
        self.spent = market.cost(self.counts.elements())

    @property
    def left(self) -> int:
        return self.market.band.limit - self.spent

    def cap_room(self, cap: Cap) -> int:
        return cap.room(self.counts)

    def stock(self, offer: Offer) -> int:
        """How many more the Max and the caps have room for. A counter is available while this is over 0."""
        room = offer.max - self.counts[offer.id]
        for cap in self.market.caps:
            if offer.id in cap.counters:
                room = min(room, self.cap_room(cap))
        return max(room, 0)

    def cheapest(self, group: str) -> Offer | None:
        return next((offer for offer in self.market.groups[group] if self.stock(offer)), None)

    def affordable(self, group: str) -> Offer | None:
        """The counter that forbids a skip. The tolerance does not make a counter affordable."""
        cheapest = self.cheapest(group)
        return cheapest if cheapest and cheapest.cost <= self.left else None

    def cheapest_of_all(self) -> Offer | None:
        return min(filter(None, map(self.cheapest, self.market.groups)), key=lambda offer: offer.cost, default=None)

    def still_affordable(self) -> Offer | None:
        """The cheapest counter that forbids stopping, even if only a substitution could bring it."""
        cheapest = self.cheapest_of_all()
        return cheapest if cheapest and cheapest.cost <= self.left else None

    def has_room_for(self, offer: Offer) -> bool:
        """A purchase may cross the limit within the tolerance, but buying ends at the limit."""
        return self.left > 0 and self.spent + offer.cost <= self.market.band.high and self.stock(offer) > 0

    @property
    def finished(self) -> bool:
        return self.market.band.low <= self.spent <= self.market.band.high and not self.still_affordable()


class Buyer(Basket):
    """A player who buys one counter after another, following the cycle."""

    def __init__(self, market: Market) -> None:
        super().__init__(market)
        self.bought: list[str] = []
        self.readings = [Reading(market.cycle.start, 1)]

    def due(self) -> Iterator[Reading]:
        """The slots at which the next purchase can be made: those due, then those that skips lead to."""
        cycle = self.market.cycle
        queue = list(self.readings)
        seen = {reading.position for reading in queue}
        for reading in queue:
            yield reading
            group, onward = cycle.slots[reading.position.slot], cycle.after(reading.position)
            if onward not in seen and not self.affordable(group):
                seen.add(onward)
                skip = Skip(reading.go_around, group, self.left, self.cheapest(group))
                queue.append(_advanced(reading, onward, skip))

    def allowed(self) -> list[Offer]:
        """What the rules allow as the very next purchase, the slot that is due first."""
        cycle = self.market.cycle
        groups = dict.fromkeys(group for reading in self.due() for group, _ in cycle.fills(reading.position))
        return [offer for group in groups for offer in self.market.groups[group] if self.has_room_for(offer)]

    def buy(self, id_: str) -> bool:
        """Buy a counter if the rules allow it now. Otherwise nothing changes."""
        offer, cycle = self.market.offers.get(id_), self.market.cycle
        if offer is None or not self.has_room_for(offer):
            return False
        readings: dict[Position, Reading] = {}
        for reading in self.due():
            for group, onward in cycle.fills(reading.position):
                if group == offer.group and onward not in readings:
                    slot_group = cycle.slots[reading.position.slot]
                    purchase = Purchase(reading.go_around, slot_group, offer, self.spent + offer.cost)
                    readings[onward] = _advanced(reading, onward, purchase)
        if readings:
            self.readings = list(readings.values())
            self.bought.append(id_)
            self.counts[id_] += 1
            self.spent += offer.cost
        return bool(readings)

    def after(self, id_: str) -> "Buyer":
        """Another buyer, who has gone on to buy this counter."""
        other = copy(self)
        other.counts, other.bought = self.counts.copy(), self.bought.copy()
        other.buy(id_)
        return other

    def steps(self) -> list[Skip | Purchase]:
        return self.readings[0].steps()


def _advanced(reading: Reading, onward: Position, step: Skip | Purchase) -> Reading:
    return Reading(onward, reading.go_around + (onward.slot == 0), step, reading)


def replay(market: Market, ids: Iterable[str]) -> Buyer | None:
    """The buyer who made these purchases in this order, or None if the rules do not allow the order."""
    buyer = Buyer(market)
    return buyer if all(map(buyer.buy, ids)) else None
