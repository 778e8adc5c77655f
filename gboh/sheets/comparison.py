"""Nations side by side: their typical armies, their extremes, and the edge of each over each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from gboh.armies import shipped
from gboh.engine.check import Verdict, check
from gboh.engine.compare import SAMPLE, Range, Ranges, ranges, typical_army
from gboh.in_force.fingerprints import is_standard, list_fingerprint
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category, count_estimated
from gboh.rules.nation import PriceSource
from gboh.rules.rout import level_text
from gboh.search.clock import Clock
from gboh.sheets.provenance import RECONSTRUCTION, rules_title
from gboh.sheets.render.sheet import Block, Bullets, Cell, Heading, Sheet, Table, Text, Tone
from gboh.sheets.table.game import Side
from gboh.sheets.table.match_up import CAVEAT, MatchUp
from gboh.shock.charts import CREDIT
from gboh.shock.edge import EVEN, UNEVEN, lead
from gboh.words import listed

DIGITS = 6


class Profile(NamedTuple):
    """A nation's typical army, and the extremes of its legal armies if they are known."""

    typical: Verdict
    ranges: Ranges | None

    @property
    def name(self) -> str:
        nation = self.typical.army.nation
        return nation.name + ("*" if count_estimated(nation.pieces.values()) else "")

    @property
    def counters(self) -> int:
        return len(self.typical.army.infantry + self.typical.army.mounted)


@dataclass(frozen=True)
class Comparison:
    profiles: Sequence[Profile]
    edges: Mapping[tuple[int, int], float]  # of one profile over another, where there is one

    def opponents(self, n: int) -> list[tuple[Profile, float]]:
        """List a nation's opponents, the fairest first, each with the edge of whichever side has it."""
        pairs = [(self.profiles[other], lead(edge)) for (row, other), edge in self.edges.items() if row == n]
        return sorted(pairs, key=lambda pair: pair[1])

    def to_json(self) -> list[dict[str, object]]:
        ids = [profile.typical.army.nation.id for profile in self.profiles]
        return [
            {"id": ids[n], "name": typical.army.nation.name}
            | (
                {"rout_level": [x / 100 for x in ranges.rout_level], "counters": ranges.counters, "spent": ranges.spent}
                if ranges
                else {}
            )
            | {"typical": {key: typical.to_json()[key] for key in ("rout", "spent", "army")}}
            | {"edges": {ids[other]: edge for (row, other), edge in self.edges.items() if row == n}, "note": CAVEAT}
            | {"fair_opponents": [other.typical.army.nation.id for other, edge in self.opponents(n) if edge <= EVEN]}
            for n, (typical, ranges) in enumerate(self.profiles)
        ]


def profile(terms: Terms, owned: Mapping[str, int], clock: Clock, extremes: bool = True) -> Profile:
    """Find a nation's typical army and its extremes. Without `extremes`, only shipped extremes are given."""
    known = shipped.figures()["nations"].get(terms.nation.id)
    is_usual = is_standard(terms) and not terms.doctrine and owned.keys().isdisjoint(terms.pieces)
    if is_usual and known and known["list"] == list_fingerprint(terms.nation):
        army = Army(terms.nation)
        for category in Category:
            army = army.with_ids(category, known[category].split())
        return Profile(check(army, terms.rules), Ranges(**{key: Range(*pair) for key, pair in known["ranges"].items()}))
    return Profile(typical_army(terms, owned, clock), ranges(terms, owned, clock) if extremes else None)


def comparison(profiles: Sequence[Profile]) -> Comparison:
    edges: dict[tuple[int, int], float] = {}
    for (n, (first, _)), (m, (second, _)) in combinations(enumerate(profiles), 2):
        if edge := _edge(first, second):
            edges |= {(n, m): round(edge, DIGITS), (m, n): round(1 / edge, DIGITS)}
    return Comparison(profiles, dict(sorted(edges.items())))


def comparison_sheet(comparison: Comparison) -> Sheet:
    profiles, terms = comparison.profiles, comparison.profiles[0].typical.terms
    rows: list[list[Cell]] = [
        [
            profile.name,
            profile.typical.rout.routs_at if profile.typical.rout else None,
            profile.counters,
            profile.typical.total,
        ]
        for profile in profiles
    ]
    how = f"Of {SAMPLE} armies that gboh builds, it is the one whose types and TQ are nearest to their average."
    blocks: list[Block] = [Heading("A typical army"), Table(["Nation", "Routs at", "Counters", "Spent"], rows)]
    blocks += [Text(f"{how} Counters leave out leaders.", "quiet"), *_chart(comparison), *_extremes(profiles)]
    notes = ["* Has estimated ratings."] * any(profile.name.endswith("*") for profile in profiles)
    notes += [RECONSTRUCTION] * any(profile.typical.army.nation.prices is PriceSource.FORMULA for profile in profiles)
    size = f" at {terms.size:,} points" if terms.size else ""
    return Sheet(f"Nations under {rules_title(terms.rules)}{size}", [*blocks, Text(""), Text(" ".join(notes), "quiet")])


def edge_key(first: Verdict, second: Verdict) -> str:
    """Name a pair of armies as the shipped figures do."""
    return f"{first.fingerprint} {second.fingerprint}"


def _edge(first: Verdict, second: Verdict) -> float | None:
    """Look up the first army's edge over the second in the shipped figures, or else work it out."""
    # The keys are fingerprints, which leave out the classes that a player's list may change.
    known = shipped.figures()["edges"] if first.terms.nation.shipped and second.terms.nation.shipped else {}
    if reverse := known.get(edge_key(second, first)):
        return float(1 / reverse)
    return known.get(edge_key(first, second)) or MatchUp((Side("", [first]), Side("", [second]))).edge


def _chart(comparison: Comparison) -> list[Block]:
    profiles, edges = comparison.profiles, comparison.edges
    if not edges:
        return []
    numbers = range(len(profiles))
    rows: list[list[Cell]] = [
        [f"{n + 1} {profile.name}", *(f"{edges[n, m]:.1f}" if (n, m) in edges else "–" for m in numbers)]
        for n, profile in enumerate(profiles)
    ]
    tones: dict[tuple[int, int], Tone] = {
        (n, m + 1): "good" if edge > 1 else "bad" for (n, m), edge in edges.items() if lead(edge) > UNEVEN
    }
    fair = [f"{profile.name}: {_fair(comparison.opponents(n))}." for n, profile in enumerate(profiles)]
    return [
        Heading("Each against each"),
        Text(f"The edge of each row's typical army over each column's. 1 is even. {CAVEAT}"),
        Table(["Nation", *(str(n + 1) for n in numbers)], rows, tones=tones),
        Heading("Fair opponents"),
        Bullets(fair),
        Text(f"Fair means an edge of {EVEN} at most, either way. Your own armies may differ. {CREDIT}", "quiet"),
    ]


def _fair(opponents: Sequence[tuple[Profile, float]]) -> str:
    if opponents and opponents[0][1] > EVEN:
        return f"none, and the nearest is {opponents[0][0].name}"
    return listed(opponent.name for opponent, edge in opponents if edge <= EVEN)


def _extremes(profiles: Sequence[Profile]) -> list[Block]:
    rows = [
        [
            profile.name,
            *map(" to ".join, (map(level_text, found.rout_level), map(str, found.counters), map(str, found.spent))),
        ]
        for profile in profiles
        if (found := profile.ranges)
    ]
    table = Table(["Nation", "Rout Level", "Counters", "Spent"], rows)
    return [Heading("The least and the most that any legal army has"), table] if rows else []
