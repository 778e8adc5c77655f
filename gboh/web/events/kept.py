"""An event in the browser's storage: the same files as in a folder.

event.toml has an entry of its own, since it changes with every result. The other files are only ever added to.
"""

import base64
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from urllib.parse import urlencode

from gboh import shipped
from gboh.core import handing_out
from gboh.errors import InputError
from gboh.event import archive
from gboh.event.event_file import event_text
from gboh.event.model import Event
from gboh.event.records import STATE, Records
from gboh.event.sheets import outdated_sheets
from gboh.files.text import decode
from gboh.in_force.fingerprints import digest
from gboh.web import storage
from gboh.web.exchange import Ask, File
from gboh.web.storage import EVENT, EVENT_FILES, SavedEvent, SavedEventFiles, Writes
from gboh.words import slug

MOST_STORED_BYTES = 1_500_000  # of an event's files, packed
NAME = "The event"


@dataclass(frozen=True)
class Kept:
    id: str
    files: Mapping[str, bytes]
    copied: str = ""

    @cached_property
    def records(self) -> Records:
        return archive.records_of(self.files, NAME, shipped.formula())

    @property
    def event(self) -> Event:
        return self.records.event

    @property
    def needs_a_copy(self) -> bool:
        """Whether a round has been finished, or corrected, since the last."""
        return stamp(self.event) not in (self.copied, "")

    def address(self, path: str = "/event", **more: object) -> str:
        return f"{path}?{urlencode({'id': self.id, **more})}"

    def changed(self, event: Event, files: Mapping[str, str]) -> "Kept":
        texts = {**files, STATE: event_text(event)}
        return Kept(self.id, {**self.files, **{name: text.encode() for name, text in texts.items()}}, self.copied)

    def state_entry(self) -> Writes:
        return {EVENT + self.id: storage.entry(SavedEvent(decode(self.files[STATE], STATE)))}

    def files_entry(self) -> Writes:
        data = archive.packed({name: data for name, data in self.files.items() if name != STATE}, NAME)
        if len(data) > MOST_STORED_BYTES:
            problem = f"The app keeps an event of {MOST_STORED_BYTES / 10**6} MB at most, when packed."
            raise InputError(problem, "Take pictures and the like out of its folder.")
        return {EVENT_FILES + self.id: storage.entry(SavedEventFiles(base64.b64encode(data).decode(), self.copied))}

    def as_archive(self) -> File:
        """With each player's rules as they are now, and without the sheets of games that are no longer paired."""
        outdated = outdated_sheets(self.event, self.files)
        rules = {name: text.encode() for name, text in handing_out.hands(self.records).files.items()}
        files = {name: data for name, data in {**self.files, **rules}.items() if name not in outdated}
        name = f"{slug(self.event.name)[:60] or 'event'}-round-{len(self.event.rounds)}.zip"
        return File(name, archive.packed(files, NAME))


def stamp(event: Event) -> str:
    """Of its complete rounds, if it has any."""
    complete = [asdict(round_) for round_ in event.rounds if round_.is_complete]
    return digest(complete) if complete else ""


def ids(stored: Mapping[str, str]) -> list[str]:
    return sorted(key.removeprefix(EVENT) for key in stored if key.startswith(EVENT))


def read(id_: str, stored: Mapping[str, str]) -> Kept:
    match storage.parsed(stored.get(EVENT + id_)), storage.parsed(stored.get(EVENT_FILES + id_)):
        case {"text": str(text)}, {"archive": str(packed), "copied": str(copied)}:
            return Kept(id_, {**_unpacked(packed), STATE: text.encode(errors="replace")}, copied)
    if EVENT + id_ in stored:
        raise InputError("This event is damaged, or from a later gboh.", "It stays here, and in your backups.")
    raise InputError("This event is not in this browser.", "Open its archive under Club, Events.")


def asked_for(ask: Ask) -> Kept:
    return read(ask.params.get("id", ""), ask.need_browser().stored)


@lru_cache(maxsize=8)
def _unpacked(packed: str) -> Mapping[str, bytes]:
    try:
        return archive.unpacked(base64.b64decode(packed), NAME)
    except ValueError:
        raise InputError("This event is damaged.", "Open the last copy that you saved.") from None
