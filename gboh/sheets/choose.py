"""Choosing one army from a file that holds several."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from gboh.errors import InputError
from gboh.sheets.grids import Grid
from gboh.sheets.report import Report, note
from gboh.sheets.scan import Kind, Row, scan
from gboh.words import listed, pick


class _Table(NamedTuple):
    """A sheet that has something to import."""

    label: str
    rows: list[Row]

    def armies(self, kind: Kind) -> list[str]:
        return list(dict.fromkeys(_army(row) for row in self.rows if row.kind == kind))


def choose(grids: Sequence[Grid], sheets: Sequence[str], army: str | None, report: Report) -> list[Row]:
    """The rows of one army: its counters, and the leaders and settings that go with them."""
    file, tables = grids[0].file, _tables(grids, report)
    named = {_one_of(sheet, [table.label for table in tables], "sheet with a table", file) for sheet in sheets}
    kind: Kind = "counter" if any(table.armies("counter") for table in tables) else "leader"
    main = [table for table in tables if table.armies(kind)]
    beside = [table for table in tables if not table.armies(kind)]
    # With one army in the file and one staff, they belong together whatever they are called.
    one_army = len(_armies(main, kind)) == 1 and len(_armies(beside, "leader")) <= 1

    main = [table for table in main if table.label in named] or main
    side = army and _one_of(army, _armies(main, kind) + _armies(beside, "leader"), "army", file)
    chosen = [side] if side and side in _armies(main, kind) else _all_there_is(main, kind, named, file)
    main = [table for table in main if set(chosen) & set(table.armies(kind))]
    sides = {name.casefold() for name in (side or "", *chosen, *(table.label for table in main))}

    kept = []
    for table in main + beside:
        armies = table.armies(kind)
        for row in table.rows:
            if armies:
                ours = len(armies) == 1 or not row.army or row.army in chosen
            else:
                ours = one_army or _army(row).casefold() in sides or (table.label in named and "army" not in row.cells)
            if ours:
                kept.append(row)
            elif row.kind in ("counter", "leader", "setting"):
                way_out = "" if row.army else f' To take them too, add --sheet "{table.label}".'
                note(report.passed_over, f"{row.kind}s of {row.army or 'no named army'}.{way_out}", row.place)
    return kept


def _tables(grids: Sequence[Grid], report: Report) -> list[_Table]:
    tables = []
    for grid in grids:
        rows = scan(grid)
        if any(row.kind in ("counter", "leader", "setting") for row in rows):
            tables.append(_Table(grid.label, rows))
        elif rows:
            note(report.passed_over, f"{grid.place}: no headings of a table of counters or leaders.")
    if not _armies(tables, "counter") + _armies(tables, "leader"):
        raise InputError(
            f"{grids[0].file}: no counters or leaders were found. Counters need a row of headings with Type, TQ "
            "and Size (or SZ), and leaders one with Name and Initiative."
        )
    return tables


def _all_there_is(tables: Sequence[_Table], kind: Kind, named: Collection[str], file: str) -> list[str]:
    """Sheets are taken together only if the user has named them."""
    labels = [table.label for table in tables]
    if len(tables) > 1 and not all(label in named for label in labels):
        raise InputError(f"{file} has {kind}s on several sheets: {listed(labels)}. Choose with --sheet NAME.")
    if any(len(table.armies(kind)) > 1 for table in tables):
        raise InputError(f"{file} holds several armies: {listed(_armies(tables, kind))}. Choose one with --army NAME.")
    return _armies(tables, kind)


def _armies(tables: Sequence[_Table], kind: Kind) -> list[str]:
    return list(dict.fromkeys(name for table in tables for name in table.armies(kind)))


def _army(row: Row) -> str:
    return row.army or row.grid.label


def _one_of(typed: str, names: Sequence[str], what: str, file: str) -> str:
    if typed in names:
        return typed
    try:
        return pick(typed, dict.fromkeys(names, ()), what, f"There is {listed(names)}.")
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
