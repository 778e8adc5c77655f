"""Telling a worksheet's rows apart: titles, headings, counters, leaders, settings, totals and pivot tables."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any, Literal, NamedTuple

from gboh.errors import InputError
from gboh.rules.counters import Category
from gboh.spreadsheets.columns import (
    OWN_COLUMNS,
    PRICES,
    Header,
    heading_key,
    is_blank,
    is_number,
    read_header,
    read_two_rows,
    text,
    unmarked,
    with_price_labels,
)
from gboh.spreadsheets.grid import BadCell, Grid, column_letter
from gboh.spreadsheets.report import RowPlace

RowKind = Literal["counter", "leader", "setting", "title", "summary", "filler", "continued", "hidden", "stray"]
LONGEST_CYCLE = 2000
LONGEST_REPEATED = 500  # of a text that holds for many rows. No name may be so long.
_CATEGORIES = {
    **dict.fromkeys(("infantry", "foot"), Category.INFANTRY),
    **dict.fromkeys(("mounted", "cavalry"), Category.MOUNTED),
    **dict.fromkeys(("leaders", "leader"), Category.LEADERS),
}
_SUMMARY = re.compile(
    r"(?i)((grand |sub-? ?)?totals?|sum|average|row labels|(count|sum|average)( of| -) .*|.* total)\b"
)
_LOOSE_SUMMARY = re.compile(f"{_SUMMARY.pattern}|total.*")
_REPEATED = ("type", "role", "group", "army", "category")
_FREE_TEXT = ("id", "source", "aliases", "exported", "person", "serves", "army")
_CYCLE = re.compile(r"(?i)(?:(infantry|mounted) )?(?:recruiting(?: limit\w*)?|cycle)\s*:?\s*(.*:.*)")
_NOTE = re.compile(r"(?i)(?:notes?\s*:|[a-z]\))\s*\S")


@dataclass
class WorksheetRow:
    """One row of a worksheet, with its kind and with what the rows above say of it."""

    kind: RowKind
    grid: Grid
    number: int
    army: str = ""
    category: Category | None = None
    cells: dict[str, Any] = field(default_factory=dict)  # those that are not empty, by column
    header: Header | None = None
    raw: list[Any] = field(default_factory=list)
    had_marks: bool = False
    max_is_hidden: bool = False

    @property
    def place(self) -> RowPlace:
        return RowPlace(self.grid.place, self.number)

    def has_column(self, key: str) -> bool:
        return self.header is not None and key in self.header.columns

    def column_letter(self, key: str) -> str:
        return column_letter(self.header.columns[key] if self.header else 0)

    def text(self, key: str) -> str:
        return text(self.cells.get(key, ""))

    def has(self, key: str) -> bool:
        """Whether a cell says anything. In a row that gboh exported, a source or an alias may be spelt "none"."""
        if key in _FREE_TEXT and "id" in self.cells:
            return bool(self.text(key))
        return not is_blank(self.cells.get(key, ""))

    @property
    def is_rated(self) -> bool:
        return self.has("tq") or self.has("size") or self.has("initiative")

    @property
    def is_imported(self) -> bool:
        return self.kind in ("counter", "leader", "setting")

    def refuse_bad_cells(self) -> None:
        if bad := [cell.problem for cell in self.cells.values() if isinstance(cell, BadCell)]:
            raise InputError("; ".join(bad))

    @property
    def words(self) -> list[str]:
        return [word for cell in self.raw if (word := text(cell))]


class ScannedWorksheet(NamedTuple):
    grid: Grid
    rows: list[WorksheetRow]  # every row that has something in it, but for headings and the names of categories
    has_headings: bool
    hidden_columns: list[str]  # those that are passed over, such as "H (Max)"
    own_hidden_columns: list[str]  # the headings of gboh's own columns, which count though they are hidden

    @property
    def label(self) -> str:
        return self.grid.label

    @property
    def is_usable(self) -> bool:
        return any(row.is_imported for row in self.rows)


def scan(grid: Grid) -> ScannedWorksheet:
    """Tell a worksheet's rows apart, without the columns that its owner has hidden."""
    dropped, kept, hides_max = dict[int, str](), list[str](), False
    for column in sorted(grid.hidden_columns):
        words = [word for row in grid.rows if column < len(row) and (word := text(row[column]))]
        heading = next(filter(heading_key, words), "")
        hides_max = hides_max or heading_key(heading) == "max"
        if heading_key(heading) in OWN_COLUMNS:
            kept.append(heading)
        elif words:
            dropped[column] = column_letter(column) + (f" ({heading})" if heading else "")
    # A hidden $ keeps its heading, since the order of the $ columns tells the prices apart.
    rows = [["" if n in dropped and text(cell) != "$" else cell for n, cell in enumerate(row)] for row in grid.rows]
    scanner, taken = _Scanner(grid, hides_max), 0
    for number, (raw, below) in enumerate(pairwise([*rows, []]), 1):
        if number > taken and any(map(text, raw)):
            if scanner.took_as_double_heading(raw, below):
                taken = number + 1
            else:
                scanner.read(number, raw)
    return ScannedWorksheet(grid, scanner.rows, scanner.header is not None, list(dropped.values()), kept)


class _Scanner:
    """Reads down a worksheet, and remembers what the rows above say of those below."""

    def __init__(self, grid: Grid, hides_max: bool) -> None:
        self.rows: list[WorksheetRow] = []
        self._grid, self._hides_max, self._title = grid, hides_max, ""
        self.header: Header | None = None
        self._category: Category | None = None
        self._above: dict[str, Any] = {}  # what a blank cell repeats
        self._summing = False  # below a total, and no counter since

    def took_as_double_heading(self, upper: list[Any], lower: list[Any]) -> bool:
        header = None if self.header and "setting" in self.header.columns else read_two_rows(upper, lower)
        if header:
            self._begin_table(header)
        return header is not None

    def read(self, number: int, raw: list[Any]) -> None:
        row = WorksheetRow("stray", self._grid, number, self._title, self._category, header=self.header, raw=raw)
        if self.header:
            row.cells = {key: raw[n] for key, n in self.header.columns.items() if n < len(raw) and text(raw[n])}
            if self.header.is_max_loose and not is_number(row.text("max")):
                row.cells.pop("max", None)
        if not row.has_column("setting") and self._took_as_heading(row):
            self._above, self._summing = {}, False
            return
        row.kind = _kind(row, self._summing)
        if row.kind == "leader" and not row.has_column("tq") and self._take_title(True):
            self._above = {}  # In a list of leaders, a nation's name stands alone above its own.
        if row.kind in ("counter", "leader"):
            _drop_marks(row)
            row.max_is_hidden = self._hides_max and not row.has_column("max")
            self._above |= {key: _shortened(row.cells[key]) for key in _REPEATED if key in row.cells}
            row.cells = self._above | row.cells
            row.army = row.text("army")[:LONGEST_REPEATED].strip() or self._title
            row.category = category_named(row.text("category")) or self._category
        self._summing = row.kind == "summary" or (self._summing and row.kind == "stray")
        if number - 1 in self._grid.hidden_rows:  # It still gives its Type to the rows below.
            row.kind = "hidden"
        self.rows.append(row)

    def _begin_table(self, header: Header) -> None:
        of_counters = "tq" in header.columns
        titled = self._take_title(of_counters or not self._title)
        if titled or (of_counters and self._category is Category.LEADERS):
            self._category = None
        self.header, self._above, self._summing = header, {}, False

    def _took_as_heading(self, row: WorksheetRow) -> bool:
        if header := read_header(row.raw):
            self._begin_table(header)
            return True
        if row.is_rated or any(isinstance(row.cells.get(key), int | float) for key in ("max", "$1")):
            return False
        relabelled = self.header and with_price_labels(self.header, row.raw)
        category = category_named(row.words[0]) if "name" not in row.cells or len(row.words) == 1 else None
        if category and not _CYCLE.search(" ".join(row.words[1:])[:LONGEST_CYCLE]):
            if category is Category.INFANTRY:
                self._take_title(True)
            self._category = category
        elif not relabelled:
            return False
        self.header = relabelled or self.header
        return True

    def _take_title(self, names_army: bool) -> bool:
        """Take the lines of text right above a table as its title. The first may name a new army."""
        titles = list(
            takewhile(lambda r: r.kind == "stray" and (not r.header or len(r.words) == 1), reversed(self.rows))
        )
        for row in titles:
            row.kind = "title"
        if titles and names_army:
            self._title = titles[-1].words[0][:LONGEST_REPEATED]
        return bool(titles)


def category_named(word: str) -> Category | None:
    before, _, rest = unmarked(word).casefold().partition("(")
    return _CATEGORIES.get(re.sub(r"\W", "", before + rest.rpartition(")")[2]))


def _shortened(cell: object) -> object:
    return text(cell)[:LONGEST_REPEATED] if isinstance(cell, str) else cell


def _drop_marks(row: WorksheetRow) -> None:
    """Take footnote marks off a row's cells, but not off the name and group of a row that gboh exported."""
    for key, cell in row.cells.items():
        is_exact = key in _FREE_TEXT or (key in ("name", "type") and "id" in row.cells)
        if isinstance(cell, str) and not is_exact and (plain := unmarked(text(cell), key == "name")) != text(cell):
            row.cells[key], row.had_marks = plain, True


def _only_continues(row: WorksheetRow) -> bool:
    """Whether a row only has cells merged with the row above. A running number of its own makes it a counter."""
    if row.header is None or not row.grid.merged_down or not row.is_rated:
        return False
    own = {n: text(cell) for n, cell in enumerate(row.raw) if (row.number - 1, n) not in row.grid.merged_down}
    is_numbered = not row.has_column("max") and any(word.isdigit() for word in own.values())
    return not is_numbered and not any(own.get(n) for n in row.header.columns.values())


def _is_filler(row: WorksheetRow) -> bool:
    """Whether a row is only what formulas and running numbers leave below the last counter."""

    def is_nothing(cell: object) -> bool:
        return is_blank(cell) or text(cell).casefold() in ("0", "false")

    ratings = (cell for key, cell in row.cells.items() if key not in PRICES)
    return all(map(is_nothing, ratings)) and all(
        is_nothing(cell) or isinstance(cell, BadCell) or re.fullmatch(r"[\d.,%$ ]+", text(cell)) for cell in row.raw
    )


def _kind(row: WorksheetRow, summing: bool) -> RowKind:
    if row.has_column("setting"):
        return "setting" if "setting" in row.cells else "stray"
    if _only_continues(row):
        return "continued"
    if "id" not in row.cells:
        line = ", ".join(row.words).replace(":,", ":")
        if cycle := _CYCLE.fullmatch(line[:LONGEST_CYCLE]):
            row.cells = {"setting": "cycle", "value": cycle[2].lstrip(", "), "category": cycle[1] or row.category or ""}
            return "setting"
        if row.header and not row.is_rated and _NOTE.match(line):
            row.cells = {"setting": "note", "value": line}
            return "setting"
        if row.header is None:
            return "stray"
        named = "name" in row.cells or "type" in row.cells or "role" in row.cells
        looks_like_a_counter = re.fullmatch("[1-9]", row.text("tq")) and row.has("size")
        pattern = _SUMMARY if looks_like_a_counter else _LOOSE_SUMMARY
        if any(pattern.fullmatch(label.rstrip(":")) for label in (row.text("type"), row.text("name"), row.words[0])):
            return "summary"
        if summing and not (named and (row.has("tq") or row.has("initiative"))):
            return "summary"
        if _is_filler(row):
            return "filler"
        if len(row.words) == 1 or not named:
            return "stray"
    is_leader = (
        not row.has_column("tq") or row.category is Category.LEADERS or (row.has("initiative") and not row.has("tq"))
    )
    return "leader" if is_leader else "counter"
