"""Writes docs/commands.md from the real --help of every command."""

import os
from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from gboh.cli import application

PAGE = Path(__file__).resolve().parents[2] / "docs" / "commands.md"


def paths(command, path=()):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from paths(below, (*path, name))


def reference():
    app = application()
    parts = ["# Commands\n\n`make docs` writes this page from each command's `--help`.\n"]
    for path in paths(get_command(app)):
        text = CliRunner().invoke(app, [*path, "--help"], prog_name="gboh", terminal_width=100).output
        text = "\n".join(line.rstrip() for line in text.splitlines())
        parts.append(f"## {' '.join(('gboh', *path))}\n\n```text\n{text.rstrip()}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    os.environ["COLUMNS"] = "80"
    PAGE.write_text(reference(), encoding="utf-8")
