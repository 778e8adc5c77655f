"""A club's own game in the app: rules, lists, the collection and packs. Prices are worked out from docs/prices.md."""

import json
import re

import pytest
from clubs import CAESAR, VETERAN, army_of, corrected
from helpers import read, write
from tabs import Tab

from gboh.armies import shipped


def code_of(tab):
    return tab.press(tab.answer.address.replace("/army", "/share")).box("code")


def test_a_format_holds_for_new_armies_only():
    tab = army_of(Tab(), "Greek")
    old = tab.answer.address
    tab.go("/club").press(None, "format evening")
    assert "of 1,400" in army_of(tab, "Greek").text
    assert 'Not the standard game: judged by the house rules "Evening game"' in tab.text
    assert "of 2,350" in tab.go(old).text
    assert "Judged by the 1996 rules" in tab.text
    assert "of 1,400" in tab.press(None, "adopt").text
    assert "Judge it by my rules and list" not in tab.text
    assert "of 2,350" in tab.press(None, "undo").text


def test_a_size_is_kept_and_one_that_is_too_large_is_refused():
    tab = Tab().go("/").follow("Caesar").press(None, "size", size="1,200").press(None, "finish")
    assert re.search(r"Legal [\d,]+ of 1,200", tab.text)
    assert "can field" in tab.press(None, "size", size="9000").text
    assert "of 1,200" in tab.text
    assert "Size: expected a whole number" in tab.press(None, "size", size="big").text
    assert "points=" not in tab.press(None, "size", size="").answer.address


def test_a_starting_army_brings_its_name_unless_he_has_given_one():
    tab = Tab().go("/").follow("Caesar").press(None, "start bibracte").press(None, "start pharsalus")
    assert (tab.answer.title, "✓ Legal" in tab.text) == ("Pharsalus", True)
    assert tab.type({"name": "Mine"}).press(None, "start bibracte").answer.title == "Mine"


def test_cheaper_cavalry_takes_one_box():
    tab = Tab().go("/rules").type({"price_changes.cavalry": "−10 %"})
    assert tab.box("rules-text").strip() == "format = 1\n\n[price_changes]\ncavalry = -10"
    assert "Gallic lancer* LN 65 59" in tab.go("/prices").text  # 58.5


def test_a_bad_box_spoils_no_other_and_undo_goes_back():
    tab = Tab().go("/rules").type({"points": "many", "boxes": "2"})
    assert 'Not saved. Expected a whole number from 100 to 100,000, not "many"' in tab.text
    assert "Troops come from 2 boxes" in tab.text
    tab.type({"elite": "1"}).type({"rout.ratio": "4"}).type({"rout.ratio": "40"})
    assert "Rout Ratio: 40%, not 35%." in tab.text
    assert "not 35" not in tab.press(None, "undo").text
    assert "Elite Initiative is allowed" in tab.text
    assert tab.press(None, "undo").press(None, "undo").stored == {}


def test_two_tabs_keep_each_others_changes():
    one = Tab().go("/rules")
    other = Tab(one.stored).go("/rules")
    one.type({"boxes": "2"})
    other.type({"elite": "1"})
    assert "changed elsewhere" in one.press(None, "undo").problem
    assert "boxes = 2\nelite = true" in one.go("/rules").box("rules-text")


def test_rules_as_text_name_the_line_and_a_typo():
    tab = Tab().go("/rules").type({"text": "boxes = 2\nelit = true"})
    assert "line 2, elit: unknown key. Did you mean 'elite'?" in tab.text
    assert "Did you mean 'veteran-cohort'?" in tab.type({"text": "prices.vetran-cohort = 5"}).text


def test_a_correction_stands_in_for_the_list_and_is_always_his():
    tab = corrected()
    assert "Veteran cohort: TQ 7 → 6, price 46 → 41." in tab.text
    assert re.findall(r"Caesar's Romans(?: \(corrected by Ann\))?", tab.go("/").text) == [
        "Caesar's Romans (corrected by Ann)"
    ]
    text = tab.follow("Caesar").text
    assert "Veteran cohort 41 pts" in text
    assert "Recruit cohort* 36 pts" in text
    assert "Ann's correction of the list" in text


def test_an_army_opens_on_a_friends_device_and_changes_nothing_there(run):
    tab = corrected(Tab().go("/club").press(None, "format tournament"))
    code = code_of(army_of(tab, "Caesar"))
    friend = Tab().press("/open", code=code)
    assert "✓ Legal" in friend.text
    assert "Not the standard game" in friend.text
    assert "Ann's correction" in friend.text
    assert friend.stored == {}
    write("code.txt", code)
    assert "Ann's correction" in run("check code.txt").out


def test_rows_are_added_priced_by_hand_and_removed():
    tab = Tab().go(CAESAR).press(None, "add infantry")
    row = "infantry " + tab.buttons("remove medium-infantry")[0].split()[1]
    assert "Medium infantry is new, at 25 points" in tab.text  # (5 × 4 + 3) × 1.1
    assert "Pila is new, at 30 points" in tab.type({f"{row} name": "Pila", f"{row} cost": "30"}).text
    assert "1 NEW may replace VET in each go-around" in tab.type({f"{row} group": "NEW"}).text
    assert "The cycle has no SK slot to fill" in tab.type({"infantry  cycle": "VET:4, REC:2"}).text
    assert "Not saved" not in tab.type({f"{row} group": "OLD", "infantry  cycle": "VET:4, REC:2, SK:1, OLD:1"}).text
    assert "✗ Not playable" in tab.press(None, "remove caesar").text
    assert "✓ Playable" in tab.press(None, "undo").text


@pytest.mark.parametrize("nation", shipped.catalog().readable()[0], ids=lambda nation: nation.id)
def test_every_list_can_be_corrected_and_a_name_alone_is_no_correction(nation):
    tab, cell = (
        Tab().go(f"/list?id={nation.id}").type({"  author": "Ann"}),
        f"infantry {nation.infantry.counters[0].id} max",
    )
    assert tab.answer.title == nation.name
    assert tab.type({cell: "99"}).answer.title == f"{nation.name} (corrected by Ann)"
    assert "✓ Playable" in tab.text
    assert tab.type({cell: str(nation.infantry.counters[0].max)}).answer.title == nation.name


def test_a_workbook_comes_back_as_a_correction_whatever_its_file_is_called():
    book = corrected().press(None, "download xlsx").download
    tab = Tab().press("/lists", "import", file=("Copy of list (1).xlsx", book.data), author="Ben")
    assert ("Veteran cohort: TQ 7 → 6" in tab.text, tab.stored) == (True, {})
    assert tab.click("replace").answer.title == "Caesar's Romans (corrected by Ben)"


def test_whoever_changes_a_list_signs_it():
    ben = Tab().press("/open", code=corrected().go("/pack").box("link")).press(None, "accept")
    assert ben.go(CAESAR).type({f"{VETERAN} size": "5"}).answer.title == "Caesar's Romans (corrected by a player)"
    ben.type({"  author": "Ben"})
    assert ben.go("/list?id=greek").type({"infantry theban-block max": "2"}).answer.title.endswith("by Ben)")


def test_a_slip_can_be_put_right_later():
    tab = Tab().go("/list?id=early-macedonian").press(None, "remove companion-agema")
    assert "Companion Agema is removed" in tab.go("/list?id=early-macedonian").text
    assert "What differs" not in tab.press(None, "ours companion-agema").text
    assert "20 estimates are left" in corrected(tab).text
    assert "For now it is 6." in tab.type({f"{VETERAN} tq": "6.5"}).text
    assert "21 estimates are left" in tab.type({f"{VETERAN} tq": "7"}).text


def test_a_changed_row_is_its_authors_and_a_namesake_may_stand_in(run):
    text = Tab().go("/list?id=greek").press(None, "download toml").download.data.replace(b"size = 60", b"size = 50")
    tab = Tab().press("/lists", "import", file=("mine.toml", text)).click("replace")
    assert re.search(r'id = "theban-block".*', tab.box("list-text"))[0].count("transcribed") == 0
    tab.press("/lists", "import", file=("Caesar.csv", b"Name,Type,Size,TQ,Count\nCohort,LG,4,7,40\n")).click("replace")
    assert tab.answer.title == "Caesar's Romans (corrected by a player)"
    assert "roman = true" in tab.box("list-text")
    write("mine.toml", text.decode())
    assert 'needs the line corrects = "greek"' in run("rules pack --list mine.toml").err
    for name in ("a", "b"):
        write(f"{name}.toml", f'corrects = "greek"\nauthor = "{name}"\n{text.decode()}')
    assert "two are given for greek" in run("rules pack --list a.toml --list b.toml", code=2).err


def test_the_pull_list_goes_to_the_box_that_he_owns():
    army = "/pull?nation=greek&infantry=athens-hoplite"
    assert "Hoplite (" not in Tab().go(army).text
    assert "Hoplite (model-estimated) Counter" in Tab().go("/collection").type({"battle Mantinea": "1"}).go(army).text


def test_a_csv_becomes_a_playable_nation():
    sheet = "Name;Type;Size;TQ;Count\nSpears;HI;5;6;9\nRiders;LC;3;5;6\nOdd;HI;x;6;1\n"
    tab = Tab().press("/lists", "import", file=("Celts.csv", sheet.encode("cp1252")))
    assert "Not read, and so not in the list" in tab.text
    assert "✓ Playable" in tab.press(None, "fit").text
    assert "✓ Legal" in army_of(tab, "Celts").text
    assert "Celts" not in tab.go("/lists").click("remove celts").go("/").text
    assert "✓ Legal" in tab.go("/armies").text


def test_a_pack_changes_nothing_until_it_is_accepted_and_loses_nothing_then(run):
    link = corrected(Tab().go("/club").press(None, "format elite")).go("/pack").box("link")
    ben = Tab().go("/rules").type({"name": "Ben's", "boxes": "3"})
    before = dict(ben.stored)
    assert "TQ 7 → 6" in ben.go(f"/open?code={link.partition('#')[2]}").text
    assert ben.stored == before
    assert Tab(ben.stored).go("/offer?do=accept").go("/club?do=standard").stored == before
    assert "corrected by Ann" in ben.press(None, "accept").text
    assert ben.go("/pack").box("link") == link
    write("pack.toml", ben.press(None, download="toml").download.data.decode())
    assert "corrected by Ann" in run("nations --rules pack.toml").out
    assert "have all of this already" in ben.press("/open", file=("pack.toml", read("pack.toml").encode())).text
    ben.go("/club").follow("The bin").click("back")
    assert before.items() <= ben.stored.items()
    assert "corrected by Ann" in ben.go("/").text and "Elite Initiative" in ben.go("/bin").text


def with_nation(name, tab=None):
    """A tab that is on the page of a new nation."""
    return (tab or Tab()).go("/lists").click("new", name=name, **{"from": "antigonid"})


def own_nations(tab):
    return sorted(re.findall("<h3>(Seleucids|Ptolemies)", tab.go("/").answer.html))


def test_a_pack_replaces_only_what_it_has_and_so_does_bringing_that_back():
    link = with_nation("Ptolemies", corrected()).go("/club").click("format evening").go("/pack").box("link")
    ben = with_nation("Seleucids").go("/rules").type({"boxes": "3"}).go(CAESAR).type({f"{VETERAN} tq": "8"})
    before = dict(ben.stored)
    assert "It replaces your house rules and your list Caesar's Romans." in ben.press("/open", code=link).text
    assert own_nations(Tab(ben.click("accept").stored)) == ["Ptolemies", "Seleucids"]
    assert ben.click("undo").stored == before
    assert "Ptolemies" not in ben.press("/open", code=link).click("accept").go("/bin").text
    assert before.items() <= ben.click("back").stored.items()
    assert own_nations(ben) == ["Ptolemies", "Seleucids"]
    assert "Evening game" in ben.go("/bin").click("back").text and own_nations(ben) == ["Ptolemies", "Seleucids"]


def test_a_pack_of_lists_alone_leaves_him_his_house_rules():
    link = with_nation("Ptolemies").go("/pack").box("link")
    ben = Tab().go("/rules").type({"boxes": "3"}).press("/open", code=link)
    assert "It has no house rules, so yours stay." in ben.text
    assert "Troops come from 3 boxes" in ben.click("accept").text and not ben.go("/bin").buttons("back")


def test_what_he_set_aside_for_the_standard_game_comes_back_beside_a_pack():
    link = with_nation("Ptolemies").go("/pack").box("link")
    ben = with_nation("Seleucids").go("/club").click("standard").press("/open", code=link).click("accept")
    assert own_nations(ben.go("/bin").click("back")) == ["Ptolemies", "Seleucids"]


def test_removing_the_only_nation_that_is_allowed_leaves_him_the_others_and_a_box_to_untick():
    tab = with_nation("Seleucids")
    box = f"nations.{tab.answer.address.partition('=')[2]}"
    assert "Persian" not in tab.go("/rules").type({box: "1"}).go("/").text
    tab.go("/list?id=persian")
    assert "The house rules do not allow this nation." in tab.text and "Nothing is wrong" not in tab.text
    assert "✓ Legal" in army_of(tab.go("/lists").click("remove"), "Greek").text
    assert f'name="{box}" checked> Seleucids (not here)' in tab.go("/rules").type({"boxes": "2"}).answer.html
    assert "Persian" not in Tab(dict(tab.stored)).go("/bin").click("back").go("/").text
    assert "Seleucids" not in tab.type({box: ""}).text


@pytest.mark.parametrize("typed", ["–10", "—10%", "‑10", "- 10"])  # noqa: RUF001
def test_any_dash_is_a_minus(typed):
    assert "cavalry 10% cheaper" in Tab().go("/rules").type({"price_changes.cavalry": typed}).text


def test_a_dash_in_a_file_is_named():
    assert "a plain hyphen" in Tab().go("/rules").type({"text": "price_changes.cavalry = –10"}).text


def test_no_page_shows_an_id_or_a_key_of_the_rules():
    tab = with_nation("Seleucids")
    editor, row = tab.answer.address, tab.buttons("remove ")[0].split()[1]
    id_ = editor.partition("=")[2]
    rules = f"""name = "Club"
    nations = ["{id_}", "caesar-roman"]
    limits.infantry = 800
    price_changes = {{ {id_} = -10, caesar-roman = 5 }}
    prices.{row} = 40
    weights.leaders.initiative_squared = 1"""
    tab.go("/rules").type({"text": rules}).go(editor).type({"  name": "Syrians"})
    assert "Nations allowed: Syrians and Caesar's Romans." in tab.go("/club").text
    armies = [army_of(tab, name).answer.address.partition("?")[2] for name in ("Syrians", "Caesar")]
    codes = [tab.go(f"/share?{army}").box("code") for army in armies]
    pages = ["/", "/armies", "/club", "/rules", "/prices", "/pack", "/collection", "/bin", "/list?id=greek"]
    pages += [f"/roster?{army}" for army in armies] + [f"/match?a1_code={codes[0]}&b1_code={codes[1]}"]
    texts = [tab.go(page).text for page in pages] + [Tab().press("/open", code=tab.go("/pack").box("link")).text]
    texts += [tab.go("/army?nation=greek").press(None, "adopt").text]
    tab.go("/lists").click("remove")
    texts += [tab.go(page).text for page in pages]
    for text in texts:
        words = re.sub(r"The rules in full.*?Nothing has changed", "", text)
        assert not re.findall(r"(?i)\S*-[0-9a-f]{8}\b|caesar-roman|initiative_squared|(?<!or a )rules file", words)


def test_a_damaged_pack_is_refused_whole():
    code = corrected().go("/pack").box("link")
    tab = Tab().press("/offer", "open", code=code[:-20])
    assert ("damaged or cut off" in tab.problem, tab.stored) == (True, {})


def test_a_list_that_no_army_could_carry_is_refused():
    rows = "".join(f"{hash(str(n)):x} {hash(str(-n)):x};HI;{n % 9 + 1};6;1\n" for n in range(400))
    tab = Tab().press("/lists", "import", file=("Horde.csv", f"Name;Type;Size;TQ;Count\n{rows}".encode()))
    assert ("too large for the app" in tab.problem, tab.stored) == (True, {})


def test_what_cannot_be_read_is_reported_and_kept():
    later = json.dumps({"format": 2, "code": "x"})
    tab = Tab({"gboh/rules": later, "gboh/collection": "{"})
    assert "from a later gboh" in tab.go("/").text
    tab.go("/rules").type({"boxes": "2"})
    assert tab.go("/bin").click("back").stored["gboh/rules"] == later


def test_a_collection_limits_the_builder_or_only_tells_what_is_lacking():
    tab = Tab().go("/collection?nation=caesar-roman").type({"owned veteran-cohort": "3"})
    assert re.search(r"Veteran cohort\* 46 pts [^+]* 3 left", tab.go("/").follow("Caesar").text)
    tab.go("/collection").type({"limits": ""})
    army = "nation=caesar-roman&infantry=5*veteran-cohort"
    assert "25 left" in tab.go(f"/army?{army}").text
    assert "Veteran cohort* LG 4 7 5 2" in tab.go(f"/pull?{army}").text
    assert tab.go(f"/stand-ins?{army}").answer.html.count('height="12.7mm"') == 2 * 2  # a front and a back
    assert tab.press(None, every="1", mm="15,5").answer.html.count('height="15.5mm"') == 5 * 2


def test_the_collection_goes_by_box_and_then_by_type():
    tab = Tab().go("/collection").click("own Diadochoi")
    assert "Diadochoi model-estimated Do you own this box? Yes No Gabiene Gaza" in tab.text
    assert 'battles = ["Gabiene", "Gaza"]' in tab.press(None, "download").download.data.decode()
    page = tab.go("/collection?box=SPQR").answer.html
    kinds = re.findall('<h2 class="kind">(.*?)<', page)
    assert (kinds[:2], kinds[-1], len(set(kinds))) == (["Phalanx", "Legion infantry"], "Leaders", len(kinds))
    assert page.count('name="owned hastati-xiv"') == 1  # Two lists have it.
    assert "Count the counters (1)" in tab.type({"owned bruttian": "1"}).follow("Collection").text


def test_ticked_battles_are_the_command_lines_collection(run):
    tab = Tab().go("/collection").type({"battle Leuctra": "1", "battle Zama": "1"}).type({"battle Zama": ""})
    write("owned.toml", tab.press(None, "download").download.data.decode())
    assert 'battles = ["Leuctra"]' in read("owned.toml")
    run("build persian --collection owned.toml", code=1)
    assert (
        Tab().go("/collection").press(None, "open", file=("c.toml", read("owned.toml").encode())).stored == tab.stored
    )


def test_a_backup_brings_the_game_or_sets_it_aside():
    tab = corrected().go("/collection").type({"battle Zama": "1"})
    backup = tab.press("/armies", "backup").download
    assert Tab().press("/armies", "restore", file=backup).stored == tab.stored
    other = Tab().go("/club").press(None, "format elite").press("/armies", "restore", file=backup)
    assert "What the backup had instead is in the bin" in other.text
    assert "corrected" not in other.go("/").text
    assert "Caesar's Romans (corrected by Ann)" in other.go("/bin").text


def test_a_players_words_stay_text():
    tab = Tab().go(CAESAR).type({"  author": "<i>x", f"{VETERAN} name": '"><i>y'}).go("/rules").type({"name": "<i>z"})
    for address in ("/", "/club", "/lists", CAESAR, "/rules", "/prices", "/pack", "/collection?nation=caesar-roman"):
        assert not re.search("<i>[xyz]", tab.go(address).answer.html), address
