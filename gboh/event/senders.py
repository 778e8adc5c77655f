"""Who played the game of a result from Play. It has the names that they had when their link was made."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from gboh.event.messages import Report
from gboh.event.model import Event
from gboh.words import as_id

Names = dict[str, str]  # the name that each has now, by that in the result


class Senders(NamedTuple):
    readings: list[Names]  # There are several only if nothing tells them apart.
    is_certain: bool = True  # If not, the organiser must confirm the names.


def senders(event: Event, report: Report) -> Senders:
    """The players who have or had the result's names. Of several, those who have its armies and were paired."""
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
            return Senders(readings[:1])
        return Senders(_preferring(has_the_seats, readings), len(readings) == 1)
    # No former name is kept if the renaming was undone, or made before format 3. Only the armies can tell then.
    seated = (dict(zip(sent, table, strict=True)) for table in tables if report.levels)
    if guesses := _preferring(keeps_a_name, list(filter(has_the_armies, seated))):
        return Senders(guesses, is_certain=False)
    return Senders([{name: event.player(name).name for name in sent}])


def _preferring(fits: Callable[[Names], bool], readings: list[Names]) -> list[Names]:
    return list(filter(fits, readings)) or readings
