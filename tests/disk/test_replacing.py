"""gboh replaces only what it knows to be its own: a roster or a sheet that it wrote, and that can be made again."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import command_reference
import openpyxl
import pytest
from helpers import EXAMPLES, TESTS, edit, on_posix, read, refused, server, write, write_army
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.main import get_command

import gboh
from gboh.cli import application

pytestmark = pytest.mark.usefixtures("drill")
TEXTS = ("txt", "md", "bbcode", "csv", "html")
ROSTERS, SHEETS = (*TEXTS, "xlsx"), ("txt", "md", "bbcode", "html", "xlsx")
# Each command that has -o, with its arguments and the endings that it takes.
WRITERS = {
    "build": ("drill.toml", ("toml", *ROSTERS)),
    "complete": ("army.toml", ("toml", *ROSTERS)),
    "export": ("army.toml", ("toml", *ROSTERS)),
    "compare": ("drill.toml", SHEETS),
    "match": ("army.toml army.toml", SHEETS),
    "pull": ("army.toml", SHEETS),
    "stand-ins": ("army.toml", ("html",)),
    "odds": ("drill.toml:phalanx drill.toml:peltast", SHEETS),
    "fire": ("persian:dahae greek:theban-block", SHEETS),
    "audit": ("drill.toml", SHEETS),
    "rules show": ("tournament drill.toml", SHEETS),
    "rules pack": ("", ("toml",)),
    "list new": ("Hillmen", ("toml", "xlsx")),
    "list import": ("hillmen.csv", ("toml",)),
    "list export": ("drill.toml", ("toml", *SHEETS)),
    "event invite": ("cup", ("toml",)),
    "event round": ("cup", SHEETS),
    "event standings": ("cup", SHEETS),
}


@pytest.fixture
def cup(run):
    run("event new cup --list drill.toml")
    for name in ("Ann", "Ben"):
        run(f"event enter cup army.toml --player {name}")
    run("event pair cup --sheets")
    (sheet,) = Path("cup/round-1").iterdir()
    return sheet


def with_notes(data, ending, notes, where):
    """A file as it is once a player has written in it, so far through it."""
    if ending != "xlsx":
        lines = data.splitlines(keepends=True)
        at = round(where * len(lines))
        return b"".join([*lines[:at], notes.encode() + b"\n", *lines[at:]])
    book, saved = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    book.active.cell(1 + round(where * 90), 30, f"My notes: {notes!r}")
    book.save(saved)
    return saved.getvalue()


def test_every_command_that_writes_is_tried_and_takes_force():
    def options(path):
        command = get_command(application())
        for name in path:
            command = command.commands[name]
        return {name for one in command.params for name in one.opts}

    found = {" ".join(path): options(path) for path in command_reference.paths(get_command(application()))}
    assert {name for name in found if "-o" in found[name]} == set(WRITERS)
    assert all("--force" in found[name] for name in (*WRITERS, "new", "event save", "event sheets", "event pair"))
    assert all("--paper" in found[name] for name, (_, endings) in WRITERS.items() if "html" in endings)


@pytest.mark.slow
@pytest.mark.parametrize("command", WRITERS)
def test_without_force_no_command_changes_a_file_that_gboh_did_not_write(run, request, command):
    arguments, endings = WRITERS[command]
    write("hillmen.csv", "Type,Name,TQ,Size\nHI,Hillmen,6,5")
    Path("cup").mkdir()
    if arguments == "cup":
        request.getfixturevalue("cup")
    run("export army.toml", *(f"--output=roster.{ending}" for ending in endings))
    for ending in endings:
        run(f"{command} {arguments} -o own.{ending}")
    members = openpyxl.Workbook()
    members.active.title = "Roster"
    members.save("members.xlsx")

    @settings(max_examples=EXAMPLES // 12)
    @given(st.data(), st.sampled_from(endings), st.text(min_size=1).filter(str.strip), st.floats(0, 1))
    def trial(data, ending, notes, where):
        his_own = [b"", notes.encode(), Path("members.xlsx").read_bytes(), Path("army.toml").read_bytes()]
        contents = data.draw(st.sampled_from([*his_own, "roster", "own"]) | st.binary())
        if isinstance(contents, str):
            contents = with_notes(Path(f"{contents}.{ending}").read_bytes(), ending, notes, where)
        with tempfile.TemporaryDirectory(dir=".") as folder:
            file = Path(folder, f"own.{data.draw(st.sampled_from([ending, ending.upper()]))}")
            file.write_bytes(contents)
            named = data.draw(st.sampled_from([file, file.absolute(), Path("cup", "..", os.path.relpath(file))]))
            assert "--force" in run(f"{command} {arguments} -o", named, code=2).err
            assert file.read_bytes() == contents

    trial()
    write(f"notes.{endings[0]}", "My notes")
    run(f"{command} {arguments} -o notes.{endings[0]} --force")
    assert Path(f"notes.{endings[0]}").read_bytes() != b"My notes"


@pytest.mark.parametrize("ending", ROSTERS)
def test_only_its_own_army_replaces_a_roster(run, ending):
    run(f"build drill.toml -o club/ann.toml -o club/r.{ending}")
    Path("club").rename("moved")
    write_army("moved/ann.toml", nation="../drill.toml", name="Renamed")
    run(f"export moved/ann.toml -o moved/r.{ending}")
    assert gboh.load_army(f"moved/r.{ending}").name == "Renamed"
    write_army("ann.toml")
    for command in ("export army.toml", "build greek", "build greek -o moved/ben.toml"):
        refused(run, f"{command} -o moved/r.{ending}", "this is the roster of the army in ann.toml")
    refused(run, f"export ann.toml -o moved/r.{ending}", "this is the roster of another ann.toml")
    Path("moved/ann.toml").unlink()
    refused(run, f"build greek -o moved/ann.toml -o moved/r.{ending}", "may be the only copy")


@pytest.mark.parametrize("ending", ROSTERS)
def test_a_roster_that_came_from_no_file_may_be_the_only_copy(run, ending):
    run(f"build greek --seed 1 -o only.{ending}")
    downloaded = server().test_client().get(f"/download/{ending}?nation=greek&infantry=thebes-hoplite")
    Path(f"app.{ending}").write_bytes(downloaded.data)
    for command in ("build gallic", "build greek --seed 2", "export army.toml"):
        for name in ("only", "app"):
            refused(run, f"{command} -o {name}.{ending}", "may be the only copy")
    run(f"build greek --seed 1 -o greek.toml -o only.{ending}")  # It is the same army, which now has a file.
    run("remove greek.toml thebes-hoplite")
    run(f"export greek.toml -o only.{ending}")


@pytest.mark.parametrize("ending", SHEETS)
def test_a_sheet_gives_way_to_a_sheet_or_a_roster_but_a_roster_to_no_sheet(run, ending):
    for command in ("match army.toml army.toml", "pull army.toml", "audit drill.toml", "export army.toml"):
        run(f"{command} -o r.{ending}")
    refused(run, f"pull army.toml -o r.{ending}", "the roster of the army in army.toml")


def test_other_line_ends_are_no_change(run):
    run("export army.toml -o r.txt")
    Path("r.txt").write_bytes(Path("r.txt").read_bytes().replace(b"\n", b"\r\n"))
    write_army(name="New")
    run("export army.toml -o r.txt")
    assert read("r.txt").startswith("New")


@pytest.mark.parametrize("name", ["a --> b, c", "gboh1-" + "a" * 30, "Ελλάδα" * 9, "Written by gboh. Mark 1"])
def test_no_name_spoils_the_mark_or_the_code(run, name):
    file = f"{name.replace('>', '>' if os.name == 'posix' else '')}.toml"
    for title in ("Written by gboh. Mark 1: 12345678", "Second"):
        write_army(file, name=title)
        run("export", file, *(f"--output=r.{ending}" for ending in ROSTERS))
        assert {gboh.load_army(f"r.{ending}").name for ending in ROSTERS} == {title}
    assert read("r.html").splitlines()[-1].count("--") == 2 and max(map(len, read("r.txt").splitlines())) <= 60


@pytest.mark.parametrize("ending", ROSTERS)
def test_a_roster_of_the_release_without_marks_gives_way_to_the_same_army(run, ending):
    shutil.copytree(TESTS / "saved" / "format-2" / "rosters", ".", dirs_exist_ok=True)
    run("remove ann.toml thebes-hoplite")
    old = Path(f"ann.{ending}").read_bytes()
    for where in (0, 1):
        Path(f"noted.{ending}").write_bytes(with_notes(old, ending, "Bring dice", where))
        refused(run, f"export ann.toml -o noted.{ending}", "may hold your own work")
    write("ben.toml", read("ann.toml").replace('"Ann"', '"Ben"'))
    for command in ("export ben.toml", "export army.toml", "build greek --name 'Sacred Band' --player Ann"):
        refused(run, f"{command} -o ann.{ending}", "may hold your own work")
    run(f"export ann.toml -o ann.{ending}")
    assert sorted(gboh.load_army(f"ann.{ending}").all_ids) == sorted(gboh.load_army("ann.toml").all_ids)


def test_a_program_replaces_the_same_and_takes_force():
    army = gboh.load_army("army.toml")
    gboh.export(army, "r.html")
    changed = gboh.complete(replace(army, leaders=(), name="Changed"))
    gboh.export(changed, "only.html")
    with pytest.raises(gboh.InputError, match="may be the only copy"):
        gboh.export(army, "only.html")
    gboh.save_army(changed, "army.toml", force=True)
    gboh.export(changed, "r.html")
    assert gboh.load_army("r.html").name == "Changed"
    with pytest.raises(gboh.InputError, match=r"the roster of the army in army\.toml"):
        gboh.export(gboh.build("greek"), "r.html")
    gboh.export(gboh.build("greek"), "r.html", force=True)
    assert gboh.load_army("r.html").nation.id == "greek"


@on_posix
@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("n", 2), ("", 2)])
def test_at_a_terminal_he_is_asked(answer, status):
    write("notes.txt", "My notes")
    player, program = os.openpty()
    command = [sys.executable, "-m", "gboh", "export", "army.toml", "-o", "notes.txt"]
    child = subprocess.Popen(command, stdin=program, stdout=program, stderr=program)
    os.write(player, f"{answer}\n".encode())
    assert child.wait(60) == status
    assert b"Replace it? [y/N]" in os.read(player, 10_000)
    assert (read("notes.txt") == "My notes") is bool(status)
    os.close(player), os.close(program)


def test_an_event_keeps_a_sheet_that_the_organiser_has_written_on(run, cup):
    edit(cup, "</body>", "<p>Ann has paid.</p></body>")
    refused(run, "event sheets cup", "changed since gboh wrote it")
    assert "out of date" in run("event unpair cup").err
    assert "Ann has paid." in read(cup)
    refused(run, "event pair cup --sheets", "changed since gboh wrote it")
    run("event pair cup --sheets --force")
    run("event unpair cup")
    assert not cup.exists()
