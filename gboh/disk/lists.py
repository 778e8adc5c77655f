"""Lists as files: the shipped ones, those in the player's own folder, and any that is named by its path."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gboh import resources
from gboh.armies import shipped
from gboh.disk.access import Disk, Output, OutputKind
from gboh.disk.swap import real, way_to
from gboh.documents.catalog import Catalog, ListText, is_path, list_id
from gboh.documents.file_names import is_litter
from gboh.documents.text import decode, with_line_ends_of
from gboh.errors import InputError
from gboh.rules.nation import Nation
from gboh.words import as_id, printable

OWN_LISTS_VARIABLE = "GBOH_LISTS"


def own_lists() -> Path:
    if chosen := os.environ.get(OWN_LISTS_VARIABLE):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("gboh", appauthor=False) / "lists"


class ListFiles(Catalog):
    def __init__(self, disk: Disk, folders: Iterable[Path] | None = None) -> None:
        """Find the lists in `folders`, or else the shipped lists and then the player's own.

        The first to have an id keeps it, but a correction stands in for a shipped list.
        """
        self._disk, self._folder = disk, resources.folder("lists")
        self.paths: dict[str, Path] = {}
        self.passed_over: list[Path] = []
        corrections: dict[str, Path] = {}
        for folder in folders or (self._folder, own_lists()):
            for path in sorted(path for path in folder.glob("*.[Tt][Oo][Mm][Ll]") if not is_litter(path.name)):
                corrected = not folders and folder != self._folder and _corrected_id(path)
                if (corrections if corrected else self.paths).setdefault(corrected or list_id(path), path) != path:
                    self.passed_over.append(path)
        super().__init__({id_: self._source(path) for id_, path in self.paths.items()}, shipped.formula())
        self.paths |= corrections
        self.sources = {**self.sources, **{id_: self._source(path) for id_, path in corrections.items()}}

    def find(self, typed: str) -> Nation:
        return self.at(Path(typed)) if is_path(typed) else super().find(typed)

    def at(self, path: Path) -> Nation:
        nation = self.read(list_id(path), self._source(path))
        return replace(nation, path=os.path.abspath(path))  # noqa: PTH100 (keeps links as typed)

    def stamps(self) -> dict[Path, int]:
        """When each list was last changed."""
        return {path: path.stat().st_mtime_ns if path.exists() else 0 for path in self.paths.values()}

    def path_of(self, nation: Nation) -> Path | None:
        """The file of a list, or None for one that came in a pack or with an army."""
        if nation.path:
            return Path(nation.path)
        is_from_file = nation.id in self.paths and self.read(nation.id, self.sources[nation.id]) == nation
        return self.paths[nation.id] if is_from_file else None

    def save_fit(self, nation: Nation, fitted: Nation) -> None:
        """Write a house split into the list's own file."""
        from gboh.documents.list_file import with_fit

        path = self.path_of(nation)
        if nation.shipped or path is None:
            raise InputError(
                f"this list comes with {'gboh' if nation.shipped else 'a pack'}, and cannot be changed.",
                "Export a copy, and fit that.",
                nation.id,
            )
        data = self._disk.read(path)
        text = with_fit(decode(data, str(path), self._disk.encodings), nation, fitted, self.formula)
        self._disk.write([Output(path, with_line_ends_of(text, data), OutputKind.EDIT)])

    def _source(self, path: Path) -> ListText:
        is_shipped = self._folder in (path.parent, real(path).parent)
        return ListText(str(path), partial(self._disk.read_text, path), is_shipped)


class ListsIn(NamedTuple):
    """The list files that an army file in this folder can name."""

    folder: Path
    lists: ListFiles

    def has(self, path: PurePosixPath) -> bool:
        return os.path.lexists(self.folder / str(path))

    def read(self, path: PurePosixPath) -> Nation:
        return self.lists.at(self.folder / str(path))


def path_from(folder: Path, nation: Nation) -> str:
    """The path by which an army file in this folder names its list, or '' if the list's id will do."""
    if not nation.path:
        return ""
    path = way_to(Path(nation.path), folder)
    if printable(str(path)) != str(path):
        raise InputError("this name is not plain text, so an army file cannot hold it.", "Rename the list.", path)
    return path.as_posix() if path.suffix.lower() == ".toml" or path.parent.name else f"./{path.as_posix()}"


def _corrected_id(path: Path) -> str:
    """The id that a list file corrects, or ''. Every command looks, so it is found without parsing."""
    try:
        found = re.search(r"""(?m)^[ \t]*corrects[ \t]*=[ \t]*["']([^"'\n]+)""", Disk().read_text(path))
    except InputError:
        return ""
    return as_id(printable(found[1])) if found else ""
