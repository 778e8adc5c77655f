"""The table: points, then margin, then opponents' points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from gboh.event.model import Event, Player
from gboh.event.results import in_words, margins, routs
from gboh.render.document import Block, Cell, Document, Heading, Table, Text

WIN, DRAW = 3, 1


@dataclass
class Standing:
    player: Player
    rank: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    margins: list[Fraction] = field(default_factory=list)
    opponents: list[str] = field(default_factory=list)
    opponents_points: int = 0

    @property
    def points(self) -> int:
        return WIN * (self.wins + self.byes) + DRAW * self.draws

    @property
    def margin(self) -> Fraction:
        return _mean(self.margins)

    @property
    def score(self) -> tuple[int, Fraction, int]:
        return self.points, self.margin, self.opponents_points

    def to_json(self) -> dict[str, object]:
        player = self.player
        counts = {
            key: getattr(self, key) for key in ("rank", "points", "wins", "draws", "losses", "byes", "opponents_points")
        }
        return {
            "player": player.name,
            **counts,
            "margin": round(float(self.margin), 2),
            "nation": player.nation,
            "dropped": player.dropped,
        }


def _mean(values: list[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / max(1, len(values))


def standings(event: Event) -> list[Standing]:
    """Players who are level on all three share a rank."""
    table = {player.name: Standing(player) for player in event.players}
    for round_ in event.rounds:
        if round_.bye:
            table[round_.bye].byes += 1
    for game in event.games():
        if result := game.result:
            inflicted = margins(result.losses, routs(event, game)) if result.losses else None
            for side, name in enumerate(game.players):
                row = table[name]
                row.opponents.append(game.players[1 - side])
                row.margins += [inflicted[side]] if inflicted else []
                row.wins += result.winner == name
                row.draws += not result.winner
                row.losses += result.winner not in (name, "")
    for row in table.values():
        row.opponents_points = sum(table[name].points for name in row.opponents)
    rows = sorted(
        sorted(table.values(), key=lambda row: row.player.name.casefold()), key=lambda row: row.score, reverse=True
    )
    for place, row in enumerate(rows):
        row.rank = rows[place - 1].rank if place and rows[place - 1].score == row.score else place + 1
    return rows


def standings_document(event: Event, nation_names: Mapping[str, str]) -> Document:
    table = standings(event)
    rows: list[list[Cell]] = [
        [row.rank, row.player.name + " (dropped)" * row.player.dropped, nation_names[row.player.nation]]
        for row in table
    ]
    for cells, row in zip(rows, table, strict=True):
        cells += [
            row.points,
            round(float(row.margin), 1),
            row.opponents_points,
            row.wins,
            row.draws,
            row.losses,
            row.byes,
        ]
    blocks: list[Block] = [
        Table(["#", "Player", "Nation", "Points", "Margin", "Opp", "W", "D", "L", "Bye"], rows, (0, 1, 2))
    ]
    blocks.append(
        Text("3 points for a win or a bye, 1 for a draw. Ties go by margin, then by opponents' points (Opp).", "quiet")
    )

    by_nation: list[list[Cell]] = []
    for id_ in dict.fromkeys(row.player.nation for row in table):
        same = [row for row in table if row.player.nation == id_]
        counts = [sum(getattr(row, key) for row in same) for key in ("wins", "draws", "losses")]
        by_nation.append(
            [nation_names[id_], len(same), *counts, round(float(_mean([m for row in same for m in row.margins])), 1)]
        )
    blocks += [Heading("Results by nation"), Table(["Nation", "Players", "Won", "Drawn", "Lost", "Margin"], by_nation)]

    games: list[list[Cell]] = []
    for number, round_ in enumerate(event.rounds, 1):
        games += [[number, " v ".join(game.players), in_words(game)] for game in round_.games]
        games += [[number, round_.bye, "bye"]] if round_.bye else []
    if games:
        blocks += [Heading("Games"), Table(["Round", "Players", "Result"], games, (0, 1, 2))]
    return Document(f"{event.name}: standings", blocks)
