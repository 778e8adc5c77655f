"""What a collection can field, what an army lacks, which battles would be enough, and what is left unsaid."""

import contextlib
from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from gboh.armies import holdings, shipped
from gboh.armies.setup import Setup
from gboh.documents.list_ids import name_of_list
from gboh.engine.wishes import NO_WISHES, NoFinishError, Wishes
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.battles import Battles, owned_with
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category, Counter, Piece, entry_for
from gboh.rules.nation import Nation
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch
from gboh.words import counted, listed

SECONDS = 1.0  # for each search. Without its answer, gboh says less.
NO_BATTLES = "The battles that gboh knows do not have enough of them."


class Lack(NamedTuple):
    """A counter of which an army needs more than the player owns."""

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


class Question(NamedTuple):
    """A question for the player: do you own this box, or the counters of this list that is in no box?"""

    key: str  # the box's name, or the list's id
    name: str

    @property
    def is_box(self) -> bool:
        return self.key in shipped.boxes()

    @property
    def subject(self) -> str:
        return f"the box {self.name}{holdings.ESTIMATE}" if self.is_box else f"the counters of {self.name}"


class Can(StrEnum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"  # It depends on uncounted counters, or the search met its limit.


class Fielding(NamedTuple):
    """Whether a collection makes any legal army of a nation."""

    can: Can
    remedy: str = ""  # a sentence on the battles that would be enough

    def __str__(self) -> str:
        if self.can is Can.NO:
            return f"You have too few counters. {self.remedy}".strip()
        return "You can field it." if self.can is Can.YES else "We cannot tell whether you own enough of its counters."


def lacks_of(army: Army, setup: Setup) -> list[Lack]:
    """List the army's counters that the collection has too few of, in the list's order."""
    if not setup.collection:
        return []
    needed, owned = Tally(army.all_ids), setup.owned(army.nation)
    return [
        Lack(piece, needed[id_], owned[id_])
        for id_, piece in army.nation.pieces.items()
        if id_ in owned and needed[id_] > owned[id_]
    ]


def what_helps(army: Army, setup: Setup, wishes: Wishes = NO_WISHES) -> str:
    """Say which battles the player needs to field the army and finish it as wished, or give '' for none."""
    needed = Tally(army.all_ids) | Tally(wishes.include)
    return _what_helps(
        _Need(setup.terms(army), frozenset(needed.items()), wishes.exclude), _Ownership.of(army.nation, setup)
    )


@contextlib.contextmanager
def naming_the_battles(army: Army, wishes: Wishes, setup: Setup) -> Iterator[None]:
    """If the army cannot be finished for want of counters, add the battles that would be enough to the refusal."""
    try:
        yield
    except NoFinishError as error:
        raise NoFinishError(error.problem, (error.remedy, what_helps(army, setup, wishes)), error.place) from None


def fielding(terms: Terms, setup: Setup) -> Fielding | None:
    """Tell whether the collection can field a nation. Gives None if the list has no legal army on these terms."""
    return _fielding(terms, _Ownership.of(terms.nation, setup))


def unfillable(terms: Terms, owned: Mapping[str, int]) -> Category | None:
    """Find the first category that is proven to have no legal finish within these counts."""
    with contextlib.suppress(SearchLimitError):
        return _Need(terms).unmet(owned)
    return None


def uncounted(nation: Nation, setup: Setup) -> list[Counter]:
    """List the combat counters of which the collection says nothing. They count as owned up to their Max."""
    owned = setup.owned(nation)
    return [counter for counter in nation.infantry.counters + nation.mounted.counters if counter.id not in owned]


def questions(nation: Nation, setup: Setup) -> list[Question]:
    """List the questions that would settle a list's uncounted counters."""
    keys = dict.fromkeys(holding.open_box for holding in setup.holdings(nation).values() if holding.open_box)
    return [question(key, [nation]) for key in keys]


def question(key: str, lists: Iterable[Nation]) -> Question:
    return Question(key, key if key in shipped.boxes() else name_of_list(key, lists))


def doubt(nation: Nation, setup: Setup, among: Iterable[str] | None = None) -> str:
    """Write a sentence on a list's uncounted counters, or only on those `among` an army's. Gives '' for none."""
    ids = {counter.id for counter in uncounted(nation, setup)} if setup.collection else set()
    number = len(ids if among is None else ids.intersection(among))
    whose = "this list" if among is None else "this army"
    return f"We cannot tell whether you own {counted(number, 'kind')} of counter in {whose}." if number else ""


class _Ownership(NamedTuple):
    """A collection as far as it bears on one list, in a form that can be the key of a cache."""

    counts: frozenset[tuple[str, int]]
    at_least: frozenset[tuple[str, int]]  # what the player is sure to have, even of the uncounted counters
    counted: frozenset[str]  # the ids that the player has counted by hand
    battles: tuple[str, ...]

    @classmethod
    def of(cls, nation: Nation, setup: Setup) -> "_Ownership":
        collection = setup.collection
        return cls(
            frozenset(setup.owned(nation).items()),
            frozenset((id_, holding.least) for id_, holding in (setup.holdings(nation) if collection else {}).items()),
            frozenset(nation.by_current_id(collection.counts)),
            tuple(holdings.battles_of(collection)) if collection else (),
        )


class _Need(NamedTuple):
    """The need for a legal army that has certain counters and does without certain others."""

    terms: Terms
    counters: frozenset[tuple[str, int]] = frozenset()
    without: frozenset[str] = frozenset()

    def is_within(self, owned: Mapping[str, int]) -> bool:
        return all(number <= owned.get(id_, number) for id_, number in self.counters)

    def is_met(self, owned: Mapping[str, int]) -> bool:
        return self.is_within(owned) and self.unmet(owned) is None

    def unmet(self, owned: Mapping[str, int]) -> Category | None:
        bounds = Bounds(dict(self.counters), {**owned, **dict.fromkeys(self.without, 0)})
        for category in Category:
            ids = (piece.id for piece in self.terms.nation.section(category).counters)
            ranges = tuple((id_, *bounds.of(id_, self.terms.pieces[id_].max)) for id_ in ids)
            if not _can_fill(self.terms, category, ranges):
                return category
        return None


@lru_cache(maxsize=256)
def _what_helps(need: _Need, ownership: _Ownership) -> str:
    nation, owned, at_least = need.terms.nation, dict(ownership.counts), dict(ownership.at_least)

    def owned_after(names: Iterable[str]) -> dict[str, int]:
        return owned | {id_: max(copies, at_least.get(id_, 0)) for id_, copies in _counted_by(names, nation).items()}

    with contextlib.suppress(SearchLimitError):
        # An army that no purchases can make legal needs only the counters that it has.
        suffice = need.is_met if owned and need.is_met({}) else need.is_within
        if suffice(owned):
            return ""
        names = _helpful_battles(nation, ownership)
        if not suffice(owned_after(names)):
            return f"{NO_BATTLES} {_where_the_rest_are(nation, owned)}".strip()
        for name in names[:]:
            if suffice(owned_after(rest := [other for other in names if other != name])):
                names = rest
        proviso = "" if suffice(at_least | owned_after(names)) else ", if you also own those that are in no battle"
        is_overruled = any(id_ in ownership.counted and owned[id_] < n for id_, n in _counted_by(names, nation).items())
        own_counts = " You have typed a lower count, which overrides any battle, so raise that too." * is_overruled
        return f"With the counters of {_with_boxes(names)}, you would have enough{proviso}.{own_counts}"
    return ""


def _counted_by(battles: Iterable[str], nation: Nation) -> dict[str, int]:
    """Count the copies of this list's counters that owning these battles gives."""
    return owned_with(battles, _battles_of(nation))


@lru_cache(maxsize=64)
def _battles_of(nation: Nation) -> Battles:
    """Cut the battles down to this list's counters, under today's ids."""
    return {
        name: battle._replace(
            pieces={id_: found for id_, piece in nation.pieces.items() if (found := entry_for(piece, battle.pieces))}
        )
        for name, battle in shipped.battles().items()
    }


def _helpful_battles(nation: Nation, ownership: _Ownership) -> list[str]:
    """List the battles that would add to the player's counters, the least useful first.

    Least useful are the battles of a box that the player has nothing of, and then the boxes and battles that have least
    of the list.
    """
    owned, boxes_begun = dict(ownership.counts), set(map(shipped.box_of, ownership.battles))
    counts = {name: _counted_by([name], nation) for name in shipped.battles() if name not in ownership.battles}
    box_worth, worth = Tally[str](), Tally[str]()
    for name, copies in counts.items():
        if any(number > owned.get(id_, 0) for id_, number in copies.items()):
            worth[name] = sum(nation.pieces[id_].cost * number for id_, number in copies.items())
            box_worth[shipped.box_of(name)] += worth[name]

    def usefulness(name: str) -> tuple[bool, int, str, int]:
        box = shipped.box_of(name)
        return box in boxes_begun, box_worth[box], box, worth[name]

    return sorted(worth, key=usefulness)


def _with_boxes(names: Sequence[str]) -> str:
    """Name battles with their boxes: 'Gaza, from the box Diadochoi, and of Zama, from the box SPQR'."""
    parts = []
    for box in sorted(set(map(shipped.box_of, names))):
        battles = sorted(name for name in names if shipped.box_of(name) == box)
        is_sourced = all(shipped.battles()[name].box for name in battles)
        parts.append(f"{listed(battles)}, from the box {box}{'' if is_sourced else holdings.ESTIMATE}")
    return ", and of ".join(parts)


def _where_the_rest_are(nation: Nation, owned: Mapping[str, int]) -> str:
    """Write a sentence on the boxes of the counters that the player lacks and that no battle counts."""
    in_battles = _counted_by(shipped.battles(), nation)
    rest = (
        piece for id_, piece in nation.pieces.items() if id_ not in in_battles and owned.get(id_, piece.max) < piece.max
    )
    boxes = [box.label for box in holdings.boxes((piece, nation) for piece in rest) if box.is_known]
    return f"The counters that are in no battle come in {listed(boxes)}." if boxes else ""


@lru_cache(maxsize=128)
def _fielding(terms: Terms, ownership: _Ownership) -> Fielding | None:
    owned = dict(ownership.counts)
    ways = [_Need(terms), *([_Need(replace(terms, doctrine=True))] if terms.has_doctrine else [])]
    certain = dict(ownership.at_least) | owned

    def first_met(at_most: Mapping[str, int]) -> _Need | None:
        return next((way for way in ways if way.is_met(at_most)), None)

    with contextlib.suppress(SearchLimitError):
        if first_met(certain):
            return Fielding(Can.YES)
        if not (need := first_met({})):
            return None
        if certain == owned or not first_met(owned):
            return Fielding(Can.NO, _what_helps(need, ownership))
    return Fielding(Can.UNKNOWN)


@lru_cache(maxsize=512)
def _can_fill(terms: Terms, category: Category, ranges: tuple[tuple[str, int, int], ...]) -> bool:
    """Tell whether some legal category has each counter, by id, between a least and a most."""
    bounds = Bounds({id_: least for id_, least, _ in ranges if least}, {id_: most for id_, _, most in ranges})
    clock = Clock(SECONDS)
    if category is Category.LEADERS:
        return bool(staffs(terms.pool, clock, bounds))
    market = terms.markets[category]
    worth = sum(offer.cost * bounds.of(id_, offer.max)[1] for id_, offer in market.offers.items())
    return worth >= market.band.low and bool(TroopSearch(Buyer(market), clock, bounds).any())
