"""The use cases work on values alone, and leave the wording of a way out to the front end."""

import ast
import re
from pathlib import PurePath

import pytest
from helpers import CASES, FORMULA, ROOT, read

from gboh.armies import building
from gboh.armies.setup import Setup
from gboh.cli import COMMANDS
from gboh.cli.wording import WORDING
from gboh.documents.catalog import Catalog, ListText
from gboh.errors import InputError, Way
from gboh.event import players, rounds
from gboh.event.model import Event, System
from gboh.event.records import Records, start
from gboh.search.clock import Clock
from gboh.sheets.table.game import add_up_losses

FRONT_ENDS = ("cli", "web")


def catalog(text):
    return Catalog({"drill": ListText("drill", lambda: text)}, FORMULA)


def test_an_army_and_an_event_without_a_disk(tmp_path):
    setup = Setup(catalog(read(CASES / "drill.toml")))
    nation = setup.lists.find("dri")
    request = building.Request(seed=1, include=["2 phalanx"], commander="king")
    verdict = building.build(building.empty_army(nation), request, setup, Clock()).verdict
    assert add_up_losses(verdict, ["2 phalanx", "king"], "It").total == 2 * 14 + 35

    event, files, *_ = start(Event("Cup", System.SWISS, 1), [nation], setup)

    def records():
        return Records(event, catalog(files["lists/drill.toml"]), files.__getitem__, PurePath("Cup"))

    for name in ("Ann", "Ben"):
        before = event
        event, _, _, more = players.enter(records(), verdict.army, "army", name)
        files |= more
        assert len(event.players) == len(before.players) + 1
    event = rounds.pair(records()).event
    assert rounds.record(records(), {}, conceded_by=["ben"]).event.rounds[0].pairings[0].result.winner == "Ann"
    assert event.rounds[0].pairings[0].result is None
    assert not list(tmp_path.iterdir())


def test_an_error_has_a_place_a_problem_and_a_remedy():
    with pytest.raises(InputError) as caught:
        catalog(read(CASES / "drill.toml").replace("cost = 25", "cots = 25")).by_id("drill")
    assert caught.value.note == (
        "unknown key.",
        "Did you mean 'cost'?",
        "drill, line 12, infantry.counters[peltast].cots",
    )


def test_nothing_below_a_front_end_names_an_option_or_a_command():
    named = re.compile(rf"(?<![\w-])--[a-z]|gboh ({'|'.join(COMMANDS)})\b")
    styles = re.compile(r'style="[^"]*"|{#.*?#}')  # A CSS variable looks like an option.
    texts = {path: [styles.sub("", read(path))] for path in (ROOT / "templates").glob("*.html")}
    for path in (ROOT / "gboh").rglob("*.py"):
        is_of_front_end = any(path.is_relative_to(ROOT / "gboh" / name) for name in FRONT_ENDS)
        if not is_of_front_end and path.name != "pdf.py":  # which has the options of a browser
            nodes = ast.walk(ast.parse(read(path)))
            texts[path] = [
                node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
            ]
    assert [(path.name, text) for path in texts for text in texts[path] if named.search(text)] == []


def test_the_command_line_words_every_way_out():
    assert set(WORDING) == set(Way)


def test_help_groups_each_command_once_and_cuts_no_summary_short(run):
    sections = run("--help").out.split("\n\n")[3:]
    jobs = {one.partition(":")[0]: re.findall(r"(?m)^  (\S+)", one) for one in sections}
    assert jobs["Play a game"] == ["match", "pull", "stand-ins", "losses", "odds", "fire"]
    assert len({name for names in jobs.values() for name in names}) == sum(map(len, jobs.values())) == 24
    assert "..." not in "".join(sections)
