"""The older formats of a roster's workbook. spreadsheets/typed_roster.py describes the newest.

Format 2 had its checks on a worksheet of their own, and the same keys under another heading. Format 1 had no keys.
Its rows are known by their names, which only the army's list can turn into ids. So it is upgraded in two steps: each
row gets the key `named NAME`, and once the list is known, the pair `row.NAME=Count*2 Max*3` becomes two counters.
"""

import re
from collections import Counter as Tally
from collections.abc import Mapping
from typing import Any

from gboh.errors import InputError, Way
from gboh.rules.army import MOST_COUNTERS, Army

FORMAT = 3
KEY_HEADING, COUNT_HEADING = f"gboh workbook {FORMAT}", "Count"
NAMED = "named"
_ANY_KEY_HEADING = re.compile(r"gboh workbook ([0-9]{1,4})")


def upgrade_worksheet(rows: list[list[Any]], file: str) -> list[list[Any]]:
    """Give a worksheet's rows as the newest format has them. A worksheet that is no roster stays as it is."""
    # The first column has a player's own words.
    rows = [row[:1] + [_newest_heading(cell, file) for cell in row[1:]] for row in rows]
    headings = next((row for row in rows if COUNT_HEADING in row), [])
    is_format_1 = "Total cost" in headings and "Losses" in headings and KEY_HEADING not in headings
    return _with_names_as_keys(rows, rows.index(headings)) if is_format_1 else rows


def count_named_rows(army: Army, rows: Mapping[str, Mapping[str, str]]) -> tuple[Army, dict[str, dict[str, str]]]:
    """Give the army the Count of each row that goes by its name. Returns it with the other figures of all rows, by id.

    A name that the list lacks, or has twice, stays in place of an id, and its Count is not read.
    """
    pieces, by_id = army.nation.pieces, {}
    namesakes = Tally(piece.name for piece in pieces.values())
    ids = {piece.name: id_ for id_, piece in pieces.items() if namesakes[piece.name] == 1}
    for row, given in rows.items():
        id_ = ids.get(row, row) if COUNT_HEADING in given else army.nation.current_id(row)
        by_id[id_] = figures = dict(given)
        if id_ in pieces and (count := figures.pop(COUNT_HEADING, "")).isdecimal():
            category = army.nation.categories[id_]
            counts = Tally(army.ids(category))
            counts[id_] = min(int(count), MOST_COUNTERS)
            army = army.with_counts(category, counts)
    return army, by_id


def _newest_heading(cell: object, file: str) -> object:
    if not (found := isinstance(cell, str) and _ANY_KEY_HEADING.fullmatch(cell)):
        return cell
    if int(found[1]) > FORMAT:
        problem = f"this workbook is in format {found[1]}, and this gboh reads up to format {FORMAT}."
        raise InputError(problem, Way.UPGRADE, file)
    return KEY_HEADING


def _with_names_as_keys(rows: list[list[Any]], top: int) -> list[list[Any]]:
    """Add a column of keys on the right, so that every cell keeps its name. The tables end at the row Spending."""
    width, keyed = max(map(len, rows)), rows[:top]
    for row in rows[top:]:
        name = str(row[0]) if row else ""
        if name == "Spending":
            break
        key = KEY_HEADING if COUNT_HEADING in row else f"{NAMED} {name.rstrip('* ')}"
        keyed.append([*row, *[""] * (width - len(row)), key] if name or key == KEY_HEADING else [])
    return keyed
