"""What `check`, `build`, `complete` and `export` put on a screen, and the text roster."""

import re
from pathlib import Path

import pytest
from helpers import SHIPPED, edit, on_posix, read, refused, write, write_army
from terminals import terminal

import gboh


@pytest.fixture(autouse=True)
def eighty_columns(empty_folder, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def widest(text):
    return max(map(len, text.splitlines()))


@pytest.mark.parametrize("nation", SHIPPED)
def test_a_legal_army_has_a_verdict_that_fits_a_screen(run, nation):
    built = run(f"build {nation} --seed 1 --no-officers --name Hammer --player Ann -o army.toml").out
    brief, full = run("check army.toml").out, run("check army.toml --full").out
    army, verdict = gboh.load_army("army.toml"), run("check army.toml --json").json
    assert len(brief.splitlines()) <= 20
    assert max(map(widest, (built, brief, full, run("next army.toml").out, run(f"show {nation}").out))) <= 80
    assert f"LEGAL, routs at {verdict['rout']['routs_at']}" in brief
    assert all(f"{name} {verdict['spent'][name.lower()]:,}/" in brief for name in ("Infantry", "Mounted", "Leaders"))
    assert all("reconstruction and not Sal Vasta's" in text for text in (built, brief, full))
    assert brief in built
    assert all(army.nation.name_of(id_)[:20] in built for id_ in army.all_ids)
    assert ["Go-around 1" in text for text in (brief, built, full)] == [False, False, True]


@pytest.mark.parametrize("command", ["build carthaginian", "complete army.toml"])
def test_full_has_the_purchases_and_the_sources(run, command):
    run("new carthaginian army.toml")
    out = run(f"{command} --full").out
    assert "Infantry purchases" in out and "Where the figures come from" in out


@pytest.mark.parametrize("nation", SHIPPED)
def test_every_abbreviation_is_explained(run, nation):
    for command in (f"build {nation} --seed 1", f"build {nation} --seed 1 --full", f"show {nation}"):
        out = " ".join(run(command).out.split())
        codes = set(re.findall(r"\b[A-Z]{2,3}\b", out)) - {"GMT", "PC", "AT", "II", "III", "VII", "XIV", "XV", "XIX"}
        assert [code for code in codes if not re.search(rf"(?:^|[,.-] |\d ){code} [A-Za-z][a-z]", out)] == []


def test_notices_that_do_not_fit_are_counted_and_left_for_full(run):
    run("list export persian -o mine.toml")
    run("build mine.toml --seed 1 -o army.toml")
    infantry, rest = read("mine.toml").split("[mounted]")
    write("mine.toml", re.sub(r"( tq = \d+,)( ma = [^,]+,)?", r"\1 ma = 2,", infantry) + "[mounted]" + rest)
    out = run("check army.toml").out
    assert len(out.splitlines()) <= 20
    assert re.search(r"--full shows \d+ more notices", " ".join(out.split()))


def test_a_rebuilt_price_among_the_designers_is_not_passed_off_as_his(run, drill):
    edit("drill.toml", 'name = "Drill"', 'name = "Drill"\nprices = "1996"')
    edit("drill.toml", ", cost = 25", "")
    out = " ".join(run("check army.toml").out.split())
    assert "The price of Peltast is a reconstruction and not Sal Vasta's." in out


def test_an_illegal_army_has_its_reasons_and_its_repair(run, drill):
    write_army(infantry=["2 phalanx", "4 archer"])
    out = run("check army.toml", code=1).out
    assert out.startswith("army.toml: ")
    assert "[cycle-broken]" in out and "The smallest change that makes it legal" in out
    assert "Rule:" not in out and "Rule:" in run("check army.toml --full", code=1).out
    assert widest(out.split("\n", 1)[1]) <= 80


@on_posix
@pytest.mark.parametrize(("nation", "verdict", "colour"), [("greek", "LEGAL", "green"), (None, "UNFINISHED", "red")])
def test_a_terminal_gets_colour_unless_it_wants_none(run, nation, verdict, colour):
    run(f"build {nation} --rules tournament -o army.toml" if nation else "new greek army.toml")
    for variables, expected in (({}, colour), ({"NO_COLOR": "1"}, "default")):
        with terminal("check army.toml", lines=60, **variables) as player:
            player.ends()
            assert player.colour_of(verdict) == expected
            assert widest(player.text) < 80
    assert "\x1b" not in run("check army.toml", code=0 if nation else 1).out


def test_export_needs_no_file_names(run):
    Path("club").mkdir()
    run("build greek -o club/ann.v2.toml")
    for _ in range(2):
        run("export club/ann.v2.toml")
    assert sorted(path.name for path in Path("club").glob("ann*")) == ["ann.v2.html", "ann.v2.toml", "ann.v2.xlsx"]
    assert gboh.load_army("club/ann.v2.xlsx").all_ids


def test_export_keeps_a_file_of_that_name_which_is_not_its_own(run):
    run("build greek -o army.toml")
    write("army.html", "My notes")
    refused(run, "export army.toml", "--force")


def test_export_of_a_roster_writes_the_other_sheet_and_of_a_code_asks_for_a_name(run):
    run("build greek -o army.html -o army.txt")
    before = read("army.html")
    assert run("export army.html").out == "Wrote army.xlsx\n"
    assert read("army.html") == before
    refused(run, "export " + "".join(read("army.txt").partition("gboh1-")[1:]).replace("\n", "").split()[0], "-o")


@pytest.mark.parametrize("nation", SHIPPED)
def test_the_text_roster_has_one_line_for_each_kind_of_counter(run, nation):
    for seed in range(3):
        run(f"build {nation} --seed {seed} -o army.txt --force")
        army, lines = gboh.load_army("army.txt"), read("army.txt").splitlines()
        for id_ in set(army.all_ids):
            piece, count = army.nation.pieces[id_], army.all_ids.count(id_)
            ratings = f"SZ{piece.size} TQ{piece.tq} MA{piece.ma}" if id_ not in army.leaders else piece.role
            line = rf"- ({count} )?{re.escape(piece.name)}\*?: .*{ratings}.* \({piece.cost}, \d+\)"
            assert any(re.fullmatch(line, one) for one in lines), piece.name
