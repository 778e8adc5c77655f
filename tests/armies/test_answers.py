"""Figures and words that must be the same wherever they are worked out."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from helpers import edit, on_posix, read, server, write, write_army

pytestmark = pytest.mark.usefixtures("drill")


def test_a_multiplier_follows_an_alias(run):
    edit("drill.toml", 'id = "scout"', 'aliases = ["scout"], id = "ranger"')
    write("rules.toml", "rout.multipliers = { scout = 6 }")
    assert run("check army.toml --rules rules.toml --json").json["rout"]["points"] == 64 + 30
    assert "Scout counts 6 × TQ" in run("check army.toml --rules rules.toml --full").out


def test_stock_counts_caps_and_the_collection_everywhere(run):
    page = server().test_client().get("/army?nation=late-macedonian&mounted=companion-agema")
    assert re.search(r"(?s)Late Companion Agema.*?(\w+) left", page.text)[1] == "None"
    write("owned.toml", "[owned]\nphalanx = 1")
    edit("drill.toml", "[leaders]", '[leaders]\ncaps = [{ counters = ["mcc", "general"], max = 2 }]')
    write_army(infantry=[], leaders=["king"])
    out = run("next army.toml --collection owned.toml").out
    assert re.search(r"Phalanx .* 60 +14 +1\b", out)
    assert re.search(r"Captain .* 10 +9 +2\b", out)


def test_doctrine_prices_from_a_rules_file_count_everywhere(run):
    edit("drill.toml", ", cost_doctrine = 40", "")
    write("rules.toml", "doctrine_prices.companion = 1")
    assert "250 to 350 points with Doctrine" in run("list lint drill.toml --rules rules.toml", code=1).out
    assert "A cost in brackets is that under Doctrine" in run("show drill.toml --rules rules.toml").out
    assert run("show drill.toml --rules rules.toml --json").json["mounted"]["counters"][0]["cost_doctrine"] == 1
    write("rules.toml", "doctrine_prices.triarii-i = 1")
    assert "no-doctrine-prices" in run("build drill.toml --rules rules.toml --doctrine --json").out


def test_elite_prices_round_halves_up(run):
    edit("drill.toml", "cost = [60, 70, 90]", "cost = 150, elite = true")
    assert run("show drill.toml --json").json["leaders"]["counters"][0]["cost"] == [150, 173, 210]


def test_an_event_needs_a_nation_that_can_play(run):
    write("rules.toml", "limits.leaders = 900")
    error = run("event new cup --rules rules.toml", code=1).err
    assert "No nation can field an army" in error
    assert not Path("cup").exists()
    run(re.search(r"'gboh (list lint .* --rules rules.toml)'", error)[1], code=1)
    assert "'gboh list lint greek --rules rules.toml'" in run("build greek --rules rules.toml", code=1).err


def test_a_nation_that_cannot_play_is_never_dealt(run):
    write("rules.toml", 'nations = ["greek", "indian"]\nlimits.nation.indian.infantry = 900')
    assert "Indian is left out" in run("event new cup --rules rules.toml").err
    assert "indian" not in run("event deal cup Ann Ben --copies 2").out


def test_what_macos_and_excel_leave_in_a_folder_is_no_list(run):
    write("cup/.DS_Store", "x")
    Path("my-lists").mkdir()
    for name in ("._drill.toml", "~$drill.toml"):
        shutil.copy("drill.toml", Path("my-lists", name))
    assert "drill" not in run("nations").out
    run("event new cup")
    Path("cup/lists/._greek.toml").write_bytes(b"\0\5\x16\7")
    assert "._" not in run("event deal cup", *range(14)).out
    assert run("event hands cup").out.count("plays") == 14


@pytest.mark.parametrize("role", ["RLC", "rlc", "Roman Legion Commanders"])
def test_a_role_can_be_left_out(run, role):
    for seed in range(4):
        leaders = run(f"build scipio --json --seed {seed} --without", role).json["army"]["leaders"]
        assert not {"tribune", "tribune-antonius"} & set(leaders)


def test_a_numbered_note_is_no_markdown_list(run):
    edit("drill.toml", 'name = "Drill"', 'name = "Drill"\nnotes = ["10. Legion", "3) Ala", "12.5 points"]')
    run("export army.toml -o r.md")
    assert "- 10\\. Legion\n- 3\\) Ala\n- 12.5 points" in read("r.md")


BROWSER = """#!{python}
import os, sys, time
(target,) = (word.partition("=")[2] for word in sys.argv if word.startswith("--print-to-pdf"))
if {exits_early} and os.fork():
    sys.exit()
with open(target, "wb", buffering=0) as file:
    file.write(b"%PDF half\\n")
    time.sleep(0.3)
    file.write(b"startxref %%EOF")
time.sleep(0 if {exits_early} else 100)
"""


@on_posix
@pytest.mark.parametrize("exits_early", [True, False])
def test_a_pdf_is_taken_when_the_file_is_whole(run, monkeypatch, exits_early):
    write("browser", BROWSER.format(python=sys.executable, exits_early=exits_early))
    Path("browser").chmod(0o755)
    monkeypatch.setenv("GBOH_BROWSER", str(Path("browser").resolve()))
    run("export army.toml -o r.pdf")
    assert read("r.pdf").splitlines()[::2] == ["%PDF half", "startxref %%EOF"]


@on_posix
def test_a_browser_that_is_a_snap_gets_its_page_in_the_home_folder(run, monkeypatch):
    confined = "assert not os.path.relpath(target, os.environ['HOME']).startswith('.')\nif True"
    write("browser", BROWSER.format(python=sys.executable, exits_early=True).replace("if True", confined, 1))
    Path("browser").chmod(0o755)
    Path("home").mkdir()
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    monkeypatch.setenv("GBOH_BROWSER", str(Path("browser").resolve()))
    assert "did not print" in run("export army.toml -o r.pdf", code=2).err
    monkeypatch.setattr("gboh.sheets.render.pdf.SNAP", Path("browser"))
    run("export army.toml -o r.pdf")
    assert not list(Path("home").iterdir())


@pytest.mark.parametrize(
    ("wish", "id_"),
    [("2 african phalanxes", "africa-ph"), ("2 elephants", "african-elephant"), ("2 slingers", "balearic-slinger")],
)
def test_a_wish_may_be_a_plural(run, wish, id_):
    army = run("build carthaginian --json --with", wish).json["army"]
    assert (army["infantry"] + army["mounted"]).count(id_) >= 2
