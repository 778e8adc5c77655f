"""What a collection can field, what an army lacks and which box would help, and what the collection leaves unsaid."""

import contextlib
from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from gboh.core import shelves, shipped
from gboh.core.setup import Setup
from gboh.core.shelves import NO_BOX, Box, Kept
from gboh.engine.wishes import Wishes, best_counts
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.battles import Battle
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category, Counter, Piece, entry_for
from gboh.rules.nation import Nation
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch
from gboh.words import counted, listed

SECONDS = 1.0  # for each search. Without its answer, gboh says less.
MOST_BATTLES = 3  # in a sentence


class Lack(NamedTuple):
    piece: Piece
    needed: int
    owned: int

    @property
    def number(self) -> int:
        return self.needed - self.owned

    def __str__(self) -> str:
        return f"{self.number} × {self.piece.name}"

    def to_json(self) -> dict[str, object]:
        return {"counter": self.piece.id, "needed": self.needed, "owned": self.owned}


def lacks(needed: Mapping[str, int], nation: Nation, setup: Setup) -> list[Lack]:
    """Those of these counters that the collection has too few of, in the list's order."""
    owned = setup.owned(nation)
    return [
        Lack(piece, needed[id_], owned[id_])
        for id_, piece in nation.pieces.items()
        if id_ in owned and needed.get(id_, 0) > owned[id_]
    ]


def lacks_of(army: Army, setup: Setup) -> list[Lack]:
    return lacks(Tally(army.all_ids), army.nation, setup) if setup.collection else []


def what_helps(short: Sequence[Lack], nation: Nation) -> str:
    """A sentence on the boxes that have these counters, and the battles that use them. It is '' if we know of none."""
    boxes, owned = _boxes_with(short, nation), {one.piece.id: one.owned for one in short}
    kept = (one for box in boxes for one in box.counters)
    battles = {
        one.battle.name: 0 for one in kept if one.battle and _copies(one.piece, one.battle) > owned[one.piece.id]
    }
    return _would_help(boxes, list(battles))


def _would_help(boxes: Sequence[Box], battles: Sequence[str]) -> str:
    which = f", with the counters of {listed(battles)}" if 0 < len(battles) <= MOST_BATTLES else ""
    return f"The box{'es' * (len(boxes) > 1)} {listed(box.label for box in boxes)} would help{which}." if boxes else ""


def _boxes_with(short: Sequence[Lack], nation: Nation) -> list[Box]:
    """Each counter is looked for in the battle that has most of it."""
    boxes = shelves.boxes(((one.piece, nation) for one in short), list(shipped.battles()))
    return [box for box in boxes if box.name != NO_BOX]


def _copies(piece: Piece, battle: Battle) -> int:
    found = entry_for(piece, battle.pieces)
    return (found and found.copies) or 0


@contextlib.contextmanager
def naming_the_box(army: Army, wishes: Wishes, setup: Setup) -> Iterator[None]:
    """If a category cannot be finished for want of counters, add the box that would help to the refusal."""
    try:
        yield
    except ImpossibleError as error:
        category = next((one for one in Category if one.label == error.place), None)
        if category is None or not setup.collection:
            raise
        short = lacks(_nearest(army, category, wishes, setup.terms(army)), army.nation, setup)
        raise ImpossibleError(error.problem, (error.remedy, what_helps(short, army.nation)), error.place) from None


def _nearest(army: Army, category: Category, wishes: Wishes, terms: Terms) -> Mapping[str, int]:
    """The counters of the legal category that grants the wishes, and goes least beyond the collection."""
    bounds = wishes.bounds(army)
    wanted = {id_: number for id_, number in bounds.at_least.items() if army.nation.categories.get(id_) is category}

    def thrift(id_: str, count: int) -> int:
        return -max(0, count - bounds.at_most.get(id_, count))

    with contextlib.suppress(SearchLimitError):
        within = Bounds(wanted, dict.fromkeys(wishes.exclude, 0))
        return best_counts(terms, category, within, thrift, army.elite, Clock(SECONDS)) or {}
    return {}


def uncounted(nation: Nation, setup: Setup) -> list[Counter]:
    """The combat counters of which a collection says nothing, so that he is taken to own them up to their Max."""
    owned = setup.owned(nation)
    return [one for one in nation.infantry.counters + nation.mounted.counters if one.id not in owned]


def uncounted_boxes(nations: Iterable[Nation], setup: Setup) -> list[Box]:
    """The uncounted counters by box, since one answer settles a box. Those of no box stand under their list's name."""
    found: dict[str, list[Kept]] = {}
    for box in shelves.boxes((one, nation) for nation in nations for one in uncounted(nation, setup)):
        for one in box.counters:
            found.setdefault(one.nation.own_name if box.name == NO_BOX else box.name, []).append(one)
    return [Box(name, counters) for name, counters in found.items()]


def doubt(nation: Nation, setup: Setup, among: Iterable[str] | None = None) -> str:
    """A sentence on the list's uncounted counters, or on those `among` an army's. It is '' if there are none."""
    ids = {one.id for one in uncounted(nation, setup)} if setup.collection else set()
    number = len(ids if among is None else ids.intersection(among))
    whose = "this list" if among is None else "this army"
    return f"We cannot tell whether you own {counted(number, 'kind')} of counter in {whose}." if number else ""


class Can(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"  # It depends on uncounted counters, or the search met its limit.


class Fielding(NamedTuple):
    """Whether a collection makes any legal army of a nation."""

    can: Can
    remedy: str = ""  # a sentence on the box that would help most

    def __str__(self) -> str:
        if self.can is Can.NO:
            return f"You have too few counters. {self.remedy}".strip()
        return "You can field it." if self.can is Can.YES else "We cannot tell whether you own enough of it."


def fielding(terms: Terms, setup: Setup) -> Fielding | None:
    """None if no collection could field it, since the list has no legal army on these terms."""
    owned = setup.owned(terms.nation)
    return _fielding(terms, tuple((id_, owned[id_]) for id_ in terms.pieces if id_ in owned))


@lru_cache(maxsize=128)
def _fielding(terms: Terms, counts: tuple[tuple[str, int], ...]) -> Fielding | None:
    owned, clock = dict(counts), Clock(SECONDS)
    certain = dict.fromkeys(terms.counters, 0) | owned
    ways = [replace(terms, doctrine=True)] if terms.has_doctrine else []

    def suffice(at_most: Mapping[str, int]) -> bool:
        return any(all(_can_fill(way, category, at_most, clock) for category in Category) for way in [terms, *ways])

    with contextlib.suppress(SearchLimitError):
        if suffice(certain):
            return Fielding(Can.YES)
        if not suffice({}):
            return None
        if certain == owned or not suffice(owned):
            return Fielding(Can.NO, _what_helps_most(terms, owned))
    return Fielding(Can.UNKNOWN)


def _what_helps_most(terms: Terms, owned: Mapping[str, int]) -> str:
    """The box with most kinds of the counters that he lacks, and the battle in it that adds most points."""
    short = [Lack(one, one.max, owned[id_]) for id_, one in terms.pieces.items() if owned.get(id_, one.max) < one.max]
    boxes = _boxes_with(short, terms.nation)[:1]

    def points(name: str) -> int:
        battle = shipped.battles()[name]
        return sum(max(0, _copies(one.piece, battle) - one.owned) * one.piece.cost for one in short)

    best = sorted(filter(points, boxes[0].battles if boxes else []), key=points)
    return _would_help(boxes, best[-1:])


def _can_fill(terms: Terms, category: Category, at_most: Mapping[str, int], clock: Clock) -> bool:
    bounds = Bounds({}, at_most)
    if category is Category.LEADERS:
        return bool(staffs(terms.pool, clock, bounds))
    market = terms.markets[category]
    worth = sum(offer.cost * bounds.of(id_, offer.max)[1] for id_, offer in market.offers.items())
    return worth >= market.band.low and bool(TroopSearch(Buyer(market), clock, bounds).any())
