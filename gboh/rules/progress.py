"""How far a game has come. The tracker writes it, and every view of the game reads it."""

import re
from dataclasses import dataclass, field

_REPLACED = re.compile(r"/9\d{3}$")  # When an officer is replaced, his death moves to a box with a number from 9000 up.


@dataclass(frozen=True)
class Progress:
    """A counter or leader is known by its box: its side, its army within that, its id and its number, as in 0/0/x/2."""

    lost: list[str]
    routed: list[str] = field(default_factory=list)  # and still on the map, so not lost yet
    acted: list[str] = field(default_factory=list)  # the leaders who have, in this turn and in that order
    turn: int = 1
    over: bool = False  # The turn has ended with a side past its level.

    @property
    def off_the_map(self) -> set[str]:
        """The lost boxes, less the deaths of officers who are back in play."""
        return {box for box in self.lost if not _REPLACED.search(box)}

    @property
    def has_begun(self) -> bool:
        return self != Progress([])
