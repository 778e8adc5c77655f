"""The commands for an event's players, and for handing out their nations."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gboh.armies import shipped
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.events.changing import DirArgument, NameArgument, OtherArgument, UndoOption, change
from gboh.cli.files import consent
from gboh.cli.wording import IN_AN_EVENT, explained, with_code
from gboh.disk.access import Disk
from gboh.disk.workspace import ArmyIn, each_army
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event import hands, players
from gboh.event.folder import Folder
from gboh.event.model import MOST_ROUNDS, named_numbers
from gboh.event.records import ARMIES, EventChange, Records
from gboh.words import listed

PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players. Each has the next on his left.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]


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

    def one(army: ArmyIn, records: Records) -> EventChange:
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
        change(path, lambda records: players.rename_event(records, name))
        return
    if name or not old or not new:
        raise InputError("Give either a player's OLD and NEW name, or --name with the event's new name.")
    before, after = change(path, lambda records: players.rename(records, old, new))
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


def deal(path: DirArgument, names: PlayersArgument, copies: CopiesOption = 1) -> None:
    """Deal each player one nation."""
    _hand_out(path, lambda records: hands.deal(records, names, 1, copies))


def draft(
    path: DirArgument,
    names: PlayersArgument,
    hand: Annotated[int, typer.Option(metavar="N", min=3, max=99, help="The nations in a hand: 3, 6 and so on.")] = 3,
    copies: CopiesOption = 1,
) -> None:
    """Deal the hands for pass and pick."""
    _hand_out(path, lambda records: hands.deal(records, names, hand, copies))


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


def auction(
    path: DirArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation on offer.")],
    bids: Annotated[list[str], typer.Argument(metavar="NAME=BID", help="Each player's last bid: 0 to 100, in tens.")],
) -> None:
    """Give a nation to the highest bidder. His bid comes off his Mounted limit."""
    _hand_out(path, lambda records: hands.auction(records, nation, named_numbers(bids, "BID")), says=True)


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
        raise InputError("Name the nation that he is to have.", "Or add --undo, to take his own back.")


def hands_(
    path: DirArgument,
    clear: Annotated[bool, typer.Option("--clear", help="Take them all back, with any armies for them.")] = False,
    force: shared.ForceOption = False,
) -> None:
    """Show who has which nations, and write their rules files again."""
    if clear:
        change(path, hands.take_all_back)
        return
    folder = Folder(path)
    records = folder.read()
    folder.save(None, hands.rules_files(records), consent(force))
    _tell_hands(records, path)


def _hand_out(path: Path, make: Callable[[Records], EventChange], says: bool = False) -> None:
    _tell_hands(change(path, make, quietly=not says)[1], path)


def _tell_hands(records: Records, path: Path) -> None:
    """Nations go by their ids here, since those are what `keep` and `build` are given."""
    event = records.event
    if not event.hands_out:
        terminal.say("No nations have been handed out, so each player chooses freely.")
    for hand in event.held_hands:
        if not event.passes_left:
            bid = f" for {hand.bid}" if hand.bid else ""
            nations, rules = listed(dict.fromkeys(hand.nations), "or"), path / records.rules_name(hand)
            terminal.say(f"{hand.player} plays {nations}{bid}, and builds with --rules {rules}")
        elif hand.kept:
            terminal.say(f"{hand.player} has chosen.")
        else:
            terminal.say(f"{hand.player} keeps {hands.to_keep(event, hand)} of {listed(hand.nations)}.")
    if event.bidders:
        terminal.say(f"Still without a nation: {listed(event.bidders)}.")
