"""A built army has the ratio and the officers that it can have, and is one that a veteran would field."""

import re
from collections import Counter as Tally
from functools import cache
from itertools import combinations
from statistics import median

import pytest
from helpers import SEEDS, SHIPPED, read, write, write_army
from hypothesis import given
from small_armies import Case
from small_lists import dice

import gboh
from gboh import resources
from gboh.engine import build
from gboh.engine.against import Against
from gboh.engine.build import complete, last_longest
from gboh.engine.frontier import PicksRuleOutError
from gboh.engine.optimise import optimise
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.rules.formations import Officers
from gboh.search.clock import Clock
from gboh.sheets.table.game import Side
from gboh.sheets.table.match_up import MatchUp

RATIOS = (20, 25, 30, 35, 40, 45, 50)


def built(nation, seeds=20, points=None):
    return [built_from(nation, seed, points) for seed in range(seeds)]


@cache
def built_from(nation, seed, points):
    return gboh.check(gboh.build(nation, seed=seed, points=points))


def lacks_officers(verdict):
    return any(finding.code == "no-officer" for finding in verdict.findings)


def edge(one, other):
    return MatchUp((Side("", [one]), Side("", [other]))).edge


@pytest.mark.parametrize("drafts", [0, build.DRAFTS], ids=["by the search alone", "by drafts first"])
@given(dice)
def test_the_usual_ratio_or_the_nearest_better_or_the_nearest_worse_and_then_the_officers(drafts, dice):
    case = Case(dice)

    def rank(lacking, _, ratio):
        return ratio < 35, abs(ratio - 35), lacking if case.shared else lacking > 0

    if every := case.every():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(build, "DRAFTS", drafts)
            army = complete(case.army, case.rules, seed=dice.randrange(100), wishes=case.wishes)
        if army.all_ids != case.army.all_ids:
            assert rank(*case.of(army)) == min(rank(*one) for one in every)


@given(dice)
def test_a_ratio_is_granted_if_any_army_has_it_and_else_the_refusal_is_true(dice):
    case, wanted = Case(dice), dice.choice(RATIOS)
    every = case.every()
    search = dice.choice([complete, lambda army, rules, **options: optimise(army, "tq", rules, **options).army])
    if lacking := [lacking for lacking, _, ratio in every if ratio == wanted]:
        found = case.of(search(case.army, case.rules, ratio=wanted, wishes=case.wishes))
        assert (found[0] > 0, found[2]) == (min(lacking) > 0, wanted)
    elif every:
        with pytest.raises(ImpossibleError) as refusal:
            search(case.army, case.rules, ratio=wanted, wishes=case.wishes)
        said, offered = refusal.value.problem.split(" It can have ")
        assert set(map(int, re.findall(r"\d+", offered))) == {ratio for *_, ratio in every}
        assert ("your picks" in said, "your collection" in said) == (bool(case.army.all_ids), bool(case.wishes.owned))
        case.choices = case.afresh
        assert isinstance(refusal.value, PicksRuleOutError) == any(ratio == wanted for *_, ratio in case.every())


@given(dice)
def test_last_longest_routs_no_sooner_than_the_army_of_any_ratio_that_is_as_well_led(dice):
    case = Case(dice)
    if every := case.every():
        options = {"seed": dice.randrange(100), "wishes": case.wishes}
        lacking, points, ratio = case.of(
            last_longest(case.army, case.rules, clock=Clock(), officers=case.officers, **options)
        )
        assert ratio >= min(35, max(one for *_, one in every))
        for other in {one for *_, one in every if one >= 35}:
            its_lacking, its_points, _ = case.of(complete(case.army, case.rules, ratio=other, **options))
            assert (not lacking, points * ratio) >= (not its_lacking, its_points * other)


@pytest.mark.parametrize("points", [1400, None, 2800])
@pytest.mark.parametrize("nation", SHIPPED)
def test_every_nation_has_the_usual_ratio_and_the_troops_on_its_card(nation, points):
    for verdict in built(nation, 5 * SEEDS, points):
        assert (verdict.legal, verdict.rout.ratio) == (True, 35)
        pieces, army = verdict.terms.counters, verdict.army
        fielded = {pieces[id_].group if "-roman" in nation else id_ for id_ in army.infantry + army.mounted}
        assert {pieces[id_].group if "-roman" in nation else id_ for id_ in army.nation.look.counters} <= fielded
        assert points or not lacks_officers(verdict)


@pytest.mark.parametrize(
    ("nation", "least"),
    [
        ("carthaginian", {"africa-ph": 4, "african-elephant": 4, "numidian-lc": 4}),
        ("early-macedonian", {"macedon-ph": 6, "companion": 4, "hypaspist-agema": 1, "companion-agema": 1}),
        ("caesar-roman", {"tenth-legion-cohort": 10}),
        ("persian", {"immortals": 1, "persian-chariot": 1}),
    ],
)
def test_the_famous_troops_come_in_numbers(nation, least):
    assert sum(Tally(verdict.army.all_ids) >= Tally(least) for verdict in built(nation)) >= 18


def test_levies_stay_at_home():
    assert not any("levy" in id_ for verdict in built("carthaginian") for id_ in verdict.army.infantry)


def test_a_players_own_list_gets_its_good_counters_too():
    text = read(resources.folder("lists") / "gallic.toml")
    write("tribe.toml", re.sub(r"(?s)\[look].*?\n\n", "", text).replace('id = "gallic-', 'id = "tribal-'))
    nobles, levies = (
        median(verdict.army.infantry.count(id_) for verdict in built("tribe.toml"))
        for id_ in ("tribal-noble-bi", "tribal-levy")
    )
    assert (nobles, levies) == (10, 0)


@pytest.mark.slow
@pytest.mark.parametrize("nation", sorted({*SHIPPED} - {"persian"}))
def test_the_best_army_at_the_usual_ratio_has_a_small_edge_over_the_median_built_one(nation):
    armies = built(nation, 41)
    terms, empty = armies[0].terms, gboh.Army(armies[0].army.nation)
    best = gboh.check(Against(terms, armies[0].army, terms, Clock()).best(empty, Wishes(), 35, Officers.NONE))
    assert median(edge(best, one) for one in armies) <= 1.3


def test_the_typical_armies_of_the_designers_five_nations_are_near_each_other(run):
    five = ("early-macedonian", "pyrrhic", "carthaginian", "scipio-roman", "caesar-roman")
    edges = {nation["id"]: nation["edges"] for nation in run("compare --json").json}
    assert all(1 / 1.4 <= edges[one][other] <= 1.4 for one, other in combinations(five, 2))


@pytest.mark.parametrize("nation", SHIPPED)
def test_last_longest_outlasts_the_usual_army_and_keeps_its_officers(nation):
    empty, (usual,) = gboh.Army(gboh.load_nation(nation)), built(nation, 1)
    army = last_longest(empty, usual.terms.rules, seed=0, wishes=Wishes(), clock=Clock(), officers=Officers.NEEDED)
    longest = gboh.check(army)
    assert (longest.legal, lacks_officers(longest)) == (True, False)
    assert longest.rout.ratio > 35 and longest.rout.routs_at > usual.rout.routs_at


def test_a_ratio_alone_buys_at_random_and_the_seed_buys_that_army_again(run):
    armies = [run(f"build carthaginian --ratio 45 --seed {seed} --json").json for seed in (1, 1, 2)]
    assert [(one["rout"]["ratio"], one["seed"]) for one in armies] == [(45, 1), (45, 1), (45, 2)]
    assert armies[0]["army"] == armies[1]["army"] != armies[2]["army"]


def test_a_legal_army_that_underspends_is_left_as_it_is(run):
    before = run("build carthaginian --ratio 45 --seed 1 -o army.toml --json").json["army"]
    assert run("complete army.toml --json").json["army"] == before


def test_picks_that_rule_a_ratio_out_are_named_with_the_way_to_start_afresh(run):
    write_army(
        nation="early-macedonian", infantry=[], mounted=[], leaders=["alexander", "parmenion", "craterus", "2 mcc"]
    )
    error = run("complete army.toml --ratio 50", code=1).err
    assert "With your picks, no legal army has a Rout Ratio of 50%." in error
    assert "An army that 'gboh build' buys afresh can have 50%." in error
