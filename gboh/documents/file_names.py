"""The names that a file may have on every system, and those that systems keep for themselves."""

import re

from gboh.words import printable

MOST_NAME_LETTERS, MOST_NAME_BYTES = 120, 255
_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *([.:].*)?")
_LITTER = re.compile(r"(?i)\._.*|~\$.*|\.~lock\..*|\.gboh-.*|\.ds_store|thumbs\.db|desktop\.ini")


def is_device(name: str) -> bool:
    """Whether Windows takes the name for a port or the console, whatever its ending or folder."""
    return bool(_DEVICE.fullmatch(name))


def is_litter(name: str) -> bool:
    """Whether a file is one that systems and office programs leave about, such as the ._ files of macOS."""
    return bool(_LITTER.fullmatch(name))


def why_no_file_name(name: str) -> str:
    """Why some system would refuse or alter the name, or '' if all take it as it is."""
    if len(name) > MOST_NAME_LETTERS:
        return "it is too long"
    if forbidden := _FORBIDDEN.search(name):
        return f"it has a {forbidden[0]} in it"
    if name != printable(name).replace("\n", ""):
        return "it is not plain text"
    if name[-1:] in ("", ".", " "):
        return "it is empty, or ends in a dot or a space"
    return "Windows takes it for a device" if is_device(name) else ""


def why_no_list_id(id_: str) -> str:
    """Why an event could not keep a list as ID.toml on every system, or '' if it can."""
    name = f"{id_}.toml"
    if len(name.encode(errors="replace")) > MOST_NAME_BYTES:
        return "it is too long"
    if not id_.strip("."):
        return "it has no letters"
    if id_.endswith(".toml"):
        return "gboh adds the .toml itself"
    return why_no_file_name(name) or (
        "computers use such names for hidden or temporary files" if is_litter(name) else ""
    )
