"""An event as the browser stores it.

event.toml has an entry of its own, since it changes with every result. The other files are only ever added to.
"""

import base64
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from string import ascii_uppercase
from urllib.parse import urlencode

from gboh.armies import shipped
from gboh.documents.fields import parse_toml
from gboh.documents.stored import EVENT, EVENT_FILES, INBOX, Inbox, SavedEvent, SavedEventFiles, Stored, Waiting, Writes
from gboh.documents.text import decode
from gboh.errors import GbohError, InputError
from gboh.event import archive, hands
from gboh.event.event_file import FORMAT, KEYS, event_text
from gboh.event.model import Event
from gboh.event.records import PLAYERS, STATE, Records
from gboh.in_force.fingerprints import digest
from gboh.web.exchange import Ask, File, titled

MOST_STORED_BYTES = 1_500_000  # of an event's files, packed
NAME = "The event"  # as errors call its folder


@dataclass(frozen=True)
class StoredEvent:
    """An event's folder, with the armies and results that wait in its inbox."""

    id: str
    files: Mapping[str, bytes]  # by their names within the folder
    copied: str = ""  # the event's `stamp` when a copy was last saved
    waiting: Sequence[Waiting] = ()

    @cached_property
    def records(self) -> Records:
        return archive.records_of(self.files, NAME, shipped.formula())

    @property
    def event(self) -> Event:
        return self.records.event

    @property
    def needs_a_copy(self) -> bool:
        """Whether a round has been finished, or corrected, since a copy was last saved."""
        return stamp(self.event) not in (self.copied, "")

    def address(self, path: str = "/event", **more: object) -> str:
        return f"{path}?{urlencode({'id': self.id, **more})}"

    def changed(self, event: Event, files: Mapping[str, str]) -> "StoredEvent":
        texts = {**files, STATE: event_text(event)}
        return replace(self, files={**self.files, **{name: text.encode() for name, text in texts.items()}})

    def without_redrawable_files(self) -> "StoredEvent":
        """Leave out the match sheets and the players' rules files that are just as gboh would write them again."""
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
        files = {**self._players_rules, **self.without_redrawable_files().files}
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


def addressed_event(ask: Ask) -> StoredEvent:
    """Read the event that the address names by its `id`."""
    return read(ask.params.get("id", ""), ask.stored)


def titles(stored: Stored) -> dict[str, str]:
    """Give each event's name by its id, with a letter if another event has the same name."""
    names = {id_: _name_in(saved.text) for id_ in EVENT.ids(stored) if (saved := EVENT.read(stored, id_))}
    found = {}
    for id_, name in names.items():
        namesakes = [other for other in names if names[other] == name]
        letter = ascii_uppercase[namesakes.index(id_) % len(ascii_uppercase)]
        found[id_] = f"{name} ({letter})" if namesakes[1:] else name
    return found


@lru_cache(maxsize=64)  # Each click in one event reads the names of all.
def _name_in(text: str) -> str:
    with contextlib.suppress(GbohError):
        return parse_toml(text, "", KEYS, FORMAT).text("name")
    return ""


@lru_cache(maxsize=8)
def _unpacked(packed: str) -> Mapping[str, bytes]:
    try:
        return archive.unpacked(base64.b64decode(packed), NAME)
    except ValueError:
        raise InputError("This event is damaged.", "Open the last copy that you saved.") from None
