"""Pairing a round, as a matching problem: pairing greedily from the top runs into dead ends."""

from collections import Counter as Tally
from collections.abc import Mapping
from itertools import combinations

import networkx

from gboh.errors import InputError
from gboh.event.model import Event, Game, Round, System
from gboh.event.standings import standings
from gboh.words import listed

BYE = ""  # the extra player that makes an odd field even
MOST_HANDICAP = 3
NEIGHBOURS = 16

Pair = frozenset[str]


def next_round(event: Event) -> Round:
    if missing := [" v ".join(game.players) for game in event.games() if game.result is None]:
        raise InputError(f"Round {len(event.rounds)} still lacks the result of {listed(missing)}.")
    if event.planned_rounds and len(event.rounds) >= event.planned_rounds:
        raise InputError(f"All {event.planned_rounds} rounds have been played.")
    table = {row.player.name: row for row in standings(event)}
    names = sorted(name for name, row in table.items() if not row.player.dropped)
    if len(names) < 2:
        raise InputError(f"A round needs two players, and the event has {len(names)}.")
    met = Tally(Pair(game.players) for game in event.games()) + Tally(Pair((r.bye, BYE)) for r in event.rounds if r.bye)
    event.dice(f"round {len(event.rounds)}").shuffle(names)
    names.sort(key=lambda name: table[name].score, reverse=True)
    if event.system is System.SWISS:
        more_to_come = len(event.rounds) + 1 != event.planned_rounds
        pairs = _swiss(names, {name: table[name].points for name in names}, met, more_to_come)
    else:
        pairs = _round_robin(event, names, met)

    round_, place = Round([]), {name: n for n, name in enumerate([*names, BYE])}
    for first, second in sorted(
        (sorted(pair, key=place.__getitem__) for pair in pairs), key=lambda pair: place[pair[0]]
    ):
        if second == BYE:
            round_.bye = first
            continue
        lead = max(-MOST_HANDICAP, min(MOST_HANDICAP, table[first].wins - table[second].wins)) * event.handicap
        round_.games.append(Game((first, second), (max(0, -lead), max(0, lead))))
    return round_


def _swiss(names: list[str], points: Mapping[str, int], met: Tally[Pair], more_to_come: bool) -> list[Pair]:
    """Fewest rematches and second byes first, then the closest points, then the closest ranks."""
    field = [*names, BYE] if len(names) % 2 else names
    score = {**points, BYE: min(points.values())}
    size = len(field)
    repeat = size**3 * (max(points.values()) + 2) ** 2  # outweighs all else together
    costs, near = {}, {}
    for (n, one), (m, other) in combinations(enumerate(field), 2):
        pair = Pair((one, other))
        costs[pair] = met[pair] * repeat + (score[one] - score[other]) ** 2 * size**2 + (m - n) * (1 + (other == BYE))
        if m - n <= NEIGHBOURS and not met[pair]:
            near[pair] = costs[pair]
    # Near neighbours in the table nearly always do, and are matched many times faster than the whole field.
    pairs = _matching(near, field)
    if 2 * len(pairs) < size:
        pairs = _matching(costs, field)
    fresh = {pair: cost for pair, cost in costs.items() if not met[pair]}

    def leaves_a_way(chosen: list[Pair]) -> bool:
        return 2 * len(_matching({pair: 0 for pair in fresh if pair not in chosen}, field)) == size

    # While everyone has half the field still to meet, the round after this can always be paired afresh.
    still_to_meet = Tally(name for pair in fresh for name in pair)
    fewest = min(still_to_meet[name] for name in field)
    if more_to_come and 1 < fewest <= size // 2 and not leaves_a_way(pairs):
        for avoided in reversed(pairs):
            other_way = _matching({pair: cost for pair, cost in fresh.items() if pair != avoided}, field)
            if 2 * len(other_way) == size and leaves_a_way(other_way):
                return other_way
    return pairs


def _round_robin(event: Event, names: list[str], met: Tally[Pair]) -> list[Pair]:
    """The circle method. Once a player has dropped out, as many of the remaining games as fit."""
    to_play = [pair for pair in map(Pair, combinations(names, 2)) if not met[pair]]
    if not to_play:
        raise InputError("The round robin is complete: everyone has played everyone.")
    if len(names) == len(event.players):
        circle = sorted(names)
        event.dice("circle").shuffle(circle)
        fixed, *ring = [*circle, BYE] if len(circle) % 2 else circle
        turn = len(event.rounds) % len(ring)
        seats = [fixed, *ring[turn:], *ring[:turn]]
        return [Pair((seats[n], seats[-1 - n])) for n in range(len(seats) // 2)]
    games_left = Tally(name for pair in to_play for name in pair)
    pairs = _matching({pair: -sum(games_left[name] for name in pair) for pair in to_play}, names)
    idle = [name for name in names if not any(name in pair for pair in pairs) and not met[Pair((name, BYE))]]
    # Byes score, so they go round only where the field was odd from the start, and to nobody twice.
    return [*pairs, Pair((idle[-1], BYE))] if idle and len(event.players) % 2 else pairs


def _matching(costs: Mapping[Pair, int], field: list[str]) -> list[Pair]:
    """As many pairs as can be, at the least cost. Numbered in order, so that the result repeats."""
    number, graph = {name: n for n, name in enumerate(field)}, networkx.Graph()
    graph.add_weighted_edges_from((*sorted(number[name] for name in pair), cost) for pair, cost in costs.items())
    return [Pair((field[n], field[m])) for n, m in sorted(map(sorted, networkx.min_weight_matching(graph)))]
