"""Sending what a command has made to the screen, or to the files that -o names."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path

import typer

from gboh.cli import terminal
from gboh.cli.options import print_json
from gboh.cli.wording import warn_of
from gboh.disk.access import Consent, Disk, Output
from gboh.documents.codes import too_long
from gboh.sheets.render.formats import SHEET_FORMATS, format_of, sheet_as
from gboh.sheets.render.sheet import Paper, Sheet


def deliver(
    sheet: Sheet, disk: Disk, paths: Sequence[Path] | None, paper: Paper, force: bool, json: object | None = None
) -> None:
    """Write a sheet to the files if any are named, and else show it. If there is `json`, the screen gets only that."""
    files = [Output(path, sheet_as(sheet, format_of(path, SHEET_FORMATS), paper)) for path in paths or []]
    disk.write(files, consent(force))
    if json is not None:
        print_json(json)
    elif paths:
        say_written(paths)
    else:
        terminal.show(sheet)


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def print_code(code: str) -> None:
    """Print a code alone, so that a script can take it."""
    print(code)
    warn_of(filter(None, [too_long(code, "code", "To write a file instead, add -o FILE.")]))


def consent(force: bool) -> Consent:
    """A function that says whether a file may be replaced: yes with --force, and else it asks at a terminal."""

    def agrees(problem: str) -> bool:
        if force or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
            return force
        terminal.warn(problem)
        return typer.confirm("Replace it?", err=True)

    return agrees
