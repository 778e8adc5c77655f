"""An army file that is changed in place."""

from collections.abc import Sequence
from pathlib import Path

from gboh.core.opening import need_its_rules
from gboh.disk.access import ChangedError, Consent, Kind, Output, never
from gboh.disk.workspace import ArmyIn, Workspace
from gboh.errors import InputError
from gboh.notation.army_edits import ArmyText
from gboh.notation.links import is_shared, text_of
from gboh.notation.text import with_line_ends_of
from gboh.remedies import Way
from gboh.rules.army import Army


class ArmyEditor:
    def __init__(self, path: Path, workspace: Workspace) -> None:
        self.path, self._workspace, self._disk = path, workspace, workspace.disk
        self._load(self._disk.read_words(path))

    def save(self, army: Army, others: Sequence[Output] = (), consent: Consent = never) -> None:
        """Save the army together with the `others`, or not at all."""
        if text := self._text.changed_to(army, self.setup.rules):
            self._write(text, others, consent)
        else:
            self._disk.write(others, consent)

    def undo(self) -> None:
        self._open(self._text.moved_back())
        self._write(self._text.undone(self.setup.rules))

    def _load(self, data: bytes) -> None:
        text = text_of(data, str(self.path), self._disk.encodings)
        if is_shared(text):
            raise InputError("a roster or a code cannot be changed.", Way.SAVE_AS_ARMY.using(file=self.path), self.path)
        self._open(text)
        self._data = data

    def _open(self, text: str) -> None:
        opened = self._workspace.open(ArmyIn(text, self.path))
        need_its_rules(opened.army, self.path)
        self.army, self.setup = self.opened = opened
        self._text = ArmyText(text, str(self.path), self.army)

    def _write(self, text: str, others: Sequence[Output] = (), consent: Consent = never) -> None:
        data = with_line_ends_of(text, self._data)
        try:
            self._disk.write([Output(self.path, data, Kind.EDIT), *others], consent)
        except ChangedError:
            self._load(self._disk.read(self.path))  # A dialogue goes on from what is there now.
            raise
        self._load(data)
