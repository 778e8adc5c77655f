"""Each category as the builder shows it: its go-around, its advice, and its rows in groups."""

from collections import Counter as Tally
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from gboh.core.choices import Choices, Row
from gboh.core.go_around import GoAround, go_around
from gboh.core.legions import Legion, on_offer
from gboh.engine.check import Status
from gboh.in_force.terms import Terms
from gboh.render.html import page
from gboh.reports.columns import LEADER_RATINGS
from gboh.reports.list_sheet import limits_in_words
from gboh.reports.roster import cycle_in_words
from gboh.rules.counters import Category, Elite, Leader, Role, group_name
from gboh.rules.cycle import Cycle
from gboh.rules.findings import Code
from gboh.rules.ruleset import Band
from gboh.web.advice import Refusal
from gboh.web.view import View
from gboh.web.wording import WORDING
from gboh.words import counted, listed

ROWS_IN_SIGHT = 4  # of a long group; the rest are folded
NEXT = "Next: "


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
    is_unowned: bool
    is_finished: bool  # its category
    elite: Elite | None  # his level, for a leader who can change it
    refusal: Refusal | None  # if he has just tried to buy it or to correct it
    correction: str  # the HTML of "My counter says…", if that is unfolded


@lru_cache(maxsize=2000)
def row_html(row: RowView) -> Markup:
    piece = row.terms.pieces[row.id]
    return Markup(
        page("web/builder/row.html", row=row, piece=piece, levels=list(Elite), leader_ratings=LEADER_RATINGS[1:])
    )


def _row_view(row: Row, choices: Choices, new: int, refusal: Refusal | None, correction: str) -> RowView:
    piece, terms, elite = row.piece, choices.verdict.terms, choices.verdict.army.elite
    can_change = isinstance(piece, Leader) and row.have and (piece.id in elite or (piece.elite and terms.rules.elite))
    return RowView(
        *(terms, piece.id, row.name, row.have, new, row.stock, row.price, row.refused, row.why_dead_end),
        is_unowned=row.is_unowned,
        is_finished=choices.outlook.finished,
        elite=elite.get(piece.id, Elite.NONE) if can_change else None,
        refusal=refusal if refusal and refusal.id == piece.id else None,
        correction=correction,
    )


class Group(NamedTuple):
    code: str
    name: str
    rows: list[RowView]

    @property
    def folded(self) -> list[RowView]:
        return self.rows[ROWS_IN_SIGHT:] if len(self.rows) > ROWS_IN_SIGHT + 2 else []

    @property
    def in_sight(self) -> list[RowView]:
        return self.rows[: len(self.rows) - len(self.folded)]


@dataclass(frozen=True)
class Panel:
    category: Category
    spent: int
    band: Band
    status: Status
    go_around: GoAround | None  # while there is more to buy by a cycle
    advice: list[str]  # the most pressing first
    rules: list[str]
    groups: list[Group]
    unled: list[str]  # of Leaders: a notice for each role of officer that the troops lack
    legions: list[Legion]  # of Infantry: those that fit

    @property
    def groups_before_legions(self) -> int:
        """The legions come once a phone's first screen is full of counters, so that they take no room on it."""
        rows = accumulate(len(group.in_sight) for group in self.groups)
        return next((n for n, so_far in enumerate(rows, 1) if so_far > ROWS_IN_SIGHT), len(self.groups))

    @property
    def only_names_the_next_slot(self) -> bool:
        return self.advice[0].startswith(NEXT)

    def html(self, rows: list[RowView]) -> Markup:
        return Markup("".join(map(row_html, rows)))

    def anchor(self, code: str) -> str:
        """The id of a group's heading. A code is a player's own text, so its number stands for it."""
        return "-".join([self.category, *(str(n) for n, group in enumerate(self.groups) if group.code == code)])


def panel(choices: Choices, added: Tally[str], refusal: Refusal | None, view: View, correction: str) -> Panel:
    verdict, category, terms = choices.verdict, choices.category, choices.verdict.terms
    cycle = Cycle() if category is Category.LEADERS else terms.markets[category].cycle
    under_way = go_around(choices)
    by_code: dict[str, list[RowView]] = {}
    for row in (row for row in choices.rows if not view.only_bought or row.have or row.piece.id in view.emptied):
        unfolded = correction if row.piece.id == view.unfolded else ""
        by_code.setdefault(row.group, []).append(_row_view(row, choices, added[row.piece.id], refusal, unfolded))
    legions = on_offer(verdict.army, choices.setup) if category is Category.INFANTRY else []
    return Panel(
        category,
        verdict.spent[category],
        terms.bands[category],
        choices.status,
        under_way,
        choices.why_stuck(WORDING) if choices.status is Status.ILLEGAL else _way_on(choices, under_way),
        [*([f"The cycle is {cycle_in_words(cycle)}."] if cycle.runs else []), *limits_in_words(terms, category)],
        [Group(code, _name_of(code), rows) for code, rows in by_code.items()],
        [f.message(WORDING) for f in verdict.findings if f.code is Code.NO_OFFICER and category is Category.LEADERS],
        [one for one in legions if not one.refused],
    )


def _name_of(code: str) -> str:
    return code.label if isinstance(code, Role) else group_name(code) or code


def _way_on(choices: Choices, go_around: GoAround | None) -> list[str]:
    """Advice for an unfinished category. It names only what can be bought and leads to a legal finish."""
    verdict, category, view = choices.verdict, choices.category, choices.outlook
    if choices.status is Status.LEGAL:
        return []
    safe = [row for row in choices.rows if row.piece.id in view.buy]
    commanders = [row.name for row in safe if row.piece in verdict.terms.pool.commanders]
    left = verdict.terms.bands[category].limit - verdict.spent[category]
    cheapest = min(safe, key=lambda row: row.price, default=None)
    codes, advice = {finding.code for finding in verdict.errors if finding.category is category}, []
    if commanders:
        advice.append(f"Choose an Overall Commander: {listed(commanders, 'or')}.")
    elif Code.MUST_KEEP_BUYING in codes and cheapest and cheapest.price <= left:
        price = f"{cheapest.name} costs {cheapest.price}"
        advice.append(f"You have {counted(left, 'point')} left and {price}, so you must keep buying.")
    elif go_around:
        advice.append(f"{NEXT}{_name_of(go_around.due)}.")
    if verdict.army.ids(category) or not advice:
        advice.append(f"One way to finish: {view.lacks_in_words(verdict.terms)}.")
    return advice
