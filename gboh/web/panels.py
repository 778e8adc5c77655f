"""Each category as the builder shows it: its cycle, its advice, and its rows in groups."""

from collections import Counter as Tally
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from gboh.core.choices import Choices, Row
from gboh.engine.check import MAY_MEND, Status, Verdict
from gboh.in_force.terms import Terms
from gboh.remedies import Note
from gboh.render.html import page
from gboh.reports.list_sheet import limits_in_words
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category, Counter, Elite, Leader, Role, group_name
from gboh.rules.findings import Code
from gboh.rules.ruleset import Band
from gboh.web.wording import WORDING
from gboh.words import counted, listed

MOST_ROWS_UNFOLDED = 11


class RowView(NamedTuple):
    """All that a row shows, so that its HTML can be remembered."""

    terms: Terms
    id: str
    name: str
    have: int
    new: int
    stock: int
    price: int
    refused: str
    why_dead_end: str
    elite: Elite | None  # his level, for a leader who can change it


@lru_cache(maxsize=2000)
def row_html(row: RowView) -> Markup:
    return Markup(page("web/row.html", row=row, piece=row.terms.pieces[row.id], levels=list(Elite)))


def _view(row: Row, verdict: Verdict, new: int) -> RowView:
    piece, terms, elite = row.piece, verdict.terms, verdict.army.elite
    can_change = isinstance(piece, Leader) and row.have and (piece.id in elite or (piece.elite and terms.rules.elite))
    level = elite.get(piece.id, Elite.NONE) if can_change else None
    return RowView(terms, piece.id, row.name, row.have, new, row.stock, row.price, row.refused, row.why_dead_end, level)


class Group(NamedTuple):
    code: str
    name: str
    is_due: bool
    is_open: bool
    rows: list[RowView]

    @property
    def held(self) -> list[RowView]:
        return [row for row in self.rows if row.have]

    @property
    def html(self) -> Markup:
        return Markup("".join(map(row_html, self.rows)))


@dataclass(frozen=True)
class Panel:
    category: Category
    spent: int
    band: Band
    status: Status
    slots: tuple[str, ...]
    slot_due: int | None
    advice: list[str]  # the most pressing first
    rules: list[str]
    groups: list[Group]


def panel(choices: Choices, added: Tally[str]) -> Panel:
    verdict, category, terms = choices.verdict, choices.category, choices.verdict.terms
    has_cycle = category is not Category.LEADERS and bool(terms.nation.troops(category).cycle.runs)
    # While the picks follow the cycle in some order, one slot is next.
    following = verdict.buyers.get(category) if has_cycle and choices.status is Status.UNFINISHED else None
    groups = _groups(choices, following, added)
    swaps = terms.markets[category].cycle.substitutions if has_cycle else ()
    return Panel(
        category,
        verdict.spent[category],
        terms.bands[category],
        choices.status,
        terms.markets[category].cycle.slots if has_cycle else (),
        following.readings[0].position.slot if following else None,
        _why_stuck(choices) if choices.status is Status.ILLEGAL else _way_on(choices, groups, has_cycle),
        [*(f"{swap}." for swap in swaps), *limits_in_words(terms, category)],
        groups,
    )


def _groups(choices: Choices, following: Buyer | None, added: Tally[str]) -> list[Group]:
    due = {offer.id for offer in following.allowed()} & set(choices.outlook.buy) if following else set()
    by_code: dict[str, list[Row]] = {}
    for row in choices.rows:
        by_code.setdefault(row.piece.group if isinstance(row.piece, Counter) else row.piece.role, []).append(row)
    is_short = len(choices.rows) <= MOST_ROWS_UNFOLDED
    return [
        Group(
            code,
            code.label if isinstance(code, Role) else group_name(code),
            any(row.piece.id in due for row in rows),
            is_short,
            [_view(row, choices.verdict, added[row.piece.id]) for row in rows],
        )
        for code, rows in by_code.items()
    ]


def _why_stuck(choices: Choices) -> list[str]:
    """Why a category cannot become legal. It says nothing of buying more, since no purchase helps."""
    errors = [f for f in choices.verdict.errors if f.category is choices.category and f.code not in MAY_MEND]
    reasons = [Note(finding.problem, finding.remedy).message(WORDING) for finding in errors]
    if errors and all(finding.code is Code.DEAD_END for finding in errors):
        return [f"Nothing that you could add ends legally at {choices.verdict.terms.bands[choices.category]} points."]
    return [text[0].upper() + text[1:] for text in reasons] or ["Your collection has too few counters to finish this."]


def _way_on(choices: Choices, groups: list[Group], has_cycle: bool) -> list[str]:
    """Advice for an unfinished category. It names only what can be bought and leads to a legal finish."""
    verdict, category, view = choices.verdict, choices.category, choices.outlook
    if choices.status is Status.LEGAL:
        return []
    safe = [row for row in choices.rows if row.piece.id in view.buy]
    commanders = [row.name for row in safe if row.piece in verdict.terms.pool.commanders]
    left = verdict.terms.bands[category].limit - verdict.spent[category]
    cheapest = min(safe, key=lambda row: row.price, default=None)
    due = [group.name or group.code for group in groups if group.is_due]
    codes, advice = {finding.code for finding in verdict.errors if finding.category is category}, []
    if commanders:
        advice.append(f"Choose an Overall Commander: {listed(commanders, 'or')}.")
    elif Code.MUST_KEEP_BUYING in codes and cheapest and cheapest.price <= left:
        price = f"{cheapest.name} costs {cheapest.price}"
        advice.append(f"You have {counted(left, 'point')} left and {price}, so you must keep buying.")
    elif due:
        advice.append(f"Next in the cycle: {listed(due, 'or')}.")
    elif has_cycle:
        advice.append("Your picks are ahead of the cycle. Further ones can still make them legal.")
    if verdict.army.ids(category) or not advice:
        advice.append(f"One way to finish: {view.lacks_in_words(verdict.terms)}.")
    return advice
