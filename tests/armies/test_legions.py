"""A whole legion with its ala in one step. The figures are those of the lists."""

from collections import Counter as Tally
from dataclasses import replace
from pathlib import Path

import pytest

import gboh
from gboh.armies.buying import buy_legion, on_offer
from gboh.disk.workspace import Workspace


def offers(army, setup=None):
    return {one.id: one for one in on_offer(army, setup or Workspace().setup)}


def with_legion(army, id_):
    return buy_legion(army, offers(army)[id_], Workspace().setup)


def empty(nation):
    return gboh.Army(gboh.load_nation(nation))


def test_a_legion_comes_with_every_counter_of_its_ala():
    army = with_legion(empty("scipio"), "legion-i")
    legion = {"velites-i": 3, "hastati-i": 4, "principes-i": 3, "first-principes-i": 1, "triarii-i": 3}
    ala = {"velites-ala-i": 2, "triarii-ala-i": 2, "cohort-i": 9, "extraordinarii-i": 1}
    assert Tally(army.all_ids) == legion | ala
    assert not [error for error in gboh.check(army).errors if error.category == "infantry"]


def test_only_legions_are_offered():
    assert [one.name for one in offers(empty("scipio")).values()] == ["Legion I with its ala", "Legion X with its ala"]
    assert not offers(empty("carthaginian"))


@pytest.mark.parametrize("nation", ["scipio", "republican", "caesar", "pompeian"])
def test_every_legion_leads_to_a_legal_army(nation):
    for id_ in offers(empty(nation)):
        army = with_legion(empty(nation), id_)
        assert Tally(army.infantry) <= Tally((done := gboh.complete(army, seed=1)).infantry)
        assert gboh.check(done).legal


def test_a_legion_that_is_begun_is_filled_up():
    begun = replace(empty("scipio"), infantry=("velites-i", "hastati-i"))
    assert offers(begun)["legion-i"].cost == 1099 - 22 - 45
    assert "legion-i" not in offers(with_legion(begun, "legion-i"))


def test_rows_that_hold_several_legions_give_one_at_a_time():
    one = with_legion(empty("caesar"), "veteran-legion")
    assert Tally(one.infantry) == {"veteran-cohort": 10}
    assert Tally(with_legion(one, "veteran-legion").infantry) == {"veteran-cohort": 20}
    recruits = Tally(offers(empty("republican"))["legions-vii-xv-and-xix"].lacks)
    assert (recruits["recruit-hastati"], recruits["recruit-velites"], recruits["cohort-vii"]) == (4, 3, 8)


def test_a_legion_that_does_not_fit_is_refused_whole():
    with pytest.raises(gboh.ImpossibleError, match="2,139, and 1,125 is the most allowed"):
        with_legion(with_legion(empty("scipio"), "legion-i"), "legion-x")


def test_a_legion_that_he_does_not_own_is_refused():
    Path("mine.toml").write_text("[owned]\nhastati-i = 1\n")
    setup = Workspace(None, Path("mine.toml")).setup
    assert offers(empty("scipio"), setup)["legion-i"].refused == "your collection lacks 3 of its counters."
