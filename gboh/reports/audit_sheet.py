"""Each counter's price against its record in shock."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from gboh.render.document import Block, Cell, Document, Heading, Table, Text
from gboh.reports.provenance import ESTIMATED, RECONSTRUCTION, rules_title
from gboh.rules.counters import TROOPS, Category, Counter, count_estimated, flagged
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.shock.charts import CREDIT
from gboh.words import listed

NAMED = 5  # bargains, and bad buys
LIMITS = (
    "This counts shock only, and has not been compared with played games. It gives nothing for missiles, speed or Rout "
    "Points, and flatters elephants and double-sized counters, which meet only one enemy here."
)


class Entry(NamedTuple):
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
    entries: list[Entry]  # the greatest bargain first
    rules: Rules
    field: int  # how many kinds of counter each has fought

    def to_json(self) -> list[dict[str, object]]:
        return [
            {"id": one.counter.id, "name": one.counter.name, "nation": one.nation.id, "category": one.category}
            | {"cost": one.counter.cost, "record": one.record, "going_price": round(one.going_price, 1)}
            for one in self.entries
        ]


def audit_of(shown: Sequence[Entry], market: Sequence[Entry], rules: Rules, field: int) -> Audit:
    priced = []
    for category in TROOPS:
        if own := [one for one in shown if one.category is category]:
            start, slope = _line([(one.record, one.counter.cost) for one in market if one.category is category])
            priced += [one._replace(going_price=max(1, start + slope * one.record)) for one in own]
    return Audit(sorted(priced, key=lambda one: (one.ratio, one.counter.id)), rules, field)


def audit_sheet(audit: Audit) -> Document:
    def named(entries: Sequence[Entry]) -> str:
        names = (f"{flagged(one.counter)} (TQ {one.counter.tq}, {one.ratio:.0%})" for one in entries)
        return listed(list(dict.fromkeys(names))[:NAMED])

    entries = audit.entries
    blocks: list[Block] = [
        Text(f"The greatest bargains: {named([one for one in entries if one.ratio < 1])}."),
        Text(f"The worst buys: {named([one for one in reversed(entries) if one.ratio > 1])}."),
        Text(
            f"Each counter fights each of the {audit.field} kinds in the lists that come with gboh, front to front, "
            "and Routs says how many in 100 it routs. The going price is what a counter of its category with that "
            "record costs, by the straight line that best fits them all. Paid is its price in percent of that."
        ),
        Text(LIMITS),
    ]
    for category in TROOPS:
        rows = [_row(one) for one in entries if one.category is category]
        headings = ["Counter", "Type", "TQ", "Size", "Routs", "Price", "Going", "Paid"]
        blocks += [Heading(category.label), Table(headings, rows)] if rows else []
    estimates = [ESTIMATED] * bool(count_estimated(one.counter for one in entries))
    notes = ["Skirmishers and artillery are left out.", *estimates, RECONSTRUCTION, CREDIT]
    return Document(
        f"Prices against shock, under {rules_title(audit.rules)}", [*blocks, Text(" ".join(notes), "quiet")]
    )


def _row(entry: Entry) -> list[Cell]:
    one = entry.counter
    figures: list[Cell] = [round(100 * entry.record), one.cost, round(entry.going_price), f"{entry.ratio:.0%}"]
    return [flagged(one), one.type, one.tq, one.size, *figures]


def _line(points: Sequence[tuple[float, int]]) -> tuple[float, float]:
    """By least squares: where it starts, and its slope."""
    x, y = (fsum(values) / len(points) for values in zip(*points, strict=True))
    spread = fsum((record - x) ** 2 for record, _ in points)
    slope = fsum((record - x) * (price - y) for record, price in points) / spread if spread else 0
    return y - slope * x, slope
