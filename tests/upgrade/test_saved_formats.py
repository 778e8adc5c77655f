"""What was stored with a release opens whole in every later one. The files in saved/ never change."""

import json
import re
import shutil

import pytest
import tomli
from helpers import TESTS, edit, read, server, write
from tabs import DAY, Tab

import gboh
from gboh.documents.collection_file import parse_collection
from gboh.event.model import Ending, Event, Pairing, Result, Round, System
from gboh.rules.counters import Category
from gboh.web.events.storage import stamp
from gboh.words import split_count

# An army of each list of the first release, built from an event's frozen lists, and what `check` then said of it.
FIGURES = json.loads(read(TESTS / "saved" / "format-1" / "shipped" / "figures.json"))
CORRECTED = ("caesar-roman", "gallic", "pompeian", "pyrrhic")


@pytest.fixture(autouse=True)
def format_1():
    shutil.copytree(TESTS / "saved" / "format-1", ".", dirs_exist_ok=True)


def test_an_army_with_its_list_rules_and_undo(run):
    result = run("check army.toml --rules rules.toml --json").json
    assert (result["spent"]["total"], result["elite"], result["findings"]) == (586, {"king": "partial"}, [])
    assert result["fingerprint"] in read("roster.txt")
    run("undo army.toml --rules rules.toml")
    assert gboh.load_army("army.toml").elite == {}


def test_an_army_that_undo_takes_back_to_its_own_rules(run):
    shutil.copy(TESTS / "saved" / "format-2" / "moved-army.toml", ".")
    assert "Judged by the 1996 rules" in run("check moved-army.toml", code=1).out
    run("undo moved-army.toml")
    assert "LEGAL, routs at 162" in (said := run("check moved-army.toml").out)
    assert 'the house rules "Club"' in said


def test_a_collection_and_a_list_workbook(run):
    assert parse_collection(read("collection.toml"), "", {}).counts == {"phalanx": 2}
    run("list import drill.xlsx -o again/drill.toml")
    assert run("show again/drill.toml --json").json == run("show drill.toml --json").json


def test_a_workbook_of_format_1_opens_as_the_army_of_its_code(run):
    result = run("check roster.xlsx --json").json
    assert (result["spent"]["infantry"], result["spent"]["mounted"], result["fingerprint"]) == (850, 1188, "f540-2028")


def test_a_workbook_of_format_2_opens_as_the_army_that_was_typed_in_it(run):
    """The drill army with Doctrine, a guard for a phalanx and partial Elite Initiative, as LibreOffice saved it."""
    shutil.copy(TESTS / "saved" / "format-2" / "roster.xlsx", "typed.xlsx")
    result = run("check typed.xlsx --json", code=1).json
    assert (result["spent"], result["elite"]) == (
        {"infantry": 174, "mounted": 281, "leaders": 110, "total": 565},
        {"king": "partial"},
    )


def test_a_workbook_of_format_3_opens_as_the_army_that_was_typed_in_it(run):
    """The drill army, with its peltasts' count moved to the guard, and partial Elite Initiative."""
    shutil.copy(TESTS / "saved" / "format-3" / "roster.xlsx", "typed.xlsx")
    result = run("check typed.xlsx --json", code=1).json
    assert (result["spent"], result["elite"]) == (
        {"infantry": 244, "mounted": 281, "leaders": 110, "total": 635},
        {"king": "partial"},
    )


@pytest.mark.parametrize("ending", ["txt", "csv", "html", "xlsx"])
def test_a_roster_with_a_mark_opens_and_gives_way_to_the_next_of_its_army_file(run, ending):
    shutil.copy(TESTS / "saved" / "format-2" / "rosters" / "ann.toml", ".")
    roster = shutil.copy(TESTS / "saved" / "format-3" / "rosters" / f"ann.{ending}", ".")
    assert gboh.load_army(roster).all_ids == gboh.load_army("ann.toml").all_ids
    edit("ann.toml", "Sacred Band", "Renamed")
    run("export ann.toml -o", roster)
    assert gboh.load_army(roster).name == "Renamed"


def test_an_event(run):
    assert [(row["player"], row["points"]) for row in run("event standings event --json").json] == [
        ("Ann", 3),
        ("Ben", 0),
    ]
    assert run("event pair event --sheets --json").json["pairs"] == [["Ann", "Ben"]]


@pytest.mark.parametrize("format_", [1, 2])
def test_a_link(format_):
    client, link = server().test_client(), read(TESTS / "saved" / f"format-{format_}" / "link.txt")
    write("linked.toml", client.get(link.strip().replace("/army", "/download/toml")).text)
    army = gboh.load_army("linked.toml")
    assert (army.name, army.infantry, army.elite) == (
        "Épire & co",
        ("macedon-ph", "macedon-ph", "greek-ally"),
        {"alexander": "full"},
    )


@pytest.fixture(params=["by the path of a list that is gone", "by id"])
def sample(request, id_):
    """The file of the army that was saved from this list, in each way that it may name the list."""
    file = f"shipped/{id_}.toml"
    if request.param == "by id":
        edit(file, f"cup/lists/{id_}.toml", id_)
    return file


@pytest.mark.parametrize("id_", [id_ for id_ in FIGURES if id_ not in CORRECTED])
def test_an_army_of_an_unchanged_list_keeps_its_figures(run, id_, sample):
    result = run("check --json", sample).json
    assert {key: result[key] for key in FIGURES[id_]} == FIGURES[id_]
    assert {finding["code"] for finding in result["findings"]} <= {"no-officer"}


@pytest.mark.parametrize("id_", CORRECTED)
def test_an_army_of_a_corrected_list_opens_whole(id_, sample):
    stored, army = tomli.loads(read(sample)), gboh.load_army(sample)
    for category in Category:
        entries = map(split_count, stored[category])
        assert list(army.ids(category)) == [counter for count, counter in entries for _ in range(count)]
    assert set(army.all_ids) <= set(army.nation.pieces)


@pytest.mark.parametrize("fingerprint", ["0000-0000", "da86-3977"], ids=["a player's own", "of another list"])
def test_a_list_that_we_never_shipped_is_not_stood_in_for(run, fingerprint):
    edit("shipped/pyrrhic.toml", "c128-cdae", fingerprint)
    assert "pyrrhic.toml: there is no such file" in run("check shipped/pyrrhic.toml", code=2).err


@pytest.mark.parametrize(
    ("id_", "notice"),
    [
        ("caesar-roman", "Numidian archer has changed since this army was saved: missile was J and is A."),
        ("gallic", "Gallic archer cost 12 when this army was saved, and costs 20 now."),
        ("pompeian", "Roman cavalry has changed since this army was saved: type was HC and is RC."),
        ("pyrrhic", "The list has changed since this army was saved, but not the prices or ratings"),
    ],
)
def test_an_army_of_a_corrected_list_is_told_what_changed(id_, notice, sample):
    findings = gboh.check(gboh.load_army(sample)).findings
    assert any(notice in finding.problem for finding in findings if not finding.is_error)


def test_a_code():
    army = gboh.load_army("code.txt")
    assert (army.name, army.player, army.doctrine) == ("Épire & co", "Ann", True)
    assert (army.all_ids, army.elite) == (
        ("macedon-ph", "macedon-ph", "greek-ally", "alexander"),
        {"alexander": "full"},
    )


def test_a_backup_opens_with_its_keys_in_any_order():
    data = json.loads((TESTS / "saved" / "format-1" / "backup.json").read_bytes())
    tab = Tab().press("/armies", "restore", file=("backup.json", json.dumps(data, sort_keys=True).encode("utf-16")))
    assert tab.stored == data["entries"]


@pytest.mark.parametrize("pack", ["club/pack.toml", "club/pack-code.txt"])
def test_a_pack_and_an_army_that_carries_it(run, pack):
    for army, rules in (("club/army.toml", ""), ("club/army-code.txt", ""), ("club/army.toml", f"--rules {pack}")):
        result = run(f"check {army} {rules} --json").json
        assert (result["legal"], result["spent"]["total"], result["rout"]["routs_at"]) == (True, 1532, 51)
        assert (result["judged_by"]["rules"]["fingerprint"], result["judged_by"]["list"]["fingerprint"]) == (
            "44b0-e2aa",
            "4699-ab46",
        )


def test_a_backup_with_a_clubs_game():
    tab = Tab().press("/armies", "restore", file=("backup.json", read("club/backup.json").encode()))
    assert all(words in tab.text for words in ("Pharsalus", "✓ Legal"))
    for words in ('"Club" (44b0-e2aa)', "corrected by Ann"):
        assert words in tab.go("/club").text
    tab.now += 1000 * DAY
    assert '"Old"' in Tab(dict(tab.go("/rules").type({"boxes": "2"}).stored)).go("/bin").click("back").text
    assert "Set aside, " in tab.go("/bin").text
    saved = tab.go("/collection").press(None, "download").download.data.decode()
    assert tomli.loads(saved) == tomli.loads(read("club/collection.toml")) | {"format": 2}


def test_an_events_archive_and_its_messages(run):
    """Ben and Cat rout at 103 and 108, and Cat has conceded. Neither came to the other table, and Eve sits out."""
    run("event open cup/cup.zip opened")
    run("event result opened", read("cup/result.txt"))
    found = {row["player"]: (row["points"], row["losses"]) for row in run("event standings opened --json").json}
    assert found == {"Ben": (3, 0), "Cat": (0, 1), "Ann": (0, 1), "Dan": (0, 1), "Eve": (0, 0)}
    assert "Largest bonus for underspending: 0%." in Tab().press("/open", code=read("cup/invitation.txt")).text
    restored = Tab().press("/armies", "restore", file=("backup.json", read("cup/backup.json").encode()))
    for tab in (Tab().press("/open", code=read("cup/game.txt")), restored.go("/play").follow("Match sheet")):
        assert re.search("Cup, round 1, table 2.* ROUTS AT 103 .* ROUTS AT 108", tab.text)
    assert "✓ neither came" in restored.go("/events").follow("Open").text
    assert 'value="Ann"' in restored.go("/list?id=greek").answer.html


def test_a_backup_with_a_bin_an_inbox_and_an_armys_purpose():
    tab = Tab()
    tab.now = 1_798_192_800_000  # the day that it was made
    tab.press("/armies", "restore", file=("backup.json", (TESTS / "saved" / "format-2" / "backup.json").read_bytes()))
    assert tab.go("/events").follow("Open").buttons("enter")
    for value in tab.go("/bin").buttons("back"):
        tab.press("/bin", value)
    assert 'The house rules "Ours"' in tab.go("/club").text
    assert "Hold the ford" in tab.go("/armies").text
    tab.follow("Greek")
    for words in ("For Cup.", "Against Indian"):
        assert words in tab.text
    assert "infantry=sacred-band&" in tab.answer.address


def test_a_copy_that_an_earlier_release_saved_still_ends_the_reminder():
    round_ = Round([Pairing(("Ann", "Ben"), result=Result(Ending.ROUT, "Ann", (10, 90)))], bye="Cat")
    assert stamp(Event("Cup", System.SWISS, 1, rounds=[round_])) == "bf14-7f34"  # as 0.1.0 has stored it


def test_a_list_with_a_look_in_each_form(run):
    shutil.copytree(TESTS / "saved" / "format-2" / "look", "look")
    run("list import look/drill.xlsx -o look/imported.toml")
    for line in ("look/drill.toml", "look/imported.toml", "drill --rules look/pack.toml"):
        assert run(f"show {line} --json").json["look"] == {
            "colour": "#7a4a12",
            "era": "On parade",
            "year": -321,
            "plays": "Pikes, and a little horse.",
            "counters": ["phalanx", "companion"],
        }
    assert gboh.load_army("look/army-code.txt").nation.look.era == "On parade"


def test_a_correction_from_before_there_were_looks_wears_ours(run):
    assert run("show caesar --rules club/pack.toml --json").json["look"] == run("show caesar --json").json["look"]
