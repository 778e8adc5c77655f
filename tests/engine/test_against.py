"""The best army that gboh finds against one enemy."""

import re

import pytest
from helpers import write
from tabs import Tab

import gboh
from gboh.armies.building import Request, better_against
from gboh.disk.workspace import Workspace
from gboh.search.clock import Clock
from gboh.sheets.table.game import Side
from gboh.sheets.table.match_up import MatchUp

LIST = """
name = "Own"
limits = { infantry = 100, mounted = 0, leaders = 50 }
[infantry]
counters = [
  { id = "cohort", type = "LG", tq = 8, size = 4, missile = "J", cost = 25, max = 4 },
  { id = "levy", type = "LI", tq = 8, size = 4, cost = 25, max = 4 },
]
[mounted]
[leaders]
counters = [{ id = "chief", role = "OC", initiative = 5, cost = 50 }]
"""


def edge(army, enemy):
    return MatchUp((Side("", [gboh.check(army)]), Side("", [gboh.check(enemy)]))).edge


def better(army, enemy, **wishes):
    return better_against(army, gboh.check(enemy), Request(**wishes), Workspace().current_setup(), Clock())


def facing(nation, start, enemy):
    tab = Tab().go("/").follow(nation).press(None, f"start {start}")
    return tab.press(tab.answer.address.replace("/army", "/enemy"), f"typical {enemy}")


def test_of_two_counters_at_one_price_it_takes_the_one_that_fights_better():
    write("own.toml", LIST)
    write("levies.toml", 'nation = "own.toml"\ninfantry = ["4 levy"]\nleaders = ["chief"]')
    enemy = gboh.build("caesar-roman", seed=1)
    best = better(gboh.load_army("levies.toml"), enemy)
    assert set(best.infantry) == {"cohort"}
    assert better(best, enemy) is None


@pytest.mark.parametrize(("nation", "his"), [("carthaginian", "scipio-roman"), ("persian", "early-macedonian")])
def test_it_is_legal_and_beats_random_armies_and_the_highest_rout_level(run, nation, his):
    enemy, others = gboh.build(his, seed=1), [gboh.build(nation, seed=seed) for seed in range(6)]
    best = better(others[0], enemy)
    run(f"build {nation} --maximize rout-level -o highest.toml")
    others.append(gboh.load_army("highest.toml"))
    assert gboh.check(best).legal
    assert edge(best, enemy) >= max(edge(other, enemy) for other in others)


def test_it_follows_his_wishes():
    enemy = gboh.build("scipio-roman", seed=1)
    best = better(gboh.build("carthaginian", seed=1), enemy, exclude=["african-elephant"], ratio=35)
    assert "african-elephant" not in best.mounted and gboh.check(best).rout.ratio == 35


def test_the_builder_offers_it_without_calling_it_proven_and_undo_takes_it_back():
    assert not Tab().go("/").follow("Persian").buttons("against")
    tab = facing("Persian", "gaugamela", "eumenid")
    before = re.search(r"The edge is (\S+)", tab.text)[1]
    assert "There may be a better one." in tab.click("against").text
    assert "proven" not in tab.text and re.search(r"The edge is (\S+)", tab.text)[1] != before
    assert "so it stays" in tab.click("against").text
    assert f"The edge is {before}" in tab.press(None, "undo").text
