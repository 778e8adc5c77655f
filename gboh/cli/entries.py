"""The event commands that concern its players."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import terminal
from gboh.cli.events import DirArgument, NameArgument, OtherArgument, app, changed
from gboh.cli.wording import explained, with_code
from gboh.core import entries, shipped
from gboh.core.events import MOST_ROUNDS, Change
from gboh.disk.access import Disk
from gboh.disk.event_folder import Folder
from gboh.disk.workspace import army_source
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event.records import Records

UndoOption = Annotated[bool, typer.Option("--undo", help="Take that back.")]


@app.command()
def enter(
    path: DirArgument,
    files: Annotated[list[Path], typer.Argument(metavar="ARMY", help="Army files, rosters, codes or links.")],
    player: Annotated[str, typer.Option(metavar="NAME", help="The player, if not the one whom the army names.")] = "",
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of the army that he has entered.")] = False,
    late: Annotated[bool, typer.Option("--late", help="Join at the next round, with no points.")] = False,
) -> None:
    """Check armies against the frozen rules and lists, and enter them. A refusal comes with its repair."""
    if player and len(files) > 1:
        raise InputError("--player names the player of one army.", "Enter that army on its own.")
    Folder(path).read()

    def one(file: Path, records: Records) -> Change:
        text, source = army_source(file, Disk())
        name = str(source) if source.name else "The army"
        return entries.enter(records, records.army(text, name), name, player, replace, late)

    worst = 0
    for file in files:
        try:
            changed(path, partial(one, file))
        except GbohError as error:
            terminal.warn(_refusal(error) if isinstance(error, entries.IllegalEntryError) else explained(error))
            worst = max(worst, 1 if isinstance(error, ImpossibleError) else 2)
    raise typer.Exit(worst)


def _refusal(error: entries.IllegalEntryError) -> str:
    steps, code = entries.repair_of(error.verdict, shipped.catalog())
    repaired = [f"The army with that repair, to send back: {code}"] if code else []
    return "\n  ".join([error.problem, *map(with_code, error.verdict.findings), *steps, *repaired])


@app.command()
def drop(path: DirArgument, name: NameArgument, undo: UndoOption = False) -> None:
    """Let a player drop out. His results stand."""
    changed(path, lambda records: (entries.undo_drop if undo else entries.drop)(records, name))


@app.command("sit-out")
def sit_out(
    path: DirArgument,
    name: NameArgument,
    number: Annotated[
        int | None, typer.Option("--round", metavar="N", min=1, max=MOST_ROUNDS, help="The round, if not the next.")
    ] = None,
    undo: UndoOption = False,
) -> None:
    """Let a player miss one round, for no points."""
    changed(path, lambda records: entries.sit_out(records, name, number, undo))


@app.command()
def apart(path: DirArgument, name: NameArgument, other: OtherArgument, undo: UndoOption = False) -> None:
    """Keep two players from meeting."""
    changed(path, lambda records: entries.keep_apart(records, name, other, undo))
