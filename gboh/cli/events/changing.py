"""What the commands of an event share: their arguments, and saving a change with all that follows from it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from gboh.cli import terminal
from gboh.cli.files import consent
from gboh.cli.wording import IN_AN_EVENT, warn_of
from gboh.errors import Note
from gboh.event import hands
from gboh.event.folder import Folder
from gboh.event.outdated import has_other_hands, revalued_byes
from gboh.event.records import EventChange, Records
from gboh.event.sheets import outdated_by, outdated_sheets, renewed_sheets
from gboh.sheets.render.formats import sheet_as
from gboh.sheets.render.sheet import Sheet
from gboh.words import counted

DirArgument = Annotated[Path, typer.Argument(metavar="DIR", help="The event's folder.")]
NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="A player.")]
OtherArgument = Annotated[str, typer.Argument(metavar="OTHER", help="Another player.")]
UndoOption = Annotated[bool, typer.Option("--undo", help="Take that back.")]
OUTDATED = Note("this file is out of date, but may have your own notes on it.", "Delete it when you can spare it.")


class Upkeep(NamedTuple):
    """What a change means for the sheets and the players' rules files, by their names in the folder."""

    to_write: dict[str, str]
    to_remove: set[str]
    to_leave: set[str]  # They are out of date too, but are not as gboh wrote them.


def change(path: Path, make: Callable[[Records], EventChange], quietly: bool = False) -> tuple[Records, Records]:
    """Make one change to the event, bring its folder up to date, and say what it did. Gives it before and after."""
    folder = Folder(path)
    with folder.held() as before:
        made = make(before)
        after = before.after(made)
        upkeep = _upkeep(folder, before, after)
        folder.save(made.event, {**made.files, **upkeep.to_write}, consent(force=True))
        folder.remove(upkeep.to_remove)
    if not quietly:
        terminal.say(made.said)
    if sheets := [name for name in upkeep.to_write if name.endswith(".html")]:
        terminal.say(f"Wrote {counted(len(sheets), 'match sheet')} again.")
    elif any(name.endswith(".html") for name in upkeep.to_remove):
        terminal.say("The match sheets of games that are no longer paired are removed.")
    warn_of(OUTDATED.at(path / name) for name in sorted(upkeep.to_leave))
    warn_of([*made.warnings, *revalued_byes(before.event, after.event)], wording=IN_AN_EVENT)
    return before, after


def _upkeep(folder: Folder, before: Records, after: Records) -> Upkeep:
    names = set(folder.names())
    is_dealt = has_other_hands(before.event, after.event)
    old_rules, new_rules = (hands.rules_files(records) if is_dealt else {} for records in (before, after))
    fresh = as_html(renewed_sheets(before, after, names))
    fresh |= {name: text for name, text in new_rules.items() if name not in names or text != old_rules.get(name)}
    stale = (names & outdated_by(before, after) | {*outdated_sheets(after.event, names)}) - {*new_rules, *fresh}
    touched = names & {*stale, *fresh}
    edited = {name for name in touched if not folder.is_own(name, (old_rules.get(name), new_rules.get(name)))}
    return Upkeep({name: text for name, text in fresh.items() if name not in edited}, stale - edited, edited)


def as_html(sheets: Mapping[str, Sheet]) -> dict[str, str]:
    return {name: sheet_as(sheet, ".html").decode() for name, sheet in sheets.items()}
