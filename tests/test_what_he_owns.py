"""What a collection can field, what an army lacks, and what we cannot tell. Counts are those of gboh/battles.toml."""

import html
import json
import re
import shutil

import pytest
from browsing import button, click, nav, press
from helpers import TESTS, edit, read, write, write_army
from playwright.sync_api import expect
from tabs import Tab
from test_storage_in_chromium import with_entries

from gboh.core import shipped
from gboh.notation.stored import ARMY, COLLECTION, SavedArmy

BATTLES = ["Issus", "Gaugamela", "Granicus"]
ONLY, DOUBT = "Only the counters in your collection", "We cannot tell whether you own"
NO_BATTLES = "No battles that we have counted would give you enough."
CIVIL_WARS = "Caesar: The Civil Wars"
# Gaugamela has two Indian javelinmen, and none of the three has an Indian elephant.
INDIANS = "nation=indian&infantry=5*indian-javelin&mounted=2*indian-elephant"
ENOUGH = (
    "With the counters of Arigaeum and Hydaspes, from the box Deluxe Alexander (model-estimated), "
    "you would have enough."
)
LACKS = f"3 × Indian javelinman, 2 × Indian elephant. {ENOUGH}"


def owner(battles=BATTLES):
    return Tab().go("/collection").type({f"battle {name}": "1" for name in battles})


def says_of(tab, nation):
    """What the page of the nations says of fielding one."""
    card = next(one for one in tab.go("/").answer.html.split("<li ") if f"<h3>{nation}" in html.unescape(one))
    return html.unescape(re.search(r'class="fielding.*?</span> (.*?)</p>', card)[1])


def counts(tab):
    return dict(re.findall(r"(?m)^([\w-]+) = (\d+)$", COLLECTION.read(tab.stored).text.partition("[owned]")[2]))


def test_the_nations_say_which_he_can_field_only_once_he_has_a_collection(run):
    assert "fielding" not in Tab().go("/").answer.html
    expected = {
        ("Persian", "persian"): "You can field it.",
        ("Indian", "indian"): f"You have too few counters. {ENOUGH}",
        ("Caesar", "caesar-roman"): "We cannot tell whether you own enough of it.",
    }
    write("owned.toml", f"battles = {json.dumps(BATTLES)}")
    printed = run("nations --collection owned.toml").out
    for (name, id_), words in expected.items():
        assert says_of(owner(), name) == words
        assert f"{id_}: {words}" in printed
    can = {one["id"]: one["can_field"] for one in run("nations --collection owned.toml --json").json}
    assert [can[id_] for _, id_ in expected] == ["yes", "no", "unknown"]
    assert "can_field" not in run("nations --json").out


def test_a_nation_can_be_fielded_exactly_when_an_army_of_it_can_be_built(run):
    write("owned.toml", 'battles = ["Zama", "Gaza", "Chaeronea", "Hydaspes"]')
    found = run("nations --collection owned.toml --json").json
    assert {one["can_field"] for one in found} == {"yes", "no", "unknown"}
    for one in found:
        run(f"build {one['id']} --collection owned.toml", code=int(one["can_field"] == "no"))


def test_having_the_points_is_not_enough_and_an_unplayable_list_is_not_blamed_on_the_collection(run, drill):
    """The drill list's Mounted cycle needs its elephant, though three Companions and a scout cost 320."""
    write("owned.toml", "[owned]\nelephant = 0")
    write("my-lists/drill.toml", read("drill.toml"))
    assert f"drill: You have too few counters. {NO_BATTLES}\n" in run("nations --collection owned.toml").out
    edit("my-lists/drill.toml", "infantry = 200", "infantry = 2000")
    assert "drill: You" not in run("nations --collection owned.toml").out


@pytest.mark.parametrize(("answer", "veterans", "says"), [("all", "30", "You can"), ("none", "0", "You have too few")])
def test_he_is_asked_once_about_a_box_that_no_battle_counts(answer, veterans, says):
    tab = owner().go("/").follow("Caesar").click("buy veteran-cohort")
    assert f"{DOUBT} 15 kinds of counter" in tab.text and ONLY not in tab.text
    assert f"Do you own the box {CIVIL_WARS} (model-estimated)?" in tab.text
    tab.click(f"{answer} {CIVIL_WARS}")
    assert counts(tab)["veteran-cohort"] == veterans
    assert DOUBT not in tab.text and ONLY in tab.text and "· saved" in tab.text
    assert len(ARMY.ids(tab.click("remove veteran-cohort").stored)) == 1
    assert says_of(tab, "Pompe").startswith(says) and DOUBT not in tab.follow("Pompe").text
    assert DOUBT in tab.go("/").follow("Vercingetorix").text
    assert counts(tab.go("/collection").click("undo")) == {}


def test_an_answer_leaves_his_own_counts_alone_and_can_be_forgotten():
    stale = owner().go("/").follow("Caesar")
    tab = Tab(stale.stored).go("/collection?nation=caesar-roman").type({"owned veteran-cohort": "3"})
    assert (counts(stale.click("none"))["veteran-cohort"], counts(stale)["recruit-cohort"]) == ("3", "0")
    assert "You own 1 of its 28 kinds of counter." in tab.go("/collection").text
    assert counts(tab.click(f"uncount {CIVIL_WARS}")) == {}
    assert says_of(tab, "Caesar").startswith("We cannot tell")


def test_a_box_whose_battles_are_counted_is_asked_about_only_for_the_rest():
    tab = owner().go("/").follow("Pyrrh")
    assert "Do you own the uncounted ones of the box SPQR (model-estimated)?" in tab.text
    assert says_of(tab.click("all SPQR"), "Pyrrh") == "You can field it."
    assert says_of(tab, "Carthag").startswith("You have too few")


def test_one_who_owns_only_caesar_can_say_so_and_tick_a_battle_later():
    tab = Tab().go("/collection").click(f"all {CIVIL_WARS}")
    assert says_of(tab, "Caesar") == "You can field it."
    assert says_of(tab.follow("Persian").click("none Deluxe Alexander"), "Persian").startswith("You have too few")
    tab.go("/collection").type({f"battle {name}": "1" for name in BATTLES})
    assert says_of(tab, "Persian") == says_of(tab, "Caesar") == "You can field it."


def test_he_is_asked_about_a_list_that_an_army_carries(run, drill):
    run("export army.toml -o sent.toml")
    tab = owner().press("/open", file=("sent.toml", read("sent.toml").encode()))
    assert "Do you own the counters of Drill?" in tab.text
    assert counts(tab.click("all Drill"))["peltast"] == "4"


@pytest.mark.parametrize("limits", ["1", ""])
def test_an_army_says_what_it_lacks_in_the_builder_and_on_its_card(limits):
    tab = owner().type({"limits": limits})
    tab.stored |= ARMY.entry(SavedArmy(INDIANS), "a") | ARMY.entry(SavedArmy("nation=gallic&infantry=gallic-bi"), "b")
    assert f"You cannot field it. You lack {LACKS}" in tab.go("/armies").text
    assert f"{DOUBT} 1 kind of counter in this army." in tab.text
    assert f"You cannot field this army. You lack {LACKS}" in tab.go("/army?saved=a").text
    assert "You lack 5 of its counters." in tab.text
    assert (ONLY in tab.text) == bool(limits)
    assert "cannot field" not in Tab().go(f"/army?{INDIANS}").text


def test_the_banner_and_every_refusal_name_the_same_battles():
    tab = owner().go("/").follow("Indian")
    assert f"You cannot field this nation. {ENOUGH}" in tab.text and "You own none" in tab.text
    assert f"your collection has 0. {ENOUGH}" in tab.click("buy indian-elephant").text
    for action in ("finish", "start hydaspes"):
        assert f"short. {ENOUGH}" in tab.press(None, action).text


def test_setting_up_a_game_marks_each_army_that_he_cannot_field():
    tab = owner()
    for n in range(12):
        tab.stored |= ARMY.entry(SavedArmy(INDIANS if n % 2 else "nation=indian&infantry=2*indian-javelin"), f"a{n}")
    labels = dict(re.findall(r'<option value="saved a(\d+)"[^>]*>(.*?)<', tab.go("/match").answer.html))
    assert len(labels) == 12
    assert all(label.endswith("you cannot field it") == bool(int(n) % 2) for n, label in labels.items())
    assert "cannot field" not in tab.go("/collection").click("clear").go("/match").text


def main_button(tab):
    assert not tab.buttons("finish|surprise|best")
    return re.search(r'<a id="next" class="button main" href="#?(.*?)">(.*?)</a>', tab.answer.html).groups()


def test_where_no_army_can_be_finished_the_main_button_leads_on(run, drill):
    def playing(rules):
        write("rules.toml", rules)
        return Tab().press("/open", code=run("rules pack --rules rules.toml --list drill.toml").out).click("accept")

    tab = owner().go("/").follow("Indian")
    assert main_button(tab) == ("/collection", "Open your collection")
    assert "You own too few counters for its Infantry." in tab.text
    assert tab.go("/collection").type({"limits": ""}).go("/").follow("Indian").buttons("finish")
    assert main_button(Tab().go("/army?nation=indian&points=9000")) == ("size", "Change the size")
    assert main_button(playing("limits.mounted = 9000").go("/").follow("Greek")) == ("/rules", "Change the house rules")

    edit("drill.toml", "leaders = 100", "leaders = 900")
    tab = playing("format = 1").go("/").follow("Drill")
    assert main_button(tab) == ("/list?id=drill", "Mend the list")
    assert "Drill has no legal way to spend 875 to 925 points on Leaders." in tab.text
    assert main_button(Tab().go(tab.answer.address)) == ("/", "Choose another nation")
    assert not tab.follow("Mend the list").problem


def advised(words):
    return [name for name in shipped.battles() if name in words.partition("With the counters of")[2]]


@pytest.mark.slow
@pytest.mark.parametrize("battles", [["Chaeronea", "Granicus", "Issus"], ["Zama"], ["Leuctra", "Gaza", "Hydaspes"]])
def test_the_battles_advised_are_enough_and_none_of_them_is_spare(run, battles):
    def build(id_, more, code):
        write("owned.toml", f"battles = {json.dumps([*battles, *more])}")
        return run(f"build {id_} --collection owned.toml", code=code)

    write("owned.toml", f"battles = {json.dumps(battles)}")
    short = dict(re.findall(r"(\S+): You have too few counters. (.*)", run("nations --collection owned.toml").out))
    assert len(short) > 5
    for id_, words in short.items():
        more = advised(words)
        assert more and words in build(id_, [], code=1).err
        for name in more:
            assert advised(build(id_, [other for other in more if other != name], code=1).err) == [name]
        build(id_, more, code=0)
        assert f"{id_}: You can field it." in run("nations --collection owned.toml").out


def test_the_battles_advised_grant_his_wishes_too_and_are_not_named_when_they_cannot(run):
    write("owned.toml", f"battles = {json.dumps(BATTLES)}")
    wish = "build late-macedonian --with '2 dahae' --collection owned.toml"
    more = advised(run(wish, code=1).err)
    assert (
        "you would have"
        not in run("build persian --without LC --without HC --without LN --collection owned.toml", code=1).err
    )
    write("owned.toml", f"battles = {json.dumps([*BATTLES, *more])}")
    run(wish)


def test_he_is_told_when_no_battles_are_enough_or_his_own_count_stands_in_the_way():
    tab = owner().click(f"none {CIVIL_WARS}")
    where = f"The counters that no battle counts belong to {CIVIL_WARS} (model-estimated)."
    assert says_of(tab, "Caesar") == f"You have too few counters. {NO_BATTLES} {where}"
    tab.go("/collection?nation=indian").type({"owned indian-elephant": "1"})
    assert says_of(tab, "Indian").endswith(f"{ENOUGH} A count of your own overrules a battle's, so raise yours too.")


def test_the_command_line_says_the_same(run):
    write("owned.toml", f"battles = {json.dumps(BATTLES)}")
    write_army(nation="indian", infantry=["5 indian-javelin"], mounted=["2 indian-elephant"], leaders=[])
    for command, code in (("check", 1), ("next", 0)):
        printed = run(f"{command} army.toml --collection owned.toml", code=code).out
        assert f"You cannot field this army. You lack {LACKS.replace(', 2', ' and 2')}" in printed
    assert run("check army.toml --collection owned.toml --json", code=1).json["lacks"] == [
        {"counter": "indian-javelin", "needed": 5, "owned": 2},
        {"counter": "indian-elephant", "needed": 2, "owned": 0},
    ]
    for command in ("build indian", "buy army.toml indian-elephant --any-order"):
        assert ENOUGH in run(f"{command} --collection owned.toml", code=1).err


@pytest.mark.parametrize("files", ["army.toml", "army.toml army.toml"])
def test_a_legal_army_that_he_cannot_field_does_not_end_on_a_bare_legal(run, files):
    write("owned.toml", f"battles = {json.dumps(BATTLES)}")
    run("build indian --seed 1 -o army.toml")
    printed = run(f"check {files} --collection owned.toml").out
    assert re.search(r"army.toml: LEGAL, routs at \d+, fingerprint \S+, but you cannot field it\n", printed)
    assert printed.rstrip().endswith(ENOUGH)
    assert run("check army.toml --collection owned.toml --json").json["legal"] is True
    assert "cannot field" not in run(f"check {files}").out


def test_the_command_line_doubts_until_the_file_has_the_answer(run):
    write("owned.toml", f"battles = {json.dumps(BATTLES)}")
    warning = run("build caesar --collection owned.toml").err
    assert all(words in warning for words in (f"owned.toml: {DOUBT} 15 kinds", CIVIL_WARS, "veteran-cohort"))
    assert run("build persian --collection owned.toml").err == ""
    write("owned.toml", owner().click(f"all {CIVIL_WARS}").click("download").download.data.decode())
    assert run("build caesar --collection owned.toml").err == ""


def test_the_collection_of_a_release_is_not_rewritten_by_looking_at_it():
    shutil.copy(TESTS / "saved" / "format-1" / "collection.toml", "owned.toml")
    tab = Tab().go("/collection").click("open", file=("owned.toml", read("owned.toml").encode()))
    before = dict(tab.stored)
    assert "fielding" in tab.go("/").answer.html
    assert not tab.follow("Caesar").problem and tab.go("/collection").stored == before


def test_in_a_browser_he_answers_and_moves_an_army(page, site):
    tab = owner().go("/").follow("Caesar").click("finish").go("/club").click("format evening")
    with_entries(page, site, tab.stored, "/armies")
    click(page, ".mark a")
    expect(page.locator("ul.changes").first).to_contain_text("Infantry limit: 1,100 to")
    button(page, "Move it to my game")
    expect(page.locator(".mark")).to_have_count(0)
    click(page, "#notice .main")
    expect(page.locator(".mark")).to_have_count(1)
    click(page, "#cards h2 a")
    press(page, f"none {CIVIL_WARS}")
    expect(page.locator("#lacks")).to_contain_text("You cannot field this army")
    expect(nav(page, "My armies").locator(".mark")).to_have_count(2)
