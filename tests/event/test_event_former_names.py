"""A renamed player keeps his former names: a result under one reaches him, and an army waits for the organiser."""

import re
from pathlib import Path

import pytest
from event_desk import begun, code, event_of, send, through
from event_folders import auctioned, files, start, table, words
from helpers import edit, write_army
from tabs import Tab

from gboh.event.messages import read_report, report_code


def names(desk):
    return sorted(player.name for player in event_of(desk).players)


def renamed(desk, renames):
    for old, new in re.findall(r"(\w+)>(\w+)", renames):
        assert not desk.click(f"rename {old}$", name=new).problem
    return desk


def whose(desk, owner):
    """Press the button that says whose a waiting army is."""
    (form,) = re.findall(rf'id="(whose-[\w-]+)"(?:(?!</form>)[\s\S])*It is {owner}', desk.answer.html)
    return send(desk, form, desk.buttons("enter")[0])


def paired(players, *meeting, same_armies=False):
    armies = (code(name, seed=1 if same_armies else n) for n, name in enumerate(players.split()))
    desk = begun("").click("receive", text=" ".join(armies)).click("pair")
    return send(desk, "seats", "fix", one=meeting[0], other=meeting[1]) if meeting else desk


def routed(desk, loser):
    """What Play sends from the link that this player's table has now, once he has routed."""
    pairings = event_of(desk).rounds[-1].pairings
    number = 1 + [loser in pairing.players for pairing in pairings].index(True)
    link = Tab(desk.stored).go(desk.answer.address).follow("Links for Play").box(f"game-{number}")
    sent = read_report(through(link).press(None, "start").go("/result?ending=time").box("result"))
    return report_code(sent._replace(losses={name: 200 * (name == loser) for name in sent.levels}, time=False))


def losers(desk):
    return [one.opponent_of(one.result.winner) for one in event_of(desk).pairings() if one.result]


@pytest.mark.parametrize("renames", ["Anne>Ann", "Anne>Annie Annie>Ann", "Anne>Ann Ann>Annie Annie>Ann"])
def test_an_army_under_a_former_name_waits_until_the_organiser_says_whose_it_is(renames):
    desk = renamed(begun("Anne Ben"), renames).click("receive", text=code("anne", "indian"))
    assert names(desk) == ["Ann", "Ben"]
    assert "Ann was called anne before. Whose army is this?" in desk.reload().text
    assert "Still waiting, and not entered: anne." in desk.text
    assert event_of(whose(desk, "Ann")).player("Ann").nation == "indian"
    assert (names(desk), desk.buttons("dismiss")) == (["Ann", "Ben"], [])
    assert names(whose(desk.click("undo"), "a newcomer")) == ["Ann", "Ben", "anne"]
    assert event_of(desk).player("Ann").nation == "greek"


def test_the_very_army_that_she_has_entered_waits_too():
    desk = renamed(begun("Anne Ben"), "Anne>Ann").click("receive", text=code("Anne"))
    assert (names(desk), "Ann has entered this army already." in whose(desk, "Ann").text) == (["Ann", "Ben"], True)
    assert desk.buttons("dismiss") == []


def test_a_name_that_is_taken_back_is_no_former_name():
    desk = renamed(begun("Anne Ben"), "Anne>Ann Ann>Anne")
    assert "Anne has entered this army already." in desk.click("receive", text=code("Anne")).text
    assert "Anne was called Ann before." in desk.click("receive", text=code("Ann")).text


def test_a_player_whose_army_was_removed_keeps_his_former_name():
    desk = renamed(begun("Anne Ben"), "Anne>Ann").click("drop Ann").click("receive", text=code("Anne"))
    assert names(whose(desk, "Ann")) == ["Ann", "Ben"]


def test_an_army_from_an_earlier_invitation_gets_her_nation_and_her_bid():
    desk = begun("").click("auction", nation="persian", names="Anne 60")
    anne = through(desk.box("link")).click("build persian Anne").press(None, "finish")
    sent = anne.press(anne.answer.address.replace("/army", "/share")).box("code")
    renamed(desk, "Anne>Ann").click("receive", text=sent)
    assert ("has gone to" in desk.text, "not legal" in desk.text) == (False, False)
    assert "Entered Ann: " in whose(desk, "Ann").text
    assert [(hand.player, hand.bid) for hand in event_of(desk).hands] == [("Ann", 60)]


def test_after_a_swap_of_names_an_army_may_be_either_players():
    desk = begun("").click("auction", nation="greek", names="Ann 0").click("give$", name="Ben", nation="indian")
    renamed(desk, "Ann>X Ben>Ann X>Ben").click("receive", text=code("Ann"))
    assert re.findall(r"It is ([\w ]+)'s", desk.text) == ["Ann", "Ben"]
    assert "Greek city-states has gone to Ben." in whose(desk, "Ann").text
    assert "Entered Ben: Greek" in whose(desk.click("undo"), "Ben").text


def test_a_newcomer_with_a_former_name_enters_late_and_each_gets_his_own_results():
    desk = paired("Anne Ben Cat", "Anne", "Ben")
    hers = routed(desk, "Anne")
    renamed(desk, "Anne>Ann").click("receive", text=code("Anne", "indian"))
    assert "He joins at round 2" in whose(desk, "a newcomer").text
    send(desk, "seats", "fix", one="Anne", other="Cat")
    assert losers(desk.click("receive", text=hers)) == ["Ann"]
    assert losers(desk.click("receive", text=routed(desk, "Anne"))) == ["Ann", "Anne"]


@pytest.mark.parametrize(
    ("renames", "loser"),
    [
        ("Ann>Anne", "Anne"),
        ("Ann>Anne Anne>Annie Ben>Benjamin", "Annie"),
        ("Ann>Anne Anne>Ann", "Ann"),
        ("Ann>Anne Ben>Ann", "Anne"),
        ("Ann>X Cat>Ann X>Cat", "Cat"),
    ],
)
@pytest.mark.parametrize("same_armies", [False, True])
def test_a_result_from_an_earlier_link_counts_unasked(renames, loser, same_armies):
    desk = paired("Ann Ben Cat Dan", "Ann", "Ben", same_armies=same_armies)
    sent = routed(desk, "Ann")
    assert losers(renamed(desk, renames).click("receive", text=sent)) == [loser]
    assert "that result is in already" in desk.click("receive", text=routed(desk, loser)).text


def test_opponents_who_swap_names_are_told_apart_by_their_armies_or_else_by_the_organiser():
    for same_armies in (False, True):
        desk = paired("Ann Ben", same_armies=same_armies)
        sent = routed(desk, "Ann")
        renamed(desk, "Ann>X Ben>Ann X>Ben").click("receive", text=sent)
        if same_armies:
            assert (losers(desk), "It says Ann for Ben." in desk.text) == ([], True)
            desk.click("enter")
        assert losers(desk) == ["Ben"]


def test_a_result_that_fits_two_tables_counts_at_neither():
    desk = paired("Ann Ben Cat Dan", same_armies=True)
    (a, b), (c, d) = (pairing.players for pairing in event_of(desk).rounds[0].pairings)
    sent = routed(desk, a)
    renamed(desk, f"{a}>X {c}>{a} X>{c} {b}>X {d}>{b} X>{d}").click("receive", text=sent)
    assert f"may be that of {a} v {b} or {c} v {d}." in desk.text
    assert (losers(desk), desk.buttons("enter")) == ([], [])


def test_a_result_waits_for_a_ruling_if_an_earlier_release_has_forgotten_the_name(run):
    desk = paired("Anne Ben Cat Dan")
    sent = routed(desk, "Anne")
    Path("cup.zip").write_bytes(desk.press(None, "save").download.data)
    run("event open cup.zip cup")
    run("event rename cup Anne Ann")
    edit("cup/event.toml", 'former_names = { Ann = ["Anne"] }\n', "")
    assert "It says Anne for Ann." in words(run("event result cup", sent, code=2).err)
    run("event result cup --levels event", sent)
    assert table(run, "losses")["Ann"] == 1


@pytest.mark.usefixtures("drill")
def test_a_terminal_asks_whose_army_it_is(run):
    auctioned(run, Anne=60)
    run("event rename cup Anne Ann")
    before = files()
    assert words(run("event enter cup Anne.toml", code=2).err).endswith(
        "Anne.toml: Ann was called Anne before. Whose army is this? Add --player NAME."
    )
    assert files() == before
    assert "Ann was called Anne before." in words(run("event enter cup Anne.toml --player Anne", code=2).err)
    assert "Entered Ann: Drill A, routs at 20" in run("event enter cup Anne.toml --player Ann").out


@pytest.mark.usefixtures("drill")
def test_typed_losses_and_bids_reach_a_renamed_player(run):
    start(run, "")
    run("event auction cup greek Ben=10 Anne=0")
    run("event rename cup Anne Ann")
    assert "Ann wins it for 0." in run("event auction cup drill anne=0").out
    assert "Ann was called Anne before. This is another player." in words(run("event give cup Anne indian").err)
    run("event give cup Anne --undo")
    run("build greek --player Ben --rules cup/players/ben-rules.toml -o ben.toml")
    write_army(player="Ann")
    run("event enter cup army.toml ben.toml")
    run("event pair cup")
    assert "Ben wins by rout" in run("event result cup Anne=30 Ben=0").out
    assert "Ben wins by concession" in run("event result cup --concede Anne").out
    assert "Ann is named twice." in run("event result cup Anne=30 Ann=0", code=2).err
    assert "Ann was called Anne before." in words(run("event drop cup Anne", code=2).err)
