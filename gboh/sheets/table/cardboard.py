"""Getting an army on the table: the counters to find, and stand-ins for those that the player may lack."""

import textwrap
from collections import Counter as Tally
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from gboh.armies import holdings
from gboh.armies.holdings import battles_of
from gboh.armies.setup import Setup
from gboh.documents.catalog import in_one_box
from gboh.engine.check import Verdict
from gboh.rules.counters import Basis, Counter, Piece, entry_for, mark
from gboh.sheets.provenance import ESTIMATED
from gboh.sheets.render.sheet import Block, Cell, Heading, Sheet, Table, Text
from gboh.sheets.roster.model import CounterRow, LeaderRow, legend, roster
from gboh.sheets.table.game import Side, colours, side_of
from gboh.words import counted, listed

HALF_INCH, SMALLEST_MM, LARGEST_MM = 12.7, 8, 40
NAMES = "The second column has the name that our source prints, which may differ from the counter's."
HOW_TO_PRINT = "Print at 100%, without 'fit to page'. The bar below must then be 50 mm long."
SHORT = "You need more of some counters than you own. With no collection, gboh assumes one box."
SHARED = "The last column is what you lack for all the armies of this game together."
UNSEEN = "No source shows the counters with a * after their names, so you may lack them."


class StandIn(NamedTuple):
    row: CounterRow | LeaderRow
    side: int
    numbers: range  # of its copies. They go on from those of the real counters, and from an ally's.


def pull_list(verdict: Verdict, setup: Setup, sides: Sequence[Side] = ()) -> Sheet:
    """List an army's counters by box. In a game, the armies of both `sides` need their counters at once."""
    army, nation = roster(verdict), verdict.army.nation
    rows = {row.piece.id: row for row in army.rows}
    short = _for_lacking(sides or [side_of([(verdict, "")])], setup)
    lacking = Tally(one.row.piece.id for one in short if one.row.piece.id in rows for _ in one.numbers)

    def cells(one: holdings.BoxedPiece) -> list[Cell]:
        piece, row = one.piece, rows[one.piece.id]
        found = one.battle and entry_for(piece, one.battle.pieces)
        ratings = (piece.type, piece.size, piece.tq) if isinstance(piece, Counter) else (piece.role.value, None, None)
        lack: list[Cell] = [lacking.get(piece.id)] * bool(lacking)
        return [row.name, found.printed if found else None, *ratings, row.number, *lack]

    headings = ["Counter", "In the source", "Type", "SZ", "TQ", "Count"] + ["You lack"] * bool(lacking)
    blocks: list[Block] = [Text(army.byline), Text(f"{army.stamp}. {army.judged_by}")]
    blocks += [Text(SHARED, "bad")] if sides and lacking else []
    boxes = holdings.boxes(((row.piece, nation) for row in army.rows), battles_of(setup.collection))
    for box in boxes:
        blocks += [Heading(box.label), Table(headings, list(map(cells, box.counters)), (0, 1))]
    notes = [NAMES] + [holdings.LIKELY] * any(box.is_estimate for box in boxes) + [ESTIMATED] * army.has_estimates
    return Sheet(f"{army.title}: pull list", [*blocks, Text(" ".join(notes), "quiet")])


def stand_ins(
    sides: Sequence[Side], setup: Setup, whole: Collection[int] = (), millimetres: float = HALF_INCH
) -> Sheet:
    """Make the sheet of stand-ins for the `whole` of some sides, or else for whatever the player may lack.

    That is what the collection, or else one box, cannot supply, and any estimated counter that it does not count.
    """
    rosters = [one for side in sides for one in side.rosters]
    verdicts = dict.fromkeys(f"{one.title}: {one.stamp}. {one.judged_by}" for one in rosters)
    if whole:
        wanted, notes = [one for one in _for_every_counter(sides) if one.side in whole], []
    else:
        wanted = list(_for_lacking(sides, setup, doubting=True))
        notes = [SHORT] * any(_for_lacking(sides, setup))
        notes += [UNSEEN] * any(one.row.piece.basis is Basis.ESTIMATED for one in wanted)
        notes += _where_to_look(sides, wanted, setup)
    total = sum(len(one.numbers) for one in wanted)
    count = f"{counted(total, 'counter')} of {millimetres:g} mm. {HOW_TO_PRINT}" if total else "No counter is missing."
    blocks: list[Block] = [*(Text(line, "quiet") for line in verdicts), Text(" ".join([count, *notes]))]
    values = {"stand_ins": wanted, "millimetres": millimetres, "name_lines": _name_lines}
    values |= {"sides": sides, "colours": colours(sides), "legend": legend([one.row for one in wanted])}
    title = " against ".join(side.name for side in sides) if len(sides) > 1 else rosters[0].title
    return Sheet(f"{title}: stand-ins", blocks, "stand_ins.html", values)


def _for_every_counter(sides: Sequence[Side]) -> Iterator[StandIn]:
    for n, side in enumerate(sides):
        before = Tally[str]()
        for row in (row for one in side.rosters for row in one.rows):
            first = before[row.piece.id] + 1
            before[row.piece.id] += row.number
            yield StandIn(row, n, range(first, first + row.number))


def _for_lacking(sides: Sequence[Side], setup: Setup, doubting: bool = False) -> Iterator[StandIn]:
    """Give stand-ins for the counters that are needed once the real ones run out. The first side has first call."""
    nations = [army.army.nation for side in sides for army in side.armies]
    counts = {id_: number for nation in nations for id_, number in setup.owned(nation).items()}
    left = Tally({**in_one_box([*setup.lists_of_the_boxes(), *nations]), **counts})
    for one in _for_every_counter(sides):
        piece = one.row.piece
        is_doubted = doubting and piece.basis is Basis.ESTIMATED and piece.id not in counts
        real = 0 if is_doubted else min(left[piece.id], one.row.number)
        left[piece.id] -= real
        if real < one.row.number:
            yield one._replace(numbers=one.numbers[real:])


def _where_to_look(sides: Sequence[Side], wanted: Sequence[StandIn], setup: Setup) -> list[str]:
    """Say in which boxes to look for the counters that get no stand-in."""
    covered = {(one.side, one.row.piece.id) for one in wanted if len(one.numbers) == one.row.number}
    rosters = [(n, one) for n, side in enumerate(sides) for one in side.rosters]
    real = [
        (row.piece, one.verdict.army.nation)
        for n, one in rosters
        for row in one.rows
        if (n, row.piece.id) not in covered
    ]
    labels = [box.label for box in holdings.boxes(real, battles_of(setup.collection)) if box.name != holdings.NO_BOX]
    return [f"Look for {'the others' if wanted else 'them'} in {listed(labels)}."] if labels else []


def _name_lines(piece: Piece, letters: int) -> list[str]:
    """Break a name into three lines at most. Even a name that is cut short keeps the mark of an estimate."""
    *lines, last = textwrap.wrap(piece.name, letters, max_lines=3, placeholder="…")
    return [*lines, last + mark(piece)]
