"""The files that one command works with."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from gboh.core.setup import Setup
from gboh.disk.access import Disk, Kind, Output
from gboh.disk.lists import ListFiles, path_from
from gboh.files.army_input import is_shared, read_any_army, text_of
from gboh.files.army_text import army_text
from gboh.files.collection_file import parse_collection
from gboh.files.rules_file import parse_rules
from gboh.rules.army import Army
from gboh.rules.ruleset import RULES_1996, Rules


class Workspace:
    def __init__(self, rules: Path | None = None, collection: Path | None = None) -> None:
        self.disk = Disk()
        self.lists = ListFiles(self.disk)
        self._stamps: object = None
        self.setup = Setup(
            self.lists,
            parse_rules(self.disk.read_text(rules), str(rules)) if rules else RULES_1996,
            parse_collection(self.disk.read_text(collection), str(collection)) if collection else {},
            str(collection or ""),
        )

    def current_setup(self) -> Setup:
        """For a server, which goes on while lists are added and edited."""
        fresh = ListFiles(self.disk)
        if fresh.stamps() != self._stamps:
            self.lists, self._stamps, self.setup = fresh, fresh.stamps(), replace(self.setup, lists=fresh)
        return self.setup

    def army(self, path: Path) -> Army:
        """From an army file or a roster. A code or a link may stand in the place of the path."""
        return self.parse_army(*army_source(path, self.disk))

    def parse_army(self, text: str, path: Path) -> Army:
        return read_any_army(text, str(path) if path.name else "", self.lists, partial(self.lists.follow, path.parent))


def army_source(path: Path, disk: Disk) -> tuple[str, Path]:
    """The text that holds an army, and the file that it is from: none, if the text was typed in the place of one."""
    if is_shared(path.as_posix()) and not os.path.lexists(path):
        return path.as_posix(), Path()
    return text_of(disk.read(path), str(path)), path


def army_output(army: Army, rules: Rules, path: Path) -> Output:
    return Output(path, army_text(army, rules, path_from(path.parent, army.nation)).encode(), Kind.WORK)
