"""The commands that buy and print whole armies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gboh.armies import building
from gboh.armies.building import Built, Request
from gboh.cli import options as shared
from gboh.cli import terminal, verdicts
from gboh.cli.inputs import editing, judge, lacking, warn_of_doubt
from gboh.cli.outputs import consent, say_written
from gboh.cli.wording import WORDING, warn_of
from gboh.disk.access import Output
from gboh.disk.replacing import origin
from gboh.disk.swap import real
from gboh.disk.workspace import Workspace, army_output
from gboh.engine.check import Verdict
from gboh.engine.optimise import Objective
from gboh.errors import InputError, Note, Way
from gboh.rules.army import Army
from gboh.rules.counters import Elite
from gboh.rules.formations import Officers
from gboh.search.clock import DEFAULT_SECONDS
from gboh.sheets.render.formats import format_of
from gboh.sheets.render.sheet import Paper
from gboh.sheets.roster.model import Roster, roster
from gboh.sheets.roster_files import ROSTER_FORMATS, roster_as

WithOption = Annotated[
    list[str] | None,
    typer.Option("--with", metavar='"N COUNTER"', help="Have at least so many of a counter. May be repeated."),
]
WithoutOption = Annotated[
    list[str] | None,
    typer.Option("--without", metavar="NAME", help="Leave out a counter, type, group or role. May be repeated."),
]
CommanderOption = Annotated[str | None, typer.Option("--commander", metavar="NAME", help="The Overall Commander.")]
EliteOption = Annotated[
    Elite | None,
    typer.Option("--elite", case_sensitive=False, help="The commander's Elite Initiative, if the rules allow it."),
]
GOALS = "\n\n".join(f"{goal}: {goal.about}" for goal in Objective)
MaximizeOption = Annotated[
    Objective | None,
    typer.Option("--maximize", case_sensitive=False, help=f"Find the best army by this measure.\n\n{GOALS}"),
]
RatioOption = Annotated[
    int | None,
    typer.Option("--ratio", metavar="PERCENT", help="Underspend to have this Rout Ratio, such as 45, and last longer."),
]
OfficersOption = Annotated[
    bool | None,
    typer.Option(
        "--officers/--no-officers",
        help="Give each legion and ala its own officer, or ignore officers. Otherwise it has the officers it needs.",
    ),
]
OFFICERS = {None: Officers.NEEDED, True: Officers.ONE_EACH, False: Officers.NONE}
ARMY_FORMATS = (".toml", *ROSTER_FORMATS)


def build(
    nation: shared.NationArgument,
    outputs: shared.OutputsOption = None,
    start: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take a starting army. 'gboh show' names them.")
    ] = None,
    seed: shared.SeedOption = None,
    include: WithOption = None,
    exclude: WithoutOption = None,
    commander: CommanderOption = None,
    elite: EliteOption = None,
    maximize: MaximizeOption = None,
    ratio: RatioOption = None,
    officers: OfficersOption = None,
    name: shared.NameOption = "",
    player: shared.PlayerOption = "",
    points: shared.PointsOption = None,
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    full: shared.FullOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Buy a complete legal army."""
    workspace, paths = Workspace(rules, collection), outputs or []
    saves = [path for path in paths if format_of(path, ARMY_FORMATS) == ".toml"]
    army = building.empty_army(workspace.lists.find(nation), name, player, doctrine, points)
    request = Request(seed, include or (), exclude or (), commander, elite, maximize, ratio, OFFICERS[officers])
    warn_of(workspace.setup.typos([army.nation]))
    warn_of_doubt(army.nation, workspace.setup)
    if start:
        army, warnings = building.start_from(army, start, workspace.setup, shared.clock(seconds))
        warn_of(warnings)
    built = building.build(army, request, workspace.setup, shared.clock(seconds))
    workspace.disk.write(_outputs(built.verdict, paths, paper), consent(force))
    _print_built(built._replace(seed=None) if start else built, saves[0] if saves else None, paths, full, as_json)


def complete(
    file: shared.ArmyFileArgument,
    outputs: shared.OutputsOption = None,
    seed: shared.SeedOption = None,
    include: WithOption = None,
    exclude: WithoutOption = None,
    commander: CommanderOption = None,
    elite: EliteOption = None,
    maximize: MaximizeOption = None,
    ratio: RatioOption = None,
    officers: OfficersOption = None,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
    full: shared.FullOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Buy the rest of an army, keeping all that it has."""
    workspace = Workspace(rules, collection)
    # The army is saved in any case, so to name its file again asks for nothing more.
    paths = [path for path in outputs or () if format_of(path, ARMY_FORMATS) != ".toml" or real(path) != real(file)]
    request = Request(seed, include or (), exclude or (), commander, elite, maximize, ratio, OFFICERS[officers])
    with editing(file, workspace) as editor:
        warn_of(editor.setup.typos([editor.army.nation]))
        warn_of_doubt(editor.army.nation, editor.setup)
        built = building.build(editor.army, request, editor.setup, shared.clock(seconds))
        editor.save(built.verdict.army, _outputs(built.verdict, paths, paper), consent(force))
    _print_built(built, file, [file, *paths], full, as_json)
    warn_of(map(Note, lacking(built.verdict.army, editor.setup)), file)


def export(
    file: shared.ArmyArgument,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"A file to write: {' '.join(ARMY_FORMATS)}. May be repeated. "
            "Without it, the .html and the .xlsx are written beside the army's file, and named after it.",
        ),
    ] = None,
    rules: shared.RulesOption = None,
    handicap: shared.HandicapOption = 0,
    allies: Annotated[
        list[Path] | None, typer.Option("--ally", metavar="ARMY", help="An ally, in a team game. May be repeated.")
    ] = None,
    no_purchase_order: Annotated[
        bool, typer.Option("--no-purchase-order", help="Leave off the order in which the counters were bought.")
    ] = False,
    paper: shared.PaperOption = Paper.LETTER,
    force: shared.ForceOption = False,
) -> None:
    """Write an army's roster. An illegal or unfinished one is marked as such."""
    workspace = Workspace(rules)
    verdict = judge(file, workspace)
    outputs = outputs or _usual_outputs(file, verdict.army)
    sheet = roster(verdict, WORDING, handicap, not no_purchase_order, [judge(one, workspace) for one in allies or []])
    workspace.disk.write(_outputs(verdict, outputs, paper, sheet), consent(force))
    say_written(outputs)
    if not verdict.legal:
        warn_of([Note(f"The army is {verdict.status}, and the roster says so.", Way.SEE_REASONS)])


def _usual_outputs(file: Path, army: Army) -> list[Path]:
    """The paths of an army's roster and workbook if the player names none, less the file that holds the army."""
    if not army.file:
        raise InputError(
            "This army is a code and not a file, so gboh has no name for its roster.", "Add -o roster.html, say."
        )
    return [file.with_suffix(ending) for ending in (".html", ".xlsx") if ending != file.suffix.lower()]


def _outputs(verdict: Verdict, paths: Sequence[Path], paper: Paper, sheet: Roster | None = None) -> list[Output]:
    """The files that -o names. An army that came from no army file belongs to the first .toml among them."""
    formats, army = {path: format_of(path, ARMY_FORMATS) for path in paths}, verdict.army
    army_files = (str(path) for path in (Path(army.file), *paths) if path.suffix.lower() == ".toml")
    army, sheet = replace(army, file=next(army_files, army.file)), sheet or roster(verdict, WORDING)
    return [
        army_output(army, verdict.terms.rules, path)
        if format_ == ".toml"
        else Output(path, roster_as(sheet, format_, paper=paper, origin=origin(army, path)))
        for path, format_ in formats.items()
    ]


def _print_built(built: Built, file: Path | None, paths: list[Path], full: bool, as_json: bool) -> None:
    how: dict[str, object] = {"seed": built.seed}
    remark = f"--seed {built.seed} buys this army again."
    if built.optimum:
        goal, value, stopped = built.optimum
        number = float(value) if "." in value else int(value)
        how = {"optimum": {"maximize": goal, "value": number, "proven": not stopped}}
        unproven = f"{stopped} This army ({goal} {value}) is legal but not proven best."
        remark = unproven if stopped else f"Proven best: {goal} {value}."
    if as_json:
        shared.print_json({"file": file and str(file), **built.verdict.to_json(WORDING), **how})
        return
    (verdicts.in_full if full else verdicts.with_counters)(str(file or built.verdict.army.nation.name), built.verdict)
    if built.optimum or built.seed is not None:
        terminal.say(remark)
    say_written(paths)
