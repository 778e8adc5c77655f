"""The workbook's tables: every counter and leader of the nation, with the cells that a player types in."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from gboh.in_force.terms import Terms
from gboh.rules.army import MOST_COUNTERS
from gboh.rules.counters import Category, Counter, Elite, Leader, Piece, flagged, ma_value
from gboh.sheets import columns
from gboh.sheets.columns import cells, headings
from gboh.sheets.render.formulas import (
    CellFormula,
    all_of,
    any_of,
    constant,
    if_,
    joined,
    number,
    rounded_down,
    total,
    word,
)
from gboh.sheets.render.sheet import Cell
from gboh.sheets.render.workbooks import Form
from gboh.sheets.roster.model import Roster, cycle_in_words, in_roster_order
from gboh.spreadsheets import typed_roster
from gboh.upgrade.workbooks import COUNT_HEADING, KEY_HEADING

# The keys stand between the names and the counts, so that no sorting can part them. The workings are hidden too.
NAME, KEY, COUNT, MAX, COST, SPENT, LOSS, GROUP, RATINGS = range(9)
LOST, BOUGHT, POINTS, LOSSES, STILL_ON_OFFER = range(14, 19)
IS_CHANGED, IS_MISTYPED, IS_OVER_MAX, IS_OVER_COUNT, IS_REWRITTEN, CHEAPEST_SO_FAR = range(19, 25)
WIDTHS = (25, 0, 6, 4.3, 4.7, 5.7, 6.3, 6, 4.7, 6, 4.3, 4.7, 4.7, 4, 4.5, *[0] * 10)
_ROW_STYLE = "row centre middle"


@dataclass
class RosterCells:
    """Where the tables stand, and the cells that other formulas need, by id."""

    lost: Mapping[str, int]  # what the Lost cells begin with
    rows: dict[Category, range] = field(default_factory=dict)
    row_of: dict[str, int] = field(default_factory=dict)
    counts: dict[str, CellFormula] = field(default_factory=dict)
    prices: dict[str, CellFormula] = field(default_factory=dict)  # without Elite Initiative
    elite: dict[str, CellFormula] = field(default_factory=dict)
    strangers: list[CellFormula] = field(default_factory=list)  # the counts of what the list does not have
    groups_row: dict[Category, int] = field(default_factory=dict)  # the first of two that are free beneath a cycle
    all_rows: range = range(0)  # from that of Doctrine to the last leader's

    def count(self, ids: Sequence[str]) -> CellFormula:
        return total(*(self.counts[id_] for id_ in ids))


def write_tables(form: Form, roster: Roster) -> RosterCells:
    army, terms, tables = roster.verdict.army, roster.verdict.terms, RosterCells(roster.lost)
    doctrine, top = None, form.row
    if terms.has_doctrine:
        chosen = typed_roster.YES if army.doctrine else typed_roster.NO
        choices = [typed_roster.NO, typed_roster.YES]
        doctrine = _ask_choice(form, "Doctrine", typed_roster.DOCTRINE, chosen, choices, "It changes some prices.")
    for category in Category:
        form.begin_part()
        first, counts = form.row, Tally(army.ids(category))
        _write_headings(form, category)
        for formation, pieces in groupby(in_roster_order(terms, category), lambda one: getattr(one, "formation", None)):
            if formation is not None and any(one.formation for one in terms.nation.troops(category).counters):
                form.put(NAME, formation or "Others", "row bold quiet")
                form.row += 1
            for piece in pieces:
                if isinstance(piece, Counter):
                    _write_row(form, tables, terms, piece, counts.pop(piece.id, 0), _price(terms, piece, doctrine))
                else:
                    _write_leader(
                        form, tables, terms, piece, counts.pop(piece.id, 0), army.elite.get(piece.id, Elite.NONE)
                    )
        for id_, count in counts.items():
            tables.strangers.append(_ask_count(form, id_, f"{category} {id_}", count))
            form.put(MAX, f"The list has no such counter under {category.label}.", "row middle", LOST)
            form.row += 1
        tables.rows[category] = range(first, form.row)
        if category is not Category.LEADERS:
            market = terms.markets[category]
            form.line(f"Cycle: {cycle_in_words(market.cycle)}.", "quiet")
            if market.cycle.runs and market.offers:
                tables.groups_row[category] = form.row
                form.row += 1
        form.row += 1
    tables.all_rows = range(top, form.row)
    return tables


def _details(is_leader: bool) -> Sequence[columns.Column]:
    return (columns.ROLE, *columns.LEADER_RATINGS) if is_leader else (columns.GROUP, *columns.RATINGS)


def _write_headings(form: Form, category: Category) -> None:
    is_leader = category is Category.LEADERS
    loss = columns.DEATH if is_leader else columns.ROUT
    form.put(NAME, category.label, "banner middle")
    form.put(KEY, KEY_HEADING)
    names = [COUNT_HEADING, "Max", columns.COST.heading, "Spent", loss.heading]
    for column, name in enumerate([*names, *headings(_details(is_leader)), "Lost"], COUNT):
        form.put(column, name, f"banner {'wrap' if ' ' in name else ''} centre middle")
    form.row += 1


def _price(terms: Terms, counter: Counter, doctrine: CellFormula | None) -> CellFormula | int:
    if doctrine is None or not counter.cost_doctrine:
        return counter.cost
    plain = replace(terms, doctrine=False).counters[counter.id].cost if terms.doctrine else counter.cost
    return if_(doctrine.equals(typed_roster.YES), counter.cost_doctrine, plain)


def _write_leader(form: Form, tables: RosterCells, terms: Terms, leader: Leader, count: int, level: Elite) -> None:
    if not leader.elite or not (terms.rules.elite or level is not Elite.NONE):
        _write_row(form, tables, terms, leader, count, leader.cost)
        return
    plain, part, full = leader.costs
    form.row += 1  # His price depends on the row beneath his own.
    hint = f"Partial costs {part - plain} more, and full {full - plain} more."
    key = f"{typed_roster.ELITE} {leader.id}"
    chosen = tables.elite[leader.id] = _ask_choice(form, "    Elite Initiative", key, level, list(Elite), hint)
    form.row -= 2
    price = if_(chosen.equals(Elite.FULL), full, if_(chosen.equals(Elite.PARTIAL), part, plain))
    _write_row(form, tables, terms, leader, count, price)
    tables.prices[leader.id] = constant(plain)
    form.row += 1


def _write_row(
    form: Form, tables: RosterCells, terms: Terms, piece: Piece, bought: int, price: CellFormula | int
) -> None:
    put = partial(form.put, style=_ROW_STYLE)
    tables.row_of[piece.id] = form.row
    key = f"{terms.nation.categories[piece.id]} {piece.id}"
    count = tables.counts[piece.id] = _ask_count(form, flagged(piece), key, bought)
    most, cost, loss = put(MAX, piece.max), put(COST, price), put(LOSS, terms.loss(piece.id))
    tables.prices[piece.id] = cost
    form.put(SPENT, count * cost, f"{_ROW_STYLE} no_zero")
    details: list[Cell] = cells(_details(isinstance(piece, Leader)), piece)
    if isinstance(piece, Counter):
        details[-1] = ma_value(piece.ma)
        form.put(POINTS, count * loss)
    for column, detail in enumerate(details, GROUP):
        put(column, detail)
    advice = "Type how many of these you have lost. That is no more than their Count."
    lost = form.ask(LOST, tables.lost.get(piece.id, 0), **whole_number(f"={form.beside(BOUGHT).text}", advice))
    form.put(LOSSES, if_(number(lost) > count, count, number(lost)) * loss)
    _flag(form, IS_OVER_COUNT, any_of(_is_no_count(lost), all_of(number(lost) > 0, number(lost) > count)))
    _flag(form, IS_OVER_MAX, count > most)
    _flag(form, IS_REWRITTEN, any_of(most.differs(piece.max), cost.differs(price), loss.differs(loss.value)))
    form.mark(range(COUNT, MAX + 1), form.beside(IS_MISTYPED) + form.beside(IS_OVER_MAX) > 0, "alarm")
    form.mark(range(LOST, LOST + 1), form.beside(IS_OVER_COUNT) > 0, "alarm")
    form.mark(range(NAME, SPENT + 1), form.beside(BOUGHT) > 0, "bold")
    form.row += 1


def _ask_count(form: Form, name: str, key: str, bought: int) -> CellFormula:
    form.put(NAME, name, "row wrap middle")
    form.put(KEY, key)
    typed = form.ask(COUNT, bought, **whole_number(MOST_COUNTERS, "Type a whole number, or leave the cell empty."))
    count = form.put(BOUGHT, number(typed))
    _flag(form, IS_CHANGED, count.differs(bought))
    _flag(form, IS_MISTYPED, _is_no_count(typed))
    return count


def _ask_choice(form: Form, label: str, key: str, chosen: str, choices: Sequence[str], hint: str) -> CellFormula:
    """Write a row that offers these choices, and return what is chosen. An empty cell is the first choice."""
    form.put(NAME, label, "row middle")
    form.put(KEY, key)
    typed = word(form.ask(COUNT, str(chosen), validate="list", source=[*map(str, choices)]))
    choice = form.put(BOUGHT, if_(typed.equals(""), choices[0], typed))
    form.put(MAX, f" {hint}", "row quiet middle", LOST)
    _flag(form, IS_CHANGED, choice.differs(chosen))
    _flag(form, IS_MISTYPED, all_of(*map(choice.differs, choices)))
    form.row += 1
    return choice


def whole_number(most: int | str, advice: str) -> dict[str, object]:
    """Make a cell's rule for whole numbers. It stops only typing: a pasted value gets a warning instead."""
    return {"validate": "integer", "criteria": "between", "minimum": 0, "maximum": most, "error_message": advice}


def _is_no_count(typed: CellFormula) -> CellFormula:
    text, amount = joined(typed, ""), number(typed)
    return all_of(text.differs(""), any_of(text.differs(joined(rounded_down(amount), "")), amount < 0))


def _flag(form: Form, column: int, test: CellFormula) -> None:
    form.put(column, if_(test, 1, 0))
