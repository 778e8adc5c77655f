"""The events in this browser: starting one, opening an archive, and deleting one."""

import contextlib
from dataclasses import replace
from typing import NamedTuple

from gboh.armies import shipped
from gboh.documents.fields import Fields, typed_value
from gboh.documents.rules_file import rules_text
from gboh.documents.stored import EVENT, Stored, after, new_id
from gboh.errors import GbohError, InputError
from gboh.event import archive, records
from gboh.event.event_file import LARGEST_SEED
from gboh.event.model import MOST_ROUNDS, Event, System, a_name
from gboh.sheets.provenance import rules_title
from gboh.web.events import storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import WORDING, Answer, Ask, File, News
from gboh.web.store import keeping
from gboh.web.store.keeping import Edit

PATH = "/events"


class EventCard(NamedTuple):
    id: str
    title: str
    about: str
    difference: str = ""  # from the other events of its name
    opens: bool = True


def events(ask: Ask) -> Answer:
    browser, (action, id_) = ask.need_browser(), ask.action
    if action == "new":
        return _start(ask)
    if action == "open":
        if ask.file is None:
            raise InputError("Choose an event's archive first.")
        return opening(ask.file, ask)
    if action == "delete":
        return keeping.done(browser, keeping.deletion(EVENT, id_, PATH), PATH, "The event is deleted.")
    values = {"own_rules": rules_title(ask.setup.rules), "formats": shipped.formats(), "systems": list(System)}
    return Answer("Events", ask.render("events/listing", cards=_cards(browser.stored), **values), PATH)


def _cards(stored: Stored) -> list[EventCard]:
    cards, titles = list[EventCard](), storage.titles(stored)
    for id_ in EVENT.ids(stored):
        try:
            one = storage.read(id_, stored)
            event, results = one.event, sum(bool(pairing.result) for pairing in one.event.pairings())
            about = f"Players: {len(event.players)} · Rounds: {len(event.rounds)} · Results: {results}"
            cards.append(EventCard(id_, titles[id_], about, storage.difference(one, stored)))
        except GbohError as error:
            cards.append(EventCard(id_, "An event that cannot be opened", error.message(WORDING), opens=False))
    return sorted(cards, key=lambda card: card.title.casefold())


def opening(file: File, ask: Ask) -> Answer:
    """Take in an event's archive. It never replaces an event that is here."""
    stored = ask.need_browser().stored
    new = StoredEvent(new_id(), archive.opened(file.data, file.name, shipped.formula())).lightened()
    for id_ in EVENT.ids(stored):
        with contextlib.suppress(GbohError):  # A damaged one is what he may want to replace.
            if (here := storage.read(id_, stored)).as_archive() == new.as_archive():
                return Answer(address=here.address(), onward=True, news=News(["This event is here already."]))
    title = storage.titles(after(stored, new.state_entry()))[new.id]
    said = [f"Opened {title}." + " Your other copy stays as it is." * (title != new.event.name)]
    return _added(replace(new, copied=storage.stamp(new.event)), said, ask)


def _start(ask: Ask) -> Answer:
    numbers = {key: typed_value(text) for key in ("rounds", "seed") if (text := ask.params.get(key, "").strip())}
    form = Fields({"system": ask.params.get("system", System.SWISS), **numbers}, "")
    event = Event(
        name=a_name(ask.params.get("name", "")),
        system=form.choice("system", System),
        seed=records.a_seed(form.optional_number("seed", 0, LARGEST_SEED)),
        planned_rounds=form.optional_number("rounds", 1, MOST_ROUNDS) or 0,
        handicap="handicap" in ask.params,
    )
    format_ = shipped.formats().get(ask.params.get("format", ""))
    setup = replace(ask.setup, rules=format_.rules) if format_ else ask.setup
    nations, unreadable = setup.nations()
    event, files, _, left_out = records.start(event, nations, setup, rules_text(setup.rules))
    typos = (note._replace(place="") for note in setup.typos(nations))
    said = [note.message(WORDING) for note in (*unreadable, *typos, *left_out)]
    return _added(StoredEvent(new_id(), {}).changed(event, files), said, ask)


def _added(new: StoredEvent, said: list[str], ask: Ask) -> Answer:
    answer = keeping.done(ask.need_browser(), Edit(new.files_entry() | new.state_entry()), new.address(), *said)
    return replace(answer, same_step=False)
