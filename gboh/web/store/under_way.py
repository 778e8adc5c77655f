"""Finding a game in the app: the game that an address names, or the stored game that is under way.

A game is known by its id alone. It gets the id with its first match sheet, and keeps that when it is started.
"""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from gboh.documents.stored import GAME, LOSSES, PLANNED, SavedGame, Stored, after, new_id
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.sheets.table.game import Game, Seat, two_sides
from gboh.web.army_links import handicap_in, judged_code
from gboh.web.exchange import Ask, InTheBinError
from gboh.web.store import edits
from gboh.web.store.army_choice import codes_of

SIDES = ("a", "b")
MOST_ARMIES = 3  # on a side
ID = "game"  # its key in an address


class Match(NamedTuple):
    """A game, with the form in which it is stored."""

    saved: SavedGame
    game: Game

    @property
    def pairs(self) -> dict[str, str]:
        """The game as an address has it. Its armies and handicaps count only where the game is not stored."""
        armies = {key_of(seat): self.saved.sides[seat.side][seat.army] for seat in self.game.seats}
        handicaps = {f"{side}_handicap": str(n) for side, n in zip(SIDES, self.saved.handicaps, strict=True) if n}
        return {ID: self.saved.id} | armies | handicaps

    @property
    def losses_key(self) -> str:
        return LOSSES.key + self.saved.id


def key_of(seat: Seat) -> str:
    return f"{SIDES[seat.side]}{seat.army + 1}"


def names_a_game(ask: Ask) -> bool:
    return any(f"{side}1{ending}" in ask.params for side in SIDES for ending in ("", "_code"))


def under_way(stored: Stored, ask: Ask) -> Match | None:
    """Read the stored game. A damaged game counts as none, so that it blocks nothing."""
    if saved := GAME.read(stored):
        with contextlib.suppress(GbohError):
            game = match_of(saved, ask).game
            progress = LOSSES.read(stored, saved.id) or game.progress
            return Match(saved, replace(game, progress=progress, is_under_way=True))
    return None


def addressed_match(ask: Ask) -> Match:
    """Find the game that the form or the address names. It is under way, or else yet to start."""
    id_, planned = ask.params.get(ID, ""), PLANNED.read(ask.stored)
    return under_way_with_id(id_, ask) or match_of(planned if planned and planned.id == id_ else _chosen_game(ask), ask)


def under_way_with_id(id_: str, ask: Ask) -> Match | None:
    """Give the game under way, if it has this id. A game in the bin is refused, and never begins again."""
    if (saved := GAME.read(ask.stored)) and saved.id == id_:
        return under_way(ask.stored, ask)
    if ended := binned_match(lambda one: one.id == id_, ask):
        raise InTheBinError(f"This game of {ended.game.title} is no longer under way: {ended.game.state}.")
    return None


def binned_match(is_wanted: Callable[[SavedGame], bool], ask: Ask) -> Match | None:
    """Find the latest of the wanted games in the bin."""
    for step in edits.in_bin(ask.stored).values():
        if (saved := GAME.read(step.before)) and is_wanted(saved):
            return under_way(after({}, step.before), ask)
    return None


def _chosen_game(ask: Ask) -> SavedGame:
    """Make a game of the armies in the form or the address. A pasted code counts before a chosen army."""
    sides = []
    for side in SIDES:
        keys = (f"{side}{n + 1}" for n in range(MOST_ARMIES))
        texts = [text for key in keys if (text := ask.params.get(f"{key}_code", "").strip() or ask.params.get(key))]
        if not texts:
            raise InputError(f"Side {side.upper()} has no army.", "Choose one, or paste its code.")
        sides.append(texts)
    id_ = ask.params.get(ID, "")
    return SavedGame(id_ if LOSSES.may_have(id_) else new_id(), codes_of(sides, ask), handicaps_in(ask))


def handicaps_in(ask: Ask) -> list[int]:
    return [handicap_in(ask, f"{side}_handicap") for side in SIDES]


def match_of(saved: SavedGame, ask: Ask) -> Match:
    """Judge the armies of a game, which then has no losses yet."""
    first, second = ([(_judged_on(n, code, ask), "") for code in codes] for n, codes in enumerate(saved.sides))
    sides = two_sides(first, second, (saved.handicaps[0], saved.handicaps[1]))
    return Match(saved, Game(sides, _table_title(saved), saved.id))


def _table_title(saved: SavedGame) -> str:
    if not saved.fixture:
        return ""
    from gboh.event.messages import read_fixture  # Most games need nothing of events, which are slow to load.

    return read_fixture(saved.fixture).title


def _judged_on(side: int, code: str, ask: Ask) -> Verdict:
    try:
        return judged_code(code, ask.host.setup)
    except InputError as error:
        raise error.at(f"Side {SIDES[side].upper()}") from None
