"""One file with all that a browser has stored. Restoring it only ever adds."""

import json
import re
import zlib
from collections import Counter as Tally
from dataclasses import replace
from typing import Any

from gboh.documents.stored import (
    BIN,
    GAME,
    KINDS,
    RULES,
    BinReason,
    EntryGroup,
    EntryKind,
    Merge,
    Stored,
    Writes,
    backed_up_kind,
    groups_of,
)
from gboh.errors import InputError, Way
from gboh.upgrade.browser import newest_entries
from gboh.web import player_setup
from gboh.web.exchange import Answer, Ask, File
from gboh.web.store import edits
from gboh.web.store.edits import StorageEdit
from gboh.web.store.under_way import under_way
from gboh.words import counted, listed

FORMAT = 2
KIND = "gboh backup"
_ENTRY = re.compile(rb'"gboh/[\w/-]{1,60}":[^"]{0,4}" ?\{\\"format')


def backup(stored: Stored) -> bytes:
    entries = newest_entries({key: text for key, text in sorted(stored.items()) if backed_up_kind(key)})
    data = {"kind": KIND, "format": FORMAT, "checksum": _checksum(entries), "entries": entries}
    return json.dumps(data, indent=1, ensure_ascii=False).encode(errors="backslashreplace")


def is_backup(file: File) -> bool:
    """Whether a file is a backup, even a damaged backup, which would else pass for a message with a link in it."""
    text = file.data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")  # as UTF-8 or UTF-16
    is_json = re.match(rb'\{[^\n]*+\s*+(["}]|$)', text)  # A roster may begin with any name.
    return bool((is_json and re.search(rf'"kind"\s*:\s*"{KIND}"'.encode(), text)) or _ENTRY.search(text))


def restore(file: File, ask: Ask) -> Answer:
    """Add to the browser what it lacks of a backup, as each kind's `merge` says, and tell the player."""
    browser, own_groups = ask.browser, groups_of(ask.stored)
    gists = {(group.kind, group.gist) for group in own_groups.values()}
    writes, restored, binned, known = Writes(), Tally[EntryKind[Any]](), list[str](), 0
    for key, group in groups_of(_entries(file)).items():
        kind, own = group.kind, own_groups.get(key)
        if kind.merge is Merge.OURS:
            writes |= {} if own else _renewed(group, browser.now)
            restored[kind] += not own
        elif (kind, group.gist) in gists or (own and kind.merge is Merge.BIN and group.is_blank):
            known += 1
        elif kind.merge is Merge.BESIDE or not own or own.is_blank:
            writes |= (group.under_a_free_id(ask.stored) if kind.merge is Merge.BESIDE else group).entries
            restored[kind] += 1
        elif _is_damaged(own, ask):
            writes |= edits.into_bin(own.entries, edits.UNREADABLE, browser) | group.entries
            restored[kind] += 1
        else:
            writes |= edits.into_bin(group.entries, BinReason("From a backup", stays=kind is RULES), browser)
            binned.append(kind.noun)
    parts = [_counted(kind, restored[kind]) for kind in KINDS if restored[kind] and kind.noun]
    said = f"Restored {listed(parts)}." if parts else "Nothing was replaced." if writes else "Nothing was missing."
    if known:
        said += f" {counted(known, 'thing')} in the backup {'was' if known == 1 else 'were'} here already."
    if binned:
        said += f" You keep your own {listed(binned)}. What the backup had instead is in the bin."
    return edits.store_and_go(browser, StorageEdit(writes), "/armies", said)


def _renewed(group: EntryGroup, now: int) -> Writes:
    """Give the writes of a group's entries. A step that has had its days in the backup's bin gets them again."""
    step = BIN.read(group.entries, group.id)
    if step and edits.has_expired(step, now):
        return BIN.entry(replace(step, changed=now), group.id)
    return {**group.entries}


def _is_damaged(group: EntryGroup, ask: Ask) -> bool:
    """Whether none of a stored group can be used, so that it need not stand in the way of the backup's."""
    if group.kind is GAME:
        return under_way(ask.stored, ask) is None
    return group.entries.keys() <= player_setup.unreadable(ask.stored, ask.host.setup)


def _counted(kind: EntryKind[Any], number: int) -> str:
    if not kind.plural:
        return f"your {kind.noun}"
    return f"{number:,} {kind.noun if number == 1 else kind.plural}"


def _checksum(entries: Stored) -> int:
    return zlib.crc32(json.dumps(entries, sort_keys=True).encode())


def _entries(file: File) -> dict[str, str]:
    """Read a backup's entries, or refuse the whole file."""
    damaged = InputError("this backup is damaged or cut off.", "Nothing was changed.", file.name)
    if not is_backup(file):
        raise InputError("this is not a backup from gboh.", "Nothing was changed.", file.name)
    try:
        data = json.loads(file.data)
    except (ValueError, RecursionError):
        raise damaged from None
    match data:
        case {"format": int(version)} if version > FORMAT:
            problem = f"this backup is in format {version}, and this gboh reads up to format {FORMAT}."
            raise InputError(problem, Way.UPGRADE, file.name)
        case {"format": int(), "entries": dict(entries)}:
            is_sound = all(backed_up_kind(key) and isinstance(text, str) for key, text in entries.items())
            if is_sound and data.get("checksum") in (None, _checksum(entries)):
                return newest_entries(entries)
    raise damaged
