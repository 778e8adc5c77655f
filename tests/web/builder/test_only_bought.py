"""The builder with only the rows of which he has some."""

import re

import pytest
from browsing import settle, visit
from playwright.sync_api import expect
from tabs import Tab

pytestmark = pytest.mark.engine("shared")

ARMY = "nation=early-macedonian&infantry=2*macedon-ph+hypaspist&mounted=companion&leaders=philip"
BOUGHT = {"macedon-ph": 2, "hypaspist": 1, "companion": 1, "philip": 1}


def rows(tab):
    """The count in each row on show."""
    found = re.findall(r'value="remove ([\w-]+)"[^>]*>−</button><b>(\d*)</b>', tab.answer.html)
    return {id_: int(count or 0) for id_, count in found}


def only_bought():
    return Tab().go(f"/army?{ARMY}").click("show bought")


def test_it_has_his_rows_of_all_three_categories_and_saves_nothing():
    tab = only_bought()
    assert (rows(tab), tab.stored) == (BOUGHT, {})
    assert re.search(r"Macedonian phalanx [^+]* − 2 \+", tab.text)
    assert "thessalian" in rows(tab.click("show all"))


def test_it_lasts_through_picks_a_refusal_a_name_and_a_reload():
    tab = only_bought().click("buy companion$").click("buy philip").type({"name": "Anvil"}).reload()
    assert rows(tab) == BOUGHT | {"companion": 2}
    assert "only" not in "".join(tab.stored.values())
    assert all(rows(tab.click("finish")).values())


def test_back_returns_to_all_rows():
    assert "thessalian" in rows(only_bought().back())


def test_a_row_that_falls_to_none_stays_until_he_leaves():
    tab = only_bought().click("remove hypaspist").refresh().click("remove companion$")
    assert rows(tab) == BOUGHT | {"hypaspist": 0, "companion": 0}
    assert rows(tab.click("buy hypaspist")) == BOUGHT | {"companion": 0}
    assert "companion" not in rows(tab.click("show all").click("show bought"))


def test_an_empty_army_shows_all_rows():
    assert not Tab().go("/army?nation=early-macedonian&only=bought").buttons("show")
    tab = only_bought().click("clear").click("buy companion$")
    assert "thessalian" in rows(tab)
    assert rows(tab.click("show bought").click("remove companion$")) == {"companion": 0}


def test_a_total_leads_to_all_rows_of_its_category():
    page = only_bought().click("show mounted").answer.html
    assert ('value="mounted" checked' in page, "buy thessalian" in page) == (True, True)


def test_on_a_phone_the_drawn_army_leads_there_and_a_row_stays_under_his_finger(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, f"{site}#/army?{ARMY}").click("#muster")
    expect(page.locator("#spoken")).to_contain_text("Only what you have bought.")
    expect(page.get_by_role("button", name="Show all rows", exact=True).first).to_be_focused()
    expect(page.locator(".rows li:visible")).to_have_count(len(BOUGHT))
    place = page.locator("[value='remove macedon-ph']").bounding_box()
    for _ in range(3):
        page.mouse.click(place["x"] + 20, place["y"] + 20)
        settle(page)
    assert page.locator(".rows li > b").all_inner_texts() == ["", "1", "1", "1"]
    page.click("#tab-leaders")
    expect(settle(page).locator(".panel:visible")).to_have_id("leaders")
