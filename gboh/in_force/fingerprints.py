"""Short codes that change whenever something that matters in play does. Files store them: keep them stable."""

import hashlib
import json
from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category, ratings
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules


def digest(data: object) -> str:
    code = hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
    return f"{code[:4]}-{code[4:8]}"


@lru_cache(maxsize=64)
def list_fingerprint(nation: Nation) -> str:
    return digest(
        [
            [nation.game, nation.roman, nation.limits],
            {id_: ratings(piece) for id_, piece in nation.pieces.items()},
            {c.id: c.cost_doctrine for category in TROOPS for c in nation.troops(category).counters},
            {one.id: [one.person, one.commands, one.serves, one.heroic] for one in nation.leaders.counters},
            [[nation.troops(c).cycle.runs, nation.troops(c).cycle.substitutions] for c in TROOPS],
            [nation.section(category).caps for category in Category],
        ]
    )


def rules_fingerprint(rules: Rules) -> str:
    """Only what differs from 1996 counts, so that a new key with a default changes nothing."""
    if rules is RULES_1996:
        return digest({})
    return digest(_changes({**asdict(rules), "name": "", "source": ""}, asdict(RULES_1996)))


def army_fingerprint(army: Army, terms: Terms) -> str:
    """Of the counters, their prices and the rules. The army's name and order do not count."""
    bought = {id_: terms.ratings[id_] for id_ in army.all_ids if id_ in terms.pieces}
    counts = [Tally(army.ids(category)) for category in Category]
    return digest([counts, army.elite, army.doctrine, bought, terms.bands, rules_fingerprint(terms.rules)])


def _changes(given: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _changes(value, usual.get(key, {})) if isinstance(value, Mapping) else value
        for key, value in given.items()
        if value != usual.get(key)
    }
