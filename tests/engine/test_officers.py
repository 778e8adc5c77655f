"""An army that keeps its officers is the best such army, by the brute-force referee."""

import pytest
from helpers import write_army
from hypothesis import given
from small_armies import Case
from small_lists import dice

import gboh
from gboh.engine.build import Builder, complete
from gboh.engine.optimise import Objective, optimise
from gboh.engine.swaps import make_room
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.counters import Category
from gboh.rules.formations import Officers
from gboh.search.clock import Clock

OPTIONS = ("--no-officers", "", "--officers")
ROMANS = ["scipio-roman", "republican-roman", "caesar-roman", "pompeian"]


@given(dice)
def test_the_best_army_has_the_fewest_formations_unled_and_then_the_best_score(dice):
    case = Case(dice, dice.choice([Officers.NEEDED, Officers.ONE_EACH]))
    goal, wanted = dice.choice(["rout-level", "rout-points"]), dice.choice([None, None, 30, 35, 40])

    def rank(unled, points, ratio):
        return -unled, points * ratio if goal == "rout-level" else points, ratio

    ranks = [rank(*figures) for figures in case.every() if wanted in (None, figures[2])]
    if not ranks:
        with pytest.raises(ImpossibleError):
            optimise(case.army, goal, case.rules, ratio=wanted, wishes=case.wishes, officers=case.officers)
        return
    best = optimise(case.army, goal, case.rules, ratio=wanted, wishes=case.wishes, officers=case.officers)
    assert rank(*case.of(best.army)) == max(ranks)
    assert (best.score, best.proven) == (max(ranks)[1], True)


@given(dice)
def test_an_officer_for_each_formation_comes_before_the_usual_ratio(dice):
    case = Case(dice, Officers.ONE_EACH)
    if every := case.every():
        army = complete(case.army, case.rules, seed=dice.randrange(100), wishes=case.wishes, officers=case.officers)
        lacking, _, ratio = case.of(army)
        assert (lacking, ratio < 35, abs(ratio - 35)) == min((n, one < 35, abs(one - 35)) for n, _, one in every)


def lacks_officers(verdict):
    return any(finding["code"] == "no-officer" for finding in verdict["findings"])


def test_the_best_scipio_goes_without_officers_only_if_he_may(run):
    best = {option: run(f"build scipio --maximize rout-level --json {option}").json for option in OPTIONS}
    assert [lacks_officers(best[option]) for option in OPTIONS] == [True, False, False]
    levels = [best[option]["rout"]["level"] for option in OPTIONS]
    assert levels == sorted(levels, reverse=True)
    assert all(one["legal"] and one["optimum"]["proven"] for one in best.values())


@pytest.mark.parametrize("nation", ROMANS)
def test_a_repair_brings_the_officers_that_the_troops_need(run, nation):
    army = gboh.build(nation, seed=1)
    write_army(nation=nation, infantry=army.infantry, mounted=army.mounted, leaders=army.leaders[:1])
    verdict = run("check army.toml --fix --json").json
    assert (verdict["legal"], lacks_officers(verdict)) == (True, False)


@pytest.mark.parametrize("nation", ROMANS)
def test_the_way_to_finish_a_staff_has_the_officers_that_troops_will_need(run, nation):
    army = gboh.build(nation, seed=1)
    troops = {"nation": nation, "infantry": army.infantry, "mounted": army.mounted}
    write_army(nation=nation, infantry=[], mounted=[], leaders=army.leaders[:1])
    write_army(**troops, leaders=[army.leaders[0], *run("next army.toml --json").json["leaders"]["lacks"]])
    assert not lacks_officers(run("check army.toml --json").json)


def test_room_for_a_leader_is_not_made_at_the_price_of_the_only_tribune():
    army = gboh.build("scipio-roman", seed=1).with_ids(
        Category.LEADERS, ["scipio", "laelius", "tribune", "plautius", "rebilus", "drusus"]
    )
    roomier = make_room(army, Terms(army.nation), "falco", {}, Clock())
    assert set(army.leaders) - set(roomier.leaders) == {"drusus"}
    roomier = make_room(army, Terms(army.nation), "tribune-antonius", {}, Clock())
    assert not lacks_officers(gboh.check(roomier).to_json())


def test_the_best_army_is_not_proven_if_the_search_for_officers_met_its_limit(monkeypatch):
    search = Builder._army_at

    def out_of_memory_across_ratios(self, ratios, most_lacking):
        if len(ratios) > 1:
            raise SearchLimitError("The search stopped.")
        return search(self, ratios, most_lacking)

    monkeypatch.setattr(Builder, "_army_at", out_of_memory_across_ratios)
    best = optimise(gboh.Army(gboh.load_nation("caesar-roman"), points=1400), "tq")
    assert (gboh.check(best.army).legal, best.proven) == (True, False)


def test_picks_that_need_too_many_officers_are_kept_with_a_notice(run):
    write_army(nation="republican-roman", infantry=[], mounted=[], leaders=[])
    verdict = run("complete army.toml --with hastati-i --without RLC --officers --seed 1 --json").json
    assert (verdict["legal"], lacks_officers(verdict)) == (True, True)


def test_a_nation_without_formations_is_built_as_ever(run):
    for wish in ("--seed 3", "--maximize tq"):
        assert run(f"build greek {wish} --officers").out == run(f"build greek {wish}").out


def test_the_help_explains_each_goal(run):
    said = " ".join(run("build --help").out.split())
    assert all(f"{goal}: {goal.about}" in said for goal in Objective)
