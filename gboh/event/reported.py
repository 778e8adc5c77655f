"""Recording a result that a player has sent from Play."""

from gboh.errors import InputError
from gboh.event.messages import event_key, read_report
from gboh.event.records import Change, Records
from gboh.event.results import find_pairing, in_words
from gboh.event.rounds import heading, record
from gboh.remedies import Way


def record_report(records: Records, code: str) -> Change:
    """Record a result from Play. It never replaces another, since the two players may each send one."""
    report = read_report(code)
    if report.event != event_key(records.event):
        raise InputError("This result is from another event.")
    change = record(records, report.losses, report.time, list(filter(None, [report.conceded_by])), report.round)
    names = {records.event.player(name).name for name in (*report.losses, report.conceded_by) if name}
    old, new = (find_pairing(event, names, report.round) for event in (records.event, change.event))
    if old.result == new.result:
        return Change(records.event, f"{heading(report.round, old)}: that result is in already.")
    if old.result:
        problem = f"{heading(report.round, old)}: this says {in_words(new)}, but the event has: {in_words(old)}."
        raise InputError(problem, Way.CLEAR_RESULT)
    return change
