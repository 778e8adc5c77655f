"""Telling two copies of an event apart, renaming an event, and opening an entered army."""

import html
import re
from pathlib import Path

import pytest
from event_desk import begun, code, send, through
from event_folders import files, start, table, words
from helpers import TESTS, read
from tabs import Tab


def cards(tab):
    """What the list of events says of each, by its title."""
    found = re.findall(r"(?s)<h2>([^<]+)</h2>(.*?)</section>", tab.go("/events").answer.html)
    return {html.unescape(title): words(html.unescape(re.sub("<[^>]+>", " ", rest))) for title, rest in found}


def test_two_copies_say_how_they_differ_until_one_is_renamed():
    desk = begun("Ann Ben").click("pair")
    first, second = re.search(r"Table 1: (\w+) v (\w+)", desk.text).groups()
    copy = send(desk, "game-1-1", "result", ending="concede 0").press(None, "save").download
    assert list(cards(Tab(desk.stored))) == ["Cup"]
    send(desk, "game-1-1", "result", ending="concede 1").press("/events", "open", file=copy)
    title, shown = desk.answer.title, cards(Tab(desk.stored))
    (other,) = shown.keys() - {title}
    assert {title, other} == {"Cup (A)", "Cup (B)"}
    assert f"Only here: Round 1, {first} v {second}: {second} wins by concession." in shown[title]
    assert f"Only here: Round 1, {first} v {second}: {first} wins by concession." in shown[other]
    assert "Cup is now called Old cup." in desk.click("name", name="Old cup").text
    assert cards(Tab(desk.stored)).keys() == {"Cup", "Old cup"}
    assert "A name needs" in desk.click("name", name=" ").problem
    assert desk.click("undo").answer.title == title


def test_an_earlier_copy_says_what_it_lacks():
    desk = begun("Ann")
    backup = desk.press(None, "save").press("/armies", "backup").download
    desk.go("/events").follow("Open").click("receive", text=" ".join(map(code, ["Ben", "Cat", "Dan", "Eve"])))
    earlier, later = sorted(cards(desk.press("/armies", "restore", file=backup)).values())
    assert re.search(r"Not here: Ben has entered Greek city-states, routing at \d+\. Cat .* And 2 more\.", earlier)
    assert ("Only here: Ben has entered" in later, "Not here" in later) == (True, False)


def test_a_result_from_a_link_with_the_old_name_still_finds_its_event():
    desk = begun("Ann Ben").click("pair")
    link = Tab(desk.stored).go(desk.answer.address).follow("Links for Play").box("game-1")
    sent = through(link).click("start").go("/result?ending=1").box("result")
    desk.click("name", name="Spring Cup").click("name", name="Summer Cup")
    assert "wins by concession" in Tab(desk.stored).press("/open", code=sent).text


def test_an_event_of_the_first_release_takes_its_results_under_a_new_name(run):
    run("event open", TESTS / "saved/format-1/cup/cup.zip", "cup")
    assert run("event rename cup --name", "Spring Cup").out == "Cup is now called Spring Cup.\n"
    before = table(run)
    run("event result cup", read(TESTS / "saved/format-1/cup/result.txt"))
    assert (table(run) != before, "Spring Cup: standings" in run("event standings cup").out) == (True, True)


@pytest.mark.usefixtures("drill")
@pytest.mark.parametrize("more", ["", "Ann", "Ann --name Zoe", "Ann Zoe --name Cup"])
def test_a_terminal_renames_either_a_player_or_the_event(run, more):
    start(run)
    before = files()
    assert "a player's OLD and NEW name, or --name" in words(run(f"event rename cup {more}", code=2).err)
    assert files() == before


def test_the_sheets_of_a_renamed_event_have_its_new_name(run):
    run("event new cup")
    for player in ("Ann", "Ben"):
        run(f"event enter cup {code(player)}")
    run("event pair cup --sheets")
    assert "Wrote 1 match sheet again" in run("event rename cup --name Summer").out
    assert "<h1>Summer, round 1, table 1" in next(Path("cup/round-1").iterdir()).read_text(encoding="utf-8")


def test_an_entered_army_opens_as_the_event_judges_it_and_changes_nothing():
    desk = begun("", format="evening").click("auction", nation="persian", names="Anne 60")
    anne = through(desk.box("link")).click("build persian Anne").press(None, "finish")
    sent = anne.press(anne.answer.address.replace("/army", "/share")).box("code")
    routs_at = re.search(r"routs at (\d+)", desk.click("receive", text=sent).text)[1]
    before = dict(desk.click("rename Anne", name="Ann & Zoë").stored)
    desk.follow("Open his army")
    for shown in ("LEGAL", "of 1,340", f"ROUTS AT {routs_at}", "Player: Ann & Zoë"):
        assert shown in desk.text.replace("\xa0", " ")
    assert (desk.stored, desk.answer.address[:8]) == (before, "/roster?")
    assert "Players: 1" in desk.back().text
