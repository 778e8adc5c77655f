"""Every number and switch of the rules, with the 1996 value as its default."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, NamedTuple

from gboh.rules.counters import CAVALRY, TYPES, Category
from gboh.rules.fields import MOST_POINTS, Field, fields_of
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula

Amounts = Mapping[Category, int]

NON_ROMAN_LIMITS: Amounts = dict(zip(Category, (850, 1200, 300), strict=True))
ROMAN_LIMITS: Amounts = dict(zip(Category, (1100, 1000, 250), strict=True))
TOLERANCES: Amounts = dict(zip(Category, (25, 50, 25), strict=True))
FEWEST_POINTS, MOST_BOXES = 100, 20
PRICE_KINDS = (*Category, CAVALRY, *TYPES)  # what a price change can name, besides a nation


class Band(NamedTuple):
    """A category's spending limit, and how far the spending may stray from it."""

    limit: int
    tolerance: int

    @property
    def low(self) -> int:
        return max(0, self.limit - self.tolerance)

    @property
    def high(self) -> int:
        return self.limit + self.tolerance

    def __str__(self) -> str:
        return f"{self.low:,} to {self.high:,}"


class RatioStep(NamedTuple):
    up_to: int
    adjust: int


@dataclass(frozen=True)
class RoutRules:
    ratio: Annotated[int, Field("Rout Ratio", low=1, high=100, unit="%")] = 35
    steps: tuple[RatioStep, ...] = (RatioStep(25, 0), RatioStep(50, 5), RatioStep(75, 10), RatioStep(100, 15))
    max_bonus: Annotated[int | None, Field("Largest bonus for underspending", high=100, unit="%")] = None
    elephant: Annotated[int, Field("Rout Points of an elephant")] = 2
    skirmisher: Annotated[int, Field("Rout Points of a skirmisher")] = 1
    double_multiplier: Annotated[int, Field("Multiplier of a double-sized counter's TQ")] = 2
    oc_multiplier: Annotated[int, Field("Multiplier of a dead Overall Commander's Initiative")] = 5
    leader_multiplier: Annotated[int, Field("Multiplier of another dead leader's Initiative")] = 3
    mcc_initiative: Annotated[int, Field("Initiative of a dead MCC")] = 3
    multipliers: Mapping[str, int] = field(default_factory=dict)

    @property
    def largest_bonus(self) -> int:
        """The cap on the bonus for underspending, or without one the table's last step."""
        return self.steps[-1].adjust if self.max_bonus is None else self.max_bonus


class AuxPhase(StrEnum):
    CAESAR = "caesar"
    BOTH = "both"
    BOTH_IF_CAESAR = "both-if-caesar"


_AUX = {
    AuxPhase.CAESAR: "for Caesar armies only",
    AuxPhase.BOTH: "for both sides",
    AuxPhase.BOTH_IF_CAESAR: "for both sides if either plays by Caesar",
}
_ON, _PLAYED = {True: "on", False: "off"}, {True: "played", False: "not played"}
_ELITE = "Elite Initiative is allowed, and with it Heroic Charisma."
_BOXES = "Troops come from {0} boxes, so each Max and cap is {0} times the list's."


@dataclass(frozen=True)
class BattleRules:
    aux: Annotated[AuxPhase, Field("Aux Phase", words=_AUX, sentence="The Aux Phase is {}.")] = AuxPhase.CAESAR
    push: Annotated[bool, Field("The Push", words=_PLAYED, sentence="The Push is {}.")] = False
    deploy_from: Annotated[int, Field("Nearest deployment, in hexes from the Retreat Edge")] = 6
    deploy_to: Annotated[int, Field("Farthest deployment, in hexes from the Retreat Edge")] = 15


@dataclass(frozen=True)
class Rules:
    """A rule that is one number, switch or choice is declared with a `Field`. The others are tables."""

    name: Annotated[str, Field("Name of these rules")] = ""
    # The size of the game, whatever size an army names
    points: Annotated[int | None, Field("Points for every army", low=FEWEST_POINTS, high=MOST_POINTS)] = None
    boxes: Annotated[int, Field("Copies of each boxed game", low=1, high=MOST_BOXES, sentence=_BOXES)] = 1
    elite: Annotated[bool, Field("Elite Initiative", words=_ON, sentence=_ELITE)] = False
    house_splits: Annotated[
        bool, Field("House splits", words=_ON, sentence="House splits are off, so no list sets its own limits.")
    ] = True
    nations: tuple[str, ...] = ()  # empty allows all
    limits: Amounts = field(default_factory=dict)
    roman_limits: Amounts = field(default_factory=dict)
    non_roman_limits: Amounts = field(default_factory=dict)
    nation_limits: Mapping[str, Amounts] = field(default_factory=dict)
    tolerances: Amounts = field(default_factory=lambda: TOLERANCES)
    prices: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    doctrine_prices: Mapping[str, int] = field(default_factory=dict)
    price_changes: Mapping[str, int] = field(default_factory=dict)  # in percent
    weights: Mapping[str, str] = field(default_factory=dict)  # of the formula, as decimals
    rout: RoutRules = RoutRules()
    battle: BattleRules = BattleRules()
    source: str = field(default="", compare=False)  # the name of their file
    formula: Formula | None = field(default=None, compare=False)  # the one whose weights they change, if they do

    def __hash__(self) -> int:
        return hash(self.name)

    def split(self, nation: Nation) -> Amounts:
        """Before any change of size. Each source of limits overrides those before it."""
        return {
            **(ROMAN_LIMITS if nation.roman else NON_ROMAN_LIMITS),
            **(nation.limits if self.house_splits else {}),
            **self.limits,
            **(self.roman_limits if nation.roman else self.non_roman_limits),
            **self.nation_limits.get(nation.id, {}),
        }

    def allows(self, nation: Nation) -> bool:
        return not self.nations or nation.id in self.nations

    def declared(self) -> Iterator[tuple[str, Field, Any]]:
        """Each declared rule, with the table of a rules file that it stands in, and its value."""
        for name, table in {"": self, "rout": self.rout, "battle": self.battle}.items():
            yield from ((name, rule, rule.of(table)) for rule in fields_of(table).values())


RULES_1996 = Rules()
