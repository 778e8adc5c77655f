"""Lint, and the change that would make an unplayable list playable."""

from dataclasses import replace
from typing import NamedTuple

from gboh.engine.fit import house_split, with_commander, with_staffs
from gboh.engine.lint import Remark, errors, lint, playable
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.remedies import Way
from gboh.rules.counters import Category, Leader
from gboh.rules.findings import Severity
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.words import listed


class Review(NamedTuple):
    nation: Nation  # fitted, if that was asked for and possible
    remarks: list[Remark]
    fitted: Nation | None = None  # the playable list that an unplayable one could become, or has become


def review(nation: Nation, rules: Rules, stand_in: Leader, clock: Clock, fit: bool) -> Review:
    """`stand_in` commands a list that has no commander."""
    remarks = lint(nation, rules, clock)
    if playable(remarks) or rules.points:  # A size of game moves the limits by itself.
        return Review(nation, remarks)
    try:
        led = with_staffs(with_commander(nation, stand_in), rules, clock)
        is_enough = led != nation and not errors(Terms(led, rules), clock)
        split = dict(led.limits) if is_enough else house_split(led, rules, clock)
    except SearchLimitError:
        if fit:
            raise
        return Review(nation, remarks)
    if split is None:
        why = (
            " under these rules" if nation.infantry.counters or nation.mounted.counters else ", since it has no troops"
        )
        text = f"No house split makes the list playable{why}."
        return Review(nation, [*remarks, Remark("no-house-split", Severity.NOTICE, None, text)])
    fitted = replace(led, limits=split)
    change = _change(nation, fitted, rules)
    if fit:
        remark = Remark("house-split", Severity.NOTICE, None, f"The list now has {change}")
        return Review(fitted, [*lint(fitted, rules, clock), remark], fitted)
    remark = Remark("house-split", Severity.NOTICE, None, f"The list would be playable with {change}", Way.FIT_LIST)
    return Review(nation, [*remarks, remark], fitted)


def _change(nation: Nation, fitted: Nation, rules: Rules) -> str:
    """The end of a sentence on all that fitting changes, and one more if the game is then smaller."""
    split = listed(f"{category.label} {fitted.limits.get(category, 0):,}" for category in Category)
    parts = [f"a house split of {split}"] if fitted.limits != nation.limits else []
    for leader in fitted.leaders.counters:
        if leader.id not in nation.pieces:
            parts.append(f"a {leader.name.lower()} with model-estimated ratings")
        elif leader != nation.pieces[leader.id]:
            parts.append(f"{leader.name} in command of all the other leaders")
    before, after = Terms(nation, rules).limit, Terms(fitted, rules).limit
    smaller = f" That makes its armies smaller: {after:,} points, and not {before:,}." if after < before else ""
    return f"{', and '.join(parts)}.{smaller}"
