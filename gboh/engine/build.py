"""Buying a whole army, or the rest of an army, as a veteran player would.

A veteran buys the troops that the nation is known for, and otherwise likes good counters. He fills one kind before
another and one legion before the next, and has some of every group in the cycle.

A few drafts are bought to taste, and one of them nearly always has the ratio and the officers that are wanted. If none
has, the exact search finds the army nearest to the first draft that has them, or proves that there is none.
"""

import contextlib
import random
from collections import Counter as Tally
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product
from math import pow, sqrt
from statistics import fmean

from gboh.engine.check import check, staff_of
from gboh.engine.finishing import finish_troops, keeping_all_but, with_staff, with_troops
from gboh.engine.frontier import Frontier, by_preference, need_a_possible_ratio, no_such_ratio
from gboh.engine.officers import ANY_NUMBER, OfficerSearch
from gboh.engine.wishes import NO_WISHES, Wishes, impossible
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Role
from gboh.rules.formations import Officers, legions, officers_needed, shares_officers
from gboh.rules.nation import Nation
from gboh.rules.rout import rout_ratio
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, Worth, added_up, likeness
from gboh.search.clock import Clock
from gboh.search.leaders import ranked_staffs

# These weights are model-estimated.
TQ_POWER = 8  # One more TQ is liked about three times as much.
BONUS = 2  # TQ, for an elephant or a guard
GUARD_TQ, MOST_GUARDS = 8, 2  # A guard has at least this TQ, and at most this Max.
WHIM = 0.7  # the spread of the logarithm by which one player's likings differ from another's
KNOWN_FOR = 4  # A veteran buys so many of each counter on the nation's card, if there are so many.
OWN_GROUP = 9  # A substitute must be liked so many times as much to have an even chance.
FIRST = 10**4  # times the liking, for what comes before all others of its sort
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
    """Buy the rest of a legal army, keeping all that `army` has. The same seed gives the same army.

    Unless a `ratio` is asked for, the army has the usual Rout Ratio, or else the nearest better, or else the nearest
    worse. At that ratio it has its officers if it can. A wish for an officer to each formation comes before the usual
    ratio.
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
    """Complete the army at the Rout Ratio at which it routs latest, without giving up officers for that."""
    terms, found = terms_of(army, rules), list[Army]()
    builder = Builder(army, terms, wishes, officers, random.Random(seed), clock)
    with contextlib.suppress(SearchLimitError):
        for ratio in by_preference(rules):
            if ratio >= rules.rout.ratio or not found:
                found += filter(None, [builder.at_first_of([ratio])])

    def rank(built: Army) -> tuple[bool, int]:
        rout = check(built, rules).rout
        return not builder.lacking(built), rout.hundredths if rout else 0

    return max(found, key=rank, default=builder.first)


def why_no_army(nation: Nation, rules: Rules) -> ImpossibleError | None:
    """Say why the nation can field no army, with Doctrine or without. Gives None if it can field an army."""
    errors = []
    for doctrine in (False, True):
        try:
            complete(Army(nation, doctrine=doctrine), rules, seed=0)
            return None
        except ImpossibleError as error:
            errors.append(error)
    return errors[0]


class Builder:
    """Builds good armies that keep all of a given army. Raises ImpossibleError at once if no legal army does."""

    def __init__(
        self, army: Army, terms: Terms, wishes: Wishes, officers: Officers, dice: random.Random, clock: Clock
    ) -> None:
        self._army, self._terms, self._wishes, self._dice, self._clock = army, terms, wishes, dice, clock
        self._bounds, self._officers = wishes.bounds(army), OfficerSearch(army, terms, officers, clock)
        self._taste = Taste(terms, self._bounds.at_least, dice)
        self._drafts = [with_troops(army, terms, wishes, self._taste.choose, clock)]
        self._liking, needed = self._taste.of_leaders(), officers_needed(self._drafts[0], officers)
        led = ranked_staffs(terms.pool, clock, self._bounds, army.elite, [needed], self._liking)
        self._staffs = self._bought_staff() + (led or self._every_staff)
        if not self._staffs:
            raise impossible(army, terms, Category.LEADERS, wishes, clock)
        self.first = with_staff(self._drafts[0], self._staffs[0])  # legal, whatever its ratio
        self.lacking = self._officers.lacking

    @property
    def has_nothing_to_buy(self) -> bool:
        return len(self.first.all_ids) == len(self._army.all_ids) and self.first.elite == self._army.elite

    def at_first_of(self, ratios: Sequence[int]) -> Army | None:
        """Build an army at the first of the ratios that can be reached, with all its officers if possible.

        Failing that, an army under SPQR has as many roles of officer as it can. Legions are too many to count down like
        that.
        """
        roles = len({post.role for post in self._officers.posts})
        shortages = [*range(roles if shares_officers(self._army.nation) else min(roles, 1)), ANY_NUMBER]
        return next(filter(None, (self._army_at([ratio], most) for ratio in ratios for most in shortages)), None)

    def ever_better_led(self, ratios: Sequence[int]) -> Iterator[Army]:
        """Yield armies at any of the ratios, each lacking fewer officers than the last. Earlier ratios win ties."""
        found = self.at_first_of(ratios)
        while found:
            yield found
            if not ((lacking := self.lacking(found)) and self._army_at(ratios, lacking - 1)):
                return
            found = next(filter(None, (self._army_at([ratio], lacking - 1) for ratio in ratios)))

    def _army_at(self, ratios: Collection[int], most_lacking: int) -> Army | None:
        """Find an army that has one of the ratios and lacks at most `most_lacking` officers."""
        for troops in self._drafted():
            left, needed = self._left_by_troops(troops), officers_needed(troops, self._officers.wanted)
            fitting = (
                option for option in self._staffs if rout_ratio(left - option.spent, self._terms.rules.rout) in ratios
            )
            staff = min(fitting, key=lambda rival: (needed - rival.roles).total() if needed else 0, default=None)
            if staff and (needed - staff.roles).total() <= most_lacking:
                return with_staff(troops, staff)
        return self._nearest(ratios, most_lacking)

    def _drafted(self) -> Iterator[Army]:
        """Yield each draft's Infantry with each draft's Mounted. A new draft is bought only when it is needed."""
        for n in range(DRAFTS):
            if n == len(self._drafts):
                taste = Taste(self._terms, self._bounds.at_least, self._dice)
                self._drafts.append(with_troops(self._army, self._terms, self._wishes, taste.choose, self._clock))
            latest = self._drafts[n]
            yield latest
            for earlier, category in product(self._drafts[:n], TROOPS):
                yield latest.with_ids(category, earlier.ids(category))

    def _nearest(self, ratios: Collection[int], most_lacking: int) -> Army | None:
        """Search exactly for the army that is most like the first draft, with such a ratio and such officers."""
        if not self._officers.is_possible(self._bounds, most_lacking, self._every_staff):
            return None
        worth = self._taste.nearness_to(Tally(self.first.all_ids))

        def search(bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
            return Frontier(self._army, self._terms, worth, bounds, self._clock, choice).best_at(ratios)

        for bounds in self._ever_wider():
            if found := next(self._officers.armies(bounds, most_lacking, search, self._every_staff), None):
                return self._in_order_bought(found)
        return None

    def _ever_wider(self) -> Iterator[Bounds]:
        """Yield bounds that keep ever less of the first draft. The last keep only what the player asked for."""
        ending = FIRST_ENDING
        while (narrow := keeping_all_but(ending, self.first, self._bounds)).at_least != self._bounds.at_least:
            yield narrow
            ending *= GROWTH
        yield self._bounds

    def _in_order_bought(self, found: Army) -> Army:
        """Reorder an army so that it begins with the player's own purchases, if the rules allow that."""
        counts = Tally(found.all_ids)
        exactly = Bounds(counts, {id_: counts[id_] for id_ in self._terms.counters})
        for category, market in self._terms.markets.items():
            order = finish_troops(market, self._army.ids(category), exactly, self._taste.choose, self._clock)
            found = found.with_ids(category, order or found.ids(category))
        return found

    @cached_property
    def _every_staff(self) -> list[Staff]:
        """List enough staffs to meet any demand for officers at any price at which it can be met."""
        return self._bought_staff() + self._officers.staffs(self._bounds, self._liking)

    def _bought_staff(self) -> list[Staff]:
        """List the staff that the player has bought, if it is legal and grants the wishes."""
        staff, kept = staff_of(self._army, self._terms), self._drafts[0]
        return [staff] if staff.ids and self._bounds.allow(Tally(kept.all_ids)) and staff.legal else []

    def _left_by_troops(self, army: Army) -> int:
        return self._terms.limit - sum(
            market.cost(army.ids(category)) for category, market in self._terms.markets.items()
        )


class Taste:
    """An imagined player's likings. They are drawn at random for each draft, and then held to."""

    def __init__(self, terms: Terms, begun: Collection[str], dice: random.Random) -> None:
        self._terms, self._dice = terms, dice
        self._known_for = _known_for(terms.nation)
        listed = terms.nation.infantry.counters + terms.nation.mounted.counters
        self._liking = {counter.id: self._liking_for([counter]) for counter in listed}
        self._legion: dict[str, list[str]] = {}  # the ids in its legion, for each counter that is in a legion
        for members in legions(terms.nation).values():
            ids = [counter.id for counter in members]
            liking = self._liking_for(members) * (FIRST if any(id_ in begun for id_ in ids) else 1)
            self._liking |= {id_: liking + self._liking[id_] / FIRST for id_ in ids}  # Its own liking breaks a tie.
            self._legion |= dict.fromkeys(ids, ids)

    def choose(self, buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        """Pick the next purchase from the offers that the rules allow."""

        def begins_a_legion(offer: Offer) -> bool:
            return offer.id in self._legion and not any(buyer.counts[id_] for id_ in self._legion[offer.id])

        group = offers[0].group
        for offer in offers:  # As a substitute, a single copy of a famous kind will do.
            if buyer.counts[offer.id] < min(self._known_for[offer.id], offer.max if offer.group == group else 1):
                return offer
        own = self._favourite(offer for offer in offers if offer.group == group)
        others = [offer for offer in offers if offer.group != group and not begins_a_legion(offer)]
        if not others or not any(buyer.counts[offer.id] for offer in buyer.market.groups[group]):
            return own
        other = self._favourite(others)
        if begins_a_legion(own):
            return other
        if own.id in self._legion:  # Legions are filled, unless some auxiliaries are liked better.
            return self._favourite([own, *(offer for offer in others if offer.id not in self._legion)])
        chances = sqrt(OWN_GROUP * self._liking[own.id]), sqrt(self._liking[other.id])
        return self._dice.choices((own, other), chances)[0]

    def of_leaders(self) -> Worth:
        """Value leaders by their Initiative. The commander's outweighs that of the whole staff."""
        leaders = self._terms.pool.leaders
        return added_up({id_: round(self._ability(leader) * self._whim()) for id_, leader in leaders.items()})

    def nearness_to(self, draft: Tally[str]) -> Worth:
        """Value changes to a draft: more of its kinds beats a new kind, and the nation's famous troops stay."""
        alike = likeness(draft)
        return lambda id_, count: alike(id_, count) + min(count, self._known_for[id_]) - (0 if draft[id_] else count)

    def _favourite(self, offers: Iterable[Offer]) -> Offer:
        return max(offers, key=lambda offer: self._liking[offer.id])

    def _liking_for(self, counters: Sequence[Counter]) -> float:
        quality, size = fmean(map(_quality, counters)), fmean(counter.size for counter in counters)
        return pow(quality, TQ_POWER) * size * size * self._whim()

    def _ability(self, leader: Leader) -> int:
        initiative = leader.initiative or self._terms.rules.rout.mcc_initiative
        return FIRST * initiative**2 if leader.role is Role.OC else initiative**3

    def _whim(self) -> float:
        return self._dice.lognormvariate(0, WHIM)


def _quality(counter: Counter) -> int:
    """Rate a counter by its TQ, with more for a picked guard or an elephant.

    An elephant frightens horse, and is cheap to lose.
    """
    is_guard = counter.tq >= GUARD_TQ and counter.max <= MOST_GUARDS and not counter.formation
    return counter.tq + (BONUS if counter.type == "EL" or is_guard else 0)


def _known_for(nation: Nation) -> Tally[str]:
    """Count how many a veteran wants of each counter on the nation's card.

    A legion of several kinds stands for any other legion.
    """
    sizes = {counter.id: formation.size or 0 for formation, members in nation.members.items() for counter in members}
    return Tally({id_: sizes.get(id_, KNOWN_FOR) for id_ in nation.look.counters})
