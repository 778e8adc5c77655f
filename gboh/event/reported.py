"""Recording a result that was sent from Play: whose game it was, and whether it was played at the event's levels."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum, auto
from itertools import product
from typing import NamedTuple

from gboh.errors import InputError, Remedy, Way
from gboh.event.messages import SentResult, event_key, read_report
from gboh.event.model import Ending, Event, Pairing, Player, System
from gboh.event.records import EventChange, Records
from gboh.event.rounds import heading, record
from gboh.event.standings import decide, find_pairing, in_words, routs
from gboh.rules.rout import MOST_HANDICAP
from gboh.words import as_id, listed

TYPE_IT = "It cannot count as it is. Let them play on, or decide the result and type it in."
ASK_THEM = "Ask them, and type it in."
Names = dict[str, str]  # each player's present name, by his name in the result


class Levels(StrEnum):
    """The Rout Levels by which a result is to count."""

    PLAYED = auto()  # The table gets the handicaps and the bids that it was played with.
    EVENT = auto()


class DifferenceError(InputError):
    """The game was not played as the event has it. `rulings` has the outcome under each choice of levels."""

    def __init__(self, problem: str, rulings: dict[Levels, str], otherwise: Remedy = TYPE_IT) -> None:
        super().__init__(problem, Way.CHOOSE_LEVELS.using(rulings=rulings) if rulings else otherwise)
        self.rulings = rulings


def record_report(records: Records, code: str, levels: Levels | None = None) -> EventChange:
    """Record a result from Play. It never replaces another, since the two players may each send one."""
    sent = read_report(code)
    if sent.event != event_key(records.event):
        raise InputError("This result is from another event.")
    readings, is_certain = _senders(records.event, sent)
    if len(readings) > 1:
        games = listed(sorted(" v ".join(one.values()) for one in readings), "or")
        raise DifferenceError(f"Names have changed, so this result may be that of {games}.", {}, ASK_THEM)
    names = readings[0]
    report = _with_present_names(names, sent)
    pairing = _pairing_of(records.event, report, list(names.values()))
    if not sent.levels:
        report = report._replace(levels=dict(zip(pairing.players, routs(records.event, pairing), strict=True)))
    where, changes = heading(report.round, pairing), _countable(records, report, pairing)
    ends = {one: _as_recorded(change, report, pairing) for one, change in changes.items()}
    if pairing in ends.values():
        return EventChange(records.event, f"{where}: that result is in already.")
    doubts = [] if is_certain else [_names_in_doubt(names)]
    differences = _differences(records.event, report, pairing) if sent.levels else _unseen_rout(report, ends)
    if not (differences or pairing.result or doubts):
        return changes.get(Levels.EVENT) or _recorded(records, report)  # If it cannot count, that says why.
    if pairing.result:
        said = in_words(as_played(report))
        raise InputError(f"{where}: this says {said}, but the event has: {in_words(pairing)}.", Way.CLEAR_RESULT)
    if differences and sent.levels and Levels.PLAYED not in changes:
        differences.append(f"At the table it was: {in_words(as_played(report))}.")
    if levels in changes:
        return changes[levels]
    rulings = {one: in_words(end) for one, end in ends.items()}
    raise DifferenceError(" ".join([f"{where}.", *differences, *doubts]), rulings)


def as_played(report: SentResult) -> Pairing:
    """The pairing with its result, decided by the Rout Levels that its players used."""
    players = [Player(name, "", "", level.points, level.ratio) for name, level in report.levels.items()]
    event, pairing = Event("", System.SWISS, 0, players=players), Pairing((players[0].name, players[1].name))
    return replace(pairing, result=decide(event, pairing, report.losses, report.time, report.conceded_by))


class _LevelsAtTable(NamedTuple):
    """The handicap and the bid with which one player played."""

    handicap: int
    bids: dict[str, int]  # his bid under his name, if it has since been corrected


def _pairing_of(event: Event, report: SentResult, names: list[str]) -> Pairing:
    try:
        return find_pairing(event, set(names), report.round)
    except InputError:
        if not report.levels:
            raise
    problem = f"{listed(names)} are not paired in round {report.round}, so they played from an old link."
    remedy: Remedy = Way.LET_MEET.using(one=names[0], other=names[1]) if report.round == len(event.rounds) else ""
    if report.round > len(event.rounds):
        remedy = f"To count it, first pair round {report.round}."
    raise DifferenceError(f"{problem} At the table it was: {in_words(as_played(report))}.", {}, remedy)


def _with_present_names(names: Names, report: SentResult) -> SentResult:
    """The report with the names that its players have now."""
    losses = {names[name]: count for name, count in report.losses.items()}
    levels = {names[name]: level for name, level in report.levels.items()}
    return report._replace(losses=losses, levels=levels, conceded_by=names.get(report.conceded_by, ""))


def _names_in_doubt(names: Names) -> str:
    changed = [f"It says {old} for {new}." for old, new in names.items() if as_id(old) != as_id(new)]
    return " ".join(changed) or "The two players' names have been swapped since, so check who won."


def _countable(records: Records, report: SentResult, pairing: Pairing) -> dict[Levels, EventChange]:
    """The change that each choice of levels would make, for those choices under which the result can count."""
    ways, changes = {Levels.EVENT: records}, {}
    first, second = (_terms_played(records.event, report, pairing, seat) for seat in (0, 1))
    if first and second:
        terms = (first.handicap, second.handicap), first.bids | second.bids
        if terms != (pairing.handicaps, pairing.bids):
            ways = {Levels.PLAYED: records.draft(), **ways}
            table = find_pairing(ways[Levels.PLAYED].event, {*pairing.players}, report.round)
            table.handicaps, table.bids = terms
    for levels, one in ways.items():
        with contextlib.suppress(InputError):
            changes[levels] = _recorded(one, report)
    return changes


def _terms_played(event: Event, report: SentResult, pairing: Pairing, seat: int) -> _LevelsAtTable | None:
    """The handicap and bid that give a player his reported level, nearest to his table's; None if none do."""
    player = event.player(pairing.players[seat])
    if (level := report.levels[player.name]).points != player.points:
        return None
    options = [_LevelsAtTable(level.ratio - player.ratio, {})]
    options += [
        _LevelsAtTable(level.ratio - ratio, {player.name: bid}) for bid, ratio in reversed(player.former_bids.items())
    ]
    possible = (one for one in options if 0 <= one.handicap <= MOST_HANDICAP)
    return min(possible, key=lambda one: abs(one.handicap - pairing.handicaps[seat]), default=None)


def _recorded(records: Records, report: SentResult) -> EventChange:
    return record(records, report.losses, report.time, list(filter(None, [report.conceded_by])), report.round)


def _as_recorded(change: EventChange, report: SentResult, pairing: Pairing) -> Pairing:
    return find_pairing(change.event, {*pairing.players}, report.round)


def _unseen_rout(report: SentResult, ends: dict[Levels, Pairing]) -> list[str]:
    """Doubt a result without levels if by the event's it is a rout. Play asks how a game ended only if it is none."""
    is_rout = any(end.result and end.result.ending is Ending.ROUT for end in ends.values())
    problem = "The players saw no rout, and so must have had other levels than the event has."
    return [problem] if is_rout and (report.time or report.conceded_by) else []


def _differences(event: Event, report: SentResult, pairing: Pairing) -> list[str]:
    lines = []
    for seat, (name, level) in enumerate(zip(pairing.players, routs(event, pairing), strict=True)):
        played = report.levels[name]
        if played.routs_at != level.routs_at:
            lines.append(f"{name} played to rout at {played.routs_at}, but the event has {level.routs_at}.")
        elif played.hundredths != level.hundredths:
            lines.append(f"{name} played at a Rout Level of {played.level}, but the event has {level.level}.")
        if played.hundredths != level.hundredths and (hand := event.find_hand(name)):
            terms = _terms_played(event, report, pairing, seat)
            if terms and terms.bids:
                lines.append(f"His bid was corrected from {terms.bids[name]} to {hand.bid}.")
            elif hand.bid:
                lines.append(f"That is with his bid of {hand.bid}.")
    return lines if report.losses else []  # A game that was never played had no levels.


class _Senders(NamedTuple):
    readings: list[Names]  # There are several only if nothing tells them apart.
    is_certain: bool = True  # If not, the organiser must confirm the names.


def _senders(event: Event, report: SentResult) -> _Senders:
    """Find the players who have or had a result's names. Prefer those who have its armies, and who were paired."""
    sent = list(dict.fromkeys(filter(None, [*report.levels, *report.losses, report.conceded_by])))
    tables = [one.players for one in event.round(report.round).pairings] if report.round <= len(event.rounds) else []

    def has_the_armies(names: Names) -> bool:
        return all(event.player(names[name]).points == level.points for name, level in report.levels.items())

    def is_paired(names: Names) -> bool:
        return any({*names.values()} <= {*table} for table in tables)

    def has_the_seats(names: Names) -> bool:
        return tuple(names.values()) in tables

    def keeps_a_name(names: Names) -> bool:
        return any(as_id(old) == as_id(new) for old, new in names.items())

    entered = [player.name for player in event.players]
    choices = product(*(event.ever_called(name, entered) for name in sent)) if len(sent) <= 2 else ()
    if readings := [dict(zip(sent, names, strict=True)) for names in choices if len({*names}) == len(sent)]:
        readings = _preferring(is_paired, _preferring(has_the_armies, readings))
        if not is_paired(readings[0]):
            return _Senders(readings[:1])
        return _Senders(_preferring(has_the_seats, readings), len(readings) == 1)
    # The event may have no record of the former name, as when the renaming was undone. Only the armies can tell then.
    seated = (dict(zip(sent, table, strict=True)) for table in tables if report.levels)
    if guesses := _preferring(keeps_a_name, list(filter(has_the_armies, seated))):
        return _Senders(guesses, is_certain=False)
    return _Senders([{name: event.player(name).name for name in sent}])


def _preferring(fits: Callable[[Names], bool], readings: list[Names]) -> list[Names]:
    """The readings that fit, or all of them if none does."""
    return list(filter(fits, readings)) or readings
