"""An event's folder as one zip file, which holds everything but the match sheets that gboh can draw again."""

import contextlib
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from pathlib import PurePath, PurePosixPath

from gboh.documents.catalog import Catalog, ListText, list_id
from gboh.documents.file_names import is_litter, why_no_file_name
from gboh.documents.text import MOST_BYTES, check_size, decode
from gboh.errors import InputError
from gboh.event.event_file import parse_event
from gboh.event.records import LISTS, STATE, Records
from gboh.event.sheets import is_sheet_name
from gboh.rules.prices import Formula
from gboh.sheets.render.marks import NO_ARMY, FoundMark, mark_in
from gboh.upgrade.unmarked import untouched_sheets

MOST_FILES, MOST_UNPACKED_BYTES = 2000, 50_000_000
DEEPEST = 6
Contents = Mapping[str, bytes]  # by their names within the folder


def without_sheets(files: Contents, records: Records) -> dict[str, bytes]:
    """An event's files without the match sheets that are still as gboh wrote them."""
    marks = {name: mark_in(data) for name, data in files.items() if is_sheet_name(name)}
    untouched = {name for name, found in marks.items() if found == FoundMark(NO_ARMY, is_unchanged=True)}
    if unmarked := {name: files[name] for name, found in marks.items() if not found}:
        untouched |= untouched_sheets(unmarked, _names_in(records), records.rules, records.all_lists)
    return {name: data for name, data in files.items() if name not in untouched}


def packed(files: Contents, name: str) -> bytes:
    """A zip file that `unpacked` would accept. The same files always give the same bytes."""
    _check(list(files), [len(data) for data in files.values()], name)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for part, content in sorted(files.items()):
            entry = zipfile.ZipInfo(part)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    check_size(data.getvalue(), name)
    return data.getvalue()


def unpacked(data: bytes, name: str) -> dict[str, bytes]:
    check_size(data, name)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [(entry.filename.replace("\\", "/").removeprefix("./"), entry) for entry in archive.infolist()]
            entries = [(part, entry) for part, entry in entries if not part.endswith("/") and not _is_stray(part)]
            _check([part for part, _ in entries], [entry.file_size for _, entry in entries], name)
            if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for _, entry in entries):
                raise InputError("this is packed in an unusual way.", "Make a plain zip file of the folder.", name)
            return {part: archive.open(entry).read(entry.file_size + 1) for part, entry in entries}
    except InputError:
        raise
    except Exception:  # Damage shows in many ways.
        raise InputError("this is no zip file, or it is damaged or locked with a password.", place=name) from None


def opened(data: bytes, name: str, formula: Formula) -> dict[str, bytes]:
    """The checked files of the event in an archive, which may or may not have their folder around them."""
    files = unpacked(data, name)
    state = min((part for part in files if PurePosixPath(part).name == STATE), key=len, default=None)
    if state is None:
        raise InputError(f"there is no event in it, since it has no {STATE}.", place=name)
    root = state.removesuffix(STATE)
    for part in (part for part in files if not part.startswith(root)):
        raise InputError(f"it holds {part} beside the event's folder.", "Make a zip file of that folder alone.", name)
    files = {part.removeprefix(root): content for part, content in files.items()}
    records = records_of(files, name, formula)
    for error in records.lists.readable()[1]:
        raise error
    if not records.nations:
        raise InputError("the event has no list that its rules allow.", place=name)
    for player, verdict in records.verdicts():
        if player.nation != verdict.army.nation.id:
            raise InputError(f"{STATE} gives {player.name} another nation than his army has.", place=name)
    return files


def records_of(files: Contents, name: str, formula: Formula) -> Records:
    def text_of(part: str) -> str:
        if part not in files:
            raise InputError("there is no such file.", place=PurePosixPath(name, part))
        return _decoded(files[part], f"{name}/{part}")

    lists = tuple(
        (part, data) for part, data in sorted(files.items()) if re.fullmatch(rf"(?i){LISTS}/[^/]+\.toml", part)
    )
    event = parse_event(text_of(STATE), f"{name}/{STATE}")
    return Records(event, _catalog(lists, formula), text_of, PurePosixPath(name))


_decoded = lru_cache(maxsize=512)(decode)  # Each click in the app reads every army again.


@lru_cache(maxsize=4)
def _catalog(lists: tuple[tuple[str, bytes], ...], formula: Formula) -> Catalog:
    return Catalog(
        {list_id(PurePath(part)): ListText(part, partial(decode, data, part)) for part, data in lists}, formula
    )


def _names_in(records: Records) -> Iterator[str]:
    """The names of an event, its players and their armies, past and present, and its nations' ids."""
    event = records.event
    yield from (event.name, event.first_name, *event.names, *records.nations)
    yield from (name for former in event.former_names.values() for name in former)
    for player in event.players:
        with contextlib.suppress(InputError):
            yield records.verdict(player).army.name


def _is_stray(part: str) -> bool:
    return part.startswith("__MACOSX/") or is_litter(part.rpartition("/")[2])


def _check(parts: list[str], sizes: list[int], name: str) -> None:
    """Refuse files that are too many or too large, or whose names could not be unpacked on every system."""
    if len(parts) > MOST_FILES or sum(sizes) > MOST_UNPACKED_BYTES or max(sizes, default=0) > MOST_BYTES:
        limits = f"{MOST_FILES:,} files of {MOST_BYTES // 10**6} MB each, and {MOST_UNPACKED_BYTES // 10**6} MB in all"
        raise InputError(f"an event's archive may hold {limits}.", place=name)
    files, folders = set[PurePath](), set[PurePath]()
    for part in parts:
        if part.count("/") >= DEEPEST or any(map(why_no_file_name, part.split("/"))):
            raise InputError(f"'{part[:200]}' is no plain name within the event's folder.", place=name)
        path = PurePosixPath(unicodedata.normalize("NFC", part).casefold())
        if path in files or path in folders or not files.isdisjoint(path.parents):
            raise InputError(f"it holds '{part}' twice.", place=name)
        files.add(path)
        folders.update(path.parents)
