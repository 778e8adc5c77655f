"""The game that a browser has stored: its two sides, and their losses."""

import contextlib
from typing import NamedTuple

from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.event.messages import read_fixture
from gboh.notation.stored import GAME, LOSSES, SavedGame, Stored
from gboh.reports.sides import Side, two_sides
from gboh.web.army_links import judged_code
from gboh.web.exchange import Ask

SIDES = ("a", "b")


class UnderWay(NamedTuple):
    saved: SavedGame
    sides: tuple[Side, Side]
    title: str  # Only a game of an event has one.
    lost: list[str]  # the ticked boxes


def under_way(stored: Stored, ask: Ask) -> UnderWay | None:
    """The stored game. One that is damaged counts as none, so that it blocks nothing."""
    if game := GAME.read(stored):
        with contextlib.suppress(GbohError):
            title, losses = read_fixture(game.fixture).title if game.fixture else "", LOSSES.read(stored, game.id)
            return UnderWay(game, sides_of(game, ask), title, losses.lost if losses else [])
    return None


def sides_of(game: SavedGame, ask: Ask) -> tuple[Side, Side]:
    first, second = ([(verdict, "") for verdict in side] for side in verdicts_of(game, ask))
    return two_sides(first, second, (game.handicaps[0], game.handicaps[1]))


def verdicts_of(game: SavedGame, ask: Ask) -> list[list[Verdict]]:
    return [[judged_on(side, code, ask) for code in codes] for side, codes in zip(SIDES, game.sides, strict=True)]


def judged_on(side: str, code: str, ask: Ask) -> Verdict:
    """The verdict on an army of that side. An error names the side."""
    try:
        return judged_code(code, ask.host.setup)
    except InputError as error:
        raise error.at(f"Side {side.upper()}") from None
