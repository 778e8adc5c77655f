"""The roster as a document, for the terminal and the text formats."""

from itertools import groupby

from gboh.render.document import Block, Bullets, Cell, Document, Heading, Table, Text, section
from gboh.reports import columns
from gboh.reports.columns import cells, filled, headings
from gboh.reports.roster import FOR_ONE, Roster


def roster_document(roster: Roster, findings: bool = True) -> Document:
    """The roster in blocks. Without `findings` it leaves out the errors, for a caller that gives them in full."""
    stamp = Text(f"{roster.stamp}. {roster.judged_by}", "good" if roster.verdict.legal else "bad")
    blocks: list[Block] = [Text(roster.byline), stamp]
    if findings and roster.errors:
        blocks.append(Bullets(roster.errors))
    blocks += _counters(roster)
    blocks += [*purchase_blocks(roster), *note_blocks(roster), *_totals(roster)]
    return Document(roster.title, blocks)


def _counters(roster: Roster) -> list[Block]:
    blocks: list[Block] = []
    for (category, formation), held in groupby(roster.counters, lambda row: (row.category, row.piece.formation)):
        rows = [[row.name, *cells(columns.COUNTERS, row)] for row in held]
        blocks.append(Table([": ".join(filter(None, [category.label, formation])), *headings(columns.COUNTERS)], rows))
    if roster.leaders:
        ratings = filled([*columns.LEADER_RATINGS, columns.ELITE], roster.leaders)
        shown = [columns.COUNT, columns.ROLE, *ratings, columns.COST, columns.DEATH]
        blocks.append(Table(["Leaders", *headings(shown)], [[row.name, *cells(shown, row)] for row in roster.leaders]))
    if blocks:
        blocks.append(Text(FOR_ONE, "quiet"))
    return [*blocks, *map(Text, roster.legend)]


def purchase_blocks(roster: Roster) -> list[Block]:
    blocks: list[Block] = []
    for bought in roster.purchases:
        told = [f"Go-around {number}: {steps}. Spent {spent:,}." for number, steps, spent in bought.go_arounds]
        blocks += section(f"{bought.category.label} purchases ({bought.cycle})", [*told, bought.ending])
    return blocks


def note_blocks(roster: Roster) -> list[Block]:
    return [
        *section("Formations", [f"{name}: {state}." for name, state in roster.formations.items()]),
        *section("Notes", [*roster.notices, *roster.verdict.army.nation.notes]),
        *section("Rules that differ from 1996", roster.rule_changes),
        *section("Where the figures come from", roster.provenance.lines),
    ]


def _totals(roster: Roster) -> list[Block]:
    rows: list[list[Cell]] = [
        [s.category.label, s.spent, s.band.limit, f"{s.band.low} to {s.band.high}"] for s in roster.spending
    ]
    rows.append(["Total", roster.verdict.total, roster.verdict.terms.limit, None])
    return [
        Table(["Spending", "Spent", "Limit", "Allowed"], rows),
        Heading(roster.headline),
        Text(roster.ratio_sum),
        Text(roster.rout_sum),
        Text(f"Fingerprint {roster.verdict.fingerprint}", "quiet"),
    ]
