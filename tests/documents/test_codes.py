"""An army as a code, and every roster as a way back to the army."""

import hashlib
import json
import random
import re
import textwrap
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import openpyxl
import pytest
from helpers import ROOT, SHIPPED, read, write
from printed import most_rows
from shared_codes import LONG_ADDRESS
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.armies.opening import ArmySource, as_built
from gboh.armies.setup import Setup
from gboh.documents import links
from gboh.documents.codes import ARMY_CODE
from gboh.documents.links import to_code
from gboh.rules.counters import TROOPS
from gboh.rules.ruleset import RULES_1996


def fingerprint(run, army):
    return run("check --json", army).json["fingerprint"]


@pytest.fixture
def code(run):
    run("build persian --seed 1 --name 'Épire_*x*' --player Łukasz -o army.toml")
    return to_code(gboh.load_army("army.toml"), RULES_1996)


@pytest.mark.parametrize("id_", SHIPPED)
def test_the_most_varied_army_in_any_order_fits_a_short_link(id_):
    army = replace(most_rows(id_), name="The second army of the Winter Cup", player="Łukasz Kowalski")
    for category in TROOPS:
        army = army.with_ids(category, random.Random(1).sample(army.ids(category), len(army.ids(category))))
    code = to_code(army, RULES_1996)
    assert re.fullmatch("gboh1-[0-9A-Za-z]+", code)
    assert len(LONG_ADDRESS + code) < 600
    assert replace(gboh.load_army(code), saved=None) == army


def test_the_words_of_the_format_never_change():
    words = read(ROOT / "gboh" / "data" / "code_words.txt").encode()
    assert hashlib.sha256(words).hexdigest()[:16] == "0c7869b41a51ea0d"


@pytest.mark.parametrize("format_", ["html", "xlsx", "txt", "md", "bbcode", "csv"])
def test_a_roster_opens_as_its_army(run, code, format_):
    run(f"export army.toml -o r.{format_}")
    if format_ == "xlsx":
        openpyxl.load_workbook("r.xlsx").save("r.xlsx")
    assert fingerprint(run, f"r.{format_}") == fingerprint(run, "army.toml")
    assert gboh.load_army(f"r.{format_}").player == "Łukasz"
    assert "makes an army file of it" in run(f"buy r.{format_} kinsmen", code=2).err


def test_a_code_survives_mail_and_chat(run, code):
    write("mail.txt", "Ann wrote:\n" + textwrap.indent(textwrap.fill(code, 40), "> ") + "\nSee you on Friday 13")
    for text in ("mail.txt", code, f"{LONG_ADDRESS}{code}", f"({code})."):
        assert fingerprint(run, text) == fingerprint(run, "army.toml")


@pytest.mark.parametrize("unseen", ["\u200b", "\xad", "\u200d", "\u200e", "\u202c", "\u2060", "\ufeff", "\ufe0f"])
def test_invisible_characters_are_passed_over(run, code, unseen):
    link = "/army?" + links.as_query(links.to_pairs(gboh.load_army("army.toml"), RULES_1996))
    for text in (unseen.join(code), unseen.join(link), LONG_ADDRESS + quote(unseen.join(code))):
        assert fingerprint(run, text) == fingerprint(run, "army.toml")
    write("pack.txt", unseen.join(run("rules pack --points 1234").out))
    assert run("build greek --rules pack.txt --json").json["judged_by"]["points"] == 1234


def test_a_name_keeps_its_invisible_characters(run):
    name = "Auf\u200clage"
    run("build persian -o army.toml -o r.txt --name", name)
    link = "/army?" + links.as_query(links.to_pairs(gboh.load_army("army.toml"), RULES_1996))
    assert [gboh.load_army(source).name for source in ("army.toml", "r.txt", link)] == [name] * 3


def test_a_name_that_looks_like_a_code_does_not_pass_for_it(run, code):
    run("build greek -o r.html -o r.xlsx -o g.toml --name", code[:200])
    assert fingerprint(run, "r.html") == fingerprint(run, "r.xlsx") == fingerprint(run, "g.toml")


def test_a_roster_of_an_own_list_finds_it_beside_itself(run, drill):
    run("export army.toml -o r.txt")
    assert fingerprint(run, "r.txt") == fingerprint(run, "army.toml")


def test_an_event_and_a_match_take_rosters_and_codes(run, code):
    run("export army.toml -o r.xlsx")
    run("event new cup")
    assert "Entered Ann: Persian" in run("event enter cup r.xlsx --player Ann").out
    assert "Entered Ben: Persian" in run("event enter cup --player Ben", code).out
    assert "Łukasz (A) against Łukasz (B)" in run("match r.xlsx", code).out


def test_no_damage_to_a_code_gives_another_army(run, code):
    for place in range(6, len(code) - 11, 7):
        changed = code[:place] + ("a" if code[place] != "a" else "b") + code[place + 1 :]
        for damaged in (changed, code[: place + 1]):
            assert "The code is damaged or cut off." in run("check", damaged, code=2).err


def test_a_newer_or_oversized_code_is_refused(run, code, monkeypatch):
    assert "in format 2, and this gboh reads format 1" in run("check", code.replace("gboh1", "gboh2"), code=2).err
    monkeypatch.setattr(links, "to_pairs", lambda *_: {"name": "x" * 5_000_000})
    write("large.txt", links.to_code(None, None))
    assert "larger than the limit of 20,000 letters" in run("check large.txt", code=2).err


def test_a_roster_from_before_codes_gets_a_plain_message(run):
    assert "has no army code" in run("check", Path(ROOT, "tests/saved/format-1/roster.txt"), code=2).err


def test_a_link_has_nothing_that_markdown_eats():
    army = gboh.Army(gboh.load_nation("greek"), ("thebes-hoplite",) * 2, name="_a_ ~b~ *c*")
    assert not set(links.as_query(links.to_pairs(army, RULES_1996))) & set("*_~")


def test_every_army_of_a_message_is_checked_and_entered(run):
    codes, levels = [], []
    for player, nation in (("Ann", "greek"), ("Ben", "gallic"), ("Cat", "persian")):
        built = run(f"build {nation} --seed 1 --player {player} -o {player}.txt -o {player}.md --json").json
        codes.append(re.search(r"gboh1-\w+", read(f"{player}.md"))[0])
        levels.append((player, built["rout"]["routs_at"]))
    write("mail.txt", f"Ann: {codes[0]}\n\n{read('Ben.txt')}\n> {codes[0]}\nDan: {codes[1][:80]}\nCat: {codes[2]}")
    ann, ben, dan, cat = map(json.loads, run("check mail.txt --json", code=2).out.splitlines())
    assert [(one["player"], one["rout"]["routs_at"]) for one in (ann, ben, cat)] == levels
    assert dan["error"].startswith("mail.txt, army 3: The code is damaged")
    assert "mail.txt, army 4 (Cat): LEGAL" in run("check mail.txt", code=2).out
    run("event new cup")
    assert "--player names the player of one" in run("event enter cup mail.txt --player Eve", code=2).err
    assert re.findall(r"Entered (\w+)", run("event enter cup mail.txt", code=2).out) == ["Ann", "Ben", "Cat"]
    assert "mail.txt: this holds 4 armies" in run("export mail.txt -o r.html", code=2).err
    assert "holds 2 armies" in Tab().press("/open", code=f"{codes[0]} or {codes[1]}").problem
    write("many.txt", f"{codes[0]}\n" * 501)
    assert "many.txt: this holds more than 500 armies" in run("check many.txt", code=2).err


@pytest.mark.parametrize("ending", ["txt", "md", "bbcode", "csv", "html", "xlsx"])
def test_a_roster_is_one_army_even_if_it_is_named_after_anothers_code(run, ending):
    code = ARMY_CODE.write("v=1&nation=gallic")
    run(f"build greek -o r.{ending} --name {code} --player gboh1-{'x' * 30}")
    assert run(f"check r.{ending} --json").json["nation"] == "greek"


def test_a_link_that_gboh_writes_knows_that_it_is_cut_off(run):
    run("build greek --rules tournament --seed 1 --player Ann -o a.html")
    link = Tab().press("/open", code=read("a.html")).answer.address
    whole = run("check --json", link).json
    assert whole["judged_by"]["rules"]["name"] == "Tournament"
    assert run("check --json", f"[url]http://club{link}[/url]").json | {"file": link} == whole
    for end in range(len("/army?v"), len(link)):
        with pytest.raises(gboh.InputError, match=r"cut off|in format ''"):
            as_built(ArmySource(link[:end]), Setup(shipped.catalog()))
    assert "cut off" in Tab().go(link.partition("&list=")[0]).problem
    assert gboh.load_army("/army?v=1&nation=greek&infantry=2*thebes-hoplite").infantry == ("thebes-hoplite",) * 2
