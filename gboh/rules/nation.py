"""A nation's list: what it may buy, and in which order."""

from collections import Counter as Tally
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from gboh.rules.counters import Category, Counter, Leader, Piece, Role
from gboh.rules.cycle import Cycle
from gboh.rules.look import Look


class CommandRules(StrEnum):
    """Whose command rules a nation plays by."""

    ALEXANDER = "alexander"
    SPQR = "spqr"
    CAESAR = "caesar"

    @property
    def label(self) -> str:
        return "SPQR" if self is CommandRules.SPQR else self.value.capitalize()


class PriceSource(StrEnum):
    FORMULA = "formula"
    DESIGNER = "1996"
    USER = "user"


class Cap(NamedTuple):
    """A Max that several counters share."""

    counters: tuple[str, ...]
    max: int

    def room(self, counts: Mapping[str, int]) -> int:
        return self.max - sum(counts.get(id_, 0) for id_ in self.counters)


class Formation(NamedTuple):
    """Counters that fight together, such as a legion. It has no part in what is legal."""

    name: str
    officer: Role | None = None  # who leads it
    size: int | None = None  # of one, if its rows are those of several, such as three legions of ten cohorts
    beside: str = ""  # the formation that it goes with, as an ala does with its legion


@dataclass(frozen=True)
class Troops:
    counters: tuple[Counter, ...] = ()
    cycle: Cycle = field(default_factory=Cycle)
    caps: tuple[Cap, ...] = ()


@dataclass(frozen=True)
class Leaders:
    counters: tuple[Leader, ...] = ()
    caps: tuple[Cap, ...] = ()


def whole_staff(leaders: Iterable[tuple[Role, int]]) -> dict[Role, int]:
    """What an Overall Commander commands if he may take every other leader. Each is given as his role and his Max."""
    staff: Tally[Role] = Tally()
    for role, most in leaders:
        staff[role] += most if role is not Role.OC else 0
    return dict(+staff)


@dataclass(frozen=True)
class Nation:
    id: str
    own_name: str  # as its file has it
    infantry: Troops
    mounted: Troops
    leaders: Leaders
    game: CommandRules = CommandRules.ALEXANDER
    roman: bool = False
    prices: PriceSource = PriceSource.FORMULA
    limits: Mapping[Category, int] = field(default_factory=dict)  # a house split
    notes: tuple[str, ...] = ()
    formations: tuple[Formation, ...] = ()
    corrects: bool = False  # It stands in for the shipped list of its id.
    author: str = ""
    shipped: bool = False
    frozen: bool = False  # It is an earlier release of a shipped list, so an army must carry it to stay on it.
    path: str = ""  # the list file, if it was asked for by its path and not by its id
    look: Look = field(default_factory=Look)

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def name(self) -> str:
        """A correction always says whose it is."""
        return f"{self.own_name} (corrected by {self.author or 'a player'})" if self.corrects else self.own_name

    @property
    def reference(self) -> str:
        """How to ask for this list again."""
        return self.path or self.id

    def troops(self, category: Category) -> Troops:
        return self.infantry if category is Category.INFANTRY else self.mounted

    def section(self, category: Category) -> Troops | Leaders:
        return self.leaders if category is Category.LEADERS else self.troops(category)

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return {piece.id: piece for category in Category for piece in self.section(category).counters}

    @cached_property
    def categories(self) -> Mapping[str, Category]:
        return {piece.id: category for category in Category for piece in self.section(category).counters}

    @property
    def classes(self) -> Mapping[str, str]:
        """The class of each counter that has one."""
        return {one.id: one.class_ for one in self.infantry.counters + self.mounted.counters if one.class_}

    @cached_property
    def members(self) -> Mapping[Formation, list[Counter]]:
        """Each formation that has any counters, with those."""
        by_name: dict[str, list[Counter]] = {}
        for counter in self.infantry.counters + self.mounted.counters:
            by_name.setdefault(counter.formation, []).append(counter)
        return {one: by_name[one.name] for one in self.formations if one.name in by_name}

    @property
    def has_officers(self) -> bool:
        """Whether any of its formations needs an officer."""
        return any(formation.officer for formation in self.members)

    @cached_property
    def _renamed(self) -> Mapping[str, str]:
        return {alias: piece.id for piece in self.pieces.values() for alias in piece.aliases}

    def current_id(self, id_: str) -> str:
        return self._renamed.get(id_, id_)

    def by_current_id(self, counts: Mapping[str, int]) -> dict[str, int]:
        return {self.current_id(id_): count for id_, count in counts.items()}

    def name_of(self, id_: str) -> str:
        return self.pieces[id_].name if id_ in self.pieces else id_
