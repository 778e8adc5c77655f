"""Sharing many files among the processor's cores, with the output in the order given."""

import contextlib
import io
import os
import sys
from collections.abc import Callable, Sequence

MOST_CORES = 4
Work = Callable[[Sequence[str]], int]  # prints its results, and returns an exit status


def on_all_cores(work: Work, files: Sequence[str]) -> int:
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
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as errors:
        return work(files), out.getvalue(), errors.getvalue()
