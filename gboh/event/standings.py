"""The table: points, then margin, then opponents' points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from gboh.event.model import Ending, Event, Pairing, Player, TieBreak
from gboh.event.results import FULL_MARGIN, margins, routs

WIN, DRAW = 3, 1
MOST_LEAGUE_HANDICAP = 3


@dataclass
class Standing:
    player: Player
    tie_break: TieBreak
    rank: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    margins: list[Fraction] = field(default_factory=list)  # of the games that he played
    unplayed: list[Fraction] = field(default_factory=list)  # what his byes and the other games count as
    opponents: list[str] = field(default_factory=list)
    opponents_points: int = 0

    @property
    def points(self) -> int:
        return WIN * (self.wins + self.byes) + DRAW * self.draws

    @property
    def margin(self) -> Fraction:
        return mean(self.margins)

    @property
    def score(self) -> tuple[int, Fraction, Fraction]:
        """The points, and the two tie-breaks."""
        if self.tie_break is TieBreak.TOTAL:
            return self.points, self.margin, Fraction(self.opponents_points)
        return (
            self.points,
            mean(self.margins + self.unplayed),
            Fraction(self.opponents_points, len(self.opponents) or 1),
        )

    def to_json(self) -> dict[str, object]:
        player = self.player
        counts = {
            key: getattr(self, key) for key in ("rank", "points", "wins", "draws", "losses", "byes", "opponents_points")
        }
        return {
            "player": player.name,
            **counts,
            "margin": round(float(self.margin), 2),
            "tie_breaks": [round(float(value), 2) for value in self.score[1:]],
            "nation": player.nation,
            "dropped": player.dropped,
        }


def mean(values: list[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / max(1, len(values))


def standings(event: Event) -> list[Standing]:
    """The table, from the top. Players who are level on points and both tie-breaks share a rank."""
    table = {player.name: Standing(player, event.tie_break) for player in event.players}
    for round_ in event.rounds if event.byes_score else ():
        if round_.bye:
            table[round_.bye].byes += 1
            table[round_.bye].unplayed.append(Fraction(FULL_MARGIN))
    for pairing in event.pairings():
        if result := pairing.result:
            inflicted = margins(result.losses, routs(event, pairing)) if result.losses else None
            for side, name in enumerate(pairing.players):
                row = table[name]
                row.opponents.append(pairing.opponent_of(name))
                row.margins += [inflicted[side]] if inflicted else []
                row.unplayed += [] if inflicted else [Fraction(FULL_MARGIN * (result.winner == name))]
                is_draw = not result.winner and result.ending is not Ending.NO_SHOW
                row.wins += result.winner == name
                row.draws += is_draw
                row.losses += result.winner != name and not is_draw
    for row in table.values():
        row.opponents_points = sum(table[name].points for name in row.opponents)
    rows = sorted(
        sorted(table.values(), key=lambda row: row.player.name.casefold()), key=lambda row: row.score, reverse=True
    )
    for place, row in enumerate(rows):
        row.rank = rows[place - 1].rank if place and rows[place - 1].score == row.score else place + 1
    return rows


def wins_of(event: Event) -> dict[str, int]:
    return {row.player.name: row.wins for row in standings(event)}


def new_pairing(event: Event, first: str, second: str, wins: Mapping[str, int]) -> Pairing:
    """A pairing of two players, with the league's handicap for their `wins` before its round."""
    lead = max(-MOST_LEAGUE_HANDICAP, min(MOST_LEAGUE_HANDICAP, wins[first] - wins[second])) * event.handicap
    return Pairing((first, second), (max(0, -lead), max(0, lead)))
