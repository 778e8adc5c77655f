"""Hidden columns. What its owner can see of a sheet is what counts."""

from typing import NamedTuple

from gboh.notation.spreadsheets.cells import text
from gboh.notation.spreadsheets.columns import OWN_COLUMNS, heading_key
from gboh.notation.spreadsheets.grid import Grid, Rows, column_letter


class Visible(NamedTuple):
    rows: Rows  # with the hidden columns emptied
    dropped: list[str]  # such as "H (Max)"
    kept: list[str]  # the headings of hidden columns that are gboh's own
    hides_max: bool


def visible_columns(grid: Grid) -> Visible:
    dropped: dict[int, str] = {}
    kept: list[str] = []
    keys = set()
    for column in sorted(grid.hidden_columns):
        words = [word for row in grid.rows if column < len(row) and (word := text(row[column]))]
        heading = next(filter(heading_key, words), "")
        keys.add(heading_key(heading))
        if heading_key(heading) in OWN_COLUMNS:
            kept.append(heading)
        elif words:
            dropped[column] = column_letter(column) + (f" ({heading})" if heading else "")
    rows = [[_seen(cell, n in dropped) for n, cell in enumerate(row)] for row in grid.rows] if dropped else grid.rows
    return Visible(rows, list(dropped.values()), kept, "max" in keys)


def _seen(cell: object, is_hidden: bool) -> object:
    """A cell as its owner sees it. A hidden $ keeps its heading, since their order tells the prices apart."""
    return "" if is_hidden and text(cell) != "$" else cell
