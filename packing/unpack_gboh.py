"""Runs first in the worker. gboh reads its lists as files, so it is taken out of the archive that it came in."""

import gc
import sys
import zipfile

ARCHIVE = next(path for path in sys.path if path.endswith(".zip"))


def unpack() -> None:
    """A snapshot holds no files, so a start from one calls this again."""
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall("/app", [name for name in archive.namelist() if name.startswith("gboh/")])


gc.set_threshold(100_000)  # Imports and searches make many objects and hardly any garbage.
unpack()
sys.path.insert(0, "/app")
