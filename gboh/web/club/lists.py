"""All the lists, and starting one: blank, as a copy, or from a spreadsheet or a list file.

A new list stands beside the others, under an id of its own. Only the player's word puts it in another's place.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from urllib.parse import parse_qsl, urlencode

from gboh.armies.lists import (
    ImportRequest,
    as_replacement,
    contents,
    has_same_name,
    import_list,
    list_named_like,
    list_with_same_name,
    mark_edits_of_ours,
    new_list,
)
from gboh.armies.setup import Setup
from gboh.documents.catalog import list_id
from gboh.documents.fields import FormFields
from gboh.documents.list_file import parse_nation
from gboh.documents.list_ids import fresh_id, is_made, with_fresh_ids
from gboh.documents.packs import id_problem
from gboh.documents.stored import ARMY, AUTHOR, SavedAuthor, Stored
from gboh.documents.text import USUAL, reading_of
from gboh.errors import InputError, Way
from gboh.in_force.facts import list_changes
from gboh.rules.nation import FREE, PLAIN, Look, Nation, farthest
from gboh.sheets.provenance import basis_of
from gboh.web import player_setup
from gboh.web.exchange import WORDING, Answer, Ask, File, Tab
from gboh.web.store import edits, live_forms
from gboh.web.store.edits import StorageEdit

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
LISTS = "/lists"


def lists(ask: Ask) -> Answer:
    browser, (action, target) = ask.browser, ask.action
    entries = player_setup.setup_entries(browser.stored)
    if action == "remove":
        entries.pop(player_setup.list_key(target), None)
        edit = live_forms.setup_replacement(entries, ask, ask.path, "Removed")._replace(is_deletion=True)
        return edits.store_and_go(
            browser, edit, ask.path, "It is removed. Armies that were built with it keep their copy."
        )
    if action == "new":
        origin = ask.params.get("from")
        return start_list(ask.params.get("name", ""), ask.setup.lists.by_id(origin) if origin else None, ask)
    if action == "import":
        if ask.file is None:
            raise InputError("Choose a file first.")
        return importing(ask.file, ask)
    if "like" in ask.params and (waiting := player_setup.pack_of(browser.tab.offer or {}, ask.host.setup).lists):
        return _ask_whether_to_replace(waiting[0], ask)
    nations = sorted(ask.setup.lists.readable()[0], key=lambda nation: (nation.shipped, nation.own_name))
    rows = [(one, basis_of(one), editor_address(one), player_setup.list_key(one.id) in entries) for one in nations]
    html = ask.render("club/lists", nations=rows, encodings=ENCODINGS, author=player_setup.author(browser.stored))
    return Answer("Nation lists", html, ask.path)


def editor_address(nation: Nation) -> str:
    return f"/list?{urlencode({'id': nation.id})}"


def check_name(nation: Nation, setup: Setup) -> None:
    """Refuse a name by which a player could not tell this list from another."""
    if other := list_with_same_name(nation, setup):
        raise InputError(f"There is a list called {other.own_name} already.", "Choose another name.")


def start_list(name: str, origin: Nation | None, ask: Ask) -> Answer:
    if not name.strip():
        raise InputError("Give the new nation a name first.")
    nation = new_list(fresh_id(name), name, player_setup.author(ask.stored), origin)
    check_name(nation, ask.setup)
    return _store_and_open(_edit_that_adds(nation, ask), {}, ask)


def importing(file: File, ask: Ask) -> Answer:
    catalog, (nation, report, bare) = ask.setup.lists, _read(file, ask)
    if chosen := ask.params.get("corrects"):
        return _store_in_place_of(catalog.by_id(chosen), nation, report, bare, ask)
    like = list_with_same_name(replace(nation, id=""), ask.setup)
    ours = catalog.shipped(nation.id) if nation.corrects else None
    if ask.params.get("title", "").strip() or (ours and not has_same_name(nation, ours)):  # He has named it anew.
        nation = nation if like else _under_new_ids(nation, ask)
    else:
        like = like or (catalog.by_id(nation.id) if nation.id in catalog.ids else None)
        like = like or list_named_like(nation, ask.setup.lists_of_the_boxes())
    if like is None:
        return _store_as_new(_beside_the_others(nation, ask), report, ask)
    if nation.own_name == like.own_name and _is_same(*_before_and_after(nation, like, bare, ask.setup)):
        return _store_and_open(
            StorageEdit({}, editor_address(like)), report, ask, "The file has nothing that this list lacks."
        )
    waiting = player_setup.list_entry(nation, {})
    signing = {"author": author} if (author := _author(ask)) else {}
    address = f"{LISTS}?{urlencode({'like': like.id, 'bare': ' '.join(bare), **signing})}"
    return Answer(address=address, onward=True, tab=Tab(offer=waiting, report=report))


def _ask_whether_to_replace(nation: Nation, ask: Ask) -> Answer:
    """Ask whether an import replaces the list that it looks like. The import waits in the tab meanwhile."""
    setup, tab, like = ask.setup, ask.tab, ask.params["like"]
    old, bare = setup.lists.by_id(like) if like in setup.lists.ids else None, ask.params.get("bare", "").split()
    if ask.action[0] == "replace" and old:
        return _store_in_place_of(old, nation, tab.report, bare, ask)
    if ask.action[0] == "beside":
        name = FormFields({"name": ask.params.get("name", "")}).text("name")
        nation = _beside_the_others(replace(nation, own_name=name, shipped=False), ask)
        check_name(nation, setup)
        return _store_as_new(nation, tab.report, ask)
    names = (f"{nation.own_name} {number}" if number > 1 else nation.own_name for number in count(1))
    name = next(name for name in names if not list_with_same_name(replace(nation, id="", own_name=name), setup))
    changes = list_changes(*_before_and_after(nation, old, bare, setup)) if old else {}
    state = {key: ask.params[key] for key in ("like", "bare", "author") if key in ask.params}
    html = ask.render("club/list_choice", old=old, name=name, changes=list(changes.values()), state=state)
    return Answer("A new nation?", html, f"{LISTS}?{urlencode(state)}", tab=tab)


def _before_and_after(nation: Nation, old: Nation, bare: list[str], setup: Setup) -> tuple[Nation, Nation]:
    """A list, and the import as it would replace it. Of our list, it is the release that the import was made from."""
    new = as_replacement(nation, old, setup, bare)
    return (old.shipped and setup.lists.corrected_by(new)) or old, new


def _read(file: File, ask: Ask) -> tuple[Nation, Report, list[str]]:
    """The list in a file, its report, and the categories for which a sheet gives no cycle.

    The list has the id that the file claims for it, or '' if it is a sheet that gboh did not name.
    """
    bare: list[str] = []
    id_, encoding, setup = list_id(PurePath(file.name)), ask.params.get("encoding") or None, ask.setup
    given = {"name": FormFields({"name": title}).text("name")} if (title := ask.params.get("title", "").strip()) else {}
    if file.name.lower().endswith(".toml"):
        text = reading_of(file.data, file.name, [encoding] if encoding else USUAL, Way.NAME_ENCODING).text
        nation, sections = mark_edits_of_ours(parse_nation(text, file.name, id_, setup.formula), setup), {}
        nation = replace(nation, own_name=given.get("name", nation.own_name))
    else:
        sheets = [name.strip() for name in ask.params.get("sheets", "").split(",") if name.strip()]
        army = ask.params.get("army", "").strip() or None
        request = ImportRequest(id_ if is_made(id_) else "", sheets, army, given, encoding=encoding)
        nation, _, report, *_ = import_list({file.name: file.data}, request, setup, lint_seconds=0)
        nation, sections = with_fresh_ids(nation, report.made_ids), report.sections(WORDING)
        bare = report.without_cycle
    return replace(nation, author=_author(ask) or nation.author or player_setup.author(ask.stored)), sections, bare


def _author(ask: Ask) -> str:
    return FormFields({"author": ask.params.get("author", "")}).text("author", "")


def _beside_the_others(nation: Nation, ask: Ask) -> Nation:
    """Make an imported list a nation of its own. It gets new ids if this browser has ever had a list with its id."""
    is_taken = nation.corrects or id_problem(nation.id) or nation.id in _ids_used(ask)
    return _under_new_ids(nation, ask) if is_taken else nation


def _under_new_ids(nation: Nation, ask: Ask) -> Nation:
    look = Look() if ask.setup.lists.shipped(nation.id) else nation.look
    return with_fresh_ids(replace(nation, id=fresh_id(nation.own_name), corrects=False, look=look), nation.pieces)


def _ids_used(ask: Ask) -> Collection[str]:
    """The ids of the lists here and in the bin, and of those that his armies were built from."""
    ids = set(ask.setup.lists.ids)
    binned = ({key: text for key, text in step.before.items() if text} for step in edits.in_bin(ask.stored).values())
    for entries in (ask.stored, *binned):
        ids |= {nation.id for nation in player_setup.pack_of(entries, ask.host.setup).lists} | nations_of_armies(
            entries
        )
    return ids


def nations_of_armies(entries: Stored) -> set[str]:
    armies = (ARMY.read(entries, id_) for id_ in ARMY.ids(entries))
    return {dict(parse_qsl(army.link)).get("nation", "") for army in armies if army}


def _is_same(one: Nation, other: Nation) -> bool:
    marked = replace(one, author=other.author, corrects=other.corrects, shipped=other.shipped, frozen=other.frozen)
    return marked == other


def _edit_that_adds(nation: Nation, ask: Ask) -> StorageEdit:
    """The change that stores a new list, in a colour that no other has."""
    taken = {PLAIN, *(one.look.colour for one in ask.setup.lists.readable()[0])}
    if nation.look.colour in taken:
        nation = replace(nation, look=replace(nation.look, colour=farthest(FREE, taken)))
    return StorageEdit({**player_setup.list_entry(nation, ask.stored)}, editor_address(nation))


def _store_as_new(nation: Nation, report: Report, ask: Ask) -> Answer:
    return _store_and_open(
        _edit_that_adds(nation, ask), report, ask, f"Imported {nation.own_name}: {contents(nation)}."
    )


def _store_in_place_of(old: Nation, nation: Nation, report: Report, bare: list[str], ask: Ask) -> Answer:
    nation = as_replacement(nation, old, ask.setup, bare)
    entries = player_setup.setup_entries(ask.stored) | player_setup.list_entry(nation, ask.stored)
    edit = live_forms.setup_replacement(entries, ask, editor_address(nation), "Replaced by an import")
    place = "It replaces your list." if edit.loss else f"It stands in for {old.own_name}."
    return _store_and_open(edit, report, ask, f"Imported {contents(nation)}. {place}")


def _store_and_open(edit: StorageEdit, report: Report, ask: Ask, *said: str) -> Answer:
    """Store a list and open it. The author's name that came with it is kept, to sign the player's later changes."""
    signing = AUTHOR.entry(SavedAuthor(author)) if (author := _author(ask)) else None
    answer = edits.store_and_go(ask.browser, edit._replace(also=signing), edit.page, *said)
    return replace(answer, same_step=False, tab=Tab(report=report))
