"""What the commands of an event share: their arguments, and saving a change with all that follows from it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import terminal
from gboh.cli.wording import IN_AN_EVENT, warn_of
from gboh.event import hands
from gboh.event.folder import Folder
from gboh.event.records import Change, Records
from gboh.event.sheets import outdated_by, outdated_sheets, renewed_sheets
from gboh.remedies import Note
from gboh.render.document import Document
from gboh.render.formats import document_as
from gboh.words import counted

DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player.")]
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="Another player.")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take that back.")]
OUTDATED = Note("this file is out of date, but may have your own notes on it.", "Delete it when you can spare it.")


def change(path: Path, make: Callable[[Records], Change], quietly: bool = False) -> tuple[Records, Records]:
    """Make one change to the event, bring its folder up to date, and say what it did. Gives it before and after."""
    folder = Folder(path)
    with folder.held() as before:
        made, names = make(before), set(folder.names())
        after = before.after(made)
        sheets = as_html(renewed_sheets(before, after, names))
        is_dealt = (after.event.hands, after.event.passes_left) != (before.event.hands, before.event.passes_left)
        was, now = (hands.rules_files(one) if is_dealt else {} for one in (before, after))
        new = sheets | {name: text for name, text in now.items() if name not in names or text != was.get(name)}
        gone = (names & outdated_by(before, after) | {*outdated_sheets(made.event, names)}) - {*now, *new}
        his = {name for name in names & {*gone, *new} if not folder.is_own(name, (was.get(name), now.get(name)))}
        sheets, gone = {name: sheet for name, sheet in sheets.items() if name not in his}, gone - his
        folder.save(made.event, {**made.files, **{name: new[name] for name in new.keys() - his}}, lambda _: True)
        folder.remove(gone)
    if not quietly:
        terminal.say(made.said)
    if sheets:
        terminal.say(f"Wrote {counted(len(sheets), 'match sheet')} again.")
    elif any(name.endswith(".html") for name in gone):
        terminal.say("The match sheets of games that are no longer paired are removed.")
    warn_of(OUTDATED.at(path / name) for name in sorted(his))
    warn_of(made.warnings, wording=IN_AN_EVENT)
    return before, after


def as_html(sheets: Mapping[str, Document]) -> dict[str, str]:
    return {name: document_as(sheet, ".html").decode() for name, sheet in sheets.items()}
