"""The lists at hand, wherever their text is kept, and the earlier releases of those that come with gboh."""

from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePath
from typing import Any, NamedTuple, Self

from gboh.documents.fields import Fields
from gboh.documents.list_file import explicit_data, parse_nation, read_nation
from gboh.errors import InputError, Way
from gboh.in_force.fingerprints import ONLY_WIDENED, is_same_list, list_fingerprint, list_history
from gboh.rules.counters import TROOPS, Category, ratings
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.words import as_id, did_you_mean, matches, pick, printable

Table = dict[str, Any]


class ListText(NamedTuple):
    name: str  # as errors call it
    text: Callable[[], str]
    shipped: bool = False


def is_path(reference: str) -> bool:
    return reference.strip().lower().endswith(".toml") or "/" in reference or "\\" in reference


def list_id(path: PurePath) -> str:
    """The id of the list in a file, which is the file's name with anything unprintable replaced."""
    return as_id(printable(path.stem))


def in_one_box(nations: Iterable[Nation]) -> Tally[str]:
    """How many of each counter one copy of the games holds, which is the largest Max that any list gives it."""
    held: Tally[str] = Tally()
    for nation in nations:
        held |= Tally({id_: piece.max for id_, piece in nation.pieces.items()})
    return held


class Catalog:
    """Lists by id, and the formula that prices them. Each is read once, when it is first asked for."""

    def __init__(self, sources: Mapping[str, ListText], formula: Formula) -> None:
        self.sources, self.formula = sources, formula
        self._shipped = {id_: source for id_, source in sources.items() if source.shipped}
        self._given: Mapping[str, Nation] = {}
        self._read: dict[str, Nation] = {}

    def with_lists(self, nations: Iterable[Nation]) -> Self:
        """The catalog with these lists in the place of any of the same id, and marked if they correct ours."""
        catalog = copy(self)
        catalog._given = {**self._given, **{nation.id: self.labelled(nation) for nation in nations}}
        return catalog

    def shipped(self, id_: str) -> Nation | None:
        """The list of this id that comes with gboh, whatever stands in for it."""
        return self.read(id_, self._shipped[id_]) if id_ in self._shipped else None

    def releases(self, id_: str) -> Iterator[Nation]:
        """The list of this id that comes with gboh, and then its earlier releases."""
        if ours := self.shipped(id_):
            yield ours
            yield from earlier_releases(ours, self.formula)

    def as_frozen(self, id_: str, fingerprint: str) -> Nation | None:
        """Our list as it was when it had this fingerprint, unless we have done more than widen it since."""
        if not ((ours := self.shipped(id_)) and is_same_list(ours, fingerprint)):
            return None
        return next(one for one in self.releases(id_) if list_fingerprint(one) == fingerprint)

    def corrected_by(self, nation: Nation) -> Nation | None:
        """The release of our list that a correction was made from. No file records it, so the nearest is taken."""
        return min(self.releases(nation.id), key=partial(_distance, nation), default=None)

    @property
    def ids(self) -> list[str]:
        return list({**self.sources, **self._given})

    def by_id(self, id_: str) -> Nation:
        """The nation that has exactly this id, which is how files name one."""
        if as_id(id_) not in self.ids:
            raise self.no_nation(id_)
        return self._given.get(as_id(id_)) or self.read(as_id(id_), self.sources[as_id(id_)])

    def no_nation(self, id_: str) -> InputError:
        return InputError(f"There is no nation '{id_}'.", (did_you_mean(id_, self.ids), Way.SEE_NATIONS))

    def find(self, typed: str) -> Nation:
        """The nation that a player means by an id, a name, or enough of one."""
        ids = dict.fromkeys(self.ids, ())
        if len(found := matches(typed, ids)) == 1:
            return self.by_id(found[0])
        names = {nation.id: [nation.name] for nation in self.readable()[0]}
        return self.by_id(pick(typed, {**ids, **names}, "nation", Way.SEE_NATIONS))

    def readable(self) -> tuple[list[Nation], list[InputError]]:
        """All nations, and the errors of the lists that cannot be read."""
        nations, errors = [], []
        for id_ in self.ids:
            try:
                nations.append(self.by_id(id_))
            except InputError as error:
                errors.append(error)
        return nations, errors

    def read(self, id_: str, source: ListText) -> Nation:
        if source.name not in self._read:
            self._read[source.name] = parse_nation(source.text(), source.name, id_, self.formula, source.shipped)
        return self._read[source.name]

    def labelled(self, nation: Nation) -> Nation:
        """A copy of one of our lists becomes that list. Any other list with the id of one of ours is a correction."""
        if nation.corrects or nation.id not in self._shipped:
            return nation
        ours = self.as_frozen(nation.id, list_fingerprint(nation))
        return ours if ours and ours.classes == nation.classes else replace(nation, corrects=True)


@lru_cache(maxsize=16)
def earlier_releases(ours: Nation, formula: Formula) -> tuple[Nation, ...]:
    """The earlier releases of a list that comes with gboh, the latest first."""
    table, found = as_table(ours), []
    for difference in reversed([*list_history().get(ours.id, {}).values()][:-1]):
        table = _patched(table, difference | {ONLY_WIDENED: False})
        found.append(replace(_from_table(table, ours.id, formula), shipped=True, frozen=True))
    return tuple(found)


def _distance(one: Nation, other: Nation) -> int:
    """How many rows, substitutions and notes only one of two lists has."""
    return len(_parts(one) ^ _parts(other))


def _parts(nation: Nation) -> set[object]:
    rows = (f"{id_} {ratings(piece)}" for id_, piece in nation.pieces.items())
    swaps = ((category, swap) for category in TROOPS for swap in nation.troops(category).cycle.substitutions)
    return {*rows, *swaps, *nation.notes}


def as_table(nation: Nation) -> Table:
    """A list as list_history.toml speaks of it: with every price written out, and its rows by their ids."""
    table = explicit_data(nation)
    for category in Category:
        table[category]["counters"] = {row.pop("id"): row for row in table[category]["counters"]}
    return {key: value for key, value in table.items() if key != "look"}


def _from_table(table: Table, id_: str, formula: Formula) -> Nation:
    sections: Table = {
        c: table[c] | {"counters": [{"id": key, **row} for key, row in table[c]["counters"].items()]} for c in Category
    }
    return read_nation(Fields({**table, **sections}, "list_history.toml"), id_, formula)


def _patched(table: Table, difference: Table) -> Table:
    """The table with the difference laid over it, in which `false` takes a key out."""
    patched = dict(table)
    for key, value in difference.items():
        patched[key] = _patched(table.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in patched.items() if value is not False}
