"""What an import inferred, passed over or could not read. Nothing happens in silence."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from gboh.errors import PLAIN, Note, Remedy, Wording


class RowPlace(NamedTuple):
    worksheet: str
    row: int


Remarks = dict[Note, list[RowPlace]]


@dataclass
class ImportReport:
    inferred: Remarks = field(default_factory=dict)
    passed_over: Remarks = field(default_factory=dict)
    unread: Remarks = field(default_factory=dict)
    counts: Remarks = field(default_factory=dict)
    accents: Remarks = field(default_factory=dict)
    title: str = ""  # above the first table, if there is one
    made_ids: set[str] = field(default_factory=set)  # of the rows to which the worksheet gives no id
    without_cycle: list[str] = field(default_factory=list)  # the categories for which the worksheet gives no cycle

    def sections(self, wording: Wording) -> dict[str, list[str]]:
        """Put the lines of the report under their headings, the most pressing first."""
        parts = {
            "Not read, and so not in the list": self.unread,
            "Check the counts": self.counts,
            "Check the accents": self.accents,
            "What gboh had to guess": self.inferred,
            "What gboh ignored in the file": self.passed_over,
        }
        return {heading: lines(remarks, wording) for heading, remarks in parts.items() if remarks}


def note(remarks: Remarks, text: str, *places: RowPlace, remedy: Remedy = "") -> None:
    remarks.setdefault(Note(text, remedy), []).extend(places)


def lines(remarks: Remarks, wording: Wording = PLAIN) -> list[str]:
    """Word each remark once, with all the rows that it concerns."""
    return [remark.at(_where(places)).message(wording) for remark, places in remarks.items()]


def _where(places: Iterable[RowPlace]) -> str:
    parts = []
    for worksheet, same in groupby(sorted(set(places)), lambda place: place.worksheet):
        rows = [place.row for place in same]
        runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
        spans = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
        parts.append(f"{worksheet}, row{'s' if len(rows) > 1 else ''} {spans}")
    return "; ".join(parts)
