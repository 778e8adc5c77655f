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
    """Of some armies that gboh builds, the one whose mix of counters is nearest to their mean."""
    empty = Army(terms.nation, doctrine=terms.doctrine, points=terms.points)
    armies = (
        complete(empty, terms.rules, seed=seed, wishes=Wishes(owned=owned), clock=clock) for seed in range(SAMPLE)
    )
    mixes = [(army, _mix(army, terms)) for army in armies]
    total = sum((mix for _, mix in mixes), Tally[tuple[str, int]]())
    army, _ = min(mixes, key=lambda pair: sum(abs(SAMPLE * pair[1][kind] - total[kind]) for kind in total))
    return check(army, terms.rules, clock)


def _mix(army: Army, terms: Terms) -> Tally[tuple[str, int]]:
    """The points spent on each type, and on each TQ within it."""
    mix = Tally[tuple[str, int]]()
    for counter in (terms.counters[id_] for id_ in army.infantry + army.mounted):
        mix.update({(counter.type, 0): counter.cost, (counter.type, counter.tq): counter.cost})
    return mix
