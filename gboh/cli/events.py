"""The commands that run an event."""

import re
from collections.abc import Sequence
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated

import typer

from gboh import shipped
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations
from gboh.cli.options import group
from gboh.cli.outputs import deliver
from gboh.cli.wording import warn_of, with_code
from gboh.core import events
from gboh.core.events import a_name
from gboh.disk.event_folder import Folder
from gboh.disk.names import real
from gboh.disk.workspace import Workspace, army_source
from gboh.errors import ImpossibleError, InputError
from gboh.event import standings as table
from gboh.event.model import Event, System
from gboh.event.results import in_words
from gboh.render.document import Cell, Table, Text
from gboh.reports.provenance import judged_by
from gboh.words import as_id, counted, listed

app = group("Run a competition: entries, pairings, results and standings.")
DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]


def named_numbers(words: Sequence[str], what: str) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for word in words:
        if not (parts := re.fullmatch(r"(.+)=\s*([0-9]{1,9})\s*", word)):
            raise InputError(f"'{word}' is not NAME={what}, with a whole number of 0 or more.")
        if as_id(parts[1]) in map(as_id, numbers):
            raise InputError(f"{parts[1]} is named twice.")
        numbers[a_name(parts[1])] = int(parts[2])
    return numbers


@app.command()
def new(
    path: DirArgument,
    name: Annotated[str, typer.Option(help="The event's name.")] = "",
    system: Annotated[System, typer.Option(case_sensitive=False, help="How rounds are paired.")] = System.SWISS,
    rounds: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1000, help="The number of rounds, if it is fixed.")
    ] = None,
    handicap: Annotated[
        bool, typer.Option("--handicap", help="A point of Rout Ratio for each win behind, 3 at most.")
    ] = False,
    lists: Annotated[
        list[Path] | None, typer.Option("--list", metavar="FILE", help="A further list file to allow. May be repeated.")
    ] = None,
    seed: shared.SeedOption = None,
    points: shared.PointsOption = None,
    rules: shared.RulesOption = None,
) -> None:
    """Start an event, and freeze its rules, lists and prices. 'gboh rules formats' names the formats."""
    workspace = Workspace(rules, points=points)
    nations = [*all_nations(workspace), *map(workspace.lists.at, lists or [])]
    event = Event(name or real(path).name or "Event", system, events.a_seed(seed), rounds or 0, handicap)
    rules_text = workspace.rules_text if rules or points else events.NO_CHANGES
    event, files, nations, warnings = events.start(event, nations, workspace.setup, rules_text)
    warn_of(warnings)
    Folder(path, workspace.disk).create(event, files)
    frozen = counted(len(nations), "list")
    terminal.say(f"Started {event.name} in {path}: {system}, seed {event.seed}, {frozen} frozen.")
    terminal.say(f"Players build with --rules {path / 'rules.toml'} and a list from {path / 'lists'}.")
    if not rules:
        formats = (f"  --rules {name}: {one.about}" for name, one in shipped.formats().items() if one.rules.name)
        terminal.say("\n".join(["It is played by the 1996 rules. For another format, start an event with", *formats]))


@app.command()
def enter(
    path: DirArgument,
    file: shared.ArmyArgument,
    player: Annotated[str, typer.Option(metavar="NAME", help="The player who enters it.")],
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of the army that he has entered.")] = False,
) -> None:
    """Check an army against the frozen rules and lists, and enter it."""
    folder = Folder(path)
    text, source = army_source(file, folder.disk)
    name = str(source) if source.name else "The army"
    with folder.held() as records:
        try:
            event, files, verdict, warnings = events.enter(records, player, text, name, replace)
        except events.IllegalEntryError as error:
            raise ImpossibleError("\n  ".join([error.problem, *map(with_code, error.verdict.findings)])) from None
        warn_of(warnings)
        folder.save(event, files)
    army, routs_at = verdict.army, verdict.rout and verdict.rout.routs_at
    terminal.say(f"Entered {army.player}: {army.nation.name}, routs at {routs_at}, fingerprint {verdict.fingerprint}.")
    terminal.say(judged_by(verdict.terms))


@app.command()
def drop(path: DirArgument, name: Annotated[str, typer.Argument(metavar="NAME", help="The player.")]) -> None:
    """Let a player drop out. His results stand."""
    folder = Folder(path)
    with folder.held() as records:
        event, player, owes_a_result = events.drop(records, name)
        folder.save(event)
    terminal.say(f"{player.name} has dropped out.")
    if owes_a_result:
        terminal.say(f'His game still needs a result, such as: gboh event result {path} --concede "{player.name}"')


@app.command()
def pair(
    path: DirArgument,
    with_sheets: Annotated[bool, typer.Option("--sheets", help="Write the round's match sheets too.")] = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Pair the next round."""
    folder = Folder(path)
    with folder.held() as records:
        event = events.pair(records)
        number, round_, idle = len(event.rounds), event.rounds[-1], events.idle(event)
        files = events.match_sheets(changed(records, event=event), number) if with_sheets else {}
        folder.save(event, files)
    written = _written(files, path, number) if with_sheets else ""
    if as_json:
        shared.print_json(
            {"pairs": [game.players for game in round_.games], "bye": round_.bye or None, "round": number, "idle": idle}
        )
        return
    rows: list[list[Cell]] = [
        [
            n,
            *(
                name + (f" (ratio +{more})" if more else "")
                for name, more in zip(game.players, game.handicaps, strict=True)
            ),
        ]
        for n, game in enumerate(round_.games, 1)
    ]
    notes = [round_.bye and f"Bye: {round_.bye}", f"No game this round: {listed(idle)}" if idle else "", written]
    terminal.show_blocks(
        [
            Text(f"Round {number}", "strong"),
            Table(["Table", "Player", "Opponent"], rows, (1, 2)),
            *map(Text, filter(None, notes)),
        ]
    )


@app.command()
def sheets(path: DirArgument, number: RoundOption = None) -> None:
    """Write a round's match sheets."""
    folder = Folder(path)
    records = folder.read()
    number = number or len(records.event.rounds)
    files = events.match_sheets(records, number)
    folder.save(None, files)
    terminal.say(_written(files, path, number))


def _written(files: events.Files, path: Path, number: int) -> str:
    return f"Wrote {counted(len(files), 'match sheet')} in {path / events.round_folder(number)}"


@app.command()
def result(
    path: DirArgument,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME=LOSSES", help="What each player lost, in Rout Points."),
    ] = None,
    time: Annotated[bool, typer.Option("--time", help="Time ran out: a lead of 10 margin points wins.")] = False,
    concede: Annotated[
        str | None, typer.Option(metavar="NAME", help="This player gave up. Losses may then be left out.")
    ] = None,
    number: RoundOption = None,
) -> None:
    """Record a game's result, or correct it."""
    typed = named_numbers(words or [], "LOSSES")
    folder = Folder(path)
    with folder.held() as records:
        event, number, game, corrects, warnings = events.record(records, typed, time, concede or "", number)
        folder.save(event)
    before = f" This corrects: {corrects}." if corrects else ""
    terminal.say(f"Round {number}, {' v '.join(game.players)}: {in_words(game)}.{before}")
    warn_of(warnings)


@app.command()
def standings(path: DirArgument, outputs: shared.OutputsOption = None, as_json: shared.JsonOption = False) -> None:
    """Show the standings, or write them as .html, .xlsx, .pdf or text."""
    folder = Folder(path)
    records = folder.read()
    event = records.event
    if outputs or not as_json:
        names = {player.nation: records.lists.by_id(player.nation).name for player in event.players}
        deliver(table.standings_document(event, names), outputs or [], folder.disk, quietly=as_json)
    if as_json:
        shared.print_json([row.to_json() for row in table.standings(event)])
