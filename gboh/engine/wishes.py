"""What a player wants of an army beyond the rules, and the explanation when no legal army grants it."""

from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import dataclass, field

from gboh.engine.fit import too_large
from gboh.errors import ImpossibleError, Way
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category, Elite
from gboh.rules.limits import stock_findings
from gboh.rules.staff import Staff
from gboh.search.bounds import ANYTHING, Bounds, Worth
from gboh.search.clock import Clock
from gboh.search.leaders import best_staff, staffs
from gboh.search.troops import TroopSearch
from gboh.words import listed


@dataclass(frozen=True)
class Wishes:
    """The counters that an army must have, must do without, and may take from a collection."""

    include: Mapping[str, int] = field(default_factory=dict)  # at least so many; a commander is one of these
    exclude: frozenset[str] = frozenset()
    owned: Mapping[str, int] = field(default_factory=dict)  # a collection: at most so many

    def bounds(self, army: Army) -> Bounds:
        """Turn the wishes into bounds for a search. What the army has is kept, owned or not."""
        at_most = most_usable(army, self.owned) | dict.fromkeys(self.exclude, 0)
        return Bounds(Tally(army.all_ids) | Tally(self.include), at_most)


NO_WISHES = Wishes()


class NoFinishError(ImpossibleError):
    """A category has legal finishes, but none within the wishes and the collection."""


def most_usable(army: Army, owned: Mapping[str, int]) -> dict[str, int]:
    """Give the most of each counted counter that an army may have: what is owned, or what it has if that is more."""
    have = Tally(army.all_ids)
    return {id_: max(count, have[id_]) for id_, count in owned.items()}


def impossible(army: Army, terms: Terms, category: Category, wishes: Wishes, clock: Clock) -> ImpossibleError:
    """Say why a category has no legal finish within the wishes, by way of the legal finish that comes nearest."""
    bounds, section = wishes.bounds(army), terms.nation.section(category)
    wanted = Tally({piece.id: n for piece in section.counters if (n := bounds.at_least.get(piece.id))})
    if category is Category.LEADERS:
        breaches = Staff(terms.pool, tuple(wanted.elements()), {}).breaches
    else:
        breaches = list(stock_findings(category, wanted, terms.pieces, terms.caps(category)))
    if breaches:
        return ImpossibleError(f"No legal army has all that was asked for. {breaches[0].message()}")

    def nearness(id_: str, count: int) -> int:
        return min(count, wanted[id_]) - max(0, count - bounds.at_most.get(id_, count))

    # What is wanted comes first: if it can be had at all, the fault lies with what is missing.
    nearest = _best_counts(terms, category, Bounds(wanted), nearness, army.elite, clock)
    if nearest is None:
        nearest = _best_counts(terms, category, ANYTHING, nearness, army.elite, clock)
    band = terms.bands[category]
    if nearest is None and (note := too_large(terms, clock)):
        return ImpossibleError(*note)
    if nearest is None:
        return ImpossibleError(
            f"{terms.nation.name} has no legal way to spend {band} points.",
            Way.LINT_LIST.using(nation=terms.nation.reference, rules=terms.rules.source),
            category.label,
        )
    reasons = []
    for piece in section.counters:
        count, most = nearest[piece.id], bounds.at_most.get(piece.id, terms.pieces[piece.id].max)
        if count < wanted[piece.id]:
            reasons.append(f"has {count or 'no'} {piece.name} where {wanted[piece.id]} must be kept")
        elif count > most and piece.id in wishes.exclude:
            reasons.append(f"needs {count} {piece.name}, which you left out")
        elif count > most:
            reasons.append(f"needs {count} {piece.name} and you own {most}: {count - most} short")
    cycle = "" if category is Category.LEADERS else terms.markets[category].cycle.label
    return NoFinishError(
        f"there is no legal way to spend {band} points as asked{(f', with the cycle {cycle}' if cycle else '')}.",
        f"The nearest legal army {listed(reasons)}.",
        category.label,
    )


def _best_counts(
    terms: Terms, category: Category, bounds: Bounds, worth: Worth, elite: Mapping[str, Elite], clock: Clock
) -> Tally[str] | None:
    """Find the counters of the legal category that is worth the most."""
    if category is Category.LEADERS:
        best = best_staff(staffs(terms.pool, clock, bounds, elite, worth))
        return best.staff.counts if best else None
    found = TroopSearch(Buyer(terms.markets[category]), clock, bounds, worth).best()
    return Tally(found.order) if found else None
