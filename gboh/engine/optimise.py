"""Finding the army that is provably best by a measure, such as its Rout Level."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from gboh.engine.build import Builder
from gboh.engine.check import check, staff_of
from gboh.engine.finishing import keeping_all_but, with_staff, with_troops
from gboh.engine.frontier import Best, Frontier, by_preference, need_a_possible_ratio, no_such_ratio
from gboh.engine.officers import OfficerSearch
from gboh.engine.wishes import NO_WISHES, Wishes
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import Counter
from gboh.rules.formations import Officers
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, added_up
from gboh.search.clock import Clock

LARGE_ARMY = 120  # counters
ENDING = 12  # the last purchases of a large army, which are searched first


class Objective(StrEnum):
    ROUT_LEVEL = "rout-level"
    ROUT_POINTS = "rout-points"
    TQ = "tq"
    SHOCK = "shock"
    MISSILES = "missiles"

    @property
    def label(self) -> str:
        return "TQ" if self is Objective.TQ else self.value.replace("-", " ").title()

    @property
    def about(self) -> str:
        """Tell a player in one line what this goal gives."""
        return _ABOUT[self]

    def worth(self, counter: Counter, terms: Terms) -> int:
        """Give what a single counter adds towards this goal."""
        if self is Objective.TQ:
            return counter.tq
        if self is Objective.SHOCK:
            return 0 if counter.type in ("SK", "OX") else counter.tq * counter.size
        if self is Objective.MISSILES:
            return 1 if counter.missile else 0
        return terms.loss(counter.id)


_ABOUT = {
    Objective.ROUT_LEVEL: "Takes the most losses before it routs. It often leaves points unspent, for a better ratio.",
    Objective.ROUT_POINTS: "The most Rout Points. It ignores the Rout Ratio, so it may rout early.",
    Objective.TQ: "The most Troop Quality, all counters added up. It ignores the Rout Ratio, so it may rout early.",
    Objective.SHOCK: "The most weight in close combat (TQ × size). It ignores the Rout Ratio, so it may rout early.",
    Objective.MISSILES: "The most counters that can shoot or throw. It ignores the Rout Ratio, so it may rout early.",
}


class Measure(NamedTuple):
    """What makes one army better than another."""

    values: Mapping[str, int]  # what each counter adds
    times_ratio: bool  # Their sum is multiplied by the Rout Ratio.
    ratio: int | None = None  # the only Rout Ratio that will do

    def of(self, army: Army) -> int:
        return sum(self.values[id_] for id_ in army.infantry + army.mounted)

    def score(self, worth: int, total: int, ratio: int) -> int | None:
        if self.ratio not in (None, ratio):
            return None
        return worth * ratio if self.times_ratio else worth


def optimise(
    army: Army,
    objective: Objective | str,
    rules: Rules = RULES_1996,
    *,
    ratio: int | None = None,
    wishes: Wishes = NO_WISHES,
    clock: Clock | None = None,
    officers: Officers = Officers.NEEDED,
) -> Best:
    """Find the best legal army that keeps all of `army`. At the clock's limit, give the best found so far.

    Only the armies that lack the fewest of the `officers` compete.
    """
    terms, goal = terms_of(army, rules), Objective(objective)
    values = {id_: goal.worth(counter, terms) for id_, counter in terms.counters.items()}
    measure = Measure(values, times_ratio=goal is Objective.ROUT_LEVEL, ratio=ratio)
    return best_by(measure, army, terms, wishes, clock or Clock(), officers)


def best_by(measure: Measure, army: Army, terms: Terms, wishes: Wishes, clock: Clock, officers: Officers) -> Best:
    """Find the best legal army by any measure, as `optimise` does for an objective."""
    need_a_possible_ratio(measure.ratio, terms.rules)
    search = OfficerSearch(army, terms, officers, clock)

    def best_value(buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        return max(offers, key=lambda offer: measure.values[offer.id] / offer.cost)

    # Armies to fall back on. They are found at once, but even the shortest limit must leave time for them.
    at_once = Clock(max(1, clock.seconds))
    builder = Builder(army, terms, wishes, officers, random.Random(0), at_once)
    greedy = with_staff(with_troops(army, terms, wishes, best_value, at_once), staff_of(builder.first, terms))
    found, stopped = _with_score(greedy, measure, terms), ""
    try:
        led = None
        for led in builder.ever_better_led(by_preference(terms.rules) if measure.ratio is None else [measure.ratio]):
            found += _with_score(led, measure, terms)
        if led:
            start = greedy if search.lacking(greedy) <= search.lacking(led) else led
            for within in _widening(start, wishes.bounds(army)):
                # One at a time, since the clock may stop the search.
                for best in _improving(army, terms, measure, within, search, search.lacking(led), clock):
                    found.append(best)
    except SearchLimitError as limit:
        if not found:
            raise
        stopped = str(limit)
    if not found:
        raise no_such_ratio(measure.ratio or terms.rules.rout.ratio, army, terms, wishes, clock)
    return replace(max(reversed(found), key=lambda best: (-search.lacking(best.army), best.score)), stopped=stopped)


def _with_score(army: Army, measure: Measure, terms: Terms) -> list[Best]:
    """Score an army. The list is empty if the measure rules the army out."""
    verdict = check(army, terms.rules)
    points = measure.score(measure.of(army), verdict.total, verdict.rout.ratio) if verdict.rout else None
    return [] if points is None else [Best(verdict.army, points)]


def _widening(greedy: Army, bounds: Bounds) -> Iterator[Bounds]:
    """Yield the bounds to search in turn.

    The search for a large army may not end, so the best ending to the greedy army comes first: the ratio is won there.
    """
    if len(greedy.all_ids) > LARGE_ARMY:
        yield keeping_all_but(ENDING, greedy, bounds)
    yield bounds


def _improving(
    army: Army, terms: Terms, measure: Measure, bounds: Bounds, search: OfficerSearch, most_lacking: int, clock: Clock
) -> Iterator[Best]:
    """Yield ever better armies that lack at most `most_lacking` officers."""
    staffs = search.staffs(bounds)
    frontier = Frontier(army, terms, added_up(measure.values), bounds, clock, staffs)
    if not search.posts:
        yield from frontier.improving(measure.score)
        return
    record: tuple[int, int] | None = None  # the best score so far, and its ratio

    def beating(worth: int, total: int, ratio: int) -> int | None:
        points = measure.score(worth, total, ratio)
        return None if points is None or (record and (points, ratio) <= record) else points

    def best_army(within: Bounds, choice: Sequence[Staff]) -> Army | None:
        frontier.restart(within, choice)
        return frontier.best(beating)

    for better in search.armies(bounds, most_lacking, best_army, staffs):
        verdict = check(better, terms.rules, clock)
        if verdict.rout and (points := beating(measure.of(better), verdict.total, verdict.rout.ratio)) is not None:
            record = points, verdict.rout.ratio
            yield Best(better, points)
