"""Whatever a corrected bid has caused names that bid.

The drill army has 64 Rout Points. They count 35% without a bid, so it routs at 23; and 30% with one of 60, so at 20.
"""

import html
import tomllib
from pathlib import Path

import pytest
from event_desk import begun, send, through, waiting
from event_folders import auctioned, everything_in, table, words
from helpers import read, write_army
from tabs import Tab, text_of, tracked

from gboh.event.messages import SentResult, report_code
from gboh.in_force.fingerprints import digest
from gboh.rules.rout import Rout

pytestmark = pytest.mark.usefixtures("drill")
RATIOS = {0: 35, 60: 30}


def played_before_the_correction(run, old, new, handicap=0):
    """Gives a result in which Ann has lost 21 and Ben 18, and which she sends as a draw on time unless she routed."""
    auctioned(run, Ann=old, Ben=0)
    run("event enter cup Ann.toml Ben.toml")
    run("event pair cup --sheets")
    run(f"event give cup Ann of-ann --bid {new}")
    levels = {"Ann": Rout(64, RATIOS[old] + handicap), "Ben": Rout(64, 35)}
    return report_code(SentResult(digest(["cup", 1]), 1, {"Ann": 21, "Ben": 18}, True, "", levels))


def game():
    return tomllib.loads(read("cup/event.toml"))["rounds"][0]["games"][0]


@pytest.mark.parametrize(
    ("old", "new", "levels", "shown", "margin"),
    [(0, 60, (23, 20), "no bid", 91.3), (60, 0, (20, 23), "a bid of 60", 100)],
)
def test_a_game_counts_with_the_bid_that_it_was_played_with(run, old, new, levels, shown, margin):
    sent = played_before_the_correction(run, old, new)
    refusal = words(run("event result cup", sent, code=2).err)
    assert "Ann played to rout at {}, but the event has {}.".format(*levels) in refusal
    assert f"His bid was corrected from {old} to {new}." in refusal
    run("event result cup --levels played", sent)
    assert ("handicaps" in game(), table(run, "margin")["Ben"]) == (False, margin)
    assert "is in already" in run("event result cup", sent).out
    run("event rename cup Ann Zoe")
    assert f"Zoe (played with {shown}), routs at {levels[0]}" in words(run("event round cup").out)
    assert "ratio +" not in run("event standings cup").out
    sheet = everything_in("cup/round-1")
    assert (f"Zoe ROUTS AT {levels[0]}" in text_of(sheet), "bid of 60" in sheet) == (True, old == 60)
    assert ("a handicap" in sheet, '<p class="bad">' in sheet) == (False, False)
    run("event clear cup Zoe")
    assert f"Zoe, routs at {levels[1]}" in words(run("event round cup").out)


def test_a_handicap_on_top_of_a_former_bid_is_still_a_handicap(run):
    run("event result cup --levels played", played_before_the_correction(run, 0, 60, handicap=2))
    assert "Ann (ratio +2, played with no bid), routs at 24" in words(run("event round cup").out)


def test_the_app_names_the_bid_and_shows_no_handicap(run):
    sent = played_before_the_correction(run, 0, 60)
    run("event save cup cup.zip")
    desk = Tab().press("/events", "open", file=("cup.zip", Path("cup.zip").read_bytes())).click("receive", text=sent)
    assert "His bid was corrected from 0 to 60." in desk.text
    send(desk, "ruling-played", waiting(desk))
    assert ("Ann (played with no bid)" in desk.text, "ratio +" in desk.text) == (True, False)
    play = through(desk.follow("Links for Play").box("game-1")).click("start")
    assert [side["routs_at"] for side in tracked(play.answer.html)["sides"]] == [23, 23]


@pytest.mark.parametrize(("old", "new"), [(100, 0), (10, 100)])
def test_an_army_that_was_built_for_the_old_bid_is_refused_with_both_bids(old, new):
    desk = begun("").click("auction", nation="persian", names=f"Ann {old}")
    ann = through(desk.box("link")).click("build persian Ann").press(None, "finish")
    sent = ann.press(ann.answer.address.replace("/army", "/share")).box("code")
    desk.click("receive", text=sent).click("give Ann", nation="persian", bid=str(new))
    assert (
        f"Ann's army is taken out, since it is no longer legal with {'a bid of 100' if new else 'no bid'}." in desk.text
    )
    both = f"It was built for a bid of {old}, but Ann's bid is {new}."
    assert both in desk.click("receive", text=sent).text
    assert both in html.unescape(desk.answer.html.partition("To send back")[2])


def test_an_army_that_is_still_legal_is_entered_with_both_bids(run):
    auctioned(run, Ann=60, Ben=0)
    write_army("Ann.toml", nation="of-ann.toml", player="Ann")
    run("export Ann.toml --rules cup/players/ann-rules.toml -o built.toml")
    run("event give cup Ann of-ann --bid 0")
    assert words(run("event enter cup built.toml Ben.toml").err) == (
        "Ann built this army for a bid of 60, but his bid is 0. It routs at 23 in this event, but at 20 on his own "
        "roster. Tell him, since the event's figure counts."
    )
    run("event pair cup")
    assert "no longer be legal with a bid of 100." in words(run("event give cup Ann of-ann --bid 100", code=2).err)
