"""The figures by which nations are compared: the exact range of a nation's legal armies, and its typical army."""

from collections import Counter as Tally
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gboh.engine.build import complete
from gboh.engine.check import Verdict, check
from gboh.engine.frontier import Frontier, Score
from gboh.engine.wishes import Wishes
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.search.bounds import added_up
from gboh.search.clock import Clock

SAMPLE = 15  # the armies that are built to find a typical army


class Range(NamedTuple):
    least: int
    most: int


@dataclass(frozen=True)
class Ranges:
    rout_level: Range  # × 100
    counters: Range  # combat counters, without leaders
    spent: Range


def ranges(terms: Terms, owned: Mapping[str, int], clock: Clock) -> Ranges:
    """Find the least and the most Rout Level, counters and spending that any legal army of the nation has."""
    army, wishes = Army(terms.nation, doctrine=terms.doctrine, points=terms.points), Wishes(owned=owned)
    complete(army, terms.rules, seed=0, wishes=wishes, clock=clock)  # says why, if there is no legal army

    def frontier(value: Callable[[str], int]) -> Frontier:
        return Frontier(army, terms, added_up({id_: value(id_) for id_ in terms.counters}), wishes.bounds(army), clock)

    def most(of: Frontier, score: Score) -> int:
        return max(best.score for best in of.improving(score))

    def both_ways(value: Callable[[str], int], score: Score) -> Range:
        return Range(-most(frontier(lambda id_: -value(id_)), score), most(frontier(value), score))

    any_army = frontier(lambda id_: 0)
    return Ranges(
        rout_level=both_ways(terms.loss, lambda points, total, ratio: points * ratio),
        counters=both_ways(lambda id_: 1, lambda count, total, ratio: count),
        spent=Range(-most(any_army, lambda _, total, ratio: -total), most(any_army, lambda _, total, ratio: total)),
    )


def typical_army(terms: Terms, owned: Mapping[str, int], clock: Clock) -> Verdict:
    """Build a sample of armies, and pick the army whose mix of counters is nearest to the sample's mean."""
    empty = Army(terms.nation, doctrine=terms.doctrine, points=terms.points)
    armies = (
        complete(empty, terms.rules, seed=seed, wishes=Wishes(owned=owned), clock=clock) for seed in range(SAMPLE)
    )
    mixes = [(army, _mix(army, terms)) for army in armies]
    total = sum((mix for _, mix in mixes), Tally[tuple[str, int]]())
    army, _ = min(mixes, key=lambda pair: sum(abs(SAMPLE * pair[1][kind] - total[kind]) for kind in total))
    return check(army, terms.rules, clock)


def _mix(army: Army, terms: Terms) -> Tally[tuple[str, int]]:
    """Add up the points that an army spends on each type, and on each TQ within a type."""
    mix = Tally[tuple[str, int]]()
    for counter in (terms.counters[id_] for id_ in army.infantry + army.mounted):
        mix.update({(counter.type, 0): counter.cost, (counter.type, counter.tq): counter.cost})
    return mix
