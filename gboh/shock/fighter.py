"""A counter as combat sees it."""

from typing import NamedTuple

from gboh.rules.counters import MISSILES, Counter

NEVER_ATTACK = ("SK", "OX")


class Fighter(NamedTuple):
    """Counters that agree in all this fight alike."""

    type: str
    tq: int
    size: int
    missiles: str = ""  # a letter for each kind that the chart has
    class_: str = ""
    hexes: int = 1

    @classmethod
    def of(cls, counter: Counter) -> "Fighter":
        missiles = "".join(code for code in counter.missile.split(",") if code in MISSILES)
        return cls(counter.type, counter.tq, counter.size, missiles, counter.class_, counter.hexes)

    @property
    def is_archer(self) -> bool:
        """Whether it is light foot or horse with bows."""
        return self.type in ("LI", "LC") and "A" in self.missiles

    @property
    def never_attacks(self) -> bool:
        return self.type in NEVER_ATTACK or self.is_archer


Fighters = tuple[Fighter, ...]  # those of one side, the leading one first
