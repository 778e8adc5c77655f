"""What the first two screens show: the nations, the drawn army, the go-around, the ratio, and the changes offered."""

import html
import re
import shutil
from collections import Counter as Tally
from itertools import pairwise
from pathlib import Path

import pytest
from browsing import PHONE, click, press, settle, unfolded, visit
from builder_pages import ELITE, LINK, pressed, words, words_in
from helpers import CASES, SHIPPED, server
from playwright.sync_api import expect
from tabs import Tab, text_of

import gboh
from gboh.documents.links import to_code
from gboh.in_force.terms import terms_of
from gboh.rules.rout import ratio_bands
from gboh.rules.ruleset import RULES_1996
from gboh.web.builder.display import drawn_up

pytestmark = pytest.mark.engine("shared")

DRILL = LINK.partition("?")[2]


@pytest.fixture(autouse=True)
def own_list():
    Path("my-lists").mkdir()
    shutil.copy(CASES / "drill.toml", "my-lists")


def markup(query):
    return server().test_client().get(f"/army?{query}").text


def taken(tab, place):
    """Press the change that a part of the page offers. Gives its words, and the page after it."""
    part = tab.answer.html.partition(place)[2]
    value, label = re.search(r'<button[^>]* value="(swap [^"]*)"[^>]*>([^<]*)', part).groups()
    return html.unescape(label), tab.press(None, value).answer


def slots(query, category):
    """The go-around's number, and each slot with its state."""
    strip = re.search(rf'(?s)id="{category}">.*?Go-around (\d+).*?<ol>(.*?)</ol>', markup(query))
    return int(strip[1]), [f"{group} {state}" for state, group in re.findall(r'class="(\w+)"><a[^>]*>(\w+)', strip[2])]


def test_nations_stand_in_eras_from_the_earliest_and_his_own_come_last():
    page = server().test_client().get("/").text
    eras = [html.unescape(" ".join(era).strip()) for era in re.findall(r"<h2>(.*) <small>(.*)</small>", page)]
    assert eras == [
        "Alexander and his enemies 4th century BC",
        "The Successors 4th century BC",
        "Rome and her rivals 3rd century BC",
        "Caesar's wars 1st century BC",
        "Other nations",
    ]
    carthage = re.search(r"(?s)<h3>Carthaginian</h3>(.*?)</li>", page)[1]
    assert ("Hannibal" in carthage, "Elephants" in carthage, carthage.count('class="chit"')) == (True, True, 2)
    assert len(set(re.findall(r'<li style="--nation:(#\w+)', page))) == len(SHIPPED) + 1
    assert ("King or Regent" in page, 'href="/compare"' in page) == (True, True)


@pytest.mark.parametrize("nation", SHIPPED)
def test_the_picture_has_every_counter_once_and_none_overlap(nation):
    army = gboh.build(nation, seed=1)
    field = drawn_up(army, terms_of(army, RULES_1996))
    troops = [army.nation.pieces[id_].type for id_ in army.infantry + army.mounted]
    assert Tally(place.sign for place in field.places) == Tally(troops + ["leader"] * len(army.leaders))
    assert all(0 <= place.x <= field.width - place.hexes and place.y < field.depth for place in field.places)
    in_lines = sorted(field.places, key=lambda place: (place.y, place.x))
    assert all(one.y < other.y or one.x + one.hexes <= other.x for one, other in pairwise(in_lines))


@pytest.mark.parametrize(
    ("picks", "number", "states"),
    [
        ("", 1, ["HI next", "LI open", "SK open"]),
        ("phalanx", 1, ["HI filled", "LI next", "SK open"]),
        ("archer", 1, ["HI next", "LI open", "SK filled"]),
        ("phalanx+peltast+archer", 2, ["HI next", "LI open", "SK open"]),
        ("phalanx+peltast+peltast", 2, ["HI next", "LI open", "SK open"]),  # The second stands in for the archer.
        ("peltast+peltast", 1, ["HI next", "LI filled", "SK filled"]),  # and so it does out of order
    ],
)
def test_the_go_around_follows_picks_in_any_order(picks, number, states):
    assert slots(f"nation=drill&infantry={picks}", "infantry") == (number, states)


def test_a_row_has_its_rout_points_and_an_owned_leader_no_stock():
    assert re.search(r"Phalanx 60 pts · 14 Rout Points [^+]* 3 left", words(server(), "nation=drill"))
    assert re.search(
        r"Hannibal 139 pts ·((?!left|stock)[^+])*− 1 \+", words(server(), "nation=carthaginian&leaders=hannibal")
    )


def test_the_bands_are_those_of_the_rules():
    spending = {50: 2274, 45: 2299, 40: 2324, 35: 2375, 30: 2400, 25: 2425, 20: 2450}
    assert ratio_bands(2350, RULES_1996.rout) == spending
    assert re.search(r'aria-current="true"><b>35%', markup(DRILL))


def test_an_army_that_has_overspent_is_warned():
    # 194 + 321 + 120 = 635 of 600, so 30%.
    army = "nation=drill&infantry=2*phalanx+2*peltast+2*archer&mounted=3*companion+elephant&leaders=king+general+2*mcc"
    text = words(server(rules=ELITE), f"{army}&elite=partial*king")
    assert "Overspending by 35 has cut your ratio from 35%." in text


@pytest.mark.parametrize("nation", ["early-macedonian", "carthaginian", "persian", "scipio-roman"])
def test_the_swap_for_a_better_ratio_gives_what_it_promises(nation):
    kept = 0
    for seed in range(3):
        army = gboh.build(nation, seed=seed)
        tab = Tab().go(f"/open?code={to_code(army, RULES_1996)}").press(None, "rename")
        if promise := re.search(r"and rout later: at (\d+) with (\d+)%", tab.text):
            routs_at, ratio = map(int, promise.groups())
            before = gboh.check(army).rout
            assert (routs_at > before.routs_at, ratio > before.ratio) == (True, True)
            assert ("Swap these" in tab.text) == bool(re.search(r"Out: \d.*\. In: \d", tab.text))
            assert re.search(rf"Routs at {routs_at} \d+ Rout Points × {ratio}%.*✓ Legal", tab.click("swap ").text)
            kept += 1
    assert kept


def test_a_pick_that_does_not_fit_offers_the_swap_that_makes_room():
    tab = pressed(DRILL, "buy guard")
    assert "You cannot buy Guard" in tab.text
    label, after = taken(tab, 'class="refused"')
    assert (label, "guard" in after.address) == ("Swap 1 Phalanx for 1 Guard", True)
    assert "565 of 600 Infantry . You have 16 points left and Archer* costs 12" in words_in(after.html, "dock")


def test_room_for_a_leader_may_cost_elite_initiative():
    tab = pressed("nation=drill&leaders=king+2*mcc&elite=full*king", "buy general", rules=ELITE)
    label, after = taken(tab, 'class="refused"')
    assert label == "Add 1 General, without Elite Initiative for King"
    assert "110 spent" in words_in(after.html, "leaders")


def test_an_army_far_over_its_limit_is_shown_a_way_out():
    army = "nation=early-macedonian&infantry=12*macedon-ph+3*greek-ally&mounted=4*companion+6*thessalian+9*paeonian"
    assert "Cannot become legal" in words(server(), army, "dock")
    assert "Cannot become legal" not in words_in(taken(Tab().go(f"/army?{army}"), 'id="dock"')[1].html, "dock")


def test_a_dead_end_keeps_its_reason_beside_the_way_out():
    dock = words(server(), "nation=eumenid&mounted=12*eumenid-elephant", "dock")
    assert re.search(r"The 678 points left cannot .* 1,300 to 1,400\. Mounted: drop 1 Indian elephant\.", dock)


def test_the_best_army_keeps_its_officers_unless_he_says_otherwise():
    led, bare = (pressed("nation=scipio-roman", "best", wishes).text for wishes in ({}, {"officers": "any"}))
    assert ("have their officers" in led, "lack" in led) == (True, False)
    assert ("among all legal armies" in bare, "Some troops lack an officer" in bare) == (True, True)


def test_a_phones_first_screen_has_the_army_the_go_around_and_counters_to_buy(page, site):
    page.set_viewport_size(PHONE)
    press(click(visit(page, site), "a[href*='nation=early-macedonian']"), "buy macedon-ph")
    for part in ("#muster svg", "#infantry .go-around .next", "[value='buy hypaspist']", "#next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    expect(page.locator("#mounted")).to_be_hidden()
    page.evaluate("scrollTo(0, 900)")
    page.click("#tab-mounted")
    expect(page.locator("#mounted .rows li").first).to_be_in_viewport(ratio=1)
    expect(press(page, "buy companion").locator("#infantry")).to_be_hidden()
    page.mouse.wheel(0, 300)
    page.click("#next")
    for part in ("#muster svg", "#ratio [aria-current]", "#print"):
        expect(settle(page).locator(part)).to_be_in_viewport(ratio=1)


def test_every_category_is_up_to_date_though_a_tap_redraws_only_its_own(page, site):
    click(visit(page, site), "a[href*='nation=early-macedonian']")
    for value in ("buy macedon-ph", "buy companion", "show bought", "show all", "buy philip", "undo", "buy companion"):
        press(page, value)
    assert page.locator(".rows li.held > b").all_text_contents() == ["1", "2"]
    assert page.locator(".panel .small-print").count() == 3


@pytest.mark.parametrize("width", [320, 360])
def test_the_buttons_that_finish_an_army_keep_to_one_row(page, site, width):
    page.set_viewport_size({"width": width, "height": 640})
    click(visit(page, site), "a[href*='nation=early-macedonian']")
    tops = [page.locator(part).bounding_box()["y"] for part in ("#undo", "#longest", "#next", "#for-me > summary")]
    assert max(tops) - min(tops) < 5


def test_enter_in_a_wish_builds_and_a_menu_closes(page, site):
    click(visit(page, site), "a[href*='nation=early-macedonian']").click("#for-me > summary")
    page.click("#wishes summary")
    page.fill("[name=with]", "Philip")
    page.keyboard.press("Enter")
    expect(settle(page).locator("#verdict")).to_contain_text("✓ Legal")
    assert ("philip" in page.url, page.locator(".menu[open]").count()) == (True, 0)
    page.click("#more > summary")
    page.keyboard.press("Escape")
    assert page.locator(".menu[open]").count() == 0


def test_a_row_stays_under_his_finger_though_the_ratio_above_it_shrinks(page, site):
    page.set_viewport_size({"width": 360, "height": 900})
    army = gboh.build("early-macedonian", seed=3)
    visit(page, f"{site}#{to_code(army, RULES_1996)}")
    minus = page.locator("[value='remove macedon-ph']")
    place = minus.bounding_box()
    for taps in range(1, 9):
        page.mouse.click(place["x"] + 20, place["y"] + 20)
        expect(settle(page).locator("[value='remove macedon-ph'] + b")).to_have_text(
            str(army.infantry.count("macedon-ph") - taps or "")
        )
        assert minus.bounding_box()["y"] == pytest.approx(place["y"], abs=2)
    expect(page.locator("#ratio")).to_be_hidden()


@pytest.mark.parametrize(
    ("wish", "make"),
    [
        ("[name=without][value=phalanx]", lambda box: box.check()),
        ("[name=with]", lambda box: box.fill("Philip")),
        ("[name=ratio]", lambda box: box.select_option("40")),
    ],
)
def test_the_bar_leads_to_his_wishes_while_he_has_any(page, site, wish, make):
    click(visit(page, site), "a[href*='nation=early-macedonian']")
    expect(page.locator(".wished")).to_be_hidden()
    box = unfolded(page, wish)
    make(box)
    page.keyboard.press("Escape")
    expect(box).to_be_hidden()
    page.click(".wished")
    expect(box).to_be_visible()


def how_it_works(tab):
    page = tab.go("/").follow("Early Macedonian").answer.html
    return text_of(re.search(r'(?s)<details id="help">(.*?)</details>', page)[1])


def test_how_it_works_explains_the_go_around_the_ratio_and_the_leaders_without_a_manual():
    text = how_it_works(Tab())
    assert "Infantry: the limit is 850, and you must end at 825 to 875." in text
    assert "Infantry: 3 HI, 1 LI, 2 SK; 1 LI may replace SK in each go-around." in text
    assert "Alexander commands up to 2 SC and 3 MCC." in text
    assert "an army with 200 would rout at 71." in text
    assert "5 × his Initiative to your losses, and another leader 3 ×. An MCC has Initiative 3" in text
    assert "from 50% if you spend at most 2,274 to 20% if you spend 2,450." in text
    for entry in ("HI heavy infantry", "MCC Macedonian Contingent Commander", "J javelins", "Char Charisma"):
        assert entry in text


def test_how_it_works_follows_the_house_rules():
    tab = Tab().go("/rules").type({"rout.ratio": "40", "rout.max_bonus": "0", "limits.non_roman.mounted": "1000"})
    text = how_it_works(tab)
    assert "Mounted: the limit is 1,000, and you must end at 950 to 1,050." in text
    assert "would rout at 81." in text
    assert "from 40% if you spend at most 2,175 to 25% if you spend 2,250." in text


def test_an_empty_army_leads_to_how_it_works(page, site):
    page.set_viewport_size(PHONE)
    click(visit(page, f"{site}#/army?nation=persian"), "#muster a")
    expect(page.locator("#help p").first).to_be_in_viewport()
