"""How the printed roster fills its page: in the largest type that leaves all that is needed in play on one sheet.

Only the browser knows true heights, so these are estimates of what roster.css does. Rows stretch to take up the error.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise
from math import ceil
from typing import NamedTuple

from gboh.rules.counters import Elite
from gboh.sheets.columns import COST, MISSILE, counter_ratings, leader_ratings
from gboh.sheets.roster.model import CounterRow, LeaderRow, Roster

WIDTH, HEIGHT, GUTTER = 190, 256, 6  # in millimetres: what A4 and Letter both have within their margins
POINT = 25.4 / 72  # of type, in millimetres
FRAME = 45  # the height of the heading, the spending and the footnote
ROOM_TO_WRITE = 40  # So much left over becomes a frame for the player's notes.
MOST_TRACK_FIGURES = 280
LONGEST_PRINTED_CODE = 1000  # A code that carries a list would fill a page, and nobody could type it.


class RosterSetting(NamedTuple):
    columns: int
    points: float  # the size of a row's name
    track_columns: int
    is_close: bool = False  # The ticks stand beside the name, and not on a line of their own.


SETTINGS = (
    RosterSetting(1, 13, 20),
    *(RosterSetting(2, points, 20) for points in (13, 12)),
    *(RosterSetting(2, points, 30) for points in (11.5, 11, 10.5, 10)),
    *(RosterSetting(2, points, 30, is_close=True) for points in (11, 10.5, 10, 9.5, 9, 8.5)),
    *(RosterSetting(3, points, 40, is_close=True) for points in (8.5, 8, 7.5)),
)


class PrintedRow(NamedTuple):
    """A row, with the headings that stand above it."""

    row: CounterRow | LeaderRow
    ratings: list[str]
    begins_section: bool
    formation: str  # the name of the formation that begins here, if any
    beside_doubles: bool  # Its section has double-sized counters, so all names in it stand further in.


class Layout(NamedTuple):
    setting: RosterSetting
    columns: list[Sequence[PrintedRow]]
    track: list[int]  # the figures of the loss track
    has_room_to_write: bool
    is_one_sheet: bool  # The notes follow on the first page.


def layout(roster: Roster) -> Layout:
    """Take the first setting that fits. With no purchases, the notes share the page if two columns allow it."""
    room = HEIGHT - FRAME - sum(5 * ceil(len(text) / 110) + 2 for text in roster.errors)
    track = _loss_track(roster.routs_at) if roster.routs_at else []
    tries = [] if roster.purchases else [(setting, True) for setting in SETTINGS if setting.columns < 3]
    for setting, is_one_sheet in [*tries, *((setting, False) for setting in SETTINGS)]:
        columns, height = _balanced(list(_printed_rows(roster, setting)), setting)
        track_height = 8 + ceil(len(track) / setting.track_columns) * max(5, 140 / setting.track_columns)
        spare = room - height - track_height - (_notes_height(roster) if is_one_sheet else 0)
        if spare >= 0:
            break
    return Layout(setting, columns, track, spare > ROOM_TO_WRITE, is_one_sheet)


def _loss_track(routs_at: int) -> list[int]:
    """List the figures of the loss track, up to the losses that rout the army."""
    step = routs_at // MOST_TRACK_FIGURES + 1
    return [*range(step, routs_at, step), routs_at]


def _printed_rows(roster: Roster, setting: RosterSetting) -> Iterator[PrintedRow]:
    doubled = {row.section for row in roster.counters if row.piece.hexes > 1}
    section = formation = ""
    for row in roster.rows:
        begins, own = row.section != section, row.piece.formation if isinstance(row, CounterRow) else ""
        heading = own if begins else (own or "Others") if own != formation else ""
        yield PrintedRow(row, _ratings(row, setting), begins, heading, row.section in doubled)
        section, formation = row.section, own


def _ratings(row: CounterRow | LeaderRow, setting: RosterSetting) -> list[str]:
    """Word a row's ratings. A narrow column leaves a leader's role and a single missile to the drawing."""
    cost, is_narrow = f"{COST.heading} {row.cost}", setting.columns > 2
    if isinstance(row, CounterRow):
        drawn = MISSILE.in_full if is_narrow and len(row.piece.missile) == 1 else ""
        return [*(f"{name} {value}" for name, value in counter_ratings(row.piece) if name != drawn), cost]
    return [
        *([] if is_narrow else [row.piece.role.label]),
        *(f"{name} {value}" for name, value in leader_ratings(row)),
        *([f"{row.elite.capitalize()} Elite Initiative"] if row.elite is not Elite.NONE else []),
        *(["Heroic Charisma"] if row.heroic else []),
        cost,
    ]


def _balanced(lines: list[PrintedRow], setting: RosterSetting) -> tuple[list[Sequence[PrintedRow]], float]:
    """Part the rows into columns of even height, at a heading if possible. Returns them and the greatest height."""
    em, count = setting.points * POINT, max(1, min(setting.columns, len(lines)))
    width = ((WIDTH + GUTTER) / setting.columns - GUTTER) / em
    above = [0, *accumulate(_height(line, width, setting.is_close) for line in lines)]

    def tallest(cuts: tuple[int, ...]) -> float:
        spans = pairwise((0, *cuts, len(lines)))
        return max(
            above[end] - above[start] + 2.2 * (start > 0 and not lines[start].begins_section) for start, end in spans
        )

    def ugliness(cuts: tuple[int, ...]) -> float:
        return tallest(cuts) + sum(0 if lines[n].begins_section else 3 if lines[n].formation else 5 for n in cuts)

    even = (bisect(above, above[-1] * n / count) for n in range(1, count))
    near = {n for cut in even for n in range(cut - 3, cut + 3) if 0 < n < len(lines)}
    cuts = min(combinations(sorted(near), count - 1), key=ugliness)
    return [lines[start:end] for start, end in pairwise((0, *cuts, len(lines)))], tallest(cuts) * em


def _height(line: PrintedRow, width: float, is_close: bool) -> float:
    """Estimate a row's height. That and the width of its column are in ems."""
    row, tick = line.row, 1.9
    name, ratings = 0.5 * (len(row.name) + 4), 0.36 * len(" · ".join(line.ratings))
    if not is_close:
        width -= 9.5 if line.beside_doubles else 6.5
        height = 0.9 + 1.25 * ceil(name / width) + ceil(ratings / width) + tick * ceil(row.number / (width // tick))
    elif isinstance(row, LeaderRow):
        height = max(3.2, 1.5 + ceil(ratings / max(8, width - 5 - tick * row.number)))
    else:
        width -= 7.5 if row.piece.hexes > 1 else 5
        is_beside = max(name, ratings) + tick * row.number <= width
        height = 3.2 if is_beside else 2.7 + tick * ceil(row.number / (width // tick))
    return height + 2.2 * line.begins_section + 1.5 * bool(line.formation)


def _notes_height(roster: Roster) -> float:
    """Estimate the height of the notes, which stand in two columns of small type."""
    notes = [*roster.notices, *roster.verdict.army.nation.notes, *roster.rule_changes, *roster.provenance.lines]
    code = len(roster.code) if len(roster.code) <= LONGEST_PRINTED_CODE else 0
    return 16 + 3.3 / 2 * (sum(ceil(len(note) / 75) for note in notes) + ceil(code / 60))
