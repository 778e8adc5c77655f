"""The rows that are about a list as a whole: its name, look, limits, cycles, caps and notes."""

from collections.abc import Iterable
from copy import copy

from gboh.errors import InputError
from gboh.notation import look_table
from gboh.notation.fields import typed_value
from gboh.notation.nation_file import Data
from gboh.notation.spreadsheets import cells
from gboh.notation.spreadsheets.scan import Row, category_named
from gboh.rules.counters import Category
from gboh.rules.cycle import Cycle, read_runs

ANY_ORDER = "any order"


def with_settings(data: Data, rows: Iterable[Row]) -> Data:
    """The list with the settings of these rows."""
    draft = _Draft(data)
    for row in rows:
        draft.take(row)
    return draft.data


class _Draft:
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

    def take(self, row: Row) -> None:
        row.refuse_bad_cells()
        key, value = row.text("setting").casefold(), row.text("value")
        if key in ("name", "game", "prices", "corrects", "author"):
            self.data[key] = value
        elif key == "roman":
            self.data[key] = cells.flag(value)
        elif key in look_table.KEYS:
            read = {"year": typed_value(value), "counters": self._ids_in(value, *Category)}
            self.data.setdefault("look", {})[key] = read.get(key, value)
        elif key == "note":
            self.data.setdefault("notes", []).append(value)
        elif key == "formation":
            given = {"name": value, "officer": row.text("category"), "beside": row.text("group")}
            size = {"size": cells.whole(row.text("max"))} if row.text("max") else {}
            formation = {**{name: text for name, text in given.items() if text}, **size}
            self.data.setdefault("formations", []).append(formation)
        elif key not in ("limit", "cycle", "substitution", "cap"):
            raise InputError(f"there is no setting '{key}'.")
        elif category := category_named(row.text("category")):
            self._take_for(category, key, value, row)
        else:
            raise InputError(f"a {key} needs its Category: Infantry, Mounted or Leaders.")

    def _take_for(self, category: Category, key: str, value: str, row: Row) -> None:
        table = self.data[category]
        if key == "limit":
            self.data.setdefault("limits", {})[category] = cells.whole(value)
        elif key == "cycle":
            runs = () if value.casefold() == ANY_ORDER else read_runs(value)
            spelt = tuple((self._groups[category].get(group.casefold(), group), count) for group, count in runs)
            table["cycle"] = str(Cycle(spelt))
        elif key == "cap":
            ids = self._ids_in(value, category)
            table.setdefault("caps", []).append({"counters": ids, "max": cells.whole(row.text("max"))})
        else:
            swap = {"buy": value, "instead_of": row.text("group"), "up_to": cells.whole(row.text("max") or 1)}
            table.setdefault("substitutions", []).append(swap)

    def _ids_in(self, value: str, *categories: Category) -> list[str]:
        """The ids in a cell. A comma after one parts it from the next, unless it belongs to the id."""
        words = value.split()
        return [word if any(word in self._ids[one] for one in categories) else word.strip(",;") for word in words]
