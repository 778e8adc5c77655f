"""Leaving out of a text what it shares with our lists, so that a corrected list costs only its corrections.

The lists are those of code_lists.txt, as they stood when format 2 of codes was made. That file is part of the format,
and must never change. So a code gives the same list whatever gboh ships later, and a later list only makes it longer.
"""

import re
from collections.abc import Iterator
from functools import cache

from gboh import resources
from gboh.words import same_at_start

_PASSAGE = re.compile("\0([0-9]{1,6}) ([0-9]{1,6})\0")  # its start and its length. TOML has no such character.
_SHORTEST = 30  # A shorter passage packs as well as the numbers that would stand for it.


def abridged(text: str) -> str:
    """The text with two numbers in place of each passage that the frozen lists have too."""
    parts, done = [], 0
    for at, start, length in _joined(_shared(text)):
        if length >= _SHORTEST:
            parts.append(f"{text[done:at]}\0{start} {length}\0")
            done = at + length
    return "".join(parts) + text[done:]


def full_length(text: str) -> int:
    """How long `in_full` would be at most, so that a text which is too long need not be made."""
    return len(text) + sum(int(passage[2]) for passage in _PASSAGE.finditer(text))


def in_full(text: str) -> str:
    return _PASSAGE.sub(lambda passage: frozen_lists()[int(passage[1]) : int(passage[1]) + int(passage[2])], text)


@cache
def frozen_lists() -> str:
    return resources.text("code_lists.txt")


def _shared(text: str) -> Iterator[tuple[int, int, int]]:
    """What each line shares with its like in the frozen lists, at its start and its end: (here, there, length)."""
    frozen, at, there = frozen_lists(), 0, 0
    for line in text.splitlines(keepends=True):
        if not frozen.startswith(line, there):
            there = _like(line, there)
        like = frozen[there : frozen.find("\n", there) + 1]
        first = len(line) if line == like else same_at_start(line, like)
        last = same_at_start(line[first:][::-1], like[first:][::-1])
        yield at, there, first
        yield at + len(line) - last, there + len(like) - last, last
        at, there = at + len(line), there + len(like)


def _like(line: str, expected: int) -> int:
    """Where the nearest line that begins like this one starts, such as the row of the same counter."""
    return min(_starts().get(_head(line), [expected]), key=lambda start: abs(start - expected))


@cache
def _starts() -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {}
    for line in re.finditer(".*\n", frozen_lists()):
        starts.setdefault(_head(line[0]), []).append(line.start())
    return starts


def _head(line: str) -> str:
    return line.partition(",")[0]


def _joined(passages: Iterator[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    """The passages, with those that follow each other in both texts made one."""
    at, start, length = 0, 0, 0
    for next_at, next_start, more in passages:
        if (next_at, next_start) == (at + length, start + length):
            length += more
        elif more:
            yield at, start, length
            at, start, length = next_at, next_start, more
    yield at, start, length
