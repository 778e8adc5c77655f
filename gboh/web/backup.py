"""One file with all that a browser has stored. Restoring it only ever adds."""

import json
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from gboh.errors import InputError
from gboh.files.text import decode
from gboh.remedies import Way
from gboh.web import own_game, storage
from gboh.web.exchange import Ask, Browser, File
from gboh.web.storage import ARMY, AUTHOR, COLLECTION, EARLIER, EVENT, EVENT_FILES, GAME, LIST, LOSSES, RULES, Writes
from gboh.words import counted

FORMAT = 1
KIND = "gboh backup"
MOST_ENTRIES = 2000
LONGEST_ENTRY = 2_100_000
_KEY = re.compile(
    rf"({ARMY}|{LOSSES}|{LIST}|{EARLIER}|{EVENT}|{EVENT_FILES})[\w-]{{1,40}}|{GAME}|{RULES}|{COLLECTION}|{AUTHOR}"
)


class Restored(NamedTuple):
    writes: Writes
    said: list[str]


def backup(stored: Mapping[str, str]) -> bytes:
    entries = {key: text for key, text in sorted(stored.items()) if _KEY.fullmatch(key)}
    data = {"kind": KIND, "format": FORMAT, "checksum": _checksum(entries), "entries": entries}
    return json.dumps(data, indent=1).encode()


def _checksum(entries: Mapping[str, str]) -> int:
    return zlib.crc32(json.dumps(entries, sort_keys=True).encode())


def is_backup(file: File) -> bool:
    return bool(re.search(rf'"kind"\s*:\s*"{KIND}"'.encode(), file.data.replace(b"\0", b"")))


def restore(file: File, ask: Ask, browser: Browser) -> Restored:
    entries, stored = _entries(file), browser.stored
    parts = [
        _armies(entries, stored),
        _game(entries, stored),
        _own_game(entries, ask, browser),
        _collection(entries, stored),
        _events(entries, stored),
    ]
    return Restored(
        {key: text for part in parts for key, text in part.writes.items()},
        [line for part in parts for line in part.said],
    )


def _armies(entries: Mapping[str, str], stored: Mapping[str, str]) -> Restored:
    """One that differs from the one here is added beside it."""
    here = {army.stamp if army else stored[ARMY + id_] for id_, army in storage.armies(stored).items()}
    theirs = storage.armies(entries)
    writes: Writes = {
        ARMY + (storage.new_id() if ARMY + id_ in stored else id_): entries[ARMY + id_]
        for id_, army in theirs.items()
        if (army.stamp if army else entries[ARMY + id_]) not in here
    }
    added, had = len(writes), len(theirs) - len(writes)
    said = [f"Restored {added} {'army' if added == 1 else 'armies'}."]
    return Restored(writes, said + [f"{had} in the backup {'was' if had == 1 else 'were'} here already."] * bool(had))


def _game(entries: Mapping[str, str], stored: Mapping[str, str]) -> Restored:
    game = storage.read_game(entries.get(GAME))
    if game is None or entries[GAME] == stored.get(GAME):
        return Restored({}, [])
    if GAME in stored:
        return Restored({}, ["Its game was left out, since you have one under way."])
    return Restored(
        {key: entries[key] for key in (GAME, LOSSES + game.id) if key in entries}, ["Its game is under Play."]
    )


def _own_game(entries: Mapping[str, str], ask: Ask, browser: Browser) -> Restored:
    theirs, ours = storage.game_entries(entries), storage.game_entries(browser.stored)
    writes: Writes = {
        key: text for key, text in entries.items() if key.startswith((EARLIER, AUTHOR)) and key not in browser.stored
    }
    if not theirs or theirs == ours:
        return Restored(writes, [])
    if ours:
        said = "Its rules and lists differ from yours, so they are under Club, Set aside."
        return Restored(writes | own_game.set_aside(theirs, ask, browser), [said])
    return Restored({**writes, **theirs}, ["Its rules and lists are now your game, under Club."])


def _collection(entries: Mapping[str, str], stored: Mapping[str, str]) -> Restored:
    if entries.get(COLLECTION) in (None, stored.get(COLLECTION)):
        return Restored({}, [])
    if COLLECTION in stored:
        return Restored({}, ["Its collection was left out, since you have one."])
    return Restored({COLLECTION: entries[COLLECTION]}, ["Its collection is under Club."])


def _events(entries: Mapping[str, str], stored: Mapping[str, str]) -> Restored:
    """One that differs from the one here is added beside it."""

    def contents(among: Mapping[str, str]) -> dict[str, tuple[str, object]]:
        ids = (key.removeprefix(EVENT) for key in among if key.startswith(EVENT))
        return {id_: (among[EVENT + id_], storage.parsed(among.get(EVENT_FILES + id_)).get("archive")) for id_ in ids}

    writes, here = Writes(), contents(stored).values()
    new = [id_ for id_, event in contents(entries).items() if event not in here]
    for id_ in new:
        free = storage.new_id() if EVENT + id_ in stored else id_
        writes |= {kind + free: entries.get(kind + id_) for kind in (EVENT_FILES, EVENT)}
    return Restored(writes, [f"Restored {counted(len(new), 'event')}, under Club."] * bool(new))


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
