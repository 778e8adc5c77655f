"""Rules as the text of their file, which has only what differs from 1996: reading it, and writing it."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from decimal import Decimal
from itertools import pairwise
from typing import Any

from gboh.documents import toml_text
from gboh.documents.fields import FORMAT, Fields
from gboh.documents.list_file import read_amounts
from gboh.documents.rows import read_costs
from gboh.in_force.fingerprints import differences
from gboh.rules.counters import Category
from gboh.rules.fields import MOST_POINTS, MOST_RATING, fields_of
from gboh.rules.prices import Formula
from gboh.rules.ruleset import (
    FEWEST_POINTS,
    PRICE_KINDS,
    RULES_1996,
    TOLERANCES,
    BattleRules,
    RatioStep,
    RoutRules,
    Rules,
)

_TABLES = ("limits", "tolerances", "prices", "doctrine_prices", "price_changes", "weights", "rout", "battle")
KEYS = (*fields_of(Rules), "nations", *_TABLES)
CHEAPEST, DEAREST = -90, 900  # percent
MOST_WEIGHT = 100
MOST_TOLERANCE = 1000
Data = dict[str, Any]


def read_rules(file: Fields, formula: Formula) -> Rules:
    weights = _weights(file.table("weights"), formula)
    limits = file.table("limits").only(*Category, "roman", "non_roman", "nation")
    by_nation, prices, doctrine = limits.table("nation"), file.table("prices"), file.table("doctrine_prices")
    if "nations" in file and not file.ids("nations"):
        raise file.error("nations", "name at least one nation, or leave the key out to allow all.")
    nation_limits = {id_: read_amounts(by_nation.table(key).only(*Category)) for id_, key in by_nation.by_id().items()}
    rules = Rules(
        **file.declared(Rules),
        nations=file.ids("nations"),
        limits=read_amounts(limits),
        roman_limits=read_amounts(limits.table("roman").only(*Category)),
        non_roman_limits=read_amounts(limits.table("non_roman").only(*Category)),
        nation_limits={id_: amounts for id_, amounts in nation_limits.items() if amounts},
        tolerances={**TOLERANCES, **read_amounts(file.table("tolerances").only(*Category), MOST_TOLERANCE)},
        prices={id_: read_costs(prices, key) for id_, key in prices.by_id().items()},
        doctrine_prices={id_: doctrine.number(key, 1, MOST_POINTS) for id_, key in doctrine.by_id().items()},
        price_changes=_price_changes(file.table("price_changes")),
        weights=weights,
        rout=_rout(file.table("rout")),
        battle=_battle(file.table("battle")),
        source=file.file,
        formula=formula if weights else None,
    )
    widest, covered = sum(rules.tolerances.values()), rules.rout.steps[-1].up_to
    if widest > covered:
        raise file.error(
            "tolerances" if "tolerances" in file else "rout",
            f"the tolerances let a legal army be {widest} points from its limit, "
            f"but the Rout Ratio table ends at {covered}.",
            f"Under [rout], give steps that reach {widest}.",
        )
    return rules


def read_points(file: Fields) -> int | None:
    """The size of the game in a rules file or an army file, if it names one."""
    return file.optional_number("points", FEWEST_POINTS, MOST_POINTS)


def _price_changes(table: Fields) -> dict[str, int]:
    kinds = {kind.casefold(): str(kind) for kind in PRICE_KINDS}
    changes = {kinds.get(id_, id_): table.number(key, CHEAPEST, DEAREST) for id_, key in table.by_id().items()}
    return {kind: percent for kind, percent in changes.items() if percent}


def _weights(table: Fields, formula: Formula) -> dict[str, str]:
    """The weights that a rules file gives, as far as they differ from the formula's own."""
    usual = formula.weights
    weights = {name: weight for name, weight in _named_weights(table, "", usual) if weight != usual[name]}
    levels = [weights.get(name, usual[name]) for name in ("leaders.elite.partial", "leaders.elite.full")]
    if not 1 <= levels[0] <= levels[1]:
        raise table.error("leaders", "partial Elite Initiative needs a factor of 1 or more, and full no less.")
    return {name: f"{weight.normalize():f}" for name, weight in weights.items()}


def _named_weights(table: Fields, prefix: str, usual: Collection[str]) -> Iterator[tuple[str, Decimal]]:
    table.only(*dict.fromkeys(name.removeprefix(prefix).split(".")[0] for name in usual if name.startswith(prefix)))
    for key, value in table.data.items():
        if prefix + key not in usual:
            yield from _named_weights(table.table(key), f"{prefix}{key}.", usual)
        elif type(value) in (int, float) and 0 <= value <= MOST_WEIGHT:
            yield prefix + key, round(Decimal(str(value)), 4)
        else:
            raise table.error(key, f"a weight is a number from 0 to {MOST_WEIGHT}, such as 1.25.")


def _rout(table: Fields) -> RoutRules:
    multipliers = table.only(*fields_of(RoutRules), "steps", "multipliers").table("multipliers")
    steps = tuple(
        RatioStep(row.only("up_to", "adjust").number("up_to", 0, MOST_POINTS), row.number("adjust", 0, 100))
        for row in table.tables("steps")
    )
    if any(a.up_to >= b.up_to or a.adjust > b.adjust for a, b in pairwise(steps)):
        raise table.error("steps", "each step must reach further than the one before, and adjust no less.")
    rout = RoutRules(
        **table.declared(RoutRules),
        steps=steps or RULES_1996.rout.steps,
        multipliers={id_: multipliers.number(key, 0, MOST_RATING) for id_, key in multipliers.by_id().items()},
    )
    if (most := rout.steps[-1].adjust) > rout.ratio:
        raise table.error("ratio", f"overspending takes {most} off the ratio, which is only {rout.ratio}.")
    return rout


def _battle(table: Fields) -> BattleRules:
    battle = BattleRules(**table.only(*fields_of(BattleRules)).declared(BattleRules))
    table.in_range("deploy_to", battle.deploy_to, battle.deploy_from, MOST_RATING)
    return battle


def rules_text(rules: Rules, format_: int = FORMAT) -> str:
    return toml_text.document({"format": format_, **rules_data(rules)})


def rules_data(rules: Rules) -> Data:
    return differences(_all_data(rules), _all_data(RULES_1996))


def _all_data(rules: Rules) -> Data:
    weights: Data = {}
    for name, weight in rules.weights.items():
        toml_text.put(weights, name.split("."), float(weight))
    by_kind = {"roman": rules.roman_limits, "non_roman": rules.non_roman_limits, "nation": rules.nation_limits}
    return {
        **{key: rule.of(rules) for key, rule in fields_of(Rules).items()},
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
