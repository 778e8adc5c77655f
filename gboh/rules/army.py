"""An army: the ids that a player has chosen, legal or not."""

from collections import Counter as Tally
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from gboh.rules.counters import Category, Elite, Role
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules

MOST_COUNTERS = 2000


@dataclass(frozen=True)
class Saved:
    """What an army file remembers of the list and rules that it was saved under."""

    list_id: str = ""
    list_fingerprint: str = ""
    rules_fingerprint: str = ""
    counters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    terms: Mapping[str, str] = field(default_factory=dict)  # limits, cycles and caps, in words
    own_rules: str = ""  # the rules themselves, as the code of a pack, unless they are those of 1996
    own_list: str = ""  # the same for the list, unless it comes with gboh today
    nation: Nation | None = field(default=None, compare=False)  # the list of that fingerprint, if it could be found
    rules: Rules | None = field(default=None, compare=False)  # the same for the rules
    shown: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)  # its workbook's rows, by id
    needs_rules: bool = field(default=False, compare=False)  # It does not carry its own, and nobody has named others.


@dataclass(frozen=True)
class Army:
    nation: Nation
    infantry: tuple[str, ...] = ()
    mounted: tuple[str, ...] = ()
    leaders: tuple[str, ...] = ()
    elite: Mapping[str, Elite] = field(default_factory=dict)
    doctrine: bool = False
    name: str = ""
    player: str = ""
    saved: Saved | None = None
    points: int | None = None  # the size of the game, if not the usual
    file: str = field(default="", compare=False)  # the file that it was read from, which its roster notes

    def ids(self, category: Category) -> tuple[str, ...]:
        ids: tuple[str, ...] = getattr(self, category.value)
        return ids

    def known(self, category: Category) -> tuple[str, ...]:
        """The ids that the list has in this category."""
        return tuple(id_ for id_ in self.ids(category) if self.nation.categories.get(id_) is category)

    @property
    def all_known(self) -> tuple[str, ...]:
        return tuple(id_ for category in Category for id_ in self.known(category))

    @property
    def all_ids(self) -> tuple[str, ...]:
        return self.infantry + self.mounted + self.leaders

    @property
    def commander(self) -> str:
        """The name of its Overall Commander, or ''."""
        names = {leader.id: leader.name for leader in self.nation.leaders.counters if leader.role is Role.OC}
        return next((names[id_] for id_ in self.leaders if id_ in names), "")

    def name_of(self, id_: str) -> str:
        """The name of a counter or leader. One that the list has lost keeps the name that it had, if that is known."""
        return self.lost_names.get(id_) or self.nation.name_of(id_)

    @property
    def lost_names(self) -> dict[str, str]:
        """The known names of those of its counters that the list lacks, by their ids."""
        return {id_: str(row["name"]) for id_, row in self._lost.items() if row.get("name")}

    @property
    def _lost(self) -> dict[str, Mapping[str, Any]]:
        rows = self.saved.counters if self.saved else {}
        return {id_: row for id_, row in rows.items() if id_ not in self.nation.pieces and id_ in self.all_ids}

    def with_rules_named(self) -> "Army":
        """The army once the player has said which rules are to judge it."""
        return replace(self, saved=replace(self.saved, needs_rules=False)) if self.saved else self

    def afresh(self) -> "Army":
        """The army with no memory of the terms that it was saved with, but for the counters that the list has lost."""
        return replace(self, saved=Saved(counters=self._lost) if self._lost else None)

    def emptied(self) -> "Army":
        return replace(self, infantry=(), mounted=(), leaders=(), elite={})

    def with_ids(self, category: Category, ids: Iterable[str]) -> "Army":
        change: dict[str, Any] = {category.value: tuple(ids)}
        return replace(self, **change)

    def with_counts(self, category: Category, counts: Tally[str]) -> "Army":
        """The counters that stay keep their places, and new ones follow."""
        rest, kept = counts.copy(), []
        for id_ in self.ids(category):
            if rest[id_] > 0:
                rest[id_] -= 1
                kept.append(id_)
        return self.with_ids(category, (*kept, *rest.elements()))
