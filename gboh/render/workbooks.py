"""Workbooks and csv files in which text is never taken for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from gboh.render.document import Bullets, Cell, Document, Heading, Table, Text
from gboh.render.formulas import Formula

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


class Book:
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


class Sheet:
    """A worksheet that is written from the top down. Columns fit the tables, and the print area fits all."""

    def __init__(self, book: Book, name: str) -> None:
        self.book, self.sheet = book, book.workbook.add_worksheet(name)
        self.row = 0
        self._widths: dict[int, int] = {}

    def put(self, row: int, column: int, cell: Cell | Formula, style: str = "") -> None:
        if isinstance(cell, Formula):
            self.sheet.write_formula(row, column, f"={cell.text}", self.book.style(style), cell.value)
        elif isinstance(cell, str) and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for its own rich text and would not escape it.
            self.sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:], self.book.style(f"{style} text"))
        elif isinstance(cell, str) and cell:
            self.sheet.write_string(row, column, cell, self.book.style(f"{style} text"))
        elif isinstance(cell, int | float):
            self.sheet.write_number(row, column, cell, self.book.style(style))
        else:
            self.sheet.write_blank(row, column, None, self.book.style(style))

    def add(self, cells: Sequence[Cell], style: str = "row", words: Sequence[int] = (0,)) -> None:
        for column, cell in enumerate(cells):
            self.put(self.row, column, cell, f"{style} {'left' if column in words else 'right'}")
            self._widths[column] = max(self._widths.get(column, 4), min(len(str(cell or "")), WIDEST_COLUMN))
        self.row += 1

    def line(self, text: str = "", style: str = "") -> None:
        """A line of text that runs on past its column."""
        self.put(self.row, 0, text, style)
        self.row += 1

    def finish(self, frozen_rows: int = 0, landscape: bool = False) -> None:
        for column, width in self._widths.items():
            self.sheet.set_column(column, column, width + 3)
        if frozen_rows:
            self.sheet.freeze_panes(frozen_rows, 0)
        if landscape:
            self.sheet.set_landscape()
        self.set_up_page(max(0, self.row - 1), max(self._widths, default=0))

    def set_up_page(self, last_row: int, last_column: int) -> None:
        self.sheet.print_area(0, 0, last_row, last_column)
        self.sheet.set_margins(0.4, 0.4, 0.5, 0.5)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.hide_gridlines(2)

    def paragraph(self, text: str, style: str = "") -> None:
        """Text wrapped across the columns used so far. A merged row does not grow by itself."""
        last = max(1, max(self._widths, default=0))
        room = sum(self._widths.setdefault(column, 40) + 2 for column in range(last + 1))
        self.sheet.merge_range(self.row, 0, self.row, last, "", self.book.style(f"{style} wrap"))
        self.sheet.set_row(self.row, min(400, 15 * (len(text) // room + 1)))
        self.line(text, f"{style} wrap")


def write_document(book: Book, name: str, document: Document) -> None:
    sheet = Sheet(book, name)
    sheet.line(document.title, "title")
    for block in document.blocks:
        match block:
            case Heading(text):
                sheet.line()
                sheet.paragraph(text, "bold")
            case Text(text, tone):
                sheet.paragraph(text, "" if tone in ("plain", "quiet") else "bold")
            case Bullets(items):
                for item in items:
                    sheet.paragraph(item)
            case Table(headings, rows, words):
                sheet.add(headings, "heading", words)
                for row in rows:
                    sheet.add(row, "row", words)
    sheet.finish()


def document_workbook(document: Document) -> bytes:
    book = Book()
    write_document(book, "Report", document)
    return book.close()


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """A csv file with the mark by which Excel knows UTF-8, and an apostrophe before any seeming formula."""
    text = io.StringIO()
    for row in rows:
        csv.writer(text).writerow([f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@")) else c for c in row])
    return text.getvalue().encode("utf-8-sig")
