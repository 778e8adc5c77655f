"""At the table: starting a game, its match sheet, and Play."""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from gboh.armies import shipped
from gboh.documents.links import as_query
from gboh.documents.stored import GAME, LOSSES, PLANNED, BinReason, SavedGame, groups_of, new_id
from gboh.errors import InputError
from gboh.in_force.fingerprints import is_standard
from gboh.rules.army import Army
from gboh.rules.nation import unlike
from gboh.sheets.table import match_sheet
from gboh.sheets.table.game import different_terms, in_the_app
from gboh.sheets.table.match_up import MatchUp
from gboh.sheets.table.turn import turn_of
from gboh.web.army_links import handicap_in, judged_code
from gboh.web.exchange import Answer, Ask, sheet_answer
from gboh.web.play import odds_page
from gboh.web.play.printing import addressed_verdict
from gboh.web.store import army_choice, edits
from gboh.web.store.army_choice import ArmyOption, option_of
from gboh.web.store.autosave import ArmyDraft
from gboh.web.store.edits import StorageEdit
from gboh.web.store.under_way import (
    MOST_ARMIES,
    SIDES,
    Match,
    addressed_match,
    handicaps_in,
    key_of,
    match_of,
    names_a_game,
    under_way,
)

DAMAGED = "The game that was under way is damaged, or from a later gboh. If you start another, it goes to the bin."
ENDING = "This ends the game that is under way, and puts it in the bin with its losses. Go on?"


class BattleCard(NamedTuple):
    """A ready battle, as its card shows it."""

    id: str
    battle: shipped.ReadyBattle
    armies: list[Army]

    @property
    def colours(self) -> tuple[str, str]:
        first, second = (army.nation.look.shade for army in self.armies)
        return first, unlike(first, second)


def match(ask: Ask) -> Answer:
    """Show the match sheet of the game in the address. Without a game, offer to choose its armies."""
    if not names_a_game(ask):
        return _choice_of_sides(ask, "/match")
    shown, action = addressed_match(ask), ask.params.get("do")
    # An event's game is played at the handicaps that the organiser has set.
    if ask.action[0] in ("set", "suggested") and not shown.game.table:
        saved = replace(shown.saved, handicaps=_suggested(shown) if action == "suggested" else handicaps_in(ask))
        edit = StorageEdit((GAME if shown.game.is_under_way else PLANNED).entry(saved))
        return edits.store_and_go(ask.browser, edit, f"/match?{urlencode(shown.pairs | {'do': 'set'})}")
    # The edge takes a second or two, so the sheet is first shown without it.
    is_hasty = not (ask.browser.refreshing or action or "download" in ask.params)
    sheet, _ = match_sheet.match(shown.game, ask.setup, with_edge=not is_hasty)
    values = {
        "match": shown,
        "sides": dict(zip(SIDES, shown.game.sides, strict=True)),
        "suggestion": None if is_hasty else MatchUp(shown.game.sides).suggestion,
        "own_sheets": _own_sheets(shown),
    }
    return replace(sheet_answer(ask, sheet, shown.pairs, "match", **values), ask_again=is_hasty)


def play(ask: Ask) -> Answer:
    action, battle = ask.action
    if action == "start":
        return start_game(_ready_game(battle, ask) if battle else addressed_match(ask).saved, ask)
    if not (current := under_way(ask.stored, ask)):
        return _choice_of_sides(ask, "/play", DAMAGED if GAME.key in ask.stored else "")
    if action == "rematch":
        return start_game(replace(current.saved, id=new_id()), ask)
    game, odds = current.game, odds_page.filled_form(ask, odds_page.counters_in_play(current.game))
    unusual = (one.judged_by for side in game.sides for one in side.rosters if not is_standard(one.verdict.terms))
    html = ask.render(
        "play",
        game=game,
        turn=turn_of(game),
        tracking=in_the_app(game),
        odds=odds,
        holds_for=odds_page.losses_before_redrawing(odds, game),
        warnings=[] if game.table else [*different_terms(game.sides), *dict.fromkeys(unusual)],
        own_sheets=_own_sheets(current),
        query=urlencode(current.pairs),
    )
    address = f"/play?{odds.query}" if action or ask.params else "/play"
    return Answer("Play", html, address, same_step=bool(action), subject=game.id)


def start_game(saved: SavedGame, ask: Ask) -> Answer:
    """Make this the game under way, unless it is that already."""
    match_of(saved, ask)  # Refuse it before the old game is given up.
    browser, current = ask.browser, under_way(ask.stored, ask)
    if current and current.saved.id == saved.id:
        return Answer(address="/play", onward=True)
    if current and current.game.progress.has_begun:
        browser.confirm(ENDING)
    old = groups_of(ask.stored).get(GAME.key)
    # The new game's losses are named too, so that Undo can tell when it has begun.
    writes = {**dict.fromkeys(old.entries if old else ()), **GAME.entry(saved), **LOSSES.entry(None, saved.id)}
    edit, said = (
        (StorageEdit(writes, "/play", BinReason("Ended")), ["This replaces the last game."])
        if old
        else (StorageEdit(writes), [])
    )
    return replace(edits.store_and_go(browser, edit, "/play", *said), same_step=False)


def _suggested(match: Match) -> list[int]:
    """Give the handicaps that would make the game even, or its present handicaps if there is nothing to suggest."""
    one = MatchUp(match.game.sides).suggestion
    return [one.points * (n == one.side) for n in range(len(SIDES))] if one else match.saved.handicaps


def _own_sheets(match: Match) -> list[tuple[str, str]]:
    """List the title and the address of each player's roster and pull list."""
    return [
        (f"{title} of {match.game.name_at(seat)}", f"{path}?{urlencode(match.pairs | {'of': key_of(seat)})}")
        for title, path in (("Roster", "/roster"), ("Pull list", "/pull"))
        for seat in match.game.seats
    ]


def _choice_of_sides(ask: Ask, path: str, damaged: str = "") -> Answer:
    """Show the page that chooses the sides. It offers the army in the address for A, and that army's enemy for B."""
    given, state = addressed_verdict(ask) if "nation" in ask.params else (None, {})
    enemy = ArmyDraft.of(ask.browser).purpose.enemy if given else ""
    brought = [option_of(one) for one in (given, enemy and judged_code(enemy, ask.host.setup)) if one]
    own = [one for one in army_choice.own_armies(ask) if one.code not in {one.code for one in brought}]
    ready: list[ArmyOption] = [*brought, *(one for one in own if one.is_legal)]
    if handicap := handicap_in(ask, "handicap"):
        state["handicap"] = str(handicap)
    html = ask.render(
        "sides",
        groups=army_choice.grouped_options(ask, [*brought, *own]),
        chosen={side: one.choice for side, one in zip(SIDES, ready, strict=False)},
        handicap=handicap,
        battles=_battle_cards(ask),
        sides=SIDES,
        most_armies=MOST_ARMIES,
        damaged=damaged,
        current=under_way(ask.stored, ask),
    )
    # What the player has pasted here waits for him until a game starts, or for as long as he comes with the same army.
    subject = as_query(state) if given else f"after {ask.stored.get(GAME.key)}"
    return Answer("Set up a game", html, f"{path}?{as_query(state)}" if given else path, tab=ask.tab, subject=subject)


def _ready_game(id_: str, ask: Ask) -> SavedGame:
    if id_ not in shipped.ready_battles():
        raise InputError("There is no such battle.")
    sides = [[army_choice.starting(*one)] for one in shipped.ready_battles()[id_].sides]
    return SavedGame(new_id(), army_choice.codes_of(sides, ask), [0, 0])


def _battle_cards(ask: Ask) -> list[BattleCard]:
    lists = ask.host.setup.lists

    def army(nation: str, id_: str) -> Army:
        return shipped.starting_armies(lists.shipped(nation) or lists.by_id(nation))[id_].army

    return [BattleCard(id_, one, [army(*side) for side in one.sides]) for id_, one in shipped.ready_battles().items()]
