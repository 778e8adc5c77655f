"""The front of a match sheet: what two players need to set up their armies, and how that fills a printed page.

Only the browser knows true heights, so these are estimates of what match.css does, in millimetres.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from textwrap import wrap
from typing import NamedTuple

from gboh.rules.counters import Category, Elite
from gboh.rules.nation import CommandRules
from gboh.rules.ruleset import AuxPhase, BattleRules
from gboh.sheets.columns import DEATH, ROUT
from gboh.sheets.render.sheet import Block, Bullets, Heading, Text, section
from gboh.sheets.roster.layout import GUTTER, HEIGHT, POINT, WIDTH
from gboh.sheets.roster.model import LOSS_REMINDER, CounterRow, LeaderRow, Roster
from gboh.sheets.table.game import Game, Seat
from gboh.words import listed

HALF = (WIDTH - GUTTER) / 2
LONG_NAME = 24  # A side whose name has more letters gets smaller type for it.
FRAME = 13  # the margins, rules and headings that every sheet has


class SideSetting(NamedTuple):
    columns: int
    points: float  # the size of a row's name
    chit: float = 2.85  # the height of a drawn counter, in ems
    runs_on: bool = False  # to a second page


SETTINGS = (
    *(SideSetting(1, points) for points in (13, 12, 11, 10, 9.5, 9)),
    *(SideSetting(2, points) for points in (9, 8.5, 8, 7.5, 7)),
    *(SideSetting(columns, 7, chit=2.4) for columns in (2, 3)),
)
RUNNING_ON = SideSetting(2, 8, runs_on=True)


class Arm(NamedTuple):
    heading: str
    loss: str  # what the figure of each row is called
    rows: list[CounterRow | LeaderRow]


class ArmyPart(NamedTuple):
    """One army's part of the sheet."""

    roster: Roster
    name: str  # what it goes by at the table
    title: str  # with its nation and its commander
    command: list[str]  # sentences on how it is commanded

    @property
    def heading(self) -> str:
        return ": ".join(dict.fromkeys([self.name, self.title]))

    @property
    def arms(self) -> list[Arm]:
        """The army's Infantry, Mounted and Leaders. An ally has half the room, so all his rows stand together."""
        if self.roster.allies:
            return [Arm("Counters and leaders", f"{ROUT.heading} or {DEATH.heading.lower()}", self.roster.rows)]
        return [
            Arm(name, (DEATH if name == Category.LEADERS.label else ROUT).heading, list(rows))
            for name, rows in groupby(self.roster.rows, lambda row: row.section)
        ]

    def blocks(self) -> list[Block]:
        one = self.roster
        errors = [Text(f"{one.stamp}. {' '.join(one.errors)}", "bad")] if one.errors else []
        counters = "; ".join(f"{row.number} × {row.name}" for row in one.counters)
        lines = [*self.command, f"A leader's death costs: {listed(map(_death, one.leaders))}."]
        return [Heading(self.heading), *errors, Bullets(lines), Text(f"Counters: {counters}.")]


class Front(NamedTuple):
    game: Game
    notes: Sequence[Text]  # above the armies
    armies: Sequence[Sequence[ArmyPart]]  # of each side
    rules: Mapping[str, list[str]]  # by heading
    footnotes: Sequence[Text]

    def blocks(self) -> list[Block]:
        """Give the front in words, for the terminal and the text formats."""
        blocks: list[Block] = [Text(f"{side.name}: {side.level}", "strong") for side in self.game.sides]
        blocks += self.notes
        blocks += [block for side in self.armies for army in side for block in army.blocks()]
        blocks += [block for heading, lines in self.rules.items() for block in section(heading, lines)]
        return [*blocks, *self.footnotes]


def army_parts(game: Game, battle: BattleRules) -> list[list[ArmyPart]]:
    """Make each army's part of the sheet, side by side."""
    return [[_army(game, seat, battle) for seat in game.seats if seat.side == side] for side in range(2)]


def rules_of_battle(game: Game, battle: BattleRules) -> dict[str, list[str]]:
    return {"Setting up": _set_up(battle), "Combat and winning": _combat(battle, game)}


def _army(game: Game, seat: Seat, battle: BattleRules) -> ArmyPart:
    one, name = game.roster_at(seat, purchase_order=False), game.name_at(seat)
    army = one.verdict.army
    title = " · ".join(dict.fromkeys([one.title, army.nation.name]))
    title += f", under {army.commander}" if army.commander and army.commander not in name else ""
    commands = {other.army.nation.command_rules for side in game.sides for other in side.armies}
    has_aux = (
        army.nation.command_rules is CommandRules.CAESAR
        or battle.aux is AuxPhase.BOTH
        or (battle.aux is AuxPhase.BOTH_IF_CAESAR and CommandRules.CAESAR in commands)
    )
    command = f"{army.nation.command_rules.label} command rules. Aux Phase: {'yes' if has_aux else 'no'}."
    return ArmyPart(one, name, title, [command, *(line for row in one.leaders for line in _abilities(row))])


def _abilities(row: LeaderRow) -> list[str]:
    lines = []
    if row.piece.heroic:
        lines.append(f"{row.name} {'has' if row.heroic else 'does not have'} Heroic Charisma.")
    if row.elite is Elite.PARTIAL:
        lines.append(
            f"{row.name} has Elite Initiative on two turns: the first, and one more "
            "that is declared as it begins. Second turn: ____"
        )
    elif row.elite is Elite.FULL:
        lines.append(f"{row.name} has Elite Initiative on every turn.")
    return lines


def _death(row: LeaderRow) -> str:
    text = f"{row.name} ({row.piece.role}) {row.loss}"
    return text if row.number == 1 else f"{row.number} × {text} each"


def _set_up(battle: BattleRules) -> list[str]:
    return [
        "Each side rolls a die. The winner chooses: pick the map and set up first, or make the other side do both.",
        f"Deploy {battle.deploy_from} to {battle.deploy_to} hexes from your Retreat Edge.",
        "Deploy as near the side edges as you like. Nothing passes them, so a flank that rests on one is safe.",
    ]


def _combat(battle: BattleRules, game: Game) -> list[str]:
    push = "Both sides play the Push in" if battle.push else "No Push: both sides skip that step of"
    lines = [
        f"{push} Shock Combat. Both pursue by the SPQR rules.",
        f"A side routs if its losses exceed its Rout Level at the end of a turn. {LOSS_REMINDER}",
        "If both rout, the side whose losses are the lower percentage of its own Rout Level wins, by our ruling.",
    ]
    if any(len(side.armies) > 1 for side in game.sides):
        lines.append("Allies add their losses and rout together. Team games are an addition to the 1996 rules.")
    return lines


def settings(front: Front) -> list[SideSetting]:
    """Choose for each side the first setting that fits."""
    room = HEIGHT - FRAME - _height_of_words(front)
    return [next((one for one in SETTINGS if _side_height(side, one) <= room), RUNNING_ON) for side in front.armies]


def _text_height(texts: Iterable[str], points: float, width: float, letter: float = 0.48) -> float:
    """The height of paragraphs whose average `letter` is so many ems wide."""
    em = points * POINT
    return 1.25 * em * sum(len(wrap(text, int(width / em / letter))) for text in texts)


def _height_of_words(front: Front) -> float:
    """Estimate the height of all that stands above and below the armies."""
    mastheads = (
        _text_height([side.name], 10 if len(side.name) > LONG_NAME else 15, HALF - 40, 0.6)
        + _text_height([side.exact_level], 7.5, HALF - 40)
        for side in front.game.sides
    )
    return (
        _text_height([front.game.title], 12, WIDTH, 0.58)
        + sum(_text_height([note.text], 8.5, WIDTH) + (5 if note.tone == "bad" else 1) for note in front.notes)
        + max(13, *mastheads)
        + max(_text_height(lines, 8.5, HALF - 4) for lines in front.rules.values())
        + sum(_text_height([note.text], 7.5, WIDTH) + 1 for note in front.footnotes)
    )


def _side_height(armies: Sequence[ArmyPart], setting: SideSetting) -> float:
    columns, em, height = setting.columns, setting.points * POINT, 0.0
    width = (HALF / em + 1) / columns - 1
    for army in armies:
        height += 2 + _text_height([army.heading], 8.5, HALF, 0.5) + _text_height([" ".join(army.command)], 7.5, HALF)
        height += 14 + _text_height(army.roster.errors, 8.5, HALF - 8, 0.53) if army.roster.errors else 0
        for arm in army.arms:
            heights = [_row_height(row, width, setting.chit) for row in arm.rows]
            height += 0.5 + 2.1 * em
            height += sum(max(heights[n : n + columns]) * em + 0.27 for n in range(0, len(heights), columns))
    return height


def _row_height(row: CounterRow | LeaderRow, width: float, chit: float) -> float:
    """Estimate a row's height. That, the width of its column and the height of its counter are in ems."""
    is_double = isinstance(row, CounterRow) and row.piece.hexes > 1
    width -= 2 + chit * (66 / 36 if is_double else 1)
    return 0.3 + max(chit, 1.1 * len(wrap(f"{row.number} × {row.name}", int(width / 0.5))))
