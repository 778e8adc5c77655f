"""What the builder says of ratios and officers is true. The searches behind it are tested against the referee."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from tabs import Tab

import gboh
from gboh.engine.build import complete
from gboh.engine.optimise import optimise
from gboh.engine.wishes import Wishes
from gboh.rules.counters import Category

DEAR_STAFF = "/army?v=1&nation=early-macedonian&leaders=alexander+parmenion+craterus+mcc+mcc"


def opened(army):
    parts = {category.value: " ".join(army.ids(category)) for category in Category}
    tab = Tab().go("/army?" + urlencode({"v": 1, "nation": army.nation.id, **parts}))
    return tab.refresh()


def ratio_shown(tab):
    return int(re.search(r"Rout Points × (\d+)%", tab.text)[1])


def name_of(tab):
    return dict(parse_qsl(urlsplit(tab.answer.address).query)).get("name", "")


@pytest.mark.parametrize("nation", ["scipio-roman", "republican-roman", "caesar-roman", "greek", "indian"])
@pytest.mark.parametrize("ratio", [35, 40, 45])
def test_no_better_ratio_is_said_only_where_the_best_army_agrees(monkeypatch, nation, ratio):
    monkeypatch.setattr("gboh.armies.advice.SECONDS", 60)
    empty = gboh.Army(gboh.load_nation(nation))
    army = complete(empty, seed=1, ratio=ratio)
    best = gboh.check(optimise(empty, "rout-level", wishes=Wishes({army.leaders[0]: 1})).army).rout
    if best.ratio > ratio and best.routs_at > gboh.check(army).rout.routs_at:
        assert ", and rout later: at " in opened(army).text
    else:
        assert "is no better ratio at which you rout later" in opened(army).text


def test_finish_for_me_has_the_usual_ratio_and_last_longest_a_better_one_with_the_same_picks():
    tab = Tab().go("/army?nation=carthaginian").click("buy bruttian")
    assert ratio_shown(tab.click("finish")) == 35
    assert ratio_shown(tab.click("undo").click("longest")) > 35
    assert "bruttian" in tab.answer.address and "What was added to your picks" in tab.text


def test_last_longest_outranks_a_wished_ratio_and_is_still_there_once_the_army_is_legal():
    tab = Tab().go("/army?nation=gallic")
    assert ratio_shown(tab.click("longest", ratio="30")) == 50
    assert ratio_shown(tab.click("surprise$")) == 35
    assert ratio_shown(tab.click("surprise longest")) == 50


def test_picks_that_rule_out_a_ratio_are_told_so_and_can_be_given_up():
    tab = Tab().go(DEAR_STAFF).click("finish", ratio="50")
    assert "With your picks, no legal army has a Rout Ratio of 50%." in tab.text and "Start afresh" in tab.text
    assert ratio_shown(tab.click("surprise", ratio="50")) == 50


def test_an_army_that_must_lack_an_officer_is_told_so():
    for action in ("surprise", "best"):
        text = Tab().go("/army?nation=scipio-roman").click(action, without="RLC", **{"with": "hastati-i"}).text
        assert "Some of its troops lack an officer" in text and "have their officers" not in text
    assert "all armies that have their officers" in Tab().go("/army?nation=scipio-roman").click("best").text


def test_an_unfinished_army_is_not_said_to_rout_at_any_figure(run):
    army = gboh.build("antigonid", seed=1)
    army = army.with_ids(Category.INFANTRY, army.infantry[:-1])
    assert gboh.check(army).rout and not gboh.check(army).legal
    tab = opened(army)
    assert "does not count until the army is legal" in tab.text and "outs at" not in tab.text
    assert "outs at" not in tab.click("rename").go("/armies").text
    gboh.save_army(army, "army.toml")
    assert "That does not count until the army is legal." in " ".join(run("next army.toml").out.split())


@pytest.mark.parametrize("action", ["surprise", "best", "clear"])
def test_another_army_does_not_keep_the_name_of_a_starting_army(action):
    tab = Tab().go("/army?nation=carthaginian").click("start zama")
    assert (name_of(tab), name_of(tab.click(action)), name_of(tab.click("undo"))) == ("Zama", "", "Zama")
    assert name_of(tab.type({"name": "Mine"}).click(action)) == "Mine"
