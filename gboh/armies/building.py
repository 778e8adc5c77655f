"""Building an army for a player: from nothing or from a starting army, to taste or as the best by a measure."""

import contextlib
import random
from collections import Counter as Tally
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from gboh.armies import shipped
from gboh.armies.checking import repaired
from gboh.armies.owning import naming_the_battles
from gboh.armies.setup import Setup
from gboh.engine.build import complete, last_longest
from gboh.engine.check import Verdict, check
from gboh.engine.fit import too_large
from gboh.engine.frontier import nearest_at
from gboh.engine.names import counted_names, find_all, find_counter, names_of
from gboh.engine.optimise import Objective, optimise
from gboh.engine.repair import best_repair
from gboh.engine.steps import with_elite
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, InputError, Note, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category, Elite
from gboh.rules.fields import LONGEST_NAME
from gboh.rules.findings import Code
from gboh.rules.formations import Officers
from gboh.rules.nation import Nation
from gboh.rules.rout import level_text
from gboh.rules.ruleset import RULES_1996
from gboh.search.clock import Clock
from gboh.words import listed, one_line, pick, slug

ADAPTED = "This starting army is adapted, to fit the size of your game, your rules or your collection."


@dataclass(frozen=True)
class Request:
    """What a player asks of an army that gboh builds, with names as they were typed."""

    seed: int | None = None
    include: Sequence[str] = ()  # such as "4 companion"
    exclude: Sequence[str] = ()
    commander: str | None = None
    elite: Elite | None = None
    maximize: Objective | None = None
    ratio: int | None = None
    officers: Officers = Officers.NEEDED  # or as many of them as the other wishes allow
    lasts_longest: bool = False  # Choose the ratio at which the army routs latest, whatever `ratio` says.


class Optimum(NamedTuple):
    """How good the best army is by its goal."""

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


def emptied(army: Army) -> Army:
    """Take everything out of an army. If it has the name of a starting army, it loses that too."""
    return replace(army.emptied(), name=army.name if has_own_name(army) else "")


def has_own_name(army: Army) -> bool:
    """Tell whether the player named the army, as against its having no name or a starting army's."""
    return army.name not in ("", *(starting.army.name for starting in shipped.starting_armies(army.nation).values()))


def start(army: Army, setup: Setup, clock: Clock) -> Verdict:
    """Judge an army that is yet to be bought. Refuses a barred nation, or a game that its troops cannot fill."""
    verdict = check(army, setup.rules)
    for finding in verdict.errors:
        if finding.code is Code.NATION_NOT_ALLOWED:
            raise ImpossibleError(*finding.note)
    if note := too_large(verdict.terms, clock):
        raise ImpossibleError(*note)
    return verdict


def build(army: Army, request: Request, setup: Setup, clock: Clock) -> Built:
    """Buy the rest of a legal army: the best by some measure if that is asked for, and else a good army."""
    army, wishes = wishes_of(army.afresh(), request, setup)
    with naming_the_battles(army, wishes, setup):
        return _built(army, request, wishes, setup, clock)


def start_from(army: Army, typed: str, setup: Setup, clock: Clock) -> tuple[Army, list[Note]]:
    """Fill an army from the starting army of that name, adapted to its size, Doctrine and the collection."""
    if not (choice := shipped.starting_armies(army.nation)):
        raise InputError(f"{army.nation.name} has no starting armies.")
    names = {id_: [starting.army.name] for id_, starting in choice.items()}
    typed = next((id_ for id_, starting in choice.items() if slug(typed) in starting.aliases), typed)
    model = choice[pick(typed, names, "starting army", f"{army.nation.name} has {listed(choice)}.")].army
    terms, usual, owned = setup.terms(army), Terms(army.nation), setup.owned(army.nation)
    army = replace(army, name=army.name if has_own_name(army) else model.name, elite={}, saved=None)
    for category in Category:
        share = (terms.limits[category], usual.limits[category] or 1) if category in TROOPS else (1, 1)
        counts = _scaled(Tally(model.known(category)), *share)
        army = army.with_ids(category, (id_ for id_, n in counts.items() for _ in range(min(n, owned.get(id_, n)))))
    if not (verdict := check(army, setup.rules, clock)).legal:
        repair = best_repair(repaired(army, verdict, setup, clock), verdict, owned, clock)
        verdict = check(repair.after, setup.rules, clock)
    if Tally(verdict.army.all_ids) == Tally(model.all_ids):
        return verdict.army, []
    army = _as_thrifty_as(model, verdict, setup, clock)
    is_another = army.commander != model.commander and not has_own_name(army)
    return check(replace(army, name="" if is_another else army.name), setup.rules, clock).army, [Note(ADAPTED)]


def better_against(army: Army, enemy: Verdict, request: Request, setup: Setup, clock: Clock) -> Army | None:
    """Build a strong army against an enemy, from scratch.

    Gives None if `army` already grants the wishes and is no worse.
    """
    from gboh.engine.against import Against  # Few need it, and gboh starts sooner without.

    start, wishes = wishes_of(emptied(replace(army, saved=None)), request, setup)
    against = Against(setup.terms(army), enemy.army, enemy.terms, clock)
    best, now = against.best(start, wishes, request.ratio, request.officers), check(army, setup.rules)
    if now.legal and _grants(now, start, wishes, request.ratio) and against.merit(army) >= against.merit(best):
        return None
    return check(best, setup.rules).army


def wishes_of(army: Army, request: Request, setup: Setup) -> tuple[Army, Wishes]:
    """Turn a request's names into wishes. The army comes back with an elite commander, if that is asked for."""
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
        where = "is asked for" if id_ in include else "is already in the army,"
        raise ImpossibleError(f"{nation.name_of(id_)} {where} and is also left out.", "Choose one or the other.")
    return army, Wishes(include, exclude, setup.owned(nation))


def _built(army: Army, request: Request, wishes: Wishes, setup: Setup, clock: Clock) -> Built:
    if (goal := request.maximize) is None:
        seed = random.randrange(1_000_000) if request.seed is None else request.seed
        buy = last_longest if request.lasts_longest else partial(complete, ratio=request.ratio)
        done = buy(army, setup.rules, seed=seed, wishes=wishes, clock=clock, officers=request.officers)
        return Built(check(done, setup.rules), seed)
    best = optimise(army, goal, setup.rules, ratio=request.ratio, wishes=wishes, clock=clock, officers=request.officers)
    value = level_text(best.score) if goal is Objective.ROUT_LEVEL else str(best.score)
    return Built(check(best.army, setup.rules), optimum=Optimum(goal, value, best.stopped))


def _as_thrifty_as(model: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Army:
    """Change an adapted army's troops a little, to match its model's underspending, or else the usual ratio."""
    army, terms, usual = verdict.army, verdict.terms, setup.rules.rout.ratio
    meant, now = check(model).rout, verdict.rout
    bonus = max(0, meant.ratio - RULES_1996.rout.ratio) if meant else 0
    with contextlib.suppress(SearchLimitError):
        for ratio in dict.fromkeys((usual + bonus, usual)):
            if now and now.ratio == ratio:
                break
            if found := nearest_at(ratio, army, terms, setup.owned(army.nation), clock):
                return found
    return army


def _scaled(counts: Tally[str], part: int, whole: int) -> Tally[str]:
    """Multiply counts by a fraction. What a kind's rounding leaves over goes to the next, so the total is true."""
    scaled, so_far = Tally[str](), 0
    for id_, count in counts.items():
        so_far += count
        scaled[id_] = (2 * so_far * part + whole) // (2 * whole) - scaled.total()
    return scaled


def _with_elite_commander(army: Army, terms: Terms, wanted: Sequence[str], level: Elite) -> Army:
    """Give Elite Initiative to the commander that the army has or is to have, or else to the first able."""
    commanders = {leader.id: leader for leader in terms.pool.commanders}
    chosen = [id_ for id_ in (*army.leaders, *wanted) if id_ in commanders]
    able = [id_ for id_, leader in commanders.items() if leader.elite]
    if not chosen and not able:
        raise ImpossibleError(f"No commander of {army.nation.name} can have Elite Initiative.")
    id_ = (chosen or able)[0]
    led = army if id_ in army.leaders else replace(army, leaders=(id_, *army.leaders))
    return with_elite(led, terms, id_, level)


def _grants(verdict: Verdict, start: Army, wishes: Wishes, ratio: int | None) -> bool:
    return (
        wishes.bounds(start).allow(Tally(verdict.army.all_ids))
        and start.elite.items() <= verdict.army.elite.items()
        and ratio in (None, verdict.rout and verdict.rout.ratio)
    )
