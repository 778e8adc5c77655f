"""All that players send: armies and results, many at once. What needs the organiser waits in the inbox."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gboh.documents.kinds import Holds, codes_in, holds
from gboh.documents.links import armies_in, is_shared
from gboh.documents.stored import Waiting
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError, Note
from gboh.event import players
from gboh.event.messages import read_report, report_code
from gboh.event.model import a_name
from gboh.event.records import EventChange, Records
from gboh.event.reported import DifferenceError, Levels, record_report
from gboh.spreadsheets.typed_roster import text_of
from gboh.web.events.storage import StoredEvent
from gboh.web.events.waiting import entering, faults_in, id_of, obstacle, title, why_illegal
from gboh.web.exchange import WORDING, Ask
from gboh.words import as_id

MOST_AT_ONCE = 200


class Caution(str):
    """A line that the page sets apart from those which only say what was done."""


class Unused(Caution):
    """A line which says that something sent was of no use."""


def lines(change: EventChange) -> list[str]:
    return [change.said, *cautions(change.warnings)]


def cautions(warnings: Iterable[Note]) -> list[str]:
    return [Caution(note.message(WORDING)) for note in warnings]


def act(stored: StoredEvent, ask: Ask) -> tuple[StoredEvent, list[str]]:
    """The event with what is still waiting, and what to say."""
    (action, id_), asked, said = ask.action, ask.params, list[str]()
    waiting = {id_of(one): one for one in stored.waiting}
    if action == "receive":
        sent = _received(ask, said)
    else:
        chosen, sent = waiting.pop(id_, None), []
        if chosen and action == "enter":
            sent = [replace(chosen, player=asked.get("player", ""), button=asked.get("shown", chosen.button))]
        elif chosen:
            said.append(f"Dismissed {'the result' if chosen.is_result else title(stored.records, chosen)}.")
    for one in sent:
        before = stored.event
        stored, outcome = (_counted if one.is_result else _entered)(stored, one, ask)
        if isinstance(outcome, Waiting):
            waiting[id_of(outcome)] = outcome
            what = (
                "A result waits for your ruling" if one.is_result else f"Not entered: {title(stored.records, outcome)}"
            )
            said.append(f"{what}. See below.")
        else:
            said += outcome
            # An earlier refusal is settled once its player has entered.
            waiting = {
                id_: one for id_, one in waiting.items() if stored.event.find(one.player) == before.find(one.player)
            }
    return replace(stored, waiting=list(waiting.values())), said


def renamed(stored: StoredEvent, old: str, new: str) -> StoredEvent:
    """The inbox after a player's name is corrected, so that his waiting army does not enter as a newcomer's."""
    his = (replace(one, player=a_name(new)) if as_id(one.player) == as_id(old) else one for one in stored.waiting)
    return replace(stored, waiting=list(his))


def _received(ask: Ask, said: list[str]) -> list[Waiting]:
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


def _counted(stored: StoredEvent, one: Waiting, ask: Ask) -> tuple[StoredEvent, Waiting | list[str]]:
    """Try to record a result. One that was played at other levels waits until the organiser says which count."""
    levels = next((levels for levels in Levels if levels == ask.params.get("levels")), None)
    try:
        change = record_report(stored.records, one.text, levels)
    except DifferenceError:
        return stored, replace(one, text=report_code(read_report(one.text)))
    except GbohError as error:
        if ask.action[0] == "enter":
            raise
        return stored, [Unused(f"Not recorded. {error.message(WORDING)}")]
    return stored.changed(change.event, change.files), lines(change)


def _entered(stored: StoredEvent, one: Waiting, ask: Ask) -> tuple[StoredEvent, Waiting | list[str]]:
    """Try to enter an army. It waits for the organiser if it replaces one, is late, or has no hand or a former name."""
    records, event, pressed = stored.records, stored.event, one.button
    try:
        army = records.army(one.text, one.source)
    except GbohError as error:
        kind, is_toml = holds(one.text), one.source.lower().endswith(".toml")
        is_noise = not (is_shared(one.text) or kind is Holds.ARMY or (kind is Holds.UNKNOWN and is_toml))
        why = f"{one.source} holds no army or result." if is_noise else error.message(WORDING)
        return stored, [Unused(f"Not read. {why}")]
    if not one.player.strip() and players.whose_army(event, army):
        return stored, Waiting(one.text, one.source)
    player = one.player.strip() or army.player
    (but, button), earlier = obstacle(event, player), event.find(player)
    one = Waiting(one.text, one.source, player, button=button)
    try:
        change = entering(records, army, one)
    except players.IllegalEntryError as error:
        problem, reply = why_illegal(records, error.verdict), _reply(records, error.verdict, ask)
        return stored, replace(one, problem=problem, reply=reply)
    except GbohError:
        return stored, replace(one, button=obstacle(event, "")[1])
    if earlier and earlier.army == change.event.player(player).army:
        return stored, [f"{earlier.name} has entered this army already."]
    if but and button != pressed:
        return stored, one
    return stored.changed(change.event, change.files), lines(change._replace(said=change.said.partition("\n")[0]))


def _reply(records: Records, verdict: Verdict, ask: Ask) -> str:
    steps, code = players.repair_of(records.event, verdict, ask.host.setup.lists)
    how = "Here is your army with that repair. Open it, change it if you like, and press Share to keep and send it"
    return "\n".join([*faults_in(records, verdict), *steps, *[f"{how}: {ask.link_to(code) or code}"] * bool(code)])
