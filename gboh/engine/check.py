"""Judging an army: its verdict, with every reason why it is not legal, in a player's words."""

from collections import Counter as Tally
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from gboh.errors import PLAIN, Way, Wording
from gboh.in_force.changes import History, notices
from gboh.in_force.fingerprints import army_fingerprint, is_1996, is_standard, list_fingerprint, rules_fingerprint
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.buying import Basket, Buyer, Market, replay
from gboh.rules.counters import TROOPS, Category
from gboh.rules.findings import Code, Finding
from gboh.rules.formations import officer_findings
from gboh.rules.limits import spending_findings, stock_findings
from gboh.rules.nation import Cap
from gboh.rules.rout import Rout
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch, find_order
from gboh.words import did_you_mean, listed

# Errors that further purchases might mend.
MAY_MEND = {Code.UNDERSPENT, Code.MUST_KEEP_BUYING, Code.CYCLE_BROKEN, Code.NO_COMMANDER}
MOST_SUGGESTIONS = 20  # So many unknown ids get a "Did you mean", which is slow to find.
FROZEN = "The list is frozen as an earlier gboh had it, without the substitutions and leaders added since."


class Status(StrEnum):
    LEGAL = "legal"
    UNFINISHED = "unfinished"  # further purchases alone can make it legal
    ILLEGAL = "illegal"


@dataclass(frozen=True)
class Verdict:
    """All that is known of an army once it is judged: its status, findings, spending and Rout Level."""

    army: Army  # in a legal order, where there is one
    terms: Terms
    status: Status
    findings: tuple[Finding, ...]
    spent: Mapping[Category, int]
    rout_points: int
    buyers: Mapping[Category, Buyer]  # for each category that can be bought in some order

    @property
    def legal(self) -> bool:
        return self.status is Status.LEGAL

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_error]

    @property
    def total(self) -> int:
        return sum(self.spent.values())

    @property
    def rout(self) -> Rout | None:
        return self.terms.rout(self.rout_points, self.total)

    @property
    def routs_at(self) -> int | None:
        """Give the losses at which the army routs. An unfinished army has none, as purchases will change it."""
        return self.rout.routs_at if self.rout and self.status is not Status.UNFINISHED else None

    @property
    def fingerprint(self) -> str:
        return army_fingerprint(self.army, self.terms)

    @cached_property
    def history(self) -> History:
        return History(self.army, self.terms)

    def to_json(self, wording: Wording = PLAIN) -> dict[str, Any]:
        rout = self.rout
        return {
            "legal": self.legal,
            "status": self.status,
            "nation": self.army.nation.id,
            "spent": {**self.spent, "total": self.total},
            "rout": rout
            and {
                "points": rout.points,
                "ratio": rout.ratio,
                "level": rout.hundredths / 100 if rout.hundredths % 100 else rout.hundredths // 100,
                "routs_at": rout.routs_at,
            },
            "army": {category: list(self.army.ids(category)) for category in Category},
            "elite": dict(self.army.elite),
            "doctrine": self.army.doctrine,
            "fingerprint": self.fingerprint,
            "judged_by": _judged_by(self.terms),
            "findings": [finding_json(finding, wording) for finding in self.findings],
            "changes": self.history.to_json(),
        }


class JudgedTroops(NamedTuple):
    """The part of a verdict that is about Infantry alone, or Mounted alone."""

    buyer: Buyer | None  # if the counters can be bought in some order
    faults: list[Finding]


def check(
    army: Army,
    rules: Rules = RULES_1996,
    clock: Clock | None = None,
    finishable: Collection[Category] = (),
    judged: Mapping[Category, JudgedTroops] | None = None,
) -> Verdict:
    """Judge an army. It is legal if some order of buying its counters is.

    A caller who knows that a category is `finishable`, or has `judged` the troops, saves those searches.
    """
    terms, clock = terms_of(army, rules), clock or Clock()
    found = choice_findings(army, terms)
    spent: dict[Category, int] = {}
    buyers: dict[Category, Buyer] = {}
    for category in TROOPS:
        market, ids = terms.markets[category], army.known(category)
        spent[category] = market.cost(ids)
        buyer, faults = judged[category] if judged else judge_troops(terms, category, ids, clock)
        found += faults
        if buyer:
            buyers[category] = buyer
            if buyer.finished and tuple(buyer.bought) != ids and ids == army.ids(category):
                army = army.with_ids(category, buyer.bought)
                text = "the counters are not listed in an order of purchase, but there is a legal one."
                found.append(Finding(Code.REORDERED, category, text))
    spent[Category.LEADERS] = staff_of(army, terms).spent
    found += [*_dead_ends(army, terms, found, finishable, clock), *officer_findings(army), *notices(army, terms)]

    errors = {finding.code for finding in found if finding.is_error}
    status = Status.LEGAL if not errors else Status.UNFINISHED if errors <= MAY_MEND else Status.ILLEGAL
    found.sort(key=lambda finding: (not finding.is_error, [None, *Category].index(finding.category)))
    if errors & {Code.CYCLE_BROKEN, Code.UNKNOWN_COUNTER} and History(army, terms).had_wider_list:
        found[0] = replace(found[0], problem=f"{found[0].problem} {FROZEN}")
    return Verdict(army, terms, status, tuple(found), spent, terms.rout_points_of(army), buyers)


def judge_troops(terms: Terms, category: Category, ids: Sequence[str], clock: Clock) -> JudgedTroops:
    """Judge Infantry or Mounted alone: find an order of purchase, and the faults if it is not a legal finish."""
    market = terms.markets[category]
    buyer = find_order(market, ids, clock, stops=Basket(market, ids).finished)
    faults = [] if buyer and buyer.finished else list(_troop_faults(terms, category, ids, buyer is not None, clock))
    return JudgedTroops(buyer, faults)


def staff_of(army: Army, terms: Terms) -> Staff:
    return Staff(terms.pool, army.known(Category.LEADERS), army.elite)


def choice_findings(army: Army, terms: Terms) -> list[Finding]:
    """List the findings that need no search: those about the nation, the ids and the leaders."""
    return [*_nation_findings(army, terms), *_stray_ids(army), *staff_of(army, terms).findings()]


def finding_json(finding: Finding, wording: Wording) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "category": finding.category,
        "message": finding.message(wording),
        "rule": finding.code.rule,
        "counter": finding.counter,
        "numbers": dict(finding.numbers),
    }


def _judged_by(terms: Terms) -> dict[str, Any]:
    nation, rules = terms.nation, terms.rules
    return {
        "standard": is_standard(terms),
        "points": terms.limit,
        "rules": {"name": rules.name, "fingerprint": rules_fingerprint(rules), "standard": is_1996(rules)},
        "list": {"name": nation.name, "fingerprint": list_fingerprint(nation), "shipped": nation.shipped},
    }


def _can_finish(army: Army, terms: Terms, category: Category, clock: Clock) -> bool:
    """Tell whether further purchases can make this category of the army legal."""
    ids = army.known(category)
    bounds = Bounds(Tally(ids))
    if category is Category.LEADERS:
        return bool(staffs(terms.pool, clock, bounds, army.elite))
    market = terms.markets[category]
    starts = filter(None, [replay(market, ids) if ids else None, Buyer(market)])
    return any(TroopSearch(buyer, clock, bounds).any() for buyer in starts)


def _dead_ends(
    army: Army, terms: Terms, found: list[Finding], finishable: Collection[Category], clock: Clock
) -> list[Finding]:
    """Report each unfinished category that no further purchases can make legal."""
    dead_ends = []
    for category in (category for category in Category if category not in finishable):
        errors = {finding.code for finding in found if finding.category is category and finding.is_error}
        if errors and errors <= MAY_MEND and not _can_finish(army, terms, category, clock):
            way_out = "Drop or change a counter." if army.ids(category) else "No army of this list can spend that much."
            text = f"no further purchases lead to a legal finish at {terms.bands[category]} points."
            dead_ends.append(Finding(Code.DEAD_END, category, text, way_out))
    return dead_ends


def _nation_findings(army: Army, terms: Terms) -> Iterator[Finding]:
    nation, rules = army.nation, terms.rules
    if not rules.allows(nation):
        text = f"These rules do not allow {nation.name}."
        yield Finding(Code.NATION_NOT_ALLOWED, None, text, Way.PLAY_ALLOWED.using(ids=listed(rules.nations, "or")))
    if army.points and army.points != terms.limit:
        text = f"The rules fix the game at {terms.limit:,} points, so the army's own {army.points:,} do not count."
        yield Finding(Code.SIZE_FIXED, None, text)
    if army.doctrine and not terms.has_doctrine:
        yield Finding(Code.NO_DOCTRINE, None, f"{nation.name} has no Doctrine prices, so Doctrine changes nothing.")


def _stray_ids(army: Army) -> Iterator[Finding]:
    """Report the ids that the list does not have, or has in another category."""
    nation, suggestions = army.nation, 0
    for category in Category:
        for id_, count in Tally(army.ids(category)).items():
            home = nation.categories.get(id_)
            if home is None:
                was = army.saved.counters.get(id_) if army.saved else None
                if was:
                    price = f" It cost {was['cost']} points." if "cost" in was else ""
                    text, hint = f"{army.name_of(id_)} is not in this list.{price}", ""
                else:
                    suggestions += 1
                    text = f"{nation.name} has no counter '{id_}'."
                    hint = did_you_mean(id_, nation.pieces) if suggestions <= MOST_SUGGESTIONS else ""
                remedy = hint, f"It is kept ({count} in the army) but not counted: replace or remove it."
                yield Finding(Code.UNKNOWN_COUNTER, category, text, remedy, {"count": count}, id_)
            elif home is not category:
                text = f"{nation.name_of(id_)} belongs under {home.label} and is not counted here."
                yield Finding(
                    Code.WRONG_CATEGORY, category, text, "Remove it, and buy it there.", {"count": count}, id_
                )


def _troop_faults(
    terms: Terms, category: Category, ids: Sequence[str], has_order: bool, clock: Clock
) -> Iterator[Finding]:
    """Say why Infantry or Mounted is not legal: its stock, its spending, or the cycle."""
    market = terms.markets[category]
    basket, band = Basket(market, ids), market.band
    yield from stock_findings(category, basket.counts, terms.pieces, market.caps)
    next_up = basket.still_affordable()
    affordable = (terms.pieces[next_up.id].name, next_up.cost) if next_up else None
    yield from spending_findings(category, basket.spent, band, affordable)
    if has_order:
        return
    dearest = max(market.offers[id_].cost for id_ in ids)
    past_limit = basket.spent - dearest >= band.limit
    if past_limit and basket.spent <= band.high:
        text = (
            f"{basket.spent:,} spent, so the limit of {band.limit:,} was reached before the last purchase, "
            f"even if that was the dearest counter ({dearest})."
        )
        numbers = {"spent": basket.spent, "limit": band.limit}
        yield Finding(Code.BOUGHT_PAST_LIMIT, category, text, "Buying ends at the limit: drop a counter.", numbers)
    lenient = _lenient(basket, past_limit or basket.spent > band.high)
    if lenient == market or not find_order(lenient, ids, clock, stops=False):
        yield _cycle_fault(terms, category, lenient, ids)


def _lenient(basket: Basket, overspent: bool) -> Market:
    """Widen the market to hold all that was bought, so that the cycle is judged apart from other faults."""
    market, counts = basket.market, basket.counts
    return Market(
        {id_: offer._replace(max=max(offer.max, counts[id_])) for id_, offer in market.offers.items()},
        market.cycle,
        tuple(Cap(cap.counters, cap.max - min(0, basket.cap_room(cap))) for cap in market.caps),
        market.band._replace(limit=basket.spent) if overspent else market.band,
    )


def _cycle_fault(terms: Terms, category: Category, market: Market, ids: Sequence[str]) -> Finding:
    """Explain a broken cycle: follow the most natural order of purchase, and say where it sticks."""
    buyer, rest = Buyer(market), Tally(ids)
    while fitting := [offer for offer in buyer.allowed() if rest[offer.id]]:
        dearest = [offer for offer in fitting if offer.group == fitting[0].group][-1]
        buyer.buy(dearest.id)
        rest[dearest.id] -= 1
    by_group = Tally(market.offers[id_].group for id_ in rest.elements())
    spare = listed(f"{count} {group}" for group, count in by_group.items())
    text = f"no order of buying these counters follows the cycle {market.cycle.label}. "
    for reading in buyer.due():
        group = market.cycle.slots[reading.position.slot]
        if blocker := buyer.affordable(group):
            text += (
                f"Go-around {reading.go_around} needs another {group}, which cannot be skipped while "
                f"{terms.pieces[blocker.id].name} ({blocker.cost}) is available and affordable. "
                f"That leaves {spare} with no slot."
            )
            remedy = f"Add {group}, or drop {listed(by_group, 'or')}."
            break
    else:
        text += f"The limit is reached with {spare} still to be bought."
        remedy = "Drop or change a counter."
    return Finding(Code.CYCLE_BROKEN, category, text, remedy, {"placed": len(buyer.bought), "unplaced": rest.total()})
