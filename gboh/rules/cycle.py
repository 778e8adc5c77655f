"""The purchase cycle: a row of slots, walked again and again."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gboh.errors import InputError
from gboh.words import counts_text

ANY_GROUP = "any"
MOST_SLOTS = 200


class Substitution(NamedTuple):
    buy: str
    instead_of: str
    up_to: int

    def __str__(self) -> str:
        return f"{self.label} in each go-around"

    @property
    def label(self) -> str:
        replaced = f"{self.up_to} {self.instead_of}" if self.up_to > 1 else self.instead_of
        return f"{self.up_to} {self.buy} may replace {replaced}"


class Position(NamedTuple):
    """The slot that is due, and how much of each substitution is gone in this go-around: used, or too late to use."""

    slot: int
    used: tuple[int, ...]


@dataclass(frozen=True)
class Cycle:
    runs: tuple[tuple[str, int], ...] = ()
    substitutions: tuple[Substitution, ...] = ()

    def __str__(self) -> str:
        return ", ".join(f"{group}:{count}" for group, count in self.runs)

    @property
    def label(self) -> str:
        """As a player reads it, such as '3 HI, 1 LI'. A file has 'HI:3, LI:1'."""
        return counts_text(self.runs)

    @cached_property
    def slots(self) -> tuple[str, ...]:
        """Buying in any order is a cycle of one slot that every counter fits."""
        return tuple(group for group, count in self.runs for _ in range(count)) or (ANY_GROUP,)

    @cached_property
    def start(self) -> Position:
        return Position(0, (0,) * len(self.substitutions))

    @cached_property
    def _lapsed(self) -> dict[int, tuple[int, ...]]:
        """After each slot that allows one, how much of each substitution the rest of the go-around has no slots for.

        Counting that as used makes positions with the same choices ahead equal, and searches far smaller.
        """
        replaced = {swap.instead_of for swap in self.substitutions}
        return {
            slot: tuple(swap.up_to - self.slots[slot:].count(swap.instead_of) for swap in self.substitutions)
            for slot, before in enumerate(self.slots, start=1)
            if before in replaced
        }

    def after(self, position: Position) -> Position:
        """The next slot. Substitutions are not saved up from one go-around to the next."""
        slot = position.slot + 1
        if slot == len(self.slots):
            return self.start
        lapsed = self._lapsed.get(slot)
        return Position(slot, tuple(map(max, position.used, lapsed)) if lapsed else position.used)

    def fills(self, position: Position) -> list[tuple[str, Position]]:
        """The groups that may fill the slot, its own first, each with the position that follows."""
        slot, used = position
        ways = [(self.slots[slot], self.after(position))]
        for n, swap in enumerate(self.substitutions):
            if swap.instead_of == self.slots[slot] and used[n] < swap.up_to:
                ways.append((swap.buy, self.after(Position(slot, (*used[:n], used[n] + 1, *used[n + 1 :])))))
        return ways


def read_runs(text: str) -> tuple[tuple[str, int], ...]:
    """'HI:3, LI:1' as groups and counts."""
    runs = []
    for part in filter(str.strip, re.split("[,;]", text)):
        run = re.fullmatch(r"([^:]+):\s*([0-9]{1,6})", part.strip())
        if not run or not int(run[2]):
            raise InputError(f"'{part.strip()}' is not a group and a count of 1 or more, such as HI:3.")
        runs.append((run[1].strip(), int(run[2])))
    if sum(count for _, count in runs) > MOST_SLOTS:
        raise InputError(f"a cycle may have {MOST_SLOTS} slots at most.")
    return tuple(runs)
