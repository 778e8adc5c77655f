"""Choosing one army from a file that holds several."""

from collections.abc import Collection, Sequence

from gboh.errors import InputError, Remedy, Way
from gboh.spreadsheets.grid import Grid
from gboh.spreadsheets.report import ImportReport, note
from gboh.spreadsheets.scan import RowKind, ScannedWorksheet, WorksheetRow, scan
from gboh.words import listed, matches, pick, slug

HEADINGS = "Counters need a row of headings with Type, TQ and Size (or SZ), and leaders one with Name and Initiative."
WHOSE_LEADERS = "warning: the file has other armies, and nothing says whose leaders these are, so all are taken."
_NO_PART_OF_A_NAME = {"leader", "leaders", "commanders", "army", "list", "of", "the"}


def choose(
    grids: Sequence[Grid], worksheets: Sequence[str], army: str | None, report: ImportReport
) -> list[WorksheetRow]:
    """Choose the rows of one army: its counters, and the leaders and settings that go with them."""
    file, everything = grids[0].file, _scanned(grids)
    named = {_worksheet_named(typed, everything, file) for typed in worksheets}
    tables = _usable(everything, named, report)
    kind: RowKind = "counter" if _armies(tables, "counter") else "leader"
    main = [table for table in tables if _armies([table], kind)]
    beside = [table for table in tables if not _armies([table], kind)]
    in_file = _armies(main, kind)
    # With one army in the file and one staff, they belong together whatever they are called.
    one_army = len(in_file) == 1 and len(_armies(beside, "leader")) <= 1

    main = [table for table in main if table.label in named] or main
    side = army and _pick(army, _armies(main, kind) + _armies(beside, "leader"), "army", file)
    chosen = [side] if side and side in _armies(main, kind) else _armies_to_read(main, kind, named, file)
    main = [table for table in main if set(chosen) & set(_armies([table], kind))]
    sides = {_without_common_words(name) for name in (side or "", *chosen, *(table.label for table in main))}

    kept: list[WorksheetRow] = []
    for table in main + beside:
        armies, before = _armies([table], kind), len(kept)
        for row in table.rows:
            is_matched = one_army or _without_common_words(_army(row)) in sides
            if armies:
                ours = len(armies) == 1 or not row.army or row.army in chosen
            else:
                ours = is_matched or (table.label in named and "army" not in row.cells)
            if ours:
                kept.append(row)
                if row.kind == "leader" and not armies and not is_matched and len(in_file) > len(chosen):
                    note(report.inferred, WHOSE_LEADERS, row.place, remedy="Give them a column headed Army.")
            elif row.is_imported:
                way_out = "" if row.army else Way.TAKE_SHEET.using(sheet=table.label)
                note(report.passed_over, f"{row.kind}s of {row.army or 'no named army'}.", row.place, remedy=way_out)
        if len(kept) > before:
            _note_unseen(table, report)
    return kept


def _scanned(grids: Sequence[Grid]) -> list[ScannedWorksheet]:
    """Scan the worksheets, and spell each army's name everywhere as it is first spelt."""
    tables, spellings = list(map(scan, grids)), dict[str, str]()
    for row in (row for table in tables for row in table.rows):
        row.army = spellings.setdefault(row.army.casefold(), row.army)
    return tables


def _why_unusable(table: ScannedWorksheet) -> tuple[str, Remedy]:
    if any(row.kind == "hidden" for row in table.rows) and table.has_headings:
        return "the rows of its table are hidden.", "Unhide those that you want."
    if table.has_headings:
        return "it has headings, but no counter or leader under them.", ""
    if table.hidden_columns:
        return f"no table without its hidden columns, {listed(table.hidden_columns)}.", "Show them."
    return ("no headings of a table of counters or leaders.", HEADINGS) if table.rows else ("it is empty.", "")


def _worksheet_named(typed: str, tables: Sequence[ScannedWorksheet], file: str) -> str:
    """Find the worksheet that a typed name means. Part of a name means a worksheet with a table, if any fits."""
    labels, usable = [table.label for table in tables], [table.label for table in tables if table.is_usable]
    means_a_table = slug(typed) not in map(slug, labels) and matches(typed, dict.fromkeys(usable, ()))
    label = _pick(typed, usable if means_a_table else labels, "sheet", file)
    if label not in usable:
        table = tables[labels.index(label)]
        raise InputError(*_why_unusable(table), table.grid.place)
    return label


def _usable(
    everything: Sequence[ScannedWorksheet], named: Collection[str], report: ImportReport
) -> list[ScannedWorksheet]:
    tables, hidden = [], []
    for table in everything:
        if not table.is_usable:
            if table.rows or table.has_headings:
                note(report.passed_over, f"{table.grid.place}: {_why_unusable(table)[0]}")
        elif table.grid.hidden and table.label not in named:
            hidden.append(table.label)
            way_out = Way.TAKE_SHEET.using(sheet=table.label)
            note(report.passed_over, f"{table.grid.place}: the rows of a hidden sheet.", remedy=way_out)
        else:
            tables.append(table)
    if _armies(tables, "counter") or _armies(tables, "leader"):
        return tables
    file = everything[0].grid.file
    if hidden:
        raise InputError(f"every table is on a hidden sheet: {listed(hidden)}.", Way.CHOOSE_SHEET, file)
    for table in everything:
        if not table.is_usable and (table.has_headings or table.hidden_columns):
            raise InputError(*_why_unusable(table), table.grid.place)
    raise InputError("no counters or leaders were found.", HEADINGS, file)


def _note_unseen(table: ScannedWorksheet, report: ImportReport) -> None:
    place = table.grid.place
    if table.hidden_columns:
        note(report.passed_over, f"{place}: the hidden columns {listed(table.hidden_columns)}.")
    if table.own_hidden_columns:
        note(
            report.inferred, f"{place}: gboh's own columns are read, though hidden: {listed(table.own_hidden_columns)}."
        )
    if table.grid.caveat:
        note(report.inferred, f"{table.grid.file}: {table.grid.caveat}")


def _armies_to_read(tables: Sequence[ScannedWorksheet], kind: RowKind, named: Collection[str], file: str) -> list[str]:
    """Name the armies to read if the player has chosen none. Several worksheets must all be named by him."""
    if len(tables) > 1 and not all(table.label in named for table in tables):
        labels = (table.label + (f" (in {table.grid.file})" if table.grid.has_namesake else "") for table in tables)
        raise InputError(f"{file} has {kind}s on several sheets: {listed(labels)}.", Way.CHOOSE_SHEET)
    if any(len(_armies([table], kind)) > 1 for table in tables):
        raise InputError(f"{file} holds several armies: {listed(_armies(tables, kind))}.", Way.CHOOSE_ARMY)
    return _armies(tables, kind)


def _armies(tables: Sequence[ScannedWorksheet], kind: RowKind) -> list[str]:
    return list(dict.fromkeys(_army(row) for table in tables for row in table.rows if row.kind == kind))


def _army(row: WorksheetRow) -> str:
    return row.army or row.grid.label


def _without_common_words(name: str) -> str:
    """Shorten a title, so that 'Upland Leaders' and 'Army of Upland' are both Upland's."""
    return "-".join(word for word in slug(name).split("-") if word not in _NO_PART_OF_A_NAME) or name.casefold()


def _pick(typed: str, names: Sequence[str], what: str, file: str) -> str:
    if typed in names:
        return typed
    try:
        return pick(typed, dict.fromkeys(names, ()), what, f"There is {listed(dict.fromkeys(names))}.")
    except InputError as error:
        raise InputError(error.problem, error.remedy, file) from None
