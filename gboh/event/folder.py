"""An event as a folder.

Only event.toml ever changes what the event is. A command holds it from reading to saving, and saves it last. So a
killed command leaves the old event or the new, and two commands never overlap.
"""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path, PureWindowsPath

from gboh.disk.access import Consent, Disk, Output, OutputKind, never
from gboh.disk.lists import ListFiles
from gboh.disk.swap import naming, was_interrupted
from gboh.documents.file_names import is_device, is_litter
from gboh.documents.packs import id_problem
from gboh.errors import InputError, Way
from gboh.event.event_file import event_text, parse_event
from gboh.event.model import Event
from gboh.event.records import ARMIES, LISTS, RULES, STATE, Records
from gboh.sheets.render.marks import mark_in

_KEPT = (RULES, f"{LISTS}/", f"{ARMIES}/")  # The rest is handed out, and may have got the organiser's notes.


def why_no_file(id_: str) -> str:
    """Why a list of this id cannot be kept in a folder here. Linux and macOS allow more names than Windows."""
    name = f"{id_}.toml"
    is_unfit = sys.platform == "win32" or "/" in id_ or "\\" in id_ or is_device(name) or is_litter(name)
    return id_problem(id_) if is_unfit else ""


class Folder:
    def __init__(self, path: Path, disk: Disk | None = None) -> None:
        self.path, self._state, self.disk = path, path / STATE, disk or Disk()

    def create(self, event: Event, files: Mapping[str, str]) -> None:
        self.unpack({name: text.encode() for name, text in {**files, STATE: event_text(event)}.items()})

    def unpack(self, files: Mapping[str, bytes]) -> None:
        """Write an event's files into a new folder."""
        with self.disk.holding(self._state):
            self._make_room()
            in_order = sorted(files, key=lambda name: name == STATE)
            outputs = [Output(self._within(name), files[name], OutputKind.KEPT) for name in in_order]
            self.disk.write(outputs, guard=self._state)

    def names(self) -> list[str]:
        """The names of all the files in the folder."""
        paths = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names if not is_litter(name))
        return sorted(path.relative_to(self.path).as_posix() for path in paths if path.is_file())

    def is_own(self, name: str, texts: Iterable[str | None]) -> bool:
        """Whether a file is as gboh wrote it: a sheet by its mark, and any other by being one of these texts."""
        data = Disk().read(self._within(name)).replace(b"\r\n", b"\n")
        found = mark_in(data)
        return found.is_unchanged if found else data.decode(errors="replace") in texts

    def remove(self, names: Iterable[str]) -> None:
        """Remove files that the event no longer needs, and any folder that is then empty."""
        for path in map(self._within, names):
            with contextlib.suppress(OSError):  # The event is right without that.
                path.unlink()
                path.parent.rmdir()

    def read(self) -> Records:
        if not os.path.lexists(self._state):
            raise InputError("there is no event here.", Way.START_EVENT.using(folder=self.path), self.path)
        event = parse_event(self.disk.read_text(self._state), str(self._state))
        lists = ListFiles(self.disk, [self.path / LISTS])
        return Records(event, lists, cache(lambda name: self.disk.read_text(self.path / name)), self.path)

    @contextlib.contextmanager
    def held(self) -> Iterator[Records]:
        """Read the records for a change. No other command can save until the block ends."""
        with self.disk.holding(self._state):
            yield self.read()

    def save(self, event: Event | None, files: Mapping[str, str], consent: Consent = never) -> None:
        """Save the event, if one is given, and the `files`, which go by their names within the folder."""
        outputs = [
            Output(self._within(name), text.encode(), OutputKind.KEPT if name.startswith(_KEPT) else OutputKind.NEW)
            for name, text in files.items()
        ]
        if event:
            outputs.append(Output(self._state, event_text(event).encode(), OutputKind.EDIT))
        self.disk.write(outputs, consent, guard=self._state)

    def _within(self, name: str) -> Path:
        """The path of a file in the folder. A name that could lead out of it on any system is refused."""
        way = PureWindowsPath(name)
        if way.anchor or ".." in way.parts:
            raise InputError(f"'{name[:200]}' is no name within the event's folder.", "Nothing was saved.", self.path)
        return self.path / name

    def _make_room(self) -> None:
        """Refuse a folder that is in use, but clear what a killed attempt to start an event has left there."""
        if os.path.lexists(self._state):
            raise InputError("there is already an event here.", place=self.path)
        if was_interrupted(self._state):
            for leftover in (self.path / LISTS).glob("*.toml"):
                with naming(leftover, "remove"):
                    leftover.unlink()
        elif any(not is_litter(name) for _, _, names in os.walk(self.path) for name in names):
            raise InputError("this folder is not empty.", "Give the event a new one.", self.path)
