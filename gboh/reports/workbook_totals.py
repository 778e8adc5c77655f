"""The workbook's sums: what is spent, the Rout Ratio, the Rout Level and the losses."""

from itertools import groupby, pairwise
from typing import NamedTuple

from gboh.render.formulas import Formula, all_of, constant, first_where, if_, is_number, number, rounded_down, total
from gboh.render.sheet_form import Form
from gboh.reports.roster import Roster
from gboh.reports.workbook_rows import COUNT, KEY, LOSSES, LOST, MAX, NAME, POINTS, SPENT, Tables, whole_number
from gboh.rules.counters import Category
from gboh.rules.rout import level_text, rout_ratio

NONE, OWN = "none", "Your army"
MOST_LOSSES = 99_999
_FIGURES = ((2, 3), (4, 5), (6, 7), (8, 9))  # The tables' columns are narrow, so each figure takes several.


class Totals(NamedTuple):
    spent: dict[Category, Formula]
    in_all: Formula
    points: Formula
    ratio: Formula  # Like the next, it is NONE if the table does not reach the total.
    routs_at: Formula
    losses: Formula


def write_totals(form: Form, roster: Roster, tables: Tables) -> Totals:
    form.begin_part()
    spent, in_all = _spending(form, roster, tables)
    form.begin_part()
    points = total(form.span(POINTS, tables.all_rows))
    found = _ratio_table(form, roster, in_all, points)
    form.begin_part()
    _line(form, "Rout", [None], "banner")
    (points,) = _line(form, "Rout Points", [points])
    (ratio,) = _line(form, "Rout Ratio %", [found])
    _line(form, "Rout Level", [if_(is_number(ratio), points * ratio / 100, NONE)])
    if roster.allied:
        _line(form, "Allies' Rout Level", [constant(roster.allied) / 100])
    (routs_at,) = _line(form, "Routs at", [if_(is_number(ratio), _routs_at(points, ratio, roster), NONE)], "row bold")
    others = [_other_losses(form, roster)] if roster.allies or roster.other_losses else []
    (losses,) = _line(form, "Losses", [total(form.span(LOSSES, tables.all_rows), *others)])
    _line(form, "Routed", [if_(is_number(ratio), if_(losses >= routs_at, "YES", "no"), NONE)], "row bold")
    form.line()
    return Totals(spent, in_all, points, ratio, routs_at, losses)


def _other_losses(form: Form, roster: Roster) -> Formula:
    form.put(NAME, "Other losses", "row")
    form.put(KEY, "total")
    typed = form.ask(COUNT, roster.other_losses, **whole_number(MOST_LOSSES, "Type a whole number of Rout Points."))
    whose = "your allies, and of " * bool(roster.allies)
    form.put(MAX, f" Those of {whose}officers who were killed and replaced.", "row quiet middle", LOST)
    form.row += 1
    return number(typed)


def _routs_at(points: Formula, ratio: Formula, roster: Roster) -> Formula:
    """It divides last, since a Rout Level such as 180 × 0.35 is not exact in binary."""
    return rounded_down((points * ratio + roster.allied if roster.allied else points * ratio) / 100) + 1


def _spending(form: Form, roster: Roster, tables: Tables) -> tuple[dict[Category, Formula], Formula]:
    _line(form, "Spending", ["Spent", "Limit", "From", "To"], "banner")
    spent = {}
    for category, _, band in roster.spending:
        amount = total(form.span(SPENT, tables.rows[category]))
        spent[category], *_ = _line(form, category.label, [amount, band.limit, band.low, band.high])
    in_all, *_ = _line(form, "Total", [total(*spent.values()), roster.verdict.terms.limit, None, None], "row bold")
    form.line()
    return spent, in_all


def _ratio_table(form: Form, roster: Roster, in_all: Formula, points: Formula) -> Formula:
    """Each ratio with the totals that earn it. Returns the army's own."""
    _line(form, "Rout Ratio by the total spent", ["From", "To", "Ratio %", "Routs at"], "banner")
    first, bands = form.row, _bands(roster)
    for low, high, ratio in bands:
        is_own = all_of(in_all >= low, in_all <= high)
        form.mark(range(NAME, _FIGURES[3][1] + 1), is_own, "bold input")
        _line(form, if_(is_own, OWN, " "), [low, high, ratio, _routs_at(points, constant(ratio), roster)])
    labels, ratios = (form.span(column, range(first, form.row)) for column in (NAME, _FIGURES[2][0]))
    if roster.handicap:
        form.line(f"These ratios include a handicap of {roster.handicap} for this game.", "quiet")
    if roster.allied:
        form.line(f"These include the {level_text(roster.allied)} that your allies add to the level.", "quiet")
    form.line()
    return if_(all_of(in_all >= bands[0][0], in_all <= bands[-1][1]), first_where(labels, OWN, ratios), NONE)


def _bands(roster: Roster) -> list[tuple[int, int, int]]:
    """The lowest and highest total of each ratio, and that ratio."""
    limit, rules = roster.verdict.terms.limit, roster.verdict.terms.rules.rout
    starts = {
        max(0, start) for up_to, _ in rules.steps for start in (limit - up_to, limit, limit + 1, limit + up_to + 1)
    }
    bands = []
    for ratio, same in groupby(pairwise(sorted(starts)), lambda span: rout_ratio(limit - span[0], rules)):
        spans = list(same)
        bands.append((spans[0][0], spans[-1][1] - 1, (ratio or 0) + roster.handicap))
    return bands


def _line(
    form: Form, label: Formula | str, figures: list[Formula | int | str | None], style: str = "row"
) -> list[Formula]:
    form.put(NAME, label, style)
    form.put(KEY, "total")  # which tells its figures from counts
    cells = [
        form.put(first, figure, f"{style} right", last)
        for (first, last), figure in zip(_FIGURES, figures, strict=False)
    ]
    form.row += 1
    return cells
