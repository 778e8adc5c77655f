"""Formulas that prove that no order of buying some counts follows the cycle. They may miss a fault, but invent none.

Take any set of groups, and number the slots from the first go-around on.

1. The set must fill its own slots, but for those that substitutes from outside it can take. So its counters run out
   at some slot, its *deadline*. By then the buying has ended, or one of its groups has been skipped.
2. A skip needs fewer points in hand than the price of the group's cheapest counter left. Points and stock only fall,
   so the price that is still on offer in the end will do. A group that is used up has none, and sets no deadline.
3. Before a deadline, any other set has only so many slots open to it. Its counters beyond those are its *excess*.

So all the excess was bought after the skip. If it costs more than was then in hand, the cycle is broken.
"""

from collections import Counter as Tally
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, combinations, islice
from typing import NamedTuple

from gboh.render.formulas import (
    Formula,
    Operand,
    any_of,
    constant,
    first_where,
    greatest,
    if_,
    joined,
    least,
    total,
    total_of_quotients,
)
from gboh.render.sheet_form import Form
from gboh.reports.workbook_rows import BOUGHT
from gboh.rules.cycle import Cycle
from gboh.words import listed

NEVER = 10**9  # the price of a group that is used up, and the deadline of a set that has none
MOST_PAIRS = 20  # To leave out a set only weakens the proof.
_NAME, _COUNT, _PRICE, _FIRST_PROOF, _SECOND_PROOF = (BOUGHT + n for n in (0, 1, 2, 3, 6))

Set = tuple[str, ...]


class Group(NamedTuple):
    bought: Formula
    on_offer: Formula  # the price of its cheapest counter that is still available, or NEVER
    least_price: int  # of all its counters, with Doctrine or without


class Fault(NamedTuple):
    is_proven: Formula
    words: Formula


def write_cycle_fault(form: Form, cycle: Cycle, groups: Mapping[str, Group], left: Formula) -> Fault:
    """Write the workings from this row on. `left` is the limit less what is spent."""
    workings = _Workings(form, cycle, groups, left)
    first, price = workings.prove(_FIRST_PROOF, NEVER)
    # The earliest deadline may be that of a dear group, whose skip leaves points for much. So try a cheaper one too.
    second, _ = workings.prove(_SECOND_PROOF, price)
    return Fault(any_of(first.is_proven, second.is_proven), if_(first.is_proven, first.words, second.words))


class _Workings:
    """A row for each set of groups."""

    def __init__(self, form: Form, cycle: Cycle, groups: Mapping[str, Group], left: Formula) -> None:
        self._form, self._cycle, self._groups, self._left = form, cycle, groups, left
        self._sets = _sets(cycle, groups)
        self._rows = range(form.row, form.row + len(self._sets))
        self._fill(_NAME, map(listed, self._sets))
        self._counts = self._fill(_COUNT, (total(*(groups[name].bought for name in one)) for one in self._sets))
        self._prices = self._fill(_PRICE, map(self._price, self._sets))

    def prove(self, column: int, price_below: Operand) -> tuple[Fault, Formula]:
        """What follows from the earliest deadline of the sets below this price, and the price of its set."""
        form, sets, counts = self._form, self._sets, self._counts
        names, prices = form.span(_NAME, self._rows), form.span(_PRICE, self._rows)
        self._fill(column, (if_(self._prices[one] < price_below, self._deadline(one), NEVER) for one in sets))
        deadlines = form.span(column, self._rows)
        deadline = form.put(column, least(deadlines))
        price = form.put(column + 1, first_where(deadlines, deadline, prices))
        excess = self._fill(column + 1, (greatest(0, counts[one] - self._room(one, deadline)) for one in sets))
        self._fill(column + 2, (self._least_cost(one, excess) for one in sets))
        cost = total(form.span(column + 2, self._rows[: len(self._groups)]))
        if larger := self._rows[len(self._groups) :]:
            cost += greatest(0, form.span(column + 2, larger))  # These sets overlap, so only one of them may count.
        is_proven = form.put(column + 2, if_(cost > greatest(0, price - 1 - self._left), 1, 0)).equals(1)
        costs = form.span(column + 2, self._rows)
        many, few = first_where(costs, greatest(costs), names), first_where(deadlines, deadline, names)
        form.row = self._rows.stop + 1
        return Fault(is_proven, joined("Too many ", many, ", or too few ", few, ".")), price

    def _fill(self, column: int, cells: Iterable[Formula | str]) -> dict[Set, Formula]:
        """Fill a column, and stop in the row beneath it."""
        self._form.row, filled = self._rows.start, {}
        for one, cell in zip(self._sets, cells, strict=True):
            filled[one] = self._form.put(column, cell)
            self._form.row += 1
        return filled

    def _price(self, one: Set) -> Formula:
        """With this many points in hand, no slot that the set must fill may be skipped."""
        own = {group for group, must in zip(self._cycle.slots, _must_fill(self._cycle, one), strict=True) if must}
        return greatest(*(self._groups[name].on_offer for name in one if name in own)) if own else constant(NEVER)

    def _deadline(self, one: Set) -> Operand:
        """How many slots come before the first that the set must fill and has no counter for."""
        needed = list(accumulate(_must_fill(self._cycle, one)))  # to get past each slot of the first go-around
        each = needed[-1]
        return total_of_quotients(self._counts[one], [each - so_far for so_far in needed], each) if each else NEVER

    def _room(self, one: Set, deadline: Formula) -> Formula:
        """How many of the slots before a deadline the set may fill."""
        length = len(self._cycle.slots)
        after = [length - 1 - slot for slot, may in enumerate(_may_fill(self._cycle, one)) if may]
        return total_of_quotients(deadline, after, length)

    def _least_cost(self, one: Set, excess: Mapping[Set, Formula]) -> Formula:
        """That of a group's excess, or of what a larger set has beyond the excess of each of its groups."""
        beyond = excess[one] - total(*(excess[name,] for name in one)) if len(one) > 1 else excess[one]
        return beyond * min(self._groups[name].least_price for name in one)


def _sets(cycle: Cycle, groups: Collection[str]) -> Sequence[Set]:
    """Each group alone, and then each two or three that compete for slots."""
    fills = {name: {name, *(swap.instead_of for swap in cycle.substitutions if swap.buy == name)} for name in groups}
    pairs = list(islice(((a, b) for a, b in combinations(groups, 2) if fills[a] & fills[b]), MOST_PAIRS))
    threes = (tuple(name for name in groups if name in a + b) for a, b in combinations(pairs, 2) if {*a} & {*b})
    return [*((name,) for name in groups), *pairs, *dict.fromkeys(threes)]


def _may_fill(cycle: Cycle, groups: Collection[str]) -> list[bool]:
    """For each slot of a go-around, whether these groups fill it when they take every slot as early as they can."""
    allowed, fills = Tally[str](), []
    for swap in cycle.substitutions:
        allowed[swap.instead_of] += swap.up_to * (swap.buy in groups)
    for group in cycle.slots:
        fills.append(group in groups or allowed[group] > 0)
        allowed[group] -= 1
    return fills


def _must_fill(cycle: Cycle, groups: Collection[str]) -> list[bool]:
    """For each slot of a go-around, whether it is left to these groups when the others take all that they can."""
    others = {*cycle.slots, *(swap.buy for swap in cycle.substitutions)} - {*groups}
    return [not may for may in _may_fill(cycle, others)]
