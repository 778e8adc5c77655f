"""A whole event in a real browser, against a table worked by hand and against the command line."""

import re
from functools import cache
from itertools import count

import pytest
from browsing import button, click, downloaded, nav, press, settle, unfolded, visit
from helpers import TESTS, read, write
from playwright.sync_api import expect

import gboh
from gboh.documents.links import to_code
from gboh.rules.ruleset import RULES_1996

pytestmark = pytest.mark.engine("shared")

# Every army routs at 100, so a margin is what the enemy lost. A bye or a win without play is 100, and a no-show 0.
TABLE = [  # points, margin, opponents' average points
    ("Eve", 7, 85.0, 4.33),  # 55, 100, 100; Fay 4, Gus 3, Ann 6
    ("Ann", 6, 96.7, 5.33),  # 100, 100, 90; Ben 3, Cat 6, Eve 7
    ("Cat", 6, 66.7, 4.33),  # 100, 0, 100; Dan 3, Ann 6, Fay 4
    ("Fay", 4, 53.3, 5.33),  # 50, 100, 10; Eve 7, Ben 3, Cat 6
    ("Gus", 3, 60.0, 4.33),  # 100, 80, 0; Hal 3, Eve 7, Ivy 3
    ("Dan", 3, 60.0, 4.0),  # 60, 20, 100; Cat 6, Ivy 3, Hal 3
    ("Ben", 3, 56.7, 5.0),  # 40, 30, bye; Ann 6, Fay 4
    ("Hal", 3, 50.0, 3.0),  # 0, bye, 50; Gus 3, Dan 3
    ("Ivy", 3, 35.0, 3.0),  # 70, 0; Dan 3, Gus 3
]
CLICK_AT_THE_SIGNAL = """(button) => {
  window.signal ??= new BroadcastChannel("signal");
  signal.onmessage = () => button.click();
}"""


@cache
def army():
    armies = (gboh.build("scipio-roman", seed=seed) for seed in count())
    return next(one for one in armies if gboh.check(one).rout.routs_at == 100)


def code(player):
    one = army()
    return to_code(gboh.Army(one.nation, one.infantry, one.mounted, one.leaders, player=player), RULES_1996)


def start(page, site, players):
    click(nav(visit(page, site), "Club"), "a[href$='/events']").fill("#new [name=name]", "Winter Cup")
    return paste(press(page, "new"), "\n".join(map(code, players.split())))


def paste(page, text):
    page.fill("#receive textarea", text)
    return press(page, "receive")


def games(page):
    return [re.findall(r"\b[A-Z][a-z]{2}\b", text) for text in page.locator("#round h3").all_inner_texts()]


def row(page, name):
    return page.locator("#round .game-row", has=page.locator("h3", has_text=name))


def record(page, ending="", **losses):
    game = row(page, next(iter(losses)))
    game.evaluate("it => it.querySelector('details')?.setAttribute('open', '')")
    for name, lost in losses.items():
        game.get_by_label(f"{name}'s losses").fill(str(lost))
    game.locator("select").select_option(label=ending or "in a rout")
    game.locator("[value=result]").click()
    expect(settle(page).locator("#trouble")).to_be_hidden()


def pair(page, run, *wanted):
    """The command line pairs the same from the saved copy. The games are then set by hand, to fit the table above."""
    folder = downloaded(page, "#copy [value=save]").removesuffix(".zip")
    expect(page.locator("#reminder")).to_have_count(0)
    run(f"event open {folder}.zip {folder}")
    assert games(press(page, "pair")) == run(f"event pair {folder} --json").json["pairs"]
    page.evaluate("document.getElementById('by-hand').open = true")
    for one, other in map(str.split, wanted):
        if {one, other} not in map(set, games(page)):
            page.select_option("#by-hand [name=one]", one)
            page.select_option("#by-hand [name=other]", other)
            press(page, "fix")


def test_nine_players_through_three_rounds(run, page, new_browser, site):
    start(page, site, "Ann Ben Cat Dan Eve Fay")
    for name in ("Gus", "Hal"):
        write(f"{name}.txt", code(name))
    page.set_input_files("#receive [type=file]", ["Gus.txt", "Hal.txt"])
    expect(press(page, "receive").locator("#players > summary")).to_have_text("Players: 8")

    pair(page, run, "Ann Ben", "Cat Dan", "Eve Fay")
    record(page, Ann=40, Ben=100)
    record(page, Cat=100, Dan=60)
    record(page, Cat=60, Dan=100)
    expect(page.locator("#notice")).to_contain_text("This corrects: Dan wins")
    record(page, "on time", Eve=50, Fay=55)
    record(page, "as Hal conceded or did not come", Hal="")
    expect(page.locator("#reminder")).to_be_visible()
    button(paste(page, code("Ivy")), "Enter late")

    address, context = page.url, page.context
    page.close()
    page = visit(context.new_page(), address)
    pair(page, run, "Ann Cat", "Gus Eve", "Fay Ben", "Dan Ivy")
    message = button(page, "Links for Play").input_value("textarea#round")
    link = re.search(r"(?:Ann v Cat|Cat v Ann)\n(\S+)", message)[1]
    table = button(visit(new_browser(), link), "Start the game")
    boxes = table.locator("[aria-label^='Cat:']")
    for n in count():
        if "will rout" in table.inner_text("[data-outcome]"):
            break
        boxes.nth(n).check()
    paste(button(page, "The event"), button(button(table, "End turn"), "Send the result").input_value("#result"))
    record(page, Gus=100, Eve=80)
    record(page, Fay=30, Ben=100)
    record(page, "on time", Dan=70, Ivy=20)

    pair(page, run, "Ann Eve", "Fay Cat", "Gus Ivy", "Hal Dan")
    record(page, Ann=100, Eve=90)
    record(page, Fay=100, Cat=10)
    record(page, "as neither came", Gus="")
    record(page, Hal=100, Dan=50)

    rows = [line.split("\t") for line in page.locator("#standings tbody tr").all_inner_texts()]
    assert [(row[1], int(row[3]), float(row[4]), float(row[5])) for row in rows] == TABLE
    run("event open", downloaded(page, "#reminder button"), "final")
    found = run("event standings final --json").json
    assert [
        (row["player"], row["points"], round(row["tie_breaks"][0], 1), row["tie_breaks"][1]) for row in found
    ] == TABLE
    run("event standings final -o standings.html")
    assert read(downloaded(button(page, "Publish or print"), "button.main[value=html]")) == read("standings.html")


@pytest.mark.engine("own")
def test_two_tabs_that_record_at_the_same_moment_lose_nothing(page, site):
    # A tab waits for its turn, however slow the other is.
    page.context.add_init_script("AbortSignal.timeout = () => new AbortController().signal")
    press(start(page, site, " ".join(f"P{n}" for n in range(16))), "pair")
    tabs = [page, visit(page.context.new_page(), page.url)]
    for first in range(0, 8, 2):
        for n, tab in enumerate(tabs):
            game = tab.locator("#round .game-row").nth(first + n)
            game.locator("select").select_option("no-show")
            game.locator("[value=result]").evaluate(CLICK_AT_THE_SIGNAL)
        page.evaluate("new BroadcastChannel('signal').postMessage('')")
        for tab in tabs:
            expect(tab.locator("#round summary b")).to_have_count(first + 2)


def test_files_can_be_dropped_on_the_page(page, site):
    start(page, site, "Ann")
    files = page.evaluate_handle("new DataTransfer()")
    files.evaluate("(it, text) => it.items.add(new File([text], 'a.txt'))", code("Ben"))
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.locator("#inbox")).to_contain_text("Entered Ben")


def test_a_double_click_acts_once(page, site):
    remove = unfolded(start(page, site, "Ann Ben Cat"), "[value='drop Ann']")
    remove.hover()
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        settle(page)
    expect(page.locator("#players > summary")).to_have_text("Players: 2")


def test_a_name_and_the_rounds_are_corrected_from_their_menus(page, site):
    press(start(page, site, "Anne Ben"), "pair")
    box = unfolded(page, "#players [name=name]")
    box.fill("")
    box.press_sequentially("Ann Lee", delay=30)
    box.press("Enter")
    expect(settle(page).locator("#round h3")).to_contain_text("Ann Lee")
    expect(page.locator("#notice")).to_contain_text("out of date")
    box = unfolded(page, "[name=rounds]")
    box.fill("4")
    box.press("Enter")
    expect(settle(page).locator(".event > .quiet")).to_contain_text("4 rounds")
    expect(press(press(page, "undo"), "undo").locator("#round h3")).to_contain_text("Anne")


def test_an_earlier_archive_opens_and_its_renamed_player_is_not_entered_twice(page, site):
    visit(page, f"{site}#/events")
    unfolded(page, "#opener [name=file]").set_input_files(TESTS / "saved/format-2/unmarked-sheets/cup.zip")
    press(page, "open")
    assert page.evaluate("JSON.stringify(localStorage).length") < 25_000  # With its two sheets it is over 55,000.
    unfolded(page, "#players [name=name]").fill("Ann")
    paste(press(page, "rename Anne"), to_code(gboh.Army(gboh.load_nation("greek"), player="Anne"), RULES_1996))
    expect(page.locator("#inbox .ruling button")).to_contain_text(["It is Ann's", "It is a newcomer's"])
    expect(click(page, "text=Open his army").locator("main")).to_contain_text("ROUTS AT 162")
    page.go_back()
    expect(settle(page).locator("#players > summary")).to_have_text("Players: 3")
