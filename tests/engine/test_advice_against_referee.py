"""Look-ahead, repair, the optimum and the ranges agree with the brute-force referee on random small lists."""

from itertools import product

import pytest
import referee
from hypothesis import given
from small_lists import a_collection, a_whole_list, as_gboh, dice, ids_of, random_leaders, random_troops, within

from gboh.engine.check import check
from gboh.engine.compare import ranges
from gboh.engine.lookahead import outlook
from gboh.engine.optimise import optimise
from gboh.engine.repair import best_repair, repair
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.search.clock import Clock


@given(dice)
def test_look_ahead_at_every_step_of_a_purchase(dice):
    category = random_troops(dice, "i")
    nation, rules = as_gboh(category)
    owned, order = a_collection(dice, category), ()
    while True:
        allowed = [i for i in ids_of(category) if referee.after(category, (*order, i)) and within([(*order, i)], owned)]
        alive = {id_ for id_ in allowed if within(referee.legal_armies(category, (*order, id_)), owned)}
        view = outlook(Army(nation, order), Terms(nation, rules), Category.INFANTRY, owned, Clock())
        assert (set(view.buy), set(view.dead_ends)) == (alive, set(allowed) - alive), (category, order, owned)
        assert view.finished == referee.finished(category, order)
        if not allowed:
            break
        order += (dice.choice(allowed),)


@given(dice)
def test_look_ahead_in_any_order(dice):
    infantry, leaders = random_troops(dice, "i"), random_leaders(dice)
    nation, rules = as_gboh(infantry, leaders=leaders)
    for category, table, legal in (
        (Category.INFANTRY, infantry, referee.legal_armies(infantry)),
        (Category.LEADERS, leaders, referee.legal_staffs(leaders)),
    ):
        for size in range(5):
            picks = tuple(dice.choices(ids_of(table), k=size))
            army = Army(nation).with_ids(category, picks)
            view = outlook(army, Terms(nation, rules), category, {}, Clock(), any_order=True)
            alive = {i for i in ids_of(table) if any(referee.contains(whole, (*picks, i)) for whole in legal)}
            assert set(view.buy) == alive, (table, picks)
            assert view.finished == (tuple(sorted(picks)) in legal)
            assert (view.lacks is not None) == any(referee.contains(whole, picks) for whole in legal)
            assert view.lacks is None or tuple(sorted(picks + view.lacks)) in legal


@given(dice)
def test_a_repair_is_legal_and_the_smallest(dice):
    infantry, leaders = random_troops(dice, "i"), random_leaders(dice)
    nation, rules = as_gboh(infantry, leaders=leaders)
    armies, staffs = referee.legal_armies(infantry), referee.legal_staffs(leaders)
    foot = tuple(dice.choices([*ids_of(infantry), "stranger"], k=dice.randrange(10)))
    army = Army(nation, foot, leaders=tuple(dice.choices(ids_of(leaders), k=dice.randrange(5))))
    if not (armies and staffs):
        with pytest.raises(ImpossibleError):
            repair(army, check(army, rules), {}, Clock())
        return
    fixed = repair(army, check(army, rules), {}, Clock()).after
    for before, after, legal in ((foot, fixed.infantry, armies), (army.leaders, fixed.leaders, staffs)):
        assert tuple(sorted(after)) in legal
        assert referee.distance(before, after) == min(referee.distance(before, other) for other in legal)


VALUES = {
    "tq": lambda c: c["tq"],
    "shock": lambda c: 0 if c["type"] == "SK" else c["tq"] * c["size"],
    "missiles": lambda c: c["missile"] != "",
}


def outcomes(tables, measure):
    """Every (measure, total spent, ratio) that a legal army has."""
    limit = sum(table["limit"] for table, _ in tables)
    parts = [{(measure(table, army), referee.cost(table, army)) for army in armies} for table, armies in tables[:2]]
    parts.append({(0, referee.cost(tables[2][0], staff)) for staff in tables[2][1]})
    totals = {tuple(map(sum, zip(*three, strict=True))) for three in product(*parts)}
    return [(value, spent, referee.ratio(limit - spent)) for value, spent in totals]


@given(dice)
def test_the_optimum_is_the_true_one(dice):
    tables = a_whole_list(dice)
    nation, rules = as_gboh(*(table for table, _ in tables))
    objective = dice.choice(["rout-level", "rout-level", "rout-points", *VALUES])
    ratio, wanted = (
        dice.choice([None, None, 30, 35, 40]),
        dice.choices(ids_of(tables[0][0]), k=dice.randrange(2)),
    )
    owned = a_collection(dice, tables[1][0])
    tables[0] = tables[0][0], {army for army in tables[0][1] if referee.contains(army, wanted)}
    tables[1] = tables[1][0], within(tables[1][1], owned)

    def measure(table, army):
        if objective in VALUES:
            return sum(VALUES[objective](referee.by_id(table)[id_]) for id_ in army)
        return referee.rout_points(table, army)

    def scores(tables):
        return [
            v * r if objective == "rout-level" else v for v, _, r in outcomes(tables, measure) if ratio in (None, r)
        ]

    wishes = Wishes(include=dict.fromkeys(wanted, 1), owned=owned)
    if not scores(tables):
        with pytest.raises(ImpossibleError):
            optimise(Army(nation), objective, rules, ratio=ratio, wishes=wishes)
        return
    best = optimise(Army(nation), objective, rules, ratio=ratio, wishes=wishes)
    chosen = [tuple(sorted(best.army.ids(category))) for category in Category]
    assert all(army in legal for army, (_, legal) in zip(chosen, tables, strict=True))
    its_score = scores([(table, [army]) for army, (table, _) in zip(chosen, tables, strict=True)])
    assert [best.score] == its_score == [max(scores(tables))]
    assert best.proven


@given(dice)
def test_ranges(dice):
    tables = a_whole_list(dice)
    found = ranges(Terms(*as_gboh(*(table for table, _ in tables))), {}, Clock())
    levels = [points * ratio for points, _, ratio in outcomes(tables, referee.rout_points)]
    sizes, spent, _ = zip(*outcomes(tables, lambda table, army: len(army)), strict=True)
    assert (found.rout_level, found.counters, found.spent) == tuple((min(x), max(x)) for x in (levels, sizes, spent))


@given(dice)
def test_of_the_smallest_repairs_the_one_that_routs_latest_and_then_one_that_does_not_overspend(dice):
    tables = a_whole_list(dice)
    nation, rules = as_gboh(*(table for table, _ in tables))
    picks = [
        dice.choice(sorted(legal))[dice.randrange(3) :] + tuple(dice.choices(ids_of(table), k=dice.randrange(2)))
        for table, legal in tables
    ]
    army, limit = Army(nation, *picks), sum(table["limit"] for table, _ in tables)

    def facts(choices):
        """For each army of these parts: the changes that lead to it, its Rout Level with a minus, and its ratio."""
        parts = []
        for category, (table, _), mine, some in zip(Category, tables, picks, choices, strict=True):
            points = (lambda *_: 0) if category is Category.LEADERS else referee.rout_points
            parts.append({(referee.distance(mine, one), points(table, one), referee.cost(table, one)) for one in some})
        totals = {(0, 0, 0)}
        for part in parts:
            totals = {(a + x, b + y, c + z) for a, b, c in totals for x, y, z in part if a + x <= reach}
        return [(size, -points * (ratio := referee.ratio(limit - spent)), ratio) for size, points, spent in totals]

    def of(found):
        return facts([[found.after.ids(category)] for category in Category])[0]

    reach = 8 + sum(
        min(referee.distance(mine, one) for one in legal) for mine, (_, legal) in zip(picks, tables, strict=True)
    )
    verdict, every = check(army, rules), facts([legal for _, legal in tables])
    best = best_repair(repair(army, verdict, {}, Clock()), verdict, {}, Clock())
    assert check(best.after, rules).legal
    assert of(best)[:2] == min(every)[:2]
    thrifty = min((one for one in every if one[2] >= 35), default=None)
    assert (best.without_overspending and of(best.without_overspending)[:2]) == (
        thrifty[:2] if thrifty and of(best)[2] < 35 else None
    )
