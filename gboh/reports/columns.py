"""The columns of a roster, and which of them each format shows. Lists and choices show the same ratings."""

from collections.abc import Iterable
from typing import NamedTuple

from gboh.render.document import Cell


class Column(NamedTuple):
    heading: str
    field: str  # of a roster's row, or else of its counter or leader
    in_brief: str = ""  # for the printed page, if the heading is too wide there
    is_strong: bool = False  # on the printed page

    def cell(self, row: object) -> Cell:
        """The value in a roster's row, or of a bare counter or leader. None if it has no such thing."""
        return getattr(row if hasattr(row, self.field) else getattr(row, "piece", None), self.field, None)


TYPE, MA = Column("Type", "type"), Column("MA", "ma")
RATINGS = (TYPE, Column("HX", "hexes"), Column("MS", "missile"), Column("SZ", "size"), Column("TQ", "tq"), MA)
INITIATIVE = Column("Init", "initiative")
LEADER_RATINGS = (
    Column("Role", "role"),
    INITIATIVE,
    Column("Range", "range", in_brief="Rng"),
    Column("Line", "line"),
    Column("Strat", "strategy", in_brief="Str"),
    Column("Char", "charisma", in_brief="Cha"),
    Column("Cbt", "combat"),
)
COUNT = Column("Count", "number", in_brief="No.", is_strong=True)
ELITE = Column("Elite", "ability")
COST = Column("Cost", "cost")
ROUT = Column("Rout", "loss", in_brief="RP", is_strong=True)
DEATH = Column("Death", "loss", is_strong=True)

# Each format begins a row with the name, in its own way.
COUNTERS = (COUNT, *RATINGS, COST, ROUT)
LEADERS_IN_TEXT = (COUNT, *LEADER_RATINGS[:4], ELITE, COST, DEATH)
LEADERS_IN_PRINT = (COUNT, *LEADER_RATINGS[1:], ELITE, COST, DEATH)
# In the workbook, a counter's details and a leader's take as many columns, so that one sum takes in both.
COUNTERS_IN_WORKBOOK = (Column("Category", "section"), Column("Group", "group"), *RATINGS)
LEADERS_IN_WORKBOOK = (ELITE, *LEADER_RATINGS)
IN_CSV = (
    *(Column("Id", "id"), *RATINGS, INITIATIVE._replace(heading="Initiative"), ELITE),
    *(COUNT, COST, ROUT, Column("Basis", "basis")),
)


def headings(columns: Iterable[Column]) -> list[str]:
    return [column.heading for column in columns]


def cells(columns: Iterable[Column], row: object) -> list[Cell]:
    return [column.cell(row) for column in columns]
