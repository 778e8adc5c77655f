"""The commands that hand out nations, added to the other event commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import terminal
from gboh.cli.events import DirArgument, app
from gboh.core import handing_out
from gboh.core.events import named_numbers
from gboh.disk.event_folder import Folder
from gboh.event.handing_out import to_keep
from gboh.event.records import Records
from gboh.words import listed

PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players. Each has the next on his left.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]


@app.command()
def deal(path: DirArgument, players: PlayersArgument, copies: CopiesOption = 1) -> None:
    """Deal each player one nation."""
    _change(path, lambda records: handing_out.deal(records, players, 1, copies))


@app.command()
def draft(
    path: DirArgument,
    players: PlayersArgument,
    hand: Annotated[int, typer.Option(metavar="N", min=3, max=99, help="The nations in a hand: 3, 6 and so on.")] = 3,
    copies: CopiesOption = 1,
) -> None:
    """Deal the hands for pass and pick."""
    _change(path, lambda records: handing_out.deal(records, players, hand, copies))


@app.command()
def keep(
    path: DirArgument,
    player: Annotated[str, typer.Argument(metavar="NAME", help="The player.")],
    nations: Annotated[list[str], typer.Argument(metavar="NATION", help="The nations that he keeps.")],
) -> None:
    """Record what a player keeps in pass and pick."""
    _change(path, lambda records: handing_out.keep(records, player, nations))


@app.command()
def auction(
    path: DirArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation on offer.")],
    bids: Annotated[list[str], typer.Argument(metavar="NAME=BID", help="Each player's last bid: 0 to 100, in tens.")],
) -> None:
    """Give a nation to the highest bidder. His bid comes off his Mounted limit."""
    _change(path, lambda records: handing_out.auction(records, nation, named_numbers(bids, "BID")))


@app.command()
def hands(path: DirArgument) -> None:
    """Show who has which nations, and write their rules files again."""
    folder = Folder(path)
    records, files, _ = handing_out.hands(folder.read())
    folder.save(None, files)
    _tell(records, path)


def _change(path: Path, change: Callable[[Records], handing_out.Hands]) -> None:
    folder = Folder(path)
    with folder.held() as records:
        records, files, said = change(records)
        folder.save(records.event, files)
    if said:
        terminal.say(said)
    _tell(records, path)


def _tell(records: Records, path: Path) -> None:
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
            terminal.say(f"{hand.player} keeps {to_keep(event, hand)} of {listed(hand.nations)}.")
