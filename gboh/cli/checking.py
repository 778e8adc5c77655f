"""The check command, which gives the verdict on armies and repairs them."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from gboh.armies import checking, owning
from gboh.armies.checking import outcome
from gboh.armies.setup import Setup
from gboh.cli import options as shared
from gboh.cli import verdicts
from gboh.cli.inputs import editing, lacking, report_unusable, warn_of_doubt
from gboh.cli.wording import WORDING, explained, warn_of
from gboh.disk.workspace import ArmyIn, Workspace, each_army
from gboh.documents.links import is_shared
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair
from gboh.errors import GbohError, Note
from gboh.rules.nation import Nation
from gboh.search.clock import DEFAULT_SECONDS, Clock

MOST_ARMIES_TO_ADVISE = 20
ADVICE_SECONDS = 2.0
Advice = Repair | Note | None  # the repair, or why there is none, if one was looked for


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
    workspace, worst, nations = Workspace(rules, collection, points), 0, dict[str, Nation]()

    def check_army(file: str, found: ArmyIn, how_many: int) -> int:
        army, setup = workspace.open(found)
        verdict, advice = judging.check(army, setup.rules, shared.clock(seconds)), None
        warn_of(checking.not_owned(army, setup), found.name or file)
        if not verdict.legal and (fix or how_many <= MOST_ARMIES_TO_ADVISE):
            clock = shared.clock(seconds) if fix else Clock(min(seconds, ADVICE_SECONDS))
            advice = checking.advise(army, verdict, setup, clock)
        if fix and isinstance(advice, Repair):
            with editing(Path(file), workspace) as editor:
                editor.save(advice.after)
            verdict = judging.check(replace(advice.after, saved=None), setup.rules)
        warn_of_doubt(verdict.army.nation, workspace.at_hand, verdict.army)
        if as_json:
            shared.print_json(_as_json(file, verdict, advice, fix, workspace.at_hand))
        else:
            whose_army = f"{found.name} ({army.player})" if army.player else found.name
            show = verdicts.in_full if full else verdicts.in_brief if how_many == 1 else verdicts.as_one_of_many
            lacks = lacking(verdict.army, workspace.at_hand)
            repair = _advice_lines(verdict, advice, can_fix=not is_shared(found.text))
            show(whose_army if found.number else file, verdict, lacks, repair)
        nations[army.nation.id] = army.nation
        return 0 if verdict.legal else 1

    for file in files:
        try:
            with workspace.disk.holding(Path(file)) if fix else nullcontext():
                for found in (armies := each_army(Path(file), workspace.disk)):
                    try:
                        worst = max(worst, check_army(file, found, max(len(files), len(armies))))
                    except GbohError as error:
                        worst = report_unusable("file", file, error, as_json)
        except GbohError as error:
            worst = report_unusable("file", file, error, as_json)
    warn_of(workspace.at_hand.typos(nations.values()))
    raise typer.Exit(worst)


def _as_json(file: str, verdict: Verdict, advice: Advice, is_fixed: bool, setup: Setup) -> dict[str, object]:
    return {
        "file": file,
        "name": verdict.army.name,
        "player": verdict.army.player,
        **verdict.to_json(WORDING),
        "repair": {**advice.to_json(), "applied": is_fixed} if isinstance(advice, Repair) else None,
        "lacks": [lack.to_json() for lack in owning.lacks_of(verdict.army, setup)],
    }


def _advice_lines(verdict: Verdict, advice: Advice, can_fix: bool) -> list[str]:
    if not isinstance(advice, Repair):
        return [explained(advice)] if advice else []
    rules = verdict.terms.rules
    if verdict.legal:
        lines = ["Fixed ('gboh undo' takes it back):", *advice.steps(done=True)]
    else:
        how = " (--fix makes it)" * can_fix
        lines = [f"The smallest change that makes it legal{how}:", *advice.steps(), outcome(advice, rules)]
    if other := advice.without_overspending:
        instead = "take it back and make" if verdict.legal else "make"
        steps = " ".join([*other.steps(), outcome(other, rules)])
        lines.append(f"That overspends, which lowers the Rout Ratio. To avoid that, {instead} this change. {steps}")
    return lines
