"""The provably best army."""

import random
from collections import Counter as Tally
from collections.abc import Sequence
from enum import StrEnum

from gboh.engine.build import finish
from gboh.engine.check import check
from gboh.engine.frontier import Best, Frontier
from gboh.engine.wishes import NO_WISHES, Wishes
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import Counter
from gboh.rules.rout import possible_ratios
from gboh.rules.ruleset import RULES_1996, Rules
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

    def worth(self, counter: Counter, terms: Terms) -> int:
        """What one counter adds."""
        if self is Objective.TQ:
            return counter.tq
        if self is Objective.SHOCK:
            return 0 if counter.type in ("SK", "OX") else counter.tq * counter.size
        if self is Objective.MISSILES:
            return 1 if counter.missile else 0
        return terms.loss(counter.id)


def optimise(
    army: Army,
    objective: Objective | str,
    rules: Rules = RULES_1996,
    *,
    ratio: int | None = None,
    wishes: Wishes = NO_WISHES,
    clock: Clock | None = None,
) -> Best:
    """The best legal army that keeps all of this one. At the clock's limit, the best found so far."""
    terms, goal, clock = terms_of(army, rules), Objective(objective), clock or Clock()
    ratios = possible_ratios(rules.rout)
    if ratio is not None and ratio not in ratios:
        raise ImpossibleError(
            f"No army has a Rout Ratio of {ratio}%.", f"The rules give {listed(map(str, ratios), 'or')}."
        )
    values = {id_: goal.worth(counter, terms) for id_, counter in terms.counters.items()}

    def score(worth: int, total: int, its_ratio: int) -> int | None:
        if ratio not in (None, its_ratio):
            return None
        return worth * its_ratio if goal is Objective.ROUT_LEVEL else worth

    def best_value(buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        return max(offers, key=lambda offer: values[offer.id] / offer.cost)

    # A good army to fall back on. It is found at once, but even the shortest limit must leave time for it.
    greedy = check(finish(army, terms, wishes, random.Random(0), Clock(max(1, clock.seconds)), best_value), rules)
    worth = sum(values.get(id_, 0) for id_ in greedy.army.all_ids)
    points = score(worth, greedy.total, greedy.rout.ratio) if greedy.rout else None
    best = None if points is None else Best(greedy.army, points)
    all_bounds = [wishes.bounds(army)]
    if len(greedy.army.all_ids) > LARGE_ARMY:
        # The whole search may not end, so first find the best ending to the greedy army, where the ratio is won.
        begun = Tally(greedy.army.infantry[:-ENDING] + greedy.army.mounted[:-ENDING])
        all_bounds.insert(0, Bounds(begun | Tally(all_bounds[0].at_least), all_bounds[0].at_most))
    try:
        for bounds in all_bounds:
            for better in Frontier(army, terms, values, bounds, clock).improving(score):
                best = better if best is None or better.score >= best.score else best
    except SearchLimitError as limit:
        if best is None:
            raise
        return Best(best.army, best.score, str(limit))
    if best is None:
        raise ImpossibleError(f"No legal army of {army.nation.name} has a Rout Ratio of {ratio}% as asked.")
    return best
