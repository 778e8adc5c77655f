"""The workbook never warns of counts that can follow the cycle, and nearly always of those that are far off it."""

import random
from collections import Counter as Tally
from dataclasses import replace
from itertools import islice

import pytest
import referee
from helpers import SEEDS, SHIPPED
from hypothesis import given
from small_lists import GROUPS, as_gboh, dice, random_troops

import gboh
from gboh.in_force.terms import Terms
from gboh.rules.buying import Basket, Buyer
from gboh.rules.counters import TROOPS, Category
from gboh.rules.ruleset import RULES_1996
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Clock
from gboh.search.troops import TroopSearch, find_order
from gboh.sheets.render.formulas import constant
from gboh.sheets.render.workbooks import Book, Form
from gboh.sheets.roster.workbook_cycle import NEVER, GroupCells, write_cycle_fault

FAR = 3  # counters dropped and added
TRIES = 20  # for each category, of near misses and of wild armies


def warning(market, ids):
    """What the formulas say. test_workbook.py has LibreOffice confirm their values, and the cells that feed them."""
    basket, bought, groups = Basket(market, ids), Tally(market.offers[id_].group for id_ in ids), {}
    for group, offers in market.groups.items():
        if offers:
            on_offer = cheapest.cost if (cheapest := basket.cheapest(group)) else NEVER
            groups[group] = GroupCells(constant(bought[group]), constant(on_offer), offers[0].cost)
    fault = write_cycle_fault(Form(Book(), "Roster", [1]), market.cycle, groups, constant(basket.left))
    return fault.words.value if fault.is_proven.value else ""


def a_taste(dice, market):
    """Picks a counter. It favours some groups heavily, and so uses them up and substitutes to the full."""
    likes = {group: dice.random() ** 2 + 0.01 for group in market.groups}
    weights = {
        one.id: likes[one.group] * (dice.random() + 0.05) / len(market.groups[one.group])
        for one in market.offers.values()
    }
    return lambda offers: dice.choices(offers, [weights[one.id] for one in offers])[0].id


def bought_by_the_rules(dice, market, ends_cheaply=False):
    """Purchases for as long as any is allowed. Those that end cheaply skip the most."""
    buyer, pick = Buyer(market), a_taste(dice, market)
    while allowed := buyer.allowed():
        is_late = ends_cheaply and buyer.left < 100
        buyer.buy(min(allowed, key=lambda one: one.cost).id if is_late else pick(allowed))
    return buyer.bought


def filled_up(dice, market, ids):
    """The counters with more of any group, up to a finish that no other warning objects to. None if it is missed."""
    pick = a_taste(dice, market)
    while not (basket := Basket(market, ids)).finished:
        if not (fitting := [one for one in market.offers.values() if basket.has_room_for(one)]):
            return None
        ids = [*ids, pick(fitting)]
    return ids


def is_far(market, ids):
    """Whether no fewer than FAR drops and adds lead to counts that some order of purchase allows, finished or not."""
    if find_order(market, ids, Clock(), stops=False):
        return False
    have = Tally(ids)
    for reach in range(1, FAR):
        bounds = Bounds(
            {id_: max(0, n - reach) for id_, n in have.items()}, {id_: have[id_] + reach for id_ in market.offers}
        )
        if TroopSearch(Buyer(market), Clock(), bounds, likeness(have), stops=False).any(len(ids) - reach):
            return False
    return True


def doubtful_armies(dice, market, tries):
    """Near misses, which have a few counters of a legal army changed, and wild armies, which ignore the cycle."""
    near, wild = [], []
    for _ in range(tries):
        ids = bought_by_the_rules(dice, market)
        near.append(filled_up(dice, market, dice.sample(ids, max(0, len(ids) - dice.randint(2, 8)))))
        wild.append(filled_up(dice, market, []))
    return [ids for ids in near + wild if ids]


@pytest.mark.parametrize("id_", SHIPPED)
def test_the_workbook_catches_nine_in_ten_of_the_armies_that_are_three_counters_off(id_):
    dice, warned, missed = random.Random(1), [], 0
    for market in Terms(gboh.load_nation(id_)).markets.values():
        for ids in doubtful_armies(dice, market, TRIES):
            if warning(market, ids):
                warned.append((market, ids))
            else:
                missed += is_far(market, ids)
    # It is slow to prove an army far off, so that is done for no more of those that are caught than it takes.
    needed = max(5, 9 * missed)
    assert len(list(islice((ids for market, ids in warned if is_far(market, ids)), needed))) == needed


@pytest.mark.parametrize("id_", SHIPPED)
def test_the_workbook_never_warns_of_purchases_that_follow_the_rules_whether_finished_or_not(id_):
    dice, nation = random.Random(1), gboh.load_nation(id_)
    loose = replace(RULES_1996, tolerances=dict.fromkeys(Category, 150), price_changes={"SK": -60, "LC": -70})
    games = [Terms(nation), Terms(nation, loose, doctrine=True), Terms(nation, points=900)]
    for terms in [*games, Terms(nation, replace(RULES_1996, boxes=2), points=5000)]:
        for market in terms.markets.values():
            for n in range(2 * SEEDS):
                ids = bought_by_the_rules(dice, market, ends_cheaply=n % 2)
                for part in (ids, ids[:-1], ids[: dice.randint(0, len(ids))]):
                    assert not warning(market, part), part


@pytest.mark.parametrize("id_", ["early-macedonian", "carthaginian", "gallic"])
def test_the_workbook_never_warns_of_the_best_army_which_underspends(run, id_):
    run(f"build {id_} --maximize rout-level -o best.toml")
    verdict = gboh.check(gboh.load_army("best.toml"))
    assert verdict.legal
    assert [warning(verdict.terms.markets[one], verdict.army.ids(one)) for one in TROOPS] == ["", ""]


@given(dice)
def test_the_workbook_never_warns_of_counts_that_the_referee_reaches_in_a_small_list(dice):
    while "cycle" not in (troops := random_troops(dice, "i")):
        pass
    for _ in range(dice.choice([0, 2, 4])):  # so that some are chained, mutual or said twice
        slot = dice.choice(referee.slots_of(troops))
        buy = dice.choice([group for group in GROUPS if group != slot])
        troops["substitutions"].append({"buy": buy, "instead_of": slot, "up_to": dice.randint(1, 2)})
    market = Terms(*as_gboh(troops)).markets[Category.INFANTRY]
    armies = sorted(
        {army for army, _, _ in referee.reachable(troops, {referee.START})}, key=lambda ids: (len(ids), ids)
    )
    for army in {*armies[-10:], *dice.choices(armies, k=10)}:
        assert not warning(market, army), army
