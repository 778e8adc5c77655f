"""One game: its sides, their allies and handicaps, how far it has come, and what a page tells the tracker's script.

The tracker has a tick for each counter and leader, named `SIDE/ARMY/ID/NUMBER`.
"""

from collections import Counter as Tally
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import cycle
from string import ascii_uppercase
from typing import NamedTuple

from gboh.documents.stored import LOSSES, Progress, new_id
from gboh.engine.check import Verdict
from gboh.engine.names import counted_names, find_counter
from gboh.errors import PLAIN, ImpossibleError, InputError, Note, Way, Wording
from gboh.in_force.fingerprints import digest, list_fingerprint, rules_fingerprint, same_lists
from gboh.rules.nation import unlike
from gboh.rules.rout import joint_level, level_text, loss_weights, routs_at
from gboh.sheets.roster.model import CounterRow, LeaderRow, Roster, roster
from gboh.words import listed

# Each army of a side, with the name of its file if it has one.
Armies = Sequence[tuple[Verdict, str]]


@dataclass(frozen=True)
class Side:
    name: str
    armies: Sequence[Verdict]  # more than one in a team game
    handicap: int = 0  # added to the Rout Ratio
    ally_names: Sequence[str] = ()  # the name of each army, in a team game

    @property
    def names(self) -> Sequence[str]:
        return self.ally_names or [self.name]

    @property
    def hundredths(self) -> int | None:
        """The side's Rout Level in hundredths, or None if any of its armies has none."""
        return joint_level((army.rout for army in self.armies), self.handicap)

    @property
    def routs_at(self) -> int | None:
        return None if self.hundredths is None else routs_at(self.hundredths)

    @property
    def level(self) -> str:
        if self.hundredths is None:
            return "no Rout Level, since the spending is too far from the limit."
        return f"ROUTS AT {self.routs_at} ({self.exact_level})"

    @property
    def exact_level(self) -> str:
        if self.hundredths is None:
            return "The spending is too far from the limit."
        handicap = f", with a handicap of {self.handicap}" if self.handicap else ""
        return f"Rout Level {level_text(self.hundredths)}{handicap}"

    @cached_property
    def rosters(self) -> list[Roster]:
        return [roster(army) for army in self.armies]


class Seat(NamedTuple):
    """Where an army stands in a game."""

    side: int
    army: int  # within the side

    @property
    def prefix(self) -> str:
        """What the names of this army's ticks begin with."""
        return f"{self.side}/{self.army}/"

    def own(self, ticks: Iterable[str]) -> list[str]:
        """Pick this army's ticks, and take the prefix off them."""
        return [tick.removeprefix(self.prefix) for tick in ticks if tick.startswith(self.prefix)]


@dataclass(frozen=True)
class Game:
    sides: tuple[Side, Side]
    table: str = ""  # its title, if it is a game of an event
    id: str = ""  # Only the app gives one. Each file that a command writes is a game of its own.
    progress: Progress = field(default_factory=lambda: Progress([]))
    is_under_way: bool = False  # in the app

    @property
    def title(self) -> str:
        return self.table or f"{self.sides[0].name} against {self.sides[1].name}"

    @cached_property
    def colours(self) -> list[str]:
        return colours(self.sides)

    @property
    def is_mirror(self) -> bool:
        """Whether a nation fights on both sides."""
        first, second = ({one.army.nation.id for one in side.armies} for side in self.sides)
        return bool(first & second)

    @property
    def seats(self) -> list[Seat]:
        return [Seat(side, army) for side in range(2) for army in range(len(self.sides[side].armies))]

    def name_at(self, seat: Seat) -> str:
        return self.sides[seat.side].names[seat.army]

    def roster_at(self, seat: Seat, wording: Wording = PLAIN, purchase_order: bool = True) -> Roster:
        """Make a player's roster, with the level at which his whole side routs."""
        side = self.sides[seat.side]
        allies = [army for army in range(len(side.armies)) if army != seat.army]
        own = roster(side.armies[seat.army], wording, side.handicap, purchase_order, [side.armies[n] for n in allies])
        aid = [side.names[n] for n in allies] + [f"a handicap of {side.handicap}"] * bool(side.handicap)
        with_aid = f", with {listed(aid)}," if aid else ""
        fixture = f"{self.name_at(seat)}{with_aid} against {self.sides[1 - seat.side].name}"
        lost = {row.piece.id: self.number_lost(seat, row) for row in own.rows}
        others = self.losses(seat.side) - sum(row.loss * lost[row.piece.id] for row in own.rows)
        return replace(own, fixture=fixture, colour=self.colours[seat.side], lost=lost, other_losses=others)

    def rows(self, side: int) -> Iterator[tuple[Seat, CounterRow | LeaderRow]]:
        for army, one in enumerate(self.sides[side].rosters):
            yield from ((Seat(side, army), row) for row in one.rows)

    def points(self, side: int) -> dict[str, int]:
        """Give what each of a side's counters and leaders adds to its losses, by its tick less the number."""
        return {seat.prefix + row.piece.id: row.loss for seat, row in self.rows(side)}

    @cached_property
    def _off_the_map(self) -> Tally[str]:
        return Tally(tick.rpartition("/")[0] for tick in self.progress.off_the_map)

    def number_lost(self, seat: Seat, row: CounterRow | LeaderRow) -> int:
        """Count how many counters of a row are off the map."""
        return self._off_the_map[seat.prefix + row.piece.id]

    def worth(self, side: int, ticks: Iterable[str]) -> int:
        points = self.points(side)
        return sum(points.get(tick.rpartition("/")[0], 0) for tick in set(ticks))

    def losses(self, side: int) -> int:
        return self.worth(side, self.progress.lost)

    @property
    def state(self) -> str:
        """How far the game has come, in words that stay true on a sheet that is saved or printed."""
        first, second = (f"{side.name} had lost {self.losses(n)}" for n, side in enumerate(self.sides))
        is_over = self.progress.over and any(map(self.has_passed_its_level, range(2)))  # A handicap may save a side.
        return f"{'after' if is_over else 'in'} turn {self.progress.turn}, {first} and {second}"

    def has_passed_its_level(self, side: int) -> bool:
        routs_at = self.sides[side].routs_at
        return routs_at is not None and self.losses(side) >= routs_at


Seated = tuple[Game, Seat]


def two_sides(first: Armies, second: Armies, handicaps: tuple[int, int] = (0, 0)) -> tuple[Side, Side]:
    """Make both sides, with no two armies of one name. A handicap is so many points more of Rout Ratio."""
    names = _names([*first, *second])
    return side_of(first, handicaps[0], names[: len(first)]), side_of(second, handicaps[1], names[len(first) :])


def side_of(armies: Armies, handicap: int = 0, names: Sequence[str] = ()) -> Side:
    names = names or _names(armies)
    side = Side(listed(names), [verdict for verdict, _ in armies], handicap, names)
    _refuse_shared_leaders(side)
    return side


def colours(sides: Sequence[Side]) -> list[str]:
    """Give each side its first nation's colour. The second takes another if the two could be mistaken."""
    first, *others = (side.armies[0].army.nation.look.shade for side in sides)
    return [first, *(unlike(first, other) for other in others)]


def different_terms(sides: tuple[Side, Side]) -> list[str]:
    """Warn if the armies were not all bought on the same terms."""
    terms = [army.terms for side in sides for army in side.armies]
    lists = {(one.nation.id, same_lists(list_fingerprint(one.nation))[0]) for one in terms}
    differ = {
        "under different rules": len({rules_fingerprint(replace(one.rules, nations=())) for one in terms}) > 1,
        "for games of different sizes": len({one.size for one in terms}) > 1 and len({one.limit for one in terms}) > 1,
        "from different versions of one list": len(lists) > len(dict(lists)),
    }
    return [f"Warning: these armies were bought {how}." for how, is_so in differ.items() if is_so]


def _names(armies: Armies) -> list[str]:
    """Name each army by its player, or else its commander. Namesakes add the first thing that tells them apart."""
    known_by = [
        [army.player, army.commander, army.name, file, army.nation.name]
        for army, file in ((verdict.army, file) for verdict, file in armies)
    ]
    plain = [next(filter(None, one)) for one in known_by]
    names = list(plain)
    for name in set(plain):
        if len(namesakes := [n for n, other in enumerate(plain) if other == name]) > 1:
            features = zip(*(known_by[n] for n in namesakes), strict=True)
            apart = next((one for one in features if len({*one} - {"", name}) == len(one)), ascii_uppercase)
            for n, feature in zip(namesakes, cycle(apart)):
                names[n] = f"{name} ({feature})"
    return names


def _refuse_shared_leaders(side: Side) -> None:
    """Refuse allies who field the same person. A leader with a Max over 1 is an office, such as tribune."""
    named = [{row.piece.person: row.piece.name for row in one.leaders if row.piece.max == 1} for one in side.rosters]
    persons = Tally(person for army in named for person in army)
    if twice := {name for army in named for person, name in army.items() if persons[person] > 1}:
        raise ImpossibleError(
            f"no leader serves twice on a side, and the allies share {listed(sorted(twice))}.", place=side.name
        )


@dataclass(frozen=True)
class Losses:
    roster: Roster
    lost: Mapping[str, int]
    routs_at: int
    warnings: list[Note]

    @property
    def total(self) -> int:
        return sum(row.loss * self.lost.get(row.piece.id, 0) for row in self.roster.rows)

    @property
    def left(self) -> int:
        """How many more Rout Points the army can lose, or 0 once it has routed."""
        return max(0, self.routs_at - self.total)


def add_up_losses(verdict: Verdict, typed: Sequence[str], name: str, handicap: int = 0) -> Losses:
    """Add up the counters and leaders that are `typed` as lost. `name` is what errors call the army."""
    own, nation = roster(verdict, handicap=handicap), verdict.army.nation
    fielded, lost = Tally({row.piece.id: row.number for row in own.rows}), Tally[str]()
    for count, counter in counted_names(typed):
        lost[find_counter(counter, nation, fielded)] += count
    for id_ in lost - fielded:
        raise InputError(f"{name} fields {fielded[id_]} × {nation.name_of(id_)}, so it cannot lose {lost[id_]}.")
    if own.rout is None:
        raise ImpossibleError(f"{name} has no Rout Level: {own.ratio_sum}", "Finish the army first.")
    warnings = [] if verdict.legal else [Note(f"The army is {verdict.status}.", Way.SEE_REASONS)]
    return Losses(own, lost, own.rout.routs_at, warnings)


class TrackedSide(NamedTuple):
    """What one side's losses are added up from."""

    points: Mapping[str, int]  # by tick, less its number
    routs_at: int | None
    weight: int = 0  # of each point, if both sides rout


class Tracking(NamedTuple):
    """What a page tells the tracker's script. A file stores its losses under the key, its id and its path.

    The key alone finds the games that it may ask the player about: those of a file that was moved or replaced.
    """

    key: str
    sides: Sequence[TrackedSide]
    start: Mapping[str, object] | None = None  # how far the game had come, in a file that is saved from the app
    file: str = ""  # its id, which is new each time that it is written

    def to_json(self) -> dict[str, object]:
        return self._asdict() | {"sides": [side._asdict() for side in self.sides]}


def in_the_app(game: Game) -> Tracking:
    """Track a game in the app, where all the pages about one game share its losses."""
    weights = loss_weights(*(side.hundredths or 0 for side in game.sides))
    tallies = [TrackedSide(game.points(n), side.routs_at, weights[n]) for n, side in enumerate(game.sides)]
    return Tracking(LOSSES.key + game.id, tallies)


def in_a_match_file(game: Game) -> Tracking:
    """Track a game in its match sheet. The key has 0 for each handicap, so a sheet with another can carry on."""
    armies = [[0, *(army.fingerprint for army in side.armies)] for side in game.sides]
    key = LOSSES.key + (game.id or digest([game.title, armies]))
    return Tracking(key, in_the_app(game).sides, asdict(game.progress) if game.id else None, new_id())


def in_a_roster_file(roster: Roster, seated: Seated | None = None) -> Tracking:
    """Track an army in its roster. That has ticks for one army, so its allies' losses are a single figure."""
    army, start = roster.verdict.army, None
    key = f"{LOSSES.key}roster-{digest([roster.verdict.fingerprint, army.name, army.player])}"
    if seated and seated[0].id:
        game, seat = seated
        own = {"lost": seat.own(game.progress.lost), "routed": seat.own(game.progress.routed)}
        allies = game.worth(seat.side, (tick for tick in game.progress.lost if not tick.startswith(seat.prefix)))
        key, start = key + game.id, {**own, "allies": allies}
    return Tracking(
        key, [TrackedSide({row.piece.id: row.loss for row in roster.rows}, roster.routs_at)], start, new_id()
    )
