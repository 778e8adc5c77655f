"""What a list still needs to be playable, as the steps that its form leads through."""

from collections import Counter as Tally
from collections.abc import Sequence
from typing import NamedTuple

from gboh.engine.fit import all_counters
from gboh.engine.lint import Remark
from gboh.in_force.sizes import dearest_staff
from gboh.in_force.terms import Terms
from gboh.rules.counters import Category
from gboh.rules.findings import Severity
from gboh.rules.nation import whole_staff
from gboh.web.wording import WORDING
from gboh.words import counts_text


class Step(NamedTuple):
    category: Category
    points: int  # that its counters cost together, or the leaders of the smallest staff
    limit: int
    to_do: str = ""  # nothing once it is done
    row: str = ""  # the id of the row to change, if adding one would not help


def steps(terms: Terms, remarks: Sequence[Remark]) -> list[Step]:
    found = []
    for category, band in terms.bands.items():
        if category is Category.LEADERS:
            points = min((dearest_staff(terms.pool, one) for one in terms.pool.commanders), default=0)
        else:
            points = all_counters(terms, category)
        errors = [one for one in remarks if one.category is category and one.severity is Severity.ERROR]
        found.append(
            Step(category, points, band.limit, *(_to_do(terms, category, points, errors[0]) if errors else ()))
        )
    return found


def _to_do(terms: Terms, category: Category, points: int, error: Remark) -> tuple[str, str]:
    lacking, pool = terms.bands[category].low - points, terms.pool
    if category is Category.LEADERS and not pool.commanders:
        return "Add an Overall Commander.", ""
    if lacking <= 0:
        return in_words(error, terms), ""
    add = f"Add {lacking:,} {'more ' if points else ''}points of {category.label}."
    if category is not Category.LEADERS:
        return add, ""
    commander = min(pool.commanders, key=lambda one: dearest_staff(pool, one))
    staff, commands = (
        Tally(whole_staff((one.role, one.max) for one in pool.leaders.values())),
        Tally(commander.commands),
    )
    if staff - commands:
        whom = f"only {counts_text(commands.items())}" if commands else "nobody"
        return f"{commander.name} commands {whom}: raise Commands.", commander.id
    room = counts_text((commands - staff).items())
    return f"{add} {commander.name} has room for {room}." if room else add, ""


def in_words(remark: Remark, terms: Terms) -> str:
    """A remark without the ids that it gives for those who edit a file."""
    text = remark.message(WORDING)
    for id_ in terms.pieces:
        text = text.replace(f" ({id_})", "")
    return text
