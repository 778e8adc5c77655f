"""A report, apart from the format in which it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal

Cell = str | int | float | None
Tone = Literal["plain", "strong", "good", "bad", "quiet"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    words: Sequence[int] = (0,)  # the columns that hold words, set flush left and allowed to wrap
    tones: Mapping[tuple[int, int], Tone] | None = None  # by row and column, for a grid of figures

    def texts(self) -> list[list[str]]:
        return [["" if cell is None else str(cell) for cell in row] for row in self.rows]


Block = Heading | Text | Bullets | Table


@dataclass
class Sheet:
    title: str
    blocks: list[Block] = field(default_factory=list)
    template: str = "document.html"  # for its HTML, which may add to the blocks
    values: Mapping[str, object] = field(default_factory=dict)  # for that template


def section(heading: str, items: Sequence[str]) -> list[Block]:
    """A heading over its items, or nothing if there are none."""
    return [Heading(heading), Bullets(items)] if items else []


class Paper(StrEnum):
    """The size of a PDF's pages, by its name in CSS."""

    LETTER = auto()
    A4 = auto()
