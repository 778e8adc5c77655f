"""The player's own setup as a whole: choosing a format, comparing its nations and prices, and passing it on."""

from functools import lru_cache

from gboh.armies import shipped
from gboh.armies.lists import club_pack
from gboh.armies.setup import Setup
from gboh.documents.packs import Pack, pack_code, pack_text, parse_pack
from gboh.documents.rules_file import rules_text
from gboh.documents.stored import RULES
from gboh.documents.text import decode
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event.messages import parse_invitation
from gboh.in_force.facts import list_changes
from gboh.in_force.terms import Terms
from gboh.search.clock import Clock
from gboh.sheets import comparison
from gboh.sheets.comparison import Profile, comparison_sheet
from gboh.sheets.prices import audit as audited
from gboh.sheets.prices import audit_sheet, price_sheet
from gboh.sheets.provenance import all_changes, rules_title
from gboh.sheets.render.sheet import Text
from gboh.web import player_setup
from gboh.web.exchange import WORDING, Answer, Ask, Browser, Tab, sheet_answer, titled
from gboh.web.store import edits, live_forms
from gboh.words import listed

SECONDS_A_NATION = 1.0
CLUB = "/club"
SECONDS_A_PROFILE = 15.0


def club(ask: Ask) -> Answer:
    browser, setup = ask.browser, ask.setup
    if ask.action[0]:
        return _act(ask, browser)
    values = {
        "formats": [(name, one, one.rules == setup.rules) for name, one in shipped.formats().items()],
        "is_changed": bool(player_setup.setup_entries(browser.stored)),
        "in_bin": len(edits.in_bin(browser.stored)),
        "problems": player_setup.problems(ask.stored, ask.host.setup),
    }
    return live_forms.page_with_undo(
        ask, "club/hub", "Your club's game", CLUB, pack=described(club_pack(setup), setup), **values
    )


def _act(ask: Ask, browser: Browser) -> Answer:
    (action, target), entries = ask.action, player_setup.setup_entries(browser.stored)
    if action == "undo":
        return edits.undo_last_step(browser, CLUB)
    if action == "standard":
        edit = live_forms.setup_replacement({}, ask, CLUB, "Set aside for the standard game")
        return edits.store_and_go(browser, edit, CLUB, "You now play the standard game.")
    if action != "format" or target not in shipped.formats():
        raise InputError("There is no such format.")
    entries.pop(RULES.key, None)
    entries |= player_setup.rules_entry(shipped.formats()[target].rules, ask.host.setup)
    edit = live_forms.setup_replacement(entries, ask, CLUB, "Set aside for a format")
    return edits.store_and_go(browser, edit, CLUB, *(["That format replaces your house rules."] if edit.loss else []))


def prices(ask: Ask) -> Answer:
    return sheet_answer(ask, price_sheet(ask.setup.nations()[0], ask.setup.rules, SECONDS_A_NATION), {}, "club/prices")


def share(ask: Ask) -> Answer:
    pack = club_pack(ask.setup)
    if "download" in ask.params:
        return Answer(download=titled(pack.rules.name, "-pack.toml", pack_text(pack).encode(), "club"))
    try:
        code, problem = pack_code(pack), ""
    except InputError as error:
        code, problem = "", error.message(WORDING)
    html = ask.render("club/pack", pack=described(pack, ask.setup), code=code, link=ask.link_to(code), problem=problem)
    return Answer("Share your club's game", html, "/pack")


def offering(text: str, name: str, ask: Ask) -> Answer:
    """Go to the page that offers a pack or an invitation. Only this tab knows of it until the player accepts it."""
    if parse_invitation(text, name, ask.setup.formula):
        return Answer(address="/invitation", onward=True, tab=Tab(invitation=text))
    pack = parse_pack(text, name, ask.setup.formula)
    entries = player_setup.entries_of(pack, ask.host.setup)
    offered, his = (player_setup.packs_in(one, ask.host.setup) for one in (entries, ask.stored))
    # The same rules or list may be packed into other letters.
    entries |= {key: ask.stored[key] for key, part in offered.items() if his.get(key) == part}
    return Answer(address="/offer", onward=True, tab=Tab(offer=entries))


def offer(ask: Ask) -> Answer:
    browser, host = ask.browser, ask.host.setup
    if ask.action[0] == "open":
        if not ask.file and not ask.params.get("code", "").strip():
            raise InputError("Choose a pack's file first, or paste its link.")
        if ask.file:
            return offering(decode(ask.file.data, ask.file.name), ask.file.name, ask)
        return offering(ask.params["code"], "", ask)
    if (entries := browser.tab.offer) is None:
        return Answer(address=CLUB, onward=True)
    pack, his = player_setup.pack_of(entries, host), player_setup.setup_entries(browser.stored)
    player_setup.check_fits(pack, his)
    edit = live_forms.setup_replacement(his | entries, ask, CLUB, "Set aside for a pack")
    if ask.action[0] == "accept":
        return edits.store_and_go(browser, edit, CLUB, "The pack is now in force.")
    replaced = {key: text for key, text in his.items() if edit.loss and key in edit.writes}
    lists = [f"your list {one.own_name}" for one in player_setup.pack_of(replaced, host).lists]
    html = ask.render(
        "club/offer",
        pack=described(pack, ask.setup),
        is_in_force=not edit.writes,
        replaced=listed(["your house rules"] * (RULES.key in replaced) + lists) if replaced else "",
        keeps_rules=RULES.key in his.keys() - entries.keys(),
    )
    return Answer("A club pack", html, "/offer", tab=Tab(offer=entries))


def described(pack: Pack, setup: Setup) -> dict[str, object]:
    lists = [(own, ours and list_changes(ours, own)) for own in pack.lists for ours in [setup.lists.corrected_by(own)]]
    changes = all_changes(pack.rules, [*pack.lists, *setup.lists.readable()[0]])
    return {"rules": rules_title(pack.rules), "changes": changes, "text": rules_text(pack.rules), "lists": lists}


def compare(ask: Ask) -> Answer:
    profiles, left_out = [], []
    for nation in ask.setup.nations()[0]:
        try:
            profiles.append(profile(Terms(nation, ask.setup.rules)))
        except GbohError as error:
            left_out.append(Text(f"{nation.name} is left out. {error.message(WORDING)}", "bad"))
    if not profiles:
        raise ImpossibleError("No nation can field an army under your rules.", "Prices, under Club, says why.")
    sheet = comparison_sheet(comparison.comparison(profiles))
    sheet.blocks[:0] = left_out
    return sheet_answer(ask, sheet, {}, "document")


def audit(ask: Ask) -> Answer:
    found = audited(ask.setup.nations()[0], ask.setup)
    return sheet_answer(ask, audit_sheet(found), {}, "document", back="/club", back_to="Club")


@lru_cache(maxsize=64)
def profile(terms: Terms) -> Profile:
    """A nation's profile, without extremes that need a search, since that would take a browser too long."""
    return comparison.profile(terms, {}, Clock(SECONDS_A_PROFILE), extremes=False)
