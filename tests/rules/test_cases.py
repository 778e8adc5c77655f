"""The worked cases, with their known answers."""

import csv
import tomllib
from collections import Counter

import pytest
import referee
from helpers import CASES, read
from small_lists import as_gboh

import gboh
from gboh.rules.rout import Rout, next_step, rout_ratio
from gboh.rules.ruleset import RoutRules

BUYING = tomllib.loads(read(CASES / "buying.toml"))["case"]
ROUT = list(csv.DictReader(read(CASES / "rout.csv").splitlines()))


@pytest.mark.parametrize("case", BUYING, ids=lambda case: case["about"][:50])
def test_buying(case):
    counters = [
        {"id": id_, "group": group, "type": group, "tq": 5, "size": 5, "cost": cost, "max": most}
        for id_, (group, cost, most) in case["counters"].items()
    ]
    category = {key: case[key] for key in ("limit", "cycle", "substitutions", "caps") if key in case}
    category |= {"tolerance": 25, "counters": counters}
    nation, rules = as_gboh(category)
    for verdict in ("legal", "illegal"):
        for counts in case[verdict]:
            ids = tuple(sorted(Counter(counts).elements()))
            assert (ids in referee.legal_armies(category)) == (verdict == "legal")
            for order in (ids, ids[::-1]):
                assert gboh.check(gboh.Army(nation, order, leaders=("oc",)), rules).legal == (verdict == "legal")


@pytest.mark.parametrize("row", ROUT)
def test_rout(row):
    rout = Rout(int(row["rout_points"]), rout_ratio(2350 - int(row["total_spent"]), RoutRules()))
    assert (rout.ratio, rout.level, rout.routs_at) == (int(row["ratio"]), row["rout_level"], int(row["routs_at"]))


@pytest.mark.parametrize(
    ("under", "direction", "step"),
    [(30, 1, (5, 35)), (30, -1, (21, 45)), (0, 1, (26, 30)), (100, -1, None), (500, 1, (400, 50)), (-26, -1, (1, 35))],
)
def test_the_distance_to_the_next_ratio(under, direction, step):
    assert next_step(under, RoutRules(), direction) == step


def test_the_proven_optimum_of_the_full_size_list(run):
    best = run("build --maximize rout-points --json", CASES / "full-size.toml").json
    tables = tomllib.loads(read(CASES / "full-size.toml"))
    assert best["optimum"] == {"maximize": "rout-points", "value": 318, "proven": True}
    for name, limit, tolerance, points in (("infantry", 850, 25, 213), ("mounted", 1200, 50, 105)):
        category = tables[name] | {"limit": limit, "tolerance": tolerance}
        assert referee.legal_order(category, best["army"][name])
        assert referee.rout_points(category, best["army"][name]) == points
