"""The columns of a roster, which of them each format shows, and the key to their abbreviations."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gboh.rules.counters import MISSILES, TROOPS, Counter, Leader, group_name
from gboh.rules.fields import Use, fields_of
from gboh.rules.nation import Nation
from gboh.sheets.render.sheet import Block, Bullets, Cell, Heading, Table, Text


class Column(NamedTuple):
    heading: str
    field: str  # of a roster's row, or else of its counter or leader
    in_full: str = ""  # for a line of text, if the heading is short for something

    @property
    def spelt_out(self) -> "Column":
        """The same column under its heading in full."""
        return self._replace(heading=self.in_full or self.heading)

    def cell(self, row: object) -> Cell:
        """The value in a roster's row, or of a bare counter or leader. None if it has no such thing."""
        return getattr(row if hasattr(row, self.field) else getattr(row, "piece", None), self.field, None)


def _printed(owner: type) -> dict[str, Column]:
    """A column for each rating that is printed on a counter, or on a leader, by its key."""
    fields = (field for field in fields_of(owner).values() if field.use is Use.PRINTED)
    return {one.key: Column(one.heading or one.title, one.attribute, one.title * bool(one.heading)) for one in fields}


_OF_A_COUNTER, _OF_A_LEADER = _printed(Counter), _printed(Leader)
TYPE, MISSILE, SIZE, TQ, MA = (_OF_A_COUNTER[key] for key in ("type", "missile", "size", "tq", "ma"))
ROLE, INITIATIVE = _OF_A_LEADER.pop("role"), _OF_A_LEADER["initiative"]
RATINGS, LEADER_RATINGS = tuple(_OF_A_COUNTER.values()), tuple(_OF_A_LEADER.values())
GROUP, COUNT = Column("Group", "group"), Column("Count", "number")
ELITE = Column("Elite", "ability")
COST = Column("Cost", "cost")
ROUT = Column("Rout Points", "loss")
DEATH = Column("Death", "loss")  # A leader adds nothing to the army's Rout Points, and only his death counts.

_MEANINGS = {"TQ": "Troop Quality", "MA": "Movement Allowance"}
_MEANINGS |= {one.heading: one.in_full for one in (*RATINGS, *LEADER_RATINGS) if one.in_full}

# Each format begins a row with the name, in its own way.
COUNTERS = (COUNT, *RATINGS, COST, ROUT)
# Where a player decides what to buy, or glances at what he has
AT_A_GLANCE = (TYPE, TQ, SIZE.spelt_out, MA, MISSILE.spelt_out)
# Scripts read these headings, so they never change.
IN_CSV = (
    *(Column("Id", "id"), *RATINGS, INITIATIVE.spelt_out, ELITE),
    *(COUNT, COST, ROUT._replace(heading="Rout"), Column("Basis", "basis")),
)


def headings(columns: Iterable[Column]) -> list[str]:
    return [column.heading for column in columns]


def cells(columns: Iterable[Column], row: object) -> list[Cell]:
    return [column.cell(row) for column in columns]


def filled(columns: Iterable[Column], rows: Iterable[object]) -> list[Column]:
    """The columns in which some row has a value."""
    rows = list(rows)
    return [column for column in columns if any(column.cell(row) not in (None, "") for row in rows)]


def leader_ratings(row: object) -> list[tuple[str, Cell]]:
    """The ratings in a leader's row, each with its name, as in ('Initiative', 7)."""
    return _named(LEADER_RATINGS, row)


def counter_ratings(counter: Counter) -> list[tuple[str, Cell]]:
    """A counter's ratings with their names, in the order in which they are drawn on it."""
    return _named((SIZE, TQ, MA, MISSILE), counter)


def _named(columns: Iterable[Column], row: object) -> list[tuple[str, Cell]]:
    return [(column.spelt_out.heading, column.cell(row)) for column in filled(columns, [row])]


def codes_of(nation: Nation) -> dict[str, str]:
    """The nation's groups, types and roles, with their meanings. A group that a player has named may have none."""
    troops = (one for category in TROOPS for one in nation.troops(category).counters)
    meanings = {code: group_name(code) for one in troops for code in (one.group, one.type) if group_name(code)}
    for role in dict.fromkeys(one.role for one in nation.leaders.counters):
        meanings[role] = f"{meanings[role]} or (a leader) {role.label}" if role in meanings else role.label
    return meanings


def used_in(blocks: Iterable[Block], nation: Nation) -> dict[str, str]:
    """Each abbreviation that these blocks about a nation have, with its meaning."""
    blocks = list(blocks)
    words = {word for block in blocks for text in _texts(block) for word in re.findall(r"[A-Za-z]+", text)}
    missiles = {code for block in blocks if isinstance(block, Table) for code in _missiles(block)}
    found = {code: meaning for code, meaning in (_MEANINGS | codes_of(nation)).items() if code in words}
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
        if heading in (MISSILE.heading, MISSILE.in_full):
            yield from (code for row in table.texts() for code in row[n].split(","))
