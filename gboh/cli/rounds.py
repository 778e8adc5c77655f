"""The event commands that concern its rounds."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.events import DirArgument, NameArgument, OtherArgument, RoundOption, app, changed
from gboh.cli.outputs import deliver
from gboh.core import rounds
from gboh.core.events import named_numbers
from gboh.disk.event_folder import Folder
from gboh.errors import InputError
from gboh.event import seating
from gboh.event.messages import RESULT
from gboh.event.records import Records
from gboh.event.sheets import round_folder, round_sheet, table_sheets
from gboh.render.formats import document_as
from gboh.words import counted


@app.command()
def pair(
    path: DirArgument,
    with_sheets: Annotated[bool, typer.Option("--sheets", help="Write the round's match sheets too.")] = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Pair the next round."""
    folder = Folder(path)
    with folder.held() as records:
        records = replace(records, event=rounds.pair(records).event)
        number, round_ = len(records.event.rounds), records.event.rounds[-1]
        files = _sheets(records, number) if with_sheets else {}
        folder.save(records.event, files)
    if as_json:
        pairs = {"pairs": [game.players for game in round_.games], "bye": round_.bye or None, "round": number}
        shared.print_json(
            pairs | {"idle": seating.idle(records.event, number), "remarks": seating.remarks(records, number)}
        )
        return
    terminal.show(round_sheet(records, number))
    if with_sheets:
        _say_written(files, path, number)


@app.command("round")
def round_(path: DirArgument, number: RoundOption = None, outputs: shared.OutputsOption = None) -> None:
    """Show a round's pairings again, or write them to print."""
    folder = Folder(path)
    records = folder.read()
    deliver(round_sheet(records, number or len(records.event.rounds)), outputs or [], folder.disk)


@app.command()
def unpair(
    path: DirArgument, force: Annotated[bool, typer.Option("--force", help="Even if it has results.")] = False
) -> None:
    """Take back the last round."""
    changed(path, lambda records: rounds.unpair(records, force))


@app.command()
def fix(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players meet in the latest round. Their opponents then meet each other."""
    changed(path, lambda records: rounds.fix(records, name, other))


@app.command()
def swap(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players change places in the latest round. The bye is a place too."""
    changed(path, lambda records: rounds.swap(records, name, other))


@app.command()
def sheets(path: DirArgument, number: RoundOption = None) -> None:
    """Write a round's match sheets."""
    folder = Folder(path)
    records = folder.read()
    number = number or len(records.event.rounds)
    files = _sheets(records, number)
    folder.save(None, files)
    _say_written(files, path, number)


@app.command()
def result(
    path: DirArgument,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME=LOSSES", help="What each player lost, in Rout Points. Or the code from Play."),
    ] = None,
    time: Annotated[bool, typer.Option("--time", help="Time ran out: a lead of 10 margin points wins.")] = False,
    concede: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="This player gave up. Losses may then be left out. Twice, if neither came."),
    ] = None,
    number: RoundOption = None,
) -> None:
    """Record a game's result, or correct it."""
    codes = RESULT.each_in(" ".join(words or []))
    if codes and (time or concede or number or any(re.fullmatch(r".+=\s*\d+", word) for word in words or [])):
        raise InputError("A result's code says how its game ended, and in which round.", "Give the code alone.")
    for code in codes:
        changed(path, partial(rounds.record_report, code=code))
    if not codes:
        losses = named_numbers(words or [], "LOSSES")
        changed(path, lambda records: rounds.record(records, losses, time, concede or (), number))


@app.command()
def clear(path: DirArgument, name: NameArgument, number: RoundOption = None) -> None:
    """Clear the result of this player's game."""
    changed(path, lambda records: rounds.clear(records, name, number))


def _sheets(records: Records, number: int) -> dict[str, str]:
    return {name: document_as(sheet, ".html").decode() for name, sheet in table_sheets(records, number).items()}


def _say_written(files: dict[str, str], path: Path, number: int) -> None:
    terminal.say(f"Wrote {counted(len(files), 'match sheet')} in {path / round_folder(number)}")
