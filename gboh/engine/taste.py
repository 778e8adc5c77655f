"""What makes a legal army one that a veteran would field.

He buys the troops that his nation is known for, and otherwise likes good counters. He fills one kind before another and
one legion before the next, and has some of every group in the cycle.
"""

import random
from collections import Counter as Tally
from collections.abc import Collection, Iterable, Sequence
from math import pow, sqrt
from statistics import fmean

from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer, Offer
from gboh.rules.counters import Counter, Leader, Role
from gboh.rules.formations import legions
from gboh.rules.nation import Nation
from gboh.search.bounds import Worth, added_up, likeness

# These weights are model-estimated.
TQ_POWER = 8  # One more TQ is liked about three times as much.
BONUS = 2  # TQ, for an elephant or a guard
GUARD_TQ, MOST_GUARDS = 8, 2  # A guard has at least this TQ, and at most this Max.
WHIM = 0.7  # the spread of the logarithm by which one player's likings differ from another's
KNOWN_FOR = 4  # He buys so many of each counter on his nation's card, if there are so many.
OWN_GROUP = 9  # A substitute must be liked so many times as much to have an even chance.
FIRST = 10**4  # times the liking, for what comes before all others of its sort


class Taste:
    """One player's, for one army: it is drawn at random, and then held to."""

    def __init__(self, terms: Terms, begun: Collection[str], dice: random.Random) -> None:
        self._terms, self._dice = terms, dice
        self._known_for = _known_for(terms.nation)
        listed = terms.nation.infantry.counters + terms.nation.mounted.counters
        self._liking = {one.id: self._liking_for([one]) for one in listed}
        self._legion: dict[str, list[str]] = {}  # of each counter that has one
        for members in legions(terms.nation).values():
            ids = [one.id for one in members]
            liking = self._liking_for(members) * (FIRST if any(id_ in begun for id_ in ids) else 1)
            self._liking |= {id_: liking + self._liking[id_] / FIRST for id_ in ids}  # Its own liking breaks a tie.
            self._legion |= dict.fromkeys(ids, ids)

    def choose(self, buyer: Buyer, offers: Sequence[Offer]) -> Offer:
        def begins_a_legion(offer: Offer) -> bool:
            return offer.id in self._legion and not any(buyer.counts[id_] for id_ in self._legion[offer.id])

        group = offers[0].group
        for offer in offers:  # As a substitute, one of what he is known for will do.
            if buyer.counts[offer.id] < min(self._known_for[offer.id], offer.max if offer.group == group else 1):
                return offer
        own = self._favourite(offer for offer in offers if offer.group == group)
        others = [offer for offer in offers if offer.group != group and not begins_a_legion(offer)]
        if not others or not any(buyer.counts[offer.id] for offer in buyer.market.groups[group]):
            return own
        other = self._favourite(others)
        if begins_a_legion(own):
            return other
        if own.id in self._legion:  # He fills his legions, unless he likes some auxiliaries better.
            return self._favourite([own, *(offer for offer in others if offer.id not in self._legion)])
        chances = sqrt(OWN_GROUP * self._liking[own.id]), sqrt(self._liking[other.id])
        return self._dice.choices((own, other), chances)[0]

    def of_leaders(self) -> Worth:
        """He chooses his commander first, and then the staff. In each he likes Initiative."""
        leaders = self._terms.pool.leaders
        return added_up({id_: round(self._ability(one) * self._whim()) for id_, one in leaders.items()})

    def nearness_to(self, draft: Tally[str]) -> Worth:
        """To change a draft, he adds more of its kinds rather than a new one, and keeps what he is known for."""
        alike = likeness(draft)
        return lambda id_, count: alike(id_, count) + min(count, self._known_for[id_]) - (0 if draft[id_] else count)

    def _favourite(self, offers: Iterable[Offer]) -> Offer:
        return max(offers, key=lambda offer: self._liking[offer.id])

    def _liking_for(self, counters: Sequence[Counter]) -> float:
        quality, size = fmean(map(_quality, counters)), fmean(one.size for one in counters)
        return pow(quality, TQ_POWER) * size * size * self._whim()

    def _ability(self, leader: Leader) -> int:
        initiative = leader.initiative or self._terms.rules.rout.mcc_initiative
        return FIRST * initiative**2 if leader.role is Role.OC else initiative**3

    def _whim(self) -> float:
        return self._dice.lognormvariate(0, WHIM)


def _quality(counter: Counter) -> int:
    """Its TQ, and more for an elephant, which frightens horse and is cheap to lose, and for a few picked guards."""
    is_guard = counter.tq >= GUARD_TQ and counter.max <= MOST_GUARDS and not counter.formation
    return counter.tq + (BONUS if counter.type == "EL" or is_guard else 0)


def _known_for(nation: Nation) -> Tally[str]:
    """How many he wants of each counter on his nation's card. A legion of several kinds stands for any other."""
    sizes = {one.id: formation.size or 0 for formation, members in nation.members.items() for one in members}
    return Tally({id_: sizes.get(id_, KNOWN_FOR) for id_ in nation.look.counters})
