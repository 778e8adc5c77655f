"""Choosing an army to play with or against: one of the player's own, a starting army, or a pasted code.

A choice is 'saved ID', 'starting NATION ID', or an army's code. Few armies are judged, so hundreds are offered at once.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from gboh.armies import shipped
from gboh.armies.building import start_from
from gboh.armies.opening import as_built
from gboh.armies.owning import lacks_of
from gboh.armies.setup import Setup
from gboh.documents.catalog import Catalog
from gboh.documents.links import to_code
from gboh.documents.stored import ARMY, SavedArmy, Stored
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.web.army_links import judged_code
from gboh.web.exchange import PAGE_SECONDS, Ask
from gboh.web.owning import at_hand

MOST_JUDGED = 8  # of the player's latest armies
LACKING = "you cannot field it"
Fit = tuple[Rules, int | None]  # what a starting army is fitted to: the rules, and any size


class ArmyOption(NamedTuple):
    choice: str
    label: str
    code: str = ""  # if it has been judged
    is_legal: bool = False


def option_of(verdict: Verdict, choice: str = "") -> ArmyOption:
    army, terms = verdict.army, verdict.terms
    size = f"{terms.size:,} points" if terms.size else ""
    label = " · ".join(filter(None, [army.player, army.name, army.nation.name, terms.rules.name, size]))
    state = f"routs at {verdict.rout.routs_at}" if verdict.legal and verdict.rout else verdict.status
    code = to_code(army, terms.rules)
    return ArmyOption(choice or code, f"{label} ({state})", code, verdict.legal)


def grouped_options(ask: Ask, own: list[ArmyOption] | None = None) -> dict[str, list[ArmyOption]]:
    """List all the armies that the player may choose from, under their headings."""
    return {"Your armies": own_armies(ask) if own is None else own, "Starting armies": _starting_armies(ask)}


def latest_first(stored: Stored) -> dict[str, SavedArmy | None]:
    """Read the stored armies by their ids. An unreadable army is None, and comes last."""
    armies = {id_: ARMY.read(stored, id_) for id_ in ARMY.ids(stored)}
    return dict(sorted(armies.items(), key=lambda pair: -pair[1].changed if pair[1] else 0))


def own_armies(ask: Ask) -> list[ArmyOption]:
    """List the player's own armies, the latest first."""
    options, names = [], {nation.id: nation.name for nation in ask.setup.lists.readable()[0]}
    his = at_hand(ask)
    for n, (id_, saved) in enumerate(latest_first(ask.stored).items()):
        if saved is None:
            continue
        if n < MOST_JUDGED:
            try:
                option = option_of(_verdict_of_saved(id_, ask), f"saved {id_}")
            except GbohError:
                continue
        else:
            player, name, nation = (dict(parse_qsl(saved.link)).get(key, "") for key in ("player", "name", "nation"))
            option = ArmyOption(f"saved {id_}", " · ".join(filter(None, [player, name, names.get(nation, nation)])))
        army = _unjudged(saved.link, ask.host.setup.lists) if his.collection else None
        options.append(option._replace(label=f"{option.label} · {LACKING}") if army and lacks_of(army, his) else option)
    return options


def starting(nation: str, id_: str) -> str:
    return f"starting {nation} {id_}"


def codes_of(sides: Sequence[Sequence[str]], ask: Ask, like: Fit | None = None) -> list[list[str]]:
    """Give the code of each choice. Starting armies are fitted to `like`, or else to the first other army."""
    codes = {choice: _code_of_other_army(choice, ask) for side in sides for choice in side if not is_starting(choice)}
    if codes and not like:
        with contextlib.suppress(GbohError):  # A bad code is refused later, with its side.
            first = judged_code(next(iter(codes.values())), ask.host.setup)
            like = first.terms.rules, first.army.points
    return [[codes.get(choice) or _code_of_starting_army(choice, like, ask) for choice in side] for side in sides]


def is_starting(choice: str) -> bool:
    return choice.startswith("starting ") and len(choice.split()) == 3


@lru_cache(maxsize=2000)
def _unjudged(link: str, lists: Catalog) -> Army | None:
    with contextlib.suppress(GbohError):
        return as_built(dict(parse_qsl(link)), Setup(lists)).army
    return None


def _starting_armies(ask: Ask) -> list[ArmyOption]:
    return [
        ArmyOption(starting(nation.id, id_), f"{nation.name}: {one.army.name}, under {one.army.commander}")
        for nation in sorted(ask.setup.lists.readable()[0], key=lambda nation: nation.name)
        for id_, one in shipped.starting_armies(nation).items()
    ]


def _code_of_other_army(choice: str, ask: Ask) -> str:
    if choice.startswith("saved ") and len(choice.split()) == 2:
        return option_of(_verdict_of_saved(choice.split()[1], ask)).code
    return choice


def _verdict_of_saved(id_: str, ask: Ask) -> Verdict:
    if (saved := ARMY.read(ask.stored, id_)) is None:
        raise InputError("That army is no longer in this browser.", "Choose another.")
    return judged_code(f"/army?{saved.link}", ask.host.setup)


def _code_of_starting_army(choice: str, like: Fit | None, ask: Ask) -> str:
    _, nation, id_ = choice.split()
    rules, points = like or (ask.setup.rules, None)
    # It is only an opponent, so the player's collection and the nations that his rules name do not bind it.
    setup = Setup(ask.setup.lists, replace(rules, nations=()))
    army, _ = start_from(Army(setup.lists.by_id(nation), points=points), id_, setup, Clock(PAGE_SECONDS))
    return to_code(army, setup.rules)
