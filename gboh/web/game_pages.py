"""Two sides at the table: choosing them, their match sheet, and the game under way."""

from gboh.core import table
from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.files.army_code import to_code
from gboh.reports.match_sheet import Side, different_games
from gboh.reports.roster import LOSS_REMINDER
from gboh.search.clock import Clock
from gboh.web import storage
from gboh.web.army_links import address, army_in, under_its_own
from gboh.web.army_pages import pasted
from gboh.web.documents import document_answer
from gboh.web.exchange import PAGE_SECONDS, Answer, Ask
from gboh.web.my_armies import cards
from gboh.web.storage import GAME, LOSSES, SavedGame

SIDES = ("a", "b")
MOST_ARMIES = 3  # on a side
MOST_HANDICAP = 30


def match(ask: Ask) -> Answer:
    """The sheet for the armies in the address, or the form that chooses them."""
    if not any(key in ask.params for key in ("a1", "a1_code", "b1", "b1_code")):
        return _form(ask, "/match")
    game = _chosen(ask)
    sheet, _ = table.match(_sides(game, ask), ask.setup)
    current = storage.read_game(ask.stored.get(GAME))
    is_current = bool(current and _pairs(current) == _pairs(game))
    return document_answer(ask, sheet, _pairs(game), "match", under_way=_has_losses(ask), is_current=is_current)


def play(ask: Ask) -> Answer:
    browser = ask.need_browser()
    game = storage.read_game(browser.stored.get(GAME))
    if browser.acting and ask.params.get("do") == "start":
        new = _chosen(ask)
        _sides(new, ask)  # Refuse it before the old game is given up.
        writes = {GAME: storage.entry(new), **({LOSSES + game.id: None} if game else {})}
        return Answer(address="/play", onward=True, writes=dict(writes))
    if game is None:
        return _form(ask, "/play")
    sides = _sides(game, ask)
    values = {"game": game.id, "state": _pairs(game), "reminder": LOSS_REMINDER, "warnings": different_games(sides)}
    html = ask.render("play", sides=sides, **values)
    return Answer("Play", html, "/play")


def armies_of_match(ask: Ask) -> tuple[list[list[Verdict]], dict[str, str]]:
    """Each side's armies in the address, and the address's pairs."""
    game = _chosen(ask)
    return _verdicts(game, ask), _pairs(game)


def _form(ask: Ask, path: str) -> Answer:
    """An army in the address is the first choice for side A. The latest legal armies come next."""
    options, ready = dict[str, str](), []
    given, under = army_in(ask.params, ask) if "nation" in ask.params else (None, ask)
    saved = [card.verdict for card in cards(ask, ask.browser) if card.verdict] if ask.browser else []
    for verdict in [*([check(given, under.setup.rules, Clock(PAGE_SECONDS))] if given else []), *saved]:
        army = verdict.army
        size = f"{verdict.terms.size:,} points" if verdict.terms.size else ""
        label = " · ".join(filter(None, [army.player, army.name, army.nation.name, verdict.terms.rules.name, size]))
        state = f"routs at {verdict.rout.routs_at}" if verdict.legal and verdict.rout else verdict.status
        code = to_code(army, verdict.terms.rules)
        if code not in options and (verdict.legal or (given and not options)):
            ready.append(code)
        options[code] = f"{label} ({state})"
    values = {"most_armies": MOST_ARMIES, "most_handicap": MOST_HANDICAP, "under_way": _has_losses(ask)}
    html = ask.render("sides", options=options, chosen=dict(zip(SIDES, ready, strict=False)), sides=SIDES, **values)
    return Answer("Set up a game", html, address(given, under, path) if given else path)


def _chosen(ask: Ask) -> SavedGame:
    """A pasted code counts before a saved army."""
    sides, handicaps = [], []
    for side in SIDES:
        keys = (f"{side}{n + 1}" for n in range(MOST_ARMIES))
        texts = [text for key in keys if (text := ask.params.get(f"{key}_code", "").strip() or ask.params.get(key))]
        if not texts:
            raise InputError(f"Side {side.upper()} has no army.", "Choose one, or paste its code.")
        sides.append(texts)
        handicap = ask.params.get(f"{side}_handicap", "").strip() or "0"
        if not handicap.isdecimal() or len(handicap) > 2 or int(handicap) > MOST_HANDICAP:
            raise InputError(f"A handicap is a whole number from 0 to {MOST_HANDICAP}.")
        handicaps.append(int(handicap))
    return SavedGame(storage.new_id(), sides, handicaps)


def _sides(game: SavedGame, ask: Ask) -> tuple[Side, Side]:
    first, second = ([(verdict, "") for verdict in side] for side in _verdicts(game, ask))
    return table.sides(first, second, (game.handicaps[0], game.handicaps[1]))


def _verdicts(game: SavedGame, ask: Ask) -> list[list[Verdict]]:
    return [[_judged(code, side, ask) for code in codes] for side, codes in zip(SIDES, game.sides, strict=True)]


def _judged(code: str, side: str, ask: Ask) -> Verdict:
    try:
        army, ask = under_its_own(pasted(code, ask), ask)
    except InputError as error:
        raise error.at(f"Side {side.upper()}") from None
    return check(army, ask.setup.rules, Clock(PAGE_SECONDS))


def _pairs(game: SavedGame) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for side, codes, handicap in zip(SIDES, game.sides, game.handicaps, strict=True):
        pairs |= {f"{side}{n}": code for n, code in enumerate(codes, 1)}
        pairs |= {f"{side}_handicap": str(handicap)} if handicap else {}
    return pairs


def _has_losses(ask: Ask) -> bool:
    """Whether a new game would give up one that has begun."""
    game = storage.read_game(ask.stored.get(GAME))
    return bool(game and storage.parsed(ask.stored.get(LOSSES + game.id)).get("lost"))
