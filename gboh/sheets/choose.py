"""Choosing one army from a file that holds several."""

from collections.abc import Sequence

from gboh.errors import InputError
from gboh.sheets.grids import Grid
from gboh.sheets.report import Report, note
from gboh.sheets.scan import Row, scan
from gboh.words import listed, pick


def choose(grids: Sequence[Grid], sheets: Sequence[str], army: str | None, report: Report) -> list[Row]:
    """The rows of one army: its counters, and the leaders and settings that go with them."""
    file, scanned = grids[0].file, [(grid, scan(grid)) for grid in grids]
    tables = [
        (grid, rows) for grid, rows in scanned if any(row.kind in ("counter", "leader", "setting") for row in rows)
    ]
    for grid, rows in scanned:
        if rows and not any(grid is other for other, _ in tables):
            note(report.passed_over, f"{grid.place}: no headings of a table of counters or leaders.")
    if not any(row.kind in ("counter", "leader") for _, rows in tables for row in rows):
        raise InputError(
            f"{file}: no counters or leaders were found. Counters need a row of headings with Type, TQ and Size "
            "(or SZ), and leaders one with Name and Initiative."
        )
    with_counters = [grid.label for grid, rows in tables if any(row.kind == "counter" for row in rows)]
    named = {_one_of(sheet, [grid.label for grid, _ in tables], "sheet with a table", file) for sheet in sheets}
    wanted = [label for label in with_counters if label in named] or ([] if named else with_counters)
    rows = [row for grid, its in tables if grid.label in wanted or grid.label not in with_counters for row in its]

    kind = "counter" if wanted else "leader"
    armies = list(dict.fromkeys(_army(row) for row in rows if row.kind == kind))
    if army:
        chosen = [_one_of(army, armies, "army", file)]
    elif len(wanted) > 1 and not named:
        raise InputError(f"{file} has counters on several sheets: {listed(wanted)}. Choose with --sheet NAME.")
    elif len(armies) > max(1, len(wanted)):
        raise InputError(f"{file} holds several armies: {listed(armies)}. Choose one with --army NAME.")
    else:
        chosen = armies
    several = len(with_counters) > len(wanted) or len(armies) > len(chosen)
    sides = {name.casefold() for name in (*chosen, *wanted)}
    several = several or len({row.text("army") for row in rows if row.kind == "leader"}) > 1

    kept = []
    for row in rows:
        if row.kind == kind or row.grid.label in with_counters:
            ours = len(armies) == len(chosen) or _army(row).casefold() in sides or not row.army
        else:
            ours = (
                not several or _army(row).casefold() in sides or (row.grid.label in named and "army" not in row.cells)
            )
        if ours:
            kept.append(row)
        elif row.kind == "leader" and "army" not in row.cells and row.grid.label not in with_counters:
            text = f"leaders of no named army. To take them, add --sheet '{row.grid.label}'."
            note(report.passed_over, text, row.place)
        elif row.kind in ("counter", "leader"):
            note(report.passed_over, f"{row.kind}s of {_army(row)}.", row.place)
    return kept


def _army(row: Row) -> str:
    return row.army or row.grid.label


def _one_of(typed: str, names: Sequence[str], what: str, file: str) -> str:
    if typed in names:
        return typed
    try:
        return pick(typed, dict.fromkeys(names, ()), what, f"There is {listed(names)}.")
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
