"""Every page as people see it: by axe-core's rules in both themes, with large text, and in high contrast."""

import pytest
from browsing import PHONE, click, press, visit
from helpers import ROOT, need
from screens import screens

from gboh.web.router import PAGES

pytestmark = pytest.mark.engine("shared")

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"width": 1280, "height": 800}
PARTS = 6  # The screens are dealt out among so many tests, so that no process is left alone with all of them.
UNFOLD = "document.querySelectorAll('details').forEach((it) => (it.open = true))"
VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
  ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`
)"""
# A menu that sticks out to the left makes the page no wider, but is cut off.
OVERHANG = """() => Math.max(
  document.documentElement.scrollWidth - innerWidth,
  ...[...document.querySelectorAll(".menu > div")].map((it) => -it.getBoundingClientRect().left)
)"""


def test_every_page_is_among_the_screens():
    pages = {path for path in PAGES if path != "/open" and not path.startswith("/download/")}
    assert pages <= {screen.address.partition("?")[0] for screen in screens().values()}


def set_text_size(page, chrome, size):
    chrome.send("Page.setFontSizes", {"fontSizes": {"standard": size}})
    assert page.evaluate("getComputedStyle(document.body).fontSize") == f"{size * 15 / 16:g}px"


@pytest.mark.parametrize("part", range(PARTS))
def test_axe_finds_nothing_and_no_page_is_wider_than_a_phone_at_the_browsers_text_size(page, site, part):
    """A screen is costly to draw, so it is drawn once and then looked at in every way."""
    visit(page, site).evaluate(need(AXE.exists() and AXE.read_text("utf-8"), "axe-core from 'make site'"))
    chrome, faults = page.context.new_cdp_session(page), {}
    for name, screen in list(screens().items())[part::PARTS]:
        screen.show(page).evaluate(UNFOLD)
        for theme, window in (("dark", LAPTOP), ("light", PHONE)):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(window)
            faults[name, theme] = page.evaluate(VIOLATIONS)
        for size in (18, 32):
            set_text_size(page, chrome, size)
            faults[name, size] = max(0, page.evaluate(OVERHANG))
        set_text_size(page, chrome, 16)
    assert {seen: fault for seen, fault in faults.items() if fault} == {}


def test_counters_and_bars_show_in_dark_high_contrast(page, site):
    page.emulate_media(forced_colors="active", color_scheme="dark")
    press(click(visit(page, site), "a[href*='nation=greek']"), "buy sacred-band")
    seen = page.evaluate("""() => {
      const of = (selector, property) => getComputedStyle(document.querySelector(selector))[property];
      return [of(".dock", "backgroundColor"), of(".rows .chit text", "fill"), of(".rows .chit path", "stroke"),
        of(".rows .chit rect", "fill"), of(".bar u", "backgroundColor")];
    }""")
    assert seen[:3] == ["rgb(0, 0, 0)", "rgb(255, 255, 255)", "rgb(255, 255, 255)"]
    assert seen[3] not in ("rgb(0, 0, 0)", "rgb(255, 255, 255)")
    assert not seen[4].startswith(("rgb(0, 0, 0", "rgba(0, 0, 0"))
