"""A nation's list: what it may buy, in which order, and how it is shown to a player."""

from collections import Counter as Tally
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from math import dist
from typing import NamedTuple

from gboh.rules.counters import Category, Counter, Leader, Piece, Role
from gboh.rules.cycle import Cycle

PLAIN = "#5b554c"
# Of a colour under white lettering, or of lettering on the page, for the contrast of 4.5 that WCAG asks for.
MOST_LUMINANCE = 0.14
SPARE = ("#1d4e91", "#8a4b00", "#a02a1c", "#1f5f3a")  # for a side that would look like the other
# For players' own nations. None is the colour of one of ours.
FREE = ("#0b6e2e", "#b3175b", "#0a5fb4", "#666400", "#7a1fa2", "#00666b", "#3d2b56", "#4a3a10", "#6b0f0f", "#12403a")
LEAST_DISTANCE = 75  # between two sides' colours, in steps of red, green and blue


@dataclass(frozen=True)
class Look:
    colour: str = PLAIN  # as #rrggbb
    era: str = ""  # the heading that it stands under, such as "Rome and her rivals"
    year: int | None = None  # when it fought; below 0 is BC
    plays: str = ""  # a line on how it plays
    counters: tuple[str, ...] = ()  # the ids of the few that stand for it
    missing: tuple[str, ...] = field(default=(), compare=False)  # further ids in its file, which no counter has

    @property
    def shade(self) -> str:
        """The colour, darkened until a counter's white figures can be read on it."""
        parts = tuple(bytes.fromhex(self.colour[1:]))
        while _luminance(parts) > MOST_LUMINANCE:
            parts = tuple(part * 19 // 20 for part in parts)
        return f"#{bytes(parts).hex()}"


def unlike(taken: str, wanted: str) -> str:
    """The wanted colour, unless it is so near the taken one that a spare must serve."""
    return wanted if _distance(taken, wanted) >= LEAST_DISTANCE else farthest(SPARE, [taken])


def farthest(colours: Collection[str], taken: Collection[str]) -> str:
    """The colour that is least like any of those that are taken."""
    return max(colours, key=lambda colour: min(_distance(colour, one) for one in taken))


def _distance(one: str, other: str) -> float:
    return dist(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]))


def _luminance(parts: tuple[int, ...]) -> float:
    """WCAG's relative luminance of red, green and blue."""
    linear = (part / 255 / 12.92 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in parts)
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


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

    @property
    def in_words(self) -> str:
        """Such as '10 counters each, led by one LC', or '' if the list only names it."""
        parts: dict[str, object] = {f"{self.size} counters each": self.size, f"led by one {self.officer}": self.officer}
        parts[f"beside {self.beside}"] = self.beside
        return ", ".join(words for words, is_given in parts.items() if is_given)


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
    command_rules: CommandRules = CommandRules.ALEXANDER  # `game` in its file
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
