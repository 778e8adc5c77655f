"""What a player has typed into a roster's workbook, as a change to the army whose code it carries.

In formats 2 and 3 a hidden column, headed `gboh workbook 3`, says what each cell under Count is: `infantry ID`,
`mounted ID`, `leaders ID`, `elite ID` or `doctrine`. So rows and columns may move. Format 2 had its checks on a sheet
of their own. Format 1 has no such column, and its rows are known by their names.

What only the army's list can make sense of joins its code, as pairs such as `row.phalanx=Max*3 Cost*50`.
"""

import re
from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.documents.army_file import link_entries
from gboh.documents.codes import ARMY_CODE
from gboh.documents.links import NO_CODE
from gboh.documents.text import USUAL, WORKBOOKS, decode
from gboh.errors import InputError, Way
from gboh.rules.army import MOST_COUNTERS, Army, Saved
from gboh.rules.counters import Category, Elite

if TYPE_CHECKING:
    from gboh.spreadsheets.grid import Grid

FORMAT = 3
SHEET, NOTES = "Roster", "Purchases and notes"
KEY_HEADING, COUNT_HEADING = f"gboh workbook {FORMAT}", "Count"
ELITE, DOCTRINE = "elite", "doctrine"
NO, YES = "no", "yes"
ROW, NAMED = "row.", "named"
_FIGURES = ("Max", "Cost", "Rout Points", "Death")  # the headings of what the list says of a row
_KEY_HEADING = re.compile(r"gboh workbook ([0-9]{1,4})")
_FIGURE = re.compile(r"([A-Z][A-Za-z ]{1,10})\*(-?[0-9.]{1,12})")


class _TypedCell(NamedTuple):
    kind: str
    id: str
    text: str
    place: str
    figures: str  # of its row

    def number(self) -> int:
        if not re.fullmatch("[0-9]{0,9}", self.text) or int(self.text or 0) > MOST_COUNTERS:
            problem = f"'{self.text[:40]}' is no count."
            raise InputError(problem, f"Type a whole number from 0 to {MOST_COUNTERS:,}.", self.place)
        return int(self.text or 0)

    def choice(self, choices: Sequence[str]) -> str:
        """An empty cell is the first choice."""
        if (chosen := self.text.casefold() or choices[0]) not in choices:
            raise InputError(f"'{self.text[:40]}' is not a choice here.", f"Type {' or '.join(choices)}.", self.place)
        return chosen


def words_in(data: bytes, name: str) -> str:
    """The text of a workbook that has an army's code."""
    cells = (cell for grid in _grids(data, name) for row in grid.rows for cell in row)
    if not ARMY_CODE.is_in(words := "\n|".join(cell for cell in cells if isinstance(cell, str) and cell)):
        raise InputError("this workbook holds no army.", NO_CODE, name)
    return words


def text_of(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> str:
    """A file's text. For a roster's workbook, that is the code of the army as it is typed there."""
    return typed_army(data, name) if data.startswith(WORKBOOKS) else decode(data, name, encodings)


def words_of(data: bytes, name: str) -> str:
    """Enough of a file to tell what it holds, even if a workbook has a slip in it."""
    return words_in(data, name) if data.startswith(WORKBOOKS) else decode(data, name)


def typed_army(data: bytes, name: str) -> str:
    """The code of the army as the workbook now has it. One that is not ours may hold codes as a message does."""
    words, grids = words_in(data, name), _grids(data, name)
    if not (typed := next(filter(None, (list(_typed_in(grid)) for grid in grids)), None)):
        # The first column has a player's own words.
        if any(_format_of(cell) for grid in grids for row in grid.rows for cell in row[1:]):
            problem = f"the sheet {SHEET} has lost its heading {COUNT_HEADING}, or the hidden column before it."
            raise InputError(problem, "Undo that change, or export the workbook again.", name)
        return words
    try:
        pairs = dict(parse_qsl(ARMY_CODE.read(words)))
    except InputError as error:
        raise error.at(name) from None
    if typed[0].kind == NAMED:
        pairs |= {ROW + one.id: f"{COUNT_HEADING}*{one.number()} {one.figures}" for one in typed}
    else:
        pairs |= _changes(pairs, typed)
        pairs |= {ROW + one.id: one.figures for one in typed if one.kind in list(Category) and one.number()}
    return ARMY_CODE.write(urlencode({key: value for key, value in pairs.items() if value}, safe="*"))


def with_rows(army: Army, pairs: Mapping[str, str]) -> Army:
    """The army with the counts of the rows that go by their names, and with the figures that its workbook shows."""
    pieces, shown = army.nation.pieces, {}
    named = Tally(piece.name for piece in pieces.values())
    ids = {piece.name: id_ for id_, piece in pieces.items() if named[piece.name] == 1}
    for key, text in pairs.items():
        if key.startswith(ROW):
            row, figures = key.removeprefix(ROW), dict(_FIGURE.findall(text))
            id_ = ids.get(row, row) if COUNT_HEADING in figures else army.nation.current_id(row)
            if id_ in pieces and (count := figures.pop(COUNT_HEADING, "")).isdecimal():
                category = army.nation.categories[id_]
                counts = Tally(army.ids(category))
                counts[id_] = min(int(count), MOST_COUNTERS)
                army = army.with_counts(category, counts)
            shown[id_] = figures
    return replace(army, saved=replace(army.saved or Saved(), shown=shown)) if shown else army


def _grids(data: bytes, name: str) -> list["Grid"]:
    from gboh.spreadsheets.reading import read_grids

    # The first tables count, and the last code. So a player's own sheets, and his copies of ours, go in between.
    return sorted(read_grids({name: data}), key=lambda grid: (grid.sheet != SHEET, grid.sheet == NOTES))


def _typed_in(grid: "Grid") -> Iterator[_TypedCell]:
    from gboh.spreadsheets.grid import BadCell, cell_name

    for number, kind, id_, headings in _rows_of(grid):
        cells = dict(zip(headings, grid.rows[number], strict=False))
        cell = cells.get(COUNT_HEADING, "")
        place = f"{grid.place}, cell {cell_name(number, headings.index(COUNT_HEADING))}"
        if kind in (*Category, ELITE, DOCTRINE, NAMED):
            if isinstance(cell, BadCell):
                raise InputError(f"{cell.problem.rstrip('.')}.", place=grid.place)
            figures = (f"{what}*{cells[what]:g}" for what in _FIGURES if isinstance(cells.get(what), int | float))
            yield _TypedCell(kind, id_, str(cell).strip().removesuffix(".0"), place, " ".join(figures))
        elif not kind and isinstance(cell, int | float) and cell:
            problem = "this count is in a row of your own, and an army holds only the counters of its list."
            raise InputError(problem, "Delete the row. To add a counter, correct the list.", place)


def _rows_of(grid: "Grid") -> Iterator[tuple[int, str, str, list[object]]]:
    """For each row of the tables: its number, the two words of its key, and the headings that it stands under."""
    tables = {number: row for number, row in enumerate(grid.rows) if COUNT_HEADING in row}
    headings = next(iter(tables.values()), [])
    keys = next((column for column, cell in enumerate(headings) if column and _format_of(cell)), 0)
    if keys and (format_ := _format_of(headings[keys])) > FORMAT:
        problem = f"this workbook is in format {format_}, and this gboh reads up to format {FORMAT}."
        raise InputError(problem, Way.UPGRADE, grid.file)
    is_format_1 = "Total cost" in headings and "Losses" in headings
    for number, row in enumerate(grid.rows):
        headings, key = tables.get(number, headings), str(row[keys] if keys < len(row) else "")
        if keys:
            kind, _, id_ = key.partition(" ")
            yield number, kind, id_, headings
        elif not is_format_1 or key == "Spending":
            return
        elif key and number > min(tables) and number not in tables:
            yield number, NAMED, key.rstrip("* "), headings


def _format_of(cell: object) -> int:
    found = _KEY_HEADING.fullmatch(cell) if isinstance(cell, str) else None
    return int(found[1]) if found else 0


def _changes(written: Mapping[str, str], typed: Sequence[_TypedCell]) -> dict[str, str]:
    """The pairs of the army's link that are no longer as they were written."""
    changes, counts = {}, {category: Tally[str]() for category in Category}
    was_elite = {id_: level for level, _, id_ in (entry.partition("*") for entry in written.get(ELITE, "").split())}
    elite = dict(was_elite)
    for one in typed:
        if one.kind == DOCTRINE:
            changes[DOCTRINE] = "1" if one.choice([NO, YES]) == YES else ""
        elif one.kind == ELITE:
            elite[one.id] = one.choice(list(Elite))
        else:
            counts[Category(one.kind)][one.id] += one.number()
    for category in Category:
        changes[category.value] = _bought(written.get(category, ""), counts[category])
    changes = {key: value for key, value in changes.items() if value != written.get(key, "")}
    elite = {id_: level for id_, level in elite.items() if level != Elite.NONE}
    if changes or elite != was_elite:  # A leader who is not bought pays for no Elite Initiative.
        changes[ELITE] = " ".join(f"{level}*{id_}" for id_, level in elite.items() if counts[Category.LEADERS][id_])
    return changes


def _bought(entries: str, counts: Tally[str]) -> str:
    """A category of a link, with these counts. The counters that stay keep their places, and new ones follow."""
    rest, kept = counts.copy(), []
    for times, id_ in re.findall(r"(?:([0-9]{1,9})\*)?(\S+)", entries):
        stay = min(int(times or 1), rest[id_])
        kept += [id_] * stay
        rest[id_] -= stay
    return link_entries([*kept, *rest.elements()])
