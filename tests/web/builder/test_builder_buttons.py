"""What the builder's buttons do, and what its page then advises."""

import re

import pytest
from builder_pages import ELITE, LINK, pressed, words, words_in
from helpers import edit, server
from tabs import Tab

pytestmark = pytest.mark.usefixtures("drill_in_my_lists")


def test_the_page_says_why_there_is_no_elite_level(client):
    assert "Elite Initiative is off" in client.get(LINK).text
    assert "Elite Initiative is off" not in client.get("/army?nation=greek").text
    assert "No leader of this nation can have" in words(server(rules=ELITE), "nation=greek")


def test_the_best_army_names_its_goal_and_says_that_it_keeps_the_picks():
    text = pressed("nation=drill&mounted=elephant", "optimise", {"goal": "tq"}).text
    assert re.search(r"TQ \d+ is proven best among all armies that keep your 1 pick\.", text)
    assert "is proven best among all legal armies" in pressed("nation=drill&mounted=elephant", "best").text


def test_wishes_in_the_builder():
    def built(nation, do, wishes):
        return pressed(f"nation={nation}", do, wishes).answer.address

    wished = built("carthaginian", "surprise", {"without": "bruttian,lancers", "with": "3 numidian horse"})
    assert "numidian" in wished and not re.search("bruttian|celt-ln", wished)
    assert "philip" in built("early-macedonian", "finish", {"commander": "philip"})
    assert "cohort-v" in built("republican-roman", "finish", {"with": "2 Cohort, ala V, Drusus"})
    assert "There is no counter or leader 'camel'" in pressed("nation=greek", "finish", {"with": "camel"}).text


def test_the_advice_is_the_fewest_drops_and_only_where_the_fault_is():
    army = "nation=carthaginian&infantry=7*balearic-slinger&leaders=maharbal+bostar+mago"
    assert re.search(r"Leaders: drop 1 \w+\. Undo Do that", words(server(), army, "dock"))
    assert "7%2Abalearic-slinger" in Tab().go(f"/army?{army}").click("swap ").answer.address
    elephants = "nation=eumenid&mounted=12*eumenid-elephant"
    assert "Mounted: drop 1 Indian elephant. Undo Do that" in words(server(), elephants, "dock")
    assert "Spend at least" not in words(server(), elephants)


@pytest.mark.parametrize(("do", "why"), [("explode", "cannot do"), ("buy camel", "has no counter 'camel'")])
def test_a_button_that_the_page_should_not_have_changes_nothing(do, why):
    tab = pressed("nation=drill", do)
    assert (why in tab.text, tab.stored) == (True, {})


def test_advice_names_no_leader_who_cannot_be_bought():
    advice = words(server(), "nation=early-macedonian&leaders=craterus", "leaders")
    assert "Choose an Overall Commander: Alexander." in advice


def test_a_staff_that_needs_elite_initiative_is_told_so():
    without_coenus = server({"coenus": 0}, rules=ELITE)
    leaders = words(without_coenus, "nation=early-macedonian&leaders=alexander+craterus+3*mcc", "leaders")
    assert "Leaders: unfinished" in leaders
    assert "One way to finish: partial Elite Initiative for Alexander." in leaders
    assert "Scipio Africanus 168 pts" in words(
        server(rules=ELITE), "nation=scipio-roman&leaders=scipio&elite=full*scipio"
    )


def test_a_collection_that_blocks_the_way_is_named_and_mended():
    text = words(server({"philip": 0}), "nation=early-macedonian&leaders=young-alexander")
    assert "We cannot tell whether you own 22 kinds of counter in this list." in text
    assert "Only the counters" not in text
    assert re.search(r"✗ Cannot become legal 87 of 2,350 .*Leaders: drop 1 Young Alexander\.", text)


def test_a_stray_is_removed_before_a_valid_counter():
    after = pressed("nation=early-macedonian&infantry=2*hypaspist&mounted=hypaspist", "remove hypaspist").answer.address
    assert ("infantry=2%2Ahypaspist" in after, "mounted" in after) == (True, False)


def test_the_page_explains_itself():
    text = words(server(), "nation=early-macedonian")
    for part in ("0 of 2,350", "forms up here", "1 LI may replace SK", "Heavy infantry HI", "HI heavy infantry"):
        assert part in text
    assert "outs at 1" not in text


def test_a_swap_is_offered_where_it_lifts_the_ratio():
    # A Captain for the General saves 20, which makes 45 under: 64 × 40% = 25.6, against 64 × 35% = 22.4.
    edit("my-lists/drill.toml", "max = 3, cost = 12", "max = 2, cost = 12")
    army = LINK.partition("?")[2]
    assert "Swap 1 General for 1 Captain, and rout later: at 26 with 40%." in words(server(), army)
    assert "✓ Legal 555 of 600 Routs at 26" in words_in(pressed(army, "swap general mcc").answer.html, "dock")
    assert "✓ Legal 565 of 600 Routs at 24" in words_in(pressed(army, "swap phalanx guard").answer.html, "dock")


def test_a_collection_applies():
    assert "your collection has 0" in pressed("nation=drill", "buy phalanx", collection={"phalanx": 0}).text
    built = pressed("nation=drill", "surprise", collection={"phalanx": 0})
    assert ("✓ Legal" in built.text, "phalanx" in built.answer.address) == (True, False)
