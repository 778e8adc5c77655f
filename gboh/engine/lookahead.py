"""What may be bought next, and which of those purchases are dead ends."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from gboh.engine.check import staff_of
from gboh.engine.officers import OfficerSearch
from gboh.engine.wishes import most_usable
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Basket, Buyer, replay
from gboh.rules.counters import Category, Counter, Elite, flagged
from gboh.rules.formations import Officers
from gboh.search.bounds import Bounds, Worth, worthless
from gboh.search.clock import Clock
from gboh.search.leaders import best_staff, staffs
from gboh.search.troops import TroopSearch, find_order
from gboh.words import listed

MOST_NAMED = 4  # kinds of counter; more that are lacking are given by group
# Finds one or more legal categories that have at least this worth, the best first, if there is any.
Search = Callable[[Worth, int], list[Tally[str]]]


@dataclass(frozen=True)
class Outlook:
    """What may be bought next in a category, and what the category lacks to be legal."""

    buy: tuple[str, ...]  # allowed next, with a legal finish afterwards
    dead_ends: tuple[str, ...]  # allowed next, with none
    finished: bool
    in_order: bool  # False if the counters were taken as a set, to be bought in whatever order works
    lacks: tuple[str, ...] | None  # one set of further counters that makes it legal; None if none does
    buyer: Buyer | None = None  # if in order, and not Leaders
    elite: Mapping[str, Elite] = field(default_factory=dict)  # the Elite Initiative that goes with `lacks`
    unsettled: tuple[str, ...] = ()  # in a hasty outlook, those of `buy` that may yet prove dead ends
    finishes: Mapping[str, Tally[str]] = field(default_factory=dict)  # a whole legal category for each safe free pick

    def lacks_in_words(self, terms: Terms) -> str:
        """Word what the category lacks: by name if that is short, and else by group."""
        pieces = [terms.pieces[id_] for id_ in self.lacks or ()]
        by_name = len(set(self.lacks or ())) <= MOST_NAMED
        names = Tally(p.group if isinstance(p, Counter) and not by_name else flagged(p) for p in pieces)
        elite = (f"{level} Elite Initiative for {terms.pieces[id_].name}" for id_, level in self.elite.items())
        return listed([*(f"{count} {name}" for name, count in names.items()), *elite])

    def to_json(self) -> dict[str, object]:
        keys = ("buy", "dead_ends", "finished", "in_order", "lacks")
        return {key: getattr(self, key) for key in keys}


def outlook(
    army: Army,
    terms: Terms,
    category: Category,
    owned: Mapping[str, int],
    clock: Clock,
    any_order: bool = False,
    hasty: bool = False,
    finish: Tally[str] | None = None,
) -> Outlook:
    """Sort the purchases that are allowed next into those that leave a legal finish, and dead ends.

    The army's order counts as the purchases so far, unless `any_order` is on or the rules forbid that order.

    A `hasty` outlook on free picks of troops stops at the first way to finish, and leaves the other choices unsettled.
    It needs no search if the caller knows a `finish`: the picks if they are legal, or else a legal category with them.
    """
    ids = army.known(category)
    have = Tally(ids)
    bounds = Bounds(have, most_usable(army, owned))

    def in_collection(choices: Iterable[str]) -> list[str]:
        return [id_ for id_ in choices if have[id_] < bounds.at_most.get(id_, have[id_] + 1)]

    if category is Category.LEADERS:
        staff = staff_of(army, terms)
        room = terms.pool.band.high - staff.spent
        choices = in_collection(
            i for i, leader in terms.pool.leaders.items() if leader.cost <= room and staff.could_join(leader)
        )

        def some_staffs(worth: Worth, least: int) -> list[Tally[str]]:
            # Each commander is asked for apart, or the staffs of one would hide those of the others.
            all_bounds = (Bounds(have | Tally([commander.id]), bounds.at_most) for commander in terms.pool.commanders)
            options = [
                option
                for within in all_bounds
                for option in staffs(terms.pool, clock, within, army.elite, worth).values()
            ]
            best_first = sorted(options, key=lambda option: (-option.worth, option.elite_changes))
            return [option.staff.counts for option in best_first if option.worth >= least]

        view = _as_a_set(have, choices, some_staffs, staff.legal, {}, in_order=True)
        if view.lacks and army.nation.has_officers:
            view = replace(view, lacks=_with_most_officers(army, terms, bounds, clock))
        return _with_elite(view, army, terms, clock) if terms.rules.elite and not view.finished else view

    market = terms.markets[category]
    buyer = None if any_order else replay(market, ids)
    if buyer:
        return _in_order(buyer, in_collection(offer.id for offer in buyer.allowed()), bounds, clock)
    basket = Basket(market, ids)
    room = market.band.high - basket.spent
    choices = in_collection(o.id for o in market.offers.values() if o.cost <= room and basket.stock(o))

    def some_army(worth: Worth, least: int) -> list[Tally[str]]:
        found = TroopSearch(Buyer(market), clock, bounds, worth).any(least)
        return [Tally(found.order)] if found else []

    finished = finish == have if finish else basket.finished and find_order(market, ids, clock) is not None
    if hasty and choices:
        found = [have] if finished else [finish] if finish else some_army(worthless, 0)
        if not found:
            return Outlook((), tuple(choices), False, False, None)
        lacks = tuple((found[0] - have).elements())
        return Outlook(tuple(choices), (), finished, False, lacks, unsettled=tuple(set(choices) - set(lacks)))
    capped = {id_ for cap in market.caps for id_ in cap.counters}
    alike = {id_: (offer.group, offer.cost) for id_, offer in market.offers.items() if id_ not in capped}
    return _as_a_set(have, choices, some_army, finished, alike, in_order=False)


def _with_most_officers(army: Army, terms: Terms, bounds: Bounds, clock: Clock) -> tuple[str, ...]:
    """Find the fewest leaders who finish a staff with all the officers that its troops may come to need."""
    demands = sorted(OfficerSearch(army, terms, Officers.NEEDED, clock).demands(), key=Tally.total, reverse=True)
    options = (staffs(terms.pool, clock, bounds, army.elite, lambda _, n: -n, officers=demand) for demand in demands)
    best = next(filter(None, map(best_staff, options)))
    return tuple((best.staff.counts - Tally(bounds.at_least)).elements())


def _with_elite(view: Outlook, army: Army, terms: Terms, clock: Clock) -> Outlook:
    """Add to an outlook the Elite Initiative that a staff needs to reach its limit."""
    lacks = view.lacks or ()
    whole = Tally(army.known(Category.LEADERS) + lacks)
    exactly = Bounds(whole, {id_: whole[id_] for id_ in terms.pool.leaders})
    found = best_staff(staffs(terms.pool, clock, exactly, army.elite))
    if found is None:
        return view
    more = {id_: level for id_, level in found.staff.elite.items() if id_ not in army.elite}
    return replace(view, lacks=lacks, elite=more)


def _in_order(buyer: Buyer, choices: list[str], bounds: Bounds, clock: Clock) -> Outlook:
    """Look ahead from an order of purchase.

    A finish for one choice often serves for the next with the two counters swapped, which saves a search.
    """
    finishes: dict[str, tuple[str, ...]] = {}
    offers = buyer.market.offers
    latest: tuple[str, ...] = ()
    for id_ in choices:
        if latest and offers[latest[0]].group == offers[id_].group:
            rest = list(latest[1:])
            if id_ in rest:
                rest[rest.index(id_)] = latest[0]
            trial = buyer.after(id_)
            if all(map(trial.buy, rest)) and trial.finished:
                finishes[id_] = latest = (id_, *rest)
                continue
        if found := TroopSearch(buyer.after(id_), clock, bounds).any():
            finishes[id_] = latest = found.order[len(buyer.bought) :]
    lacks = () if buyer.finished else min(finishes.values(), key=len, default=None)
    dead_ends = tuple(id_ for id_ in choices if id_ not in finishes)
    return Outlook(tuple(finishes), dead_ends, buyer.finished, True, lacks, buyer)


def _as_a_set(
    have: Tally[str], choices: list[str], search: Search, finished: bool, alike: Mapping[str, object], in_order: bool
) -> Outlook:
    """Look ahead from picks in any order.

    It asks for a legal army with as many of the doubtful choices as may be, until no army has any. Counters that are
    `alike` to the buying rules stand or fall together.
    """
    doubtful = set(choices)
    lacks: tuple[str, ...] | None = () if finished else None
    finishes: dict[str, Tally[str]] = {}

    def novelty(id_: str, count: int) -> int:
        return int(id_ in doubtful and count > have[id_])

    while doubtful and (armies := search(novelty, 1)):
        more = tuple((armies[0] - have).elements())
        proven = {alike.get(id_, id_): (army, id_) for army in armies for id_ in army - have}
        for id_ in [id_ for id_ in doubtful if alike.get(id_, id_) in proven]:
            army, twin = proven[alike.get(id_, id_)]
            finishes[id_] = army if army[id_] > have[id_] else army - Tally([twin]) + Tally([id_])
            doubtful.remove(id_)
        lacks = more if lacks is None or len(more) < len(lacks) else lacks
    buy = tuple(id_ for id_ in choices if id_ not in doubtful)
    return Outlook(buy, tuple(id_ for id_ in choices if id_ in doubtful), finished, in_order, lacks, finishes=finishes)
