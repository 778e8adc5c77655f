"""Fitting limits to a list's counters: the house split that makes it playable, and the largest game it can fill."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from gboh.errors import Note, Way
from gboh.in_force.terms import Terms, dearest_staff, outward
from gboh.rules.buying import Basket, Buyer
from gboh.rules.counters import TROOPS, Category, Leader, Role
from gboh.rules.nation import Nation, whole_staff
from gboh.rules.ruleset import FEWEST_POINTS, Rules
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch
from gboh.words import counted

ROOMY_PERCENT = 85  # A limit that takes no more of a category's counters leaves the player some choice.
SIZE_STEP = 10  # The largest game is found to the nearest so many points.
MOST_STAFF = 10_000  # points; no staff costs more

Split = dict[Category, int]  # the limit of each category
_Works = Callable[[Category, int], bool]  # tells whether a category has a legal finish under a limit


def house_split(nation: Nation, rules: Rules, clock: Clock) -> Split | None:
    """Find limits near the list's own that make it playable. They keep its total if the counters reach that."""
    terms = Terms(nation, rules)
    if not terms.counters:
        return None

    @cache
    def works(category: Category, limit: int) -> bool:
        clock.tick()
        return can_finish(Terms(replace(nation, limits={category: limit}), rules), category, clock)

    probe = Terms(replace(nation, limits=dict.fromkeys(Category, -1)), rules).limits
    if any(limit != -1 for limit in probe.values()):  # The rules fix some limits, so there is no total to share out.
        return _split_without_total(terms, [category for category in Category if probe[category] == -1], works)
    leaders = terms.limits[Category.LEADERS]
    if not works(Category.LEADERS, leaders):
        dearest = min((dearest_staff(terms.pool, commander) for commander in terms.pool.commanders), default=0)
        leaders = (
            _nearest_limit(min(leaders, dearest), min(dearest + leaders, terms.limit), works, Category.LEADERS) or 0
        )
    troops = _troop_limits(terms, terms.limit - leaders, works) if leaders else None
    return troops and {**troops, Category.LEADERS: leaders}


def too_large(terms: Terms, clock: Clock) -> Note | None:
    """Say how large a game the list can fill, if this game is larger than that."""
    if not terms.size or all(can_finish(terms, category, clock) for category in TROOPS):
        return None
    largest = _largest_size(terms, clock)
    if largest is None or largest > terms.size:
        return None
    boxes = "one box" if terms.rules.boxes == 1 else f"{terms.rules.boxes} boxes"
    problem = f"With {boxes} of troops, {terms.nation.name} can field {counted(largest, 'point')} at most."
    return Note(problem, Way.ALLOW_BOXES.using(boxes=-(-terms.rules.boxes * terms.size // largest)))


def can_finish(terms: Terms, category: Category, clock: Clock) -> bool:
    """Tell whether a category has a legal finish: with Doctrine and without, or under every commander."""
    if category is Category.LEADERS:
        commanders = terms.pool.commanders
        return bool(commanders) and all(
            staffs(terms.pool, clock, Bounds({commander.id: 1})) for commander in commanders
        )
    return all(TroopSearch(Buyer(way.markets[category]), clock).any() for way in terms.every_way)


def with_commander(nation: Nation, stand_in: Leader) -> Nation:
    """Put the stand-in at the head of the list's leaders, if the list has no Overall Commander."""
    leaders = nation.leaders.counters
    if any(leader.role is Role.OC for leader in leaders):
        return nation
    id_ = stand_in.id
    while nation.current_id(id_) in nation.pieces:
        id_ += "-2"
    commander = replace(
        stand_in, id=id_, person=id_, commands=whole_staff((leader.role, leader.max) for leader in leaders)
    )
    return replace(nation, leaders=replace(nation.leaders, counters=(commander, *leaders)))


def with_staffs(nation: Nation, rules: Rules, clock: Clock) -> Nation:
    """Give all the other leaders to each commander who commands nobody and is no legal staff by himself."""
    pool, leaders = Terms(nation, rules).pool, nation.leaders.counters
    alone = {
        commander.id
        for commander in pool.commanders
        if not commander.commands and not staffs(pool, clock, Bounds({commander.id: 1}))
    }
    staff = whole_staff((leader.role, leader.max) for leader in leaders)
    staffed = tuple(replace(leader, commands=staff) if leader.id in alone else leader for leader in leaders)
    return replace(nation, leaders=replace(nation.leaders, counters=staffed))


def all_counters(terms: Terms, category: Category) -> int:
    """Add up what all of a category's counters cost, taking the dearest first as far as their caps allow."""
    basket = Basket(terms.markets[category])
    for offer in sorted(basket.market.offers.values(), key=lambda offer: -offer.cost):
        basket.counts[offer.id] = basket.stock(offer)
    return sum(basket.market.offers[id_].cost * count for id_, count in basket.counts.items())


def _split_without_total(terms: Terms, free: list[Category], works: _Works) -> Split | None:
    """Move each `free` limit that cannot be met to the nearest that can, whatever the total becomes."""
    split = Terms(terms.nation).limits
    for category, limit in terms.limits.items():
        if not works(category, limit):
            nearest = _nearest_limit(limit, limit, works, category) if category in free else None
            if nearest is None:
                return None
            split[category] = nearest
    return split


def _troop_limits(terms: Terms, total: int, works: _Works) -> Split | None:
    """Share a total between Infantry and Mounted so that both can be finished."""
    foot, horse = (min(all_counters(way, category) for way in terms.every_way) for category in TROOPS)
    if foot + horse > total:
        percent = max(ROOMY_PERCENT, -(-100 * total // (foot + horse)))
        usual = terms.limits[Category.INFANTRY] * total // max(1, sum(terms.limits[c] for c in TROOPS))
        wanted = min(max(usual, total - horse * percent // 100), foot * percent // 100)
        for infantry in outward(wanted, min(foot, total)):
            split = {Category.INFANTRY: infantry, Category.MOUNTED: total - infantry}
            if infantry <= total and all(works(*part) for part in split.items()):
                return split
    # The total is out of reach, so each category gets as much of its share as it can spend.
    shares = [part * min(total, foot + horse) // max(1, foot + horse) for part in (foot, horse)]
    limits = {
        category: _nearest_limit(share, share, works, category) for category, share in zip(TROOPS, shares, strict=True)
    }
    return None if None in limits.values() else {category: limit or 0 for category, limit in limits.items()}


def _nearest_limit(wanted: int, most: int, works: _Works, category: Category) -> int | None:
    return next((limit for limit in outward(wanted, most) if works(category, limit)), None)


def _largest_size(terms: Terms, clock: Clock) -> int | None:
    """Find the size of game, in tens of points, beyond which the troops run out."""

    def is_too_large(points: int) -> bool:
        trial = replace(terms, rules=replace(terms.rules, points=points))
        return _has_too_few(trial) or not all(can_finish(trial, category, clock) for category in TROOPS)

    sizes = range(FEWEST_POINTS, sum(all_counters(terms, category) for category in TROOPS) + MOST_STAFF, SIZE_STEP)
    fitting = bisect_left(sizes, True, key=is_too_large)
    return sizes[fitting - 1] if fitting else None


def _has_too_few(terms: Terms) -> bool:
    return any(all_counters(terms, category) < terms.bands[category].low for category in TROOPS)
