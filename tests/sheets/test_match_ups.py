"""The edge, the handicap, the comparison of nations and the audit of prices."""

import re
import statistics

import pytest
import shipped_figures
from helpers import ROOT, read, write
from tabs import Tab, tracked

CAVEAT = "counts shock only, and has not been compared with played games"
LIST = """
name = "{0}"
limits = {{ infantry = 100, mounted = 0, leaders = 50 }}
[infantry]
counters = [
  {{ id = "foot", {1}, max = 9 }},
  {{ id = "bow", type = "SK", missile = "A", size = 1, tq = 3, max = 1, cost = 20 }},
]
[mounted]
[leaders]
counters = [{{ id = "chief", role = "OC", initiative = 5, cost = 50 }}]
"""


@pytest.fixture
def armies():
    """In the worked cases, a fight in line routs a phalanx of TQ 7 0.9288 of the time, and 0.1352 of cohorts of TQ 8.

    Ann has 8 × 8 + 1 = 65 Rout Points and routs at 23. Ben has 4 × 14 + 1 = 57 and routs at 20.
    """
    for name, row, number in (
        ("Ann", 'type = "LG", tq = 8, size = 4, missile = "J", cost = 10', 8),
        ("Ben", 'type = "PH", tq = 7, size = 10, hexes = 2, cost = 20', 4),
    ):
        write(f"{name}-list.toml", LIST.format(name, row))
        write(f"{name}.toml", f'nation = "{name}-list.toml"\ninfantry = ["{number} foot", "bow"]\nleaders = ["chief"]')


def edge(ann_routs_at, ben_routs_at):
    """Each of his phalanxes meets 8 cohorts of one hex, and each of her cohorts 4 phalanxes of two."""
    return (0.9288 * 56 * 8 / ben_routs_at) / (0.1352 * 64 * 4 * 2 / ann_routs_at)


def test_the_edge_and_what_it_leaves_out(run, armies):
    found = run("match Ann.toml Ben.toml --json").json
    assert found["edge"] == pytest.approx(edge(23, 20), rel=0.001)
    assert run("match Ben.toml Ann.toml --json").json["edge"] == pytest.approx(1 / found["edge"])
    assert [[side[key] for key in ("missiles", "frontage", "commander_initiative")] for side in found["sides"]] == [
        [9, 9, 5],
        [1, 9, 5],
    ]
    sheet = run("match Ann.toml Ben.toml").out
    assert "it favours chief (Ann)" in sheet
    assert CAVEAT in sheet
    assert re.search(r"8 × foot \(LG 4/8 J\) +93", sheet)
    assert "chance of winning" not in sheet


def test_a_mirror_match_is_even(run, armies):
    found = run("match Ben.toml Ben.toml --json").json
    assert (found["edge"], found["suggested_handicap"]) == (1, None)
    assert "looks like an even fight" in found["verdict"]


def test_a_handicap_is_suggested_up_to_15_and_never_applied_unasked(run, armies):
    found = run("match Ann.toml Ben.toml --json").json
    assert (found["suggested_handicap"], found["sides"][1]["routs_at"]) == ({"side": "b", "points": 15}, 20)
    assert "closes less than half the gap" in run("match Ann.toml Ben.toml").out
    found = run("match Ann.toml Ben.toml --handicap-b 15 --json").json
    assert (found["sides"][1]["routs_at"], found["edge"]) == (29, pytest.approx(edge(23, 29), rel=0.001))  # 57 × 50%


def test_the_suggested_handicap_closes_half_the_gap(run):
    run("build late-mac --seed 3 -o a.toml")
    run("build indian --seed 3 -o b.toml")
    found = run("match a.toml b.toml --json").json
    side, points = found["suggested_handicap"].values()
    halfway = (1 + found["edge"]) / 2
    misses = [
        abs(run(f"match a.toml b.toml --handicap-{side} {points + n} --json").json["edge"] - halfway)
        for n in (-1, 0, 1)
    ]
    assert min(misses) == misses[1]


def test_every_sheet_and_tracker_follows_a_handicap(run, armies):
    run("match Ann.toml Ben.toml --handicap-b 15 -o match.html")
    run("export Ben.toml --handicap 15 -o ben.html -o ben.txt -o ben.csv")
    for page in ("match.html", "ben.html"):
        assert tracked(read(page))["sides"][-1]["routs_at"] == 29
    assert "ratio 35% + a handicap of 15% for this game" in " ".join(read("ben.txt").split())
    assert re.search(r"Routs at,+29", read("ben.csv"))
    assert run("losses Ben.toml 2 foot --handicap 15 --json").json["left"] == 1
    assert run("losses Ben.toml 2 foot --json").json["routed"]


def test_no_edge_without_a_rout_level(run, armies):
    run("new greek empty.toml")
    assert run("match Ann.toml empty.toml --json", code=1).json["edge"] is None
    assert "gives no edge" in run("match Ann.toml empty.toml", code=1).out


@pytest.mark.slow
def test_the_shipped_figures_are_current():
    """`make figures` mends it."""
    assert read(ROOT / "gboh" / "data" / "figures.json") == shipped_figures.afresh()


def test_the_chart_is_the_edge_of_legal_typical_armies(run):
    for rules in ("1996", "evening"):
        found = run(f"compare caesar greek --rules {rules} --json").json
        for one in found:
            lines = (f"{key} = {ids}" for key, ids in one["typical"]["army"].items())
            write(f"{one['id']}.toml", "\n".join([f"nation = '{one['id']}'", *lines]))
            assert one["typical"]["rout"]["ratio"] == 35
        edge = run(f"match caesar-roman.toml greek.toml --rules {rules} --json").json["edge"]
        assert (found[0]["edges"]["greek"], found[1]["edges"]["caesar-roman"]) == pytest.approx(
            (edge, 1 / edge), abs=1e-5
        )
    for one in run("compare --json").json:
        assert {id_ for id_, edge in one["edges"].items() if 1 / 1.205 < edge < 1.205} == set(one["fair_opponents"])
    assert CAVEAT in run("compare").out


def test_the_audit_fits_a_line_and_the_manual_names_its_ends(run):
    found = run("audit --json").json
    horse = [one for one in found if one["category"] == "mounted"]
    slope, start = statistics.linear_regression([one["record"] for one in horse], [one["cost"] for one in horse])
    assert [one["going_price"] for one in horse] == pytest.approx(
        [start + slope * one["record"] for one in horse], abs=0.06
    )
    manual = read(ROOT / "docs" / "prices.md")
    for one in found[:3] + found[-3:]:
        assert f"`{one['id']}` | {round(100 * one['record'])} | {one['cost']} | {round(one['going_price'])} |" in manual


def test_building_against_an_enemy_and_playing_him_with_a_handicap():
    tab = Tab().go("/").follow("Persian").press(None, "start gaugamela")
    tab.press(tab.answer.address.replace("/army", "/enemy"), "typical eumenid")
    assert "it favours his army" in tab.text
    assert CAVEAT in tab.text
    assert "Against Typical Eumenid" in tab.press(None, "clear").press(None, "undo").text
    assert "Typical" not in "".join(tab.stored.values())
    tab.press(tab.answer.address.replace("/army", "/match"))
    first, second = re.findall(r'<option value="([^"]+)" selected', tab.answer.html)
    assert "handicap of 15 on the ratio" not in tab.press("/match", a1=first, b1=second).refresh().text
    routs_at = re.search(r"would rout at (\d+)", tab.text)[1]
    match = tab.press(None, "suggested").answer.address
    assert f"ROUTS AT {routs_at}" in tab.follow("Roster of Darius").text
    roster = tab.press(tab.answer.address.replace("/roster", "/download/html")).download.data.decode()
    for page in (roster, tab.press(match.replace("/match", "/play"), "start").answer.html):
        assert tracked(page)["sides"][0]["routs_at"] == int(routs_at)
    assert "In play: Darius" in tab.go("/odds").text


def test_the_odds_page():
    tab = Tab().go("/odds?attacker_army=persian&attacker=kinsmen&defender_army=indian&defender=indian-elephant")
    assert "cannot attack" in tab.text
    assert "attacker superior" in tab.press(None, "swap").text
    assert "so it can stand with 0 to" in tab.press(None, "set", defender_hits="9").text
    assert CAVEAT in tab.go("/compare").text
    assert "The worst buys" in tab.go("/audit").text
