"""The look-ahead that the app keeps from one pick to the next, for a player who picks in any order."""

import random

import pytest

import gboh
from gboh.armies import shipped
from gboh.armies.choices import FreePicks
from gboh.armies.setup import Setup
from gboh.rules.counters import Category


@pytest.mark.parametrize("nation", ["persian", "scipio-roman"])
def test_the_way_to_finish_that_a_hasty_answer_gives_is_legal(nation):
    picks, setup, dice = FreePicks(), Setup(shipped.catalog()), random.Random(1)
    army = gboh.Army(setup.lists.by_id(nation))
    while safe := picks.answer(army, setup, 60)[1][0].outlook.buy:
        army = army.with_ids(Category.INFANTRY, (*army.infantry, dice.choice(safe)))
        lacks = picks.answer(army, setup, 60, hasty=True)[1][0].outlook.lacks
        verdict = gboh.check(army.with_ids(Category.INFANTRY, army.infantry + lacks))
        assert not [finding for finding in verdict.errors if finding.category is Category.INFANTRY]
    assert len(army.infantry) > 10
