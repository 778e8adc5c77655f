"""The files that one command works with."""

import os
from dataclasses import replace
from pathlib import Path

from gboh.core import shipped
from gboh.core.opening import ArmySource, Opened, Policy, open_army
from gboh.core.setup import Setup
from gboh.disk.access import Disk, Kind, Output
from gboh.disk.lists import ListFiles, ListsIn, path_from
from gboh.errors import InputError
from gboh.notation import packs
from gboh.notation.army_file import army_text
from gboh.notation.catalog import is_path
from gboh.notation.codes import PACK_CODE
from gboh.notation.collection_file import parse_collection
from gboh.notation.links import is_shared, text_of
from gboh.notation.packs import Pack, parse_pack
from gboh.notation.rules_file import rules_text
from gboh.remedies import Remedy, Way
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules
from gboh.words import did_you_mean, listed

SAVED = "saved"  # in the place of a rules file: those that each army carries


class Workspace:
    def __init__(self, rules: Path | None = None, collection: Path | None = None, points: int | None = None) -> None:
        """Read the rules and the collection. `rules` is a file, or else a format, a pack's code or SAVED."""
        self.disk = Disk()
        self._files, self._stamps = ListFiles(self.disk), dict[Path, int]()
        self._has_rules = rules is not None
        by_saved = rules is not None and str(rules).casefold() == SAVED and not rules.is_file()
        self._policy = Policy.SAVED if by_saved else Policy.IN_FORCE
        self._rules_text, name = ("", "") if rules is None or by_saved else _rules_source(rules, self.disk)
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
        """The setup for a command that reads no army, and so cannot go by what one carries."""
        if self._policy is Policy.SAVED:
            raise InputError(f"'{SAVED}' means the rules that an army carries, and there is no army here.", _formats())
        return self.at_hand

    @property
    def rules_text(self) -> str:
        """The text of the rules, as it was typed if they are a plain rules file."""
        is_plain = self._rules_text and not self._pack.lists and not packs.is_code(self._rules_text)
        return self._rules_text if is_plain else rules_text(self.setup.rules)

    def current_setup(self) -> Setup:
        """The setup with the lists as they are now, for a server that goes on while they are edited."""
        fresh = ListFiles(self.disk)
        if fresh.stamps() != self._stamps:
            self.lists, self._stamps = fresh.with_lists(self._pack.lists), fresh.stamps()
            self.at_hand = replace(self.at_hand, lists=self.lists)
        return self.setup

    def army(self, path: Path) -> Opened:
        """The army in a file or a roster. A code or a link may stand in the place of the path."""
        return self.open(*army_source(path, self.disk))

    def open(self, text: str, path: Path) -> Opened:
        source = ArmySource(text, str(path) if path.name else "", ListsIn(path.parent, self.lists))
        return open_army(source, self.at_hand, self._policy)

    def to_save(self, army: Army) -> Opened:
        """An army as it is to be saved: with the rules and list that it carries, unless the command names rules."""
        return open_army(army, self.at_hand, self._policy if self._has_rules else Policy.CARRIED_ON_OWN_LIST)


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


def _formats() -> Remedy:
    return Way.SEE_FORMATS.using(formats=listed(shipped.formats()))


def army_source(path: Path, disk: Disk) -> tuple[str, Path]:
    """The text that holds an army, and the file that it is from: none, if the text was typed in the place of one."""
    if is_shared(path.as_posix()) and not os.path.lexists(path):
        return path.as_posix(), Path()
    return text_of(disk.read(path), str(path), disk.encodings), path


def army_output(army: Army, rules: Rules, path: Path) -> Output:
    return Output(path, army_text(army, rules, path_from(path.parent, army.nation)).encode(), Kind.WORK)
