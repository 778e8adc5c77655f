"""Printing, sharing and downloading an army, with its pull list and its stand-ins."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from gboh.armies.opening import need_its_rules
from gboh.documents.army_file import army_text
from gboh.documents.fields import typed_value
from gboh.documents.links import as_query
from gboh.documents.stored import ARMY, Writes
from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.search.clock import Clock
from gboh.sheets.roster.model import Roster, roster
from gboh.sheets.roster_files import roster_as, sheet_values
from gboh.sheets.table import cardboard
from gboh.sheets.table.cardboard import HALF_INCH, LARGEST_MM, SMALLEST_MM
from gboh.sheets.table.game import Seat, Seated, Side, in_the_app, side_of
from gboh.web.army_links import army_in, handicap_in, pairs_of
from gboh.web.exchange import LOCAL_NAMES, PAGE_SECONDS, WORDING, Answer, Ask, Tab, sheet_answer, titled
from gboh.web.owning import at_hand
from gboh.web.store.autosave import ArmyDraft, is_same_link, picks_digest
from gboh.web.store.edits import StorageEdit
from gboh.web.store.under_way import addressed_match, key_of, names_a_game
from gboh.words import slug

MOST_QR_BYTES = 1273


class StandInChoice(NamedTuple):
    label: str
    whole: tuple[int, ...]  # the sides of which it has every counter


def roster_page(ask: Ask) -> Answer:
    sheet, state, seated = _addressed_roster(ask)
    game, seat = seated or (None, None)
    values = {"game": game, "seat": seat, "tracking": game and in_the_app(game)}
    return _about_the_army(ask, "roster", f"{sheet.title}: roster", state, **values, **sheet_values(sheet))


def share(ask: Ask) -> Answer:
    verdict, state = addressed_verdict(ask)
    sheet = roster(verdict, WORDING)
    link = ask.link_to(sheet.code)
    # A link to this very computer leads nowhere on another phone, which can still paste the code.
    scans_as_link = bool(link) and urlsplit(link).hostname not in LOCAL_NAMES
    values = {"link": link, "scans_as_link": scans_as_link, "qr": qr_svg(link if scans_as_link else sheet.code)}
    writes, tab = _saving_unchanged(as_query(state), ask) if verdict.army.all_ids else ({}, ask.tab)
    values["is_new"] = any(key.startswith(ARMY.key) for key in writes)
    answer = _about_the_army(ask, "share", f"{sheet.title}: share", state, roster=sheet, **values)
    return replace(answer, writes=writes, tab=tab)


def download(ask: Ask) -> Answer:
    (sheet, _, seated), format_ = _addressed_roster(ask), ask.path.rpartition("/")[2]
    army, rules = sheet.verdict.army, sheet.verdict.terms.rules
    data = army_text(army, rules).encode() if format_ == "toml" else roster_as(sheet, f".{format_}", seated)
    names = [army.name if slug(army.name) else army.nation.id, *([seated[0].name_at(seated[1])] if seated else [])]
    return Answer(download=titled(" ".join(dict.fromkeys(names)), f".{format_}", data, "army"))


def pull(ask: Ask) -> Answer:
    sheet, state, seated = _addressed_roster(ask)
    sides = seated[0].sides if seated else ()
    return sheet_answer(ask, cardboard.pull_list(sheet.verdict, at_hand(ask), sides), state, "pull")


def stand_ins(ask: Ask) -> Answer:
    sides, state = _addressed_sides(ask)
    choices, size = _choices(sides), typed_value(ask.params.get("mm") or str(HALF_INCH))
    if isinstance(size, str) or not SMALLEST_MM <= size <= LARGEST_MM:
        raise InputError(f"A counter's height is a number from {SMALLEST_MM} to {LARGEST_MM} mm.")
    every = asked if (asked := ask.params.get("every", "")) in choices else "1"
    sheet = cardboard.stand_ins(sides, at_hand(ask), choices[every].whole, size)
    state |= {"mm": f"{size:g}", **({"every": every} if every else {})}
    return sheet_answer(ask, sheet, state, "stand_ins", choices=choices, **sheet.values)


def addressed_verdict(ask: Ask) -> tuple[Verdict, dict[str, str]]:
    """Judge the army in the address. Gives the pairs of its link too."""
    army, setup = army_in(ask.params, ask)
    need_its_rules(army)
    return check(army, setup.rules, Clock(PAGE_SECONDS)), pairs_of(army, setup.rules, ask)


def _addressed_roster(ask: Ask) -> tuple[Roster, dict[str, str], Seated | None]:
    """Make the roster of the army in the address, or of the army that `of` names in a game. Gives the pairs too."""
    purchase_order = ask.params.get("purchases") != "0"
    order = {} if purchase_order else {"purchases": "0"}
    if names_a_game(ask):
        match = addressed_match(ask)
        seat = next((seat for seat in match.game.seats if key_of(seat) == ask.params.get("of")), Seat(0, 0))
        sheet = match.game.roster_at(seat, WORDING, purchase_order)
        return sheet, match.pairs | {"of": key_of(seat)} | order, (match.game, seat)
    (verdict, state), handicap = addressed_verdict(ask), handicap_in(ask, "handicap")
    state |= {"handicap": str(handicap)} if handicap else {}
    return roster(verdict, WORDING, handicap, purchase_order), state | order, None


def _about_the_army(ask: Ask, template: str, title: str, state: dict[str, str], **values: object) -> Answer:
    """Show a page about the builder's army. The tab goes on working on the same saved army."""
    html = ask.render(template, state=state, **values)
    return Answer(title, html, f"{ask.path}?{as_query(state)}", tab=ask.tab)


def _saving_unchanged(link: str, ask: Ask) -> tuple[Writes, Tab]:
    """Save an army that is shared just as it came, as after a repair. An army that was changed is saved already."""
    if not ask.browser.acting:
        return {}, ask.tab
    draft, saved = ArmyDraft.of(ask.browser), (ARMY.read(ask.stored, id_) for id_ in ARMY.ids(ask.stored))
    if draft.saved or not draft.may_replace or any(one and is_same_link(one.link, link) for one in saved):
        return {}, ask.tab
    return draft.saving(StorageEdit(draft.entries(link, {}))), replace(draft.tab, seen=picks_digest(link))


def _choices(sides: Sequence[Side]) -> dict[str, StandInChoice]:
    choices = {"": StandInChoice("Those that you may lack", ())}
    if len(sides) == 1:
        return choices | {"1": StandInChoice("The whole army", (0,))}
    first, second = (StandInChoice(f"All of {side.name}", (n,)) for n, side in enumerate(sides))
    return choices | {"a": first, "1": second, "both": StandInChoice("Both sides", (0, 1))}


def _addressed_sides(ask: Ask) -> tuple[Sequence[Side], dict[str, str]]:
    """Find the army in the address, or the two sides of its game. Gives the pairs of that address too."""
    if "nation" in ask.params:
        verdict, state = addressed_verdict(ask)
        return [side_of([(verdict, "")])], state
    match = addressed_match(ask)
    return match.game.sides, match.pairs


def qr_svg(text: str) -> str:
    """Draw a text as a QR code, black on white in any theme. Returns '' if the text is too long."""
    if len(text.encode()) > MOST_QR_BYTES:
        return ""
    import segno

    return segno.make_qr(text, error="L").svg_inline(light="#fff", omitsize=True, svgclass="qr")
