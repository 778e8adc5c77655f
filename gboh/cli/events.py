"""The commands that start an event, pass it on and show its standings. The others add themselves to `app`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations
from gboh.cli.options import group
from gboh.cli.outputs import deliver, say_written
from gboh.cli.wording import typed, warn_of
from gboh.core import events, shipped
from gboh.core.events import Change
from gboh.disk.access import Kind, Output
from gboh.disk.event_folder import Folder, why_no_file
from gboh.disk.names import real
from gboh.disk.workspace import Workspace
from gboh.event import standings as table
from gboh.event.messages import invitation_text
from gboh.event.model import Event, System
from gboh.event.records import Records
from gboh.event.sheets import standings_sheet
from gboh.files.packs import code_of
from gboh.render.formats import format_of
from gboh.words import counted

app = group("Run a competition: entries, pairings, results and standings.")
DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
ArchiveArgument = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The event as a .zip file.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player.")]
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="Another player.")]
RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]


def changed(path: Path, change: Callable[[Records], Change]) -> None:
    """Make one change to the event, and say what it did."""
    folder = Folder(path)
    with folder.held() as records:
        event, said, warnings, files = change(records)
        folder.save(event, files)
        had_sheets = folder.remove_outdated_sheets(event)
    terminal.say(said)
    if had_sheets:
        terminal.say(
            "The match sheets of games that are no longer paired are removed. 'gboh event sheets' writes new ones."
        )
    warn_of(warnings)


@app.command()
def new(
    path: DirArgument,
    name: Annotated[str, typer.Option(help="The event's name.")] = "",
    system: Annotated[System, typer.Option(case_sensitive=False, help="How rounds are paired.")] = System.SWISS,
    rounds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=events.MOST_ROUNDS, help="The number of rounds, if it is fixed."),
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
    event, files, nations, warnings = events.start(event, nations, workspace.setup, rules_text, why_no_file)
    warn_of(warnings)
    Folder(path, workspace.disk).create(event, files)
    frozen = counted(len(nations), "list")
    terminal.say(f"Started {event.name} in {path}: {system}, seed {event.seed}, {frozen} frozen.")
    terminal.say(f"Players build with --rules {path / 'rules.toml'} and a list from {path / 'lists'}.")
    terminal.say(f"For those who use the app, '{typed('event', 'invite', path)}' gives an invitation.")
    if not rules:
        formats = (f"  --rules {name}: {one.about}" for name, one in shipped.formats().items() if one.rules.name)
        terminal.say("\n".join(["It is played by the 1996 rules. For another format, start an event with", *formats]))


@app.command()
def invite(
    path: DirArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A file (.toml) with every list, in place of the code."),
    ] = None,
    force: shared.ForceOption = False,
) -> None:
    """Print the invitation, which opens the app's builder under the frozen rules and lists."""
    folder = Folder(path)
    text = invitation_text(folder.read(), shipped.catalog(), whole=bool(output))
    if output is None:
        print(code_of(text))
        return
    format_of(output, [".toml"])
    folder.disk.write([Output(output, text.encode(), Kind.WORK)], force)
    say_written([output])


@app.command()
def standings(path: DirArgument, outputs: shared.OutputsOption = None, as_json: shared.JsonOption = False) -> None:
    """Show the standings, or write them as .html, .xlsx, .pdf or text."""
    folder = Folder(path)
    records = folder.read()
    if outputs or not as_json:
        deliver(standings_sheet(records), outputs or [], folder.disk, quietly=as_json)
    if as_json:
        shared.print_json([row.to_json() for row in table.standings(records.event)])


@app.command()
def save(path: DirArgument, output: ArchiveArgument, force: shared.ForceOption = False) -> None:
    """Save the event's folder as one archive, which the app opens."""
    from gboh.event import archive

    format_of(output, [".zip"])
    folder = Folder(path)
    with folder.held():
        files = {name: folder.disk.read(path / name) for name in folder.names() if real(path / name) != real(output)}
    folder.disk.write([Output(output, archive.packed(files, str(output)), Kind.WORK)], force)
    say_written([output])


@app.command("open")
def open_(file: ArchiveArgument, path: DirArgument) -> None:
    """Unpack an event's archive, such as the app saves, into a new folder."""
    from gboh.event import archive

    folder = Folder(path)
    folder.unpack(archive.opened(folder.disk.read(file), str(file), shipped.formula()))
    event = folder.read().event
    players, rounds = counted(len(event.players), "player"), counted(len(event.rounds), "round")
    terminal.say(f"Opened {event.name} in {path}: {players}, {rounds}.")
