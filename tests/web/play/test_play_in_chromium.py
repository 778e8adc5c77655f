"""Play at the table, in a real browser: on a phone, without the engine, and in the files."""

import io
import json
import shutil
from pathlib import Path

import pytest
from browsing import PHONE, STORE, built, button, click, downloaded, nav, press, settle, stored, unfolded, visit
from helpers import TESTS, read, write_army
from playwright.sync_api import expect
from printed import boxes_of, losses, opened
from pypdf import PdfReader
from tabs import Tab

import gboh

pytestmark = pytest.mark.engine("shared")

WAKE_LOCK = """window.locks = 0;
Object.defineProperty(navigator, "wakeLock", {
  value: { request: async () => (window.locks++, { release: () => window.locks-- }) } });"""


@pytest.fixture
def sheet(run, drill, page):
    """Ann and Ben both have the drill army, which routs at 23: King 7, General 4, a phalanx 14, a Companion 8."""
    write_army("ann.toml", player="Ann")
    write_army("ben.toml", player="Ben")
    run("match ann.toml ben.toml -o match.html")
    return opened(page, "match.html")


def tap(page, *labels):
    for label in labels:
        page.get_by_label(f"{label} lost").click()
    return page


def scores(page):
    return [" ".join(text.split()[1:]) for text in page.locator(".score").all_inner_texts()]


def next_leaders(page):
    return page.eval_on_selector_all(".next input", "all => all.map(it => it.dataset.acts)")


def test_a_counter_is_fresh_routed_or_lost(sheet):
    assert scores(tap(sheet, "Ann: Phalanx 1")) == ["14 of 23", "0 of 23"]
    sheet.get_by_label("routed", exact=True).check()
    tap(sheet, "Ann: Phalanx 2", "Ben: Companion 1", "Ben: Phalanx 1", "Ben: Phalanx 1")  # which rallies
    assert scores(sheet) == ["14 of 23 · 14 at risk", "0 of 23 · 8 at risk"]
    expect(sheet.locator("[data-outcome]")).to_be_empty()
    assert scores(tap(sheet, "Ben: General 1"))[1] == "12 of 23 · 8 at risk"  # A leader cannot rout.
    sheet.reload()
    assert scores(tap(sheet, "Ben: Companion 1")) == ["14 of 23 · 14 at risk", "12 of 23"]  # whatever a tap marks
    assert scores(tap(sheet, "Ben: Companion 1"))[1] == "20 of 23"
    sheet.dblclick("[data-undo]")
    assert scores(sheet)[1] == "12 of 23 · 8 at risk"


def test_passing_the_level_is_announced_at_once_and_settled_at_end_turn(sheet):
    outcome = sheet.locator("[data-outcome]")
    sheet.click("[data-end-turn]")
    tap(sheet, "Ann: Phalanx 1", "Ann: Phalanx 2")
    expect(outcome).to_contain_text("Ann will rout at End turn")
    sheet.click("[data-end-turn]")
    expect(outcome).to_have_text("Ann routed. Victory for Ben.")
    expect(sheet.locator("[data-end-turn]")).to_be_hidden()
    sheet.click("[data-undo]")
    tap(sheet, "Ben: King 1").dblclick("[data-end-turn]", delay=50)
    expect(outcome).to_contain_text("Both sides have routed. Victory for Ann,")
    expect(sheet.locator("#the-turn h2")).to_contain_text("Turn 2")


@pytest.mark.parametrize(
    ("handicap", "ann", "ben", "ending"),
    [
        (0, ["Phalanx 1", "Phalanx 2"], ["Phalanx 1", "Phalanx 2"], "It is a draw"),
        (0, ["King 1"], ["Phalanx 1", "Phalanx 2"], "Victory for Ben"),
        # 49 is 118% of 41.6, and 28 is 125% of 22.4, although Ann has lost more, and is more points past her level.
        (30, ["King 1", "Phalanx 1"], ["Phalanx 1", "Phalanx 2"], "Victory for Ann"),
    ],
)
def test_if_both_rout_the_lower_percentage_of_the_level_wins(run, sheet, handicap, ann, ben, ending):
    run(f"match ann.toml ben.toml --handicap-a {handicap} -o match.html")
    tap(opened(sheet, "match.html"), *(f"Ann: {one}" for one in ann), *(f"Ben: {one}" for one in ben))
    sheet.click("[data-end-turn]")
    expect(sheet.locator("[data-outcome]")).to_contain_text(ending)


def test_tied_leaders_alternate_any_may_go_out_of_turn_and_the_dead_drop_out(sheet):
    tie = sheet.get_by_text("Initiative 4 is tied")
    assert next_leaders(sheet) == ["0/0/general/0", "1/0/general/0"]
    sheet.check("[data-acts='0/0/king/0']")
    sheet.check("[data-acts='1/0/general/0']")
    assert next_leaders(sheet) == ["0/0/general/0"]
    sheet.check("[data-acts='0/0/general/0']")
    assert next_leaders(sheet) == ["1/0/king/0"]
    sheet.dblclick("[data-end-turn]")
    assert (sheet.inner_text("#the-turn h2")[:6], sheet.locator("[data-acts]:checked").count()) == ("Turn 2", 0)
    expect(tie).to_be_visible()
    assert next_leaders(tap(sheet, "Ann: General 1")) == ["1/0/general/0"]
    expect(tie).to_be_hidden()


def test_after_one_sides_leader_the_others_is_next(run, drill, page):
    run("build carthaginian --start zama -o a.toml")
    run("match a.toml a.toml -o match.html")
    rank = opened(page, "match.html").locator("[data-rank]", has=page.locator("li:nth-child(4)")).first
    while not rank.locator(".next").count():
        page.locator(".next input").first.check()
    rank.locator("[data-of='1']").first.check()
    assert {box[0] for box in next_leaders(page)} == {"0"}


def test_a_game_that_a_handicap_has_revived_ends_only_at_end_turn_again(page, site):
    def with_handicap(points):
        unfolded(button(page, "Match sheet"), "[name=a_handicap]").fill(points)
        return nav(page, "Play")

    press(visit(page, f"{site}#/play"), "start zama")
    page.eval_on_selector_all("#army-0 [data-box]", "all => all.slice(0, 13).forEach(it => it.click())")
    expect(click(page, "[data-end-turn]").locator("[data-outcome]")).to_contain_text("Hannibal routed")
    with_handicap("30").click("[data-end-turn]")
    expect(with_handicap("0").locator("[data-outcome]")).to_contain_text("will rout at End turn")


def test_a_dead_tribune_comes_back_for_the_next_turn_and_each_death_counts(page, site):
    """His Initiative is 3, so each death costs 9."""

    def killed_and_replaced():
        expect(tap(page, "Scipio Africanus: Tribune 1").locator(acts)).to_be_disabled()
        page.get_by_role("button", name="Replace Tribune").click()
        return scores(page)[1].split()[1]

    acts = "[data-acts='1/0/tribune/0']"
    press(visit(page, f"{site}#/play"), "start zama")
    assert (killed_and_replaced(), page.is_checked(acts)) == ("9", True)
    page.click("[data-end-turn]")
    assert (page.is_enabled(acts), page.is_checked(acts), killed_and_replaced()) == (True, False, "18")
    expect(button(page, "Match sheet").locator("main")).to_contain_text("Scipio Africanus had lost 18")
    expect(button(page, "Roster of Scipio Africanus").get_by_text("Killed and replaced: 2")).to_be_visible()
    nav(page, "Play").get_by_role("button", name="Clear one death").click()
    assert scores(page)[1].split()[1] == "9"


def test_the_die_shows_0_to_9(sheet):
    rolls = sheet.evaluate("""() => Array.from({ length: 500 }, () => {
      document.querySelector("[data-die]").click();
      return document.querySelector("[data-face]").textContent;
    })""")
    assert set(rolls) == set("0123456789")


def carried_on(page):
    page.click("[data-carry-on]")
    expect(page.locator("[data-carry-on]")).to_be_hidden()
    return page


def test_a_sheet_written_again_is_a_new_game_unless_he_carries_on(run, sheet):
    tap(sheet, "Ann: Phalanx 1")
    run("match ann.toml ben.toml --handicap-a 15 -o match.html -o second.html")
    assert scores(opened(sheet, "second.html")) == ["0 of 33", "0 of 23"]  # 64 × 50%
    expect(sheet.locator("[data-carry-on]")).to_be_hidden()
    assert scores(opened(sheet, "match.html")) == ["0 of 33", "0 of 23"]
    assert scores(carried_on(sheet)) == ["14 of 33", "0 of 23"]
    sheet.click("[data-undo]")
    assert (scores(sheet), sheet.is_visible("[data-carry-on]")) == (["0 of 33", "0 of 23"], True)


@pytest.mark.parametrize("player", ["Ann", ""])
def test_a_copy_of_a_roster_starts_afresh_and_one_that_was_moved_can_carry_on(run, drill, page, player):
    write_army(player=player)
    run("export army.toml -o roster.html -o other.html")
    shutil.copy("roster.html", "copy.html")
    opened(page).click("#page-one span:text-is('Phalanx')")
    assert losses(opened(page, "other.html")) == losses(opened(page, "copy.html")) == "Losses 0 · 23 to rout"
    Path("folder").mkdir()
    shutil.move("roster.html", "folder/moved.html")
    assert losses(carried_on(opened(page, "folder/moved.html"))) == "Losses 14 · 9 to rout"
    opened(page, "copy.html").click("#page-one span:text-is('Scout')")
    assert losses(page) == "Losses 6 · 17 to rout"
    assert losses(opened(page, "folder/moved.html")) == "Losses 14 · 9 to rout"


def saved_roster(tab, name="roster.html"):
    Path(name).write_bytes(tab.press(tab.answer.address.replace("/roster", "/download/html")).download.data)


def test_a_file_saved_again_from_the_app_has_the_apps_losses_unless_he_carries_on(page):
    tab = Tab().go("/play").click("start zama").follow("Roster of Hannibal")
    saved_roster(tab)
    opened(page).click("#page-one span:text-is('African phalanx')")
    assert losses(opened(page)).startswith("Losses 14 ")
    saved_roster(tab)
    assert losses(opened(page)).startswith("Losses 0 ")
    assert losses(carried_on(page)).startswith("Losses 14 ")
    saved_roster(tab, "roster (1).html")
    assert "with 1 of its counters lost" in opened(page, "roster (1).html").inner_text("aside")


def test_the_roster_for_another_enemy_has_nothing_of_the_one_that_it_replaces(page):
    for enemy in ("scipio-roman zama", "pyrrhic heraclea"):
        saved_roster(Tab().go(f"/roster?a1=starting carthaginian zama&b1=starting {enemy}"))
        assert losses(opened(page)).startswith("Losses 0 ")
        assert (page.is_visible("[data-carry-on]"), page.is_enabled("#undo")) == (False, False)
        page.click("#page-one span:text-is('African phalanx')")


def test_a_sheet_saved_from_the_apps_file_does_not_follow_the_app(page):
    """The two share their storage, as all files do in Chromium."""
    press(visit(page, f"{(built() / 'gboh.html').as_uri()}#/play"), "start zama")
    button(tap(page, "Hannibal: African phalanx 1"), "Match sheet")
    file = downloaded(page, "[name=download][value=html]")
    tap(nav(page, "Play"), "Hannibal: African elephant 1")
    sheet = opened(page.context.new_page(), file)
    assert (scores(sheet)[0].split()[0], sheet.is_visible("[data-carry-on]")) == ("14", False)
    tap(sheet, "Hannibal: African phalanx 1")
    page.reload()
    assert scores(settle(page))[0].split()[0] == "16"


def test_a_roster_of_an_earlier_release_keeps_its_game_and_a_new_one_can_carry_it_on(run, page):
    shutil.copytree(TESTS / "saved/format-2/rosters", ".", dirs_exist_ok=True)
    opened(page, "ann.html").click("[data-row] .name")
    before = losses(page)
    run("export ann.toml -o new.html")
    opened(page, "new.html").locator("[data-row] .name").last.click()
    assert losses(opened(page, "ann.html")) == before != losses(opened(page, "new.html"))
    run("export ann.toml -o ann.html")
    assert losses(carried_on(opened(page, "ann.html"))) == before


def test_a_game_and_its_sheet_of_an_earlier_release_each_carry_on(page):
    """Both are of one game, in turn 2, in which Hannibal has lost a phalanx and an elephant is routed."""
    shutil.copy(TESTS / "saved/format-2/game/match.html", ".")
    opened(page, "match.html").evaluate(STORE, json.loads(read(TESTS / "saved/format-2/game-backup.json"))["entries"])
    tap(page, "Hannibal: African phalanx 2")
    visit(page, f"{(built() / 'gboh.html').as_uri()}#/play")
    assert (scores(page)[0].split()[::4], page.inner_text("#the-turn h2")[:6]) == (["14", "2"], "Turn 2")
    page.click("[data-undo]")
    assert scores(tap(page, "Hannibal: African elephant 3"))[0].split()[0] == "16"
    # A tab that still runs that release would clear the losses of a later format with its next tap.
    assert {json.loads(text)["format"] for key, text in stored(page).items() if "/losses/" in key} == {2}
    assert scores(opened(page, "match.html"))[0].split()[0] == "28"


def test_a_typed_level_changes_the_headline_and_the_track(run, drill, page):
    run("export army.toml -o roster.html")
    opened(page).click("aside summary")
    page.fill("[data-typed=level]", "52")
    assert (page.inner_text(".routs"), page.locator(".loss-track span").all_inner_texts()[-2:]) == (
        "ROUTS AT 52",
        ["51", "52"],
    )


def test_on_a_phone_no_tap_needs_the_engine_and_the_screen_stays_on(page, site):
    page.add_init_script(WAKE_LOCK)
    page.set_viewport_size(PHONE)
    press(nav(visit(page, site), "Play"), "start zama")
    page.evaluate("""() => { window.asked = 0;
      new MutationObserver(() => window.asked++).observe(document.body, { attributeFilter: ["aria-busy"] }) }""")
    page.locator(".next input").first.check()
    page.get_by_role("radio", name="Hannibal").check()
    tap(page, "Hannibal: African elephant 2", "Hannibal: Hanno 1").get_by_label("routed", exact=True).check()
    tap(page, "Hannibal: African elephant 1")
    for selector in ("[data-die]", "[data-end-turn]", "[data-undo]", "#view-odds", ".score[data-side='1']"):
        page.click(selector)
    expect(page.locator("#army-1")).to_be_visible()
    lost = 2 + 3 * gboh.load_nation("carthaginian").pieces["hanno"].initiative
    assert (scores(page)[0].split()[::4], page.evaluate("[asked, locks]")) == ([str(lost), "2"], [0, 1])
    assert nav(page, "My armies").evaluate("locks") == 0


def test_asking_for_odds_disturbs_nothing_and_the_roster_shares_the_losses(page, site):
    page.set_viewport_size(PHONE)
    press(visit(page, f"{site}#/play"), "start zama").click("[data-die]")
    roll = page.inner_text(".die")
    page.check("#view-0")
    tap(page, "Hannibal: African phalanx 1").check("#view-odds")
    page.select_option("[name=defender2]", index=1)
    expect(settle(page).locator("[name=defender3]")).to_be_visible()
    assert (page.inner_text(".die"), scores(page)[0].split()[0]) == (roll, "14")
    click(button(page, "Roster of Hannibal"), "#page-one span:text-is('African phalanx')")
    assert losses(page).startswith("Losses 28 ")
    assert "×" in PdfReader(io.BytesIO(page.pdf())).pages[0].extract_text().replace("× ", "")
    assert scores(nav(page, "Play"))[0].split()[0] == "28"


def test_undo_on_a_roster_takes_back_only_taps_on_its_own_army(page, site):
    press(visit(page, f"{site}#/play"), "start zama")
    roster = button(visit(page.context.new_page(), f"{site}#/play"), "Roster of Hannibal")
    for unseen in ("[data-end-turn]", "[data-box='1/0/scipio/0']", "[data-acts='0/0/hanno/0']"):
        page.click(unseen)
        click(roster, "#page-one span:text-is('African phalanx')").click("#undo")
        expect(roster.locator("#undo")).to_be_disabled()
        assert losses(roster).startswith("Losses 0 ")
    assert (page.inner_text("#the-turn h2")[:6], page.locator(".game :checked[type=checkbox]").count()) == ("Turn 2", 2)


def test_a_match_sheet_in_another_tab_follows_the_losses(page, site):
    press(visit(page, f"{site}#/play"), "start zama")
    sheet = button(visit(page.context.new_page(), f"{site}#/play"), "Match sheet")
    tap(page, "Hannibal: African phalanx 1")
    expect(sheet.locator("main")).to_contain_text("Hannibal had lost 14")


def test_a_shock_is_as_he_left_it_after_a_volley(page, site):
    def choose(**boxes):
        for name, value in boxes.items():
            settle(page).select_option(f"select[name={name}]", value)
        return settle(page).inner_text("#answer")

    press(visit(page, f"{site}#/play"), "start zama")
    shock = choose(attacker="africa-ph", attacker2="african-elephant", defender_hits="2", shift="1")
    volley = choose(fire="1", moved="1")
    assert shock != volley
    assert (choose(fire=""), choose(fire="1")) == (shock, volley)


def test_the_odds_follow_the_losses_as_he_taps(page, site):
    phalanx = page.locator("[name=attacker] [value=africa-ph]")
    press(visit(page, f"{site}#/play"), "start zama").select_option("[name=attacker]", "africa-ph")
    answer = settle(page).inner_text("#answer")
    tap(page, "Hannibal: African phalanx 1", "Hannibal: African phalanx 2")
    expect(page.locator("[name=attacker2] [value=africa-ph]")).to_have_count(0)
    tap(page, "Hannibal: African phalanx 3")
    expect(phalanx).to_have_count(0)
    assert (page.inner_text("#answer") != answer, scores(page)[0].split()[0]) == (True, "42")
    page.click("[data-undo]")
    expect(phalanx).to_have_count(1)


def test_the_notice_of_a_new_game_covers_no_menu_and_goes_with_the_first_tap(page, site):
    page.set_viewport_size(PHONE)
    press(visit(page, f"{site}#/play"), "start zama").click("[data-end-turn]")
    expect(press(press(page, "rematch"), "rematch").locator("#notice")).to_contain_text("replaces the last game")
    expect(click(page, "[data-end-turn]").locator("#notice")).to_be_empty()


def test_a_games_roster_leaves_the_rout_to_end_turn_and_its_pull_list_leads_back(page, site):
    button(press(visit(page, f"{site}#/play"), "start zama"), "Roster of Hannibal")
    page.eval_on_selector_all("[data-box]", "all => all.forEach(it => it.click())")
    assert losses(page).startswith("Routs at End turn: losses")
    expect(button(page, "Pull list").locator("nav [aria-current]")).to_have_text("Play")
    nav(button(page, "The roster"), "Play").click("[data-end-turn]")
    assert page.locator(".next").count() == 0
    assert losses(button(page, "Roster of Hannibal")).startswith("ROUTED: losses")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_every_printed_page_of_a_match_names_its_table_and_ends_without_a_heading(run, page, paper):
    run("event new cup")
    for player, nation in (("Ann", "persian"), ("Ben", "scipio")):
        run(f"build {nation} --seed 1 -o {player}.toml")
        run(f"event enter cup {player}.toml --player {player}")
    run("event pair cup --sheets")
    headings = opened(page, next(Path("cup/round-1").glob("table*"))).locator(".document h2").all_inner_texts()
    for scale in (0.9, 1, 1.1, 1.2, 1.3):
        pages = [
            one.extract_text().splitlines() for one in PdfReader(io.BytesIO(page.pdf(format=paper, scale=scale))).pages
        ]
        assert len(pages) > 1
        assert all("round 1, table 1" in " ".join(lines) and lines[-1] not in headings for lines in pages)


def test_a_laptop_has_three_columns_and_a_small_phone_keeps_the_odds_in_sight(page, site):
    press(visit(page, f"{site}#/play"), "start zama")
    first, turn, second = (page.locator(part).bounding_box() for part in ("#army-0", "#the-turn", "#army-1"))
    assert first["x"] + first["width"] <= turn["x"] and turn["x"] + turn["width"] <= second["x"]
    page.set_viewport_size({"width": 360, "height": 600})
    page.check("#view-odds")
    answer, bar = page.locator("#answer").bounding_box(), page.locator(".tracker").bounding_box()
    assert answer["y"] + answer["height"] <= bar["y"] < 600


@pytest.mark.parametrize("screen", [{"width": 205, "height": 420}, {"width": 740, "height": 360}])
def test_the_outcome_is_in_sight_with_large_text_and_sideways(page, site, screen):
    page.set_viewport_size(screen)
    press(visit(page, f"{site}#/play"), "start zama").check("#view-0")
    page.eval_on_selector_all("#army-0 [data-box]", "all => all.forEach(it => it.click())")
    expect(page.locator("[data-outcome]")).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("view", ["Play", "Roster", "match.html", "roster.html"])
def test_a_tap_that_is_not_stored_is_told_of_wherever_he_has_scrolled(run, sheet, site, view):
    sheet.set_viewport_size({"width": 360, "height": 600})
    run("export ann.toml -o roster.html")
    opened(sheet, view) if "." in view else press(visit(sheet, f"{site}#/play"), "start zama")
    button(sheet, "Roster of Hannibal") if view == "Roster" else None
    sheet.evaluate("document.querySelector('#view-1')?.click()")
    sheet.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    sheet.locator("[data-box]").last.click()
    warning = sheet.get_by_text("not keeping your taps")
    expect(warning).to_be_in_viewport(ratio=0.9)
    assert warning.evaluate("it => document.elementFromPoint(20, it.getBoundingClientRect().y + 5) === it")


def test_a_long_game_shows_its_turn_on_a_phone_and_prints_whole(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    press(visit(page, f"{site}#/play"), "start zama")
    page.eval_on_selector("[data-end-turn]", "it => Array.from({ length: 19 }, () => it.click())")
    assert page.eval_on_selector("label:has(#view-turn)", "it => [it.innerText, it.scrollWidth - it.clientWidth]") == [
        "Turn 20",
        0,
    ]
    (sheet,) = PdfReader(io.BytesIO(page.pdf(format="Letter"))).pages
    assert all(words in sheet.extract_text() for words in ("Turn 20", "Hannibal", "African phalanx", "Drusus"))
    page.emulate_media(media="print")
    assert all(0 <= box["left"] <= box["right"] <= 360 for box in boxes_of(page, ".game :is(h2, .score, .chit)"))


def test_a_phone_shows_every_column_of_the_comparison(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    last = visit(page, f"{site}#/compare").locator(".grid th").last.bounding_box()
    assert last["x"] + last["width"] <= 360


def test_a_grid_that_is_too_wide_for_a_phone_cuts_no_figure_off(page, site):
    page.set_viewport_size({"width": 360, "height": 740})
    visit(page, f"{site}#/match?a1=starting early-macedonian gaugamela&b1=starting persian gaugamela")
    expect(page.get_by_text("Swipe sideways")).to_be_visible()
    assert page.eval_on_selector_all(".grid :is(th, td)", "all => all.every(it => it.scrollWidth <= it.clientWidth)")
