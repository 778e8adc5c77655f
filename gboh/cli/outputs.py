"""The files that -o names."""

from collections.abc import Collection, Sequence
from pathlib import Path

from gboh.cli import terminal
from gboh.cli.options import print_json
from gboh.cli.wording import warn_of
from gboh.disk.access import Disk, Kind, Output
from gboh.notation.codes import too_long
from gboh.render.document import Document
from gboh.render.formats import DOCUMENT_FORMATS, document_as, format_of


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def print_code(code: str) -> None:
    """Print a code alone, so that a script can take it."""
    print(code)
    warn_of(filter(None, [too_long(code, "code", "To write a file instead, add -o FILE.")]))


def deliver(document: Document, paths: Sequence[Path], disk: Disk, quietly: bool = False) -> None:
    """Write a document to the files if any are named, and else show it on the screen."""
    disk.write([Output(path, document_as(document, format_of(path, DOCUMENT_FORMATS)), Kind.REPORT) for path in paths])
    if not quietly:
        say_written(paths)
    if not paths:
        terminal.show(document)


def deliver_or_json(document: Document, paths: Sequence[Path] | None, disk: Disk, data: object | None) -> None:
    """Deliver a document. If there is `data`, the screen gets that as JSON, and nothing else."""
    if paths or data is None:
        deliver(document, paths or [], disk, quietly=data is not None)
    if data is not None:
        print_json(data)
