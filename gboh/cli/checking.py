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

from gboh.cli import options as shared
from gboh.cli import terminal
from gboh.cli.inputs import editing, lacking, warn_of_doubt
from gboh.cli.wording import WORDING, explained, warn_of, with_code
from gboh.core import checking, owning
from gboh.disk.workspace import ArmyIn, Workspace, each_army
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair
from gboh.errors import GbohError, InputError
from gboh.in_force.changes import Line
from gboh.in_force.fingerprints import is_standard
from gboh.remedies import Note
from gboh.render.document import Block, Bullets, Heading, Text, section
from gboh.reports import what_changed
from gboh.reports.provenance import judged_by
from gboh.reports.roster import roster
from gboh.reports.roster_document import roster_document
from gboh.reports.what_changed import outcome
from gboh.rules.findings import Finding
from gboh.rules.nation import Nation
from gboh.search.clock import DEFAULT_SECONDS, Clock
from gboh.words import counted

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
    as_json: bool
    how_many: int


def check(
    files: Annotated[list[str], typer.Argument(metavar="ARMY", help="Army files, rosters or codes.")],
    fix: Annotated[bool, typer.Option("--fix", help="Make the smallest change that makes each army legal.")] = False,
    points: shared.PointsOption = None,
    rules: shared.RulesOption = None,
    collection: shared.CollectionOption = None,
    seconds: shared.TimeOption = DEFAULT_SECONDS,
    as_json: shared.JsonOption = False,
) -> None:
    """Give the verdict on armies, with the reasons and the smallest repair."""
    job = Job(rules, collection, points, seconds, fix, as_json, len(files))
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
                verdicts = list(_check_file(job, file, workspace))
        except GbohError as error:
            _report_failure(job, file, error)
            verdicts = [None]
        nations |= {verdict.army.nation.id: verdict.army.nation for verdict in verdicts if verdict}
        worst = max(worst, *(2 if verdict is None else 0 if verdict.legal else 1 for verdict in verdicts))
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
        show = _in_full if job.how_many == 1 else _in_brief
        show(whose_army if found.number else file, verdict, advice, lacking(verdict.army, workspace.at_hand))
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


def _verdict_line(file: str, verdict: Verdict, lacks: list[str]) -> str:
    """A referee may read no other line, so it names all that is not the standard game."""
    game = "" if is_standard(verdict.terms) else f". {judged_by(verdict.terms)}"
    if not verdict.legal:
        return f"{file}: {verdict.status.upper()}, {counted(len(verdict.errors), 'error')}{game}"
    rout = f", routs at {verdict.rout.routs_at}" if verdict.rout else ""
    return f"{file}: LEGAL{rout}, fingerprint {verdict.fingerprint}{', but you cannot field it' * bool(lacks)}{game}"


def _if_standard(verdict: Verdict) -> list[str]:
    return [judged_by(verdict.terms)] if is_standard(verdict.terms) else []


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


def _in_full(file: str, verdict: Verdict, advice: Advice, lacks: list[str]) -> None:
    document = roster_document(roster(verdict, WORDING), findings=False)
    is_good = verdict.legal and not lacks
    blocks: list[Block] = [Text(""), Text(_verdict_line(file, verdict, lacks), "good" if is_good else "bad")]
    blocks += [*map(Text, _if_standard(verdict)), *(Text(line, "bad") for line in lacks)]
    blocks.append(Bullets([with_code(f) + (f" Rule: {f.code.rule}" if f.is_error else "") for f in _findings(verdict)]))
    blocks += map(Text, _then_and_now(verdict))
    for heading, changes in what_changed.sections(verdict.history).items():
        blocks += section(heading, list(map(_with_codes, changes)))
    if lines := _advice_lines(verdict, advice):
        blocks += [Heading(lines[0]), Bullets(lines[1:])]
    document.blocks += blocks
    terminal.show(document)


def _in_brief(file: str, verdict: Verdict, advice: Advice, lacks: list[str]) -> None:
    details = [*_if_standard(verdict), *lacks, *map(with_code, _findings(verdict)), *_then_and_now(verdict)]
    for heading, changes in what_changed.sections(verdict.history).items():
        details += [f"{heading}:", *(f"  {_with_codes(line)}" for line in changes)]
    terminal.say("\n  ".join([_verdict_line(file, verdict, lacks), *details, *_advice_lines(verdict, advice)]))


def _findings(verdict: Verdict) -> list[Finding]:
    """The findings but for the single changes, which are listed apart."""
    changes = verdict.history.details
    return [finding for finding in verdict.findings if finding not in changes]


def _then_and_now(verdict: Verdict) -> list[str]:
    before = what_changed.as_it_was(verdict.history, Clock(ADVICE_SECONDS))
    if before is None:
        return []
    return [f"As it was built: {what_changed.standing(before)}.", f"Now: {what_changed.standing(verdict)}."]


def _with_codes(line: Line) -> str:
    return " ".join([str(line), *dict.fromkeys(f"[{change.code}]" for change in line.changes)])
