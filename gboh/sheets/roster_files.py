"""A roster in each format that a file can have."""

from collections.abc import Iterator

from gboh.rules.rout import level_text
from gboh.sheets import columns
from gboh.sheets.columns import headings
from gboh.sheets.provenance import RECONSTRUCTION, limit_change
from gboh.sheets.render.formats import TEXT_FORMATS, html_as, sheet_as
from gboh.sheets.render.marks import NO_ARMY, Mark, digest, marked
from gboh.sheets.render.sheet import Cell, Paper, Text
from gboh.sheets.roster.as_text import roster_sheet
from gboh.sheets.roster.layout import LONGEST_PRINTED_CODE, MOST_TRACK_FIGURES, layout
from gboh.sheets.roster.model import CODE_HELP, FOR_ONE, LOSS_REMINDER, CounterRow, Roster
from gboh.sheets.table.game import Seated, in_a_roster_file

ROSTER_FORMATS = (".html", ".xlsx", ".pdf", *TEXT_FORMATS, ".csv")


def roster_as(
    roster: Roster, format_: str, seated: Seated | None = None, paper: Paper = Paper.LETTER, origin: Mark = NO_ARMY
) -> bytes:
    """Write a roster in a format. The web page of an army that is `seated` in a game begins with its losses there."""
    mark = origin._replace(army=digest(roster.code.encode()))
    if format_ in TEXT_FORMATS:
        sheet = roster_sheet(roster, as_lines=format_ == ".txt")
        sheet.blocks += [Text(CODE_HELP, "quiet"), Text(roster.code, "quiet")]
        return sheet_as(sheet, format_, mark=mark)
    if format_ == ".xlsx":
        from gboh.sheets.roster.workbook import workbook

        return marked(workbook(roster), format_, mark)
    if format_ == ".csv":
        from gboh.sheets.render.workbooks import csv_bytes

        return marked(csv_bytes(_csv_rows(roster)), format_, mark)
    from gboh.sheets.render.html import page

    html = page("roster.html", tracking=in_a_roster_file(roster, seated), **sheet_values(roster))
    return html_as(html, format_, paper, mark)


def sheet_values(roster: Roster) -> dict[str, object]:
    """Gather what the template of the printed roster needs."""
    return {
        "roster": roster,
        "layout": layout(roster),
        "most_track_figures": MOST_TRACK_FIGURES,
        "rout": columns.ROUT,
        "death": columns.DEATH,
        "for_one": FOR_ONE,
        "limit_change": limit_change(roster.verdict.terms),
        "reconstruction": RECONSTRUCTION,
        "reminder": LOSS_REMINDER,
        "code_help": CODE_HELP,
        "longest_printed_code": LONGEST_PRINTED_CODE,
    }


def _csv_rows(roster: Roster) -> Iterator[list[Cell]]:
    """Give the roster as one table. The rows after the counters have only a section, a name and a value."""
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
        *([("Rout", "Allies' Rout Level", level_text(roster.allied))] if roster.allied else []),
        ("Rout", "Routs at", roster.routs_at),
        *(("Formation", name, state) for name, state in roster.formations.items()),
        *(("Note", "Error", text) for text in roster.errors),
        *(("Note", "Rules", text) for text in roster.rule_changes),
        *(("Note", "Source", text) for text in roster.provenance.lines),
        ("Army", "Code", roster.code),
    ]
    for section, name, value in facts:
        yield [section, name, *[None] * len(columns.IN_CSV), value]
