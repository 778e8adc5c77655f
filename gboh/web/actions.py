"""What each button does to the army."""

from collections.abc import Mapping
from dataclasses import replace

from gboh.engine import steps
from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.engine.optimise import Objective, optimise
from gboh.engine.repair import repair
from gboh.engine.wishes import Wishes
from gboh.errors import InputError
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.rules.terms import terms_of
from gboh.search.clock import Clock
from gboh.web.workshop import SEARCH_SECONDS, Workshop

# What the page says after an action. The address carries only the key, so a link cannot put words on a page.
NEWS = {
    "proven": "This army is proven best.",
    "unproven": "The search reached its limit: this army is legal but not proven best.",
}


def act(army: Army, asked: Mapping[str, str], shop: Workshop) -> tuple[Army, str]:
    """The army after the action in `do`, and a key of NEWS or nothing."""
    action, _, target = asked["do"].partition(" ")
    terms, owned, clock = terms_of(army, shop.rules), shop.owned(army.nation), Clock(SEARCH_SECONDS)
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
            return complete(
                army if action == "finish" else empty, shop.rules, wishes=Wishes(owned=owned), clock=clock
            ), ""
        case "repair":
            return repair(army, check(army, shop.rules, clock), owned, clock).after, ""
        case "optimise" | "best" if asked.get("goal", Objective.ROUT_LEVEL) in list(Objective):
            start, goal = army if action == "optimise" else empty, asked.get("goal", Objective.ROUT_LEVEL)
            with shop.turn() as its_clock:
                best = optimise(start, goal, shop.rules, wishes=Wishes(owned=owned), clock=its_clock)
            return best.army, "proven" if best.proven else "unproven"
    raise InputError(f"The link asks for '{action[:40]}', which the builder cannot do.")
