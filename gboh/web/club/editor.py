"""One list as a table, with its prices and what it still needs. A change to a shipped list makes a correction."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from gboh.armies.lists import lint
from gboh.armies.setup import Setup
from gboh.documents import list_edits
from gboh.documents.catalog import Catalog
from gboh.documents.list_edits import Cell
from gboh.documents.list_file import nation_text, parse_nation
from gboh.documents.list_ids import with_fresh_ids
from gboh.documents.packs import Pack
from gboh.documents.stored import AUTHOR, SavedAuthor, Writes
from gboh.engine.fit import all_counters
from gboh.engine.lint import Remark, Review, oddities, playable
from gboh.errors import InputError, SearchLimitError
from gboh.in_force import facts
from gboh.in_force.terms import Terms, dearest_staff
from gboh.rules.army import Army
from gboh.rules.counters import MISSILES, TROOPS, TYPES, Category, Role, count_estimated, group_name, price_text
from gboh.rules.fields import Field, Use
from gboh.rules.findings import Severity
from gboh.rules.nation import CommandRules, Nation, whole_staff
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.sheets.list_sheet import list_as
from gboh.web import army_links, player_setup
from gboh.web.club import list_changes
from gboh.web.club.lists import LISTS, check_name, editor_address, nations_of_armies, start_list
from gboh.web.exchange import PAGE_SECONDS, WORDING, Answer, Ask, Browser, News, Tab, titled
from gboh.web.store import edits, live_forms
from gboh.web.store.edits import StorageEdit
from gboh.web.store.live_forms import TEXT
from gboh.words import counts_text

AUTHOR_INPUT = "  author"
DOWNLOADS = ("xlsx", "toml")
_LOSING = {"remove": "Before {} was removed", "ours": "Before our row for {} was used"}
_NEW_COUNTER, _NEW_LEADER = (
    ("name", "type", "size", "tq", "missile", "max"),
    ("name", "role", "initiative", "range", "max"),
)
_NEW_TYPES = {
    category: {code: f"{code} {one.name}" for code, one in TYPES.items() if one.category is category}
    for category in TROOPS
}
_NEW_TYPES[Category.MOUNTED] |= {
    "HC cataphract": "HC cataphracts",
    "EL indian": "EL Indian elephants",
    "EL african": "EL African elephants",
}
_CHOICES = {
    "game": {one: one.label for one in CommandRules},
    "missile": MISSILES,
    "new": _NEW_TYPES,
    "new_role": {role: f"{role} {role.label}" for role in Role},
}


def editor(ask: Ask) -> Answer:
    browser, setup, id_ = ask.browser, ask.setup, ask.params.get("id", "")
    if id_ not in setup.lists.ids:
        return Answer(address=LISTS, onward=True, news=ask.news if ask.news.said else News(["That list is not here."]))
    nation = setup.lists.by_id(id_)
    if ask.action[0]:
        return _act(ask, browser, nation)
    review, ours = _review(nation, ask.host.setup.lists, setup.rules), setup.lists.corrected_by(nation)
    remarks, terms = review.remarks if review else oddities(nation), Terms(nation, setup.rules)
    usual, is_in_use = Terms(replace(nation, limits={})), _is_in_use(nation, ask)
    values = {
        "playable": review and playable(remarks),
        "steps": still_needed(terms, remarks),
        "remarks": [(remark.severity, without_ids(remark, terms)) for remark in remarks],
        "slips": [one._replace(problem=without_ids(one._replace(category=None), terms)) for one in remarks if one.row],
        "fitted_points": review and review.fitted and Terms(review.fitted, setup.rules).limit,
        "points": terms.limit,
        "is_small": Terms(nation).limit < usual.limit,
        "usual": usual,
        "ours": ours,
        "corrections": facts.list_changes(ours, nation) if ours else {},
        "following": [one for one in TROOPS if list_edits.cycle_follows(nation, one, is_in_use)],
        "author": author_of_change(nation, browser),
        "estimates": count_estimated(nation.pieces.values()),
        "text": nation_text(nation, setup.formula),
        "report": browser.tab.report,
        "builder": army_links.address(Army(nation), setup.rules, ask) if setup.rules.allows(nation) else "",
        "choices": _CHOICES,
        "columns": {category: _columns(category) for category in Category},
        "middling": list_edits.MIDDLING,
    }
    tools = {"price_text": price_text, "counts_text": counts_text, "group_name": group_name, "SLOTS": list_edits.SLOTS}
    answer = live_forms.page_with_undo(
        ask, "club/editor", nation.name, editor_address(nation), nation=nation, **values, **tools
    )
    return replace(answer, tab=Tab(report=browser.tab.report))


def _columns(category: Category) -> list[tuple[Field, str]]:
    """The columns of a category's table, each with the style of its inputs. The price has columns of its own."""

    def style(field: Field) -> str:
        if field.key == "name":
            return "name"
        if field.choices:
            return "choice"
        text = "long" if field.use is Use.DETAIL else "short"
        return {bool: "flag", int: "number", float: "number"}.get(field.type, text)

    unused = ("cost", "class") if category is Category.INFANTRY else ("cost",)
    return [(field, style(field)) for field in list_edits.typed_fields(category) if field.key not in unused]


def _act(ask: Ask, browser: Browser, nation: Nation) -> Answer:
    (action, target), setup, address = ask.action, ask.setup, editor_address(nation)
    if action == "undo" and (last := edits.last_step(browser, address)):
        return list_changes.undo(ask, *last)
    if answer := live_forms.answer_undo(ask, address):
        return answer
    if action == "copy":
        return start_list(ask.params.get("copy_name", ""), nation, ask)
    typed = {name: text for name, text in ask.params.items() if name == TEXT or _cell(name)}
    after, errors = live_forms.apply_typed(nation, typed, partial(with_typed, ask))
    if action == "download" and target in DOWNLOADS:
        return Answer(download=titled(nation.id, f".{target}", list_as(after, f".{target}", setup), "list"))
    after, author, writes = _after_button(after, ask), author_of_change(nation, browser), Writes()
    if after.author != nation.author or (AUTHOR_INPUT in typed and AUTHOR_INPUT not in errors):
        author, writes = after.author, AUTHOR.entry(SavedAuthor(after.author))
    if after != nation:
        writes |= writes_for_list(nation, after, author, ask)
    said = [f"Removed {nation.pieces[target].name}."] if action == "remove" and target in nation.pieces else []
    moved = {id_: now for id_, now in after.categories.items() if nation.categories.get(id_, now) is not now}
    said += [f"{after.name_of(id_)} is now under {category.label}." for id_, category in moved.items()]
    if action in ("add", "set") and TEXT not in typed and _is_in_use(nation, ask):
        said += list_changes.side_effects(nation, after, setup.rules)
    texts = (nation_text(one, setup.formula) for one in (nation, after))
    row = nation.pieces.get(target) or after.pieces.get(target)
    how = _LOSING.get(action, "").format(row.name if row else "a row")
    loss = live_forms.bin_reason_for(writes, ask, live_forms.typed_over(*texts) if TEXT in typed else how)
    said = said or (["That replaces what was there."] if loss else [])
    edit = StorageEdit(writes, address, loss, list(typed) if action == "set" else [])
    return live_forms.store_and_show(browser, edit, errors, *said)


def with_typed(ask: Ask, nation: Nation, typed: Mapping[str, str]) -> Nation:
    """The list with these inputs of its form typed in."""
    setup, ours = ask.setup, ask.setup.lists.corrected_by(nation)
    edited = nation
    if TEXT in typed:
        edited = list_edits.mark_edited_rows(parse_nation(typed[TEXT], "The text", nation.id, setup.formula), [nation])
    if edited.id != nation.id:
        raise InputError(f"This is the list of {nation.own_name}, and cannot correct another.")
    cells = {cell: text for name, text in typed.items() if (cell := _cell(name))}
    edited = list_edits.with_cells(edited, cells, setup.formula, ours, _is_in_use(nation, ask))
    if edited.own_name != nation.own_name:
        if ours and edited.own_name != ours.own_name:
            raise InputError(
                f"A correction replaces our list, so it keeps the name {ours.own_name}.",
                "For a nation under a name of your own, use Copy as a new nation, at the top.",
            )
        check_name(edited, setup)
    player_setup.check_fits(Pack(lists=(edited,)), ask.stored)
    return edited


def _after_button(nation: Nation, ask: Ask) -> Nation:
    (action, target), formula, ours = ask.action, ask.setup.formula, ask.setup.lists.corrected_by(nation)
    if action == "add" and target in list(Category):
        keys = _NEW_LEADER if target == Category.LEADERS else _NEW_COUNTER
        typed = {key: ask.params.get(f"new_{target}_{key}", "") for key in keys}
        if "type" in typed:
            typed["type"], _, typed["class"] = typed["type"].partition(" ")
        return list_edits.with_new_row(nation, Category(target), typed, formula, ours, _is_in_use(nation, ask))
    if action == "remove":
        return list_edits.without_row(nation, target, formula, ours, _is_in_use(nation, ask))
    if action == "ours" and ours and target in ours.pieces:
        return list_edits.with_our_row(nation, ours, target, formula)
    if action == "usual":
        return replace(nation, limits=ours.limits if ours else {})
    return _fitted(nation, ask) if action == "fit" else nation


def _is_in_use(nation: Nation, ask: Ask) -> bool:
    """Whether armies may have been built from a list: it is ours, has a stored army, or has enough counters for one."""
    if ask.setup.lists.shipped(nation.id):
        return True
    terms = Terms(nation, ask.setup.rules)
    has_enough = terms.pool.commanders and all(all_counters(terms, one) >= terms.bands[one].low for one in TROOPS)
    return bool(has_enough or nation.id in nations_of_armies(ask.stored))


def _fitted(nation: Nation, ask: Ask) -> Nation:
    """Lower the list's limits until it is playable. Asks first if its armies would shrink."""
    fitted = lint(nation, ask.setup, Clock(PAGE_SECONDS), fit=True).nation
    before, after = (Terms(one, ask.setup.rules).limit for one in (nation, fitted))
    if after < before:
        ask.browser.confirm(
            f"Its armies will have {after:,} points, and not {before:,}. More counters would avoid that. Go on?"
        )
    return with_fresh_ids(fitted, fitted.pieces.keys() - nation.pieces.keys())


def author_of_change(nation: Nation, browser: Browser) -> str:
    """The name with which a change signs the list. The old author stays until the player gives his own name."""
    return player_setup.author(browser.stored) or ("" if nation.corrects else nation.author)


def writes_for_list(before: Nation, nation: Nation, author: str, ask: Ask) -> Writes:
    """The write that stores a list, signed by whoever changed it, or that removes it if it is ours again."""
    lists = ask.host.setup.lists
    ours = lists.corrected_by(before)
    usual = ours and (ours if ours.frozen else lists.by_id(nation.id))
    if usual and usual == replace(nation, author="", corrects=False, shipped=True, frozen=usual.frozen):
        return {player_setup.list_key(nation.id): None}
    signed = replace(nation, author=author, corrects=bool(ours), shipped=False, frozen=False)
    return {**player_setup.list_entry(signed, ask.stored)}


def _cell(name: str) -> Cell | None:
    """The cell that an input's name stands for. Spaces separate the name's three parts, since no id has a space."""
    parts = name.split(" ", 2)
    return cell if len(parts) == len(Cell._fields) and (cell := Cell(*parts)).can_be_typed else None


@lru_cache(maxsize=8)
def _review(nation: Nation, lists: Catalog, rules: Rules) -> Review | None:
    try:
        return lint(nation, Setup(lists, rules), Clock(PAGE_SECONDS))
    except SearchLimitError:
        return None


class StillNeeded(NamedTuple):
    category: Category
    points: int  # that its counters cost together, or the leaders of the smallest staff
    limit: int
    to_do: str = ""  # nothing once it is done
    row: str = ""  # the id of the row to change, if adding one would not help


def still_needed(terms: Terms, remarks: Sequence[Remark]) -> list[StillNeeded]:
    """How far each category is from being playable, and the next thing to do about it."""
    found = []
    for category, band in terms.bands.items():
        if category is Category.LEADERS:
            points = min((dearest_staff(terms.pool, one) for one in terms.pool.commanders), default=0)
        else:
            points = all_counters(terms, category)
        errors = [one for one in remarks if one.category is category and one.severity is Severity.ERROR]
        found.append(
            StillNeeded(category, points, band.limit, *(_to_do(terms, category, points, errors[0]) if errors else ()))
        )
    return found


def _to_do(terms: Terms, category: Category, points: int, error: Remark) -> tuple[str, str]:
    """What would mend a category, and the id of the row to change if adding a row would not help."""
    lacking, pool = terms.bands[category].low - points, terms.pool
    if category is Category.LEADERS and not pool.commanders:
        return "Add an Overall Commander.", ""
    if lacking <= 0:
        return without_ids(error, terms), ""
    add = f"Add {lacking:,} {'more ' if points else ''}points of {category.label}."
    if category is not Category.LEADERS:
        return add, ""
    commander = min(pool.commanders, key=lambda one: dearest_staff(pool, one))
    staff, commands = (
        Tally(whole_staff((one.role, one.max) for one in pool.leaders.values())),
        Tally(commander.commands),
    )
    if staff - commands:
        whom = f"only {counts_text(commands.items())}" if commands else "nobody"
        return f"{commander.name} commands {whom}: raise Commands.", commander.id
    room = counts_text((commands - staff).items())
    return f"{add} {commander.name} has room for {room}." if room else add, ""


def without_ids(remark: Remark, terms: Terms) -> str:
    """A remark without the ids that it gives for those who edit a file."""
    text = remark.message(WORDING)
    for id_ in terms.pieces:
        text = text.replace(f" ({id_})", "")
    return text
