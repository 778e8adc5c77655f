"""The rows that are about a list as a whole: its name, limits, cycles, caps and notes."""

from collections import Counter as Tally
from collections.abc import Sequence
from math import gcd
from typing import Any

from gboh.errors import InputError
from gboh.files.nation_text import Data
from gboh.rules.counters import Category
from gboh.rules.cycle import MOST_SLOTS, Cycle, read_runs
from gboh.spreadsheets import cells
from gboh.spreadsheets.scan import Row, category_named

ANY_ORDER = "any order"
USUAL_SLOTS = 8


def with_setting(data: Data, row: Row) -> Data:
    """The list with this row's setting."""
    row.refuse_bad_cells()
    key, value = row.text("setting").casefold(), row.text("value")
    if key in ("name", "game", "prices", "corrects", "author"):
        return {**data, key: value}
    if key == "roman":
        return {**data, key: cells.flag(value)}
    if key == "note":
        return {**data, "notes": [*data.get("notes", []), value]}
    if key == "formation":
        given = {"name": value, "officer": row.text("category"), "beside": row.text("group")}
        size = {"size": cells.whole(row.text("max"))} if row.text("max") else {}
        formation = {**{name: text for name, text in given.items() if text}, **size}
        return {**data, "formations": [*data.get("formations", []), formation]}
    if key not in ("limit", "cycle", "substitution", "cap"):
        raise InputError(f"there is no setting '{key}'.")
    category = category_named(row.text("category"))
    if category is None:
        raise InputError(f"a {key} needs its Category: Infantry, Mounted or Leaders.")
    if key == "limit":
        return {**data, "limits": {**data.get("limits", {}), category: cells.whole(value)}}
    table: dict[str, Any] = dict(data[category])
    if key == "cycle":
        table["cycle"] = (
            "" if value.casefold() == ANY_ORDER else str(Cycle(_spelt_as_counters(read_runs(value), table)))
        )
    elif key == "cap":
        known = {entry["id"] for entry in table["counters"]}
        ids = [word if word in known else word.strip(",;") for word in value.split()]
        table["caps"] = [*table.get("caps", []), {"counters": ids, "max": cells.whole(row.text("max"))}]
    else:
        swap = {"buy": value, "instead_of": row.text("group"), "up_to": cells.whole(row.text("max") or 1)}
        table["substitutions"] = [*table.get("substitutions", []), swap]
    return {**data, category: table}


def _spelt_as_counters(runs: Sequence[tuple[str, int]], table: Data) -> tuple[tuple[str, int], ...]:
    spellings = {entry["group"].casefold(): entry["group"] for entry in reversed(table["counters"])}
    return tuple((spellings.get(group.casefold(), group), count) for group, count in runs)


def proposed_cycle(entries: Sequence[Data]) -> str:
    """The groups in the proportion of their counters, in about eight slots, as the designer derived his."""
    counts: Tally[str] = Tally()
    spelled: dict[str, str] = {}
    for entry in entries:
        counts[spelled.setdefault(entry["group"].casefold(), entry["group"])] += entry["max"]
    if not 0 < len(counts) <= MOST_SLOTS - USUAL_SLOTS or any(mark in group for group in counts for mark in ",;:"):
        return ""
    each = max(1, min(counts.values()), counts.total() / USUAL_SLOTS)
    slots = {group: max(1, int(count / each + 0.5)) for group, count in counts.items()}
    return str(Cycle(tuple((group, count // gcd(*slots.values())) for group, count in slots.items())))


def missing_groups(data: Data, category: Category) -> list[str]:
    """The groups that the cycle and its substitutions would never reach."""
    table = data[category]
    reached = [*(group for group, _ in read_runs(table["cycle"])), *(s["buy"] for s in table.get("substitutions", []))]
    groups = {entry["group"].casefold(): entry["group"] for entry in table["counters"]}
    return [group for key, group in groups.items() if table["cycle"] and key not in map(str.casefold, reached)]
