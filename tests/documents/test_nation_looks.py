"""A nation's look: in our lists, in a player's file, and wherever a list goes."""

import re
from dataclasses import replace

import pytest
import tomli
from helpers import FORMULA, SHIPPED, edit, read, write
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.documents import packs
from gboh.documents.codes import PACK_CODE
from gboh.documents.stored import LIST
from gboh.in_force.fingerprints import list_fingerprint
from gboh.rules.nation import Look
from gboh.web import in_browser, player_setup

TABLE = """[look]
colour = "#7A4A12"
era = "On parade"
year = -321
plays = "Pikes & <horse>."
counters = ["phalanx", "king"]

"""
OWN = Look("#7a4a12", "On parade", -321, "Pikes & <horse>.", ("phalanx", "king"))
OURS = shipped.catalog()
GREEK = OURS.by_id("greek").look


@pytest.fixture
def dressed(drill):
    """drill.toml with a look, on lines 5 to 10."""
    edit("drill.toml", "[infantry]", TABLE + "[infantry]")


def look_of(run, line):
    data = run(f"show {line} --json").json["look"]
    return Look(**data | {"counters": tuple(data["counters"])})


def look_in(tab, id_):
    return player_setup.setup_in(tab.stored, in_browser.host().setup).lists.by_id(id_).look


def stored_list(tab):
    (id_,) = LIST.ids(tab.stored)
    return tomli.loads(PACK_CODE.read(LIST.read(tab.stored, id_).code))


@pytest.mark.parametrize("id_", SHIPPED)
def test_our_list_has_a_whole_look_that_fits_a_card(id_):
    nation = OURS.by_id(id_)
    look = nation.look
    assert (look.shade, look.missing) == (look.colour, ())
    assert look.era and look.year and 0 < len(look.plays) <= 45
    assert sorted(nation.pieces[one].hexes for one in look.counters) in ([1, 1], [1, 2])


def test_our_lists_differ_in_colour_and_their_eras_follow_each_other():
    looks = sorted((nation.look for nation in OURS.readable()[0]), key=lambda look: look.year)
    eras = [look.era for look in looks]
    assert len({look.colour for look in looks}) == len(SHIPPED)
    assert eras == sorted(eras, key=eras.index)


@pytest.mark.parametrize("id_", SHIPPED)
def test_a_copy_of_our_list_wears_its_look_and_takes_no_room_for_it(id_):
    copy = replace(OURS.by_id(id_), shipped=False, corrects=True)
    code = packs.carried_list(copy)
    assert code == packs.carried_list(replace(copy, look=Look()))
    assert packs.read_carried_list(code, FORMULA).look == copy.look


def test_a_look_may_be_left_out_in_whole_or_in_part(run, drill):
    assert look_of(run, "drill.toml") == Look()
    edit("drill.toml", "[infantry]", '[look]\ncolour = "#ffff00"\n[infantry]')
    assert (look := look_of(run, "drill.toml")) == Look("#ffff00")
    assert look.shade == "#6b6b00"


def test_a_look_changes_no_fingerprint(dressed):
    nation = gboh.load_army("army.toml").nation
    assert nation.look == OWN
    assert list_fingerprint(nation) == list_fingerprint(replace(nation, look=Look()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"#7A4A12"', '"red"', 'line 6, look.colour: "red" is not a colour. Write # and then red, green and blue'),
        ('"#7A4A12"', '"#7a4a12;top:0"', 'line 6, look.colour: "#7a4a12;top:0" is not a colour.'),
        ("colour", "color", "line 6, look.color: unknown key. Did you mean 'colour'?"),
        ("On parade", "x" * 41, "line 7, look.era: this is 41 characters long, and the limit is 40."),
        ("-321", '"321 BC"', 'line 8, look.year: expected a whole number from -4,000 to 2,100, not "321 BC".'),
        ("-321", "0", "line 8, look.year: there was no year 0. Write -1 for 1 BC"),
        ("Pikes & <horse>.", "x" * 81, "line 9, look.plays: this is 81 characters long, and the limit is 80."),
        ('"king"]', '"a", "b", "c"]', "line 10, look.counters: this names 4 counters, and the limit is 3."),
        ('name = "Drill"', "format = 3", "line 2, format: this file is in format 3, and this gboh reads up to 2."),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_look_is_named_with_its_place(run, dressed, old, new, message):
    edit("drill.toml", old, new)
    assert f"drill.toml, {message}" in run("show drill.toml", code=2).err


def test_a_counter_is_found_by_an_earlier_id_and_lint_names_one_that_is_gone(run, dressed):
    edit("drill.toml", '["phalanx", "king"]', '["Pikes", "pelast"]')
    edit("drill.toml", 'id = "phalanx",', 'id = "phalanx", aliases = ["pikes"],')
    assert look_of(run, "drill.toml").counters == ("phalanx",)
    remarks = {one["code"]: one["message"] for one in run("list lint drill.toml --json").json["findings"]}
    assert remarks["look-counter"] == (
        "The look names 'pelast', and the list has no such counter. Did you mean 'peltast'?"
    )


def test_an_own_look_goes_into_exports_packs_events_and_armies(run, dressed):
    run("list export drill.toml -o out/drill.toml -o drill.xlsx")
    run("list import drill.xlsx -o again/drill.toml")
    run("rules pack --list drill.toml -o club.toml")
    run("event new cup --rules club.toml")
    for line in ("out/drill.toml", "again/drill.toml", "drill --rules club.toml", "cup/lists/drill.toml"):
        assert look_of(run, line) == OWN
    run("build drill.toml -o away/army.toml")
    write("drill.toml", "")
    edit("away/army.toml", "../drill.toml", "drill")
    assert gboh.load_army("away/army.toml").nation.look == OWN


def test_every_list_and_pack_is_written_in_the_newest_format(run, dressed):
    run("list export drill.toml -o own.toml")
    run("list export greek -o ours.toml")
    run("rules pack --list drill.toml -o with.toml")
    run("rules pack --list ours.toml -o without.toml")
    run("event new cup --rules with.toml")
    files = ("own.toml", "with.toml", "cup/lists/drill.toml", "ours.toml", "without.toml", "cup/lists/greek.toml")
    assert [tomli.loads(read(file))["format"] for file in files] == [2] * 6
    assert (look_of(run, "cup/lists/greek.toml"), look_of(run, "ours.toml")) == (GREEK, Look())


def test_a_correction_keeps_our_look_while_a_counter_goes_and_comes_back():
    tab = Tab().go("/list?id=greek").press(None, "remove sacred-band")
    assert look_in(tab, "greek") == replace(GREEK, counters=("thebes-hoplite",))
    assert "look" not in stored_list(tab)["lists"]["greek"]
    assert look_in(tab.press(None, "ours sacred-band"), "greek") == GREEK
    assert not LIST.ids(tab.stored)


def test_a_correction_stores_only_what_it_changes_of_the_look():
    tab = Tab().go("/list?id=greek")
    tab.type({"text": tab.box("list-text").replace("[infantry]", '[look]\ncolour = "#102030"\n[infantry]')})
    tab.type({"infantry sacred-band tq": "8"})
    assert look_in(tab, "greek") == replace(GREEK, colour="#102030")
    assert stored_list(tab)["lists"]["greek"]["look"] == {"colour": "#102030"}


def test_the_app_keeps_an_own_look_through_edits_and_a_bare_sheet(dressed):
    tab = Tab().press("/lists", "import", file=("drill.toml", read("drill.toml").encode()))
    assert look_in(tab.type({"infantry guard tq": "7"}), "drill") == OWN
    tab.type({"text": tab.box("list-text").replace("On parade", "At war")})
    assert look_in(tab, "drill").era == "At war"
    tab.type({"text": re.sub('(id = |serves = .)"king"', r'\1"queen"', tab.box("list-text"))})
    assert look_in(tab, "drill").counters == ("phalanx",)
    assert look_in(tab.press(None, "remove phalanx"), "drill").counters == ()
    tab.press("/lists", "import", file=("drill.csv", b"Name,Type,Size,TQ,Count\nPikes,PH,10,7,3\n")).click("replace")
    assert look_in(tab, "drill") == replace(OWN, era="At war", counters=())
