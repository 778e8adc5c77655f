"""Entries, results, standings, pairing and the optional formats."""

import random
import shutil
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import openpyxl
import pytest
from event_folders import KILLED, files, play, simulated, start, table
from helpers import edit, on_posix, read, write, write_army
from tabs import text_of

from gboh.errors import InputError
from gboh.event.model import Ending, Event, Pairing, Player, Result, Round, System, TieBreak
from gboh.event.pairing import next_round
from gboh.event.standings import decide, standings


@pytest.mark.parametrize(("leaders", "code"), [(["king", "general", "mcc"], 0), (["king"], 1)])
def test_an_army_of_other_rules_is_not_told_to_use_an_option_that_events_lack(run, drill, leaders, code):
    write_army(leaders=leaders)
    run("export army.toml --rules elite -o elite.toml")
    start(run, "")
    said = " ".join(run("event enter cup elite.toml --player Ann", code=code).err.split())
    assert ("Only the event's own rules and lists count" in said, "--rules" in said) == (True, False)


def test_the_event_is_frozen_and_believes_no_army_file(run, drill):
    write("rules.toml", "prices.elephant = 52")
    start(run, "Ann", "--rules rules.toml")
    write("rules.toml", "prices.elephant = 500")
    edit("drill.toml", "tq = 7, max = 3", "tq = 70, max = 3")
    edit("drill.toml", "max = 1, cost = 51", "max = 0, cost = 51")
    assert "routs at 23" in run("event enter cup army.toml --player Ben").out
    run("build drill.toml -o cheat.toml")
    assert "[cycle-broken]" in run("event enter cup cheat.toml --player Cat", code=1).err
    assert list(table(run)) == ["Ann", "Ben"]
    assert all("cost = " in line for line in read("cup/lists/greek.toml").splitlines() if "{ id" in line)


@pytest.mark.parametrize(
    ("result", "ann", "ben"),
    [
        ("Ann=22 Ben=23", 3, 0),
        ("ben=5 ANN=23", 0, 3),
        ("Ann=24 Ben=23", 0, 3),
        ("Ann=30 Ben=30", 1, 1),
        ("Ann=10 Ben=13 --time", 3, 0),  # 3 of 23 is a lead of 13
        ("Ann=10 Ben=12 --time", 1, 1),  # 2 of 23 is 8.7
        ("Ann=23 Ben=22 --time", 0, 3),
        ("Ann=0 Ben=20 --concede Ann", 0, 3),
        ("--concede ben", 3, 0),
    ],
)
def test_a_result_and_its_correction(run, drill, result, ann, ben):
    start(run)
    run("event pair cup")
    run("event result cup Ann=50 Ben=0")
    assert "This corrects: Ben wins by rout" in run(f"event result cup {result}").out
    assert table(run) == {"Ann": ann, "Ben": ben}


@pytest.mark.parametrize(("ben_lost", "winner"), [(49, ""), (50, "Ann")])
def test_a_lead_of_exactly_ten_wins_on_time(ben_lost, winner):
    event = Event("Trial", System.SWISS, 1, players=[Player(name, "x", "", 198, 50) for name in ("Ann", "Ben")])
    assert decide(event, Pairing(("Ann", "Ben")), {"Ann": 40, "Ben": ben_lost}, True, "").winner == winner  # of 100


def played(*games, tie_break=TieBreak.TOTAL):
    """Each game is its winner, its loser, and their losses. Everyone routs at 100."""
    players = [Player(name, "x", "", 198, 50) for name in sorted({name for game in games for name in game[:2]})]
    rounds = [
        Round([Pairing((a, b), result=Result(Ending.TIME, a, (lost_a, lost_b)))]) for a, b, lost_a, lost_b in games
    ]
    return standings(Event("Trial", System.SWISS, 1, players=players, rounds=rounds, tie_break=tie_break))


def test_opponents_points_break_a_tie():
    # Ann, Dan and Zoe each win once by a margin of 60. Only Ann's opponent has no points.
    rows = played(("Ann", "Ben", 0, 60), ("Dan", "Eve", 0, 60), ("Zoe", "Dan", 60, 60))
    assert [(row.player.name, row.rank, row.opponents_points) for row in rows[:3]] == [
        ("Dan", 1, 3),
        ("Zoe", 1, 3),
        ("Ann", 3, 0),
    ]


def test_margins_are_averaged_not_added():
    rows = played(("Ann", "Ben", 0, 60), ("Cat", "Ann", 40, 70))
    assert [(row.player.name, row.margin) for row in rows[:2]] == [("Cat", 70), ("Ann", 50)]


def test_when_both_rout_the_lower_share_wins_not_the_lower_loss(run, drill):
    start(run, "Ann")
    write_army(leaders=["king", "2 mcc"])  # Rout Level 25.6
    run("event enter cup army.toml --player Ben")
    run("event pair cup")
    assert "Ben wins" in run("event result cup Ann=24 Ben=27").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("result cup Anne=1 Ben=30", "no player called 'Anne'. Did you mean 'Ann'?"),
        ("result cup Ann=1 {stranger}=30", "is paired in round 1"),
        ("result cup Ann=1 {opponent}=2", "Add --time if time ran out, or --concede NAME."),
        ("result cup Ann=-1 Ben=30", "is not NAME=LOSSES"),
        ("result cup Ann=1", "both players' losses"),
        ("pair cup", "Round 1 still lacks the result of"),
        ("enter cup army.toml --player Eve", "locked"),
        ("new cup", "already an event here"),
        ("deal cup Ann Ben", "can no longer be handed out"),
        ("pair nowhere", "there is no event here"),
    ],
)
def test_a_mistake_changes_nothing(run, drill, command, cause):
    start(run, "Ann Ben Cat Dan")
    assert "already entered" in run("event enter cup army.toml --player ' ann'", code=2).err
    pairs = sorted(run("event pair cup --json").json["pairs"], key=lambda pair: "Ann" not in pair)
    before, (opponent,) = files(), set(pairs[0]) - {"Ann"}
    assert cause in run("event " + command.format(opponent=opponent, stranger=pairs[1][0]), code=2).err
    assert files() == before


def test_standings_go_by_points_margin_and_opponents(run, drill):
    start(run, "Ann Ben Cat Dan =1+1")
    edit("cup/event.toml", 'tie_break = "average"\n', "")  # as the first events have it
    first = run("event pair cup --json --sheets").json
    (a, b), (c, d) = first["pairs"]
    run("event result cup", f"{a}=5", f"{b}=46")
    run("event result cup --time", f"{c}=10", f"{d}=20")
    assert list(table(run).items()) == [(a, 3), (c, 3), (first["bye"], 3), (d, 0), (b, 0)]
    assert table(run, "margin") == {a: 100, c: 86.96, first["bye"]: 0, d: 43.48, b: 21.74}
    assert table(run, "opponents_points")[b] == 3
    assert len(list(Path("cup/round-1").glob("*.html"))) == 2
    run("event standings cup -o s.html -o s.xlsx")
    rows = list(openpyxl.load_workbook("s.xlsx").active.iter_rows())
    assert ["Drill", 5, 2, 0, 2] in [[cell.value for cell in row[:5]] for row in rows]
    assert all(cell.data_type != "f" for row in rows for cell in row)
    assert "Results by nation" in read("s.html")
    run("event drop cup", d)
    second = run("event pair cup --json").json
    assert (second["bye"], any(d in pair for pair in second["pairs"])) == (None, False)


def test_the_league_handicap(run, drill):
    start(run, more="--handicap")
    for routs_at in (23, 24, 24, 25, 25):  # 64 Rout Points at 35, 36, 37, 38 and still 38%
        run("event pair cup")
        assert f"routs at {routs_at}" in run("event result cup Ann=0 Ben=0", code=2).err.split("Ben has")[1]
        run("event result cup Ann=0 Ben=40")
    run("event sheets cup")
    assert "Ben ROUTS AT 25 Rout Level 24.32, with a handicap of 3" in text_of(read(*Path("cup/round-5").iterdir()))


def can_pair(names, met):
    """By brute force. The bye is a player without a name."""
    return not names or any(
        frozenset([names[0], other]) not in met and can_pair([n for n in names[1:] if n != other], met)
        for other in names[1:]
    )


@pytest.mark.parametrize("size", [4, 5, 6, 9])
def test_swiss_avoids_rematches_and_second_byes_whenever_that_is_possible(size):
    for seed in range(25):
        event, dice, met = simulated(size, System.SWISS, seed), random.Random(seed), set()
        for number in range(size + 1):
            if number == 3 and seed % 2:
                event.players[0].dropped = True
            names = [player.name for player in event.players if not player.dropped]
            names += [""] * (len(names) % 2)
            pairs = play(event, dice)
            assert sorted(name for pair in pairs for name in pair) == sorted(names)
            assert bool(pairs & met) != can_pair(names, met)
            met |= pairs


def test_swiss_pairs_winners_with_winners_and_repeats_by_seed():
    event, twin = simulated(16, System.SWISS, 1), simulated(16, System.SWISS, 1)
    assert next_round(event) == next_round(twin) != next_round(simulated(16, System.SWISS, 2))
    event.rounds.append(next_round(event))
    for game in event.pairings():
        game.result = Result(Ending.ROUT, game.players[0], (0, 200))
    winners = {game.players[0] for game in event.pairings()}
    assert all(len(winners & set(game.players)) != 1 for game in next_round(event).pairings)


@pytest.mark.parametrize(("size", "drop"), [(6, False), (7, False), (6, True), (7, True)])
def test_round_robin_has_every_game_once(size, drop):
    event, dice, played = simulated(size, System.ROUND_ROBIN, 3), random.Random(1), Counter()
    with pytest.raises(InputError, match="complete"):
        while True:
            played.update(play(event, dice))
            event.players[0].dropped = drop
    assert set(played.values()) == {1}
    assert all(frozenset(pair) in played for pair in combinations([p.name for p in event.players[drop:]], 2))
    assert drop or len(event.rounds) == size - 1 + size % 2


def test_a_deal_binds_each_player_to_his_nation(run):
    run("event new cup --seed 1")
    assert "--copies 2" in run("event deal cup", *range(15), code=2).err
    nations = [line.split()[2].rstrip(",") for line in run("event deal cup Ann Ben").out.splitlines()]
    assert len(set(nations)) == 2
    run(f"build {nations[0]} --rules cup/players/ann-rules.toml -o a.toml")
    assert "[nation-not-allowed]" in run("event enter cup a.toml --player Ben", code=1).err
    assert "No nation has been handed out to 'Cat'" in run("event enter cup a.toml --player Cat", code=2).err
    run("event enter cup a.toml --player Ann")


def test_a_players_rules_file_with_the_organisers_note_stays(run):
    run("event new cup --seed 1")
    run("event give cup Ann persian")
    write("cup/players/ben-rules.toml", "# mine")
    write("cup/players/ann-rules.toml", noted := read("cup/players/ann-rules.toml") + "# Sent on Monday\n")
    assert "ben-rules.toml: this file is out of date" in run("event give cup Ben greek").err
    assert "ann-rules.toml: this file is out of date" in run("event give cup Ann gallic").err
    assert "add --force" in run("event hands cup", code=2).err
    assert (read("cup/players/ann-rules.toml"), read("cup/players/ben-rules.toml")) == (noted, "# mine")
    run("event hands cup --force")
    assert "out of date" not in run("event give cup Ann indian").err
    assert "indian" in read("cup/players/ann-rules.toml")


def test_pass_and_pick(run):
    def hands(out):
        return [line.partition(" of ")[2].rstrip(".").replace(" and", ",").split(", ") for line in out.splitlines()]

    def all_keep(choices):
        return [run("event keep cup", name, *kept) for name, kept in zip("ABC", choices, strict=True)][-1].out

    run("event new cup")
    dealt = hands(run("event draft cup A B C").out)
    assert "must keep 1 of" in run("event keep cup A", *dealt[0][:2], code=2).err
    second = hands(all_keep(hand[:1] for hand in dealt))
    assert second == [dealt[n][:1] + dealt[n - 1][1:] for n in range(3)]
    final = all_keep(hand[:2] for hand in second)
    assert f"B plays {second[1][0]}, {second[1][1]} or {second[0][2]}," in final


def test_the_winning_bid_comes_off_the_mounted_limit(run):
    run("event new cup")
    for bids in ("Ann=15", "Ann=110"):
        assert "in steps of 10" in run(f"event auction cup persian {bids}", code=2).err
    run("event auction cup persian Ann=100 Ben=90")
    assert "already gone to Ann" in run("event auction cup persian Ben=0", code=2).err
    limits = run("show persian --rules cup/players/ann-rules.toml --json").json["limits"]
    assert limits == {"infantry": 850, "mounted": 1100, "leaders": 300}
    run("build persian --rules cup/players/ann-rules.toml -o a.toml")
    run("event enter cup a.toml --player Ann")


def test_commands_run_at_once_lose_nothing(run, drill):
    start(run, " ".join(f"P{n}" for n in range(16)))
    pairs = run("event pair cup --json").json["pairs"]
    command = [sys.executable, "-m", "gboh", "event", "result", "cup"]
    children = [subprocess.Popen([*command, f"{a}=0", f"{b}=30"], stdout=subprocess.DEVNULL) for a, b in pairs]
    assert [child.wait() for child in children] == [0] * 8
    assert sorted(table(run).values()) == [0] * 8 + [3] * 8


@pytest.mark.slow
def test_a_command_killed_at_any_point_leaves_the_old_event_or_the_new(run, drill):
    start(run, "Ann Ben Cat Dan")
    (a, b), (c, d) = run("event pair cup --json").json["pairs"]
    run(f"event result cup {a}=0 {b}=30")
    shutil.copytree("cup", "before")
    seen = set()
    for moment in range(1, 80):
        shutil.copytree("before", "cup", dirs_exist_ok=True)
        command = [sys.executable, "-c", KILLED, str(moment), "event", "result", "cup", f"{c}=0", f"{d}=30"]
        ended = subprocess.run(command, capture_output=True, check=False)
        if ended.returncode == 0:
            break
        assert ended.returncode == 9, ended.stderr
        seen.add((table(run)[a], table(run)[c]))
        run(f"event result cup {c}=0 {d}=30")  # The dead command's lock holds nobody up.
    assert seen == {(3, 0), (3, 3)}


def test_an_earlier_round_is_corrected_only_on_purpose(run, drill):
    start(run, "Ann Ben Cat")
    ((a, b),) = run("event pair cup --json").json["pairs"]
    assert "Check that figure" in run(f"event result cup {a}=0 {b}=460").err
    run("event pair cup")
    assert "add --round 1" in run(f"event result cup {a}=46 {b}=0", code=2).err
    assert f"{b} wins" in run(f"event result cup {a}=46 {b}=0 --round 1").out


@on_posix
def test_a_folder_with_only_a_broken_link_is_not_empty(run):
    Path("cup").mkdir()
    Path("cup/rules.toml").symlink_to("../gone.toml")
    assert "not empty" in run("event new cup", code=2).err
    assert not Path("gone.toml").exists()


def test_another_programs_lock_does_not_make_a_folder_ours(run):
    write("cup/.lock", "")
    write("cup/lists/mine.toml", "mine")
    assert "not empty" in run("event new cup", code=2).err
    assert read("cup/lists/mine.toml") == "mine"
