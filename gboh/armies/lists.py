"""Keeping lists: starting, importing and linting them, pricing a row, and packing them with the rules for a club."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from gboh.armies.setup import Setup
from gboh.documents.added_rows import with_cycles_of
from gboh.documents.fields import Fields, FormFields
from gboh.documents.list_edits import as_correction, mark_edited_rows
from gboh.documents.list_file import Data, nation_text
from gboh.documents.list_ids import with_fresh_ids, with_ids_of
from gboh.documents.packs import Pack
from gboh.documents.rows import read_counter, read_leader, stand_in_commander
from gboh.engine.lint import Remark, Review, oddities, review
from gboh.errors import InputError, Note, SearchLimitError, Way
from gboh.rules.findings import Severity
from gboh.rules.nation import PLAIN, Leaders, Look, Nation, Troops
from gboh.rules.prices import Quote
from gboh.search.clock import Clock
from gboh.words import counted, did_you_mean, one_line, slug

if TYPE_CHECKING:
    from gboh.spreadsheets.report import ImportReport


@dataclass(frozen=True)
class ImportRequest:
    id: str
    sheets: Sequence[str] = ()
    army: str | None = None
    given: Data = field(default_factory=dict)  # keys of a list file that override the sheet's
    fit: bool = False
    encoding: str | None = None  # of the text files, if the player names one


class Imported(NamedTuple):
    nation: Nation
    text: str  # of its list file
    report: "ImportReport"
    remarks: list[Remark]
    is_linted: bool  # False if the time ran out


def import_list(files: Mapping[str, bytes], request: ImportRequest, setup: Setup, lint_seconds: float) -> Imported:
    """Make a list from spreadsheets, and lint it. `files` has each one's name and contents."""
    from gboh.spreadsheets import importer
    from gboh.spreadsheets.report import lines, note

    nation, report = importer.import_list(
        files, request.id, setup.formula, request.sheets, request.army, request.given, request.encoding
    )
    # A correction that was exported under another name stays one. Its title then still fits its Name.
    is_retitled = "name" not in request.given and not report.title.startswith(f"{nation.own_name} (corrected by ")
    if "name" not in request.given:
        nation = _under_its_title(nation, report, setup)
    ours = setup.lists.shipped(nation.id) if nation.corrects else None
    if ours and is_retitled and "corrects" not in request.given and not has_same_name(nation, ours):
        look = Look() if nation.look == ours.look else nation.look
        nation = replace(nation, id=request.id, corrects=False, look=look)
        note(report.inferred, f"Since it has a new name, it is a new nation and does not replace {ours.own_name}.")
    nation = as_correction(nation, ours) if ours and nation.corrects else mark_edits_of_ours(nation, setup)
    try:
        nation, remarks, _ = lint(nation, setup, Clock(lint_seconds), request.fit)
        is_linted = True
    except SearchLimitError:
        remarks, is_linted = oddities(nation), False
    unread = "".join(f"# Not read: {one_line(line)}\n" for line in lines(report.unread))
    return Imported(nation, unread + nation_text(nation, setup.formula), report, remarks, is_linted)


def _under_its_title(nation: Nation, report: "ImportReport", setup: Setup) -> Nation:
    """Name an imported list. A workbook has the name as its title and as a setting, and the edited one wins."""
    from gboh.spreadsheets.report import note

    name, title = nation.own_name, re.sub(r" \(corrected by .*", "", report.title)
    if not title or name.startswith(title):
        return nation

    def likeness_to_origin(text: str) -> tuple[bool, ...]:
        """How likely a name is to be the unedited one: a list at hand has that name and shares rows with this."""
        named = (one for one in setup.lists.readable()[0] if one.own_name == text)
        marks = ((bool(one.pieces.keys() & nation.pieces), one.shipped or one.corrects) for one in named)
        return max(marks, default=())

    meant = min(name, title, key=likeness_to_origin)
    found = f"The sheet's title says {title}, and its Name row says {name}. The nation is called {meant}."
    note(report.inferred, found, remedy=Way.NAME_LIST)
    return replace(nation, own_name=meant)


def contents(nation: Nation) -> str:
    """How much a list holds, in words."""
    troops, leaders = nation.infantry.counters + nation.mounted.counters, nation.leaders.counters
    size = f"{counted(sum(one.max for one in troops), 'counter')} in {counted(len(troops), 'kind')}"
    return f"{size}, and {counted(sum(one.max for one in leaders), 'leader')}"


def mark_edits_of_ours(nation: Nation, setup: Setup) -> Nation:
    """Mark each row that differs from ours as its author's own, so that it cannot pass for transcribed."""
    ours = [one for id_ in setup.lists.ids if (one := setup.lists.shipped(id_))]
    return mark_edited_rows(nation, ours)


def new_list(id_: str, name: str, author: str, origin: Nation | None = None) -> Nation:
    """Start a player's own list, blank or as a copy. Copied rows keep their sources, but get new ids."""
    typed = FormFields({"name": name, "author": author})
    name, author = typed.text("name"), typed.text("author", "")
    if origin is None:
        return Nation(id_, name, Troops(), Troops(), Leaders(), author=author)
    notes = origin.notes
    if origin.shipped or origin.corrects:  # Their notes tell of another army.
        notes = (f"Started from a copy of {origin.name}. Where no source gives an MA, it is the usual one.",)
    copy = replace(origin, id=id_, own_name=name, author=author, notes=notes, look=Look())
    return with_fresh_ids(replace(copy, corrects=False, shipped=False, frozen=False, path=""), origin.pieces)


def as_replacement(nation: Nation, old: Nation, setup: Setup, without_cycle: Sequence[str] = ()) -> Nation:
    """Make an imported list replace an old one. It takes the old limits, rules, cycles and look if it has none."""
    ours = setup.lists.shipped(old.id)
    if not nation.pieces.keys() & old.pieces and nation.own_name != old.own_name:
        nation = replace(nation, roman=old.roman, command_rules=old.command_rules, limits=nation.limits or old.limits)
    nation = mark_edited_rows(with_ids_of(nation, old), [old])
    nation = with_cycles_of(nation, old, without_cycle, setup.formula) if without_cycle else nation
    if not ours:
        others = {id_ for one in setup.lists.readable()[0] for id_ in one.pieces}
        nation = with_fresh_ids(nation, others - old.pieces.keys())
    if nation.look == Look():
        drawn = tuple(id_ for id_ in old.look.counters if id_ in nation.pieces)
        nation = replace(nation, look=replace(old.look, counters=drawn))
    elif nation.look.colour == PLAIN:
        nation = replace(nation, look=replace(nation.look, colour=old.look.colour))
    nation = replace(nation, id=old.id, own_name=old.own_name, corrects=False)
    return as_correction(nation, ours) if ours else nation


def has_same_name(one: Nation, other: Nation) -> bool:
    return (slug(one.own_name) or one.own_name) == (slug(other.own_name) or other.own_name)


def list_with_same_name(nation: Nation, setup: Setup) -> Nation | None:
    """Another list that a player could not tell from this one by its name."""
    return next((one for one in setup.lists.readable()[0] if one.id != nation.id and has_same_name(nation, one)), None)


def list_named_like(nation: Nation, others: Sequence[Nation]) -> Nation | None:
    """The one other list that has this one's name, or whose id begins with it, as `caesar-roman` for Caesar."""
    names = {one.id: slug(one.own_name) for one in others}
    same = [id_ for id_, name in names.items() if name == slug(nation.own_name)]
    found = same or [id_ for id_ in names if f"{id_}-".startswith(f"{slug(nation.own_name)}-")]
    return next(one for one in others if one.id == found[0]) if len(found) == 1 else None


def club_pack(setup: Setup, lists: Iterable[Nation] = ()) -> Pack:
    """A pack of the rules, and of every list in force that they allow and that does not come with gboh."""
    given = dict[str, Nation]()
    for nation in lists:
        if given.setdefault(nation.id, nation) != nation:
            raise InputError(f"A pack has one list for each nation, and two are given for {nation.id}.")
    nations = setup.with_pack(Pack(setup.rules, tuple(given.values()))).nations()[0]
    return Pack(setup.rules, tuple(nation for nation in nations if not nation.shipped))


def lookalike_warnings(made: Pack, setup: Setup) -> list[Note]:
    """A warning for each list that looks like one of ours, and does not stand in for it."""
    pairs = ((one, list_named_like(one, setup.lists_of_the_boxes())) for one in made.lists if not one.corrects)
    return [
        Note(
            f"your club would get this list as well as {ours.name}.",
            f'To replace that list, this file needs the line corrects = "{ours.id}".',
            one.id,
        )
        for one, ours in pairs
        if ours
    ]


def lint(nation: Nation, setup: Setup, clock: Clock, fit: bool = False) -> Review:
    found = review(nation, setup.rules, stand_in_commander(setup.formula), clock, fit)
    remarks = [*found.remarks, *(_not_drawn(id_, nation) for id_ in nation.look.missing)]
    if nation.corrects and (ours := setup.lists.shipped(nation.id)) and not has_same_name(nation, ours):
        problem = f"It is called {nation.own_name}, but it takes the place of {ours.own_name}."
        remedy = "To have both, start a new nation as a copy of it, and remove this one."
        remarks.append(Remark("renamed-correction", Severity.WARNING, None, problem, remedy))
    if not setup.rules.allows(nation):
        problem, remedy = (
            "The house rules do not allow this nation.",
            "To build an army of it, add it to the nations that they allow.",
        )
        remarks.insert(0, Remark("not-allowed", Severity.WARNING, None, problem, remedy))
    return found._replace(remarks=remarks)


def _not_drawn(id_: str, nation: Nation) -> Remark:
    problem = f"The look names '{id_[:60]}', and the list has no such counter."
    return Remark("look-counter", Severity.WARNING, None, problem, did_you_mean(id_, nation.pieces))


def price_counter(ratings: Data, setup: Setup) -> Quote:
    """The price of a counter, with its arithmetic. `ratings` have the keys of a list file."""
    one = read_counter(Fields({"id": "counter", "max": 1, **ratings}, "The ratings"), setup.formula)
    return setup.weighed.counter(one.type, one.tq, one.size, one.missile, one.ma, bool(ratings.get("doctrine")))


def price_leader(ratings: Data, setup: Setup) -> Quote:
    return setup.weighed.of_leader(read_leader(Fields({"id": "leader", **ratings}, "The ratings"), setup.formula))
