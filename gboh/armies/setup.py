"""The lists, formula, rules and collection in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from gboh.armies.holdings import Holding, holdings
from gboh.documents.catalog import Catalog
from gboh.documents.collection_file import NO_COLLECTION, Collection
from gboh.documents.list_ids import is_made, name_in
from gboh.documents.packs import Pack
from gboh.errors import Note
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.rules.ruleset import PRICE_KINDS, RULES_1996, Rules
from gboh.words import did_you_mean

MOST_TYPOS = 20


@dataclass(frozen=True)
class Setup:
    """What a player builds armies under, or what an event or a command judges them by."""

    lists: Catalog
    rules: Rules = RULES_1996
    collection: Collection = NO_COLLECTION
    collection_name: str = ""
    owners_lists: Catalog | None = None  # which say what the collection's boxes hold, if `lists` are not the owner's
    closed: str = ""  # what to call it if no other lists count, such as "the event"

    @property
    def formula(self) -> Formula:
        return self.lists.formula

    @property
    def weighed(self) -> Formula:
        """The formula with the weights of the rules."""
        return self.formula.with_weights(self.rules.weights)

    @cached_property
    def has_collection(self) -> bool:
        return bool(self.collection)

    def with_pack(self, pack: Pack) -> "Setup":
        return replace(self, rules=pack.rules, lists=self.lists.with_lists(pack.lists) if pack.lists else self.lists)

    def terms(self, army: Army) -> Terms:
        return terms_of(army, self.rules)

    def holdings(self, nation: Nation) -> Mapping[str, Holding]:
        return holdings(nation, self.collection, self._owners_nations)

    def owned(self, nation: Nation) -> dict[str, int]:
        """How many of each counter of a list the collection has. A counter that is left out is not limited."""
        found = self.holdings(nation) if self.has_collection else {}
        return {id_: one.most for id_, one in found.items() if not one.open_box}

    @cached_property
    def _owners_nations(self) -> tuple[Nation, ...]:
        return tuple((self.owners_lists or self.lists).readable()[0])

    def nations(self) -> tuple[list[Nation], list[Note]]:
        """The nations that the rules allow, and a warning for each list that cannot be read."""
        found, errors = self.lists.readable()
        return [nation for nation in found if self.rules.allows(nation)], [error.note for error in errors]

    def lists_of_the_boxes(self) -> list[Nation]:
        """The lists that tell what one copy of the games holds."""
        return [nation for nation in self.lists.readable()[0] if nation.shipped or nation.corrects]

    def typos(self, nations: Iterable[Nation]) -> list[Note]:
        """A warning for each id in the rules or the collection that no list at hand knows."""
        nations, rules, ids = list(nations), self.rules, self.lists.ids
        at_hand, owned = {*ids, *(nation.id for nation in nations)}, self.collection
        notes = [
            _stray(id_, f"there is no nation '{id_}'.", ids, file)
            for file, named in (
                (rules.source, {*rules.nations, *rules.nation_limits}),
                (self.collection_name, {*owned.nations}),
            )
            for id_ in sorted(named - at_hand)
        ]
        for kind in sorted({*rules.price_changes} - at_hand - {*PRICE_KINDS}):
            problem = f"'{kind}' is no type, category or nation, so its price change does nothing."
            notes.append(_stray(kind, problem, (*PRICE_KINDS, *ids), rules.source))
        priced = [*rules.prices, *rules.doctrine_prices, *rules.rout.multipliers]
        for file, counters in ((rules.source, priced), (self.collection_name, list(owned.counts))):
            if unknown := _unknown(counters, nations):
                known = [*nations, *self.lists.readable()[0]]
                pieces = [id_ for nation in known for id_ in nation.pieces]
                for id_ in _unknown(unknown, known)[:MOST_TYPOS]:
                    problem = f"no list has a counter '{id_}', so that line does nothing."
                    notes.append(_stray(id_, problem, pieces, file))
        return list(dict.fromkeys(notes))


def _stray(id_: str, problem: str, known: Iterable[str], file: str) -> Note:
    """The warning for an id that no list has. An id that the app made is no typo, and players never see it."""
    if is_made(id_):
        return Note(f"{name_in(id_)} is not in the lists here, so what is set for it does nothing.", place=file)
    return Note(problem, did_you_mean(id_, known), file)


def _unknown(ids: Iterable[str], nations: list[Nation]) -> list[str]:
    return [id_ for id_ in ids if not any(nation.current_id(id_) in nation.pieces for nation in nations)]
