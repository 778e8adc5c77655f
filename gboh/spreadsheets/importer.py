"""From the rows of one army to a nation's list."""

import re
from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import PurePath

from gboh.documents import list_file
from gboh.documents.added_rows import command_new_roles, missing_substitutions, proposed_cycle
from gboh.documents.fields import Fields, FormFields, typed_value
from gboh.documents.list_file import Data, read_nation
from gboh.documents.rows import read_counter, read_leader
from gboh.documents.text import MOST_ACCENTED
from gboh.errors import InputError, Way
from gboh.rules.counters import TROOPS, TYPES, Category, Role
from gboh.rules.cycle import Cycle, Substitution, read_runs
from gboh.rules.nation import Nation, whole_staff
from gboh.rules.prices import Formula
from gboh.spreadsheets import columns
from gboh.spreadsheets.choose import choose
from gboh.spreadsheets.columns import text
from gboh.spreadsheets.entries import Entry, GroupFacts, Say, counter_entry, groups_of, label_of, leader_entry
from gboh.spreadsheets.grid import Grid
from gboh.spreadsheets.reading import read_grids
from gboh.spreadsheets.report import ImportReport, lines, note
from gboh.spreadsheets.scan import WorksheetRow, category_named
from gboh.words import as_id, listed, one_line, slug

ANY_ORDER = "any order"
LONGEST_NAME = 100
MOST_BAD_SETTINGS = 50  # To find each one, the whole list is read again.
TOO_MANY_BAD = f"these settings are left out, since {MOST_BAD_SETTINGS} others could not be read."
_PASSED_OVER = {  # the kinds of row that are no part of a list, with what the report calls them
    "summary": "totals or a pivot table.",
    "hidden": "hidden.",
    "continued": "the lower part of a merged row.",
    "filler": "no name and no ratings, only zeros or running numbers.",
    "title": "text above a table.",
}
# What Excel, LibreOffice and Numbers call a new worksheet, in the commonest languages.
_UNNAMED = re.compile(
    r"(?i)(sheet|table|tabelle|blatt|feuille|feuil|hoja|foglio|planilha|folha|plan|blad|ark|taul|arkusz|list|munka"
    r"|sayfa|лист|φύλλο|シート|工作表) ?[0-9]*"
)


def import_list(
    files: Mapping[str, bytes],
    id_: str,
    formula: Formula,
    worksheets: Sequence[str] = (),
    army: str | None = None,
    given: Data | None = None,
    encoding: str | None = None,
) -> tuple[Nation, ImportReport]:
    """Make a list from `files`, by name. `given` has keys of a list file that override the worksheets' own."""
    report, file = ImportReport(), next(iter(files))
    rows = choose(read_grids(files, encoding), worksheets, army, report)
    _note_passed_over(rows, report)
    _note_accents(rows, report)
    entries = _entries(rows, formula, report)
    if not any(entries.values()):
        causes = [*lines(report.unread)[:1], *(f"Passed over: {line}" for line in lines(report.passed_over)[:3])]
        raise InputError(" ".join(["not one counter or leader could be read.", *causes]), place=file)
    first_row = next(row for row in rows if row.kind in ("counter", "leader"))
    report.title = first_row.army[:LONGEST_NAME]
    title = report.title or _name_of(first_row.grid)[:LONGEST_NAME]
    _give_ids([entry for category in Category for entry in entries[category]], report)
    _give_roles(entries[Category.LEADERS], any(row.has_column("commands") for row in rows), title, report)
    data: Data = {category: {"counters": entries[category]} for category in Category}
    data = _with_settings(data, [row for row in rows if row.kind == "setting"], formula, report) | (given or {})
    _fill_in(data, title, report)
    return read_nation(Fields(data, file), id_, formula), report


def _name_of(grid: Grid) -> str:
    """Give a worksheet's name, or its file's if the worksheet is still called Sheet1 or the like."""
    return PurePath(grid.file).stem if _UNNAMED.fullmatch(grid.label) else grid.label


def _note_passed_over(rows: Sequence[WorksheetRow], report: ImportReport) -> None:
    noted: list[str] = []  # the unused columns of the last table, which all its rows share
    for row in rows:
        kind = "title" if row.kind == "stray" and row.header is None else row.kind
        if kind in _PASSED_OVER:
            note(report.passed_over, _PASSED_OVER[kind], row.place)
        elif row.kind == "stray":
            note(report.unread, f"not a counter or a leader: {', '.join(row.words)[:60]}", row.place)
        elif row.header and row.kind != "setting":
            if row.header.unused and row.header.unused is not noted:
                noted = row.header.unused
                note(report.passed_over, f"{row.grid.place}: the columns {listed(noted)}.")
            if any(n not in row.header.titled and text(cell) for n, cell in enumerate(row.raw)):
                note(report.passed_over, "values in columns that have no heading.", row.place)


def _note_accents(rows: Sequence[WorksheetRow], report: ImportReport) -> None:
    """Report the accented words of a file that is not in Unicode, since only the player can tell if they are right."""
    accented: dict[Grid, dict[str, None]] = {}
    for row in sorted((row for row in rows if row.grid.code_page), key=lambda row: not row.is_rated):
        for word in (word for word in row.words if not word.isascii()):
            accented.setdefault(row.grid, {})[word] = None
    for grid, words in accented.items():
        shown = [f'"{one_line(word)[:LONGEST_NAME]}"' for word in list(words)[:MOST_ACCENTED]]
        more = [f"{len(words) - len(shown):,} more"] if len(words) > len(shown) else []
        said = f"{grid.place} was read as {grid.code_page}, which gives {listed(shown + more)}."
        note(report.accents, said, remedy=("Do they look wrong?", Way.NAME_ENCODING))


def _entries(rows: Sequence[WorksheetRow], formula: Formula, report: ImportReport) -> dict[Category, list[Entry]]:
    """Make an entry for each kind of counter and leader. The counts of equal rows add up within a worksheet."""
    kinds: dict[tuple[Category, str], tuple[Entry, Tally[Grid]]] = {}
    groups = groups_of(rows)
    for row in rows:
        if row.kind not in ("counter", "leader"):
            continue
        inferred = ["a footnote mark beside a value is dropped."] if row.had_marks else []
        try:
            category, entry = _entry(row, groups.get(label_of(row).casefold()), inferred.append)
            key = category, repr({**entry, "max": 0}).casefold()
            if key not in kinds or row.has("max"):
                reader, needed = (read_counter, {}) if row.kind == "counter" else (read_leader, {"role": "OC"})
                reader(FormFields({"id": "x", **needed, **entry}), formula)  # The reader of list files is the judge.
        except InputError as error:
            report.unread.setdefault(error.note, []).append(row.place)
            continue
        kinds.setdefault(key, (entry, Tally()))[1][row.grid] += entry["max"]
        _note_no_count(row, report)
        for remark in inferred:
            note(report.inferred, remark, row.place)
    entries: dict[Category, list[Entry]] = {category: [] for category in Category}
    for (category, _), (entry, counts) in kinds.items():
        entries[category].append({**entry, "max": max(counts.values())})
        if len(counts) > 1:
            note(report.inferred, "A counter that is on several sheets gets its largest count, not the sum.")
    return entries


def _note_no_count(row: WorksheetRow, report: ImportReport) -> None:
    """Say so if a row is taken as one counter for want of a count. A leader needs none."""
    if row.has("max") or row.kind == "leader" or row.header is None:
        return
    if row.has_column("max"):
        note(report.counts, "no count, so 1 is taken.", row.place)
    else:
        remedy = "If you have more, add a column headed Count, and import it again."
        if numbering := row.header.numbering:
            remedy = f"The column {numbering[0]} may hold serial numbers, so it is not read. "
            remedy += "If it says how many you have, head it Count, and import it again."
        problem = f"{row.grid.place} has no column of counts, so each row is taken as one counter."
        note(report.counts, problem, remedy=remedy)


def _entry(row: WorksheetRow, group: GroupFacts | None, say: Say) -> tuple[Category, Entry]:
    row.refuse_bad_cells()
    if row.kind == "leader":
        return Category.LEADERS, leader_entry(row, say)
    entry = counter_entry(row, group, say)
    category = row.category or TYPES[entry["type"]].category
    if group and "id" not in row.cells and len(group.exported_under) == 1 and category not in group.exported_under:
        (category,) = group.exported_under  # A row that is added at the foot of a workbook joins its group.
        say(f"taken as {category.label}, like the other rows of its group.")
    return category, entry


def _give_ids(entries: Sequence[Entry], report: ImportReport) -> None:
    """Give each entry an id: its name, with as many ratings as it takes to tell namesakes apart."""
    given = [entry for entry in entries if "id" in entry]
    made = [entry for entry in entries if "id" not in entry]
    for entry in made:
        entry["id"] = slug(entry["name"])[:LONGEST_NAME] or "counter"
    for key, prefix in (("type", ""), ("role", ""), ("tq", "tq"), ("size", "size"), ("missile", "")):
        variants = Tally(id_ for id_, _ in {(entry["id"], entry.get(key)) for entry in made})
        for entry in made:
            if variants[entry["id"]] > 1 and entry.get(key):
                entry["id"] += "-" + slug(f"{prefix}{entry[key]}")
    taken: Tally[str] = Tally()
    for number, entry in enumerate(given + made):
        wanted = entry["id"] = as_id(entry["id"])
        while taken[entry["id"]]:
            taken[wanted] += 1
            entry["id"], entry["aliases"] = f"{wanted}-{taken[wanted]}", []
        if number < len(given) and entry["id"] != wanted:
            note(report.inferred, f"The id {wanted} is there twice, so {entry['name']} gets {entry['id']}.")
        taken.update([entry["id"], *entry["aliases"]])
    report.made_ids = {entry["id"] for entry in made}


def _give_roles(leaders: Sequence[Entry], commands_given: bool, title: str, report: ImportReport) -> None:
    unranked = [leader for leader in leaders if "role" not in leader]
    for leader in unranked:
        leader["role"] = Role.OC.value if "commands" in leader else Role.SC.value
    if unranked and all(leader["role"] != Role.OC for leader in leaders):
        _likely_commander(unranked, title, report)["role"] = Role.OC.value
    commanders = [leader for leader in leaders if leader["role"] == Role.OC]
    if unranked:
        names = listed(leader["name"] for leader in commanders)
        note(report.inferred, f"Leaders have no role, so {names} is taken as OC and the others as SC.")
    staff = whole_staff((Role(leader["role"]), leader["max"]) for leader in leaders)
    for leader in commanders:  # An empty cell means nobody only on a row that gboh exported.
        if "commands" not in leader and (not commands_given or leader["id"] in report.made_ids):
            leader["commands"] = dict(staff)
            note(report.inferred, f"{leader['name']} is taken to command all the other leaders.")
    if old_roles := {leader["role"] for leader in leaders if leader["id"] not in report.made_ids}:
        for role in command_new_roles(leaders, old_roles):
            note(report.inferred, f"The role {role.label} is new, so every Overall Commander may command it.")
    known = {leader["id"] for leader in commanders}
    for leader in leaders:
        named = [id_ if id_ in known else as_id(id_.strip(",;")) for id_ in leader["serves"]]
        leader["serves"] = [id_ for id_ in named if id_ in known]
        for id_ in set(named) - known:
            note(report.unread, f"{leader['name']} serves '{id_}', who is no Overall Commander here.")


def _likely_commander(leaders: Sequence[Entry], title: str, report: ImportReport) -> Entry:
    """Choose the leader with the most Initiative. A tie goes to the army's namesake, or else to the first."""
    most = max(leader["initiative"] for leader in leaders)
    tied = [leader for leader in leaders if leader["initiative"] == most]
    if len(tied) > 1:
        text = f"warning: {listed(leader['name'] for leader in tied)} tie for the most Initiative."
        note(report.inferred, text, remedy="To choose the OC, give the leaders a column headed Role.")
    return max(tied, key=lambda leader: f"-{slug(leader['name'])}" in f"-{slug(title)}")


def _with_settings(data: Data, rows: Sequence[WorksheetRow], formula: Formula, report: ImportReport) -> Data:
    """Add the settings to a list. They are tried in halves, so that a bad setting is named and spoils no other."""
    batches, refused = [sorted(rows, key=lambda row: row.text("setting").casefold() != "cycle")] if rows else [], 0
    while batches:
        batch = batches.pop()
        try:
            trial = _ListWithSettings(data)
            for row in batch:
                trial.take(row)
            read_nation(FormFields({"name": "x", **_with_cycles(trial.data, ImportReport())}), "x", formula)
            data = trial.data
        except InputError as error:
            if refused == MOST_BAD_SETTINGS:
                note(report.unread, TOO_MANY_BAD, *(row.place for row in batch), remedy="Mend those first.")
            elif len(batch) == 1:
                report.unread.setdefault(error.note, []).append(batch[0].place)
                refused += 1
            else:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return _with_cycles(data, report)


class _ListWithSettings:
    """A copy of a list, to which settings are added."""

    def __init__(self, data: Data) -> None:
        self.data = {key: copy(value) for key, value in data.items()}
        self._ids: dict[Category, set[str]] = {}
        self._groups: dict[Category, dict[str, str]] = {}  # as the counters first spell them
        for category in Category:
            counters = data[category]["counters"]
            self.data[category] = {key: copy(value) for key, value in data[category].items()}
            self._ids[category] = {entry["id"] for entry in counters}
            groups = [entry["group"] for entry in reversed(counters) if "group" in entry]
            self._groups[category] = {group.casefold(): group for group in groups}

    def take(self, row: WorksheetRow) -> None:
        row.refuse_bad_cells()
        key, value = row.text("setting").casefold(), row.text("value")
        if key in ("name", "game", "prices", "corrects", "author"):
            self.data[key] = value
        elif key == "roman":
            self.data[key] = columns.flag(value)
        elif key in list_file.LOOK_KEYS:
            read = {"year": typed_value(value), "counters": self._ids_in(value, *Category)}
            self.data.setdefault("look", {})[key] = read.get(key, value)
        elif key == "note":
            self.data.setdefault("notes", []).append(value)
        elif key == "formation":
            given = {"name": value, "officer": row.text("category"), "beside": row.text("group")}
            size = {"size": columns.whole(row.text("max"))} if row.text("max") else {}
            formation = {**{name: text for name, text in given.items() if text}, **size}
            self.data.setdefault("formations", []).append(formation)
        elif key not in ("limit", "cycle", "substitution", "cap"):
            raise InputError(f"there is no setting '{key}'.")
        elif category := category_named(row.text("category")):
            self._take_for(category, key, value, row)
        else:
            raise InputError(f"a {key} needs its Category: Infantry, Mounted or Leaders.")

    def _take_for(self, category: Category, key: str, value: str, row: WorksheetRow) -> None:
        table = self.data[category]
        if key == "limit":
            self.data.setdefault("limits", {})[category] = columns.whole(value)
        elif key == "cycle":
            runs = () if value.casefold() == ANY_ORDER else read_runs(value)
            spelt = tuple((self._groups[category].get(group.casefold(), group), count) for group, count in runs)
            table["cycle"] = str(Cycle(spelt))
        elif key == "cap":
            ids = self._ids_in(value, category)
            table.setdefault("caps", []).append({"counters": ids, "max": columns.whole(row.text("max"))})
        else:
            swap = {"buy": value, "instead_of": row.text("group"), "up_to": columns.whole(row.text("max") or 1)}
            table.setdefault("substitutions", []).append(swap)

    def _ids_in(self, value: str, *categories: Category) -> list[str]:
        """Split a cell into ids. A comma after an id parts it from the next, unless it belongs to the id."""
        words = value.split()
        return [word if any(word in self._ids[one] for one in categories) else word.strip(",;") for word in words]


def _with_cycles(data: Data, report: ImportReport) -> Data:
    """Give a list the cycles and substitutions that it lacks, so that every group can be bought."""
    data = {**data, **{category: dict(data[category]) for category in TROOPS}}
    for category in TROOPS:
        table = data[category]
        if "cycle" not in table:
            table["cycle"] = proposed_cycle(table["counters"])
            report.without_cycle.append(category.value)
            if table["cycle"]:
                note(report.inferred, f"The {category.label} cycle is proposed from the counts: {table['cycle']}.")
        for swap in missing_substitutions(table):
            table["substitutions"] = [*table.get("substitutions", ()), swap]
            note(report.inferred, f"The {category.label} cycle lacks {swap['buy']}, so {Substitution(**swap)}.")
    return data


def _fill_in(data: Data, title: str, report: ImportReport) -> None:
    """Guess what the worksheets do not say of the list as a whole, and report each guess."""
    entries: Sequence[Mapping[str, object]] = [e for category in Category for e in data[category]["counters"]]
    if "name" not in data:
        data["name"] = title
        note(report.inferred, f"The list is named {title}.", remedy=Way.NAME_LIST)
    if "roman" not in data:
        data["roman"] = {"RC", "LG"} <= {entry.get("type") for entry in entries}
        if data["roman"]:
            note(report.inferred, "The army is taken as Roman, since it has LG and RC.", remedy=Way.SAY_NOT_ROMAN)
        else:
            note(report.inferred, "The army is taken as non-Roman.", remedy=Way.SAY_ROMAN)
    if "game" not in data:
        game = "SPQR" if data["roman"] else "Alexander"
        note(report.inferred, f"It plays by the {game} command rules.", remedy=Way.CHOOSE_COMMAND_RULES)
    if "prices" not in data and any("cost" in entry for entry in entries):
        note(report.inferred, "Rosters will call the prices your own.", remedy=Way.CREDIT_DESIGNER)
