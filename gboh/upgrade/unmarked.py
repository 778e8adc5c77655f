"""Telling whether a roster or a match sheet from before version 0.4.0, which has no mark, is as gboh wrote it.

In doubt the answer is no, since the file may then have a player's notes.
"""

import hashlib
import html
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping

from gboh import resources
from gboh.rules.counters import Category, Role, group_name
from gboh.rules.nation import CommandRules, Nation
from gboh.rules.ruleset import Rules

# A text roster ends with its code, in lines of 60 letters if it is plain text, and a web page with its script.
_ROSTER_END = re.compile(rb"(gboh1-\w+|gboh1-\w{54}(\r?\n\w{60})*+(\r?\n\w+)?|</script></body>\s*</html>)\s*\Z")
_WORKBOOK_DATE = b"1996-12-20T00:00:00Z</dcterms:modified>"  # A spreadsheet program puts the day on which it saves.

_STYLE_OR_SCRIPT = re.compile(r"(?s)<style>.*?(?:</style>|\Z)|<script .*?(?:</script>|\Z)")
_STYLE_AND_SCRIPT_DIGEST = "54fbf762"
_ATTRIBUTE_VALUE = re.compile(r'="[^"]*"')
_TAG_AND_TEXT = re.compile(r"(^|<[^>]*>?)([^<]*)")
# A fingerprint; a column's size, TQ, missiles and letter; and the words that a list of any length may have.
_VARYING = (r"[0-9a-f]{4}-[0-9a-f]{4}", r"\d+/\d+( [A-Z][A-Za-z]*)?( [a-z])?", "and|each|others|cheaper|dearer|usually")


def is_untouched_roster(old: bytes, new: bytes) -> bool:
    """Whether an old roster still begins as a new one of its army does, and ends as it was written."""
    if not old.startswith(b"PK\x03\x04"):
        return old.splitlines()[0] == new.splitlines()[0] and bool(_ROSTER_END.search(old))
    workbook, properties = zipfile.ZipFile(io.BytesIO(old)), "docProps/core.xml"
    return properties in workbook.namelist() and _WORKBOOK_DATE in workbook.open(properties).read(10_000)


def untouched_sheets(sheets: Mapping[str, bytes], names: Iterable[str], rules: Rules, lists: list[Nation]) -> set[str]:
    """Pick the untouched ones among an event's match sheets. `names` are those of the event, its players and armies.

    The style and the script of such a sheet are always the same. All else must be in that release's own words, which
    unmarked_sheet.txt lists with a _ for each name or figure.
    """
    longest_first = sorted(filter(None, {*names, *_names_in(rules, lists)}), key=len, reverse=True)
    varying = re.compile(rf"(?<!\w)(?:{'|'.join([*map(re.escape, longest_first), *_VARYING])})(?!\w)")
    known = set(_phrases(resources.text("unmarked_sheet.txt"), varying))

    def is_untouched(data: bytes) -> bool:
        page = data.decode(errors="replace").replace("\r\n", "\n")
        style_and_script = "".join(_STYLE_OR_SCRIPT.findall(page)).encode()
        return (
            hashlib.sha256(style_and_script).hexdigest().startswith(_STYLE_AND_SCRIPT_DIGEST)
            and re.findall(r"ROUTS AT (\d+)", page) == re.findall(r"routs_at&#34;: (\d+)", page)
            and known.issuperset(_phrases(_STYLE_OR_SCRIPT.sub("", page), varying))
        )

    return {name for name, data in sheets.items() if is_untouched(data)}


def _phrases(page: str, varying: re.Pattern[str]) -> Iterator[tuple[str, ...]]:
    """Each tag of a page without its values: alone, and with the words of each sentence that follows it."""
    for tag, text in set(_TAG_AND_TEXT.findall(_ATTRIBUTE_VALUE.sub("", page))):
        yield (tag,)
        wording = varying.sub("_", " ".join(html.unescape(text).split()))
        for sentence in filter(None, wording.split(". ")):
            yield tag, " ".join(re.findall(r"[^\W\d_]+", sentence))


def _names_in(rules: Rules, lists: list[Nation]) -> Iterator[str]:
    """All the names that a match sheet may take from the rules and the lists."""
    yield from (rules.name, *rules.weights, *rules.nations)
    yield from (*Role, *(one.label for one in Category), *(one.label for one in CommandRules))
    yield from (group_name(kind) or kind for kind in rules.price_changes)
    for nation in lists:
        yield from (nation.name, nation.author, *(piece.name for piece in nation.pieces.values()))
        for counter in (*nation.infantry.counters, *nation.mounted.counters):
            yield from (counter.type, counter.missile[:1], counter.formation)
