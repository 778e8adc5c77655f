"""The printed roster and the loss tracker, in a real browser."""

import io
from pathlib import Path

import pytest
from pypdf import PdfReader

import gboh
from gboh.rules.buying import Buyer
from gboh.rules.counters import TROOPS
from gboh.rules.terms import Terms
from gboh.search.bounds import ANYTHING
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch


def opened(page, file="roster.html"):
    page.goto(Path(file).resolve().as_uri())
    return page


def most_rows(id_):
    """The legal army with the most different counters and leaders, which makes the longest roster."""

    def different(_, count):
        return min(count, 1)

    terms = Terms(gboh.load_nation(id_))
    foot, horse = (TroopSearch(Buyer(terms.markets[c]), Clock(), ANYTHING, different).best().order for c in TROOPS)
    staff = max(staffs(terms.pool, Clock(), worth=different).values(), key=lambda found: found.worth).staff
    return gboh.Army(terms.nation, foot, horse, staff.ids, name="A name of quite some length", player="A player")


@pytest.mark.parametrize(
    "id_", ["persian", "republican-roman", "greek", "carthaginian", "scipio-roman", "late-macedonian"]
)
def test_the_longest_rosters_fit_their_pages(page, id_):
    gboh.export(most_rows(id_), "roster.html")
    for paper in ("A4", "Letter"):
        first, second = (sheet.extract_text() for sheet in PdfReader(io.BytesIO(opened(page).pdf(format=paper))).pages)
        assert "ROUTS AT" in first
        assert "only when it is eliminated" in " ".join(first.split())
        assert second.startswith("Infantry purchases")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_pdf(run, drill, browser):
    run("export army.toml -o roster.pdf")
    assert "ROUTS AT 23" in PdfReader("roster.pdf").pages[0].extract_text()


def test_the_tracker(run, drill, page):
    def tap(name):
        page.click(f"#page-one span:text-is('{name}')")
        return page.inner_text("#losses")

    run("export army.toml -o roster.html")
    page.context.set_offline(True)
    opened(page).set_viewport_size({"width": 360, "height": 700})
    assert page.locator("input[type=checkbox]").count() == 13
    assert tap("Phalanx") == "Losses 14 · 9 to rout"
    assert tap("Companion") == "Losses 22 · 1 to rout"
    assert tap("Archer*") == "ROUTED: losses 23"
    page.reload()
    assert page.inner_text("#losses") == "ROUTED: losses 23"
    page.click("#undo")
    page.get_by_label("Phalanx 1 lost").click()
    assert page.inner_text("#losses") == "Losses 8 · 15 to rout"
    assert tap("General") == tap("General") == "Losses 20 · 3 to rout"
    page.click("#reset")
    assert page.inner_text("#losses") == "Losses 0 · 23 to rout"
    page.click("#undo")
    assert page.inner_text("#losses") == "Losses 20 · 3 to rout"


def test_without_scripts_it_is_a_complete_roster(run, drill, browser):
    run("export army.toml -o roster.html")
    with browser.new_context(java_script_enabled=False) as context:
        text = opened(context.new_page()).inner_text("body")
    assert all(part in text for part in ("ROUTS AT 23", "Macedonian Contingent Commander", "Fingerprint"))
    assert "Undo" not in text
