"""The commands that buy an army step by step."""

from collections import Counter as Tally
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.armies import empty_army
from gboh.cli.choices import choice_blocks, progress
from gboh.cli.options import Setting
from gboh.cli.outputs import army_outputs
from gboh.engine import steps
from gboh.engine.check import check
from gboh.engine.lookahead import outlook
from gboh.engine.repair import Repair
from gboh.errors import ImpossibleError, InputError
from gboh.files.army_file import load_army
from gboh.render import terminal
from gboh.render.document import Block, Text
from gboh.render.formats import format_of
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.findings import Code
from gboh.rules.terms import terms_of
from gboh.words import listed, matches

if TYPE_CHECKING:
    from gboh.files.army_editor import ArmyEditor

CountersArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="COUNTER", help="Counters or leaders, each with a count if you like: 2 companion."),
]
AnyOrderOption = Annotated[
    bool, typer.Option("--any-order", help="Pick freely, and let gboh find the order of purchase.")
]


def open_army(file: Path, setting: Setting) -> "ArmyEditor":
    """Saving records today's prices, so this is the last chance to say what has changed."""
    from gboh.files.army_editor import ArmyEditor

    editor = ArmyEditor(file, setting.catalog, setting.rules)
    shared.warn_of_changes(file, editor.army, setting.rules)
    return editor


def new(
    nation: shared.NationArgument,
    file: shared.ArmyArgument,
    name: shared.NameOption = "",
    player: shared.PlayerOption = "",
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    force: shared.ForceOption = False,
) -> None:
    """Start an empty army file."""
    setting = Setting(rules)
    format_of(file, [".toml"])
    verdict = check(empty_army(setting.catalog.find(nation), name, player, doctrine), setting.rules)
    for finding in verdict.errors:
        if finding.code is Code.NATION_NOT_ALLOWED:
            raise ImpossibleError(finding.message)
    setting.disk.write(army_outputs(verdict, [file]), force)
    terminal.say(f"Started {file}: {verdict.army.nation.name}. 'gboh buy {file}' guides you through the purchases.")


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
    setting = Setting(rules, collection)
    wanted = steps.counted_names(counters or [])
    if elite and len(wanted) != 1:
        raise InputError("--elite needs the name of one leader, as in 'gboh buy army.toml alexander --elite partial'.")
    with setting.disk.holding(file):
        editor = open_army(file, setting)
        before = editor.army
        setting.warn_of_typos([before.nation])
        editor.save(_bought(before, wanted, elite, any_order, setting))
    if wanted:
        _tell(before, editor.army, setting)
    else:
        from gboh.cli.dialogue import Dialogue

        Dialogue(editor, setting, any_order).run()


def _bought(army: Army, wanted: list[tuple[int, str]], elite: Elite | None, any_order: bool, setting: Setting) -> Army:
    terms, owned = terms_of(army, setting.rules), setting.owned(army.nation)
    for count, name in wanted:
        id_ = steps.find_counter(name, army.nation)
        try:
            for _ in range(0 if elite and id_ in army.leaders else count):
                army = steps.buy(army, terms, id_, owned, any_order)
        except ImpossibleError as error:
            view = outlook(army, terms, army.nation.categories[id_], owned, shared.clock(), any_order)
            allowed = listed([*view.buy, *(f"{id_} (a dead end)" for id_ in view.dead_ends)])
            raise ImpossibleError(f"{error}\nAllowed at that point: {allowed}.\nNothing was bought.") from None
        if elite:
            army = steps.with_elite(army, terms, id_, elite)
    return army


def remove(
    file: shared.ArmyArgument,
    counters: Annotated[list[str], typer.Argument(metavar="COUNTER", help="Counters or leaders in the army.")],
    rules: shared.RulesOption = None,
) -> None:
    """Take counters out of an army, the latest bought first."""
    setting = Setting(rules)
    with setting.disk.holding(file):
        editor = open_army(file, setting)
        before = editor.army
        editor.save(_without(before, steps.counted_names(counters)))
    _tell(before, editor.army, setting)


def _without(army: Army, unwanted: list[tuple[int, str]]) -> Army:
    for count, name in unwanted:
        strays = matches(name, steps.names_of(army.nation, set(army.all_ids) - set(army.nation.pieces)))
        known = matches(name, steps.names_of(army.nation))
        id_ = (
            strays[0]
            if len(strays) == 1 and not set(known) & set(army.all_ids)
            else steps.find_counter(name, army.nation, army.all_ids)
        )
        if count > (held := Tally(army.all_ids)[id_]):
            raise ImpossibleError(f"The army has {held} × {army.nation.name_of(id_)}, so nothing was removed.")
        for _ in range(count):
            army = steps.remove(army, id_)
    return army


def undo(file: shared.ArmyArgument, rules: shared.RulesOption = None) -> None:
    """Take back the last buy, remove, complete or fix."""
    setting = Setting(rules)
    with setting.disk.holding(file):
        editor = open_army(file, setting)
        before = editor.army
        editor.undo()
    _tell(before, editor.army, setting)


def next_(
    file: shared.ArmyArgument,
    any_order: AnyOrderOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Show what may be bought next, and which choices are dead ends."""
    setting, clock = Setting(rules, collection), shared.clock(seconds)
    army = load_army(file, setting.catalog)
    shared.warn_of_changes(file, army, setting.rules)
    setting.warn_of_typos([army.nation])
    terms, owned = terms_of(army, setting.rules), setting.owned(army.nation)
    views = {c: outlook(army, terms, c, owned, clock, any_order) for c in Category}
    if as_json:
        shared.print_json({category: view.to_json() for category, view in views.items()})
        return
    verdict = check(army, setting.rules, clock)
    blocks: list[Block] = [
        block for category, view in views.items() for block in choice_blocks(verdict, category, view, owned)
    ]
    terminal.show_blocks([*blocks, Text(""), *map(Text, progress(verdict))])


def _tell(before: Army, after: Army, setting: Setting) -> None:
    verdict = check(after, setting.rules, shared.clock())
    terminal.say("\n".join([*Repair(before, after).steps(done=True), *progress(verdict)]))
