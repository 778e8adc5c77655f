"""Rout Points, the Rout Ratio and the Rout Level, in whole numbers: 180 × 0.35 is not 63 in floats."""

from collections.abc import Iterable
from dataclasses import dataclass

from gboh.rules.counters import Counter, Leader, Role, entry_for
from gboh.rules.ruleset import RoutRules

MOST_HANDICAP = 30


@dataclass(frozen=True)
class Rout:
    points: int
    ratio: int

    @property
    def hundredths(self) -> int:
        """The Rout Level × 100."""
        return self.points * self.ratio

    @property
    def level(self) -> str:
        return level_text(self.hundredths)

    @property
    def routs_at(self) -> int:
        return routs_at(self.hundredths)

    def with_handicap(self, handicap: int) -> "Rout":
        """So many points more of ratio."""
        return Rout(self.points, self.ratio + handicap)


def joint_level(routs: Iterable[Rout | None], handicap: int) -> int | None:
    """The Rout Level of allies in hundredths, if each has one. They add up their exact levels."""
    each = list(routs)
    return None if None in each else sum(rout.with_handicap(handicap).hundredths for rout in each if rout)


def loss_weights(first: int, second: int) -> tuple[int, int]:
    """What a point of each side's losses weighs when both rout, given their Rout Levels. The lighter side wins.

    Ruling: that is the side whose losses are the lower percentage of its own level. Cross-multiplied, this is exact.
    """
    return second, first


def level_text(hundredths: int) -> str:
    return f"{hundredths // 100}.{hundredths % 100:02}".rstrip("0").rstrip(".")


def routs_at(hundredths: int) -> int:
    """An army routs when its losses exceed its Rout Level."""
    return hundredths // 100 + 1


def rout_points(counter: Counter, rules: RoutRules) -> int:
    """The first rule that fits, by printed type and not by group."""
    for multiplier in (entry_for(counter, rules.multipliers), counter.rout_multiplier):
        if multiplier is not None:
            return multiplier * counter.tq
    if counter.type == "EL":
        return rules.elephant
    if counter.type == "SK":
        return rules.skirmisher
    return counter.tq * (rules.double_multiplier if counter.hexes > 1 else 1)


def death_points(leader: Leader, rules: RoutRules) -> int:
    """What a leader's death adds to the losses. Alive, he adds nothing to the army's Rout Points."""
    if leader.role is Role.MCC or leader.initiative is None:
        return rules.leader_multiplier * rules.mcc_initiative
    return leader.initiative * (rules.oc_multiplier if leader.role is Role.OC else rules.leader_multiplier)


def rout_ratio(under: int, rules: RoutRules) -> int | None:
    """The ratio when the total is `under` points below the limit (negative: above). None off the table."""
    for up_to, adjust in rules.steps:
        if abs(under) <= up_to:
            if under < 0:
                return rules.ratio - adjust
            return rules.ratio + (adjust if rules.max_bonus is None else min(adjust, rules.max_bonus))
    return None


def possible_ratios(rules: RoutRules) -> list[int]:
    return sorted({rout_ratio(sign * step.up_to, rules) or 0 for step in rules.steps for sign in (1, -1)})


def ratio_bands(limit: int, rules: RoutRules) -> dict[int, int]:
    """Each Rout Ratio, from the least spending up, with the most that an army may spend and still have it."""
    edges = sorted({edge for up_to, _ in rules.steps for edge in (up_to + 1, up_to, -up_to)}, reverse=True)
    return {ratio: limit - under for under in edges if (ratio := rout_ratio(under, rules)) is not None}


def next_step(under: int, rules: RoutRules, direction: int) -> tuple[int, int] | None:
    """How many points more (+1) or fewer (-1) to spend for the ratio to change, and what it becomes."""
    edges = {sign * (up_to + past) for up_to, _ in rules.steps for sign in (1, -1) for past in (0, 1)}
    for distance in sorted((under - edge) * direction for edge in edges | {0, -1}):
        ratio = rout_ratio(under - distance * direction, rules)
        if distance > 0 and ratio is not None and ratio != rout_ratio(under, rules):
            return distance, ratio
    return None
