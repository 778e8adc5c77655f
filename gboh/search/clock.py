"""The limits of time and memory that every search works within."""

import time
from collections.abc import Callable

from gboh.errors import SearchLimitError

DEFAULT_SECONDS = 30.0
MOST_MEGABYTES = 300


class Clock:
    def __init__(self, seconds: float = DEFAULT_SECONDS, progress: Callable[[float], None] | None = None):
        """`progress` hears the seconds used so far, once a second."""
        self.seconds = seconds
        self._progress = progress
        self._started = time.monotonic()
        self._next_look = self._started + min(1.0, seconds)

    def tick(self, held_bytes: int = 0) -> None:
        """Give up if the time is over, or if the caller holds too much memory."""
        if held_bytes > MOST_MEGABYTES << 20:
            raise SearchLimitError(f"The search stopped at its memory limit of {MOST_MEGABYTES} MB.")
        now = time.monotonic()
        if now < self._next_look:
            return
        if now - self._started >= self.seconds:
            raise SearchLimitError(f"The search stopped at its time limit of {self.seconds:g} s.")
        self._next_look = min(now + 1, self._started + self.seconds)
        if self._progress:
            self._progress(now - self._started)
