"""The Republic's list has gained Paullus. What a release stored without him is still the standard game."""

import shutil

import pytest
from helpers import TESTS, read
from shared_codes import invitation_in
from tabs import Tab

import gboh

STANDARD = "Judged by the 1996 rules and the list that comes with gboh."
ALARMS = ("has changed", "orrect", "Not the standard game", "list of its own", "different versions")


@pytest.fixture(autouse=True)
def before_paullus():
    shutil.copytree(TESTS / "saved" / "format-2" / "before-paullus", ".", dirs_exist_ok=True)


def alarms(text):
    return [words for words in ALARMS if words in text]


def test_paullus_is_an_estimate():
    paullus = gboh.load_nation("republican-roman").pieces["paullus"]
    assert (paullus.role, paullus.initiative, paullus.basis) == ("OC", 5, "estimated")


@pytest.mark.parametrize("rules", ["", "--rules pack.txt", "--rules invitation.txt"])
@pytest.mark.parametrize(
    ("army", "figures"),
    [
        ("army.toml", "routs at 102, fingerprint e12b-bbed"),
        ("code.txt", "routs at 102, fingerprint e12b-bbed"),
        ("carrying.toml", "routs at 101, fingerprint 8083-31cd"),
    ],
)
def test_an_army_keeps_its_verdict_with_no_notice(run, army, figures, rules):
    printed = run(f"check {army} {rules}")
    assert f"LEGAL, {figures}" in printed.out and STANDARD in printed.out
    assert alarms(printed.out + printed.err) == []


def test_a_link_and_a_pack_open_in_the_app_with_no_notice():
    carrying = Tab().press("/open", file=("carrying.toml", read("carrying.toml").encode()))
    for tab in (Tab().go(read("link.txt").strip()), carrying):
        assert "Legal" in tab.text and alarms(tab.text) == []
    assert "corrected by" not in Tab().press("/open", code=read("pack.txt")).text


def test_an_invitation_still_offers_the_republic():
    tab = Tab().press("/open", code=read("invitation.txt"))
    assert len(tab.buttons("build")) == 14
    assert alarms(tab.click("build republican-roman", player="Cat").text) == []


def test_an_event_goes_on_with_its_frozen_list(run):
    run("event open cup.zip cup")
    run("build republican --rules invitation.txt --seed 1 --player Cat -o cat.toml")
    entered = run("event enter cup cat.toml")
    assert STANDARD in entered.out and alarms(entered.out + entered.err) == []
    assert invitation_in(run("event invite cup").out) == invitation_in(read("invitation.txt"))
    run("build republican --start cannae --player Dan -o dan.toml")
    refusal = " ".join(run("event enter cup dan.toml", code=1).err.split())
    assert "Varro is not in this list" in refusal and "The list is frozen as an earlier gboh had it" in refusal


@pytest.mark.parametrize("rules", ["pack.txt", "invitation.txt"])
def test_an_army_built_on_the_list_without_him_stays_on_it(run, rules):
    run(f"build republican --start cannae --rules {rules} -o cannae.toml")
    army = gboh.load_army("cannae.toml")
    assert "paullus" not in {*army.leaders, *army.nation.pieces}
    assert STANDARD in run("check cannae.toml").out


def test_the_invitation_does_not_offer_him_in_the_app():
    tab = Tab().press("/open", code=read("invitation.txt")).click("build republican-roman", player="Cat")
    assert tab.buttons("buy regulus") and not tab.buttons("buy paullus")


def test_armies_from_before_and_after_meet_on_the_same_terms(run):
    run("build republican --start cannae -o cannae.toml")
    assert alarms("".join(run("match carrying.toml cannae.toml"))) == []
