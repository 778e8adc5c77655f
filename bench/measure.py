import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

GBOH = str(Path(sys.executable).with_name("gboh"))
RUNS = 5


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at its peak


def in_seconds(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def in_megabytes(size: float) -> str:
    return f"{size / 1e6:.1f} MB"


class Wait(NamedTuple):
    """A figure beside its yardstick."""

    what: str
    figure: float
    yardstick: str
    yardstick_figure: float
    target: str = ""
    written: Callable[[float], str] = in_seconds

    @classmethod
    def of(cls, what: str, seconds: Sequence[float], yardstick: str, its: Sequence[float], target: str = "") -> "Wait":
        return cls(what, statistics.median(seconds), yardstick, statistics.median(its), target)

    @property
    def ratio(self) -> float:
        return self.figure / self.yardstick_figure


def run(*arguments: object, program: str = GBOH, **options: Any) -> Run:
    """A whole command, which must exit with 0 or 1. The options are those of `Popen`."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [program, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        raise SystemExit(f"Failed: {arguments[:6]}")
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def command(*arguments: object, program: str = GBOH, runs: int = RUNS) -> tuple[float, float]:
    """The median seconds and the peak megabytes of several runs."""
    results = [run(*arguments, program=program) for _ in range(runs)]
    return statistics.median(one.seconds for one in results), max(one.megabytes for one in results)


def bare_typer(runs: int = RUNS) -> tuple[float, float]:
    """As `command`, for a program that starts Python, reads its options and does nothing."""
    return command("-c", "import typer; typer.run(lambda: None)", program=sys.executable, runs=runs)


def in_turns(commands: dict[str, tuple]) -> dict[str, tuple[float, float]]:
    """As `command` for each, but run in turns, so that a busy machine slows them all alike."""
    rounds = [{name: command(*arguments, runs=1) for name, arguments in commands.items()} for _ in range(RUNS)]
    return {name: (statistics.median(r[name][0] for r in rounds), max(r[name][1] for r in rounds)) for name in commands}


def report(what: str, figure: str, target: str = "") -> None:
    print(f"| {what} | {figure} | {target} |", flush=True)


def report_slowest(what: str, results: dict[str, tuple[float, float]], target: str) -> None:
    name = max(results, key=lambda name: results[name][0])
    which = f" ({name})" if len(results) > 1 else ""
    report(what, f"{results[name][0]:.2f} s{which}, {max(mb for _, mb in results.values()):.0f} MB", target)


def report_spread(what: str, seconds: list[float], target: str) -> None:
    ms = sorted(1000 * second for second in seconds)
    figure = (
        f"median {statistics.median(ms):.0f} ms, 99% within {ms[len(ms) * 99 // 100]:.0f} ms, worst {ms[-1]:.0f} ms"
    )
    report(f"{what} ({len(ms):,} cases)", figure, target)
