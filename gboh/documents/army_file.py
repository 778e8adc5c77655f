"""An army as the text of its file: reading it, writing it, and changing it so that all that the player typed stays."""

import re
from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import Any

from gboh.documents import toml_text
from gboh.documents.catalog import is_path
from gboh.documents.codes import PACK_CODE
from gboh.documents.fields import Fields, parse_toml
from gboh.documents.kinds import Holds, kind_of_file
from gboh.documents.packs import carried_list, carried_rules
from gboh.documents.rules_file import read_points
from gboh.documents.toml_text import editable
from gboh.errors import ImpossibleError, InputError, Way
from gboh.in_force.changes import record
from gboh.in_force.fingerprints import digest, is_same_list, list_fingerprint, rules_fingerprint
from gboh.in_force.terms import terms_of
from gboh.rules.army import MOST_COUNTERS, Army, Saved
from gboh.rules.counters import Category, Elite
from gboh.rules.fields import LONGEST_NAME, MOST_POINTS
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.words import as_id, one_line, same_at_start, split_count

FORMAT = 2
KEYS = ("nation", "name", "player", "points", "doctrine", *Category, "elite", "saved")
SAVED_KEYS = ("list", "list_fingerprint", "rules_fingerprint", "terms", "counters", "undo", "undo_from")
CARRIED_KEYS = ("own_rules", "own_list")
SAVED_COMMENT = "# Written by gboh, to tell you what has changed since. Totals are always worked out afresh."
MOST_UNDO_STEPS = 200
_STRING_OR_COMMENT = re.compile(
    r"""\"\"\"(?:\\.|[^\\])*?\"\"\"|'''.*?'''|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\n]*)""", re.DOTALL
)
# A step of undo holds, for each category that changed, [where, how many to take out, ids to put back].
# If the army was moved to other rules, another list or size, it also holds the keys that said what it was built with.
_StepBack = dict[str, Any]
_MOVED_FROM = "moved_from"
_HEAD_KEYS, _SAVED_KEYS = ("nation", "points"), ("list", "list_fingerprint", "rules_fingerprint", *CARRIED_KEYS)


def parse_army_toml(text: str, name: str) -> Fields:
    if kind_of_file(text) is Holds.LIST:
        raise InputError("this is a nation's list and not an army.", Way.START_ARMY, name)
    return parse_toml(text, name, KEYS, FORMAT)


def read_reference(file: Fields) -> str:
    """The id or the path by which an army names its list. It is checked as any text is, but keeps all its spaces."""
    return file.text("nation", longest=2000) and str(file.data["nation"]).strip()


def read_saved(file: Fields) -> Saved | None:
    if "saved" not in file:
        return None
    table = file.table("saved").only(*SAVED_KEYS, *CARRIED_KEYS)
    counters, terms = table.table("counters"), table.table("terms")
    return Saved(
        list_id=table.text("list", ""),
        list_fingerprint=table.text("list_fingerprint", ""),
        rules_fingerprint=table.text("rules_fingerprint", ""),
        counters={id_: _ratings(counters.table(key)) for id_, key in counters.by_id().items()},
        terms={key: terms.text(key, "", longest=100_000) for key in terms.data},
        own_rules=table.text("own_rules", "", longest=PACK_CODE.most_letters),
        own_list=table.text("own_list", "", longest=PACK_CODE.most_letters),
    )


def read_army(file: Fields, nation: Nation, saved: Saved | None) -> Army:
    elite = file.table("elite")
    levels = {nation.current_id(id_): elite.choice(key, Elite) for id_, key in elite.by_id().items()}
    army = Army(
        nation,
        elite={id_: level for id_, level in levels.items() if level is not Elite.NONE},
        doctrine=file.flag("doctrine"),
        name=file.text("name", ""),
        player=file.text("player", ""),
        saved=saved,
        points=read_points(file),
    )
    return read_ids(file, army)


def read_ids(file: Fields, army: Army) -> Army:
    """The army with the counters and leaders that this table names."""
    ids: dict[Category, list[str]] = {category: [] for category in Category}
    for category in Category:
        for entry in file.texts(category):
            count, typed = split_count(entry)
            if not typed or len(typed) > LONGEST_NAME or not count:
                raise file.error(category, f'"{entry[:60]}" is not a counter.', 'Write "id", or "2 id" for two.')
            if count + sum(map(len, ids.values())) > MOST_COUNTERS:
                raise file.error(category, f"an army may hold {MOST_COUNTERS:,} counters at most.")
            ids[category] += [army.nation.current_id(as_id(typed))] * count
        army = army.with_ids(category, ids[category])
    return army


def _ratings(row: Fields) -> Mapping[str, object]:
    for key, value in row.data.items():
        if isinstance(value, list):
            for cost in value:
                row.in_range(key, cost, 0, MOST_POINTS)
        elif not isinstance(value, str) and value != 0.5 and not (type(value) is int and 0 <= value <= MOST_POINTS):
            row.in_range(key, value, 0, MOST_POINTS)
    return row.data


def army_text(army: Army, rules: Rules, list_path: str = "") -> str:
    """The text of an army's file, which names its list by `list_path` if there is one, and else by id."""
    head = {"format": FORMAT, "nation": list_path or army.nation.id}
    optional = {"name": army.name, "player": army.player, "points": army.points, "doctrine": army.doctrine}
    lines = toml_text.pairs({**head, **{key: value for key, value in optional.items() if value}})
    lines += [toml_text.column(category, map(entry, runs(army.ids(category)))) for category in Category]
    lines += toml_text.pairs({"elite": army.elite} if army.elite else {})
    return "\n".join(lines) + "\n\n" + saved_text(army, rules)


def saved_text(army: Army, rules: Rules, undo: Sequence[Mapping[str, object]] = (), undo_from: str = "") -> str:
    saved = record(army, terms_of(army, rules))
    prints = {"list_fingerprint": saved.list_fingerprint, "rules_fingerprint": saved.rules_fingerprint}
    lines = ["[saved]", SAVED_COMMENT, *toml_text.pairs({"list": saved.list_id, **prints})]
    lines += toml_text.pairs(carried(army, rules))
    if undo:
        lines += [*toml_text.pairs({"undo_from": undo_from}), toml_text.column("undo", undo)]
    lines += ["", "[saved.terms]", *toml_text.pairs(saved.terms)]
    lines += ["", "[saved.counters]", *toml_text.pairs(saved.counters)]
    return "\n".join(lines) + "\n"


def carried(army: Army, rules: Rules) -> dict[str, str]:
    """What the army needs to open on a device that has only what comes with gboh."""
    codes = {"own_rules": carried_rules(rules), "own_list": carried_list(army.nation)}
    return {key: code for key, code in codes.items() if code}


def runs(ids: Sequence[str]) -> list[tuple[str, int]]:
    return [(id_, len(list(same))) for id_, same in groupby(ids)]


def link_entries(ids: Sequence[str]) -> str:
    """Ids as a link has them."""
    return " ".join(id_ if count == 1 and "*" not in id_ else f"{count}*{id_}" for id_, count in runs(ids))


def entry(run: tuple[str, int]) -> str:
    id_, count = run
    return id_ if count == 1 else f"{count} {id_}"


@dataclass(frozen=True)
class ArmyText:
    text: str
    name: str  # as errors call it
    army: Army  # what the text says

    def changed_to(self, army: Army, rules: Rules) -> str | None:
        """The text changed to hold this army, or None if it does already."""
        step = _step_back(army, self.army)
        if self._is_moved(army, rules):
            step[_MOVED_FROM] = _values_of(self._file, _HEAD_KEYS) | _values_of(self._saved, _SAVED_KEYS)
        return self._with(army, [*self._steps(), step][-MOST_UNDO_STEPS:], rules) if step else None

    def moved_back(self) -> str:
        """The text with the rules, the list and the size that the army had before the last step."""
        if not self._steps() or _MOVED_FROM not in (step := self._saved.tables("undo")[-1]):
            return self.text
        document, before = editable(self.text), step.table(_MOVED_FROM)
        tables: list[tuple[Any, tuple[str, ...]]] = [(document, _HEAD_KEYS), (document["saved"], _SAVED_KEYS)]
        for table, keys in tables:
            for key in keys:
                if key not in before:
                    table.pop(key, None)
                elif table.get(key) != before.data[key]:
                    table[key] = before.data[key]
        return str(document.as_string())

    def undone(self, rules: Rules) -> str:
        steps = self._steps()
        if not steps:
            edited = " The army was edited by hand since the last step." if "undo" in self._saved else ""
            raise ImpossibleError(f"There is nothing to undo.{edited}", Way.REMOVE_COUNTER)
        return self._with(_undone(self.army, self._saved.tables("undo")[-1]), steps[:-1], rules)

    @cached_property
    def _file(self) -> Fields:
        return parse_army_toml(self.text, self.name)

    @property
    def _saved(self) -> Fields:
        return self._file.table("saved")

    def _is_moved(self, army: Army, rules: Rules) -> bool:
        saved, list_now = self._saved, list_fingerprint(army.nation)
        list_before = saved.text("list_fingerprint", list_now)
        is_widened = is_same_list(army.nation, list_before) and not (army.nation.frozen or "own_list" in saved)
        return (
            saved.text("rules_fingerprint", rules_fingerprint(RULES_1996)) != rules_fingerprint(rules)
            or (list_before != list_now and not is_widened)
            or self._file.data.get("points") != army.points
        )

    def _steps(self) -> list[_StepBack]:
        """The steps of undo. They are places in the lists, so there are none once somebody has edited those."""
        if self._saved.text("undo_from", "") != _state(self._file):
            return []
        return [dict(step.data) for step in self._saved.tables("undo")]

    def _with(self, army: Army, steps: list[_StepBack], rules: Rules) -> str:
        if len(army.all_ids) > MOST_COUNTERS:
            raise ImpossibleError(f"An army may hold {MOST_COUNTERS:,} counters at most.")
        document = editable(self.text)
        document.pop("saved", None)
        if "format" in document:
            document["format"] = FORMAT
        # The player may have moved the army to another size, or from a list file to our list.
        if army.points is None:
            document.pop("points", None)
        elif army.points != document.get("points"):
            document["points"] = army.points
        if army.nation.shipped and not army.nation.path and is_path(document["nation"]):
            document["nation"] = army.nation.id
        for category in Category:
            if army.ids(category) != self.army.ids(category):
                _set_entries(document, category, army)
        if army.elite != self.army.elite:
            document.pop("elite", None)
            if army.elite:
                document["elite"] = _editable_value(army.elite)
        head = document.as_string().rstrip("\n") + "\n"
        # A comment whose line has gone is kept all the same.
        head += "".join(f"{comment}\n" for comment in (_comments(self.text) - _comments(head)).elements())
        return f"{head}\n{saved_text(army, rules, steps, _state(parse_army_toml(head, self.name)))}"


def _editable_value(value: object) -> Any:
    return editable(toml_text.pairs({"value": value})[0])["value"]


def _values_of(table: Fields, keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: table.data[key] for key in keys if key in table}


def _state(file: Fields) -> str:
    return digest([file.texts(category) for category in Category])


def _comments(text: str) -> Tally[str]:
    return Tally(found.rstrip() for found in _STRING_OR_COMMENT.findall(text) if found and found != SAVED_COMMENT)


def _set_entries(document: Any, category: Category, army: Army) -> None:
    """Write a category's counters into the document, and touch only the entries that differ."""
    if not document.get(category.value):
        document[category.value] = _editable_value([]).multiline(True)
    array: Any = document[category.value]
    typed = [split_count(one_line(item)) for item in array]
    old, new = (
        [(army.nation.current_id(as_id(name)), count) for count, name in typed],
        runs(army.ids(category)),
    )
    for change, start, stop, first, last in reversed(SequenceMatcher(None, old, new, autojunk=False).get_opcodes()):
        if change == "equal":
            continue
        for n in reversed(range(start + last - first, stop)):
            del array[n]
        for n, run in enumerate(new[first:last], start):
            if n < stop:
                array[n] = entry(run)
            else:
                array.insert(n, entry(run))


def _step_back(now: Army, before: Army) -> _StepBack:
    step: _StepBack = {}
    for category in Category:
        new, old = now.ids(category), before.ids(category)
        if new != old:
            start = same_at_start(new, old)
            end = same_at_start(new[start:][::-1], old[start:][::-1])
            step[category] = [start, len(new) - start - end, *old[start : len(old) - end]]
    if now.elite != before.elite:
        step["elite"] = dict(before.elite)
    return step


def _undone(army: Army, step: Fields) -> Army:
    step.only(*Category, "elite", _MOVED_FROM)
    for category in filter(step.__contains__, Category):
        change = step.get(category, list, "a list")
        start, count = (step.in_range(category, n, 0, MOST_COUNTERS) for n in (*change, None, None)[:2])
        back = [army.nation.current_id(step.expect(category, id_, str, "an id")) for id_ in change[2:]]
        army = army.with_ids(category, [*army.ids(category)[:start], *back, *army.ids(category)[start + count :]])
    if "elite" in step:
        levels = step.table("elite")
        army = replace(army, elite={army.nation.current_id(id_): levels.choice(id_, Elite) for id_ in levels.data})
    return army
