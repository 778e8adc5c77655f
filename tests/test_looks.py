"""The app in browsers as people set them up: with large text, and in high contrast."""

import pytest
from browsing import click, press, visit
from test_event_pages import begun, code
from test_nothing_lost import building, playing
from test_storage_in_chromium import PHONE, with_entries

pytestmark = pytest.mark.engine("shared")

UNFOLDED_WIDTH = """() => {
  document.querySelectorAll("details").forEach((it) => (it.open = true));
  return document.documentElement.scrollWidth;
}"""


def addresses(event):
    army = "nation=republican-roman&infantry=velites-i&name=Hammer"
    pages = ["", "armies", "bin", "play", "odds", "club", "rules", "prices", "lists", "list?id=greek", "collection"]
    pages += ["pack", "events", event[1:], f"match?a1_code={code('Ann')}&b1_code={code('Ben')}", "match"]
    return [*pages, *(f"{path}?{army}" for path in ("army", "roster", "share", "pull", "enemy"))]


@pytest.mark.parametrize("size", [18, 32])
def test_the_browsers_text_size_counts_and_no_page_is_wider_than_a_phone(page, site, size):
    desk = begun().click("pair")
    event, stored = desk.answer.address, building(playing(building(desk).click("clear"))).stored
    page.set_viewport_size(PHONE)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": size}})
    with_entries(page, site, stored, "/")
    assert page.evaluate("getComputedStyle(document.body).fontSize") == f"{size * 15 / 16:g}px"
    widths = {address[:20]: visit(page, f"{site}#/{address}").evaluate(UNFOLDED_WIDTH) for address in addresses(event)}
    assert {address: width for address, width in widths.items() if width > PHONE["width"]} == {}


def test_counters_and_bars_show_in_dark_high_contrast(page, site):
    page.emulate_media(forced_colors="active", color_scheme="dark")
    press(click(visit(page, site), "a[href*='nation=greek']"), "buy sacred-band")
    seen = page.evaluate("""() => {
      const of = (selector, property) => getComputedStyle(document.querySelector(selector))[property];
      return [of(".dock", "backgroundColor"), of(".chit text", "fill"), of(".chit path", "stroke"),
        of(".rows .chit rect", "fill"), of(".bar u", "backgroundColor")];
    }""")
    assert seen[:4] == ["rgb(0, 0, 0)", "rgb(255, 255, 255)", "rgb(255, 255, 255)", "none"]
    assert not seen[4].startswith(("rgb(0, 0, 0", "rgba(0, 0, 0"))
