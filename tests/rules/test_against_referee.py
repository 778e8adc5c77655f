"""The engine and the brute-force referee agree on random small lists."""

from collections import Counter

import pytest
import referee
from hypothesis import given
from small_lists import as_gboh, dice, random_leaders, random_troops

from gboh.engine.build import complete
from gboh.engine.check import check
from gboh.errors import ImpossibleError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer
from gboh.rules.counters import Category
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.troops import TroopSearch


def candidates(dice, category, legal):
    """Legal armies, near misses and wild guesses, each in a random order."""
    ids = [counter["id"] for counter in category["counters"]]
    for army in [
        *dice.sample(sorted(legal), min(8, len(legal))),
        *[dice.choices(ids, k=n) for n in range(8)],
    ]:
        army = dice.sample(army, len(army))
        yield from (army, army[1:], [*army, dice.choice(ids)], [*army[1:], dice.choice(ids)])


def status(legal, army):
    if tuple(sorted(army)) in legal:
        return "legal"
    return "unfinished" if any(referee.contains(whole, army) for whole in legal) else "illegal"


@given(dice)
def test_verdicts_on_troops(dice):
    category = random_troops(dice, "i")
    nation, rules = as_gboh(category)
    legal = referee.legal_armies(category)
    for army in candidates(dice, category, legal):
        verdict = check(Army(nation, tuple(army), leaders=("oc",)), rules)
        assert verdict.status == status(legal, army), (category, army)
        assert verdict.rout_points == referee.rout_points(category, army)
        assert Counter(verdict.army.infantry) == Counter(army)
        if verdict.legal:
            assert referee.legal_order(category, verdict.army.infantry)


@given(dice)
def test_verdicts_on_leaders(dice):
    category = random_leaders(dice)
    nation, rules = as_gboh(leaders=category)
    legal = referee.legal_staffs(category)
    for staff in candidates(dice, category, legal):
        assert check(Army(nation, leaders=tuple(staff)), rules).status == status(legal, staff), (
            category,
            staff,
        )


@given(dice)
def test_build_finds_an_army_whenever_there_is_one(dice):
    infantry, leaders = random_troops(dice, "i"), random_leaders(dice)
    nation, rules = as_gboh(infantry, leaders=leaders)
    staffs = referee.legal_staffs(leaders)
    if not (referee.legal_armies(infantry) and staffs):
        with pytest.raises(ImpossibleError):
            complete(Army(nation), rules, seed=1)
        return
    army = complete(Army(nation), rules, seed=dice.randrange(1000))
    assert referee.legal_order(infantry, army.infantry)
    assert tuple(sorted(army.leaders)) in staffs


@given(dice)
def test_the_search_knows_the_best_army_at_every_cost(dice):
    category = random_troops(dice, "i")
    ids = [counter["id"] for counter in category["counters"]]
    values = {id_: dice.randint(-3, 9) for id_ in ids}
    at_least = Counter(dice.choices(ids, k=dice.choice([0, 0, 2])))
    at_most = {id_: dice.randint(0, 2) for id_ in dice.choices(ids, k=dice.choice([0, 0, 2]))}
    expected = referee.best_worths(category, values, at_least, at_most)

    buyer = Buyer(Terms(*as_gboh(category)).markets[Category.INFANTRY])
    search = TroopSearch(buyer, Clock(), Bounds(at_least, at_most), lambda id_, count: values[id_] * count)
    found = {cost: best for cost in search.ceilings() if (best := search.best_at(cost))}
    assert {cost: best.worth for cost, best in found.items()} == expected, category
    assert all(referee.legal_order(category, best.order) for best in found.values())
