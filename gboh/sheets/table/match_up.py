"""Whether two sides look evenly matched in shock, what that leaves out, and a handicap that would narrow the gap."""

from collections import Counter as Tally
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from string import ascii_lowercase
from typing import NamedTuple

from gboh.rules.counters import Category, Role, mark
from gboh.sheets.render.sheet import Block, Cell, Table, Text, Tone
from gboh.sheets.roster.model import CounterRow
from gboh.sheets.table.game import Side
from gboh.shock.charts import CREDIT, NEVER_ATTACK, Fighter
from gboh.shock.edge import EVEN, UNEVEN, ExpectedLosses, Force, lead, losses, routs
from gboh.words import counted

CAVEAT = (
    "The edge is how many times as fast one army wears the other down. "
    "It counts shock only, and has not been compared with played games."
)
IN_LINE = "They meet front to front after one volley, two single counters to a double-sized one."
MOST_SUGGESTED = 15  # points of Rout Ratio
GOOD, BAD = 0.665, 0.335  # two fights in three, and one


class _LeftOutOfEdge(NamedTuple):
    missiles: int
    mounted: int
    frontage: int
    commander_initiative: int
    total_initiative: int


_LEFT_OUT = (
    "Counters with missiles",
    "Mounted counters",
    "Frontage in hexes, all in one line",
    "Initiative of the commander",
    "Initiative of all leaders",
)


class Suggestion(NamedTuple):
    side: int  # the weaker
    points: int
    routs_at: int | None
    edge: float  # of the stronger side, then
    is_enough: bool  # to close half the gap


@dataclass(frozen=True)
class MatchUp:
    sides: tuple[Side, Side]

    @property
    def edge(self) -> float | None:
        """The edge of the first side over the second, with any handicap."""
        return self._edge_with(self.sides[0].handicap, self.sides[1].handicap)

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """The handicap that takes the edge nearest to halfway to 1, in the place of any that is given."""
        if (plain := self._edge_with(0, 0)) is None or lead(plain) <= EVEN:
            return None
        weaker, target = int(plain > 1), (1 + max(plain, 1 / plain)) / 2

        def edge_with(points: int) -> float:
            edge = self._edge_with(points * (1 - weaker), points * weaker) or 1
            return edge if weaker else 1 / edge

        is_enough = edge_with(MOST_SUGGESTED + 1) <= target
        nearest = min(range(1, MOST_SUGGESTED + 1), key=lambda points: abs(edge_with(points) - target))
        points = nearest if is_enough else MOST_SUGGESTED
        routs_at = replace(self.sides[weaker], handicap=points).routs_at
        return Suggestion(weaker, points, routs_at, edge_with(points), is_enough)

    @property
    def verdict(self) -> str:
        if self.edge is None:
            why = "spends too far from its limit to have a Rout Level"
            why = "can suffer no losses in shock" if all(side.routs_at for side in self.sides) else why
            return f"Shock gives no edge here, since a side {why}."
        if lead(self.edge) <= EVEN:
            return "In shock alone, this looks like an even fight."
        how = "leans to" if lead(self.edge) <= UNEVEN else "does not look even: it favours"
        return f"In shock alone, this fight {how} {self.sides[self.edge < 1].name}."

    @property
    def about_handicap(self) -> list[str]:
        plain = any(side.handicap for side in self.sides) and self._edge_with(0, 0)
        return [f"That is with the handicap. Without it, the edge is {self._in_words(plain)}."] if plain else []

    @property
    def about_suggestion(self) -> list[str]:
        if (one := self.suggestion) is None or any(side.handicap for side in self.sides):
            return []
        how = (
            "would close half the gap"
            if one.is_enough
            else "is the most that gboh suggests, and closes less than half the gap"
        )
        return [
            f"A handicap of {counted(one.points, 'point')} on the Rout Ratio of {self.sides[one.side].name} {how}. "
            f"That side would rout at {one.routs_at}, and the edge would be {one.edge:.2f} to 1. "
            "This sheet does not use it."
        ]

    def summary(self) -> list[Block]:
        edge = [Text(f"The edge is {self._in_words(self.edge)}. {CAVEAT}")] if self.edge else []
        rows = list(zip(_LEFT_OUT, *map(_left_out, self.sides), strict=True))
        headings = ["What the edge leaves out", *(side.name for side in self.sides)]
        return [Text(self.verdict, "strong"), *edge, Table(headings, rows)]

    def grid(self) -> list[Block]:
        """Make the table of each counter against each. Counters that fight alike share a row or a column."""
        ours, theirs = map(_by_fighter, self.sides)
        if not ours or not theirs:
            return []
        rows: list[list[Cell]] = []
        our_labels, labels = _labels(ours), _labels(theirs)
        tones: dict[tuple[int, int], Tone] = {}
        for row, (one, counters) in enumerate(ours.items()):
            rows.append([f"{_in_brief(counters)} ({our_labels[one]})"])
            for column, other in enumerate(theirs, 1):
                wins, loses = routs(one, other), routs(other, one)
                rows[-1].append(round(100 * wins) if wins or loses else "–")
                tones[row, column] = "good" if wins >= GOOD else "bad" if wins < BAD and loses else "plain"
        first, second = (side.name for side in self.sides)
        about = f"Out of 100 fights in line, how often a counter of {first} routs one of {second}. {IN_LINE}"
        key = "; ".join(f"{labels[other]}: {_named(counters)}" for other, counters in theirs.items())
        notes = f"The columns are {key}. Skirmishers and artillery are left out. {CREDIT}"
        return [
            Text(f"{about} Each has its type, size/TQ and missiles."),
            Table([first, *labels.values()], rows, tones=tones),
            Text(notes, "quiet"),
        ]

    def to_json(self) -> dict[str, object]:
        sides = [
            {"name": side.name, "routs_at": side.routs_at, "handicap": side.handicap, **_left_out(side)._asdict()}
            | {"legal": all(army.legal for army in side.armies), "judged_by": [one.judged_by for one in side.rosters]}
            for side in self.sides
        ]
        one = self.suggestion
        suggested = one and {"side": "ab"[one.side], "points": one.points}
        return {
            "edge": self.edge,
            "verdict": self.verdict,
            "note": CAVEAT,
            "suggested_handicap": suggested,
            "sides": sides,
        }

    @cached_property
    def _losses(self) -> ExpectedLosses:
        first, second = (Force.of((row.piece, row.number, row.loss) for row in _rows(side)) for side in self.sides)
        return losses(first, second)

    def _edge_with(self, *handicaps: int) -> float | None:
        first, second = (replace(side, handicap=n).routs_at for side, n in zip(self.sides, handicaps, strict=True))
        return self._losses.edge(first, second)

    def _in_words(self, edge: float) -> str:
        return "1 to 1" if lead(edge) == 1 else f"{lead(edge):.2f} to 1 for {self.sides[edge < 1].name}"


def _rows(side: Side) -> list[CounterRow]:
    return [row for one in side.rosters for row in one.counters]


def _left_out(side: Side) -> _LeftOutOfEdge:
    rows, leaders = _rows(side), [row for one in side.rosters for row in one.leaders]
    initiative = [(row.piece.role, row.piece.initiative or 0) for row in leaders for _ in range(row.number)]
    return _LeftOutOfEdge(
        missiles=sum(row.number for row in rows if row.piece.missile),
        mounted=sum(row.number for row in rows if row.category is Category.MOUNTED),
        frontage=sum(row.number * row.piece.hexes for row in rows),
        commander_initiative=max((n for role, n in initiative if role is Role.OC), default=0),
        total_initiative=sum(n for _, n in initiative),
    )


def _by_fighter(side: Side) -> dict[Fighter, list[CounterRow]]:
    found: dict[Fighter, list[CounterRow]] = {}
    for row in sorted(_rows(side), key=lambda row: (row.category, row.piece.type, -row.piece.tq, -row.piece.size)):
        if row.piece.type not in NEVER_ATTACK:
            found.setdefault(Fighter.of(row.piece), []).append(row)
    return found


def _labels(fighters: Collection[Fighter]) -> dict[Fighter, str]:
    """Label each fighter, with size before TQ as on a counter. Labels that would read alike get a letter each."""
    plain = {one: f"{one.type} {one.size}/{one.tq} {one.missiles}".rstrip() for one in fighters}
    alike = Tally(plain.values())
    letters = {label: cycle(ascii_lowercase) for label, number in alike.items() if number > 1}
    return {one: f"{label} {next(letters[label])}" if label in letters else label for one, label in plain.items()}


def _named(rows: list[CounterRow]) -> str:
    return ", ".join(f"{row.number} × {row.name}" for row in rows)


def _in_brief(rows: list[CounterRow]) -> str:
    """A short name for several rows, with the mark of an estimate if any has it."""
    first = max(rows, key=lambda row: (bool(mark(row.piece)), row.number))
    return f"{sum(row.number for row in rows)} × {first.name}{' and others' * (len(rows) > 1)}"
