"""The script's part in losing nothing: storage that refuses, questions, where Undo is, and browsers as set up."""

import json
from itertools import count

import pytest
from browsing import (
    PHONE,
    STORE,
    armies,
    begin,
    built,
    button,
    click,
    downloaded,
    nav,
    press,
    settle,
    stored,
    type_in,
    unfolded,
    visit,
    with_entries,
)
from busy_tabs import building, pack_link
from clubs import corrected
from event_desk import code
from helpers import TESTS, read
from playwright.sync_api import expect
from typists import Chromium, Typist

pytestmark = pytest.mark.engine("shared")
REFUSE_FROM = """(first) => {
  window.plain ??= Storage.prototype.setItem;
  let number = 0;
  Storage.prototype.setItem = function (key, text) {
    const grows = this === localStorage && text.length > (this.getItem(key) ?? "").length;
    if (grows && ++number >= first) throw new DOMException("", "QuotaExceededError");
    plain.call(this, key, text);
  };
}"""
FILL = """(free) => {
  let text = "";
  for (let step = 2 ** 23; step >= 1; step /= 2) {
    try { localStorage.setItem("other", text + "x".repeat(step)); text += "x".repeat(step); } catch {}
  }
  localStorage.setItem("other", text.slice(free));
}"""
TRANSLATE = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (texts.nextNode()) found.push(texts.currentNode);
  for (const text of found.filter((one) => one.data.trim() && !one.parentElement.closest("textarea, script, style"))) {
    if (text.parentElement.matches("option")) text.data += "!";
    else {
      const [outer, inner] = [0, 1].map(() => document.createElement("font"));
      text.replaceWith(outer), outer.append(inner), inner.append(text);
    }
  }
}"""


@pytest.mark.engine("own")
def test_a_browser_as_a_release_left_it_carries_on(run, page, tmp_path):
    """The file and a roster beside it share their storage. Its game has a loss of 12, and the roster one of 14."""
    saved = TESTS / "saved"
    run("export -o roster.html", saved / "format-1" / "code.txt")
    page.goto((tmp_path / "roster.html").as_uri())
    for sample in ("format-1/browser.json", "format-2/typed.json"):
        page.evaluate(STORE, json.loads(read(saved / sample)))
    page.reload()
    page.click("[data-carry-on]")
    expect(page.locator("#losses")).to_contain_text("Losses 14")
    app = (built() / "gboh.html").as_uri()
    expect(visit(page, f"{app}#/play").locator("output").first).to_contain_text("12 of ")
    expect(visit(page, f"{app}#/rules").locator("#changes")).to_contain_text("2 boxes")
    expect(page.locator("[name=points]")).to_have_value("many")


def test_an_answers_writes_are_made_whole_or_not_at_all(page, site):
    mine = corrected().go("/list?id=greek").type({"infantry sacred-band max": "2"}).stored
    theirs = corrected().go("/list?id=greek").click("add mounted").go("/club").click("format elite").go("/pack")
    with_entries(page, site, mine, theirs.box("link").partition("#")[2])
    for first in count(1):
        page.evaluate(REFUSE_FROM, first)
        if not press(page, "accept").locator("#trouble").is_visible():
            break
        assert (stored(page), "nothing was changed" in page.inner_text("#trouble")) == (mine, True)
    assert first == 4  # the rules, the longer list and the bin's entry
    expect(page.locator("#storage-full")).to_be_hidden()
    page.evaluate(REFUSE_FROM, 99)
    assert stored(click(page, "#notice >> text=Undo")) == mine


def test_a_browser_that_is_really_full_keeps_his_lists_and_takes_small_changes(page, site):
    with_entries(page, site, corrected().stored, pack_link().partition("#")[2]).evaluate(FILL, 300)
    before = stored(page)
    assert stored(press(page, "accept")) == before
    expect(page.locator("#storage-full")).to_be_in_viewport()
    visit(page, f"{site}#/collection").check("[name='battle Zama']")
    expect(page.locator("#storage-full")).to_be_hidden()
    assert "Zama" in stored(page)["gboh/collection"]


def test_a_browser_that_is_really_full_gives_back_from_the_bin_and_keeps_his_notes_in_the_tab(page, site):
    with_entries(page, site, building().go("/armies").click("delete").stored, "/bin").evaluate(FILL, 5)
    click(button(page, "Bring it back"), "#cards a").evaluate(FILL, 0)
    type_in(page, "notes", "Hold the ford")
    expect(page.locator(".dock")).to_contain_text("Not saved")
    expect(button(button(page, "Share"), "The army").locator("[name=notes]")).to_have_value("Hold the ford")
    page.evaluate("localStorage.removeItem('other')")
    assert armies(button(page, "Save"))[0]["notes"] == "Hold the ford"


def test_a_browser_that_is_really_full_gives_back_what_was_set_aside_before_there_was_a_bin(page, site):
    key, backup = "gboh/earlier/f11e-5ce3", json.loads(read(TESTS / "saved/format-1/club/backup.json"))
    with_entries(page, site, {key: backup["entries"][key]}, "/bin").evaluate(FILL, 5)
    assert stored(button(page, "Bring it back")).keys() - {"other"} == {"gboh/rules"}


def test_a_code_that_is_half_typed_on_the_first_page_outlasts_another_tabs_change(page, site):
    unfolded(visit(page, site), "#opener [name=code]").fill("gboh1-")
    press(visit(page.context.new_page(), f"{site}#/club"), "format evening")
    expect(page.locator("main")).to_contain_text("Evening game")
    assert page.input_value("#opener [name=code]") == "gboh1-"


def test_a_duplicate_of_a_tab_is_another_tab(page, site):
    with press(begin(page, site), "buy macedon-ph").expect_popup() as opened:
        page.evaluate("window.open(location.href.replace(/#.*/, '#/armies'))")  # It copies the tab's storage too.
    press(click(settle(opened.value), "#cards a"), "buy companion")
    expect(page.locator(".dock")).to_contain_text("Another tab has changed this army")


@pytest.mark.engine("own")  # Requests of megabytes are slow to pass on.
def test_the_backup_of_a_full_browser_is_restored(page, new_browser, site):
    army = {"format": 1, "link": "v=1&nation=greek", "changed": 1, "writer": ""}
    entries = {f"gboh/army/{n}": json.dumps(army | {"notes": f"{n}" + '"' * 4990}) for n in range(518)}
    file = downloaded(with_entries(page, site, entries, "/armies"), "[value=backup]")
    other = visit(new_browser(), f"{site}#/armies")
    other.set_input_files("#backup [type=file]", file)
    expect(press(other, "restore").get_by_text("Restored 518 armies.").first).to_be_in_viewport()
    assert stored(other) == entries


def test_undo_is_in_view_and_the_bin_outlasts_the_tab(page, site):
    army = {"format": 1, "notes": "", "changed": 1, "writer": ""}
    entries = {f"gboh/army/{n}": json.dumps(army | {"link": f"v=1&nation=greek&name=No.+{n}"}) for n in range(9)}
    page.set_viewport_size(PHONE)
    press(with_entries(page, site, entries, "/armies"), "delete 8")
    expect(page.locator("#notice")).to_contain_text("Deleted No. 8.")
    expect(page.locator("#notice >> text=Undo")).to_be_in_viewport(ratio=1)
    page.click("#army-7 .menu > summary")
    copy, delete = (page.locator(f"[value='{action} 7']").bounding_box() for action in ("copy", "delete"))
    assert delete["y"] - copy["y"] - copy["height"] > 44
    later = page.context.new_page()
    page.close()
    button(button(visit(later, f"{site}#/armies"), "The bin (1)"), "Bring it back")
    assert stored(later) == entries


def test_a_reload_does_not_make_another_tab(page, site):
    press(press(begin(page, site), "buy macedon-ph"), "buy companion").reload()
    settle(page).go_back()
    expect(page.locator(".dock")).to_contain_text("This is an earlier step")
    assert len(armies(press(settle(page), "buy hypaspist"))) == 1


def test_a_sheet_left_open_asks_before_it_ends_the_game(page, site):
    match = f"{site}#/match?a1_code={code('Ann')}&b1_code={code('Ben')}"
    sheet, questions = visit(page.context.new_page(), match), []
    sheet.on("dialog", lambda dialog: questions.append(dialog.message) or dialog.dismiss())
    press(visit(page, match), "start").click("[data-row] .name")
    sheet.wait_for_function("() => Object.keys(localStorage).some((key) => key.startsWith('gboh/losses/'))")
    before = stored(page)
    assert (stored(press(sheet, "start")), len(questions)) == (before, 1)


def test_a_translated_page_works(page, site):
    page.add_init_script("window.print = () => { window.printed = true }")
    visit(page, f"{site}#/list?id=greek").evaluate(TRANSLATE)
    Typist(Chromium(page), site).into("  author").slowly("A L")
    expect(page.locator("[name='  author']")).to_be_focused()
    page.evaluate(TRANSLATE)
    page.select_option("[name='infantry sacred-band type']", index=0)
    expect(page.locator("h1")).to_have_text("Greek city-states (corrected by A L)")

    def tap(selector):
        page.evaluate(TRANSLATE)
        return click(page, f"{selector} font font")

    visit(page, f"{site}#/share?nation=greek")
    expect(tap("[data-copy=code]").locator("[data-copy=code]")).to_have_text("Copied")
    press(visit(page, f"{site}#/armies"), "restore")
    expect(tap("#dismiss").locator("#trouble")).to_be_hidden()
    visit(page, f"{site}#/match?a1_code={code('Ann')}&b1_code={code('Ben')}")
    assert tap("[data-print]").evaluate("window.printed")
    click(press(page, "start"), "[data-row] .name")
    page.click(".game .menu > summary")
    expect(tap("[value=rematch]").locator("[data-box]:checked")).to_have_count(0)
    expect(page.locator("[data-undo]")).to_be_disabled()
    expect(tap("#notice [value^=undo]").locator("[data-box]:checked")).to_have_count(1)


def test_the_wheel_changes_no_number(run, drill, page, tmp_path):
    run("export army.toml -o roster.html")
    page.goto((tmp_path / "roster.html").as_uri())
    page.evaluate("addEventListener('wheel', () => { window.hasTurned = true }, { passive: false })")
    page.click("aside summary")
    page.click("[data-typed=level]")
    page.keyboard.type("174")
    page.mouse.wheel(0, 100)
    page.wait_for_function("() => window.hasTurned")
    assert (page.input_value("[data-typed=level]"), "174" in page.inner_text("#losses")) == ("174", True)


@pytest.mark.engine("own")
def test_an_error_after_the_start_does_not_say_that_gboh_could_not_start(page, site):
    begin(page, site).evaluate("() => { Worker.prototype.postMessage = () => { throw new Error('Out of order') } }")
    assert nav(page, "My armies").inner_text("#trouble").startswith("Something went wrong")


def test_a_history_that_takes_no_more_changes_catches_up_later(page, site):
    refuse = "() => { history.pushState = history.replaceState = () => { throw new DOMException() } }"
    begin(page, site).evaluate(refuse)
    press(press(page, "buy macedon-ph"), "buy companion")
    assert (len(armies(page)), page.is_visible("#trouble"), "companion" in page.url) == (1, False, False)
    page.evaluate("delete history.pushState, delete history.replaceState")
    page.wait_for_url(lambda address: "macedon-ph" in address and "companion" in address)


COUNT_ASKING = "window.asked = 0; navigator.storage.persist = async () => ++window.asked > 1"
INSTALLED = "window.matchMedia = (query) => ({ matches: query.includes('standalone'), addEventListener() {} })"


def test_the_browser_is_asked_to_keep_his_work_with_his_first_entry_and_once_he_installs(page, site):
    page.add_init_script(COUNT_ASKING)
    assert press(press(begin(page, site), "buy macedon-ph"), "buy companion").evaluate("asked") == 1
    expect(nav(page, "My armies").locator("#backup")).to_contain_text("download a backup first")
    page.evaluate("dispatchEvent(new Event('appinstalled'))")
    expect(nav(nav(page, "Club"), "My armies").locator("#backup")).not_to_contain_text("Safari")
    page.reload()
    assert settle(page).evaluate("asked") == 0
    page.add_init_script(INSTALLED)
    page.reload()
    assert settle(page).evaluate("asked") == 1


@pytest.mark.parametrize("steps", ["file open code", "file code", "code file open"])
def test_a_file_that_is_no_army_does_not_stand_in_the_way_of_a_code(page, site, steps):
    visit(page, f"{site}#/armies")
    for step in steps.split():
        if step == "file":
            page.set_input_files("#opener [type=file]", {"name": "x.txt", "mimeType": "text/plain", "buffer": b"?"})
        elif step == "code":
            unfolded(page, "#opener [name=code]").fill(code("Ann"))
        else:
            expect(button(page, "Open").locator("#trouble")).to_contain_text("x.txt")
    assert "player=Ann" in button(page, "Open").url


def test_the_bin_goes_by_his_own_date(page, site):
    """The tests' clock stands at ten in the morning of 25 December, by UTC. In Kiritimati that is the next day."""
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Pacific/Kiritimati"})
    click(nav(press(begin(page, site), "buy macedon-ph"), "My armies"), "[value^=delete]")
    assert "2026-12-26" in downloaded(page, "[value=backup]")
    assert "Deleted, 2026-12-26. It stays until 2027-01-25." in visit(page, f"{site}#/bin").inner_text("main")


def test_dark_reader_is_told_to_leave_the_qr_code_alone(page, site):
    visit(page, f"{site}#/share?nation=greek")
    assert page.locator("head meta[name=darkreader-lock], figure svg").count() == 2
