"""One worksheet of any spreadsheet file: its rows of cells, and what its owner has hidden."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import PurePath
from typing import Any, NamedTuple

from gboh.errors import InputError
from gboh.words import one_line

MOST_CELLS = 3_000_000
_RAISED = str.maketrans("0123456789()abcdefghijklmnopqrstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖᵠʳˢᵗᵘᵛʷˣʸᶻ")

Rows = list[list[Any]]  # an empty cell is ""


class BadCell(NamedTuple):
    """A cell that shows an error, or a formula whose value was never saved."""

    name: str
    error: str = ""

    def __str__(self) -> str:
        return self.error or "="

    @property
    def problem(self) -> str:
        if self.error:
            return f"cell {self.name} shows the error {self.error}"
        return f"cell {self.name} has a formula but no value. Open the file in a spreadsheet program and save it."


class MergedCells(NamedTuple):
    rows: range
    columns: range


@dataclass
class Formatting:
    """All that a worksheet's owner sees and its bare values do not tell. Rows and columns count from 0."""

    hidden: bool = False
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[MergedCells] = field(default_factory=list)
    cells: dict[tuple[int, int], Any] = field(default_factory=dict)  # errors, and texts with raised marks


@dataclass(frozen=True, eq=False)
class Grid:
    file: str
    worksheet: str  # its name, which is empty for a text file
    rows: Rows
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    merged_down: frozenset[tuple[int, int]] = frozenset()  # the cells that have their value from a row above
    caveat: str = ""  # what its reader had to guess, or could not see
    code_page: str = ""  # the encoding of a text file that was not read as Unicode
    has_namesake: bool = False  # another file of the import has the same name

    @property
    def label(self) -> str:
        return self.worksheet or PurePath(self.file).stem

    @property
    def place(self) -> str:
        file = self.file if self.has_namesake else PurePath(self.file).name
        return f"{file}, sheet {self.worksheet}" if self.worksheet else file


def grid_as_seen(file: str, worksheet: str, rows: Rows, formatting: Formatting, caveat: str = "") -> Grid:
    """Lay a worksheet's formatting over its bare values, to get what its owner sees."""
    for (row, column), cell in formatting.cells.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        _put(rows[row], column, cell)
    width = max(map(len, rows), default=0)
    merged_down = _spread(rows, formatting.merges, width)
    hidden_rows = frozenset(n for span in formatting.hidden_rows for n in _within(span, len(rows)))
    hidden_columns = frozenset(n for span in formatting.hidden_columns for n in _within(span, width))
    return Grid(file, one_line(worksheet), rows, formatting.hidden, hidden_rows, hidden_columns, merged_down, caveat)


def _spread(rows: Rows, merges: list[MergedCells], width: int) -> frozenset[tuple[int, int]]:
    """Fill merged cells, and return those that lie below their top row.

    A value holds for every row that it spans, and a number for every column too.
    """
    spans = [MergedCells(_within(merge.rows, len(rows)), _within(merge.columns, width)) for merge in merges]
    spans = [span for span in spans if span.rows and span.columns and span.columns[0] < len(rows[span.rows[0]])]
    values = [rows[span.rows[0]][span.columns[0]] for span in spans]
    for span, value in zip(spans, values, strict=True):
        for row in span.rows:
            for column in span.columns:  # A merge may cover old values, which nobody sees.
                _put(rows[row], column, value if (row, column) == (span.rows[0], span.columns[0]) else "")
    # A row with nothing of its own only makes the one above it taller.
    own = [any(cell != "" for cell in row) for row in rows] if spans else []
    for span, value in zip(spans, values, strict=True):
        for row in filter(own.__getitem__, span.rows):
            for column in span.columns[:1] if isinstance(value, str) else span.columns:
                _put(rows[row], column, value)
    return frozenset(cell for span in spans for cell in product(span.rows[1:], span.columns))


def _within(span: range, length: int) -> range:
    return range(span.start, min(span.stop, length))


def _put(row: list[Any], column: int, cell: object) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = cell


def raised(text: str) -> str:
    """Set text as a superscript, so that a footnote's 1 does not pass for a digit."""
    return text.lower().translate(_RAISED)


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def cell_name(row: int, column: int) -> str:
    return f"{column_letter(column)}{row + 1}"


def refuse_far_cells(cells: int, file: str) -> None:
    """Refuse a worksheet with a far-off cell, since a reader lays out every cell up to the furthest."""
    if cells > MOST_CELLS:
        problem = f"the data spans more than the limit of {MOST_CELLS:,} cells."
        raise InputError(problem, "Is there a stray value far from the table?", file)
