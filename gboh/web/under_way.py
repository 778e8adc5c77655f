"""A game in the app: the one that an address names, and the one that the browser has stored."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.notation.stored import GAME, LOSSES, SavedGame, Stored, new_id
from gboh.reports.game import Game, Seat
from gboh.reports.sides import two_sides
from gboh.web.army_choice import codes_of
from gboh.web.army_links import handicap_in, judged_code
from gboh.web.exchange import Ask

SIDES = ("a", "b")
MOST_ARMIES = 3  # on a side


class Match(NamedTuple):
    """A game, with the form in which it is stored. Only the game under way has an id of its own, and losses."""

    saved: SavedGame
    game: Game

    @property
    def pairs(self) -> dict[str, str]:
        """The game as an address has it."""
        pairs = {key_of(seat): self.saved.sides[seat.side][seat.army] for seat in self.game.seats}
        return pairs | {f"{side}_handicap": str(n) for side, n in zip(SIDES, self.saved.handicaps, strict=True) if n}


def key_of(seat: Seat) -> str:
    return f"{SIDES[seat.side]}{seat.army + 1}"


def names_a_game(ask: Ask) -> bool:
    return any(f"{side}1{ending}" in ask.params for side in SIDES for ending in ("", "_code"))


def under_way(stored: Stored, ask: Ask) -> Match | None:
    """The stored game. One that is damaged counts as none, so that it blocks nothing."""
    if saved := GAME.read(stored):
        with contextlib.suppress(GbohError):
            game = replace(judged(saved, ask).game, id=saved.id)
            return Match(saved, replace(game, progress=LOSSES.read(stored, saved.id) or game.progress))
    return None


def addressed(ask: Ask) -> Match:
    """The game in the form or the address, which is the one under way if it has the same armies and handicaps."""
    saved, current = chosen(ask), under_way(ask.stored, ask)
    if current and (current.saved.sides, current.saved.handicaps) == (saved.sides, saved.handicaps):
        return current
    return judged(saved, ask)


def chosen(ask: Ask) -> SavedGame:
    """A new game of the armies in the form or the address. A pasted code counts before a chosen army."""
    sides = []
    for side in SIDES:
        keys = (f"{side}{n + 1}" for n in range(MOST_ARMIES))
        texts = [text for key in keys if (text := ask.params.get(f"{key}_code", "").strip() or ask.params.get(key))]
        if not texts:
            raise InputError(f"Side {side.upper()} has no army.", "Choose one, or paste its code.")
        sides.append(texts)
    return SavedGame(new_id(), codes_of(sides, ask), [handicap_in(ask, f"{side}_handicap") for side in SIDES])


def judged(saved: SavedGame, ask: Ask) -> Match:
    first, second = ([(_judged_on(n, code, ask), "") for code in codes] for n, codes in enumerate(saved.sides))
    return Match(saved, Game(two_sides(first, second, (saved.handicaps[0], saved.handicaps[1])), _table(saved)))


def _table(saved: SavedGame) -> str:
    if not saved.fixture:
        return ""
    from gboh.event.messages import read_fixture  # Most games need nothing of events, which are slow to load.

    return read_fixture(saved.fixture).title


def _judged_on(side: int, code: str, ask: Ask) -> Verdict:
    try:
        return judged_code(code, ask.host.setup)
    except InputError as error:
        raise error.at(f"Side {SIDES[side].upper()}") from None
