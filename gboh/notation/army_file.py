"""An army as the text of its file: reading it, and writing it."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from gboh.errors import InputError
from gboh.in_force.changes import record
from gboh.in_force.terms import terms_of
from gboh.notation import toml_text
from gboh.notation.codes import PACK_CODE
from gboh.notation.fields import FORMAT, LONGEST_NAME, Fields, parse_toml
from gboh.notation.kinds import Holds, kind_of_file
from gboh.notation.packs import carried_list, carried_rules
from gboh.notation.rows import MOST_POINTS
from gboh.notation.rules_file import read_points
from gboh.remedies import Way
from gboh.rules.army import MOST_COUNTERS, Army, Saved
from gboh.rules.counters import Category, Elite
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import as_id, split_count

KEYS = ("nation", "name", "player", "points", "doctrine", *Category, "elite", "saved")
SAVED_KEYS = ("list", "list_fingerprint", "rules_fingerprint", "terms", "counters", "undo", "undo_from")
CARRIED_KEYS = ("own_rules", "own_list")
WITH_MOVES = 2  # the format in which a step of undo may take the army back to other rules, another list or size

SAVED_COMMENT = "# Written by gboh, to tell you what has changed since. Totals are always worked out afresh."


def parse_army_toml(text: str, name: str) -> Fields:
    if kind_of_file(text) is Holds.LIST:
        raise InputError("this is a nation's list and not an army.", Way.START_ARMY, name)
    return parse_toml(text, name, KEYS, WITH_MOVES)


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
