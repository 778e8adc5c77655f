"""How many rounds an event has, whether the next can be paired, and when it is over."""

from collections.abc import Iterable
from itertools import combinations

from gboh.errors import InputError
from gboh.event.model import MOST_ROUNDS, Event, System
from gboh.event.records import Change, Records
from gboh.remedies import Note, Way
from gboh.words import counted, listed

ALL_HAVE_MET = "The round robin is complete: everyone has played everyone."


def plan(records: Records, number: int) -> Change:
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
        warnings.append(Note(f"{player.name} was to sit out a later round.", "If you add that again, mark it again."))
    said = f"The event now has {counted(number, 'round')}." if number else "The number of rounds is now open."
    if number > len(event.rounds) and not has_next_round(event):
        warnings.append(Note(ALL_HAVE_MET, "There is another round only if someone joins."))
    return Change(event, said, warnings)


def has_next_round(event: Event) -> bool:
    """Whether a round is still to be paired, now or later."""
    active = (player.name for player in event.players if not player.dropped)
    return not is_last_round(event) and not (event.rounds and _have_all_met(event, active))


def is_last_round(event: Event) -> bool:
    return 0 < event.planned_rounds <= len(event.rounds)


def is_over(event: Event) -> bool:
    return not has_next_round(event) and all(round_.is_complete for round_ in event.rounds)


def why_closed(event: Event) -> Note | None:
    """Why the app takes no army now, if it takes none. A round robin with rounds to spare goes on with a newcomer."""
    if event.passes_left:
        return Note("Pass and pick is still under way.", Way.SEE_HANDS)
    return (
        Note("The event is over.", Way.ADD_ROUND)
        if is_over(event) and event.planned_rounds <= len(event.rounds)
        else None
    )


def playing_next(event: Event) -> list[str]:
    number = len(event.rounds) + 1
    return sorted(player.name for player in event.players if not player.dropped and number not in player.sits_out)


def why_not_due(event: Event) -> Note | None:
    """Why the next round cannot be paired now, if it cannot."""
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


def _have_all_met(event: Event, names: Iterable[str]) -> bool:
    """Whether a round robin has no game left among these players."""
    if event.system is not System.ROUND_ROBIN:
        return False
    met = {frozenset(pairing.players) for pairing in event.pairings()}
    return all(frozenset(two) in met for two in combinations(names, 2))
