"""Who won a game."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from gboh.errors import InputError
from gboh.event.model import Ending, Event, Game, Result
from gboh.remedies import Way
from gboh.rules.rout import Rout
from gboh.words import listed

WINNING_LEAD = 10
FULL_MARGIN = 100
RULING = "To give the game to another, take out its losses."


def routs(event: Event, game: Game) -> list[Rout]:
    players = map(event.player, game.players)
    return [
        Rout(one.points, one.ratio).with_handicap(handicap)
        for one, handicap in zip(players, game.handicaps, strict=True)
    ]


def margins(losses: tuple[int, int], levels: list[Rout]) -> list[Fraction]:
    """The losses that each side inflicted, as a percentage of the enemy's "routs at"."""
    return [min(Fraction(FULL_MARGIN), Fraction(100 * losses[enemy], levels[enemy].routs_at)) for enemy in (1, 0)]


def find_game(event: Event, names: set[str], number: int) -> Game:
    """Only in the round named, so that a slip cannot rewrite an earlier one."""
    found = {n: game for n, round_ in enumerate(event.rounds, 1) for game in round_.games if names <= set(game.players)}
    if number not in found:
        hint = Way.NAME_ROUND.using(number=max(found)) if found else ""
        raise InputError(f"No game of {listed(sorted(names))} is paired in round {max(1, number)}.", hint)
    return found[number]


def decide(event: Event, game: Game, losses: Mapping[str, int], time: bool, conceded_by: str) -> Result:
    first, second = game.players
    if not losses:
        return Result(Ending.CONCESSION, second if conceded_by == first else first, None)
    lost, levels = (losses[first], losses[second]), routs(event, game)
    routed = [count >= level.routs_at for count, level in zip(lost, levels, strict=True)]

    def winner(lead: int | Fraction) -> str:
        return first if lead > 0 else second if lead < 0 else ""

    if any(routed):
        # If both rout, the lower share of its Rout Level wins. Cross-multiplied, the shares compare exactly.
        shares = lost[1] * levels[0].hundredths - lost[0] * levels[1].hundredths
        result = Result(Ending.ROUT, winner(shares if all(routed) else routed[1] - routed[0]), lost)
        if conceded_by and result.winner in (conceded_by, ""):
            raise InputError(
                f"By these losses the game ended in a rout that {conceded_by} did not lose.", "Check them."
            )
        return result
    if conceded_by:
        return Result(Ending.CONCESSION, second if conceded_by == first else first, lost)
    if not time:
        state = listed(
            f"{name} has lost {n} and routs at {level.routs_at}"
            for name, n, level in zip(game.players, lost, levels, strict=True)
        )
        raise InputError(f"Neither army has routed: {state}.", Way.NAME_ENDING)
    mine, theirs = margins(lost, levels)
    return Result(Ending.TIME, winner(mine - theirs) if abs(mine - theirs) >= WINNING_LEAD else "", lost)


def check_result(event: Event, game: Game) -> None:
    """That it is one which the rules of the event could give."""
    assert game.result
    ending, winner, losses = game.result.ending, game.result.winner, game.result.losses
    if ending is Ending.NO_SHOW and (winner or losses):
        raise InputError("if neither came, there is no winner and there are no losses.")
    if ending in (Ending.ROUT, Ending.CONCESSION) and not (winner or (ending is Ending.ROUT and losses)):
        raise InputError(f"a {ending} needs a winner.")
    if losses:
        loser = game.players[game.players[0] == winner] if ending is Ending.CONCESSION else ""
        right = decide(event, game, dict(zip(game.players, losses, strict=True)), True, loser)
        if right.winner != winner or (ending is Ending.ROUT and right.ending is not Ending.ROUT):
            raise InputError(f"by these losses the result is: {in_words(replace(game, result=right))}.", RULING)


def in_words(game: Game) -> str:
    result = game.result
    if result is None:
        return "not played yet"
    if result.ending is Ending.NO_SHOW:
        return "neither came, and both lose"
    how = {Ending.ROUT: "by rout", Ending.TIME: "on time", Ending.CONCESSION: "by concession"}[result.ending]
    losses = f" (losses {result.losses[0]} and {result.losses[1]})" if result.losses else ""
    return f"{f'{result.winner} wins' if result.winner else 'a draw'} {how}{losses}"


def with_handicaps(game: Game) -> list[str]:
    """The players' names."""
    return [
        name + (f" (ratio +{more})" if more else "") for name, more in zip(game.players, game.handicaps, strict=True)
    ]
