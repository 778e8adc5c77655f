"""Who won a game."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from gboh.errors import InputError
from gboh.event.model import Ending, Event, Pairing, Result, a_bid
from gboh.remedies import Way
from gboh.rules.rout import Rout, loss_weights
from gboh.words import listed

WINNING_LEAD = 10
FULL_MARGIN = 100
RULING = "To give the game to another, take out its losses."


def routs(event: Event, pairing: Pairing) -> list[Rout]:
    def rout(name: str, handicap: int) -> Rout:
        player = event.player(name)
        ratio = player.former_bids[pairing.bids[name]] if name in pairing.bids else player.ratio
        return Rout(player.points, ratio).with_handicap(handicap)

    return list(map(rout, pairing.players, pairing.handicaps))


def margins(losses: tuple[int, int], levels: list[Rout]) -> list[Fraction]:
    """The losses that each side inflicted, as a percentage of the enemy's "routs at"."""
    return [min(Fraction(FULL_MARGIN), Fraction(100 * losses[enemy], levels[enemy].routs_at)) for enemy in (1, 0)]


def find_pairing(event: Event, names: set[str], number: int) -> Pairing:
    """The pairing of these players in that round and no other, so that a slip cannot rewrite an earlier one."""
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
                f"By these losses the game ended in a rout that {conceded_by} did not lose.", "Check them."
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
