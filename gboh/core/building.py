"""Starting an army, and buying the whole of it as a player wishes."""

import random
from collections import Counter as Tally
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gboh.core.setup import Setup
from gboh.engine.build import complete
from gboh.engine.check import Verdict, check
from gboh.engine.names import counted_names, find_all, find_counter, names_of
from gboh.engine.optimise import Objective, optimise
from gboh.engine.reach import too_large
from gboh.engine.steps import with_elite
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, InputError
from gboh.files.fields import LONGEST_NAME
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.rules.findings import Code
from gboh.rules.nation import Nation
from gboh.rules.rout import level_text
from gboh.search.clock import Clock
from gboh.words import one_line, pick


@dataclass(frozen=True)
class Request:
    """A player's wishes, with names as he types them."""

    seed: int | None = None
    include: Sequence[str] = ()  # such as "4 companion"
    exclude: Sequence[str] = ()
    commander: str | None = None
    elite: Elite | None = None
    maximize: Objective | None = None
    ratio: int | None = None


class Optimum(NamedTuple):
    goal: Objective
    value: str
    stopped: str  # why it is not proven, if it is not


class Built(NamedTuple):
    verdict: Verdict
    seed: int | None = None  # for an army bought at random
    optimum: Optimum | None = None


def empty_army(
    nation: Nation, name: str = "", player: str = "", doctrine: bool = False, points: int | None = None
) -> Army:
    if max(len(name), len(player)) > LONGEST_NAME:
        raise InputError(f"A name may have {LONGEST_NAME} characters at most.")
    return Army(nation, name=one_line(name), player=one_line(player), doctrine=doctrine, points=points)


def start(army: Army, setup: Setup, clock: Clock) -> Verdict:
    """The verdict on an army that is yet to be bought, if the rules allow its nation and it has the troops."""
    verdict = check(army, setup.rules)
    for finding in verdict.errors:
        if finding.code is Code.NATION_NOT_ALLOWED:
            raise ImpossibleError(*finding.note)
    if note := too_large(verdict.terms, clock):
        raise ImpossibleError(*note)
    return verdict


def build(army: Army, request: Request, setup: Setup, clock: Clock) -> Built:
    """A legal army that keeps all of this one: the best by some measure if that is asked for, and else any."""
    army, wishes = _wishes(replace(army, saved=None), request, setup)
    if request.maximize is None and request.ratio is None:
        seed = random.randrange(1_000_000) if request.seed is None else request.seed
        return Built(check(complete(army, setup.rules, seed=seed, wishes=wishes, clock=clock), setup.rules), seed)
    goal = request.maximize or Objective.ROUT_LEVEL
    best = optimise(army, goal, setup.rules, ratio=request.ratio, wishes=wishes, clock=clock)
    value = level_text(best.score) if goal is Objective.ROUT_LEVEL else str(best.score)
    return Built(check(best.army, setup.rules), optimum=Optimum(goal, value, best.stopped))


def _wishes(army: Army, request: Request, setup: Setup) -> tuple[Army, Wishes]:
    nation, terms = army.nation, setup.terms(army)
    include: Tally[str] = Tally()
    for count, name in counted_names(request.include):
        include[find_counter(name, nation)] += count
    if request.commander:
        commanders = [leader.id for leader in terms.pool.commanders]
        hint = f"{nation.name} has {', '.join(commanders)}."
        include[pick(request.commander, names_of(nation, commanders), "Overall Commander", hint)] = 1
    if request.elite:
        army = _with_elite_commander(army, terms, list(include), request.elite)
    exclude = frozenset(id_ for name in request.exclude for id_ in find_all(name, nation))
    for id_ in sorted(exclude & {*include, *army.all_ids}):
        where = "is asked for" if id_ in include else "is in the army, which keeps all that it has,"
        raise ImpossibleError(f"{nation.name_of(id_)} {where} and is also left out.", "Choose one or the other.")
    return army, Wishes(include, exclude, setup.owned(nation))


def _with_elite_commander(army: Army, terms: Terms, wanted: Sequence[str], level: Elite) -> Army:
    """The commander is the one whom the army has or the player wants, or else the first who has the ability."""
    commanders = {leader.id: leader for leader in terms.pool.commanders}
    chosen = [id_ for id_ in (*army.leaders, *wanted) if id_ in commanders]
    able = [id_ for id_, leader in commanders.items() if leader.elite]
    if not chosen and not able:
        raise ImpossibleError(f"No commander of {army.nation.name} can have Elite Initiative.")
    id_ = (chosen or able)[0]
    led = army if id_ in army.leaders else replace(army, leaders=(id_, *army.leaders))
    return with_elite(led, terms, id_, level)
