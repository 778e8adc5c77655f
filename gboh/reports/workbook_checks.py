"""The rules that a formula can check, as a sheet of the workbook. They follow rules/limits.py and rules/staff.py."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gboh.in_force.terms import Terms
from gboh.notation.army_workbook import CHECKS, KEY_HEADING
from gboh.render.formulas import (
    Formula,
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
from gboh.render.sheet_form import Form
from gboh.render.workbooks import Book
from gboh.reports.workbook_rows import IS_MISTYPED, IS_OVER_MAX, MAX, NAME, STILL_ON_OFFER, Tables
from gboh.rules.counters import Category, Elite, Leader, Piece, Role
from gboh.words import listed

UNCHECKED = (
    "Formulas cannot check that some order of buying these counters follows the cycle, with only the last purchase "
    "crossing a limit. Nor do they check your collection, or the officers of formations. Save the workbook and open it "
    "in gboh, which reads your counts, Elite Initiative and Doctrine, and checks everything."
)
KEPT = "ok"
RULE, STATE, IS_BROKEN = range(3)


class Check(NamedTuple):
    rule: str
    is_broken: Formula
    how: Operand  # what is wrong, if it is


class Warnings(NamedTuple):
    number: Formula
    first: Formula


def write_checks(book: Book, roster: Form, tables: Tables, terms: Terms, spent: Mapping[Category, Formula]) -> Warnings:
    _note_what_is_on_offer(roster, tables, terms)
    form = Form(book, CHECKS, (58, 40, 0))
    form.line("What this workbook checks", "title")
    form.line(UNCHECKED)
    form.put(IS_BROKEN, KEY_HEADING)  # so that the format is known even if the other sheet has lost it
    form.put(RULE, "Rule", "banner")
    form.put(STATE, "Your army", "banner")
    first = form.row = form.row + 1
    checks = [*_counts(roster, tables, terms), *_staff(tables, terms), *_spending(roster, tables, terms, spent)]
    for rule, is_broken, how in checks:
        broken = form.put(IS_BROKEN, if_(is_broken, 1, 0)).equals(1)
        form.put(RULE, rule, "row wrap middle")
        form.put(STATE, if_(broken, how, KEPT), "row wrap middle", lines=2)
        form.mark(range(STATE, STATE + 1), broken, "alarm")
        form.row += 1
    form.finish(fixed_rows=first)
    rules, states, flags = (form.span(column, range(first, form.row)) for column in (RULE, STATE, IS_BROKEN))
    return Warnings(total(flags), joined(first_where(flags, 1, rules), " ", first_where(flags, 1, states)))


def _counts(roster: Form, tables: Tables, terms: Terms) -> Iterator[Check]:
    rows = range(tables.rows[Category.INFANTRY].start, tables.rows[Category.LEADERS].stop)
    names, most, mistyped, over = (roster.span(column, rows) for column in (NAME, MAX, IS_MISTYPED, IS_OVER_MAX))
    if not terms.rules.allows(terms.nation):
        yield Check("The rules name the nations that may be played.", Formula("TRUE", True), "This is not one of them.")
    if tables.strangers:
        strangers = total(*tables.strangers)
        yield Check("An army holds only the counters of its list.", strangers > 0, joined("Drop ", strangers, "."))
    yield Check("A count is a whole number.", total(mistyped) > 0, joined("See ", first_where(mistyped, 1, names), "."))
    beyond = joined(first_where(over, 1, names), " has a Max of ", first_where(over, 1, most), ".")
    yield Check("Nothing is bought beyond its Max.", total(over) > 0, beyond)
    for cap in (cap for category in Category for cap in terms.caps(category)):
        rule = f"{listed(map(terms.nation.name_of, cap.counters))} share a Max of {cap.max}."
        yield _at_most(rule, tables.count(cap.counters), cap.max)


def _staff(tables: Tables, terms: Terms) -> Iterator[Check]:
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
        has_it = all_of(tables.counts[id_] > 0, level.differs(Elite.NONE), joined(level, "").differs(""))
        yield Check(f"These rules allow {terms.nation.name_of(id_)} no Elite Initiative.", has_it, "Choose none.")


def _spending(roster: Form, tables: Tables, terms: Terms, spending: Mapping[Category, Formula]) -> Iterator[Check]:
    for category, spent in spending.items():
        band = terms.bands[category]
        rule, is_over = f"{category.label} must cost {band}.", spent > band.high
        short = joined("Spend at least ", constant(band.low) - spent, " more.")
        how = if_(is_over, joined("Spend at least ", spent - band.high, " less."), short)
        yield Check(rule, any_of(is_over, spent < band.low), how)
        prices, names = (roster.span(column, tables.rows[category]) for column in (STILL_ON_OFFER, NAME))
        cheapest = least(prices)
        yield Check(
            f"{category.label}: you must keep buying while anything fits within {band.limit:,}.",
            all_of(spent >= band.low, how_many(prices) > 0, spent + cheapest <= band.limit),
            joined(first_where(prices, cheapest, names), " costs only ", cheapest, "."),
        )


def _at_most(rule: str, count: Formula, most: Operand) -> Check:
    return Check(rule, count > most, joined("Drop ", count - most, "."))


def _in_role(tables: Tables, terms: Terms, role: Role) -> Formula:
    return tables.count([one.id for one in terms.pool.leaders.values() if one.role is role])


def _room(tables: Tables, terms: Terms, role: Role) -> Formula:
    """How many of a role the army's commander may lead."""
    return total(*(tables.counts[one.id] * one.commands.get(role, 0) for one in terms.pool.commanders))


def _note_what_is_on_offer(roster: Form, tables: Tables, terms: Terms) -> None:
    """Beside each piece, in a hidden column, its price for as long as one more may be bought."""
    row = roster.row
    for id_, piece in terms.pieces.items():
        roster.row = tables.row_of[id_]
        roster.put(STILL_ON_OFFER, if_(all_of(*_is_available(tables, terms, piece)), tables.prices[id_], "-"))
    roster.row = row


def _is_available(tables: Tables, terms: Terms, piece: Piece) -> Iterator[Formula]:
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
