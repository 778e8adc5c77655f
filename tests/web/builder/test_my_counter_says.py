"""Correcting a row from the builder.

By the formula, medium infantry costs (4 × TQ + size) × 1.1, and a Subordinate Commander with no other rating
4 × Initiative + Initiative² + 19.
"""

import re
import shutil
from pathlib import Path

import pytest
from browsing import click, press, settle, visit
from event_desk import begun, through
from helpers import CASES, server
from own_nations import SELEUCIDS, typed_in
from playwright.sync_api import expect
from tabs import Tab, with_room

pytestmark = pytest.mark.engine("shared")

CARTHAGE = "/army?nation=carthaginian"
CELTS = f"{CARTHAGE}&infantry=2*celt-mi"


def says(tab, row, **ratings):
    boxes = {f"says {row} {key}": str(value) for key, value in ratings.items()}
    return tab.click(f"unfold {row}$").click("correct ", **boxes)


def saved(address=CELTS, tab=None):
    tab = (tab or Tab()).go(address).press(None, "rename")
    assert "· saved" in tab.text
    return tab


def entries(tab, kind):
    return {key: text for key, text in tab.stored.items() if key.startswith(f"gboh/{kind}")}


def price(tab, name):
    return int(re.search(rf"{re.escape(name)} (\d+) pts", tab.text)[1])


def in_a_new_army(tab):
    return Tab(tab.stored).go("/").follow("Carthaginian")


def spent(tab):
    return int(re.search(r"Infantry ([\d,]+) /", tab.text)[1].replace(",", ""))


def test_a_new_type_keeps_the_ma_that_the_form_shows():
    tab = says(saved(), "bruttian", type="MI")
    assert "Bruttian: type HI → MI, price" in tab.text


def test_the_form_has_that_rows_printed_ratings():
    def boxes(row):
        return dict(
            re.findall(rf'name="says {row} (\w+)" value="(\w*)"', Tab().go(CELTS).click(f"unfold {row}").answer.html)
        )

    assert boxes("mauritanian") == {"missile": "J", "size": "4", "tq": "5", "ma": "5"}
    assert list(boxes("hannibal").values()) == ["7", "7", "2", "8", "3", ""]


def test_save_corrects_his_list_and_the_same_saved_army():
    tab = saved().type({"name": "Anvil", "notes": "Hold the ford."})
    before = entries(tab, "army").keys()
    says(tab, "celt-mi", tq=6)
    assert "Celtic foot: TQ 5 → 6, price 28 → 32." in tab.text
    assert (entries(tab, "army").keys(), tab.buttons("correct")) == (before, [])
    again = Tab(tab.stored).go("/armies").follow("Anvil")
    assert (spent(again), "Hold the ford." in again.answer.html, "See 1 change" in again.text) == (64, True, False)
    assert price(in_a_new_army(tab), "Celtic foot") == 32


def test_it_stores_just_what_the_list_editor_does():
    by_the_editor = Tab().go("/list?id=carthaginian").type({"infantry celt-mi tq": "6"})
    assert by_the_editor.stored == entries(says(saved(), "celt-mi", tq=6), "list")


def test_corrections_add_up_and_undo_takes_back_each_with_its_army():
    tab = says(says(says(saved(), "celt-mi", tq=6), "celt-mi", size=4), "hanno", initiative=5)
    assert "Hanno: Initiative 4 → 5, price 51 → 64." in tab.text
    assert spent(tab.click("buy celt-mi").click("undo")) == 62
    assert price(in_a_new_army(tab), "Hanno") == 64
    assert "Your correction is undone." in tab.click("undo").text
    assert (price(tab, "Hanno*"), price(in_a_new_army(tab), "Hanno*")) == (51, 51)
    assert (spent(tab.click("undo")), spent(tab.click("undo")), entries(tab, "list")) == (64, 56, {})


def test_undo_leaves_a_list_that_he_has_changed_since():
    tab = says(saved(), "celt-mi", tq=6)
    Tab(tab.stored).go("/list?id=carthaginian").type({"infantry ligurian tq": "7"})
    assert (spent(tab.click("undo")), price(in_a_new_army(tab), "Ligurian")) == (56, 35)
    assert "is undone" not in tab.text


def test_an_estimate_that_he_confirms_is_one_no_more():
    tab = says(says(saved(), "hanno"), "mago")
    assert "Mago is no longer an estimate." in tab.text
    assert re.findall(r"(Mago|Hanno|Hamilcar)\* \d+ pts", tab.reload().text) == ["Hamilcar"]
    assert re.findall(r"(Mago|Hanno|Hamilcar)\* \d+ pts", tab.click("undo").text) == ["Mago", "Hamilcar"]
    assert "Mago*" in in_a_new_army(tab).text


def test_back_at_our_figure_it_is_our_list_again_but_an_estimate_stays_confirmed():
    tab = says(says(saved(), "celt-mi", tq=6), "celt-mi", tq=5)
    assert (entries(tab, "list"), "own%5Flist" in tab.answer.address, spent(tab)) == ({}, False, 56)
    assert "Celtic foot has those ratings already." in says(tab, "celt-mi").text
    assert not entries(tab, "list")
    assert price(says(says(tab, "hanno", initiative=5), "hanno", initiative=4), "Hanno") == 51


@pytest.mark.parametrize("bad", [{"tq": "x"}, {"tq": ""}, {"tq": 0}, {"ma": "fast"}, {"missile": "7"}, {"type": "<b>"}])
def test_a_bad_value_saves_nothing_and_the_row_says_why(bad):
    tab = saved()
    before = dict(tab.stored)
    says(tab, "celt-mi", size=4, **bad)
    assert re.search(r'class="refused" role="alert"><span>Not saved\. (TQ|MA|Missile|Type): ', tab.answer.html)
    assert (tab.stored, tab.buttons("correct")) == (before, ["correct celt-mi"])
    assert "says celt-mi size" in tab.answer.to_json()["refused"]


def test_cancel_and_back_change_nothing_and_a_link_cannot_save():
    tab = saved()
    before = dict(tab.stored)
    assert tab.click("unfold celt-mi").reload().buttons("correct")
    assert not tab.back().buttons("correct")
    assert not tab.click("unfold celt-mi").click("fold", **{"says celt-mi tq": "6"}).buttons("correct")
    assert spent(tab.go(f"{CELTS}&do=correct+celt-mi&says+celt-mi+tq=6")) == 56
    assert tab.stored == before


def test_an_army_that_the_new_price_spoils_is_shown_the_way_out():
    tab = says(saved(f"{CARTHAGE}&infantry=6*africa-ph+12*celt-mi"), "celt-mi", tq=12)
    assert spent(tab) == 6 * 55 + 12 * 58
    assert re.search(r"Cannot become legal.*price 28 → 58\..*Do that", tab.text)


@pytest.mark.parametrize(("address", "total"), [(CARTHAGE, 32), (CELTS, 96)])
def test_an_empty_or_unsaved_army_goes_on_with_the_new_price(address, total):
    tab = says(Tab().go(address), "celt-mi", tq=6).click("buy celt-mi")
    assert (spent(tab), len(entries(tab, "army"))) == (total, 1)


def test_he_stays_among_the_rows_that_he_has_bought():
    assert says(saved().click("show bought"), "celt-mi", tq=6).buttons("buy") == ["buy celt-mi"]


def test_his_other_armies_stay_as_built():
    other = saved(f"{CARTHAGE}&infantry=celt-mi")
    before = entries(other, "army")
    says(saved(tab=Tab(other.stored)), "celt-mi", tq=6)
    assert (before.items() < other.stored.items(), spent(other.reload())) == (True, 28)


def test_an_army_keeps_its_own_rules_and_the_line_has_their_price():
    friend = Tab().go("/rules").type({"text": "[prices]\ncelt-mi = 20"}).go("/").follow("Carthaginian")
    tab = says(Tab().go(friend.click("buy celt-mi").answer.address), "celt-mi", tq=6)
    assert ("Celtic foot: TQ 5 → 6." in tab.text, spent(tab), price(in_a_new_army(tab), "Celtic foot")) == (
        True,
        20,
        32,
    )


def test_an_army_on_a_friends_list_is_moved_to_his_with_a_word_and_the_bin_keeps_it():
    tab = saved(says(saved(f"{CELTS}+ligurian"), "ligurian", tq=7).answer.address)
    assert "Save corrects your own, and moves the army to it." in tab.click("unfold celt-mi").text
    assert (spent(says(tab.back(), "celt-mi", tq=6)), "now on your list" in tab.text) == (64 + 31, True)
    restarted = Tab(dict(tab.stored)).go("/bin").click("back").go("/armies")
    links = re.findall(r'href="#(/army\?saved=[^"]+)"', restarted.answer.html)
    assert 56 + 35 in {spent(restarted.go(link)) for link in links}
    assert (spent(tab.click("undo")), entries(tab, "list")) == (56 + 35, {})


def test_his_own_nation_is_changed_and_a_friends_is_not():
    tab = typed_in(SELEUCIDS).follow("Build an army")
    row = tab.buttons("unfold")[0].split()[1]
    friend = Tab().go(tab.click(f"buy {row}").answer.address)
    assert re.search(r"TQ \d → 2, price", says(tab, row, tq=2).text)
    assert (len(entries(tab, "list")), "With your own list." in tab.text) == (1, True)
    assert "in none of your lists" in friend.click(f"unfold {row}").text
    assert (friend.buttons("correct"), friend.press(None, f"correct {row}").stored) == ([], {})


def test_an_events_army_stays_on_its_list():
    tab = through(begun().box("link"))
    tab.click("build carthaginian", player="Eve").click("buy celt-mi")
    before = dict(tab.stored)
    assert "stays on its list" in tab.click("unfold celt-mi").text
    assert not tab.buttons("correct")
    assert tab.press(None, "correct celt-mi", {"says celt-mi tq": "6"}).stored == before


def test_a_second_tab_loses_neither_its_picks_nor_its_correction():
    first = saved()
    second = Tab(first.stored).go(f"/army?saved={first.tab['id']}")
    first.click("unfold celt-mi")
    says(second.click("buy ligurian"), "ligurian", tq=7)
    first.click("correct ", **{"says celt-mi tq": "6"})
    assert ("saved as a copy" in first.text, spent(first), spent(second.reload())) == (True, 64, 56 + 35)
    assert [price(in_a_new_army(first), name) for name in ("Celtic foot", "Ligurian")] == [32, 35]


def test_storage_that_refuses_leaves_all_as_it_was():
    tab = saved(tab=with_room({}, 300))
    before = dict(tab.stored)
    assert "no room to save that" in says(tab, "celt-mi", tq=6).text
    assert (tab.stored, spent(tab), tab.buttons("correct")) == (before, 56, ["correct celt-mi"])


def test_gboh_serve_corrects_a_list_from_his_folder_in_the_browser_alone():
    Path("my-lists").mkdir()
    file = Path(shutil.copy(CASES / "drill.toml", "my-lists"))
    ask = {"nation": "drill", "infantry": "archer", "do": "correct archer", "says archer size": "2"}
    answer = (
        server().test_client().post("/ask", json={"path": "/army", "params": ask, "browser": {"acting": True}}).json
    )
    assert ("Archer: size 1 → 2" in answer["html"], "Archer*" in answer["html"]) == (True, False)
    assert {key.split("/")[1] for key in answer["writes"]} == {"list", "army", "undo"}
    assert file.read_bytes() == (CASES / "drill.toml").read_bytes()


def test_on_a_phone_he_stays_at_the_row_and_keeps_what_was_refused(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    press(click(visit(page, site), "a[href*='nation=carthaginian']"), "buy celt-mi")
    page.click("#tab-leaders")
    page.dblclick("label:text-is('Hanno*')")
    box, picture = page.get_by_label("Initiative", exact=True), page.locator("#row-hanno")
    expect(box).to_be_in_viewport(ratio=1)
    box.fill("9")
    click(page, ".says :text-is('Cancel')")
    picture.click()
    expect(box).to_have_value("4")
    box.fill("five")
    box.press("Enter")
    refusal = settle(page).locator(".refused").bounding_box()
    assert refusal["y"] + refusal["height"] < page.locator("#dock").bounding_box()["y"]
    expect(box).to_have_value("five")
    box.fill("5")
    box.press("Enter")
    expect(settle(page).locator("#spoken")).to_contain_text("Hanno: Initiative 4 → 5, price 51 → 64.")
    expect(picture).to_be_focused()
    expect(picture).to_be_in_viewport(ratio=1)
