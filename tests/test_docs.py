"""The manual is true: its commands run, its examples load, and its reference matches the program."""

import io
import re

import command_reference
import pytest
from helpers import ROOT, SHIPPED, on_posix, read, write

import gboh
from gboh.rules.counters import MISSILES, TYPES, Counter, Leader
from gboh.rules.fields import fields_of
from gboh.rules.findings import Code
from gboh.rules.ruleset import RULES_1996
from gboh.sheets.columns import LEADER_RATINGS, RATINGS, codes_of

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
FOR_PLAYERS = ("README.md", "first-army.md", "rules.md", "playing.md", "club.md", "events.md")


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", read(PAGES[page]))


@pytest.mark.parametrize(
    "pages", [FOR_PLAYERS, *([page] for page in PAGES if blocks(page, "sh"))], ids=lambda pages: "+".join(pages)
)
def test_the_commands_run(run, monkeypatch, pages):
    """A player may follow one page, or all of his in one folder."""
    for page in pages:
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(blocks(page, "text"))))
        for line in "".join(blocks(page, "sh")).splitlines():
            assert run(line.removeprefix("gboh ")).out


def test_the_example_files_load(run):
    army, nation, rules, owned = blocks("files.md", "toml")
    for name, text in {"army": army, "list": nation, "rules": rules, "owned": owned}.items():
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


def test_the_first_army_is_as_the_manual_says(run, monkeypatch):
    run("new carthaginian mine.toml")
    monkeypatch.setattr("sys.stdin", io.StringIO(blocks("first-army.md", "text")[0]))
    run("buy mine.toml")
    verdict = run("check mine.toml --json").json
    spent, rout = verdict["spent"]["total"], verdict["rout"]
    assert f"*routs at {rout['routs_at']}*" in read(PAGES["first-army.md"])
    assert f"spends {spent:,}, " in read(PAGES["rules.md"])
    assert f"{rout['points']} × {rout['ratio']}% = {rout['level']}, " in read(PAGES["rules.md"])


def test_the_go_arounds_of_the_example_can_be_bought_in_that_order(run):
    def buy(file, *words):
        run(f"buy {file}", *words)
        return run(f"check {file} --json", code=1).json["spent"]["infantry"]

    run("new early-macedonian army.toml")
    *whole, last = re.findall(r"(?m)^\| \d \| (.*) \| (\d+) \|$", read(PAGES["rules.md"]))
    for bought, spent in [*whole, last]:
        write("before.toml", read("army.toml"))
        assert not run("next army.toml --json").json["infantry"]["finished"]
        purchases = re.findall(r"(\d) ([A-Za-z ]*[a-z])", bought)
        assert buy("army.toml", *(word for purchase in purchases for word in purchase)) == int(spent)
    assert (len(whole), buy("before.toml", "greek-ally")) == (4, 867)
    assert all(run(f"next {file} --json").json["infantry"]["finished"] for file in ("army.toml", "before.toml"))


def test_the_key_has_every_abbreviation():
    codes = {code: one.name for code, one in TYPES.items()} | MISSILES
    for id_ in SHIPPED:
        codes |= codes_of(gboh.load_nation(id_))
    key = read(PAGES["rules.md"]).partition("## Abbreviations")[2]
    assert [code for code, meaning in codes.items() if f"**{code}** {meaning.split(' or ')[0]}" not in key] == []
    assert [one.heading for one in (*RATINGS, *LEADER_RATINGS) if one.in_full and f"**{one.heading}**" not in key] == []


def test_every_declared_key_is_documented():
    page = read(PAGES["files.md"])
    assert [key for key in (*fields_of(Counter), *fields_of(Leader)) if f"`{key}`" not in page] == []
    assert [rule.key for _, rule, _ in RULES_1996.declared() if f"{rule.key} = " not in page] == []


def test_the_manual_stays_short_enough_to_finish():
    words = {page: len(read(path).split()) for page, path in PAGES.items() if page != "commands.md"}
    assert sum(words[page] for page in FOR_PLAYERS) <= 7_000
    assert sum(words.values()) <= 18_000


@on_posix
def test_every_picture_can_be_taken_again(browser):
    import manual_pictures

    shown = {name for path in PAGES.values() for name in re.findall(r"pictures/(\w+)\.png", read(path))}
    assert set(manual_pictures.take_all(browser)) == shown == {one.stem for one in manual_pictures.PICTURES.iterdir()}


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
    for path in (*PAGES.values(), ROOT / "CHANGELOG.md"):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(path)):
            file = path.parent / (target or path.name)
            assert file.exists(), target
            headings = re.findall(r"(?m)^#+ (.*)", read(file)) if anchor else []
            assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor


def test_version_and_completion(run, monkeypatch):
    assert run("--version").out == f"gboh {gboh.__version__}\n"
    for name, value in {"_GBOH_COMPLETE": "complete_bash", "COMP_WORDS": "gboh build ear", "COMP_CWORD": "2"}.items():
        monkeypatch.setenv(name, value)
    assert run("").out.split() == ["early-macedonian"]
