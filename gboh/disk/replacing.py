"""What a new file may replace unasked: only a roster or a sheet that gboh wrote, and that can be made again."""

import os
from collections.abc import Iterable
from pathlib import Path

from gboh.disk.swap import real, way_to
from gboh.documents.codes import ARMY_CODE
from gboh.documents.links import link_in
from gboh.errors import InputError
from gboh.rules.army import Army
from gboh.sheets.render.marks import NO_ARMY, Mark, digest, mark_in
from gboh.spreadsheets.typed_roster import text_of


def origin(army: Army, roster: Path) -> Mark:
    """The mark for a roster at this path, which notes the file that its army came from."""
    return Mark(source=Path(army.file).name, place=_place(Path(army.file), roster)) if army.file else NO_ARMY


def why_it_stays(old: bytes, new: bytes, path: Path, read: Iterable[Path]) -> str:
    """Why the file at this path is not to be replaced, or ''. `read` are the files that the new one was made from."""
    if not (ours := mark_in(new)):  # an army, a list or another file for the player to work on
        return "a different file is already there."
    is_from_file = ours.mark.place in {_place(file, path) for file in read}
    if not (found := mark_in(old)):
        is_renewed = is_from_file and _is_unmarked_roster(old, new)
        return "" if is_renewed else "gboh does not recognise this file, so it may hold your own work."
    was, is_unchanged = found
    if not is_unchanged:
        return "this file has been changed since gboh wrote it."
    if was.army in ("", ours.mark.army) or (is_from_file and was.place == ours.mark.place):
        return ""
    if was.place and was.source != ours.mark.source:
        return f"this is the roster of the army in {was.source}."
    if was.place and was.place != ours.mark.place:
        return f"this is the roster of another {was.source}, or one of the two files has been moved."
    return "this roster may be the only copy of its army."


def _place(file: Path, roster: Path) -> str:
    """A digest of the path from a roster to its army's file, which stays the same when their folder is moved."""
    return digest(os.fsencode(way_to(real(file), real(roster).parent).as_posix()))


def _is_unmarked_roster(old: bytes, new: bytes) -> bool:
    """Whether a file without a mark is an untouched roster of the army that the new one has."""
    from gboh.upgrade.unmarked import is_untouched_roster  # Loading zipfile would slow every write.

    try:
        return ARMY_CODE.is_in(text_of(old, "")) and _whose(old) == _whose(new) and is_untouched_roster(old, new)
    except InputError:
        return False


def _whose(roster: bytes) -> list[str | None]:
    """The nation, the name and the player of a roster's army."""
    link = link_in(text_of(roster, ""))
    return [link and link.pairs.get(key) for key in ("nation", "name", "player")]
