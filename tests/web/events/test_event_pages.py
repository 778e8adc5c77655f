"""An event in the app, without a browser."""

import html
import json
import re
from pathlib import Path

import pytest
from event_desk import begun, code, send, through, waiting
from event_folders import everything
from helpers import read
from tabs import Tab, tracked


def test_an_invitation_opens_the_builder_under_the_frozen_game():
    desk = Tab().go("/list?id=caesar-roman").type({"  author": "Org", "infantry veteran-cohort tq": "6"})
    desk.press("/events", "new", name="Cup", format="evening")
    address, link = desk.answer.address, desk.box("link")
    desk.press("/club", "standard")
    ann = Tab().go("/club").press(None, "format elite")
    before = dict(ann.stored)
    assert "Type your name" in through(link, ann).press(None, "build caesar-roman").problem
    assert ann.stored == before
    ann.press(None, "build caesar-roman", player="Ann").press(None, "finish")
    for words in ("For Cup.", "of 1,400", "Veteran cohort 41 pts", "✓ Legal"):
        assert words in ann.text
    sent = ann.press(ann.answer.address.replace("/army", "/share")).box("link")
    assert "Entered Ann: Caesar's Romans (corrected by Org)" in desk.go(address).press(None, "receive", text=sent).text


def test_an_invitation_needs_its_file_where_a_list_has_changed(run):
    run("event new cup")
    path = Path("cup/lists/greek.toml")
    path.write_text(read(path).replace("size = 60", "size = 50"), encoding="utf-8")
    run("event invite cup -o whole.toml")
    assert "Greek" in Tab().press("/open", code=run("event invite cup").out).text
    bare = re.sub(r"(?s)\[lists\..*(?=\[event\])", "", read("whole.toml"))
    assert "other lists than this gboh for Greek" in Tab().press("/open", file=("a.toml", bare.encode())).text


def test_many_armies_come_in_every_form_and_each_is_answered(run):
    run("build persian --player Cat -o cat.html -o cat.toml")
    run("build gallic --player Dan -o dan.xlsx")
    run("build indian -o nameless.toml")
    run("build caesar --player Eve --rules elite --elite full -o eve.txt")
    files = [
        (name, Path(name).read_bytes()) for name in ("cat.html", "cat.toml", "dan.xlsx", "nameless.toml", "eve.txt")
    ]
    desk = begun("").press(
        None, "receive", files=[*files, ("cv.txt", b"Hello")], text=f"Hi!\n> {code('Ann')}\nRegards {code('Ben')[:99]}."
    )
    for words in (
        "Entered Ann",
        "Entered Cat",
        "Cat has entered this army already",
        "Entered Dan",
        "cut off",
        "cv.txt holds no army",
    ):
        assert words in desk.text
    assert "Entered Fay: Indian" in desk.press(None, waiting(desk), player="Fay").text
    reply = html.unescape(re.search(r'(?s)id="reply-[^>]*>(.*?)</textarea>', desk.answer.html)[1])
    assert "The smallest repair" in reply
    assert "Entered Eve" in desk.press(None, "receive", text=reply).text
    assert "Players: 5" in desk.text
    assert "Copy the reply" not in desk.text


def test_no_army_is_replaced_or_enters_late_unasked():
    desk = begun().press(None, "receive", text=code("ann", "indian"))
    assert "Indian" not in desk.text.partition("Hand out")[0].partition("Players")[2]
    assert "Entered Ann: Indian" in desk.press(None, waiting(desk), player="ann").text
    assert "Indian" not in desk.press(None, "undo").text.partition("Players")[2]
    send(desk.click("dismiss"), "next", "pair").press(None, "receive", text=code("Eve"))
    assert "Players: 4" in desk.text
    assert "joins at round 2" in desk.press(None, waiting(desk), player="Eve").text


def test_a_late_entry_says_beforehand_which_bye_it_would_undo():
    desk = begun("Ann Ben Cat", system="round-robin").click("pair")
    lost = "So {}'s bye of round 1 no longer gives 3 points.".format(re.search(r"Bye: (\w+)", desk.text)[1])
    assert lost in desk.click("receive", text=code("Dan")).reload().text.partition("If he enters:")[2]
    assert lost in desk.click("enter", player="Dan").text.partition("Entered Dan")[2]


def test_a_stale_tab_loses_no_result():
    one = send(begun(), "next", "pair")
    other = Tab(one.stored).go(one.answer.address)
    stale = Tab(one.stored).go(one.answer.address)
    send(one, "game-1-1", "result", lost0="0", lost1="300")
    assert "Another tab" in send(stale, "game-1-1", "result", lost0="300", lost1="0").problem
    assert "Another tab" in send(stale, "unpair", "unpair").problem
    assert send(other, "game-1-2", "result", ending="no-show").text.count("✓") == 2
    assert "changed elsewhere" in one.press(None, "undo").problem


def test_a_tables_link_that_is_sent_again_after_a_rename_carries_its_game_on():
    desk = send(begun(), "next", "pair")
    address, first = desk.answer.address, desk.follow("Links for Play").box("game-1")
    player = through(first).press(None, "start")
    key = tracked(player.answer.html)["key"]
    player.stored[key] = json.dumps({"format": 2, "lost": [], "turn": 4})
    seated = re.search(r'class="score".*?<b>(\w+)', player.answer.html)[1]
    desk.go(address).click(f"rename {seated}", name="Zed").go(address).follow("Links for Play")
    assert "Its losses stay" in through(desk.box("game-1"), player).text
    assert (tracked(player.click("start").answer.html)["key"], "Zed" in player.text, player.questions) == (
        key,
        True,
        [],
    )
    assert "Start the game" in through(desk.box("game-2"), player).text and "the bin" not in player.text
    assert "You have begun a game at this table: in turn 4" in through(first, player.click("start")).text


def test_a_game_goes_to_play_with_its_handicap_and_its_result_comes_back():
    desk = send(begun("Ann Ben", handicap="1"), "next", "pair")
    send(send(desk, "game-1-1", "result", ending="concede 1"), "next", "pair")
    address, levels = desk.answer.address, re.findall(r"routs at (\d+)", desk.answer.html)[:2]
    link = desk.follow("Links for Play").box("game-1")
    player = through(link)
    assert player.stored == {}
    assert [str(side["routs_at"]) for side in tracked(player.press(None, "start").answer.html)["sides"]] == levels
    assert "with a handicap of 1" in player.text
    assert through(link, player).answer.address == "/play"
    on_time = player.go("/result").press(None, ending="time").box("result")
    conceded = player.press(None, ending="0").box("result")
    assert "from another event" in Tab().press("/events", "new", name="Other").press(None, "receive", text=on_time).text
    desk.go(address).press(None, "receive", text=f"{on_time}\n{on_time}\n{conceded}")
    for words in ("✓ a draw on time (losses 0 and 0)", "is in already", "Not recorded"):
        assert words in desk.text


def test_the_reminder_stays_until_a_copy_is_saved():
    desk = send(begun("Ann Ben"), "next", "pair")
    assert "only record" not in desk.text
    assert "only record" in send(send(desk, "game-1-1", "result", ending="no-show"), "next", "pair").text
    assert "only record" not in desk.press(None, "save").text
    assert "only record" in send(desk, "game-1-1", "result", ending="concede 0").text


def test_a_round_trip_loses_nothing(run):
    run("event new cup --name Cup")
    run("event auction cup greek Ann=10")
    run("event auction cup indian Ben=0")
    for name, nation in {"ann": "greek", "ben": "indian"}.items():
        run(f"build {nation} --player {name} --rules cup/players/{name}-rules.toml -o {name}.toml")
    run("event enter cup ann.toml ben.toml")
    run("event pair cup")
    Path("cup/notes.doc").write_bytes(b"\0\xff")
    run("event save cup cup.zip")
    archive = ("cup.zip", Path("cup.zip").read_bytes())
    desk = Tab().press("/events", "open", file=archive)
    assert "here already" in desk.press("/open", file=archive).text
    Path("back.zip").write_bytes(desk.press(None, "save").download.data)
    run("event open back.zip back")
    assert everything("back") == everything("cup")
    send(desk, "game-1-1", "result", ending="no-show").press("/events", "open", file=archive)
    assert re.findall(r"Results: (\d)", desk.go("/events").text) in (["0", "1"], ["1", "0"])
    backup = desk.press("/armies", "backup").download
    assert Tab().press("/armies", "restore", file=backup).stored == desk.stored


@pytest.mark.parametrize("how", ["deal", "draft", "auction"])
def test_nations_are_handed_out_and_the_invitation_knows(how):
    desk = begun("")
    if how == "auction":
        desk.press(None, how, nation="persian", names="Ann: 60\nBen Hur 50").press(
            None, how, nation="greek", names="Ben Hur 0"
        )
    else:
        desk.press(None, how, names="Ann\nBen Hur\n", copies="1", hand="3")
    while how == "draft" and (hand := re.search(r"(?s)<b>([\w ]+)</b> keeps (\d)(.*?)</fieldset>", desk.answer.html)):
        desk.press(
            None, f"keep {hand[1]}", dict(re.findall(r'name="(keep\d)" value="([^"]+)"', hand[3])[: int(hand[2])])
        )
    ann = through(desk.box("link"))
    ann.press(None, re.search(r'value="(build \S+ Ann)"', ann.answer.html)[1]).press(None, "finish")
    assert ("of 2,290" in ann.text) == (how == "auction")
    sent = ann.press(ann.answer.address.replace("/army", "/share")).box("code")
    assert "Entered Ann" in desk.press(None, "receive", text=sent).text


def test_a_line_is_one_player_even_with_a_comma():
    desk = begun("").click("deal", names="Smith, John\r\nAnn", copies="1")
    assert re.findall(r"<b>([^<]+)</b> plays", desk.answer.html) == ["Smith, John", "Ann"]
    desk = begun("").click("auction", nation="greek", names="Smith, John 60\nAnn, 50")
    assert ("Smith, John wins it for 60." in desk.text, "Ann has no nation yet" in desk.text) == (True, True)
    assert "'Ann 60, Ben 50' is not a" in desk.click("auction", nation="indian", names="Ann 60, Ben 50").problem
    assert "a line of his own" in begun("").click("deal", names="Ann, Ben, Cat", copies="1").problem


def test_names_stay_text_on_every_page():
    desk = Tab().press("/events", "new", name="<i>x").press(None, "receive", text=code('"><i>y') + " " + code("<i>z"))
    pages = [through(desk.box("link")).answer.html, send(desk, "next", "pair").answer.html]
    address = desk.answer.address
    pages += [
        desk.go(address).follow(link).answer.html for link in ("Print the", "Match sheets", "Publish", "Links for")
    ]
    pages += [
        through(desk.box("game-1")).press(None, "start").go("/result?ending=0").answer.html,
        desk.go("/events").answer.html,
    ]
    assert [page for page in pages if re.search("<i>[xyz]", page) or "did not work" in page] == []


def test_only_those_who_were_dealt_a_nation_enter_before_the_start():
    desk = begun("").press(None, "auction", nation="greek", names="Ann 0\nBen 0")
    assert "by lot" in desk.text
    assert "Zoe has been handed no nation" in desk.press(None, "receive", text=code("Zoe", "indian")).text
    assert "Players: 0" in desk.text


def test_a_damaged_event_comes_back_from_its_copy():
    desk = begun("Ann Ben")
    copy, backup = desk.press(None, "save").download, desk.press("/armies", "backup").download
    (key,) = (key for key in desk.stored if "event-files" in key)
    damaged = desk.stored | {key: desk.stored[key].replace('"archive": "UEs', '"archive": "')}
    assert "Players: 2" in Tab(dict(damaged)).press("/events", "open", file=copy).text
    assert "Restored 1 event" in Tab(dict(damaged)).press("/armies", "restore", file=backup).text


def test_an_events_game_keeps_its_terms_on_its_match_sheet():
    desk = send(begun("Ann Ben"), "next", "pair")
    player = through(desk.follow("Links for Play").box("game-1")).press(None, "start")
    player.follow("Match sheet")
    assert (player.answer.title, "Handicap" in player.text) == ("Cup, round 1, table 1", False)


def test_a_finished_event_offers_nothing_more_until_it_has_another_round():
    desk = begun("Ann Ben", rounds="2")
    for number in (1, 2):
        send(desk.click("pair"), f"game-{number}-1", "result", ending="no-show")
    assert "The event is over" in desk.text
    assert desk.buttons("pair|sit-out|drop|receive|apart|invitation|fix|swap") == []
    send(desk, "game-1-1", "clear")
    assert ("is over" in desk.text, "Round 1 still lacks the result" in desk.text) == (False, True)
    send(desk, "game-1-1", "result", ending="no-show").click("rounds", rounds="3")
    assert "Pair round 3" in desk.text
    assert "Sit out round 3" in desk.text


def test_the_first_pairing_names_all_whom_it_leaves_out():
    desk = begun("").click("auction", nation="greek", names="Ann 10\nBen 0\nCat 0\nDan 0")
    assert ("no nation yet for Ben, Cat and Dan" in desk.text, desk.buttons("invitation")) == (True, [])
    desk.click("give Ben", nation="indian", bid="0").click("give Cat", nation="gallic", bid="0")
    desk.click("receive", text=f"{code('Ben', 'indian')} {code('Cat', 'gallic')} {code('Zoe', 'persian')}")
    assert "Enter with this nation" in desk.text
    lines = ("Ann has a nation but no army.", "Dan has bid but won no nation.", "Still waiting, and not entered: Zoe.")
    assert all(line in desk.text.partition("3. Begin")[2] for line in lines)
    told = desk.click("pair").text.partition("Print the round")[0]
    assert all(line in told for line in lines)
    assert "Entered Zoe" in desk.click("give$", name="Zoe", nation="persian").click("enter", player="Zoe").text


def test_an_army_whose_nation_is_taken_back_is_in_the_bin():
    desk = begun("").click("auction", nation="greek", names="Ann 0").click("receive", text=code("Ann"))
    assert "Ann's army is taken out" in desk.click("give Ann", nation="indian").text
    assert "Players: 1" in desk.click("undo gboh/bin").text


def test_a_corrected_name_reaches_the_files_of_a_folder_and_can_be_undone(run):
    run("event new cup")
    for name, nation in {"Anne": "greek", "Ben": "indian"}.items():
        run(f"event auction cup {nation} {name}=0")
        run("event enter cup", code(name, nation))
    run("event pair cup")
    run("event save cup cup.zip")
    desk = Tab().press("/events", "open", file=("cup.zip", Path("cup.zip").read_bytes()))
    assert "table 1 of round 1 is out of date" in desk.click("rename Anne", name="Zoë").text
    assert "The bin" not in desk.text
    Path("renamed.zip").write_bytes(desk.press(None, "save").download.data)
    run("event open renamed.zip renamed")
    kept = [path.name for path in everything("renamed") if path.parts[0] == "players"]
    assert sorted(kept) == ["ben-rules.toml", "zoe-rules.toml"]
    Path("undone.zip").write_bytes(desk.click("undo").press(None, "save").download.data)
    run("event open undone.zip undone")
    assert everything("undone").items() >= everything("cup").items()


def test_an_outdated_handicap_is_offered_anew_at_its_table():
    desk = send(begun("Ann Ben", handicap="1").click("pair"), "game-1-1", "result", ending="concede 0").click("pair")
    assert desk.buttons("renew") == []
    assert "press Use the new handicap" in send(desk, "game-1-1", "result", ending="no-show").text
    assert "(ratio +1)" in desk.reload().text
    assert ("(ratio +1)" in desk.click("renew").text, desk.buttons("renew")) == (False, [])


def test_an_earlier_round_shows_its_bye_and_can_be_printed():
    desk = begun("Ann Ben Cat").click("pair")
    bye = re.search(r"Bye: \w+", desk.text)[0]
    earlier = desk.click("result", ending="no-show").click("pair").answer.html.partition('id="earlier"')[2]
    assert bye in earlier
    assert bye in desk.go(html.unescape(re.search(r'href="#([^"]+)">Print the round', earlier)[1])).text


def test_a_wrong_choice_is_refused_in_words():
    desk = begun("").click("draft", names="Ann\nBen", copies="1", hand="3")
    names = re.findall(r'name="keep\d" value="[^"]+">([^<]+)', desk.answer.html)[:3]
    assert desk.click("keep Ann").problem == html.unescape("Ann must keep 1 of {}, {} and {}.".format(*names))
    assert desk.buttons("invitation") == []
