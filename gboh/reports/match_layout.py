"""How the front of a printed match sheet fills its page: each side in the largest type that fits.

Only the browser knows true heights, so these are estimates of what match.css does, in millimetres.
"""

from collections.abc import Iterable, Sequence
from textwrap import wrap
from typing import NamedTuple

from gboh.reports.match_front import ArmyPart, Front
from gboh.reports.roster import CounterRow, LeaderRow
from gboh.reports.roster_layout import GUTTER, HEIGHT, WIDTH

HALF = (WIDTH - GUTTER) / 2
POINT = 25.4 / 72
LONG_NAME = 24  # A side whose name has more letters gets smaller type for it.
FRAME = 13  # the margins, rules and headings that every sheet has


class Setting(NamedTuple):
    columns: int
    points: float  # the size of a row's name
    chit: float = 2.85  # the height of a drawn counter, in ems
    runs_on: bool = False  # to a second page


SETTINGS = (
    *(Setting(1, points) for points in (13, 12, 11, 10, 9.5, 9)),
    *(Setting(2, points) for points in (9, 8.5, 8, 7.5, 7)),
    *(Setting(columns, 7, chit=2.4) for columns in (2, 3)),
)
RUNNING_ON = Setting(2, 8, runs_on=True)


def settings(front: Front) -> list[Setting]:
    """For each side, the first setting that fits."""
    room = HEIGHT - FRAME - _height_of_words(front)
    return [next((one for one in SETTINGS if _side_height(side, one) <= room), RUNNING_ON) for side in front.armies]


def _text_height(texts: Iterable[str], points: float, width: float, letter: float = 0.48) -> float:
    """The height of paragraphs whose average `letter` is so many ems wide."""
    em = points * POINT
    return 1.25 * em * sum(len(wrap(text, int(width / em / letter))) for text in texts)


def _height_of_words(front: Front) -> float:
    """All that stands above and below the armies."""
    mastheads = (
        _text_height([side.name], 10 if len(side.name) > LONG_NAME else 15, HALF - 40, 0.6)
        + _text_height([side.exact_level], 7.5, HALF - 40)
        for side in front.game.sides
    )
    return (
        _text_height([front.game.title], 12, WIDTH, 0.58)
        + sum(_text_height([note.text], 8.5, WIDTH) + (5 if note.tone == "bad" else 1) for note in front.notes)
        + max(13, *mastheads)
        + max(_text_height(lines, 8.5, HALF - 4) for lines in front.rules.values())
        + sum(_text_height([note.text], 7.5, WIDTH) + 1 for note in front.footnotes)
    )


def _side_height(armies: Sequence[ArmyPart], setting: Setting) -> float:
    columns, em, height = setting.columns, setting.points * POINT, 0.0
    width = (HALF / em + 1) / columns - 1
    for army in armies:
        height += 2 + _text_height([army.heading], 8.5, HALF, 0.5) + _text_height([" ".join(army.command)], 7.5, HALF)
        height += 14 + _text_height(army.roster.errors, 8.5, HALF - 8, 0.53) if army.roster.errors else 0
        for arm in army.arms:
            heights = [_row_height(row, width, setting.chit) for row in arm.rows]
            height += 0.5 + 2.1 * em
            height += sum(max(heights[n : n + columns]) * em + 0.27 for n in range(0, len(heights), columns))
    return height


def _row_height(row: CounterRow | LeaderRow, width: float, chit: float) -> float:
    """In ems, like the width of its column and the height of its counter."""
    is_double = isinstance(row, CounterRow) and row.piece.hexes > 1
    width -= 2 + chit * (66 / 36 if is_double else 1)
    return 0.3 + max(chit, 1.1 * len(wrap(f"{row.number} × {row.name}", int(width / 0.5))))
