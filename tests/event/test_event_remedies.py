"""Every slip of an organiser has a remedy, and he is told what a change has outdated."""

import html
import json
import random
import re
import tomllib
from pathlib import Path

import pytest
from event_folders import auctioned, everything_in, files, play, simulated, start, table, words
from helpers import TESTS, read, write, write_army
from tabs import text_of

from gboh.armies import shipped
from gboh.errors import InputError
from gboh.event.event_file import event_text, parse_event
from gboh.event.model import System
from gboh.event.players import rename
from gboh.event.records import Records

pytestmark = pytest.mark.usefixtures("drill")


def test_an_army_built_without_its_bid_is_entered_with_both_figures(run):
    """Its 64 Rout Points count 35% as built. With 60 less to spend, it has overspent, and they count 30%."""
    start(run, "")
    run("event auction cup drill Ann=60")
    run("export army.toml -o built.toml")
    said = words(run("event enter cup built.toml --player Ann").err)
    assert "without his bid of 60. It routs at 20 in this event, but at 23 on his own roster." in said
    assert ("other rules" in said, "limit went" in said) == (False, False)


def test_an_army_of_other_rules_is_entered_with_both_figures(run):
    write("mine.toml", "rout.ratio = 40")
    run("export army.toml --rules mine.toml -o built.toml")
    start(run, "")
    said = words(run("event enter cup built.toml --player Ann").err)
    assert "Ann's army routs at 23 in this event, but at 26 on his own roster." in said
    run("export army.toml -o plain.toml")
    assert run("event enter cup plain.toml --player Ben").err == ""


def test_the_number_of_rounds_can_change(run):
    start(run, more="--rounds 1")
    run("event pair cup")
    assert "'gboh event rounds' adds a round" in words(run("event enter cup army.toml --player Cat --late").err)
    run("event drop cup Cat")
    run("event result cup Ann=0 Ben=30")
    for command in ("pair cup", "sit-out cup Ann"):
        assert "raise the number with 'gboh event rounds'" in words(run(f"event {command}", code=2).err)
    assert "The event is over, so Dan has no game." in words(run("event enter cup army.toml --player Dan --late").err)
    run("event drop cup Dan")
    assert run("event rounds cup 3").out == "The event now has 3 rounds.\n"
    run("event sit-out cup Ann --round 3")
    run("event pair cup")
    assert "2 rounds have been paired already" in run("event rounds cup 1", code=2).err
    assert "Ann was to sit out a later round." in run("event rounds cup 2").err
    run("event rounds cup 0")
    run("event result cup Ann=0 Ben=30")
    assert run("event pair cup --json").json["idle"] == []


def test_a_name_is_corrected_everywhere(run):
    auctioned(run, Anne=30, Ben=0, Cat=0)
    run("event enter cup Anne.toml Ben.toml Cat.toml")
    run("event apart cup Anne Ben")
    for _ in range(3):  # Each has a bye.
        ((one, other),) = run("event pair cup --json --sheets").json["pairs"]
        run("event result cup --concede", other if one == "Anne" else one)
    before = run("event standings cup --json").out
    assert "already has a player called Ben" in run("event rename cup anne ' BEN'", code=2).err
    assert "Wrote 2 match sheets again" in run("event rename cup anne Zoë").out
    assert run("event standings cup --json").json == json.loads(before.replace('"Anne"', '"Zoë"'))
    assert re.findall(r"(?i).*(?<!of-)\banne\b.*", everything_in("cup")) == ['former_names = { "Zoë" = ["Anne"] }']
    assert 'apart = [["Ben", "Zoë"]]' in read("cup/event.toml")
    assert run("show of-anne.toml --rules cup/players/zoe-rules.toml --json").json["limits"]["mounted"] == 270
    for old, new in (("Zoë", "zoë"), ("zoë", "Zoe")):
        run("event rename cup", old, new)
        rest = re.sub("former_names = .*", "", everything_in("cup"))
        assert (old in rest, new in table(run), rest.count(".html ")) == (False, True, 3)


def test_a_name_that_has_only_a_hand_or_a_bid_is_corrected(run):
    start(run, "")
    run("event auction cup drill Anne=10 Benn=0")
    refusal = words(run("event rename cup Anne benn", code=2).err)
    assert ("already has a player called Benn" in refusal, "one person, strike off Benn" in refusal) == (True, True)
    run("event rename cup Anne Ann")
    run("event rename cup Benn Ben")
    assert [path.name for path in Path("cup/players").iterdir()] == ["ann-rules.toml"]
    assert "Still without a nation: Ben." in run("event hands cup").out
    run("event enter cup army.toml --player Ann")


@pytest.mark.parametrize(("size", "after"), [(6, 1), (6, 2), (7, 1), (7, 3), (10, 2), (10, 6)])
@pytest.mark.parametrize("seed", range(5))
def test_a_round_robin_takes_no_longer_for_a_corrected_name(size, after, seed):
    event, dice = simulated(size, System.ROUND_ROBIN, seed), random.Random(seed)
    for number in range(size - 1 + size % 2):
        if number >= after:  # The armies have no files.
            event = rename(
                Records(event, shipped.catalog(), no_file, Path()), event.players[number].name, f"A{number}"
            ).event
        play(event, dice)
    played = {frozenset(pairing.players) for pairing in event.pairings()}
    assert (len(played), event.byes_score) == (size * (size - 1) // 2, True)


def no_file(name):
    raise InputError(name)


def test_a_wrong_bid_is_corrected_and_the_army_judged_again(run):
    auctioned(run, Ann=0, Ben=0)
    run("event enter cup Ann.toml Ben.toml")
    said = words(run("event give cup Ann of-ann --bid 60").err)
    assert ("still legal, but routs at 20 and no longer at 23" in said, "invitation" in said) == (True, True)
    run("event pair cup --sheets")
    assert "Ann's bid of 60" in html.unescape(everything_in("cup/round-1"))
    assert "would no longer be legal" in run("event give cup Ann of-ann --bid 100", code=2).err
    assert "Ann plays of-ann for a bid of 60" in run("event give cup Ann of-ann").out
    assert "table 1 of round 1 is out of date" in words(run("event give cup Ann of-ann --bid 0").err)
    sheet = text_of(everything_in("cup/round-1"))
    assert ("bid of 60" in sheet, "Ann ROUTS AT 23" in sheet) == (False, True)
    run("event result cup Ann=22 Ben=23")
    assert "has played with his army" in run("event give cup Ann of-ann --bid 10", code=2).err


def test_a_wrong_winner_gives_the_nation_up_and_his_army_is_not_lost(run):
    auctioned(run, Ann=0, Ben=0)
    run("event enter cup Ann.toml")
    assert "Drill A, has already gone to Ann" in run("event give cup Cat of-ann", code=2).err
    said = run("event give cup Ann greek").err
    assert ("taken out, since it is no longer legal" in words(said), table(run)) == (True, {})
    run("event give cup Cat of-ann --bid 10")
    run("event enter cup --player Cat", re.search(r"cup/armies/\S+toml", said.replace("\\", "/"))[0])
    assert "That frees Greek city-states." in run("event give cup Ann --undo").out
    assert sorted(path.name for path in Path("cup/players").iterdir()) == ["ben-rules.toml", "cat-rules.toml"]
    assert "Cat's army is taken out" in run("event hands cup --clear").err
    assert not Path("cup/players").exists()
    run("event deal cup Ann Ben")


def test_a_withdrawn_players_nation_is_free(run):
    auctioned(run, Ann=0, Ben=0, Cat=0, Dan=0)
    run("event enter cup Ann.toml Ben.toml Cat.toml")
    assert "Cat still has Drill C." in run("event drop cup Cat").err
    assert "That frees Drill C." in run("event give cup Cat --undo").out
    assert "Dan has a nation but no army" in run("event pair cup").err
    refusal = words(run("event enter cup Ann.toml --player Eve --late", code=1).err)
    assert ("Drill A has gone to Ann. Eve may field" in refusal, "of-cat" in refusal) == (True, False)
    for gone, newcomer in (("Ann", "Eve"), ("Dan", "Fay")):
        run("event drop cup", gone)
        run(f"event enter cup {gone}.toml --player {newcomer} --late")
    assert "is also held by Eve" in run("event drop cup Ann --undo").err


def test_a_player_whose_army_is_removed_keeps_his_nation_and_his_bid(run):
    auctioned(run, Ann=60)
    run("event enter cup Ann.toml")
    run("event drop cup Ann")
    assert "routs at 20" in run("event enter cup Ann.toml").out


def test_a_choice_in_pass_and_pick_is_taken_back_even_after_the_pass(run):
    def hands():
        return {hand["player"]: hand["nations"] for hand in tomllib.loads(read("cup/event.toml"))["hands"]}

    run("event new cup")
    run("event draft cup A B C")
    assert "does not yet give everyone his nation" in words(run("event invite cup").err)
    assert "no choice that can be taken back" in run("event keep cup A --undo", code=2).err
    for count in (1, 2):
        held = hands()
        for name in "ABC":
            run("event keep cup", name, *held[name][-count:])
        run("event keep cup B --undo")
        assert {name: set(nations) for name, nations in hands().items()} == {n: set(held[n]) for n in held}
        run("event keep cup B", *held["B"][:count])
        assert set(hands()["B"]) == {*held["B"][:count], *held["A"][:-count]}
        assert set(hands()["C"]) == {*held["C"][-count:], *held["B"][count:]}
    assert run("event invite cup").err == ""


def dealt(run, folder, *names):
    return dict(re.findall(r"(?m)^(\w+) plays ([\w-]+)", run("event deal", folder, *names).out))


def test_a_deal_repeats_by_its_seed_but_not_once_it_is_begun_again(run):
    names, deals = ["Ann", "Ben", "Cat", "Dan", "Eve", "Fay"], []
    for folder, order in (("cup", names), ("twin", names[::-1])):
        run("event new --seed 1", folder)
        deals.append([dealt(run, folder, *order)])
        run("event hands --clear", folder)
        deals[-1].append(dealt(run, folder, *order))
        for name in names:
            run("event give --undo", folder, name)
        deals[-1].append(dealt(run, folder, *order))
    assert deals[0] == deals[1]
    assert len({frozenset(deal.values()) for deal in deals[0]}) == 3


def test_lots_are_drawn_anew_when_an_auction_is_begun_again(run):
    run("event new cup --seed 1")
    winners = set()
    for _ in range(12):
        winners.add(run("event auction cup greek Ann=0 Ben=0").out.split()[0])
        run("event hands cup --clear")
    assert winners == {"Ann", "Ben"}


def test_pass_and_pick_goes_on_without_one_who_has_left(run):
    run("event new cup")
    for line in run("event draft cup A B C").out.splitlines()[:2]:
        run("event keep cup", line[0], line.split()[4].rstrip(","))
    run("event drop cup C")
    assert re.findall(r"(\w) keeps (\d)", run("event hands cup").out) == [("A", "2"), ("B", "2")]
    assert re.findall(r"(\w) keeps (\d)", run("event keep cup B --undo").out) == [("B", "1")]


def test_an_auction_is_not_over_while_a_bidder_has_nothing(run):
    start(run, "")
    run("event auction cup drill Ann=10 Ben=0 Cat=0")
    assert "no nation yet for Ben and Cat" in run("event invite cup").err
    assert "'gboh event give' gives him a nation" in words(run("event enter cup army.toml --player Zoe", code=2).err)
    run("event auction cup greek ben=0")
    run("event drop cup Cat")
    assert run("event invite cup").err == ""


def test_striking_off_the_only_winner_keeps_the_other_bidders(run):
    start(run, "")
    run("event auction cup drill Ann=60 Ben=50 Cat=0")
    assert "Still without a nation: Ben and Cat." in run("event give cup Ann --undo").out
    assert "No nation has been handed out to 'Ann'" in run("event enter cup army.toml --player Ann", code=2).err
    assert "Still without a nation: Cat." in run("event give cup Ben drill --bid 50").out
    run("event give cup Ben --undo")
    run("event hands cup --clear")
    run("event enter cup army.toml --player Ann")


def test_links_that_have_gone_stale_are_named(run):
    start(run, "Ann Ben Cat Dan Eve Fay")
    (a, b), (c, _), (e, f) = run("event pair cup --json --sheets").json["pairs"]
    run(f"event result cup {e}=0 {f}=30")
    assert "for tables 1 and 2 of round 1 is out of date" in words(run(f"event swap cup {a} {c}").err)
    sheets = Path("cup/round-1").iterdir()
    assert [path.name[:7] for path in sheets if f"{c} ROUTS" in text_of(read(path))] == ["table-1"]
    assert "for table 1 of round 1 is out of date" in words(run(f"event rename cup {b} Zoe").err)
    assert run(f"event rename cup {e} Ivy").err == ""  # That game is over.
    write_army(leaders=["king", "2 mcc"])
    assert "for table 2 of round 1" in words(run(f"event enter cup army.toml --player {a} --late --replace").err)
    assert f"{a} ROUTS AT 26" in text_of(everything_in("cup/round-1"))
    assert "for round 1 is out of date" in words(run("event unpair cup --force").err)


def test_a_corrected_result_names_the_handicap_that_it_outdates(run):
    start(run, more="--handicap")
    run("event pair cup")
    run("event result cup Ann=0 Ben=30")
    run("event pair cup")
    assert run("event result cup Ann=5 Ben=30 --round 1").err == ""
    assert "meet already" in run("event fix cup Ann Ben", code=2).err
    assert "Record the missing result first" in words(run("event clear cup Ann --round 1").err)
    said = words(run("event result cup Ann=30 Ben=0 --round 1").err)
    assert "Ann should now have a handicap of +1 and Ben should no longer have the handicap of +1. If they" in said
    renewed = run("event fix cup Ben Ann")
    assert ("Table 1: Ann (ratio +1) v Ben." in renewed.out, "out of date" in words(renewed.err)) == (True, True)
    run("event result cup Ann=23 Ben=23")
    assert "stands as it was played" in words(run("event result cup Ann=0 Ben=30 --round 1").err)
    assert table(run) == {"Ann": 6, "Ben": 0}


def test_one_who_drops_out_loses_the_bye_of_the_round_under_way(run):
    start(run, "Ann Ben Cat")
    first = run("event pair cup --json").json
    before, bye = files(), first["bye"]
    assert "loses the bye" in run("event drop cup", bye).out
    assert (table(run)[bye], "Bye" in run("event round cup").out) == (0, False)
    run("event drop cup --undo", bye)
    assert files() == before
    run("event result cup --concede", first["pairs"][0][0])
    run("event drop cup", bye)
    assert table(run)[bye] == 3


def test_a_bye_that_was_given_up_never_seats_a_player_twice(run):
    start(run, "Ann Ben Cat")
    first = run("event pair cup --json").json
    bye, one = first["bye"], first["pairs"][0][0]
    steps = [f"drop cup {bye}", f"result cup --concede {one}", "pair cup", f"drop cup {bye} --undo", "unpair cup"]
    for step in (*steps, f"clear cup {one}", f"swap cup {bye} {one}", f"drop cup {bye}", f"drop cup {bye} --undo"):
        run(f"event {step}")
    assert (table(run), "bye_given_up" in read("cup/event.toml")) == ({"Ann": 0, "Ben": 0, "Cat": 0}, False)


def test_an_event_file_of_format_2_opens():
    event = parse_event(read(TESTS / "saved/format-2/event-with-bidders/event.toml"), "")
    assert (event.bidders, [hand.player for hand in event.hands]) == (["Ben", "Cat"], ["Ann"])
    assert parse_event(event_text(event), "") == event
    event = parse_event(read(TESTS / "saved/format-2/event-with-a-bye-given-up/event.toml"), "")
    assert (event.rounds[0].bye, event.rounds[0].bye_given_up) == ("", "Cat")
    assert parse_event(event_text(event), "") == event
