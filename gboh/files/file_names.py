"""Names that systems keep for themselves."""

import re

_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *([.:].*)?")
_LITTER = re.compile(r"(?i)\._.*|~\$.*|\.~lock\..*|\.gboh-.*|\.ds_store|thumbs\.db|desktop\.ini")


def is_device(name: str) -> bool:
    """Windows takes such a name for a port or the console, whatever its ending or folder."""
    return bool(_DEVICE.fullmatch(name))


def is_litter(name: str) -> bool:
    """What systems and office programs leave beside a player's files, such as the ._ files of macOS."""
    return bool(_LITTER.fullmatch(name))
