"""An army that cannot be finished is always told what to drop, and by the fewest drops if there is time."""

import random
from collections import Counter as Tally

import pytest
import referee
from helpers import SHIPPED
from hypothesis import given
from small_lists import a_collection, a_whole_list, as_gboh, dice, ids_of, within

import gboh
from gboh.engine.finishing import trim
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.search.clock import Clock


@given(dice)
def test_what_is_kept_is_part_of_a_legal_army_and_in_time_the_most(dice):
    tables, choices = zip(*a_whole_list(dice), strict=True)
    nation, rules = as_gboh(*tables)
    n = dice.choice([0, 0, 2])
    category, picks = list(Category)[n], tuple(dice.choices(ids_of(tables[n]), k=dice.randrange(20)))
    owned = a_collection(dice, tables[n])
    legal = within(choices[n], {id_: max(count, picks.count(id_)) for id_, count in owned.items()})
    if legal:
        army, terms = Army(nation).with_ids(category, picks), Terms(nation, rules)
        hasty, exact = (trim(army, terms, [category], owned, clock).ids(category) for clock in (Clock(0), Clock()))
        for kept in (hasty, exact):
            assert referee.contains(picks, kept)
            assert any(referee.contains(whole, kept) for whole in legal)
        assert len(exact) == max((Tally(picks) & Tally(whole)).total() for whole in legal)


@pytest.mark.parametrize("seconds", [0, 1])
@pytest.mark.parametrize("id_", SHIPPED)
def test_an_army_that_is_a_thousand_points_over_is_trimmed_whatever_the_clock(id_, seconds):
    legal = army = gboh.build(id_, seed=1)
    terms, picker, over = Terms(army.nation), random.Random(1), 0
    while over < 1000:
        pick = picker.choice(sorted(terms.pieces))
        category = army.nation.categories[pick]
        army, over = army.with_ids(category, (*army.ids(category), pick)), over + terms.pieces[pick].cost
    kept = trim(army, terms, list(Category), {}, Clock(seconds))
    finished = gboh.complete(kept, seed=1)
    assert gboh.check(finished).legal
    assert referee.contains(army.all_ids, kept.all_ids) and referee.contains(finished.all_ids, kept.all_ids)
    # To take the extra picks back would keep the whole legal army. A hasty answer keeps nearly as much.
    assert len(kept.all_ids) >= 0.9 * len(legal.all_ids)
