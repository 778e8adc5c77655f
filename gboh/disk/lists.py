"""Lists as files: the shipped ones, those in the player's own folder, and any that is named by its path."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from gboh import resources, shipped
from gboh.disk.access import Disk, Kind, Output
from gboh.disk.names import is_litter, real
from gboh.errors import InputError
from gboh.files.catalog import Catalog, Source, is_path, list_id
from gboh.files.text import decode, with_line_ends_of
from gboh.in_force.fingerprints import list_fingerprint
from gboh.rules.army import Saved
from gboh.rules.nation import Nation
from gboh.words import printable

OWN_LISTS_VARIABLE = "GBOH_LISTS"


def own_lists() -> Path:
    if chosen := os.environ.get(OWN_LISTS_VARIABLE):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("gboh", appauthor=False) / "lists"


class ListFiles(Catalog):
    def __init__(self, disk: Disk, folders: Iterable[Path] | None = None) -> None:
        """Without `folders`, the shipped lists and then the player's own. The first to have an id keeps it."""
        self._disk, self._shipped = disk, resources.folder("lists")
        self.paths: dict[str, Path] = {}
        self.passed_over: list[Path] = []
        for folder in folders or (self._shipped, own_lists()):
            for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")):
                if not is_litter(path.name) and self.paths.setdefault(list_id(path), path) != path:
                    self.passed_over.append(path)
        super().__init__({id_: self._source(path) for id_, path in self.paths.items()}, shipped.formula())

    def find(self, typed: str) -> Nation:
        return self.at(Path(typed)) if is_path(typed) else super().find(typed)

    def at(self, path: Path) -> Nation:
        nation = self.read(list_id(path), self._source(path))
        return replace(nation, path=os.path.abspath(path))  # noqa: PTH100 (keeps links as typed)

    def stamps(self) -> dict[Path, int]:
        """When each list was last changed."""
        return {path: path.stat().st_mtime_ns if path.exists() else 0 for path in self.paths.values()}

    def path_of(self, nation: Nation) -> Path | None:
        return Path(nation.path) if nation.path else self.paths.get(nation.id)

    def save_fit(self, nation: Nation, fitted: Nation) -> None:
        """Write a house split into the list's own file."""
        from gboh.files.nation_text import with_fit

        path = self.path_of(nation)
        if nation.shipped or path is None:
            raise InputError(
                "this list comes with gboh, and stays as it is.", "Export a copy, and fit that.", nation.id
            )
        data = self._disk.read(path)
        text = with_fit(decode(data, str(path)), nation, fitted, self.formula)
        self._disk.write([Output(path, with_line_ends_of(text, data), Kind.EDIT)])

    def follow(self, folder: Path, path: PurePosixPath, saved: Saved | None) -> Nation | None:
        """The list that an army in this folder names, unless the army has left it behind and can do without."""
        file = folder / str(path)
        return None if saved and not os.path.lexists(file) and self._has_the_same(saved) else self.at(file)

    def _has_the_same(self, saved: Saved) -> bool:
        """Whether the list that an army was saved with, or our correction of it, is here under its id."""
        if saved.list_id not in self.paths:
            return False
        nation = self.by_id(saved.list_id)
        earlier = shipped.fingerprints().get(nation.id, []) if nation.shipped else []
        return saved.list_fingerprint in (list_fingerprint(nation), *earlier)

    def _source(self, path: Path) -> Source:
        is_shipped = path.parent == self._shipped or real(path).parent == self._shipped
        return Source(str(path), partial(self._disk.read_text, path), is_shipped)


def path_from(folder: Path, nation: Nation) -> str:
    """How an army file in this folder names a list that is not known by its id."""
    if not nation.path:
        return ""
    try:
        path = Path(os.path.relpath(real(Path(nation.path).parent), real(folder)), Path(nation.path).name)
    except ValueError:  # On Windows, another drive has no relative path.
        path = Path(nation.path)
    if printable(str(path)) != str(path):
        raise InputError("this name is not plain text, so an army file cannot hold it.", "Rename the list.", path)
    return path.as_posix() if path.suffix.lower() == ".toml" or path.parent.name else f"./{path.as_posix()}"
