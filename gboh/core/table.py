"""At the game table: adding up losses, and setting two sides against each other."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.engine.names import counted_names, find_counter
from gboh.errors import ImpossibleError, InputError
from gboh.remedies import Note, Way
from gboh.render.document import Document
from gboh.reports.match_sheet import match_sheet, no_leader_twice
from gboh.reports.roster import Roster, roster
from gboh.reports.sides import Side

# Each army of a side, with what to call it if it names neither its player nor itself.
Armies = Sequence[tuple[Verdict, str]]


@dataclass(frozen=True)
class Losses:
    roster: Roster
    lost: Mapping[str, int]
    routs_at: int
    warnings: list[Note]

    @property
    def total(self) -> int:
        return sum(row.loss * self.lost.get(row.piece.id, 0) for row in self.roster.rows)

    @property
    def left(self) -> int:
        """0 once the army has routed."""
        return max(0, self.routs_at - self.total)


def losses(verdict: Verdict, typed: Sequence[str], name: str, handicap: int = 0) -> Losses:
    """`typed` are all counters and leaders lost so far, and `name` is what errors call the army."""
    sheet, nation = roster(verdict, handicap=handicap), verdict.army.nation
    fielded, lost = Tally({row.piece.id: row.number for row in sheet.rows}), Tally[str]()
    for count, counter in counted_names(typed):
        lost[find_counter(counter, nation, fielded)] += count
    for id_ in lost - fielded:
        raise InputError(f"{name} fields {fielded[id_]} × {nation.name_of(id_)}, so it cannot lose {lost[id_]}.")
    if sheet.rout is None:
        raise ImpossibleError(f"{name} has no Rout Level: {sheet.ratio_sum}", "Finish the army first.")
    warnings = [] if verdict.legal else [Note(f"The army is {verdict.status}.", Way.SEE_REASONS)]
    return Losses(sheet, lost, sheet.rout.routs_at, warnings)


def sides(first: Armies, second: Armies, handicaps: tuple[int, int] = (0, 0)) -> tuple[Side, Side]:
    """A handicap is so many points more of Rout Ratio."""
    one, other = _side(first, handicaps[0]), _side(second, handicaps[1])
    if one.name == other.name:
        return replace(one, name=f"{one.name} (A)"), replace(other, name=f"{other.name} (B)")
    return one, other


def match(both: tuple[Side, Side], setup: Setup, title: str = "") -> tuple[Document, list[Note]]:
    """The match sheet, with a warning if any army is not legal. The collection must supply both sides.

    A game of an event has a `title`.
    """
    armies = [verdict.army for side in both for verdict in side.armies]
    needed = Tally(id_ for army in armies for id_ in army.all_ids)
    short = {
        id_: f"Warning: the armies need {needed[id_]} × {army.nation.name_of(id_)} and your collection has {owned}."
        for army in armies
        for id_, owned in setup.owned(army.nation).items()
        if needed[id_] > owned and id_ in army.all_ids
    }
    legal = all(army.legal for side in both for army in side.armies)
    warnings = [] if legal else [Note("An army is not legal, and the sheet says so.", Way.SEE_REASONS)]
    return match_sheet(both, setup.box(), title, list(short.values()), is_agreed=bool(title)), warnings


def _side(armies: Armies, handicap: int) -> Side:
    names = [verdict.army.player or verdict.army.name or name or verdict.army.nation.name for verdict, name in armies]
    side = Side(" and ".join(names), [verdict for verdict, _ in armies], handicap, names)
    no_leader_twice(side)
    return side
