"""All that players send: armies and results, many at once. An army that is not entered waits in the inbox."""

from collections.abc import Iterator
from dataclasses import replace

from gboh.errors import GbohError, InputError
from gboh.event import players
from gboh.event.records import Change
from gboh.event.reported import record_report
from gboh.in_force.fingerprints import digest
from gboh.notation.kinds import Holds, codes_in, holds, looks_like_roster
from gboh.notation.links import armies_in, is_shared, text_of
from gboh.notation.stored import Waiting
from gboh.reports.provenance import judged_by
from gboh.rules.army import Army
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import Ask
from gboh.web.wording import WORDING

MOST_AT_ONCE = 200


class Unused(str):
    """A line which says that something sent was of no use."""


def id_of(one: Waiting) -> str:
    return digest(one.text)


def lines(change: Change) -> list[str]:
    return [change.said, *(note.message(WORDING) for note in change.warnings)]


def act(stored: StoredEvent, ask: Ask) -> tuple[StoredEvent, list[str]]:
    """The event with what is still waiting, and what to say."""
    (action, id_), said = ask.action, list[str]()
    waiting = {id_of(one): one for one in stored.waiting}
    if action == "receive":
        results, armies = _received(ask, said)
        for code in results:
            try:
                change = record_report(stored.records, code)
                stored = stored.changed(change.event, {})
                said += lines(change)
            except GbohError as error:
                said.append(Unused(f"Not recorded. {error.message(WORDING)}"))
    else:
        chosen = waiting.pop(id_, None)
        armies = [replace(chosen, player=ask.params.get("player", ""))] if chosen and action == "enter" else []
        said += [f"Dismissed {chosen.player or chosen.source}."] if chosen and action == "dismiss" else []
    for army in armies:
        before = stored.event
        stored, outcome = _entered(stored, army, ask)
        if isinstance(outcome, Waiting):
            waiting[id_of(outcome)] = outcome
            said.append(f"Not entered: {outcome.player or outcome.source}. See below.")
        else:
            said += outcome
            # An earlier refusal is settled once its player has entered.
            waiting = {
                id_: one for id_, one in waiting.items() if stored.event.find(one.player) == before.find(one.player)
            }
    return replace(stored, waiting=list(waiting.values())), said


def _received(ask: Ask, said: list[str]) -> tuple[list[str], list[Waiting]]:
    results, armies = list[str](), dict[str, Waiting]()
    for source, text in _texts(ask, said):
        results += (codes := codes_in(text, Holds.RESULT))
        found = armies_in(text) if is_shared(text) or not codes else []
        is_roster = source and looks_like_roster(text)  # Its own code is the last in it.
        for n, army in enumerate(found[-1:] if is_roster else found, 1):
            armies.setdefault(army, Waiting(army, source or f"Pasted army {n}"))
    if not (results or armies or said):
        raise InputError("Paste a link or a code first, or choose files.")
    if len(results) + len(armies) > MOST_AT_ONCE:
        raise InputError(f"That is more than {MOST_AT_ONCE} at once.", "Give them in parts.")
    return results, list(armies.values())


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


def _entered(stored: StoredEvent, one: Waiting, ask: Ask) -> tuple[StoredEvent, Waiting | list[str]]:
    """Try to enter an army. To replace one or to enter late, it waits until the organiser presses a button."""
    records, event, pressed = stored.records, stored.event, one.button
    try:
        army = records.army(one.text, one.source)
    except GbohError as error:
        kind, is_toml = holds(one.text), one.source.lower().endswith(".toml")
        is_noise = not (is_shared(one.text) or kind is Holds.ARMY or (kind is Holds.UNKNOWN and is_toml))
        why = f"{one.source} holds no army or result." if is_noise else error.message(WORDING)
        return stored, [Unused(f"Not read. {why}")]
    one = replace(one, player=one.player.strip() or army.player, problem="", reply="")
    earlier = event.find(one.player)
    one = replace(one, button="Replace his army" if earlier else "Enter late" if event.rounds else "Enter")
    try:
        change = players.enter(records, army, one.source, one.player, replacing=True, late=bool(event.rounds))
    except players.IllegalEntryError as error:
        steps, code = players.repair_of(error.verdict, ask.host.setup.lists)
        judged = judged_by(error.verdict.terms)
        faults = [finding.message(WORDING) for finding in error.verdict.errors]
        repaired = (
            [f"Here is your army with that repair, to send back as it is or to change: {ask.link_to(code) or code}"]
            if code
            else []
        )
        reply = "\n".join([f"Your army is not legal in {event.name}.", judged, *faults, *steps, *repaired])
        return stored, replace(
            one, problem=f"It is not legal in this event. {faults[0]} {judged}", button="", reply=reply
        )
    except GbohError as error:
        return stored, replace(one, problem=_problem(error, army), button="Enter" if earlier else one.button)
    if earlier and earlier.army == change.event.player(one.player).army:
        return stored, [f"{earlier.name} has entered this army already."]
    if (earlier or event.rounds) and one.button != pressed:
        return stored, replace(
            one, problem=f"It is legal, but {'he has entered another' if earlier else 'the event has begun'}."
        )
    return stored.changed(change.event, change.files), [change.said.partition("\n")[0]]


def _problem(error: GbohError, army: Army) -> str:
    """An error as its card shows it. The card names the source already, so this names the army."""
    return error.note._replace(place=army.name or army.nation.name).message(WORDING)
