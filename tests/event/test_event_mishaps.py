"""What organisers really meet, and an event as one archive."""

import random
import re
import shutil
import subprocess
import sys
import zipfile
from itertools import combinations
from pathlib import Path

import pytest
from event_folders import KILLED, everything, files, play, simulated, start, table
from helpers import edit, read, refused, write, write_army

from gboh.event.model import Ending, Result, System
from gboh.event.pairing import next_round
from gboh.event.standings import standings

pytestmark = pytest.mark.usefixtures("drill")


def paired(run, *games, bye=None):
    """Pair a round, and then make it these games by hand."""
    run("event pair cup")
    for game in games:
        if set(game.split()) not in seats()[0]:
            run(f"event fix cup {game}")
    assert seats()[1] == bye
    assert all(set(game.split()) in seats()[0] for game in games)


def seats():
    last = read("cup/event.toml").rpartition("[[rounds]]")[2]
    return [set(pair) for pair in re.findall(r'players = \["(\w+)", "(\w+)"', last)], re.search(r'bye = "(\w*)"', last)[
        1
    ] or None


def test_a_double_no_show_scores_nothing_and_blocks_nothing(run):
    start(run)
    run("event pair cup")
    assert "neither came" in run("event result cup --concede Ann --concede Ben").out
    assert (table(run), table(run, "losses"), table(run, "draws")) == tuple({"Ann": n, "Ben": n} for n in (0, 1, 0))
    run("event pair cup")


def test_unpairing_clearing_and_undoing_a_drop_each_lead_back(run):
    start(run, "Ann Ben Cat Dan")
    before = files()
    (a, b), _ = run("event pair cup --json --sheets").json["pairs"]
    write("cup/round-1/notes.txt", "mine")
    paired_up = files()
    run(f"event result cup {a}=0 {b}=30")
    assert "1 result, which would be lost" in run("event unpair cup", code=2).err
    run(f"event clear cup {b}")
    assert "still needs a result" in run(f"event drop cup {a}").err
    run(f"event drop cup {a} --undo")
    assert files() == paired_up
    run(f"event result cup {a}=0 {b}=30")
    run("event unpair cup --force")
    assert (files(), [path.name for path in Path("cup/round-1").iterdir()]) == (before, ["notes.txt"])
    assert "No round has been paired" in run("event unpair cup", code=2).err


def test_a_cleared_result_of_an_earlier_round_is_named(run):
    start(run)
    for _ in range(2):
        run("event pair cup")
        run("event result cup Ann=0 Ben=30")
    run("event clear cup Ann --round 1")
    assert "Round 1 still lacks" in run("event pair cup", code=2).err


def test_sitting_out_and_coming_late(run):
    start(run, "Ann Ben Cat")
    run("event sit-out cup Cat")
    assert run("event pair cup --json").json["idle"] == ["Cat"]
    run("event result cup Ann=0 Ben=30")
    assert "add --late" in run("event enter cup army.toml --player Dan", code=2).err
    assert "his army is locked" in run("event enter cup army.toml --player Ann --late --replace", code=2).err
    for name in ("Dan", "Eve"):
        assert "joins at round 2" in run(f"event enter cup army.toml --player {name} --late").out
    assert table(run) == {"Ann": 3, "Ben": 0, "Cat": 0, "Dan": 0, "Eve": 0}
    assert run("event pair cup --json").json["bye"] == "Ben"  # The others have yet to play.
    assert re.search(r"Cat +sat out", run("event standings cup").out)


def test_a_latecomer_can_take_on_the_bye(run):
    start(run, "Ann Ben Cat")
    paired(run, "Ann Ben", bye="Cat")
    run("event result cup Ann=0 Ben=30")
    run("event enter cup army.toml --player Dan --late")
    assert "has a result" in run("event swap cup Ann Dan", code=2).err
    assert "Table 2: Cat v Dan. Bye: nobody." in run("event fix cup Cat Dan").out
    assert table(run)["Cat"] == 0


def test_a_swap_moves_the_handicaps_and_warns_of_a_rematch(run):
    start(run, "Ann Ben Cat Dan", "--handicap")
    paired(run, "Ann Ben", "Cat Dan")
    run("event result cup Ann=0 Ben=30")
    run("event result cup Cat=0 Dan=30")
    run("event pair cup")
    swapped = run("event swap cup Cat Ben")
    assert ("Ben (ratio +1)" in swapped.out, swapped.err.count("have met before")) == (True, 2)
    assert "Dan (ratio +1)" in run("event standings cup").out


@pytest.mark.parametrize("seed", range(5))
def test_two_are_kept_apart_until_that_forces_a_rematch(run, seed):
    start(run, "Ann Ben Cat Dan", f"--seed {seed}")
    run("event apart cup Ben Ann")
    for number in (1, 2, 3):
        found = run("event pair cup --json").json
        assert ({"Ann", "Ben"} in map(set, found["pairs"])) == (number == 3) == ("kept apart" in str(found["remarks"]))
        for first, second in found["pairs"]:
            run(f"event result cup {first}=0 {second}=30")


@pytest.mark.parametrize("seed", range(4))
def test_two_alexanders_meet_only_for_the_sake_of_the_points(run, seed):
    run(f"event new cup --seed {seed}")
    for name, army in {
        "Ann": "early-mac --commander alexander",
        "Ben": "late-mac",
        "Cat": "gallic",
        "Dan": "caesar",
    }.items():
        run(f"build {army} --seed 1 --player {name} -o {name}.toml")
    run("event enter cup Ann.toml Ben.toml Cat.toml Dan.toml")
    found = run("event pair cup --json").json
    assert ({"Ann", "Ben"} in map(set, found["pairs"]), found["remarks"]) == (False, [])
    for pair in found["pairs"]:
        run("event result cup --concede", *(set(pair) - {"Ann", "Ben"}))
    assert re.search(r"Table 1: (Ann and Ben|Ben and Ann) both field .*Alexander", run("event pair cup").out)


@pytest.mark.parametrize(("boxes", "is_short"), [(1, True), (2, False)])
def test_pairing_counts_the_counters_of_all_the_boxes(run, boxes, is_short):
    """A box has 3 phalanxes, and each army has 2. No counter is needed more than twice over."""
    write("rules.toml", f"boxes = {boxes}")
    start(run, "Ann Ben", "--rules rules.toml")
    (remark,) = run("event pair cup --json").json["remarks"]
    assert ("King" in remark, "Phalanx" in remark) == (True, is_short)  # There is one King, however many the boxes.


def all_pairings(names):
    for other in names[1:]:
        for rest in all_pairings([name for name in names[1:] if name != other]) if names[2:] else [[]]:
            yield [frozenset((names[0], other)), *rest]


@pytest.mark.parametrize("seed", range(30))
def test_the_last_round_has_the_fewest_of_each_fault_in_turn(seed):
    """By brute force: rematches, pairs to keep apart, gaps in points, and only then clashes."""
    event, dice = simulated(8, System.SWISS, seed), random.Random(seed)
    met = set().union(*(play(event, dice) for _ in range(seed % 5)))
    names, event.planned_rounds = [player.name for player in event.players], len(event.rounds) + 1
    pairs, points = list(map(frozenset, combinations(names, 2))), {r.player.name: r.points for r in standings(event)}
    apart, clashing = set(dice.sample(pairs, 5)), set(dice.sample(pairs, 12))
    event.apart = list(map(sorted, apart))

    def faults(games):
        gaps = sum((points[one] - points[other]) ** 2 for one, other in games)
        return len(met & set(games)), len(apart & set(games)), gaps, len(clashing & set(games))

    found = next_round(event, lambda *two: frozenset(two) in clashing)
    assert faults([frozenset(game.players) for game in found.pairings]) == min(map(faults, all_pairings(names)))


def test_a_round_robin_takes_in_a_latecomer_and_one_who_sat_out():
    event, dice, played = simulated(5, System.ROUND_ROBIN, 3), random.Random(1), []
    latecomer = event.players.pop()
    event.players[0].sits_out = [2]
    while sum("" not in pair for pair in played) < 10:
        played += play(event, dice)
        event.players += [latecomer] * (len(event.rounds) == 1)
    assert len(played) == len(set(played))


@pytest.mark.parametrize(("old", "ranks"), [(True, (2, 1)), (False, (1, 1))])
def test_a_bye_costs_no_place_but_in_an_old_event(run, old, ranks):
    """Ann has a bye and beats Cat. Ben beats Dan and Eve. All whom they beat end on 3 points."""
    start(run, "Ann Ben Cat Dan Eve Fay Gus")
    if old:
        edit("cup/event.toml", 'tie_break = "average"\n', "")
    for games, bye in ((["Ben Dan", "Cat Fay", "Eve Gus"], "Ann"), (["Ann Cat", "Ben Eve", "Dan Fay"], "Gus")):
        paired(run, *games, bye=bye)
        for winner, loser in map(str.split, games):
            run(f"event result cup {winner}=0 {loser}=30")
    assert table(run, "tie_breaks")["Ben"] == [100, 6 if old else 3]
    assert (table(run, "rank")["Ann"], table(run, "rank")["Ben"]) == ranks


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('bye = "Cat"', 'bye = "Ann"', "Ann is seated twice in this round"),
        (r'\["(Ann|Ben)", "(Ann|Ben)"\]', '["Ann", "Ann"]', "Ann is seated twice"),
        ('winner = "Ann"', 'winner = "Ben"', "by these losses the result is: Ann wins"),
        ('ending = "rout", ', "", "ending: this key is missing"),
        ('name = "Cat"', 'name = "ann"', "ann is here twice"),
        (r"apart = \[\]", 'apart = [["Ann", "Zoe"]]', "two of the event's players"),
    ],
)
def test_a_file_that_is_edited_by_hand_is_checked(run, old, new, cause):
    start(run, "Ann Ben Cat")
    paired(run, "Ann Ben", bye="Cat")
    run("event result cup Ann=0 Ben=30")
    write("cup/event.toml", re.sub(old, new, read("cup/event.toml")))
    error = run("event standings cup", code=2).err
    assert (cause in error, "event.toml" in error) == (True, True)


def test_many_enter_at_once_and_a_refusal_brings_its_repair(run):
    start(run, "")
    for name, changes in {"Ann": {}, "Ben": {"leaders": ["king"]}, "Cat": {}}.items():
        write_army(player=name, **changes)
        shutil.copy("army.toml", f"{name}.toml")
    run("export Cat.toml -o Cat.txt")
    refusal = run("event enter cup Ann.toml Ben.toml Cat.txt", code=1).err
    assert (list(table(run)), "The smallest repair" in refusal) == (["Ann", "Cat"], True)
    # The King needs two more leaders: Captains, for 64 Rout Points × 40%, or one and a General, for 35%.
    outcome = "555 of 600 spent, routs at 26" if "add 2 Captain" in refusal else "575 of 600 spent, routs at 23"
    assert f"It is then legal, {outcome}." in refusal
    assert "Entered Ben" in run("event enter cup", re.search(r"gboh1-\w+", refusal)[0]).out
    write_army()
    assert "Add --player NAME" in run("event enter cup army.toml", code=2).err


def test_a_latecomer_takes_a_nation_that_nobody_holds(run):
    run("event new cup")
    for name, nation in {"Ann": "greek", "Ben": "indian"}.items():
        run(f"event auction cup {nation} {name}=0")
        run(f"build {nation} --player {name} -o {name}.toml")
    run("event enter cup Ann.toml Ben.toml")
    run("event pair cup --sheets")
    assert "different rules" not in read(next(Path("cup/round-1").iterdir()))
    assert "nation-not-allowed" in run("event enter cup Ann.toml --player Cat --late", code=1).err
    run("build gallic --player Cat -o Cat.toml")
    run("event enter cup Cat.toml --late")
    assert "Cat plays gallic" in run("event hands cup").out


@pytest.mark.slow
def test_an_interrupted_start_can_be_tried_again(run):
    for moment in range(2, 200, 13):
        shutil.rmtree("cup", ignore_errors=True)
        ended = subprocess.run(
            [sys.executable, "-c", KILLED, str(moment), "event", "new", "cup"], capture_output=True, check=False
        )
        if Path("cup/event.toml").exists():
            break
        assert ended.returncode == 9
        assert "14 lists frozen" in run("event new cup").out


def test_an_archive_holds_the_whole_folder(run):
    start(run, "Ann Bénédicte")
    run("event pair cup")
    Path("cup/photo.jpg").write_bytes(bytes(range(256)))
    run("event save cup cup.zip")
    run("event open cup.zip again")
    assert everything("again") == everything("cup")
    assert "already an event here" in run("event open cup.zip again", code=2).err
    write("cup/.DS_Store", "x")
    run("event open", shutil.make_archive("by-hand", "zip", ".", "cup"), "third")
    assert everything("third") == everything("again")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *(
            (name, b"x", "no plain name")
            for name in ("../out.txt", "/out.txt", "a/../../out.txt", "..\\out.txt", "C:/out.txt", "nul.txt", "a./b")
        ),
        ("EVENT.toml", b"x", "twice"),
        ("event.toml/x", b"x", "twice"),
        ("large.bin", bytes(5_000_001), "may hold 2,000 files of 5 MB"),
        ("lists/broken.toml", b"name = ", "broken.toml"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_writes_nothing(run, name, data, cause):
    start(run)
    run("event save cup cup.zip")
    with zipfile.ZipFile("cup.zip", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    before = everything(".")
    assert cause in run("event open cup.zip deep/new", code=2).err
    assert everything(".") == before


def test_an_invitation_serves_as_rules(run):
    start(run, "", "--points 1500")
    run("event invite cup -o invitation.toml")
    for rules in ("invitation.toml", run("event invite cup").out.strip()):
        run("build persian --player Ann -o ann.toml --force --rules", rules)
        assert "at 1,500 points and the list that comes with gboh" in run("event enter cup ann.toml --replace").out


@pytest.mark.parametrize(("size", "mishap"), [(6, "late"), (5, "late"), (5, "sits out"), (5, "")])
def test_byes_never_decide_a_round_robin(size, mishap):
    """Everyone draws every game, so all must end level."""
    event = simulated(size, System.ROUND_ROBIN, 1)
    latecomers = [event.players.pop()] if mishap == "late" else []
    event.players[0].sits_out = [1] * (mishap == "sits out")
    while len(list(event.pairings())) < size * (size - 1) // 2:
        event.rounds.append(next_round(event))
        for game in event.rounds[-1].pairings:
            game.result = Result(Ending.TIME, "", (10, 10))
        event.players += latecomers * (len(event.rounds) == 1)
    assert {(row.rank, row.points) for row in standings(event)} == {(1, size - 1 + 3 * (not mishap))}


def test_whatever_takes_the_points_of_a_bye_away_or_brings_them_back_says_so(run):
    def said(command):
        return " ".join(run(f"event {command}").err.split())

    start(run, "Ann Ben Cat", "--system round-robin")
    first = run("event pair cup --json").json
    bye, loser = first["bye"], first["pairs"][0][0]
    run("event result cup --concede", loser)
    lost, back = f"So {bye}'s bye of round 1 no longer gives 3 points.", f"{bye}'s bye of round 1 gives 3 points again."
    assert (said(f"sit-out cup {loser}"), table(run)[bye]) == ("", 3)
    assert (lost in said("pair cup"), table(run)[bye]) == (True, 0)
    assert (back in said("unpair cup"), table(run)[bye]) == (True, 3)
    assert (lost in said("enter cup army.toml --player Dan --late"), table(run)[bye]) == (True, 0)
    assert said("enter cup army.toml --player Eve --late") == ""


def test_a_ruling_by_hand_stands_in_an_old_event(run):
    start(run)
    run("event pair cup")
    run("event result cup Ann=0 Ben=30")
    edit("cup/event.toml", 'tie_break = "average"\n', "")
    edit("cup/event.toml", 'winner = "Ann"', 'winner = "Ben"')
    run("event pair cup")
    assert table(run) == {"Ben": 3, "Ann": 0}


def test_an_edit_is_named_by_its_line_and_a_false_ratio_is_refused(run):
    start(run, "Ann Ben Cat Dan")
    for _ in range(2):
        for first, second in run("event pair cup --json").json["pairs"]:
            run(f"event result cup {first}=0 {second}=30")
    whole = read("cup/event.toml")
    lines = whole.splitlines()
    write("cup/event.toml", "\n".join([*lines[:-2], lines[-3], "]"]))
    assert f"line {len(lines) - 1}," in run("event standings cup", code=2).err
    write("cup/event.toml", whole.replace("ratio = 35", "ratio = 20"))
    assert "a ratio of 20, but his army has 64 and 35" in run(f"event result cup {first}=0 {second}=15", code=2).err


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"elephant",\n', "", "has been changed, and is unfinished"),
        ('"mcc",\n', '"mcc",\n"mcc",\n"mcc",\n"mcc",\n', "has been changed, and is illegal"),
        ('"archer",\n  "phalanx"', '"2 archer",\n  "guard"', "Rout Points and a ratio of 35, but his army has"),
    ],
)
def test_an_army_that_was_edited_in_the_folder_is_neither_paired_nor_scored(run, drill, old, new, problem):
    run("event new cup --list drill.toml")
    for name in ("Ann", "Ben"):
        run(f"event enter cup army.toml --player {name}")
    (file,) = Path("cup/armies").glob("ann-*")
    entered = read(file)
    for command in ("event pair cup", "event sheets cup", "event result cup Ann=30 Ben=10"):
        edit(file, old, new)
        refused(run, command, problem)
        write(file, entered)
        run(command)
