"""Starting a game: a ready battle, or any two sides."""

from dataclasses import replace
from typing import NamedTuple

from gboh.core import shipped
from gboh.errors import InputError
from gboh.notation.links import as_query
from gboh.notation.stored import GAME, LOSSES, Loss, SavedGame, new_id
from gboh.rules.army import Army
from gboh.rules.look import unlike
from gboh.web import army_choice, keeping
from gboh.web.army_choice import Option, option_of
from gboh.web.army_links import handicap_in, judged_code
from gboh.web.army_pages import judged as judged_army
from gboh.web.autosave import Draft
from gboh.web.exchange import Answer, Ask
from gboh.web.keeping import Edit
from gboh.web.things import things
from gboh.web.under_way import MOST_ARMIES, SIDES, judged, under_way

ENDING = "This ends the game that is under way, and puts it in the bin with its losses. Go on?"


class Ready(NamedTuple):
    """A ready battle, as its card shows it."""

    id: str
    battle: shipped.ReadyBattle
    armies: list[Army]

    @property
    def colours(self) -> tuple[str, str]:
        first, second = (army.nation.look.shade for army in self.armies)
        return first, unlike(first, second)

    @property
    def pairs(self) -> dict[str, str]:
        return {f"{side}1": army_choice.starting(*one) for side, one in zip(SIDES, self.battle.sides, strict=True)}


def form(ask: Ask, path: str, damaged: str = "") -> Answer:
    """The page that chooses the sides. It offers the army in the address for A, and that army's enemy for B."""
    given, state = judged_army(ask) if "nation" in ask.params else (None, {})
    enemy = Draft.of(ask.browser).purpose.enemy if ask.browser and given else ""
    brought = [option_of(one) for one in (given, enemy and judged_code(enemy, ask.host.setup)) if one]
    own = [one for one in army_choice.own_armies(ask) if one.code not in {one.code for one in brought}]
    ready: list[Option] = [*brought, *(one for one in own if one.is_legal)]
    if handicap := handicap_in(ask, "handicap"):
        state["handicap"] = str(handicap)
    html = ask.render(
        "sides",
        groups=army_choice.groups(ask, [*brought, *own]),
        chosen={side: one.choice for side, one in zip(SIDES, ready, strict=False)},
        handicap=handicap,
        battles=_ready_battles(ask),
        sides=SIDES,
        most_armies=MOST_ARMIES,
        damaged=damaged,
        current=under_way(ask.stored, ask),
    )
    # What he has pasted here waits for him until a game starts, or for as long as he comes with the same army.
    subject = as_query(state) if given else f"after {ask.stored.get(GAME.key)}"
    return Answer("Set up a game", html, f"{path}?{as_query(state)}" if given else path, tab=ask.tab, subject=subject)


def ready_battle(id_: str, ask: Ask) -> SavedGame:
    if id_ not in shipped.ready_battles():
        raise InputError("There is no such battle.")
    sides = [[army_choice.starting(*one)] for one in shipped.ready_battles()[id_].sides]
    return SavedGame(new_id(), army_choice.codes_of(sides, ask), [0, 0])


def started(saved: SavedGame, ask: Ask) -> Answer:
    """Make this the game under way, unless it is that already."""
    judged(saved, ask)  # Refuse it before the old game is given up.
    browser, current = ask.need_browser(), under_way(ask.stored, ask)
    if current and current.saved.id == saved.id:
        return Answer(address="/play", onward=True)
    if current and current.game.progress.has_begun:
        browser.confirm(ENDING)
    old = things(ask.stored).get(GAME.key)
    # The new game's losses are named too, so that Undo can tell when it has begun.
    writes = {**dict.fromkeys(old.entries if old else ()), **GAME.entry(saved), **LOSSES.entry(None, saved.id)}
    edit, said = (Edit(writes, "/play", Loss("Ended")), ["This replaces the last game."]) if old else (Edit(writes), [])
    return replace(keeping.done(browser, edit, "/play", *said), same_step=False)


def _ready_battles(ask: Ask) -> list[Ready]:
    lists = ask.host.setup.lists

    def army(nation: str, id_: str) -> Army:
        return shipped.starting_armies(lists.shipped(nation) or lists.by_id(nation))[id_].army

    return [Ready(id_, one, [army(*side) for side in one.sides]) for id_, one in shipped.ready_battles().items()]
