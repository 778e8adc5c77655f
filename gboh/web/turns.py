"""Long searches take turns on the server."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from gboh.errors import SearchLimitError
from gboh.search.clock import Clock

SEARCH_SECONDS = 5.0
WAIT_SECONDS = SEARCH_SECONDS + 1  # long enough for the search in front to end
MOST_IN_LINE = 8  # long searches, running or waiting; each takes up one of the server's threads
BUSY = "The builder is busy optimising other armies. Try again in a few seconds."


class Turns:
    def __init__(self) -> None:
        self._line, self._turn = threading.Semaphore(MOST_IN_LINE), threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[Clock]:
        """Wait for a turn to search. Together, long searches would be no faster, and would slow every page."""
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
