"""Results and armies that do not fit the event as it now is."""

import re
import tomllib
from pathlib import Path

import pytest
from event_desk import begun, code, event_of, level, paired_again, send, through, waiting
from helpers import TESTS, read
from tabs import Tab

from gboh.documents.codes import RESULT_CODE
from gboh.event.messages import SentResult, read_report, report_code
from gboh.rules.rout import Rout


def routs_at(level):
    return level.points * level.ratio // 100 + 1


@pytest.fixture
def stale():
    return paired_again()


def test_a_draw_at_the_table_does_not_become_a_rout(stale):
    desk, result = stale
    now, then = routs_at(level(desk, "Ben")), routs_at(level(desk, "Ben", 1))
    desk.press(None, "receive", text=result(now - 1, now))
    assert event_of(desk).rounds[1].pairings[0].result is None
    for words in (f"Ben played to rout at {then}, but the event has {now}.", "Count it as played A draw on time"):
        assert words in Tab(desk.stored).go(desk.answer.address).text
    assert "Count it by the event's levels Ann wins by rout" in desk.text

    pairing = event_of(send(desk, "ruling-played", waiting(desk))).rounds[1].pairings[0]
    assert (pairing.result.ending, pairing.result.winner) == ("time", "")
    assert dict(zip(pairing.players, pairing.handicaps, strict=True)) == {"Ann": 0, "Ben": 1}
    assert "that result is in already" in desk.press(None, "receive", text=result(now - 1, now)).text
    assert not desk.buttons("dismiss")

    desk.click("undo")
    assert event_of(send(desk, "ruling-event", waiting(desk))).rounds[1].pairings[0].result.winner == "Ann"
    assert "that result is in already" in desk.press(None, "receive", text=result(now - 1, now)).text


def test_a_terminal_shows_the_difference_and_takes_a_ruling(stale, run):
    desk, result = stale
    Path("cup.zip").write_bytes(desk.press(None, "save").download.data)
    now = routs_at(level(desk, "Ben"))
    for levels, winner in (("played", ""), ("event", "Ann")):
        run("event open cup.zip", levels)
        refusal = " ".join(run("event result", levels, result(now - 1, now), code=2).err.split())
        assert re.search("With --levels played, it is: a draw on time .* With --levels event, it is: Ann wins", refusal)
        run("event result", levels, result(now - 1, now), "--levels", levels)
        assert tomllib.loads(read(f"{levels}/event.toml"))["rounds"][1]["games"][0]["winner"] == winner
    assert "--levels is for a result's code" in run("event result event Ann=1 Ben=2 --levels played", code=2).err


def test_a_waiting_army_follows_its_players_corrected_name():
    desk = begun("Anne Ben").press(None, "receive", text=code("Anne", seed=2)).press(None, "rename Anne", name="Ann")
    assert "Ann. It is legal, but he has entered another." in desk.text
    assert sorted(player.name for player in event_of(desk.click("enter", player="Ann")).players) == ["Ann", "Ben"]


def test_a_game_that_is_no_longer_paired_waits_until_they_meet_again():
    desk = send(send(begun(), "next", "pair"), "seats", "swap", one="Ann", other="Ben")
    first, second = (pairing.players for pairing in event_of(desk).rounds[0].pairings)
    link = Tab(desk.stored).go(desk.answer.address).follow("Links for Play").box("game-1")
    sent = through(link).press(None, "start").go("/result?ending=1").box("result")
    send(desk, "seats", "swap", one=first[1], other=second[1]).press(None, "receive", text=sent)
    assert f"an old link. At the table it was: {first[0]} wins by concession. To count it, first press Let" in desk.text
    assert desk.buttons("enter") == []
    send(desk, "seats", "fix", one=first[0], other=first[1]).click("enter")
    assert event_of(desk).rounds[0].pairing_of(first[0]).result.winner == first[0]


def test_a_result_of_a_round_that_was_taken_back_waits_for_that_round():
    desk = begun("Ann Ben").click("pair")
    link = Tab(desk.stored).go(desk.answer.address).follow("Links for Play").box("game-1")
    sent = through(link).click("start").go("/result?ending=1").box("result")
    assert "To count it, first pair round 1." in desk.click("unpair").click("receive", text=sent).text
    assert event_of(desk.click("pair").click("enter")).rounds[0].is_complete


def test_both_players_copies_wait_as_one_and_can_be_dismissed(stale):
    desk, result = stale
    desk.press(None, "receive", text=f"Ann: {result(5, 6)} Good game! Ben: {result(5, 6)} Thanks")
    assert len(desk.buttons("dismiss")) == 1
    assert "Dismissed the result." in desk.click("dismiss").text
    assert (desk.buttons("dismiss|enter"), event_of(desk).rounds[1].pairings[0].result) == ([], None)


def test_a_ruling_is_not_offered_once_the_table_has_a_result(stale):
    desk, result = stale
    send(desk.press(None, "receive", text=result(5, 6)), "game-2-1", "result", ending="no-show")
    assert ("but the event has: neither came" in desk.text, desk.buttons("enter")) == (True, [])


def test_only_the_ways_that_can_count_are_offered(stale):
    desk, result = stale
    sent = read_report(result(0, 50, time=False))
    desk.press(None, "receive", text=report_code(sent._replace(levels=sent.levels | {"Ben": Rout(100, 35)})))
    assert "Ben played to rout at 36" in desk.text
    assert ("It cannot count as it is." in desk.text, desk.buttons("enter")) == (True, [])


def test_a_result_of_the_first_format_is_held_if_its_players_saw_no_rout(stale):
    desk, result = stale
    old = RESULT_CODE.read(result(0, routs_at(level(desk, "Ben")))).partition("[levels]")[0]
    assert "The players saw no rout" in desk.press(None, "receive", text=RESULT_CODE.write(old)).text
    assert (event_of(desk).rounds[1].pairings[0].result, len(desk.buttons("enter"))) == (None, 1)


@pytest.mark.parametrize("losses", [{"Ann": 1}, {"Ann": 1, "Cat": 2}, {}])
def test_levels_that_are_not_the_players_are_refused(stale, losses):
    desk, result = stale
    sent = report_code(read_report(result(1, 2))._replace(losses=losses))
    assert "a result needs the levels of its two players" in desk.press(None, "receive", text=sent).text


def test_a_saved_result_of_format_2_has_its_levels():
    levels = {"Ann": Rout(300, 35), "Ben": Rout(250, 41)}
    saved = read(TESTS / "saved" / "format-2" / "codes" / "result.txt")
    assert read_report(saved) == SentResult("1234-abcd", 2, {"Ann": 40, "Ben": 75}, True, "", levels)


def test_an_army_built_without_its_bid_is_entered_with_both_figures():
    desk = begun("").press(None, "auction", nation="greek", names="Ann=10")
    page = desk.click("receive", text=code("Ann")).answer.html
    assert '<div class="news"><p>Entered Ann' in page
    assert '<div class="alert"><p>Ann built this army without his bid of 10.' in page


def test_a_refusal_names_the_bid_that_causes_it():
    desk = begun("").press(None, "auction", nation="persian", names="Ann=100")
    assert "That limit is lower by the bid of 100." in desk.press(None, "receive", text=code("Ann", "persian")).text
    assert "house rules" not in desk.answer.html


def test_whoever_sends_back_the_repaired_army_has_it():
    desk = begun("", format="evening").press(None, "receive", text=code("Ann"))
    reply = re.search(r'(?s)<textarea id="reply-.*?(https://\S+)</textarea>', desk.answer.html)[1]
    ann = through(reply)
    assert ("For Cup." in ann.text, ann.buttons("adopt")) == (True, [])
    assert ann.stored == Tab(ann.stored).go(ann.answer.address.replace("/army", "/share")).stored == {}
    sent = ann.press(ann.answer.address.replace("/army", "/share")).box("link")
    assert "It is now saved under My armies." in ann.text
    assert "· saved" in ann.press(ann.answer.address.replace("/share", "/army")).text
    through(reply, ann).press(ann.answer.address.replace("/army", "/share"))
    assert len(ann.go("/armies").buttons("delete")) == 1
    assert "other rules" not in ann.text
    assert "Entered Ann" in desk.press(None, "receive", text=sent).text
    assert not desk.buttons("dismiss")


def test_a_waiting_army_has_a_button_only_while_it_can_enter():
    desk = send(begun("Ann Ben", rounds="1"), "next", "pair").press(None, "receive", text=code("Ivy"))
    assert "Enter late" in desk.text
    assert send(desk, "game-1-1", "result", ending="concede 1").buttons("enter") == []
    assert f"First place: {event_of(desk).rounds[0].pairings[0].players[0]}. The event is over" in desk.text
    assert "Entered Ivy" in desk.click("rounds", rounds="2").click("enter", player="Ivy").text


def test_the_nation_of_a_player_who_has_dropped_out_is_on_offer_again():
    desk = begun("").press(None, "auction", nation="greek", names="Ann=0")
    desk.press(None, "give", name="Ben", nation="gallic", bid="0")
    send(desk.press(None, "receive", text=f"{code('Ann')} {code('Ben', 'gallic')}"), "next", "pair")
    tab = through(desk.press(None, "drop Ben").box("link"))
    assert (tab.buttons("build gallic"), tab.buttons("build greek")) == (["build gallic"], ["build greek Ann"])


def test_an_unlisted_player_enters_at_one_press_or_under_his_right_name():
    desk = begun("").press(None, "auction", nation="greek", names="Anna=0")
    desk.press(None, "receive", text=code("Ivy", "gallic"))
    assert ("Ivy has been handed no nation" in desk.text, event_of(desk).players) == (True, [])
    assert event_of(desk.click("enter", player="Ivy")).hand("Ivy").nations == ["gallic"]
    assert "has gone to Anna" in desk.press(None, "receive", text=code("Ana")).text
    assert "Ana has been handed no nation. Did you mean" in desk.text
    assert [player.name for player in event_of(desk.click("enter", player="Anna")).players] == ["Ivy", "Anna"]


def test_an_unlisted_player_is_offered_only_the_nations_that_nobody_holds():
    desk = begun("").press(None, "deal", names="Ann Lee\nBen", copies="1")
    held = {hand.nations[0] for hand in event_of(desk).hands}
    tab = through(desk.box("link"))
    offered = {value.split()[1] for value in tab.buttons(r"build \S+$")}
    assert (len(offered), offered & held) == (12, set())
    assert "Ann Lee is on the list above." in tab.press(None, f"build {min(offered)}", player="ann lee").problem
