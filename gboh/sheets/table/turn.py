"""A turn at the table: the order in which the leaders act, and the sequence of play."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from gboh.rules.counters import Elite, Leader, Role
from gboh.rules.nation import CommandRules, Nation
from gboh.sheets.roster.model import LeaderRow
from gboh.sheets.table.game import Game, Seat
from gboh.shock.charts import DIE
from gboh.words import listed

SEQUENCE = {
    "Activate": "The waiting leader with the lowest Initiative is due. Only his own side may begin a trump. The enemy "
    "may answer a trump, or Momentum.",
    "Give orders": "He moves, fires, rallies or removes hits.",
    "Shock": "Only his counters attack: those that he ordered, or has in range. Heavy troops that moved into "
    "contact must.",
    "Momentum": "Rolling his Initiative or less repeats orders and shock, twice at most.",
    "Rout and reload": "When all have acted, routed phalanxes are eliminated, other routed counters run, and missile "
    "troops reload.",
    "Count the losses": "Only now does an army rout, so both may.",
}
ELITE = {
    "Elite Initiative": "An elite commander may open the turn with one extra round of orders. If both sides have one, "
    "each adds a die to his Initiative, and the higher total has it."
}
SOURCE = "An AI model summed this up from SPQR's rulebook (4th edition, draft of October 2022), which decides."


class Officer(NamedTuple):
    """One leader's counter."""

    side: int
    tick: str  # the name of his tick in the tracker
    name: str
    row: LeaderRow
    army: str  # the name of his army, in a team game
    returns: bool  # whether he comes back as the same counter when he is killed

    @property
    def about(self) -> str:
        elite = [f"{self.row.elite} Elite Initiative"] if self.row.elite is not Elite.NONE else []
        return ", ".join([*([f"with {self.army}"] if self.army else []), f"range {self.row.range}", *elite])


class Rank(NamedTuple):
    initiative: int | None  # None for those who have none, such as MCCs
    leaders: list[Officer]

    @property
    def is_tied(self) -> bool:
        """Whether the sides must roll for who acts first. Among his own leaders a player just chooses."""
        return self.initiative is not None and len({one.side for one in self.leaders}) > 1


class Turn(NamedTuple):
    """What Play shows of every turn of a game."""

    ranks: list[Rank]
    other_rules: str  # a word on the armies that do not play by SPQR's command rules
    sequence: Mapping[str, str]
    source: str = SOURCE
    faces: int = len(DIE)


def _returns(leader: Leader, nation: Nation) -> bool:
    """Whether a leader who is killed comes back as the same counter: SPQR's tribunes and praefects do (4.74)."""
    is_praefect_of_horse = leader.role is Role.CC and nation.roman
    return nation.command_rules is CommandRules.SPQR and (leader.role in (Role.RLC, Role.ALC) or is_praefect_of_horse)


def turn_of(game: Game) -> Turn:
    others = {army.army.nation.command_rules for side in game.sides for army in side.armies} - {CommandRules.SPQR}
    names = listed(one.label for one in sorted(others))
    note = f"gboh does not have the rules of {names}. Where an army's own rulebook differs, follow that."
    ranks = _ranks(game)
    has_elite = any(one.row.elite is not Elite.NONE for rank in ranks for one in rank.leaders)
    return Turn(ranks, note if others else "", ELITE | SEQUENCE if has_elite else SEQUENCE)


def _ranks(game: Game) -> list[Rank]:
    """Rank both sides' leaders, from the lowest Initiative up."""

    def officer(seat: Seat, row: LeaderRow, n: int) -> Officer:
        army = game.name_at(seat) if len(game.sides[seat.side].armies) > 1 else ""
        tick, name = f"{seat.prefix}{row.piece.id}/{n}", row.name + f" {n + 1}" * (row.number > 1)
        nation = game.sides[seat.side].armies[seat.army].army.nation
        return Officer(seat.side, tick, name, row, "" if army == row.piece.name else army, _returns(row.piece, nation))

    leaders = [
        officer(seat, row, n)
        for side in range(2)
        for seat, row in game.rows(side)
        if isinstance(row, LeaderRow)
        for n in range(row.number)
    ]
    leaders.sort(key=lambda one: (one.row.piece.initiative is None, one.row.piece.initiative))
    return [Rank(key, _alternating(list(same))) for key, same in groupby(leaders, lambda one: one.row.piece.initiative)]


def _alternating(leaders: list[Officer]) -> list[Officer]:
    """Sort leaders of one Initiative so that the sides take turns."""
    before = {one.tick: sum(other.side == one.side for other in leaders[:n]) for n, one in enumerate(leaders)}
    return sorted(leaders, key=lambda one: before[one.tick])
