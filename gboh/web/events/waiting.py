"""What waits in an event's inbox, as it stands now: the event may have changed since it was sent."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.documents.stored import Waiting
from gboh.engine.check import Verdict
from gboh.errors import GbohError
from gboh.event import players
from gboh.event.model import Event
from gboh.event.outdated import revalued_byes
from gboh.event.pairing import why_closed
from gboh.event.records import EventChange, Records
from gboh.event.reported import DifferenceError, Levels, record_report
from gboh.in_force.fingerprints import digest
from gboh.in_force.terms import terms_of
from gboh.rules.army import Army
from gboh.sheets.provenance import judged_by
from gboh.web.exchange import WORDING
from gboh.words import as_id, did_you_mean


class Owner(NamedTuple):
    """Someone whose army it may be."""

    player: str
    is_newcomer: bool
    button: str  # that would enter it as his


class InboxCard(NamedTuple):
    id: str
    title: str
    problem: str
    player: str = ""
    button: str = ""  # that would enter the army all the same
    reply: str = ""  # to send back, if it is not legal
    rulings: Mapping[Levels, str] = {}  # how the result would end, by each way that it can count
    owners: Sequence[Owner] = ()  # to choose from, if the army names a former name


def id_of(one: Waiting) -> str:
    return digest(one.text)


def title(records: Records, one: Waiting) -> str:
    """What to call a waiting army or result. Until the organiser says whose an army is, it goes by the name in it."""
    if not (one.player or one.is_result):
        with contextlib.suppress(GbohError):
            return records.army(one.text, one.source).player or one.source
    return one.player or one.source or "A result"


def card(records: Records, one: Waiting) -> InboxCard:
    blank = InboxCard(id_of(one), title(records, one), "", one.player)
    return _result_card(records, one, blank) if one.is_result else _army_card(records, one, blank)


def entering(records: Records, army: Army, one: Waiting) -> EventChange:
    """Enter an army in any way that the organiser may allow. A player who has no hand gets its nation."""
    return players.enter(records, army, one.source, one.player, replacing=True, late=True)


def obstacle(event: Event, player: str) -> tuple[str, str]:
    """Why a legal army of his waits for the organiser's word, or ''; and the button that gives it."""
    if event.find(player):
        return "he has entered another.", "Replace his army"
    if is_unlisted(event, player):
        hint = did_you_mean(player, [hand.player for hand in event.hands])
        return f"{player} has been handed no nation. {hint}".strip(), "Enter with this nation"
    return ("the event has begun.", "Enter late") if event.rounds else ("", "Enter")


def is_unlisted(event: Event, player: str) -> bool:
    return bool(player) and event.hands_out and not event.find_hand(player)


def why_illegal(records: Records, verdict: Verdict) -> str:
    return f"It is not legal in this event. {verdict.errors[0].message(WORDING)} {_judged_by(records, verdict)}"


def faults_in(records: Records, verdict: Verdict) -> list[str]:
    """The lines with which the reply to an illegal army begins."""
    faults = (finding.message(WORDING) for finding in verdict.errors)
    return [f"Your army is not legal in {records.event.name}.", _judged_by(records, verdict), *faults]


def _judged_by(records: Records, verdict: Verdict) -> str:
    """The event's own rules. A player's hand is no house rule, and the fault names it if it is the cause."""
    return judged_by(terms_of(verdict.army, records.rules))


def _result_card(records: Records, one: Waiting, blank: InboxCard) -> InboxCard:
    try:
        change = record_report(records, one.text)
    except GbohError as error:
        rulings = error.rulings if isinstance(error, DifferenceError) else {}
        return blank._replace(problem=error.message(WORDING), rulings=rulings)
    if change.event == records.event:
        return blank._replace(problem=change.said)
    return blank._replace(problem="It now fits the event.", rulings={Levels.EVENT: change.said.removesuffix(".")})


def _owners(event: Event, name: str) -> list[Owner]:
    """Whoever has this name now, those who had it before, and a newcomer if the name is free."""
    holders = [one for one in event.names if as_id(one) == as_id(name)]
    known = [Owner(one, False, obstacle(event, one)[1]) for one in (*holders, *event.once_called(name))]
    return known if holders else [*known, Owner(name, True, obstacle(event, name)[1])]


def _army_card(records: Records, one: Waiting, blank: InboxCard) -> InboxCard:
    event = records.event
    if closed := why_closed(event):
        return blank._replace(problem=closed.message(WORDING))
    try:
        army = records.army(one.text, one.source)
    except GbohError as error:
        return blank._replace(problem=error.message(WORDING))
    if not one.player:
        if question := players.whose_army(event, army):
            return blank._replace(problem=f"{army.nation.name}. {question}", owners=_owners(event, army.player))
        one, blank = replace(one, player=army.player), blank._replace(player=army.player)
    try:
        change = entering(records, army, one)
    except players.IllegalEntryError as error:
        problem = why_illegal(records, error.verdict)  # The stored reply has the repair, which takes seconds to find.
        reply = one.reply if problem == one.problem else "\n".join(faults_in(records, error.verdict))
        if is_unlisted(event, one.player):  # The nation may be his after all, under another spelling of his name.
            return blank._replace(problem=f"{obstacle(event, one.player)[0]} {problem}", reply=reply, button="Enter")
        return blank._replace(problem=problem, reply=reply)
    except GbohError as error:  # The card names the source already, so this names the army.
        problem = error.note._replace(place=army.name or army.nation.name).message(WORDING)
        return blank._replace(problem=problem, button=obstacle(event, "")[1])  # Another name may do.
    but, button = obstacle(event, one.player)
    problem = f"It is legal, but {but}" if but else "It can now be entered."
    effects = (f"If he enters: {note.problem}" for note in revalued_byes(event, change.event))
    return blank._replace(problem=" ".join([problem, *effects]), button=button)
