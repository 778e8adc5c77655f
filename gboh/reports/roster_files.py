"""A roster in each format that a file can have."""

from collections.abc import Iterator
from itertools import groupby

from gboh.in_force.fingerprints import digest
from gboh.render.document import Cell, Text
from gboh.render.formats import TEXT_FORMATS, document_as, html_as
from gboh.reports import columns
from gboh.reports.columns import headings
from gboh.reports.provenance import ESTIMATED, RECONSTRUCTION, limit_change
from gboh.reports.roster import CODE_HELP, LOSS_REMINDER, CounterRow, Roster
from gboh.reports.roster_document import roster_document
from gboh.rules.counters import Category

ROSTER_FORMATS = (".html", ".xlsx", ".pdf", *TEXT_FORMATS, ".csv")
ROOMY_ROWS = 13  # A longer category runs over into the other half of the page.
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
    from gboh.notation.stored import LOSSES

    army, routs_at = roster.verdict.army, roster.rout.routs_at if roster.rout else 0
    halves, step = _halves(roster.counters), routs_at // MOST_TRACK_BOXES + 1
    lines = (
        max(len(half) + len({row.piece.formation for row in half}) // 2 for half in halves) + len(roster.leaders) // 2
    )
    return {
        "roster": roster,
        "halves": [[(c, list(rows)) for c, rows in groupby(half, lambda row: row.category)] for half in halves],
        "counter_columns": columns.COUNTERS,
        "leader_columns": columns.LEADERS_IN_PRINT,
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


def _halves(rows: list[CounterRow]) -> tuple[list[CounterRow], list[CounterRow]]:
    """The rows for each half of the page: Infantry beside Mounted, unless one is so long that it must run over."""
    split = sum(row.category is Category.INFANTRY for row in rows)
    if max(split, len(rows) - split) > ROOMY_ROWS:
        split = (len(rows) + 1) // 2
    return rows[:split], rows[split:]


def _csv_rows(roster: Roster) -> Iterator[list[Cell]]:
    """The roster as one table. The rows after the counters have only a section, a name and a value."""
    yield ["Section", "Name", *headings(columns.IN_CSV), "Value"]
    for row in roster.rows:
        values = {column: column.cell(row) for column in columns.IN_CSV}
        if isinstance(row, CounterRow):  # As in the 1996 sheet, since Excel would make a date of 4/5.
            values[columns.MA] = str(row.piece.ma).replace("/", ".")
        else:
            values[columns.TYPE] = row.piece.role
        yield [row.section, row.piece.name, *values.values(), None]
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
        yield [section, name, *[None] * len(columns.IN_CSV), value]
