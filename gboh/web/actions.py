"""What each button does to the army."""

from collections.abc import Mapping
from dataclasses import replace

from gboh.core.building import Request, build
from gboh.core.setup import Setup
from gboh.engine import steps
from gboh.engine.check import check
from gboh.engine.optimise import Objective
from gboh.engine.repair import repair
from gboh.errors import InputError
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.search.clock import Clock
from gboh.web.turns import SEARCH_SECONDS, Turns

# What the page says after an action. The address carries only the key, so a link cannot put words on a page.
NEWS = {
    "proven": "This army is proven best.",
    "unproven": "The search reached its limit: this army is legal but not proven best.",
}


def act(army: Army, asked: Mapping[str, str], setup: Setup, turns: Turns) -> tuple[Army, str]:
    """The army after the action in `do`, and a key of NEWS or nothing."""
    action, _, target = asked["do"].partition(" ")
    terms, owned, clock = setup.terms(army), setup.owned(army.nation), Clock(SEARCH_SECONDS)
    empty = replace(army, infantry=(), mounted=(), leaders=(), elite={})
    if action in ("buy", *Elite) and target not in terms.pieces:
        raise InputError(f"{army.nation.name} has no counter '{target[:60]}'.")
    match action:
        case "buy":
            return steps.buy(army, terms, target, owned, any_order=True), ""
        case "remove":
            return steps.remove(army, target), ""
        case Elite.NONE | Elite.PARTIAL | Elite.FULL:
            return steps.with_elite(army, terms, target, Elite(action)), ""
        case "doctrine":
            return replace(army, doctrine=not army.doctrine), ""
        case "rename":
            return army, ""
        case "clear":
            return empty, ""
        case "finish" | "surprise":
            return build(army if action == "finish" else empty, Request(), setup, clock).verdict.army, ""
        case "repair":
            return repair(army, check(army, setup.rules, clock), owned, clock).after, ""
        case "optimise" | "best" if asked.get("goal", Objective.ROUT_LEVEL) in list(Objective):
            start, goal = army if action == "optimise" else empty, asked.get("goal", Objective.ROUT_LEVEL)
            with turns.turn() as its_clock:
                verdict, _, optimum = build(start, Request(maximize=Objective(goal)), setup, its_clock)
            return verdict.army, "unproven" if optimum and optimum.stopped else "proven"
    raise InputError(f"The link asks for '{action[:40]}', which the builder cannot do.")
