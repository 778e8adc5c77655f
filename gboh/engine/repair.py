"""The smallest change that makes an army legal, counted in counters dropped and added."""

import contextlib
from collections import Counter as Tally
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gboh.engine.check import Verdict, check
from gboh.engine.finishing import with_staff
from gboh.engine.names import names_of
from gboh.engine.officers import ANY_NUMBER, OfficerSearch
from gboh.engine.surroundings import Reach, Staffing, Surroundings, within_reach
from gboh.engine.wishes import Wishes, impossible, most_usable
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Market
from gboh.rules.counters import TROOPS, Category, Elite
from gboh.rules.findings import Code
from gboh.rules.formations import Officers, officers_lacking
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Clock
from gboh.search.leaders import FoundStaff, staffs, staffs_for_demands
from gboh.search.troops import TroopSearch
from gboh.words import listed, matches, nearest

MOST_TYPOS = 20  # the unknown ids whose spelling is corrected
FURTHER = (2, 4, 8)  # So many changes more than the smallest repair are tried in turn, to avoid overspending.


@dataclass(frozen=True)
class Repair:
    """A change to an army, as the army before it and after it."""

    before: Army
    after: Army
    without_overspending: "Repair | None" = None  # the smallest that keeps the usual ratio, if this repair does not

    def dropped(self, category: Category) -> Tally[str]:
        return Tally(self.before.ids(category)) - Tally(self.after.ids(category))

    def added(self, category: Category) -> Tally[str]:
        return Tally(self.after.ids(category)) - Tally(self.before.ids(category))

    def size(self, category: Category) -> int:
        return self.dropped(category).total() + self.added(category).total()

    @property
    def changes(self) -> int:
        return sum(map(self.size, Category))

    def steps(self, done: bool = False) -> list[str]:
        """Write a sentence for each category that changes: what to do, or what was `done`."""
        drop, add, give = ("dropped", "added", "gave") if done else ("drop", "add", "give")
        name_of, steps = self.before.name_of, []
        for category in Category:
            parts = [
                f"{verb} {listed(f'{count} {name_of(id_)}' for id_, count in ids.items())}"
                for verb, ids in ((drop, self.dropped(category)), (add, self.added(category)))
                if ids
            ]
            for id_ in {**self.before.elite, **self.after.elite} if category is Category.LEADERS else ():
                level = self.after.elite.get(id_, Elite.NONE)
                if level is not self.before.elite.get(id_) and id_ not in self.dropped(category):
                    parts.append(f"{give} {name_of(id_)} {'no' if level is Elite.NONE else level} Elite Initiative")
            if parts:
                steps.append(f"{category.label}: {', '.join(parts)}.")
        return steps

    def to_json(self) -> dict[str, object]:
        return {
            "drop": {category: list(self.dropped(category).elements()) for category in Category},
            "add": {category: list(self.added(category).elements()) for category in Category},
            "elite": dict(self.after.elite),
            "message": " ".join(self.steps()),
            **({"without_overspending": self.without_overspending.to_json()} if self.without_overspending else {}),
        }


def repair(army: Army, verdict: Verdict, owned: Mapping[str, int], clock: Clock) -> Repair:
    """Find a smallest change that makes an army legal, adding only counters that are in the collection.

    What stays keeps its place in the army's order.
    """
    terms, at_most = verdict.terms, most_usable(army, owned)
    for finding in verdict.errors:
        if finding.code is Code.NATION_NOT_ALLOWED:
            raise ImpossibleError("The rules do not allow this nation, so no repair can help.")
    faulty, fixed = {finding.category for finding in verdict.errors}, army
    for category in TROOPS:
        if category in faulty:
            counts = _closest_legal(terms.markets[category], Tally(army.known(category)), at_most, clock)
            if counts is None:
                raise impossible(Army(army.nation), terms, category, Wishes(owned=at_most), clock)
            fixed = fixed.with_counts(category, counts)
    if Category.LEADERS in faulty:
        alike = likeness(Tally(army.leaders))
        options = staffs(terms.pool, clock, Bounds({}, at_most), army.elite, alike, keep_elite=False).values()
        if not options:
            raise impossible(Army(army.nation), terms, Category.LEADERS, Wishes(owned=at_most), clock)
        fixed = with_staff(fixed, max(options, key=_nearness).staff)
    return Repair(army, _as_meant(army, fixed, verdict, at_most, clock))


def best_repair(smallest: Repair, verdict: Verdict, owned: Mapping[str, int], clock: Clock) -> Repair:
    """Find the repair as small as `smallest` that routs latest. If time runs out, give the best so far.

    It is a few changes larger if that saves the army from lacking more officers, or a mended staff from lacking any.
    """
    army, rules, best = smallest.before, verdict.terms.rules, smallest
    at_most = most_usable(army, owned)
    may_lack = 0 if smallest.size(Category.LEADERS) else officers_lacking(army)
    with contextlib.suppress(SearchLimitError):
        nearest_with = _search_around(smallest, verdict, at_most, clock)
        led = filter(None, (nearest_with(more, 0, may_lack) for more in (0, *FURTHER)))
        best = Repair(army, next(led, None) or nearest_with(0, 0, ANY_NUMBER) or smallest.after)
        if (rout := check(best.after, rules, clock).rout) and rout.ratio < rules.rout.ratio:
            may_lack = max(may_lack, officers_lacking(best.after))
            thrifty = filter(None, (nearest_with(more, rules.rout.ratio, may_lack) for more in FURTHER))
            best = replace(best, without_overspending=next((Repair(army, rival) for rival in thrifty), None))
    return best


def remoteness(army: Army, terms: Terms, clock: Clock, other: Army) -> tuple[int, int]:
    """Rank `other` by the changes that lead to it from `army`, and between equals by how late it routs."""
    rout = check(other, terms.rules, clock).rout
    return Repair(army, other).changes, -rout.hundredths if rout else 0


def _search_around(
    smallest: Repair, verdict: Verdict, at_most: Mapping[str, int], clock: Clock
) -> Callable[[int, int, int], Army | None]:
    """Make a search for the legal army that is nearest to the broken army.

    The search takes the most changes beyond the smallest repair, the least ratio, and the most officers lacking.
    """
    terms, army, meant = verdict.terms, smallest.before, _respelled(smallest.before, verdict)
    for category in Category:
        if meant.ids(category) == smallest.after.ids(category):  # Correcting its spelling was all that it needed.
            army = army.with_ids(category, meant.ids(category))
    # A category without a fault may keep what the collection lacks.
    at_most = {id_: max(count, smallest.after.all_ids.count(id_)) for id_, count in at_most.items()}
    for category, market in terms.markets.items():  # Every repair drops what is unknown or too many.
        most = Tally({id_: min(offer.max, at_most.get(id_, offer.max)) for id_, offer in market.offers.items()})
        army = army.with_counts(category, Tally(army.ids(category)) & most)
    foot, horse = map(Repair(army, smallest.after).size, TROOPS)
    bounds, officers = Bounds({}, at_most), OfficerSearch(army, terms, Officers.NEEDED, clock)
    alike = likeness(Tally(army.leaders))
    options = staffs_for_demands(terms.pool, clock, bounds, army.elite, alike, officers.demands(), keep_elite=False)
    nearest_staff = max(map(_nearness, options))
    staffings = [Staffing(option.staff, nearest_staff[0] - _nearness(option)[0]) for option in options]

    def nearest_with(more: int, least_ratio: int, most_lacking: int) -> Army | None:
        reach = Reach(foot + more, horse + more, foot + horse + more)

        def nearest(within: Bounds, choice: Sequence[Staff]) -> Army | None:
            chosen = [staffing for staffing in staffings if staffing.staff in choice]
            near = Surroundings(army, terms, within, chosen, reach, least_ratio, clock)
            found = filter(None, map(near.latest, range(foot + horse, reach.in_all + 1)))
            return next((rival for rival, _ in found), None)

        led = officers.armies(bounds, most_lacking, nearest, [staffing.staff for staffing in staffings])
        return min(led, key=partial(remoteness, army, terms, clock), default=None)

    return nearest_with


def _nearness(option: FoundStaff) -> tuple[int, int]:
    """Rank a staff by its likeness to the army's. A change of Elite Initiative counts as a change of leader does."""
    return option.worth - option.elite_changes, -option.elite_changes


def _as_meant(army: Army, fixed: Army, verdict: Verdict, at_most: Mapping[str, int], clock: Clock) -> Army:
    """Prefer correcting the misspelt ids wherever that is as small a change as any: the player meant that."""
    meant = _respelled(army, verdict)
    for category in Category:
        if meant.ids(category) != army.ids(category):
            trial = fixed.with_ids(category, meant.ids(category))
            owned = all(count <= at_most.get(id_, count) for id_, count in Tally(trial.ids(category)).items())
            small = Repair(army, trial).size(category) <= Repair(army, fixed).size(category)
            if owned and small and check(trial, verdict.terms.rules, clock).legal:
                fixed = trial
    return fixed


def _respelled(army: Army, verdict: Verdict) -> Army:
    """Put the likeliest id in the place of each misspelt id of the army."""
    names = names_of(army.nation)
    unknown = [f.counter for f in verdict.errors if f.counter and f.code is Code.UNKNOWN_COUNTER][:MOST_TYPOS]
    meant = {
        id_: found[0] for id_ in unknown if (found := matches(id_, names) or [*filter(None, [nearest(id_, names)])])
    }
    for category in Category:
        army = army.with_ids(category, (meant.get(id_, id_) for id_ in army.ids(category)))
    return army


def _closest_legal(market: Market, have: Tally[str], at_most: Mapping[str, int], clock: Clock) -> Tally[str] | None:
    """Find the legal troops that take the fewest changes.

    Each round searches within `reach` of every count, and no army outside those bounds is nearer than `reach` + 1.
    """
    most = {id_: min(offer.max, at_most.get(id_, offer.max)) for id_, offer in market.offers.items()}
    have &= Tally(most)
    dearest = max((offer.cost for offer in market.offers.values()), default=1)
    reach = max(1, (abs(market.band.limit - market.cost(have.elements())) - market.band.tolerance) // dearest)
    while True:
        bounds = within_reach(market, have, Bounds({}, most), reach)
        found = TroopSearch(Buyer(market), clock, bounds, likeness(have)).best()
        distance = have.total() - found.worth if found else None
        if reach >= max(most.values(), default=0) or (distance is not None and distance <= reach + 1):
            return Tally(found.order) if found else None
        reach = distance - 1 if distance else 2 * reach
