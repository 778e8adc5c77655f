"""The commands that buy an army step by step."""

from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.army_outputs import army_outputs
from gboh.cli.choices import choice_blocks, progress
from gboh.cli.inputs import editing, load
from gboh.cli.wording import explained, typed, warn_of
from gboh.core import building, buying
from gboh.core.choices import choices
from gboh.core.setup import Setup
from gboh.disk.workspace import Workspace
from gboh.engine.check import check
from gboh.engine.names import counted_names
from gboh.engine.repair import Repair
from gboh.errors import ImpossibleError, InputError
from gboh.render.document import Text
from gboh.render.formats import format_of
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.findings import Code
from gboh.words import listed

CountersArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="COUNTER", help="Counters or leaders, each with a count if you like: 2 companion."),
]
AnyOrderOption = Annotated[
    bool, typer.Option("--any-order", help="Pick freely, and let gboh find the order of purchase.")
]


def new(
    nation: shared.NationArgument,
    file: shared.ArmyArgument,
    name: shared.NameOption = "",
    player: shared.PlayerOption = "",
    points: shared.PointsOption = None,
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    force: shared.ForceOption = False,
) -> None:
    """Start an empty army file."""
    workspace = Workspace(rules)
    format_of(file, [".toml"])
    army = building.empty_army(workspace.lists.find(nation), name, player, doctrine, points)
    verdict = building.start(army, workspace.setup, shared.clock())
    warn_of(finding.note for finding in verdict.findings if finding.code is Code.SIZE_FIXED)
    workspace.disk.write(army_outputs(verdict, [file]), force)
    command = typed("buy", file, *(["--rules", "saved"] if rules else []))
    size = f", {verdict.terms.size:,} points" if verdict.terms.size else ""
    terminal.say(f"Started {file}: {army.nation.name}{size}. '{command}' guides you through the purchases.")


def buy(
    file: shared.ArmyArgument,
    counters: CountersArgument = None,
    elite: Annotated[
        Elite | None,
        typer.Option(case_sensitive=False, help="Elite Initiative for the one leader named, new or not."),
    ] = None,
    any_order: AnyOrderOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
) -> None:
    """Buy counters. Without any, choose them in a dialogue."""
    workspace, wanted = Workspace(rules, collection), counted_names(counters or [])
    if elite and len(wanted) != 1:
        raise InputError("--elite needs the name of one leader, as in 'gboh buy army.toml alexander --elite partial'.")
    with editing(file, workspace) as editor:
        before = editor.army
        warn_of(editor.setup.typos([before.nation]))
        try:
            editor.save(buying.buy(before, wanted, editor.setup, shared.clock(), elite, any_order))
        except buying.RefusedError as error:
            allowed = listed([*error.instead.buy, *(f"{id_} (a dead end)" for id_ in error.instead.dead_ends)])
            text = f"{explained(error)}\nAllowed at that point: {allowed}.\nNothing was bought."
            raise ImpossibleError(text) from None
    if wanted:
        _tell(before, editor.army, editor.setup)
    else:
        from gboh.cli.dialogue import Dialogue

        Dialogue(editor, editor.setup, any_order).run()


def remove(
    file: shared.ArmyArgument,
    counters: Annotated[list[str], typer.Argument(metavar="COUNTER", help="Counters or leaders in the army.")],
    rules: shared.RulesOption = None,
) -> None:
    """Take counters out of an army, the latest bought first."""
    workspace = Workspace(rules)
    with editing(file, workspace) as editor:
        before = editor.army
        editor.save(buying.remove(before, counted_names(counters)))
    _tell(before, editor.army, editor.setup)


def undo(file: shared.ArmyArgument, rules: shared.RulesOption = None) -> None:
    """Take back the last buy, remove, complete or fix."""
    workspace = Workspace(rules)
    with editing(file, workspace) as editor:
        before = editor.army
        editor.undo()
    _tell(before, editor.army, editor.setup)


def next_(
    file: shared.ArmyArgument,
    any_order: AnyOrderOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Show what may be bought next, and which choices are dead ends."""
    workspace, clock = Workspace(rules, collection), shared.clock(seconds)
    army, setup = load(file, workspace)
    verdict = check(army, setup.rules, clock)
    views = [choices(army, verdict, category, setup, clock, any_order) for category in Category]
    if as_json:
        shared.print_json({view.category: view.outlook.to_json() for view in views})
        return
    blocks = [block for view in views for block in choice_blocks(view)]
    terminal.show_blocks([*blocks, Text(""), *map(Text, progress(verdict))])


def _tell(before: Army, after: Army, setup: Setup) -> None:
    verdict = check(after, setup.rules, shared.clock())
    terminal.say("\n".join([*Repair(before, after).steps(done=True), *progress(verdict)]))
