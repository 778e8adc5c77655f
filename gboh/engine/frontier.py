"""The exact search for a whole army: the best by any score, and the Rout Ratios that an army can reach.

Infantry, Mounted and Leaders affect each other only through what they spend, so each is searched apart.
"""

from bisect import bisect_right
from collections import Counter as Tally
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from gboh.engine.check import staff_of
from gboh.engine.finishing import with_staff
from gboh.engine.officers import OfficerSearch
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, Way
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Market
from gboh.rules.counters import TROOPS
from gboh.rules.formations import Officers
from gboh.rules.rout import possible_ratios, rout_ratio
from gboh.rules.ruleset import Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, Worth, likeness, worthless
from gboh.search.clock import Account, Clock
from gboh.search.leaders import ranked_staffs
from gboh.search.troops import Found, TroopSearch
from gboh.words import listed

SPLIT_BYTES = 280
# Scores an army from its counters' worth, its total spent and its Rout Ratio. It never falls as
# the first rises. None rules the army out.
Score = Callable[[int, int, int], int | None]
_Rank = tuple[int, int]  # an army's score; then its ratio, to break ties
_RULED_OUT: _Rank = (-(10**18), 0)


@dataclass(frozen=True)
class Best:
    """An army that a search has found, with its score."""

    army: Army
    score: int  # for rout-level, the Rout Level × 100
    stopped: str = ""  # why the army is not proven best, if it is not

    @property
    def proven(self) -> bool:
        return not self.stopped


class PicksRuleOutError(ImpossibleError):
    """An army that is bought afresh can have the ratio, but none that keeps the player's picks."""


class _Split(NamedTuple):
    """What Infantry and Mounted each spend in an army."""

    hope: _Rank  # no army with this split ranks higher
    infantry: int
    mounted: int


class _Staffed(NamedTuple):
    staff: Staff
    ratio: int  # of the whole army


class Frontier:
    """Joins the best Infantry and Mounted at each amount spent into whole armies, for one way to value counters."""

    def __init__(
        self,
        army: Army,
        terms: Terms,
        worth: Worth,
        bounds: Bounds,
        clock: Clock,
        choice: Sequence[Staff] | None = None,
    ) -> None:
        """Take the staff from `choice`, the earlier between equals. By default any legal staff will do."""
        self._army, self._terms, self._clock = army, terms, clock
        self._foot, self._horse = (
            _CategorySearch(terms.markets[category], worth, bounds, clock) for category in TROOPS
        )
        self._staffs = ranked_staffs(terms.pool, clock, bounds, army.elite) if choice is None else choice

    def restart(self, bounds: Bounds, choice: Sequence[Staff]) -> None:
        """Search within other bounds and staffs from now on. That is often quicker than a new frontier."""
        self._foot.restart(bounds)
        self._horse.restart(bounds)
        self._staffs = choice

    def improving(self, score: Score) -> Iterator[Best]:
        """Yield ever better armies, of which the last is the best.

        Every split of the spending is ranked by the searches' ceilings. Splits are then settled exactly, most
        hopeful first, until none that is left could win. Each is searched only for an army that beats the best so far.
        """
        foot, horse = self._foot.first_ceilings, self._horse.first_ceilings
        typical = max(foot.values(), default=0) + max(horse.values(), default=0)
        staff_for = cache(lambda spent: self._best_staff(spent, typical, score))

        def rank(spent: int, worth: int) -> _Rank:
            if (chosen := staff_for(spent)) is None:
                return _RULED_OUT
            points = score(worth, spent + chosen.staff.spent, chosen.ratio)
            return _RULED_OUT if points is None else (points, chosen.ratio)

        best, lowest = _RULED_OUT, self._foot.lowest_worth + self._horse.lowest_worth
        for hope, infantry, mounted in self._splits(rank):
            if hope <= best:
                return
            spent, ceiling = infantry + mounted, self._foot.ceiling(infantry) + self._horse.ceiling(mounted)
            if rank(spent, ceiling) <= best:
                continue
            to_win = lowest + bisect_right(range(lowest, ceiling), best, key=partial(rank, spent))
            first = self._foot.best_at(infantry, to_win - self._horse.ceiling(mounted))
            second = self._horse.best_at(mounted, to_win - first.worth) if first else None
            if first and second and (chosen := staff_for(spent)):
                points, ratio = rank(spent, first.worth + second.worth)
                best = points, ratio
                army = self._army.with_ids(TROOPS[0], first.order).with_ids(TROOPS[1], second.order)
                yield Best(with_staff(army, chosen.staff), points)

    def best(self, score: Score) -> Army | None:
        found = list(self.improving(score))
        return found[-1].army if found else None

    def best_at(self, ratios: Collection[int]) -> Army | None:
        """Find the army of the greatest worth that has any of these ratios."""
        return self.best(lambda worth, _, ratio: worth if ratio in ratios else None)

    def _splits(self, rank: Callable[[int, int], _Rank]) -> Iterator[_Split]:
        """Yield every way to split the spending between Infantry and Mounted, the most hopeful first."""
        splits: list[_Split] = []
        account, horse = Account(self._clock), self._horse.first_ceilings
        for infantry, most in self._foot.first_ceilings.items():
            account.hold(SPLIT_BYTES * len(horse))
            hopes = ((rank(infantry + mounted, most + more), mounted) for mounted, more in horse.items())
            splits += [_Split(hope, infantry, mounted) for hope, mounted in hopes if hope is not _RULED_OUT]
        yield from sorted(splits, reverse=True)

    def _best_staff(self, troops_spent: int, worth: int, score: Score) -> _Staffed | None:
        """Pick the staff that scores best. Only its price counts, so it is best whatever the troops are worth."""
        best, chosen = _RULED_OUT, None
        for staff in self._staffs:
            total = troops_spent + staff.spent
            ratio = rout_ratio(self._terms.limit - total, self._terms.rules.rout)
            if ratio is None or (points := score(worth, total, ratio)) is None:
                continue
            if (points, ratio) > best:
                best, chosen = (points, ratio), _Staffed(staff, ratio)
        return chosen


def by_preference(rules: Rules) -> list[int]:
    """Sort the Rout Ratios: the usual ratio, then the better and then the worse, the nearest first."""
    usual = rules.rout.ratio
    return sorted(possible_ratios(rules.rout), key=lambda ratio: (ratio < usual, abs(ratio - usual)))


def need_a_possible_ratio(ratio: int | None, rules: Rules) -> None:
    """Refuse a Rout Ratio that the rules give to no army."""
    if ratio is not None and ratio not in (ratios := possible_ratios(rules.rout)):
        raise ImpossibleError(f"No army has a Rout Ratio of {ratio}%.", f"The rules give {_percentages(ratios)}.")


def no_such_ratio(ratio: int, army: Army, terms: Terms, wishes: Wishes, clock: Clock) -> ImpossibleError:
    """Say what rules the ratio out, and which ratios there are instead."""
    ratios = _reachable(army, terms, wishes, clock)
    limits = ["your picks"] * bool(army.all_ids) + ["your wishes"] * bool(wishes.include or wishes.exclude)
    limits += standing_limits(terms, wishes.owned)
    no_army = f"With {listed(limits)}, no legal army" if limits else f"No legal army of {army.nation.name}"
    problem = f"{no_army} has a Rout Ratio of {ratio}%." + f" It can have {_percentages(ratios)}." * bool(ratios)
    if army.all_ids and ratio in _reachable(army.emptied(), terms, wishes, clock):
        return PicksRuleOutError(problem, Way.BUILD_AFRESH.using(ratio=ratio))
    return ImpossibleError(problem)


def nearest_at(ratio: int, army: Army, terms: Terms, owned: Mapping[str, int], clock: Clock) -> Army | None:
    """Find the legal army at this ratio with troops most like `army`, the same staff, and officers no worse."""
    officers, alike = OfficerSearch(army, terms, Officers.NEEDED, clock), likeness(Tally(army.all_ids))

    def search(bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
        return Frontier(army, terms, alike, bounds, clock, choice).best_at([ratio])

    return next(officers.armies(Bounds({}, owned), officers.lacking(army), search, [staff_of(army, terms)]), None)


def standing_limits(terms: Terms, owned: Mapping[str, int]) -> list[str]:
    """Name what every search keeps to although the rules do not. No search buys Elite Initiative unasked."""
    has_elite = terms.rules.elite and terms.pool.has_elite
    return ["your collection"] * bool(owned) + ["Elite Initiative as it is"] * has_elite


class _CategorySearch:
    """The search for Infantry or Mounted, with what it has shown so far."""

    def __init__(self, market: Market, worth: Worth, bounds: Bounds, clock: Clock) -> None:
        self._market, self._worth, self._clock = market, worth, clock
        self.lowest_worth = sum(min(0, worth(offer.id, offer.max)) for offer in market.offers.values())
        self._limits: list[tuple[int, int]] | None = None
        self.restart(bounds)

    def restart(self, bounds: Bounds) -> None:
        """Forget the troops that were found. The ceilings are slow to find, and stay if the bounds are the same."""
        limits = [bounds.of(id_, offer.max) for id_, offer in self._market.offers.items()]
        # Under caps a search tightens its tables as it goes, so a used search may pick another of equal armies.
        if limits != self._limits or self._market.caps:
            self._limits, self._search = limits, TroopSearch(Buyer(self._market), self._clock, bounds, self._worth)
            self._all_ceilings = cache(self._search.ceilings)
        self._found: dict[int, Found] = {}
        self._lowered: dict[int, int] = {}

    @property
    def first_ceilings(self) -> dict[int, int]:
        return self._all_ceilings()

    def ceiling(self, spend: int) -> int:
        return self._lowered.get(spend, self.first_ceilings[spend])

    def best_at(self, spend: int, least_worth: int) -> Found | None:
        """Find the best troops that spend exactly this, unless they are worth less than `least_worth`."""
        least_worth = max(least_worth, self.lowest_worth)
        if least_worth > self.ceiling(spend):
            return None
        if spend not in self._found:
            found = self._search.best_at(spend, least_worth)
            self._lowered[spend] = found.worth if found else least_worth - 1
            if found:
                self._found[spend] = found
        return self._found.get(spend)


def _reachable(army: Army, terms: Terms, wishes: Wishes, clock: Clock) -> list[int]:
    """List the Rout Ratios that some legal finish of the army has."""
    frontier = Frontier(army, terms, worthless, wishes.bounds(army), clock)
    return [ratio for ratio in possible_ratios(terms.rules.rout) if frontier.best_at([ratio])]


def _percentages(ratios: list[int]) -> str:
    return listed((f"{ratio}%" for ratio in ratios), "or")
