"""Which rules and which list judge an army: each policy against each thing that an army can carry.

Ann sends armies of Caesar's. Ben opens them, and has a correction of that list and house rules of his own.
"""

import re
import shutil
from pathlib import Path

import pytest
from helpers import CASES, edit, read, server, write
from tabs import Tab

from gboh import load_rules

REFUSED = None
ANNS_ARMIES = {
    "nothing": "caesar",
    "rules": "caesar --rules Ann-rules.toml",
    "a correction": "Ann.toml",
    "both": "Ann.toml --rules Ann-rules.toml",
    "a nation": "drill.toml",
    "only its rules' fingerprint": "caesar --rules Ann-rules.toml",
}
# Whose rules and whose list count, for each of those armies in turn. The drill list names no author.
JUDGED_BY = {
    "in force": ["Ben Ben", "Ben Ben", "Ben Ben", "Ben Ben", "Ben drill", "Ben Ben"],
    "as saved": ["1996 ours", "Ann ours", "1996 Ann", "Ann Ann", "1996 drill", REFUSED],
    "as carried": ["Ben Ben", "Ann Ben", "Ben Ann", "Ann Ann", "Ben drill", "Ben Ben"],
    "as carried, on his own list": ["Ben Ben", "Ann Ben", "Ben Ben", "Ann Ben", "Ben drill", "Ben Ben"],
    "frozen": ["Ben Ben", "Ben Ben", "Ben Ben", "Ben Ben", REFUSED, "Ben Ben"],
}
# The same where Ben has no rules or lists of his own.
WITH_NONE_OF_HIS_OWN = {
    "in force": ["1996 ours", "1996 ours", "1996 ours", "1996 ours", "1996 drill", "1996 ours"],
    "as carried": ["1996 ours", "Ann ours", "1996 Ann", "Ann Ann", "1996 drill", "1996 ours"],
}


def each_army(table, policy):
    cases = list(zip(ANNS_ARMIES, table[policy], strict=True))
    return pytest.mark.parametrize(("army", "expected"), cases, indirect=["army"])


@pytest.fixture
def army(request, run):
    """Her army as sent.toml, without the file of its list. The value is its link's query."""
    shutil.copy(CASES / "drill.toml", "drill.toml")
    for name, hexes, game in (("Ann", 18, "spqr"), ("Ben", 19, "alexander")):  # so that their fingerprints differ
        write(f"{name}-rules.toml", f'name = "{name}"\nbattle.deploy_to = {hexes}')
        run(f"list export caesar -o {name}.toml")
        edit(f"{name}.toml", "format = 1", f'corrects = "caesar-roman"\nauthor = "{name}"')
        edit(f"{name}.toml", 'game = "caesar"', f'game = "{game}"')
    run(f"build {ANNS_ARMIES[request.param]} --seed 1 -o sent.toml")
    if "fingerprint" in request.param:
        write("sent.toml", re.sub(r"own_rules = .*", "", read("sent.toml")))
    for file in ("Ann.toml", "drill.toml"):
        Path(file).unlink()
    saved = dict(re.findall(r'(?m)^(list|own_\w+|\w+_fingerprint) = "(.*)"', read("sent.toml")))
    keys = {"list": "nation", "list_fingerprint": "list", "rules_fingerprint": "rules"}
    return "&".join(f"{keys.get(key, key)}={value}" for key, value in saved.items())


@pytest.fixture
def bens_list(army):
    write("my-lists/Ben.toml", read("Ben.toml"))


def whose(text):
    """The rules and the list that a verdict names."""
    rules, list_ = re.search(r"(?i)judged by (.+?) and (.+?list)", " ".join(text.split())).groups()
    lists = {"the list": "ours", "a player's own list": "drill"}
    return " ".join([re.search("1996|Ann|Ben", rules)[0], lists.get(list_, list_[:3])])


def printed(client, address):
    return client.get(address.replace("/army?", "/download/txt?")).text


@each_army(JUDGED_BY, "in force")
def test_a_command_judges_by_what_is_in_force(run, bens_list, expected):
    assert whose(run("check sent.toml --rules Ben-rules.toml").out) == expected


@each_army(WITH_NONE_OF_HIS_OWN, "in force")
def test_a_command_judges_by_the_standard_game_unless_told(run, army, expected):
    assert whose(run("check sent.toml").out) == expected


@each_army(JUDGED_BY, "as saved")
def test_rules_saved_judges_as_its_sender_did(run, bens_list, expected):
    said = run("check sent.toml --rules saved", code=0 if expected else 2)
    assert whose(said.out) == expected if expected else "does not carry them" in said.err


@each_army(JUDGED_BY, "as carried")
def test_a_link_is_judged_by_what_it_carries(army, bens_list, expected):
    assert whose(printed(server(rules=load_rules("Ben-rules.toml")).test_client(), f"/army?{army}")) == expected


@each_army(WITH_NONE_OF_HIS_OWN, "as carried")
def test_the_app_leaves_the_players_own_rules_out_of_it(army, expected):
    tab = Tab().go("/rules").type({"name": "Ben", "boxes": "2"})
    assert whose(tab.go(f"/roster?{army}").text) == expected


@each_army(JUDGED_BY, "as carried, on his own list")
def test_a_file_that_a_server_opens_follows_its_own_list(bens_list, expected):
    client = server(rules=load_rules("Ben-rules.toml")).test_client()
    with Path("sent.toml").open("rb") as file:
        answer = client.post("/open", data={"file": file})
    address = answer.location or re.search(r'href="(/army\?[^"]*)"', answer.text)[1].replace("&amp;", "&")
    assert whose(printed(client, address)) == expected


@each_army(WITH_NONE_OF_HIS_OWN, "as carried")
def test_an_army_that_is_saved_again_goes_on_carrying_the_same(run, army, expected):
    run("export sent.toml -o again.toml")
    assert whose(run("check again.toml --rules saved").out) == expected


@each_army(JUDGED_BY, "in force")
def test_an_army_moves_to_the_players_own_rules_and_list(run, army, expected):
    pack = run("rules pack --rules Ben-rules.toml --list Ben.toml").out
    tab = Tab().press("/open", code=pack).click("accept").go(f"/army?{army}").click("adopt")
    assert whose(tab.go(tab.answer.address.replace("/army", "/roster")).text) == expected


@each_army(JUDGED_BY, "frozen")
def test_an_event_judges_by_what_it_has_frozen(run, bens_list, expected):
    run("event new cup --rules Ben-rules.toml")
    shutil.rmtree("my-lists")
    said = run("event enter cup sent.toml --player Ann", code=0 if expected else 2)
    assert whose(said.out) == expected if expected else "the event has no list for Drill" in said.err
