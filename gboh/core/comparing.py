"""Comparing nations. For the standard game, what is slow comes with gboh, as `figures`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

from gboh.core.audit import records
from gboh.engine.check import Verdict, check
from gboh.engine.compare import Range, Ranges, ranges
from gboh.engine.typical import typical_army
from gboh.in_force.fingerprints import is_standard, list_fingerprint
from gboh.in_force.terms import Terms
from gboh.reports.comparison import Comparison, Profile
from gboh.reports.match_up import MatchUp
from gboh.reports.sides import Side
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.search.clock import Clock

Figures = Mapping[str, Any]
DIGITS = 6
NO_FIGURES: Figures = {"nations": {}, "edges": {}}


def profile(terms: Terms, owned: Mapping[str, int], figures: Figures, clock: Clock, extremes: bool = True) -> Profile:
    """Without `extremes`, it has them only if they need no search."""
    known = figures["nations"].get(terms.nation.id)
    is_usual = is_standard(terms) and not terms.doctrine and owned.keys().isdisjoint(terms.pieces)
    if is_usual and known and known["list"] == list_fingerprint(terms.nation):
        army = Army(terms.nation)
        for category in Category:
            army = army.with_ids(category, known[category].split())
        return Profile(check(army, terms.rules), Ranges(**{key: Range(*pair) for key, pair in known["ranges"].items()}))
    return Profile(typical_army(terms, owned, clock), ranges(terms, owned, clock) if extremes else None)


def comparison(profiles: Sequence[Profile], figures: Figures) -> Comparison:
    edges: dict[tuple[int, int], float] = {}
    for (n, (one, _)), (m, (other, _)) in combinations(enumerate(profiles), 2):
        if edge := _edge(one, other, figures["edges"]):
            edges |= {(n, m): round(edge, DIGITS), (m, n): round(1 / edge, DIGITS)}
    return Comparison(profiles, dict(sorted(edges.items())))


def figures_of(nations: Iterable[Nation]) -> dict[str, Any]:
    """All worked out afresh."""
    profiles = {nation: profile(Terms(nation), {}, NO_FIGURES, Clock()) for nation in nations}
    pairs = combinations((one.typical for one in profiles.values()), 2)
    return {
        "nations": {
            nation.id: {"list": list_fingerprint(nation), "ranges": found and asdict(found)}
            | {category.value: " ".join(typical.army.ids(category)) for category in Category}
            for nation, (typical, found) in profiles.items()
        },
        "edges": {_key(one, other): round(_edge(one, other, {}) or 0, 2 * DIGITS) for one, other in pairs},
        "records": records(profiles),
    }


def _edge(one: Verdict, other: Verdict, known: Mapping[str, float]) -> float | None:
    if reverse := known.get(_key(other, one)):
        return 1 / reverse
    return known.get(_key(one, other)) or MatchUp((Side("", [one]), Side("", [other]))).edge


def _key(one: Verdict, other: Verdict) -> str:
    return f"{one.fingerprint} {other.fingerprint}"
