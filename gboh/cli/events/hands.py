"""The commands that hand out an event's nations."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.events.changing import DirArgument, NameArgument, change
from gboh.cli.outputs import consent
from gboh.errors import InputError
from gboh.event import hands
from gboh.event.folder import Folder
from gboh.event.model import named_numbers
from gboh.event.records import Change, Records
from gboh.words import listed

PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players. Each has the next on his left.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]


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


def _hand_out(path: Path, make: Callable[[Records], Change], says: bool = False) -> None:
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
