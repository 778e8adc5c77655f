"""Step by step, the dialogue, wishes, collections and long searches."""

import io
import re
from collections import Counter
from pathlib import Path

import pytest
from helpers import CASES, edit, read, write, write_army

import gboh
from gboh.engine.optimise import optimise
from gboh.errors import SearchLimitError
from gboh.search.clock import Clock

pytestmark = pytest.mark.usefixtures("drill")

BY_HAND = """\
# My army
nation = "drill.toml"  # the club's list
infantry = [
  "Phalanx",  # the anvil
  # light troops next
  "peltast",  # screen
]
leaders = ["king"]  # himself
# the end
"""


def army(name="mine.toml"):
    return gboh.load_army(name)


def test_buy_remove_and_undo(run):
    run("new drill.toml mine.toml --player Ann")
    assert "Infantry 85/200   Mounted 180/300   Leaders 0/100" in run("buy mine.toml PHAL pelt 2 companion").out
    run("remove mine.toml companion phalanx")
    assert army().all_ids == ("peltast", "companion")
    run("undo mine.toml")
    assert army().all_ids == ("phalanx", "peltast", "companion", "companion")
    run("undo mine.toml")
    assert (army().all_ids, army().player) == ((), "Ann")
    assert "nothing to undo" in run("undo mine.toml", code=1).err


@pytest.mark.parametrize(
    ("wanted", "code", "why"),
    [
        (
            "archer phalanx archer",
            1,
            "it is SK, and you are at go-around 2, slot 2 of 3: LI is due.\nAllowed at that point: peltast.",
        ),
        ("regent", 1, "with him, the army has 2 Overall Commanders (King and Regent) and may have only one."),
        ("2 companion scout 2 elephant", 1, "its Max is 1."),
        ("--any-order 2 phalanx guard", 1, "Phalanx and Guard share a Max of 3."),
        ("king --elite full", 1, "Elite Initiative is off."),
        ("p", 2, "could be phalanx, peltast or prince"),
        ("elefant", 2, "Did you mean 'elephant'?"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(run, wanted, code, why):
    write("mine.toml", BY_HAND)
    assert why in run(f"buy mine.toml {wanted}", code=code).err
    assert read("mine.toml") == BY_HAND


def test_comments_survive_every_step(run):
    Path("mine.toml").write_bytes(BY_HAND.replace("\n", "\r\n").encode("utf-16"))
    write("rules.toml", "elite = true")
    steps = [
        "buy mine.toml archer mcc",
        "buy mine.toml king --elite partial",
        "remove mine.toml peltast king",
        "undo mine.toml",
    ]
    for step in [*steps, "complete mine.toml"]:
        run(f"{step} --rules rules.toml")
        for comment in ("My army", "the club's list", "the anvil", "light troops next", "screen", "himself", "the end"):
            assert read("mine.toml").count(f"# {comment}") == 1, step
    assert army().elite == {"king": "partial"}
    assert army().infantry[:3] == ("phalanx", "peltast", "archer")
    assert b"\r\n" in Path("mine.toml").read_bytes()


def test_undo_does_not_guess_after_an_edit_by_hand(run):
    write("mine.toml", BY_HAND)
    run("buy mine.toml archer")
    write("mine.toml", read("mine.toml").replace('"Phalanx",', "", 1))
    assert "edited by hand" in run("undo mine.toml", code=1).err


def test_next_marks_dead_ends(run):
    # After 170 of 200, Archer ends at 182 with another affordable, and Peltast ends at 195.
    write_army("mine.toml", infantry=["phalanx", "2 peltast", "phalanx"], mounted=[], leaders=["regent"])
    view = run("next mine.toml --json").json
    assert (view["infantry"]["buy"], view["mounted"]["buy"]) == (["peltast"], ["companion"])
    assert set(view["leaders"]["buy"]) == {"prince", "general"}
    write_army("mine.toml", leaders=["mcc"])
    view = run("next mine.toml --json").json
    assert set(view["leaders"]["dead_ends"]) == {"prince"}  # He serves only the Regent, who leads no MCC.
    assert view["infantry"]["finished"]
    assert "dead end" in run("next mine.toml").out


def test_next_says_what_a_free_pick_lacks(run):
    write_army("mine.toml", mounted=["elephant", "scout"])
    assert run("next mine.toml --json").json["mounted"]["lacks"] == ["companion", "companion"]
    assert "One way to finish: 2 Companion." in run("next mine.toml").out


def test_the_dialogue(run, monkeypatch):
    run("new drill.toml mine.toml")
    monkeypatch.setattr("sys.stdin", io.StringIO("1\nscoot\n99\narcher\npelt\nu\nl\nking\n"))
    out = run("buy mine.toml").out
    assert army().all_ids == ("phalanx", "king")
    assert "Go-around 1   HI LI [SK]\nLI may replace SK." in out
    assert "Did you mean 'scout'?" in out
    monkeypatch.setattr("sys.stdin", io.StringIO("f\nq\n"))
    assert "The army is legal." in run("buy mine.toml").out
    assert army().infantry[0] == "phalanx"


def test_ctrl_c_loses_nothing(run, monkeypatch):
    answers = ["guard"]

    def answer(_):
        if answers:
            return answers.pop()
        raise KeyboardInterrupt

    run("new drill.toml mine.toml")
    monkeypatch.setattr("builtins.input", answer)
    run("buy mine.toml")
    assert army().infantry == ("guard",)


@pytest.mark.parametrize("how", ["--seed 1", "--seed 2", "--maximize tq"])
def test_wishes(run, how):
    result = run(f"build early-mac --with '4 companion' --with 3 --with greek-ally --commander phil --json {how}").json
    counts = Counter(result["army"]["infantry"] + result["army"]["mounted"])
    assert (counts["companion"], counts["greek-ally"], result["army"]["leaders"][0]) == (4, 3, "philip")
    assert "african-elephant" not in run(f"build carth --without elephant --json {how}").json["army"]["mounted"]


@pytest.mark.parametrize(
    ("wishes", "why"),
    [
        ("--with '4 companion'", "the Max is 3"),
        ("--with '3 phalanx'", "The nearest legal army has 2 Phalanx where 3 must be kept."),
        ("--without HC", "needs 2 Companion, which you left out"),
        ("--with scout --without scout", "is asked for and is also left out"),
        ("--commander king --with prince", "same person"),
        ("--ratio 20", "No legal army of Drill has a Rout Ratio of 20%"),
        ("--ratio 33", "The rules give 20%, 25%, 30%, 35%, 40%, 45% or 50%."),
    ],
)
def test_an_impossible_wish_gets_the_reason(run, wishes, why):
    assert why in run(f"build drill.toml {wishes} -o mine.toml", code=1).err
    assert not Path("mine.toml").exists()


def test_complete_keeps_everything_whatever_its_order(run):
    write_army("mine.toml", infantry=["2 archer", "guard"], mounted=["elephant"], leaders=["prince"])
    before = army()
    assert run("complete mine.toml --json").json["legal"]
    assert not Counter(before.all_ids) - Counter(army().all_ids)
    run("undo mine.toml")
    assert army().all_ids == before.all_ids


def test_a_collection_limits_but_never_relaxes(run):
    write("owned.toml", "[owned]\nPhalanx = 0\nelephant = 0")
    result = run("build drill.toml --collection owned.toml -o mine.toml --json", code=1)
    assert "needs 1 Elephant and you own 0: 1 short" in result.err
    write("owned.toml", "[owned]\nPhalanx = 0")
    for seed in range(5):
        run(f"build drill.toml --collection owned.toml --seed {seed} -o mine.toml --force")
        assert "phalanx" not in army().infantry
        run("check mine.toml")
    run("new drill.toml empty.toml")
    assert run("next empty.toml --collection owned.toml --json").json["infantry"]["buy"] == ["guard"]
    assert "your collection has 0" in run("buy empty.toml phalanx --collection owned.toml", code=1).err
    assert (
        "phalanx"
        not in run("check empty.toml --collection owned.toml --json", code=1).json["repair"]["add"]["infantry"]
    )


def test_a_search_that_is_stopped_says_so():
    class Impatient(Clock):
        def tick(self):
            if self.held_bytes > 500_000:
                raise SearchLimitError("Stopped.")

    best = optimise(gboh.Army(gboh.load_nation("persian")), "rout-level", clock=Impatient())
    assert not best.proven
    assert gboh.check(best.army).legal


def test_no_time_at_all_still_gives_a_legal_army(run):
    result = run("build persian --maximize rout-level --time-limit 0")
    assert "time limit of 0 s. This army" in result.out
    assert "is legal but not proven best." in result.out


def test_artillery_and_skirmishers_add_no_shock(run):
    write_army(infantry=["2 phalanx", "2 peltast", "2 archer"])
    edit("drill.toml", 'type = "LP"', 'type = "OX"')
    # Two phalanxes, two Companions, an Elephant, and two Scouts, of which the second crosses the limit
    assert run("complete army.toml --maximize shock --json").json["optimum"]["value"] == 140 + 64 + 30 + 24


def test_compare(run):
    (row,) = run("compare drill.toml --json").json
    best = run("build drill.toml --maximize rout-level --json").json
    assert row["rout_level"][0] <= 22.4 <= row["rout_level"][1] == best["rout"]["level"]
    assert "Drill*" in run("compare drill.toml").out


def test_at_ten_times_the_size_an_unproven_army_still_gains_by_underspending(run, monkeypatch):
    monkeypatch.setattr("gboh.search.clock.MOST_MEGABYTES", 60)
    limits = "limits = { infantry = 8500, mounted = 12000 }\n[infantry]"
    write(
        "large.toml",
        re.sub(r"(size = \d+, max = \d+)", r"\g<1>0", read(CASES / "full-size.toml")).replace("[infantry]", limits),
    )
    result = run("build large.toml --maximize rout-level --json").json
    assert (result["legal"], result["optimum"]["proven"], result["rout"]["ratio"] > 35) == (True, False, True)


@pytest.mark.parametrize("keys", ["\x1b[A", "\x1bOA", "2 \x1b[A", "\x1b[Barcher", "arch\x1b[D"])
def test_an_arrow_key_buys_nothing(run, monkeypatch, keys):
    answers = ["q", keys]
    monkeypatch.setattr("builtins.input", lambda _: answers.pop())
    run("new early-macedonian mine.toml")
    assert "The arrow keys do not work here. Nothing was bought." in run("buy mine.toml --any-order").out
    run("buy mine.toml --any-order", keys, code=2)
    assert gboh.load_army("mine.toml").all_ids == ()
