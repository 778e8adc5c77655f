"""An event's players, rounds and results."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from gboh.errors import InputError, Way
from gboh.rules.fields import LONGEST_NAME
from gboh.words import as_id, counted, did_you_mean, listed, one_line

MOST_ROUNDS = 1000
BID_STEP, HIGHEST_BID = 10, 100
BIDS = range(0, HIGHEST_BID + 1, BID_STEP)


class System(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"


class Ending(StrEnum):
    ROUT = "rout"
    TIME = "time"
    CONCESSION = "concession"
    NO_SHOW = "no-show"  # neither came


class TieBreak(StrEnum):
    """The name by which event.toml knows each of the `SCORINGS`."""

    AVERAGE = "average"
    TOTAL = "total"


class Scoring(NamedTuple):
    """How an event is scored. That is fixed at its start, so that no release moves its standings."""

    averages: bool  # Opponents' points are averaged, and a bye or a game without play has a margin too.
    byes_always_score: bool  # even in a round robin in which not everyone gets one
    checks_edits: bool  # If not, whatever the organiser has ruled by editing the event's files stands.
    about_ties: str


SCORINGS = {
    TieBreak.AVERAGE: Scoring(
        averages=True,
        byes_always_score=False,
        checks_edits=True,
        about_ties="Ties go by average margin, with 100 for a bye, then by opponents' average points (Opp).",
    ),
    # No new event is scored so, since a bye adds nothing to the tie-breaks and can cost a place.
    TieBreak.TOTAL: Scoring(
        averages=False,
        byes_always_score=True,
        checks_edits=False,
        about_ties="Ties go by margin, then by opponents' points (Opp).",
    ),
}


@dataclass
class Player:
    """An entrant, with the Rout Points and ratio of the day he entered, so that no release moves a result."""

    name: str
    nation: str
    army: str  # the file's name under armies/
    points: int
    ratio: int
    dropped: bool = False
    sits_out: list[int] = field(default_factory=list)  # rounds
    former_bids: dict[int, int] = field(default_factory=dict)  # the army's ratio under each bid that was corrected


@dataclass
class Result:
    ending: Ending
    winner: str  # empty for a draw, and if neither came
    losses: tuple[int, int] | None  # None if conceded unplayed


@dataclass
class Pairing:
    """Two players who meet in a round. In event.toml a round's pairings are its `games`."""

    players: tuple[str, str]
    handicaps: tuple[int, int] = (0, 0)
    result: Result | None = None
    bids: dict[str, int] = field(default_factory=dict)  # of each player whose bid has since been corrected

    def opponent_of(self, name: str) -> str:
        first, second = self.players
        return second if name == first else first


@dataclass
class Round:
    pairings: list[Pairing]
    bye: str = ""
    bye_given_up: str = ""  # who lost the bye by dropping out. It is his again if he comes back during the round.

    @property
    def seated(self) -> list[str]:
        return [*(name for pairing in self.pairings for name in pairing.players), *filter(None, [self.bye])]

    @property
    def is_complete(self) -> bool:
        return all(pairing.result for pairing in self.pairings)

    def as_data(self) -> dict[str, object]:
        """The round as plain data, for a digest. Browsers store that digest, so these keys must stay."""
        games = [{key: value for key, value in asdict(pairing).items() if value != {}} for pairing in self.pairings]
        return {"games": games, "bye": self.bye}

    def pairing_of(self, name: str) -> Pairing | None:
        return next((pairing for pairing in self.pairings if name in pairing.players), None)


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
    tie_break: TieBreak = TieBreak.AVERAGE
    apart: list[list[str]] = field(default_factory=list)  # pairs who should not meet, each in alphabetical order
    bidders: list[str] = field(default_factory=list)  # in an auction, those who have yet to win a nation
    former_names: dict[str, list[str]] = field(default_factory=dict)  # by each player's present name
    restarts: int = 0  # how often the handing out of nations has been taken back whole
    first_name: str = ""  # of an event that has been renamed. Its links and results still use that name.

    @property
    def names(self) -> list[str]:
        """The name of everyone who has entered an army, holds a hand or has bid."""
        names = (*self.bidders, *(hand.player for hand in self.hands), *(player.name for player in self.players))
        return list({as_id(name): name for name in names}.values())

    @property
    def held_hands(self) -> list[Hand]:
        """The hands of the players who have not dropped out."""
        gone = {as_id(player.name) for player in self.players if player.dropped}
        return [hand for hand in self.hands if as_id(hand.player) not in gone]

    @property
    def hands_out(self) -> bool:
        """Whether nations are handed out, and not chosen freely."""
        return bool(self.hands or self.bidders)

    @property
    def hands_are_pending(self) -> bool:
        return bool(self.passes_left or self.bidders)

    @property
    def scoring(self) -> Scoring:
        return SCORINGS[self.tie_break]

    @property
    def byes_score(self) -> bool:
        """Whether a bye counts as a win. In a round robin, it does while everyone is on course for exactly one."""
        if self.system is System.SWISS or self.scoring.byes_always_score:
            return True
        byes = [round_.bye for round_ in self.rounds if round_.bye]
        return len(byes) == len(set(byes)) and all(len(one.seated) == len(self.players) for one in self.rounds)

    def dice(self, purpose: str) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")

    def lots(self, purpose: str) -> random.Random:
        """The dice for handing out nations. They fall differently each time that the organiser begins again."""
        return self.dice(f"{purpose} {self.restarts}" if self.restarts else purpose)

    def find(self, name: str) -> Player | None:
        wanted = as_id(name)
        return next((player for player in self.players if as_id(player.name) == wanted), None)

    def player(self, name: str) -> Player:
        if found := self.find(name):
            return found
        raise InputError(f"The event has no player called '{name}'.", self._hint(name, [p.name for p in self.players]))

    def name_of(self, typed: str) -> str:
        """The event's spelling of a typed name, which may be that of an entrant, a holder of a hand or a bidder."""
        for name in self.names:
            if as_id(name) == as_id(typed):
                return name
        raise InputError(f"The event has no player called '{typed}'.", self._hint(typed, self.names))

    def once_called(self, name: str) -> list[str]:
        """The present name of each player who had this name before he was renamed."""
        return [now for now, former in self.former_names.items() if as_id(name) in map(as_id, former)]

    def ever_called(self, name: str, among: Iterable[str]) -> list[str]:
        """The players in `among` who have this name or once had it. The player who has it now comes first."""
        known, ids = {as_id(one): one for one in among}, map(as_id, [name, *self.once_called(name)])
        return [known[id_] for id_ in dict.fromkeys(ids) if id_ in known]

    def todays_name(self, typed: str, among: Iterable[str]) -> str:
        """The present name of the only player in `among` who has or had this name, or else the name as typed."""
        found = self.ever_called(typed, among)
        return found[0] if len(found) == 1 else typed

    def about_former_name(self, name: str) -> str:
        """A sentence such as 'Ann was called Anne before.', or '' if this is nobody's former name."""
        who = self.once_called(name)
        return f"{listed(who)} {'were' if who[1:] else 'was'} called {name} before." if who else ""

    def find_hand(self, name: str) -> Hand | None:
        return hand_of(name, self.hands)

    def hand(self, name: str) -> Hand:
        if found := self.find_hand(name):
            return found
        hint = self._hint(name, [hand.player for hand in self.hands])
        way = "" if self.passes_left else Way.GIVE_NATION
        raise InputError(f"No nation has been handed out to '{name}'.", (hint, way))

    def round(self, number: int) -> Round:
        if not 0 < number <= len(self.rounds):
            raise InputError(f"That round has not been paired: the event has {counted(len(self.rounds), 'round')}.")
        return self.rounds[number - 1]

    def before(self, number: int) -> "Event":
        """The event as it stood when that round was to be paired."""
        return replace(self, rounds=self.rounds[: number - 1])

    def has_been_seated(self, name: str) -> bool:
        return any(name in round_.seated for round_ in self.rounds)

    def has_played(self, name: str) -> bool:
        return any(pairing.result and name in pairing.players for pairing in self.pairings())

    def remove_entry(self, name: str) -> None:
        """Forget the army of a player who has never been seated, and all that was noted for him as an entrant."""
        if player := self.find(name):
            self.players.remove(player)
            self.apart = [pair for pair in self.apart if player.name not in pair]
            for round_ in self.rounds:
                round_.bye_given_up = "" if round_.bye_given_up == player.name else round_.bye_given_up

    def strike_off(self, name: str) -> None:
        """Forget a player who has never been seated. With the last hand, pass and pick ends."""
        handed_out = self.hands_out
        self.remove_entry(name)
        self.hands = [hand for hand in self.hands if as_id(hand.player) != as_id(name)]
        self.bidders = [bidder for bidder in self.bidders if as_id(bidder) != as_id(name)]
        self.passes_left = self.passes_left if self.hands else 0
        self.restarts += handed_out and not self.hands_out

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for round_ in self.rounds for pairing in round_.pairings)

    def _hint(self, name: str, names: list[str]) -> str:
        everyone = f"There is {listed(names)}." if 0 < len(names) <= 20 else ""
        return self.about_former_name(name) or did_you_mean(name, names) or everyone


def hand_of(name: str, hands: Iterable[Hand]) -> Hand | None:
    wanted = as_id(name)
    return next((hand for hand in hands if as_id(hand.player) == wanted), None)


def unheld(nations: Iterable[str], hands: Iterable[Hand]) -> list[str]:
    """The nations that are in none of these hands."""
    held = {id_ for hand in hands for id_ in hand.nations}
    return [id_ for id_ in nations if id_ not in held]


def a_bid(bid: int) -> str:
    return f"a bid of {bid}" if bid else "no bid"


def a_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= LONGEST_NAME:
        raise InputError(f"A name needs 1 to {LONGEST_NAME} characters.")
    return name


def different_names(typed: Iterable[str]) -> list[str]:
    """The typed names as the event keeps them. A name that comes twice is refused."""
    names = dict[str, str]()
    for name in map(a_name, typed):
        if as_id(name) in names:
            raise InputError(f"{name} is named twice.")
        names[as_id(name)] = name
    return list(names.values())


def named_numbers(words: Iterable[str], what: str) -> dict[str, int]:
    """Each player's number, from words such as Ann=64. `what` is what errors call the number."""
    names, numbers = list[str](), list[int]()
    for word in words:
        if not (parts := re.fullmatch(r"(.+)=\s*([0-9]{1,9})\s*", word)):
            raise InputError(f"'{word}' is not NAME={what}, with a whole number of 0 or more.")
        names.append(parts[1])
        numbers.append(int(parts[2]))
    return dict(zip(different_names(names), numbers, strict=True))
