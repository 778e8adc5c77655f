"""A nation's typical army."""

from collections import Counter as Tally
from collections.abc import Mapping

from gboh.engine.build import complete
from gboh.engine.check import Verdict, check
from gboh.engine.wishes import Wishes
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.search.clock import Clock

SAMPLE = 15


def typical_army(terms: Terms, owned: Mapping[str, int], clock: Clock) -> Verdict:
    """Of some armies bought at random, one with the usual Rout Ratio, whose mix of counters is nearest to their mean.

    Any nation can raise its ratio by underspending, so that would only blur a comparison.
    """
    empty = Army(terms.nation, doctrine=terms.doctrine, points=terms.points)
    armies = (
        complete(empty, terms.rules, seed=seed, wishes=Wishes(owned=owned), clock=clock) for seed in range(SAMPLE)
    )
    mixes = [(check(army, terms.rules, clock), _mix(army, terms)) for army in armies]
    total = sum((mix for _, mix in mixes), Tally[tuple[str, int]]())

    def distance(verdict: Verdict, mix: Tally[tuple[str, int]]) -> tuple[int, int]:
        ratio = verdict.rout.ratio if verdict.rout else 0
        return abs(ratio - terms.rules.rout.ratio), sum(abs(SAMPLE * mix[kind] - total[kind]) for kind in total)

    return min(mixes, key=lambda pair: distance(*pair))[0]


def _mix(army: Army, terms: Terms) -> Tally[tuple[str, int]]:
    """The points spent on each type, and on each TQ within it."""
    mix = Tally[tuple[str, int]]()
    for counter in (terms.counters[id_] for id_ in army.infantry + army.mounted):
        mix.update({(counter.type, 0): counter.cost, (counter.type, counter.tq): counter.cost})
    return mix
