"""The commands that buy an army step by step, and the dialogue that does."""

from typing import TYPE_CHECKING, Annotated

import typer

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import editing, lacking, load, warn_of_doubt
from gboh.cli.outputs import consent
from gboh.cli.wording import explained, typed, warn_of
from gboh.core import building, buying
from gboh.core.building import Request
from gboh.core.choices import Choices, choices
from gboh.core.setup import Setup
from gboh.disk.workspace import Workspace, army_output
from gboh.engine.check import Status, Verdict, check
from gboh.engine.names import counted_names, find_counter
from gboh.engine.repair import Repair
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.render.document import Block, Cell, Heading, Table, Text
from gboh.render.formats import format_of
from gboh.reports.columns import LEADER_RATINGS, RATINGS, ROLE, cells, filled, headings
from gboh.reports.provenance import ESTIMATED, judged_by
from gboh.reports.roster import running_rout
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite, count_estimated
from gboh.rules.findings import Code
from gboh.search.clock import DEFAULT_SECONDS
from gboh.words import has_control_keys, listed, split_count

if TYPE_CHECKING:
    from gboh.disk.army_editor import ArmyEditor

CountersArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="COUNTER", help="Counters or leaders, each with a count if you like: 2 companion."),
]
AnyOrderOption = Annotated[
    bool, typer.Option("--any-order", help="Pick freely, and let gboh find the order of purchase.")
]
NOT_BOUGHT = "Nothing was bought."
KEYS = "Number or name; u undo, f finish for me, q quit; i, m, l change category."
_CATEGORIES = {word: category for category in Category for word in (category.value, category[0])}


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
    workspace.disk.write([army_output(verdict.army, verdict.terms.rules, file)], consent(force))
    command = typed("buy", file)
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
        before = after = editor.army
        warn_of(editor.setup.typos([before.nation]))
        warn_of_doubt(before.nation, editor.setup)
        try:
            for count, name in wanted:
                id_ = find_counter(name, after.nation)
                after = buying.buy(after, id_, editor.setup, 0 if elite and id_ in after.leaders else count, any_order)
                after = buying.set_elite(after, id_, elite, editor.setup) if elite else after
        except buying.RefusedError as error:
            instead = error.instead(shared.clock())
            allowed = listed([*instead.buy, *(f"{id_} (a dead end)" for id_ in instead.dead_ends)])
            text = f"{explained(error)}\nAllowed at that point: {allowed}.\n{NOT_BOUGHT}"
            raise ImpossibleError(text) from None
        editor.save(after)
    if wanted:
        _tell(before, editor.army, editor.setup)
    else:
        Dialogue(editor, any_order).run()


def remove(
    file: shared.ArmyArgument,
    counters: Annotated[list[str], typer.Argument(metavar="COUNTER", help="Counters or leaders in the army.")],
    rules: shared.RulesOption = None,
) -> None:
    """Take counters out of an army, the latest bought first."""
    workspace = Workspace(rules)
    with editing(file, workspace) as editor:
        before = after = editor.army
        for count, name in counted_names(counters):
            after = buying.remove(after, buying.find_held(name, count, after), count)
        editor.save(after)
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
    blocks = [block for view in views for block in _choice_blocks(view)]
    terminal.show_blocks([*blocks, Text(""), *map(Text, _progress(verdict, setup))])


def _tell(before: Army, after: Army, setup: Setup) -> None:
    verdict = check(after, setup.rules, shared.clock())
    terminal.say("\n".join([*Repair(before, after).steps(done=True), *_progress(verdict, setup)]))


class Dialogue:
    """Buying by question and answer. Every step is saved before the next question, so quitting loses nothing."""

    def __init__(self, editor: "ArmyEditor", any_order: bool) -> None:
        self._editor, self._setup, self._terms, self._any_order = editor, editor.setup, editor.opened.terms, any_order
        self._chosen: Category | None = None  # where the player has asked to be

    def run(self) -> None:
        try:
            while self._turn():
                pass
        except (KeyboardInterrupt, EOFError):
            terminal.say()
        terminal.say(f"{self._editor.path} is saved. 'gboh export {self._editor.path} -o roster.html' prints it.")

    def _turn(self) -> bool:
        """Show the choices, and ask until the player does something. Returns False when he quits."""
        army, clock = self._editor.army, shared.clock()
        verdict = check(army, self._terms.rules, clock)
        faulty = [finding.category for finding in verdict.errors if finding.category]
        category = self._chosen or next(iter(faulty), Category.LEADERS)
        view = choices(army, verdict, category, self._setup, clock, self._any_order)
        terminal.show_blocks(
            [
                *_choice_blocks(view),
                Text(""),
                *map(Text, _progress(verdict, self._setup)),
                Text(KEYS, "quiet"),
            ]
        )
        while True:
            try:
                if (answer := _answer_to("> ")) in ("q", "quit", "exit"):
                    return False
                if answer:
                    self._do(answer, [row.piece.id for row in view.offered])
                    return True
            except GbohError as error:
                terminal.say(explained(error))

    def _do(self, answer: str, offered: list[str]) -> None:
        before = self._editor.army
        if answer in _CATEGORIES:
            self._chosen = _CATEGORIES[answer]
        elif answer in ("u", "undo"):
            self._editor.undo()
            self._chosen = None
        elif answer in ("f", "finish"):
            self._editor.save(building.build(before, Request(), self._setup, shared.clock()).verdict.army)
            self._chosen = None
        else:
            self._buy(answer, offered)
        for step in Repair(before, self._editor.army).steps(done=True):
            terminal.say(step)

    def _buy(self, answer: str, offered: list[str]) -> None:
        army, (count, name) = self._editor.army, split_count(answer)
        if name.isdecimal():
            if len(name) > 4 or not 0 < int(name) <= len(offered):
                raise InputError(f"There is no choice {name}.", KEYS)
            name = offered[int(name) - 1]
        id_ = find_counter(name, army.nation, offered)
        army = buying.buy(army, id_, self._setup, count, any_order=self._any_order)
        leader = self._terms.pool.leaders.get(id_)
        if count and leader and leader.elite and self._terms.rules.elite:
            prices = ", ".join(f"{level} {leader.price(level)}" for level in Elite)
            typed = _answer_to(f"Elite Initiative ({prices})? [none] ")
            if (level := next((one for one in Elite if one.startswith(typed)), None)) is None:
                raise InputError(f"Elite Initiative is {listed(Elite, 'or')}.", NOT_BOUGHT)
            army = buying.set_elite(army, id_, level, self._setup)
        self._editor.save(army)
        category = army.nation.categories[id_]
        still_open = any(finding.category is category for finding in check(army, self._terms.rules).errors)
        self._chosen = category if still_open else None


def _answer_to(question: str) -> str:
    if has_control_keys(answer := input(question)):
        raise InputError("The arrow keys do not work here.", (NOT_BOUGHT, "Type a row's number or a name."))
    return answer.strip().casefold()


def _progress(verdict: Verdict, setup: Setup) -> list[str]:
    left = [
        f"{category.label} {abs(gap := band.limit - verdict.spent[category]):,}{' over' if gap < 0 else ''}"
        for category, band in verdict.terms.bands.items()
    ]
    lines = [f"Points left: {', '.join(left)}.", " ".join(running_rout(verdict)), *lacking(verdict.army, setup)]
    if verdict.status is Status.ILLEGAL:
        return [*lines, "No further purchases can make this army legal. 'gboh check' says what to change."]
    return [*lines, f"The army is legal. {judged_by(verdict.terms)}"] if verdict.legal else lines


def _choice_blocks(choices: Choices) -> list[Block]:
    verdict, category, view, offered = choices.verdict, choices.category, choices.outlook, choices.offered
    terms = verdict.terms
    state = "finished" if view.finished else choices.due
    blocks: list[Block] = [
        Heading(f"{category.label}, {verdict.spent[category]:,} of {terms.bands[category].limit:,} spent, {state}")
    ]
    if view.lacks is None:
        blocks.append(Text("No legal finish is left from here. Undo, or remove a counter.", "bad"))
    elif view.elite:
        blocks.append(Text(f"To be legal the staff still lacks, for instance, {view.lacks_in_words(terms)}."))
    elif view.lacks and not view.in_order:
        lacks = view.lacks_in_words(terms)
        blocks.append(
            Text(f"The counters are taken in any order. To be legal the army still lacks, for instance, {lacks}.")
        )
    elif view.finished and offered:
        blocks.append(Text("You may stop here, or buy on within the tolerance."))
    if not offered:
        return blocks
    of_leaders = (ROLE, *filled(LEADER_RATINGS, offered))
    what, ratings = ("Leader", of_leaders) if category is Category.LEADERS else ("Counter", RATINGS)
    rows: list[list[Cell]] = []
    for number, row in enumerate(offered, 1):
        printed = cells(ratings, row.piece)
        rows.append([number, row.name, *printed, row.piece.cost, row.stock, "dead end" if row.is_dead_end else None])
    blocks.append(Table(["#", what, *headings(ratings), "Cost", "Stock", ""], rows, (1,)))
    if view.dead_ends and view.lacks is not None:
        blocks.append(Text("A dead end is allowed, but leaves no legal way to finish.", "quiet"))
    if count_estimated(row.piece for row in offered):
        blocks.append(Text(ESTIMATED, "quiet"))
    return blocks
