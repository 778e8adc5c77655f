"""What a page tells the tracker's script: where the losses are kept, and what each box is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from gboh.in_force.fingerprints import digest
from gboh.notation.stored import LOSSES, new_id
from gboh.reports.game import Game, Seated
from gboh.reports.roster import Roster
from gboh.rules.rout import loss_weights


class Tally(NamedTuple):
    """What one side's losses are added up from."""

    points: Mapping[str, int]  # by box, less its number
    routs_at: int | None
    weight: int = 0  # of each point, if both sides rout


class Tracking(NamedTuple):
    """Each file has losses of its own, under the key, its id and its path.

    The key alone finds the games that it may ask the player about: those of a file that was moved or replaced.
    """

    key: str
    sides: Sequence[Tally]
    start: Mapping[str, object] | None = None  # how far the game had come, in a file that is saved from the app
    file: str = ""  # its id, which is new each time that it is written

    def to_json(self) -> dict[str, object]:
        return self._asdict() | {"sides": [side._asdict() for side in self.sides]}


def in_the_app(game: Game) -> Tracking:
    """All the app's pages about one game have the same losses."""
    weights = loss_weights(*(side.hundredths or 0 for side in game.sides))
    tallies = [Tally(game.points(n), side.routs_at, weights[n]) for n, side in enumerate(game.sides)]
    return Tracking(LOSSES.key + game.id, tallies)


def in_a_match_file(game: Game) -> Tracking:
    """The key has 0 for each handicap, so that a sheet which is written again with another can ask to carry on."""
    armies = [[0, *(army.fingerprint for army in side.armies)] for side in game.sides]
    key = LOSSES.key + (game.id or digest([game.title, armies]))
    return Tracking(key, in_the_app(game).sides, asdict(game.progress) if game.id else None, new_id())


def in_a_roster_file(roster: Roster, seated: Seated | None = None) -> Tracking:
    """It has boxes for one army, so what its allies have lost is a single figure."""
    army, start = roster.verdict.army, None
    key = f"{LOSSES.key}roster-{digest([roster.verdict.fingerprint, army.name, army.player])}"
    if seated and seated[0].id:
        game, seat = seated
        own = {"lost": seat.own(game.progress.lost), "routed": seat.own(game.progress.routed)}
        allies = game.worth(seat.side, (box for box in game.progress.lost if not box.startswith(seat.prefix)))
        key, start = key + game.id, {**own, "allies": allies}
    return Tracking(key, [Tally({row.piece.id: row.loss for row in roster.rows}, roster.routs_at)], start, new_id())
