"""Searching and sorting My armies, and its cards."""

import html
import re
from dataclasses import replace
from functools import cache

import pytest
from browsing import click, press, settle, visit, with_entries
from clubs import army_of, corrected
from playwright.sync_api import expect
from tabs import Tab
from typists import Chromium, Typist

import gboh
from gboh.documents.links import as_query, to_pairs
from gboh.documents.stored import ARMY, SavedArmy
from gboh.rules.ruleset import RULES_1996
from gboh.web import my_armies

pytestmark = pytest.mark.engine("shared")

# The latest is first.
ARMIES = [
    ("carthaginian", "Cannæ 10", "Zoë", "hannibal", "Hold the ford"),
    ("greek", "", "", "", "For the <b>cup</b> 🏆"),
    ("carthaginian", "cannae 2", "Søren", "", ""),
    ("early-macedonian", "Élan", "Ann", "alexander", "Cross the ford, then wheel"),
    ("scipio-roman", "Zama", "Michał", "", "Against Hannibal, 扎马战役"),
    ("persian", "Anvil", "Ann", "", ""),
]
nation_of = cache(gboh.load_nation)


def entries(armies=ARMIES):
    stored = {}
    for number, (nation, name, player, commander, notes) in enumerate(armies):
        army = gboh.Army(nation_of(nation), leaders=tuple(commander.split()), name=name, player=player)
        stored |= ARMY.entry(SavedArmy(as_query(to_pairs(army, RULES_1996)), notes, 1000 - number), f"a{number}")
    return stored


def many(count):
    return entries([("greek", f"Army {number}", "", "", "") for number in range(count)])


def titles(tab):
    return [html.unescape(title) for title in re.findall(r'saved=[^"]*">(.*?)</a></h2>', tab.answer.html)]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("CANNAE", ["Cannæ 10", "cannae 2"]),
        ("elan", ["Élan"]),
        ("e\u0301la", ["Élan"]),
        ("zoe", ["Cannæ 10"]),
        ("soren", ["cannae 2"]),
        ("michal", ["Zama"]),
        ("city states", ["Greek city-states"]),
        ("scipio’s", ["Zama"]),
        ("alexander", ["Élan"]),
        ("hannibal", ["Cannæ 10", "Zama"]),
        (" ford,  hannibal ", ["Cannæ 10"]),
        ("ann", ["Élan", "Anvil"]),
        ("战役", ["Zama"]),
        ("🏆", ["Greek city-states"]),
        ("nation", []),
        (".*", []),
    ],
)
def test_it_finds_each_word_in_names_and_notes_whatever_the_accents(typed, wanted):
    assert titles(Tab(entries()).go("/armies").type({"find": typed})) == wanted


@pytest.mark.parametrize(
    ("order", "wanted"),
    [
        ("changed", ["Cannæ 10", "Greek city-states", "cannae 2", "Élan", "Zama", "Anvil"]),
        ("name", ["Anvil", "cannae 2", "Cannæ 10", "Élan", "Greek city-states", "Zama"]),
        ("nation", ["Cannæ 10", "cannae 2", "Élan", "Greek city-states", "Anvil", "Zama"]),
        ("player", ["Élan", "Anvil", "Zama", "cannae 2", "Cannæ 10", "Greek city-states"]),
    ],
)
def test_it_sorts(order, wanted):
    assert titles(Tab(entries()).go("/armies").type({"sort": order})) == wanted


def test_a_few_armies_need_no_search_but_one_that_is_in_use_stays():
    few = Tab(entries(ARMIES[:5]))
    assert 'role="search"' not in few.go("/armies").answer.html
    assert 'role="search"' in few.go("/armies?find=zama").type({"find": ""}).answer.html
    assert "You have none yet" in Tab().go("/armies?find=zama").text


def test_no_match_says_so_and_offers_them_all():
    tab = Tab(entries()).go("/armies").type({"find": "<i>x", "sort": "name"})
    assert "No army has “<i>x” in its name" in tab.text
    assert titles(tab.follow("Show all"))[::5] == ["Anvil", "Zama"]


def test_the_search_outlasts_each_action_and_stores_nothing():
    tab = Tab(entries()).go("/club").go("/armies").type({"find": "can"}).type({"find": "cannae", "sort": "name"})
    assert (tab.stored, "2 of 6 armies" in tab.text) == (entries(), True)
    assert titles(tab.click("copy").click("delete")) == ["cannae 2 (copy)", "Cannæ 10"]
    assert titles(tab.click("undo").click("rename", name="Cannae 11")) == ["cannae 2 (copy)", "Cannæ 10", "Cannae 11"]
    assert len(titles(tab.follow("Cannae 11").back())) == 3
    assert tab.back().answer.address == "/club"


def test_only_the_cards_on_show_are_judged(monkeypatch):
    judged, judge = [], my_armies.judged_code
    monkeypatch.setattr(my_armies, "judged_code", lambda code, setup: judged.append(code) or judge(code, setup))
    tab = Tab(many(300)).go("/armies?sort=name&find=army")
    assert (len(judged), titles(tab)[-1]) == (12, "Army 11")
    assert len(titles(tab.follow("Show 24 more").click("delete"))) == 36
    assert titles(tab.go("/armies").type({"find": "299"})) == ["Army 299"]


def test_a_wrong_address_shows_the_usual_page():
    for query in ("sort=count", "most=-1", "most=0", "most=²", f"most={'9' * 5000}"):
        assert titles(Tab(many(13)).go(f"/armies?{query}")) == [f"Army {number}" for number in range(12)]


def test_an_army_that_cannot_be_opened_is_still_found_and_deleted():
    stored = entries() | {"gboh/army/bad": "{"} | ARMY.entry(SavedArmy("v=1&nation=atlantis&name=Lost"), "lost")
    tab = Tab(stored).go("/armies?sort=name")
    assert tab.text.count("An army that cannot be opened") == 2
    assert tab.type({"find": "lost"}).buttons("delete|copy") == ["delete lost"]


def test_an_army_is_found_by_the_list_that_it_carries():
    tab = army_of(corrected(), "Caesar").go("/club").click("standard")
    assert titles(tab.go("/armies?find=corrected+ann")) == ["Caesar's Romans (corrected by Ann)"]


def test_a_card_has_its_nations_colour_its_state_and_what_it_routs_at():
    army = replace(gboh.build("carthaginian", seed=1), name="Hammer", player="Ann")
    tab, verdict = Tab(ARMY.entry(SavedArmy(as_query(to_pairs(army, RULES_1996))), "a")).go("/armies"), gboh.check(army)
    assert f"--nation:{army.nation.look.shade}" in tab.answer.html
    figures = f"✓ Legal routs at {verdict.rout.routs_at} {verdict.total:,} points"
    assert re.search(rf"Ann · Carthaginian · \w+ {figures}", tab.text)


def test_slow_typing_loses_nothing_and_back_returns_to_the_search(page, site):
    he, cards = Typist(Chromium(with_entries(page, site, entries(), "/armies")), site), page.locator("#cards h2")
    steps = page.evaluate("history.length")
    he.into("find").slowly("the  ford")
    page.keyboard.press("Enter")
    expect(cards).to_have_text(["Cannæ 10", "Élan"])
    expect(settle(page).locator("#search input")).to_be_focused()
    assert (he.box("find"), page.evaluate("history.length")) == ("the  ford", steps)
    assert page.inner_text("#spoken") == "2 of 6 armies"
    page.select_option("#search select", "player")
    expect(cards).to_have_text(["Élan", "Cannæ 10"])

    page.locator("#cards .card").first.click(position={"x": 200, "y": 70})
    expect(page.locator("h1")).to_have_text("Élan")
    he.back("#cards")
    expect(cards).to_have_text(["Élan", "Cannæ 10"])
    assert (he.box("find"), he.box("sort")) == ("the  ford", "player")


def test_each_tab_keeps_its_own_search_and_sees_the_others_changes(page, site):
    with_entries(page, site, entries(), "/armies").fill("#search input", "cannae")
    expect(page.locator("#cards h2")).to_have_count(2)
    other = visit(page.context.new_page(), f"{site}#/armies")
    expect(press(other, "delete a0").locator("#cards h2")).to_have_count(5)
    expect(page.locator("#cards h2")).to_have_text(["cannae 2"])
    assert page.input_value("#search input") == "cannae"


def test_after_show_more_the_keyboard_is_at_the_first_new_army(page, site):
    click(with_entries(page, site, many(20), "/armies"), "text=Show 8 more")
    expect(page.locator("#cards h2")).to_have_count(20)
    expect(page.locator(":focus")).to_have_text("Army 12")


def test_a_tap_beside_an_open_menu_only_closes_it(page, site):
    with_entries(page, site, entries(), "/armies").click("#army-a0 .menu > summary")
    page.locator("#army-a1").click(position={"x": 200, "y": 70})
    assert (settle(page).inner_text("h1"), page.locator(".menu[open]").count()) == ("My armies", 0)


def test_a_copy_is_built_against_the_same_enemy():
    tab = Tab().go("/army?nation=greek").press(None, "buy sacred-band")
    tab.press(tab.answer.address.replace("/army", "/enemy"), "army", saved_army="starting scipio-roman zama")
    assert "Against Scipio Africanus at Zama" in tab.go("/armies").click("copy").follow("(copy)").text
