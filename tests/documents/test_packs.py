"""Corrections, club packs, and what an army carries."""

import shutil
from pathlib import Path

import pytest
from helpers import FORMULA, SHIPPED, edit, read, write

from gboh.documents import packs
from gboh.documents.codes import PACK_CODE


@pytest.fixture
def correction(run):
    """Ann's Caesar, whose veterans have TQ 9: (36 + 4 + 2) × 1.35 = 57 each, where ours cost 46."""
    run("list export caesar-roman -o mine.toml")
    edit("mine.toml", "format = 2", 'corrects = "caesar-roman"\nauthor = "Ann"')
    edit("mine.toml", 'missile = "J", size = 4, tq = 7', 'missile = "J", size = 4, tq = 9')


def veterans(run, line=""):
    return run(f"show caesar --json {line}").json["infantry"]["counters"][1]["cost"]


def test_a_correction_stands_in_for_our_list_under_its_authors_name(run, correction):
    assert veterans(run) == 46
    write("my-lists/any-name.toml", read("mine.toml"))
    caesars = [nation for nation in run("nations --json").json if "Caesar" in nation["name"]]
    assert [(one["id"], one["name"], one["shipped"]) for one in caesars] == [
        ("caesar-roman", "Caesar's Romans (corrected by Ann)", False)
    ]
    assert veterans(run) == 57
    run("build caesar -o army.toml -o a.txt -o a.md -o a.html -o a.csv")
    for file in ("a.txt", "a.md", "a.html", "a.csv"):
        assert "correction of the list" in " ".join(read(file).split())
    run("event new cup")
    assert "corrected by Ann" in run("event enter cup army.toml --player Ann").out


def test_a_workbook_becomes_a_correction_and_stays_one(run):
    run("list export caesar -o mine.xlsx")
    run("list import mine.xlsx -o my-lists/mine.toml --corrects caesar --author Ann")
    run("list export caesar -o again.xlsx")
    run("list import again.xlsx -o again.toml")
    assert read("again.toml") == read("my-lists/mine.toml")


def test_a_pack_has_the_rules_and_lists_as_a_file_or_a_code(run, correction, drill):
    options = "--rules tournament --list mine.toml --list drill.toml"
    run(f"rules pack {options} -o club.toml")
    code = run(f"rules pack {options}").out.strip()
    write("mailed.txt", f"Our pack:\n> https://club.example/gboh/#{code[:70]}\n> {code[70:]}\n")
    assert veterans(run) == 46
    for pack in ("club.toml", code, "mailed.txt"):
        assert veterans(run, f"--rules {pack}") == 57
        assert run(f"build drill --rules {pack} --json").json["judged_by"]["rules"]["name"] == "Tournament"
    run("event new cup --rules club.toml")
    assert "Ann" in read("cup/lists/caesar-roman.toml")
    assert run("list lint caesar --fit --rules club.toml").err == ""


def test_a_list_in_a_pack_is_not_fitted(run, drill):
    edit("drill.toml", "mounted = 300", "mounted = 900")
    run("rules pack --list drill.toml -o club.toml")
    before = read("club.toml")
    assert "comes with a pack, and cannot be changed" in run("list lint drill --fit --rules club.toml", code=2).err
    assert read("club.toml") == before


def test_a_changed_list_in_a_pack_is_labelled_even_if_it_does_not_say_so(run, correction):
    run("rules pack --list mine.toml -o club.toml")
    edit("club.toml", 'corrects = "caesar-roman"\nauthor = "Ann"\n', "")
    assert "(corrected by a player)" in run("build caesar --rules club.toml").out


def test_a_pack_has_limits_packed_and_unpacked(run, correction):
    write("bomb.txt", PACK_CODE.write("#" * 2_000_000))
    assert "larger than the limit of 60,000 letters, or 1,000 kB" in run("rules show bomb.txt", code=2).err
    run("rules pack --list mine.toml -o club.toml")
    write("long.toml", read("club.toml") + "#" * 1_000_000)
    assert "30 lists and 1,000 kB at most" in run("rules show long.toml", code=2).err
    write("cut.txt", run("rules pack --list mine.toml").out[:-30])
    assert "damaged or cut off" in run("rules show cut.txt", code=2).err


def test_the_shipped_lists_do_not_count_towards_an_invitations_limit(run, drill):
    for number in range(30):
        write(f"my-lists/own-{number}.toml", read("drill.toml"))
    run("event new cup")
    run("event invite cup -o invitation.toml")
    write("cup/lists/one-more.toml", read("drill.toml"))
    assert "The invitation: a pack may hold 30 lists" in run("event invite cup -o more.toml", code=2).err
    assert len(packs.parse_pack(read("invitation.toml"), "", FORMULA).lists) == 30 + len(SHIPPED)
    edit("invitation.toml", "[lists.greek", "[lists.one-more")
    assert "invitation.toml: a pack may hold 30 lists" in run("rules show invitation.toml", code=2).err


@pytest.mark.slow
def test_an_army_carries_its_rules_and_no_name_passes_them_off_as_those_of_1996(run):
    write("cheap.toml", 'name = "the 1996 rules"\nprice_changes.infantry = -50')
    run("build persian --rules cheap.toml -o army.toml -o roster.html")
    Path("cheap.toml").unlink()
    for file in ("army.toml", "roster.html"):
        assert 'Not the standard game: judged by the house rules "the 1996 rules" (' in run("check", file).out
        out = run("check --rules 1996", file, code=1).out
        assert "Judged by the 1996 rules and the list that comes with gboh." in out


def test_an_army_carries_its_list(run, drill, correction):
    run("build drill.toml -o sent/drill-army.toml")
    run("build mine.toml --with veteran-cohort -o sent/caesar.toml")
    run("event new cup")
    for file in ("drill.toml", "mine.toml"):
        Path(file).unlink()
    assert "a player's own list (" in run("check sent/drill-army.toml").out
    assert "no list for Drill" in run("event enter cup sent/drill-army.toml --player Ann", code=2).err
    assert "Ann's correction of the list (" in run("check sent/caesar.toml").out
    assert (
        "Judged by the 1996 rules and the list that comes with gboh"
        in run("check sent/caesar.toml --rules 1996", code=1).out
    )


def test_an_army_keeps_our_list_even_where_a_correction_stands_in(run, correction):
    run("build caesar --with veteran-cohort -o army.toml")
    write("my-lists/mine.toml", read("mine.toml"))
    assert run("check army.toml --json").json["judged_by"]["standard"]


def test_a_step_without_rules_does_not_lose_what_the_army_carries(run, correction):
    run("build mine.toml --rules evening -o sent/army.toml")
    shutil.move("mine.toml", "gone.toml")
    run("remove sent/army.toml caesar")
    run("undo sent/army.toml")
    run("export sent/army.toml -o copy.toml")
    for file in ("sent/army.toml", "copy.toml"):
        verdict = run("check --json", file).json
        assert (verdict["judged_by"]["points"], verdict["judged_by"]["list"]["shipped"]) == (1400, False)
    run("remove copy.toml caesar --rules 1996")
    assert run("check copy.toml --json", code=1).json["judged_by"]["standard"]


def test_a_match_names_each_armys_game_and_warns_if_they_differ(run):
    run("build persian --rules tournament --player Ann -o a.toml")
    run("build greek --player Ben -o b.toml")
    out = run("match a.toml b.toml").out
    assert "Warning: these armies were bought under different rules." in out
    assert 'Ann: Not the standard game: judged by the house rules "Tournament"' in out
    assert "Ben: Judged by the 1996 rules" in out
