"""The worked example in docs/search.md."""

from gboh.rules.buying import Buyer, Market, Offer, replay
from gboh.rules.cycle import Cycle
from gboh.rules.ruleset import Band
from gboh.search.bounds import ANYTHING
from gboh.search.clock import Clock
from gboh.search.fill import Fill
from gboh.search.plans import PlannedSkip, Walk
from gboh.search.stock import Stock
from gboh.search.tables import Tables

OFFERS = [
    Offer("levy", "HI", cost=20, max=2),
    Offer("guard", "HI", cost=30, max=3),
    Offer("archer", "LI", cost=10, max=2),
    Offer("peltast", "LI", cost=30, max=3),
]
WORTH = {"levy": 4, "guard": 6, "archer": 2, "peltast": 7}
MARKET = Market({offer.id: offer for offer in OFFERS}, Cycle((("HI", 1), ("LI", 1))), (), Band(130, 0))
STOCKS = {group: Stock(Buyer(MARKET), group, ANYTHING) for group in ("HI", "LI")}
SHAPE = (2, 3)


def tables():
    return Tables(list(STOCKS.values()), lambda id_, count: WORTH[id_] * count, Clock())


def plan_and_skips():
    every = Walk(Buyer(MARKET), STOCKS, 130, Clock()).plans()
    plan = next(plan for plan in every if plan.counts == SHAPE and plan.crossing is None)
    return plan, list(plan.skips(list(STOCKS.values()), stops=True))


def test_the_plan_buys_one_counter_after_the_skip():
    plan, (first_skip, _the_stop) = plan_and_skips()
    assert plan.skipped_at == ((2, 2), None)
    assert first_skip == PlannedSkip(group=0, cheapest_left=30, late={1: 1}, least_late=10)


def test_the_table_gives_a_ceiling_at_each_cost():
    table = tables()
    floor, whole = table.floor(SHAPE), table.whole(SHAPE)
    ceilings = {cost: floor.worth + table.ceiling(whole, cost - floor.cost) for cost in range(90, 131, 10)}
    assert ceilings == {90: 19, 100: 21, 110: 24, 120: 26, 130: 29}


def test_the_fill_falls_one_short_of_the_ceiling():
    table, (plan, skips) = tables(), plan_and_skips()
    floor, fill = table.floor(SHAPE), Fill(table, plan, skips, last=None, spare=0, clock=Clock())
    assert fill.find(130 - floor.cost, 29 - floor.worth) is None
    assert fill.find(130 - floor.cost, 28 - floor.worth) == {"levy": 0, "guard": 2, "archer": 1, "peltast": 2}


def test_the_rules_agree():
    assert replay(MARKET, ["levy", "peltast", "levy", "peltast", "peltast"]) is None
    assert replay(MARKET, ["guard", "peltast", "guard", "peltast", "archer"]).finished
