"""A pick goes on from the army of the last page. Nothing that a player sees may depend on that."""

import random

import pytest
from tabs import Tab

from gboh.web.builder import page

CARTHAGE = "/army?nation=carthaginian"
STARTS = {
    "the standard game": lambda tab: tab.go(CARTHAGE),
    "house rules": lambda tab: tab.go("/club").click("format elite").go("/").follow("Carthaginian"),
    "another's rules": lambda tab: tab.go("/club").click("format elite").go(CARTHAGE),
    "a collection": lambda tab: tab.go("/collection").type({"battle Zama": "1"}).go(CARTHAGE),
    "a correction": lambda tab: tab.go(CARTHAGE).press(None, "correct celt-mi", {"says celt-mi tq": "6"}),
    "a lost counter": lambda tab: tab.go(f"{CARTHAGE}&infantry=camel&was.camel=Camel"),
}


@pytest.mark.parametrize("start", STARTS)
def test_the_page_after_a_pick_is_the_page_of_its_link(monkeypatch, start):
    tab, dice = STARTS[start](Tab()), random.Random(1)
    for _ in range(6):
        tab.click_any(dice, "buy |remove ")
        remembered = tab.refresh().answer
        monkeypatch.setattr(page, "_last_shown", None)
        assert (tab.refresh().answer.html, tab.answer.address) == (remembered.html, remembered.address)


def test_a_pick_does_not_open_its_link_again(monkeypatch):
    tab = Tab().go(CARTHAGE).click("buy celt-mi$")
    monkeypatch.delattr(page, "army_in")
    assert "infantry=2%2Acelt-mi" in tab.click("buy celt-mi$").answer.address


def test_a_pick_knows_of_rules_that_another_tab_has_changed():
    tab = Tab().go(CARTHAGE).click("buy celt-mi$")
    Tab(tab.stored).go("/club").click("format elite")
    assert "Judge it by my rules and list" in tab.click("buy celt-mi$").text


def test_a_pick_is_made_in_its_own_tabs_army():
    first, second = Tab().go(CARTHAGE).click("buy celt-mi$"), Tab().go(CARTHAGE).click("buy bruttian$")
    assert "infantry=2%2Acelt-mi&" in first.click("buy celt-mi$").answer.address
    assert "infantry=2%2Abruttian&" in second.click("buy bruttian$").answer.address


def test_a_step_of_the_history_opens_with_keys_that_an_earlier_release_left_in_it():
    tab = Tab().go(CARTHAGE).click("buy celt-mi$")
    tab.history[-1] = tab.answer.address, tab.tab | {"waiting": [{"text": "", "source": "Mail"}]}
    assert "· saved" in tab.reload().text
