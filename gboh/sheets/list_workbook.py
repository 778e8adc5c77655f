"""A list as a workbook in the 1996 layout, which the importer reads back without loss."""

from collections.abc import Iterator, Sequence

from gboh.documents.list_file import Data, own_look_data, short_data
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Piece, ma_value
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.sheets.columns import RATINGS, cells, headings
from gboh.sheets.provenance import provenance
from gboh.sheets.render.sheet import Cell
from gboh.sheets.render.workbooks import Book, Worksheet
from gboh.spreadsheets.entries import FORMULA
from gboh.spreadsheets.importer import ANY_ORDER

ABOUT = ("gboh id", "Basis", "Source", "Aliases", "As exported")
COUNTER_HEADINGS = ("Type", "Counter", *headings(RATINGS[1:]), "Max", "$", "$ Doctrine")
LEADER_HEADINGS = ("Type", "Leader", "Initiative", "Range", "Line", "Strategy", "Charisma", "Combat", "Max")
ROWS_TO_FILL = 12  # under a category that has no counters yet
HELP = "$ is the price of Max counters. Leave it as it is, and gboh works out the price again when you import."


def list_workbook(nation: Nation, formula: Formula) -> bytes:
    book, data = Book(), short_data(nation, formula)
    sheet = Worksheet(book, "Armies List")
    sheet.line(nation.name, "title")
    sheet.line(" ".join(provenance(Terms(nation), nation.pieces).in_brief))
    sheet.line(HELP)
    words: Sequence[int] = (0, 1, 12, 13, 14, 15, 16, 17, 18)
    sheet.add([*COUNTER_HEADINGS, "Printed type", "Rout multiplier", *ABOUT, "Formation", "Class"], "heading", words)
    frozen = sheet.row
    for category in TROOPS:
        sheet.line(category.label, "bold")
        for counter, typed in zip(nation.troops(category).counters, data[category]["counters"], strict=True):
            sheet.add(_counter(counter, typed), words=words)
        sheet.row += 0 if nation.troops(category).counters else ROWS_TO_FILL
    sheet.finish(frozen, landscape=True)

    sheet, words = Worksheet(book, "Leader List"), (0, 1, *range(12, 22))
    more = ("$ NE", "$ PE", "$ full", "Elite", "Heroic", "Commands", "Serves", "Person")
    sheet.add([*LEADER_HEADINGS, *more, *ABOUT], "heading", words)
    for leader in nation.leaders.counters:
        sheet.add(_leader(leader), words=words)
    sheet.finish(1, landscape=True)

    sheet = Worksheet(book, "Cycles and notes")
    sheet.add(["Setting", "Category", "Value", "Group (instead of)", "Max"], "heading", range(4))
    for row in _settings(nation):
        sheet.add([*row, None, None][:5], "row wrap", range(4))
    sheet.finish(1)
    return book.close()


def _counter(counter: Counter, typed: Data) -> list[Cell]:
    costs = [(counter.cost, counter.by_formula)]
    if counter.cost_doctrine:
        costs.append((counter.cost_doctrine, "doctrine" in typed))
    totals = [*(cost * counter.max for cost, _ in costs), None][:2]
    printed = [
        counter.group,
        counter.name,
        *cells(RATINGS[1:-1], counter),
        ma_value(counter.ma),
    ]
    return [
        *printed,
        counter.max,
        *totals,
        counter.type,
        counter.rout_multiplier,
        *_about(counter, costs),
        counter.formation,
        counter.class_,
    ]


def _leader(one: Leader) -> list[Cell]:
    printed = [one.initiative, one.range, one.line, one.strategy, one.charisma, one.combat, one.max]
    totals = [*(cost * one.max for cost in one.costs), None, None][:3]
    limits = [", ".join(f"{role}:{count}" for role, count in one.commands.items()), " ".join(one.serves)]
    flags = ["yes" if flag else None for flag in (one.elite, one.heroic)]
    about = _about(one, [(cost, one.by_formula) for cost in one.costs])
    return [
        one.role.value,
        one.name,
        *printed,
        *totals,
        *flags,
        *limits,
        "" if one.person == one.id else one.person,
        *about,
    ]


def _about(piece: Piece, costs: Sequence[tuple[int, bool]]) -> list[Cell]:
    """A row's last cells. One says what each $ stood for, so that a $ left alone is not taken for a new price."""
    exported = " ".join(f"{cost * piece.max}={FORMULA * by_formula}{cost}" for cost, by_formula in costs)
    return [piece.id, piece.basis.value, piece.source, " ".join(piece.aliases), exported]


def _settings(nation: Nation) -> Iterator[list[Cell]]:
    yield ["Name", None, nation.own_name]
    if nation.corrects:
        yield ["Corrects", None, nation.id]
    if nation.author:
        yield ["Author", None, nation.author]
    yield ["Game", None, nation.game.value]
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
