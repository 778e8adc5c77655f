"""What a player has typed into a roster's workbook, as a change to the army whose code it carries.

Format 1 has only the code. In format 2 a hidden column, headed `gboh workbook 2`, says what each cell under Count is:
`infantry ID`, `mounted ID`, `leaders ID`, `elite ID` or `doctrine`. So rows and columns may move.
"""

import re
from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.errors import InputError
from gboh.notation.army_file import link_entries
from gboh.notation.codes import ARMY_CODE
from gboh.remedies import Way
from gboh.rules.army import MOST_COUNTERS
from gboh.rules.counters import Category, Elite

if TYPE_CHECKING:
    from gboh.notation.spreadsheets.grid import Grid

FORMAT = 2
SHEET, CHECKS = "Roster", "Checks"
KEY_HEADING, COUNT_HEADING = f"gboh workbook {FORMAT}", "Count"
ELITE, DOCTRINE = "elite", "doctrine"
NO, YES = "no", "yes"
_KEY_HEADING = re.compile(r"gboh workbook ([0-9]{1,4})")


class _Typed(NamedTuple):
    kind: str
    id: str
    text: str
    place: str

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


def changed_army(data: bytes, words: str, name: str) -> str | None:
    """The code of the army as the workbook now has it, or None if that is the one whose code is among its `words`."""
    if not _KEY_HEADING.search(words):
        return None
    from gboh.notation.spreadsheets.reading import read_grids

    grids = sorted(read_grids({name: data}), key=lambda grid: grid.sheet != SHEET)  # before any copy of it
    typed = next(filter(None, (list(_typed_in(grid)) for grid in grids)), None)
    if typed is None:
        if any(grid.sheet == CHECKS for grid in grids):
            problem = f"the sheet {SHEET} has lost its heading {COUNT_HEADING}, or the hidden column before it."
            raise InputError(problem, "Undo that change, or export the workbook again.", name)
        return None
    try:
        written = dict(parse_qsl(ARMY_CODE.read(words)))
    except InputError as error:
        raise error.at(name) from None
    changes = _changes(written, typed)
    pairs = {key: value for key, value in (written | changes).items() if value}
    return ARMY_CODE.write(urlencode(pairs, safe="*")) if changes else None


def _typed_in(grid: "Grid") -> Iterator[_Typed]:
    from gboh.notation.spreadsheets.grid import BadCell, cell_name

    if not (columns := _columns(grid)):
        return
    keys, counts = columns
    for number, row in enumerate(grid.rows):
        key, cell = (row[column] if column < len(row) else "" for column in (keys, counts))
        kind, _, id_ = str(key).partition(" ")
        place = f"{grid.place}, cell {cell_name(number, counts)}"
        if kind in (*Category, ELITE, DOCTRINE):
            if isinstance(cell, BadCell):
                raise InputError(f"{cell.problem.rstrip('.')}.", place=grid.place)
            yield _Typed(kind, id_, str(cell).strip().removesuffix(".0"), place)
        elif not key and isinstance(cell, int | float) and cell:
            problem = "this count is in a row of your own, and an army holds only the counters of its list."
            raise InputError(problem, "Delete the row. To add a counter, correct the list.", place)


def _columns(grid: "Grid") -> tuple[int, int] | None:
    """Those of the keys and of the counts."""
    for row in (row for row in grid.rows if COUNT_HEADING in row):
        for column, cell in enumerate(row[1:], 1):  # The first has a player's own words.
            if found := _KEY_HEADING.fullmatch(str(cell)):
                if int(found[1]) != FORMAT:
                    problem = f"this workbook is in format {found[1]}, and this gboh reads up to format {FORMAT}."
                    raise InputError(problem, Way.UPGRADE, grid.file)
                return column, row.index(COUNT_HEADING)
    return None


def _changes(written: Mapping[str, str], typed: Sequence[_Typed]) -> dict[str, str]:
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
