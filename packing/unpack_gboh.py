"""The first module that the app's worker imports. gboh reads its lists as files, so its own part is unpacked."""

import gc
import os
import sys
import zipfile
from pathlib import Path

gc.set_threshold(100_000)  # Imports and searches make many objects and hardly any garbage.
with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as archive:
    FILES = {f"/app/{name}": archive.read(name) for name in archive.namelist() if name.startswith("gboh/")}
FOLDERS = sorted(map(Path, {path.rpartition("/")[0] for path in FILES}))


def unpack() -> None:
    """A snapshot holds the memory but no files, so a start from one calls this again."""
    for folder in FOLDERS:
        folder.mkdir(parents=True, exist_ok=True)
    for path, data in FILES.items():
        file = os.open(path, os.O_WRONLY | os.O_CREAT)  # It makes far fewer system calls than `open`.
        os.write(file, data)
        os.close(file)


unpack()
sys.path.insert(0, "/app")
