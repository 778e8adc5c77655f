"""Printing, sharing and downloading an army."""

from urllib.parse import urlsplit

from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.notation.army_file import army_text
from gboh.notation.fields import typed_value
from gboh.notation.links import as_query
from gboh.render.qr import qr_svg
from gboh.reports.roster import Roster, roster
from gboh.reports.roster_files import roster_as, sheet_values
from gboh.rules.rout import MOST_HANDICAP
from gboh.search.clock import Clock
from gboh.web.army_links import army_in, pairs_of
from gboh.web.exchange import LOCAL_NAMES, PAGE_SECONDS, Answer, Ask, titled
from gboh.web.wording import WORDING
from gboh.words import slug


def roster_page(ask: Ask) -> Answer:
    sheet, state = _roster(ask)
    return _about_the_army(ask, "roster", f"{sheet.title}: roster", state, **sheet_values(sheet))


def share(ask: Ask) -> Answer:
    verdict, state = judged(ask)
    sheet = roster(verdict, WORDING)
    link = ask.link_to(sheet.code)
    # A link to this very computer leads nowhere on another phone, which can still paste the code.
    scans_as_link = bool(link) and urlsplit(link).hostname not in LOCAL_NAMES
    values = {"link": link, "scans_as_link": scans_as_link, "qr": qr_svg(link if scans_as_link else sheet.code)}
    return _about_the_army(ask, "share", f"{sheet.title}: share", state, roster=sheet, **values)


def download(ask: Ask) -> Answer:
    sheet, format_ = _roster(ask)[0], ask.path.rpartition("/")[2]
    army, rules = sheet.verdict.army, sheet.verdict.terms.rules
    data = army_text(army, rules).encode() if format_ == "toml" else roster_as(sheet, f".{format_}")
    return Answer(download=titled(army.name if slug(army.name) else army.nation.id, f".{format_}", data, "army"))


def judged(ask: Ask) -> tuple[Verdict, dict[str, str]]:
    """The verdict on the army in the address, and the pairs of its link."""
    army, setup = army_in(ask.params, ask)
    return check(army, setup.rules, Clock(PAGE_SECONDS)), pairs_of(army, setup.rules, ask)


def handicap_in(ask: Ask, key: str) -> int:
    handicap = typed_value(ask.params.get(key, "").strip() or "0")
    if not isinstance(handicap, int) or not 0 <= handicap <= MOST_HANDICAP:
        raise InputError(f"A handicap is a whole number from 0 to {MOST_HANDICAP}.")
    return handicap


def _roster(ask: Ask) -> tuple[Roster, dict[str, str]]:
    (verdict, state), handicap = judged(ask), handicap_in(ask, "handicap")
    purchase_order = ask.params.get("purchases") != "0"
    state |= {"handicap": str(handicap)} if handicap else {}
    state |= {} if purchase_order else {"purchases": "0"}
    return roster(verdict, WORDING, handicap, purchase_order), state


def _about_the_army(ask: Ask, template: str, title: str, state: dict[str, str], **values: object) -> Answer:
    """A page about the army, on which the tab goes on working on the same saved one."""
    html = ask.render(template, state=state, **values)
    return Answer(title, html, f"{ask.path}?{as_query(state)}", tab=ask.tab)
