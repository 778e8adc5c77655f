"""Checking a list for its maintainer: whether it is playable, what looks like a slip, and how to make it playable."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gboh.engine.fit import house_split, with_commander, with_staffs
from gboh.engine.lookahead import outlook
from gboh.errors import PLAIN, Note, Remedy, SearchLimitError, Way, Wording
from gboh.in_force.terms import Terms, dearest_staff
from gboh.rules.army import Army
from gboh.rules.buying import Buyer
from gboh.rules.counters import (
    BLOCK_SIZE,
    MISSILES,
    ROW_FIELDS,
    TROOPS,
    TYPES,
    Category,
    Leader,
    Piece,
    ratings,
    slower_ma,
)
from gboh.rules.findings import Severity
from gboh.rules.nation import Nation
from gboh.rules.ruleset import NON_ROMAN_LIMITS, RULES_1996, Rules
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch
from gboh.words import listed

MOUNTED_OVER_MA = 6
# The highest ratings on any counter that we know, with some room. More is likely a slip, or a footnote's digit.
_PLAUSIBLE = {"tq": 9, "size": 10, "hexes": 2, "ma": 12}
_PLAUSIBLE |= {"initiative": 9, "range": 15, "line": 9, "strategy": 12, "charisma": 9, "combat": 9}


class Remark(NamedTuple):
    """Something that lint has to say about a list."""

    code: str
    severity: Severity
    category: Category | None
    problem: str
    remedy: Remedy = ""
    row: str = ""  # the id of the counter or leader whose rating looks like a slip

    def message(self, wording: Wording = PLAIN) -> str:
        return Note(self.problem, self.remedy, self.category.label if self.category else "").message(wording)


class Review(NamedTuple):
    """A list with the remarks on it."""

    nation: Nation  # fitted, if that was asked for and possible
    remarks: list[Remark]
    fitted: Nation | None = None  # the playable list that an unplayable one could become, or has become


def lint(nation: Nation, rules: Rules = RULES_1996, clock: Clock | None = None) -> list[Remark]:
    """Make every remark on a list. The list is playable if no remark is an error."""
    clock, terms = clock or Clock(), Terms(nation, rules)
    unusable = (remark for category in Category for remark in _never_bought(terms, category, clock))
    return [*errors(terms, clock), *unusable, *oddities(nation)]


def review(nation: Nation, rules: Rules, stand_in: Leader, clock: Clock, fit: bool) -> Review:
    """Lint a list, and if it is unplayable, offer the change that mends it. With `fit`, make that change.

    `stand_in` commands a list that has no commander.
    """
    remarks = lint(nation, rules, clock)
    if playable(remarks) or rules.points:  # A size of game moves the limits by itself.
        return Review(nation, remarks)
    try:
        led = with_staffs(with_commander(nation, stand_in), rules, clock)
        is_enough = led != nation and not errors(Terms(led, rules), clock)
        split = dict(led.limits) if is_enough else house_split(led, rules, clock)
    except SearchLimitError:
        if fit:
            raise
        return Review(nation, remarks)
    if split is None:
        why = (
            " under these rules" if nation.infantry.counters or nation.mounted.counters else ", since it has no troops"
        )
        text = f"No house split makes the list playable{why}."
        return Review(nation, [*remarks, Remark("no-house-split", Severity.NOTICE, None, text)])
    fitted = replace(led, limits=split)
    change = _fitting_in_words(nation, fitted, rules)
    if fit:
        remark = Remark("house-split", Severity.NOTICE, None, f"The list now has {change}")
        return Review(fitted, [*lint(fitted, rules, clock), remark], fitted)
    remark = Remark("house-split", Severity.NOTICE, None, f"The list would be playable with {change}", Way.FIT_LIST)
    return Review(nation, [*remarks, remark], fitted)


def errors(terms: Terms, clock: Clock) -> list[Remark]:
    """List the reasons why a list is not playable."""
    return [
        *(remark for category in TROOPS for remark in _troop_errors(terms, category, clock)),
        *_leader_errors(terms, clock),
    ]


def oddities(nation: Nation) -> list[Remark]:
    """List the warnings that need no search, such as an unlikely rating or an empty group."""
    terms, usual = Terms(nation), sum(NON_ROMAN_LIMITS.values())
    remarks = [*_implausible(nation), *_odd_categories_and_missiles(nation), *_empty_groups(terms)]
    if nation.limits and terms.limit != usual:
        text = f"The house limits add up to {terms.limit:,}, where other armies have {usual:,}."
        remarks.append(Remark("limits-sum", Severity.WARNING, None, text))
    return remarks


def playable(remarks: list[Remark]) -> bool:
    return all(remark.severity is not Severity.ERROR for remark in remarks)


def _troop_errors(plain: Terms, category: Category, clock: Clock) -> Iterator[Remark]:
    every_way = plain.every_way
    for terms in every_way:
        if not TroopSearch(Buyer(terms.markets[category]), clock).any():
            market = terms.markets[category]
            stock = sum(offer.cost * offer.max for offer in market.offers.values())
            cause = (
                f"All its counters together cost {stock:,}. Add counters, or give the list a house split."
                if stock < market.band.low
                else "No mix that follows the cycle costs that much. Add a cheap counter, or change the limit."
            )
            how = "" if len(every_way) == 1 else " with Doctrine" if terms.doctrine else " without Doctrine"
            yield Remark(
                "cannot-finish",
                Severity.ERROR,
                category,
                f"there is no legal way to spend {market.band} points{how}.",
                cause,
            )


def _leader_errors(terms: Terms, clock: Clock) -> Iterator[Remark]:
    pool, category = terms.pool, Category.LEADERS
    if not pool.commanders:
        yield Remark(
            "no-commander",
            Severity.ERROR,
            category,
            "there is no Overall Commander.",
            "Give one leader the role OC.",
        )
    for commander in pool.commanders:
        if not staffs(pool, clock, Bounds({commander.id: 1})):
            text = f"{commander.name} ({commander.cost}) can lead no staff that costs {pool.band} points."
            remedy = "Check what he commands and who serves him, or give the list a house split."
            if commander.commands and (most := dearest_staff(pool, commander)) < pool.band.low:
                remedy = f"He and all the leaders that he may command cost only {most:,}. "
                remedy += "Give him more leaders to command, or give the list a house split."
            elif commander.cost < pool.band.low and not commander.commands:
                remedy = "He commands nobody. Give him a staff of other leaders."
            yield Remark("no-legal-staff", Severity.ERROR, category, text, remedy)


def _never_bought(terms: Terms, category: Category, clock: Clock) -> Iterator[Remark]:
    """Warn of each counter or leader that no legal army can hold."""
    nation, ways = terms.nation, terms.every_way if category in TROOPS else [terms]
    usable = {id_ for way in ways for id_ in outlook(Army(nation), way, category, {}, clock, any_order=True).buy}
    if not usable:
        return
    usable |= {commander.id for commander in terms.pool.commanders}
    for piece in nation.section(category).counters:
        if piece.id not in usable:
            problem = f"no legal army can hold {piece.name} ({piece.id})."
            yield Remark("never-bought", Severity.WARNING, category, problem, _why_never(piece, terms))


def _why_never(piece: Piece, terms: Terms) -> str:
    if not isinstance(piece, Leader) or not piece.max:
        return ""
    masters = [commander for commander in terms.pool.commanders if not piece.serves or commander.id in piece.serves]
    if not any(commander.commands.get(piece.role) for commander in masters):
        return f"No Overall Commander may lead him: add 1 {piece.role} to the Commands of an OC whom he serves."
    return f"No staff with him costs {terms.pool.band} points. Check his price, and the Commands of his commanders."


def _implausible(nation: Nation) -> Iterator[Remark]:
    for id_, piece in nation.pieces.items():
        for key, value in ratings(piece).items():
            if key in _PLAUSIBLE and (key, value) != ("size", BLOCK_SIZE):
                label, most = ROW_FIELDS[key].label, _PLAUSIBLE[key]
                if (slower_ma(value) if key == "ma" else value) > most:
                    text = f"{piece.name} ({id_}) has {label} {value}, and more than {most} is unusual."
                    yield Remark("implausible-rating", Severity.WARNING, nation.categories[id_], text, "Check it.", id_)


def _odd_categories_and_missiles(nation: Nation) -> Iterator[Remark]:
    for category in TROOPS:
        for counter in nation.troops(category).counters:
            who = f"{counter.name} ({counter.id})"
            if (slower_ma(counter.ma) > MOUNTED_OVER_MA) != (category is Category.MOUNTED):
                text = f"{who} has MA {counter.ma}, and a counter is mounted when its MA is over {MOUNTED_OVER_MA}."
                yield Remark("ma-category", Severity.WARNING, category, text, row=counter.id)
            elif TYPES[counter.type].category is not category:
                text = (
                    f"{who} has type {counter.type}, which usually belongs under {TYPES[counter.type].category.label}."
                )
                yield Remark("type-category", Severity.WARNING, category, text, row=counter.id)
            for code in counter.missile.split(","):
                if code and code not in MISSILES:
                    yield Remark(
                        "unusual-missile",
                        Severity.WARNING,
                        category,
                        f"{who} has the unusual missile code {code}.",
                        row=counter.id,
                    )


def _empty_groups(terms: Terms) -> Iterator[Remark]:
    for category, market in terms.markets.items():
        for group, offers in market.groups.items():
            if market.cycle.runs and not offers:
                yield Remark(
                    "empty-group",
                    Severity.WARNING,
                    category,
                    f"group {group} has no counters, so it is always skipped.",
                )


def _fitting_in_words(nation: Nation, fitted: Nation, rules: Rules) -> str:
    """Word all that fitting changes as the end of a sentence. Add a sentence if armies become smaller."""
    split = listed(f"{category.label} {fitted.limits.get(category, 0):,}" for category in Category)
    parts = [f"a house split of {split}"] if fitted.limits != nation.limits else []
    for leader in fitted.leaders.counters:
        if leader.id not in nation.pieces:
            parts.append(f"a {leader.name.lower()} with model-estimated ratings")
        elif leader != nation.pieces[leader.id]:
            parts.append(f"{leader.name} in command of all the other leaders")
    before, after = Terms(nation, rules).limit, Terms(fitted, rules).limit
    smaller = f" That makes its armies smaller: {after:,} points, and not {before:,}." if after < before else ""
    return f"{', and '.join(parts)}.{smaller}"
