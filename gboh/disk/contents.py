"""Telling a player's own work from a roster or another report, which can be made again."""

import io
import re

from gboh.errors import InputError
from gboh.files.text import decode

_REPORT_SHEETS = ({b"Roster"}, {b"Roster", b"Purchases and notes"}, {b"Report"})
_ROSTER_CSV = re.compile(r'"?Section\W+Name\W+Id\W')
# The keys and tables that mark each of our files, even one that has a mistake in it.
_MARKS = {
    "a list": r"\[(infantry|mounted|leaders)\]",
    "an army": r"nation *= *[\"']|\Agboh\d+-\w+\s*\Z",
    "a collection": r"\[owned\]|battles *=",
    "an event": r"system *= *[\"']",
    "a rules file": r"\[(limits|tolerances|prices|doctrine_prices|price_changes|weights|lists|rout|battle)[].]"
    r"|(elite|nations|house_splits|points|boxes|price_changes|weights)[\w.]* *=|\Agbohpack\d+-",
}


def own_work(data: bytes, ending: str) -> str:
    """Such as 'an army', or nothing for a file that a report may replace."""
    from gboh.spreadsheets.reading import OLD_EXCEL, ZIP
    from gboh.spreadsheets.text_file import has_headings

    if data.startswith((ZIP, OLD_EXCEL)):
        return "" if _is_report_workbook(data) else "a list, or other sheets of your own"
    try:
        text = decode(data, "")
    except InputError:
        return ""
    for what, mark in _MARKS.items():
        if re.search(rf"(?m)^ *(?:{mark})", text):
            return what
    is_sheet = ending.lower() in (".csv", ".txt") and not _ROSTER_CSV.match(text) and has_headings(text)
    return "a list" if is_sheet else ""


def _is_report_workbook(data: bytes) -> bool:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("xl/workbook.xml") as sheets:
            return set(re.findall(rb'<(?:\w+:)?sheet [^>]*?name="([^"]*)"', sheets.read(10**6))) in _REPORT_SHEETS
    except Exception:  # Damage shows in many ways, and what cannot be opened is left alone.
        return False
