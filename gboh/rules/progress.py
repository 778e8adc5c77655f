"""How far a game has come. The tracker writes it, and every view of the game reads it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Progress:
    """A counter or leader is known by its box: its side, its army within that, its id and its number, as in 0/0/x/2."""

    lost: list[str]
    routed: list[str] = field(default_factory=list)  # and still on the map, so not lost yet
    acted: list[str] = field(default_factory=list)  # the leaders who have, in this turn and in that order
    turn: int = 1
    over: bool = False  # The turn has ended with a side past its level.
    replaced: list[str] = field(default_factory=list)  # an officer who is back in play, once for each of his deaths

    @property
    def losses(self) -> list[str]:
        """Each box that counts towards a rout, as often as it does."""
        return [*dict.fromkeys(self.lost), *self.replaced]

    @property
    def has_begun(self) -> bool:
        return self != Progress([])
