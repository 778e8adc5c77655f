"""Choosing a nation, and opening, printing, sharing and downloading an army."""

from dataclasses import replace

from gboh.core.checking import changes
from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.files.army_input import is_pack, is_shared, read_any_army, text_of
from gboh.files.army_text import army_text
from gboh.in_force.fingerprints import is_1996
from gboh.in_force.terms import Terms
from gboh.reports.provenance import CREDIT, basis_of, rules_title
from gboh.reports.roster import roster
from gboh.reports.roster_files import roster_as, sheet_values
from gboh.rules.army import Army
from gboh.search.clock import Clock
from gboh.web import backup, my_armies, own_game
from gboh.web.army_links import address, army_in, pairs_of, size_problem, under_its_own
from gboh.web.exchange import PAGE_SECONDS, Answer, Ask, File
from gboh.web.wording import WORDING
from gboh.words import slug


def nations(ask: Ask) -> Answer:
    found, warnings = ask.setup.nations()
    rules, rows = ask.setup.rules, []
    for terms in (Terms(nation, rules) for nation in found):
        rows.append((terms, basis_of(terms.nation), address(Army(terms.nation), ask), size_problem(terms)))
    errors = [*(note.message(WORDING) for note in warnings), *own_game.problems(ask)]
    game = "" if is_1996(rules) else rules_title(rules)
    return Answer("Choose a nation", ask.render("nations", nations=rows, errors=errors, game=game, credit=CREDIT), "/")


def open_army(ask: Ask) -> Answer:
    if ask.file and ask.browser and backup.is_backup(ask.file):
        return my_armies.armies(replace(ask, path="/armies", params={"do": "restore"}))
    name, text = (
        (ask.file.name, text_of(ask.file.data, ask.file.name)) if ask.file else ("", ask.params.get("code", ""))
    )
    if is_pack(text):
        from gboh.web.club_pages import offering

        return offering(text, name, ask)
    army = read_any_army(text, name, ask.host.setup.lists) if ask.file else pasted(text, ask)
    if army.saved and not army.nation.shipped:  # The server's own list of that id counts, as it is today.
        army = replace(army, saved=replace(army.saved, own_list=""))
    army, ask = under_its_own(army, ask)
    if lines := [note.message(WORDING) for note in changes(army, ask.setup.rules)]:
        title = "Changed since this army was saved"
        return Answer(title, ask.render("message", title=title, lines=lines, onward=address(army, ask)))
    return Answer(address=address(army, ask), onward=True)


def pasted(text: str, ask: Ask) -> Army:
    if not text.strip():
        raise InputError("Choose an army file first, or paste a code.")
    if not is_shared(text):
        raise InputError("This is no army code or link.", "A code begins with gboh1- and has no spaces.")
    return read_any_army(text, "", ask.host.setup.lists)


def roster_page(ask: Ask) -> Answer:
    sheet = roster(judged(ask)[0], WORDING)
    return _about_the_army(ask, "roster", f"{sheet.title}: roster", **sheet_values(sheet))


def share(ask: Ask) -> Answer:
    sheet = roster(judged(ask)[0], WORDING)
    return _about_the_army(ask, "share", f"{sheet.title}: share", roster=sheet, link=ask.link_to(sheet.code))


def download(ask: Ask) -> Answer:
    verdict, format_ = judged(ask)[0], ask.path.rpartition("/")[2]
    army = verdict.army
    if format_ == "toml":
        data = army_text(army, verdict.terms.rules).encode()
    else:
        data = roster_as(roster(verdict, WORDING), f".{format_}")
    return Answer(download=File(f"{slug(army.name)[:60] or slug(army.nation.id) or 'army'}.{format_}", data))


def judged(ask: Ask) -> tuple[Verdict, dict[str, str]]:
    """The army in the address, and its pairs."""
    army, ask = army_in(ask.params, ask)
    return check(army, ask.setup.rules, Clock(PAGE_SECONDS)), pairs_of(army, ask)


def _about_the_army(ask: Ask, template: str, title: str, **values: object) -> Answer:
    """The tab goes on working on the same saved army."""
    army, ask = army_in(ask.params, ask)
    html = ask.render(template, state=pairs_of(army, ask), **values)
    return Answer(title, html, address(army, ask, ask.path), tab=dict(ask.browser.tab) if ask.browser else {})
