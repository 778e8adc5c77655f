"""The commands that buy and print whole armies."""

import random
from collections import Counter as Tally
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from gboh.cli import options as shared
from gboh.cli.options import Setting
from gboh.cli.outputs import ARMY_FORMATS, army_outputs, say_written
from gboh.disk.names import real
from gboh.engine import build as building
from gboh.engine.check import Verdict, check
from gboh.engine.optimise import Objective, optimise
from gboh.engine.steps import counted_names, find_all, find_counter, names_of, with_elite
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, InputError
from gboh.files.fields import LONGEST_NAME
from gboh.render import terminal
from gboh.render.formats import format_of
from gboh.reports.roster import roster
from gboh.reports.roster_document import roster_document
from gboh.rules.army import Army
from gboh.rules.counters import Elite, Role
from gboh.rules.nation import Nation
from gboh.rules.rout import level_text
from gboh.rules.terms import terms_of
from gboh.words import one_line, pick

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
MaximizeOption = Annotated[
    Objective | None,
    typer.Option("--maximize", case_sensitive=False, help="Find the best army by this measure."),
]
RatioOption = Annotated[
    int | None, typer.Option("--ratio", metavar="PERCENT", help="The best army that has this Rout Ratio.")
]


@dataclass(frozen=True)
class Request:
    seed: int | None
    include: list[str] | None
    exclude: list[str] | None
    commander: str | None
    elite: Elite | None
    maximize: Objective | None
    ratio: int | None
    seconds: float


def build(
    nation: shared.NationArgument,
    outputs: shared.OutputsOption = None,
    seed: shared.SeedOption = None,
    include: WithOption = None,
    exclude: WithoutOption = None,
    commander: CommanderOption = None,
    elite: EliteOption = None,
    maximize: MaximizeOption = None,
    ratio: RatioOption = None,
    name: shared.NameOption = "",
    player: shared.PlayerOption = "",
    doctrine: shared.DoctrineOption = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Buy a complete legal army."""
    setting, paths = Setting(rules, collection), outputs or []
    saves = [path for path in paths if format_of(path, ARMY_FORMATS) == ".toml"]
    army = empty_army(setting.catalog.find(nation), name, player, doctrine)
    verdict, how, remark = _buy(
        army, setting, Request(seed, include, exclude, commander, elite, maximize, ratio, seconds)
    )
    setting.disk.write(army_outputs(verdict, paths), force)
    _report(verdict, saves[0] if saves else None, how, remark, paths, as_json)


def complete(
    file: shared.ArmyArgument,
    outputs: shared.OutputsOption = None,
    seed: shared.SeedOption = None,
    include: WithOption = None,
    exclude: WithoutOption = None,
    commander: CommanderOption = None,
    elite: EliteOption = None,
    maximize: MaximizeOption = None,
    ratio: RatioOption = None,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    force: shared.ForceOption = False,
    as_json: shared.JsonOption = False,
) -> None:
    """Buy the rest of an army, keeping all that it has."""
    from gboh.cli.steps import open_army

    setting, paths = Setting(rules, collection), outputs or []
    # The army is saved in any case, so to name its file again asks for nothing more.
    paths = [path for path in paths if format_of(path, ARMY_FORMATS) != ".toml" or real(path) != real(file)]
    request = Request(seed, include, exclude, commander, elite, maximize, ratio, seconds)
    with setting.disk.holding(file):
        editor = open_army(file, setting)
        verdict, how, remark = _buy(replace(editor.army, saved=None), setting, request)
        editor.save(verdict.army, army_outputs(verdict, paths), force)
    _report(verdict, file, how, remark, [file, *paths], as_json)


def export(
    file: shared.ArmyArgument,
    outputs: Annotated[
        list[Path],
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"A file to write: {' '.join(ARMY_FORMATS)}. May be repeated.",
        ),
    ],
    rules: shared.RulesOption = None,
    force: shared.ForceOption = False,
) -> None:
    """Write an army's roster. An illegal or unfinished one is marked as such."""
    setting = Setting(rules)
    verdict = setting.judge(file)
    setting.disk.write(army_outputs(verdict, outputs), force)
    say_written(outputs)
    if not verdict.legal:
        terminal.warn(f"The army is {verdict.status}, and the roster says so. 'gboh check' gives the reasons.")


def empty_army(nation: Nation, name: str, player: str, doctrine: bool) -> Army:
    if max(len(name), len(player)) > LONGEST_NAME:
        raise InputError(f"A name may have {LONGEST_NAME} characters at most.")
    return Army(nation, name=one_line(name), player=one_line(player), doctrine=doctrine)


def _buy(army: Army, setting: Setting, request: Request) -> tuple[Verdict, dict[str, object], str]:
    """The army bought, and how it was chosen: for JSON, and in words."""
    setting.warn_of_typos([army.nation])
    army, wishes = _wishes(army, setting, request)
    clock = shared.clock(request.seconds)
    if request.maximize is None and request.ratio is None:
        seed = random.randrange(1_000_000) if request.seed is None else request.seed
        army = building.complete(army, setting.rules, seed=seed, wishes=wishes, clock=clock)
        return check(army, setting.rules), {"seed": seed}, f"--seed {seed} buys this army again."
    goal = request.maximize or Objective.ROUT_LEVEL
    best = optimise(army, goal, setting.rules, ratio=request.ratio, wishes=wishes, clock=clock)
    value = level_text(best.score) if goal is Objective.ROUT_LEVEL else str(best.score)
    remark = f"Proven best: {goal} {value}."
    if not best.proven:
        remark = f"{best.stopped} This army ({goal} {value}) is legal but not proven best."
    how = {"maximize": goal, "value": float(value) if "." in value else int(value), "proven": best.proven}
    return check(best.army, setting.rules), {"optimum": how}, remark


def _wishes(army: Army, setting: Setting, request: Request) -> tuple[Army, Wishes]:
    nation, terms = army.nation, terms_of(army, setting.rules)
    include: Tally[str] = Tally()
    for count, name in counted_names(request.include or []):
        include[find_counter(name, nation)] += count
    commanders = [leader.id for leader in terms.pool.commanders]
    if request.commander:
        hint = f"{nation.name} has {', '.join(commanders)}."
        include[pick(request.commander, names_of(nation, commanders), "Overall Commander", hint)] = 1
    if request.elite:
        chosen = [id_ for id_ in (*army.leaders, *include) if id_ in commanders]
        able = [one.id for one in terms.pool.leaders.values() if one.role is Role.OC and one.elite]
        if not chosen and not able:
            raise ImpossibleError(f"No commander of {nation.name} can have Elite Initiative.")
        id_ = (chosen or able)[0]
        army = with_elite(
            replace(army, leaders=army.leaders if id_ in army.leaders else (id_, *army.leaders)),
            terms,
            id_,
            request.elite,
        )
    exclude = frozenset(id_ for name in request.exclude or [] for id_ in find_all(name, nation))
    for id_ in sorted(exclude & {*include, *army.all_ids}):
        where = "is asked for" if id_ in include else "is in the army, which keeps all that it has,"
        raise ImpossibleError(f"{nation.name_of(id_)} {where} and is also left out. Choose one or the other.")
    return army, Wishes(include, exclude, setting.owned(nation))


def _report(
    verdict: Verdict, file: Path | None, how: dict[str, object], remark: str, paths: list[Path], as_json: bool
) -> None:
    if as_json:
        shared.print_json({"file": file and str(file), **verdict.to_json(), **how})
        return
    terminal.show(roster_document(roster(verdict)))
    terminal.say(remark)
    say_written(paths)
