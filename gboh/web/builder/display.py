"""What the builder's page shows of an army: its picture, each category's rows and advice, and the notes on its list."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, count
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from gboh.armies import shipped
from gboh.armies.advice import OfferedChange, change, with_room
from gboh.armies.buying import Legion, on_offer
from gboh.armies.choices import Choices, GoAround, Row, go_around
from gboh.armies.owning import unfillable
from gboh.armies.setup import Setup
from gboh.documents.links import as_query
from gboh.documents.stored import LONGEST_NOTES
from gboh.engine.check import Status, Verdict
from gboh.engine.optimise import Objective
from gboh.errors import GbohError, Note
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import (
    MISSILES,
    TYPES,
    Category,
    Counter,
    Elite,
    Leader,
    Piece,
    Role,
    count_estimated,
    group_name,
)
from gboh.rules.findings import CHANGES, Code
from gboh.rules.rout import Rout
from gboh.rules.ruleset import Band
from gboh.sheets.columns import LEADER_RATINGS, codes_of
from gboh.sheets.list_sheet import limits_in_words
from gboh.sheets.provenance import ESTIMATED, provenance
from gboh.sheets.render.html import page
from gboh.sheets.roster.model import cycle_in_words, roster
from gboh.web import player_setup
from gboh.web.army_links import size_problem
from gboh.web.builder.moving import Move
from gboh.web.exchange import WORDING
from gboh.web.owning import at_hand
from gboh.words import counted, listed

BOUGHT = "bought"
VIEW_ACTIONS = ("show", "unfold", "fold")  # They change which rows are shown, and not the army.
STEADY = ("", "buy", "remove", "set", "rename", "unfold", "fold", "correct")  # No row vanishes after these actions.
ROWS_IN_SIGHT = 4  # of a long group; the rest are folded
NEXT = "Next: "
SCREEN = ("SK", "OX", "CH", "EL")  # the types that are drawn in front
NARROWEST = 15  # hexes, so that a few counters are not drawn huge
HEXES_PER_LINE = 4.5  # the picture's shape


class FixedParts(NamedTuple):
    """All on the page that no pick changes. The templates know each part by its name."""

    about: list[str]  # the lines of "About this list"
    setup_note: str  # a sentence on the army's rules and list, if they need one
    is_on_own_setup: bool
    too_large: str  # why the list cannot fill an army of this size, or ''
    small_print: dict[Category, list[str]]  # the cycle, the caps, and who commands whom
    cycles: list[str]  # a sentence on each, for "How it works"
    example: Rout  # for the same
    abbreviations: dict[str, str]
    types: dict[str, str]  # the name of each type that the list has
    starting_armies: Mapping[str, object]
    goals: list[tuple[Objective, str, str]]  # each with its label and what it means
    has_elite: bool
    has_estimates: bool
    has_collection: bool
    has_stored_collection: bool  # so that the player can change it in the app
    is_limited: bool  # to the counters of the collection
    levels: Sequence[Elite] = tuple(Elite)
    longest_notes: int = LONGEST_NOTES


def fixed_parts(move: Move, setup: Setup) -> FixedParts:
    terms, sheet, too_large = move.now.terms, roster(move.now, purchase_order=False), size_problem(move.now.terms)
    estimates = [ESTIMATED] if count_estimated(terms.pieces.values()) else []
    sources = [*estimates, *terms.nation.notes, *provenance(terms, terms.pieces).lines]
    return FixedParts(
        about=[f"{sheet.byline}.", sheet.judged_by, *sources, *sheet.rule_changes],
        setup_note=move.setup_note,
        is_on_own_setup=move.is_on_own_setup,
        too_large=too_large.message(WORDING) if too_large else "",
        small_print={category: _small_print(terms, category) for category in Category},
        cycles=[f"{kind.label}: {cycle_in_words(market.cycle)}." for kind, market in terms.markets.items()],
        example=Rout(200, terms.rules.rout.ratio),
        abbreviations=codes_of(terms.nation) | MISSILES | {c.heading: c.in_full for c in LEADER_RATINGS if c.in_full},
        types={counter.type: TYPES[counter.type].name for counter in terms.counters.values()},
        starting_armies=shipped.starting_armies(terms.nation),
        goals=[(goal, goal.label, goal.about) for goal in Objective],
        has_elite=terms.pool.has_elite,
        has_estimates=bool(estimates),
        has_collection=at_hand(move.ask).has_collection,
        has_stored_collection=bool(player_setup.collection(move.ask.stored)[0]),
        is_limited=setup.has_collection,
    )


def _small_print(terms: Terms, category: Category) -> list[str]:
    market = terms.markets.get(category)
    cycle = [f"The cycle is {cycle_in_words(market.cycle)}."] if market and market.cycle.runs else []
    return [*cycle, *limits_in_words(terms, category)]


class View(NamedTuple):
    """Which rows are shown. The address holds it beside the army."""

    only_bought: bool = False
    emptied: tuple[str, ...] = ()  # rows that stay among the bought at 0, so that nothing moves under a finger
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


class RowRefusal(NamedTuple):
    """Why a row's counter was not bought or not corrected."""

    id: str
    why: str
    swap: OfferedChange | None = None  # that would make room for it


def refused_pick(army: Army, setup: Setup, id_: str, error: GbohError) -> RowRefusal:
    why, roomier = Note(error.problem, error.remedy).message(WORDING), with_room(army, setup, id_)
    return RowRefusal(id_, why[0].upper() + why[1:], change(army, roomier) if roomier else None)


class RowView(NamedTuple):
    """All that a row shows, so that its HTML can be remembered."""

    terms: Terms
    id: str
    name: str
    have: int
    new: int  # how many of those gboh has just added
    stock: int
    price: int
    refused: str
    why_dead_end: str
    is_unowned: bool
    is_finished: bool  # its category
    elite: Elite | None  # the level of a leader who can change it
    refusal: RowRefusal | None
    correction: str  # the HTML of "My counter says…", if that is unfolded


class RowGroup(NamedTuple):
    """The rows of one group of the cycle, or of one role of leader."""

    code: str
    name: str
    in_sight: list[RowView]
    folded: list[RowView]


@dataclass(frozen=True)
class Panel:
    """One category as the page shows it."""

    category: Category
    spent: int
    band: Band
    status: Status
    go_around: GoAround | None  # while there is more to buy by a cycle
    advice: list[str]  # the most pressing first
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
        return Markup("".join(map(_row_html, rows)))

    @cached_property
    def anchors(self) -> dict[str, str]:
        """The id of each group's heading. A group's code is a player's own text, so its number stands for it."""
        return {group.code: f"{self.category}-{number}" for number, group in enumerate(self.groups)}


def panel(choices: Choices, added: Tally[str], refusal: RowRefusal | None, view: View, correction: str) -> Panel:
    verdict, category, under_way = choices.verdict, choices.category, go_around(choices)
    by_code: dict[str, list[RowView]] = {}
    for row in (row for row in choices.rows if not view.only_bought or row.have or row.piece.id in view.emptied):
        unfolded = correction if row.piece.id == view.unfolded else ""
        by_code.setdefault(row.group, []).append(_row_view(row, choices, added.get(row.piece.id, 0), refusal, unfolded))
    legions = on_offer(verdict.army, choices.setup) if category is Category.INFANTRY else []
    return Panel(
        category,
        verdict.spent[category],
        verdict.terms.bands[category],
        choices.status,
        under_way,
        choices.why_stuck(WORDING) if choices.status is Status.ILLEGAL else _way_on(choices, under_way),
        [_row_group(code, rows) for code, rows in by_code.items()],
        [f.message(WORDING) for f in verdict.findings if f.code is Code.NO_OFFICER and category is Category.LEADERS],
        [one for one in legions if not one.refused],
    )


def _row_group(code: str, rows: list[RowView]) -> RowGroup:
    in_sight = ROWS_IN_SIGHT if len(rows) > ROWS_IN_SIGHT + 2 else len(rows)
    return RowGroup(code, _name_of(code), rows[:in_sight], rows[in_sight:])


def _row_view(row: Row, choices: Choices, new: int, refusal: RowRefusal | None, correction: str) -> RowView:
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


@lru_cache(maxsize=2000)
def _row_html(row: RowView) -> Markup:
    piece = row.terms.pieces[row.id]
    return Markup(
        page("web/builder/row.html", row=row, piece=piece, levels=list(Elite), leader_ratings=LEADER_RATINGS[1:])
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


def faults(army: Army, verdict: Verdict, panels: list[Panel], touched: str) -> dict[str, object]:
    """The army's status, the category that most needs the player, and what is said outside the categories."""
    stuck = [one.category for one in panels if one.status is Status.ILLEGAL]
    open_ = [one for one in panels if one.advice]
    # Officers and changes have their own places on the page, and the other two matter only to a file.
    elsewhere = (Code.NO_OFFICER, *CHANGES, Code.REORDERED, Code.RENAMED)
    home = army.nation.categories
    return {
        "status": Status.ILLEGAL if stuck else verdict.status,
        "pressing": min(open_, key=lambda one: (one.category not in stuck, one.category != touched), default=None),
        "errors": [finding.message(WORDING) for finding in verdict.errors if not finding.category],
        "notices": [one.message(WORDING) for one in verdict.findings if not one.is_error and one.code not in elsewhere],
        "strays": [id_ for c in Category for id_ in dict.fromkeys(army.ids(c)) if home.get(id_) is not c][:20],
    }


class Detour(NamedTuple):
    """Where to go when no purchases can make any legal army."""

    why: str
    words: str = "Choose another nation"
    address: str = "/"  # of a page, or of a part of this one


def detour(terms: Terms, setup: Setup, fixed: FixedParts, is_stuck: bool) -> Detour | None:
    """The way forward if the rules, the list or the collection leave no army to finish."""
    nation = terms.nation
    if not terms.rules.allows(nation):
        return Detour(f"These rules do not allow {nation.name}.")
    if not is_stuck:
        return None
    if category := unfillable(terms, {}):
        why = f"{nation.name} has no legal way to spend {terms.bands[category]} points on {category.label}."
        if terms.size and not terms.rules.points:
            return Detour(why, "Change the size", "#size")
        if fixed.is_on_own_setup and not nation.shipped:
            return Detour(why, "Mend the list", f"/list?{as_query({'id': nation.id})}")
        return Detour(why, "Change the house rules", "/rules") if fixed.is_on_own_setup else Detour(why)
    if category := unfillable(terms, setup.owned(nation)):
        why = f"You own too few counters for its {category.label}."
        return Detour(why, "Open your collection", "/collection") if fixed.has_stored_collection else Detour(why)
    return None


class DrawnCounter(NamedTuple):
    """Where one counter stands, in hexes from the top left."""

    sign: str
    x: float
    y: int
    hexes: int


class DrawnArmy(NamedTuple):
    """An army drawn up for battle. It is no deployment, and has no part in the rules."""

    width: int
    depth: int
    places: list[DrawnCounter]

    def centres(self, key: str, scale: int) -> dict[object, list[str]]:
        """The moves of an SVG path to each counter's centre, gathered by `sign` or `hexes`. A hex is `scale` wide."""
        moves: dict[object, list[str]] = {}
        for place in self.places:
            moves.setdefault(getattr(place, key), []).append(
                f"M{(place.x + place.hexes / 2) * scale:g} {(place.y + 0.5) * scale:g}"
            )
        return moves


def drawn_up(army: Army, terms: Terms) -> DrawnArmy:
    """A screen in front, then the foot with the horse on its wings, and the leaders behind."""
    foot, horse, leaders = ([terms.pieces[id_] for id_ in army.known(category)] for category in Category)
    order = list(TYPES)
    troops = sorted((one for one in foot + horse if isinstance(one, Counter)), key=lambda one: order.index(one.type))
    screen = [one for one in troops if one.type in SCREEN]
    body = [one for one in troops if one.type not in SCREEN]
    wings = [one for one in body if TYPES[one.type].category is Category.MOUNTED]
    centre = [one for one in body if TYPES[one.type].category is not Category.MOUNTED]

    sizes = [_hexes(screen), _hexes(body), len(leaders)]
    depths = ((width, [ceil(size / width) for size in sizes]) for width in count(NARROWEST))
    front, main, rear = next(depth for width, depth in depths if sum(depth) * HEXES_PER_LINE <= width)
    ranks = zip(_dealt(centre, main), _dealt(wings, main), strict=True)
    lines = [
        *_dealt(screen[::-1], front),
        *([*sides[::2][::-1], *middle, *sides[1::2]] for middle, sides in ranks),
        *_dealt(leaders, rear),
    ]
    width = max([NARROWEST, *map(_hexes, lines)])
    places = []
    for y, line in enumerate(lines):
        x = (width - _hexes(line)) / 2
        for piece in line:
            places.append(DrawnCounter(piece.type if isinstance(piece, Counter) else "leader", x, y, _hexes([piece])))
            x += places[-1].hexes
    return DrawnArmy(width, len(lines), places)


def _hexes(pieces: Sequence[Piece]) -> int:
    return sum(min(piece.hexes, 2) if isinstance(piece, Counter) else 1 for piece in pieces)


def _dealt(pieces: Sequence[Piece], number: int) -> list[list[Piece]]:
    """The pieces in their order, in so many lines of about one length."""
    lines: list[list[Piece]] = [[] for _ in range(number)]
    placed, whole = 0, _hexes(pieces)
    for piece in pieces:
        lines[placed * number // whole].append(piece)
        placed += _hexes([piece])
    return lines
