"""What a file's name says of it."""

import hashlib
import os
import re
from pathlib import Path

_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *([.:].*)?")
_LITTER = re.compile(r"(?i)\._.*|~\$.*|\.~lock\..*|\.gboh-.*|\.ds_store|thumbs\.db|desktop\.ini")


def real(path: Path) -> Path:
    """With links followed. Unlike `Path.resolve`, it does not fail on a loop of links."""
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path.absolute()


def is_device(name: str) -> bool:
    """Windows takes such a name for a port or the console, whatever its ending or folder."""
    return bool(_DEVICE.fullmatch(name))


def is_litter(name: str) -> bool:
    """What systems and office programs leave beside a player's files, such as the ._ files of macOS."""
    return bool(_LITTER.fullmatch(name))


def beside(target: Path, purpose: str) -> Path:
    """A hidden helper of a file. Its name is short, however long the file's is."""
    code = hashlib.sha256(os.fsencode(target.name.casefold())).hexdigest()[:12]
    return target.parent / f".gboh-{code}.{purpose}"
