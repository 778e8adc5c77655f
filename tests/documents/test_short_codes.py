"""Codes that fit in a chat, though they carry a corrected list."""

import hashlib
import json
import random
import re
from dataclasses import replace

import pytest
from clubs import army_of, corrected
from event_desk import through
from helpers import ROOT, SHIPPED, TESTS, read, write
from hypothesis import example, given
from hypothesis import strategies as st
from printed import most_rows
from shared_codes import LONG_ADDRESS, renamed
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.armies.opening import ArmySource, as_built
from gboh.armies.setup import Setup
from gboh.documents import codes
from gboh.documents.catalog import Catalog, ListText
from gboh.documents.codes import PACK_CODE, PLAIN
from gboh.documents.links import to_code
from gboh.documents.list_edits import Cell, with_cells
from gboh.documents.packs import Pack, pack_code
from gboh.rules.counters import TROOPS

FROZEN = read(ROOT / "gboh" / "data" / "code_lists.txt")
OWN_WORDS = st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=9)
SAVED = TESTS / "saved" / "format-2" / "codes"


def slips(id_, number):
    """So many of a list's counters, each with another TQ."""
    nation = gboh.load_nation(id_)
    rows = [(category.value, one) for category in TROOPS for one in nation.troops(category).counters]
    return {Cell(within, one.id, "tq"): str(one.tq - 1) for within, one in random.Random(1).sample(rows, number)}


def with_corrections(id_):
    ours = gboh.load_nation(id_)
    own = with_cells(ours, slips(id_, 5), shipped.formula(), ours)
    return replace(own, corrects=True, shipped=False, author="Łukasz Kowalski")


@pytest.mark.parametrize("id_", SHIPPED)
def test_the_most_varied_army_with_five_corrections_and_house_rules_takes_1200_letters_at_most(id_):
    """If a change to our lists breaks this, it is time for a format 3, with a newer copy of them."""
    army = replace(most_rows(id_), name="The second army of the Winter Cup", player="Łukasz Kowalski")
    for category in TROOPS:
        army = army.with_ids(category, random.Random(1).sample(army.ids(category), len(army.ids(category))))
    army = replace(army, nation=with_corrections(id_))
    link = LONG_ADDRESS + to_code(army, shipped.formats()["tournament"].rules)
    assert len(link) <= 1200
    opened = as_built(ArmySource(link), Setup(shipped.catalog())).army
    assert replace(opened, saved=None) == army


def test_an_invitation_with_corrections_to_three_lists_and_eight_hands_takes_1200_letters_at_most():
    desk = corrected()
    for id_ in ("republican-roman", "persian"):
        desk.go(f"/list?id={id_}").type({" ".join(cell): text for cell, text in slips(id_, 2).items()})
    desk.press("/events", "new", name="The Winter Cup of 2026", format="")
    names = "Ann Lee\nBen Okafor\nCatherine Roy\nDan Smith\nEve Novak\nFred Costa\nGil Meyer\nŁukasz Kowalski"
    link = desk.press(None, "deal", names=names, copies="1").box("link")
    assert len(LONG_ADDRESS + link.partition("#")[2]) <= 1200
    assert "Veteran cohort: TQ 7 → 6" in through(link).text


@given(st.lists(st.tuples(st.integers(0, len(FROZEN)), st.integers(0, 900), OWN_WORDS)))
@example([(0, len(FROZEN), "")])
@example([(len(FROZEN) - 500, 500, "\nmore\n\n")])
def test_any_text_comes_back_as_it_was(parts):
    text = "".join(FROZEN[start : start + length] + own for start, length, own in parts)
    assert PACK_CODE.read(PACK_CODE.write(text)) == text


def test_the_lists_of_the_format_never_change():
    assert hashlib.sha256(FROZEN.encode()).hexdigest()[:16] == "5e7e0b3149c923be"


def test_rules_alone_are_written_in_the_newest_format_too():
    assert pack_code(Pack(shipped.formats()["evening"].rules)).startswith("gbohpack2-")


def test_a_short_code_cannot_stand_for_a_vast_text(run, monkeypatch):
    monkeypatch.setattr(codes, "abridged", lambda _: "\x000 120000\x00" * 50_000)
    assert "or 1,000 kB unpacked" in run("nations --rules", PACK_CODE.write(""), code=2).err


def test_a_link_that_a_chat_may_refuse_says_so_and_offers_the_file():
    def pages(tab):
        yield army_of(tab, "Persian").press(tab.answer.address.replace("/army", "/share"))
        yield tab.go("/pack")
        yield tab.press("/events", "new", name="Cup", format="")

    for tab in pages(renamed(24)):
        length = len(tab.box("link"))
        assert length > 2000
        assert (
            f"This link has {length:,} characters, and some chats take only 2,000. Send the file instead." in tab.text
        )
        assert re.findall(r'<button class="main"[^>]*>(Download)', tab.answer.html) == ["Download"]
        assert 'class="main" data-copy' not in tab.answer.html
    for tab in pages(renamed(1)):
        assert "some chats" not in tab.text


def test_so_does_a_code_in_a_terminal(run):
    write("club.toml", renamed(24).press("/pack", download="toml").download.data.decode())
    assert "some chats take only 2,000. To write a file instead, add -o" in run("rules pack --rules club.toml").err
    assert run("rules pack --rules evening").err == ""


def test_a_pack_that_he_has_in_the_first_format_is_known_as_his_own():
    tab = corrected()
    link, (key, text) = tab.go("/pack").box("link"), next(one for one in tab.stored.items() if "/list/" in one[0])
    code = replace(PACK_CODE, format=PLAIN).write(PACK_CODE.read(json.loads(text)["code"]))
    tab.stored[key] = json.dumps({"format": 1, "code": code})
    assert ("gbohpack1-" in tab.stored[key], through(link, tab).buttons("accept")) == (True, [])


def test_a_code_keeps_the_name_of_a_counter_that_the_list_has_lost():
    tab = Tab().press("/share?nation=greek&infantry=gone-1&was.gone-1=Old+guard")
    assert "Remove Old guard" in through(tab.box("link")).text


def test_saved_codes_open_with_their_list_whatever_ships_later():
    """Ann's veterans have TQ 6, and so cost 41. The later list has other ratings all over."""
    later = read(ROOT / "lists" / "caesar-roman.toml").replace("tq = 7", "tq = 2").replace("tq = 5", "tq = 3")
    lists = Catalog({"caesar-roman": ListText("later", lambda: later, True)}, shipped.formula())
    opened = as_built(ArmySource(read(SAVED / "army.txt")), Setup(lists))
    veterans = opened.army.nation.pieces["veteran-cohort"]
    assert (veterans.tq, veterans.cost, lists.by_id("caesar-roman").pieces["veteran-cohort"].tq) == (6, 41, 2)
    assert (gboh.check(opened.army).legal, opened.notes) == (True, [])
    assert "Veteran cohort: TQ 7 → 6" in Tab().go(f"/open?code={read(SAVED / 'invitation.txt')}").text
