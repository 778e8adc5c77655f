"""Every slip of an organiser has a remedy, and he is told what a change has outdated."""

import pytest
from helpers import write
from test_events import start

pytestmark = pytest.mark.usefixtures("drill")


def words(text):
    return " ".join(text.split())


def test_an_army_built_without_its_bid_is_entered_with_both_figures(run):
    """Its 64 Rout Points count 35% as built. With 60 less to spend, it has overspent, and they count 30%."""
    start(run, "")
    run("event auction cup drill Ann=60")
    run("export army.toml -o built.toml")
    said = words(run("event enter cup built.toml --player Ann").err)
    assert "without his bid of 60. It routs at 20 in this event, but at 23 on his own roster." in said
    assert "other rules" not in said


def test_an_army_of_other_rules_is_entered_with_both_figures(run):
    write("mine.toml", "rout.ratio = 40")
    run("export army.toml --rules mine.toml -o built.toml")
    start(run, "")
    said = words(run("event enter cup built.toml --player Ann").err)
    assert "Ann's army routs at 23 in this event, but at 26 on his own roster." in said
    run("export army.toml -o plain.toml")
    assert run("event enter cup plain.toml --player Ben").err == ""
