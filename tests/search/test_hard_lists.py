"""Lists that are hard to search. The work and the memory are bounded, and never the time."""

import gc
import shutil
import tomllib
import tracemalloc
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest
import referee
from helpers import CASES, read, server
from hypothesis import given
from small_lists import as_gboh, dice, random_troops

import gboh
from gboh.armies import choices
from gboh.engine.build import complete
from gboh.engine.check import Status, check
from gboh.engine.lint import lint, playable
from gboh.engine.lookahead import outlook
from gboh.engine.optimise import optimise
from gboh.errors import SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category
from gboh.rules.cycle import Cycle, Substitution
from gboh.rules.formations import Officers
from gboh.rules.ruleset import Rules
from gboh.search import clock, troops
from gboh.search.bounds import Bounds, likeness
from gboh.search.clock import Clock

MB = 1 << 20


class Counting(Clock):
    """Fails the test after so many steps of searching, however fast the machine is."""

    def __init__(self, most_ticks):
        super().__init__(seconds=3600)
        self.ticks_left = most_ticks

    def tick(self, *args):
        self.ticks_left -= 1
        assert self.ticks_left >= 0, "too much work"
        super().tick(*args)


def empty_army(name):
    return gboh.Army(gboh.load_nation(CASES / f"{name}.toml"))


def for_referee(name, category):
    limit = {"infantry": 850, "leaders": 300}[category]
    table = tomllib.loads(read(CASES / f"{name}.toml"))[category]
    return table | {"limit": limit, "tolerance": 25, "counters": [{"max": 1} | row for row in table["counters"]]}


def is_legal_staff(table, staff):
    left = table["limit"] - referee.cost(table, staff)
    could_join = (one["cost"] <= left and referee.staff_fits(table, (*staff, one["id"])) for one in table["counters"])
    return referee.staff_fits(table, staff) and abs(left) <= table["tolerance"] and not any(could_join)


@pytest.mark.parametrize("picks", [(), ("l3", "l6"), ("oc1", "l0", "l1")])
def test_the_look_ahead_among_many_leaders(picks):
    army, table = empty_army("many-leaders").with_ids(Category.LEADERS, picks), for_referee("many-leaders", "leaders")
    view = outlook(army, Terms(army.nation), Category.LEADERS, {}, Counting(30_000))
    assert is_legal_staff(table, picks + view.lacks)
    # With so many prices to choose from, whoever fits can be part of a legal staff.
    fitting = {
        id_
        for id_ in referee.by_id(table)
        if any(referee.staff_fits(table, (*picks, id_, *commander)) for commander in [(), ("oc0",)])
    }
    assert set(view.buy) == fitting


def test_checking_and_building_among_many_leaders():
    army = empty_army("many-leaders")
    assert check(army, clock=Counting(15_000)).status is Status.UNFINISHED
    assert is_legal_staff(
        for_referee("many-leaders", "leaders"), complete(army, seed=1, clock=Counting(15_000)).leaders
    )


@pytest.mark.parametrize("any_order", [False, True])
@pytest.mark.parametrize("picks", [(), ("k1", "k7", "k20", "k7", "k12", "k21")])
def test_the_look_ahead_under_overlapping_caps(picks, any_order):
    army = empty_army("overlapping-caps").with_ids(Category.INFANTRY, picks)
    table = for_referee("overlapping-caps", "infantry")
    view = outlook(army, Terms(army.nation), Category.INFANTRY, {}, Counting(60_000), any_order)
    # This early, nothing is a dead end.
    assert set(view.buy) == {id_ for id_ in referee.by_id(table) if any_order or referee.after(table, (*picks, id_))}
    assert referee.finished(table, picks + view.lacks)
    assert any_order or referee.legal_order(table, picks + view.lacks)


@pytest.mark.parametrize("name", ["many-leaders", "overlapping-caps"])
def test_lint_finds_a_hard_list_playable(name):
    assert playable(lint(empty_army(name).nation, clock=Counting(50_000)))


@pytest.mark.parametrize("boxes", [3, 5, 10])
def test_too_few_legates_for_a_large_army_take_no_long_search(boxes):
    army, rules = gboh.Army(gboh.load_nation("caesar-roman"), points=2350 * boxes), Rules(boxes=boxes)
    assert check(complete(army, rules, seed=0, clock=Counting(5_000)), rules).rout.ratio == 35


def test_a_substitution_is_forgotten_once_its_slots_are_past():
    cycle = Cycle((("HI", 1), ("LI", 1)), (Substitution("SK", "HI", 1),))
    (_, after_own), (_, after_substitute) = cycle.fills(cycle.start)
    assert after_own == after_substitute


def test_the_optimum_with_many_substitutions_is_proven():
    table = for_referee("many-substitutions", "infantry")
    best = optimise(empty_army("many-substitutions"), "rout-points", clock=Counting(50_000))
    assert best.proven
    assert referee.legal_order(table, best.army.infantry)
    # No army beats the best choice of counters for 875 points, whatever the cycle.
    most = [0] * 876
    for counter in table["counters"]:
        for _ in range(counter["max"]):
            cost = counter["cost"]
            most = [max(n, most[at - cost] + counter["tq"]) if at >= cost else n for at, n in enumerate(most)]
    assert referee.rout_points(table, best.army.infantry) == most[-1]


@pytest.mark.parametrize("goal", ["rout-level", "shock"])
@pytest.mark.parametrize("nation", gboh.nations())
def test_the_optimum_of_every_shipped_list_is_proven_with_little_work(nation, goal):
    best = optimise(gboh.Army(gboh.load_nation(nation)), goal, clock=Counting(40_000), officers=Officers.NONE)
    assert best.proven
    assert check(best.army).legal


@pytest.mark.parametrize("nation", gboh.nations())
def test_a_legal_army_is_its_own_nearest_with_little_work(nation):
    army = gboh.build(nation, seed=1)
    have = Counter(army.infantry)
    buyer = Buyer(Terms(army.nation).markets[Category.INFANTRY])
    assert Counter(troops.TroopSearch(buyer, Counting(30_000), worth=likeness(have)).best().order) == have


@pytest.mark.parametrize(
    ("module", "settings"),
    [
        ("troops", {"MOST_LISTING": 0}),
        ("tables", {"FEW_TABLES": -1}),
        ("tables", {"FIRST_WAYS": 1}),
        ("tables", {"FIRST_WAYS": 1, "FEW_FAILURES": -(10**9)}),
    ],
    ids=["shapes first", "whole groups in the tables", "one cap in the tables", "tighter tables at each failure"],
)
@given(dice)
def test_the_methods_for_hard_lists_are_exact_on_small_ones(module, settings, dice):
    table = random_troops(dice, "i")
    ids = list(referee.by_id(table))
    values = {id_: dice.randint(-3, 9) for id_ in ids}
    at_least = dict.fromkeys(dice.choices(ids, k=dice.choice([0, 0, 2])), 1)
    at_most = {id_: dice.randint(0, 2) for id_ in dice.choices(ids, k=dice.choice([0, 0, 2]))}
    expected = referee.best_worths(table, values, at_least, at_most)

    buyer = Buyer(Terms(*as_gboh(table)).markets[Category.INFANTRY])
    search = troops.TroopSearch(buyer, Clock(), Bounds(at_least, at_most), lambda id_, count: values[id_] * count)
    with patch.multiple(f"gboh.search.{module}", **settings):
        found = {cost: best for cost in search.ceilings() if (best := search.best_at(cost))}
        overall = search.best()
    assert {cost: best.worth for cost, best in found.items()} == expected, table
    assert all(referee.legal_order(table, best.order) for best in found.values())
    assert (overall and overall.worth) == max(expected.values(), default=None)


@given(dice)
def test_the_best_army_when_further_copies_are_worth_less(dice):
    table = random_troops(dice, "i")
    gains = {id_: sorted((dice.randint(-4, 12) for _ in range(3)), reverse=True) for id_ in referee.by_id(table)}

    def worth(id_, count):
        return sum(gains[id_][:count])

    expected = {}
    for army in referee.legal_armies(table):
        cost, total = referee.cost(table, army), sum(worth(*pair) for pair in Counter(army).items())
        expected[cost] = max(total, expected.get(cost, total))

    search = troops.TroopSearch(Buyer(Terms(*as_gboh(table)).markets[Category.INFANTRY]), Clock(), worth=worth)
    overall, ceilings = search.best(), search.ceilings()
    assert (overall and overall.worth) == max(expected.values(), default=None), table
    assert all(ceilings[cost] >= most == search.best_at(cost).worth for cost, most in expected.items()), table


@pytest.mark.parametrize(
    ("name", "megabytes"), [("full-size", 1), ("overlapping-caps", 8), ("many-substitutions", 1), ("many-leaders", 1)]
)
def test_searches_hold_no_more_memory_than_they_may(monkeypatch, name, megabytes):
    army = empty_army(name)
    monkeypatch.setattr(clock, "SEARCH_BYTES", megabytes * MB)
    gc.collect()
    tracemalloc.start()
    try:
        try:
            stopped = optimise(army, "rout-level").stopped
        except SearchLimitError as limit:
            stopped = str(limit)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "memory limit" in stopped
    assert peak < 1.1 * megabytes * MB


def test_searches_share_the_memory_limit_and_give_back_what_they_held():
    gc.collect()
    first, second, small = (clock.Account(Clock()) for _ in range(3))
    first.hold(clock.SEARCH_BYTES * 2 // 3)
    with pytest.raises(SearchLimitError, match="memory limit of 300 MB"):
        second.hold(clock.SEARCH_BYTES // 2)
    small.hold(MB)
    del first
    second.hold(MB)


def test_a_search_that_is_over_holds_nothing():
    used = Clock()
    optimise(empty_army("many-substitutions"), "rout-level", clock=used)
    assert used.held_bytes == 0


@pytest.fixture
def own_lists():
    Path("my-lists").mkdir()
    for name in ("many-leaders", "overlapping-caps", "many-substitutions"):
        shutil.copy(CASES / f"{name}.toml", "my-lists")


@pytest.mark.parametrize("query", ["many-leaders", "many-leaders&leaders=l3+l6", "overlapping-caps&infantry=k1+k7"])
def test_the_builder_opens_a_hard_list(own_lists, monkeypatch, query):
    monkeypatch.setattr(choices, "Clock", lambda seconds: Counting(30_000))
    client = server().test_client()
    assert client.get(f"/army?nation={query}").status_code == 200
