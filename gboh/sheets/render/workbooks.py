"""Workbooks, worksheets to fill in, and csv files, in which text is never taken for a formula."""

import csv
import io
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

from gboh.sheets.render.formulas import CellFormula
from gboh.sheets.render.sheet import Bullets, Cell, Heading, Sheet, Table, Text

STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16},
    "large": {"bold": True, "font_size": 14},
    "bold": {"bold": True},
    "heading": {"bold": True, "bottom": 2, "bg_color": "#E9E4D8"},
    "row": {"bottom": 1, "bottom_color": "#CCCCCC"},
    "input": {"bg_color": "#FFF8DC"},
    "open": {"locked": False, "border": 1, "border_color": "#999999", "num_format": "0;-0;;@"},
    "quiet": {"font_color": "#555555"},
    "alarm": {"bold": True, "font_color": "#9C0006", "bg_color": "#FFC7CE"},
    "no_zero": {"num_format": "0;-0;"},
    "centre": {"align": "center"},
    "middle": {"valign": "vcenter"},
    "right": {"align": "right", "indent": 1},
    "left": {"align": "left"},
    "wrap": {"text_wrap": True, "valign": "top"},
    "text": {"num_format": "@"},  # so that 4/5 stays text when it is typed again
}
# Every system has a font of Arial's widths. With a wider stand-in the columns grow, and the print shrinks.
FONT = {"font_name": "Arial", "font_size": 10}
WIDEST_COLUMN = 48
PAGE_WIDTH, PAGE_HEIGHT = 554, 715  # in points, within the margins of Letter, which holds fewer rows than A4


class Book:
    """An xlsx workbook that is being written. A style is given as names of STYLES, such as "row bold"."""

    def __init__(self) -> None:
        import xlsxwriter

        self._bytes = io.BytesIO()
        self.workbook = xlsxwriter.Workbook(self._bytes, {"in_memory": True, "default_format_properties": FONT})
        # With a fixed date, the same content gives the same bytes.
        self.workbook.set_properties({"created": datetime(1996, 12, 20)})
        self._styles = dict(STYLES)
        self._formats: dict[str, Any] = {}

    def add_style(self, name: str, **properties: Any) -> None:
        self._styles[name] = properties

    def style(self, names: str) -> Any:
        if names not in self._formats:
            merged = {key: value for name in names.split() for key, value in self._styles[name].items()}
            self._formats[names] = self.workbook.add_format(merged)
        return self._formats[names]

    def close(self) -> bytes:
        self.workbook.close()
        return self._bytes.getvalue()


class Worksheet:
    """A worksheet that is written from the top down. Columns fit the tables, and the print area fits all."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.native = book, book.workbook.add_worksheet(name)  # XlsxWriter's own worksheet
        self.row = 0
        self._widths: dict[int, int] = {}

    def put(self, row: int, column: int, cell: Cell | CellFormula, style: str = "") -> None:
        if isinstance(cell, CellFormula):
            self.native.write_formula(row, column, f"={cell.text}", self.book.style(style), cell.value)
        elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for its own rich text and would not escape it.
            self.native.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:], self.book.style(f"{style} text"))
        elif isinstance(cell, str) and cell:
            self.native.write_string(row, column, cell, self.book.style(f"{style} text"))
        elif isinstance(cell, int | float):
            self.native.write_number(row, column, cell, self.book.style(style))
        else:
            self.native.write_blank(row, column, None, self.book.style(style))

    def add(self, cells: Sequence[Cell], style: str = "row", words: Sequence[int] = (0,)) -> None:
        for column, cell in enumerate(cells):
            self.put(self.row, column, cell, f"{style} {'left' if column in words else 'right'}")
            self._widths[column] = max(self._widths.get(column, 4), min(len(str(cell or "")), WIDEST_COLUMN))
        self.row += 1

    def line(self, text: str = "", style: str = "") -> None:
        """Write a line of text that runs on past its column."""
        self.put(self.row, 0, text, style)
        self.row += 1

    def finish(self, frozen_rows: int = 0, landscape: bool = False) -> None:
        for column, width in self._widths.items():
            self.native.set_column(column, column, width + 3)
        if frozen_rows:
            self.native.freeze_panes(frozen_rows, 0)
        if landscape:
            self.native.set_landscape()
        self.set_up_page(max(0, self.row - 1), max(self._widths, default=0))

    def set_up_page(self, last_row: int, last_column: int) -> None:
        self.native.print_area(0, 0, last_row, last_column)
        self.native.set_margins(0.4, 0.4, 0.5, 0.5)
        self.native.fit_to_pages(1, 0)
        self.native.hide_gridlines(2)

    def paragraph(self, text: str, style: str = "") -> None:
        """Write text wrapped across the columns used so far. A merged row does not grow by itself."""
        last = max(1, max(self._widths, default=0))
        room = sum(self._widths.setdefault(column, 40) + 2 for column in range(last + 1))
        self.native.merge_range(self.row, 0, self.row, last, "", self.book.style(f"{style} wrap"))
        self.native.set_row(self.row, min(400, 15 * (len(text) // room + 1)))
        self.line(text, f"{style} wrap")


class Form:
    """A worksheet of set widths whose cells refer to one another, and to no other worksheet, so a copy works alone."""

    def __init__(self, book: Book, name: str, widths: Sequence[float]) -> None:
        """Add the worksheet. `widths` are in letters, and a column of width 0 is hidden."""
        self._writer, self._widths = Worksheet(book, name), widths
        self.book, self.native = book, self._writer.native
        self.row, self.last = 0, max(column for column, width in enumerate(widths) if width)
        self._values: dict[tuple[int, int], object] = {}
        self._heights: dict[int, float] = {}
        self._parts = [0]

    def put(self, column: int, cell: Cell | CellFormula, style: str = "", to: int = 0, lines: int = 1) -> CellFormula:
        """Fill a cell of this row, merged as far as column `to`, and return a reference to it."""
        if to > column:
            self.native.merge_range(self.row, column, self.row, to, "", self.book.style(style))
        value = cell.value if isinstance(cell, CellFormula) else cell
        if "wrap" in style.split():  # A merged row does not grow by itself.
            room = int(sum(self._widths[column : max(column, to) + 1]) * (0.62 if "title" in style else 1.1))
            lines = max(lines, len(textwrap.wrap(str(value), room)))
        height = min(400, lines * (21 if {"title", "large"} & {*style.split()} else 13) + 2)
        self._heights[self.row] = max(self._heights.get(self.row, 0), height)
        self._writer.put(self.row, column, cell, style)
        self._values[self.row, column] = value
        return self.cell(self.row, column)

    def cell(self, row: int, column: int) -> CellFormula:
        return CellFormula(self._name(row, column), self._values[row, column])

    def ask(self, column: int, cell: Cell, **validation: object) -> CellFormula:
        """Fill a cell that the player can type in, and return whatever stands in that place.

        A plain reference would follow the cell if he cut or dragged it. The locked cells on each side stay put.
        """
        self.put(column, cell, "row input open centre middle")
        self.native.data_validation(self.row, column, self.row, column, validation)
        return CellFormula(f"INDEX({self._name(self.row, column - 1)}:{self._name(self.row, column + 1)},1,2)", cell)

    def beside(self, column: int) -> CellFormula:
        """Refer to a column's cell in whichever row asks, for the styles and limits that move with a cut cell."""
        return CellFormula(f"INDEX({_column(column)}:{_column(column)},ROW())", self._values[self.row, column])

    def line(self, cell: Cell | CellFormula = None, style: str = "", lines: int = 1) -> None:
        """Fill the whole row, and go on to the next."""
        self.put(0, cell, f"wrap {style}", self.last, lines)
        self.row += 1

    def span(self, column: int, rows: range) -> CellFormula:
        cells = f"{self._name(rows[0], column)}:{self._name(rows[-1], column)}"
        return CellFormula(cells, [self._values.get((row, column)) for row in rows])

    def mark(self, columns: range, when: CellFormula, style: str) -> None:
        """Give cells of this row a further style for as long as a test holds."""
        rule = {"type": "formula", "criteria": f"={when.text}", "format": self.book.style(style)}
        self.native.conditional_format(self.row, columns[0], self.row, columns[-1], rule)

    def hide(self, rows: range) -> None:
        self._heights |= dict.fromkeys(rows, 0)

    def begin_part(self) -> None:
        """Begin a part, which goes on a new page if the current page cannot hold it whole."""
        self._parts.append(self.row)

    def finish(self, fixed_rows: int, printed_rows: int) -> None:
        """Set the sizes, the pages and the protection. The fixed rows stay on the screen, and head each page."""
        for column, width in enumerate(self._widths):
            self.native.set_column(column, column, width or None, None, {"hidden": not width})
        for row, height in self._heights.items():
            self.native.set_row(row, height)
        self._writer.set_up_page(printed_rows - 1, self.last)
        self.native.freeze_panes(fixed_rows, 0)
        self.native.repeat_rows(0, fixed_rows - 1)
        self.native.set_h_pagebreaks(self._page_breaks(fixed_rows, printed_rows))
        self.native.protect("", {"format_cells": True, "format_columns": True, "format_rows": True})

    def _page_breaks(self, fixed_rows: int, printed_rows: int) -> list[int]:
        def height(start: int, stop: int) -> float:
            return sum(self._heights.get(row, 15) for row in range(start, stop))

        shrink = min(1, PAGE_WIDTH / sum(0.75 * (7 * width + 5) for width in self._widths if width))
        room, breaks = PAGE_HEIGHT / shrink - height(0, fixed_rows), [fixed_rows]
        for start, stop in pairwise([*self._parts, printed_rows]):
            if height(breaks[-1], stop) > room >= height(start, stop):
                breaks.append(start)
        return breaks[1:]

    @staticmethod
    def _name(row: int, column: int) -> str:
        return f"{_column(column)}${row + 1}"


def _column(column: int) -> str:
    return f"${chr(ord('A') + column)}"


def write_sheet(book: Book, name: str, sheet: Sheet) -> None:
    worksheet = Worksheet(book, name)
    worksheet.line(sheet.title, "title")
    for block in sheet.blocks:
        match block:
            case Heading(text):
                worksheet.line()
                worksheet.paragraph(text, "bold")
            case Text(text, tone):
                worksheet.paragraph(text, "" if tone in ("plain", "quiet") else "bold")
            case Bullets(items):
                for item in items:
                    worksheet.paragraph(item)
            case Table(headings, rows, words):
                worksheet.add(headings, "heading", words)
                for row in rows:
                    worksheet.add(row, "row", words)
    worksheet.finish()


def sheet_workbook(sheet: Sheet) -> bytes:
    book = Book()
    write_sheet(book, "Report", sheet)
    return book.close()


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """Write a csv file with the mark by which Excel knows UTF-8, and an apostrophe before any seeming formula."""
    text = io.StringIO()
    for row in rows:
        csv.writer(text).writerow([f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@")) else c for c in row])
    return text.getvalue().encode("utf-8-sig")
