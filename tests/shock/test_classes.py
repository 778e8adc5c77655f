"""Cataphracts and the two elephants: a class is optional, and changes only the odds."""

import re
import shutil

import pytest
import tomli
from helpers import SHIPPED, TESTS, edit, read, write
from tabs import Tab

import gboh
from gboh.in_force.fingerprints import list_fingerprint

OWN = {"companion": "cataphract", "elephant": "african"}


@pytest.fixture
def classed(drill):
    for name, class_ in OWN.items():
        edit("drill.toml", f'id = "{name}",', f'id = "{name}", class = "{class_}",')


def classes(run, line):
    return {row["id"]: row["class"] for row in run(f"show {line} --json").json["mounted"]["counters"] if "class" in row}


@pytest.mark.parametrize("id_", SHIPPED)
def test_our_counters_have_the_class_that_they_are_named_for(id_):
    for counter in gboh.load_nation(id_).mounted.counters:
        named = re.search("cataphract|indian(?= elephant)|african(?= elephant)", counter.name.lower())
        assert counter.class_ == (named[0] if named else ""), counter.id


def test_the_odds_of_our_counters_follow_their_classes(run):
    """Both are among the worked cases."""
    elephants = run("odds indian:indian-elephant carthaginian:african-elephant --json").json
    assert elephants["defender_routs"] == pytest.approx(0.786)
    assert run("odds persian:persian-cataphract caesar:veteran-cohort --json").json["superiority"] is None


def test_what_a_release_saved_without_classes_is_still_the_standard_game(run):
    shutil.copytree(TESTS / "saved" / "format-1", "saved")
    run("event open saved/cup/cup.zip cup")
    assert "class" not in read("cup/lists/persian.toml")
    assert classes(run, "cup/lists/persian.toml")["persian-cataphract"] == "cataphract"
    run("rules pack --list cup/lists/persian.toml -o pack.toml")
    for rules in ("", "--rules pack.toml"):
        assert run(f"check saved/shipped/persian.toml {rules} --json").json["judged_by"]["standard"]


def test_a_correction_may_take_a_class_away(run):
    run("list export persian -o persian.toml")
    edit("persian.toml", 'id = "persian-cataphract",', 'id = "persian-cataphract", class = "none",')
    write("my-lists/persian.toml", 'corrects = "persian"\n' + read("persian.toml"))
    assert run("odds persian:persian-cataphract caesar:veteran-cohort --json").json["superiority"] == "DS"


def test_a_class_changes_no_fingerprint(drill):
    before = list_fingerprint(gboh.load_army("army.toml").nation)
    edit("drill.toml", 'id = "elephant",', 'id = "elephant", class = "indian",')
    nation = gboh.load_army("army.toml").nation
    assert (nation.classes, list_fingerprint(nation)) == ({"elephant": "indian"}, before)


def test_an_own_class_goes_into_exports_packs_and_events_in_format_2(run, classed):
    run("list export drill.toml -o out/drill.toml -o drill.xlsx")
    run("list import drill.xlsx -o again/drill.toml")
    run("rules pack --list drill.toml -o club.toml")
    run("event new cup --rules club.toml")
    for line in ("out/drill.toml", "again/drill.toml", "drill --rules club.toml", "cup/lists/drill.toml"):
        assert classes(run, line) == OWN
    assert [tomli.loads(read(file))["format"] for file in ("out/drill.toml", "club.toml")] == [2, 2]


def test_a_saved_list_with_classes_in_each_form(run):
    shutil.copytree(TESTS / "saved" / "format-2" / "classes", "saved")
    run("list import saved/drill.xlsx -o saved/imported.toml")
    for line in ("saved/drill.toml", "saved/imported.toml", "drill --rules saved/pack.toml"):
        assert classes(run, line) == OWN


@pytest.mark.parametrize(
    ("class_", "message"),
    [("indian", "the class indian is only for EL, and this is HC"), ("armoured", "cataphract")],
)
def test_a_mistaken_class_is_named_with_its_place(run, drill, class_, message):
    edit("drill.toml", 'id = "companion",', f'id = "companion", class = "{class_}",')
    error = " ".join(run("show drill.toml", code=2).err.split())
    assert "drill.toml, line 19" in error and message in error


def test_the_editor_changes_a_class():
    odds = "/odds?attacker_army=persian&attacker=persian-cataphract&defender_army=caesar-roman&defender=veteran-cohort"
    tab = Tab()
    assert "no superiority" in tab.go(odds).text
    tab.go("/list?id=persian").type({"mounted persian-cataphract class": "none"})
    assert "defender superior" in tab.go(odds).text
