"""The first module that the app's worker imports. gboh reads its lists as files, so its own part is unpacked."""

import gc
import os
import sys
from pathlib import Path

from gboh_files import FILES  # type: ignore[import-not-found]  # pack_python.py writes it.

gc.set_threshold(100_000)  # Imports and searches make many objects and hardly any garbage.
HOME = "/app"
FOLDERS = [Path(HOME, name) for name in sorted({name.rpartition("/")[0] for name in FILES})]


def unpack() -> None:
    """A snapshot holds the memory but no files, so a start from one calls this again."""
    for folder in FOLDERS:
        folder.mkdir(parents=True, exist_ok=True)
    for name, data in FILES.items():
        file = os.open(f"{HOME}/{name}", os.O_WRONLY | os.O_CREAT)  # It makes far fewer system calls than `open`.
        os.write(file, data)
        os.close(file)


unpack()
sys.path.insert(0, HOME)
