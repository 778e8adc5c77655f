"""The app from `make site` in Chromium: the site under a sub-path, and the file from disk."""

import re
import shutil
from pathlib import Path

import pytest
from browsing import (
    armies,
    begin,
    built,
    button,
    click,
    downloaded,
    hosted,
    nav,
    press,
    settle,
    stored,
    type_in,
    unfolded,
    visit,
)
from helpers import TESTS, edit, read, write
from playwright.sync_api import expect
from pypdf import PdfReader
from tabs import text_of, tracked

import gboh
from gboh.documents.links import to_code
from gboh.rules.ruleset import RULES_1996

pytestmark = pytest.mark.engine("shared")


@pytest.fixture(autouse=True)
def no_snapshot(page):
    """A second engine would make one beside the test, for many seconds. test_start.py has the snapshot's tests."""
    page.context.add_init_script("if (navigator.storage) navigator.storage.estimate = async () => ({ quota: 0 })")


@pytest.fixture(params=["site", "file"])
def app(request, site):
    return site if request.param == "site" else (built() / "gboh.html").as_uri()


def code_of(nation, player):
    army = gboh.complete(gboh.Army(gboh.load_nation(nation), player=player), seed=1)
    return to_code(army, RULES_1996), gboh.check(army).rout


@pytest.mark.engine("own")
def test_build_save_share_reload_offline_and_play(run, page, new_browser, app):
    elsewhere, home = [], app.removesuffix("gboh.html").rstrip("/")
    page.context.on(
        "request", lambda asked: asked.url.startswith((home, "blob:", "data:")) or elsewhere.append(asked.url)
    )
    press(press(begin(page, app), "buy macedon-ph"), "buy companion")
    type_in(page, "player", "Ann")
    type_in(page, "notes", "Hold the <b>river</b>")
    press(page, "finish")
    expect(page.locator("#verdict")).to_contain_text("✓ Legal")
    expect(page.locator("#news")).to_contain_text("What was added to your picks")

    verdicts = [
        run("check --json", downloaded(page, f"[formaction='/download/{format_}']")).json
        for format_ in ("toml", "html", "xlsx", "txt", "md", "bbcode", "csv")
    ]
    (fingerprint,) = {verdict["fingerprint"] for verdict in verdicts}
    button(page, "Print roster").pdf(path="roster.pdf")
    first, second = (sheet.extract_text() for sheet in PdfReader("roster.pdf").pages)
    assert (fingerprint in second, "ROUTS AT" in first) == (True, True)
    assert not re.search("My armies|The army", first)

    button(button(page, "The army"), "Share")
    shared = page.input_value("#link") if app.startswith("http") else f"{app}#{page.input_value('#code')}"
    friend = visit(new_browser(), shared)
    assert fingerprint in button(friend, "Print roster").inner_text("main")
    assert stored(friend) == {}

    if app.startswith("http"):
        page.evaluate("navigator.serviceWorker.ready")
    page.context.set_offline(True)
    nav(page, "My armies").reload()
    expect(settle(page).locator("#cards .notes")).to_have_text("Hold the <b>river</b>")
    code, rout = code_of("greek", "Ben")
    nav(page, "Play").fill("[name=b1_code]", code)
    button(page, "Start the game").get_by_label("Ann: Macedonian phalanx 1 lost").click()
    later = page.context.new_page()
    page.close()
    later.goto(f"{app}#/play")
    routs_at = verdicts[0]["rout"]["routs_at"]
    expect(later.locator("output")).to_have_text([f"14 of {routs_at}", f"0 of {rout.routs_at}"])
    assert not elsewhere


def test_play_follows_handicaps_and_teams_and_starts_clean(page, site):
    (ann, first), (cat, second), (ben, third) = map(code_of, ("greek", "persian", "indian"), ("Ann", "Cat", "Ben"))
    visit(page, f"{site}#/play").evaluate("document.querySelectorAll('details').forEach((it) => (it.open = true))")
    for name, value in {"a1_code": ann, "a2_code": cat, "b1_code": ben, "b_handicap": "3"}.items():
        page.fill(f"[name={name}]", value)
    team = (first.points * first.ratio + second.points * second.ratio) // 100 + 1
    alone = third.points * (third.ratio + 3) // 100 + 1
    assert f"Ben ROUTS AT {alone}" in text_of(button(page, "Match sheet").inner_html("main"))
    assert f"Ann and Cat ROUTS AT {team}" in text_of(read(downloaded(page, "button[value=html]")))
    button(page, "Play this game")
    lost, points = 0, tracked(page.content())["sides"][1]["points"]
    for box in page.locator("[data-box^='1/']").all():
        expect(page.locator("[data-outcome]")).to_be_empty()
        box.click()
        if (lost := lost + points[box.get_attribute("data-box").rpartition("/")[0]]) >= alone:
            break
    expect(button(page, "End turn").locator("[data-outcome]")).to_have_text("Ben routed. Victory for Ann and Cat.")
    button(page, "New game, same armies")
    expect(page.locator("output")).to_have_text([f"0 of {team}", f"0 of {alone}"])
    expect(click(page, "#notice [value^=undo]").locator("[data-outcome]")).to_contain_text("Ben routed")


def test_my_armies_rename_copy_delete_undo_back_up_and_restore(page, new_browser, site):
    nav(press(begin(page, site), "finish"), "My armies")
    page.click("#cards .menu > summary")
    page.click("summary:text('Rename')")
    page.fill("#cards [name=name]", "<i>Hammer")
    button(button(page, "Rename"), "Copy")
    titles = page.locator("#cards h2 a")
    expect(titles).to_have_text(["<i>Hammer (copy)", "<i>Hammer"])
    before = stored(page)
    button(page, "Delete")
    expect(titles).to_have_text(["<i>Hammer"])
    assert stored(click(page, "#notice >> text=Undo")) == before
    assert "may also clear them" in page.inner_text("#backup")
    file = downloaded(page, "[value=backup]")
    other = visit(new_browser(), f"{site}#/armies")
    for said in ("Restored 2 armies.", "2 things in the backup were here already."):
        other.set_input_files("#backup [type=file]", file)
        assert said in press(other, "restore").inner_text("#notice")
        assert stored(other) == before


def test_what_a_release_stored_still_opens(page, site):
    visit(page, site).set_input_files("[type=file]", TESTS / "saved" / "format-1" / "backup.json")
    expect(button(page, "Open").locator("#cards")).to_contain_text("Ann · Onomarchus")
    assert all(words in page.inner_text("#cards") for words in ("Greek city-states", "Hold the ford"))
    expect(nav(page, "Play").locator("output").first).to_contain_text("12 of ")


def test_two_tabs_never_overwrite_each_other(page, site):
    press(begin(page, site), "buy macedon-ph")
    other = click(visit(page.context.new_page(), f"{site}#/armies"), "#cards a")
    press(other, "buy companion")
    expect(page.locator(".dock")).to_contain_text("Another tab has changed this army")
    press(settle(page), "buy hypaspist")
    expect(page.locator(".dock")).to_contain_text("saved as a copy")
    press(other, "buy companion")
    one, two = sorted(army["link"] for army in armies(page))
    assert ("2%2Acompanion" in one, "hypaspist" in one, "hypaspist" in two, "companion" in two) == (
        True,
        False,
        True,
        False,
    )


def test_a_link_never_changes_what_is_stored(page, site):
    press(begin(page, site), "buy macedon-ph")
    before, link = stored(page), page.url
    (id_,) = (key.rpartition("/")[2] for key in before)
    for address in (
        f"{link}&do=clear",
        f"{site}#/armies?do=delete+{id_}",
        f"{link}&name=%3Cimg+src%3Dx+onerror%3Dboom()%3E",
    ):
        page.goto(address)
        page.reload()
        assert stored(settle(page)) == before
    expect(page.locator("h1")).to_have_text("<img src=x onerror=boom()>")
    assert before.items() < stored(press(page, "buy hypaspist")).items()


@pytest.mark.engine("own")
def test_undo_back_reload_names_and_the_keyboard(page, site):
    begin(page, site).focus("[value='buy macedon-ph']")
    for _ in range(3):
        page.keyboard.press("Enter")
    page.keyboard.press("Tab")  # The answers must not pull the focus back.
    settle(page)
    assert page.evaluate("document.activeElement.value") == "unfold greek-ally"
    page.go_back()
    expect(page.locator("#infantry")).to_contain_text("110 spent")
    assert page.evaluate("document.activeElement.value") == "unfold greek-ally"
    assert "3%2Amacedon-ph" in armies(page)[0]["link"]  # Going Back to leave the page must not empty the army.
    page.go_forward()
    expect(page.locator("#infantry")).to_contain_text("165 spent")
    type_in(page, "name", "Hammer")
    page.reload()
    expect(page.locator("h1")).to_have_text("Hammer")
    expect(press(settle(page), "undo").locator("#infantry")).to_contain_text("110 spent")
    page.go_back()
    page.go_back()
    expect(settle(page).locator("h1")).to_have_text("Hammer")
    assert len(armies(page)) == 1
    page.focus("nav >> text=Club")
    for key in ("Tab", "Enter", "Tab", "Tab", "Tab"):  # the link that skips the counters, Undo, Last longest
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.textContent") == "Finish for me"


def test_a_change_after_going_back_can_be_undone_to_the_saved_army(page, site):
    whole = armies(press(begin(page, site), "finish"))[0]["link"]
    page.go_back()
    expect(page.locator(".dock")).to_contain_text("This is an earlier step")
    press(press(settle(page), "buy alexander"), "undo")
    assert [army["link"] for army in armies(page)] == [whole]


def test_a_friends_army_is_saved_and_played_and_its_match_sheet_leads_back(page, site):
    press(begin(page, site), "buy alexander")
    visit(page, f"{site}#{code_of('greek', 'Ann')[0]}")
    assert len(armies(button(page, "Save"))) == 2
    assert nav(page, "Play").input_value("[name=b1]") == ""  # The unfinished army is not put forward.
    page.select_option("[name=b1]", index=1)
    button(page, "Start the game").click("[data-row] .name")
    button(button(page, "Match sheet"), "Back to the game")
    assert page.locator("[data-box]:checked").count() == 1


def test_the_longest_list_is_folded_on_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    begin(page, site, "republican-roman")
    width, height = page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]")
    assert (width, height < 3000) == (360, True)
    assert page.locator("#next").bounding_box()["y"] > 600


@pytest.mark.engine("own")
def test_a_search_leaves_the_page_alive_and_can_be_cancelled(page, site):
    # The engine's answer to this one request is held back, as a long search's would be.
    page.add_init_script(
        "const post = Worker.prototype.postMessage;"
        "Worker.prototype.postMessage = function (ask) { String(ask).includes('\"best\"') || post.call(this, ask) }"
    )
    before = stored(press(begin(page, site), "buy companion"))
    unfolded(page, "[value=best]").click()
    page.click("#working >> text=Cancel")
    assert stored(settle(page)) == before
    unfolded(page, "[name=goal][value=tq]").check()
    unfolded(page, "[name=without][value=lancers]").check()
    said = press(page, "optimise").inner_text(".dock")
    assert re.search(r"TQ \d+ is proven best among all armies that keep your 1 pick and grant your wishes", said)


def test_bad_input_gets_a_plain_message_and_changes_nothing(page, site):
    before, code = stored(press(begin(page, site), "buy companion")), code_of("greek", "Ben")[0]
    good = read(downloaded(nav(page, "My armies"), "[value=backup]"))
    for text, cause in {
        good[:-20]: "damaged or cut off",
        good.replace('"format": 2,', '"format": 3,', 1): "in format 3",
        good.replace("gboh/army/", "gboh/screen"): "damaged or cut off",
        good.replace("companion", "compnnion"): "damaged or cut off",
        good + " " * 20_000_000: "larger than any army, backup or event",
        "Dear Ann": "not a backup",
    }.items():
        write("bad.json", text)
        page.set_input_files("#backup [type=file]", "bad.json")
        assert cause in press(page, "restore").inner_text("#trouble")
    for hash_, cause in {
        code[:-30]: "damaged or cut off",
        code.replace("gboh1", "gboh7"): "in format 7",
        "/army?nation=greek&v=3": "in format '3'",
        "/army?nation=greek&name=" + "x" * 600_000: "longer than any link",
        "/nowhere": "no such page",
        "hello": "no army code",
    }.items():
        page.goto(f"{site}#{hash_}")
        expect(page.locator("main")).to_contain_text(cause)
    assert stored(page) == before


@pytest.mark.parametrize(
    ("script", "told"),
    [
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
            "refused",
        ),
        ("Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }", "full"),
    ],
    ids=["refused", "full"],
)
def test_storage_that_fails_is_told_of_and_the_army_can_be_taken_away(page, site, script, told):
    page.add_init_script(script)
    press(begin(page, site), "buy companion")
    expect(page.locator(f"#storage-{told}")).to_be_in_viewport()
    assert "· saved" not in page.inner_text("main")
    assert "companion" in read(downloaded(page, "[formaction='/download/toml']"))
    assert ("companion" in read(downloaded(nav(page, "My armies"), "[value=backup]"))) == (told == "refused")


@pytest.mark.engine("own")
def test_a_file_that_was_cut_off_says_that_it_cannot_start(page):
    write("cut.html", read(built() / "gboh.html")[:-500_000])
    page.goto(Path("cut.html").resolve().as_uri())
    expect(page.get_by_text("gboh could not start")).to_be_visible()


@pytest.mark.engine("own")
def test_a_new_release_is_taken_whole_and_loses_nothing(page):
    shutil.copytree(built() / "site", "host")
    old = re.search(r'gboh-release" content="(\w+)', read("host/index.html"))[1]
    with hosted(Path("host").resolve()) as (site, stop):
        before = stored(press(begin(page, site), "buy companion"))
        page.evaluate("navigator.serviceWorker.ready")
        update = """async () => {
          const { installing } = await (await navigator.serviceWorker.ready).update();
          return new Promise((done) => (installing.onstatechange = () => done(installing.state)));
        }"""
        edit("host/offline.js", old, "0123456789ab")
        assert page.evaluate(update) == "redundant"  # The host is half way through its update.
        edit("host/index.html", old, "0123456789ab")
        assert page.evaluate(update) == "installed"
        page.reload()
        assert settle(page).get_attribute("meta[name=gboh-release]", "content") == old
        stop()
        page.click("#update button")
        expect(page.locator("meta[name=gboh-release]")).to_have_attribute("content", "0123456789ab")
        expect(page.locator("#mounted")).to_contain_text("95 spent")
        assert (stored(page), len(page.evaluate("caches.keys()"))) == (before, 1)


def test_it_can_be_installed_and_carries_its_licences(page, site):
    session = page.context.new_cdp_session(visit(page, site))
    errors = [error["errorId"] for error in session.send("Page.getInstallabilityErrors")["installabilityErrors"]]
    assert set(errors) <= {"in-incognito"}
    for file in ("site/index.html", "gboh.html"):
        text = read(built() / file)
        assert all(
            name in text for name in ("Mozilla Public License", "PSF LICENSE", "Jinja2", "xlsxwriter", "tomlkit")
        )


def test_odds_follow_each_choice_and_a_handicap_reaches_play(page, site):
    press(button(begin(page, site, "persian"), "Choose an enemy"), "typical eumenid")
    expect(press(page, "finish").locator("#against")).to_contain_text("it favours his army")
    button(button(page, "Play"), "Match sheet").click("#handicap summary")
    page.fill("[name=a_handicap]", "7")
    expect(page.locator(".front")).to_contain_text("with a handicap of 7")
    expect(button(page, "Play this game").locator(".level").first).to_contain_text("with a handicap of 7")
    button(page, "Odds for other counters")
    for name, value in {
        "attacker_army": "caesar-roman",
        "attacker": "veteran-cohort",
        "defender_army": "greek",
    }.items():
        page.select_option(f"[name={name}]", value)
        settle(page)
    page.select_option("[name=from]", "rear")
    expect(page.locator("#result")).to_contain_text("Veteran cohort* attacks the rear of")
    expect(press(page, "swap").locator("[name=defender]")).to_have_value("veteran-cohort")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Darius III against Eumenes")
