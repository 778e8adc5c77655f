"""Telling a sheet's rows apart: titles, headings, counters, leaders, settings, totals and pivot tables."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from gboh.rules.counters import Category
from gboh.sheets.cells import is_blank, text
from gboh.sheets.columns import Header, read_header
from gboh.sheets.grids import Grid
from gboh.sheets.report import Place

Kind = Literal["counter", "leader", "setting", "title", "summary", "stray"]
_CATEGORIES = {
    **dict.fromkeys(("infantry", "foot"), Category.INFANTRY),
    **dict.fromkeys(("mounted", "cavalry"), Category.MOUNTED),
    **dict.fromkeys(("leaders", "leader"), Category.LEADERS),
}
_SUMMARY = re.compile(
    r"(?i)((grand |sub-? ?)?totals?|sum|average|row labels|(count|sum|average)( of| -) .*|.* total)\b"
)
_CYCLE = re.compile(r"(?i)(?:(infantry|mounted) )?(?:recruiting(?: limit\w*)?|cycle)\s*:?\s*(.*:.*)")
_NOTE = re.compile(r"(?i)(?:notes?\s*:|[a-z]\))\s*\S")


@dataclass
class Row:
    kind: Kind
    grid: Grid
    number: int
    army: str = ""
    category: Category | None = None
    cells: dict[str, Any] = field(default_factory=dict)  # those that are not empty, by column
    header: Header | None = None
    raw: list[Any] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return Place(self.grid.place, self.number)

    def has_column(self, key: str) -> bool:
        return self.header is not None and key in self.header.columns

    def text(self, key: str) -> str:
        return text(self.cells.get(key, ""))

    def has(self, key: str) -> bool:
        return not is_blank(self.cells.get(key, ""))

    @property
    def words(self) -> list[str]:
        return [word for cell in self.raw if (word := text(cell))]


def scan(grid: Grid) -> list[Row]:
    """Every row that has something in it, but for headings and the names of categories."""
    rows: list[Row] = []
    header: Header | None = None
    title, category, above, summing = "", None, dict[str, Any](), False
    for number, raw in enumerate(grid.rows, 1):
        row = Row("stray", grid, number, title, category, header=header, raw=raw)
        words = row.words
        if not words:
            continue
        heading = None if row.has_column("setting") else read_header(raw)
        section = category_named(words[0]) if len(words) == 1 else None
        if heading or section:
            titles = _titles_before(rows) if heading or section is Category.INFANTRY else []
            if titles and not (heading and "tq" not in heading.columns and title):
                title = titles[0].words[0]
            if heading:
                kept = (
                    category
                    if not titles and (category is not Category.LEADERS or "tq" not in heading.columns)
                    else None
                )
                header, category = heading, kept
            else:
                category = section
            above, summing = {}, False
            continue
        if header:
            row.cells = {key: raw[n] for key, n in header.columns.items() if n < len(raw) and text(raw[n])}
        row.kind = _kind(row, summing)
        if row.kind in ("counter", "leader"):
            above = {
                **above,
                **{key: row.cells[key] for key in ("type", "role", "group", "army", "category") if key in row.cells},
            }
            row.cells = {**above, **row.cells}  # A blank Type repeats the one above.
            row.army, row.category = row.text("army") or title, category_named(row.text("category")) or category
        summing = row.kind == "summary" or (summing and row.kind == "stray")
        rows.append(row)
    return rows


def category_named(word: str) -> Category | None:
    return _CATEGORIES.get(re.sub(r"\(.*\)|\W", "", word.casefold()))


def _titles_before(rows: list[Row]) -> list[Row]:
    """The lines of text that stand right above a table, which are marked as its title."""
    titles: list[Row] = []
    for row in reversed(rows):
        if row.kind != "stray" or (row.header and len(row.words) > 1):
            break
        row.kind = "title"
        titles.insert(0, row)
    return titles


def _kind(row: Row, summing: bool) -> Kind:
    if row.has_column("setting"):
        return "setting" if "setting" in row.cells else "stray"
    rated = row.has("tq") or row.has("size") or row.has("initiative")
    if "id" not in row.cells:
        line = ", ".join(row.words).replace(":,", ":")
        if cycle := _CYCLE.fullmatch(line[:2000]):
            row.cells = {"setting": "cycle", "value": cycle[2].lstrip(", "), "category": cycle[1] or row.category or ""}
            return "setting"
        if row.header and not rated and _NOTE.match(line):
            row.cells = {"setting": "note", "value": line}
            return "setting"
        if row.header is None:
            return "stray"
        labels = [row.text("type"), row.text("name"), row.words[0]]
        named = "name" in row.cells or "type" in row.cells or "role" in row.cells
        if any(_SUMMARY.fullmatch(label.rstrip(":")) or label.casefold().startswith("total") for label in labels):
            return "summary"
        if summing and not (named and (row.has("tq") or row.has("initiative"))):
            return "summary"
        if len(row.words) == 1 or not named:
            return "stray"
    is_leader = (
        not row.has_column("tq") or row.category is Category.LEADERS or (row.has("initiative") and not row.has("tq"))
    )
    return "leader" if is_leader else "counter"
