"""What the owner of an old Excel workbook sees, read by xlrd."""

import io
from typing import Any

import xlrd

from gboh.notation.spreadsheets.grid import BadCell, Look, Merge, cell_name, raised, refuse_far_cells


def xls_looks(file: str, data: bytes) -> dict[str, Look]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    refuse_far_cells(sum(map(_area, book.sheets())), file)
    return {sheet.name: _look(sheet) for sheet in book.sheets()}


def _filled(sheet: Any) -> list[tuple[int, int]]:
    return [
        (row, column)
        for row in range(sheet.nrows)
        for column, kind in enumerate(sheet.row_types(row))
        if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
    ]


def _area(sheet: Any) -> int:
    rows, columns = zip((0, 0), *_filled(sheet), strict=True)
    return int((max(rows) + 1) * (max(columns) + 1))


def _look(sheet: Any) -> Look:
    look = Look(hidden=bool(sheet.visibility))
    look.hidden_rows = [range(n, n + 1) for n, row in sheet.rowinfo_map.items() if row.hidden]
    look.hidden_columns = [range(n, n + 1) for n, column in sheet.colinfo_map.items() if column.hidden]
    look.merges = [Merge(range(top, bottom), range(left, right)) for top, bottom, left, right in sheet.merged_cells]
    for row, column in _filled(sheet):
        value = sheet.cell_value(row, column)
        if sheet.cell_type(row, column) == xlrd.XL_CELL_ERROR:
            look.cells[row, column] = BadCell(cell_name(row, column), xlrd.error_text_from_code.get(value, "#N/A"))
        elif runs := sheet.rich_text_runlist_map.get((row, column)):
            look.cells[row, column] = _with_marks(value, runs, sheet.book.font_list)
    return look


def _with_marks(text: str, runs: list[tuple[int, int]], fonts: list[Any]) -> str:
    """A cell's text with its superscripts raised. Each of its runs is a start and a font."""
    stops = [start for start, _ in runs[1:]] + [len(text)]
    parts = [
        raised(text[start:stop]) if fonts[font].escapement else text[start:stop]
        for (start, font), stop in zip(runs, stops, strict=True)
    ]
    return text[: runs[0][0]] + "".join(parts)
