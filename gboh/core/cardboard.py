"""The counters that an army needs on the table, set against those that its player has."""

from collections import Counter as Tally
from collections.abc import Sequence

from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.files.catalog import in_one_box
from gboh.render.document import Document
from gboh.reports import pull_list
from gboh.reports.pull_list import HALF_INCH, StandIn
from gboh.reports.roster import Roster, roster
from gboh.rules.battles import Battles

Sides = Sequence[Sequence[Verdict]]


def pull(verdict: Verdict, battles: Battles, setup: Setup) -> Document:
    sheet = roster(verdict)
    return pull_list.pull_list(
        sheet, battles, setup.battles, {one.piece.id: one.copies for one in _missing([[sheet]], setup)}
    )


def stand_ins(sides: Sides, setup: Setup, every: bool = False, millimetres: float = HALF_INCH) -> Document:
    """For what the collection, or else one box, cannot supply. The first side has first call on the real counters.

    With `every`, for the whole of the last side.
    """
    rosters = [[roster(verdict) for verdict in side] for side in sides]
    wanted = [StandIn(row.piece, row.number, len(sides) > 1) for one in rosters[-1] for row in one.rows]
    everyone = [one for side in rosters for one in side]
    return pull_list.stand_in_sheet(everyone, wanted if every else _missing(rosters, setup), millimetres)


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
