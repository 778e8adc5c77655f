"""Every page as people see it: by axe-core's rules in both themes, with large text, and in high contrast."""

import pytest
from browsing import PHONE, click, press, visit
from helpers import ROOT, need
from screens import screens

from gboh.web.router import PAGES

pytestmark = pytest.mark.engine("shared")

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
LAPTOP = {"width": 1280, "height": 800}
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


@pytest.mark.parametrize(("theme", "size"), [("light", PHONE), ("dark", LAPTOP)], ids=["light phone", "dark laptop"])
def test_axe_finds_nothing_on_any_page(page, site, theme, size):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(size)
    visit(page, site).evaluate(need(AXE.exists() and AXE.read_text("utf-8"), "axe-core from 'make site'"))
    found = {}
    for name, screen in screens().items():
        screen.show(page).evaluate(UNFOLD)
        found[name] = page.evaluate(VIOLATIONS)
    assert {name: violations for name, violations in found.items() if violations} == {}


@pytest.mark.parametrize("size", [18, 32])
def test_the_browsers_text_size_counts_and_no_page_is_wider_than_a_phone(page, site, size):
    page.set_viewport_size(PHONE)
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": size}})
    assert visit(page, site).evaluate("getComputedStyle(document.body).fontSize") == f"{size * 15 / 16:g}px"
    overhangs = {}
    for name, screen in screens().items():
        screen.show(page).evaluate(UNFOLD)
        overhangs[name] = page.evaluate(OVERHANG)
    assert {name: overhang for name, overhang in overhangs.items() if overhang > 0} == {}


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
