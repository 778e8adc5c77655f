"""Where a file really is, and the names of its helpers."""

import hashlib
import os
from pathlib import Path


def real(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, it does not fail on a loop of links."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path.absolute()


def beside(target: Path, purpose: str) -> Path:
    """A hidden helper of a file. Its name is short, however long the file's is."""
    code = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]
    return target.parent / f".gboh-{code}.{purpose}"
