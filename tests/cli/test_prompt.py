"""The prompt of `gboh buy` at a keyboard. Prices are those of the Carthaginian list."""

import subprocess
import sys
from collections import Counter as Tally

import pytest
from helpers import on_posix
from terminals import CLEAR, CTRL_C, CTRL_D, ENTER, LEFT, TAB, UP, terminal

import gboh

GO_AROUND = "2 phalanx 4 celt 1 african-li balearic"  # 110 + 112 + 22 + 9


def bought():
    return Tally(gboh.load_army("mine.toml").all_ids)


@pytest.fixture
def player(run, request):
    run("new carthaginian mine.toml")
    with terminal("buy mine.toml", getattr(request, "param", 80)) as player:
        player.until(lambda: player.is_asking)
        yield player


@on_posix
@pytest.mark.parametrize("player", [80, 120], indirect=True)
def test_a_whole_army_takes_a_dozen_lines_and_the_totals_stay_in_sight(player):
    assert "Go-around 1   [HI] HI MI MI MI MI LI SK" in player.text
    lines = {
        GO_AROUND: "Go-around 2",
        "2 again": "Go-around 4",
        "2 bruttian": "Mounted · Go-around 1",
        "numidian carthaginian 2 elephant": "Mounted · Go-around 2",
        "3 again": "Mounted · Go-around 5",
        "numidian sacred": "Leaders ·",
        "hannibal maharbal hasdrubal": "The army is legal.",
    }
    for line, then in lines.items():
        player.enter(line, then)
        assert player.lines[-2].split()[:2] == ["Carthaginian", "Infantry"]
    assert "Infantry 845/850   Mounted 1,178/1,200" in player.lines[-2]
    player.type("quit" + ENTER)
    assert player.ends() == 0
    assert gboh.check(gboh.load_army("mine.toml")).legal


@on_posix
def test_the_totals_and_the_go_around_follow_a_line_before_it_is_entered(player):
    player.type("2 phalanx 1 celt")
    player.sees("Infantry 138/850")
    player.sees("Go-around 1   HI HI MI [MI] MI MI LI SK")
    player.sees("33 Rout Points   2,212 left")
    player.type(CLEAR)
    player.sees("army   again   undo   finish   help   quit")
    assert "Infantry 0/850" in player.lines[-2]
    assert not bought()


@on_posix
def test_tab_offers_what_may_be_bought_at_that_point_of_the_line(player):
    player.type("2 phal" + TAB)
    player.sees("> 2 africa-ph")
    player.type("4 " + TAB)
    player.until(lambda: any(" ".join(line.split()) == "Celtic foot 28 points, MI, TQ 5" for line in player.lines))
    assert not [line for line in player.lines if "slinger" in line and "points" in line]
    player.type("ligu" + TAB)
    player.sees("> 2 africa-ph 4 ligurian")
    player.enter("", "[LI]")
    assert bought() == {"africa-ph": 2, "ligurian": 4}


@on_posix
def test_the_arrow_keys_recall_and_mend_a_line(player):
    player.enter("2 phalenx", "There is no counter")
    player.type(UP + LEFT * 2 + "\x7fa")
    player.sees("> 2 phalanx")
    player.enter("", "[MI]")
    assert bought() == {"africa-ph": 2}


@on_posix
def test_each_pasted_line_has_its_turn(player):
    player.enter(f"\x1b[200~{GO_AROUND}\ragain\x1b[201~", "Go-around 3")
    assert bought()["africa-ph"] == 4


@on_posix
@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
def test_leaving_by_a_key_loses_nothing(player, key):
    player.enter("2 1", "[MI]")
    player.type(key)
    assert player.ends() == 0
    assert "mine.toml is saved." in player.text
    assert bought() == {"africa-ph": 2}


@on_posix
def test_the_go_around_stays_in_sight_above_a_long_list(run):
    run("new republican mine.toml")
    with terminal("buy mine.toml") as player:
        player.until(lambda: player.is_asking)
        assert "[VE] HA PR TR CO CO" in player.text
        player.type("legion-iii" + TAB)
        player.sees("Infantry 1,019/1,150")


@on_posix
def test_a_terminal_that_cannot_move_its_cursor_gets_plain_lines(run):
    run("new carthaginian mine.toml")
    with terminal("buy mine.toml", TERM="dumb") as player:
        player.type("2 1\rq\r")
        assert player.ends() == 0
        assert "Infantry 110/850" in player.text
        assert b"\x1b" not in player.output


@pytest.mark.parametrize("command", ["--help", "buy mine.toml", "buy mine.toml 2 phalanx", "next mine.toml"])
def test_only_a_prompt_at_a_keyboard_loads_its_library(run, command):
    run("new carthaginian mine.toml")
    script = (
        "import atexit, sys, gboh.cli\natexit.register(lambda: print('prompt_toolkit' in sys.modules))\ngboh.cli.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *command.split()], input=b"1\n", capture_output=True, check=True
    )
    assert done.stdout.split()[-1] == b"False"


@on_posix
def test_the_counters_that_are_due_stay_in_sight_among_many_substitutes(run):
    run("new persian mine.toml")
    with terminal("buy mine.toml") as player:
        player.until(lambda: player.is_asking)
        player.enter("m", "Mounted · Go-around 1   [HC]")
        due = [one.name for one in gboh.load_nation("persian").mounted.counters if one.group == "HC"]
        assert [name for name in due if name not in player.text] == []
