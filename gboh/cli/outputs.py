"""The files that -o names."""

import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import typer

from gboh.cli import terminal
from gboh.cli.options import print_json
from gboh.cli.wording import warn_of
from gboh.disk.access import Consent, Disk, Output
from gboh.notation.codes import too_long
from gboh.render.document import Document, Paper
from gboh.render.formats import DOCUMENT_FORMATS, document_as, format_of


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def print_code(code: str) -> None:
    """Print a code alone, so that a script can take it."""
    print(code)
    warn_of(filter(None, [too_long(code, "code", "To write a file instead, add -o FILE.")]))


def consent(force: bool) -> Consent:
    """The player's leave to replace a file: his --force, or else his answer at a terminal."""

    def agrees(problem: str) -> bool:
        if force or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
            return force
        terminal.warn(problem)
        return typer.confirm("Replace it?", err=True)

    return agrees


class Delivery(NamedTuple):
    """Where a command's sheet goes: to the files if any are named, and else to the screen."""

    paths: Sequence[Path] | None
    paper: Paper
    force: bool

    def send(self, document: Document, disk: Disk, data: object | None = None) -> None:
        """If there is `data`, the screen gets that as JSON, and nothing else."""
        paths = self.paths or []
        files = [Output(path, document_as(document, format_of(path, DOCUMENT_FORMATS), self.paper)) for path in paths]
        disk.write(files, consent(self.force))
        if data is not None:
            print_json(data)
        elif paths:
            say_written(paths)
        else:
            terminal.show(document)
