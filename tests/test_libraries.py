"""What gboh needs of its libraries, at any version that it allows, and which versions the app brings."""

import pytest
from browsing import built
from command_reference import paths
from helpers import edit, read, write
from typer.main import get_command

import gboh
from gboh.cli import application
from packing import engine


def test_an_army_in_toml_1_1_can_be_changed(run, drill):
    write("mine.toml", 'nation = "drill.toml"\nname = "\\x41thens"\nelite = {\n  # none yet\n}\n')
    run("buy mine.toml phalanx")
    army = gboh.load_army("mine.toml")
    assert (army.name, army.infantry, "# none yet" in read("mine.toml")) == ("Athens", ("phalanx",), True)


def test_a_list_in_toml_1_1_can_be_fitted(run, drill):
    edit("drill.toml", "{ infantry = 200, mounted = 300, leaders = 100 }", "{\n  leaders = 100,  # ours\n}")
    run("list lint drill.toml --fit")
    assert "# ours" in read("drill.toml")
    assert run("list lint drill.toml --json").json["playable"]


def test_every_command_names_an_argument_that_is_missing(run):
    def needs_one(path):
        command = top
        for name in path:
            command = command.commands[name]
        return any(parameter.required for parameter in command.params)

    top = get_command(application())
    lines = [" ".join(path) for path in paths(top) if needs_one(path)]
    assert "build" in lines
    assert [line for line in lines if "Missing" not in run(line, code=2).err] == []


def test_the_app_brings_the_locked_libraries():
    page = read(built() / "site" / "index.html").lower().replace("et_xmlfile", "et-xmlfile")
    assert "tomli" in engine.LIBRARIES
    assert [name for name, version in engine.LIBRARIES.items() if f"{name} {version}\n" not in page] == []


def test_the_app_is_not_built_from_other_versions(monkeypatch):
    monkeypatch.setattr(engine, "LIBRARIES", {"networkx": "1.0"})
    with pytest.raises(SystemExit, match=r"The app needs networkx 1\.0, and .* is installed"):
        engine._python()
