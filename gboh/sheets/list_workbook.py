"""A list as a workbook in the 1996 layout, which the importer reads back without loss."""

from collections.abc import Iterator, Sequence
from typing import Any

from gboh.documents.list_file import Data, own_look_data, short_data
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Piece, ma_value, values_of
from gboh.rules.fields import Use, fields_of
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.sheets.columns import LEADER_RATINGS, MA, RATINGS, cells, headings
from gboh.sheets.provenance import provenance
from gboh.sheets.render.sheet import Cell
from gboh.sheets.render.workbooks import Book, Worksheet
from gboh.spreadsheets.entries import FORMULA
from gboh.spreadsheets.importer import ANY_ORDER

# The fields that the layout of 1996 has a place for. Each other field follows them, under its key.
LAID_OUT = ("id", "name", "group", "max", "cost", "cost_doctrine", "by_formula")
ROWS_TO_FILL = 12  # under a category that has no counters yet
HELP = "$ is the price of Max counters. Leave it as it is, and gboh works out the price again when you import."


def list_workbook(nation: Nation, formula: Formula) -> bytes:
    book, data = Book(), short_data(nation, formula)
    sheet = Worksheet(book, "Armies List")
    sheet.line(nation.name, "title")
    sheet.line(" ".join(provenance(Terms(nation), nation.pieces).in_brief))
    sheet.line(HELP)
    printed = ["Type", "Counter", *headings(RATINGS[1:]), "Max", "$", "$ Doctrine"]
    words = _head(sheet, printed, ["Printed type", *_further_headings(Counter)])
    frozen = sheet.row
    for category in TROOPS:
        sheet.line(category.label, "bold")
        for counter, typed in zip(nation.troops(category).counters, data[category]["counters"], strict=True):
            sheet.add(_counter(counter, typed), words=words)
        sheet.row += 0 if nation.troops(category).counters else ROWS_TO_FILL
    sheet.finish(frozen, landscape=True)

    sheet = Worksheet(book, "Leader List")
    printed = ["Type", "Leader", *(one.spelt_out.heading for one in LEADER_RATINGS), "Max", "$ NE", "$ PE", "$ full"]
    words = _head(sheet, printed, _further_headings(Leader))
    for leader in nation.leaders.counters:
        sheet.add(_leader(leader), words=words)
    sheet.finish(1, landscape=True)

    sheet = Worksheet(book, "Cycles and notes")
    sheet.add(["Setting", "Category", "Value", "Group (instead of)", "Max"], "heading", range(4))
    for row in _settings(nation):
        sheet.add([*row, None, None][:5], "row wrap", range(4))
    sheet.finish(1)
    return book.close()


def _head(worksheet: Worksheet, printed: list[str], further: list[str]) -> list[int]:
    """Write a table's headings. Gives the numbers of the columns that hold words, and not figures."""
    words = [0, 1, *range(len(printed), len(printed) + len(further))]
    worksheet.add([*printed, *further], "heading", words)
    return words


def _counter(counter: Counter, typed: Data) -> list[Cell]:
    costs = [(counter.cost, counter.by_formula)]
    if counter.cost_doctrine:
        costs.append((counter.cost_doctrine, "doctrine" in typed))
    totals = [*(cost * counter.max for cost, _ in costs), None][:2]
    printed = [ma_value(counter.ma) if column is MA else column.cell(counter) for column in RATINGS[1:]]
    return [counter.group, counter.name, *printed, counter.max, *totals, counter.type, *_further(counter, costs)]


def _leader(leader: Leader) -> list[Cell]:
    totals = [*(cost * leader.max for cost in leader.costs), None, None][:3]
    further = _further(leader, [(cost, leader.by_formula) for cost in leader.costs])
    return [leader.role.value, leader.name, *cells(LEADER_RATINGS, leader), leader.max, *totals, *further]


def _further_keys(owner: object) -> list[str]:
    return [key for key, field in fields_of(owner).items() if key not in LAID_OUT and field.use is not Use.PRINTED]


def _further_headings(owner: type) -> list[str]:
    return [*(key.replace("_", " ").capitalize() for key in _further_keys(owner)), "gboh id", "As exported"]


def _further(piece: Piece, costs: Sequence[tuple[int, bool]]) -> list[Cell]:
    """A row's last cells. One says what each $ stood for, so that a $ left alone is not taken for a new price."""
    values = values_of(piece) | ({"person": ""} if isinstance(piece, Leader) and piece.person == piece.id else {})
    exported = " ".join(f"{cost * piece.max}={FORMULA * by_formula}{cost}" for cost, by_formula in costs)
    return [*(_as_cell(values[key]) for key in _further_keys(piece)), piece.id, exported]


def _as_cell(value: Any) -> Cell:
    match value:
        case bool():
            return "yes" if value else None
        case tuple():
            return " ".join(value)
        case dict():
            return ", ".join(f"{role}:{count}" for role, count in value.items())
    return value if value is None or isinstance(value, int | float) else str(value)


def _settings(nation: Nation) -> Iterator[list[Cell]]:
    yield ["Name", None, nation.own_name]
    if nation.corrects:
        yield ["Corrects", None, nation.id]
    if nation.author:
        yield ["Author", None, nation.author]
    yield ["Game", None, nation.command_rules.value]
    yield ["Roman", None, "yes" if nation.roman else "no"]
    yield ["Prices", None, nation.prices.value]
    for key, value in own_look_data(nation).items():
        yield [key.capitalize(), None, " ".join(value) if key == "counters" else value]
    for category, limit in nation.limits.items():
        yield ["Limit", category.label, limit]
    for category in TROOPS:
        cycle = nation.troops(category).cycle
        if cycle.runs or nation.troops(category).counters:  # Without either, the import of new rows proposes one.
            yield ["Cycle", category.label, str(cycle) or ANY_ORDER]
        for swap in cycle.substitutions:
            yield ["Substitution", category.label, *swap]
    for category in Category:
        for cap in nation.section(category).caps:
            yield ["Cap", category.label, " ".join(cap.counters), None, cap.max]
    for one in nation.formations:
        yield ["Formation", one.officer, one.name, one.beside, one.size]
    for text in nation.notes:
        yield ["Note", None, text]
