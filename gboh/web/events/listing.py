"""The events in this browser: starting and deleting events, opening an archive, and telling copies apart."""

import contextlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from gboh.armies import shipped
from gboh.documents.fields import Fields, typed_value
from gboh.documents.rules_file import rules_text
from gboh.documents.stored import EVENT, Stored, after, new_id
from gboh.errors import GbohError, InputError
from gboh.event import archive
from gboh.event.event_file import LARGEST_SEED
from gboh.event.model import MOST_ROUNDS, Event, System, a_bid, a_name
from gboh.event.records import Records, a_seed, start
from gboh.event.rounds import heading
from gboh.event.standings import in_words
from gboh.rules.rout import Rout
from gboh.sheets.provenance import rules_title
from gboh.web.events import storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import WORDING, Answer, Ask, File, News
from gboh.web.store import edits
from gboh.web.store.edits import StorageEdit
from gboh.words import counted

PATH = "/events"
MOST_DIFFERENCES = 2  # that a card names, between events of one name


class EventCard(NamedTuple):
    id: str
    title: str
    about: str
    difference: str = ""  # from the other events of its name
    opens: bool = True


def events(ask: Ask) -> Answer:
    browser, (action, id_) = ask.browser, ask.action
    if action == "new":
        return _start_event(ask)
    if action == "open":
        if ask.file is None:
            raise InputError("Choose an event's archive first.")
        return opening(ask.file, ask)
    if action == "delete":
        return edits.store_and_go(browser, edits.deletion(EVENT, id_, PATH), PATH, "The event is deleted.")
    values = {"own_rules": rules_title(ask.setup.rules), "formats": shipped.formats(), "systems": list(System)}
    return Answer("Events", ask.render("events/listing", cards=_cards(browser.stored), **values), PATH)


def opening(file: File, ask: Ask) -> Answer:
    """Take in an event's archive. It never replaces an event that is here."""
    stored = ask.stored
    new = StoredEvent(new_id(), archive.opened(file.data, file.name, shipped.formula())).without_redrawable_files()
    for id_ in EVENT.ids(stored):
        with contextlib.suppress(GbohError):  # A damaged event is what he may want to replace.
            if (here := storage.read(id_, stored)).as_archive() == new.as_archive():
                return Answer(address=here.address(), onward=True, news=News(["This event is here already."]))
    title = storage.titles(after(stored, new.state_entry()))[new.id]
    said = [f"Opened {title}." + " Your other copy stays as it is." * (title != new.event.name)]
    return _store_new_event(replace(new, copied=storage.stamp(new.event)), said, ask)


def _start_event(ask: Ask) -> Answer:
    numbers = {key: typed_value(text) for key in ("rounds", "seed") if (text := ask.params.get(key, "").strip())}
    form = Fields({"system": ask.params.get("system", System.SWISS), **numbers}, "")
    event = Event(
        name=a_name(ask.params.get("name", "")),
        system=form.choice("system", System),
        seed=a_seed(form.optional_number("seed", 0, LARGEST_SEED)),
        planned_rounds=form.optional_number("rounds", 1, MOST_ROUNDS) or 0,
        handicap="handicap" in ask.params,
    )
    format_ = shipped.formats().get(ask.params.get("format", ""))
    setup = replace(ask.setup, rules=format_.rules) if format_ else ask.setup
    nations, unreadable = setup.nations()
    event, files, _, left_out = start(event, nations, setup, rules_text(setup.rules))
    typos = (note._replace(place="") for note in setup.typos(nations))
    said = [note.message(WORDING) for note in (*unreadable, *typos, *left_out)]
    return _store_new_event(StoredEvent(new_id(), {}).changed(event, files), said, ask)


def _store_new_event(new: StoredEvent, said: list[str], ask: Ask) -> Answer:
    answer = edits.store_and_go(ask.browser, StorageEdit(new.files_entry() | new.state_entry()), new.address(), *said)
    return replace(answer, same_step=False)


def _cards(stored: Stored) -> list[EventCard]:
    titles, cards = storage.titles(stored), list[EventCard]()
    facts_by_name = defaultdict[str, dict[str, list[str]]](dict)  # and then by id
    for id_ in EVENT.ids(stored):
        try:
            records = storage.read(id_, stored).records
        except GbohError as error:
            cards.append(EventCard(id_, "An event that cannot be opened", error.message(WORDING), opens=False))
            continue
        event, results = records.event, sum(bool(pairing.result) for pairing in records.event.pairings())
        about = f"Players: {len(event.players)} · Rounds: {len(event.rounds)} · Results: {results}"
        cards.append(EventCard(id_, titles[id_], about))
        with contextlib.suppress(GbohError):  # It may still open, if only one of its lists is damaged.
            facts_by_name[event.name][id_] = _facts(records)
    differences = {id_: _difference(id_, copies) for copies in facts_by_name.values() for id_ in copies}
    cards = [card._replace(difference=differences.get(card.id, "")) for card in cards]
    return sorted(cards, key=lambda card: card.title.casefold())


def _difference(id_: str, copies: Mapping[str, list[str]]) -> str:
    """Say what only this copy of an event has, or else what it lacks. `copies` has the facts of each, by its id."""
    others = dict.fromkeys(fact for other, facts in copies.items() if other != id_ for fact in facts)
    only_here = [fact for fact in copies[id_] if fact not in others]
    facts = only_here or [fact for fact in others if fact not in copies[id_]]
    if len(copies) == 1 or not facts:
        return ""
    more = [f"And {len(facts) - MOST_DIFFERENCES} more."] if facts[MOST_DIFFERENCES:] else []
    return " ".join(["Only here:" if only_here else "Not here:", *facts[:MOST_DIFFERENCES], *more])


def _facts(records: Records) -> list[str]:
    """Describe an event in sentences, with its latest round first."""
    event, named, facts = records.event, records.named, list[str]()
    for number, round_ in reversed(list(enumerate(event.rounds, 1))):
        facts += [f"{heading(number, pairing)}: {in_words(pairing)}." for pairing in round_.pairings]
    for player in event.players:
        routs_at = Rout(player.points, player.ratio).routs_at
        facts.append(f"{player.name} has entered {named([player.nation])}, routing at {routs_at}.")
        facts += [f"{player.name} has dropped out."] * player.dropped
        facts += [f"{player.name} sits out round {number}." for number in player.sits_out]
    facts += [f"{hand.player} holds {named(hand.nations)} for {a_bid(hand.bid)}." for hand in event.hands]
    facts += [f"{first} and {second} are kept apart." for first, second in event.apart]
    return facts + [f"It has {counted(event.planned_rounds, 'round')} in all."] * bool(event.planned_rounds)
