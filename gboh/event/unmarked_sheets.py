"""Knowing an untouched match sheet of the last release that put no mark on it.

Its style and its script are always the same. All else must be in that release's own words, which `unmarked_sheet.txt`
lists with a _ for each name or figure. Any other sheet may have the organiser's notes.
"""

import contextlib
import html
import re
from collections.abc import Iterator
from functools import cached_property

from gboh import resources
from gboh.errors import InputError
from gboh.event.records import Records
from gboh.rules.counters import Category, Role, group_name
from gboh.rules.nation import CommandRules
from gboh.sheets.render.marks import digest

_CODE = re.compile(r"(?s)<style>.*?(?:</style>|\Z)|<script .*?(?:</script>|\Z)")
_CODE_DIGEST = "54fbf762"
_VALUE = re.compile(r'="[^"]*"')
_TAG_AND_TEXT = re.compile(r"(^|<[^>]*>?)([^<]*)")
# A fingerprint; a column's size, TQ, missiles and letter; and the words that a list of any length may have.
_VARYING = (r"[0-9a-f]{4}-[0-9a-f]{4}", r"\d+/\d+( [A-Z][A-Za-z]*)?( [a-z])?", "and|each|others|cheaper|dearer|usually")

Phrase = tuple[str, ...]  # a tag without its values, alone or with the words of one sentence that follows it


class UnmarkedSheets:
    """The judge of one event's sheets. It reads the lists and armies only once it meets such a sheet."""

    def __init__(self, records: Records) -> None:
        self._records = records

    def is_untouched(self, data: bytes) -> bool:
        text = data.decode(errors="replace").replace("\r\n", "\n")
        if digest("".join(_CODE.findall(text)).encode()) != _CODE_DIGEST:
            return False
        has_its_levels = re.findall(r"ROUTS AT (\d+)", text) == re.findall(r"routs_at&#34;: (\d+)", text)
        return has_its_levels and self._known.issuperset(self._phrases(_CODE.sub("", text)))

    @cached_property
    def _known(self) -> set[Phrase]:
        return set(self._phrases(resources.text("unmarked_sheet.txt")))

    def _phrases(self, page: str) -> Iterator[Phrase]:
        for tag, text in set(_TAG_AND_TEXT.findall(_VALUE.sub("", page))):
            yield (tag,)
            wording = self._varying.sub("_", " ".join(html.unescape(text).split()))
            for sentence in filter(None, wording.split(". ")):
                yield tag, " ".join(re.findall(r"[^\W\d_]+", sentence))

    @cached_property
    def _varying(self) -> re.Pattern[str]:
        names = sorted(filter(None, set(_names_in(self._records))), key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join([*map(re.escape, names), *_VARYING])})(?!\w)")


def _names_in(records: Records) -> Iterator[str]:
    """All the names that an event's match sheets may have."""
    event, rules = records.event, records.rules
    yield from (event.name, event.first_name, *event.names)
    yield from (rules.name, *rules.weights, *rules.nations, *records.nations)
    yield from (*Role, *(one.label for one in Category), *(one.label for one in CommandRules))
    yield from (name for former in event.former_names.values() for name in former)
    yield from (group_name(kind) or kind for kind in rules.price_changes)
    for player in event.players:
        with contextlib.suppress(InputError):
            yield records.verdict(player).army.name
    for nation in records.box:
        yield from (nation.name, nation.author, *(piece.name for piece in nation.pieces.values()))
        for counter in (*nation.infantry.counters, *nation.mounted.counters):
            yield from (counter.type, counter.missile[:1], counter.formation)
