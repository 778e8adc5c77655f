"""The first page: the nations to choose from, era by era."""

from collections.abc import Sequence
from typing import NamedTuple

from gboh.armies.owning import Fielding, fielding
from gboh.errors import Note
from gboh.in_force.fingerprints import is_1996
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Counter, count_estimated
from gboh.rules.nation import Nation
from gboh.sheets.provenance import CREDIT, basis_of, rules_title
from gboh.web import player_setup
from gboh.web.army_links import address, size_problem
from gboh.web.exchange import WORDING, Answer, Ask
from gboh.web.owning import at_hand
from gboh.words import listed

NO_ERA = "Other nations"
MOST_COMMANDERS = 3


class NationCard(NamedTuple):
    terms: Terms
    address: str  # of its empty army
    fielding: Fielding | None  # if the player has a collection

    @property
    def nation(self) -> Nation:
        return self.terms.nation

    @property
    def too_large(self) -> Note | None:
        return size_problem(self.terms)

    @property
    def commanders(self) -> str:
        names = [leader.name for leader in self.terms.pool.commanders]
        if len(names) > MOST_COMMANDERS:
            names[MOST_COMMANDERS - 1 :] = [f"{len(names) - MOST_COMMANDERS + 1} others"]
        return listed(names, "or") if names else ""

    @property
    def counters(self) -> list[Counter]:
        """The counters that stand for the nation: those that its list names, or else its first foot and horse."""
        nation, counters = self.nation, self.terms.counters
        picked = [counters[id_] for id_ in nation.look.counters if id_ in counters]
        return picked or [*nation.infantry.counters[:1], *nation.mounted.counters[:1]]

    @property
    def caveat(self) -> str:
        """A word on a list that is not ours, or whose ratings are all estimates. The builder marks single ones."""
        pieces = self.nation.pieces.values()
        return basis_of(self.nation) if not self.nation.shipped or count_estimated(pieces) == len(pieces) else ""


class Era(NamedTuple):
    name: str
    cards: Sequence[NationCard]

    @property
    def centuries(self) -> str:
        """Such as '4th century BC' or '3rd to 1st century BC', or '' if no nation gives its year."""
        years = sorted(card.nation.look.year for card in self.cards if card.nation.look.year)
        if not years:
            return ""
        (first, first_side), (last, side) = _century(years[0]), _century(years[-1])
        since = f"{first} century {first_side} to " if first_side != side else f"{first} to " if first != last else ""
        return f"{since}{last} century {side}"


def _century(year: int) -> tuple[str, str]:
    number = (abs(year) + 99) // 100
    ending = "th" if number // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}", "BC" if year < 0 else "AD"


def nations(ask: Ask) -> Answer:
    (found, warnings), rules = ask.setup.nations(), ask.setup.rules
    by_era, owner = dict[str, list[NationCard]](), at_hand(ask)
    for nation in sorted(found, key=lambda one: (not one.look.era, one.look.year is None, one.look.year or 0)):
        terms = Terms(nation, rules)
        card = NationCard(
            terms, address(Army(nation), rules, ask), fielding(terms, owner) if owner.collection else None
        )
        by_era.setdefault(nation.look.era or NO_ERA, []).append(card)
    html = ask.render(
        "nations",
        eras=[Era(name, cards) for name, cards in by_era.items()],
        errors=[*(note.message(WORDING) for note in warnings), *player_setup.problems(ask.stored, ask.host.setup)],
        house_rules="" if is_1996(rules) else rules_title(rules, fingerprint=False),
        credit=CREDIT,
    )
    return Answer("Choose a nation", html, "/")
