"""A good army against a given enemy, by the edge. It is the best that is found, and nothing proves it the best.

The edge is a product and a quotient of sums, and the exact search can raise only one sum. So each round gives every
counter the worth that it has at the margin of the last round's army, and finds the best army by that.
"""

from collections.abc import Iterable
from math import fsum
from typing import NamedTuple

from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.engine.optimise import Measure, best_by
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.formations import Officers, officers_lacking
from gboh.search.clock import Clock
from gboh.shock.edge import Force, losses

ROUNDS = 3  # The worths hardly change after the first.
GRAIN = 6  # the worth of an average counter. A finer one makes the search's tables larger.


class _Contribution(NamedTuple):
    """What a counter adds to an army in this match-up, or what all of an army's counters add."""

    gives: float  # to the enemy's losses
    takes: float  # to its own
    rout_points: float


class Against:
    """The armies of one list, set against one enemy."""

    def __init__(self, terms: Terms, enemy: Army, enemy_terms: Terms, clock: Clock) -> None:
        self._terms, self._clock, self._parts = terms, clock, dict[str, _Contribution]()
        force = _force(enemy_terms, (id_ for id_ in enemy.all_ids if id_ in enemy_terms.counters))
        if not force.counters:
            raise ImpossibleError("The enemy has no counters that fight in shock.", "Choose another enemy.")
        for id_ in terms.counters:
            clock.tick()
            takes, gives = losses(_force(terms, [id_]), force)
            self._parts[id_] = _Contribution(gives, takes, terms.loss(id_))

    def merit(self, army: Army) -> float:
        """Rate an army: its edge, times the losses at which the enemy routs. Without an edge, it rates 0."""
        whole, rout = self._whole(army), check(army, self._terms.rules).rout
        return whole.gives * rout.routs_at / whole.takes if rout and whole.takes else 0

    def best(self, army: Army, wishes: Wishes, ratio: int | None = None, officers: Officers = Officers.NEEDED) -> Army:
        """Find a strong legal army that keeps all of `army`. Having the `officers` counts for more than merit."""
        last, found = complete(army, self._terms.rules, seed=0, wishes=wishes, clock=self._clock), list[Army]()
        try:
            for round_ in range(1, ROUNDS + 1):
                measure = Measure(self._at_the_margin(last), times_ratio=True, ratio=ratio)
                # Officers slow a search down, and the earlier rounds are there to settle the worths.
                wanted = officers if round_ == ROUNDS else Officers.NONE
                last = best_by(measure, army, self._terms, wishes, self._clock, wanted).army
                found.append(last)
        except SearchLimitError:
            if not found:
                raise
        return max(found, key=lambda rival: (-officers_lacking(rival, officers), self.merit(rival)))

    def _whole(self, army: Army) -> _Contribution:
        own = [self._parts[id_] for id_ in army.infantry + army.mounted]
        return _Contribution(*(fsum(part[n] for part in own) for n in range(len(_Contribution._fields))))

    def _at_the_margin(self, army: Army) -> dict[str, int]:
        """Give the share by which one more of each counter would raise the army's edge, in whole numbers."""
        whole, scale = self._whole(army), GRAIN * len(army.infantry + army.mounted)

        def worth(part: _Contribution) -> int:
            gives, takes, rout_points = (its / all_ if all_ else 0 for its, all_ in zip(part, whole, strict=True))
            return round(scale * (gives - takes + rout_points))

        return {id_: worth(part) for id_, part in self._parts.items()}


def _force(terms: Terms, ids: Iterable[str]) -> Force:
    return Force.of((terms.counters[id_], 1, terms.loss(id_)) for id_ in ids)
