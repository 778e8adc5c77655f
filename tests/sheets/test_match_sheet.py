"""The match sheet's front and back, on paper, on a phone and as text."""

import io
import re

import pytest
from browsing import visit
from helpers import read, write, write_army
from printed import boxes_of, most_rows, opened
from pypdf import PdfReader
from tabs import text_of

import gboh

LONG = "--player Maximiliana-Featherstonehaugh-Cholmondeley --name The-Grand-Army-of-the-League-and-Its-Allies"
HOUSE_RULES = 'name = "Tuesday club"\nelite = true\nbattle.push = true\nrout.ratio = 40'
# How each army is built, and then the options of the match.
GAMES = {
    "large": (["persian", "republican-roman"], ""),
    "handicaps": (["gallic", "persian"], "--handicap-a 5 --handicap-b 12"),
    "mirror": (["persian", "persian"], ""),
    "house rules": (["early-macedonian --rules club.toml", "republican-roman --rules club.toml"], ""),
    "different rules": (["persian --rules evening", "republican-roman"], ""),
    "long names": ([f"persian {LONG}", f"republican-roman {LONG}"], ""),
    "teams": (["early-macedonian", "persian", "gallic", "republican-roman"], "--ally-a 2.toml --ally-b 3.toml"),
}


def write_sheet(run, armies, options="", code=0):
    write("club.toml", HOUSE_RULES)
    for n, army in enumerate(armies):
        run(f"build {army} --seed 1 -o {n}.toml")
    run(f"match 0.toml 1.toml {options} -o match.html", code=code)


def printed(page, paper):
    return [" ".join(one.extract_text().split()) for one in PdfReader(io.BytesIO(page.pdf(format=paper))).pages]


def assert_one_sheet(page):
    """Also that its type can be read, and that it is no wider than a phone."""
    for paper in ("A4", "Letter"):
        front, back = printed(opened(page, "match.html"), paper)
        assert (front.count("ROUTS AT"), "Retreat Edge" in front, "by our ruling" in front) == (2, True, True)
        assert "The edge" not in front and "Retreat Edge" not in back
        assert back.index("Fingerprint") < back.index("Counter against") < back.index("Is it a fair fight?")
    page.emulate_media(media="print")
    sizes = page.eval_on_selector_all(".front :is(p, span, li)", "all => all.map(it => getComputedStyle(it).fontSize)")
    assert min(float(size.removesuffix("px")) for size in sizes) * 0.75 >= 6.99  # in points
    page.emulate_media(media="screen")
    for width in (320, 360):
        page.set_viewport_size({"width": width, "height": 700})
        first, second = boxes_of(page, ".masthead")
        assert (page.evaluate("document.documentElement.scrollWidth"), first["top"]) == (width, second["top"])
    return front


@pytest.mark.parametrize("game", GAMES)
def test_the_armies_and_the_set_up_take_the_front_and_the_edge_ends_the_back(run, page, game):
    write_sheet(run, *GAMES[game])
    assert_one_sheet(page)


def test_the_armies_with_the_most_kinds_of_counter_fit(run, page):
    for id_ in ("persian", "republican-roman"):
        gboh.export(most_rows(id_), f"{id_}.txt")
    run("match persian.txt republican-roman.txt -o match.html")
    assert_one_sheet(page)


def test_an_illegal_army_is_stamped_on_the_front(run, page):
    write_sheet(run, ["persian", "gallic"])
    write("0.toml", re.sub(r"(?m)^leaders = \[", 'leaders = ["darius", ', read("0.toml")))
    run("match 0.toml 1.toml -o match.html", code=1)
    assert "ILLEGAL" in assert_one_sheet(page)
    assert [one.locator(".stamp, .errors").count() for one in page.locator(".facing > section").all()] == [2, 0]


def test_a_much_larger_game_runs_on_and_its_back_begins_a_page(run, page):
    armies = ["early-macedonian", "persian", "gallic", "republican-roman", "greek", "caesar"]
    write_sheet(run, armies, "--ally-a 2.toml --ally-b 3.toml --ally-a 4.toml --ally-b 5.toml")
    pages = printed(opened(page, "match.html"), "Letter")
    assert all(page.title() in one for one in pages)
    assert "Retreat Edge" in pages[1] and "Fingerprint" not in pages[1] and "Fingerprint" in pages[2]
    assert "The edge is" in pages[-1]


def test_each_side_has_the_rows_and_the_colour_of_its_roster(run, page):
    def drawn(within):
        return page.eval_on_selector_all(
            f"{within} .entry",
            """all => all.map(it => [it.querySelector(".chit").outerHTML, it.querySelector("p").textContent,
                it.querySelector(".loss").textContent, getComputedStyle(it.querySelector("rect")).fill])""",
        )

    write_sheet(run, ["early-macedonian --player Ann --name Companions", "gallic"])
    for n in range(2):
        run(f"export {n}.toml -o {n}.html")
        opened(page, f"{n}.html")
        on_the_roster = drawn("#page-one")
        opened(page, "match.html")
        assert drawn(f".facing > :nth-child({n + 1})") == on_the_roster != []
    assert re.search(r"Ann ROUTS AT .* Companions · Early Macedonian, under Alexander", text_of(read("match.html")))


def test_the_sides_of_a_mirror_match_differ_in_name_and_in_grey(run, drill, page):
    run("match army.toml army.toml -o match.html")
    opened(page, "match.html").emulate_media(media="print")
    assert page.locator(".masthead h2").all_inner_texts() == ["King (A)", "King (B)"]
    first, second = page.eval_on_selector_all(
        ".facing > section", "all => all.map(it => getComputedStyle(it.querySelector('rect')).fill)"
    )
    assert first != second == "rgb(255, 255, 255)"


@pytest.mark.parametrize("output", ["", "m.txt", "m.md", "m.bbcode"])
def test_in_words_the_edge_comes_last(run, drill, output):
    write_army("ben.toml", player="Ben")
    said = run(f"match army.toml ben.toml {output and '-o'} {output}").out
    sheet = read(output) if output else said
    parts = ["ROUTS AT", "Counters:", "Setting up", "Fingerprint", "Counter against counter", "Is it a fair fight?"]
    assert sorted(parts, key=sheet.index) == parts


@pytest.mark.engine("shared")
def test_the_app_prints_the_same_two_pages(page, site):
    visit(page, f"{site}#/match?a1=starting carthaginian zama&b1=starting scipio-roman zama")
    page.get_by_text("What the edge leaves out").wait_for()
    for paper in ("A4", "Letter"):
        front, back = printed(page, paper)
        assert "African phalanx" in front and "by our ruling" in front and "The edge is" in back
