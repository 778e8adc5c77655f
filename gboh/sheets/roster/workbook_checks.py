"""The rules that a formula can check, as a table below the roster. They follow rules/limits.py and rules/staff.py."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gboh.in_force.terms import Terms
from gboh.rules.counters import Category, Elite, Leader, Piece, Role
from gboh.sheets.render.formulas import (
    CellFormula,
    Operand,
    all_of,
    any_of,
    constant,
    first_where,
    how_many,
    if_,
    joined,
    least,
    total,
)
from gboh.sheets.render.workbooks import Form
from gboh.sheets.roster.workbook_cycle import write_groups
from gboh.sheets.roster.workbook_rows import (
    GROUP,
    IS_CHANGED,
    IS_MISTYPED,
    IS_OVER_COUNT,
    IS_OVER_MAX,
    IS_REWRITTEN,
    MAX,
    NAME,
    STILL_ON_OFFER,
    RosterCells,
)
from gboh.words import listed

UNCHECKED = (
    "Formulas can miss an army that is a few counters off the cycle. They do not check that only the last purchase "
    "crosses a limit, nor your collection, nor whether legions have their officers. Save the workbook and open it "
    "in gboh, which reads your counts, Elite Initiative and Doctrine from the sheet named Roster, and checks it all."
)
KEPT = "ok"
STATE, IS_BROKEN = GROUP, IS_CHANGED  # the columns that this table takes over
_OF_EACH_ROW = {
    "Each Max, Cost and Rout Points figure is the list's.": IS_REWRITTEN,
    "A count is a whole number, and a choice is one of those on offer.": IS_MISTYPED,
    "Lost is a whole number, and no more than the Count.": IS_OVER_COUNT,
}


class Check(NamedTuple):
    rule: str
    is_broken: CellFormula
    how: Operand  # what is wrong, if the rule is broken


class Warnings(NamedTuple):
    number: CellFormula
    first: CellFormula


def write_checks(form: Form, tables: RosterCells, terms: Terms, spent: Mapping[Category, CellFormula]) -> Warnings:
    _note_what_is_on_offer(form, tables, terms)
    checks = [*_count_checks(form, tables, terms), *_leader_checks(tables, terms)]
    for category in Category:
        within_tolerance, keep_buying = _spending_checks(form, tables, terms, category, spent[category])
        checks.append(within_tolerance)
        if category in tables.groups_row:
            fault = write_groups(form, tables, terms, category, spent[category])
            checks.append(Check(f"{category.label} must follow the cycle.", *fault))
        checks.append(keep_buying)
    form.put(NAME, "What this sheet checks", "banner", STATE - 1)
    form.put(STATE, "Your army", "banner", form.last)
    first = form.row = form.row + 1
    for rule, is_broken, how in checks:
        broken = form.put(IS_BROKEN, if_(is_broken, 1, 0)).equals(1)
        form.put(NAME, rule, "row wrap middle", STATE - 1)
        form.put(STATE, if_(broken, how, KEPT), "row wrap middle", form.last, lines=2)
        form.mark(range(STATE, form.last + 1), broken, "alarm")
        form.row += 1
    rules, states, flags = (form.span(column, range(first, form.row)) for column in (NAME, STATE, IS_BROKEN))
    return Warnings(total(flags), joined(first_where(flags, 1, rules), " ", first_where(flags, 1, states)))


def _count_checks(form: Form, tables: RosterCells, terms: Terms) -> Iterator[Check]:
    names, most, over = (form.span(column, tables.all_rows) for column in (NAME, MAX, IS_OVER_MAX))
    for rule, column in _OF_EACH_ROW.items():
        flags = form.span(column, tables.all_rows)
        yield Check(rule, total(flags) > 0, joined("See ", first_where(flags, 1, names), "."))
    if not terms.rules.allows(terms.nation):
        yield Check(
            "The rules name the nations that may be played.", CellFormula("TRUE", True), "This is not one of them."
        )
    if tables.strangers:
        strangers = total(*tables.strangers)
        yield Check("An army holds only the counters of its list.", strangers > 0, joined("Drop ", strangers, "."))
    beyond = joined(first_where(over, 1, names), " has a Max of ", first_where(over, 1, most), ".")
    yield Check("Nothing is bought beyond its Max.", total(over) > 0, beyond)
    for cap in (cap for category in Category for cap in terms.caps(category)):
        rule = f"{listed(map(terms.nation.name_of, cap.counters))} share a Max of {cap.max}."
        yield _at_most(rule, tables.count(cap.counters), cap.max)


def _leader_checks(tables: RosterCells, terms: Terms) -> Iterator[Check]:
    leaders, commanders = terms.pool.leaders.values(), _in_role(tables, terms, Role.OC)
    yield Check("An army has one Overall Commander.", commanders.differs(1), joined("It has ", commanders, "."))
    for person in dict.fromkeys(one.person for one in leaders):
        if len(selves := [one for one in leaders if one.person == person]) > 1:
            rule = f"{listed(one.name for one in selves)} are the same person."
            yield Check(rule, total(*(if_(tables.counts[one.id] > 0, 1, 0) for one in selves)) > 1, "Keep one.")
    for role in dict.fromkeys(one.role for one in leaders if one.role is not Role.OC):
        most = listed(f"{one.name} {one.commands.get(role, 0)}" for one in terms.pool.commanders)
        check = _at_most(
            f"The most {role.label}s ({role}): {most}.", _in_role(tables, terms, role), _room(tables, terms, role)
        )
        yield check._replace(is_broken=all_of(commanders.equals(1), check.is_broken))
    for one in (one for one in leaders if one.serves and one.role is not Role.OC):
        is_astray = all_of(commanders.equals(1), tables.counts[one.id] > 0, tables.count(one.serves).equals(0))
        rule = f"{one.name} serves only {listed(map(terms.nation.name_of, one.serves), 'or')}."
        yield Check(rule, is_astray, "Drop him or change commander.")
    for id_, level in tables.elite.items() if not terms.rules.elite else ():
        has_it = all_of(tables.counts[id_] > 0, level.differs(Elite.NONE))
        yield Check(f"These rules allow {terms.nation.name_of(id_)} no Elite Initiative.", has_it, "Choose none.")


def _spending_checks(
    form: Form, tables: RosterCells, terms: Terms, category: Category, spent: CellFormula
) -> Iterator[Check]:
    band = terms.bands[category]
    rule, is_over = f"{category.label} must cost {band}.", spent > band.high
    short = joined("Spend at least ", constant(band.low) - spent, " more.")
    how = if_(is_over, joined("Spend at least ", spent - band.high, " less."), short)
    yield Check(rule, any_of(is_over, spent < band.low), how)
    prices, names = (form.span(column, tables.rows[category]) for column in (STILL_ON_OFFER, NAME))
    cheapest = least(prices)
    yield Check(
        f"{category.label}: you must keep buying while anything fits within {band.limit:,}.",
        all_of(spent >= band.low, how_many(prices) > 0, spent + cheapest <= band.limit),
        joined(first_where(prices, cheapest, names), " costs only ", cheapest, "."),
    )


def _at_most(rule: str, count: CellFormula, most: Operand) -> Check:
    return Check(rule, count > most, joined("Drop ", count - most, "."))


def _in_role(tables: RosterCells, terms: Terms, role: Role) -> CellFormula:
    return tables.count([one.id for one in terms.pool.leaders.values() if one.role is role])


def _room(tables: RosterCells, terms: Terms, role: Role) -> CellFormula:
    """How many of a role the army's commander may lead."""
    return total(*(tables.counts[one.id] * one.commands.get(role, 0) for one in terms.pool.commanders))


def _note_what_is_on_offer(form: Form, tables: RosterCells, terms: Terms) -> None:
    """Write beside each piece, in a hidden column, its price for as long as one more may be bought."""
    row = form.row
    for id_, piece in terms.pieces.items():
        form.row = tables.row_of[id_]
        form.put(STILL_ON_OFFER, if_(all_of(*_is_available(tables, terms, piece)), tables.prices[id_], "-"))
    form.row = row


def _is_available(tables: RosterCells, terms: Terms, piece: Piece) -> Iterator[CellFormula]:
    yield tables.counts[piece.id] < piece.max
    caps = terms.caps(terms.nation.categories[piece.id])
    yield from (tables.count(cap.counters) < cap.max for cap in caps if piece.id in cap.counters)
    if isinstance(piece, Leader):
        room = 1 if piece.role is Role.OC else _room(tables, terms, piece.role)
        yield _in_role(tables, terms, piece.role) < room
        if selves := [one.id for one in terms.pool.leaders.values() if one.person == piece.person and one is not piece]:
            yield tables.count(selves).equals(0)
        if piece.serves:
            yield tables.count(piece.serves) > 0
