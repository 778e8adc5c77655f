"""All the lists, and bringing one in from a spreadsheet or a list file."""

from dataclasses import replace
from pathlib import PurePath
from urllib.parse import urlencode

from gboh.core import lists as core
from gboh.errors import InputError
from gboh.notation.list_edits import as_correction
from gboh.notation.nation_file import parse_nation
from gboh.notation.packs import id_problem
from gboh.notation.text import USUAL, reading_of
from gboh.remedies import Way
from gboh.reports.provenance import basis_of
from gboh.rules.look import Look
from gboh.rules.nation import Nation
from gboh.web import keeping, live_forms, player_setup
from gboh.web.exchange import Answer, Ask, File, Tab
from gboh.web.wording import WORDING
from gboh.words import one_line, slug

Report = dict[str, list[str]]  # lines under their headings
# The app has only the codecs that packing/pack_python.py names.
ENCODINGS = {
    "mac-roman": "Old Mac",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp1253": "Windows, Greek",
    "cp1254": "Windows, Turkish",
    "cp850": "MS-DOS, Western European",
    "cp437": "MS-DOS, American",
    "utf-8": "Unicode",
}


def lists(ask: Ask) -> Answer:
    browser, (action, target) = ask.need_browser(), ask.action
    entries = player_setup.setup_entries(browser.stored)
    if action == "remove":
        entries.pop(player_setup.list_key(target), None)
        edit = live_forms.replacing(entries, ask, ask.path, "Removed", is_part=True)._replace(is_deletion=True)
        return keeping.done(browser, edit, ask.path, "It is removed. Armies that were built with it keep their copy.")
    if action == "import":
        if ask.file is None:
            raise InputError("Choose a file first.")
        return importing(ask.file, ask)
    nations = sorted(ask.setup.lists.readable()[0], key=lambda nation: nation.shipped)
    rows = [(one, basis_of(one), editor_of(one), player_setup.list_key(one.id) in entries) for one in nations]
    return Answer("Nation lists", ask.render("club/lists", nations=rows, encodings=ENCODINGS), ask.path)


def editor_of(nation: Nation) -> str:
    return f"/list?{urlencode({'id': nation.id})}"


def importing(file: File, ask: Ask) -> Answer:
    browser, (nation, report) = ask.need_browser(), _read(file, ask)
    if id_problem(nation.id):  # Its file or its sheet is called con, or the like.
        nation = replace(nation, id=f"own-{slug(nation.id)[:60]}", corrects=False)
    nation = replace(nation, author=one_line(ask.params.get("author", ""))[:100] or nation.author)
    if old := _replaced(nation, ask):
        nation = _standing_in(nation, old, ask)
        said = (
            f"It stands in for {old.own_name}. If it is another nation, press Undo, and rename the file and its sheet."
        )
        report = {"Imported": [said], **report}
    entries = player_setup.setup_entries(browser.stored) | player_setup.list_entry(nation, browser.stored)
    edit = live_forms.replacing(entries, ask, editor_of(nation), "Replaced by an import", is_part=True)
    answer = keeping.done(browser, edit, edit.page, *(["It replaces your list."] if edit.loss else []))
    return replace(answer, same_step=False, tab=Tab(report=report))


def _read(file: File, ask: Ask) -> tuple[Nation, Report]:
    id_ = slug(PurePath(file.name).stem)[:60] or "own"
    encoding = ask.params.get("encoding") or None
    if file.name.lower().endswith(".toml"):
        text = reading_of(file.data, file.name, [encoding] if encoding else USUAL, Way.NAME_ENCODING).text
        return parse_nation(text, file.name, id_, ask.setup.formula), {}
    sheets = [name.strip() for name in ask.params.get("sheets", "").split(",") if name.strip()]
    request = core.ImportRequest(id_, sheets, ask.params.get("army", "").strip() or None, encoding=encoding)
    nation, _, report, *_ = core.import_list({file.name: file.data}, request, ask.setup, lint_seconds=0)
    return nation, report.sections(WORDING)


def _replaced(nation: Nation, ask: Ask) -> Nation | None:
    """The list that an import replaces: the one that he chose, or else its namesake."""
    catalog, chosen = ask.setup.lists, ask.params.get("corrects") or (nation.corrects and nation.id)
    if chosen and (chosen in catalog.ids or not nation.corrects):
        return catalog.by_id(chosen)
    return core.namesake(nation, catalog.readable()[0]) or (
        catalog.by_id(nation.id) if nation.id in catalog.ids else None
    )


def _standing_in(nation: Nation, old: Nation, ask: Ask) -> Nation:
    """An imported list in the place of an old one, whose limits, command rules and look stay if the sheet is bare."""
    if nation.own_name != old.own_name:
        nation = replace(nation, roman=old.roman, game=old.game, limits=nation.limits or old.limits)
    nation = replace(nation, look=old.look) if nation.look == Look() else nation
    nation, ours = replace(nation, id=old.id, own_name=old.own_name, corrects=False), ask.setup.lists.shipped(old.id)
    return as_correction(nation, ours) if ours else nation
