"""A nation's list as the text of its file: reading it, and writing it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from gboh.documents import toml_text
from gboh.documents.fields import Fields, parse_toml
from gboh.documents.rows import full_row, read_counter, read_leader, short_row
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, Leader, Piece, Role, entry_for
from gboh.rules.cycle import MOST_SLOTS, Cycle, Substitution, read_runs
from gboh.rules.fields import MOST_MAX, MOST_POINTS
from gboh.rules.nation import PLAIN, Cap, CommandRules, Formation, Leaders, Look, Nation, PriceSource, Troops
from gboh.rules.prices import Formula
from gboh.upgrade.lists import our_look
from gboh.words import as_id, did_you_mean, listed

FORMAT = 2  # of a list, and of a pack
TABLES = ("look", *Category)
KEYS = ("id", "name", "game", "roman", "prices", "limits", "notes", "formations", "corrects", "author", *TABLES)
LOOK_KEYS = ("colour", "era", "year", "plays", "counters")
LONGEST_ERA, LONGEST_PLAYS, MOST_DRAWN = 40, 80, 3
FIRST_YEAR, LAST_YEAR = -4000, 2100
Data = dict[str, Any]


def parse_nation(text: str, name: str, id_: str, formula: Formula, shipped: bool = False) -> Nation:
    return read_nation(parse_toml(text, name, KEYS, FORMAT), id_, formula, shipped)


def read_nation(file: Fields, id_: str, formula: Formula, shipped: bool = False) -> Nation:
    """The list in a file, under the file's id or the one that it corrects. An `id` key is passed over."""
    name, roman = file.text("name"), file.flag("roman")
    seen: set[str] = set()
    infantry = _troops(file.table(Category.INFANTRY, required=True), seen, formula, shipped)
    mounted = _troops(file.table(Category.MOUNTED, required=True), seen, formula, shipped)
    leaders = _leaders(file.table(Category.LEADERS, required=True), seen, formula)
    by_formula = all(piece.by_formula for section in (infantry, mounted, leaders) for piece in section.counters)
    if file.data.get("prices") == 1996:
        prices = PriceSource.DESIGNER
    else:
        prices = file.choice("prices", PriceSource, PriceSource.FORMULA if by_formula else PriceSource.USER)
    nation = Nation(
        id=as_id(file.text("corrects", id_)),
        own_name=name,
        infantry=infantry,
        mounted=mounted,
        leaders=leaders,
        command_rules=file.choice("game", CommandRules, CommandRules.SPQR if roman else CommandRules.ALEXANDER),
        roman=roman,
        prices=prices,
        limits=read_amounts(file.table("limits").only(*Category)),
        notes=tuple(filter(None, file.texts("notes"))),
        formations=_formations(file, infantry.counters + mounted.counters),
        corrects=bool(file.text("corrects", "")),
        author=file.text("author", ""),
        shipped=shipped,
    )
    return _with_look(nation, file.table("look"))


def read_amounts(table: Fields, most: int = MOST_POINTS) -> dict[Category, int]:
    return {category: table.number(category, 0, most) for category in Category if category in table}


def _formations(file: Fields, counters: Sequence[Counter]) -> tuple[Formation, ...]:
    """The list's formations, with any that a counter names and the list does not describe."""
    rows, formations = file.tables("formations"), dict[str, Formation]()
    for row in rows:
        name = row.only(*Formation._fields).text("name")
        if name in formations:
            raise row.error("name", f"the formation '{name}' is given twice.")
        officer = row.choice("officer", Role) if "officer" in row else None
        formations[name] = Formation(name, officer, row.optional_number("size", 1, MOST_MAX), row.text("beside", ""))
    named = (counter.formation for counter in counters if counter.formation)
    return (*formations.values(), *(Formation(name) for name in dict.fromkeys(named) if name not in formations))


def _troops(table: Fields, seen: set[str], formula: Formula, shipped: bool) -> Troops:
    table.only("cycle", "substitutions", "caps", "counters")
    runs = table.read("cycle", partial(read_runs, table.text("cycle", "", longest=2000)))
    groups: dict[str, str] = {}  # a group's first spelling stands for the others

    def group(label: str) -> str:
        return groups.setdefault(label.casefold(), label)

    runs = tuple((group(label), count) for label, count in runs)
    in_cycle = {label for label, _ in runs}
    swaps = []
    for row in table.tables("substitutions"):
        row.only("buy", "instead_of", "up_to")
        swap = Substitution(
            group(row.text("buy")), group(row.text("instead_of")), row.number("up_to", 1, MOST_SLOTS, 1)
        )
        if swap.instead_of not in in_cycle:
            raise row.error("instead_of", f"the cycle has no {swap.instead_of} slot to fill.")
        if swap.buy == swap.instead_of:
            raise row.error("buy", f"{swap.buy} cannot stand in for itself.")
        swaps.append(swap)

    reachable, rows = dict.fromkeys(groups.values()), table.tables("counters")
    counters = [read_counter(row, formula, group, shipped) for row in rows]
    for row, counter in zip(rows, counters, strict=True):
        _claim_ids(row, counter, seen)
        if runs and counter.group not in reachable:
            raise row.error(
                "group",
                f"group {counter.group} is in neither the cycle nor a substitution, so nobody could buy it.",
                f"Add it there, or put the counter in {listed(reachable, 'or')}.",
            )
    return Troops(tuple(counters), Cycle(runs, tuple(swaps)), _caps(table, counters, one_group=bool(runs)))


def _leaders(table: Fields, seen: set[str], formula: Formula) -> Leaders:
    rows = table.only("caps", "counters").tables("counters")
    leaders = [read_leader(row, formula) for row in rows]
    commanders = dict.fromkeys(leader.id for leader in leaders if leader.role is Role.OC)
    for row, leader in zip(rows, leaders, strict=True):
        _claim_ids(row, leader, seen)
        _require(row, "serves", leader.serves, commanders, "Overall Commander")
    return Leaders(tuple(leaders), _caps(table, leaders, one_group=False))


def _caps(table: Fields, pieces: Sequence[Counter] | Sequence[Leader], one_group: bool) -> tuple[Cap, ...]:
    by_id: Mapping[str, Piece] = {piece.id: piece for piece in pieces}
    caps = []
    for row in table.tables("caps"):
        cap = Cap(row.only("counters", "max").ids("counters"), row.number("max", 0, MOST_MAX))
        if not cap.counters:
            raise row.error("counters", "a cap needs the ids of the counters that share it.")
        _require(row, "counters", cap.counters, by_id, "counter")
        groups = sorted({piece.group for id_ in cap.counters if isinstance(piece := by_id[id_], Counter)})
        if one_group and len(groups) > 1:
            sharing = f"{listed(by_id[id_].name for id_ in cap.counters)} share it."
            raise row.error("counters", f"a cap stays within one group, and this one spans {listed(groups)}.", sharing)
        caps.append(cap)
    return tuple(caps)


def _claim_ids(row: Fields, piece: Piece, seen: set[str]) -> None:
    for id_ in (piece.id, *piece.aliases):
        if id_ in seen:
            raise row.error("id" if id_ == piece.id else "aliases", f"the id '{id_}' is used twice in this list.")
        seen.add(id_)


def _require(row: Fields, key: str, ids: Sequence[str], known: Collection[str], what: str) -> None:
    for id_ in ids:
        if id_ not in known:
            raise row.error(key, f"this category has no {what} '{id_}'.", did_you_mean(id_, known))


def full_data(terms: Terms) -> Data:
    """The list file's shape, with every default and the prices and limits in force filled in."""
    rows = {id_: full_row(piece) for id_, piece in terms.pieces.items()}
    for id_, counter in terms.counters.items():
        if (multiplier := entry_for(counter, terms.rules.rout.multipliers)) is not None:
            rows[id_]["rout_multiplier"] = multiplier
        if counter.class_:
            rows[id_]["class"] = counter.class_
    data = _data(terms.nation, rows)
    for category in Category:
        data[category]["caps"] = _caps_data(terms.caps(category))
    return {"id": terms.nation.id, **data, "limits": terms.limits, "look": _look_data(terms.nation.look)}


def explicit_data(nation: Nation) -> Data:
    """A list with every default and price written out, so that no later release reads it differently."""
    return _data(nation, {id_: full_row(piece) for id_, piece in nation.pieces.items()})


def short_data(nation: Nation, formula: Formula) -> Data:
    """A list as a person would type it: with no defaults, and no price that the formula gives."""
    data = _data(nation, {id_: short_row(piece, formula) for id_, piece in nation.pieces.items()})
    for category in Category:
        data[category] = {key: value for key, value in data[category].items() if value or key == "counters"}
    return {key: value for key, value in data.items() if value not in ({}, [])}


def nation_text(nation: Nation, formula: Formula) -> str:
    return data_text(short_data(nation, formula))


def with_fit(text: str, before: Nation, after: Nation, formula: Formula) -> str:
    """A list file with new limits, and any new leader or staff. All else stays as it was typed."""
    import tomlkit

    document = toml_text.editable(text)
    if after.limits != before.limits:
        document.setdefault("limits", tomlkit.inline_table()).update({c.value: n for c, n in after.limits.items()})
    for leader in after.leaders.counters:
        if leader.id not in before.pieces:
            rows = document["leaders"].setdefault("counters", tomlkit.array())
            row = tomlkit.value(toml_text.value(short_row(leader, formula)))
            rows.append(row if isinstance(rows, tomlkit.items.Array) else row.unwrap())
        elif leader != before.pieces[leader.id]:
            row = next(row for row in document["leaders"]["counters"] if as_id(row["id"]) == leader.id)
            row["commands"] = tomlkit.value(toml_text.value(dict(leader.commands)))
    return str(document.as_string())


def data_text(data: Data, within: str = "") -> str:
    """A list's data as TOML. `within` is the table that holds the list, if it has no file of its own."""

    def lines(table: Data) -> list[str]:
        return [
            toml_text.column(key, value)
            if key in ("notes", "formations", "counters")
            else toml_text.pairs({key: value})[0]
            for key, value in table.items()
            if key not in TABLES
        ]

    head, prefix = ([f"[{within}]"], f"{within}.") if within else ([], "")
    parts = [head + lines(data)]
    parts += [[f"[{prefix}look]", *toml_text.pairs(data["look"])]] if "look" in data else []
    parts += [[f"[{prefix}{category}]", *lines(data[category])] for category in Category]
    return "\n\n".join("\n".join(part) for part in parts) + "\n"


def _data(nation: Nation, rows: dict[str, Data]) -> Data:
    data: Data = {"format": FORMAT, "name": nation.own_name, "game": nation.command_rules.value, "roman": nation.roman}
    data |= {"corrects": nation.id} if nation.corrects else {}
    data |= {"author": nation.author} if nation.author else {}
    data |= {"prices": nation.prices.value, "limits": dict(nation.limits), "notes": list(nation.notes)}
    data |= {"look": look} if (look := own_look_data(nation)) else {}
    if nation.formations:
        data["formations"] = [{key: item for key, item in one._asdict().items() if item} for one in nation.formations]
    for category in Category:
        section, table = nation.section(category), {}
        if category in TROOPS:
            cycle = nation.troops(category).cycle
            table = {"cycle": str(cycle), "substitutions": [swap._asdict() for swap in cycle.substitutions]}
        data[category] = {
            **table,
            "caps": _caps_data(section.caps),
            "counters": [rows[piece.id] for piece in section.counters],
        }
    return data


def _caps_data(caps: tuple[Cap, ...]) -> list[Data]:
    return [{"counters": list(cap.counters), "max": cap.max} for cap in caps]


def own_look_data(nation: Nation) -> Data:
    """The [look] table that a list's file needs. It leaves out what the list would take from ours."""
    unsaid = _look_data(Look()), _look_data(_usual_look(nation))
    return {key: value for key, value in _look_data(nation.look).items() if all(value != one[key] for one in unsaid)}


def _look_data(look: Look) -> Data:
    return {key: getattr(look, key) for key in LOOK_KEYS} | {"counters": list(look.counters)}


def _with_look(nation: Nation, table: Fields) -> Nation:
    """The list with the look in this table. What that leaves out comes from our list of the same id."""
    look = _read_look(table, nation)
    given = {key: getattr(look, key) for key in LOOK_KEYS if getattr(look, key) != getattr(Look(), key)}
    usual = Look() if nation.shipped else _usual_look(nation)
    return replace(nation, look=replace(usual, **given, missing=look.missing))


def _usual_look(nation: Nation) -> Look:
    return _read_look(Fields(our_look(nation.id), ""), nation)


def _read_look(table: Fields, nation: Nation) -> Look:
    """A counter that the list no longer has is passed over."""
    colour = table.only(*LOOK_KEYS).text("colour", PLAIN)
    if not re.fullmatch("#[0-9A-Fa-f]{6}", colour):
        remedy = 'Write # and then red, green and blue in two hex digits each, such as "#1d4e91".'
        raise table.error("colour", f'"{colour[:60]}" is not a colour.', remedy)
    if (year := table.optional_number("year", FIRST_YEAR, LAST_YEAR)) == 0:
        raise table.error("year", "there was no year 0.", "Write -1 for 1 BC, and 1 for AD 1.")
    if len(named := table.ids("counters")) > MOST_DRAWN:
        raise table.error("counters", f"this names {len(named):,} counters, and the limit is {MOST_DRAWN}.")
    era, plays = table.text("era", "", LONGEST_ERA), table.text("plays", "", LONGEST_PLAYS)
    ids = dict.fromkeys(map(nation.current_id, named))
    found = tuple(id_ for id_ in ids if id_ in nation.pieces)
    return Look(colour.lower(), era, year, plays, found, missing=tuple(id_ for id_ in ids if id_ not in found))
