"""Writes gboh/data/figures.json. Run `make figures` after a change to a list, the prices, the builder or the charts."""

import json
import re
from dataclasses import asdict
from itertools import combinations

import steady_clock.sitecustomize  # noqa: F401

from gboh import resources
from gboh.armies import shipped
from gboh.engine.compare import ranges, typical_army
from gboh.in_force.fingerprints import list_fingerprint
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category
from gboh.search.clock import Clock
from gboh.sheets.comparison import DIGITS, edge_key
from gboh.sheets.table.game import Side
from gboh.sheets.table.match_up import MatchUp
from gboh.shock.charts import NEVER_ATTACK, Fighter
from gboh.shock.edge import record


def afresh():
    text = json.dumps(figures_of(shipped.catalog().readable()[0]), indent=1)
    return re.sub(r"\[[^][{}]*\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


def figures_of(nations):
    typical = {nation: typical_army(Terms(nation), {}, Clock()) for nation in nations}
    return {
        "nations": {
            nation.id: {"list": list_fingerprint(nation), "ranges": asdict(ranges(Terms(nation), {}, Clock()))}
            | {category.value: " ".join(verdict.army.ids(category)) for category in Category}
            for nation, verdict in typical.items()
        },
        "edges": {edge_key(*pair): edge_of(*pair) for pair in combinations(typical.values(), 2)},
        "records": records(nations),
    }


def edge_of(first, second):
    return round(MatchUp((Side("", [first]), Side("", [second]))).edge or 0, 2 * DIGITS)


def records(nations):
    """List each kind of fighter in these lists, with its record against them all."""
    counters = (counter for nation in nations for category in TROOPS for counter in nation.troops(category).counters)
    field = sorted({Fighter.of(counter) for counter in counters if counter.type not in NEVER_ATTACK})
    return [[*fighter, round(record(fighter, field), 6)] for fighter in field]


if __name__ == "__main__":
    (resources.DATA / "figures.json").write_text(afresh(), encoding="utf-8", newline="\n")
