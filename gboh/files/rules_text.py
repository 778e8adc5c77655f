"""Rules as data and as the text of their file, with only what differs from 1996."""

from dataclasses import asdict
from typing import Any

from gboh.files import toml_text
from gboh.files.fields import FORMAT
from gboh.in_force.fingerprints import differences
from gboh.rules.ruleset import RULES_1996, Rules

Data = dict[str, Any]


def rules_text(rules: Rules) -> str:
    return toml_text.document({"format": FORMAT, **rules_data(rules)})


def rules_data(rules: Rules) -> Data:
    return differences(_all_data(rules), _all_data(RULES_1996))


def _all_data(rules: Rules) -> Data:
    weights: Data = {}
    for name, weight in rules.weights.items():
        toml_text.put(weights, name.split("."), float(weight))
    by_kind = {"roman": rules.roman_limits, "non_roman": rules.non_roman_limits, "nation": rules.nation_limits}
    return {
        **{key: getattr(rules, key) for key in ("name", "points", "boxes", "elite", "house_splits")},
        "nations": list(rules.nations),
        "limits": {**rules.limits, **by_kind},
        "tolerances": rules.tolerances,
        "price_changes": rules.price_changes,
        "weights": weights,
        "prices": {id_: list(costs) if len(costs) > 1 else costs[0] for id_, costs in rules.prices.items()},
        "doctrine_prices": rules.doctrine_prices,
        "rout": {**asdict(rules.rout), "steps": [step._asdict() for step in rules.rout.steps]},
        "battle": asdict(rules.battle),
    }
