"""Lint, and the change that would make an unplayable list playable."""

from dataclasses import replace
from typing import NamedTuple

from gboh.engine.fit import house_split, with_commander
from gboh.engine.lint import Remark, lint, playable
from gboh.errors import SearchLimitError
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
    led = with_commander(nation, stand_in)
    try:
        split = house_split(led, rules, clock)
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
    change = f"a house split of {listed(f'{category.label} {split[category]:,}' for category in Category)}"
    if led is not nation:
        change += f", and a {stand_in.name.lower()} with model-estimated ratings"
    if fit:
        remark = Remark("house-split", Severity.NOTICE, None, f"The list now has {change}.")
        return Review(fitted, [*lint(fitted, rules, clock), remark], fitted)
    remark = Remark("house-split", Severity.NOTICE, None, f"The list would be playable with {change}.", Way.FIT_LIST)
    return Review(nation, [*remarks, remark], fitted)
