"""The commands that hand out nations, added to the other event commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gboh.cli.events import DirArgument, a_name, app, folder_at, named_numbers
from gboh.engine.build import complete
from gboh.errors import ImpossibleError
from gboh.event import handing_out
from gboh.event.model import Event
from gboh.render import terminal
from gboh.rules.army import Army
from gboh.words import listed, pick

if TYPE_CHECKING:
    from gboh.event.folder import Folder

PlayersArgument = Annotated[
    list[str], typer.Argument(metavar="NAME", help="The players. Each has the next on his left.")
]
CopiesOption = Annotated[int, typer.Option(metavar="N", min=1, help="How often one nation may be handed out.")]


@app.command()
def deal(path: DirArgument, players: PlayersArgument, copies: CopiesOption = 1) -> None:
    """Deal each player one nation."""
    _deal(path, players, 1, copies)


@app.command()
def draft(
    path: DirArgument,
    players: PlayersArgument,
    hand: Annotated[int, typer.Option(metavar="N", min=3, max=99, help="The nations in a hand: 3, 6 and so on.")] = 3,
    copies: CopiesOption = 1,
) -> None:
    """Deal the hands for pass and pick."""
    _deal(path, players, hand, copies)


def _deal(path: Path, players: list[str], each: int, copies: int) -> None:
    folder = folder_at(path)
    with folder.changing() as event:
        handing_out.deal(event, [a_name(name) for name in players], _nations(folder), each, copies)
        lines = _hands(folder, event)
    terminal.say(lines)


@app.command()
def keep(
    path: DirArgument,
    player: Annotated[str, typer.Argument(metavar="NAME", help="The player.")],
    nations: Annotated[list[str], typer.Argument(metavar="NATION", help="The nations that he keeps.")],
) -> None:
    """Record what a player keeps in pass and pick."""
    folder = folder_at(path)
    with folder.changing() as event:
        handing_out.keep(event, player, [_nation(folder, typed) for typed in nations])
        lines = _hands(folder, event)
    terminal.say(lines)


@app.command()
def auction(
    path: DirArgument,
    nation: Annotated[str, typer.Argument(metavar="NATION", help="The nation on offer.")],
    bids: Annotated[list[str], typer.Argument(metavar="NAME=BID", help="Each player's last bid: 0 to 100, in tens.")],
) -> None:
    """Give a nation to the highest bidder. His bid comes off his Mounted limit."""
    folder = folder_at(path)
    with folder.changing() as event:
        won = handing_out.auction(event, _nation(folder, nation), named_numbers(bids, "BID"))
        try:
            complete(Army(folder.catalog.by_id(won.nations[0])), folder.rules_for(event, won.player), seed=0)
        except ImpossibleError as error:
            raise ImpossibleError(
                f"A bid of {won.bid} leaves no legal army, so it does not stand. {error.problem}"
            ) from None
        lines = _hands(folder, event)
    terminal.say(lines)


@app.command()
def hands(path: DirArgument) -> None:
    """Show who has which nations, and write their rules files again."""
    folder = folder_at(path)
    lines = _hands(folder, folder.read())
    folder.save()
    terminal.say(lines)


def _nations(folder: "Folder") -> list[str]:
    return [id_ for id_ in folder.catalog.paths if not folder.rules.nations or id_ in folder.rules.nations]


def _nation(folder: "Folder", typed: str) -> str:
    return pick(typed, {id_: [folder.catalog.by_id(id_).name] for id_ in _nations(folder)}, "nation")


def _hands(folder: "Folder", event: Event) -> str:
    """Who has what. Their rules files are added to the folder."""
    lines = []
    for hand in event.hands:
        if not event.passes_left:
            bid = f" for {hand.bid}" if hand.bid else ""
            nations = listed(dict.fromkeys(hand.nations), "or")
            lines.append(f"{hand.player} plays {nations}{bid}, and builds with --rules {folder.add_rules(hand, event)}")
        elif hand.kept:
            lines.append(f"{hand.player} has chosen.")
        else:
            lines.append(f"{hand.player} keeps {handing_out.to_keep(event, hand)} of {listed(hand.nations)}.")
    return "\n".join(lines) or "No nations have been handed out, so each player chooses freely."
