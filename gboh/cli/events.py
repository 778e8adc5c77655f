"""The commands that run an event, which is kept in a folder."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from gboh.armies import shipped
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import all_nations
from gboh.cli.options import group
from gboh.cli.outputs import consent, deliver, print_code, say_written
from gboh.cli.wording import IN_AN_EVENT, exit_status, explained, typed, warn_of, with_code
from gboh.disk.access import Disk, Output
from gboh.disk.swap import real
from gboh.disk.workspace import ArmyIn, Workspace, each_army
from gboh.documents.codes import RESULT_CODE
from gboh.documents.packs import code_of
from gboh.errors import GbohError, InputError, Note
from gboh.event import hands, players, rounds
from gboh.event import standings as table
from gboh.event.folder import Folder, why_no_file
from gboh.event.messages import invitation_text
from gboh.event.model import MOST_ROUNDS, Event, System, named_numbers
from gboh.event.outdated import revalued_byes
from gboh.event.pairing import plan as plan_rounds
from gboh.event.records import ARMIES, NO_CHANGES, EventChange, Records, a_seed, start
from gboh.event.reported import Levels, record_report
from gboh.event.sheets import (
    outdated_sheets,
    renewed_sheets,
    round_folder,
    round_sheet,
    standings_sheet,
    table_sheets,
)
from gboh.sheets.render.formats import format_of, sheet_as
from gboh.sheets.render.sheet import Paper, Sheet
from gboh.words import counted, listed

app = group("Run a competition: entries, pairings, results and standings.")
DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player.")]
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="Another player.")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take that back.")]
OUTDATED = Note("this file is out of date, but may have your own notes on it.", "Delete it when you can spare it.")
ArchiveArgument = Annotated[Path, typer.Argument(metavar="ARCHIVE", help="The event as a .zip file.")]
PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players, in the order in which they sit.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]
RoundOption = Annotated[int | None, typer.Option("--round", metavar="N", min=1, help="The round, if not the latest.")]


@app.command()
def new(
    path: DirArgument,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The event's name.")] = "",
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
    terminal.say(f"'{typed('event', 'invite', path)} -o invitation.toml' writes the invitation for your players.")
    terminal.say("They open it in the app, or build with --rules invitation.toml.")
    terminal.say("If you hand out the nations, do that first.")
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


@app.command()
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
        deliver(standings_sheet(records), folder.disk, outputs, paper, force, data)
    else:
        shared.print_json(data)


@app.command()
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

    def entry(army: ArmyIn, records: Records) -> EventChange:
        name = army.name or "The army"
        return players.enter(records, records.army(army.text, name), name, player, replacing, late)

    for army in found:
        try:
            _change(path, partial(entry, army))
        except GbohError as error:
            terminal.warn(_refusal(error) if isinstance(error, players.IllegalEntryError) else explained(error))
            worst = max(worst, exit_status(error))
    raise typer.Exit(worst)


@app.command()
def rename(
    path: DirArgument,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The name that a player has now.")] = "",
    new: Annotated[str, typer.Argument(metavar="NEW", help="The right one.")] = "",
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="A new name for the event itself.")] = "",
) -> None:
    """Correct a player's name everywhere, or rename the event."""
    if name and not old:
        _change(path, lambda records: players.rename_event(records, name))
        return
    if name or not old or not new:
        raise InputError("Give either a player's OLD and NEW name, or --name with the event's new name.")
    before, after = _change(path, lambda records: players.rename(records, old, new))
    copied = {player.army for player in before.event.players} - {player.army for player in after.event.players}
    Folder(path).remove(f"{ARMIES}/{Path(file).name}" for file in copied)


@app.command()
def drop(path: DirArgument, name: NameArgument, undo: UndoOption = False) -> None:
    """Let a player drop out. His results stand, and his nation is free again."""
    _change(path, lambda records: (players.undo_drop if undo else players.drop)(records, name))


@app.command()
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
    nations: Annotated[list[str] | None, typer.Argument(metavar="NATION", help="The nations that he keeps.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back his last choice, even after the pass.")] = False,
) -> None:
    """Record what a player keeps in pass and pick."""
    if undo:
        _hand_out(path, lambda records: hands.undo_keep(records, player))
    else:
        _hand_out(path, lambda records: hands.keep(records, player, nations or []))


@app.command()
def auction(
    path: DirArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation on offer.")],
    bids: Annotated[list[str], typer.Argument(metavar="NAME=BID", help="Each player's last bid: 0 to 100, in tens.")],
) -> None:
    """Give a nation to the highest bidder. His bid comes off his Mounted limit."""
    _hand_out(path, lambda records: hands.auction(records, nation, named_numbers(bids, "BID")), says=True)


@app.command()
def give(
    path: DirArgument,
    name: NameArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation that he is to field.")] = "",
    bid: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="What comes off his Mounted limit, if that is to change.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take his nation back, with any army for it.")] = False,
) -> None:
    """Give a player a nation, or correct his nation or bid."""
    if undo:
        _hand_out(path, lambda records: hands.take_back(records, name), says=True)
    elif nation:
        _hand_out(path, lambda records: hands.give(records, name, nation, bid), says=True)
    else:
        raise InputError("Name the nation that he is to have.", "Or add --undo, to take back the nation that he has.")


@app.command("hands")
def hands_(
    path: DirArgument,
    clear: Annotated[bool, typer.Option("--clear", help="Take them all back, with any armies for them.")] = False,
    force: shared.ForceOption = False,
) -> None:
    """Show who has which nations, and write their rules files again."""
    if clear:
        _change(path, hands.take_all_back)
        return
    folder = Folder(path)
    records = folder.read()
    folder.save(None, hands.rules_files(records), consent(force))
    _print_hands(records, path)


@app.command("rounds")
def plan(
    path: DirArgument,
    number: Annotated[
        int, typer.Argument(metavar="N", min=0, max=MOST_ROUNDS, help="The rounds in all. 0 leaves it open.")
    ],
) -> None:
    """Change how many rounds are planned."""
    _change(path, lambda records: plan_rounds(records, number))


@app.command()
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
        files = _as_html(table_sheets(records, number)) if with_sheets else {}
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


@app.command("round")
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
    deliver(round_sheet(records, number or len(records.event.rounds)), folder.disk, outputs, paper, force)


@app.command()
def unpair(
    path: DirArgument, force: Annotated[bool, typer.Option("--force", help="Even if it has results.")] = False
) -> None:
    """Take back the last round."""
    _change(path, lambda records: rounds.unpair(records, force))


@app.command()
def fix(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players meet in the latest round. Their opponents then meet each other.

    If they meet already, they get the handicap that the results now give.
    """
    _change(path, lambda records: rounds.fix(records, name, other))


@app.command()
def swap(path: DirArgument, name: NameArgument, other: OtherArgument) -> None:
    """Let two players change places in the latest round. The bye is a place too."""
    _change(path, lambda records: rounds.swap(records, name, other))


@app.command()
def sheets(path: DirArgument, number: RoundOption = None, force: shared.ForceOption = False) -> None:
    """Write a round's match sheets."""
    folder = Folder(path)
    records = folder.read()
    number = number or len(records.event.rounds)
    files = _as_html(table_sheets(records, number))
    folder.save(None, files, consent(force))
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
    levels: Annotated[
        Levels | None, typer.Option(help="Which Rout Levels count, if a code was played at others than the event's.")
    ] = None,
) -> None:
    """Record a game's result, or correct it."""
    codes = RESULT_CODE.each_in(" ".join(words or []))
    if codes and (time or concede or number or any(re.fullmatch(r".+=\s*\d+", word) for word in words or [])):
        raise InputError("A result's code says how its game ended, and in which round.", "Give the code alone.")
    if levels and not codes:
        raise InputError(
            "--levels is for a result's code from Play.",
            "Losses that you type are always judged by the event's levels.",
        )
    for code in codes:
        _change(path, partial(record_report, code=code, levels=levels))
    if not codes:
        losses = named_numbers(words or [], "LOSSES")
        _change(path, lambda records: rounds.record(records, losses, time, concede or (), number))


@app.command()
def clear(path: DirArgument, name: NameArgument, number: RoundOption = None) -> None:
    """Clear the result of this player's game."""
    _change(path, lambda records: rounds.clear(records, name, number))


def _change(path: Path, make: Callable[[Records], EventChange], quietly: bool = False) -> tuple[Records, Records]:
    """Change the event, bring its folder up to date, and say what was done. Returns the records before and after."""
    folder = Folder(path)
    with folder.held() as before:
        made = make(before)
        after = before.after(made)
        upkeep = _upkeep(folder, before, after)
        folder.save(made.event, {**made.files, **upkeep.to_write}, consent(force=True))
        folder.remove(upkeep.to_remove)
    if not quietly:
        terminal.say(made.said)
    if sheets := [name for name in upkeep.to_write if name.endswith(".html")]:
        terminal.say(f"Wrote {counted(len(sheets), 'match sheet')} again.")
    elif any(name.endswith(".html") for name in upkeep.to_remove):
        terminal.say("The match sheets of games that are no longer paired are removed.")
    warn_of(OUTDATED.at(path / name) for name in sorted(upkeep.to_leave))
    warn_of([*made.warnings, *revalued_byes(before.event, after.event)], wording=IN_AN_EVENT)
    return before, after


class _Upkeep(NamedTuple):
    """What a change means for the sheets and the players' rules files, by their names in the folder."""

    to_write: dict[str, str]
    to_remove: set[str]
    to_leave: set[str]  # They are out of date too, but are not as gboh wrote them.


def _upkeep(folder: Folder, before: Records, after: Records) -> _Upkeep:
    names = set(folder.names())
    old, new = before.event, after.event
    is_dealt = (old.hands, old.passes_left) != (new.hands, new.passes_left)
    old_rules, new_rules = (hands.rules_files(records) if is_dealt else {} for records in (before, after))
    fresh = _as_html(renewed_sheets(before, after, names))
    fresh |= {name: text for name, text in new_rules.items() if name not in names or text != old_rules.get(name)}
    stale = (outdated_sheets(old, new, names) | (names & old_rules.keys())) - {*new_rules, *fresh}
    touched = names & {*stale, *fresh}
    edited = {name for name in touched if not folder.is_own(name, (old_rules.get(name), new_rules.get(name)))}
    return _Upkeep({name: text for name, text in fresh.items() if name not in edited}, stale - edited, edited)


def _as_html(sheets: Mapping[str, Sheet]) -> dict[str, str]:
    return {name: sheet_as(sheet, ".html").decode() for name, sheet in sheets.items()}


def _say_sheets_written(files: dict[str, str], path: Path, number: int) -> None:
    terminal.say(f"Wrote {counted(len(files), 'match sheet')} in {path / round_folder(number)}")


def _refusal(error: players.IllegalEntryError) -> str:
    steps, code = players.repair_of(error.event, error.verdict, shipped.catalog())
    repaired = [f"The army with that repair, to send back: {code}"] if code else []
    findings = [with_code(finding, IN_AN_EVENT) for finding in error.verdict.findings]
    return "\n  ".join([error.problem, *findings, *steps, *repaired])


def _hand_out(path: Path, make: Callable[[Records], EventChange], says: bool = False) -> None:
    """Change the hands, and show them all. With `says`, the change is first put in words."""
    _, after = _change(path, make, quietly=not says)
    _print_hands(after, path)


def _print_hands(records: Records, path: Path) -> None:
    """Print who holds which nations. They go by their ids, which `keep` and `build` take."""
    event = records.event
    if not event.hands_out:
        terminal.say("No nations have been handed out, so each player chooses freely.")
    for hand in event.held_hands:
        if not event.passes_left:
            bid = f" for a bid of {hand.bid}" if hand.bid else ""
            nations, rules = listed(dict.fromkeys(hand.nations), "or"), path / records.rules_name(hand)
            terminal.say(f"{hand.player} plays {nations}{bid}, and builds with --rules {rules}")
        elif hand.kept:
            terminal.say(f"{hand.player} has chosen.")
        else:
            terminal.say(f"{hand.player} keeps {hands.to_keep(event, hand)} of {listed(hand.nations)}.")
    if event.bidders:
        terminal.say(f"Still without a nation: {listed(event.bidders)}.")
