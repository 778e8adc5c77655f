"""Short codes that change whenever something that matters in play does. Files store them: keep them stable."""

import hashlib
import json
from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, lru_cache
from typing import Any

import tomli

from gboh import resources
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category, ratings
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules

ONLY_WIDENED = "only_widened"  # in list_history.toml


def digest(data: object) -> str:
    code = hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()
    return f"{code[:4]}-{code[4:8]}"


@lru_cache(maxsize=64)
def list_fingerprint(nation: Nation) -> str:
    return digest(
        [
            [nation.command_rules, nation.roman, nation.limits],
            {id_: ratings(piece) for id_, piece in nation.pieces.items()},
            {c.id: c.cost_doctrine for category in TROOPS for c in nation.troops(category).counters},
            {one.id: [one.person, one.commands, one.serves, one.heroic] for one in nation.leaders.counters},
            [[nation.troops(c).cycle.runs, nation.troops(c).cycle.substitutions] for c in TROOPS],
            [nation.section(category).caps for category in Category],
        ]
    )


def is_same_list(nation: Nation, fingerprint: str) -> bool:
    """Whether a fingerprint is this list's, or differs only by what a release of gboh has widened it with."""
    return fingerprint in same_lists(list_fingerprint(nation))


def same_lists(fingerprint: str) -> Sequence[str]:
    """The fingerprints that count as one list with this one, oldest first. Each only widens the one before it."""
    return _widenings().get(fingerprint, [fingerprint])


@cache
def list_history() -> Mapping[str, Mapping[str, dict[str, Any]]]:
    """Each shipped list's releases by their fingerprints, oldest first, with how each differs from the next."""
    return tomli.loads(resources.text("list_history.toml"))


@cache
def _widenings() -> Mapping[str, Sequence[str]]:
    found, same = {}, list[str]()
    for fingerprint, difference in (release for one in list_history().values() for release in one.items()):
        same.append(fingerprint)
        found[fingerprint] = same
        same = same if difference.get(ONLY_WIDENED) else []
    return found


@lru_cache(maxsize=64)
def rules_fingerprint(rules: Rules) -> str:
    """A digest of what differs from 1996 in the rules, so that a new key with a default changes nothing."""
    if rules is RULES_1996:
        return digest({})
    return digest(differences(asdict(replace(rules, name="", source="", formula=None)), asdict(RULES_1996)))


def is_1996(rules: Rules) -> bool:
    """Whether the rules are those of 1996, whatever they are called."""
    return rules_fingerprint(rules) == rules_fingerprint(RULES_1996)


def is_standard(terms: Terms) -> bool:
    """Whether these are the rules of 1996, at the usual size, with a list that comes with gboh."""
    return is_1996(terms.rules) and not terms.size and terms.nation.shipped


def army_fingerprint(army: Army, terms: Terms) -> str:
    """A digest of an army's counters, their prices and the rules. Its name and order do not count."""
    bought = {id_: terms.ratings[id_] for id_ in army.all_ids if id_ in terms.pieces}
    counts = [Tally(army.ids(category)) for category in Category]
    return digest([counts, army.elite, army.doctrine, bought, terms.bands, rules_fingerprint(terms.rules)])


def differences(data: Mapping[str, Any], usual: Mapping[str, Any]) -> dict[str, Any]:
    """All in the data that differs from the usual, however deep."""
    return {
        name: differences(item, usual.get(name, {})) if isinstance(item, Mapping) else item
        for name, item in data.items()
        if item != usual.get(name)
    }
