"""The printed roster and the loss tracker, in a real browser."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from browsing import button, visit
from helpers import read, write, write_army
from playwright.sync_api import expect
from printed import boxes_of, losses, most_rows, opened
from pypdf import PdfReader, mult

import gboh
from gboh.rules.nation import Look

MM = 96 / 25.4  # in pixels


def lines_on(sheet):
    """Each text on a page of a PDF, with how far down the page it stands, from 0 to 1."""
    found, height = [], float(sheet.mediabox.height)
    sheet.extract_text(visitor_text=lambda text, cm, tm, *_: found.append((text, 1 - mult(tm, cm)[5] / height)))
    return found


@pytest.mark.parametrize(
    "id_", ["persian", "republican-roman", "greek", "carthaginian", "scipio-roman", "late-macedonian"]
)
def test_the_longest_rosters_fit_their_pages(page, id_):
    gboh.export(most_rows(id_), "roster.html")
    for paper in ("A4", "Letter"):
        first, second = (sheet.extract_text() for sheet in PdfReader(io.BytesIO(opened(page).pdf(format=paper))).pages)
        assert "ROUTS AT" in first
        assert "only when it is eliminated" in " ".join(first.split())
        assert second.startswith("A name of quite some length")
    page.emulate_media(media="print")
    sizes = page.eval_on_selector_all(
        "#page-one :is(p, span, small, dd)", "all => all.map(it => getComputedStyle(it).fontSize)"
    )
    assert min(float(size.removesuffix("px")) for size in sizes) * 0.75 >= 6.99  # in points
    assert min(box["width"] for box in boxes_of(page, ".ticks input")) >= 5 * MM
    assert min(box["height"] for box in boxes_of(page, ".chit")) >= 7.5 * MM
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize("army", ["drill.toml", "indian", "early-macedonian", "scipio-roman"])
def test_without_its_purchase_order_a_roster_fills_one_sheet(run, drill, page, army, paper):
    run(f"build {army} --seed 1 -o built.toml")
    run("export built.toml --no-purchase-order -o roster.html")
    (sheet,) = PdfReader(io.BytesIO(opened(page).pdf(format=paper))).pages
    assert max(down for text, down in lines_on(sheet) if text.strip()) > 0.9
    assert "Fingerprint" in sheet.extract_text()


def test_every_counter_and_leader_is_drawn_in_the_nations_colour(page):
    nation = replace(gboh.load_nation("greek"), look=Look("#1f4e96"))
    gboh.export(gboh.Army(nation, ("sacred-band",), leaders=("epaminondas",)), "roster.html")
    opened(page).emulate_media(media="print", color_scheme="dark")
    fills = page.eval_on_selector_all(".chit rect", "all => all.map(it => getComputedStyle(it).fill)")
    assert fills == ["rgb(31, 78, 150)"] * 2
    assert page.eval_on_selector(".name", "it => getComputedStyle(it).color") == "rgb(0, 0, 0)"


@pytest.mark.engine("shared")
def test_the_app_draws_boxes_only_on_paper_and_can_leave_off_the_purchases(page, site):
    visit(page, f"{site}#/roster?nation=greek&infantry=2*thebes-hoplite")
    assert page.locator(".ticks > :visible, .loss-track:visible").count() == 0
    expect(button(page, "Leave off the purchase order").locator("main")).not_to_contain_text("Infantry purchases")
    assert "purchases=0" in page.url
    expect(button(page, "Add the purchase order").locator("main")).to_contain_text("Infantry purchases")
    page.emulate_media(media="print")
    assert [box["width"] >= 5 * MM for box in boxes_of(page, ".ticks > *")] == [True, True]


def test_pdf(run, drill, browser):
    run("export army.toml -o roster.pdf")
    assert "ROUTS AT 23" in PdfReader("roster.pdf", strict=True).pages[0].extract_text()
    assert PdfReader("roster.pdf").pages[0].mediabox.width == 8.5 * 72
    run("remove army.toml mcc")
    run("export army.toml -o roster.pdf --paper A4")
    run("stand-ins army.toml --all -o stand-ins.pdf --paper a4")
    for name in ("roster.pdf", "stand-ins.pdf"):
        assert PdfReader(name).pages[0].mediabox.height == pytest.approx(297 / 25.4 * 72, abs=1)


def test_the_tracker(run, drill, page):
    def tap(name):
        page.click(f"#page-one span:text-is('{name}')")
        return losses(page)

    run("export army.toml -o roster.html")
    page.context.set_offline(True)
    opened(page).set_viewport_size({"width": 360, "height": 700})
    assert page.locator("input[type=checkbox]").count() == 13
    assert tap("Phalanx") == "Losses 14 · 9 to rout"
    assert tap("Companion") == "Losses 22 · 1 to rout"
    assert tap("Archer*") == "ROUTED: losses 23"
    page.reload()
    assert losses(page) == "ROUTED: losses 23"
    page.click("#undo")
    page.get_by_label("Phalanx 1 lost").click()
    assert losses(page) == "Losses 8 · 15 to rout"
    assert tap("General") == tap("General") == "Losses 20 · 3 to rout"
    page.click("#reset")
    assert losses(page) == "Losses 0 · 23 to rout"
    page.click("#undo")
    assert losses(page) == "Losses 20 · 3 to rout"
    assert page.locator(".tracker").bounding_box()["height"] <= 56


def test_two_tabs_share_a_rosters_losses_and_two_unnamed_players_do_not(run, drill, page):
    run("export army.toml -o roster.html -o other.html")
    second, other = opened(page.context.new_page()), opened(page.context.new_page(), "other.html")
    opened(page).click("#page-one span:text-is('Phalanx')")
    expect(second.locator("#losses")).to_contain_text("Losses 14")
    second.click("#page-one span:text-is('Scout')")
    expect(page.locator("#losses")).to_contain_text("Losses 20")
    other.reload()
    assert losses(other) == "Losses 0 · 23 to rout"


def test_ticks_stay_with_their_counters_and_off_the_paper(run, drill, page):
    run("export army.toml -o roster.html")
    opened(page).click("#page-one span:text-is('Scout')")
    lines = read("drill.toml").splitlines()
    scout = next(n for n, line in enumerate(lines) if '"scout"' in line)
    lines[scout - 1 : scout + 1] = lines[scout], lines[scout - 1]
    write("drill.toml", "\n".join(lines))
    run("export army.toml -o roster.html")
    page.reload()
    page.click("[data-carry-on]")
    assert page.get_by_label("Scout 1 lost").is_checked()
    page.emulate_media(media="print")
    assert page.get_by_label("Scout 1 lost").evaluate("it => getComputedStyle(it, '::before').content") == "none"


def test_a_roster_can_follow_a_handicap_or_team_game(run, drill, page):
    run("export army.toml -o roster.html")
    opened(page).click("aside summary")
    page.fill("[data-typed=level]", "52")
    page.fill("[data-typed=allies]", "30")
    page.click("#page-one span:text-is('Phalanx')")
    assert losses(page) == "Losses 44 · 8 to rout"
    page.click("#reset")
    assert losses(page) == "Losses 0 · 23 to rout"
    page.click("#undo")
    assert losses(page) == "Losses 44 · 8 to rout"


def test_an_events_match_sheet_tracks_at_the_handicaps_level(run, drill, page):
    run("event new cup --list drill.toml --handicap")
    for name in ("Ann", "Ben"):
        run(f"event enter cup army.toml --player {name}")
    for command in ("pair cup", "result cup Ann=0 Ben=40", "pair cup --sheets"):
        run(f"event {command}")
    opened(page, next(Path("cup/round-2").iterdir()))
    assert [losses(page, f"output[data-side='{n}']") for n in (0, 1)] == [f"0 of {n}" for n in (23, 24)]


@pytest.mark.parametrize("command", ["match army.toml army.toml", "event standings cup", "list export persian"])
def test_no_column_is_out_of_sight_on_a_phone(run, drill, page, command):
    run("event new cup --list drill.toml")
    run("event enter cup army.toml --player Ann")
    run(f"{command} -o sheet.html")
    opened(page, "sheet.html").set_viewport_size({"width": 360, "height": 700})
    assert page.eval_on_selector_all("td", "all => Math.max(...all.map(it => it.getBoundingClientRect().right))") <= 360


def test_an_illegal_stamp_does_not_look_like_a_legal_one(run, drill, page):
    write_army("bad.toml", mounted=["9 scout"])
    looks = []
    for name in ("army", "bad"):
        run(f"export {name}.toml -o roster.html --force")
        looks.append(opened(page).eval_on_selector(".stamp", "it => getComputedStyle(it).borderTopWidth"))
    assert looks == ["2px", "4px"]


def test_without_scripts_it_is_a_complete_roster(run, drill, browser):
    run("export army.toml -o roster.html")
    with browser.new_context(java_script_enabled=False) as context:
        text = opened(context.new_page()).inner_text("body")
    assert all(part in text for part in ("ROUTS AT 23", "Macedonian Contingent Commander", "Fingerprint"))
    assert "Undo" not in text
    assert "cannot add up losses" in text
