"""The key to the abbreviations in a report."""

import re
from collections.abc import Iterable, Iterator, Mapping

from gboh.render.document import Block, Bullets, Heading, Table, Text
from gboh.reports import columns
from gboh.rules.counters import MISSILES, TROOPS, group_name
from gboh.rules.nation import Nation

_RATINGS = {"TQ": "Troop Quality", "MA": "Movement Allowance", "HX": "hexes"}
_RATINGS |= {one.heading: one.in_full for one in (*columns.RATINGS, *columns.LEADER_RATINGS) if one.in_full}


def used_in(blocks: Iterable[Block], nation: Nation) -> dict[str, str]:
    """Each abbreviation that these blocks about a nation have, with its meaning."""
    blocks = list(blocks)
    troops = (one for category in TROOPS for one in nation.troops(category).counters)
    meanings = _RATINGS | {code: group_name(code) for one in troops for code in (one.group, one.type)}
    for role in dict.fromkeys(one.role for one in nation.leaders.counters):
        meanings[role] = f"{meanings[role]} or (a leader) {role.label}" if role in meanings else role.label
    words = {word for block in blocks for text in _texts(block) for word in re.findall(r"[A-Za-z]+", text)}
    missiles = {code for block in blocks if isinstance(block, Table) for code in _missiles(block)}
    found = {code: meaning for code, meaning in meanings.items() if code in words and meaning}
    return found | {code: meaning for code, meaning in MISSILES.items() if code in missiles}


def key(meanings: Mapping[str, str]) -> list[Text]:
    """A line such as 'TQ Troop Quality, HI heavy infantry', which breaks only between its entries."""
    entries = (f"{code} {meaning}".replace(" ", "\xa0") for code, meaning in meanings.items())
    return [Text(f"{', '.join(entries)}.", "quiet")] if meanings else []


def _texts(block: Block) -> Iterable[str]:
    match block:
        case Heading(text) | Text(text):
            return [text]
        case Bullets(items):
            return items
        case Table():
            return [*block.headings, *(cell for row in block.texts() for cell in row)]


def _missiles(table: Table) -> Iterator[str]:
    """A missile's code is one letter, so only its column shows it to be one."""
    for n, heading in enumerate(table.headings):
        if heading in (columns.MISSILE.heading, columns.MISSILE.in_full):
            yield from (code for row in table.texts() for code in row[n].split(","))
