"""Nine lists have gained substitutions or leaders. The samples are from the release before that, with its verdicts."""

import csv
import json
import lzma
import re
import shutil
import zipfile
from dataclasses import replace

import pytest
from helpers import FORMULA, SEEDS, TESTS, read, write
from shared_codes import invitation_in
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.armies.opening import ArmySource, as_built
from gboh.armies.setup import Setup
from gboh.documents.links import to_code
from gboh.documents.list_file import parse_nation
from gboh.documents.rules_file import FEWEST_POINTS
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS
from gboh.rules.ruleset import RULES_1996

SAMPLES = TESTS / "saved" / "format-2" / "before-widening"
RELEASED = sorted(one.stem for one in zipfile.Path(SAMPLES / "cup.zip", "lists/").iterdir())  # the nations of that day
STANDARD = "Judged by the 1996 rules and the list that comes with gboh."
FROZEN = "The list is frozen as an earlier gboh had it"
ALARMS = ("has changed", "since this army", "orrected by", "Not the standard game", "a player's own", "different vers")
ALARMS += (
    "It was saved",
    "another copy",
    "Accept the changes",
    "Judge it by my rules and list",
    "Replaced",
    "in the bin",
)
# Legion I with its ala, and Alexander with the designer's staff. Neither was legal before.
LEGION = "3 velites-i, 2 velites-ala-i, 4 hastati-i, 3 principes-i, first-principes-i, 3 triarii-i, 2 triarii-ala-i"
WIDER = {
    "scipio-roman": {"infantry": f"{LEGION}, 9 cohort-i, extraordinarii-i".split(", ")},
    "early-macedonian": {"leaders": ["alexander", "parmenion", "coenus", "3 mcc"]},
}


@pytest.fixture(autouse=True)
def samples():
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


def alarms(*texts):
    return [words for words in ALARMS if words in " ".join(" ".join(texts).split())]


def as_released(id_):
    """A list as the sample event froze it."""
    return parse_nation(zipfile.ZipFile("cup.zip").read(f"lists/{id_}.toml").decode(), id_, id_, FORMULA)


def browser():
    """It has Hanno's army, Cat's first pick for the Cup, Ann's correction of the Greeks, and the Cup, paired."""
    return Tab(json.loads(read("browser.json")))


def wider_army(run, id_):
    """The file of Dan's army, which is legal on today's list only."""
    write("dan.toml", f'nation = "{id_}"\nplayer = "Dan"\n')
    write("dan.toml", read("dan.toml") + "".join(f"{key} = {json.dumps(ids)}\n" for key, ids in WIDER[id_].items()))
    run("complete dan.toml --seed 1")
    return "dan.toml"


@pytest.mark.parametrize("id_", RELEASED)
def test_random_legal_armies_of_all_sizes_keep_their_verdicts_and_figures(id_):
    with lzma.open("armies.tsv.xz", "rt") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if f"&nation={id_}&" in row["link"]]
    assert len(rows) == 215
    for row in rows[:: max(1, 4 // SEEDS)]:
        army = as_built(ArmySource(f"/army?{row.pop('link')}"), Setup(shipped.catalog())).army
        result = gboh.check(army).to_json()
        figures = result["spent"] | result["rout"] | {"fingerprint": result["fingerprint"]}
        assert {key: str(figures[key]) for key in row} == row
        assert result["legal"] and result["judged_by"]["standard"] == (army.points in (None, 2350))
        assert {finding["code"] for finding in result["findings"]} <= {"no-officer", "heroic-off"}
        assert result["changes"] == []
        assert army.nation == shipped.catalog().by_id(id_)


@pytest.mark.parametrize("id_", RELEASED)
def test_a_list_has_gained_only_substitutions_and_leaders_who_cost_more_than_25(id_):
    old, new = as_released(id_), gboh.load_nation(id_)
    assert all(new.pieces[key] == piece for key, piece in old.pieces.items())
    gained = [piece for key, piece in new.pieces.items() if key not in old.pieces]
    assert all(piece in new.leaders.counters and piece.cost > 25 for piece in gained)
    for before, now in ((old.troops(category).cycle, new.troops(category).cycle) for category in TROOPS):
        allowed = {(swap.buy, swap.instead_of): swap.up_to for swap in now.substitutions}
        assert now.runs == before.runs
        assert all(allowed[swap.buy, swap.instead_of] >= swap.up_to for swap in before.substitutions)


@pytest.mark.parametrize("id_", ["early-macedonian", "greek", "republican-roman"])
def test_no_new_leader_moves_a_limit_at_any_size(id_):
    old, new = as_released(id_), gboh.load_nation(id_)
    assert len(new.leaders.counters) > len(old.leaders.counters)
    sizes = range(FEWEST_POINTS, 5005, 5)  # Every staff has reached its largest limit long before.
    assert [size for size in sizes if Terms(old, points=size).limits != Terms(new, points=size).limits] == []


@pytest.mark.parametrize(
    ("army", "figures"),
    [
        ("army.toml", "routs at 83, fingerprint 6955-6018"),
        ("roster.xlsx", "routs at 83, fingerprint 6955-6018"),
        ("ben.txt", "routs at 119, fingerprint f98a-c671"),  # It carries a copy of the list.
    ],
)
@pytest.mark.parametrize("rules", ["", "--rules 1996", "--rules invitation.txt", "--rules pack.txt"])
def test_an_army_in_any_form_is_the_standard_game_with_no_notice(run, army, figures, rules):
    printed = run(f"check {army} {rules}")
    assert f"LEGAL, {figures}" in printed.out and STANDARD in printed.out
    assert alarms(*printed) == [] and run(f"check {army} {rules} --json").json["changes"] == []


@pytest.mark.parametrize("army", ["army.toml", "roster.xlsx", "ben.txt"])
def test_an_army_in_any_form_opens_in_the_app_with_no_notice(army):
    tab = Tab().press("/open", file=(army, (SAMPLES / army).read_bytes()))
    assert "✓ Legal" in tab.text and alarms(tab.text) == []


def test_a_collection_of_battles_lacks_no_new_leader(run):
    write("mine.toml", 'battles = ["Leuctra", "Chaeronea", "Crocus Field"]')
    run("build greek --collection mine.toml --with theagenes -o greek.toml")
    assert set(gboh.load_army("greek.toml").leaders) == {"theagenes", "chares", "demosthenes"}


def test_other_rules_are_told_apart_from_the_wider_list(run):
    changes = run("check army.toml --rules elite --json").json["changes"]
    assert [change["message"] for change in changes] == ["Elite Initiative: off to on"]


def test_an_army_file_is_not_moved_by_an_edit(run):
    run("remove army.toml hannibal")
    assert "moved_from" not in read("army.toml") and "own_list" not in read("army.toml")


@pytest.mark.parametrize("rules", ["", "--rules club.toml"])
def test_house_rules_under_which_coenus_would_have_to_be_bought_do_without_him(run, rules):
    """The staff leaves 45 points, which is within their tolerance of 50. Coenus costs 40."""
    printed = run(f"check house.toml {rules}")
    assert "LEGAL, routs at 136, fingerprint a2e8-ba9d" in printed.out and "has changed" not in "".join(printed)


def test_a_stored_army_has_nothing_to_accept_and_gains_the_substitutions():
    tab = browser().go("/armies")
    assert "/changes" not in tab.answer.html and alarms(tab.text) == []
    assert "2 HI may replace 2 MI" in tab.follow("Hanno").text and "✓ Legal" in tab.text and alarms(tab.text) == []


def test_an_army_that_was_begun_for_the_event_is_finished_on_its_list():
    tab = browser().go("/armies").follow("For the cup")
    assert tab.buttons("buy parmenion") and not tab.buttons("buy coenus")
    assert "✓ Legal" in tab.click("finish").text and alarms(tab.text, *tab.answer.news.said) == []
    assert not [key for key in tab.stored if key.startswith("gboh/bin/")]
    assert "Coenus" not in Tab().go(tab.answer.address).text


@pytest.mark.parametrize("id_", RELEASED)
def test_the_invitation_builds_each_nation_as_frozen_in_the_app(run, id_):
    tab = Tab().press("/open", code=read("invitation.txt")).click(f"build {id_}", player="Dan")
    tab.press(None, "finish")
    link = tab.press(tab.answer.address.replace("/army", "/share")).box("link")
    assert len(link) < 600
    assert "gbohpack3-" not in tab.answer.address  # The organiser may still have the earlier gboh.
    write("dan.txt", link)
    assert replace(gboh.load_army("dan.txt").nation, shipped=False, frozen=False) == as_released(id_)
    assert alarms(Tab().press("/open", code=link).text) == []
    run("event open cup.zip cup")
    assert STANDARD in (entered := run("event enter cup dan.txt")).out and alarms(*entered) == []


@pytest.mark.parametrize("rules", ["invitation.txt", "whole.toml", "cup/players/dan-rules.toml"])
def test_an_army_for_the_event_stays_on_its_list_in_the_terminal_until_it_is_moved(run, rules):
    run("event open cup.zip cup")
    assert invitation_in(run("event invite cup").out) == invitation_in(read("invitation.txt"))
    run("event invite cup -o whole.toml")
    run("event drop cup Ann")
    run("event drop cup Ben")
    run("event give cup Dan early-macedonian")
    run(f"new early-macedonian dan.toml --rules {rules}")
    run("buy dan.toml alexander")
    run("export dan.toml -o dan.xlsx")
    assert all("coenus" not in gboh.load_army(file).nation.pieces for file in ("dan.toml", "dan.xlsx"))
    run("buy dan.toml coenus --rules 1996")
    assert gboh.load_army("dan.toml").nation == gboh.load_nation("early-macedonian")
    run("undo dan.toml")
    assert "coenus" not in gboh.load_army("dan.toml").nation.pieces


@pytest.mark.parametrize("id_", WIDER)
def test_the_event_refuses_what_the_list_has_gained_and_says_why(run, id_):
    file = wider_army(run, id_)
    run("event open cup.zip cup")
    refusal = " ".join(run("event enter cup", file, code=1).err.split())
    assert FROZEN in refusal and FROZEN in " ".join(run("check --rules invitation.txt", file, code=1).out.split())
    run("event enter cup", re.search(r"gboh1-\S+", refusal)[0])
    desk = browser().go("/events").follow("Open")
    assert FROZEN in desk.press(None, "receive", text=to_code(gboh.load_army(file), RULES_1996)).text


def test_the_event_takes_an_army_of_today_that_uses_nothing_new(run):
    gboh.save_army(replace(gboh.load_army("army.toml"), player="Dan"), "dan.toml")
    run("event open cup.zip cup")
    assert "routs at 83" in (entered := run("event enter cup dan.toml")).out and alarms(*entered) == []


def test_the_event_gives_the_same_game_link_as_before():
    desk = browser().go("/events").follow("Open")
    assert read("game.txt").strip() in desk.follow("Links for Play").answer.html
    sheet = Tab().press("/open", code=read("game.txt")).text
    assert re.search("ROUTS AT 162 .* ROUTS AT 119", sheet) and alarms(sheet) == []


def test_armies_on_the_frozen_list_and_on_todays_meet_on_the_same_terms(run):
    run("build scipio --rules invitation.txt -o frozen.toml")
    assert alarms(*run("match frozen.toml", wider_army(run, "scipio-roman"))) == []


def test_a_correction_is_compared_with_the_release_that_it_corrects():
    for tab in (browser().go("/list?id=greek"), browser().go("/club"), Tab().press("/open", code=read("pack.txt"))):
        assert "Spartan hoplite: TQ 7 → 8" in tab.text
        assert "is removed" not in tab.text and "its own cycles" not in tab.text


def test_a_correction_that_is_taken_back_gives_way_to_todays_list():
    tab = browser().go("/list?id=greek").click("ours sparta-hoplite")
    assert "corrected by" not in tab.text and "Theagenes" in tab.answer.html


def test_a_correction_of_todays_list_is_told_which_new_leaders_it_has_removed():
    tab = Tab().go("/list?id=early-macedonian").click("remove coenus")
    assert "Coenus is removed" in tab.text and "its own cycles" not in tab.text


def test_a_workbook_of_the_earlier_list_brings_nothing_new():
    tab = Tab().press("/lists", "import", file=("greek.xlsx", (SAMPLES / "greek.xlsx").read_bytes()))
    assert "The file has nothing that this list lacks." in tab.text
