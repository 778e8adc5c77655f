"""What a collection can field, what an army lacks, and what we cannot tell. Counts are those of battles.toml."""

import html
import itertools
import json
import re
import shutil

import pytest
import tomli
from browsing import button, click, nav, press, with_entries
from clubs import BATTLES, owner
from helpers import TESTS, edit, read, write, write_army
from playwright.sync_api import expect
from tabs import Tab

from gboh.armies import shipped
from gboh.documents.stored import ARMY, COLLECTION, SavedArmy, SavedCollection

ONLY, DOUBT = "Only the counters in your collection", "We cannot tell whether you own"
NO_BATTLES = "The battles that gboh knows do not have enough of them."
CIVIL_WARS = "Caesar: The Civil Wars"
# Gaugamela has two Indian javelinmen, and none of the three has an Indian elephant.
INDIANS = "nation=indian&infantry=5*indian-javelin&mounted=2*indian-elephant"
ENOUGH = (
    "With the counters of Arigaeum and Hydaspes, from the box Deluxe Alexander (model-estimated), "
    "you would have enough."
)
LACKS = f"3 × Indian javelinman, 2 × Indian elephant. {ENOUGH}"


def says_of(tab, nation):
    """What the page of the nations says of fielding one."""
    card = next(one for one in tab.go("/").answer.html.split("<li ") if f"<h3>{nation}" in html.unescape(one))
    return html.unescape(re.search(r'class="fielding.*?</span> (.*?)</p>', card)[1])


def said(tab):
    return tomli.loads(COLLECTION.read(tab.stored).text)


def test_the_nations_say_which_he_can_field_only_once_he_has_a_collection(run):
    assert "fielding" not in Tab().go("/").answer.html
    expected = {
        ("Persian", "persian"): "You can field it.",
        ("Indian", "indian"): f"You have too few counters. {ENOUGH}",
        ("Caesar", "caesar-roman"): "We cannot tell whether you own enough of its counters.",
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


@pytest.mark.parametrize(("answer", "is_his", "says"), [("all", True, "You can"), ("none", False, "You have too few")])
def test_he_is_asked_once_about_a_box_that_no_battle_counts(answer, is_his, says):
    tab = owner().go("/").follow("Caesar").click("buy veteran-cohort")
    assert f"{DOUBT} 15 kinds of counter" in tab.text and ONLY not in tab.text
    assert f"Do you own the box {CIVIL_WARS} (model-estimated)?" in tab.text
    tab.click(f"{answer} {CIVIL_WARS}")
    assert said(tab) == {"format": 2, "battles": sorted(BATTLES), "boxes": {CIVIL_WARS: is_his}}
    assert DOUBT not in tab.text and ONLY in tab.text and "· saved" in tab.text
    assert len(ARMY.ids(tab.click("remove veteran-cohort").stored)) == 1
    assert says_of(tab, "Pompe").startswith(says) and DOUBT not in tab.follow("Pompe").text
    assert DOUBT in tab.go("/").follow("Vercingetorix").text
    assert "boxes" not in said(tab.go("/collection").click("undo"))


def test_an_answer_leaves_his_own_counts_alone_and_can_be_forgotten():
    stale = owner().go("/").follow("Caesar")
    tab = Tab(stale.stored).go("/collection?nation=caesar-roman").type({"owned veteran-cohort": "3"})
    assert said(stale.click("none"))["owned"] == {"veteran-cohort": 3}
    assert "You own 1 of its 28 kinds of counter. The counts that you typed override" in tab.go("/collection").text
    assert f'value="none {CIVIL_WARS}" aria-pressed="true"' in tab.answer.html
    assert "You own none of its 28 kinds" in tab.click(f"uncount {CIVIL_WARS}").text
    assert says_of(tab.click(f"unsaid {CIVIL_WARS}"), "Caesar").startswith("We cannot tell")


def test_yes_gives_the_whole_box_and_no_leaves_him_the_battles_that_he_has_ticked():
    tab = owner(["Zama"]).go("/").follow("Pyrrh")
    assert "Do you own the box SPQR (model-estimated)?" in tab.text
    tab.click("none SPQR")
    assert says_of(tab, "Pyrrh").startswith("You have too few") and says_of(tab, "Carthag") == "You can field it."
    tab = owner().go("/").follow("Pyrrh").click("all SPQR")
    assert says_of(tab, "Pyrrh") == says_of(tab, "Carthag") == "You can field it."


@pytest.mark.parametrize(
    "answers", list(itertools.permutations([f"all {CIVIL_WARS}", "none Deluxe Alexander", "all Diadochoi"]))
)
def test_no_to_one_box_takes_nothing_from_another(answers):
    """The Antigonids need Sitacenian archers, of which Gabiene has 8 and Gaugamela 6."""
    tab = Tab().go("/collection")
    for answer in answers:
        tab.click(answer)
    assert says_of(tab, "Antigonid") == says_of(tab, "Caesar") == "You can field it."
    assert says_of(tab, "Persian").startswith("You have too few")
    army = "nation=antigonid&infantry=8*sitacenian-archer,1*greek-ally-ln"
    assert "lack" not in tab.go(f"/pull?{army}").text and "No counter is missing" in tab.go(f"/stand-ins?{army}").text


def test_yes_to_one_box_takes_nothing_from_another_that_he_has_not_been_asked_about():
    """Gabiene has 2 Uxian slingers, and Gaugamela 5."""
    tab = Tab().go("/collection").click("all Diadochoi")
    assert DOUBT not in tab.go("/").follow("Antigonid").text
    assert "cannot field" not in tab.go("/army?nation=persian&infantry=5*uxian-slinger").text
    assert "You lack 3 × Uxian slinger" in tab.click("none Deluxe Alexander").text


@pytest.mark.parametrize(("most", "lacks"), [("9", []), ("5", ["3"])])
def test_yes_follows_a_max_that_he_corrects_later(most, lacks):
    tab = Tab().go("/collection").click(f"all {CIVIL_WARS}")
    tab.go("/list?id=caesar-roman").type({"mounted caesar-gallic-ln max": most})
    assert f"{most} left" in tab.go("/").follow("Caesar").text.partition("Gallic lancer*")[2].partition("Aeduan")[0]
    army = "nation=caesar-roman&mounted=8*caesar-gallic-ln"  # Our list has 6.
    assert re.findall(r"You lack (\d+) ×", tab.go(f"/army?{army}").text) == lacks


def test_an_answer_for_his_own_nation_outlasts_a_new_name_and_covers_a_new_row():
    tab = Tab().go("/lists").click("new", name="Seleucids", **{"from": "antigonid"})
    editor = tab.answer.address
    assert says_of(tab.go("/collection").click("all seleucids"), "Seleucids") == "You can field it."
    tab.go(editor).type({"  name": "Syrians"}).click("add infantry", new_infantry_type="LG")
    assert DOUBT not in tab.go("/").follow("Syrians").text
    assert says_of(tab.go("/collection").click("none seleucids"), "Syrians").startswith("You have too few")


def test_the_pull_list_goes_to_a_box_that_he_has_said_yes_to():
    tab = Tab().go("/collection").click("all Hoplite").go("/pull?nation=greek&infantry=athens-hoplite")
    assert "Hoplite (model-estimated) Counter" in tab.text


def test_a_file_of_answers_is_a_collection_wherever_it_is_opened_and_its_slips_are_named(run):
    write("owned.toml", "[boxes]\ndiadochoi = true")
    tab = Tab().press("/open", file=("owned.toml", read("owned.toml").encode()))
    assert said(tab)["boxes"] == {"Diadochoi": True}
    assert "1 answer on boxes" in tab.click("clear").go("/bin").text
    write("owned.toml", "[boxes]\nDiadokoi = true")
    refusal = run("nations --collection owned.toml", code=2).err
    assert "line 2, boxes.Diadokoi: there is no box 'Diadokoi'. Did you mean 'Diadochoi'?" in refusal
    write("owned.toml", '[boxes]\nSPQR = "yes"')
    assert "expected true or false" in run("nations --collection owned.toml", code=2).err
    write("owned.toml", "[nations]\nsamnites = true")
    assert "owned.toml: there is no nation 'samnites'" in run("build greek --collection owned.toml").err


def test_a_saved_collection_of_answers(run):
    """Yes for Diadochoi and the drill list, No for Deluxe Alexander, the battle of Zama, and 3 of Caesar's veterans."""
    shutil.copy(TESTS / "saved" / "format-2" / "collection.toml", "owned.toml")
    write("my-lists/drill.toml", read(TESTS / "saved" / "format-1" / "drill.toml"))
    can = {one["id"]: one["can_field"] for one in run("nations --collection owned.toml --json").json}
    assert [can[id_] for id_ in ("antigonid", "drill", "carthaginian", "persian")] == ["yes", "yes", "yes", "no"]
    write_army(nation="caesar-roman", infantry=["4 veteran-cohort"], mounted=[], leaders=[])
    assert run("check army.toml --collection owned.toml --json", code=1).json["lacks"][0]["owned"] == 3


def test_the_zeros_that_an_earlier_release_stored_for_no_stay_until_he_forgets_them():
    """There he answered Yes for Caesar, No for Deluxe Alexander and Yes for Diadochoi, and lost the Antigonids."""
    backup = read(TESTS / "saved" / "format-1" / "answered" / "backup.json").encode()
    tab = Tab().press("/armies", "restore", file=("backup.json", backup))
    assert says_of(tab, "Caesar") == says_of(tab, "Eumenid") == "You can field it."
    assert says_of(tab, "Pyrrh").startswith("We cannot tell")
    before = said(tab)["owned"]
    assert said(tab.go("/collection").click("all Diadochoi").type({"battle Issus": "1"}))["owned"] == before
    assert says_of(tab, "Antigonid").startswith("You have too few")
    assert says_of(tab.go("/collection").click("uncount Diadochoi"), "Antigonid") == "You can field it."


def test_an_empty_collection_of_an_earlier_release_gives_way_to_a_backup():
    backup = owner().press("/armies", "backup").download
    tab = Tab(COLLECTION.entry(SavedCollection("format = 1\nbattles = []\n\n[owned]\n", limits=False)))
    assert said(tab.press("/armies", "restore", file=backup))["battles"] == sorted(BATTLES)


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
    assert said(tab.click("all drill"))["nations"] == {"drill": True}
    assert DOUBT not in tab.text and "cannot field" not in tab.text
    assert "Drill Do you own its counters?" in tab.go("/collection").text
    assert "nations" not in said(tab.click("unsaid drill"))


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
    where = f"The counters that are in no battle come in {CIVIL_WARS} (model-estimated)."
    assert says_of(tab, "Caesar") == f"You have too few counters. {NO_BATTLES} {where}"
    tab.go("/collection?nation=indian").type({"owned indian-elephant": "1"})
    assert says_of(tab, "Indian").endswith(
        f"{ENOUGH} You have typed a lower count, which overrides any battle, so raise that too."
    )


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
    assert all(
        words in warning for words in (f"owned.toml: {DOUBT} 15 kinds", f'"{CIVIL_WARS}" = true', "veteran-cohort")
    )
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
    button(page, "Move it to my rules and list")
    expect(page.locator(".mark")).to_have_count(0)
    click(page, "#notice .main")
    expect(page.locator(".mark")).to_have_count(1)
    click(page, "#cards h2 a")
    press(page, f"none {CIVIL_WARS}")
    expect(page.locator("#lacks")).to_contain_text("You cannot field this army")
    expect(nav(page, "My armies").locator(".mark")).to_have_count(2)
