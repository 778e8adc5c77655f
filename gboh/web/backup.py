"""One file with all that a browser has stored. Restoring it only ever adds."""

import json
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from gboh.errors import InputError
from gboh.files.text import decode
from gboh.remedies import Way
from gboh.web import storage
from gboh.web.exchange import File
from gboh.web.storage import ARMY, GAME, LOSSES

FORMAT = 1
KIND = "gboh backup"
MOST_ENTRIES = 2000
LONGEST_ENTRY = 100_000
_KEY = re.compile(rf"({ARMY}|{LOSSES})[\w-]{{1,40}}|{GAME}")


class Restored(NamedTuple):
    writes: dict[str, str | None]
    added: int  # armies
    had: int  # armies that were here already
    game: bool | None  # whether its game was taken; None if it has none


def backup(stored: Mapping[str, str]) -> bytes:
    entries = {key: text for key, text in sorted(stored.items()) if _KEY.fullmatch(key)}
    data = {"kind": KIND, "format": FORMAT, "checksum": _checksum(entries), "entries": entries}
    return json.dumps(data, indent=1).encode()


def _checksum(entries: Mapping[str, str]) -> int:
    return zlib.crc32(json.dumps(entries, sort_keys=True).encode())


def is_backup(file: File) -> bool:
    return bool(re.search(rf'"kind"\s*:\s*"{KIND}"'.encode(), file.data.replace(b"\0", b"")))


def restore(file: File, stored: Mapping[str, str]) -> Restored:
    """An army that differs from the one here is added beside it, and a game under way here stays."""
    entries = _entries(file)
    here = {army.stamp if army else stored[ARMY + id_] for id_, army in storage.armies(stored).items()}
    theirs = storage.armies(entries)
    writes: dict[str, str | None] = {
        ARMY + (storage.new_id() if ARMY + id_ in stored else id_): entries[ARMY + id_]
        for id_, army in theirs.items()
        if (army.stamp if army else entries[ARMY + id_]) not in here
    }
    added, game = len(writes), storage.read_game(entries.get(GAME))
    if game and GAME not in stored:
        writes |= {key: entries[key] for key in (GAME, LOSSES + game.id) if key in entries}
    is_new_game = game and entries[GAME] != stored.get(GAME)
    return Restored(writes, added, len(theirs) - added, GAME in writes if is_new_game else None)


def _entries(file: File) -> dict[str, str]:
    damaged = InputError("this backup is damaged or cut off.", "Nothing was changed.", file.name)
    if not is_backup(file):
        raise InputError("this is not a backup from gboh.", "Nothing was changed.", file.name)
    try:
        data = json.loads(decode(file.data, file.name))
    except (ValueError, RecursionError):
        raise damaged from None
    match data:
        case {"format": int(version)} if version > FORMAT:
            problem = f"this backup is in format {version}, and this gboh reads format {FORMAT}."
            raise InputError(problem, Way.UPGRADE, file.name)
        case {"format": 1, "entries": dict(entries)}:
            if not all(_KEY.fullmatch(key) and isinstance(text, str) for key, text in entries.items()):
                raise damaged
            if len(entries) > MOST_ENTRIES or any(len(text) > LONGEST_ENTRY for text in entries.values()):
                raise InputError("this backup is larger than any that gboh makes.", "Nothing was changed.", file.name)
            if data.get("checksum") in (None, _checksum(entries)):
                return entries
    raise damaged
