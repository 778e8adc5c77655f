"""The builder page as data: each category with its bar, cycle, state and rows."""

from dataclasses import dataclass
from typing import NamedTuple

from gboh.engine import steps
from gboh.engine.check import Status, Verdict, check
from gboh.engine.lookahead import Outlook
from gboh.engine.repair import repair
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.reports.list_sheet import limits_in_words
from gboh.rules.army import Army
from gboh.rules.counters import Category, Counter, Piece, flagged
from gboh.rules.findings import Code
from gboh.rules.ruleset import Band
from gboh.search.clock import Clock
from gboh.web.workshop import SEARCH_SECONDS, Workshop

ADVICE_SECONDS = 1.0
# What the bar and the list of missing counters already say of an army that is still being bought.
_UNDER_WAY = {Code.UNDERSPENT, Code.NO_COMMANDER, Code.CYCLE_BROKEN}


class Row(NamedTuple):
    piece: Piece
    name: str
    have: int
    stock: int
    refused: str  # why it cannot be bought, if it cannot
    dead_end: str  # why buying it leaves no legal finish, if it does not


class Group(NamedTuple):
    label: str
    due: bool
    rows: list[Row]


@dataclass(frozen=True)
class Panel:
    category: Category
    spent: int
    band: Band
    status: Status
    slots: tuple[str, ...]
    slot_due: int | None
    advice: list[str]
    limits: list[str]
    groups: list[Group]


@dataclass(frozen=True)
class Builder:
    army: Army
    verdict: Verdict
    panels: list[Panel]
    strays: list[str]  # ids that the list lacks, or has in another category
    repair: list[str]


def builder(army: Army, shop: Workshop) -> Builder:
    verdict = check(army, shop.rules, Clock(SEARCH_SECONDS))
    change: list[str] = []
    if verdict.status is Status.ILLEGAL:
        try:
            change = repair(army, verdict, shop.owned(army.nation), Clock(ADVICE_SECONDS)).steps()
        except (ImpossibleError, SearchLimitError):
            change = []
    strays = [f.counter for f in verdict.errors if f.counter and f.code in (Code.UNKNOWN_COUNTER, Code.WRONG_CATEGORY)]
    return Builder(army, verdict, [_panel(verdict, category, shop) for category in Category], strays, change)


def _panel(verdict: Verdict, category: Category, shop: Workshop) -> Panel:
    army, terms = verdict.army, verdict.terms
    view, buyer = shop.outlook(army, category), verdict.buyers.get(category)
    status = Status.LEGAL if view.finished else Status.ILLEGAL if view.lacks is None else Status.UNFINISHED
    errors = [finding for finding in verdict.errors if finding.category is category]
    advice = [f.text for f in errors if status is not Status.UNFINISHED or f.code not in _UNDER_WAY]
    if status is Status.ILLEGAL and not any(f.code not in _UNDER_WAY for f in errors):
        advice.append("your collection has too few counters to finish from here.")
    cycle = () if category is Category.LEADERS else terms.nation.troops(category).cycle.runs
    following = buyer if cycle and status is Status.UNFINISHED else None
    if following:
        advice.insert(0, f"{steps.slots_due(following)}.")
    elif cycle and status is Status.UNFINISHED:
        advice.insert(0, "your picks are ahead of the cycle, but further ones can still make them legal.")
    if view.lacks and army.ids(category):
        advice.append(f"still missing, for instance: {view.lacks_in_words(terms)}.")

    due = {offer.id for offer in following.allowed()} if following else set()
    groups: dict[str, list[Row]] = {}
    for id_ in (piece.id for piece in terms.nation.section(category).counters):
        piece = terms.pieces[id_]
        label = piece.group if isinstance(piece, Counter) else piece.role.label
        groups.setdefault(label, []).append(_row(verdict, piece, view, shop))
    return Panel(
        category,
        verdict.spent[category],
        terms.bands[category],
        status,
        terms.markets[category].cycle.slots if cycle else (),
        following.readings[0].position.slot if following else None,
        [line[0].upper() + line[1:] for line in advice],
        limits_in_words(terms, category),
        [Group(label, any(row.piece.id in due for row in rows), rows) for label, rows in groups.items()],
    )


def _row(verdict: Verdict, piece: Piece, view: Outlook, shop: Workshop) -> Row:
    army, category = verdict.army, verdict.army.nation.categories[piece.id]
    owned, have = shop.owned(army.nation), army.known(category).count(piece.id)
    stock = steps.stock(army, verdict.terms, piece.id, owned)
    refused = "" if piece.id in view.buy else steps.refusal(army, verdict.terms, piece.id, owned, any_order=True)
    doomed = piece.id in view.dead_ends and view.lacks is not None
    return Row(piece, flagged(piece), have, stock, refused, _why_dead_end(verdict, category, piece) if doomed else "")


def _why_dead_end(verdict: Verdict, category: Category, piece: Piece) -> str:
    spent, band = verdict.spent[category] + piece.cost, verdict.terms.bands[category]
    if category is Category.LEADERS:
        return f"at {spent:,} spent, no staff with him ends legally at {band}"
    if spent >= band.limit:
        return f"it takes you to {spent:,}, where buying ends with the cycle or the limit broken"
    return f"the {band.limit - spent:,} points left cannot both fill the cycle's other slots and end at {band}"
