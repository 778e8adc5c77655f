"""A roster in each format that a file can have."""

from collections.abc import Iterator
from itertools import groupby

from gboh.in_force.fingerprints import digest
from gboh.render.document import Cell, Text
from gboh.render.formats import TEXT_FORMATS, document_as, html_as
from gboh.reports.provenance import ESTIMATED, RECONSTRUCTION, limit_change
from gboh.reports.roster import CODE_HELP, LOSS_REMINDER, CounterRow, Roster
from gboh.reports.roster_document import RATINGS, ratings, roster_document
from gboh.rules.counters import Category

ROSTER_FORMATS = (".html", ".xlsx", ".pdf", *TEXT_FORMATS, ".csv")
ROOMY_ROWS = 13  # A longer category runs over into the other column.
ROOMY_LINES, CLOSE_LINES = 16, 22  # Beyond these, rows are set closer, to keep them on page one.
MOST_TRACK_BOXES = 280
LONGEST_PRINTED_CODE = 1000  # One that carries a list would fill a page, and nobody could type it.


def roster_as(roster: Roster, format_: str) -> bytes:
    if format_ in TEXT_FORMATS:
        document = roster_document(roster)
        document.blocks += [Text(CODE_HELP, "quiet"), Text(roster.code, "quiet")]
        return document_as(document, format_)
    if format_ == ".xlsx":
        from gboh.reports.roster_workbook import workbook

        return workbook(roster)
    if format_ == ".csv":
        from gboh.render.workbooks import csv_bytes

        return csv_bytes(_csv_rows(roster))
    from gboh.render.html import page

    return html_as(page("roster.html", **sheet_values(roster)), format_)


def sheet_values(roster: Roster) -> dict[str, object]:
    """What the template of the printed roster needs."""
    from gboh.files.stored import LOSSES  # Every command loads this module, and most need no browser's table.

    army, routs_at = roster.verdict.army, roster.rout.routs_at if roster.rout else 0
    columns, step = _columns(roster.counters), routs_at // MOST_TRACK_BOXES + 1
    lines = (
        max(len(column) + len({row.piece.formation for row in column}) // 2 for column in columns)
        + len(roster.leaders) // 2
    )
    return {
        "roster": roster,
        "columns": [[(c, list(rows)) for c, rows in groupby(column, lambda row: row.category)] for column in columns],
        "spacing": "roomy" if lines <= ROOMY_LINES else "close" if lines <= CLOSE_LINES else "dense",
        "track": [*range(step, routs_at, step), routs_at] if routs_at else [],
        "losses_key": f"{LOSSES.key}roster-{digest([roster.verdict.fingerprint, army.name, army.player])}",
        "limit_change": limit_change(roster.verdict.terms),
        "estimated": ESTIMATED,
        "reconstruction": RECONSTRUCTION,
        "reminder": LOSS_REMINDER,
        "code_help": CODE_HELP,
        "longest_printed_code": LONGEST_PRINTED_CODE,
    }


def _columns(rows: list[CounterRow]) -> tuple[list[CounterRow], list[CounterRow]]:
    """Infantry beside Mounted, unless one is so long that it must run over."""
    split = sum(row.category is Category.INFANTRY for row in rows)
    if max(split, len(rows) - split) > ROOMY_ROWS:
        split = (len(rows) + 1) // 2
    return rows[:split], rows[split:]


def _csv_rows(roster: Roster) -> Iterator[list[Cell]]:
    """One table. The rows after the counters have only a section, a name and a value."""
    headings: list[Cell] = [
        "Section",
        "Name",
        "Id",
        *RATINGS,
        "Initiative",
        "Elite",
        "Count",
        "Cost",
        "Rout",
        "Basis",
        "Value",
    ]
    yield headings
    for row in roster.counters:
        *printed, ma = ratings(row.piece)
        ma = str(ma).replace("/", ".")  # as in the 1996 sheet: Excel would make a date of 4/5
        yield [
            row.category.label,
            row.piece.name,
            row.piece.id,
            *printed,
            ma,
            None,
            None,
            row.number,
            row.cost,
            row.loss,
            row.piece.basis,
            None,
        ]
    for one in roster.leaders:
        blank: list[Cell] = [None] * (len(RATINGS) - 1)
        yield [
            "Leaders",
            one.piece.name,
            one.piece.id,
            one.piece.role,
            *blank,
            one.piece.initiative,
            one.ability,
            one.number,
            one.cost,
            one.loss,
            one.piece.basis,
            None,
        ]
    verdict, rout = roster.verdict, roster.rout
    facts: list[tuple[str, str, Cell]] = [
        ("Army", "Name", roster.title),
        ("Army", "Player", verdict.army.player),
        ("Army", "Nation", verdict.army.nation.name),
        ("Army", "Verdict", roster.stamp),
        ("Army", "Judged by", roster.judged_by),
        ("Army", "Fingerprint", f"fingerprint {verdict.fingerprint}"),
        *(("Spent", category.label, spent) for category, spent in verdict.spent.items()),
        ("Spent", "Total", verdict.total),
        ("Rout", "Rout Points", verdict.rout_points),
        *([("Rout", "Handicap", roster.handicap)] if roster.handicap else []),
        ("Rout", "Rout Ratio", rout.ratio if rout else None),
        ("Rout", "Rout Level", rout.level if rout else None),
        ("Rout", "Routs at", rout.routs_at if rout else None),
        *(("Formation", name, state) for name, state in roster.formations.items()),
        *(("Note", "Error", text) for text in roster.errors),
        *(("Note", "Rules", text) for text in roster.rule_changes),
        *(("Note", "Source", text) for text in roster.provenance.lines),
        ("Army", "Code", roster.code),
    ]
    for section, name, value in facts:
        yield [section, name, *[None] * (len(headings) - 3), value]
