"""Shock odds and the match-up, for the two most varied armies."""

from collections import Counter as Tally
from functools import cache

import gboh
from bench.measure import command, report_slowest
from gboh.engine.build import complete
from gboh.engine.wishes import Wishes
from gboh.shock.charts import NEVER_ATTACK, Fighter


def fighters(army):
    counters = (army.nation.pieces[id_] for id_ in army.infantry + army.mounted)
    return {Fighter.of(one) for one in counters if one.type not in NEVER_ATTACK}


def most_varied(nation):
    """It takes one more kind of fighter for as long as a legal army can."""
    army, wanted, seen = gboh.build(nation, seed=1), Tally(), set()
    for counter in army.nation.infantry.counters + army.nation.mounted.counters:
        if counter.type not in NEVER_ATTACK and Fighter.of(counter) not in seen:
            try:
                army = complete(gboh.Army(army.nation), seed=1, wishes=Wishes(wanted + Tally([counter.id])))
            except gboh.GbohError:
                continue
            wanted[counter.id] = 1
            seen.add(Fighter.of(counter))
    return army


@cache
def two_armies():
    return sorted(map(most_varied, gboh.nations()), key=lambda army: -len(fighters(army)))[:2]


def measure():
    first, second = armies = two_armies()
    for army, file in zip(armies, ("first.toml", "second.toml"), strict=True):
        gboh.save_army(army, file)
    pair = (f"{army.nation.id}:{army.infantry[1]}" for army in armies)
    report_slowest("`odds`", {"": command("odds", *pair, "--from", "flank")}, "0.3 s")
    kinds = f"{len(fighters(first))} kinds of {first.nation.id} against {len(fighters(second))} of {second.nation.id}"
    report_slowest(f"`match`, {kinds}", {"": command("match", "first.toml", "second.toml")}, "2 s")
    report_slowest("`compare`, all nations", {"": command("compare")}, "")
    report_slowest(
        "`compare`, all nations, under other rules", {"": command("compare", "--rules", "tournament", runs=1)}, ""
    )
    report_slowest("`audit`", {"": command("audit")}, "")
