"""Output that is closed, full or piped, and the Tab key."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import on_posix, write_army

pytestmark = pytest.mark.usefixtures("drill")
GBOH = [sys.executable, "-m", "gboh"]


@pytest.mark.parametrize(
    ("command", "status"),
    [("check army.toml --json", 0), ("check army.toml", 0), ("check short.toml", 1), ("--help", 0), ("nations", 0)],
)
def test_a_closed_pipe_leaves_the_exit_status_true(command, status):
    write_army("short.toml", leaders=[])
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*GBOH, *command.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@on_posix
@pytest.mark.parametrize(("command", "closed"), [("check army.toml", 1), ("buy army.toml", 0), ("nations", 2)])
def test_a_closed_stream_is_no_error(command, closed):
    done = subprocess.run([*GBOH, *command.split()], capture_output=True, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a disk that is always full.")
@pytest.mark.parametrize("command", ["check army.toml --json", "show persian"])
def test_a_full_disk_gets_a_message(command):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*GBOH, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "The output could not be written: no space left on device.\n")


def test_piped_output_keeps_every_letter(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows
    write_army(player="Łukasz")
    assert "Łukasz" in subprocess.run([*GBOH, "check", "army.toml"], capture_output=True).stdout.decode("utf-8")


def test_completion_leaves_powershells_policy_alone(run, monkeypatch):
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("powershell", "powershell.exe"))
    monkeypatch.setattr("subprocess.run", lambda *_, **__: pytest.fail("It ran PowerShell."))
    assert "--show-completion" in run("--install-completion", code=2).err
    assert "Register-ArgumentCompleter" in run("--show-completion").out
