"""At the table: a game's match sheet, and Play."""

from dataclasses import replace
from urllib.parse import urlencode

from gboh.in_force.fingerprints import is_standard
from gboh.notation.stored import GAME, PLANNED, new_id
from gboh.reports import match_sheet, tracking
from gboh.reports.match_up import MatchUp
from gboh.reports.sides import different_terms
from gboh.reports.turn import turn_of
from gboh.web import keeping, new_game, odds_page
from gboh.web.exchange import Answer, Ask, document_answer
from gboh.web.keeping import Edit
from gboh.web.under_way import SIDES, Match, addressed, handicaps_in, judged, key_of, names_a_game, under_way

DAMAGED = "The game that was under way is damaged, or from a later gboh. If you start another, it goes to the bin."


def match(ask: Ask) -> Answer:
    """The sheet for the game in the address, or the page that chooses its armies."""
    if not names_a_game(ask):
        return new_game.form(ask, "/match")
    shown, action = addressed(ask), ask.params.get("do")
    # An event's game is played at the handicaps that the organiser has set.
    if ask.action[0] in ("set", "suggested") and not shown.game.table:
        saved = replace(shown.saved, handicaps=_suggested(shown) if action == "suggested" else handicaps_in(ask))
        edit = Edit((GAME if shown.game.is_under_way else PLANNED).entry(saved))
        return keeping.done(ask.need_browser(), edit, f"/match?{urlencode(shown.pairs | {'do': 'set'})}")
    if action == "suggested" and not ask.browser:
        shown = judged(replace(shown.saved, handicaps=_suggested(shown)), ask)
    # The edge takes a second or two, so the sheet is first shown without it.
    is_hasty = bool(ask.browser and not ask.browser.refreshing and not action and "download" not in ask.params)
    sheet, _ = match_sheet.match(shown.game, ask.setup, with_edge=not is_hasty)
    values = {
        "match": shown,
        "sides": dict(zip(SIDES, shown.game.sides, strict=True)),
        "suggestion": None if is_hasty else MatchUp(shown.game.sides).suggestion,
        "own_sheets": _own_sheets(shown),
    }
    return replace(document_answer(ask, sheet, shown.pairs, "match", **values), ask_again=is_hasty)


def play(ask: Ask) -> Answer:
    ask.need_browser()
    action, battle = ask.action
    if action == "start":
        return new_game.started(new_game.ready_battle(battle, ask) if battle else addressed(ask).saved, ask)
    if not (current := under_way(ask.stored, ask)):
        return new_game.form(ask, "/play", DAMAGED if GAME.key in ask.stored else "")
    if action == "rematch":
        return new_game.started(replace(current.saved, id=new_id()), ask)
    game, odds = current.game, odds_page.asked(ask, odds_page.in_play(current.game))
    unusual = (one.judged_by for side in game.sides for one in side.rosters if not is_standard(one.verdict.terms))
    html = ask.render(
        "play",
        game=game,
        turn=turn_of(game),
        tracking=tracking.in_the_app(game),
        odds=odds,
        holds_for=odds_page.holds_for(odds, game),
        warnings=[] if game.table else [*different_terms(game.sides), *dict.fromkeys(unusual)],
        own_sheets=_own_sheets(current),
        query=urlencode(current.pairs),
    )
    address = f"/play?{odds.query}" if action or ask.params else "/play"
    return Answer("Play", html, address, same_step=bool(action), subject=game.id)


def _suggested(match: Match) -> list[int]:
    """The handicaps that would make the game even, or those that it has if there is nothing to suggest."""
    one = MatchUp(match.game.sides).suggestion
    return [one.points * (n == one.side) for n in range(len(SIDES))] if one else match.saved.handicaps


def _own_sheets(match: Match) -> list[tuple[str, str]]:
    """The title and the address of each player's roster and pull list."""
    return [
        (f"{title} of {match.game.name_at(seat)}", f"{path}?{urlencode(match.pairs | {'of': key_of(seat)})}")
        for title, path in (("Roster", "/roster"), ("Pull list", "/pull"))
        for seat in match.game.seats
    ]
