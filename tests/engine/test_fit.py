"""An imported or unplayable list is given a house split that its counters can meet."""

from dataclasses import replace

import pytest
import referee
from helpers import edit, read, write
from hypothesis import given
from sheet_files import text_file
from small_lists import as_gboh, dice, random_leaders, random_troops

from gboh.engine.fit import house_split
from gboh.rules.counters import Category
from gboh.search.clock import Clock

HEADINGS = ["Type", "Name", "TQ", "Size", "Max", "Cost"]
CHIEFS = [[], ["Type", "Name", "Initiative", "Cost"], ["OC", "Chief", 5, 100], ["SC", "Heir", 4, 50]]


def limits(run):
    return list(run("show out.toml --json").json["limits"].values())


def test_import_offers_a_split_and_fit_applies_it(run):
    text_file([HEADINGS, ["HI", "Foot", 6, 5, 60, 40], ["LC", "Horse", 6, 4, 8, 50], *CHIEFS])
    offer = run("list import in.csv -o out.toml").out
    assert "would be playable with a house split of Infantry 1,860, Mounted 340 and Leaders 150. Add --fit" in offer
    run("build out.toml", code=1)
    assert "The list is playable." in run("list import in.csv -o out.toml --fit --force").out
    assert limits(run) == [1860, 340, 150]  # the whole staff, 85% of the horse, and the rest of 2,350
    run("build out.toml")


def test_a_small_army_without_horse_or_leaders(run):
    text_file([HEADINGS, ["HI", "Foot", 6, 5, 10, 40]])
    out = run("list import in.csv -o out.toml --fit").out
    assert "a stand-in commander with model-estimated ratings" in out
    assert "where other armies have 2,350" in out
    assert limits(run)[:2] == [400, 0]
    assert "Stand-in commander*" in run("build out.toml").out


@pytest.mark.parametrize(
    "leaders",
    ["[leaders]", "[leaders]\ncounters = []", '[[leaders.counters]]\nid = "heir"\nrole = "SC"\ninitiative = 3'],
)
def test_lint_fits_a_list_in_place_and_keeps_its_comments(run, leaders):
    foot = 'counters = [{ id = "foot", type = "HI", tq = 6, size = 5, max = 9, cost = 40 }]  # ours'
    write("out.toml", f'name = "Hill"  # the club\n[infantry]\n{foot}\n[mounted]\n{leaders}')
    before = read("out.toml")
    assert run("list lint out.toml --json", code=1).json["house_split"]["infantry"] == 360
    assert read("out.toml") == before
    run("list lint out.toml --fit")
    assert all(comment in read("out.toml") for comment in ("# ours", "# the club"))
    run("build out.toml")


def test_a_playable_list_is_left_alone_and_rules_are_not_overruled(run, drill):
    before = read("drill.toml")
    assert run("list lint drill.toml --fit --json").json["house_split"] is None
    write("rules.toml", "limits.mounted = 900")
    assert "No house split" in run("list lint drill.toml --fit --rules rules.toml", code=1).out
    assert read("drill.toml") == before
    edit("drill.toml", "mounted = 300", "mounted = 900")
    run("list lint drill.toml --fit")
    run("build drill.toml")


def test_limits_that_the_rules_leave_free_are_fitted(run, drill):
    edit("drill.toml", "infantry = 200", "infantry = 900")
    write("rules.toml", "limits.mounted = 290")
    run("list lint drill.toml --fit --rules rules.toml")
    run("build drill.toml --rules rules.toml")


def test_leaders_alone_are_no_army(run):
    assert "since it has no troops" in run("list import --fit -o out.toml", text_file(CHIEFS)).out


@given(dice)
def test_the_referee_finds_an_army_under_every_split(dice):
    tables = random_troops(dice, "i"), random_troops(dice, "m"), random_leaders(dice)
    nation, rules = as_gboh(*tables)
    split = house_split(replace(nation, limits=rules.limits), replace(rules, limits={}), Clock())
    for category, table in zip(Category, tables, strict=True) if split else ():
        legal = referee.legal_staffs if category is Category.LEADERS else referee.legal_armies
        assert legal(table | {"limit": split[category]})
    assert split or len([row for row in tables[2]["counters"] if row["role"] == "OC"]) > 1
