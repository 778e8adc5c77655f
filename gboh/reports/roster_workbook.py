"""The roster as a workbook to plan in: counts and losses drive every total, and a warning shows what is amiss."""

from gboh.notation.army_workbook import KEY_HEADING, NOTES, SHEET
from gboh.render.document import Block, Document, Text, section
from gboh.render.formulas import Formula, Operand, if_, is_number, joined, total
from gboh.render.sheet_form import Form
from gboh.render.workbooks import Book, write_document
from gboh.reports.provenance import ESTIMATED, RECONSTRUCTION, own_game
from gboh.reports.roster import CODE_HELP, LOSS_REMINDER, Roster
from gboh.reports.roster_document import note_blocks, purchase_blocks
from gboh.reports.workbook_checks import UNCHECKED, Warnings, write_checks
from gboh.reports.workbook_rows import IS_CHANGED, IS_REWRITTEN, NAME, WIDTHS, write_tables
from gboh.reports.workbook_totals import Totals, write_totals
from gboh.rules.counters import count_estimated
from gboh.rules.rout import level_text

FIXED_ROWS = 4  # the title, the Rout Level, the spending and the warning
CHANGED = "CHANGED, with no warning. Formulas can miss a fault, so open this workbook in gboh before you play."


def workbook(roster: Roster) -> bytes:
    book, terms = Book(), roster.verdict.terms
    book.add_style("banner", bold=True, font_color="#FFFFFF", bg_color=terms.nation.look.shade)
    form = Form(book, SHEET, WIDTHS)
    form.put(IS_REWRITTEN, KEY_HEADING)  # so that the format is known even if the tables have lost their keys
    form.line(roster.title, "title")
    form.row = FIXED_ROWS
    form.line(f"{roster.byline_with(doctrine=False)}. {roster.judged_by} Type in the shaded cells.", "quiet")
    tables = write_tables(form, roster)
    is_changed = total(*(form.span(flag, tables.all_rows) for flag in range(IS_CHANGED, IS_REWRITTEN + 1))) > 0
    totals = write_totals(form, roster, tables)
    form.begin_part()
    form.line(UNCHECKED, "bold")
    notes = [LOSS_REMINDER, *[RECONSTRUCTION] * roster.provenance.is_reconstruction]
    form.line(" ".join([*notes, *[ESTIMATED] * bool(count_estimated(terms.pieces.values()))]), "quiet")
    printed_rows = form.row
    form.line()
    warnings = write_checks(form, tables, terms, totals.spent)
    form.row = 1
    form.line(_headline(roster, totals), "large")
    form.line(_spending(roster, totals), "bold")
    _verdict(form, roster, warnings, is_changed)
    form.finish(FIXED_ROWS, printed_rows)
    write_document(book, NOTES, _notes(roster))
    return book.close()


def _headline(roster: Roster, totals: Totals) -> Formula | str:
    if roster.allies and roster.allied is None:
        return f"{roster.headline}, since an ally has none"
    _, _, points, ratio, routs_at, losses = totals
    state = if_(losses >= routs_at, ": ROUTED", joined(", with ", routs_at - losses, " to go"))
    lost = if_(losses > 0, joined(" · Losses ", losses, state), "")
    allied = f" + {level_text(roster.allied)} for allies" if roster.allied else ""
    rated = joined("ROUTS AT ", routs_at, " · ", points, " Rout Points × ", ratio, f"%{allied}", lost)
    return if_(is_number(ratio), rated, joined("NO ROUT LEVEL at this total · ", points, " Rout Points"))


def _spending(roster: Roster, totals: Totals) -> Formula:
    parts: list[Operand] = []
    for category, _, band in roster.spending:
        parts += [f"{category.label} ", totals.spent[category], f" of {band.limit}   ·   "]
    return joined(*parts, "Total ", totals.in_all, f" of {roster.verdict.terms.limit}")


def _verdict(form: Form, roster: Roster, warnings: Warnings, is_changed: Formula) -> None:
    """The verdict of gboh until something is typed, and from then on that of the formulas."""
    checked = f"{roster.stamp}, as gboh checked it. Fingerprint {roster.verdict.fingerprint}."
    sentences = [checked, own_game(roster.verdict.terms), *roster.errors[:1]]
    written = form.put(IS_CHANGED, " ".join(filter(None, sentences)))
    more = if_(warnings.number > 1, joined(" The foot of this sheet has ", warnings.number - 1, " more."), "")
    now = if_(warnings.number > 0, joined("WARNING: ", warnings.first, more), CHANGED)
    is_amiss = if_(is_changed, warnings.number, len(roster.errors)) > 0
    form.mark(range(NAME, form.last + 1), is_amiss, "alarm")
    form.line(if_(is_changed, now, written), "middle", lines=2)


def _notes(roster: Roster) -> Document:
    blocks: list[Block] = [Text("This sheet is about the army as gboh wrote it, and does not follow your changes.")]
    blocks += [*section(roster.stamp, roster.errors), *purchase_blocks(roster), *note_blocks(roster)]
    return Document(roster.title, [*blocks, Text(CODE_HELP), Text(roster.code)])
