"""Telling a player's own work from a roster or another report, which can be made again."""

import io
import re

from gboh.errors import InputError
from gboh.notation.army_workbook import changed_army
from gboh.notation.kinds import Holds, holds, kind_of_file, looks_like_roster
from gboh.notation.links import words_of
from gboh.notation.text import USUAL, decode
from gboh.words import visible

_REPORT_SHEETS = ({b"Roster"}, {b"Roster", b"Purchases and notes"}, {b"Report"})
_CALCULATOR_SHEETS = {b"Roster", b"Checks", b"Purchases and notes"}
_ROSTER_CSV = re.compile(r'"?Section\W+Name\W+Id\W')
_BARE_CODE = re.compile(r"gboh\d+-\w+\s*\Z|gbohpack\d+-")
_OWN_WORK = {
    Holds.LIST: "a list",
    Holds.ARMY: "an army",
    Holds.COLLECTION: "a collection",
    Holds.EVENT: "an event",
    Holds.PACK: "a rules file",
}


def own_work(data: bytes, ending: str) -> str:
    """What of the player's own a file holds, such as 'an army', or '' if a report may replace it."""
    from gboh.notation.spreadsheets.reading import OLD_EXCEL, ZIP
    from gboh.notation.spreadsheets.text_file import has_headings

    if data.startswith((ZIP, OLD_EXCEL)):
        if (sheets := _sheets_in(data)) == _CALCULATOR_SHEETS:
            return "an army that you have changed in it" if _is_changed(data) else ""
        return "" if sheets in _REPORT_SHEETS else "a list, or other sheets of your own"
    try:
        text = decode(data, "", (*USUAL, "latin_1"))  # Only its layout matters, so any encoding will do.
    except InputError:
        return ""
    is_bare_code = _BARE_CODE.match(visible(text)) and not looks_like_roster(text)
    if (kind := holds(text) if is_bare_code else kind_of_file(text)) in _OWN_WORK:
        return _OWN_WORK[kind]
    is_sheet = ending.lower() in (".csv", ".txt") and not _ROSTER_CSV.match(text) and has_headings(text)
    return "a list" if is_sheet else ""


def _is_changed(workbook: bytes) -> bool:
    try:
        return changed_army(workbook, words_of(workbook, ""), "") is not None
    except InputError:  # What he has typed may only need mending.
        return True


def _sheets_in(data: bytes) -> set[bytes]:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("xl/workbook.xml") as sheets:
            return set(re.findall(rb'<(?:\w+:)?sheet [^<>]*?name="([^"]*)"', sheets.read(10**6)))
    except Exception:  # Damage shows in many ways, and what cannot be opened is left alone.
        return set()
