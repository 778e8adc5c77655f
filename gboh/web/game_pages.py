"""At the table: choosing two sides, their match sheet, the cardboard that they need, and the game under way."""

from collections.abc import Sequence
from dataclasses import replace

from gboh.engine.check import Verdict
from gboh.errors import InputError
from gboh.notation.links import as_query, to_code
from gboh.notation.stored import GAME, LOSSES, Loss, SavedGame, new_id
from gboh.reports import match_sheet
from gboh.reports.game import Game
from gboh.reports.match_up import MatchUp
from gboh.reports.roster import LOSS_REMINDER
from gboh.reports.sides import Side, different_terms
from gboh.web import keeping
from gboh.web.army_links import address
from gboh.web.army_pages import handicap_in, judged
from gboh.web.autosave import Draft
from gboh.web.exchange import Answer, Ask, document_answer
from gboh.web.keeping import Edit
from gboh.web.my_armies import cards
from gboh.web.things import things
from gboh.web.under_way import SIDES, judged_on, sides_of, under_way

MOST_ARMIES = 3  # on a side
ENDING = "This ends the game that is under way, and puts it in the bin with its losses. Go on?"
DAMAGED = "The game that was under way is damaged, or from a later gboh. If you start another, it goes to the bin."


def match(ask: Ask) -> Answer:
    """The sheet for the armies in the address, or the form that chooses them."""
    if not any(key in ask.params for key in ("a1", "a1_code", "b1", "b1_code")):
        return _form(ask, "/match")
    game = _chosen(ask)
    sides = sides_of(game, ask)
    if ask.params.get("do") == "suggested" and (one := MatchUp(sides).suggestion):
        game = replace(game, handicaps=[one.points * (n == one.side) for n in range(len(SIDES))])
        sides = sides_of(game, ask)
    current = under_way(ask.stored, ask)
    is_current = bool(current and _pairs(current.saved) == _pairs(game))
    title = current.title if current and is_current else ""
    values = {
        "is_current": is_current,
        "is_of_an_event": bool(title),
        "sides": dict(zip(SIDES, sides, strict=True)),
        "suggestion": MatchUp(sides).suggestion,
        "rosters": [(side.name, _roster_address(side, ask)) for side in sides if len(side.armies) == 1],
    }
    return document_answer(ask, match_sheet.match(Game(sides, title), ask.setup)[0], _pairs(game), "match", **values)


def play(ask: Ask) -> Answer:
    if ask.need_browser().acting and ask.params.get("do") == "start":
        return started(_chosen(ask), ask)
    if not (game := under_way(ask.stored, ask)):
        return _form(ask, "/play", DAMAGED if GAME.key in ask.stored else "")
    saved, sides, title, _ = game
    values = {"losses_key": LOSSES.key + saved.id, "state": _pairs(saved), "reminder": LOSS_REMINDER, "title": title}
    html = ask.render("play", sides=sides, warnings=[] if title else different_terms(sides), **values)
    return Answer("Play", html, "/play")


def started(game: SavedGame, ask: Ask) -> Answer:
    sides_of(game, ask)  # Refuse it before the old game is given up.
    browser, current = ask.need_browser(), under_way(ask.stored, ask)
    if current and current.lost:
        browser.confirm(ENDING)
    old = things(ask.stored).get(GAME.key)
    # The new game's losses are named too, so that Undo can tell when it has begun.
    writes = {**dict.fromkeys(old.entries if old else ()), **GAME.entry(game), **LOSSES.entry(None, game.id)}
    edit, said = (Edit(writes, "/play", Loss("Ended")), ["This replaces the last game."]) if old else (Edit(writes), [])
    return replace(keeping.done(browser, edit, "/play", *said), same_step=False)


def army_options(ask: Ask, given: Sequence[Verdict] = ()) -> tuple[dict[str, str], list[str]]:
    """His armies by their codes, after any that is given; and the codes of those that are ready to play."""
    options, ready = dict[str, str](), []
    saved = [card.verdict for card in cards(ask, ask.browser) if card.verdict] if ask.browser else []
    for verdict in [*given, *saved]:
        army = verdict.army
        size = f"{verdict.terms.size:,} points" if verdict.terms.size else ""
        label = " · ".join(filter(None, [army.player, army.name, army.nation.name, verdict.terms.rules.name, size]))
        state = f"routs at {verdict.rout.routs_at}" if verdict.legal and verdict.rout else verdict.status
        code = to_code(army, verdict.terms.rules)
        if code not in options and (verdict.legal or (given and not options)):
            ready.append(code)
        options[code] = f"{label} ({state})"
    return options, ready


def _form(ask: Ask, path: str, damaged: str = "") -> Answer:
    """The form that chooses the sides. It offers the army in the address for A, and that army's enemy for B."""
    given, state = judged(ask) if "nation" in ask.params else (None, {})
    enemy = Draft.of(ask.browser).purpose.enemy if ask.browser and given else None
    options, ready = army_options(ask, [*([given] if given else []), *([judged_on("b", enemy, ask)] if enemy else [])])
    values = {"most_armies": MOST_ARMIES, "damaged": damaged}
    html = ask.render("sides", options=options, chosen=dict(zip(SIDES, ready, strict=False)), sides=SIDES, **values)
    # What he has pasted here waits for him until a game starts, or for as long as he comes with the same army.
    subject = as_query(state) if given else f"after {ask.stored.get(GAME.key)}"
    return Answer("Set up a game", html, f"{path}?{as_query(state)}" if given else path, tab=ask.tab, subject=subject)


def _roster_address(side: Side, ask: Ask) -> str:
    (verdict,) = side.armies
    handicap = f"&handicap={side.handicap}" if side.handicap else ""
    return address(verdict.army, verdict.terms.rules, ask, "/roster") + handicap


def _chosen(ask: Ask) -> SavedGame:
    """The game that the form or the address describes. A pasted code counts before a saved army."""
    sides, handicaps = [], []
    for side in SIDES:
        keys = (f"{side}{n + 1}" for n in range(MOST_ARMIES))
        texts = [text for key in keys if (text := ask.params.get(f"{key}_code", "").strip() or ask.params.get(key))]
        if not texts:
            raise InputError(f"Side {side.upper()} has no army.", "Choose one, or paste its code.")
        sides.append(texts)
        handicaps.append(handicap_in(ask, f"{side}_handicap"))
    return SavedGame(new_id(), sides, handicaps)


def _pairs(game: SavedGame) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for side, codes, handicap in zip(SIDES, game.sides, game.handicaps, strict=True):
        pairs |= {f"{side}{n}": code for n, code in enumerate(codes, 1)}
        pairs |= {f"{side}_handicap": str(handicap)} if handicap else {}
    return pairs
