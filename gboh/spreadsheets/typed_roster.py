"""What a player has typed into a roster's workbook, as a change to the army whose code it carries.

A hidden column, headed `gboh workbook 3`, gives each cell under Count a key that says what it is: `infantry ID`,
`mounted ID`, `leaders ID`, `elite ID` or `doctrine`. So rows and columns may move.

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
from gboh.errors import InputError
from gboh.rules.army import MOST_COUNTERS, Army, Saved
from gboh.rules.counters import Category, Elite
from gboh.upgrade.workbooks import COUNT_HEADING, KEY_HEADING, NAMED, count_named_rows, upgrade_worksheet

if TYPE_CHECKING:
    from gboh.spreadsheets.grid import Grid

ROSTER, NOTES = "Roster", "Purchases and notes"  # the worksheets
ELITE, DOCTRINE = "elite", "doctrine"
NO, YES = "no", "yes"
ROW = "row."
_FIGURES = ("Max", "Cost", "Rout Points", "Death")  # the headings of what the list says of a row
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
        """Read the cell as one of the choices. An empty cell is the first."""
        if (chosen := self.text.casefold() or choices[0]) not in choices:
            raise InputError(f"'{self.text[:40]}' is not a choice here.", f"Type {' or '.join(choices)}.", self.place)
        return chosen


def text_of(data: bytes, name: str, encodings: Sequence[str] = USUAL) -> str:
    """Read a file as text. The text of a roster's workbook is the code of the army as it is typed there."""
    return _typed_army(data, name) if data.startswith(WORKBOOKS) else decode(data, name, encodings)


def words_of(data: bytes, name: str) -> str:
    """Read enough of a file to tell what it holds, even if a count in a workbook is mistyped."""
    return _all_text(_worksheets(data, name), name) if data.startswith(WORKBOOKS) else decode(data, name)


def with_rows(army: Army, pairs: Mapping[str, str]) -> Army:
    """Note in an army the figures that its workbook shows, so that a check can say where the list differs."""
    rows = {key.removeprefix(ROW): dict(_FIGURE.findall(text)) for key, text in pairs.items() if key.startswith(ROW)}
    if not rows:
        return army
    army, shown = count_named_rows(army, rows)
    return replace(army, saved=replace(army.saved or Saved(), shown=shown))


def _typed_army(data: bytes, name: str) -> str:
    """Make the code of the army as its workbook now has it. Any other workbook may hold codes as a message does."""
    grids = _worksheets(data, name)
    words = _all_text(grids, name)
    has_keys = False
    for grid in (replace(grid, rows=upgrade_worksheet(grid.rows, name)) for grid in grids):
        if typed := list(_typed_in(grid)):
            return _changed_code(words, typed, name)
        has_keys = has_keys or any(KEY_HEADING in row[1:] for row in grid.rows)
    if has_keys:
        problem = f"the sheet {ROSTER} has lost its heading {COUNT_HEADING}, or the hidden column before it."
        raise InputError(problem, "Undo that change, or export the workbook again.", name)
    return words


def _worksheets(data: bytes, name: str) -> list["Grid"]:
    from gboh.spreadsheets.reading import read_grids

    # The first tables count, and the last code. So a player's own worksheets, and his copies of ours, go in between.
    return sorted(read_grids({name: data}), key=lambda grid: (grid.worksheet != ROSTER, grid.worksheet == NOTES))


def _all_text(grids: Sequence["Grid"], name: str) -> str:
    """Join the text of every cell, among which there must be an army's code."""
    cells = (cell for grid in grids for row in grid.rows for cell in row)
    if not ARMY_CODE.is_in(words := "\n|".join(cell for cell in cells if isinstance(cell, str) and cell)):
        raise InputError("this workbook holds no army.", NO_CODE, name)
    return words


def _typed_in(grid: "Grid") -> Iterator[_TypedCell]:
    """Read each cell under Count that has a key."""
    from gboh.spreadsheets.grid import BadCell, cell_name

    headings = next((row for row in grid.rows if COUNT_HEADING in row), [])
    if KEY_HEADING not in headings[1:]:  # The first column has a player's own words.
        return
    keys = headings.index(KEY_HEADING, 1)
    for number, row in enumerate(grid.rows):
        headings = row if COUNT_HEADING in row else headings
        kind, _, id_ = str(row[keys] if keys < len(row) else "").partition(" ")
        cells = dict(zip(headings, row, strict=False))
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


def _changed_code(words: str, typed: Sequence[_TypedCell], name: str) -> str:
    """Put what is typed into the army code that stands among a workbook's `words`."""
    try:
        pairs = dict(parse_qsl(ARMY_CODE.read(words)))
    except InputError as error:
        raise error.at(name) from None
    if typed[0].kind == NAMED:  # Only the army's list can tell which counters these are.
        pairs |= {ROW + one.id: f"{COUNT_HEADING}*{one.number()} {one.figures}" for one in typed}
    else:
        pairs |= _changes(pairs, typed)
        pairs |= {ROW + one.id: one.figures for one in typed if one.kind in list(Category) and one.number()}
    return ARMY_CODE.write(urlencode({key: value for key, value in pairs.items() if value}, safe="*"))


def _changes(written: Mapping[str, str], typed: Sequence[_TypedCell]) -> dict[str, str]:
    """Find the pairs of the army's link that are no longer as they were `written`."""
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
    """Rewrite a category of a link with these counts. The counters that stay keep their places, and new ones follow."""
    rest, kept = counts.copy(), []
    for times, id_ in re.findall(r"(?:([0-9]{1,9})\*)?(\S+)", entries):
        stay = min(int(times or 1), rest[id_])
        kept += [id_] * stay
        rest[id_] -= stay
    return link_entries([*kept, *rest.elements()])
