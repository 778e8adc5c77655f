"""One side of a game: its armies, its handicap, and the level at which it routs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gboh.engine.check import Verdict
from gboh.reports.roster import Roster, roster
from gboh.rules.rout import Rout, level_text, routs_at


@dataclass(frozen=True)
class Side:
    name: str
    armies: Sequence[Verdict]  # more than one in a team game
    handicap: int = 0  # added to the Rout Ratio
    allies: Sequence[str] = ()  # the name of each army, in a team game

    @property
    def routs(self) -> list[Rout | None]:
        return [army.rout and army.rout.with_handicap(self.handicap) for army in self.armies]

    @property
    def hundredths(self) -> int | None:
        """Allies add their exact Rout Levels."""
        return None if None in self.routs else sum(rout.hundredths for rout in self.routs if rout)

    @property
    def routs_at(self) -> int | None:
        return None if self.hundredths is None else routs_at(self.hundredths)

    @property
    def level(self) -> str:
        if self.hundredths is None:
            return "no Rout Level, since the spending is too far from the limit."
        handicap = f", with a handicap of {self.handicap} on the ratio" if self.handicap else ""
        return f"ROUTS AT {self.routs_at} (Rout Level {level_text(self.hundredths)}{handicap})"

    def name_of(self, one: Roster) -> str:
        """Each ally goes by his own."""
        if len(self.armies) == 1:
            return self.name
        return self.allies[[other is one for other in self.rosters].index(True)]

    @cached_property
    def rosters(self) -> list[Roster]:
        return [roster(army) for army in self.armies]
