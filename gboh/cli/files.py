"""The files that a command reads, with their warnings, and those that -o names."""

import contextlib
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import typer

from gboh.armies import owning
from gboh.armies.opening import Opened, need_its_rules
from gboh.armies.setup import Setup
from gboh.cli import terminal
from gboh.cli.options import clock, print_json
from gboh.cli.wording import explained, warn_of
from gboh.disk.access import Consent, Disk, Output
from gboh.disk.workspace import Workspace
from gboh.documents import toml_text
from gboh.documents.codes import too_long
from gboh.engine.check import Verdict, check
from gboh.errors import GbohError, InputError, Note
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.sheets.render.formats import SHEET_FORMATS, format_of, sheet_as
from gboh.sheets.render.sheet import Paper, Sheet
from gboh.words import listed

if TYPE_CHECKING:
    from gboh.disk.workspace import ArmyEditor

MOST_IDS = 20  # in a warning


def load(file: Path, workspace: Workspace, for_a_sheet: bool = False) -> Opened:
    opened = workspace.army(file)
    if for_a_sheet:
        need_its_rules(opened.army, file)
    warn_of(opened.notes, file)
    warn_of(opened.setup.typos([opened.army.nation]))
    return opened


def judge(file: Path, workspace: Workspace) -> Verdict:
    army, setup = load(file, workspace, for_a_sheet=True)
    return check(army, setup.rules, clock())


@contextlib.contextmanager
def editing(file: Path, workspace: Workspace) -> Iterator["ArmyEditor"]:
    """Hold an army file for a change. It first says what has changed, since saving records today's prices."""
    from gboh.disk.workspace import ArmyEditor

    with workspace.disk.holding(file):
        editor = ArmyEditor(file, workspace)
        warn_of(editor.opened.notes, file)
        yield editor


def warn_of_doubt(nation: Nation, setup: Setup, army: Army | None = None) -> None:
    """Say if a collection leaves out counters of a list, or of one army, and how to settle that."""
    if doubt := owning.doubt(nation, setup, army.all_ids if army else None):
        ids = [one.id for one in owning.uncounted(nation, setup) if army is None or one.id in army.all_ids]
        which = listed(ids) if len(ids) <= MOST_IDS else f"'gboh show {nation.reference}' has their ids"
        remedy = [
            f"Do you own {one.subject}? "
            f"Under [{'boxes' if one.is_box else 'nations'}], write {toml_text.key(one.key)} = true or false."
            for one in owning.questions(nation, setup)
        ]
        counting = f"Or give each a count under [owned]: {which}. Until then you are taken to own them."
        warn_of([Note(doubt, (*remedy, counting), setup.collection_name)])


def lacking(army: Army, setup: Setup) -> list[str]:
    """A sentence on what the collection lacks for an army, if it lacks anything."""
    if not (short := owning.lacks_of(army, setup)):
        return []
    return [f"You cannot field this army. You lack {listed(map(str, short))}. {owning.what_helps(army, setup)}".strip()]


def all_nations(workspace: Workspace) -> list[Nation]:
    nations, warnings = workspace.setup.nations()
    warn_of(warnings)
    taken = Note("another list already has this id, so it is passed over.", "Rename the file.")
    warn_of(taken.at(path) for path in workspace.lists.passed_over)
    warn_of(workspace.setup.typos(nations))
    return nations


def named_nations(names: list[str] | None, workspace: Workspace) -> list[Nation]:
    """The nations of these names, or all of them if none is named."""
    return [workspace.lists.find(name) for name in names] if names else all_nations(workspace)


def say_written(paths: Collection[Path]) -> None:
    if paths:
        terminal.say(f"Wrote {', '.join(map(str, paths))}")


def report_unusable(key: str, name: str, error: GbohError, as_json: bool) -> int:
    """Say why one file or nation of many is passed over, and return the exit status. JSON names it under `key`."""
    message = explained(error if isinstance(error, InputError) else error.at(name))
    terminal.warn(message)
    if as_json:
        print_json({key: name, "error": message})
    return 2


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

    def send(self, sheet: Sheet, disk: Disk, data: object | None = None) -> None:
        """If there is `data`, the screen gets that as JSON, and nothing else."""
        paths = self.paths or []
        files = [Output(path, sheet_as(sheet, format_of(path, SHEET_FORMATS), self.paper)) for path in paths]
        disk.write(files, consent(self.force))
        if data is not None:
            print_json(data)
        elif paths:
            say_written(paths)
        else:
            terminal.show(sheet)
