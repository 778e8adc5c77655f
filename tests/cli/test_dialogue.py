"""What each answer does in `gboh buy`, through a pipe."""

import io
import re
from collections import Counter as Tally

import pytest
from helpers import SHIPPED, edit, write_army

import gboh
from gboh.cli.prompt.commands import command_in
from gboh.cli.prompt.purchases import read_line
from gboh.engine.check import check

pytestmark = pytest.mark.usefixtures("drill")


def army():
    return gboh.load_army("mine.toml")


@pytest.fixture
def answer(run, monkeypatch):
    def answer(*lines, nation=None, options=""):
        if nation:
            run(f"new {nation} mine.toml --force")
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))
        return run(f"buy mine.toml {options}").out

    return answer


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("2 1", [(2, "row-1")]),
        ("2", [(1, "row-2")]),
        ("2 1 4 2", [(2, "row-1"), (4, "row-2")]),
        ("1, 2", [(1, "row-1"), (1, "row-2")]),
        ("2x 1", [(2, "row-1")]),
        ("2 x hastati i", [(2, "hastati i")]),
        ("2×hastati i", [(2, "hastati i")]),
        ("2 × hastati i", [(2, "hastati i")]),
        ("velites-i velites-ala-i", [(1, "velites-i"), (1, "velites-ala-i")]),
        ("velites i velites, ala i", [(1, "velites i"), (1, "velites, ala i")]),
        ("principes i first principes i", [(1, "principes i"), (1, "first principes i")]),
        ("tribune antonius", [(1, "tribune antonius")]),
        ("tribune, antonius", [(1, "tribune"), (1, "antonius")]),
        ("tribune tribune", [(1, "tribune"), (1, "tribune")]),
        ("picked equites, ala", [(1, "picked equites, ala")]),
        ("x hastati", [(1, "x hastati")]),
        ("light numidian", [(1, "light numidian")]),
        ('3 "cohort, ala x" 2 1', [(3, "cohort, ala x"), (2, "row-1")]),
        ("legion x laelius", [(1, "legion x"), (1, "laelius")]),
        (",", []),
    ],
)
def test_a_line_is_read_as_a_player_means_it(line, meant):
    assert read_line(line, gboh.load_nation("scipio"), ["row-1", "row-2"]) == meant


@pytest.mark.parametrize("nation", SHIPPED)
def test_every_name_and_id_is_one_purchase_alone_and_beside_any_other(nation):
    nation = gboh.load_nation(nation)
    for first, second in zip(nation.pieces.values(), [*nation.pieces.values()][1:], strict=False):
        assert read_line(f"2 {first.name}", nation) == [(2, first.name)]
        assert read_line(f"{first.id} {second.id}", nation) == [(1, first.id), (1, second.id)]
        assert read_line(f"{first.name} 2 {second.name}", nation) == [(1, first.name), (2, second.name)]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("phalanx scoot", "Did you mean 'scout'?"),
        ("phalanx 2", "A count goes before its name, as in: 2 phalanx."),
        ("phalnx", "Did you mean 'phalanx'?"),
        ("phalanx finish", "'finish' needs a line of its own."),
        ("undo", "'remove' takes out any counter."),
        ("99", "There is no row 99."),
        ("0 phalanx", "a count runs from 1"),
        ("phalanx peltast archer archer", "it is SK, and you are at go-around 2"),
        ("again", "Infantry has no whole go-around to repeat."),
        ("yes", "No swap is on offer."),
        ("remove", "Say what to remove"),
        ("remove guard", "The army has 0 × Guard"),
        ("phalanx " * 201, "200 words at most"),
    ],
)
def test_a_line_with_a_fault_says_why_and_buys_nothing(answer, line, why):
    assert why in answer(line, nation="drill.toml")
    assert army().all_ids == ()


def test_a_line_is_one_step_of_undo(answer):
    answer("phalanx pelt archer", "2 companion king", "undo", nation="drill.toml")
    assert army().all_ids == ("phalanx", "peltast", "archer")
    answer("remove archer peltast")
    assert army().all_ids == ("phalanx",)


def test_the_screen_has_the_go_around_and_the_rout_points(answer):
    out = answer("2 1", nation="carthaginian")
    assert "Go-around 1   HI HI [MI] MI MI MI LI SK\nLI or HI may replace MI." in out
    assert re.search(r"Celtic foot +MI +MI +5 +5 +5 +28 +5 +12\n", out)
    assert "Infantry 110/850   Mounted 0/1,200   Leaders 0/300\n28 Rout Points so far, and 2,240 points left" in out
    assert out.count("TQ Troop Quality") == 1


def test_again_goes_on_from_where_it_was_stopped(answer):
    out = answer("2 phalanx 4 ligurian african-li balearic", "again", nation="carthaginian")
    assert "No further Ligurian: its Max is 6." in out
    assert army().infantry[8:] == ("africa-ph", "africa-ph", "ligurian", "ligurian")
    answer("2 celt", "again")
    assert army().infantry[14:] == army().infantry[6:8]


def test_again_passes_a_slot_that_must_be_skipped(answer):
    edit("drill.toml", "max = 3 }]", "max = 1 }]")
    out = answer("phalanx peltast archer", "again", nation="drill.toml")
    assert "Go-around 2   (HI) [LI] SK\nSkipped, as used up or too dear: HI." in out
    assert army().infantry == ("phalanx", "peltast", "archer", "peltast", "archer")


@pytest.mark.parametrize("nation", SHIPPED)
def test_again_never_leads_into_a_dead_end(answer, run, nation):
    built = gboh.check(gboh.build(nation, seed=1)).army
    for category, word in (("infantry", "i"), ("mounted", "m")):
        first = getattr(built, category)[: len(getattr(built.nation, category).cycle.slots)]
        answer(word, " ".join(first), "20 again", nation=nation)
        assert getattr(army(), category)[: len(first)] == first
        assert run("next mine.toml --json").json[category]["lacks"] is not None


def test_a_pick_that_does_not_fit_is_offered_as_a_swap(answer):
    write_army("mine.toml")
    out = answer("guard")
    assert "Swap 1 Phalanx for 1 Guard? Type yes." in out
    assert "guard" not in army().infantry
    answer("guard", "army", "yes")
    assert Tally(army().infantry) == {"phalanx": 1, "guard": 1, "peltast": 2, "archer": 2}


def test_a_pick_out_of_turn_is_offered_as_it_is(answer):
    assert "Add 4 Celtic foot out of turn? Type yes." in answer("4 celtic foot", "y", nation="carthaginian")
    assert len(army().infantry) == 4


def test_a_dead_end_comes_with_its_way_out(answer):
    write_army("mine.toml", leaders=["mcc"])
    assert "Type yes." in answer("prince", "yes").split("added 1 Prince")[1]
    assert gboh.check(army()).status == "unfinished"


def test_the_swap_for_a_better_ratio_does_what_it_says(answer, run):
    run("build carthaginian --seed 1 -o mine.toml")
    before = run("check mine.toml --json").json["rout"]
    routs_at, ratio = map(int, re.search(r"and rout later: at (\d+) with (\d+)%\? Type yes", answer("yes")).groups())
    verdict = run("check mine.toml --json").json
    assert (verdict["rout"]["routs_at"], verdict["rout"]["ratio"]) == (routs_at, ratio)
    assert routs_at > before["routs_at"] and ratio > before["ratio"]
    assert not verdict["findings"]


@pytest.mark.parametrize(
    ("line", "has_offer", "command"),
    [("N", True, "no"), ("n", False, None), ("swap", False, "yes"), ("3 again", False, "again"), ("2 u", False, None)],
)
def test_a_lone_letter_is_an_answer_only_to_an_offer(line, has_offer, command):
    assert command_in(line, has_offer) == command


def test_the_army_is_checked_once_for_each_line(answer, monkeypatch):
    seen = []
    monkeypatch.setattr("gboh.cli.prompt.dialogue.check", lambda *given: seen.append(given[0]) or check(*given))
    answer("phalanx", "peltast", nation="drill.toml")
    assert [one.infantry for one in seen] == [(), ("phalanx",), ("phalanx", "peltast")]


def test_an_offer_lapses_with_the_next_change(answer):
    assert "No swap is on offer." in answer("archer", "phalanx", "yes", nation="drill.toml")
    assert army().all_ids == ("phalanx",)


def test_one_word_buys_a_legion_with_its_ala(answer, run):
    assert "legion-i 1,099, legion-x 1,040" in answer("legion", nation="scipio")
    assert len(army().infantry) == 28
    assert not [one for one in run("check mine.toml --json", code=1).json["findings"] if one["category"] == "infantry"]
    assert "1,125 is the most allowed" in answer("legion-x")
    assert "Choose legion-x." in answer("legion-i")
    run("undo mine.toml")
    run("buy mine.toml legion-x")
    assert army().infantry.count("hastati-x") == 4


def test_the_name_of_a_cohort_still_buys_one_cohort(answer):
    answer("tenth legion", "veteran", nation="caesar")
    assert army().infantry == ("tenth-legion-cohort", "veteran-cohort")


def test_army_and_help(answer):
    out = answer("phalanx pelt archer phalanx", "army", "help", nation="drill.toml")
    assert re.search(r"(?m)^Phalanx +2 +PH", out)
    assert all(re.search(rf"(?m)^{word}\b", out) for word in ("again", "undo", "finish", "quit", "army", "yes"))
    assert "Roman legion" not in out


def test_each_elite_leader_on_a_line_is_asked_about(answer):
    answer("general king", "full", nation="drill.toml", options="--rules elite")
    assert army().elite == {"king": "full"}


def test_it_goes_on_from_what_another_program_has_saved(run, monkeypatch):
    def answers(_):
        if len(lines) == 3:
            write_army("mine.toml", infantry=["guard"], mounted=[], leaders=[])
        return lines.pop(0)

    lines = ["1", "1", "q"]
    run("new drill.toml mine.toml")
    monkeypatch.setattr("builtins.input", answers)
    run("buy mine.toml")
    assert army().all_ids == ("guard", "peltast")


def test_a_category_that_he_leaves_alone_keeps_the_order_of_his_file(answer):
    write_army("mine.toml", infantry=["2 archer", "2 peltast", "2 phalanx"], leaders=[])
    before = army().infantry
    answer("king")
    assert (army().infantry, army().leaders) == (before, ("king",))


def test_an_offer_has_all_of_the_line_or_is_not_made(answer, run):
    assert "Type yes" not in answer("epaminondas phayllus", nation="greek")
    run("build carthaginian --start cannae -o mine.toml --force")
    before = Tally(army().all_ids)
    assert "Type yes" in answer("bruttian 2 elephant", "yes")
    assert Tally(army().all_ids) >= Tally({"bruttian": before["bruttian"] + 1, "african-elephant": 2})
    assert gboh.check(army()).status != "illegal"


@pytest.mark.parametrize("word", ["n", "no"])
def test_an_offer_can_be_declined(answer, word):
    assert "No swap is on offer." in answer("elephant", word, "yes", nation="carthaginian")
    assert army().all_ids == ()


def test_a_name_means_the_counter_that_comes_next(answer):
    answer("m", "equites-i masinissa", "masinissa", nation="scipio")
    assert (army().mounted, army().leaders) == (("equites-i", "masinissa-lc"), ("masinissa",))
    answer("2 phalanx 4 numidian", nation="carthaginian")
    assert army().infantry[2:] == ("numidian-mi",) * 4
    assert "could be Numidian light foot or Numidian levy. Type more" in answer("numidian")


def test_again_finds_the_go_around_after_a_counter_is_exchanged(answer):
    answer("2 phalanx 4 celt african-li balearic", "remove celt", "ligurian", "again", nation="carthaginian")
    counts = Tally(army().infantry)
    assert (len(army().infantry), counts["celt-mi"], counts["ligurian"]) == (16, 6, 2)


def test_the_word_that_buys_a_legion_removes_it(answer, run):
    out = answer("legion legion-recruit", "remove legion", "remove legion-recruit", nation="caesar")
    assert "'legion' could be legion-tenth or legion-recruit" in out
    assert army().infantry == ("tenth-legion-cohort",) * 10
    run("remove mine.toml legion")
    assert army().infantry == ()


def test_the_counters_of_later_slots_are_named_with_any_short_stock(answer):
    assert "Cretan archer 10 (1 left)" in answer(nation="early-macedonian")
    assert "Or LN: Celtic lancer" in answer("m", nation="carthaginian")
