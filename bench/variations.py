"""The optimum of lists that are like tests/cases/full-size.toml, but have other prices."""

import random
import time
import tomllib
from pathlib import Path

import gboh
from bench.measure import report_spread
from gboh.armies import shipped
from gboh.documents.list_file import data_text, parse_nation
from gboh.engine.optimise import optimise
from gboh.rules.counters import TROOPS

FULL_SIZE = Path(__file__).resolve().parent.parent / "tests" / "cases" / "full-size.toml"
SEEDS = range(30)
RUNS = 3


def variation(seed):
    """The same groups, cycles and kinds. Prices move by up to 5% to 20%, and odd seeds also get new ratings and Max."""
    dice, data = random.Random(seed), tomllib.loads(FULL_SIZE.read_text(encoding="utf-8"))
    spread = dice.uniform(0.05, 0.2)
    for row in (row for category in TROOPS for row in data[category]["counters"]):
        if seed % 2:
            redraw(row, dice)
        row["cost"] = round(row["cost"] * dice.uniform(1 - spread, 1 + spread))
    return parse_nation(data_text(data), f"variation {seed}", f"variation-{seed}", shipped.formula())


def redraw(row, dice):
    """The price follows the ratings, in which TQ counts for about four times as much as size."""
    before = 4 * row["tq"] + row["size"]
    row["tq"] = min(9, row["tq"] + dice.randint(-1, 1))
    row["size"] = min(10, max(1, row["size"] + dice.randint(-1, 1)))
    row["max"] = max(1, row["max"] + dice.randint(-2, 2))
    row["cost"] *= (4 * row["tq"] + row["size"]) / before


def seconds_to_optimise(nation):
    """The least CPU time of a few runs."""
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        best = optimise(gboh.Army(nation), "rout-points")
        seconds.append(time.process_time() - start)
        if not best.proven:
            raise SystemExit(f"Not proven: {nation.id}")
    return min(seconds)


def variations():
    seconds = [seconds_to_optimise(variation(seed)) for seed in SEEDS]
    report_spread("The most Rout Points, on variations of `full-size`", seconds, "200 ms")
