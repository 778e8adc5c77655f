"""The player's own game as a whole: choosing a format, seeing its prices, and passing it on as a pack."""

from gboh import shipped
from gboh.core import club as core
from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.event.messages import parse_invitation
from gboh.files.packs import Pack, pack_code, pack_fields, pack_text, read_pack
from gboh.files.rules_text import rules_text
from gboh.files.text import decode
from gboh.reports.corrections import corrections
from gboh.reports.provenance import all_changes, rules_title
from gboh.web import live_forms, own_game, storage
from gboh.web.documents import document_answer
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.web.storage import EARLIER, RULES
from gboh.web.wording import WORDING
from gboh.words import slug

SECONDS_A_NATION = 1.0
CLUB = "/club"


def club(ask: Ask) -> Answer:
    browser, setup = ask.need_browser(), ask.setup
    if ask.action[0]:
        return _act(ask, browser)
    values = {
        "formats": [(name, one, one.rules == setup.rules) for name, one in shipped.formats().items()],
        "is_changed": bool(storage.game_entries(browser.stored)),
        "earlier": [
            (
                id_,
                one.title,
                storage.day(one.changed),
                described(own_game.pack_of(one.entries, ask.host.setup), ask.host.setup),
            )
            for id_, one in own_game.earlier_games(browser.stored)
        ],
        "problems": own_game.problems(ask),
    }
    return live_forms.shown(
        ask, "club/hub", "Your club's game", CLUB, game=described(core.pack(setup), setup), **values
    )


def _act(ask: Ask, browser: Browser) -> Answer:
    (action, target), entries = ask.action, storage.game_entries(browser.stored)
    earlier = dict(own_game.earlier_games(browser.stored))
    if action == "undo":
        return live_forms.undone(browser, CLUB)
    if action == "format" and target in shipped.formats():
        entries.pop(RULES, None)
        entries |= own_game.rules_entry(shipped.formats()[target].rules, ask.host.setup)
        return live_forms.saved(browser, CLUB, own_game.replacing(entries, ask, browser))
    if action == "standard":
        return live_forms.saved(browser, CLUB, own_game.replacing({}, ask, browser))
    if action in ("restore", "forget") and target in earlier:
        writes = own_game.replacing(earlier[target].entries, ask, browser) if action == "restore" else {}
        return live_forms.saved(browser, CLUB, writes | {EARLIER + target: None})
    return live_forms.saved(browser, CLUB, {}, said="That is no longer here.")


def prices(ask: Ask) -> Answer:
    return document_answer(ask, core.prices(ask.setup.nations()[0], ask.setup, SECONDS_A_NATION), {}, "club/prices")


def share(ask: Ask) -> Answer:
    pack = core.pack(ask.setup)
    if "download" in ask.params:
        return Answer(download=File(f"{slug(pack.rules.name)[:60] or 'club'}-pack.toml", pack_text(pack).encode()))
    try:
        code, problem = pack_code(pack), ""
    except InputError as error:
        code, problem = "", error.message(WORDING)
    html = ask.render("club/pack", game=described(pack, ask.setup), code=code, link=ask.link_to(code), problem=problem)
    return Answer("Share your club's game", html, "/pack")


def offering(text: str, name: str, ask: Ask) -> Answer:
    """The way to the page that shows a pack. Until he accepts it, only this tab knows of it."""
    ask.need_browser()
    file = pack_fields(text, name)
    if "event" in file:
        parse_invitation(text, name, ask.setup.formula)
        return Answer(address="/invitation", onward=True, tab={"invitation": text})
    pack = read_pack(file, ask.setup.formula)
    return Answer(address="/offer", onward=True, tab={"offer": own_game.entries_of(pack, ask.host.setup)})


def offer(ask: Ask) -> Answer:
    browser, host = ask.need_browser(), ask.host.setup
    if ask.action[0] == "open":
        if not ask.file and not ask.params.get("code", "").strip():
            raise InputError("Choose a pack's file first, or paste its link.")
        if ask.file:
            return offering(decode(ask.file.data, ask.file.name), ask.file.name, ask)
        return offering(ask.params["code"], "", ask)
    if "offer" not in browser.tab:
        return Answer(address=CLUB, onward=True)
    entries = browser.tab["offer"]
    writes = own_game.replacing(entries, ask, browser)
    if ask.action[0] == "accept":
        return live_forms.saved(browser, CLUB, writes, said="The pack is now your game.")
    html = ask.render(
        "club/offer",
        game=described(own_game.pack_of(entries, host), host),
        is_in_force=entries == storage.game_entries(browser.stored),
        sets_aside=any(key.startswith(EARLIER) for key in writes),
    )
    return Answer("A club pack", html, "/offer", tab={"offer": entries})


def described(pack: Pack, setup: Setup) -> dict[str, object]:
    lists = [(own, ours and corrections(own, ours)) for own in pack.lists for ours in [setup.lists.shipped(own.id)]]
    changes = all_changes(pack.rules)
    return {"rules": rules_title(pack.rules), "changes": changes, "text": rules_text(pack.rules), "lists": lists}
