"""Buying a whole army, or the rest of one, as a veteran would: at random, but well, and never illegally.

A few drafts are bought to taste, and one of them nearly always has the ratio and the officers that are wanted. If none
has, the exact search finds the army nearest to the first draft that has them, or proves that there is none.
"""

import contextlib
import random
from collections import Counter as Tally
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product

from gboh.engine.check import check, staff_of
from gboh.engine.finishing import finish_troops, keeping_all_but, with_staff, with_troops
from gboh.engine.frontier import Frontier
from gboh.engine.officers import ANY_NUMBER, OfficerSearch
from gboh.engine.ratios import by_preference, need_a_possible_ratio, no_such_ratio
from gboh.engine.taste import Taste
from gboh.engine.wishes import NO_WISHES, Wishes, impossible
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category
from gboh.rules.formations import Officers, officers_needed, shares_officers
from gboh.rules.nation import Nation
from gboh.rules.rout import rout_ratio
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import ranked_staffs

DRAFTS = 8
FIRST_ENDING, GROWTH = 3, 4  # The search changes only so many last purchases, and then so many times as many.


def complete(
    army: Army,
    rules: Rules = RULES_1996,
    *,
    seed: int | None = None,
    wishes: Wishes = NO_WISHES,
    clock: Clock | None = None,
    ratio: int | None = None,
    officers: Officers = Officers.NEEDED,
) -> Army:
    """A legal army that keeps all of this one. The same seed gives the same army.

    Unless a `ratio` is asked for, it has the usual one, or else the nearest better, or else the nearest worse. At that
    ratio it has its officers if it can. A wish for one to each formation comes before the usual ratio.
    """
    terms, clock = terms_of(army, rules), clock or Clock()
    need_a_possible_ratio(ratio, rules)
    builder = Builder(army, terms, wishes, officers, random.Random(seed), clock)
    ratios = by_preference(rules) if ratio is None else [ratio]
    if ratio is None and officers is not Officers.ONE_EACH and builder.has_nothing_to_buy:
        return builder.first
    found = None
    try:
        for better in builder.ever_better_led(ratios):
            found = better
            if officers is not Officers.ONE_EACH:
                break
    except SearchLimitError:
        if found is None and ratio is not None:
            raise
    if found is None and ratio is not None:
        raise no_such_ratio(ratio, army, terms, wishes, clock)
    return found or builder.first


def last_longest(
    army: Army, rules: Rules, *, seed: int | None, wishes: Wishes, clock: Clock, officers: Officers
) -> Army:
    """As `complete`, at the ratio at which it routs latest. It gives up no officers for that."""
    terms, found = terms_of(army, rules), list[Army]()
    builder = Builder(army, terms, wishes, officers, random.Random(seed), clock)
    with contextlib.suppress(SearchLimitError):
        for ratio in by_preference(rules):
            if ratio >= rules.rout.ratio or not found:
                found += filter(None, [builder.at_first_of([ratio])])

    def rank(one: Army) -> tuple[bool, int]:
        rout = check(one, rules).rout
        return not builder.lacking(one), rout.hundredths if rout else 0

    return max(found, key=rank, default=builder.first)


def why_no_army(nation: Nation, rules: Rules) -> ImpossibleError | None:
    """Why the nation can field no army at all, with Doctrine or without, if it cannot."""
    errors = []
    for doctrine in (False, True):
        try:
            complete(Army(nation, doctrine=doctrine), rules, seed=0)
            return None
        except ImpossibleError as error:
            errors.append(error)
    return errors[0]


class Builder:
    """The well-built armies that keep all of one army. To make it raises ImpossibleError if no legal army does."""

    def __init__(
        self, army: Army, terms: Terms, wishes: Wishes, officers: Officers, dice: random.Random, clock: Clock
    ) -> None:
        self._army, self._terms, self._wishes, self._dice, self._clock = army, terms, wishes, dice, clock
        self._bounds, self._officers = wishes.bounds(army), OfficerSearch(army, terms, officers, clock)
        self._taste = Taste(terms, self._bounds.at_least, dice)
        self._drafts = [with_troops(army, terms, wishes, self._taste.choose, clock)]
        self._liking, needed = self._taste.of_leaders(), officers_needed(self._drafts[0], officers)
        led = ranked_staffs(terms.pool, clock, self._bounds, army.elite, [needed], self._liking)
        self._staffs = self._his_staff() + (led or self._every_staff)
        if not self._staffs:
            raise impossible(army, terms, Category.LEADERS, wishes, clock)
        self.first = with_staff(self._drafts[0], self._staffs[0])  # legal, whatever its ratio
        self.lacking = self._officers.lacking

    @property
    def has_nothing_to_buy(self) -> bool:
        return len(self.first.all_ids) == len(self._army.all_ids) and self.first.elite == self._army.elite

    def at_first_of(self, ratios: Sequence[int]) -> Army | None:
        """An army at the first of the ratios that any has, with all its officers if any at that ratio has them.

        Under SPQR it otherwise has as many roles of officer as it can. Legions are too many to count down like that.
        """
        roles = len({post.role for post in self._officers.posts})
        shortages = [*range(roles if shares_officers(self._army.nation) else min(roles, 1)), ANY_NUMBER]
        return next(filter(None, (self._at([ratio], most) for ratio in ratios for most in shortages)), None)

    def ever_better_led(self, ratios: Sequence[int]) -> Iterator[Army]:
        """Armies at any of the ratios, of which the last lacks the fewest officers. An earlier ratio breaks a tie."""
        found = self.at_first_of(ratios)
        while found:
            yield found
            if not ((lacking := self.lacking(found)) and self._at(ratios, lacking - 1)):
                return
            found = next(filter(None, (self._at([ratio], lacking - 1) for ratio in ratios)))

    def _at(self, ratios: Collection[int], most_lacking: int) -> Army | None:
        """An army that has one of the ratios and lacks no more officers than this, if there is any."""
        for troops in self._drafted():
            left, needed = self._left_by_troops(troops), officers_needed(troops, self._officers.wanted)
            fitting = (one for one in self._staffs if rout_ratio(left - one.spent, self._terms.rules.rout) in ratios)
            staff = min(fitting, key=lambda one: (needed - one.roles).total() if needed else 0, default=None)
            if staff and (needed - staff.roles).total() <= most_lacking:
                return with_staff(troops, staff)
        return self._nearest(ratios, most_lacking)

    def _drafted(self) -> Iterator[Army]:
        """Each draft's Infantry with each one's Mounted. A new draft is bought only when it is needed."""
        for n in range(DRAFTS):
            if n == len(self._drafts):
                taste = Taste(self._terms, self._bounds.at_least, self._dice)
                self._drafts.append(with_troops(self._army, self._terms, self._wishes, taste.choose, self._clock))
            latest = self._drafts[n]
            yield latest
            for earlier, category in product(self._drafts[:n], TROOPS):
                yield latest.with_ids(category, earlier.ids(category))

    def _nearest(self, ratios: Collection[int], most_lacking: int) -> Army | None:
        if not self._officers.is_possible(self._bounds, most_lacking, self._every_staff):
            return None
        worth = self._taste.nearness_to(Tally(self.first.all_ids))

        def search(bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
            return Frontier(self._army, self._terms, worth, bounds, self._clock, choice).best_at(ratios)

        for bounds in self._ever_wider():
            if found := next(self._officers.armies(bounds, most_lacking, search, self._every_staff), None):
                return self._in_his_order(found)
        return None

    def _ever_wider(self) -> Iterator[Bounds]:
        """Bounds that keep ever less of the first draft. The last keep only what the player has asked for."""
        ending = FIRST_ENDING
        while (narrow := keeping_all_but(ending, self.first, self._bounds)).at_least != self._bounds.at_least:
            yield narrow
            ending *= GROWTH
        yield self._bounds

    def _in_his_order(self, found: Army) -> Army:
        """The same counters in an order that begins with the player's own purchases, if the rules allow one."""
        counts = Tally(found.all_ids)
        exactly = Bounds(counts, {id_: counts[id_] for id_ in self._terms.counters})
        for category, market in self._terms.markets.items():
            order = finish_troops(market, self._army.ids(category), exactly, self._taste.choose, self._clock)
            found = found.with_ids(category, order or found.ids(category))
        return found

    @cached_property
    def _every_staff(self) -> list[Staff]:
        """Whichever officers an army needs, one of these has them at each price that any staff with them has."""
        return self._his_staff() + self._officers.staffs(self._bounds, self._liking)

    def _his_staff(self) -> list[Staff]:
        """The staff that the player has bought, if it is legal and grants his wishes."""
        staff, kept = staff_of(self._army, self._terms), self._drafts[0]
        return [staff] if staff.ids and self._bounds.allow(Tally(kept.all_ids)) and staff.legal else []

    def _left_by_troops(self, army: Army) -> int:
        return self._terms.limit - sum(market.cost(army.ids(one)) for one, market in self._terms.markets.items())
