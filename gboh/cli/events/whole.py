"""The commands for an event as a whole: starting it, inviting, its standings and its archive."""

from pathlib import Path
from typing import Annotated

import typer

from gboh.armies import shipped
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.events.changing import DirArgument
from gboh.cli.files import Delivery, all_nations, consent, print_code, say_written
from gboh.cli.wording import typed, warn_of
from gboh.disk.access import Output
from gboh.disk.swap import real
from gboh.disk.workspace import Workspace
from gboh.documents.packs import code_of
from gboh.event import hands
from gboh.event import standings as table
from gboh.event.folder import Folder, why_no_file
from gboh.event.messages import invitation_text
from gboh.event.model import MOST_ROUNDS, Event, System
from gboh.event.records import NO_CHANGES, a_seed, start
from gboh.event.sheets import standings_sheet
from gboh.sheets.render.formats import format_of
from gboh.sheets.render.sheet import Paper
from gboh.words import counted

ArchiveArgument = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The event as a .zip file.")]


def new(
    path: DirArgument,
    name: Annotated[str, typer.Option(help="The event's name.")] = "",
    system: Annotated[System, typer.Option(case_sensitive=False, help="How rounds are paired.")] = System.SWISS,
    planned: Annotated[
        int | None,
        typer.Option("--rounds", metavar="N", min=1, max=MOST_ROUNDS, help="The number of rounds, if it is fixed."),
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
    event = Event(name or real(path).name or "Event", system, a_seed(seed), planned or 0, handicap)
    rules_text = workspace.rules_text if rules or points else NO_CHANGES
    event, files, nations, warnings = start(event, nations, workspace.setup, rules_text, why_no_file)
    warn_of(warnings)
    Folder(path, workspace.disk).create(event, files)
    frozen = counted(len(nations), "list")
    terminal.say(f"Started {event.name} in {path}: {system}, seed {event.seed}, {frozen} frozen.")
    terminal.say(f"Players build with --rules {path / 'rules.toml'} and a list from {path / 'lists'}.")
    terminal.say(f"For those who use the app, '{typed('event', 'invite', path)}' gives an invitation.")
    terminal.say("If you hand out the nations, do that first.")
    if not rules:
        formats = (f"  --rules {name}: {one.about}" for name, one in shipped.formats().items() if one.rules.name)
        terminal.say("\n".join(["It is played by the 1996 rules. For another format, start an event with", *formats]))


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
    records = folder.read()
    if why := hands.why_pending(records.event):
        warn_of([why._replace(problem=f"{why.problem} So this invitation does not yet give everyone his nation.")])
    text = invitation_text(records, shipped.catalog(), whole=bool(output))
    if output is None:
        print_code(code_of(text))
        return
    format_of(output, [".toml"])
    folder.disk.write([Output(output, text.encode())], consent(force))
    say_written([output])


def standings(
    path: DirArgument,
    outputs: shared.OutputsOption = None,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Show the standings, or write them as .html, .xlsx, .pdf or text."""
    folder = Folder(path)
    records = folder.read()
    data = [row.to_json() for row in table.standings(records.event)] if as_json else None
    if outputs or not as_json:
        Delivery(outputs, paper, force).send(standings_sheet(records), folder.disk, data)
    else:
        shared.print_json(data)


def save(path: DirArgument, output: ArchiveArgument, force: shared.ForceOption = False) -> None:
    """Save the event's folder as one archive, which the app opens. It leaves out gboh's own match sheets."""
    from gboh.event import archive

    format_of(output, [".zip"])
    folder = Folder(path)
    with folder.held() as records:
        files = {name: folder.disk.read(path / name) for name in folder.names() if real(path / name) != real(output)}
    data = archive.packed(archive.without_sheets(files, records), str(output))
    folder.disk.write([Output(output, data)], consent(force))
    say_written([output])


def open_(file: ArchiveArgument, path: DirArgument) -> None:
    """Unpack an event's archive, such as the app saves, into a new folder."""
    from gboh.event import archive

    folder = Folder(path)
    folder.unpack(archive.opened(folder.disk.read(file), str(file), shipped.formula()))
    event = folder.read().event
    size = f"{counted(len(event.players), 'player')}, {counted(len(event.rounds), 'round')}"
    terminal.say(f"Opened {event.name} in {path}: {size}.")
