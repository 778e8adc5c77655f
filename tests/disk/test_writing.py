"""No command loses a file: what it has read, all or nothing, and two commands at once."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import on_posix, read, refused, write, write_army

import gboh

pytestmark = pytest.mark.usefixtures("drill")


@pytest.mark.parametrize(
    "command",
    [
        "complete a.toml.txt -o a.toml.txt",
        "match a.toml.txt army.toml -o a.toml.txt",
        "match army.toml army.toml --ally-b ally.txt -o ./ally.txt",
        "build drill.toml -o drill.toml --force",
        "build drill.toml --rules rules.toml -o rules.toml --force",
        "build drill.toml --rules rules.txt -o rules.txt",
        "complete army.toml --collection owned.toml -o owned.toml --force",
        "export army.toml -o army.toml --force",
        "export army.toml -o drill.toml --force",
        "new drill.toml drill.toml --force",
        "list export drill.toml -o drill.toml --force",
        "list import sheet.toml -o sheet.toml --force",
    ],
)
def test_no_output_replaces_a_file_that_was_read(run, command):
    write_army("a.toml.txt")
    write_army("ally.txt", leaders=["regent"])
    for name in ("rules.toml", "rules.txt"):
        write(name, 'name = "Club"')
    write("owned.toml", "[owned]")
    write("sheet.toml", "Type,Name,TQ,Size\nHI,Hillmen,6,5")
    refused(run, command, "this command reads that file")


def test_nor_does_a_program_replace_the_armys_list():
    with pytest.raises(gboh.InputError, match="reads that file"):
        gboh.save_army(gboh.load_army("army.toml"), "drill.toml", force=True)


def test_complete_may_name_the_army_itself(run):
    write("mine.toml", 'nation = "drill.toml"  # the club\'s')
    run("complete mine.toml -o mine.toml --force")
    assert "# the club's" in read("mine.toml")
    run("check mine.toml")


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("army.toml", "remove army.toml mcc"),
        ("army.toml", "build greek -o army.toml --force"),
        ("r.xlsx", "build greek -o new.toml -o r.xlsx"),
    ],
)
def test_a_write_protected_file_stays(run, file, command):
    run("export army.toml -o r.xlsx")
    Path(file).chmod(0o444)
    refused(run, command, f"{file}: this file is write-protected")


@pytest.mark.parametrize(
    "command",
    [
        "build greek -o new/army.toml -o old.html -o r.xlsx --force",
        "complete short.toml -o old.html -o r.xlsx --force",
        "list export greek -o g.toml -o r.xlsx --force",
        "event pair cup --sheets",
        "event new fresh",
        "event deal open Ann Ben",
        "event enter cup army.toml --player Cat",
    ],
)
def test_several_files_are_written_all_or_not_at_all(run, monkeypatch, command):
    run("export army.toml -o r.xlsx -o old.html")
    write_army("short.toml", leaders=[])
    run("event new open")
    run("event new cup --list drill.toml")
    for name in ("Ann", "Ben"):
        run(f"event enter cup army.toml --player {name}")
    rename = os.replace

    def held_open(source, target):
        if Path(target).name in ("r.xlsx", "event.toml"):
            raise PermissionError(13, "Permission denied")
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr("os.replace", held_open)
        refused(run, command, "If it is open in another program, close it there.")
    run(command)


def test_commands_of_several_users_at_once_lose_no_purchase(run):
    run("new early-macedonian mine.toml")
    command = [sys.executable, "-m", "gboh", "buy", "mine.toml", "macedon-ph", "--any-order"]
    users = [os.environ | {"HOME": str(Path(f"home-{n}").resolve())} for n in range(10)]
    children = [subprocess.Popen(command, stdout=subprocess.DEVNULL, env=user) for user in users]
    assert [child.wait() for child in children] == [0] * 10
    assert gboh.load_army("mine.toml").infantry == ("macedon-ph",) * 10
    assert not list(Path().glob(".*"))


def test_a_prompt_that_waits_holds_up_no_other_command(run, monkeypatch):
    def answer(_):
        run("buy mine.toml phalanx")
        return "q"

    run("new drill.toml mine.toml")
    monkeypatch.setattr("gboh.disk.access.WAIT_SECONDS", 0)
    monkeypatch.setattr("builtins.input", answer)
    run("buy mine.toml")
    assert gboh.load_army("mine.toml").all_ids == ("phalanx",)


def test_a_misspelt_folder_is_not_made_for_a_lock(run):
    assert "no such file" in run("buy nowhere/army.toml phalanx", code=2).err
    assert not Path("nowhere").exists()


def test_a_dialogue_goes_on_from_another_commands_change(run, monkeypatch):
    answers = ["q", "companion", "companion"]

    def answer(_):
        if len(answers) == 3:
            write_army("mine.toml", infantry=["phalanx"], mounted=[], leaders=[])
        return answers.pop()

    run("new drill.toml mine.toml")
    monkeypatch.setattr("builtins.input", answer)
    assert "changed the file meanwhile" in run("buy mine.toml").out
    assert gboh.load_army("mine.toml").all_ids == ("phalanx", "companion")


@pytest.mark.parametrize("name", ["con.html", "AUX.toml", "com1.tar.txt", "nul/army.toml", "lpt9 .md"])
def test_the_name_of_a_device_is_refused_unopened(run, monkeypatch, name):
    for call in ("swap_in", "locked", "real"):
        monkeypatch.setattr(f"gboh.disk.access.{call}", lambda *_: pytest.fail("It reached for the file."))
    assert "the name of a device" in run("list export greek -o", name, code=2).err


def test_a_name_that_only_begins_like_a_device_is_fine(run):
    assert "Wrote" in run("build greek -o consul.html -o com10.txt").out


@on_posix
@pytest.mark.parametrize(
    "command",
    ["export army.toml -o loop.toml", "build drill.toml -o loop.toml/a.toml", "event new loop.toml", "show loop.toml"],
)
def test_a_loop_of_links_gets_a_message(run, command):
    Path("loop.toml").symlink_to("loop.toml")
    assert "too many levels of symbolic links" in run(command, code=2).err


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_list_whose_name_is_not_text(run):
    name = os.fsdecode(b"caf\xe9.toml")
    Path("my-lists").mkdir()
    for folder in (".", "my-lists"):
        shutil.copy("drill.toml", Path(folder, name))
    assert "Rename the list" in run("build -o a.toml", name, code=2).err
    run("build -o r.html -o r.xlsx -o r.txt", name)
    run("build caf -o a.toml")
    run("check a.toml")
    run("event new cup")


@on_posix
def test_an_event_of_more_files_than_a_program_may_have_open(run):
    run("event new cup")
    for number in range(300):
        write(f"cup/armies/{number}.toml", read("army.toml"))
    run("event save cup cup.zip")
    subprocess.run(["sh", "-c", 'ulimit -n 256; "$0" -m gboh event open cup.zip again', sys.executable], check=True)
    assert len(list(Path("again/armies").iterdir())) == 300
