"""Games of any size, and more than one box of troops."""

import re

import pytest
import referee
from helpers import ROOT, SEEDS, SHIPPED, read, write

import gboh
from gboh.engine.fit import can_finish
from gboh.in_force.terms import Terms
from gboh.search.clock import Clock


def limits(run, line):
    return list(run(f"show --json {line}").json["limits"].values())


def test_a_size_scales_the_nations_own_split(run):
    assert limits(run, "persian --points 1800") == [650, 920, 230]  # 850, 1,200 and 300, × 1800 / 2350, in fives
    assert limits(run, "indian --points 1175") == [250, 820, 105]  # half of its house split
    assert limits(run, "greek --points 2350") == [1700, 450, 200]


def test_the_leaders_share_moves_and_the_troops_take_the_difference(run):
    # Half of 250 does not pay for Caesar, at 160. The other 1,015 are shared 11 to 10.
    assert limits(run, "caesar-roman --points 1175") == [530, 485, 160]
    # Philip's only staffs cost 277 at most, so the leaders' share cannot grow.
    assert limits(run, "early-macedonian --points 3000")[2] == 300


@pytest.mark.slow
@pytest.mark.parametrize("id_", SHIPPED)
def test_every_nation_and_commander_plays_from_1000_to_2350(run, id_):
    nation, known = gboh.load_nation(id_), {}
    for points in (*range(1000, 2350, max(1, 52 // SEEDS)), 2349):
        terms = Terms(nation, points=points)
        assert terms.limit == points
        for category, limit in terms.limits.items():
            known[category, limit] = known.get((category, limit)) or can_finish(terms, category, Clock())
    assert all(known.values())
    data, army = run("show --points 1001 --json", id_).json, gboh.build(id_, seed=1, points=1001)
    for name, tolerance in (("infantry", 25), ("mounted", 50)):
        table = data[name] | {"limit": data["limits"][name], "tolerance": tolerance}
        assert referee.legal_order(table, getattr(army, name))


def test_the_army_keeps_its_size_unless_the_rules_fix_one(run):
    run("new caesar-roman small.toml --points 1200")
    run("complete small.toml -o small.html")
    for file in ("small.toml", "small.html"):
        verdict = run("check --json", file).json
        assert (verdict["legal"], verdict["judged_by"]["points"], verdict["judged_by"]["standard"]) == (
            True,
            1200,
            False,
        )
    assert "Not the standard game: judged by the 1996 rules at 1,200 points" in run("check small.toml").out
    write("full.toml", "points = 2350")
    codes = [finding["code"] for finding in run("check small.toml --rules full.toml --json", code=1).json["findings"]]
    assert {"underspent", "size-fixed"} <= set(codes)


@pytest.mark.parametrize("id_", SHIPPED)
def test_the_manual_says_how_far_each_nation_can_go(run, id_):
    row = next(line for line in read(ROOT / "docs" / "nations.md").splitlines() if line.startswith(f"| `{id_}` |"))
    largest = re.search(r"can field ([\d,]+) points at most", run("build --points 50000", id_, code=1).err)[1]
    assert row.split("|")[-2].strip() == largest
    run(f"build {id_} --points {largest.replace(',', '')}")
    run(f"new {id_} army.toml --points {int(largest.replace(',', '')) + 10}", code=1)


def test_more_boxes_multiply_the_troops_and_their_caps_but_not_the_leaders(run):
    assert "boxes = 2" in run("build early-macedonian --points 4000", code=1).err
    write("big.toml", "points = 4000\nboxes = 2")
    assert run("build early-macedonian --rules big.toml --json").json["legal"]
    data = run("show persian --rules big.toml --json").json
    assert (data["infantry"]["counters"][0]["max"], data["infantry"]["caps"][0]["max"]) == (6, 10)
    assert {leader["max"] for leader in data["leaders"]["counters"]} == {1}


def test_an_event_has_one_size_and_a_bid_still_comes_off_the_mounted_limit(run):
    run("event new cup --points 1800")
    run("event auction cup persian Ann=50 Ben=20")
    assert limits(run, "persian --rules cup/players/ann-rules.toml") == [650, 870, 230]
    run("event new usual")
    run("build persian --points 3000 -o large.toml")
    assert "overspent" in run("event enter usual large.toml --player Ann", code=1).err


def test_a_match_of_two_sizes_is_warned_of(run):
    run("build persian --points 1500 -o a.toml")
    run("build greek -o b.toml")
    assert "Warning: these armies were bought for games of different sizes." in run("match a.toml b.toml").out


def test_a_size_may_be_typed_as_it_is_printed(run):
    assert run("build caesar --points 1,200 --json").json["judged_by"]["points"] == 1200
