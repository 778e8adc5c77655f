"""What goes with a verdict: warnings, the repair, and what has changed since the army was saved."""

import contextlib
from dataclasses import replace

from gboh.armies.owning import lacks_of, naming_the_battles
from gboh.armies.setup import Setup
from gboh.engine.check import Verdict, check
from gboh.engine.repair import Repair, best_repair, repair
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, Note, SearchLimitError, Way
from gboh.in_force.changes import History
from gboh.in_force.facts import ChangeLine
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock

TOUCHING, OTHERS = "Changes that touch this army", "Changes to counters that it does not have"


def not_owned(army: Army, setup: Setup) -> list[Note]:
    return [
        Note(f"the army has {one.needed} × {one.piece.name}, and you own {one.owned}.") for one in lacks_of(army, setup)
    ]


def repaired(army: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Repair:
    """The smallest change within the collection that makes the army legal."""
    owned, empty = setup.owned(army.nation), Army(army.nation, doctrine=army.doctrine, points=army.points)
    with naming_the_battles(empty, Wishes(owned=owned), setup):
        return repair(army, verdict, owned, clock)


def advise(army: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Repair | Note:
    """Of the smallest changes that make the army legal, the one that routs latest; or why there is none."""
    try:
        return best_repair(repaired(army, verdict, setup, clock), verdict, setup.owned(army.nation), clock)
    except ImpossibleError as error:
        return error.note.at("No repair")
    except SearchLimitError as error:
        return Note(f"No repair was found. {error.problem}", Way.SEARCH_LONGER)


def sections(history: History) -> dict[str, list[ChangeLine]]:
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
