"""Reading an army."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath

from gboh.errors import InputError
from gboh.files.catalog import Catalog, is_path
from gboh.files.fields import LONGEST_NAME, Fields, parse_toml
from gboh.files.kinds import Holds, kind_of_file
from gboh.files.packs import CODE, read_carried_list
from gboh.files.rows import MOST_POINTS
from gboh.files.rules_file import read_points
from gboh.remedies import Way
from gboh.rules.army import MOST_COUNTERS, Army, Saved
from gboh.rules.counters import Category, Elite
from gboh.rules.nation import Nation
from gboh.words import as_id, one_line, split_count

KEYS = ("nation", "name", "player", "points", "doctrine", *Category, "elite", "saved")
SAVED_KEYS = ("list", "list_fingerprint", "rules_fingerprint", "terms", "counters", "undo", "undo_from")
CARRIED_KEYS = ("own_rules", "own_list")

# Opens the list at the path that an army names. None means that the list of the same id will do.
Follow = Callable[[PurePosixPath, Saved | None], Nation | None]


def parse_army(text: str, name: str, catalog: Catalog, follow: Follow | None = None) -> Army:
    """Without `follow`, the list is found by its id, whatever path the army names."""
    return read_army(parse_army_toml(text, name), catalog, follow)


def parse_army_toml(text: str, name: str) -> Fields:
    if kind_of_file(text) is Holds.LIST:
        raise InputError("this is a nation's list and not an army.", Way.START_ARMY, name)
    return parse_toml(text, name, KEYS)


def read_army(file: Fields, catalog: Catalog, follow: Follow | None = None) -> Army:
    saved = _saved(file.table("saved")) if "saved" in file else None
    file.text("nation", longest=2000)
    nation = file.read("nation", partial(_nation, file.data["nation"].strip(), saved, catalog, follow))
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


def _nation(reference: str, saved: Saved | None, catalog: Catalog, follow: Follow | None) -> Nation:
    """A list that the army carries is the last resort, so that it never takes the place of one that is here."""
    id_ = one_line(reference)
    if is_path(reference):
        path = PurePosixPath(reference.replace("\\", "/"))
        if at_path := follow and follow(path, saved):
            return at_path
        id_ = saved.list_id if saved and saved.list_id else one_line(path.stem)
    if saved and saved.own_list and as_id(id_) not in catalog.ids:
        own = read_carried_list(saved.own_list, catalog.formula)
        if own.id == as_id(id_):
            return own
    return catalog.by_id(id_)


def _saved(table: Fields) -> Saved:
    table.only(*SAVED_KEYS, *CARRIED_KEYS)
    counters, terms = table.table("counters"), table.table("terms")
    return Saved(
        list_id=table.text("list", ""),
        list_fingerprint=table.text("list_fingerprint", ""),
        rules_fingerprint=table.text("rules_fingerprint", ""),
        counters={id_: _ratings(counters.table(key)) for id_, key in counters.by_id().items()},
        terms={key: terms.text(key, "", longest=100_000) for key in terms.data},
        **{key: table.text(key, "", longest=CODE.most_letters) for key in CARRIED_KEYS},
    )


def _ratings(row: Fields) -> Mapping[str, object]:
    for key, value in row.data.items():
        if isinstance(value, list):
            for cost in value:
                row.in_range(key, cost, 0, MOST_POINTS)
        elif not isinstance(value, str) and value != 0.5 and not (type(value) is int and 0 <= value <= MOST_POINTS):
            row.in_range(key, value, 0, MOST_POINTS)
    return row.data
