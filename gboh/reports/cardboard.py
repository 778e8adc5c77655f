"""Getting an army on the table: the counters to find, and stand-ins for those that are missing."""

import textwrap
from collections import Counter as Tally
from collections.abc import Sequence
from typing import NamedTuple

from gboh.core import shipped
from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.notation.catalog import in_one_box
from gboh.render.document import Block, Cell, Document, Heading, Table, Text
from gboh.reports.provenance import ESTIMATED
from gboh.reports.roster import Roster, roster
from gboh.reports.sides import Side
from gboh.rules.battles import Battle, home_of
from gboh.rules.counters import Counter, Piece, count_estimated, entry_for, mark
from gboh.words import counted

HALF_INCH, SMALLEST_MM, LARGEST_MM = 12.7, 8, 40
NAMES = "The second column has the name that our source prints, which may differ from the counter's."
HOW_TO_PRINT = "Print at 100%, without 'fit to page'. The bar below must then be 50 mm long."


class StandIn(NamedTuple):
    piece: Piece
    copies: int
    is_rival: bool  # It is for the second side, and is marked so that the sides can be told apart.


def pull_list(verdict: Verdict, setup: Setup) -> Document:
    army = roster(verdict)
    lacking = {one.piece.id: one.copies for one in _missing([[army]], setup)}
    by_battle: dict[str, list[list[Cell]]] = {}
    for row in army.rows:
        piece, battle = row.piece, home_of(row.piece, shipped.battles(), setup.battles)
        found = entry_for(piece, battle.pieces) if battle else None
        ratings: list[Cell] = (
            [piece.type, piece.size, piece.tq] if isinstance(piece, Counter) else [piece.role.value, None, None]
        )
        cells: list[Cell] = [row.name, found.printed if found else None, *ratings, row.number]
        by_battle.setdefault(_heading(battle), []).append(cells + [lacking.get(piece.id)] * bool(lacking))
    headings = ["Counter", "In the source", "Type", "SZ", "TQ", "Count"] + ["You lack"] * bool(lacking)
    blocks: list[Block] = [Text(army.byline), Text(f"{army.stamp}. {army.judged_by}")]
    for heading in sorted(by_battle, key=lambda heading: (heading == _heading(None), heading)):
        blocks += [Heading(heading), Table(headings, by_battle[heading], (0, 1))]
    notes = [NAMES, ESTIMATED] if army.has_estimates else [NAMES]
    return Document(f"{army.title}: pull list", [*blocks, Text(" ".join(notes), "quiet")])


def stand_ins(sides: Sequence[Side], setup: Setup, every: bool = False, millimetres: float = HALF_INCH) -> Document:
    """The sheet of stand-ins for what the collection, or else one box, cannot supply.

    The first side has first call on the real counters. With `every`, the sheet has the whole of the last side.
    """
    rosters = [side.rosters for side in sides]
    wanted = [StandIn(row.piece, row.number, len(sides) > 1) for one in rosters[-1] for row in one.rows]
    everyone = [one for side in rosters for one in side]
    return _stand_in_sheet(everyone, wanted if every else _missing(rosters, setup), millimetres)


def _missing(sides: Sequence[Sequence[Roster]], setup: Setup) -> list[StandIn]:
    nations = [one.verdict.army.nation for side in sides for one in side]
    left, missing = in_one_box([*setup.box(), *nations]), []
    for nation in nations:
        left = Tally({**left, **setup.owned(nation)})
    for n, side in enumerate(sides):
        for row in (row for one in side for row in one.rows):
            if (short := row.number - left[row.piece.id]) > 0:
                missing.append(StandIn(row.piece, short, n > 0))
            left[row.piece.id] = max(0, -short)
    return missing


def _stand_in_sheet(rosters: Sequence[Roster], stand_ins: Sequence[StandIn], millimetres: float) -> Document:
    total = sum(one.copies for one in stand_ins)
    verdicts = dict.fromkeys(f"{one.title}: {one.stamp}. {one.judged_by}" for one in rosters)
    blocks: list[Block] = [Text(line, "quiet") for line in verdicts]
    blocks.append(
        Text(
            f"{counted(total, 'counter')} of {millimetres:g} mm. {HOW_TO_PRINT}" if total else "No counter is missing."
        )
    )
    blocks += [Text(ESTIMATED, "quiet")] * bool(count_estimated(one.piece for one in stand_ins))
    values = {"stand_ins": stand_ins, "millimetres": millimetres, "name_lines": _name_lines}
    return Document(
        f"{' and '.join(dict.fromkeys(one.title for one in rosters))}: stand-ins", blocks, "stand_ins.html", values
    )


def _heading(battle: Battle | None) -> str:
    if battle is None:
        return "From no battle that we know"
    return f"{battle.name} (box: {battle.box})" if battle.box else battle.name


def _name_lines(piece: Piece, letters: int) -> list[str]:
    """A name in three lines at most. Even one that is cut short keeps the mark of an estimate."""
    *lines, last = textwrap.wrap(piece.name, letters, max_lines=3, placeholder="…")
    return [*lines, last + mark(piece)]
