"""The lists, formula, rules and collection in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from gboh.core.holdings import Holding, holdings
from gboh.in_force.terms import Terms, terms_of
from gboh.notation.catalog import Catalog
from gboh.notation.collection_file import NO_COLLECTION, Collection
from gboh.notation.packs import Pack
from gboh.remedies import Note
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.rules.prices import Formula
from gboh.rules.ruleset import PRICE_KINDS, RULES_1996, Rules
from gboh.words import did_you_mean

MOST_TYPOS = 20


@dataclass(frozen=True)
class Setup:
    lists: Catalog
    rules: Rules = RULES_1996
    collection: Collection = NO_COLLECTION
    collection_name: str = ""
    owners_lists: Catalog | None = None  # which say what the collection's boxes hold, if `lists` are not his own
    closed: str = ""  # what to call it if no other lists count, such as "the event"

    @property
    def formula(self) -> Formula:
        return self.lists.formula

    @property
    def weighed(self) -> Formula:
        """The formula with the weights of the rules."""
        return self.formula.with_weights(self.rules.weights)

    def with_pack(self, pack: Pack) -> "Setup":
        return replace(self, rules=pack.rules, lists=self.lists.with_lists(pack.lists) if pack.lists else self.lists)

    def terms(self, army: Army) -> Terms:
        return terms_of(army, self.rules)

    def holdings(self, nation: Nation) -> Mapping[str, Holding]:
        return holdings(nation, self.collection, self._of_the_owner)

    def owned(self, nation: Nation) -> dict[str, int]:
        """How many he owns of a list's counters. He is taken to own any that is left out, up to its Max."""
        found = self.holdings(nation) if self.collection else {}
        return {id_: one.most for id_, one in found.items() if not one.open_box}

    @cached_property
    def _of_the_owner(self) -> tuple[Nation, ...]:
        return tuple((self.owners_lists or self.lists).readable()[0])

    def nations(self) -> tuple[list[Nation], list[Note]]:
        """The nations that the rules allow, and a warning for each list that cannot be read."""
        found, errors = self.lists.readable()
        return [nation for nation in found if self.rules.allows(nation)], [error.note for error in errors]

    def box(self) -> list[Nation]:
        """The lists that tell what one copy of the games holds."""
        return [nation for nation in self.lists.readable()[0] if nation.shipped or nation.corrects]

    def typos(self, nations: Iterable[Nation]) -> list[Note]:
        """A warning for each id in the rules or the collection that no list at hand knows."""
        nations, rules, ids = list(nations), self.rules, self.lists.ids
        by_file = {rules.source: {*rules.nations, *rules.nation_limits}}
        by_file.setdefault(self.collection_name, set()).update(self.collection.nations)
        notes = [
            Note(f"there is no nation '{id_}'.", did_you_mean(id_, ids), file)
            for file, named_ids in by_file.items()
            for id_ in sorted(named_ids - {nation.id for nation in nations} - set(ids))
        ]
        for kind in sorted({*rules.price_changes} - {nation.id for nation in nations} - {*ids, *PRICE_KINDS}):
            problem = f"'{kind}' is no type, category or nation, so its price change does nothing."
            notes.append(Note(problem, did_you_mean(kind, (*PRICE_KINDS, *ids)), rules.source))
        priced = [*rules.prices, *rules.doctrine_prices, *rules.rout.multipliers]
        for file, named in ((rules.source, priced), (self.collection_name, list(self.collection.counts))):
            if unknown := _unknown(named, nations):
                known = [*nations, *self.lists.readable()[0]]
                for id_ in _unknown(unknown, known)[:MOST_TYPOS]:
                    hint = did_you_mean(id_, (piece for nation in known for piece in nation.pieces))
                    notes.append(Note(f"no list has a counter '{id_}', so that line does nothing.", hint, file))
        return notes


def _unknown(ids: Iterable[str], nations: list[Nation]) -> list[str]:
    return [id_ for id_ in ids if not any(nation.current_id(id_) in nation.pieces for nation in nations)]
