"""What one command works with: its rules, lists and collection, and the armies that it opens or edits."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from gboh import resources
from gboh.armies import shipped
from gboh.armies.opening import ArmySource, Opened, as_built, need_its_rules, under
from gboh.armies.setup import Setup
from gboh.disk.access import ChangedError, Consent, Disk, Output, OutputKind, never
from gboh.disk.lists import ListFiles, ListsIn, path_from
from gboh.documents import packs
from gboh.documents.army_file import ArmyText, army_text
from gboh.documents.catalog import is_path
from gboh.documents.codes import PACK_CODE
from gboh.documents.collection_file import parse_collection
from gboh.documents.links import armies_in, is_shared
from gboh.documents.packs import Pack
from gboh.documents.rules_file import rules_text
from gboh.documents.text import with_line_ends_of
from gboh.errors import InputError, Remedy, Way
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.spreadsheets.typed_roster import text_of
from gboh.words import did_you_mean, listed

STANDARD = "1996"  # in the place of a rules file: the whole standard game


class ArmyIn(NamedTuple):
    text: str  # that holds the army
    path: Path = Path()  # of its file: none, if the text was typed in the place of one
    number: int = 0  # if it is one of several there

    @property
    def name(self) -> str:
        """What messages call the army."""
        parts = [str(self.path)] * bool(self.path.name) + [f"army {self.number}"] * bool(self.number)
        return ", ".join(parts)


class Workspace:
    def __init__(self, rules: Path | None = None, collection: Path | None = None, points: int | None = None) -> None:
        """Read the rules and the collection. `rules` is a file, or else a format or a pack's code."""
        self.disk, self._points = Disk(), points
        word = str(rules).casefold() if rules and not os.path.isfile(rules) else ""  # noqa: PTH113 (a code is long)
        self._folders = [resources.folder("lists")] if word == STANDARD else None
        self._rules_text, name = ("", "") if rules is None else _rules_source(rules, self.disk)
        files, self._stamps = ListFiles(self.disk, self._folders), dict[Path, int]()
        self._pack, self._of_the_event = Pack(), list[Nation]()
        if rules and self._rules_text:
            file = packs.pack_fields(self._rules_text, name)
            self._pack = packs.read_pack(file, files.formula)
            named = (files.as_frozen(*one) for one in packs.invited_lists(file).items())
            self._of_the_event = [*filter(None, named), *_lists_of_hand(rules, self._pack.rules, self.disk)]
        self.lists = self._with_lists_of_the_rules(files)
        self.at_hand = Setup(self.lists, self._pack.rules, closed="the standard game" if word == STANDARD else "")
        if collection:
            owned = parse_collection(self.disk.read_text(collection), str(collection), shipped.boxes())
            self.at_hand = replace(self.at_hand, collection=owned, collection_name=str(collection))

    @property
    def setup(self) -> Setup:
        """The setup for a command that reads no army. Any size that it names is part of the rules."""
        rules = self.at_hand.rules
        return replace(self.at_hand, rules=replace(rules, points=self._points)) if self._points else self.at_hand

    @property
    def rules_text(self) -> str:
        """The text of the rules, as it was typed if they are a plain rules file."""
        is_plain = self._rules_text and not self._pack.lists and not packs.is_code(self._rules_text)
        return self._rules_text if is_plain and self.setup.rules == self._pack.rules else rules_text(self.setup.rules)

    def current_setup(self) -> Setup:
        """The setup with the lists as they are now, for a server that goes on while they are edited."""
        fresh = ListFiles(self.disk, self._folders)
        if fresh.stamps() != self._stamps:
            self.lists, self._stamps = self._with_lists_of_the_rules(fresh), fresh.stamps()
            self.at_hand = replace(self.at_hand, lists=self.lists)
        return self.setup

    def _with_lists_of_the_rules(self, files: ListFiles) -> ListFiles:
        return files.with_lists([*self._of_the_event, *self._pack.lists])

    def army(self, path: Path) -> Opened:
        """The army in a file or a roster. A code or a link may stand in the place of the path."""
        return self.open(_army_in(path, self.disk))

    def open(self, found: ArmyIn) -> Opened:
        path = found.path
        source = ArmySource(found.text, found.name, ListsIn(path.parent, self.lists))
        army, setup = (under if self._rules_text else as_built)(source, self.at_hand)
        points = self._points if self._points or setup.closed else army.points
        return Opened(replace(army, points=points, file=str(path.absolute()) if path.name else ""), setup)


def each_army(path: Path, disk: Disk) -> list[ArmyIn]:
    """The army in a file or a code, or each of the armies in a message."""
    whole = _army_in(path, disk)
    try:
        texts = armies_in(whole.text)
    except InputError as error:
        raise error.at(whole.name) from None
    return [ArmyIn(text, whole.path, number) for number, text in enumerate(texts, 1)] if texts[1:] else [whole]


def army_output(army: Army, rules: Rules, path: Path) -> Output:
    return Output(path, army_text(army, rules, path_from(path.parent, army.nation)).encode())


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
            raise InputError(
                "gboh cannot change a roster, a workbook or a code.", Way.SAVE_AS_ARMY.using(file=self.path), self.path
            )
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
            self._disk.write([Output(self.path, data, OutputKind.EDIT), *others], consent)
        except ChangedError:
            self._load(self._disk.read(self.path))  # A dialogue goes on from what is there now.
            raise
        self._load(data)


def _rules_source(rules: Path, disk: Disk) -> tuple[str, str]:
    """The text of the rules that a command names, and what errors call it."""
    typed = rules.as_posix()
    if not os.path.isfile(rules):  # noqa: PTH113 (a code is too long for Path.is_file)
        if typed.casefold() in shipped.formats():
            return shipped.formats()[typed.casefold()].text, typed.casefold()
        if PACK_CODE.is_in(typed):
            return typed, ""
        if not is_path(typed) and not os.path.lexists(rules):
            hints = did_you_mean(typed, shipped.formats()), _formats()
            raise InputError("there is no such file or format.", hints, rules)
    return disk.read_text(rules), str(rules)


def _lists_of_hand(path: Path, rules: Rules, disk: Disk) -> list[Nation]:
    """The frozen lists of a player's nations, if the path is that of his rules file in an event's folder."""
    event = path.parent.parent
    if path.parent.name != "players" or not os.path.isfile(event / "event.toml"):  # noqa: PTH113 (a code is long)
        return []
    frozen = ListFiles(disk, [event / "lists"])
    return [frozen.by_id(id_) for id_ in rules.nations if id_ in frozen.ids]


def _formats() -> Remedy:
    return Way.SEE_FORMATS.using(formats=listed(shipped.formats()))


def _army_in(path: Path, disk: Disk) -> ArmyIn:
    if is_shared(path.as_posix()) and not os.path.lexists(path):
        return ArmyIn(path.as_posix())
    return ArmyIn(text_of(disk.read_words(path), str(path), disk.encodings), path)
