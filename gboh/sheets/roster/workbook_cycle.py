"""The lines beneath Infantry or Mounted: how many of each group are bought, and whether that can follow the cycle.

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

from gboh.in_force.terms import Terms
from gboh.rules.army import MOST_COUNTERS
from gboh.rules.buying import Basket, Market, Offer
from gboh.rules.counters import Category
from gboh.rules.cycle import Cycle
from gboh.sheets.render.formulas import (
    CellFormula,
    Operand,
    any_of,
    constant,
    first_where,
    greatest,
    if_,
    joined,
    least,
    rounded_down,
    total,
    total_of_quotients,
    total_where,
)
from gboh.sheets.render.workbooks import Form
from gboh.sheets.roster.workbook_rows import BOUGHT, CHEAPEST_SO_FAR, GROUP, NAME, SPENT, STILL_ON_OFFER, RosterCells
from gboh.words import listed

NEVER = 10**9  # the price of a group that is used up, and the deadline of a set that has none
MOST_PAIRS = 20  # To leave out a set only weakens the proof.
_NAME, _COUNT, _PRICE, _FIRST_PROOF, _SECOND_PROOF = (BOUGHT + n for n in (0, 1, 2, 3, 6))
_GROUP_COUNT, _USUAL_COST, _EXPECTED = range(BOUGHT, BOUGHT + 3)  # the columns of a group's hidden row
GroupSet = tuple[str, ...]


class GroupCells(NamedTuple):
    bought: CellFormula
    on_offer: CellFormula  # the price of its cheapest counter that is still available, or NEVER
    least_price: int  # of all its counters, with Doctrine or without


class Fault(NamedTuple):
    is_proven: CellFormula
    words: CellFormula


def write_groups(form: Form, tables: RosterCells, terms: Terms, category: Category, spent: CellFormula) -> Fault:
    """Write the count of each group and the cycle's warning under a table. The workings take hidden rows."""
    market, top = terms.markets[category], form.row
    offers = {group: market.groups[group] for group in (*market.cycle.slots, *market.groups) if market.groups[group]}
    names = {group: form.cell(tables.row_of[own[0].id], GROUP) for group, own in offers.items()}
    bought, expected = _figures(form, market, names, tables.rows[category])
    markets, groups = [way.markets[category] for way in terms.every_way], {}
    for group, own in offers.items():
        least_price = min(one.groups[group][0].cost for one in markets)
        groups[group] = GroupCells(bought[group], _on_offer(form, tables, own), least_price)
    form.row = top + len(offers)
    fault = write_cycle_fault(form, market.cycle, groups, constant(market.band.limit) - spent)
    form.hide(range(top, foot := form.row))

    parts: list[Operand] = []
    lead = f"Bought, with the usual number{' without substitutes' * bool(market.cycle.substitutions)} in brackets: "
    for group, name in names.items():
        parts += [", " if parts else lead, name, " ", bought[group]]
        parts += [" (", expected[group], ")"] if group in market.cycle.slots else []
    form.row = tables.groups_row[category]
    form.line(joined(*parts, "."))
    warning = form.put(NAME, if_(fault.is_proven, joined(f"{category.label}: ", fault.words), ""), "middle", form.last)
    form.mark(range(NAME, form.last + 1), warning.differs(""), "alarm")
    form.row = foot
    return fault


def write_cycle_fault(form: Form, cycle: Cycle, groups: Mapping[str, GroupCells], left: CellFormula) -> Fault:
    """Write the workings from this row on. `left` is the limit less what is spent."""
    workings = _Workings(form, cycle, groups, left)
    first, price = workings.prove(_FIRST_PROOF, NEVER)
    # The earliest deadline may be that of a dear group, whose skip leaves points for much. So try a cheaper one too.
    second, _ = workings.prove(_SECOND_PROOF, price)
    return Fault(any_of(first.is_proven, second.is_proven), if_(first.is_proven, first.words, second.words))


class _Workings:
    """The hidden rows in which the formulas look for the proof, with a row for each set of groups."""

    def __init__(self, form: Form, cycle: Cycle, groups: Mapping[str, GroupCells], left: CellFormula) -> None:
        self._form, self._cycle, self._groups, self._left = form, cycle, groups, left
        self._sets = _sets(cycle, groups)
        self._rows = range(form.row, form.row + len(self._sets))
        self._fill(_NAME, map(listed, self._sets))
        self._counts = self._fill(_COUNT, (total(*(groups[name].bought for name in one)) for one in self._sets))
        self._prices = self._fill(_PRICE, map(self._price, self._sets))

    def prove(self, column: int, price_below: Operand) -> tuple[Fault, CellFormula]:
        """Write the proof from the earliest deadline of the sets below this price. Returns it, and that set's price."""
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

    def _fill(self, column: int, cells: Iterable[CellFormula | str]) -> dict[GroupSet, CellFormula]:
        """Fill a column, and stop in the row beneath it."""
        self._form.row, filled = self._rows.start, {}
        for one, cell in zip(self._sets, cells, strict=True):
            filled[one] = self._form.put(column, cell)
            self._form.row += 1
        return filled

    def _price(self, one: GroupSet) -> CellFormula:
        """Work out with how many points in hand no slot that the set must fill may be skipped."""
        own = {group for group, must in zip(self._cycle.slots, _must_fill(self._cycle, one), strict=True) if must}
        return greatest(*(self._groups[name].on_offer for name in one if name in own)) if own else constant(NEVER)

    def _deadline(self, one: GroupSet) -> Operand:
        """How many slots come before the first that the set must fill and has no counter for."""
        needed = list(accumulate(_must_fill(self._cycle, one)))  # to get past each slot of the first go-around
        each = needed[-1]
        return total_of_quotients(self._counts[one], [each - so_far for so_far in needed], each) if each else NEVER

    def _room(self, one: GroupSet, deadline: CellFormula) -> CellFormula:
        """How many of the slots before a deadline the set may fill."""
        length = len(self._cycle.slots)
        after = [length - 1 - slot for slot, may in enumerate(_may_fill(self._cycle, one)) if may]
        return total_of_quotients(deadline, after, length)

    def _least_cost(self, one: GroupSet, excess: Mapping[GroupSet, CellFormula]) -> CellFormula:
        """Price a group's excess, or what a larger set has beyond the excess of each of its groups, at the least."""
        beyond = excess[one] - total(*(excess[name,] for name in one)) if len(one) > 1 else excess[one]
        return beyond * min(self._groups[name].least_price for name in one)


def _sets(cycle: Cycle, groups: Collection[str]) -> Sequence[GroupSet]:
    """List the sets to try: each group alone, and then each two or three that compete for slots."""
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


def _figures(
    form: Form, market: Market, names: Mapping[str, CellFormula], table: range
) -> tuple[dict[str, CellFormula], dict[str, CellFormula]]:
    """How many of each group are bought, and how many a whole army has at the prices that the player is paying."""
    groups, counts, spent = (form.span(column, table) for column in (GROUP, BOUGHT, SPENT))
    stock, rows = _stock(market), range(form.row, form.row + len(names))
    prices = {group: sum(own) // max(1, len(own)) for group, own in stock.items()}
    usual, bought, expected = _usual_counts(market, stock, prices), {}, {}
    for form.row, (group, name) in zip(rows, names.items(), strict=True):
        count = bought[group] = form.put(_GROUP_COUNT, total_where(groups, name, counts))
        cost = total_where(groups, name, spent) + greatest(0, constant(usual[group]) - count) * prices[group]
        form.put(_USUAL_COST, rounded_down(cost * usual[group] / greatest(1, usual[group], count)))
    in_all = greatest(1, total(form.span(_USUAL_COST, rows)))
    for form.row, group in zip(rows, names, strict=True):
        to_the_limit = rounded_down((in_all / 2 + usual[group] * market.band.limit) / in_all)
        expected[group] = form.put(_EXPECTED, least(len(stock[group]), to_the_limit))
    return bought, expected


def _stock(market: Market) -> dict[str, list[int]]:
    """For each group, the prices of as many counters as its Maxes and caps allow together."""
    basket, stock = Basket(market), {group: list[int]() for group in market.groups}
    for offer in market.offers.values():
        basket.counts[offer.id] = min(basket.stock(offer), MOST_COUNTERS)
        stock[offer.group] += [offer.cost] * basket.counts[offer.id]
    return stock


def _usual_counts(market: Market, stock: Mapping[str, Sequence[int]], prices: Mapping[str, int]) -> Tally[str]:
    """How many of each group the cycle brings at these prices, with no substitute, to the nearest counter."""
    counts, left = Tally[str](), market.band.limit
    for group in market.cycle.slots * MOST_COUNTERS:
        if counts[group] < len(stock[group]):
            if 2 * left <= prices[group]:
                break
            counts[group] += 1
            left -= prices[group]
    return counts


def _on_offer(form: Form, tables: RosterCells, offers: Sequence[Offer]) -> CellFormula:
    """Find the least price still on offer in a group. It goes a row at a time, since MIN takes only 255 cells."""
    cheapest = constant(NEVER)
    for offer in offers:
        form.row = tables.row_of[offer.id]
        cheapest = form.put(CHEAPEST_SO_FAR, least(cheapest, form.cell(form.row, STILL_ON_OFFER)))
    return cheapest
