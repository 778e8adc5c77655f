"""Runs first in the worker. gboh reads its lists as files, so it is taken out of the archive that it came in."""

import gc
import sys
import zipfile

gc.set_threshold(100_000)  # Imports and searches make many objects and hardly any garbage.
with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as archive:
    archive.extractall("/app", [name for name in archive.namelist() if name.startswith("gboh/")])
sys.path.insert(0, "/app")
