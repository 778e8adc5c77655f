"""All that a list and its rules say about an army, fact by fact, so that two sets of terms can be compared."""

import re
from collections.abc import Mapping
from enum import IntEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category, Counter, Leader, entry_for
from gboh.rules.ruleset import AuxPhase, Rules
from gboh.words import listed

NONE = "none"  # the value of a fact that the terms lack
_AUX = {
    AuxPhase.CAESAR: "for Caesar armies only",
    AuxPhase.BOTH: "for both sides",
    AuxPhase.BOTH_IF_CAESAR: "for both sides if either plays by Caesar",
}
_ROUT = {
    "elephant": "Rout Points of an elephant",
    "skirmisher": "Rout Points of a skirmisher",
    "double_multiplier": "Multiplier of a double-sized counter's TQ",
    "oc_multiplier": "Multiplier of a dead Overall Commander's Initiative",
    "leader_multiplier": "Multiplier of another dead leader's Initiative",
    "mcc_initiative": "Initiative of a dead MCC",
}


class Topic(IntEnum):
    """What a fact is about, in the order in which changes are told."""

    LIMIT = auto()  # or a cycle
    RULE = auto()
    LIST = auto()  # the list as a whole
    PRESENCE = auto()  # of a counter or leader in the list
    PRICE = auto()
    RATING = auto()
    DETAIL = auto()  # of a counter or leader, but not printed on it
    CAP = auto()


class Key(NamedTuple):
    kind: Topic
    what: str = ""  # in words, or for a rating its key in a list file
    ids: tuple[str, ...] = ()  # of the counters that it is about


Facts = dict[Key, str]


@lru_cache(maxsize=64)
def of_terms(terms: Terms) -> Mapping[Key, str]:
    nation = terms.nation
    facts = of_rules(terms.rules) | of_record(in_words(terms), terms.ratings)
    facts[Key(Topic.RULE, "This nation")] = "allowed" if terms.rules.allows(nation) else "not allowed"
    facts[Key(Topic.LIST, "Command rules")] = nation.game.label
    for id_, piece in terms.pieces.items():
        facts[Key(Topic.PRESENCE, "", (id_,))] = nation.categories[id_].label
        details = _of_counter(piece, terms) if isinstance(piece, Counter) else _of_leader(piece, terms)
        facts[Key(Topic.DETAIL, "name", (id_,))] = piece.name
        facts |= {Key(Topic.DETAIL, what, (id_,)): str(value) for what, value in details.items() if value}
    return facts


def of_rules(rules: Rules) -> Facts:
    """The facts that hold whatever the list."""
    rout, battle = rules.rout, rules.battle
    bonus = max((step.adjust for step in rout.steps), default=0) if rout.max_bonus is None else rout.max_bonus
    facts = {
        **{f"{category.label} tolerance": tolerance for category, tolerance in rules.tolerances.items()},
        "Rout Ratio": f"{rout.ratio}%",
        "Steps of the Rout Ratio": f"({', '.join(f'{step.adjust}% up to {step.up_to}' for step in rout.steps)})",
        "Largest bonus for underspending": f"{bonus}%",
        **{what: getattr(rout, key) for key, what in _ROUT.items()},
        "Elite Initiative": "on" if rules.elite else "off",
        "Boxes of troops": rules.boxes,
        "Aux Phase": _AUX[battle.aux],
        "The Push": "played" if battle.push else "not played",
        "Deployment": f"{battle.deploy_from}–{battle.deploy_to} hexes",
    }
    return {Key(Topic.RULE, what): str(value) for what, value in facts.items()}


def in_words(terms: Terms) -> dict[str, str]:
    """The limits, cycles and caps as an army file records them."""
    words = {f"{category}_limit": str(band.limit) for category, band in terms.bands.items()}
    for category in TROOPS:
        cycle = terms.nation.troops(category).cycle
        swaps = "".join(f" ({swap.up_to} {swap.buy} for {swap.instead_of})" for swap in cycle.substitutions)
        words[f"{category}_cycle"] = f"{cycle}{swaps}" or "any order"
    for category in Category:
        caps = (f"{cap.max} of {'/'.join(cap.counters)}" for cap in terms.caps(category))
        words[f"{category}_caps"] = listed(caps)
    return words


def cycle_label(recorded: str) -> str:
    """A cycle of `in_words` as a player reads it: 'HI:3, LI:1' is '3 HI, 1 LI'."""
    return re.sub(r"(^|, )([^,:]+):([0-9]+)", r"\1\3 \2", recorded)


def of_record(words: Mapping[str, str], counters: Mapping[str, Mapping[str, Any]]) -> Facts:
    """The facts in what an army file records: `in_words`, and the ratings of its counters."""
    facts = Facts()
    for what, text in words.items():
        if what.endswith("_caps"):
            for most, ids in re.findall(r"\b([0-9]+) of (\S+?),?(?= |$)", text):
                facts[Key(Topic.CAP, "", tuple(sorted(ids.split("/"))))] = most
        else:
            is_limit = what.endswith("_limit") and text.isdecimal() and len(text) < 10
            facts[Key(Topic.LIMIT, what.replace("_", " "))] = f"{int(text):,}" if is_limit else text
    for id_, row in counters.items():
        for key, value in row.items():
            if key != "name":
                text = "/".join(map(str, value)) if isinstance(value, list) else str(value)
                facts[Key(Topic.PRICE if key == "cost" else Topic.RATING, key, (id_,))] = text
    return facts


def _of_counter(counter: Counter, terms: Terms) -> dict[str, object]:
    return {
        "Doctrine price": not terms.doctrine and counter.cost_doctrine,
        "rout multiplier by house rule": entry_for(counter, terms.rules.rout.multipliers),
        "class": counter.class_,
    }


def _of_leader(leader: Leader, terms: Terms) -> dict[str, object]:
    return {
        **{f"{role}s commanded": number for role, number in leader.commands.items()},
        "serves": listed(sorted(map(terms.nation.name_of, leader.serves)), "or") if leader.serves else "",
        "same person as": leader.person != leader.id and terms.nation.name_of(leader.person),
        "Heroic Charisma": leader.heroic and "yes",
    }
