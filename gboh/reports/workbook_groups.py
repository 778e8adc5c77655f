"""The lines beneath Infantry or Mounted: how many of each group are bought, how many are expected, and any fault."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence

from gboh.in_force.terms import Terms
from gboh.render.formulas import (
    Formula,
    Operand,
    constant,
    greatest,
    if_,
    joined,
    least,
    rounded_down,
    total,
    total_where,
)
from gboh.render.sheet_form import Form
from gboh.reports.workbook_cycle import NEVER, Fault, Group, write_cycle_fault
from gboh.reports.workbook_rows import BOUGHT, CHEAPEST_SO_FAR, GROUP, NAME, SPENT, STILL_ON_OFFER, Tables
from gboh.rules.army import MOST_COUNTERS
from gboh.rules.buying import Basket, Market, Offer
from gboh.rules.counters import Category

_COUNT, _USUAL_COST, _EXPECTED = range(BOUGHT, BOUGHT + 3)  # the columns of a group's hidden row


def write_groups(form: Form, tables: Tables, terms: Terms, category: Category, spent: Formula) -> Fault:
    """Fill the lines that the table has left free. The workings take hidden rows, from this one on."""
    market, top = terms.markets[category], form.row
    offers = {group: market.groups[group] for group in (*market.cycle.slots, *market.groups) if market.groups[group]}
    names = {group: form.cell(tables.row_of[own[0].id], GROUP) for group, own in offers.items()}
    bought, expected = _figures(form, market, names, tables.rows[category])
    markets, groups = [way.markets[category] for way in terms.every_way], {}
    for group, own in offers.items():
        least_price = min(one.groups[group][0].cost for one in markets)
        groups[group] = Group(bought[group], _on_offer(form, tables, own), least_price)
    form.row = top + len(offers)
    fault = write_cycle_fault(form, market.cycle, groups, constant(market.band.limit) - spent)
    form.hide(range(top, foot := form.row))

    parts: list[Operand] = []
    lead = f"Bought, of about how many the cycle expects{' without substitutes' * bool(market.cycle.substitutions)}: "
    for group, name in names.items():
        parts += [", " if parts else lead, name, " ", bought[group]]
        parts += [" of ", expected[group]] if group in market.cycle.slots else []
    form.row = tables.groups_row[category]
    form.line(joined(*parts, "."))
    warning = form.put(NAME, if_(fault.is_proven, joined(f"{category.label}: ", fault.words), ""), "middle", form.last)
    form.mark(range(NAME, form.last + 1), warning.differs(""), "alarm")
    form.row = foot
    return fault


def _figures(
    form: Form, market: Market, names: Mapping[str, Formula], table: range
) -> tuple[dict[str, Formula], dict[str, Formula]]:
    """How many of each group are bought, and how many a whole army has at the prices that the player is paying."""
    groups, counts, spent = (form.span(column, table) for column in (GROUP, BOUGHT, SPENT))
    stock, rows = _stock(market), range(form.row, form.row + len(names))
    prices = {group: sum(own) // max(1, len(own)) for group, own in stock.items()}
    usual, bought, expected = _usual_counts(market, stock, prices), {}, {}
    for form.row, (group, name) in zip(rows, names.items(), strict=True):
        count = bought[group] = form.put(_COUNT, total_where(groups, name, counts))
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


def _on_offer(form: Form, tables: Tables, offers: Sequence[Offer]) -> Formula:
    """The least price still on offer among these. It goes a row at a time, since MIN takes only 255 cells."""
    cheapest = constant(NEVER)
    for offer in offers:
        form.row = tables.row_of[offer.id]
        cheapest = form.put(CHEAPEST_SO_FAR, least(cheapest, form.cell(form.row, STILL_ON_OFFER)))
    return cheapest
