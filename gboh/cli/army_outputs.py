"""An army as the files that -o names."""

from collections.abc import Sequence
from pathlib import Path

from gboh.cli.wording import WORDING
from gboh.core.opening import Opened
from gboh.disk.access import Kind, Output
from gboh.disk.workspace import army_output
from gboh.engine.check import Verdict
from gboh.render.formats import format_of
from gboh.reports.roster import roster
from gboh.reports.roster_files import ROSTER_FORMATS, roster_as

ARMY_FORMATS = (".toml", *ROSTER_FORMATS)


def army_outputs(
    verdict: Verdict, paths: Sequence[Path], kept: Opened | None = None, handicap: int = 0
) -> list[Output]:
    """`kept` is what an army file is to hold, if not what the verdict judged."""
    army, rules = (kept.army, kept.setup.rules) if kept else (verdict.army, verdict.terms.rules)
    sheet = roster(verdict, WORDING, handicap)
    return [
        army_output(army, rules, path) if format_ == ".toml" else Output(path, roster_as(sheet, format_), Kind.REPORT)
        for path, format_ in [(path, format_of(path, ARMY_FORMATS)) for path in paths]
    ]
