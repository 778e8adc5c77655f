"""What a list still needs to be playable, as the steps that its form leads through."""

from collections.abc import Sequence
from typing import NamedTuple

from gboh.engine.fit import all_counters
from gboh.engine.lint import Remark
from gboh.in_force.sizes import dearest_staff
from gboh.in_force.terms import Terms
from gboh.rules.counters import Category
from gboh.rules.findings import Severity
from gboh.web.wording import WORDING


class Step(NamedTuple):
    category: Category
    points: int  # that its counters cost together, or the leaders of the smallest staff
    limit: int
    to_do: str  # nothing once it is done


def steps(terms: Terms, remarks: Sequence[Remark]) -> list[Step]:
    found = []
    for category, band in terms.bands.items():
        if category is Category.LEADERS:
            points = min((dearest_staff(terms.pool, one) for one in terms.pool.commanders), default=0)
        else:
            points = all_counters(terms, category)
        errors = [one for one in remarks if one.category is category and one.severity is Severity.ERROR]
        found.append(Step(category, points, band.limit, _to_do(terms, category, points, errors[0]) if errors else ""))
    return found


def _to_do(terms: Terms, category: Category, points: int, error: Remark) -> str:
    lacking = terms.bands[category].low - points
    if category is Category.LEADERS:
        commanders = terms.pool.commanders
        if not commanders:
            return "Add an Overall Commander."
        if lacking > 0 and all(one.commands or len(terms.pool.leaders) == len(commanders) for one in commanders):
            return f"Add {lacking:,} more points of Leaders."
    elif lacking > 0:
        return f"Add {lacking:,} {'more ' if points else ''}points of {category.label}."
    return in_words(error, terms)


def in_words(remark: Remark, terms: Terms) -> str:
    """A remark without the ids that it gives for those who edit a file."""
    text = remark.message(WORDING)
    for id_ in terms.pieces:
        text = text.replace(f" ({id_})", "")
    return text
