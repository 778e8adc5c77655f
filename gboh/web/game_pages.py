"""At the table: a game's match sheet, and Play."""

from dataclasses import replace
from urllib.parse import urlencode

from gboh.in_force.fingerprints import is_standard
from gboh.notation.stored import GAME
from gboh.reports import match_sheet, tracking
from gboh.reports.match_up import MatchUp
from gboh.reports.sides import different_terms
from gboh.reports.turn import turn_of
from gboh.web import keeping, new_game, odds_page
from gboh.web.exchange import Answer, Ask, document_answer
from gboh.web.keeping import Edit
from gboh.web.under_way import SIDES, Match, addressed, chosen, judged, key_of, names_a_game, under_way

DAMAGED = "The game that was under way is damaged, or from a later gboh. If you start another, it goes to the bin."


def match(ask: Ask) -> Answer:
    """The sheet for the armies in the address, or the page that chooses them."""
    if not names_a_game(ask):
        return new_game.form(ask, "/match")
    shown, current, action = addressed(ask), under_way(ask.stored, ask), ask.params.get("do")
    if action == "suggested" and (one := MatchUp(shown.game.sides).suggestion):
        shown = judged(replace(shown.saved, handicaps=[one.points * (n == one.side) for n in range(len(SIDES))]), ask)
    # An event's game is played at the handicaps that the organiser has set.
    same_armies = current if current and current.saved.sides == shown.saved.sides and not current.game.table else None
    if same_armies and ask.action[0] in ("set", "suggested", "carry-on"):
        return _with_handicaps(same_armies, shown, ask)
    # The edge takes a second or two, so the sheet is first shown without it.
    is_hasty = bool(ask.browser and not ask.browser.refreshing and not action and "download" not in ask.params)
    sheet, _ = match_sheet.match(shown.game, ask.setup, with_edge=not is_hasty)
    values = {
        "game": shown.game,
        "sides": dict(zip(SIDES, shown.game.sides, strict=True)),
        "can_carry_on": bool(same_armies and not shown.game.id),
        "suggestion": None if is_hasty else MatchUp(shown.game.sides).suggestion,
        "own_sheets": _own_sheets(shown),
    }
    return replace(document_answer(ask, sheet, shown.pairs, "match", **values), ask_again=is_hasty)


def play(ask: Ask) -> Answer:
    ask.need_browser()
    action, battle = ask.action
    if action == "start":
        return new_game.started(new_game.ready_battle(battle, ask) if battle else chosen(ask), ask)
    if not (current := under_way(ask.stored, ask)):
        return new_game.form(ask, "/play", DAMAGED if GAME.key in ask.stored else "")
    if action == "rematch":
        return new_game.rematch(current, ask)
    game, odds = current.game, odds_page.asked(ask, odds_page.in_play(current.game))
    unusual = (one.judged_by for side in game.sides for one in side.rosters if not is_standard(one.verdict.terms))
    html = ask.render(
        "play",
        game=game,
        turn=turn_of(game),
        tracking=tracking.in_the_app(game),
        odds=odds,
        warnings=[] if game.table else [*different_terms(game.sides), *dict.fromkeys(unusual)],
        own_sheets=_own_sheets(current),
        query=urlencode(current.pairs),
    )
    address = f"/play?{odds.query}" if action or ask.params else "/play"
    return Answer("Play", html, address, same_step=bool(action), subject=game.id)


def _with_handicaps(current: Match, shown: Match, ask: Ask) -> Answer:
    """The game under way goes on, with its losses, at the handicaps that are shown."""
    edit = Edit(GAME.entry(replace(current.saved, handicaps=shown.saved.handicaps)))
    onward = "/play" if ask.action[0] == "carry-on" else f"/match?{urlencode(shown.pairs | {'do': 'set'})}"
    return keeping.done(ask.need_browser(), edit, onward)


def _own_sheets(match: Match) -> list[tuple[str, str]]:
    """The title and the address of each player's roster and pull list."""
    return [
        (f"{title} of {match.game.name_at(seat)}", f"{path}?{urlencode(match.pairs | {'of': key_of(seat)})}")
        for title, path in (("Roster", "/roster"), ("Pull list", "/pull"))
        for seat in match.game.seats
    ]
