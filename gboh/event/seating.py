"""Who sits where in a round: changes by hand, and what the organiser should know of a table."""

from collections.abc import Mapping

from gboh.errors import InputError
from gboh.event.model import Event, Game, Round
from gboh.event.records import Records
from gboh.event.standings import standings
from gboh.remedies import Way
from gboh.words import listed

MOST_LEAGUE_HANDICAP = 3
MOST_NAMED = 4  # of the counters that two armies both need


def wins_of(event: Event) -> dict[str, int]:
    return {row.player.name: row.wins for row in standings(event)}


def new_game(event: Event, first: str, second: str, wins: Mapping[str, int]) -> Game:
    """With the league's handicap, by the `wins` before its round."""
    lead = max(-MOST_LEAGUE_HANDICAP, min(MOST_LEAGUE_HANDICAP, wins[first] - wins[second])) * event.handicap
    return Game((first, second), (max(0, -lead), max(0, lead)))


def swap(event: Event, one: str, other: str) -> None:
    """In the latest round, each takes the other's place: a game, the bye, or neither."""
    round_, places = _latest(event, one, other), {one: other, other: one}
    if not {one, other} & {*round_.seated}:
        raise InputError(f"Neither {one} nor {other} has a place in round {len(event.rounds)}.")
    wins = wins_of(event.before(len(event.rounds)))
    for table, game in enumerate(round_.games):
        if places.keys() & game.players:
            first, second = (places.get(name, name) for name in game.players)
            round_.games[table] = new_game(event, first, second, wins)
    round_.bye = places.get(round_.bye, round_.bye)
    _settle(event, one, other)


def fix(event: Event, one: str, other: str) -> None:
    """In the latest round these two meet, and those whom they leave take each other's places."""
    round_ = _latest(event, one, other)
    if (game := round_.game_of(one)) is round_.game_of(other) and game:
        raise InputError(f"{one} and {other} meet already.")
    for stays, moves in ((one, other), (other, one)):
        if game := round_.game_of(stays):
            swap(event, moves, game.players[game.players[0] == stays])
            return
    round_.games.append(new_game(event, one, other, wins_of(event.before(len(event.rounds)))))
    round_.bye = "" if round_.bye in (one, other) else round_.bye
    _settle(event, one, other)


def idle(event: Event, number: int) -> list[str]:
    """Those who have neither a game nor the bye."""
    seated = set(event.round(number).seated)
    return [player.name for player in event.players if not player.dropped and player.name not in seated]


def remarks(records: Records, number: int) -> list[str]:
    """All that pairing tries to avoid, and this round has."""
    event, lines = records.event, list[str]()
    round_, earlier = event.round(number), event.before(number)
    met = {frozenset(game.players) for game in earlier.games()}
    for table, game in enumerate(round_.games, 1):
        who, shared = f"Table {table}: {listed(game.players)}", records.clash(*game.players)
        named = [*shared[:MOST_NAMED], *["more"] * (len(shared) > MOST_NAMED)]
        lines += filter(None, map(records.misstated, game.players))
        lines += [f"{who} have met before."] * (frozenset(game.players) in met)
        lines += [f"{who} were to be kept apart."] * (sorted(game.players) in event.apart)
        lines += [f"{who} both field {listed(named)}, so they need a second box or stand-ins."] * bool(shared)
    had_one = round_.bye and any(one.bye == round_.bye for one in earlier.rounds)
    return lines + [f"{round_.bye} has had a bye before."] * bool(had_one)


def _latest(event: Event, one: str, other: str) -> Round:
    round_ = event.round(len(event.rounds))
    if one == other:
        raise InputError(f"{one} is named twice.")
    for name in (one, other):
        if (game := round_.game_of(name)) and game.result:
            raise InputError(f"The game of {listed(game.players)} has a result.", Way.CLEAR_RESULT)
    return round_


def _settle(event: Event, *names: str) -> None:
    """One who is given a place no longer sits out. One who has dropped out can only give up his."""
    round_ = event.rounds[-1]
    for player in map(event.player, names):
        if player.dropped and round_.bye == player.name:
            round_.bye = ""
        if player.name in round_.seated:
            if player.dropped:
                raise InputError(f"{player.name} has dropped out.", Way.UNDO_DROP)
            player.sits_out = [number for number in player.sits_out if number != len(event.rounds)]
