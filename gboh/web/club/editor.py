"""One list as a table, with its prices and lint. The first change to a shipped list makes it a correction."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from gboh.core import lists as core
from gboh.core.setup import Setup
from gboh.engine.lint import oddities, playable
from gboh.engine.review import Review
from gboh.errors import InputError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.notation import classes, list_edits
from gboh.notation.catalog import Catalog
from gboh.notation.list_edits import Cell
from gboh.notation.nation_file import nation_text, parse_nation
from gboh.notation.packs import Pack
from gboh.notation.stored import AUTHOR, SavedAuthor, Writes
from gboh.reports.list_sheet import list_as
from gboh.reports.provenance import corrections
from gboh.rules.counters import TYPES, Category, Role, count_estimated, price_text
from gboh.rules.nation import CommandRules, Nation
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.web import live_forms, player_setup
from gboh.web.club.lists import editor_of
from gboh.web.exchange import PAGE_SECONDS, Answer, Ask, Browser, News, Tab, titled
from gboh.web.keeping import Edit
from gboh.web.live_forms import TEXT
from gboh.web.wording import WORDING

AUTHOR_BOX = "  author"
DOWNLOADS = ("xlsx", "toml")
_TABLES = ("", "limits", *Category)
_LOSING = {"remove": "Before a row was removed", "ours": "Before our row was used"}


def editor(ask: Ask) -> Answer:
    browser, setup, id_ = ask.need_browser(), ask.setup, ask.params.get("id", "")
    if id_ not in setup.lists.ids:
        return Answer(
            address="/lists", onward=True, news=ask.news if ask.news.said else News(["That list is not here."])
        )
    nation = setup.lists.by_id(id_)
    if ask.action[0]:
        return _act(ask, browser, nation)
    review, ours = _review(nation, ask.host.setup.lists, setup.rules), setup.lists.shipped(id_)
    remarks = review.remarks if review else oddities(nation)
    values = {
        "playable": review and playable(remarks),
        "remarks": [(remark.severity, remark.message(WORDING)) for remark in remarks],
        "can_fit": bool(review and review.fitted),
        "corrections": corrections(nation, ours) if ours else {},
        "our_ids": ours.pieces if ours else {},
        "author": player_setup.author(browser.stored),
        "estimates": count_estimated(nation.pieces.values()),
        "usual_limits": Terms(replace(nation, limits={})).limits,
        "text": nation_text(nation, setup.formula),
        "report": browser.tab.report,
        "choices": {"type": list(TYPES), "class": classes.CHOICES, "role": list(Role)}
        | {"game": {one: one.label for one in CommandRules}},
    }
    tools = {"categories": list(Category), "price_text": price_text, "commands_text": list_edits.commands_text}
    answer = live_forms.shown(ask, "club/editor", nation.name, editor_of(nation), nation=nation, **values, **tools)
    return replace(answer, tab=Tab(report=browser.tab.report))


def _act(ask: Ask, browser: Browser, nation: Nation) -> Answer:
    (action, target), setup, address = ask.action, ask.setup, editor_of(nation)
    if answer := live_forms.taken_back(ask, address):
        return answer

    ours, author = setup.lists.shipped(nation.id), player_setup.author(browser.stored)

    def apply(before: Nation, typed: Mapping[str, str]) -> Nation:
        if TEXT in typed:
            before = parse_nation(typed[TEXT], "The text", nation.id, setup.formula)
        if before.id != nation.id:
            raise InputError(f"This list stands for {nation.id}, and cannot correct another.")
        cells = {cell: text for name, text in typed.items() if (cell := _cell(name))}
        edited = list_edits.with_cells(before, cells, setup.formula, ours)
        player_setup.check_fits(Pack(lists=(edited,)), browser.stored)
        return edited

    typed = {name: text for name, text in ask.params.items() if name == TEXT or _cell(name)}
    after, errors = live_forms.applied(nation, typed, apply)
    if action == "download" and target in DOWNLOADS:
        return Answer(download=titled(nation.id, f".{target}", list_as(after, f".{target}", setup), "list"))
    if action == "add" and target in list(Category):
        after = list_edits.with_new_row(after, Category(target), setup.formula)
    elif action == "remove":
        after = list_edits.without_row(after, target, setup.formula)
    elif action == "ours" and ours and target in ours.pieces:
        after = list_edits.with_our_row(after, ours, target, setup.formula)
    elif action == "fit":
        after = core.lint(after, setup, Clock(PAGE_SECONDS), fit=True).nation
    writes: Writes = {}
    if after.author != nation.author or (AUTHOR_BOX in typed and AUTHOR_BOX not in errors):
        author, writes = after.author, AUTHOR.entry(SavedAuthor(after.author))
    if after != nation:
        writes |= _stored(after, author, ask)
    said = [f"Removed {nation.pieces[target].name}."] if action == "remove" and target in nation.pieces else []
    texts = (nation_text(one, setup.formula) for one in (nation, after))
    loss = live_forms.loss_in(writes, ask, live_forms.typed_over(*texts) if TEXT in typed else _LOSING.get(action, ""))
    said = said or (["That replaces what was there."] if loss else [])
    edit = Edit(writes, address, loss, list(typed) if action == "set" else [])
    return live_forms.saved(browser, edit, errors, *said)


def _stored(nation: Nation, author: str, ask: Ask) -> Writes:
    """The write that stores a list, signed by whoever changed it, or that removes it if it is ours again."""
    lists = ask.host.setup.lists
    if lists.shipped(nation.id) and lists.by_id(nation.id) == replace(nation, author="", corrects=False, shipped=True):
        return {player_setup.list_key(nation.id): None}
    signed = replace(nation, author=author, corrects=bool(lists.shipped(nation.id)), shipped=False)
    return {**player_setup.list_entry(signed, ask.stored)}


def _cell(name: str) -> Cell | None:
    """The cell that a box's name means. Spaces part its three parts, since no id has one."""
    parts = name.split(" ")
    is_cell = len(parts) == len(Cell._fields) and parts[0] in (list(Category) if parts[1] else _TABLES)
    return Cell(*parts) if is_cell and parts[2] not in ("id", "counters", *_TABLES[:2]) else None


@lru_cache(maxsize=8)
def _review(nation: Nation, lists: Catalog, rules: Rules) -> Review | None:
    try:
        return core.lint(nation, Setup(lists, rules), Clock(PAGE_SECONDS))
    except SearchLimitError:
        return None
