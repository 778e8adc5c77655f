"""Buying a whole army, or the rest of one, at random but never illegally."""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from gboh.engine.check import choice_findings
from gboh.engine.officers import Officers
from gboh.engine.taste import Taste
from gboh.engine.wishes import NO_WISHES, Wishes, impossible
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import MOST_COUNTERS, Army
from gboh.rules.buying import Buyer, Market, Offer, replay
from gboh.rules.counters import Category
from gboh.rules.findings import Code
from gboh.rules.formations import unled
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs, with_fewest_changes
from gboh.search.troops import TroopSearch, find_order

_BEYOND_BUYING = {Code.NATION_NOT_ALLOWED, Code.UNKNOWN_COUNTER, Code.WRONG_CATEGORY}
_BEYOND_BUYING |= {Code.ELITE_NOT_ALLOWED, Code.NOT_ELITE}

Chooser = Callable[[Buyer, Sequence[Offer]], Offer]


def complete(
    army: Army,
    rules: Rules = RULES_1996,
    *,
    seed: int | None = None,
    wishes: Wishes = NO_WISHES,
    clock: Clock | None = None,
    officers: bool = False,
) -> Army:
    """A legal army that keeps all of this one. The same seed gives the same army.

    With `officers`, it leaves as few formations without an officer as can be found in the time.
    """
    terms, dice, clock = terms_of(army, rules), random.Random(seed), clock or Clock()
    done = finish(army, terms, wishes, dice, clock)
    if officers:
        with contextlib.suppress(SearchLimitError):
            for better in better_led(army, terms, wishes.bounds(army), unled(done), dice, clock):
                done = better
    return done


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


def finish(
    army: Army, terms: Terms, wishes: Wishes, dice: random.Random, clock: Clock, choose: Chooser | None = None
) -> Army:
    """To a taste that the `dice` give, unless `choose` picks the troops."""
    faults = [finding.message() for finding in choice_findings(army, terms) if finding.code in _BEYOND_BUYING]
    faults += [f"{army.nation.name} has no counter '{i}'." for i in wishes.include if i not in terms.pieces]
    if faults:
        raise ImpossibleError("\n".join(faults))
    bounds, done = wishes.bounds(army), army
    taste = Taste(army.nation, bounds.at_least, dice)
    for category, market in terms.markets.items():
        within = bounds if choose else taste.narrowed(market, bounds, clock)
        order = finish_troops(market, army.ids(category), within, choose or taste.choose, clock)
        if order is None:
            raise impossible(army, terms, category, wishes, clock)
        done = done.with_ids(category, order)
    staff = _finish_staff(done, terms, bounds, taste, clock)
    if staff is None:
        raise impossible(army, terms, Category.LEADERS, wishes, clock)
    done = with_staff(done, staff)
    if terms.size and not (done.infantry or done.mounted):
        raise ImpossibleError(f"At {terms.size:,} points the leaders leave nothing for troops.", "Play a larger game.")
    if len(done.all_ids) > MOST_COUNTERS:
        raise ImpossibleError(f"These limits buy {len(done.all_ids):,} counters; an army holds {MOST_COUNTERS:,}.")
    return done


def better_led(
    army: Army, terms: Terms, bounds: Bounds, to_beat: int, dice: random.Random, clock: Clock
) -> Iterator[Army]:
    """Ways to finish an army that leave ever fewer formations without an officer. The last leaves the fewest."""
    taste, officers = Taste(army.nation, bounds.at_least, dice), Officers(army, terms, clock)

    def some_army(within: Bounds, choice: Sequence[Staff]) -> Army | None:
        done = army
        for category, market in terms.markets.items():
            if (order := finish_troops(market, army.ids(category), within, taste.choose, clock)) is None:
                return None
            done = done.with_ids(category, order)
        return with_staff(done, taste.staff(done, choice))

    while to_beat and (better := next(officers.armies(bounds, to_beat - 1, some_army), None)):
        yield better
        to_beat = unled(better)


def with_staff(army: Army, staff: Staff) -> Army:
    return replace(army.with_counts(Category.LEADERS, staff.counts), elite=staff.elite)


def finish_troops(
    market: Market, ids: Sequence[str], bounds: Bounds, choose: Chooser, clock: Clock
) -> tuple[str, ...] | None:
    """Buy on as a player would. If that ends badly, take purchases back until the search can finish."""
    buyer = find_order(market, ids, clock, stops=False) or Buyer(market)
    wanted = {id_: count for id_, count in bounds.at_least.items() if id_ in market.offers}
    while True:
        lacking = {id_ for id_, count in wanted.items() if buyer.counts[id_] < count}
        offers = [o for o in buyer.allowed() if buyer.counts[o.id] < bounds.of(o.id, o.max)[1]]
        if not offers or (buyer.finished and not lacking):
            break
        affordable = [offer for offer in offers if offer.cost <= buyer.left]
        buyer.buy(choose(buyer, [o for o in offers if o.id in lacking] or affordable or offers).id)
    if any(count > bounds.at_most.get(id_, count) for id_, count in buyer.counts.items()):
        return None
    if buyer.finished and not lacking:
        return tuple(buyer.bought)
    bought = buyer.bought
    keeps = {max(0, len(bought) - 2**n) for n in range(len(bought).bit_length() + 1)}
    for keep in sorted(keeps | {min(len(ids), len(bought))}, reverse=True):
        start = replay(market, bought[:keep])
        if start and (found := TroopSearch(start, clock, bounds).any()):
            return found.order
    return None


def _finish_staff(army: Army, terms: Terms, bounds: Bounds, taste: Taste, clock: Clock) -> Staff | None:
    have = Staff(terms.pool, army.leaders, army.elite)
    wishes_met = all(
        least <= have.counts[id_] <= most
        for id_, leader in terms.pool.leaders.items()
        for least, most in [bounds.of(id_, leader.max)]
    )
    if wishes_met and have.legal:
        return have
    options = staffs(terms.pool, clock, bounds, army.elite, taste.of_leaders(army, terms.pool))
    plain = sorted((option.staff for option in with_fewest_changes(options)), key=lambda staff: staff.spent)
    return taste.staff(army, plain) if plain else None
