"""The check command."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from gboh.armies import checking, owning
from gboh.armies.checking import outcome
from gboh.cli import options as shared
from gboh.cli import terminal, verdicts
from gboh.cli.files import editing, lacking, warn_of_doubt
from gboh.cli.wording import WORDING, explained, warn_of
from gboh.disk.workspace import ArmyIn, Workspace, each_army
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError, Note
from gboh.rules.nation import Nation
from gboh.search.clock import DEFAULT_SECONDS, Clock

MOST_FILES_TO_ADVISE = 20
ADVICE_SECONDS = 2.0
FILES_WORTH_SHARING = 200
Advice = Repair | Note | None  # the repair, or why there is none, if one was looked for
MOST_CORES = 4
Work = Callable[[Sequence[str]], int]  # prints its results, and returns an exit status


class Job(NamedTuple):
    rules: Path | None
    collection: Path | None
    points: int | None
    seconds: float
    fix: bool
    full: bool
    as_json: bool
    how_many: int


def check(
    files: Annotated[list[str], typer.Argument(metavar="ARMY", help="Army files, rosters or codes.")],
    fix: Annotated[bool, typer.Option("--fix", help="Make the smallest change that makes each army legal.")] = False,
    full: shared.FullOption = False,
    points: shared.PointsOption = None,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Give the verdict on armies, with the reasons and the smallest repair."""
    job = Job(rules, collection, points, seconds, fix, full, as_json, len(files))
    if fix or len(files) < FILES_WORTH_SHARING:
        raise typer.Exit(_check_all(job, files))
    Workspace(rules, collection)  # A bad rules file is reported once, before any work is shared out.
    raise typer.Exit(_on_all_cores(partial(_check_all, job), files))


def _check_all(job: Job, files: Sequence[str]) -> int:
    """Print the verdicts, and return the exit status."""
    workspace, worst, nations = Workspace(job.rules, job.collection, job.points), 0, dict[str, Nation]()
    for file in files:
        try:
            with workspace.disk.holding(Path(file)) if job.fix else nullcontext():
                judged = list(_check_file(job, file, workspace))
        except GbohError as error:
            _report_failure(job, file, error)
            judged = [None]
        nations |= {verdict.army.nation.id: verdict.army.nation for verdict in judged if verdict}
        worst = max(worst, *(2 if verdict is None else 0 if verdict.legal else 1 for verdict in judged))
    warn_of(workspace.at_hand.typos(nations.values()))
    return worst


def _check_file(job: Job, file: str, workspace: Workspace) -> Iterator[Verdict | None]:
    """Print and give the verdict on each army in a file, or None for one that has none."""
    armies = each_army(Path(file), workspace.disk)
    job = job._replace(how_many=max(job.how_many, len(armies)))
    for found in armies:
        try:
            yield _check_one(job, file, found, workspace)
        except GbohError as error:
            _report_failure(job, file, error)
            yield None


def _check_one(job: Job, file: str, found: ArmyIn, workspace: Workspace) -> Verdict:
    verdict, advice = _judge(job, file, found, workspace)
    warn_of_doubt(verdict.army.nation, workspace.at_hand, verdict.army)
    if job.as_json:
        short = [one.to_json() for one in owning.lacks_of(verdict.army, workspace.at_hand)]
        change = {**advice.to_json(), "applied": job.fix} if isinstance(advice, Repair) else None
        whose = {"file": file, "name": verdict.army.name, "player": verdict.army.player}
        shared.print_json({**whose, **verdict.to_json(WORDING), "repair": change, "lacks": short})
    else:
        whose_army = f"{found.name} ({verdict.army.player})" if verdict.army.player else found.name
        show = verdicts.in_full if job.full else verdicts.in_brief if job.how_many == 1 else verdicts.as_one_of_many
        lacks = lacking(verdict.army, workspace.at_hand)
        show(whose_army if found.number else file, verdict, lacks, _advice_lines(verdict, advice))
    return verdict


def _report_failure(job: Job, file: str, error: GbohError) -> None:
    message = explained(error if isinstance(error, InputError) else error.at(file))
    terminal.warn(message)
    if job.as_json:
        shared.print_json({"file": file, "error": message})


def _on_all_cores(work: Work, files: Sequence[str]) -> int:
    """Share many files among the processor's cores, with the output in the order given."""
    from concurrent.futures import ProcessPoolExecutor

    cores = min(MOST_CORES, os.cpu_count() or 1)
    shares = [files[len(files) * n // cores : len(files) * (n + 1) // cores] for n in range(cores)]
    try:
        pool = ProcessPoolExecutor(cores)
    except (OSError, NotImplementedError):  # Some sandboxes allow no second process.
        return work(files)
    with pool:
        statuses, outs, errors = zip(*pool.map(_captured, [work] * cores, shares), strict=True)
    sys.stdout.writelines(outs)
    # Each share warns of the same typos in a rules file.
    sys.stderr.writelines(dict.fromkeys("".join(errors).splitlines(keepends=True)))
    return int(max(statuses))


def _captured(work: Work, files: Sequence[str]) -> tuple[int, str, str]:
    out, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors), terminal.plain_warnings():
        return work(files), out.getvalue(), errors.getvalue()


def _judge(job: Job, file: str, found: ArmyIn, workspace: Workspace) -> tuple[Verdict, Advice]:
    army, setup = workspace.open(found)
    verdict = judging.check(army, setup.rules, shared.clock(job.seconds))
    warn_of(checking.not_owned(army, setup), found.name or file)
    if verdict.legal or not (job.fix or job.how_many <= MOST_FILES_TO_ADVISE):
        return verdict, None
    clock = shared.clock(job.seconds) if job.fix else Clock(min(job.seconds, ADVICE_SECONDS))
    advice = checking.advise(army, verdict, setup, clock)
    if job.fix and isinstance(advice, Repair):
        with editing(Path(file), workspace) as editor:
            editor.save(advice.after)
        verdict = judging.check(replace(advice.after, saved=None), setup.rules)
    return verdict, advice


def _advice_lines(verdict: Verdict, advice: Advice) -> list[str]:
    if not isinstance(advice, Repair):
        return [explained(advice)] if advice else []
    rules = verdict.terms.rules
    if verdict.legal:
        lines = ["Fixed ('gboh undo' takes it back):", *advice.steps(done=True)]
    else:
        lines = ["The smallest change that makes it legal (--fix makes it):", *advice.steps(), outcome(advice, rules)]
    if other := advice.without_overspending:
        instead = "take it back and make" if verdict.legal else "make"
        steps = " ".join([*other.steps(), outcome(other, rules)])
        lines.append(f"That overspends, which lowers the Rout Ratio. To avoid that, {instead} this change. {steps}")
    return lines
