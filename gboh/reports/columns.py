"""The columns of a roster, and which of them each format shows. Lists and choices show the same ratings."""

from collections.abc import Iterable
from typing import NamedTuple

from gboh.render.document import Cell
from gboh.rules.counters import Counter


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


TYPE, HEXES, MISSILE = Column("Type", "type"), Column("HX", "hexes"), Column("MS", "missile", "Missile")
SIZE, TQ, MA = Column("SZ", "size", "Size"), Column("TQ", "tq"), Column("MA", "ma")
RATINGS = (TYPE, HEXES, MISSILE, SIZE, TQ, MA)
ROLE, INITIATIVE = Column("Role", "role"), Column("Init", "initiative", "Initiative")
LEADER_RATINGS = (
    INITIATIVE,
    Column("Range", "range"),
    Column("Line", "line"),
    Column("Strat", "strategy", "Strategy"),
    Column("Char", "charisma", "Charisma"),
    Column("Cbt", "combat", "Combat"),
)
GROUP, COUNT = Column("Group", "group"), Column("Count", "number")
ELITE = Column("Elite", "ability")
COST = Column("Cost", "cost")
ROUT = Column("Rout Points", "loss")
DEATH = Column("Death", "loss")  # A leader adds nothing to the army's Rout Points, and only his death counts.

# Each format begins a row with the name, in its own way.
COUNTERS = (COUNT, *RATINGS, COST, ROUT)
# Where a player decides what to buy, or glances at what he has
AT_A_GLANCE = (TYPE, TQ, SIZE.spelt_out, MA, MISSILE.spelt_out)
# Scripts read these headings, so they never change.
IN_CSV = (
    *(Column("Id", "id"), *RATINGS, INITIATIVE._replace(heading="Initiative"), ELITE),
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
