"""The roster as a workbook to plan in: counts and losses drive what is spent, the Rout Ratio and the Rout Level."""

from itertools import groupby, pairwise
from typing import NamedTuple

from gboh.rules.counters import Category, count_estimated
from gboh.rules.rout import level_text, rout_ratio
from gboh.sheets.provenance import ESTIMATED, RECONSTRUCTION, own_setup
from gboh.sheets.render.formulas import (
    CellFormula,
    Operand,
    all_of,
    constant,
    first_where,
    if_,
    is_number,
    joined,
    number,
    rounded_down,
    total,
)
from gboh.sheets.render.sheet import Block, Sheet, Text, section
from gboh.sheets.render.workbooks import Book, Form, write_sheet
from gboh.sheets.roster.as_text import note_blocks, purchase_blocks
from gboh.sheets.roster.model import CODE_HELP, LOSS_REMINDER, Roster
from gboh.sheets.roster.workbook_checks import UNCHECKED, Warnings, write_checks
from gboh.sheets.roster.workbook_rows import (
    COUNT,
    IS_CHANGED,
    IS_REWRITTEN,
    KEY,
    LOSSES,
    LOST,
    MAX,
    NAME,
    POINTS,
    SPENT,
    WIDTHS,
    RosterCells,
    whole_number,
    write_tables,
)
from gboh.spreadsheets.typed_roster import NOTES, ROSTER
from gboh.upgrade.workbooks import KEY_HEADING

FIXED_ROWS = 4  # the title, the Rout Level, the spending and the warning
CHANGED = "CHANGED, and no fault found. Formulas can miss a fault, so open this workbook in gboh before you play."
NONE, OWN = "none", "Your army"
MOST_LOSSES = 99_999
_FIGURES = ((2, 3), (4, 5), (6, 7), (8, 9))  # The tables' columns are narrow, so each figure takes several.


class Totals(NamedTuple):
    spent: dict[Category, CellFormula]
    in_all: CellFormula
    points: CellFormula
    ratio: CellFormula  # This and routs_at are NONE if the table does not reach the total.
    routs_at: CellFormula
    losses: CellFormula


def workbook(roster: Roster) -> bytes:
    book, terms = Book(), roster.verdict.terms
    book.add_style("banner", bold=True, font_color="#FFFFFF", bg_color=terms.nation.look.shade)
    form = Form(book, ROSTER, WIDTHS)
    form.put(IS_REWRITTEN, KEY_HEADING)  # so that the format is known even if the tables have lost their keys
    form.line(roster.title, "title")
    form.row = FIXED_ROWS
    form.line(f"{roster.byline_with(doctrine=False)}. {roster.judged_by} Type in the shaded cells.", "quiet")
    tables = write_tables(form, roster)
    is_changed = total(*(form.span(flag, tables.all_rows) for flag in range(IS_CHANGED, IS_REWRITTEN + 1))) > 0
    totals = _write_totals(form, roster, tables)
    form.begin_part()
    form.line(UNCHECKED, "bold")
    notes = [LOSS_REMINDER, *[RECONSTRUCTION] * roster.provenance.is_reconstruction]
    form.line(" ".join([*notes, *[ESTIMATED] * bool(count_estimated(terms.pieces.values()))]), "quiet")
    printed_rows = form.row
    form.line()
    warnings = write_checks(form, tables, terms, totals.spent)
    form.row = 1
    form.line(_headline(roster, totals), "large")
    form.line(_spending_in_words(roster, totals), "bold")
    _write_status(form, roster, warnings, is_changed)
    form.finish(FIXED_ROWS, printed_rows)
    write_sheet(book, NOTES, _notes(roster))
    return book.close()


def _headline(roster: Roster, totals: Totals) -> CellFormula | str:
    if roster.allies and roster.allied is None:
        return f"{roster.headline}, since an ally has none"
    _, _, points, ratio, routs_at, losses = totals
    state = if_(losses >= routs_at, ": ROUTED", joined(", with ", routs_at - losses, " to go"))
    lost = if_(losses > 0, joined(" · Losses ", losses, state), "")
    allied = f" + {level_text(roster.allied)} for allies" if roster.allied else ""
    rated = joined("ROUTS AT ", routs_at, " · ", points, " Rout Points × ", ratio, f"%{allied}", lost)
    return if_(is_number(ratio), rated, joined("NO ROUT LEVEL at this total · ", points, " Rout Points"))


def _spending_in_words(roster: Roster, totals: Totals) -> CellFormula:
    parts: list[Operand] = []
    for category, band in roster.verdict.terms.bands.items():
        parts += [f"{category.label} ", totals.spent[category], f" of {band.limit}   ·   "]
    return joined(*parts, "Total ", totals.in_all, f" of {roster.verdict.terms.limit}")


def _write_status(form: Form, roster: Roster, warnings: Warnings, is_changed: CellFormula) -> None:
    """Write the status cell: gboh's verdict, or the formulas' once a count is edited."""
    checked = f"{roster.stamp}, as gboh checked it. Fingerprint {roster.verdict.fingerprint}."
    sentences = [checked, own_setup(roster.verdict.terms), *roster.errors[:1]]
    written = form.put(IS_CHANGED, " ".join(filter(None, sentences)))
    more = if_(warnings.number > 1, joined(" The foot of this sheet has ", warnings.number - 1, " more."), "")
    now = if_(warnings.number > 0, joined("WARNING: ", warnings.first, more), CHANGED)
    is_amiss = if_(is_changed, warnings.number, len(roster.errors)) > 0
    form.mark(range(NAME, form.last + 1), is_amiss, "alarm")
    form.line(if_(is_changed, now, written), "middle", lines=2)


def _notes(roster: Roster) -> Sheet:
    blocks: list[Block] = [Text("This sheet is about the army as gboh wrote it, and does not follow your changes.")]
    blocks += [*section(roster.stamp, roster.errors), *purchase_blocks(roster), *note_blocks(roster)]
    return Sheet(roster.title, [*blocks, Text(CODE_HELP), Text(roster.code)])


def _write_totals(form: Form, roster: Roster, tables: RosterCells) -> Totals:
    form.begin_part()
    spent, in_all = _write_spending(form, roster, tables)
    form.begin_part()
    points = total(form.span(POINTS, tables.all_rows))
    found = _write_ratios(form, roster, in_all, points)
    form.begin_part()
    _figures(form, "Rout", [None], "banner")
    (points,) = _figures(form, "Rout Points", [points])
    (ratio,) = _figures(form, "Rout Ratio %", [found])
    _figures(form, "Rout Level", [if_(is_number(ratio), points * ratio / 100, NONE)])
    if roster.allied:
        _figures(form, "Allies' Rout Level", [constant(roster.allied) / 100])
    (routs_at,) = _figures(
        form, "Routs at", [if_(is_number(ratio), _routs_at(points, ratio, roster), NONE)], "row bold"
    )
    others = [_ask_other_losses(form, roster)] if roster.allies or roster.other_losses else []
    (losses,) = _figures(form, "Losses", [total(form.span(LOSSES, tables.all_rows), *others)])
    _figures(form, "Routed", [if_(is_number(ratio), if_(losses >= routs_at, "YES", "no"), NONE)], "row bold")
    form.line()
    return Totals(spent, in_all, points, ratio, routs_at, losses)


def _ask_other_losses(form: Form, roster: Roster) -> CellFormula:
    form.put(NAME, "Other losses", "row")
    form.put(KEY, "total")
    typed = form.ask(COUNT, roster.other_losses, **whole_number(MOST_LOSSES, "Type a whole number of Rout Points."))
    whose = "your allies, and of " * bool(roster.allies)
    form.put(MAX, f" The losses of {whose}officers who were killed and replaced.", "row quiet middle", LOST)
    form.row += 1
    return number(typed)


def _routs_at(points: CellFormula, ratio: CellFormula, roster: Roster) -> CellFormula:
    """Make the formula for the losses that rout. It divides last, since 180 × 0.35 is not exact in binary."""
    return rounded_down((points * ratio + roster.allied if roster.allied else points * ratio) / 100) + 1


def _write_spending(form: Form, roster: Roster, tables: RosterCells) -> tuple[dict[Category, CellFormula], CellFormula]:
    _figures(form, "Spending", ["Spent", "Limit", "From", "To"], "banner")
    spent = {}
    for category, band in roster.verdict.terms.bands.items():
        amount = total(form.span(SPENT, tables.rows[category]))
        spent[category], *_ = _figures(form, category.label, [amount, band.limit, band.low, band.high])
    in_all, *_ = _figures(form, "Total", [total(*spent.values()), roster.verdict.terms.limit, None, None], "row bold")
    form.line()
    return spent, in_all


def _write_ratios(form: Form, roster: Roster, in_all: CellFormula, points: CellFormula) -> CellFormula:
    """Write each ratio with the totals that earn it, and return the army's own ratio."""
    _figures(form, "Rout Ratio by the total spent", ["From", "To", "Ratio %", "Routs at"], "banner")
    first, bands = form.row, _bands(roster)
    for low, high, ratio in bands:
        is_own = all_of(in_all >= low, in_all <= high)
        form.mark(range(NAME, _FIGURES[3][1] + 1), is_own, "bold input")
        _figures(form, if_(is_own, OWN, " "), [low, high, ratio, _routs_at(points, constant(ratio), roster)])
    labels, ratios = (form.span(column, range(first, form.row)) for column in (NAME, _FIGURES[2][0]))
    if roster.handicap:
        form.line(f"These ratios include a handicap of {roster.handicap} for this game.", "quiet")
    if roster.allied:
        form.line(f"These include the {level_text(roster.allied)} that your allies add to the level.", "quiet")
    form.line()
    return if_(all_of(in_all >= bands[0][0], in_all <= bands[-1][1]), first_where(labels, OWN, ratios), NONE)


def _bands(roster: Roster) -> list[tuple[int, int, int]]:
    """List each ratio as its lowest total, its highest total and the ratio itself."""
    limit, rules = roster.verdict.terms.limit, roster.verdict.terms.rules.rout
    starts = {
        max(0, start) for up_to, _ in rules.steps for start in (limit - up_to, limit, limit + 1, limit + up_to + 1)
    }
    bands = []
    for ratio, same in groupby(pairwise(sorted(starts)), lambda span: rout_ratio(limit - span[0], rules)):
        spans = list(same)
        bands.append((spans[0][0], spans[-1][1] - 1, (ratio or 0) + roster.handicap))
    return bands


def _figures(
    form: Form, label: CellFormula | str, figures: list[CellFormula | int | str | None], style: str = "row"
) -> list[CellFormula]:
    form.put(NAME, label, style)
    form.put(KEY, "total")  # which tells its figures from counts
    cells = [
        form.put(first, figure, f"{style} right", last)
        for (first, last), figure in zip(_FIGURES, figures, strict=False)
    ]
    form.row += 1
    return cells
