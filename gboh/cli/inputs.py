"""Reading the armies and the lists that a command names, with the warnings that they call for."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from gboh.armies import owning
from gboh.armies.opening import Opened, need_its_rules
from gboh.armies.setup import Setup
from gboh.cli import terminal
from gboh.cli.options import clock, print_json
from gboh.cli.wording import explained, warn_of
from gboh.disk.workspace import ArmyEditor, Workspace
from gboh.documents import toml_text
from gboh.engine.check import Verdict, check
from gboh.errors import GbohError, InputError, Note
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.words import listed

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
def editing(file: Path, workspace: Workspace) -> Iterator[ArmyEditor]:
    """Lock an army file for a change. First warn of changed prices, since saving records today's."""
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
    """A line on the counters that the collection lacks for an army, or no line if it has them all."""
    if not (short := owning.lacks_of(army, setup)):
        return []
    return [f"You cannot field this army. You lack {listed(map(str, short))}. {owning.what_helps(army, setup)}".strip()]


def all_nations(workspace: Workspace) -> list[Nation]:
    nations, warnings = workspace.setup.nations()
    warn_of(warnings)
    taken = Note("another list already has this id, so this file is ignored.", "Rename the file.")
    warn_of(taken.at(path) for path in workspace.lists.passed_over)
    warn_of(workspace.setup.typos(nations))
    return nations


def named_nations(names: list[str] | None, workspace: Workspace) -> list[Nation]:
    """The nations of these names, or all of them if none is named."""
    return [workspace.lists.find(name) for name in names] if names else all_nations(workspace)


def report_unusable(key: str, name: str, error: GbohError, as_json: bool) -> int:
    """Say why one file or nation of many is passed over, and return the exit status. JSON names it under `key`."""
    message = explained(error if isinstance(error, InputError) else error.at(name))
    terminal.warn(message)
    if as_json:
        print_json({key: name, "error": message})
    return 2
