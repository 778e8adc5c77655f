"""A worksheet to fill in."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise

from gboh.render.document import Cell
from gboh.render.formulas import Formula
from gboh.render.workbooks import Book, Sheet

PAGE_WIDTH, PAGE_HEIGHT = 554, 715  # in points, within the margins of Letter, which holds fewer rows than A4


class Form:
    """A worksheet of set widths whose cells refer to one another, and to no other sheet, so that a copy works alone."""

    def __init__(self, book: Book, name: str, widths: Sequence[float]) -> None:
        """`widths` are in letters, and a column of none is hidden."""
        self._sheet, self._widths = Sheet(book, name), widths
        self.book, self.sheet = book, self._sheet.sheet
        self.row, self.last = 0, max(column for column, width in enumerate(widths) if width)
        self._values: dict[tuple[int, int], object] = {}
        self._heights: dict[int, float] = {}
        self._parts = [0]

    def put(self, column: int, cell: Cell | Formula, style: str = "", to: int = 0, lines: int = 1) -> Formula:
        """Fill a cell of this row, merged as far as column `to`, and return a reference to it."""
        if to > column:
            self.sheet.merge_range(self.row, column, self.row, to, "", self.book.style(style))
        value = cell.value if isinstance(cell, Formula) else cell
        if "wrap" in style.split():  # A merged row does not grow by itself.
            room = int(sum(self._widths[column : max(column, to) + 1]) * (0.62 if "title" in style else 1.1))
            lines = max(lines, len(textwrap.wrap(str(value), room)))
        height = min(400, lines * (21 if {"title", "large"} & {*style.split()} else 13) + 2)
        self._heights[self.row] = max(self._heights.get(self.row, 0), height)
        self._sheet.put(self.row, column, cell, style)
        self._values[self.row, column] = value
        return self.cell(self.row, column)

    def cell(self, row: int, column: int) -> Formula:
        return Formula(self._name(row, column), self._values[row, column])

    def ask(self, column: int, cell: Cell, **validation: object) -> Formula:
        """Fill a cell that the player can type in, and return whatever stands in that place.

        A plain reference would follow the cell if he cut or dragged it. The locked cells on each side stay put.
        """
        self.put(column, cell, "row input open centre middle")
        self.sheet.data_validation(self.row, column, self.row, column, validation)
        return Formula(f"INDEX({self._name(self.row, column - 1)}:{self._name(self.row, column + 1)},1,2)", cell)

    def beside(self, column: int) -> Formula:
        """A column's cell in the row of whichever cell asks, for the styles and limits that move with a cut cell."""
        return Formula(f"INDEX({_column(column)}:{_column(column)},ROW())", self._values[self.row, column])

    def line(self, cell: Cell | Formula = None, style: str = "", lines: int = 1) -> None:
        """Fill the whole row, and go on to the next."""
        self.put(0, cell, f"wrap {style}", self.last, lines)
        self.row += 1

    def span(self, column: int, rows: range) -> Formula:
        cells = f"{self._name(rows[0], column)}:{self._name(rows[-1], column)}"
        return Formula(cells, [self._values.get((row, column)) for row in rows])

    def mark(self, columns: range, when: Formula, style: str) -> None:
        """Give cells of this row a further style for as long as a test holds."""
        rule = {"type": "formula", "criteria": f"={when.text}", "format": self.book.style(style)}
        self.sheet.conditional_format(self.row, columns[0], self.row, columns[-1], rule)

    def hide(self, rows: range) -> None:
        self._heights |= dict.fromkeys(rows, 0)

    def begin_part(self) -> None:
        """What follows goes on a new page, if this one cannot hold it whole."""
        self._parts.append(self.row)

    def finish(self, fixed_rows: int, printed_rows: int) -> None:
        """The fixed rows stay on the screen, and head each page."""
        for column, width in enumerate(self._widths):
            self.sheet.set_column(column, column, width or None, None, {"hidden": not width})
        for row, height in self._heights.items():
            self.sheet.set_row(row, height)
        self._sheet.set_up_page(printed_rows - 1, self.last)
        self.sheet.freeze_panes(fixed_rows, 0)
        self.sheet.repeat_rows(0, fixed_rows - 1)
        self.sheet.set_h_pagebreaks(self._page_breaks(fixed_rows, printed_rows))
        self.sheet.protect("", {"format_cells": True, "format_columns": True, "format_rows": True})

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
