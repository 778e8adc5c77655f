"""Where a roster's figures come from, and how its rules and its list differ from the standard ones."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.armies import shipped
from gboh.documents.list_ids import name_of_list
from gboh.in_force.fingerprints import is_1996, is_standard, list_fingerprint, rules_fingerprint
from gboh.in_force.terms import Terms
from gboh.rules.counters import (
    MISSILES,
    TYPES,
    Basis,
    Piece,
    Role,
    count_estimated,
    entry_for,
    group_name,
    price_text,
)
from gboh.rules.fields import Field
from gboh.rules.nation import Nation, PriceSource
from gboh.rules.ruleset import NON_ROMAN_LIMITS, PRICE_KINDS, ROMAN_LIMITS, RULES_1996, TOLERANCES, Rules
from gboh.words import counted, listed

ESTIMATED = "* Estimated ratings: check them against your own counters."
RECONSTRUCTION = "Prices are a reconstruction and not Sal Vasta's: his formula and lists are lost."
REBUILT = "The list is rebuilt. Where no source gives an MA, it is the usual one for the type."
CREDIT = "Unofficial. Competition rules by Sal Vasta (1996). Great Battles of History is published by GMT Games."
_BASES = {
    Basis.TRANSCRIBED: "transcribed from public sources on editions later than 1996",
    Basis.ESTIMATED: "estimated (marked *)",
    Basis.USER: "given by the list's author",
}
_COUNTER_WEIGHTS = {"tq": "Points for each TQ", "size": "Points for each size", "mounted": "Factor for Mounted"}
_COUNTER_WEIGHTS["doctrine"] = "Factor under Doctrine"
_LEADER_WEIGHTS = {"initiative": "Initiative", "initiative_squared": "Initiative²", "heroic": "Heroic Charisma"}


class Provenance(NamedTuple):
    """Where a list's figures come from. Each part is a sentence or two, or none."""

    origin: list[str]
    prices: list[str]
    ratings: list[str]
    method: list[str]
    is_reconstruction: bool

    @property
    def lines(self) -> list[str]:
        return [*self.origin, *self.prices, *self.ratings, *self.method, CREDIT]

    @property
    def in_brief(self) -> list[str]:
        return [*self.origin, *self.prices, *self.ratings][:2]


def provenance(terms: Terms, ids: Collection[str]) -> Provenance:
    """Where the figures of the counters and leaders with these ids come from."""
    nation, pieces = terms.nation, [terms.pieces[id_] for id_ in ids]
    bases = [text for basis, text in _BASES.items() if any(piece.basis is basis for piece in pieces)]
    return Provenance(
        origin=[] if nation.shipped else [f"The list '{nation.name}' is not one that comes with gboh."],
        prices=_whose_prices(nation, pieces),
        ratings=[f"Ratings are {listed(bases, 'or')}."] if bases else [],
        method=[REBUILT] if nation.shipped else [],
        is_reconstruction=nation.prices is PriceSource.FORMULA,
    )


def _whose_prices(nation: Nation, pieces: list[Piece]) -> list[str]:
    by_formula = [piece.name for piece in pieces if piece.by_formula]
    given = [piece.name for piece in pieces if not piece.by_formula]
    if nation.prices is PriceSource.FORMULA:
        return [RECONSTRUCTION, *([f"The list sets its own price for {listed(given)}."] if given else [])]
    if nation.prices is PriceSource.DESIGNER:
        whose = "Prices are Sal Vasta's of 1996, as the list's author gives them."
    else:
        whose = "Prices are the list's author's own."
    rebuilt = f"The price of {listed(by_formula)} is a reconstruction and not Sal Vasta's."
    return [whose, rebuilt] if by_formula else [whose]


def judged_by(terms: Terms, fingerprints: bool = True) -> str:
    """The rules, size and list in a sentence. Names can be copied, so all that is not standard has its fingerprint."""
    nation, size = terms.nation, f" at {terms.size:,} points" if terms.size else ""
    whose = f"{nation.author}'s" if nation.author else "a player's"
    which = f"({list_fingerprint(nation)})" if fingerprints else f'"{nation.name}"'
    own = f"{whose} {'correction of the list' if nation.corrects else 'own list'} {which}"
    list_ = "the list that comes with gboh" if nation.shipped else own
    title = f"{rules_title(terms.rules, fingerprints)}{size} and {list_}"
    return f"Judged by {title}." if is_standard(terms) else f"Not the standard game: judged by {title}."


def own_setup(terms: Terms) -> str:
    """What is not standard, in a few words to the player whose game it is, or '' if nothing."""
    nation = terms.nation
    parts = [] if is_1996(terms.rules) else [rules_title(terms.rules, fingerprint=False)]
    parts += [f"{terms.size:,} points"] if terms.size else []
    parts += [] if nation.shipped else ["a corrected list" if nation.corrects else "your own list"]
    return f"With {listed(parts)}." if parts else ""


def rules_title(rules: Rules, fingerprint: bool = True) -> str:
    name = f' "{rules.name}"' if rules.name else ""
    mark = f" ({rules_fingerprint(rules)})" if fingerprint else ""
    return "the 1996 rules" if is_1996(rules) else f"the house rules{name}{mark}"


def limit_change(terms: Terms) -> str:
    """A sentence on the limits if they are not those of 1996."""
    usual = ROMAN_LIMITS if terms.nation.roman else NON_ROMAN_LIMITS
    limits = terms.limits
    if limits == usual:
        return ""
    whose = "A house split" if limits == Terms(terms.nation).limits else "Limits from the house rules"
    whose = f"A game of {terms.size:,} points" if terms.size else whose
    return (
        f"{whose}: {listed(f'{c.label} {limits[c]:,} (1996: {usual[c]:,})' for c in limits if limits[c] != usual[c])}."
    )


def rule_changes(terms: Terms) -> list[str]:
    rules, nation = terms.rules, terms.nation
    lines = [
        f"House rules: {rules.name}." if rules.name else "",
        limit_change(terms),
        *_general_changes(replace(rules, points=None, house_splits=True), [nation]),  # The limits have told of those.
    ]
    priced = {**rules.prices, **rules.doctrine_prices}
    plain = Terms(nation, doctrine=terms.doctrine).pieces
    for id_, piece in terms.pieces.items():
        now, before = price_text(piece), price_text(plain[id_])
        if now != before and entry_for(piece, priced) is not None:
            lines.append(f"{piece.name} costs {now}, where the list has {before}.")
        if id_ in terms.counters and (multiplier := entry_for(piece, rules.rout.multipliers)) is not None:
            lines.append(f"{piece.name} counts {multiplier} × TQ in Rout Points.")
    return [line for line in lines if line]


def all_changes(rules: Rules, lists: Sequence[Nation] = ()) -> list[str]:
    """How the rules differ from 1996, in brief, for all nations at once. `lists` give the names of those not ours."""
    lines = _general_changes(rules, lists)
    if rules.limits or rules.roman_limits or rules.non_roman_limits or rules.nation_limits:
        lines.append("The spending limits are changed.")
    if single := {*rules.prices, *rules.doctrine_prices, *rules.rout.multipliers}:
        lines.append(f"The price or the Rout Points of {counted(len(single), 'single counter')} are changed.")
    return lines


def _general_changes(rules: Rules, lists: Sequence[Nation]) -> list[str]:
    """The differences from 1996 that read the same for every nation."""
    changed = ((rule, value) for _, rule, value in rules.declared() if value != rule.default and rule.key != "name")
    lines = [_rule_changed(rule, value) for rule, value in changed]
    for category, tolerance in rules.tolerances.items():
        if tolerance != TOLERANCES[category]:
            lines.append(f"The {category.label} tolerance is {tolerance}, not {TOLERANCES[category]}.")
    if rules.nations:
        lines.append(f"Nations allowed: {listed(_nation_name(id_, lists) for id_ in rules.nations)}.")
    if rules.rout.steps != RULES_1996.rout.steps:
        lines.append(f"The ratio moves {listed(f'by {s.adjust} up to {s.up_to} points' for s in rules.rout.steps)}.")
    return lines + _price_changes(rules, lists)


def _rule_changed(rule: Field, value: object) -> str:
    usual = "" if rule.default is None else f", not {rule.in_words(rule.default)}"
    return rule.sentence.format(rule.in_words(value)) or f"{rule.label}: {rule.in_words(value)}{usual}."


def _nation_name(id_: str, lists: Sequence[Nation]) -> str:
    return name_of_list(id_, [*lists, *filter(None, [shipped.catalog().shipped(id_)])])


def _price_changes(rules: Rules, lists: Sequence[Nation]) -> list[str]:
    def name_of(kind: str) -> str:
        return (group_name(kind) or kind) if kind in PRICE_KINDS else _nation_name(kind, lists)

    changes = [
        f"{name_of(kind)} {abs(percent)}% {'cheaper' if percent < 0 else 'dearer'}"
        for kind, percent in rules.price_changes.items()
    ]
    usual = rules.formula.weights if rules.formula else {}
    return [f"Prices are changed: {listed(changes)}."] * bool(changes) + [
        f"{weight_label(name)} in the price formula: {weight}, not {usual[name]}."
        for name, weight in rules.weights.items()
    ]


def weight_label(name: str) -> str:
    """A weight of the price formula in words, from its key in a rules file."""
    match name.split("."):
        case ["type", code]:
            return f"Factor for {TYPES[code].name}"
        case ["missile", code]:
            return f"Points for {MISSILES.get(code, 'other missiles')}"
        case ["leaders", "role", code]:
            return f"Factor for each {Role(code).label}"
        case ["leaders", "elite", level]:
            return f"Factor for {level} Elite Initiative"
        case ["leaders", *_, rating]:
            return f"Points for a leader's {_LEADER_WEIGHTS.get(rating, rating)}"
    return _COUNTER_WEIGHTS.get(name, name)


def basis_of(nation: Nation) -> str:
    """How far a list's ratings can be trusted, in a word or two."""
    estimated = count_estimated(nation.pieces.values())
    if not nation.shipped:
        whose = "corrected" if nation.corrects else f"{nation.author}'s" if nation.author else "your own"
        return f"{whose}, {estimated} estimated" if estimated else whose
    return (
        "all estimated" if estimated == len(nation.pieces) else f"{estimated} estimated" if estimated else "transcribed"
    )
