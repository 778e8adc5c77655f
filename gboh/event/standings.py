"""Who won a game, and the table that follows: points, then margin, then opponents' points."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gboh.errors import InputError, Way
from gboh.event.model import Ending, Event, Pairing, Player, Result, Scoring, a_bid
from gboh.rules.rout import Rout, loss_weights
from gboh.words import listed

WINNING_LEAD = 10
FULL_MARGIN = 100
RULING = "To name another winner, delete the game's losses."
WIN, DRAW = 3, 1
MOST_LEAGUE_HANDICAP = 3


def routs(event: Event, pairing: Pairing) -> list[Rout]:
    """The two players' Rout Levels at a table, with their handicaps and the bids that they played with."""

    def rout(name: str, handicap: int) -> Rout:
        player = event.player(name)
        ratio = player.former_bids[pairing.bids[name]] if name in pairing.bids else player.ratio
        return Rout(player.points, ratio).with_handicap(handicap)

    return list(map(rout, pairing.players, pairing.handicaps))


def margins(losses: tuple[int, int], levels: list[Rout]) -> list[Fraction]:
    """The losses that each side inflicted, as a percentage of the enemy's "routs at"."""
    return [min(Fraction(FULL_MARGIN), Fraction(100 * losses[enemy], levels[enemy].routs_at)) for enemy in (1, 0)]


def find_pairing(event: Event, names: set[str], number: int) -> Pairing:
    """The pairing of these players in this very round, so that a slip cannot rewrite an earlier round."""
    found = {
        n: pairing
        for n, round_ in enumerate(event.rounds, 1)
        for pairing in round_.pairings
        if names <= set(pairing.players)
    }
    if number not in found:
        hint = Way.NAME_ROUND.using(number=max(found)) if found else ""
        raise InputError(f"No game of {listed(sorted(names))} is paired in round {max(1, number)}.", hint)
    return found[number]


def decide(event: Event, pairing: Pairing, losses: Mapping[str, int], time: bool, conceded_by: str) -> Result:
    """Work out a game's result from each player's losses, or from who conceded."""
    first, second = pairing.players
    if not losses:
        return Result(Ending.CONCESSION, pairing.opponent_of(conceded_by), None)
    lost, levels = (losses[first], losses[second]), routs(event, pairing)
    routed = [count >= level.routs_at for count, level in zip(lost, levels, strict=True)]

    def winner(lead: int | Fraction) -> str:
        return first if lead > 0 else second if lead < 0 else ""

    if any(routed):
        weights = loss_weights(levels[0].hundredths, levels[1].hundredths)
        shares = lost[1] * weights[1] - lost[0] * weights[0]
        result = Result(Ending.ROUT, winner(shares if all(routed) else routed[1] - routed[0]), lost)
        if conceded_by and result.winner in (conceded_by, ""):
            raise InputError(
                f"By these losses the opponent of {conceded_by} routed, so there is nothing to concede.", "Check them."
            )
        return result
    if conceded_by:
        return Result(Ending.CONCESSION, pairing.opponent_of(conceded_by), lost)
    if not time:
        state = listed(
            f"{name} has lost {n} and routs at {level.routs_at}"
            for name, n, level in zip(pairing.players, lost, levels, strict=True)
        )
        raise InputError(f"Neither army has routed: {state}.", Way.NAME_ENDING)
    mine, theirs = margins(lost, levels)
    return Result(Ending.TIME, winner(mine - theirs) if abs(mine - theirs) >= WINNING_LEAD else "", lost)


def check_result(event: Event, pairing: Pairing) -> None:
    """Refuse a result that the rules of the event could not give."""
    assert pairing.result
    ending, winner, losses = pairing.result.ending, pairing.result.winner, pairing.result.losses
    if ending is Ending.NO_SHOW and (winner or losses):
        raise InputError("if neither came, there is no winner and there are no losses.")
    if ending in (Ending.ROUT, Ending.CONCESSION) and not (winner or (ending is Ending.ROUT and losses)):
        raise InputError(f"a {ending} needs a winner.")
    if losses:
        loser = pairing.opponent_of(winner) if ending is Ending.CONCESSION else ""
        right = decide(event, pairing, dict(zip(pairing.players, losses, strict=True)), True, loser)
        if right.winner != winner or (ending is Ending.ROUT and right.ending is not Ending.ROUT):
            raise InputError(f"by these losses the result is: {in_words(replace(pairing, result=right))}.", RULING)


def in_words(pairing: Pairing) -> str:
    result = pairing.result
    if result is None:
        return "not played yet"
    if result.ending is Ending.NO_SHOW:
        return "neither came, and both lose"
    how = {Ending.ROUT: "by rout", Ending.TIME: "on time", Ending.CONCESSION: "by concession"}[result.ending]
    losses = f" (losses {result.losses[0]} and {result.losses[1]})" if result.losses else ""
    return f"{f'{result.winner} wins' if result.winner else 'a draw'} {how}{losses}"


def with_handicaps(pairing: Pairing) -> list[str]:
    """The two players' names, each with any handicap that he has, and any former bid that he played with."""

    def labelled(name: str, handicap: int) -> str:
        terms = [f"ratio +{handicap}"] if handicap else []
        terms += [f"played with {a_bid(pairing.bids[name])}"] if name in pairing.bids else []
        return f"{name} ({', '.join(terms)})" if terms else name

    return list(map(labelled, pairing.players, pairing.handicaps))


@dataclass
class Standing:
    player: Player
    scoring: Scoring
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
    def score(self) -> tuple[int, Fraction, float]:
        """The player's points and his two tie-breaks, in the order in which they rank him."""
        if not self.scoring.averages:
            return self.points, self.margin, self.opponents_points
        return self.points, mean(self.margins + self.unplayed), self.opponents_points / (len(self.opponents) or 1)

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
    table = {player.name: Standing(player, event.scoring) for player in event.players}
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
    rows = sorted(table.values(), key=lambda row: row.player.name.casefold())
    rows.sort(key=lambda row: row.score, reverse=True)
    for place, row in enumerate(rows):
        row.rank = rows[place - 1].rank if place and rows[place - 1].score == row.score else place + 1
    return rows


def wins_of(event: Event) -> dict[str, int]:
    return {row.player.name: row.wins for row in standings(event)}


def new_pairing(event: Event, first: str, second: str, wins: Mapping[str, int]) -> Pairing:
    """A pairing of two players, with the league's handicap for their `wins` before its round."""
    lead = max(-MOST_LEAGUE_HANDICAP, min(MOST_LEAGUE_HANDICAP, wins[first] - wins[second])) * event.handicap
    return Pairing((first, second), (max(0, -lead), max(0, lead)))
