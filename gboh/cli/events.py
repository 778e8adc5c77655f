"""The commands that run an event, which is kept in a folder."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations
from gboh.cli.options import group
from gboh.cli.outputs import deliver, say_written
from gboh.cli.wording import IN_AN_EVENT, explained, typed, warn_of, with_code
from gboh.core import shipped
from gboh.disk.access import Disk, Kind, Output
from gboh.disk.swap import real
from gboh.disk.workspace import Workspace, army_source
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event import hands, players, rounds, starting
from gboh.event import standings as table
from gboh.event.folder import Folder, why_no_file
from gboh.event.messages import invitation_text
from gboh.event.model import MOST_ROUNDS, Event, System, named_numbers
from gboh.event.records import Change, Records
from gboh.event.reported import record_report
from gboh.event.sheets import round_folder, round_sheet, standings_sheet, table_sheets
from gboh.notation.codes import RESULT_CODE
from gboh.notation.packs import code_of
from gboh.render.formats import document_as, format_of
from gboh.words import counted, listed

app = group("Run a competition: entries, pairings, results and standings.")
DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
ArchiveArgument = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The event as a .zip file.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player.")]
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="Another player.")]
RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take that back.")]
PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players. Each has the next on his left.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]


@app.command()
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
    event = Event(name or real(path).name or "Event", system, starting.a_seed(seed), planned or 0, handicap)
    rules_text = workspace.rules_text if rules or points else starting.NO_CHANGES
    event, files, nations, warnings = starting.start(event, nations, workspace.setup, rules_text, why_no_file)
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
    size = f"{counted(len(event.players), 'player')}, {counted(len(event.rounds), 'round')}"
    terminal.say(f"Opened {event.name} in {path}: {size}.")


@app.command()
def enter(
    path: DirArgument,
    files: Annotated[list[Path], typer.Argument(metavar="ARMY", help="Army files, rosters, codes or links.")],
    player: Annotated[str, typer.Option(metavar="NAME", help="The player, if not the one whom the army names.")] = "",
    replacing: Annotated[
        bool, typer.Option("--replace", help="Take the place of the army that he has entered.")
    ] = False,
    late: Annotated[bool, typer.Option("--late", help="Join at the next round, with no points.")] = False,
) -> None:
    """Check armies against the frozen rules and lists, and enter them. A refusal comes with its repair."""
    if player and len(files) > 1:
        raise InputError("--player names the player of one army.", "Enter that army on its own.")
    Folder(path).read()

    def one(file: Path, records: Records) -> Change:
        text, source = army_source(file, Disk())
        name = str(source) if source.name else "The army"
        return players.enter(records, records.army(text, name), name, player, replacing, late)

    worst = 0
    for file in files:
        try:
            _change(path, partial(one, file))
        except GbohError as error:
            terminal.warn(_refusal(error) if isinstance(error, players.IllegalEntryError) else explained(error))
            worst = max(worst, 1 if isinstance(error, ImpossibleError) else 2)
    raise typer.Exit(worst)


@app.command()
def drop(path: DirArgument, name: NameArgument, undo: UndoOption = False) -> None:
    """Let a player drop out. His results stand."""
    _change(path, lambda records: (players.undo_drop if undo else players.drop)(records, name))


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
    _change(path, lambda records: players.sit_out(records, name, number, undo))


@app.command()
def apart(path: DirArgument, name: NameArgument, other: OtherArgument, undo: UndoOption = False) -> None:
    """Keep two players from meeting."""
    _change(path, lambda records: players.keep_apart(records, name, other, undo))


@app.command()
def deal(path: DirArgument, names: PlayersArgument, copies: CopiesOption = 1) -> None:
    """Deal each player one nation."""
    _hand_out(path, lambda records: hands.deal(records, names, 1, copies))


@app.command()
def draft(
    path: DirArgument,
    names: PlayersArgument,
    hand: Annotated[int, typer.Option(metavar="N", min=3, max=99, help="The nations in a hand: 3, 6 and so on.")] = 3,
    copies: CopiesOption = 1,
) -> None:
    """Deal the hands for pass and pick."""
    _hand_out(path, lambda records: hands.deal(records, names, hand, copies))


@app.command()
def keep(
    path: DirArgument,
    player: Annotated[str, typer.Argument(metavar="NAME", help="The player.")],
    nations: Annotated[list[str], typer.Argument(metavar="NATION", help="The nations that he keeps.")],
) -> None:
    """Record what a player keeps in pass and pick."""
    _hand_out(path, lambda records: hands.keep(records, player, nations))


@app.command()
def auction(
    path: DirArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation on offer.")],
    bids: Annotated[list[str], typer.Argument(metavar="NAME=BID", help="Each player's last bid: 0 to 100, in tens.")],
) -> None:
    """Give a nation to the highest bidder. His bid comes off his Mounted limit."""
    _hand_out(path, lambda records: hands.auction(records, nation, named_numbers(bids, "BID")), says=True)


@app.command("hands")
def hands_(path: DirArgument) -> None:
    """Show who has which nations, and write their rules files again."""
    folder = Folder(path)
    records = folder.read()
    folder.save(None, hands.rules_files(records))
    _tell_hands(records, path)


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
        pairs = {"pairs": [pairing.players for pairing in round_.pairings], "bye": round_.bye or None, "round": number}
        shared.print_json(
            pairs | {"idle": rounds.idle(records.event, number), "remarks": rounds.remarks(records, number)}
        )
        return
    terminal.show(round_sheet(records, number))
    if with_sheets:
        _say_sheets_written(files, path, number)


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
    _change(path, lambda records: rounds.unpair(records, force))


@app.command()
def fix(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players meet in the latest round. Their opponents then meet each other."""
    _change(path, lambda records: rounds.fix(records, name, other))


@app.command()
def swap(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players change places in the latest round. The bye is a place too."""
    _change(path, lambda records: rounds.swap(records, name, other))


@app.command()
def sheets(path: DirArgument, number: RoundOption = None) -> None:
    """Write a round's match sheets."""
    folder = Folder(path)
    records = folder.read()
    number = number or len(records.event.rounds)
    files = _sheets(records, number)
    folder.save(None, files)
    _say_sheets_written(files, path, number)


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
    codes = RESULT_CODE.each_in(" ".join(words or []))
    if codes and (time or concede or number or any(re.fullmatch(r".+=\s*\d+", word) for word in words or [])):
        raise InputError("A result's code says how its game ended, and in which round.", "Give the code alone.")
    for code in codes:
        _change(path, partial(record_report, code=code))
    if not codes:
        losses = named_numbers(words or [], "LOSSES")
        _change(path, lambda records: rounds.record(records, losses, time, concede or (), number))


@app.command()
def clear(path: DirArgument, name: NameArgument, number: RoundOption = None) -> None:
    """Clear the result of this player's game."""
    _change(path, lambda records: rounds.clear(records, name, number))


def _change(path: Path, change: Callable[[Records], Change]) -> None:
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
    warn_of(warnings, wording=IN_AN_EVENT)


def _refusal(error: players.IllegalEntryError) -> str:
    steps, code = players.repair_of(error.verdict, shipped.catalog())
    repaired = [f"The army with that repair, to send back: {code}"] if code else []
    findings = [with_code(finding, IN_AN_EVENT) for finding in error.verdict.findings]
    return "\n  ".join([error.problem, *findings, *steps, *repaired])


def _hand_out(path: Path, change: Callable[[Records], Change], says: bool = False) -> None:
    folder = Folder(path)
    with folder.held() as records:
        event, said, *_ = change(records)
        records = replace(records, event=event)
        folder.save(event, hands.rules_files(records))
    if says:
        terminal.say(said)
    _tell_hands(records, path)


def _tell_hands(records: Records, path: Path) -> None:
    event = records.event
    if not event.hands:
        terminal.say("No nations have been handed out, so each player chooses freely.")
    for hand in event.hands:
        if not event.passes_left:
            bid = f" for {hand.bid}" if hand.bid else ""
            nations, rules = listed(dict.fromkeys(hand.nations), "or"), path / records.rules_name(hand)
            terminal.say(f"{hand.player} plays {nations}{bid}, and builds with --rules {rules}")
        elif hand.kept:
            terminal.say(f"{hand.player} has chosen.")
        else:
            terminal.say(f"{hand.player} keeps {hands.to_keep(event, hand)} of {listed(hand.nations)}.")


def _sheets(records: Records, number: int) -> dict[str, str]:
    return {name: document_as(sheet, ".html").decode() for name, sheet in table_sheets(records, number).items()}


def _say_sheets_written(files: dict[str, str], path: Path, number: int) -> None:
    terminal.say(f"Wrote {counted(len(files), 'match sheet')} in {path / round_folder(number)}")
