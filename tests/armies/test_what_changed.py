"""What has changed since an army was saved, in words: under My armies, in the builder and on the command line.

The drill army spends 194 + 281 + 100 = 575 of 600, and has 64 Rout Points: 64 × 35% = 22.4, so it routs at 23.
"""

import html
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl

import pytest
import tomli
from helpers import SHIPPED, TESTS, edit, read, write
from list_history import entry
from tabs import Tab

import gboh
from gboh.armies import shipped
from gboh.documents import catalog
from gboh.documents.links import as_query, to_pairs
from gboh.documents.stored import ARMY, SavedArmy
from gboh.errors import SearchLimitError
from gboh.in_force.fingerprints import list_fingerprint, list_history
from gboh.rules.ruleset import RULES_1996
from gboh.web.builder import moving

pytestmark = pytest.mark.usefixtures("drill")
SAVED = TESTS / "saved"
FINGERPRINT = r"\b[0-9a-f]{4}-[0-9a-f]{4}\b"


def link_of(file):
    return as_query(to_pairs(gboh.load_army(file), RULES_1996))


def holding(link, notes=""):
    return Tab(ARMY.entry(SavedArmy(link, notes), "a"))


def playing(tab, run, rules="format = 1"):
    """The tab, once drill.toml as it is now and these rules are its game."""
    write("rules.toml", rules)
    return tab.press("/open", code=run("rules pack --rules rules.toml --list drill.toml").out).click("accept")


def lines(tab):
    lists = re.findall(r'(?s)<ul class="changes">(.*?)</ul>', tab.answer.html)
    return [[html.unescape(re.sub("<.*?>", "", line)) for line in re.findall("<li>(.*?)</li>", one)] for one in lists]


def drop_the_elephant():
    write("drill.toml", re.sub(r'.*id = "elephant".*\n', "", read("drill.toml")))


def change_much():
    edit("drill.toml", "tq = 4, max = 3, cost = 12", "tq = 5, max = 4, cost = 13")
    edit("drill.toml", "cost = 50, cost_doctrine = 40", "cost = 55, cost_doctrine = 40")
    edit("drill.toml", "mounted = 300", "mounted = 1000")
    edit("drill.toml", "HC:2, LC:1", "HC:3, LC:1")
    edit("drill.toml", '"guard"], max = 3', '"guard"], max = 4')
    edit("drill.toml", 'id = "prince", name = "Prince", person = "king",', 'id = "duke", name = "Duke",')
    drop_the_elephant()


TOUCHING = [
    "Mounted limit: 300 to 1,000",
    "Mounted cycle: 2 HC, 1 LC, 1 EL becomes 3 HC, 1 LC, 1 EL",
    "Rout Ratio: 35% to 40%",
    "Elephant: no longer in the list",
    "Archer: price 12 to 13, TQ 4 to 5, Max 3 to 4",
    "Shared Max of Guard and Phalanx: 3 to 4",
]
OTHERS = ["Prince: no longer in the list", "Guard: price 50 to 55", "Duke: new in the list"]


def test_the_app_and_the_command_line_name_each_change_and_those_of_the_army_first(run):
    tab = holding(link_of("army.toml"))
    run("export army.toml -o saved.toml")
    change_much()
    playing(tab, run, "rout.ratio = 40").go("/armies")
    assert "It was saved under other rules and with another version of the list than you now use." in tab.text
    assert not re.search(FINGERPRINT, tab.text)
    assert lines(tab.follow("See 9 changes")) == [TOUCHING, OTHERS]
    assert "As it was built ✓ Legal routs at 23 575 of 600 points As it would be ✗ Cannot become legal" in tab.text
    assert not re.search(FINGERPRINT, tab.text)
    assert lines(tab.follow("Open it as it is").refresh()) == [TOUCHING, OTHERS]
    assert (
        tab.text.index("As it would be ✗")
        < tab.text.index(OTHERS[-1])
        < tab.text.index("Judge it by my rules and list")
    )

    printed = run("check saved.toml saved.toml --rules rules.toml", code=1).out
    assert re.findall(r"(?m)^    (.*?) \[", printed) == [*TOUCHING, *OTHERS] * 2
    assert "As it was built: legal, 575 of 600 spent, routs at 23." in printed
    assert f"- {OTHERS[1]} [price-changed]" in run("check saved.toml --rules rules.toml --full", code=1).out
    assert {
        "code": "price-changed",
        "message": "Guard: price 50 to 55",
        "counters": ["guard"],
        "before": "50",
        "after": "55",
        "touches_army": False,
    } in run("check saved.toml --rules rules.toml --json", code=1).json["changes"]


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        ("elite = true", "Elite Initiative: off to on"),
        ("boxes = 2", "Copies of each boxed game: 1 to 2"),
        ("boxes = 2", "Phalanx: Max 3 to 6"),
        ('nations = ["greek"]', "This nation: allowed to not allowed"),
        ("limits.infantry = 210", "Infantry limit: 200 to 210"),
        ("tolerances.mounted = 10", "Mounted tolerance: 50 to 10"),
        ("prices.scout = 44", "Scout: price 50 to 44"),
        ("price_changes.cavalry = -10", "Companion: price 90 to 81"),
        ("rout.max_bonus = 5", "Largest bonus for underspending: 15% to 5%"),
        ("rout.elephant = 4", "Rout Points of an elephant: 2 to 4"),
        ("rout.multipliers.phalanx = 3", "Phalanx: rout multiplier by house rule none to 3"),
        ("battle.push = true", "The Push: not played to played"),
    ],
)
def test_each_house_rule_is_named_for_a_code(run, rules, line):
    write("rules.toml", rules)
    write("link.txt", f"https://club.example/#/army?{link_of('army.toml')}")
    status = 0 if gboh.check(gboh.load_army("army.toml"), gboh.load_rules("rules.toml")).legal else 1
    changes = run("check link.txt --rules rules.toml --json", code=status).json["changes"]
    assert line in [change["message"] for change in changes]


def test_a_row_that_has_become_another_gives_its_old_name(run):
    tab = holding(link_of("army.toml"))
    edit("drill.toml", 'name = "Archer"', 'name = "Slinger"')
    edit("drill.toml", "tq = 4, max = 3, cost = 12", "tq = 5, max = 3, cost = 12")
    assert lines(playing(tab, run).go("/armies").follow("See 1 change")) == [
        ["Slinger: TQ 4 to 5, name Archer to Slinger"]
    ]


def test_moving_is_one_button_and_can_be_undone(run):
    tab = holding(link_of("army.toml"), "Mind the flank")
    before = tab.stored[ARMY.key + "a"]
    playing(tab, run, "rout.ratio = 50").go("/armies").follow("See 1 change")
    assert "As it would be ✓ Legal routs at 33" in tab.text  # 64 × 50% = 32
    assert tab.stored[ARMY.key + "a"] == before
    tab.click("move")
    assert all(words in tab.text for words in ("My armies", "routs at 33", "Mind the flank", "Moved Drill"))
    assert "See 1 change" not in tab.text
    assert tab.click("undo").stored[ARMY.key + "a"] == before
    assert "See 1 change" in tab.text


def test_a_move_that_he_has_not_seen_is_not_made(run):
    tab = playing(holding(link_of("army.toml")), run, "rout.ratio = 50").go("/changes?saved=a")
    before = playing(Tab(tab.stored), run, "rout.ratio = 20").stored[ARMY.key + "a"]
    assert lines(tab.click("move")) == [["Rout Ratio: 35% to 20%"]]
    assert "look again" in tab.text and tab.stored[ARMY.key + "a"] == before
    assert "not saved in this browser" in tab.go("/changes?saved=b").problem


def test_a_verdict_that_takes_too_long_hides_no_change(run, monkeypatch):
    def too_slow(*_):
        raise SearchLimitError("The search stopped.")

    tab = playing(holding(link_of("army.toml")), run, "rout.ratio = 50")
    monkeypatch.setattr(moving, "check", too_slow)
    for address in ("/army?saved=a", "/changes?saved=a"):
        assert lines(tab.go(address).refresh()) == [["Rout Ratio: 35% to 50%"]]
        assert "could not tell whether it is legal" in tab.text
    assert "routs at 33" in tab.click("move").text


def test_rules_that_touch_only_other_nations_mark_no_army(run):
    tab = playing(holding(link_of("army.toml")), run, "price_changes.persian = 10")
    assert "/changes" not in tab.go("/armies").answer.html
    assert "No price, rating or limit of this nation differs." in tab.go("/army?saved=a").text


def test_an_army_for_an_event_is_not_compared_with_his_own_game(run):
    run("event new cup --rules evening")
    tab = Tab().press("/open", code=run("event invite cup").out).click("build greek", player="Ann").click("finish")
    assert "Judge it by my rules and list" not in tab.text
    assert "of 1,400" in tab.text and "/changes" not in tab.go("/armies").answer.html


def test_terms_that_cannot_be_known_are_said_to_be_so(run):
    tab = holding("nation=greek&infantry=athens-hoplite&list=0000-0000&rules=0000-0001").go("/armies")
    words = "It does not carry the rules and the list that it had, so gboh cannot say what changed."
    assert words in tab.follow("See what that means").text
    assert "As it was built" not in tab.text and not re.search(FINGERPRINT, tab.text)
    assert words in run("next", f"https://club.example/#/army?{ARMY.read(tab.stored, 'a').link}").err


def test_a_file_that_carries_no_list_is_compared_by_what_it_records(run):
    run("export army.toml -o saved.toml")
    write("saved.toml", re.sub("own_list = .*", "", read("saved.toml")))
    change_much()
    printed = run("check saved.toml saved.toml", code=1).out
    recorded = [line for line in TOUCHING if not line.startswith("Rout")]
    assert re.findall(r"(?m)^    (.*?) \[", printed) == recorded * 2
    assert "It does not carry the list that it had, so gboh cannot say all that changed." in printed


def test_a_renamed_counter_is_the_same_counter(run):
    run("export army.toml -o saved.toml")
    edit("drill.toml", 'id = "scout"', 'aliases = ["scout"], id = "ranger"')
    printed = run("check saved.toml saved.toml").out
    assert "As it was built: legal, 575 of 600 spent" in printed and "Changes" not in printed


def test_a_counter_that_the_list_has_lost_keeps_its_name_through_a_move_and_later_picks(run):
    tab = holding(link_of("army.toml"))
    drop_the_elephant()
    playing(tab, run).go("/changes?saved=a").click("move").go("/army?saved=a")
    assert "Remove Elephant" in tab.text
    assert "Remove Elephant" in tab.click("remove archer").go("/army?saved=a").text
    write("moved.toml", tab.press(tab.answer.address.replace("/army", "/download/toml")).download.data.decode())
    assert "drop 1 Elephant" in run("check moved.toml", code=1).out
    assert "Elephant" not in ARMY.read(tab.click("remove elephant").stored, "a").link


def test_the_app_speaks_of_a_lost_counter_by_name_and_of_a_cycle_as_the_form_writes_it(run):
    edit("drill.toml", '"elephant"', '"elephant-c27fef3e"')
    edit("army.toml", "elephant", "elephant-c27fef3e")
    tab = holding(link_of("army.toml"))
    write("drill.toml", re.sub(r'.*id = "elephant-c27fef3e".*\n', "", read("drill.toml")))
    edit("drill.toml", "HC:2, LC:1, EL:1", "HC:1, LC:3")
    pages = [playing(tab, run).go("/changes?saved=a").text, tab.click("move").go("/army?saved=a").text]
    assert "Mounted: Elephant is not in this list. It cost 51 points." in pages[0]
    assert "follows the cycle 1 HC, 3 LC." in pages[0]
    assert "Elephant is not in this list, so it does not count. Remove Elephant" in pages[1]
    assert not re.search(r"c27fef3e|[A-Z]:[0-9]", " ".join(pages))


def test_his_own_game_gets_a_quiet_line_and_any_other_a_banner_while_the_roster_has_the_fingerprints(run):
    def line(tab):
        found = re.search(r'<p class="(\w+)" id="game">(.*?)</p>', tab.answer.html)
        return found and (found[1], html.unescape(found[2]))

    tab = holding(link_of("army.toml"))
    foreign = 'Not the standard game: judged by the 1996 rules and a player\'s own list "Drill".'
    assert line(tab.go("/army?saved=a")) == ("news", foreign)
    assert line(playing(tab, run).go("/army?saved=a")) == ("quiet", "With your own list.")
    assert "With your own list." in tab.go("/armies").text and not re.search(FINGERPRINT, tab.text)
    assert line(tab.go("/").follow("Greek")) is None
    assert line(playing(tab, run, 'name = "Ours"\nrout.ratio = 40').go("/army?saved=a")) == ("news", foreign)
    assert line(tab.click("adopt")) == ("quiet", 'With the house rules "Ours" and your own list.')
    roster = tab.go(tab.answer.address.replace("/army", "/roster")).text
    assert re.search(rf'Not the standard game: judged by the house rules "Ours" \({FINGERPRINT}\)', roster)


def test_a_counter_that_a_correction_has_removed_has_our_name_for_it(run):
    write("greek.toml", re.sub(r'.*id = "athens-hoplite".*\n', "", read(TESTS.parent / "lists/greek.toml")))
    write("typed.toml", 'nation = "greek.toml"\ninfantry = ["athens-hoplite"]')
    assert "Athenian hoplite is not in this list" in run("check typed.toml", code=1).out
    assert "dropped 1 Athenian hoplite" in run("remove typed.toml Athenian").out


def test_a_stored_link_names_its_lost_counter_as_text():
    link = read(SAVED / "format-2" / "link-with-a-lost-counter.txt").strip()
    assert "Remove Argive hoplite" in Tab().go(link).text
    assert "<i>x" not in Tab().go(link.replace("Argive", "%3Ci%3Ex")).answer.html


def first_release_of(id_):
    """The link of an army as the first release stored it."""
    pairs = dict(parse_qsl(link_of(SAVED / "format-1" / "shipped" / f"{id_}.toml")))
    return as_query(pairs | {"list": next(iter(list_history()[id_]))})


ARCHER = "Gallic archer: price 12 to 20, group SK to LI, type SK to LI, size 1 to 5, MA 6 to 5"


def test_an_earlier_release_of_our_list_is_known_by_its_fingerprint_alone():
    tab = holding(first_release_of("gallic")).go("/armies")
    assert "It was saved with an earlier release of the list." in tab.text
    touching, others = lines(tab.follow("See 4 changes"))
    assert ARCHER in touching and others == ["Gallic axeman: new in the list"]
    figures = json.loads(read(SAVED / "format-1" / "shipped" / "figures.json"))["gallic"]
    assert f"As it was built ✓ Legal routs at {figures['rout']['routs_at']} " in tab.text
    assert "/changes" not in tab.click("move").answer.html
    assert "See 4 changes" in tab.click("undo").text


def test_only_a_move_or_a_pick_forgets_the_earlier_release():
    tab = holding(first_release_of("gallic")).go("/armies").click("rename", name="Alesia").click("copy")
    assert tab.text.count("See 4 changes") == 2
    assert ARCHER in tab.go("/army?saved=a").refresh().type({"notes": "Hold the hill"}).reload().text
    for action in ("adopt", "remove gallic-levy"):
        assert ARCHER not in tab.click(action).text
        assert ARCHER in tab.click("undo").text
    assert tab.go("/armies").text.count("See 4 changes") == 2


def test_a_list_that_has_only_gained_a_commander_marks_no_army():
    link = read(SAVED / "format-2" / "before-paullus" / "link.txt").strip().partition("?")[2]
    assert "/changes" not in holding(link).go("/armies").answer.html


def test_my_armies_judges_no_army_a_second_time(run, monkeypatch):
    tab = playing(holding(link_of("army.toml")), run, "rout.ratio = 50")
    monkeypatch.delattr(moving, "check")
    monkeypatch.delattr(moving.checking, "check")
    assert "See 1 change" in tab.go("/armies").text


@pytest.mark.parametrize("id_", SHIPPED)
def test_every_earlier_release_of_a_list_can_be_rebuilt(id_):
    rebuilt = [list_fingerprint(one) for one in shipped.catalog().releases(id_)]
    advice = "Put what `python tests/support/list_history.py` prints into gboh/data/list_history.toml."
    assert rebuilt[::-1] == list(list_history()[id_]), advice


def test_the_entry_that_a_maintainer_is_given_rebuilds_the_list_that_he_changed(monkeypatch):
    old = gboh.load_nation("drill.toml")
    change_much()
    new = gboh.load_nation("drill.toml")
    monkeypatch.setattr(catalog, "list_history", lambda: tomli.loads(entry(old, new)))
    (rebuilt,) = catalog.earlier_releases(replace(new, shipped=True), shipped.formula())
    assert (list_fingerprint(rebuilt), rebuilt.name_of("elephant")) == (list_fingerprint(old), "Elephant")
