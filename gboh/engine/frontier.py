"""The best army for any score. The categories meet only in their totals, so each is searched alone."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gboh.engine.build import with_staff
from gboh.rules.army import Army
from gboh.rules.buying import Buyer
from gboh.rules.counters import TROOPS
from gboh.rules.rout import rout_ratio
from gboh.rules.staff import Staff
from gboh.rules.terms import Terms
from gboh.search.bounds import Bounds
from gboh.search.clock import Account, Clock
from gboh.search.leaders import staffs, thriftiest
from gboh.search.troops import TroopSearch

SPLIT_BYTES = 280

# Scores an army from its counters' values added up, its total spent and its Rout Ratio. It never falls as
# the first rises. None rules the army out.
Score = Callable[[int, int, int], int | None]


@dataclass(frozen=True)
class Best:
    army: Army
    score: int  # for rout-level, the Rout Level × 100
    stopped: str = ""  # why the army is not proven best, if it is not

    @property
    def proven(self) -> bool:
        return not self.stopped


class _Split(NamedTuple):
    hope: tuple[int, int]  # no army with this split scores more; then its ratio, to break ties
    infantry: int
    mounted: int


class Frontier:
    """For one way to value counters: the best of each category at each amount spent, found on demand."""

    def __init__(self, army: Army, terms: Terms, values: Mapping[str, int], bounds: Bounds, clock: Clock) -> None:
        self._army, self._terms, self._clock = army, terms, clock
        self._searches = [
            TroopSearch(Buyer(terms.markets[category]), clock, bounds, lambda id_, count: values[id_] * count)
            for category in TROOPS
        ]
        self._best_at = [cache(search.best_at) for search in self._searches]
        # Between staffs that cost the same, the one with more Initiative.
        leaders = terms.pool.leaders
        options = staffs(terms.pool, clock, bounds, army.elite, lambda i, count: (leaders[i].initiative or 0) * count)
        self._staffs = [option.staff for option in sorted(thriftiest(options), key=lambda option: -option.worth)]

    def improving(self, score: Score) -> Iterator[Best]:
        """Ever better armies, of which the last is the best.

        Every split of the spending is ranked by the searches' upper bounds. Splits are then settled exactly,
        most hopeful first, until none that is left could win.
        """
        foot, horse = (search.ceilings() for search in self._searches)
        typical = max(foot.values(), default=0) + max(horse.values(), default=0)
        staff_for = cache(lambda spent: self._best_staff(spent, typical, score))

        def rank(worth: int, spent: int) -> tuple[int, int] | None:
            if (chosen := staff_for(spent)) is None:
                return None
            points = score(worth, spent + chosen[0].spent, chosen[1])
            return None if points is None else (points, chosen[1])

        splits: list[_Split] = []
        account = Account(self._clock)
        for infantry, most in foot.items():
            account.hold(SPLIT_BYTES * len(horse))
            hopes = ((rank(most + more, infantry + mounted), mounted) for mounted, more in horse.items())
            splits += [_Split(hope, infantry, mounted) for hope, mounted in hopes if hope]
        best = None
        for hope, infantry, mounted in sorted(splits, reverse=True):
            if best is not None and hope <= best:
                return
            first = self._best_at[0](infantry)
            second = self._best_at[1](mounted) if first else None
            if first and second and (chosen := staff_for(infantry + mounted)):
                reached = rank(first.worth + second.worth, infantry + mounted)
                if reached and (best is None or reached > best):
                    best = reached
                    army = self._army.with_ids(TROOPS[0], first.order).with_ids(TROOPS[1], second.order)
                    yield Best(with_staff(army, chosen[0]), reached[0])

    def _best_staff(self, troops_spent: int, worth: int, score: Score) -> tuple[Staff, int] | None:
        """Leaders count only through what they cost, so one staff is best whatever the troops are worth."""
        best = None
        for staff in self._staffs:
            total = troops_spent + staff.spent
            ratio = rout_ratio(self._terms.limit - total, self._terms.rules.rout)
            if ratio is None or (points := score(worth, total, ratio)) is None:
                continue
            if best is None or (points, ratio) > best[0]:
                best = (points, ratio), staff
        return (best[1], best[0][1]) if best else None
