"""An event's rounds: pairing one, changing it by hand, its results, and what the organiser should know of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from gboh.errors import InputError, Note, Way
from gboh.event.model import Ending, Event, Pairing, Result, Round
from gboh.event.outdated import due_handicaps, stale_handicaps, stale_links
from gboh.event.pairing import next_round
from gboh.event.records import EventChange, Records
from gboh.event.standings import decide, find_pairing, in_words, new_pairing, wins_of, with_handicaps
from gboh.words import counted, listed

MOST_NAMED = 4  # of the counters that two armies both need


def pair(records: Records) -> EventChange:
    event = replace(records.event, rounds=[*records.event.rounds, next_round(records.event, records.clash)], bidders=[])
    records.refuse_misstated([name for pairing in event.rounds[-1].pairings for name in pairing.players])
    warnings = [Note(line, Way.LET_IN_LATE) for line in not_entered(records.event)]
    return EventChange(event, f"Round {len(event.rounds)} is paired.", warnings)


def not_entered(event: Event) -> list[str]:
    """Lines that name the players with a hand or a bid but no army, whom the first round would leave out."""
    missing = {
        "a nation but no army": [hand.player for hand in event.hands if not event.find(hand.player)],
        "bid but won no nation": event.bidders,
    }
    lines = (f"{listed(who)} {'have' if who[1:] else 'has'} {what}." for what, who in missing.items() if who)
    return [] if event.rounds else list(lines)


def unpair(records: Records, force: bool = False) -> EventChange:
    """Take back the last round. One that has results needs `force`."""
    event = records.draft().event
    if not event.rounds:
        raise InputError("No round has been paired.")
    number, results = len(event.rounds), sum(bool(pairing.result) for pairing in event.rounds.pop().pairings)
    if results and not force:
        raise InputError(f"Round {number} has {counted(results, 'result')}, which would be lost.", Way.FORCE_UNPAIR)
    lost = f", with its {counted(results, 'result')}" if results else ""
    return EventChange(event, f"Round {number} is taken back{lost}.", stale_links(records.event, event))


def swap(records: Records, one: str, other: str) -> EventChange:
    return _by_hand(records, _swap, one, other)


def fix(records: Records, one: str, other: str) -> EventChange:
    return _by_hand(records, _fix, one, other)


def record(
    records: Records,
    losses: Mapping[str, int],
    time: bool = False,
    conceded_by: Sequence[str] = (),
    number: int | None = None,
) -> EventChange:
    """Record a result in round `number`, or else in the latest. `losses` go by present or former names."""
    event = records.draft().event
    entered = [player.name for player in event.players]
    names = {name: event.player(event.todays_name(name, entered)).name for name in (*losses, *conceded_by)}
    if len(losses) == 2 and len({names[name] for name in losses}) == 1:
        raise InputError(f"{names[min(losses)]} is named twice.")
    losses = {names[name]: count for name, count in losses.items()}
    losers = list(dict.fromkeys(names[name] for name in conceded_by))
    if len(losses) != 2 and (losses or not losers):
        raise InputError("A result needs both players' losses, unless one concedes.", Way.GIVE_LOSSES)
    if time and losers:
        raise InputError("A game ends on time or by concession, not both.")
    if losses and len(losers) > 1:
        raise InputError("If neither came, there are no losses.")
    number = number or len(event.rounds)
    pairing = find_pairing(event, {*losses, *losers}, number)
    records.refuse_misstated(losses)
    before = f" This corrects: {in_words(pairing)}." if pairing.result else ""
    pairing.result = (
        Result(Ending.NO_SHOW, "", None) if len(losers) > 1 else decide(event, pairing, losses, time, "".join(losers))
    )
    warnings = [
        Note(f"Check that figure: {name} lost {count}, and all his counters have only {points} Rout Points.")
        for name, count in losses.items()
        if count > (points := event.player(name).points)
    ]
    warnings += stale_handicaps(event, number, pairing.players)
    return EventChange(event, f"{heading(number, pairing)}: {in_words(pairing)}.{before}", warnings)


def clear(records: Records, name: str, number: int | None = None) -> EventChange:
    """Clear the result of this player's pairing."""
    event = records.draft().event
    number = number or len(event.rounds)
    pairing = find_pairing(event, {event.player(name).name}, number)
    if pairing.result is None:
        raise InputError(f"{heading(number, pairing)} has no result.")
    said = f"{heading(number, pairing)} has no result now. It was: {in_words(pairing)}."
    pairing.result, pairing.bids = None, {}
    return EventChange(event, said, stale_handicaps(event, number, pairing.players))


def heading(number: int, pairing: Pairing) -> str:
    return f"Round {number}, {' v '.join(pairing.players)}"


def movable(event: Event) -> list[str]:
    """The players who may be moved in the latest round: those with a place or still in, unless they have a result."""
    round_ = event.rounds[-1]
    settled = {name for pairing in round_.pairings if pairing.result for name in pairing.players}
    return sorted({*round_.seated, *idle(event, len(event.rounds))} - settled, key=str.casefold)


def first_moves(event: Event) -> dict[str, tuple[str, str]]:
    """A pair of players for whom `fix` would change the round, and a pair for `swap`, where there are any."""
    round_, dropped = event.rounds[-1], {player.name for player in event.players if player.dropped}
    opponents = {name: pairing.opponent_of(name) for pairing in round_.pairings for name in pairing.players}
    seated, moves = set(round_.seated), dict[str, tuple[str, str]]()
    for one, other in permutations(movable(event), 2):
        if opponents.get(one) == other:
            continue
        if not dropped & {one, other} and not (other in opponents and opponents.get(one) in dropped):
            moves.setdefault("fix", (one, other))
        if seated & {one, other} and not any(a in dropped and b in opponents for a, b in ((one, other), (other, one))):
            moves.setdefault("swap", (one, other))
        if len(moves) == 2:
            break
    return moves


def idle(event: Event, number: int) -> list[str]:
    """The players who have neither an opponent nor the bye in that round."""
    seated = set(event.round(number).seated)
    return [player.name for player in event.players if not player.dropped and player.name not in seated]


def remarks(records: Records, number: int) -> list[str]:
    """A line on each thing in a round that pairing tries to avoid, such as a rematch."""
    event, lines = records.event, list[str]()
    round_, earlier = event.round(number), event.before(number)
    met = {frozenset(pairing.players) for pairing in earlier.pairings()}
    for table, pairing in enumerate(round_.pairings, 1):
        who, shared = f"Table {table}: {listed(pairing.players)}", records.clash(*pairing.players)
        named = [*shared[:MOST_NAMED], *["more"] * (len(shared) > MOST_NAMED)]
        lines += filter(None, map(records.misstated, pairing.players))
        lines += [f"{who} have met before."] * (frozenset(pairing.players) in met)
        lines += [f"{who} were to be kept apart."] * (sorted(pairing.players) in event.apart)
        lines += [f"{who} both field {listed(named)}, so they need a second box or stand-ins."] * bool(shared)
    had_one = round_.bye and any(one.bye == round_.bye for one in earlier.rounds)
    return lines + [f"{round_.bye} has had a bye before."] * bool(had_one)


def _by_hand(records: Records, change: Callable[[Event, str, str], None], one: str, other: str) -> EventChange:
    event = records.draft().event
    change(event, event.player(one).name, event.player(other).name)
    old, new = records.event.rounds[-1], event.rounds[-1]
    lines = [
        f"Table {n}: {' v '.join(with_handicaps(pairing))}."
        for n, pairing in enumerate(new.pairings, 1)
        if pairing not in old.pairings
    ]
    lines += [f"Bye: {new.bye or 'nobody'}."] * (new.bye != old.bye)
    lines += [f"{name} has no game this round." for name in old.seated if name not in new.seated]
    before = set(remarks(records, len(event.rounds)))
    warnings = [Note(line) for line in remarks(replace(records, event=event), len(event.rounds)) if line not in before]
    return EventChange(event, " ".join(lines), [*warnings, *stale_links(records.event, event)])


def _swap(event: Event, one: str, other: str) -> None:
    """Let two players take each other's places in the latest round: a table, the bye, or no place."""
    round_, places = _round_to_change(event, one, other), {one: other, other: one}
    if not {one, other} & {*round_.seated}:
        raise InputError(f"Neither {one} nor {other} has a place in round {len(event.rounds)}.")
    wins = wins_of(event.before(len(event.rounds)))
    for table, pairing in enumerate(round_.pairings):
        if places.keys() & pairing.players:
            first, second = (places.get(name, name) for name in pairing.players)
            round_.pairings[table] = new_pairing(event, first, second, wins)
    round_.bye = places.get(round_.bye, round_.bye)
    _settle(event, one, other)


def _fix(event: Event, one: str, other: str) -> None:
    """Let two players meet in the latest round. Their former opponents then meet each other.

    If they meet already, they get the handicap that the results now give.
    """
    round_ = _round_to_change(event, one, other)
    if (pairing := round_.pairing_of(one)) is round_.pairing_of(other) and pairing:
        table = round_.pairings.index(pairing)
        if not (due := due_handicaps(event, len(event.rounds)).get(table + 1)):
            raise InputError(f"{one} and {other} meet already.")
        round_.pairings[table] = due
        return
    for stays, moves in ((one, other), (other, one)):
        if pairing := round_.pairing_of(stays):
            _swap(event, moves, pairing.opponent_of(stays))
            return
    round_.pairings.append(new_pairing(event, one, other, wins_of(event.before(len(event.rounds)))))
    round_.bye = "" if round_.bye in (one, other) else round_.bye
    _settle(event, one, other)


def _round_to_change(event: Event, one: str, other: str) -> Round:
    """The latest round, provided that neither player's game in it has a result."""
    round_ = event.round(len(event.rounds))
    if one == other:
        raise InputError(f"{one} is named twice.")
    for name in (one, other):
        if (pairing := round_.pairing_of(name)) and pairing.result:
            raise InputError(f"The game of {listed(pairing.players)} has a result.", Way.CLEAR_RESULT)
    return round_


def _settle(event: Event, *names: str) -> None:
    """Update the players who were moved. A seated player no longer sits out, and a dropped player gets no place."""
    round_ = event.rounds[-1]
    for player in map(event.player, names):
        if player.dropped and round_.bye == player.name:
            round_.bye = ""
        if player.name in round_.seated:
            if player.dropped:
                raise InputError(f"{player.name} has dropped out.", Way.UNDO_DROP)
            player.sits_out = [number for number in player.sits_out if number != len(event.rounds)]
