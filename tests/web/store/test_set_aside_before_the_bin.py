"""Rules that a release without a bin has set aside, under `gboh/earlier/`, are in the bin like any others."""

import json

import pytest
from helpers import TESTS, read
from tabs import DAY, Tab, with_room

KEY = "gboh/earlier/f11e-5ce3"  # the house rules "Old"


@pytest.fixture
def stored():
    return {KEY: json.loads(read(TESTS / "saved/format-1/club/backup.json"))["entries"][KEY]}


def test_they_stay_for_good_and_come_back_in_a_full_browser(stored):
    later = Tab(stored)
    later.now += 1000 * DAY
    later.go("/collection").type({"battle Zama": "1"})
    full = with_room(stored, 0).go("/armies").follow("The bin (1)")
    assert "Old" in full.text and "Set aside, " in full.text
    assert '"Old"' in full.click("back").text
    assert stored.keys() == {"gboh/rules", "gboh/collection"}


@pytest.mark.parametrize("button", ["forget", "empty"])
def test_they_can_be_deleted_for_good(stored, button):
    assert Tab(stored).go("/bin").click(button).stored == {}


def test_a_backup_has_them_in_its_bin_and_restoring_it_adds_no_copy(stored):
    backup = Tab(stored).press("/armies", "backup").download
    assert list(json.loads(backup.data)["entries"]) == ["gboh/bin/f11e-5ce3"]
    assert "Nothing was missing" in Tab(stored).press("/armies", "restore", file=backup).text
    assert '"Old"' in Tab().press("/armies", "restore", file=backup).go("/bin").click("back").text


@pytest.mark.parametrize("text", ["{", "[]", "7", '{"format": 1, "entries": [7], "changed": 1}'])
def test_a_damaged_entry_goes_through_a_backup_as_it_is(text):
    backup = Tab({KEY: text}).go("/bin").press("/armies", "backup").download
    assert Tab().press("/armies", "restore", file=backup).stored == {KEY: text}
