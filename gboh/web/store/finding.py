"""Finding an army: searching and sorting the stored ones, and choosing one to play with or against.

A choice is 'saved ID', 'starting NATION ID', or an army's code. Few armies are judged, so hundreds are offered at once.
"""

import contextlib
import re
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
from gboh.rules.counters import TROOPS
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.web.army_links import judged_code
from gboh.web.exchange import PAGE_SECONDS, Ask
from gboh.web.owning import at_hand
from gboh.words import slug

LATEST = "changed"
ORDERS = {LATEST: "Last changed", "name": "By name", "nation": "By nation", "player": "By player"}
# Letters whose stroke or second half Unicode does not count as an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})
MOST_JUDGED = 8  # of his latest armies
LACKING = "you cannot field it"
Fit = tuple[Rules, int | None]  # what a starting army is fitted to: the rules, and any size


class Label(NamedTuple):
    """What an army is known by."""

    name: str = ""
    nation: str = ""
    player: str = ""
    commander: str = ""


def found(stored: Stored, host: Setup, words: str = "", order: str = LATEST) -> list[str]:
    """The ids of the armies that have each of the words in their label or notes. Among equals the latest is first."""
    saved = {id_: ARMY.read(stored, id_) or SavedArmy("") for id_ in ARMY.ids(stored)}
    ids = sorted(saved, key=lambda id_: -saved[id_].changed)

    def label(id_: str) -> Label:
        return _label(saved[id_].link, host.lists)

    if wanted := {part for word in words.split() for part in (_plain(word) or word).split("-")}:
        ids = [id_ for id_ in ids if _has_all(wanted, " ".join([*label(id_), saved[id_].notes]))]
    if order != LATEST:
        ids.sort(key=lambda id_: _place(getattr(label(id_), order)))
    return ids


@lru_cache(maxsize=4000)
def _label(link: str, lists: Catalog) -> Label:
    pairs = {key: value for key, value in parse_qsl(link) if key not in TROOPS}
    try:
        army = as_built(pairs, Setup(lists)).army
    except GbohError:
        return Label(pairs.get("name", ""), pairs.get("nation", ""), pairs.get("player", ""))
    return Label(army.name or army.nation.name, army.nation.name, army.player, army.commander)


def _plain(text: str) -> str:
    return slug(text).translate(_PLAIN)


def _has_all(wanted: set[str], text: str) -> bool:
    """A word in our alphabet must begin one, so 'Ann' is not in 'Hannibal'. Chinese or an emoji may stand anywhere."""
    plain = f"-{_plain(text)}"
    return all(f"-{word}" in plain if word.isascii() and word.isalnum() else word in plain + text for word in wanted)


def _place(text: str) -> tuple[bool, str]:
    """Where a text stands in alphabetical order: 'Army 2' before 'Army 10', and an empty one last."""
    return not text, re.sub("[0-9]+", lambda number: number[0].zfill(12), _plain(text))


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


def groups(ask: Ask, own: list[ArmyOption] | None = None) -> dict[str, list[ArmyOption]]:
    """All that he may choose from, under their headings."""
    return {"Your armies": own_armies(ask) if own is None else own, "Starting armies": _starting_armies(ask)}


def own_armies(ask: Ask) -> list[ArmyOption]:
    """His armies, the latest first."""
    options, names = [], {nation.id: nation.name for nation in ask.setup.lists.readable()[0]}
    his = at_hand(ask)
    for n, id_ in enumerate(found(ask.stored, ask.host.setup)):
        if (saved := ARMY.read(ask.stored, id_)) is None:
            continue
        if n < MOST_JUDGED:
            try:
                option = option_of(_saved(id_, ask), f"saved {id_}")
            except GbohError:
                continue
        else:
            player, name, nation = (dict(parse_qsl(saved.link)).get(key, "") for key in ("player", "name", "nation"))
            option = ArmyOption(f"saved {id_}", " · ".join(filter(None, [player, name, names.get(nation, nation)])))
        army = _unjudged(saved.link, ask.host.setup.lists) if his.collection else None
        options.append(option._replace(label=f"{option.label} · {LACKING}") if army and lacks_of(army, his) else option)
    return options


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


def starting(nation: str, id_: str) -> str:
    return f"starting {nation} {id_}"


def codes_of(sides: Sequence[Sequence[str]], ask: Ask, like: Fit | None = None) -> list[list[str]]:
    """The code of each choice. A starting army is fitted to the rules and size of the first that is not one."""
    codes = {choice: _code(choice, ask) for side in sides for choice in side if not is_starting(choice)}
    if codes and not like:
        with contextlib.suppress(GbohError):  # A bad code is refused later, with its side.
            first = judged_code(next(iter(codes.values())), ask.host.setup)
            like = first.terms.rules, first.army.points
    return [[codes.get(choice) or _fitted(choice, like, ask) for choice in side] for side in sides]


def is_starting(choice: str) -> bool:
    return choice.startswith("starting ") and len(choice.split()) == 3


def _code(choice: str, ask: Ask) -> str:
    if choice.startswith("saved ") and len(choice.split()) == 2:
        return option_of(_saved(choice.split()[1], ask)).code
    return choice


def _saved(id_: str, ask: Ask) -> Verdict:
    if (saved := ARMY.read(ask.stored, id_)) is None:
        raise InputError("That army is no longer in this browser.", "Choose another.")
    return judged_code(f"/army?{saved.link}", ask.host.setup)


def _fitted(choice: str, like: Fit | None, ask: Ask) -> str:
    _, nation, id_ = choice.split()
    rules, points = like or (ask.setup.rules, None)
    # It is only an opponent, so his collection and the nations that his rules name do not bind it.
    setup = Setup(ask.setup.lists, replace(rules, nations=()))
    army, _ = start_from(Army(setup.lists.by_id(nation), points=points), id_, setup, Clock(PAGE_SECONDS))
    return to_code(army, setup.rules)
