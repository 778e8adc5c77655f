"""The smallest change that makes an army legal, counted in counters dropped and added."""

from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import dataclass

from gboh.engine.build import with_staff
from gboh.engine.check import Verdict, check
from gboh.engine.names import names_of
from gboh.engine.wishes import Wishes, impossible
from gboh.errors import ImpossibleError
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Market
from gboh.rules.counters import TROOPS, Category, Elite
from gboh.rules.findings import Code
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch
from gboh.words import matches, nearest

MOST_TYPOS = 20


@dataclass(frozen=True)
class Repair:
    before: Army
    after: Army

    def dropped(self, category: Category) -> Tally[str]:
        return Tally(self.before.ids(category)) - Tally(self.after.ids(category))

    def added(self, category: Category) -> Tally[str]:
        return Tally(self.after.ids(category)) - Tally(self.before.ids(category))

    def size(self, category: Category) -> int:
        return self.dropped(category).total() + self.added(category).total()

    def steps(self, done: bool = False) -> list[str]:
        """One sentence for each category that changes: what to do, or what was `done`."""
        drop, add, give = ("dropped", "added", "gave") if done else ("drop", "add", "give")
        name_of, steps = self.before.name_of, []
        for category in Category:
            parts = [f"{drop} {count} {name_of(id_)}" for id_, count in self.dropped(category).items()]
            parts += [f"{add} {count} {name_of(id_)}" for id_, count in self.added(category).items()]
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
        }


def repair(army: Army, verdict: Verdict, owned: Mapping[str, int], clock: Clock) -> Repair:
    """Only counters in the collection are added. What stays keeps its place in the army's order."""
    terms, at_most = verdict.terms, Wishes(owned=owned).bounds(army).at_most
    for finding in verdict.errors:
        if finding.code is Code.NATION_NOT_ALLOWED:
            raise ImpossibleError("No change of counters can make this nation allowed.")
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
        fixed = with_staff(fixed, max(options, key=lambda o: (o.worth - o.elite_changes, -o.elite_changes)).staff)
    return Repair(army, _as_meant(army, fixed, verdict, at_most, clock))


def _as_meant(army: Army, fixed: Army, verdict: Verdict, at_most: Mapping[str, int], clock: Clock) -> Army:
    """Where correcting the misspelt ids is as small a change as any, it is the one that the player wants."""
    names = names_of(army.nation)
    unknown = [f.counter for f in verdict.errors if f.counter and f.code is Code.UNKNOWN_COUNTER][:MOST_TYPOS]
    meant = {
        id_: found[0] for id_ in unknown if (found := matches(id_, names) or [*filter(None, [nearest(id_, names)])])
    }
    for category in Category:
        if meant.keys() & set(army.ids(category)):
            trial = fixed.with_ids(category, (meant.get(id_, id_) for id_ in army.ids(category)))
            owned = all(count <= at_most.get(id_, count) for id_, count in Tally(trial.ids(category)).items())
            small = Repair(army, trial).size(category) <= Repair(army, fixed).size(category)
            if owned and small and check(trial, verdict.terms.rules, clock).legal:
                fixed = trial
    return fixed


def _closest_legal(market: Market, have: Tally[str], at_most: Mapping[str, int], clock: Clock) -> Tally[str] | None:
    """Search within `reach` of each count. No army outside that box is nearer than `reach` + 1."""
    most = {id_: min(offer.max, at_most.get(id_, offer.max)) for id_, offer in market.offers.items()}
    have &= Tally(most)
    dearest = max((offer.cost for offer in market.offers.values()), default=1)
    reach = max(1, (abs(market.band.limit - market.cost(have.elements())) - market.band.tolerance) // dearest)
    while True:
        box = Bounds(
            {id_: max(0, count - reach) for id_, count in have.items()},
            {id_: min(count, have[id_] + reach) for id_, count in most.items()},
        )
        found = TroopSearch(Buyer(market), clock, box, likeness(have)).best()
        distance = have.total() - found.worth if found else None
        if reach >= max(most.values(), default=0) or (distance is not None and distance <= reach + 1):
            return Tally(found.order) if found else None
        reach = distance - 1 if distance else 2 * reach
