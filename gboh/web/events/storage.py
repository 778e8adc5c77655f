"""An event in the browser's storage, and telling apart two that have one name.

event.toml has an entry of its own, since it changes with every result. The other files are only ever added to.
"""

import base64
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain
from string import ascii_uppercase
from urllib.parse import urlencode

from gboh.armies import shipped
from gboh.documents.fields import parse_toml
from gboh.documents.stored import EVENT, EVENT_FILES, INBOX, Inbox, SavedEvent, SavedEventFiles, Stored, Waiting, Writes
from gboh.documents.text import decode
from gboh.errors import GbohError, InputError
from gboh.event import archive, hands
from gboh.event.event_file import FORMAT, KEYS, event_text
from gboh.event.model import Event, a_bid
from gboh.event.records import PLAYERS, STATE, Records
from gboh.event.rounds import heading
from gboh.event.standings import in_words
from gboh.in_force.fingerprints import digest
from gboh.rules.rout import Rout
from gboh.web.events import storage
from gboh.web.events.waiting import InboxCard, card
from gboh.web.exchange import Ask, File, titled
from gboh.words import counted

MOST_STORED_BYTES = 1_500_000  # of an event's files, packed
NAME = "The event"
MOST_SHOWN = 2  # of the ways in which a copy differs


@dataclass(frozen=True)
class StoredEvent:
    id: str
    files: Mapping[str, bytes]
    copied: str = ""
    waiting: Sequence[Waiting] = ()

    @cached_property
    def records(self) -> Records:
        return archive.records_of(self.files, NAME, shipped.formula())

    @property
    def event(self) -> Event:
        return self.records.event

    @property
    def cards(self) -> list[InboxCard]:
        return [card(self.records, one) for one in self.waiting]

    @property
    def needs_a_copy(self) -> bool:
        """Whether a round has been finished, or corrected, since a copy was last saved."""
        return stamp(self.event) not in (self.copied, "")

    def address(self, path: str = "/event", **more: object) -> str:
        return f"{path}?{urlencode({'id': self.id, **more})}"

    def changed(self, event: Event, files: Mapping[str, str]) -> "StoredEvent":
        texts = {**files, STATE: event_text(event)}
        return replace(self, files={**self.files, **{name: text.encode() for name, text in texts.items()}})

    def lightened(self) -> "StoredEvent":
        """The event without the match sheets and the players' rules files that are just as gboh writes them."""
        kept = archive.without_sheets(self.files, self.records)
        for name in [name for name in kept if name.startswith(f"{PLAYERS}/")]:
            if kept[name].replace(b"\r\n", b"\n") == self._players_rules.get(name):
                del kept[name]
        return self if len(kept) == len(self.files) else replace(self, files=kept)

    def state_entry(self) -> Writes:
        return EVENT.entry(SavedEvent(decode(self.files[STATE], STATE)), self.id)

    def inbox_entry(self) -> Writes:
        return INBOX.entry(Inbox(list(self.waiting)) if self.waiting else None, self.id)

    def files_entry(self) -> Writes:
        data = archive.packed({name: data for name, data in self.files.items() if name != STATE}, NAME)
        if len(data) > MOST_STORED_BYTES:
            problem = f"The app keeps an event of {MOST_STORED_BYTES / 10**6} MB at most, when packed."
            raise InputError(problem, "Take pictures and the like out of its folder.")
        return EVENT_FILES.entry(SavedEventFiles(base64.b64encode(data).decode(), self.copied), self.id)

    def as_archive(self) -> File:
        """The event as a zip file, with each player's rules as they are now unless the organiser has his own."""
        files = {**self._players_rules, **self.lightened().files}
        return titled(self.event.name, f"-round-{len(self.event.rounds)}.zip", archive.packed(files, NAME), "event")

    @cached_property
    def _players_rules(self) -> dict[str, bytes]:
        return {name: text.encode() for name, text in hands.rules_files(self.records).items()}


def stamp(event: Event) -> str:
    """A digest of an event's complete rounds, or '' if it has none."""
    complete = [round_.as_data() for round_ in event.rounds if round_.is_complete]
    return digest(complete) if complete else ""


def read(id_: str, stored: Stored) -> StoredEvent:
    state, others, inbox = EVENT.read(stored, id_), EVENT_FILES.read(stored, id_), INBOX.read(stored, id_)
    if state and others:
        files = {**_unpacked(others.archive), STATE: state.text.encode(errors="replace")}
        return StoredEvent(id_, files, others.copied, inbox.waiting if inbox else ())
    if EVENT.key + id_ in stored:
        raise InputError("This event is damaged, or from a later gboh.", "It stays here, and in your backups.")
    raise InputError("This event is not in this browser.", "Open its archive under Club, Events.")


def asked_for(ask: Ask) -> StoredEvent:
    return read(ask.params.get("id", ""), ask.need_browser().stored)


@lru_cache(maxsize=8)
def _unpacked(packed: str) -> Mapping[str, bytes]:
    try:
        return archive.unpacked(base64.b64decode(packed), NAME)
    except ValueError:
        raise InputError("This event is damaged.", "Open the last copy that you saved.") from None


def titles(stored: Stored) -> dict[str, str]:
    """Each event's name by its id, with a letter if another has the same name."""
    names, found = _names(stored), {}
    for id_, name in names.items():
        namesakes = [other for other in names if names[other] == name]
        letter = ascii_uppercase[namesakes.index(id_) % len(ascii_uppercase)]
        found[id_] = f"{name} ({letter})" if namesakes[1:] else name
    return found


def difference(one: StoredEvent, stored: Stored) -> str:
    """What only this event has among those of its name, or else what it lacks; or ''."""
    copies = dict[str, list[str]]()
    for id_ in (id_ for id_, name in _names(stored).items() if name == one.event.name):
        with contextlib.suppress(GbohError):  # A damaged copy says so on its own card.
            copies[id_] = _facts(storage.read(id_, stored))
    own, others = copies.pop(one.id, []), dict.fromkeys(chain(*copies.values()))
    if not copies:
        return ""
    only_here = [fact for fact in own if fact not in others]
    facts = only_here or [fact for fact in others if fact not in own]
    more = [f"And {len(facts) - MOST_SHOWN} more."] if facts[MOST_SHOWN:] else []
    return " ".join(["Only here:" if only_here else "Not here:", *facts[:MOST_SHOWN], *more]) if facts else ""


def _facts(one: StoredEvent) -> list[str]:
    """An event in sentences, with its latest round first."""
    event, named, facts = one.event, one.records.named, list[str]()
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


def _names(stored: Stored) -> dict[str, str]:
    return {id_: _name_in(saved.text) for id_ in EVENT.ids(stored) if (saved := EVENT.read(stored, id_))}


@lru_cache(maxsize=64)  # Each click in one event reads the names of all.
def _name_in(text: str) -> str:
    with contextlib.suppress(GbohError):
        return parse_toml(text, "", KEYS, FORMAT).text("name")
    return ""
