"""Two sheets on prices: what a set of rules does to each list, and an audit of each price against shock combat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import fsum
from typing import NamedTuple

from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.engine.fit import too_large
from gboh.engine.lint import errors
from gboh.errors import Note, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, count_estimated, flagged, price_text
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.search.clock import Clock
from gboh.sheets.provenance import ESTIMATED, RECONSTRUCTION, all_changes, rules_title
from gboh.sheets.render.sheet import Block, Cell, Heading, Sheet, Table, Text, section
from gboh.shock.charts import CREDIT, NEVER_ATTACK, Fighter
from gboh.shock.edge import record
from gboh.words import listed

NAMED = 5  # bargains, and bad buys
LIMITS = (
    "This counts shock only, and has not been compared with played games. It gives little for missiles, and nothing "
    "for speed, frontage or Rout Points, and it flatters elephants, which never rampage here."
)


class AuditedCounter(NamedTuple):
    """A counter with the share of enemies that it routs, and the price that such a record usually has."""

    counter: Counter  # at the price in force
    nation: Nation  # the first that has it
    record: float
    going_price: float = 0

    @property
    def category(self) -> Category:
        return self.nation.categories[self.counter.id]

    @property
    def ratio(self) -> float:
        return self.counter.cost / self.going_price


@dataclass(frozen=True)
class Audit:
    entries: list[AuditedCounter]  # the greatest bargain first
    rules: Rules
    field: int  # how many kinds of counter each has fought

    def to_json(self) -> list[dict[str, object]]:
        return [
            {"id": entry.counter.id, "name": entry.counter.name, "nation": entry.nation.id, "category": entry.category}
            | {"cost": entry.counter.cost, "record": entry.record, "going_price": round(entry.going_price, 1)}
            for entry in self.entries
        ]


def price_sheet(lists: Iterable[Nation], rules: Rules, seconds: float) -> Sheet:
    """Show what the rules do to these lists. Each list has so many `seconds` to prove playable."""
    nations = [(terms, _problems(terms, Clock(seconds))) for terms in (Terms(nation, rules) for nation in lists)]
    changed = [_changed_prices(terms) for terms, _ in nations]
    unplayable = [f"{terms.nation.name}: {problem}" for terms, problems in nations for problem in problems]
    rows: list[list[Cell]] = [
        [terms.nation.name, "NO" if problems else "yes", " / ".join(f"{n:,}" for n in terms.limits.values()), len(new)]
        for (terms, problems), new in zip(nations, changed, strict=True)
    ]
    blocks: list[Block] = [
        *section("What differs from 1996", all_changes(rules, [terms.nation for terms, _ in nations])),
        Heading("Nations"),
    ]
    blocks += [Table(["Nation", "Playable", "Limits", "New prices"], rows, (0, 1))]
    blocks += [Text("Limits are for Infantry, Mounted and Leaders.", "quiet"), *section("Not playable", unplayable)]
    for (terms, _), new in zip(nations, changed, strict=True):
        blocks += [Heading(terms.nation.name), Table(["Counter", "Type", "Old", "New"], new, (0, 1))] if new else []
    has_estimates = any(count_estimated(terms.pieces.values()) for terms, _ in nations)
    notes = [*([ESTIMATED] if has_estimates else []), RECONSTRUCTION] if any(changed) else ["No price is changed."]
    return Sheet(f"Prices and nations under {rules_title(rules)}", [*blocks, Text(" ".join(notes), "quiet")])


def audit(nations: Iterable[Nation], setup: Setup) -> Audit:
    """Set each counter of these nations against its going price, which comes from all the lists at hand."""
    known = {Fighter(*row[:-1]): row[-1] for row in shipped.figures()["records"]}

    def entries(lists: Iterable[Nation]) -> list[AuditedCounter]:
        found: dict[tuple[str, int, Fighter], AuditedCounter] = {}
        for nation in lists:
            for counter in Terms(nation, setup.rules).counters.values():
                key = counter.id, counter.cost, Fighter.of(counter)
                if counter.type not in NEVER_ATTACK and key not in found:
                    wins = known[key[-1]] if key[-1] in known else record(key[-1], known)
                    found[key] = AuditedCounter(counter, nation, wins)
        return list(found.values())

    nations = list(nations)
    return _with_going_prices(
        entries(nations), entries([*setup.lists.readable()[0], *nations]), setup.rules, len(known)
    )


def audit_sheet(audit: Audit) -> Sheet:
    def named(entries: Sequence[AuditedCounter]) -> str:
        names = (f"{flagged(entry.counter)} (TQ {entry.counter.tq}, {entry.ratio:.0%})" for entry in entries)
        return listed(list(dict.fromkeys(names))[:NAMED])

    entries = audit.entries
    blocks: list[Block] = [
        Text(f"The greatest bargains: {named([entry for entry in entries if entry.ratio < 1])}."),
        Text(f"The worst buys: {named([entry for entry in reversed(entries) if entry.ratio > 1])}."),
        Text(
            f"Each counter fights each of the {audit.field} kinds in the lists that come with gboh, in line: "
            "after one volley, front to front, and two single counters to a double-sized one. "
            "Routs says how many in 100 it routs. The going price is what a counter of its category with that "
            "record costs, by the straight line that best fits them all. Paid is its price in percent of that."
        ),
        Text(LIMITS),
    ]
    for category in TROOPS:
        rows = [_row(entry) for entry in entries if entry.category is category]
        headings = ["Counter", "Type", "Size", "TQ", "Routs", "Price", "Going", "Paid"]
        blocks += [Heading(category.label), Table(headings, rows)] if rows else []
    estimates = [ESTIMATED] * bool(count_estimated(entry.counter for entry in entries))
    notes = ["Skirmishers and artillery are left out.", *estimates, RECONSTRUCTION, CREDIT]
    return Sheet(f"Prices against shock, under {rules_title(audit.rules)}", [*blocks, Text(" ".join(notes), "quiet")])


def _changed_prices(terms: Terms) -> list[list[Cell]]:
    before = replace(terms, rules=RULES_1996).pieces
    rows: list[list[Cell]] = []
    for id_, new in terms.pieces.items():
        old, kind = before[id_], new.type if isinstance(new, Counter) else new.role.value
        if price_text(old) != price_text(new):
            rows.append([flagged(new), kind, price_text(old), price_text(new)])
        if isinstance(old, Counter) and isinstance(new, Counter) and old.cost_doctrine != new.cost_doctrine:
            rows.append([f"{flagged(new)}, under Doctrine", kind, old.cost_doctrine or old.cost, new.cost_doctrine])
    return rows


def _problems(terms: Terms, clock: Clock) -> list[str]:
    """Say why a list is not playable. A playable list gives nothing."""
    try:
        if note := too_large(terms, clock):
            return [note.problem]
        return [
            Note(remark.problem, place=remark.category.label if remark.category else "").message()
            for remark in errors(terms, clock)
        ]
    except SearchLimitError as error:
        return [f"Not known. {error.problem}"]


def _with_going_prices(
    shown: Sequence[AuditedCounter], market: Sequence[AuditedCounter], rules: Rules, field: int
) -> Audit:
    priced = []
    for category in TROOPS:
        if own := [entry for entry in shown if entry.category is category]:
            start, slope = _best_line(
                [(entry.record, entry.counter.cost) for entry in market if entry.category is category]
            )
            priced += [entry._replace(going_price=max(1, start + slope * entry.record)) for entry in own]
    return Audit(sorted(priced, key=lambda entry: (entry.ratio, entry.counter.id)), rules, field)


def _row(entry: AuditedCounter) -> list[Cell]:
    counter = entry.counter
    figures: list[Cell] = [round(100 * entry.record), counter.cost, round(entry.going_price), f"{entry.ratio:.0%}"]
    return [flagged(counter), counter.type, counter.size, counter.tq, *figures]


def _best_line(points: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """Fit a straight line to the points by least squares, and give its start and its slope."""
    x, y = (fsum(values) / len(points) for values in zip(*points, strict=True))
    spread = fsum((record - x) ** 2 for record, _ in points)
    slope = fsum((record - x) * (price - y) for record, price in points) / spread if spread else 0
    return y - slope * x, slope
