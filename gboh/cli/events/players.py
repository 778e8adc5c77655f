"""The commands for an event's players."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import terminal
from gboh.cli.events.changing import DirArgument, NameArgument, OtherArgument, UndoOption, change
from gboh.cli.wording import IN_AN_EVENT, explained, with_code
from gboh.core import shipped
from gboh.disk.access import Disk
from gboh.disk.workspace import ArmyIn, each_army
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event import players, renaming
from gboh.event.folder import Folder
from gboh.event.model import MOST_ROUNDS
from gboh.event.records import ARMIES, Change, Records


def enter(
    path: DirArgument,
    files: Annotated[list[Path], typer.Argument(metavar="ARMY", help="Army files, rosters, codes or links.")],
    player: Annotated[str, typer.Option(metavar="NAME", help="The player, if not the one whom the army names.")] = "",
    replacing: Annotated[
        bool, typer.Option("--replace", help="Take the place of the army that he has entered.")
    ] = False,
    late: Annotated[
        bool, typer.Option("--late", help="After the first pairing. A newcomer joins with no points.")
    ] = False,
) -> None:
    """Check armies against the frozen rules and lists, and enter them. A refusal comes with its repair."""
    Folder(path).read()
    found, worst = list[ArmyIn](), 0
    for file in files:
        try:
            found += each_army(file, Disk())
        except InputError as error:
            terminal.warn(explained(error))
            worst = 2
    if player and max(len(files), len(found)) > 1:
        raise InputError("--player names the player of one army.", "Enter that army on its own.")

    def one(army: ArmyIn, records: Records) -> Change:
        name = army.name or "The army"
        return players.enter(records, records.army(army.text, name), name, player, replacing, late)

    for army in found:
        try:
            change(path, partial(one, army))
        except GbohError as error:
            terminal.warn(_refusal(error) if isinstance(error, players.IllegalEntryError) else explained(error))
            worst = max(worst, 1 if isinstance(error, ImpossibleError) else 2)
    raise typer.Exit(worst)


def rename(
    path: DirArgument,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The name that a player has now.")] = "",
    new: Annotated[str, typer.Argument(metavar="NEW", help="The right one.")] = "",
    name: Annotated[str, typer.Option(help="A new name for the event itself.")] = "",
) -> None:
    """Correct a player's name everywhere, or rename the event."""
    if name and not old:
        change(path, lambda records: renaming.rename_event(records, name))
        return
    if name or not old or not new:
        raise InputError("Give either a player's OLD and NEW name, or --name with the event's new name.")
    before, after = change(path, lambda records: renaming.rename(records, old, new))
    copied = {player.army for player in before.event.players} - {player.army for player in after.event.players}
    Folder(path).remove(f"{ARMIES}/{Path(file).name}" for file in copied)


def drop(path: DirArgument, name: NameArgument, undo: UndoOption = False) -> None:
    """Let a player drop out. His results stand, and his nation is free again."""
    change(path, lambda records: (players.undo_drop if undo else players.drop)(records, name))


def sit_out(
    path: DirArgument,
    name: NameArgument,
    number: Annotated[
        int | None, typer.Option("--round", metavar="N", min=1, max=MOST_ROUNDS, help="The round, if not the next.")
    ] = None,
    undo: UndoOption = False,
) -> None:
    """Let a player miss one round, for no points."""
    change(path, lambda records: players.sit_out(records, name, number, undo))


def apart(path: DirArgument, name: NameArgument, other: OtherArgument, undo: UndoOption = False) -> None:
    """Keep two players from meeting."""
    change(path, lambda records: players.keep_apart(records, name, other, undo))


def _refusal(error: players.IllegalEntryError) -> str:
    steps, code = players.repair_of(error.event, error.verdict, shipped.catalog())
    repaired = [f"The army with that repair, to send back: {code}"] if code else []
    findings = [with_code(finding, IN_AN_EVENT) for finding in error.verdict.findings]
    return "\n  ".join([error.problem, *findings, *steps, *repaired])
