"""A Roman buys a whole legion with one tap. The figures are those of the lists."""

import pytest
from browsing import click, settle, visit
from builder_pages import words
from helpers import server
from playwright.sync_api import expect
from tabs import Tab

pytestmark = pytest.mark.engine("shared")

SCIPIO = "/army?nation=scipio-roman"


def test_one_tap_buys_a_legion_and_one_undo_takes_it_back():
    tab = Tab().go(SCIPIO)
    assert "Legion I with its ala 1,099 pts for 28 counters" in tab.text
    assert "Infantry 1,099 / 1,100" in tab.click("legion legion-i$").text
    assert "· saved" in tab.text
    assert "Infantry 0 / 1,100" in tab.click("undo").text


def test_only_the_legions_that_fit_are_offered():
    tab = Tab().go(SCIPIO).click("buy hastati-i$").click("buy hastati-i$")
    assert tab.buttons("legion") == ["legion legion-i"]  # Legion X would make it 90 + 1,040, and the most is 1,125.
    assert "1,009 pts for 26 more counters" in tab.text
    assert "whole legion" not in tab.click("legion").text
    assert "whole legion" not in Tab().go("/army?nation=carthaginian").text


def test_a_legion_that_he_does_not_own_is_not_offered():
    text = words(server({"hastati-i": 1}), "nation=scipio-roman")
    assert ("Legion I with its ala" in text, "Legion X with its ala" in text) == (False, True)


@pytest.mark.parametrize(
    ("legion", "why"), [("legion-i", "no more of that legion"), ("legion-x", "2,139, and 1,125 is the most allowed")]
)
def test_a_second_tap_that_comes_too_late_buys_nothing(legion, why):
    tab = Tab().go(SCIPIO).click("legion legion-i$").press(None, f"legion {legion}")
    assert (why in tab.text, "Infantry 1,099 / 1,100" in tab.text) == (True, True)


@pytest.mark.parametrize("nation", ["scipio-roman", "republican-roman", "caesar-roman", "pompeian"])
def test_the_legions_lie_just_below_a_phones_first_screen(page, site, nation):
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, f"{site}#/army?nation={nation}")
    assert page.locator("#dock").bounding_box()["y"] < page.locator("#legions").bounding_box()["y"] < 2 * 640


def test_a_double_tap_buys_the_legion_and_nothing_else(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    click(visit(page, site), "a[href*='nation=caesar-roman']")
    page.click("[value='legion tenth-legion']")
    expect(settle(page).locator("#muster svg")).to_be_in_viewport(ratio=1)
    place = page.locator("[value='buy veteran-cohort']").bounding_box()
    page.mouse.move(place["x"] + 20, place["y"] + 20)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(settle(page).locator("#tab-infantry b")).to_have_text("510")
