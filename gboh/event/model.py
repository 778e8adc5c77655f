"""An event's players, rounds and results."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from gboh.errors import InputError
from gboh.words import as_id, did_you_mean, listed


class System(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"


class Ending(StrEnum):
    ROUT = "rout"
    TIME = "time"
    CONCESSION = "concession"


@dataclass
class Player:
    """His Rout Points and ratio are those of the day he entered, so no later release can move a result."""

    name: str
    nation: str
    army: str  # the file's name under armies/
    points: int
    ratio: int
    dropped: bool = False


@dataclass
class Result:
    ending: Ending
    winner: str  # empty for a draw
    losses: tuple[int, int] | None  # None if conceded unplayed


@dataclass
class Game:
    players: tuple[str, str]
    handicaps: tuple[int, int] = (0, 0)
    result: Result | None = None


@dataclass
class Round:
    games: list[Game]
    bye: str = ""


@dataclass
class Hand:
    """The nations that a player has been given, of which he fields one."""

    player: str
    nations: list[str]
    bid: int = 0
    kept: list[str] = field(default_factory=list)  # in pass and pick, his choice while others still choose


@dataclass
class Event:
    name: str
    system: System
    seed: int
    planned_rounds: int = 0  # 0 if not fixed
    handicap: bool = False
    shipped: list[str] = field(default_factory=list)  # the frozen lists that came with gboh
    passes_left: int = 0  # in pass and pick
    hands: list[Hand] = field(default_factory=list)
    players: list[Player] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)

    def dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")

    def find(self, name: str) -> Player | None:
        wanted = as_id(name)
        return next((player for player in self.players if as_id(player.name) == wanted), None)

    def player(self, name: str) -> Player:
        if found := self.find(name):
            return found
        raise InputError(f"The event has no player called '{name}'.", _hint(name, [p.name for p in self.players]))

    def hand(self, name: str) -> Hand:
        for hand in self.hands:
            if as_id(hand.player) == as_id(name):
                return hand
        raise InputError(f"No nation has been handed out to '{name}'.", _hint(name, [h.player for h in self.hands]))

    def games(self) -> Iterator[Game]:
        return (game for round_ in self.rounds for game in round_.games)


def _hint(name: str, names: list[str]) -> str:
    return did_you_mean(name, names) or (f"There is {listed(names)}." if 0 < len(names) <= 20 else "")
