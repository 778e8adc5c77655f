"""The limits of time and memory that every search works within.

Memory is counted and not measured, because a browser has no operating system to ask. Whatever grows with
a search books its size on an account, by estimates that err on the high side of the resident size.
"""

import time
from collections.abc import Callable

from gboh.errors import SearchLimitError

DEFAULT_SECONDS = 30.0
MOST_MEGABYTES = 300  # for the whole process
# What searches may book. The rest is for Python, the libraries, the lists, and memory that is freed but not returned.
SEARCH_BYTES = 200 << 20
# A search with less than this part of that is never stopped for what others hold: they stop instead.
SMALL_PART = 16
BOOKED_AHEAD = 16 << 10  # so that most small additions need no entry in the ledger
WORD = 8  # the bytes for one more item in a tuple or a list

# What each clock's searches hold, by its id. A server runs several at once, and the limit is for all together.
_ledger: dict[int, int] = {}


class Clock:
    """The time and the memory that a search has used, and its limit of time."""

    def __init__(self, seconds: float = DEFAULT_SECONDS, progress: Callable[[float], None] | None = None):
        """Start the clock. `progress` is called once a second with the seconds used so far."""
        self.seconds = seconds
        self.held_bytes = 0
        self._progress = progress
        self._started = time.monotonic()
        self._next_look = self._started + min(1.0, seconds)

    def tick(self) -> None:
        """Give up if the time is over, or if the searches hold too much memory."""
        if self.held_bytes * SMALL_PART > SEARCH_BYTES and sum(_ledger.copy().values()) > SEARCH_BYTES:
            raise SearchLimitError(f"The search stopped at its memory limit of {MOST_MEGABYTES} MB.")
        now = time.monotonic()
        if now < self._next_look:
            return
        if now - self._started >= self.seconds:
            raise SearchLimitError(f"The search stopped at its time limit of {self.seconds:g} s.")
        self._next_look = min(now + 1, self._started + self.seconds)
        if self._progress:
            self._progress(now - self._started)

    def book(self, size: int) -> None:
        """Record bytes that are taken, or with a minus sign, given back."""
        self.held_bytes += size
        if self.held_bytes:
            _ledger[id(self)] = self.held_bytes
        else:
            _ledger.pop(id(self), None)


class Account:
    """The memory booked for a part of a search. The part must hold on to it: dropping it gives the memory back."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._size = self._booked = 0

    def hold(self, size: int) -> None:
        """Book so many more bytes, and give up if that passes a limit."""
        self._size += size
        if self._size > self._booked:
            more = self._size - self._booked + BOOKED_AHEAD
            self._booked += more
            self._clock.book(more)
        self._clock.tick()

    def could_grow(self, times: int) -> bool:
        """Tell whether there is memory for this part to become so many times its size."""
        return self._clock.held_bytes + (times - 1) * self._size <= SEARCH_BYTES

    def __del__(self) -> None:
        self._clock.book(-self._booked)
