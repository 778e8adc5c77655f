"""The files that -o names."""

from collections.abc import Collection, Sequence
from pathlib import Path

from gboh.disk.access import Disk, Kind, Output
from gboh.engine.check import Verdict
from gboh.files.army_text import army_text
from gboh.render import terminal
from gboh.render.document import Document
from gboh.render.forms import DOCUMENT_FORMS, document_as, form_of
from gboh.roster.export import ROSTER_FORMS, roster_as
from gboh.roster.model import roster

ARMY_FORMS = (".toml", *ROSTER_FORMS)


def army_outputs(verdict: Verdict, paths: Sequence[Path]) -> list[Output]:
    sheet = roster(verdict)
    return [
        Output(path, army_text(verdict.army, verdict.terms.rules, path.parent).encode(), Kind.WORK)
        if form == ".toml"
        else Output(path, roster_as(sheet, form), Kind.REPORT)
        for path, form in [(path, form_of(path, ARMY_FORMS)) for path in paths]
    ]


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def deliver(document: Document, paths: Sequence[Path], disk: Disk, quietly: bool = False) -> None:
    """To the files if any are named, and else to the screen."""
    disk.write([Output(path, document_as(document, form_of(path, DOCUMENT_FORMS)), Kind.REPORT) for path in paths])
    if not quietly:
        say_written(paths)
    if not paths:
        terminal.show(document)
