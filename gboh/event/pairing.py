"""When a round can be paired, and its pairing. That is a matching problem, as pairing from the top forces rematches."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from gboh.errors import InputError, Note, Way
from gboh.event.model import MOST_ROUNDS, Event, Round, System
from gboh.event.records import EventChange, Records
from gboh.event.standings import new_pairing, standings, wins_of
from gboh.words import counted, listed

ALL_HAVE_MET = "The round robin is complete: everyone has played everyone."
BYE = ""  # the extra player that makes an odd field even
NEIGHBOURS = 16
Pair = frozenset[str]
Clashes = Callable[[str, str], object]


def plan(records: Records, number: int) -> EventChange:
    """Change how many rounds are planned. With 0, that is left open."""
    event = records.draft().event
    if not 0 <= number <= MOST_ROUNDS:
        raise InputError(f"An event has {MOST_ROUNDS:,} rounds at most.")
    if 0 < number < len(event.rounds):
        raise InputError(f"{len(event.rounds)} rounds have been paired already.", Way.UNPAIR_LATEST)
    event.planned_rounds = number
    warnings = []
    for player in (player for player in event.players if 0 < number < max(player.sits_out, default=0)):
        player.sits_out = [missed for missed in player.sits_out if missed <= number]
        remedy = "If you add that round again, let him sit it out again."
        warnings.append(Note(f"{player.name} was to sit out a later round.", remedy))
    said = f"The event now has {counted(number, 'round')}." if number else "The number of rounds is now open."
    if number > len(event.rounds) and not has_next_round(event):
        warnings.append(Note(ALL_HAVE_MET, "There is another round only if someone joins."))
    return EventChange(event, said, warnings)


def has_next_round(event: Event) -> bool:
    """Whether a round is still to be paired, now or later."""
    active = (player.name for player in event.players if not player.dropped)
    return not is_last_round(event) and not (event.rounds and _have_all_met(event, active))


def is_last_round(event: Event) -> bool:
    return 0 < event.planned_rounds <= len(event.rounds)


def is_over(event: Event) -> bool:
    return not has_next_round(event) and all(round_.is_complete for round_ in event.rounds)


def why_closed(event: Event) -> Note | None:
    """Why the app takes no army now, or None. A round robin with rounds to spare goes on with a newcomer."""
    if event.passes_left:
        return Note("Pass and pick is still under way.", Way.SEE_HANDS)
    if is_over(event) and event.planned_rounds <= len(event.rounds):
        return Note("The event is over.", Way.ADD_ROUND)
    return None


def playing_next(event: Event) -> list[str]:
    number = len(event.rounds) + 1
    return sorted(player.name for player in event.players if not player.dropped and number not in player.sits_out)


def why_not_due(event: Event) -> Note | None:
    """Why the next round cannot be paired now, or None if it can."""
    for number, round_ in enumerate(event.rounds, 1):
        if missing := [" v ".join(pairing.players) for pairing in round_.pairings if pairing.result is None]:
            return Note(f"Round {number} still lacks the result of {listed(missing)}.")
    if is_last_round(event):
        return Note(f"The event is over after {counted(event.planned_rounds, 'round')}.", Way.ADD_ROUND)
    if len(names := playing_next(event)) < 2:
        return Note(f"A round needs two players, and the event has {len(names)}.")
    if not has_next_round(event):
        return Note(ALL_HAVE_MET)
    if _have_all_met(event, names):
        return Note("All who play this round have met each other already, and the others sit out.")
    return None


def next_round(event: Event, clashes: Clashes = lambda one, other: False) -> Round:
    """Pair the next round. `clashes` tells whether two players need the same counters or commander."""
    number, table = len(event.rounds) + 1, {row.player.name: row for row in standings(event)}
    if why := why_not_due(event):
        raise InputError(*why)
    names = playing_next(event)
    met = Tally(Pair(pairing.players) for pairing in event.pairings())
    met.update(Pair((round_.bye, BYE)) for round_ in event.rounds if round_.bye)
    event.dice(f"round {len(event.rounds)}").shuffle(names)
    names.sort(key=lambda name: table[name].score, reverse=True)
    if event.system is System.SWISS:
        awkward = {Pair(two) for two in combinations(names, 2) if clashes(*two)}
        awkward |= {Pair((name, BYE)) for name in names if event.rounds and not event.has_been_seated(name)}
        avoid = _Avoid(met, set(map(Pair, event.apart)), awkward)
        pairs = _swiss(names, {name: table[name].points for name in names}, avoid, number != event.planned_rounds)
    else:
        pairs = _round_robin(event, names, met)

    round_, place, wins = Round([]), {name: n for n, name in enumerate([*names, BYE])}, wins_of(event)
    seated = [sorted(pair, key=place.__getitem__) for pair in pairs]
    for first, second in sorted(seated, key=lambda pair: place[pair[0]]):
        if second == BYE:
            round_.bye = first
        else:
            round_.pairings.append(new_pairing(event, first, second, wins))
    return round_


def _have_all_met(event: Event, names: Iterable[str]) -> bool:
    """Whether a round robin has no game left among these players."""
    if event.system is not System.ROUND_ROBIN:
        return False
    met = {frozenset(pairing.players) for pairing in event.pairings()}
    return all(frozenset(two) in met for two in combinations(names, 2))


class _Avoid(NamedTuple):
    met: Tally[Pair]  # a bye too
    apart: set[Pair]
    awkward: set[Pair]  # a clash of counters, or a bye for one who has come late to play


def _swiss(names: list[str], points: Mapping[str, int], avoid: _Avoid, more_to_come: bool) -> list[Pair]:
    field = [*names, BYE] if len(names) % 2 else names
    size, costs = len(field), _costs(field, {**points, BYE: min(points.values())}, avoid)
    fresh = {pair: cost for pair, cost in costs.items() if not avoid.met[pair] and pair not in avoid.apart}
    # Near neighbours in the table nearly always do, and are matched many times faster than the whole field.
    near: dict[Pair, int] = {}
    for n, one in enumerate(field):
        below = [pair for other in field[n + 1 :] if (pair := Pair((one, other))) in fresh]
        handy = [pair for pair in below if pair not in avoid.awkward]
        near |= {pair: costs[pair] for pair in below[:NEIGHBOURS] + handy[:NEIGHBOURS]}
    pairs = _matching(near, field)
    if 2 * len(pairs) < size:
        pairs = _matching(costs, field)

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


def _costs(field: list[str], points: Mapping[str, int], avoid: _Avoid) -> dict[Pair, int]:
    """The cost of each pair. From the gravest down: a repeat, being kept apart, points, awkwardness, rank."""
    size, costs = len(field), {}
    base = size * max(size, (max(points.values()) + 1) ** 2)
    for (n, one), (m, other) in combinations(enumerate(field), 2):
        pair, gap = Pair((one, other)), (points[one] - points[other]) ** 2
        digits = avoid.met[pair], pair in avoid.apart, gap, pair in avoid.awkward, (m - n) * (1 + (other == BYE))
        costs[pair] = reduce(lambda total, digit: total * base + digit, digits)
    return costs


def _round_robin(event: Event, names: list[str], met: Tally[Pair]) -> list[Pair]:
    """The pairs by the circle method, or once the field or a round has changed, as many as still fit."""
    to_play = [pair for pair in map(Pair, combinations(names, 2)) if not met[pair]]
    if len(names) == len(event.players):
        pairs = _turn(_circle(event, names), len(event.rounds))
        if not any(met[pair] for pair in pairs):
            return pairs
    games_left = Tally(name for pair in to_play for name in pair)
    pairs = _matching({pair: -sum(games_left[name] for name in pair) for pair in to_play}, names)
    idle = [name for name in names if not any(name in pair for pair in pairs) and not met[Pair((name, BYE))]]
    # Byes go round only in an odd field, to nobody twice, and only while they score.
    scores = event.scoring.byes_always_score or (event.byes_score and 2 * len(pairs) + 1 == len(event.players))
    return [*pairs, Pair((idle[-1], BYE))] if idle and len(event.players) % 2 and scores else pairs


def _turn(circle: list[str], turns: int) -> list[Pair]:
    """The first of the circle stays, the others move on, and each meets the one opposite."""
    fixed, *ring = circle
    turn = turns % len(ring)
    seats = [fixed, *ring[turn:], *ring[:turn]]
    return [Pair((seats[n], seats[-1 - n])) for n in range(len(seats) // 2)]


def _circle(event: Event, names: list[str]) -> list[str]:
    """The players' order in the circle. It is drawn by name, so after a renaming it is read from the rounds played."""
    drawn = sorted(names)
    event.dice("circle").shuffle(drawn)
    drawn += [BYE] * (len(drawn) % 2)
    played = [[*(one.players for one in r.pairings), *[(r.bye, BYE)] * bool(r.bye)] for r in event.rounds]
    circles = [drawn]
    if played and all({name for pair in pairs for name in pair} == {*drawn} for pairs in played):
        circles.append([one for one, _ in played[0]] + [other for _, other in reversed(played[0])])
        first, second = ({a: b for pair in pairs for a, b in (pair, pair[::-1])} for pairs in (played * 2)[:2])
        for fixed in drawn:
            circles.append(circle := [fixed, second[fixed]])
            while len(circle) < len(drawn):
                circle.append(second[first[circle[-2]]])
    fitting = (
        circle
        for circle in circles
        if all({*_turn(circle, n)} == {*map(Pair, pairs)} for n, pairs in enumerate(played))
    )
    return next(fitting, drawn)


def _matching(costs: Mapping[Pair, int], field: list[str]) -> list[Pair]:
    """The cheapest of the largest matchings of the field. Players are numbered in order, so the result repeats."""
    import networkx  # It is slow to load, and only this needs it.

    number, graph = {name: n for n, name in enumerate(field)}, networkx.Graph()
    graph.add_weighted_edges_from((*sorted(number[name] for name in pair), cost) for pair, cost in costs.items())
    return [Pair((field[n], field[m])) for n, m in sorted(map(sorted, networkx.min_weight_matching(graph)))]
