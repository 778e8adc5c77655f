"""What the server works with, and what it remembers only to answer faster."""

from collections.abc import Mapping
from functools import lru_cache

from gboh.engine.lookahead import Outlook, outlook
from gboh.files.catalog import Catalog
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.rules.terms import terms_of
from gboh.search.clock import Clock

SEARCH_SECONDS = 5.0


class Workshop:
    def __init__(self, rules: Rules, owned: Mapping[str, int]) -> None:
        self.rules, self._owned = rules, owned
        self._catalog, self._stamps = Catalog(), object()
        # A click changes one category, so the other two need no new search.
        self._outlook = lru_cache(maxsize=256)(self._search)

    def catalog(self) -> Catalog:
        """Read afresh when a list has been added or edited."""
        fresh = Catalog()
        stamps = [(path, path.exists() and path.stat().st_mtime_ns) for path in fresh.paths.values()]
        if stamps != self._stamps:
            self._catalog, self._stamps = fresh, stamps
            self._outlook.cache_clear()
        return self._catalog

    def owned(self, nation: Nation) -> dict[str, int]:
        return nation.by_current_id(self._owned)

    def outlook(self, army: Army, category: Category) -> Outlook:
        elite = tuple(army.elite.items()) if category is Category.LEADERS else ()
        return self._outlook(army.nation.id, army.doctrine, category, tuple(sorted(army.known(category))), elite)

    def _search(
        self,
        nation: str,
        doctrine: bool,
        category: Category,
        ids: tuple[str, ...],
        elite: tuple[tuple[str, Elite], ...],
    ) -> Outlook:
        army = Army(self._catalog.by_id(nation), elite=dict(elite), doctrine=doctrine).with_ids(category, ids)
        return outlook(
            army, terms_of(army, self.rules), category, self.owned(army.nation), Clock(SEARCH_SECONDS), any_order=True
        )
