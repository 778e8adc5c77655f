"""The commands that get an army on the table."""

from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import judge
from gboh.cli.outputs import deliver
from gboh.disk.workspace import Workspace
from gboh.render.formats import format_of
from gboh.reports import cardboard
from gboh.reports.cardboard import HALF_INCH, LARGEST_MM, SMALLEST_MM

LackingOption = Annotated[Path | None, typer.Option("--collection", metavar="FILE", help="The counters that you own.")]


def pull(
    file: shared.ArmyArgument,
    outputs: shared.OutputsOption = None,
    rules: shared.RulesOption = None,
    collection: LackingOption = None,
) -> None:
    """List an army's counters by the battle that each comes from."""
    workspace = Workspace(rules, collection)
    deliver(cardboard.pull_list(judge(file, workspace), workspace.at_hand), outputs or [], workspace.disk)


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
) -> None:
    """Print stand-in counters, at true size, for those that you lack."""
    format_of(output, (".html", ".pdf"))
    workspace = Workspace(rules, collection)
    sides = [[judge(one, workspace)] for one in (file, against) if one]
    sheet = cardboard.stand_ins(sides, workspace.at_hand, every, size)
    deliver(sheet, [output], workspace.disk)
    if not sheet.values["stand_ins"]:
        terminal.say("No counter is missing. Say what you own with --collection, or add --all.")
