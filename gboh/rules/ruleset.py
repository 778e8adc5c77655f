"""Every number and switch of the rules, with the 1996 value as its default."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from gboh.rules.counters import CAVALRY, TYPES, Category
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
    ratio: int = 35
    steps: tuple[RatioStep, ...] = (RatioStep(25, 0), RatioStep(50, 5), RatioStep(75, 10), RatioStep(100, 15))
    max_bonus: int | None = None
    elephant: int = 2
    skirmisher: int = 1
    double_multiplier: int = 2
    oc_multiplier: int = 5
    leader_multiplier: int = 3
    mcc_initiative: int = 3
    multipliers: Mapping[str, int] = field(default_factory=dict)


class AuxPhase(StrEnum):
    CAESAR = "caesar"
    BOTH = "both"
    BOTH_IF_CAESAR = "both-if-caesar"


@dataclass(frozen=True)
class BattleRules:
    aux: AuxPhase = AuxPhase.CAESAR
    push: bool = False
    deploy_from: int = 6
    deploy_to: int = 15


@dataclass(frozen=True)
class Rules:
    name: str = ""
    elite: bool = False
    nations: tuple[str, ...] = ()  # empty allows all
    points: int | None = None  # the size of the game, whatever size an army names
    boxes: int = 1  # of troops
    house_splits: bool = True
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


RULES_1996 = Rules()
