"""A game in the app is one thing, whichever page shows it."""

import json
import re

import pytest
from event_desk import code
from helpers import TESTS, read
from tabs import Tab, tracked

import gboh
from gboh.armies import shipped
from gboh.documents.links import as_query, to_pairs
from gboh.documents.stored import ARMY, SavedArmy
from gboh.rules.ruleset import RULES_1996
from gboh.web.store import army_choice
from gboh.web.store.army_choice import starting

PHALANX = "0/0/africa-ph/0"  # double-sized, of TQ 7
ZAMA = "/match?a1=starting carthaginian zama&b1=starting scipio-roman zama"


def zama(tab=None, **progress):
    tab = (tab or Tab()).go("/play").click("start zama")
    if progress:
        tab.stored[tracked(tab.answer.html)["key"]] = json.dumps({"format": 2, "past": [], **progress})
    return tab


def levels(page):
    return [side["routs_at"] for side in tracked(page)["sides"]]


def rout_of(run, army):
    return run("check --json", army).json["rout"]


@pytest.mark.parametrize("battle", shipped.ready_battles())
def test_a_ready_battle_takes_two_taps(battle):
    tab = Tab().go("/play").click(f"start {battle}$")
    assert (tab.answer.address, tab.questions) == ("/play", [])
    assert all(levels(tab.answer.html))
    assert "(A)" not in tab.text and "not legal" not in tab.text and "udged by" not in tab.text


def test_a_ready_battle_names_its_commanders_and_follows_his_rules():
    assert "Hannibal against Scipio" in Tab().go("/play").text
    assert "Hannibal routed. Victory for Scipio" in zama().answer.html
    evening = zama(Tab().go("/club").click("format evening"))
    assert 'the house rules "Evening game"' in evening.text
    assert all(
        small < usual for small, usual in zip(*(levels(one.answer.html) for one in (evening, zama())), strict=True)
    )


def test_any_starting_army_is_an_opponent_of_his_armys_size(run):
    starting_armies = set(re.findall(r'value="starting ([^"]+)"', Tab().go("/play").answer.html))
    nations = map(gboh.load_nation, gboh.nations())
    assert starting_armies == {f"{nation.id} {id_}" for nation in nations for id_ in shipped.starting_armies(nation)}
    run("build greek --points 1200 --seed 1 -o small.txt")
    tab = Tab().press("/play", "start", a1_code=read("small.txt"), b1="starting persian issus")
    enemy = run("check --json", json.loads(tab.stored["gboh/game"])["sides"][1][0]).json
    assert (enemy["legal"], enemy["judged_by"]["points"], "Warning" in tab.text) == (True, 1200, False)


@pytest.mark.parametrize(
    ("nation", "former", "name"),
    [
        ("carthaginian", "great-plains", "Army of Spain"),
        ("gallic", "sabis", "Gergovia"),
        ("persian", "granicus", "Western satrapies"),
        ("republican-roman", "lautulae", "Fifth Legion"),
    ],
)
def test_an_address_may_name_a_starting_army_by_its_former_id(nation, former, name):
    sheet = Tab().go(f"/match?a1=starting {nation} {former}&b1=starting greek leuctra")
    assert name in sheet.follow("Roster of").text


def test_a_starting_army_is_an_enemy_to_build_against():
    tab = Tab().go("/").follow("Carthaginian").press(None, "start zama")
    tab.press(tab.answer.address.replace("/army", "/enemy"), "army", saved_army="starting scipio-roman zama")
    assert "Against Scipio Africanus at Zama" in tab.text
    tab.press(tab.answer.address.replace("/army", "/match"))
    first, second = re.findall(r'<option value="([^"]+)" selected', tab.answer.html)
    assert "Hannibal against Scipio" in tab.press("/play", "start", a1=first, b1=second).text


def test_few_of_many_armies_are_judged_and_any_can_be_played(monkeypatch):
    link, judged, stored = as_query(to_pairs(gboh.build("greek", seed=1), RULES_1996)), [], {}
    for n in range(40):
        stored |= ARMY.entry(SavedArmy(f"{link}&player=P{n}", changed=n), str(n))
    judge = army_choice.judged_code
    monkeypatch.setattr(army_choice, "judged_code", lambda *asked: judged.append(asked) or judge(*asked))
    tab = Tab(stored).go("/play")
    assert (len(judged), re.findall('value="([^"]+)" selected', tab.answer.html)) == (8, ["saved 39", "saved 38"])
    assert "P0 against P39" in tab.press("/play", "start", a1="saved 0", b1="saved 39").text
    assert "no longer in this browser" in tab.press("/play", "start", a1="saved 99", b1="saved 1").problem


def test_the_leaders_stand_from_the_lowest_initiative_up_and_ties_alternate():
    tab = Tab().press("/play", "start", a1="starting early-macedonian gaugamela", b1="starting persian gaugamela")
    leaders = re.findall(r'<label><b class="rank">(\d|–)</b>.*?data-acts="(\d)/0/([^/]+)/', tab.answer.html)
    nations = [gboh.load_nation(id_) for id_ in ("early-macedonian", "persian")]
    fielded = [shipped.starting_armies(nation)["gaugamela"].army.leaders for nation in nations]
    assert sorted(id_ for *_, id_ in leaders) == sorted(fielded[0] + fielded[1])
    assert [n for n, *_ in leaders] == sorted(
        str(nations[int(s)].pieces[id_].initiative or "–") for _, s, id_ in leaders
    )
    assert "is tied" not in tab.text  # Alexander's are 5 and 7, and no Persian's is above 4.
    assert "does not have the rules of Alexander" in tab.text
    tab.press("/play", "start", a1="starting carthaginian zama", b1="starting carthaginian zama")
    assert re.findall(r'data-acts="(\d)/', tab.answer.html)[:6] == ["0", "1"] * 3
    assert "Initiative 7 is tied: roll for who goes first, then alternate." in tab.text
    assert "does not have the rules" not in tab.text


def test_the_outline_of_the_turn_has_the_rulebooks_order():
    steps = re.findall(r"<li><b>([\w ]+)\.</b> ([^<]+)", zama().answer.html)
    assert [name.split()[0] for name, _ in steps] == ["Activate", "Give", "Shock", "Momentum", "Rout", "Count"]  # 3.0
    elite = "/army?nation=carthaginian&leaders=hannibal&elite=full*hannibal"
    assert "<ol><li><b>Elite Initiative." in Tab().press("/play", "start", a1_code=elite, b1_code=elite).answer.html
    assert "routed phalanxes are eliminated" in dict(steps)["Rout and reload"]  # 10.23


def test_only_the_tribunes_and_praefects_of_spqr_come_back():
    def returning(tab):
        return set(re.findall(r'data-replace="\d/0/([^/]+)/', tab.answer.html))

    assert returning(zama()) == {"tribune", "plautius", "drusus"}  # and not Masinissa, nor Hanno
    assert not returning(Tab().go("/play").click("start pharsalus"))


def test_an_unknown_range_is_the_one_that_the_price_assumes():
    assert re.search(r"Hanno\* range 5\* .* Hannibal range 7 ", zama().text)


def test_changing_the_handicap_keeps_the_losses(run):
    tab = zama(lost=[PHALANX], turn=3)
    key, before = tracked(tab.answer.html)["key"], levels(tab.answer.html)
    rout = rout_of(run, json.loads(tab.stored["gboh/game"])["sides"][0][0])
    wanted = rout["points"] * (rout["ratio"] + 10) // 100 + 1
    tab.follow("Match sheet").type({"a_handicap": "10"})
    assert f"Hannibal ROUTS AT {wanted} " in tab.text and "in turn 3, Hannibal had lost 14 and Scipio" in tab.text
    roster = tab.follow("Roster of Hannibal").answer.html
    play = tab.follow("Play").answer.html
    for page in (roster, play):
        assert (tracked(page)["key"], levels(page)) == (key, [wanted, before[1]])
    assert (json.loads(tab.stored[key])["lost"], tab.questions) == ([PHALANX], [])


def test_an_earlier_address_of_a_game_shows_it_as_it_is_now():
    tab = zama(lost=[PHALANX]).follow("Roster of Hannibal")
    second, before = Tab(tab.stored).go(tab.answer.address), tracked(tab.answer.html)
    now = tracked(tab.follow("Play").follow("Match sheet").type({"a_handicap": "10"}).go("/play").answer.html)
    assert now["key"] == before["key"] and now["sides"] != before["sides"]
    assert tracked(tab.back().back().back().answer.html) == tracked(second.refresh().answer.html) == now


def test_so_does_that_of_a_game_that_is_yet_to_start():
    tab = Tab().go(ZAMA)
    sheet, second = tab.answer.address, Tab(tab.stored).go(tab.follow("Roster of Hannibal").answer.address)
    level = re.search(r"Hannibal (ROUTS AT \d+ )", tab.go(sheet).type({"a_handicap": "10"}).text)[1]
    assert level not in second.text and level in second.refresh().text and level in tab.back().text
    assert f"ROUTS AT {levels(tab.click('start').answer.html)[0]} " == level
    assert "with a handicap" not in tab.go(ZAMA).text


def test_the_sheet_that_a_game_was_started_from_is_that_games():
    tab = Tab().go(ZAMA)
    second = Tab(tab.stored).go(tab.answer.address)
    key = tracked(tab.click("start").answer.html)["key"]
    tab.stored[key] = json.dumps({"format": 2, "lost": [PHALANX]})
    assert "Hannibal had lost 14" in tab.back().text and "Back to the game" in tab.text
    assert (tracked(second.click("start").answer.html)["key"], second.questions) == (key, [])
    assert PHALANX in tab.stored[key]


@pytest.mark.parametrize("boxes", [{"do": "suggested"}, {"do": "set", "a_handicap": "10"}])
def test_a_handicap_for_the_same_armies_set_up_again_leaves_the_first_game_alone(boxes):
    uneven = "/match?a1=starting carthaginian zama&b1=starting caesar-roman pharsalus"
    tab = Tab().go(uneven).click("start")
    tab.stored[tracked(tab.answer.html)["key"]] = json.dumps({"format": 2, "lost": [PHALANX], "over": True})
    before = dict(tab.stored)
    tab.go(uneven).press(None, boxes=boxes)
    assert ({key: tab.stored[key] for key in before}, "had lost" in tab.text, "with a handicap of" in tab.text) == (
        before,
        False,
        True,
    )
    assert tracked(tab.click("start").answer.html)["key"] not in before


def test_a_page_of_a_game_in_the_bin_says_so_until_it_is_brought_back():
    tab = zama(lost=[PHALANX])
    second = Tab(tab.stored).go("/play").follow("Roster of Hannibal")
    first = tracked(second.answer.html)
    tab.click("rematch")
    assert "Hannibal against Scipio Africanus is no longer under way: in turn 1, Hannibal had lost 14" in (
        second.refresh().text
    )
    assert "data-follows-storage" in second.answer.html and "did not work" not in second.text
    tab.go("/bin").click("back")
    assert tracked(second.refresh().answer.html) == first


def test_a_second_game_of_the_same_armies_has_losses_of_its_own():
    tab = zama(lost=[PHALANX])
    first = tracked(tab.answer.html)["key"]
    assert tracked(tab.go("/match").click("start zama").answer.html)["key"] not in (first, *tab.stored)
    assert "A game with 1 counter lost" in tab.go("/bin").text


def test_a_rematch_keeps_the_handicap_and_leaves_the_first_game_in_the_bin():
    tab = zama(lost=[PHALANX], turn=3).follow("Match sheet").type({"a_handicap": "10"}).go("/play")
    first = tab.answer.html
    second = tab.click("rematch").answer.html
    assert (levels(second), tracked(second)["key"] == tracked(first)["key"]) == (levels(first), False)
    assert "had lost" not in tab.follow("Match sheet").text
    assert "A game with 1 counter lost: in turn 3, Hannibal had lost 14" in tab.go("/bin").text


@pytest.mark.parametrize("progress", [{"routed": [PHALANX]}, {"turn": 2}, {"acted": ["0/0/hanno/0"]}])
def test_a_game_without_a_loss_may_still_have_begun(progress):
    assert zama(lost=[], **progress).go("/match").click("start cannae").questions


def test_play_on_a_roster_keeps_its_handicap_and_its_opponent(run):
    rout = rout_of(run, code("Ann"))
    wanted = rout["points"] * (rout["ratio"] + 15) // 100 + 1
    tab = Tab().go(f"/match?a1_code={code('Ann')}&b1_code={code('Ben', 'persian')}&a_handicap=15")
    assert "Ann, with a handicap of 15, against Ben" in tab.follow("Roster of Ann").text
    assert (levels(tab.click("start").answer.html)[0], "Ann against Ben" in tab.text) == (wanted, True)
    assert 'name="a_handicap" value="8"' in Tab().go("/match?nation=greek&handicap=8").answer.html


def test_each_ally_has_a_roster_with_the_sides_level_and_losses(run):
    armies = {"a1_code": code("Ann"), "a2_code": code("Cat", "carthaginian"), "b1_code": code("Ben", "persian")}
    routs = [rout_of(run, armies[key]) for key in ("a1_code", "a2_code")]
    team = sum(rout["points"] * rout["ratio"] for rout in routs) // 100 + 1
    tab = Tab().press("/play", "start", armies)
    lost = ["0/0/thebes-hoplite/0", "0/1/hannibal/0"]
    tab.stored[tracked(tab.answer.html)["key"]] = json.dumps({"format": 2, "lost": lost})
    assert f"Cat, with Ann, against Ben ROUTS AT {team} " in tab.follow("Roster of Cat").text
    assert re.findall(r'data-passed-at="(\d+)"', tab.answer.html)[-1] == str(team)
    file = tab.press(tab.answer.address.replace("/roster", "/download/html")).download.data.decode()
    assert (levels(file), tracked(file)["start"]) == (
        [team],
        {"lost": ["hannibal/0"], "routed": [], "allies": 12},
    )


def test_a_game_and_its_sheet_lead_to_each_sides_pull_list():
    assert "African phalanx" in zama().follow("Pull list of Hannibal").text
    text = zama().follow("Match sheet").follow("Pull list of Scipio").text
    assert ("Hastati" in text, "African phalanx" in text) == (True, False)


@pytest.mark.parametrize("seat", ["a1", "b1"])
def test_in_a_mirror_match_each_pull_list_lacks_what_the_sheet_does(seat):
    mirror = "a1=starting carthaginian zama&b1=starting carthaginian zama"
    sheet, pull = (Tab().go(f"{page}?{mirror}&of={seat}").text for page in ("/match", "/pull"))
    assert re.search("one copy of the game lacks [^.]*5 × Numidian horse", sheet)
    assert "Numidian horse Numidian LC 4 8 5 5 African elephant" in pull  # It needs 5, and the game lacks 5.
    assert "You lack" not in zama().follow("Pull list of Hannibal").text


def test_the_sheet_shows_before_its_edge_and_a_download_has_both():
    tab = Tab().go(ZAMA)
    assert ("Setting up" in tab.text, "The edge is" in tab.text, tab.answer.ask_again) == (True, False, True)
    assert b"The edge is" in tab.press(None, download="txt").download.data
    assert ("The edge is" in tab.refresh().text, tab.answer.ask_again) == (True, False)


def test_odds_in_play_are_between_the_games_own_counters(run):
    tab = zama()
    army = shipped.starting_armies(gboh.load_nation("carthaginian"))["zama"].army
    assert offered(tab, "attacker") == {*army.infantry, *army.mounted}
    tab.type({"attacker": "africa-ph", "defender": "hastati-x", "defender3": "hastati-x", "defender3_hits": "2"})
    assert "defender2=hastati-x&defender2_hits=2" in tab.answer.address
    tab.press(None, "swap", attacker2_hits="", defender2_hits="", support="2")
    legion = "scipio-roman:hastati-x"
    found = run(f"odds {legion} carthaginian:africa-ph --with-attacker {legion} --support 2 --json").json
    assert f"Column {found['column']}," in tab.text and "Attacker: Scipio" in tab.text
    # Javelins hit on 0 to 5, and a phalanx adds 1 to the roll.
    assert "50%" in tab.type({"fire": "1"}).text
    assert "It gives 1 hit" in tab.press(None, "swap").text  # The phalanx has no missiles, so another counter fires.
    assert len(tab.history) == 1


def offered(tab, box):
    found = re.search(rf'(?s)<select name="{box}".*?</select>', tab.answer.html)
    return set(re.findall('value="([^"]+)"', found[0]))


@pytest.mark.parametrize("page", ["/play", "/odds"])
def test_odds_offer_only_the_counters_that_are_left(page):
    """Hannibal has three phalanxes, two Ligurians and one Balearic MI."""
    lost = [f"0/0/{id_}/{n}" for id_ in ("africa-ph", "ligurian") for n in (0, 1)]
    tab = zama(lost=lost, routed=["0/0/balearic-mi/0"]).go(page)
    assert {"africa-ph", "balearic-mi", "ligurian"} & offered(tab, "attacker") == {"africa-ph", "balearic-mi"}
    tab.type({"attacker": "africa-ph", "attacker2": "africa-ph", "attacker3": "balearic-mi"})
    assert "attacker=africa-ph&attacker2=balearic-mi&defender" in tab.answer.address
    assert {"africa-ph", "balearic-mi"} & offered(tab, "attacker3") == set()


@pytest.mark.parametrize(("second", "firer"), [("african-li", "attacker2"), ("carthage-levy", "firer")])
def test_a_volley_takes_no_attacker_out_of_the_shock(second, firer):
    tab = zama().type({"attacker": "africa-ph", "attacker_hits": "1", "attacker2": second})
    shock = tab.text
    assert "africa-ph" not in offered(tab.type({"fire": "1"}), firer) and "It gives" in tab.text
    assert tab.type({"fire": ""}).text == shock


@pytest.mark.parametrize(("name", "hannibal", "scipio"), [("game-backup", 14, 0), ("game/replaced", 0, 18)])
def test_a_game_in_the_middle_of_a_turn_is_restored_from_a_backup(name, hannibal, scipio):
    """Hannibal has lost a phalanx in the first. In the second a tribune was killed, replaced and killed again."""
    file = "b.json", (TESTS / f"saved/format-2/{name}.json").read_bytes()
    sheet = Tab().press("/armies", "restore", file=file).go("/play").follow("Match sheet").text
    assert f"in turn 2, Hannibal had lost {hannibal} and Scipio Africanus had lost {scipio}" in sheet


def test_a_handicap_that_was_stored_before_the_start_still_counts():
    stored = json.loads(read(TESTS / "saved/format-1/planned.json"))
    assert "with a handicap of 10" in Tab(stored).go(f"{ZAMA}&game={json.loads(stored['gboh/planned'])['id']}").text


def test_setting_up_another_game_leads_back_to_the_one_under_way():
    assert "under way" not in Tab().go("/match").text
    tab = Tab().go("/play").click("start cannae").go("/match")
    assert "Hannibal against Varro is under way" in tab.text
    assert tab.follow("Back to the game").answer.address == "/play"


def test_an_allys_officers_say_whose_they_are():
    sides = {"a1": starting("persian", "gaugamela"), "a2": starting("carthaginian", "zama")}
    tab = Tab().press("/play", "start", b1=starting("scipio-roman", "zama"), **sides)
    assert all(words in tab.text for words in ("Bostar with Hannibal, range", "7 Hannibal range", "Masinissa* range"))
