"""The roster as a workbook in which counts and losses drive every total."""

from gboh.render.document import Block, Cell, Document, Text
from gboh.render.workbooks import Book, Formula, Sheet, write_document
from gboh.reports import columns
from gboh.reports.columns import cells, headings
from gboh.reports.provenance import ESTIMATED
from gboh.reports.roster import CODE_HELP, LOSS_REMINDER, CounterRow, LeaderRow, Roster
from gboh.reports.roster_document import note_blocks, purchase_blocks
from gboh.rules.counters import Category
from gboh.rules.rout import rout_ratio

COUNT, COST, TOTAL, ROUT, ROUT_TOTAL, LOST, LOSSES = "JKLMNOP"  # They follow a row's name and its details.
WORDS = (0, 1, 2, 16)  # the columns that hold words
HEADLINE_ROW = 3
NONE = "none"


def workbook(roster: Roster) -> bytes:
    book = Book()
    sheet = Sheet(book, "Roster")
    sheet.line(roster.title, "title")
    sheet.line(f"{roster.byline} · fingerprint {roster.verdict.fingerprint}")
    sheet.line(f"{roster.stamp} (as written; after changing a count, check the army again). {roster.judged_by}", "bold")
    sheet.row, sums = HEADLINE_ROW + 1, _sums("Rout Points", "Total Rout")
    sheet.add(
        [
            "Counter",
            *headings((columns.Column("Category", "section"), columns.Column("Group", "group"), *columns.RATINGS)),
            *sums,
            *["Formation"] * bool(roster.formations),
        ],
        "heading",
        WORDS,
    )
    frozen = sheet.row
    for counter in roster.counters:
        _piece(
            sheet,
            counter,
            cells((columns.Column("Category", "section"), columns.Column("Group", "group"), *columns.RATINGS), counter),
        )
    sheet.line()
    sheet.add(
        [
            "Leader",
            *headings((columns.ELITE, columns.ROLE, *columns.LEADER_RATINGS)),
            *_sums(columns.DEATH.heading, None),
        ],
        "heading",
        (0, 1, 2),
    )
    first_leader = sheet.row
    for leader in roster.leaders:
        _piece(sheet, leader, cells((columns.ELITE, columns.ROLE, *columns.LEADER_RATINGS), leader))
    sheet.line()
    rows = range(frozen, sheet.row + 1)
    _rout(sheet, roster, rows, _spending(sheet, roster, rows, first_leader))
    sheet.line()
    estimates = [ESTIMATED] if roster.has_estimates else []
    for text in [
        f"Type in the shaded cells. {LOSS_REMINDER}",
        *roster.errors,
        *estimates,
        *roster.provenance.lines,
    ]:
        sheet.paragraph(text)
    sheet.finish(frozen)
    code: list[Block] = [
        Text(f"{CODE_HELP} Counts that you type into this workbook do not change it."),
        Text(roster.code),
    ]
    notes = Document(roster.title, [*purchase_blocks(roster), *note_blocks(roster), *code])
    write_document(book, "Purchases and notes", notes)
    return book.close()


def _sums(loss: str, total_loss: str | None) -> list[Cell]:
    """The headings of the columns from COUNT to LOSSES."""
    return [*headings([columns.COUNT, columns.COST]), "Total cost", loss, total_loss, "Lost", "Losses"]


def _piece(sheet: Sheet, row: CounterRow | LeaderRow, details: list[Cell]) -> None:
    n = sheet.row + 1
    total = Formula(f"={COUNT}{n}*{COST}{n}", row.number * row.cost)
    points = Formula(f"={COUNT}{n}*{ROUT}{n}", row.number * row.loss) if isinstance(row, CounterRow) else None
    losses = Formula(f"={LOST}{n}*{ROUT}{n}", 0)
    formation = [row.piece.formation] if isinstance(row, CounterRow) and row.piece.formation else []
    sheet.add([row.name, *details, row.number, row.cost, total, row.loss, points, 0, losses, *formation], words=WORDS)
    for column, value, most in (
        (COUNT, row.number, max(row.number, row.piece.max)),
        (LOST, 0, f"={COUNT}{n}"),
    ):
        sheet.put(n - 1, ord(column) - ord("A"), value, "row input right")
        limits = {"validate": "integer", "criteria": "between", "minimum": 0, "maximum": most}
        sheet.sheet.data_validation(f"{column}{n}", limits)


def _span(column: str, rows: range) -> str:
    return f"{column}{rows[0]}:{column}{rows[-1]}"


def _spending(sheet: Sheet, roster: Roster, rows: range, first_leader: int) -> int:
    """Write the table of spending, and return the number of its row of totals."""
    sheet.add(["Spending", "Spent", "Limit", "From", "To"], "heading")
    first, troops = sheet.row + 1, range(rows[0], first_leader)
    for category, spent, band in roster.spending:
        formula = f'=SUMIF({_span("B", troops)},"{category.label}",{_span(TOTAL, troops)})'
        if category is Category.LEADERS:
            formula = f"=SUM({_span(TOTAL, range(first_leader, rows.stop))})"
        sheet.add([category.label, Formula(formula, spent), band.limit, band.low, band.high])
    total, limit = (f"=SUM({_span(column, range(first, sheet.row + 1))})" for column in "BC")
    sheet.add(
        [
            "Total",
            Formula(total, roster.verdict.total),
            Formula(limit, roster.verdict.terms.limit),
            None,
            None,
        ],
        "row bold",
    )
    sheet.line()
    return sheet.row - 1


def _rout(sheet: Sheet, roster: Roster, rows: range, totals: int) -> None:
    verdict, rout, rules = roster.verdict, roster.rout, roster.verdict.terms.rules.rout
    sheet.add(["Rout", None], "heading")
    under, points, ratio, _, routs_at, losses = (f"B{sheet.row + n}" for n in range(1, 7))
    steps = range(sheet.row + 10, sheet.row + 10 + len(rules.steps))
    step = f'COUNTIF({_span("B", steps)},"<"&ABS({under}))+1'
    look_up = f"IF({under}<0,INDEX({_span('D', steps)},{step}),INDEX({_span('C', steps)},{step}))"

    def if_rated(formula: str, value: Cell) -> Formula:
        return Formula(f'=IF(ISNUMBER({ratio}),{formula},"{NONE}")', NONE if value is None else value)

    # Whole numbers are compared, since a Rout Level such as 180 × 0.35 is not exact in binary.
    routed = if_rated(f'IF({losses}*100>{points}*{ratio},"YES","no")', "no" if rout else None)
    lines = {
        "Points under the limit": Formula(f"=C{totals}-B{totals}", verdict.terms.limit - verdict.total),
        "Rout Points": Formula(f"=SUM({_span(ROUT_TOTAL, rows)})", verdict.rout_points),
        "Rout Ratio %": Formula(f'=IF(ABS({under})>B{steps[-1]},"{NONE}",{look_up})', rout.ratio if rout else NONE),
        "Rout Level": if_rated(f"{points}*{ratio}/100", rout.hundredths / 100 if rout else None),
        "Routs at": if_rated(f"INT({points}*{ratio}/100)+1", rout.routs_at if rout else None),
        "Losses": Formula(f"=SUM({_span(LOSSES, rows)})", 0),
        "Routed": routed,
    }
    for label, formula in lines.items():
        sheet.add([label, formula], "row bold" if label in ("Routs at", "Routed") else "row")
    sheet.line()
    sheet.add(["Rout Ratio table", "Up to", "Under", "Over"], "heading")
    for up_to, _ in rules.steps:
        sheet.add([None, up_to, *((rout_ratio(under, rules) or 0) + roster.handicap for under in (up_to, -up_to))])
    if roster.handicap:
        sheet.line(f"These ratios include a handicap of {roster.handicap} for this game.")

    state = f'IF({losses}>={routs_at},": ROUTED"," · "&({routs_at}-{losses})&" to go")'
    headline = f'=IF(ISNUMBER({ratio}),"ROUTS AT "&{routs_at}&"    Losses "&{losses}&{state},"NO ROUT LEVEL")'
    shown = f"{roster.headline}    Losses 0 · {rout.routs_at} to go" if rout else roster.headline
    sheet.put(HEADLINE_ROW, 0, Formula(headline, shown), "large")
