"""How large a game a list can fill."""

from bisect import bisect_left
from dataclasses import replace

from gboh.engine.fit import all_counters, can_finish
from gboh.in_force.terms import Terms
from gboh.remedies import Note, Way
from gboh.rules.counters import TROOPS
from gboh.rules.ruleset import FEWEST_POINTS
from gboh.search.clock import Clock
from gboh.words import counted

STEP = 10
MOST_STAFF = 10_000  # points


def largest_size(terms: Terms, clock: Clock) -> int | None:
    """The size, in tens, beyond which the troops run out."""

    def is_too_large(points: int) -> bool:
        trial = replace(terms, rules=replace(terms.rules, points=points))
        return _has_too_few(trial) or not all(can_finish(trial, category, clock) for category in TROOPS)

    sizes = range(FEWEST_POINTS, sum(all_counters(terms, category) for category in TROOPS) + MOST_STAFF, STEP)
    fitting = bisect_left(sizes, True, key=is_too_large)
    return sizes[fitting - 1] if fitting else None


def too_large(terms: Terms, clock: Clock) -> Note | None:
    """How far the list can go, if the game's size is beyond that."""
    if not terms.size or all(can_finish(terms, category, clock) for category in TROOPS):
        return None
    largest = largest_size(terms, clock)
    if largest is None or largest > terms.size:
        return None
    boxes = "one box" if terms.rules.boxes == 1 else f"{terms.rules.boxes} boxes"
    problem = f"With {boxes} of troops, {terms.nation.name} can field {counted(largest, 'point')} at most."
    return Note(problem, Way.ALLOW_BOXES.using(boxes=-(-terms.rules.boxes * terms.size // largest)))


def _has_too_few(terms: Terms) -> bool:
    return any(all_counters(terms, category) < terms.bands[category].low for category in TROOPS)
