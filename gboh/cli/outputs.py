"""Writing the files that -o names. Nothing is written unless every one of them can be made."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from gboh.engine.check import Verdict
from gboh.files.army_text import army_text
from gboh.files.text import refuse_to_replace, write_bytes
from gboh.render import terminal
from gboh.render.document import Document
from gboh.render.forms import DOCUMENT_FORMS, document_as, form_of
from gboh.roster.export import ROSTER_FORMS, roster_as
from gboh.roster.model import roster

ARMY_FORMS = (".toml", *ROSTER_FORMS)


def army_files(verdict: Verdict, paths: Sequence[Path], force: bool) -> dict[Path, bytes]:
    files, sheet = {}, roster(verdict)
    for path, form in [(path, form_of(path, ARMY_FORMS)) for path in paths]:
        if form == ".toml":
            files[path] = army_text(verdict.army, verdict.terms.rules, path.parent).encode()
            if not force:
                refuse_to_replace(path, files[path])
        else:
            files[path] = roster_as(sheet, form)
    return files


def write_all(files: Mapping[Path, bytes]) -> None:
    for path, data in files.items():
        write_bytes(path, data)


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def deliver(document: Document, paths: Sequence[Path] | None, quietly: bool = False) -> None:
    """To the files if any are named, and else to the screen."""
    files = {path: document_as(document, form_of(path, DOCUMENT_FORMS)) for path in paths or ()}
    write_all(files)
    if not quietly:
        say_written(files)
    if not files:
        terminal.show(document)
