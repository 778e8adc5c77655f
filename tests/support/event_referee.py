"""An event's standings, worked out from docs/events.md. It shares no code with the package.

An event is its event.toml, as plain data, from which only the seats, the handicaps and the armies' figures are taken.
The results are those that the organiser typed, by round and pair of names.
"""

from fractions import Fraction
from typing import NamedTuple


class Typed(NamedTuple):
    losses: dict  # by name, and empty if the game was not played
    gave_up: set


def games(event):
    return [(number, game) for number, one in enumerate(event.get("rounds", []), 1) for game in one["games"]]


def key(number, game):
    return number, frozenset(game["players"])


def levels(event, game):
    """Each player's Rout Level, with the bid that he played with."""
    armies = {player["name"]: player for player in event["players"]}
    for name, bid in game.get("bids", {}).items():
        armies[name] = armies[name] | next(one for one in armies[name]["former_bids"] if one["bid"] == bid)
    return {
        name: Fraction(armies[name]["points"] * (armies[name]["ratio"] + more), 100)
        for name, more in zip(game["players"], game.get("handicaps", [0, 0]), strict=True)
    }


def outcome(level, typed):
    """For each player, 'wins', 'draws' or 'losses', and his margin."""
    other = dict(zip(level, reversed(level), strict=True))
    if not typed.losses:
        return {name: ("losses", 0) if name in typed.gave_up else ("wins", 100) for name in level}
    margin = {name: min(100, Fraction(100 * typed.losses[other[name]], int(level[other[name]]) + 1)) for name in level}
    routed = {name for name in level if typed.losses[name] > level[name]}
    if len(routed) == 2:
        share = {name: typed.losses[name] / level[name] for name in level}
        losers = {name for name in level if share[name] > share[other[name]]}
    else:
        losers = routed or typed.gave_up or {name for name in level if margin[other[name]] >= margin[name] + 10}
    return {name: ("losses" if name in losers else "wins" if losers else "draws", margin[name]) for name in level}


def scoring_byes(event):
    rounds = event.get("rounds", [])
    byes = [one["bye"] for one in rounds if one["bye"]]
    has_everyone = all(2 * len(one["games"]) + bool(one["bye"]) == len(event["players"]) for one in rounds)
    return byes if event["system"] == "swiss" or (has_everyone and len(byes) == len(set(byes))) else []


def standings(event, results):
    """Each player's rank, points, two tie-breaks, wins, draws, losses and byes."""
    record = {player["name"]: [] for player in event["players"]}
    for name in scoring_byes(event):
        record[name].append(("byes", 100, None))
    for number, game in games(event):
        if typed := results.get(key(number, game)):
            for name, (end, margin) in outcome(levels(event, game), typed).items():
                record[name].append((end, margin, *set(game["players"]) - {name}))
    worth = {"wins": 3, "draws": 1, "losses": 0, "byes": 3}
    points = {name: sum(worth[end] for end, _, _ in his) for name, his in record.items()}
    scores = {
        name: (points[name], mean([margin for _, margin, _ in his]), mean([points[foe] for _, _, foe in his if foe]))
        for name, his in record.items()
    }
    return {
        name: (
            1 + sum(score > scores[name] for score in scores.values()),
            *scores[name],
            *(sum(end == kind for end, _, _ in his) for kind in worth),
        )
        for name, his in record.items()
    }


def handicaps(event, results, number, players):
    """What two players get in that round: a point for each win behind, and 3 at most."""
    table = standings(event, {at: typed for at, typed in results.items() if at[0] < number})
    first, second = (table[name][4] * event["handicap"] for name in players)
    return [min(3, max(0, second - first)), min(3, max(0, first - second))]


def mean(numbers):
    return Fraction(sum(numbers), len(numbers) or 1)
