"""The message with a round's links."""

import random
import re

import pytest
from event_desk import begun, code, send, through
from helpers import SHIPPED, TESTS, read
from shared_codes import LONG_ADDRESS, renamed
from tabs import Tab

NAMES = ["Ann Lee", "Ben Okafor", "Catherine Roy", "Dan Smith", "Eve Novak", "Fred Costa", "Gil Meyer", "Hal Kowalski"]


def messages(players, seed=1):
    nations = random.Random(seed).sample(SHIPPED, len(SHIPPED))
    armies = [code(name, nations[n % len(nations)], seed) for n, name in enumerate(players)]
    desk = send(begun("").press(None, "receive", text=" and ".join(armies)), "next", "pair").follow("Links for Play")
    return [desk.box(id_) for id_ in re.findall(r'<textarea id="(round[^"]*)"', desk.answer.html)]


def pasted(text):
    return Tab().press("/open", code=text)


@pytest.mark.parametrize("seed", range(3))
def test_a_round_of_eight_is_one_message_of_2000_characters_at_most(seed):
    (message,) = messages(NAMES, seed)
    assert len(message.replace("https://club.example/#", LONG_ADDRESS)) <= 2000
    assert all(name in message for name in NAMES)


def test_a_larger_round_comes_in_parts_with_every_table_once():
    parts = messages([f"Player {number}" for number in range(25)])
    assert [part.splitlines()[0] for part in parts] == [f"Cup, round 1 ({n} of 3)" for n in (1, 2, 3)]
    assert max(map(len, parts)) <= 2000
    assert re.findall(r"Table (\d+):.*\nhttps://\S+\n", "\n".join(parts)) == [str(n) for n in range(1, 13)]
    assert re.search(r"\n\nBye: Player \d+$", parts[-1])


@pytest.mark.parametrize("line_end", ["\n", " ", ""])
def test_whoever_pastes_the_whole_message_chooses_his_table(line_end):
    """A box of one line turns a line's end into a space, or into nothing."""
    (message,) = messages(NAMES)
    for number, players in re.findall(r"Table (\d): (.*)", message):
        tab = pasted(message.replace("\n", line_end))
        assert "Choose your table" in tab.reload().text
        assert tab.stored == {}
        assert f"Cup, round 1, table {number}" in tab.follow(players).text
        playing = tab.click("start").text
        assert {name for name in NAMES if name in playing} == set(players.split(" v "))


def test_a_message_that_is_cut_off_gives_the_tables_that_it_has():
    (message,) = messages(NAMES)
    text = pasted(message[:-40]).text
    assert re.findall(r"table (\d)", text) == ["1", "2", "3"]
    assert "Part of the message is damaged or cut off." in text
    assert "more than 100 tables" in pasted(message * 26).problem


def test_a_table_that_no_chat_takes_says_so():
    desk = renamed(30).press("/events", "new", name="Cup", format="")
    desk.press(None, "receive", text=f"{code('Ann', 'persian')} and {code('Ben')}")
    text = send(desk, "next", "pair").follow("Links for Play").text
    assert re.search(r"This message has \d,\d+ characters, and some chats take only 2,000\. .* match sheet", text)


def test_a_saved_link_of_format_2_opens_its_game():
    text = through("#" + read(TESTS / "saved" / "format-2" / "codes" / "game.txt")).text
    assert re.search(r"Cup, round 1, table 1 .*Ann , Greek", text)
