"""What the owner of an old Excel workbook or an OpenDocument spreadsheet sees: its merges, hidden parts and marks."""

import io
import re
from collections.abc import Collection, Iterator
from itertools import product
from typing import Any
from xml.etree.ElementTree import Element, fromstring

import xlrd

from gboh.spreadsheets.grid import BadCell, Formatting, MergedCells, cell_name, raised, refuse_far_cells

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def xls_formatting(file: str, data: bytes) -> dict[str, Formatting]:
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    refuse_far_cells(sum(map(_xls_area, book.sheets())), file)
    return {worksheet.name: _xls_worksheet(worksheet) for worksheet in book.sheets()}


def _filled(worksheet: Any) -> list[tuple[int, int]]:
    return [
        (row, column)
        for row in range(worksheet.nrows)
        for column, kind in enumerate(worksheet.row_types(row))
        if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
    ]


def _xls_area(worksheet: Any) -> int:
    rows, columns = zip((0, 0), *_filled(worksheet), strict=True)
    return int((max(rows) + 1) * (max(columns) + 1))


def _xls_worksheet(worksheet: Any) -> Formatting:
    seen = Formatting(hidden=bool(worksheet.visibility))
    seen.hidden_rows = [range(n, n + 1) for n, row in worksheet.rowinfo_map.items() if row.hidden]
    seen.hidden_columns = [range(n, n + 1) for n, column in worksheet.colinfo_map.items() if column.hidden]
    seen.merges = [
        MergedCells(range(top, bottom), range(left, right)) for top, bottom, left, right in worksheet.merged_cells
    ]
    for row, column in _filled(worksheet):
        value = worksheet.cell_value(row, column)
        if worksheet.cell_type(row, column) == xlrd.XL_CELL_ERROR:
            seen.cells[row, column] = BadCell(cell_name(row, column), xlrd.error_text_from_code.get(value, "#N/A"))
        elif runs := worksheet.rich_text_runlist_map.get((row, column)):
            seen.cells[row, column] = _with_marks(value, runs, worksheet.book.font_list)
    return seen


def _with_marks(text: str, runs: list[tuple[int, int]], fonts: list[Any]) -> str:
    """Raise the superscripts in a cell's text. Each of its runs is a start and a font."""
    stops = [start for start, _ in runs[1:]] + [len(text)]
    parts = [
        raised(text[start:stop]) if fonts[font].escapement else text[start:stop]
        for (start, font), stop in zip(runs, stops, strict=True)
    ]
    return text[: runs[0][0]] + "".join(parts)


def ods_formatting(file: str, content: bytes) -> dict[str, Formatting]:
    root = fromstring(content)
    tables = list(root.iter(f"{TABLE}table"))
    refuse_far_cells(sum(map(_ods_area, tables)), file)
    hidden = _styles(root, f"{TABLE}display", "false")
    marks = _styles(root, f"{STYLE}text-position", r"super|sub|-?[1-9]")
    return {table.get(f"{TABLE}name", ""): _ods_worksheet(table, hidden, marks) for table in tables}


def _styles(root: Element, attribute: str, pattern: str) -> set[str]:
    """Name the styles that set an attribute to a value that begins with the pattern."""
    styles = root.iter(f"{STYLE}style")
    return {one.get(f"{STYLE}name", "") for one in styles for part in one if re.match(pattern, part.get(attribute, ""))}


def _spans(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    """Give each row or column with the places that it takes up. Equal neighbours are stored once, with a count."""
    start = 0
    for element in elements:
        stop = start + int(element.get(f"{TABLE}number-{what}-repeated", 1))
        yield range(start, stop), element
        start = stop


def _cells(table: Element) -> Iterator[tuple[range, range, Element]]:
    for rows, row in _spans(table.iter(f"{TABLE}table-row"), "rows"):
        for columns, cell in _spans(iter(row), "columns"):
            yield rows, columns, cell


def _is_filled(cell: Element) -> bool:
    return f"{OFFICE}value-type" in cell.attrib or f"{TABLE}formula" in cell.attrib


def _ods_area(table: Element) -> int:
    corners = [(rows.stop, columns.stop) for rows, columns, cell in _cells(table) if _is_filled(cell)]
    return max((row for row, _ in corners), default=0) * max((column for _, column in corners), default=0)


def _hidden(table: Element, what: str) -> list[range]:
    spans = _spans(table.iter(f"{TABLE}table-{what}"), f"{what}s")
    return [span for span, element in spans if element.get(f"{TABLE}visibility", "visible") != "visible"]


def _ods_worksheet(table: Element, hidden_styles: Collection[str], marks: Collection[str]) -> Formatting:
    seen = Formatting(table.get(f"{TABLE}style-name") in hidden_styles, _hidden(table, "row"), _hidden(table, "column"))
    for rows, columns, cell in _cells(table):
        down, across = (int(cell.get(f"{TABLE}number-{what}-spanned", 1)) for what in ("rows", "columns"))
        if not _is_filled(cell):
            continue
        lines = cell.findall(f"{TEXT}p")
        shown = " ".join(_text(line, marks) for line in lines)
        is_error = cell.get(f"{CALC}value-type") == "error"
        is_unsaved = f"{OFFICE}value-type" not in cell.attrib and not lines
        has_marks = any(span.get(f"{TEXT}style-name") in marks for line in lines for span in line.iter())
        for row, column in product(rows, columns):
            if down * across > 1:
                seen.merges.append(MergedCells(range(row, row + down), range(column, column + across)))
            if is_error or is_unsaved:
                seen.cells[row, column] = BadCell(cell_name(row, column), shown)
            elif has_marks:
                seen.cells[row, column] = shown
    return seen


def _text(element: Element, marks: Collection[str]) -> str:
    if element.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        return " "
    text = (element.text or "") + "".join(_text(part, marks) + (part.tail or "") for part in element)
    return raised(text) if element.get(f"{TEXT}style-name") in marks else text
