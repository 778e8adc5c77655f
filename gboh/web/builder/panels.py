"""Each category as the builder shows it: its go-around, its advice, and its rows in groups."""

from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from gboh.armies.advice import OfferedChange, change, with_room
from gboh.armies.buying import Legion, on_offer
from gboh.armies.choices import Choices, GoAround, Row, go_around
from gboh.armies.owning import unfillable
from gboh.armies.setup import Setup
from gboh.documents.links import as_query
from gboh.engine.check import Status
from gboh.errors import GbohError, Note
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite, Leader, Role, group_name
from gboh.rules.cycle import Cycle
from gboh.rules.findings import Code
from gboh.rules.ruleset import Band
from gboh.sheets.columns import LEADER_RATINGS
from gboh.sheets.list_sheet import limits_in_words
from gboh.sheets.render.html import page
from gboh.sheets.roster.model import cycle_in_words
from gboh.web import player_setup
from gboh.web.builder.moving import Move
from gboh.web.exchange import WORDING
from gboh.words import counted, listed

BOUGHT = "bought"
TURNS = ("show", "unfold", "fold")  # the actions that change only the view
# The actions after which no row may vanish
STEADY = ("", "buy", "remove", "set", "rename", "unfold", "fold", "correct")
ROWS_IN_SIGHT = 4  # of a long group; the rest are folded
NEXT = "Next: "


class View(NamedTuple):
    only_bought: bool = False
    emptied: tuple[str, ...] = ()  # rows that stay among the bought at 0, so that nothing moves under his finger
    unfolded: str = ""  # the row that shows "My counter says…"

    @property
    def pairs(self) -> dict[str, str]:
        pairs = {"only": BOUGHT * self.only_bought, "emptied": " ".join(self.emptied), "unfolded": self.unfolded}
        return {key: value for key, value in pairs.items() if value}


def view_after(params: Mapping[str, str], army: Army) -> View:
    """The view once the button in `do` has made this army. With no row left to show, it is that of all rows."""
    action, _, target = params.get("do", "").partition(" ")
    only_bought = (target if action == "show" else params.get("only")) == BOUGHT
    kept = {*params.get("emptied", "").split(), target * (action == "remove")} if action in STEADY else ()
    emptied = tuple(id_ for id_ in army.nation.pieces if only_bought and id_ in kept and id_ not in army.all_ids)
    unfolded = target if action == "unfold" else params.get("unfolded", "") * (action in ("", "set", "rename"))
    return View(only_bought and bool(army.all_ids or emptied), emptied, unfolded * (unfolded in army.nation.pieces))


class Refusal(NamedTuple):
    id: str
    why: str
    swap: OfferedChange | None


class Detour(NamedTuple):
    """Where to go when no purchases can make any legal army."""

    why: str
    words: str = "Choose another nation"
    address: str = "/"  # of a page, or of a part of this one


def refusal(army: Army, setup: Setup, id_: str, error: GbohError) -> Refusal:
    """Why a pick was refused, and the swap that makes room for it."""
    why, roomier = Note(error.problem, error.remedy).message(WORDING), with_room(army, setup, id_)
    return Refusal(id_, why[0].upper() + why[1:], change(army, roomier) if roomier else None)


def detour(move: Move, setup: Setup, is_stuck: bool) -> Detour | None:
    """The way forward if the rules, the list or the collection leave no army to finish."""
    terms, ask = move.now.terms, move.ask
    nation = terms.nation
    if not terms.rules.allows(nation):
        return Detour(f"These rules do not allow {nation.name}.")
    if not is_stuck:
        return None
    if category := unfillable(terms, {}):
        why = f"{nation.name} has no legal way to spend {terms.bands[category]} points on {category.label}."
        if terms.size and not terms.rules.points:
            return Detour(why, "Change the size", "#size")
        if move.follows_his_game and not nation.shipped:
            return Detour(why, "Mend the list", f"/list?{as_query({'id': nation.id})}")
        return Detour(why, "Change the house rules", "/rules") if move.follows_his_game else Detour(why)
    if category := unfillable(terms, setup.owned(nation)):
        why = f"You own too few counters for its {category.label}."
        is_stored = bool(player_setup.collection(ask.stored)[0])
        return Detour(why, "Open your collection", "/collection") if is_stored else Detour(why)
    return None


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


class RowGroup(NamedTuple):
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
    groups: list[RowGroup]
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
        [RowGroup(code, _name_of(code), rows) for code, rows in by_code.items()],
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
