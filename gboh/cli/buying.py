"""The commands that buy an army step by step."""

from typing import Annotated

import typer

from gboh.armies import building, buying
from gboh.armies.choices import choices
from gboh.armies.setup import Setup
from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import editing, load, warn_of_doubt
from gboh.cli.outputs import consent
from gboh.cli.prompt.choices import choice_blocks, totals
from gboh.cli.prompt.purchases import NOT_BOUGHT, bought, removed
from gboh.cli.wording import explained, typed, warn_of
from gboh.disk.workspace import Workspace, army_output
from gboh.engine.check import check
from gboh.engine.names import counted_names, find_counter
from gboh.engine.repair import Repair
from gboh.errors import ImpossibleError, InputError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.findings import Code
from gboh.search.clock import DEFAULT_SECONDS
from gboh.sheets.columns import key, used_in
from gboh.sheets.render.formats import format_of
from gboh.sheets.render.sheet import Text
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
    file: shared.ArmyFileArgument,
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
    workspace.disk.write([army_output(verdict.army, verdict.terms.rules, file)], consent(force))
    command = typed("buy", file)
    size = f", {verdict.terms.size:,} points" if verdict.terms.size else ""
    terminal.say(f"Started {file}: {army.nation.name}{size}.\n'{command}' guides you through the purchases.")


def buy(
    file: shared.ArmyFileArgument,
    counters: CountersArgument = None,
    elite: Annotated[
        Elite | None,
        typer.Option(case_sensitive=False, help="Elite Initiative for the one leader named, new or not."),
    ] = None,
    any_order: AnyOrderOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
) -> None:
    """Buy counters. Without any, choose them at a prompt."""
    workspace, wanted = Workspace(rules, collection), counted_names(counters or [])
    if elite and len(wanted) != 1:
        raise InputError("--elite needs the name of one leader, as in 'gboh buy army.toml alexander --elite partial'.")
    with editing(file, workspace) as editor:
        before = after = editor.army
        warn_of(editor.setup.typos([before.nation]))
        warn_of_doubt(before.nation, editor.setup)
        try:
            for count, name in wanted:
                if not elite or (id_ := find_counter(name, after.nation)) not in after.leaders:
                    after = bought(after, count, name, editor.setup, any_order)
                after = buying.set_elite(after, id_, elite, editor.setup) if elite else after
        except buying.RefusedError as error:
            instead = error.instead(shared.clock())
            allowed = listed([*instead.buy, *(f"{id_} (a dead end)" for id_ in instead.dead_ends)])
            text = f"{explained(error)}\nAllowed at that point: {allowed}.\n{NOT_BOUGHT}"
            raise ImpossibleError(text) from None
        editor.save(after)
    if wanted:
        _print_change(before, editor.army, editor.setup)
    else:
        from gboh.cli.prompt.dialogue import Dialogue

        Dialogue(editor, any_order).run()


def remove(
    file: shared.ArmyFileArgument,
    counters: Annotated[list[str], typer.Argument(metavar="COUNTER", help="Counters or leaders in the army.")],
    rules: shared.RulesOption = None,
) -> None:
    """Take counters out of an army, the latest bought first."""
    workspace = Workspace(rules)
    with editing(file, workspace) as editor:
        before = after = editor.army
        for count, name in counted_names(counters):
            after = removed(after, count, name, editor.setup)
        editor.save(after)
    _print_change(before, editor.army, editor.setup)


def undo(file: shared.ArmyFileArgument, rules: shared.RulesOption = None) -> None:
    """Take back the last buy, remove, complete or fix."""
    workspace = Workspace(rules)
    with editing(file, workspace) as editor:
        before = editor.army
        editor.undo()
    _print_change(before, editor.army, editor.setup)


def next_(
    file: shared.ArmyArgument,
    any_order: AnyOrderOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Show what may be bought next, and which choices are dead ends."""
    workspace, clock = Workspace(rules, collection), shared.clock(seconds)
    army, setup = load(file, workspace)
    warn_of_doubt(army.nation, setup)
    verdict = check(army, setup.rules, clock)
    views = [choices(army, verdict, category, setup, clock, any_order) for category in Category]
    if as_json:
        shared.print_json({view.category: view.outlook.to_json() for view in views})
        return
    blocks = [block for view in views for block in choice_blocks(view)]
    terminal.show_blocks([*blocks, *key(used_in(blocks, army.nation)), Text(""), *totals(verdict, setup)])


def _print_change(before: Army, after: Army, setup: Setup) -> None:
    verdict = check(after, setup.rules, shared.clock())
    terminal.show_blocks([*map(Text, Repair(before, after).steps(done=True)), *totals(verdict, setup)])
