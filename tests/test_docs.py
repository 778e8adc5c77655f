"""The manual is true: its commands run, its examples load, and its reference matches the program."""

import io
import re

import command_reference
import pytest
from helpers import ROOT, SHIPPED, read, write

import gboh
from gboh.rules.findings import Code
from gboh.rules.ruleset import RULES_1996

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", read(PAGES[page]))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
def test_the_commands_run(run, page):
    for line in "".join(blocks(page, "sh")).splitlines():
        assert run(line.removeprefix("gboh ")).out


def test_the_example_files_load(run):
    army, nation, rules = blocks("files.md", "toml")
    for name, text in {"army": army, "list": nation, "rules": rules, "owned": blocks("club.md", "toml")[0]}.items():
        write(f"{name}.toml", text)
    assert len(gboh.load_army("army.toml").all_ids) == 9
    assert gboh.load_nation("list.toml").name == "Example"
    assert run("list lint list.toml").out == "list.toml: playable\n"
    assert gboh.load_rules("rules.toml").rules == RULES_1996
    write("rules.toml", re.sub(r"(?m)^# ", "", rules))
    assert gboh.load_rules("rules.toml").rules.prices["alexander"] == (150, 170, 210)
    assert not run("build early-macedonian --collection owned.toml").err


def test_what_is_ours_is_not_passed_off_as_the_designers():
    assert "Ruling: underspending on purpose is legal" in " ".join(read(PAGES["rules.md"]).split())
    assert "from 1996, except `house_splits`" in " ".join(read(PAGES["files.md"]).split())


def test_the_python_example_runs(capsys):
    exec(blocks("api.md", "python")[0])
    assert capsys.readouterr().out.strip().isdigit()
    assert gboh.check(gboh.complete(gboh.load_army("army.toml"))).legal


def test_the_pandas_example_runs(capsys):
    exec(blocks("api.md", "python")[1])
    *best, _ = capsys.readouterr().out.splitlines()[1:]
    assert len([line for line in best if gboh.load_nation("persian").categories[line.split()[0]] == "infantry"]) == 3


def test_the_lines_for_the_prompt_buy_a_legal_army(run, monkeypatch):
    run("new carthaginian mine.toml")
    monkeypatch.setattr("sys.stdin", io.StringIO(blocks("building.md", "text")[0]))
    assert "The army is legal." in run("buy mine.toml").out


def test_every_public_name_code_and_nation_is_documented():
    api = read(PAGES["api.md"])
    assert [name for name in (*gboh.__all__, *Code) if f"`{name}" not in api] == []
    assert [id_ for id_ in SHIPPED if f"`{id_}`" not in read(PAGES["nations.md"])] == []


def test_the_command_reference_is_current():
    """By commands and options, since the layout of help varies with the version of typer. `make docs` mends it."""

    def outline(text):
        return re.findall(r"(?m)^## .*|^  (?:-\w, )?--[\w-]+", text)

    assert outline(read(PAGES["commands.md"])) == outline(command_reference.reference())


def test_links_lead_somewhere():
    for path in PAGES.values():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", read(path)):
            assert (path.parent / target).exists(), target
            headings = re.findall(r"(?m)^#+ (.*)", read(path.parent / target)) if anchor else []
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_version_and_completion(run, monkeypatch):
    assert run("--version").out == f"gboh {gboh.__version__}\n"
    for name, value in {"_GBOH_COMPLETE": "complete_bash", "COMP_WORDS": "gboh build ear", "COMP_CWORD": "2"}.items():
        monkeypatch.setenv(name, value)
    assert run("").out.split() == ["early-macedonian"]
