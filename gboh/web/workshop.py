"""What the server works with, and what it remembers only to answer faster."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

from gboh.engine.lookahead import Outlook, outlook
from gboh.errors import SearchLimitError
from gboh.files.catalog import Catalog
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.rules.terms import terms_of
from gboh.search.clock import Clock

SEARCH_SECONDS = 5.0
WAIT_SECONDS = SEARCH_SECONDS + 1  # long enough for the search in front to end
MOST_IN_LINE = 8  # long searches, running or waiting; each takes up one of the server's threads
BUSY = "The builder is busy optimising other armies. Try again in a few seconds."


class Workshop:
    def __init__(self, rules: Rules, owned: Mapping[str, int]) -> None:
        self.rules, self._owned = rules, owned
        self._catalog, self._stamps = Catalog(), object()
        # A click changes one category, so the other two need no new search.
        self._outlook = lru_cache(maxsize=256)(self._search)
        self._line, self._turn = threading.Semaphore(MOST_IN_LINE), threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[Clock]:
        """Long searches run one at a time. Together they would be no faster, and would slow every other page."""
        if not self._line.acquire(blocking=False):
            raise SearchLimitError(BUSY)
        try:
            if not self._turn.acquire(timeout=WAIT_SECONDS):
                raise SearchLimitError(BUSY)
            try:
                yield Clock(SEARCH_SECONDS)
            finally:
                self._turn.release()
        finally:
            self._line.release()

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
