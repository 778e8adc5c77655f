"""A club's own game in a real browser: typing, two tabs, files, and a pack's link."""

import pytest
from browsing import button, click, downloaded, nav, press, settle, unfolded, visit
from own_nations import SELEUCIDS
from playwright.sync_api import expect

from gboh.web.club.lists import ENCODINGS

pytestmark = pytest.mark.engine("shared")


def box(page, name):
    return page.locator(f'[name="{name}"]')


def test_a_correction_is_typed_shared_and_accepted(page, new_browser, site):
    click(nav(visit(page, site), "Club"), "a[href$='/lists']")
    click(page, "a[href$='id=caesar-roman']")
    box(page, "  author").fill("Ann")
    tq, row = box(page, "infantry veteran-cohort tq"), page.locator("#row-veteran-cohort")
    tq.fill("6")
    expect(row.locator(".price")).to_have_text("41")  # (6 × 4 + 4 + 2) × 1.35
    expect(tq).to_be_focused()
    expect(box(page, "infantry veteran-cohort estimated")).not_to_be_checked()
    tq.fill("six")
    expect(row).to_contain_text("Not saved")
    box(page, "infantry recruit-cohort size").fill("4")
    expect(page.locator("#row-recruit-cohort .price")).to_have_text("35")
    expect(tq).to_have_value("six")
    press(page, "undo")
    expect(tq).to_have_value("6")
    expect(box(page, "infantry recruit-cohort size")).to_have_value("5")

    page.reload()
    expect(page.locator("h1")).to_have_text("Caesar's Romans (corrected by Ann)")
    link = click(nav(page, "Club"), "a[href$='/pack']").input_value("#link")
    friend = visit(new_browser(), link)
    assert friend.evaluate("localStorage.length") == 0
    press(friend, "accept")
    visit(friend, site)
    friend.reload()
    expect(friend.locator("main")).to_contain_text("Caesar's Romans (corrected by Ann)")


def test_two_tabs_follow_each_other_and_a_link_saves_what_was_typed(page, site):
    visit(page, f"{site}#/rules")
    other = visit(page.context.new_page(), f"{site}#/rules")
    box(page, "points").fill("1,500")
    expect(box(other, "points")).to_have_value("1500")
    box(other, "elite").check()
    expect(box(page, "elite")).to_be_checked()
    box(page, "price_changes.cavalry").fill("-10")
    button(page, "See prices and nations")
    for change in ("Points for every army: 1,500", "Elite Initiative is allowed", "cavalry 10% cheaper"):
        expect(page.locator("main")).to_contain_text(change)


def test_a_workbook_is_read_in_the_browser(page, site):
    book = downloaded(visit(page, f"{site}#/list?id=greek"), "[value='download xlsx']")
    unfolded(button(page, "Lists"), "#import [type=file]").set_input_files(book)
    box(page, "author").fill("Ben")
    unfolded(page, "[name=corrects]").select_option("greek")
    press(page, "import")
    expect(page.locator("h1")).to_have_text("Greek city-states (corrected by Ben)")
    expect(page.locator("#lint")).not_to_contain_text("What differs")


def test_enter_sets_the_size_and_stand_ins_are_true_to_size(page, site):
    unfolded(click(visit(page, site), "a[href*='nation=caesar']"), "[name=size]").fill("1000")
    box(page, "size").press("Enter")
    press(settle(page), "start pharsalus")
    expect(page.locator("#verdict")).to_contain_text("✓ Legal")
    expect(page.locator("#verdict")).to_contain_text("of 1,000")
    button(page, "Stand-in counters").select_option("[name=every]", "1")
    counter = button(page, "Show").locator(".stand-ins svg").first
    assert round(counter.bounding_box()["height"]) == 48  # half an inch


def import_sheet(page, site, name, saved_in, chosen=""):
    data = f"Name;Type;Size;TQ;Count\r\n{name};HI;5;6;9\r\n".encode(saved_in)
    visit(page, f"{site}#/lists")
    unfolded(page, "[name=file]").set_input_files({"name": "Celts.csv", "mimeType": "text/csv", "buffer": data})
    if chosen:
        page.get_by_text("If accents come out wrong").click()
        box(page, "encoding").select_option(chosen)
    if press(page, "import").locator("[value=replace]").count():
        press(page, "replace")


@pytest.mark.engine("own")
def test_accents_are_shown_as_read_and_their_encoding_can_be_chosen(page, site):
    import_sheet(page, site, "Vélites", "cp1252")
    expect(page.get_by_text('read as cp1252, which gives "Vélites"')).to_be_visible()
    import_sheet(page, site, "Vélites", "mac-roman")
    expect(page.get_by_text('read as cp1252, which gives "VŽlites"')).to_be_visible()
    for encoding in ENCODINGS:
        name = {"cp1250": "Łucznicy", "cp1251": "Гоплиты", "cp1253": "Πελτασταί"}.get(encoding, "Vélites")
        import_sheet(page, site, name, encoding, chosen=encoding)
        expect(page.locator(f'input[value="{name}"]')).to_have_count(1)
    expect(visit(page, f"{site}#/lists").locator("[id^=list-celts]")).to_have_count(1)


def test_the_seleucids_are_typed_in_on_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    click(nav(visit(page, site), "Club"), "a[href$='/lists']")
    box(page, "name").fill("Seleucids")
    press(page, "new")
    for number, (category, row) in enumerate(SELEUCIDS, 1):
        for key, text in row.items():
            one = box(page, f"new_{category}_{key}")
            one.select_option(text) if key in ("type", "role", "missile") else one.fill(text)
        press(page, f"add {category}")
        expect(page.locator("tbody[id^=row-]")).to_have_count(number)
        expect(box(page, f"new_{category}_name")).to_have_value("")
    page.get_by_label("TQ of Phalanx").fill("77")
    expect(page.locator("tbody[id^=row-phalanx]")).to_contain_text("unusual")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    press(page, "undo")
    for row in page.locator("tbody[id^=row-]").all():
        name, cross = (row.locator(part).bounding_box() for part in (".name input", "button"))
        assert abs(name["y"] - cross["y"]) < 4
    click(page, "a[href$='/lists']")
    remove, edit = (page.locator(f"[id^=list-seleucids] {part}").bounding_box() for part in ("button", ".button"))
    assert remove["y"] == edit["y"]
    click(page, "[id^=list-seleucids] .button")
    press(button(page, "Build an army"), "finish")
    expect(page.locator("#verdict")).to_contain_text("✓ Legal")
    expect(page.locator("#verdict")).to_contain_text("of 2,350")
