"""The builder page as data: each category with its bar, cycle, state and rows."""

from dataclasses import dataclass
from typing import NamedTuple

from gboh.core.checking import advise
from gboh.core.choices import Row, free_choices
from gboh.core.setup import Setup
from gboh.engine import steps
from gboh.engine.check import Status, Verdict, check
from gboh.engine.repair import Repair
from gboh.remedies import Note
from gboh.reports.list_sheet import limits_in_words
from gboh.rules.army import Army
from gboh.rules.counters import Category, Counter
from gboh.rules.findings import Code
from gboh.rules.ruleset import Band
from gboh.search.clock import Clock
from gboh.web.turns import SEARCH_SECONDS

ADVICE_SECONDS = 1.0
# What the bar and the list of missing counters already say of an army that is still being bought.
_UNDER_WAY = {Code.UNDERSPENT, Code.NO_COMMANDER, Code.CYCLE_BROKEN}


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


def builder(army: Army, setup: Setup) -> Builder:
    verdict = check(army, setup.rules, Clock(SEARCH_SECONDS))
    advice = advise(army, verdict, setup, Clock(ADVICE_SECONDS)) if verdict.status is Status.ILLEGAL else None
    change = advice.steps() if isinstance(advice, Repair) else []
    strays = [f.counter for f in verdict.errors if f.counter and f.code in (Code.UNKNOWN_COUNTER, Code.WRONG_CATEGORY)]
    return Builder(army, verdict, [_panel(verdict, category, setup) for category in Category], strays, change)


def _panel(verdict: Verdict, category: Category, setup: Setup) -> Panel:
    army, terms = verdict.army, verdict.terms
    choices, buyer = free_choices(verdict, category, setup, SEARCH_SECONDS), verdict.buyers.get(category)
    view, status = choices.outlook, choices.status
    errors = [finding for finding in verdict.errors if finding.category is category]
    shown = [f for f in errors if status is not Status.UNFINISHED or f.code not in _UNDER_WAY]
    advice = [Note(f.problem, f.remedy).message() for f in shown]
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
    for row in choices.rows:
        groups.setdefault(row.piece.group if isinstance(row.piece, Counter) else row.piece.role.label, []).append(row)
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
