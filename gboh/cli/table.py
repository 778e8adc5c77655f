"""The commands that take armies to the table: the match sheet, the pull list, stand-ins and losses."""

import os
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import judge
from gboh.cli.outputs import deliver
from gboh.cli.wording import warn_of
from gboh.disk.workspace import Workspace
from gboh.errors import InputError
from gboh.rules.counters import count_estimated
from gboh.sheets.provenance import ESTIMATED
from gboh.sheets.render.formats import format_of
from gboh.sheets.render.sheet import Block, Cell, Paper, Table, Text
from gboh.sheets.roster.model import LOSS_REMINDER
from gboh.sheets.table import cardboard, match_sheet
from gboh.sheets.table.cardboard import HALF_INCH, LARGEST_MM, SMALLEST_MM
from gboh.sheets.table.game import Armies, Game, add_up_losses, side_of, two_sides
from gboh.sheets.table.match_up import MatchUp

LackingOption = Annotated[Path | None, typer.Option("--collection", metavar="FILE", help="The counters that you own.")]


def losses(
    file: shared.ArmyArgument,
    counters: Annotated[
        list[str] | None,
        typer.Argument(metavar="COUNTER", help="All counters and leaders lost so far, as in: 2 companion."),
    ] = None,
    rules: shared.RulesOption = None,
    handicap: shared.HandicapOption = 0,
    as_json: shared.JsonOption = False,
) -> None:
    """Add up losses, and say whether the army has routed."""
    found = add_up_losses(judge(file, Workspace(rules)), counters or [], str(file), handicap)
    total, routs_at, left, lost = found.total, found.routs_at, found.left, found.lost
    warn_of(found.warnings)
    if as_json:
        shared.print_json({"losses": total, "routs_at": routs_at, "left": left, "routed": not left, "lost": lost})
        return
    shown = [(row, lost.get(row.piece.id, 0)) for row in found.roster.rows if row.piece.id in lost or not lost]
    rows: list[list[Cell]] = [[row.name, row.number, count, row.loss, row.loss * count] for row, count in shown]
    state = f"{left} to go." if left else "ROUTED."
    blocks: list[Block] = [Table(["Counter", "Fielded", "Lost", "Each", "Losses"], rows), Text("")]
    blocks.append(Text(f"Losses {total}, routs at {routs_at}: {state}", "strong" if left else "bad"))
    notes = [
        found.roster.judged_by,
        LOSS_REMINDER,
        *([ESTIMATED] if count_estimated(row.piece for row, _ in shown) else []),
    ]
    terminal.show_blocks([*blocks, *(Text(note, "quiet") for note in notes)])


def match(
    first: Annotated[Path, typer.Argument(metavar="A", help="One side's army file.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The other side's.")],
    outputs: shared.OutputsOption = None,
    allies_a: Annotated[
        list[Path] | None,
        typer.Option("--ally-a", metavar="ARMY", help="An ally of A, for a team game. May be repeated."),
    ] = None,
    allies_b: Annotated[
        list[Path] | None, typer.Option("--ally-b", metavar="ARMY", help="An ally of B. May be repeated.")
    ] = None,
    rules: shared.RulesOption = None,
    collection: Annotated[
        Path | None, typer.Option("--collection", metavar="FILE", help="Warn of counters that you lack for both sides.")
    ] = None,
    handicap_a: Annotated[int, shared.handicap("--handicap-a", "side A's")] = 0,
    handicap_b: Annotated[int, shared.handicap("--handicap-b", "side B's")] = 0,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Write the sheet for a battle between two armies, and say whether it looks even."""
    workspace = Workspace(rules, collection)
    one, other = _armies([first, *(allies_a or [])], workspace), _armies([second, *(allies_b or [])], workspace)
    sides = two_sides(one, other, (handicap_a, handicap_b))
    if not match_sheet.shared_battle_rules(sides):
        raise InputError(
            "These armies were built for different rules of battle: the set-up, the Aux Phase or the Push.",
            "Add --rules with the file or the format that is to count for both, or --rules 1996.",
        )
    (sheet, warnings), match_up = match_sheet.match(Game(sides), workspace.at_hand), MatchUp(sides)
    deliver(sheet, workspace.disk, outputs, paper, force, match_up.to_json() if as_json else None)
    if (hint := match_up.suggestion) and not (handicap_a or handicap_b or as_json):
        terminal.say(
            f"To play with the handicap that the sheet suggests, add --handicap-{'ab'[hint.side]} {hint.points}."
        )
    warn_of(warnings)
    raise typer.Exit(1 if warnings else 0)


def pull(
    file: shared.ArmyArgument,
    outputs: shared.OutputsOption = None,
    rules: shared.RulesOption = None,
    collection: LackingOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """List an army's counters by box, and then by type."""
    workspace = Workspace(rules, collection)
    deliver(cardboard.pull_list(judge(file, workspace), workspace.at_hand), workspace.disk, outputs, paper, force)


def stand_ins(
    file: shared.ArmyArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write: .html or .pdf.")],
    against: Annotated[
        Path | None, typer.Option(metavar="ARMY", help="An enemy who needs counters from the same box.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="The whole army, or with --against, the whole enemy.")] = False,
    size: Annotated[
        float, typer.Option(metavar="MM", min=SMALLEST_MM, max=LARGEST_MM, help="A counter's height.")
    ] = HALF_INCH,
    rules: shared.RulesOption = None,
    collection: LackingOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Print stand-in counters, at true size, for those that you may lack."""
    format_of(output, (".html", ".pdf"))
    workspace = Workspace(rules, collection)
    own = _armies([file], workspace)
    sides = two_sides(own, _armies([against], workspace)) if against else [side_of(own)]
    sheet = cardboard.stand_ins(sides, workspace.at_hand, [len(sides) - 1] * every, size)
    deliver(sheet, workspace.disk, [output], paper, force)
    if not sheet.values["stand_ins"]:
        terminal.say("No counter is missing. Say what you own with --collection, or add --all.")


def _armies(files: list[Path], workspace: Workspace) -> Armies:
    return [(judge(file, workspace), file.stem if os.path.lexists(file) else "") for file in files]
