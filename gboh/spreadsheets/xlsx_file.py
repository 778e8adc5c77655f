"""An xlsx workbook as grids, read by openpyxl."""

import io
import re
import warnings
from collections.abc import Mapping
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import column_index_from_string, range_boundaries

from gboh.errors import InputError
from gboh.spreadsheets.grid import BadCell, Formatting, Grid, MergedCells, grid_as_seen, raised, refuse_far_cells

MOST_MERGED_CELLS = 200_000
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")


def xlsx_grids(file: str, data: bytes, parts: Mapping[str, bytes]) -> list[Grid]:
    """Read the worksheets of an xlsx workbook. `parts` are the files inside it."""
    xml = [content for name, content in parts.items() if "worksheets/" in name]
    refuse_far_cells(sum(map(_area, xml)), file)
    if sum(map(_merged_cells, xml)) > MOST_MERGED_CELLS:
        problem = f"more than the limit of {MOST_MERGED_CELLS:,} cells are merged."
        raise InputError(problem, "Is a whole column merged?", file)
    values = _load(data, values=True)
    # One reading gives either the formulas or their values.
    formulas = _load(data, values=False) if any(map(_FORMULA.search, xml)) else values
    return [grid_as_seen(file, one.title, [], _formatting(one, formulas[one.title])) for one in values.worksheets]


def _load(data: bytes, values: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of features that it would lose in saving
        return openpyxl.load_workbook(io.BytesIO(data), data_only=values, rich_text=values, keep_links=False)


def _formatting(worksheet: Any, formulas: Any) -> Formatting:
    seen = Formatting(hidden=worksheet.sheet_state != "visible")
    seen.hidden_rows = [range(n - 1, n) for n, row in worksheet.row_dimensions.items() if row.hidden or row.height == 0]
    seen.hidden_columns = [
        range(column.min - 1, column.max) for column in worksheet.column_dimensions.values() if column.hidden
    ]
    seen.merges = [
        MergedCells(range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col))
        for area in worksheet.merged_cells.ranges
    ]
    # The public ways through a worksheet make every empty cell up to the last that has a border.
    for (row, column), cell in worksheet._cells.items():
        if cell.value is not None:
            seen.cells[row - 1, column - 1] = _value(cell)
        elif cell.data_type == "n" and formulas.cell(row, column).data_type == "f":
            seen.cells[row - 1, column - 1] = BadCell(cell.coordinate)
    return seen


def _value(cell: Any) -> object:
    value = cell.value
    if cell.data_type == "e":
        return BadCell(cell.coordinate, str(value))
    if isinstance(value, CellRichText):
        value = "".join(raised(run.text) if _is_raised(run) else str(run) for run in value)
    return re.sub("_x000[9AD]_", " ", value) if isinstance(value, str) else value  # Excel's way to store a line end


def _is_raised(run: Any) -> bool:
    return not isinstance(run, str) and run.font.vertAlign in ("superscript", "subscript")


def _area(xml: bytes) -> int:
    """Count the cells up to a worksheet's last filled row and column."""
    places = re.findall(rb'<(?:\w+:)?c (?>[^<>]*?r="([A-Z]{1,3})(\d{1,9})")[^<>/]*>', xml)
    width = max(
        (column_index_from_string(letters.decode()) for letters in {letters for letters, _ in places}), default=0
    )
    return int(width * max((int(row) for _, row in places), default=0))


def _merged_cells(xml: bytes) -> int:
    """Count the cells that the merged and linked ranges cover, since openpyxl makes each of them."""
    ranges = re.findall(rb'<(?:\w+:)?(?:mergeCell|hyperlink) [^<>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)
    corners = (range_boundaries(cells.decode()) for cells in ranges)
    return sum((right - left + 1) * (bottom - top + 1) for left, top, right, bottom in corners)
