"""The commands for an event's rounds and results."""

import re
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.events.changing import DirArgument, NameArgument, OtherArgument, as_html, change
from gboh.cli.files import Delivery, consent
from gboh.cli.wording import warn_of
from gboh.documents.codes import RESULT_CODE
from gboh.errors import InputError
from gboh.event import rounds
from gboh.event.folder import Folder
from gboh.event.model import MOST_ROUNDS, named_numbers
from gboh.event.outdated import revalued_byes
from gboh.event.pairing import plan as plan_rounds
from gboh.event.reported import Levels, record_report
from gboh.event.sheets import round_folder, round_sheet, table_sheets
from gboh.sheets.render.sheet import Paper
from gboh.words import counted

RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]


def plan(
    path: DirArgument,
    number: Annotated[
        int, typer.Argument(metavar="N", min=0, max=MOST_ROUNDS, help="The rounds in all. 0 leaves it open.")
    ],
) -> None:
    """Change how many rounds are planned."""
    change(path, lambda records: plan_rounds(records, number))


def pair(
    path: DirArgument,
    with_sheets: Annotated[bool, typer.Option("--sheets", help="Write the round's match sheets too.")] = False,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Pair the next round."""
    folder = Folder(path)
    with folder.held() as before:
        made = rounds.pair(before)
        records = before.after(made)
        number, round_ = len(records.event.rounds), records.event.rounds[-1]
        files = as_html(table_sheets(records, number)) if with_sheets else {}
        folder.save(records.event, files, consent(force))
    warn_of([*made.warnings, *revalued_byes(before.event, made.event)])
    if as_json:
        pairs = {"pairs": [pairing.players for pairing in round_.pairings], "bye": round_.bye or None, "round": number}
        shared.print_json(
            pairs | {"idle": rounds.idle(records.event, number), "remarks": rounds.remarks(records, number)}
        )
        return
    terminal.show(round_sheet(records, number))
    if with_sheets:
        _say_sheets_written(files, path, number)


def round_(
    path: DirArgument,
    number: RoundOption = None,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Show a round's pairings again, or write them to print."""
    folder = Folder(path)
    records = folder.read()
    Delivery(outputs, paper, force).send(round_sheet(records, number or len(records.event.rounds)), folder.disk)


def unpair(
    path: DirArgument, force: Annotated[bool, typer.Option("--force", help="Even if it has results.")] = False
) -> None:
    """Take back the last round."""
    change(path, lambda records: rounds.unpair(records, force))


def fix(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players meet in the latest round. Their opponents then meet each other.

    If they meet already, they get the handicap that the results now give.
    """
    change(path, lambda records: rounds.fix(records, name, other))


def swap(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players change places in the latest round. The bye is a place too."""
    change(path, lambda records: rounds.swap(records, name, other))


def sheets(path: DirArgument, number: RoundOption = None, force: shared.ForceOption = False) -> None:
    """Write a round's match sheets."""
    folder = Folder(path)
    records = folder.read()
    number = number or len(records.event.rounds)
    files = as_html(table_sheets(records, number))
    folder.save(None, files, consent(force))
    _say_sheets_written(files, path, number)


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
    levels: Annotated[
        Levels | None, typer.Option(help="Which Rout Levels count, if a code was played at others than the event's.")
    ] = None,
) -> None:
    """Record a game's result, or correct it."""
    codes = RESULT_CODE.each_in(" ".join(words or []))
    if codes and (time or concede or number or any(re.fullmatch(r".+=\s*\d+", word) for word in words or [])):
        raise InputError("A result's code says how its game ended, and in which round.", "Give the code alone.")
    if levels and not codes:
        raise InputError("--levels is for a result's code from Play.", "Losses that you type count by the event's.")
    for code in codes:
        change(path, partial(record_report, code=code, levels=levels))
    if not codes:
        losses = named_numbers(words or [], "LOSSES")
        change(path, lambda records: rounds.record(records, losses, time, concede or (), number))


def clear(path: DirArgument, name: NameArgument, number: RoundOption = None) -> None:
    """Clear the result of this player's game."""
    change(path, lambda records: rounds.clear(records, name, number))


def _say_sheets_written(files: dict[str, str], path: Path, number: int) -> None:
    terminal.say(f"Wrote {counted(len(files), 'match sheet')} in {path / round_folder(number)}")
