"""The check command."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from gboh.cli import options as shared
from gboh.cli.cores import on_all_cores
from gboh.cli.options import Setting
from gboh.cli.wording import explained
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair, repair
from gboh.errors import GbohError, ImpossibleError, InputError, SearchLimitError
from gboh.files.army_file import load_army
from gboh.render import terminal
from gboh.render.document import Block, Bullets, Heading, Text
from gboh.reports.roster import roster
from gboh.reports.roster_document import roster_document
from gboh.rules.army import Army
from gboh.search.clock import Clock
from gboh.words import counted

MOST_FILES_TO_ADVISE = 20
ADVICE_SECONDS = 2.0
FILES_WORTH_SHARING = 200


class Job(NamedTuple):
    rules: Path | None
    collection: Path | None
    seconds: float
    fix: bool
    as_json: bool
    how_many: int


def check(
    files: Annotated[list[str], typer.Argument(metavar="ARMY", help="Army files.")],
    fix: Annotated[bool, typer.Option("--fix", help="Make the smallest change that makes each army legal.")] = False,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = shared.SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Give the verdict on armies, with the reasons and the smallest repair."""
    job = Job(rules, collection, seconds, fix, as_json, len(files))
    if fix or len(files) < FILES_WORTH_SHARING:
        raise typer.Exit(_check_all(job, files))
    Setting(rules, collection)  # A bad rules file is reported once, before any work is shared out.
    raise typer.Exit(on_all_cores(partial(_check_all, job), files))


def _check_all(job: Job, files: Sequence[str]) -> int:
    """Prints the verdicts, and returns the exit status."""
    rules, collection, seconds, fix, as_json, how_many = job
    setting, worst, nations = Setting(rules, collection), 0, {}
    for file in files:
        try:
            with setting.disk.holding(Path(file)) if fix else nullcontext():
                verdict, advice = _judge(file, setting, seconds, fix, advise=how_many <= MOST_FILES_TO_ADVISE)
        except GbohError as error:
            message = explained(error) if isinstance(error, InputError) else f"{file}: {explained(error)}"
            terminal.warn(message)
            if as_json:
                shared.print_json({"file": file, "error": message})
            worst = 2
            continue
        nations[verdict.army.nation.id] = verdict.army.nation
        worst = max(worst, 0 if verdict.legal else 1)
        if as_json:
            change = {**advice.to_json(), "applied": fix} if isinstance(advice, Repair) else None
            shared.print_json({"file": file, **verdict.to_json(), "repair": change})
        elif how_many == 1:
            _in_full(file, verdict, advice)
        else:
            _in_brief(file, verdict, advice)
    setting.warn_of_typos(nations.values())
    return worst


def _judge(file: str, setting: Setting, seconds: float, fix: bool, advise: bool) -> tuple[Verdict, Repair | str]:
    army = load_army(file, setting.catalog)
    verdict = judging.check(army, setting.rules, shared.clock(seconds))
    for id_, owned in setting.owned(army.nation).items():
        if (count := army.all_ids.count(id_)) > owned:
            terminal.warn(f"{file}: the army has {count} × {army.nation.name_of(id_)}, and you own {owned}.")
    if verdict.legal or not (fix or advise):
        return verdict, ""
    advice = _advice(army, verdict, setting, shared.clock(seconds) if fix else Clock(min(seconds, ADVICE_SECONDS)))
    if fix and isinstance(advice, Repair):
        shared.warn_of_changes(file, army, setting.rules)
        verdict = _apply(Path(file), advice, setting)
    return verdict, advice


def _advice(army: Army, verdict: Verdict, setting: Setting, clock: Clock) -> Repair | str:
    """The repair, or why there is none."""
    try:
        return repair(army, verdict, setting.owned(army.nation), clock)
    except ImpossibleError as error:
        return f"No repair: {explained(error)}"
    except SearchLimitError as error:
        return f"No repair was found. {error} --fix searches for as long as --time-limit allows."


def _apply(path: Path, change: Repair, setting: Setting) -> Verdict:
    from gboh.files.army_editor import ArmyEditor

    ArmyEditor(path, setting.catalog, setting.rules).save(change.after)
    return judging.check(replace(change.after, saved=None), setting.rules)


def _verdict_line(file: str, verdict: Verdict) -> str:
    if not verdict.legal:
        return f"{file}: {verdict.status.upper()}, {counted(len(verdict.errors), 'error')}"
    rout = f", routs at {verdict.rout.routs_at}" if verdict.rout else ""
    return f"{file}: LEGAL{rout}, fingerprint {verdict.fingerprint}"


def _advice_lines(verdict: Verdict, advice: Repair | str) -> list[str]:
    if isinstance(advice, str):
        return [advice] if advice else []
    if verdict.legal:
        return ["Fixed ('gboh undo' takes it back):", *advice.steps(done=True)]
    return ["The smallest change that makes it legal (--fix makes it):", *advice.steps()]


def _in_full(file: str, verdict: Verdict, advice: Repair | str) -> None:
    document = roster_document(roster(verdict), findings=False)
    blocks: list[Block] = [Text(""), Text(_verdict_line(file, verdict), "good" if verdict.legal else "bad")]
    blocks.append(Bullets([f.with_code + (f" Rule: {f.code.rule}" if f.is_error else "") for f in verdict.findings]))
    if lines := _advice_lines(verdict, advice):
        blocks += [Heading(lines[0]), Bullets(lines[1:])]
    document.blocks += blocks
    terminal.show(document)


def _in_brief(file: str, verdict: Verdict, advice: Repair | str) -> None:
    details = [*(f.with_code for f in verdict.findings), *_advice_lines(verdict, advice)]
    terminal.say("\n  ".join([_verdict_line(file, verdict), *details]))
