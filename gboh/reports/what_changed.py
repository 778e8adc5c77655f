"""What has changed since an army was saved, and what that does to it. The app and the command line both tell it so."""

import contextlib
from dataclasses import replace

from gboh.engine.check import Verdict, check
from gboh.engine.repair import Repair
from gboh.errors import SearchLimitError
from gboh.in_force.changes import History, Line
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock

TOUCHING, OTHERS = "Changes that touch this army", "Changes to counters that it does not have"


def sections(history: History) -> dict[str, list[Line]]:
    """Every change, under its heading."""
    found = {TOUCHING: history.lines(touching=True), OTHERS: history.lines(touching=False)}
    return {heading: lines for heading, lines in found.items() if lines}


def as_it_was(history: History, clock: Clock) -> Verdict | None:
    """The verdict on the army by the rules and the list that it was saved with, if those are others and are known."""
    if (earlier := history.earlier) is None:
        return None
    army = history.army
    old = {army.nation.current_id(id_): id_ for id_ in earlier.pieces}
    elite = {old.get(id_, id_): level for id_, level in army.elite.items()}
    army = replace(army, nation=earlier.nation, elite=elite, saved=None)
    for category in Category:
        army = army.with_ids(category, (old.get(id_, id_) for id_ in army.ids(category)))
    with contextlib.suppress(SearchLimitError):
        return check(army, earlier.rules, clock)
    return None


def standing(verdict: Verdict) -> str:
    """Such as 'legal, 2,310 of 2,350 spent, routs at 98'."""
    rout = f", routs at {verdict.routs_at}" if verdict.routs_at else ""
    return f"{verdict.status}, {verdict.total:,} of {verdict.terms.limit:,} spent{rout}"


def outcome(repair: Repair, rules: Rules) -> str:
    return f"It is then {standing(check(repair.after, rules))}."
