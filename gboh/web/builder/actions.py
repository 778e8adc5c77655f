"""What each button of the builder does to the army."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace

from gboh.armies.advice import swapped
from gboh.armies.building import Request, better_against, build, emptied, start_from
from gboh.armies.buying import buy, buy_legion, on_offer, remove, set_elite
from gboh.armies.checking import repaired
from gboh.armies.setup import Setup
from gboh.documents.fields import Fields, typed_value
from gboh.documents.rules_file import read_points
from gboh.engine.check import Status, check
from gboh.engine.finishing import trim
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
from gboh.web.store.autosave import Draft

Outcome = dict[str, str]  # what the next page says of the action, as keys and numbers for its address
LONGEST_WISH = 2000
KEEPING_PICKS = ("finish", "longest", "optimise")
SEARCHES = (*KEEPING_PICKS, "surprise", "best")


class UnknownActionError(InputError):
    """An action that no button has, so that only a damaged link can ask for it."""


def act(army: Army, setup: Setup, ask: Ask) -> tuple[Army, Outcome]:
    """The army after the action in `do`."""
    action, _, target = ask.params["do"].partition(" ")
    clock, owned = Clock(PAGE_SECONDS), setup.owned(army.nation)
    if action in SEARCHES:
        return _search(army if action in KEEPING_PICKS else emptied(army), action, setup, ask)
    match action:
        case "buy":
            return buy(army, _known(target, army), setup, any_order=True), {}
        case "remove":
            return remove(army, target), {}
        case "legion":
            return _with_legion(army, target, setup), {}
        case "against":
            return _against_the_enemy(army, setup, ask)
        case "swap":
            return _swapped(army, target, setup), {}
        case Elite.NONE | Elite.PARTIAL | Elite.FULL:
            return set_elite(army, _known(target, army), Elite(action), setup), {}
        case "doctrine":
            return replace(army, doctrine=not army.doctrine), {}
        case "size":
            return replace(army, points=_size(ask.params.get("size", ""), army, setup)), {}
        case "start":
            army, notes = start_from(army, target, setup, clock)
            return army, {"news": "adapted"} if notes else {}
        case "rename":
            return army, {}
        case "clear":
            return emptied(army), {}
        case "repair":
            return repaired(army, check(army, setup.rules, clock), setup, clock).after, {}
        case "trim":
            _, choices = ask.host.picks.answer(army, setup, PAGE_SECONDS)
            stuck = [one.category for one in choices if one.status is Status.ILLEGAL]
            return trim(army, setup.terms(army), stuck, owned, clock), {}
    raise UnknownActionError(f"The link asks for '{action[:40]}', which the builder cannot do.")


def _with_legion(army: Army, id_: str, setup: Setup) -> Army:
    if legion := next((one for one in on_offer(army, setup) if one.id == id_), None):
        return buy_legion(army, legion, setup)
    raise ImpossibleError("There is no more of that legion to buy.")


def _swapped(army: Army, target: str, setup: Setup) -> Army:
    """`target` has up to three lists of ids: those to drop, those to add, and the leaders who give up Elite."""
    drops, adds, plain, *_ = [*target.split(" "), "", ""]
    dropped, added, made_plain = (list(filter(None, ids.split(","))) for ids in (drops, adds, plain))
    for id_ in added + made_plain:
        _known(id_, army)
    return swapped(army, dropped, added, made_plain, setup)


def _search(start: Army, action: str, setup: Setup, ask: Ask) -> tuple[Army, Outcome]:
    request = _request(ask.params, start.nation, optimising=action in ("optimise", "best"))
    request = replace(request, lasts_longest="longest" in ask.params["do"].split())
    is_long = request.maximize or request.ratio or request.lasts_longest
    with ask.host.long_search() if is_long else nullcontext(Clock(PAGE_SECONDS)) as clock:
        verdict, _, optimum = build(start, request, setup, clock)
    if optimum is None:
        return verdict.army, {"news": "unled"} if officers_lacking(verdict.army, request.officers) else {}
    news = {"news": "unproven" if optimum.stopped else "proven", "goal": optimum.goal, "kept": str(len(start.all_ids))}
    is_wished = request != Request(maximize=request.maximize, officers=request.officers)
    limits = {"wished": is_wished, "led": posts(start.nation, request.officers)}
    return verdict.army, news | {key: "1" for key, holds in limits.items() if holds}


def _against_the_enemy(army: Army, setup: Setup, ask: Ask) -> tuple[Army, Outcome]:
    if not (code := ask.browser and Draft.of(ask.browser).purpose.enemy):
        raise InputError("This army has no enemy yet.", "Press Choose an enemy, in the menu.")
    enemy, request = judged_code(code, ask.host.setup), _request(ask.params, army.nation, optimising=False)
    with ask.host.long_search() as clock:
        better = better_against(army, enemy, request, setup, clock)
    return (better, {"news": "against"}) if better else (army, {"news": "unbeaten"})


def _request(asked: Mapping[str, str], nation: Nation, optimising: bool) -> Request:
    goal, ratio, elite = asked.get("goal", Objective.ROUT_LEVEL), asked.get("ratio", ""), asked.get("wish_elite", "")
    if goal not in list(Objective) or elite not in ("", *Elite) or not (ratio == "" or ratio[:3].isdecimal()):
        raise UnknownActionError("The link has a wish that the builder cannot do.")

    def names(key: str) -> tuple[str, ...]:
        """The names in a box. Commas part them, but for those within a name, as in Cohort, ala V."""
        text = asked.get(key, "")[:LONGEST_WISH]
        for name in sorted(
            (piece.name for piece in nation.pieces.values() if "," in piece.name), key=len, reverse=True
        ):
            text = re.sub(re.escape(name), lambda found: found[0].replace(",", ""), text, flags=re.IGNORECASE)
        return tuple(name.strip() for name in text.split(",") if name.strip())

    return Request(
        include=names("with"),
        exclude=names("without"),
        commander=asked.get("commander") or None,
        elite=Elite(elite) if elite else None,
        maximize=Objective(goal) if optimising else None,
        officers=Officers.NONE if asked.get("officers") == "any" else Officers.NEEDED,
        ratio=int(ratio[:3]) if ratio else None,
    )


def _size(typed: str, army: Army, setup: Setup) -> int | None:
    try:
        points = read_points(Fields({"points": typed_value(typed)} if typed.strip() else {}, ""))
    except InputError as error:
        raise InputError(error.problem, place="Size") from None
    terms = setup.terms(replace(army, points=points))
    if note := too_large(terms, Clock(PAGE_SECONDS)):
        raise ImpossibleError(*note)
    return terms.size and points


def _known(id_: str, army: Army) -> str:
    if id_ not in army.nation.pieces:
        raise UnknownActionError(f"{army.nation.name} has no counter '{id_[:60]}'.")
    return id_
