"""Finding a nation: among the shipped lists, in the player's own folder, or at a path."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from gboh.disk.access import Disk
from gboh.disk.names import is_litter, real
from gboh.errors import InputError
from gboh.files import places
from gboh.files.nation_file import parse_nation
from gboh.rules.nation import Nation
from gboh.words import as_id, did_you_mean, matches, pick, printable

HINT = "'gboh nations' lists them."


def is_path(reference: str) -> bool:
    return reference.strip().lower().endswith(".toml") or "/" in reference or "\\" in reference


def list_id(path: Path) -> str:
    """A file's name need not be text at all, so what cannot be printed is replaced."""
    return as_id(printable(path.stem))


class Catalog:
    """Each list is read once, when it is first asked for."""

    def __init__(self, folders: Iterable[Path] | None = None, disk: Disk | None = None) -> None:
        """Without `folders`, the shipped lists and then the player's own. The first to have an id keeps it."""
        self._folders, self.disk = folders, disk or Disk()
        self._read: dict[Path, Nation] = {}
        self.hidden: list[Path] = []

    @cached_property
    def paths(self) -> dict[str, Path]:
        paths: dict[str, Path] = {}
        for folder in self._folders or (places.shipped("lists"), places.own_lists()):
            for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")):
                if not is_litter(path.name) and paths.setdefault(list_id(path), path) != path:
                    self.hidden.append(path)
        return paths

    def by_id(self, id_: str) -> Nation:
        """As files name a nation: by its whole id."""
        if as_id(id_) not in self.paths:
            raise InputError(f"There is no nation '{id_}'.{did_you_mean(id_, self.paths)} {HINT}")
        return self._load(self.paths[as_id(id_)])

    def at(self, path: Path) -> Nation:
        return replace(self._load(path), path=os.path.abspath(path))  # noqa: PTH100 (keeps links as typed)

    def find(self, typed: str) -> Nation:
        """As a player types it: a path, an id, a name, or enough of one."""
        if is_path(typed):
            return self.at(Path(typed))
        found = matches(typed, dict.fromkeys(self.paths, ()))
        if len(found) == 1:
            return self.by_id(found[0])
        names = {nation.id: [nation.name] for nation in self.readable()[0]}
        return self.by_id(pick(typed, {**dict.fromkeys(self.paths, ()), **names}, "nation", HINT))

    def readable(self) -> tuple[list[Nation], list[InputError]]:
        """All nations, and the errors of the files that cannot be read."""
        nations, errors = [], []
        for path in self.paths.values():
            try:
                nations.append(self._load(path))
            except InputError as error:
                errors.append(error)
        return nations, errors

    def _load(self, path: Path) -> Nation:
        if path not in self._read:
            nation = parse_nation(self.disk.read_text(path), str(path), list_id(path))
            self._read[path] = replace(nation, shipped=real(path).parent == places.shipped("lists"))
        return self._read[path]
