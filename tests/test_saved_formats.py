"""What was stored with a release opens whole in every later one. The files in saved/ never change."""

import shutil

import pytest
from helpers import TESTS, read, write

import gboh
from gboh.files.collection_file import parse_collection
from gboh.rules.ruleset import RULES_1996
from gboh.web.app import create_app
from gboh.web.workshop import Workshop


@pytest.fixture(autouse=True)
def format_1():
    shutil.copytree(TESTS / "saved" / "format-1", ".", dirs_exist_ok=True)


def test_an_army_with_its_list_rules_and_undo(run):
    result = run("check army.toml --rules rules.toml --json").json
    assert (result["spent"]["total"], result["elite"], result["findings"]) == (586, {"king": "partial"}, [])
    assert result["fingerprint"] in read("roster.txt")
    run("undo army.toml --rules rules.toml")
    assert gboh.load_army("army.toml").elite == {}


def test_a_collection_and_a_list_workbook(run):
    assert parse_collection(read("collection.toml"), "") == {"phalanx": 2}
    run("list import drill.xlsx -o again/drill.toml")
    assert run("show again/drill.toml --json").json == run("show drill.toml --json").json


def test_an_event(run):
    assert [(row["player"], row["points"]) for row in run("event standings event --json").json] == [
        ("Ann", 3),
        ("Ben", 0),
    ]
    assert run("event pair event --sheets --json").json["pairs"] == [["Ann", "Ben"]]


def test_a_link():
    client = create_app(Workshop(RULES_1996, {})).test_client()
    write("linked.toml", client.get(read("link.txt").strip().replace("/army", "/download/toml")).text)
    army = gboh.load_army("linked.toml")
    assert (army.name, army.infantry, army.elite) == (
        "Épire & co",
        ("macedon-ph", "macedon-ph", "greek-ally"),
        {"alexander": "full"},
    )
