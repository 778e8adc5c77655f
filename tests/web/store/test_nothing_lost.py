"""What the app stores: whole or not at all, with a way back, and through a backup."""

import json
import random
import re

import pytest
from busy_tabs import building, pack_link, playing
from clubs import CAESAR, VETERAN, corrected
from event_desk import begun, code, send, through
from tabs import DAY, Tab, size, with_room

from gboh.armies import shipped


def armies(tab):
    return [json.loads(text) for key, text in sorted(tab.stored.items()) if key.startswith("gboh/army/")]


def restarted(tab, days=0):
    again = Tab(tab.stored)
    again.now = tab.now + days * DAY
    return again


def test_a_pack_that_leaves_no_room_for_his_lists_is_not_accepted():
    tab = Tab()
    for nation in shipped.catalog().readable()[0]:
        tab.go(f"/list?id={nation.id}").type({f"infantry {nation.infantry.counters[0].id} max": "99"})
    before, full = dict(tab.stored), with_room(tab.stored, 300)
    assert "nothing was changed" in through(pack_link(), full).click("accept").problem
    assert (full.stored, full.questions) == (before, [])
    assert "Zama" in full.go("/collection").type({"battle Zama": "1"}).stored["gboh/collection"]


def test_a_full_browser_builds_unsaved_and_deletes_only_if_he_agrees():
    full = with_room(building().stored, 0)
    before = dict(full.stored)
    full.go("/army?nation=greek").press(None, "buy sacred-band").type({"notes": "Mine"})
    assert ("Not saved" in full.reload().text, "Saved in" in full.text, full.stored) == (True, False, before)
    assert "1 Theban block" not in full.click("buy theban-block").click("undo").text
    assert "Not saved: Greek" in full.go("/armies").text
    other = with_room(full.stored, 0)
    other.agrees = False
    assert other.go("/armies").click("delete").stored == before
    other.agrees = True
    assert (other.click("delete").stored, "for good" in other.questions[-1]) == ({}, True)
    assert "The bin" not in other.answer.notice
    assert "· saved" in full.follow("open it").press(None, "rename").text
    assert ("sacred-band" in armies(full)[0]["link"], armies(full)[0]["notes"]) == (True, "Mine")
    assert "Not saved" not in full.go("/armies").text


def test_a_full_browser_still_gives_an_events_copy():
    desk = send(send(begun("Ann Ben"), "next", "pair"), "game-1-1", "result", ending="no-show")
    full = with_room(desk.stored, 0).go(desk.answer.address).press(None, "save")
    assert (full.download.name, "only record" in full.text) == ("cup-round-1.zip", True)


def test_the_backup_of_a_full_browser_is_restored_into_one_of_the_same_size():
    stored = playing(begun()).stored
    for n in range(2001):
        notes = '"é\\' * 240
        army = {"format": 1, "link": f"v=1&nation=greek&name={n % 5}", "notes": notes, "changed": n, "writer": ""}
        stored[f"gboh/army/{n}"] = json.dumps(army | {"notes": f"{n}{notes}"})
    backup = Tab(stored).press("/armies", "backup").download
    assert (5_000_000 < size(stored) < 5_242_880, len(backup.data) > 7_000_000) == (True, True)
    empty = with_room({}, size(stored)).press("/armies", "restore", file=backup)
    assert (empty.stored == stored, "Restored 2,001 armies" in empty.answer.notice) == (True, True)


@pytest.mark.parametrize("format_", [{"format": 2}, {"format": "1"}, {}], ids=["later", "text", "none"])
def test_an_entry_of_another_format_is_not_read_and_is_left_as_it_is(format_):
    army = {"link": "v=1&nation=greek&name=Hammer", "notes": "", "changed": 1, "writer": ""}
    assert "Hammer" in Tab({"gboh/army/a": json.dumps({"format": 1} | army)}).go("/armies").text
    entry = json.dumps(format_ | army)
    tab = building(Tab({"gboh/army/a": entry})).go("/armies")
    assert ("Hammer" in tab.text, tab.stored["gboh/army/a"]) == (False, entry)


def with_a_purpose():
    """A tab in the builder, and the key of its army's purpose."""
    tab = building()
    return tab, f"gboh/purpose/{tab.tab['id']}"


def with_an_inbox():
    desk = begun("Ann")
    return desk, f"gboh/inbox/{desk.answer.address.partition('id=')[2]}"


@pytest.mark.parametrize(
    ("begin", "change"),
    [
        (with_a_purpose, lambda tab: tab.click("buy alexander")),
        (with_a_purpose, lambda tab: tab.click("clear")),
        (with_an_inbox, lambda tab: tab.click("receive", text=code(""))),
    ],
    ids=["a pick", "a change that goes to the bin itself", "an army that waits"],
)
def test_an_unreadable_entry_goes_to_the_bin_for_good_when_its_key_is_needed(begin, change):
    tab, key = begin()
    tab.stored[key] = later_format = '{"format": 99}'
    assert change(tab).stored.get(key) != later_format
    later = building(restarted(tab, days=31)).go("/bin")
    assert "Replaced, since it could not be read" in later.text
    assert later_format in later.click("back").stored.values()


def test_a_backup_has_the_newest_format():
    assert json.loads(building().press("/armies", "backup").download.data)["format"] == 2


def test_a_backup_leaves_nothing_out():
    theirs = playing(corrected().go("/collection").type({"battle Zama": "1"}))
    backup = theirs.press("/armies", "backup").download
    ours = playing(Tab().go("/rules").type({"boxes": "2"}).go("/collection").type({"battle Issus": "1"}), lost=())
    before = dict(ours.stored)
    for _ in range(2):
        ours.press("/armies", "restore", file=backup)
    wanted = ours.go("/bin").buttons("back")
    assert (before.items() <= ours.stored.items(), len(wanted)) == (True, 3)
    for value in wanted:
        ours.press("/bin", value)
    assert theirs.stored.items() <= ours.stored.items()
    assert ours.stored["gboh/rules"] == before["gboh/rules"]
    for value in ours.go("/bin").buttons("back"):
        ours.press("/bin", value)
    assert before.items() <= ours.stored.items()


@pytest.mark.parametrize("limits", [True, False])
def test_an_empty_collection_gives_way_to_the_backups(limits):
    theirs = Tab().go("/collection").type({"battle Zama": "1"})
    touched = json.dumps({"format": 1, "text": "format = 1\nbattles = []\n\n[owned]\n", "limits": limits})
    ours = Tab({"gboh/collection": touched}).press(
        "/armies", "restore", file=theirs.press("/armies", "backup").download
    )
    assert ours.stored == theirs.stored
    assert ours.go("/collection").type({"battle Zama": ""}).stored == {}


def finished_game():
    return send(send(begun("Ann Ben"), "next", "pair"), "game-1-1", "result", ending="concede 0")


TAKINGS = {
    "an army deleted": (building, lambda tab: tab.go("/armies").click("delete")),
    "an army cleared": (building, lambda tab: tab.click("clear")),
    "an army built anew": (building, lambda tab: tab.click("surprise")),
    "a starting army": (building, lambda tab: tab.click("start ")),
    "a change at an earlier step": (building, lambda tab: tab.back().click("buy alexander")),
    "notes wiped": (
        lambda: building().type({"notes": "Hold the ford until noon"}),
        lambda tab: tab.type({"notes": ""}),
    ),
    "a format": (lambda: Tab().go("/rules").type({"boxes": "2"}), lambda tab: tab.go("/club").click("format elite")),
    "rules typed over": (
        lambda: Tab().go("/rules").type({"boxes": "2"}),
        lambda tab: tab.type({"text": "elite = true"}),
    ),
    "the standard game": (corrected, lambda tab: tab.go("/club").click("standard")),
    "a pack": (corrected, lambda tab: through(pack_link(), tab).click("accept")),
    "a list removed": (corrected, lambda tab: tab.go("/lists").click("remove")),
    "a row removed": (corrected, lambda tab: tab.click("remove veteran-cohort")),
    "a list imported": (
        corrected,
        lambda tab: tab.press(
            "/lists", "import", file=("Caesar.csv", b"Name,Type,Size,TQ,Count\nCohort,LG,4,7,40\n")
        ).click("replace"),
    ),
    "a collection emptied": (
        lambda: Tab().go("/collection").type({"battle Zama": "1"}),
        lambda tab: tab.click("clear"),
    ),
    "a collection opened": (
        lambda: Tab().go("/collection").type({"battle Zama": "1"}),
        lambda tab: tab.click("open", file=("c.toml", b'battles = ["Issus"]')),
    ),
    "a game ended": (playing, lambda tab: tab.press("/play", "start", a1_code=code("Cat"), b1_code=code("Dan"))),
    "an event deleted": (begun, lambda tab: tab.go("/events").click("delete")),
    "a player removed": (begun, lambda tab: tab.click("drop Ann")),
    "an army dismissed": (lambda: begun().press(None, "receive", text=code("")), lambda tab: tab.click("dismiss")),
    "a result cleared": (finished_game, lambda tab: tab.click("clear")),
    "a result corrected": (finished_game, lambda tab: tab.click("result", ending="concede 1")),
    "a round taken back": (finished_game, lambda tab: tab.click("unpair")),
}


@pytest.mark.parametrize("case", TAKINGS)
def test_what_is_taken_away_comes_back_after_a_restart(case):
    begin, take = TAKINGS[case]
    tab = begin()
    before = dict(tab.stored)
    assert not before.items() <= take(tab).stored.items()
    later = restarted(tab, days=29).go("/collection?nation=greek").go("/army?nation=greek").click("buy sacred-band")
    assert "cannot open" not in later.go("/armies").follow("The bin (1)").text
    assert before.items() <= later.click("back").stored.items()


@pytest.mark.parametrize("case", [case for case in TAKINGS if case != "notes wiped"])
def test_undo_is_on_the_page_that_follows(case):
    begin, take = TAKINGS[case]
    tab = begin()
    before, picks = dict(tab.stored), [army["link"] for army in armies(tab)]
    take(tab).click("undo")
    assert [army["link"] for army in armies(tab)] == picks
    assert tab.stored == before


def test_the_bin_keeps_an_army_for_30_days_and_his_lists_for_good():
    tab = building(corrected().go("/club").click("standard")).go("/armies").click("delete")
    assert "for 30 days" in tab.answer.notice
    assert "It stays until 2027-02-14" in tab.go("/bin").text
    assert len(building(restarted(tab, days=30)).go("/bin").buttons("back")) == 2
    later = building(restarted(tab, days=31)).go("/bin")
    assert "Macedon" not in later.text
    later.agrees = False
    assert "corrected by Ann" in later.click("empty").click("forget").reload().text
    later.agrees = True
    assert "It is empty" in later.click("forget").text


def test_what_has_changed_since_stays_beside_what_comes_back():
    tab = building().click("clear").click("buy alexander").go("/bin").click("back")
    assert sorted("alexander" in army["link"] for army in armies(tab)) == [False, True]
    desk = finished_game().click("clear").click("result", ending="no-show")
    desk.go("/events").click("delete").go("/bin")
    for value in reversed(desk.buttons("back")):  # The result first, whose event's files are themselves in the bin.
        desk.press("/bin", value)
    assert re.findall(r"Results: (\d)", desk.go("/events").text) == ["1", "1"]


def test_one_list_comes_back_and_leaves_the_rest_of_his_game_alone():
    tab = corrected().go("/lists").click("remove").go("/rules").type({"boxes": "2"}).go("/bin").click("back")
    assert ("corrected by Ann" in tab.text, "2 boxes" in tab.text) == (True, True)


def test_undo_of_a_new_game_keeps_the_losses_ticked_since():
    tab = playing(playing(), lost=("1/0/kinsmen/0",))
    tab.click("undo")
    assert all(any(box in text for text in tab.stored.values()) for box in ("thebes-hoplite/0", "kinsmen/0"))


def test_undo_lasts_over_other_pages_and_leaves_his_words():
    tab = building().click("start ").type({"notes": "Mine"}).press(None, "size", size="2000")
    name = tab.answer.title
    tab.go("/armies").follow(name).click("undo")
    assert 'name="size" value=""' in tab.answer.html
    assert (tab.click("undo").answer.title, armies(tab)[0]["notes"]) == ("Early Macedonian", "Mine")
    assert tab.click("undo").click("undo").buttons("undo") == []
    assert "7 → 6" not in corrected(tab).go("/club").go(CAESAR).click("undo").text


def test_refused_text_can_be_given_up_without_undoing_anything():
    tab = corrected().type({"text": "name = "})
    assert tab.answer.to_json()["refused"] == ["text"]
    assert ("Not saved" in tab.click("discard", text="name = ").text, "7 → 6" in tab.text) == (False, True)
    assert tab.type({f"{VETERAN} tq": "six"}).answer.to_json()["refused"] == [f"{VETERAN} tq"]


def test_one_tab_is_never_taken_for_another():
    tab = building().reload().back().click("buy hypaspist")
    tab.go("/armies").click("rename", name="Hammer").back().back().click("buy alexander")
    assert ("Another tab" in tab.text, tab.answer.title, len(armies(tab))) == (False, "Hammer", 1)


def test_typing_replaces_no_picks_and_no_other_tabs_words():
    one = building()
    other = Tab(one.stored).go("/armies").follow("Macedonian").type({"notes": "Theirs"})
    one.back().type({"name": "Hammer"})
    assert [("companion" in army["link"], "Hammer" in army["link"], army["notes"]) for army in armies(one)] == [
        (True, True, "Theirs")
    ]
    assert "Hammer" in other.click("buy alexander", name="").answer.title


def test_an_army_remembers_its_enemy_and_its_event():
    tab = through(begun("").box("link")).click("build greek", player="Ann").click("buy sacred-band")
    tab.press(tab.answer.address.replace("/army", "/enemy"), "army", code=code("Ben", "persian"))
    text = restarted(tab).go("/armies").follow("Greek").text
    assert ("For Cup." in text, "Against Persia" in text) == (True, True)


def test_the_inbox_waits_over_other_pages_and_a_backup():
    desk = begun().press(None, "receive", text=code("")).click("pair")
    assert desk.follow("Print the round").follow("The event").buttons("enter")
    elsewhere = Tab().press("/armies", "restore", file=desk.press("/armies", "backup").download)
    assert elsewhere.go("/events").follow("Open").buttons("enter")


def test_a_question_is_decided_when_he_acts():
    sheet = Tab().go(f"/match?a1_code={code('Cat')}&b1_code={code('Dan')}")
    before, sheet.agrees = dict(playing(Tab(sheet.stored)).stored), False
    assert sheet.click("start").stored == before
    assert sheet.questions[0].startswith("This ends the game")
    assert playing(playing(lost=())).questions == []


def test_a_format_says_that_it_replaces_house_rules():
    tab = Tab().go("/rules").type({"boxes": "2"}).go("/club")
    assert "replaces your house rules" in tab.click("format elite").answer.notice
    assert tab.click("format evening").answer.notice == ""


def test_a_damaged_entry_blocks_nothing_else():
    desk = begun("Ann Ben").press(None, "receive", text=code("")).click("pair")
    link = desk.follow("Links for Play").box("game-1")
    tab = through(link, building(building(corrected(desk)).click("clear"))).click("start")
    whole, dice = tab.go("/collection").type({"battle Zama": "1"}).stored, random.Random(1)
    pages = ("/armies", "/play", "/club", "/events", "/bin", "/collection", "/army?nation=greek", "/odds")
    for key, text in whole.items():
        at = dice.randrange(len(text))
        middle = len(text) * 3 // 4
        for damaged in (text[:at], f"{text[:middle]}{'xy'[text[middle] == 'x']}{text[middle + 1 :]}", "[]"):
            tab = Tab(whole | {key: damaged})
            assert [page for page in pages if tab.go(page).problem] == [], (key, damaged)
            if key == "gboh/game":
                assert "is damaged" in tab.go("/play").text
                assert "Cup, round 1" in through(link, tab).click("start").text
                assert tab.go("/bin").click("back").stored[key] == damaged


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("Hold teh ford", "Hold the ford", False),
        ("Hold the ford until noon", "Hold the ford", False),
        ("Ann: 0123", "", True),
        ("Hold the ford until the horse is round.", "Attack at dawn, with all that can be spared.", True),
    ],
)
def test_the_bin_keeps_notes_that_are_wiped_or_pasted_over(old, new, is_kept):
    tab = building().type({"notes": old}).type({"notes": new})
    assert ("keeps your earlier notes" in tab.text, old in tab.go("/bin").text) == (is_kept, is_kept)


def test_each_text_that_is_pasted_over_is_kept():
    tab = Tab().go("/rules")
    for text in ('name = "First"\nboxes = 2', 'name = "First"\nboxes = 3', 'name = "Second"', "elite = true"):
        tab.type({"text": text})
    assert re.findall(r"<h2>(.*)</h2>", tab.go("/bin").answer.html) == ["Second", "First"]


def test_a_full_browser_uses_the_room_that_the_bin_gives_up():
    tab = building(building().go("/armies").click("delete")).go("/armies").click("delete")
    full = with_room(tab.stored, 0).go("/bin").click("back").go("/army?nation=greek")
    full.refuses, full.now = with_room(full.stored, 0).refuses, full.now + 31 * DAY
    assert "· saved" in full.click("buy sacred-band").text
    assert (len(armies(full)), full.go("/bin").buttons("back")) == (2, [])


def test_typing_that_finds_room_again_is_called_saved():
    tab = building()
    tab.refuses = lambda _: True
    assert "Not saved" in tab.type({"notes": "Mine"}).text
    tab.refuses = lambda _: False
    assert "· saved" in tab.type({"notes": "Mine"}).text


def test_an_old_backups_bin_gets_its_time_again():
    later = Tab()
    later.now += 40 * DAY
    later.press("/armies", "restore", file=building().go("/armies").click("delete").click("backup").download)
    assert "Restored 1 thing in the bin." in later.text
    assert "Early Macedonian" in building(later).go("/bin").text


def test_a_game_with_a_wrong_letter_gives_way_to_the_backups():
    tab = playing()
    backup, good = tab.press("/armies", "backup").download, dict(tab.stored)
    tab.stored["gboh/game"] = good["gboh/game"].replace("gboh1-", "gboh1-x", 1)
    assert good.items() < tab.press("/armies", "restore", file=backup).stored.items()


def test_the_bin_opens_whatever_it_holds():
    desk = finished_game().click("clear").go("/events").click("delete").go("/bin").click("forget")
    assert ("deleted for good" in desk.reload().text, desk.buttons("back")) == (True, [])
    assert Tab({"gboh/army/a": ""}).go("/armies").click("delete").go("/bin").click("back").stored == {"gboh/army/a": ""}


def test_a_second_army_of_a_late_player_is_not_dropped_unseen():
    desk = begun().click("pair").press(None, "receive", text=f"{code('Eve')} {code('Eve', 'indian')}")
    assert "The bin" in desk.click("enter", player="Eve").answer.notice
    assert "2 waiting" in desk.go("/bin").text


def test_a_players_backup_in_the_inbox_is_not_restored_unasked():
    desk, file = begun(), corrected().press("/armies", "backup").download
    before, desk.agrees = dict(desk.stored), False
    assert (desk.click("receive", file=file).stored, "This is a backup" in desk.questions[0]) == (before, True)


def test_an_army_that_was_changed_without_room_replaces_the_stored_one_through_the_bin():
    tab = building()
    before, tab.refuses = dict(tab.stored), lambda _: True
    assert ("Not saved" in tab.click("surprise").text, tab.stored) == (True, before)
    tab.refuses = lambda _: False
    assert "✓ Legal" in tab.go("/armies").follow("Macedonian").press(None, "rename").go("/armies").text
    assert "150 points" in tab.go("/bin").text


def test_an_army_that_another_tab_deletes_keeps_its_notes_here():
    tab = building().type({"notes": "Hold the ford"})
    Tab(tab.stored).go("/armies").click("delete")
    assert armies(tab.reload().click("buy alexander"))[0]["notes"] == "Hold the ford"


def test_pasted_text_stays_in_the_inboxs_box_unless_all_of_it_was_used():
    desk = begun()
    assert desk.click("receive", text=f"{code('Eve')} {code('Fay')[:-20]}").answer.to_json()["refused"] == ["text"]
    assert desk.click("receive", text=code("Fay")).answer.to_json()["refused"] == []
