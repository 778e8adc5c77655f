"""The provably best army."""

import random
from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import count
from typing import NamedTuple

from gboh.engine.build import better_led, finish
from gboh.engine.check import check
from gboh.engine.frontier import Best, Frontier, Score
from gboh.engine.officers import Officers
from gboh.engine.wishes import NO_WISHES, Wishes
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import Counter
from gboh.rules.formations import unled
from gboh.rules.rout import possible_ratios
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.words import listed

LARGE_ARMY = 120
ENDING = 12  # purchases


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
        """One line that tells a player what this goal gives him."""
        return _ABOUT[self]

    def worth(self, counter: Counter, terms: Terms) -> int:
        """What one counter adds."""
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
    ratio: int | None = None  # the only one that will do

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
    officers: bool = False,
) -> Best:
    """The best legal army that keeps all of this one. At the clock's limit, the best found so far.

    With `officers`, it is the best of those that leave the fewest formations without an officer.
    """
    terms, goal = terms_of(army, rules), Objective(objective)
    values = {id_: goal.worth(counter, terms) for id_, counter in terms.counters.items()}
    measure = Measure(values, times_ratio=goal is Objective.ROUT_LEVEL, ratio=ratio)
    return best_by(measure, army, terms, wishes, clock or Clock(), officers)


def best_by(measure: Measure, army: Army, terms: Terms, wishes: Wishes, clock: Clock, officers: bool) -> Best:
    """As `optimise`, for any measure."""
    rules, values, ratio, score = terms.rules, measure.values, measure.ratio, measure.score
    ratios = possible_ratios(rules.rout)
    if ratio is not None and ratio not in ratios:
        raise ImpossibleError(
            f"No army has a Rout Ratio of {ratio}%.", f"The rules give {listed(map(str, ratios), 'or')}."
        )

    def best_value(buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        return max(offers, key=lambda offer: values[offer.id] / offer.cost)

    def rank(best: Best) -> tuple[int, int]:
        return -unled(best.army) if officers else 0, best.score

    def as_found(army: Army) -> list[Best]:
        verdict, worth = check(army, rules), sum(values.get(id_, 0) for id_ in army.all_ids)
        points = score(worth, verdict.total, verdict.rout.ratio) if verdict.rout else None
        return [] if points is None else [Best(verdict.army, points)]

    # A good army to fall back on. It is found at once, but even the shortest limit must leave time for it.
    dice, bounds = random.Random(0), wishes.bounds(army)
    greedy = finish(army, terms, wishes, dice, Clock(max(1, clock.seconds)), best_value)
    found, stopped = as_found(greedy), ""
    officers = officers and army.nation.has_officers
    try:
        for better in better_led(army, terms, bounds, unled(greedy), dice, clock) if officers else ():
            greedy = better
            found += as_found(greedy)
        for within in _widening(greedy, bounds):
            if officers:
                improving = _improving_with_officers(army, terms, values, within, score, unled(greedy), clock)
            else:
                improving = Frontier(army, terms, values, within, clock).improving(score)
            for best in improving:
                found.append(best)
    except SearchLimitError as limit:
        if not found:
            raise
        stopped = str(limit)
    if not found:
        raise ImpossibleError(f"No legal army of {army.nation.name} has a Rout Ratio of {ratio}% as asked.")
    return replace(max(reversed(found), key=rank), stopped=stopped)


def _widening(greedy: Army, bounds: Bounds) -> Iterator[Bounds]:
    """A large search may not end, so first find the best ending to the greedy army, where the ratio is won."""
    if len(greedy.all_ids) > LARGE_ARMY:
        begun = Tally(greedy.infantry[:-ENDING] + greedy.mounted[:-ENDING])
        yield Bounds(begun | Tally(bounds.at_least), bounds.at_most)
    yield bounds


def _improving_with_officers(
    army: Army, terms: Terms, values: Mapping[str, int], bounds: Bounds, score: Score, fewest_unled: int, clock: Clock
) -> Iterator[Best]:
    """Ever better armies, of those that the score allows and that leave the fewest formations without an officer."""
    record: tuple[int, int] | None = None  # the best score so far, and its ratio

    def beating(worth: int, total: int, ratio: int) -> int | None:
        points = score(worth, total, ratio)
        return None if points is None or (record and (points, ratio) <= record) else points

    def best_army(within: Bounds, choice: Sequence[Staff] | None) -> Army | None:
        found = list(Frontier(army, terms, values, within, clock, choice).improving(beating))
        return found[-1].army if found else None

    for most_unled in count(fewest_unled):
        for better in Officers(army, terms, clock).armies(bounds, most_unled, best_army):
            verdict, worth = check(better, terms.rules, clock), sum(values.get(id_, 0) for id_ in better.all_ids)
            if verdict.rout and (points := beating(worth, verdict.total, verdict.rout.ratio)) is not None:
                record = points, verdict.rout.ratio
                yield Best(better, points)
        # A wish for one ratio can cost more officers, or rule out every army.
        if record or (most_unled == fewest_unled and not best_army(bounds, None)):
            return
