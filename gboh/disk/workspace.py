"""The files that one command works with."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from gboh.core import shipped
from gboh.core.setup import Setup
from gboh.disk.access import Disk, Kind, Output
from gboh.disk.lists import ListFiles, path_from
from gboh.errors import InputError
from gboh.files import packs
from gboh.files.army_input import is_shared, read_any_army, text_of
from gboh.files.army_text import army_text
from gboh.files.catalog import is_path
from gboh.files.collection_file import parse_collection
from gboh.files.packs import Pack, parse_pack
from gboh.files.rules_text import rules_text
from gboh.remedies import Remedy, Way
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules
from gboh.words import did_you_mean, listed

SAVED = "saved"  # in the place of a rules file: those that each army carries


class Workspace:
    def __init__(self, rules: Path | None = None, collection: Path | None = None, points: int | None = None) -> None:
        """`rules` is a rules file or a pack. Where there is no such file, it is a format, a pack's code or SAVED."""
        self.disk = Disk()
        self._files, self._stamps = ListFiles(self.disk), dict[Path, int]()
        self._has_rules = rules is not None
        self._by_saved = rules is not None and str(rules).casefold() == SAVED and not rules.is_file()
        self._rules_text, name = ("", "") if rules is None or self._by_saved else _rules_source(rules, self.disk)
        self._pack = parse_pack(self._rules_text, name, self._files.formula) if self._rules_text else Pack()
        if points and points != self._pack.rules.points:
            self._pack, self._rules_text = self._pack._replace(rules=replace(self._pack.rules, points=points)), ""
        self.lists = self._files.with_lists(self._pack.lists)
        self.at_hand = Setup(self.lists, self._pack.rules)
        if collection:
            owned = parse_collection(self.disk.read_text(collection), str(collection), shipped.battles)
            self.at_hand = Setup(self.lists, self._pack.rules, owned.counts, str(collection), owned.battles)

    @property
    def setup(self) -> Setup:
        """For a command that reads no army."""
        if self._by_saved:
            raise InputError(f"'{SAVED}' means the rules that an army carries, and there is no army here.", _formats())
        return self.at_hand

    @property
    def rules_text(self) -> str:
        """As they were typed, if they are a plain rules file."""
        is_plain = self._rules_text and not self._pack.lists and not packs.is_code(self._rules_text)
        return self._rules_text if is_plain else rules_text(self.setup.rules)

    def current_setup(self) -> Setup:
        """For a server, which goes on while lists are added and edited."""
        fresh = ListFiles(self.disk)
        if fresh.stamps() != self._stamps:
            self.lists, self._stamps = fresh.with_lists(self._pack.lists), fresh.stamps()
            self.at_hand = replace(self.at_hand, lists=self.lists)
        return self.setup

    def army(self, path: Path) -> tuple[Army, Setup]:
        """From an army file or a roster. A code or a link may stand in the place of the path."""
        text, file = army_source(path, self.disk)
        return self.to_judge(self.parse_army(text, file), file)

    def to_judge(self, army: Army, path: Path) -> tuple[Army, Setup]:
        """The army, and what to judge it by."""
        try:
            return self.at_hand.as_saved(army) if self._by_saved else (army, self.at_hand)
        except InputError as error:
            raise error.at(path if path.name else "The army") from None

    def to_save(self, army: Army, path: Path) -> tuple[Army, Rules]:
        """An army goes on carrying its own rules and list, unless the command names other rules."""
        if self._has_rules:
            army, setup = self.to_judge(army, path)
            return army, setup.rules
        carried, setup = self.at_hand.as_carried(army)
        return carried if army.nation.shipped else army, setup.rules

    def parse_army(self, text: str, path: Path) -> Army:
        return read_any_army(text, str(path) if path.name else "", self.lists, partial(self.lists.follow, path.parent))


def _rules_source(rules: Path, disk: Disk) -> tuple[str, str]:
    """Their text, and what errors call it."""
    typed = rules.as_posix()
    if not os.path.isfile(rules):  # noqa: PTH113 (a code is too long for Path.is_file)
        if typed.casefold() in shipped.formats():
            return shipped.formats()[typed.casefold()].text, typed.casefold()
        if packs.CODE.is_in(typed):
            return typed, ""
        if not is_path(typed) and not os.path.lexists(rules):
            hints = did_you_mean(typed, shipped.formats()), _formats()
            raise InputError("there is no such file or format.", hints, rules)
    return disk.read_text(rules), str(rules)


def _formats() -> Remedy:
    return Way.SEE_FORMATS.using(formats=listed(shipped.formats()))


def army_source(path: Path, disk: Disk) -> tuple[str, Path]:
    """The text that holds an army, and the file that it is from: none, if the text was typed in the place of one."""
    if is_shared(path.as_posix()) and not os.path.lexists(path):
        return path.as_posix(), Path()
    return text_of(disk.read(path), str(path)), path


def army_output(army: Army, rules: Rules, path: Path) -> Output:
    return Output(path, army_text(army, rules, path_from(path.parent, army.nation)).encode(), Kind.WORK)
