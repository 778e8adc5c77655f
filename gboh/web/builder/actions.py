"""What each button of the builder does to the army, and what the page then says of it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from gboh.armies.advice import swapped
from gboh.armies.building import ADAPTED, Request, better_against, build, emptied, start_from
from gboh.armies.buying import buy, buy_legion, on_offer, remove, set_elite
from gboh.armies.setup import Setup
from gboh.documents.fields import Fields, typed_value
from gboh.documents.rules_file import read_points
from gboh.engine.check import Verdict
from gboh.engine.fit import too_large
from gboh.engine.optimise import Objective
from gboh.errors import ImpossibleError, InputError
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.rules.formations import Officers, officers_lacking, posts
from gboh.rules.nation import Nation
from gboh.search.clock import Clock
from gboh.web.army_links import judged_code
from gboh.web.exchange import PAGE_SECONDS, Ask
from gboh.web.store.autosave import ArmyDraft
from gboh.words import counted, listed

LONGEST_WISH = 2000
KEEPING_PICKS = ("finish", "longest", "optimise")
UNLED = "Some of its troops lack an officer: see Leaders."


def act(army: Army, setup: Setup, ask: Ask) -> tuple[Army, list[str]]:
    """The army after the button that was pressed, and the sentences that tell how a search went."""
    action, target = ask.action
    match action:
        case "buy":
            return buy(army, _known(target, army), setup, any_order=True), []
        case "remove":
            return remove(army, target), []
        case "legion":
            return _with_legion(army, target, setup), []
        case "swap":
            return _swapped(army, target, setup), []
        case Elite.NONE | Elite.PARTIAL | Elite.FULL:
            return set_elite(army, _known(target, army), Elite(action), setup), []
        case "doctrine":
            return replace(army, doctrine=not army.doctrine), []
        case "size":
            return replace(army, points=_size(ask.params.get("size", ""), army, setup)), []
        case "clear":
            return emptied(army), []
        case "start":
            army, notes = start_from(army, target, setup, Clock(PAGE_SECONDS))
            return army, [ADAPTED] if notes else []
        case "finish" | "longest" | "optimise":
            return _built(army, setup, ask)
        case "surprise" | "best":
            return _built(emptied(army), setup, ask)
        case "against":
            return _built_against_the_enemy(army, setup, ask)
    raise InputError(f"The builder cannot do '{action[:40]}'.")


def _with_legion(army: Army, id_: str, setup: Setup) -> Army:
    if legion := next((one for one in on_offer(army, setup) if one.id == id_), None):
        return buy_legion(army, legion, setup)
    raise ImpossibleError("There is no more of that legion to buy.")


def _swapped(army: Army, target: str, setup: Setup) -> Army:
    """The army after an offered change. `target` has the ids to drop, to add, and of leaders who give up Elite."""
    drops, adds, plain, *_ = [*target.split(" "), "", ""]
    dropped, added, made_plain = (list(filter(None, ids.split(","))) for ids in (drops, adds, plain))
    for id_ in added + made_plain:
        _known(id_, army)
    return swapped(army, dropped, added, made_plain, setup)


def _built(start: Army, setup: Setup, ask: Ask) -> tuple[Army, list[str]]:
    """A legal army that keeps the picks of `start`, and follows the player's wishes."""
    request = replace(_wishes(ask.params, start.nation), lasts_longest="longest" in ask.action)
    if ask.action[0] in ("optimise", "best"):
        request = replace(request, maximize=Objective(ask.params.get("goal", Objective.ROUT_LEVEL)))
    is_long = request.maximize or request.ratio or request.lasts_longest
    verdict, _, optimum = build(start, request, setup, ask.host.long_search() if is_long else Clock(PAGE_SECONDS))
    unled = [UNLED] if officers_lacking(verdict.army, request.officers) else []
    if optimum is None:
        return verdict.army, unled
    if optimum.stopped:
        return verdict.army, ["The search reached its limit: this army is legal but not proven best."]
    limits = [f"keep your {counted(len(start.all_ids), 'pick')}"] if start.all_ids else []
    if request != Request(maximize=request.maximize, officers=request.officers):
        limits.append("grant your wishes")
    if posts(start.nation, request.officers):
        limits.append("lack as few officers as can be" if unled else "have their officers")
    return verdict.army, [*_proven_best(verdict, optimum.goal, limits), *unled]


def _proven_best(verdict: Verdict, goal: Objective, limits: list[str]) -> list[str]:
    """The sentences that say by which figure an army is the best, and among which armies."""
    among = f"all armies that {listed(limits)}" if limits else "all legal armies"
    if goal is Objective.ROUT_LEVEL:
        return [f"It routs at {verdict.routs_at}, which is proven best among {among}."]
    army, terms = verdict.army, verdict.terms
    worth = sum(goal.worth(terms.counters[id_], terms) for id_ in army.infantry + army.mounted)
    return [f"{goal.label} {worth:,} is proven best among {among}.", goal.about]


def _built_against_the_enemy(army: Army, setup: Setup, ask: Ask) -> tuple[Army, list[str]]:
    if not (code := ArmyDraft(ask.browser).purpose.enemy):
        raise InputError("This army has no enemy yet.", "Press Choose an enemy, in the menu.")
    enemy, request = judged_code(code, ask.host.setup), _wishes(ask.params, army.nation)
    if better := better_against(army, enemy, request, setup, ask.host.long_search()):
        return better, ["This is the best army found against him, by the edge. There may be a better one."]
    return army, ["No army was found with a better edge against him than yours, so it stays."]


def _wishes(inputs: Mapping[str, str], nation: Nation) -> Request:
    """What the form's inputs under Wishes ask for."""
    ratio, elite = inputs.get("ratio"), inputs.get("wish_elite")
    return Request(
        include=_names_in(inputs.get("with", ""), nation),
        exclude=_names_in(inputs.get("without", ""), nation),
        commander=inputs.get("commander") or None,
        elite=Elite(elite) if elite else None,
        officers=Officers.NONE if inputs.get("officers") == "any" else Officers.NEEDED,
        ratio=int(ratio) if ratio else None,
    )


def _names_in(typed: str, nation: Nation) -> tuple[str, ...]:
    """The names in a typed text. Commas part them, but for a comma within a name, as in Cohort, ala V."""
    typed = typed[:LONGEST_WISH]
    for name in sorted((piece.name for piece in nation.pieces.values() if "," in piece.name), key=len, reverse=True):
        typed = re.sub(re.escape(name), lambda found: found[0].replace(",", ""), typed, flags=re.IGNORECASE)
    return tuple(name.strip() for name in typed.split(",") if name.strip())


def _size(typed: str, army: Army, setup: Setup) -> int | None:
    """The size of battle that the player has typed, or None for the usual size."""
    try:
        points = read_points(Fields({"points": typed_value(typed)} if typed.strip() else {}, ""))
    except InputError as error:
        raise InputError(error.problem, place="Size") from None
    terms = setup.terms(replace(army, points=points))
    if note := too_large(terms, Clock(PAGE_SECONDS)):
        raise ImpossibleError(*note)
    return terms.size and points


def _known(id_: str, army: Army) -> str:
    """The id, if the army's list has it. Under `gboh serve` a list can change while its page is on show."""
    if id_ not in army.nation.pieces:
        raise InputError(f"{army.nation.name} has no counter '{id_[:60]}'.")
    return id_
