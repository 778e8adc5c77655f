"""The armies and results that players send to an event, many at once. What needs the organiser waits in the inbox.

An inbox card is worked out afresh each time, since the event may have changed since its army or result was sent.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.documents.kinds import Holds, codes_in, holds
from gboh.documents.links import armies_in, is_shared
from gboh.documents.stored import Waiting
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError, Note
from gboh.event import players
from gboh.event.messages import read_report, report_code
from gboh.event.model import Event, a_name
from gboh.event.outdated import revalued_byes
from gboh.event.pairing import why_closed
from gboh.event.records import EventChange, Records
from gboh.event.reported import DifferenceError, Levels, record_report
from gboh.in_force.fingerprints import digest
from gboh.in_force.terms import terms_of
from gboh.rules.army import Army
from gboh.sheets.provenance import judged_by
from gboh.spreadsheets.typed_roster import text_of
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import WORDING, Ask
from gboh.words import as_id, did_you_mean, listed

MOST_AT_ONCE = 200


class Caution(str):
    """A line that the page sets apart from those which only say what was done."""


class Unused(Caution):
    """A line which says that something sent was of no use."""


class Owner(NamedTuple):
    """A player whom a waiting army may belong to."""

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


def after_button(stored: StoredEvent, ask: Ask) -> tuple[StoredEvent, list[str]]:
    """Receive, enter or dismiss what the button names. Gives the changed event, and the lines to say."""
    (action, id_), asked, said = ask.action, ask.params, list[str]()
    waiting, to_try = {id_of(sent): sent for sent in stored.waiting}, []
    if action == "receive":
        to_try = _received(ask, said)
    elif chosen := waiting.pop(id_, None):
        if action == "enter":
            to_try = [replace(chosen, player=asked.get("player", ""), button=asked.get("shown", chosen.button))]
        else:
            said.append(f"Dismissed {'the result' if chosen.is_result else _title(stored.records, chosen)}.")
    for sent in to_try:
        before = stored.event
        stored, outcome = (_try_to_record if sent.is_result else _try_to_enter)(stored, sent, ask)
        if not isinstance(outcome, Waiting):
            said += outcome
            # An earlier refusal is settled once its player has entered.
            now = stored.event
            waiting = {id_: one for id_, one in waiting.items() if now.find(one.player) == before.find(one.player)}
            continue
        waiting[id_of(outcome)] = outcome
        what = "A result waits for your ruling" if sent.is_result else f"Not entered: {_title(stored.records, outcome)}"
        said.append(f"{what}. See below.")
    return replace(stored, waiting=list(waiting.values())), said


def cards(stored: StoredEvent) -> list[InboxCard]:
    records, found = stored.records, []
    for sent in stored.waiting:
        blank = InboxCard(id_of(sent), _title(records, sent), "", sent.player)
        found.append((_result_card if sent.is_result else _army_card)(records, sent, blank))
    return found


def still_waiting(stored: StoredEvent) -> list[str]:
    """Give a line that names the players whose armies wait, if there are any."""
    names = dict.fromkeys(_title(stored.records, army) for army in stored.waiting if not army.is_result)
    return [f"Still waiting, and not entered: {listed(names)}."] if names else []


def with_player_renamed(stored: StoredEvent, old: str, new: str) -> StoredEvent:
    """Correct a player's name in the inbox too, so that his waiting army does not enter as a newcomer's."""
    his = (replace(one, player=a_name(new)) if as_id(one.player) == as_id(old) else one for one in stored.waiting)
    return replace(stored, waiting=list(his))


def id_of(sent: Waiting) -> str:
    return digest(sent.text)


def lines_of(change: EventChange) -> list[str]:
    return [change.said, *cautions(change.warnings)]


def cautions(warnings: Iterable[Note]) -> list[str]:
    return [Caution(note.message(WORDING)) for note in warnings]


def _title(records: Records, sent: Waiting) -> str:
    """Name a waiting army or result. Until the organiser says whose an army is, it goes by the name in it."""
    if not (sent.player or sent.is_result):
        with contextlib.suppress(GbohError):
            return records.army(sent.text, sent.source).player or sent.source
    return sent.player or sent.source or "A result"


def _received(ask: Ask, said: list[str]) -> list[Waiting]:
    """Find the results and armies in the pasted text and the files. `said` gets a line for each unreadable file."""
    results, armies = list[str](), dict[str, Waiting]()
    for source, text in _texts(ask, said):
        results += (codes := codes_in(text, Holds.RESULT))
        found = armies_in(text) if is_shared(text) or not codes else []
        for n, army in enumerate(found, 1):
            armies.setdefault(army, Waiting(army, source or f"Pasted army {n}"))
    if not (results or armies or said):
        raise InputError("Paste a link or a code first, or choose files.")
    if len(results) + len(armies) > MOST_AT_ONCE:
        raise InputError(f"That is more than {MOST_AT_ONCE} at once.", "Give them in parts.")
    return [*(Waiting(code, source="") for code in results), *armies.values()]


def _texts(ask: Ask, said: list[str]) -> Iterator[tuple[str, str]]:
    if pasted := ask.params.get("text", "").strip():
        yield "", pasted
    for file in ask.files:
        try:
            if file.name.lower().endswith(".zip"):
                raise InputError(
                    "this is an archive.", "Unpack it first, or if it is an event, open it under Events.", file.name
                )
            yield file.name, text_of(file.data, file.name)
        except InputError as error:
            said.append(Unused(f"Not read. {error.message(WORDING)}"))


def _try_to_record(stored: StoredEvent, sent: Waiting, ask: Ask) -> tuple[StoredEvent, Waiting | list[str]]:
    """Try to record a result. If it was played at other levels, it waits until the organiser says which count."""
    levels = next((levels for levels in Levels if levels == ask.params.get("levels")), None)
    try:
        change = record_report(stored.records, sent.text, levels)
    except DifferenceError:
        return stored, replace(sent, text=report_code(read_report(sent.text)))
    except GbohError as error:
        if ask.action[0] == "enter":
            raise
        return stored, [Unused(f"Not recorded. {error.message(WORDING)}")]
    return stored.changed(change.event, change.files), lines_of(change)


def _try_to_enter(stored: StoredEvent, sent: Waiting, ask: Ask) -> tuple[StoredEvent, Waiting | list[str]]:
    """Try to enter an army. It waits if it replaces another, is late, or its player has no hand or a former name."""
    records, event, pressed = stored.records, stored.event, sent.button
    try:
        army = records.army(sent.text, sent.source)
    except GbohError as error:
        kind, is_toml = holds(sent.text), sent.source.lower().endswith(".toml")
        is_noise = not (is_shared(sent.text) or kind is Holds.ARMY or (kind is Holds.UNKNOWN and is_toml))
        why = f"{sent.source} holds no army or result." if is_noise else error.message(WORDING)
        return stored, [Unused(f"Not read. {why}")]
    if not sent.player.strip() and players.whose_army(event, army):
        return stored, Waiting(sent.text, sent.source)
    player = sent.player.strip() or army.player
    (but, button), earlier = _obstacle(event, player), event.find(player)
    sent = Waiting(sent.text, sent.source, player, button=button)
    try:
        change = _enter_anyhow(records, army, sent)
    except players.IllegalEntryError as error:
        problem, reply = _why_illegal(records, error.verdict), _reply(records, error.verdict, ask)
        return stored, replace(sent, problem=problem, reply=reply)
    except GbohError:
        return stored, replace(sent, button=_obstacle(event, "")[1])
    if earlier and earlier.army == change.event.player(player).army:
        return stored, [f"{earlier.name} has entered this army already."]
    if but and button != pressed:
        return stored, sent
    return stored.changed(change.event, change.files), lines_of(change._replace(said=change.said.partition("\n")[0]))


def _reply(records: Records, verdict: Verdict, ask: Ask) -> str:
    steps, code = players.repair_of(records.event, verdict, ask.host.setup.lists)
    how = "Here is your army with that repair. Open it, change it if you like, and press Share to keep and send it"
    return "\n".join([*_faults_in(records, verdict), *steps, *[f"{how}: {ask.link_to(code) or code}"] * bool(code)])


def _enter_anyhow(records: Records, army: Army, sent: Waiting) -> EventChange:
    """Enter an army in any way that the organiser may allow. A player who has no hand gets its nation."""
    return players.enter(records, army, sent.source, sent.player, replacing=True, late=True)


def _obstacle(event: Event, player: str) -> tuple[str, str]:
    """Say why a player's legal army waits for the organiser, or ''; and name the button that enters it."""
    if event.find(player):
        return "he has entered another.", "Replace his army"
    if _is_unlisted(event, player):
        hint = did_you_mean(player, [hand.player for hand in event.hands])
        return f"{player} has been handed no nation. {hint}".strip(), "Enter with this nation"
    return ("the event has begun.", "Enter late") if event.rounds else ("", "Enter")


def _is_unlisted(event: Event, player: str) -> bool:
    return bool(player) and event.hands_out and not event.find_hand(player)


def _why_illegal(records: Records, verdict: Verdict) -> str:
    return f"It is not legal in this event. {verdict.errors[0].message(WORDING)} {_judged_by(records, verdict)}"


def _faults_in(records: Records, verdict: Verdict) -> list[str]:
    """Give the lines with which the reply to an illegal army begins."""
    faults = (finding.message(WORDING) for finding in verdict.errors)
    return [f"Your army is not legal in {records.event.name}.", _judged_by(records, verdict), *faults]


def _judged_by(records: Records, verdict: Verdict) -> str:
    """Name the event's own rules. A player's hand is no house rule, and the fault names it if it is the cause."""
    return judged_by(terms_of(verdict.army, records.rules))


def _result_card(records: Records, sent: Waiting, blank: InboxCard) -> InboxCard:
    try:
        change = record_report(records, sent.text)
    except GbohError as error:
        rulings = error.rulings if isinstance(error, DifferenceError) else {}
        return blank._replace(problem=error.message(WORDING), rulings=rulings)
    if change.event == records.event:
        return blank._replace(problem=change.said)
    return blank._replace(problem="It now fits the event.", rulings={Levels.EVENT: change.said.removesuffix(".")})


def _owners(event: Event, name: str) -> list[Owner]:
    """List whoever has this name now, the players who had it before, and a newcomer if the name is free."""
    holders = [one for one in event.names if as_id(one) == as_id(name)]
    known = [Owner(one, False, _obstacle(event, one)[1]) for one in (*holders, *event.once_called(name))]
    return known if holders else [*known, Owner(name, True, _obstacle(event, name)[1])]


def _army_card(records: Records, sent: Waiting, blank: InboxCard) -> InboxCard:
    event = records.event
    if closed := why_closed(event):
        return blank._replace(problem=closed.message(WORDING))
    try:
        army = records.army(sent.text, sent.source)
    except GbohError as error:
        return blank._replace(problem=error.message(WORDING))
    if not sent.player:
        if question := players.whose_army(event, army):
            return blank._replace(problem=f"{army.nation.name}. {question}", owners=_owners(event, army.player))
        sent, blank = replace(sent, player=army.player), blank._replace(player=army.player)
    try:
        change = _enter_anyhow(records, army, sent)
    except players.IllegalEntryError as error:
        problem = _why_illegal(records, error.verdict)  # The stored reply has the repair, which takes seconds to find.
        reply = sent.reply if problem == sent.problem else "\n".join(_faults_in(records, error.verdict))
        if _is_unlisted(event, sent.player):  # The nation may be his after all, under another spelling of his name.
            return blank._replace(problem=f"{_obstacle(event, sent.player)[0]} {problem}", reply=reply, button="Enter")
        return blank._replace(problem=problem, reply=reply)
    except GbohError as error:  # The card names the source already, so this names the army.
        problem = error.note._replace(place=army.name or army.nation.name).message(WORDING)
        return blank._replace(problem=problem, button=_obstacle(event, "")[1])  # Another name may do.
    but, button = _obstacle(event, sent.player)
    problem = f"It is legal, but {but}" if but else "It can now be entered."
    effects = (f"If he enters: {note.problem}" for note in revalued_byes(event, change.event))
    return blank._replace(problem=" ".join([problem, *effects]), button=button)
