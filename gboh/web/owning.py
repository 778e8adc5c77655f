"""What the app says of an army or a nation to a player who has a collection."""

from dataclasses import dataclass, replace
from functools import cached_property

from gboh.armies import owning
from gboh.armies.owning import Fielding, Lack, Question
from gboh.armies.setup import Setup
from gboh.engine.check import Verdict
from gboh.web import player_setup
from gboh.web.exchange import Ask

ANSWERS = {"all": True, "none": False, "unsaid": None}  # the actions that say whether a player owns a box


def at_hand(ask: Ask) -> Setup:
    """The player's setup with the stored collection, even if the builder is not limited to that."""
    owned = player_setup.collection(ask.stored)[0]
    return replace(ask.setup, collection=owned) if owned else ask.setup


@dataclass(frozen=True)
class Supply:
    """Which counters of an army, and of its nation, the player's collection has or lacks."""

    verdict: Verdict
    setup: Setup

    @cached_property
    def lacks(self) -> list[Lack]:
        return owning.lacks_of(self.verdict.army, self.setup)

    @property
    def number_lacking(self) -> int:
        return sum(one.number for one in self.lacks)

    @property
    def what_helps(self) -> str:
        return owning.what_helps(self.verdict.army, self.setup)

    @property
    def doubt_of_army(self) -> str:
        return owning.doubt(self.verdict.army.nation, self.setup, self.verdict.army.all_ids)

    @property
    def doubt_of_list(self) -> str:
        return owning.doubt(self.verdict.army.nation, self.setup)

    @property
    def has_uncounted_leaders(self) -> bool:
        return bool(self.verdict.terms.pool.leaders.keys() - self.setup.owned(self.verdict.army.nation).keys())

    @cached_property
    def fielding(self) -> Fielding | None:
        return owning.fielding(self.verdict.terms, self.setup)

    @property
    def questions(self) -> list[Question]:
        return owning.questions(self.verdict.army.nation, self.setup)


def supply_of(verdict: Verdict, ask: Ask) -> Supply | None:
    """How an army stands with the player's collection, or None if there is no collection."""
    setup = at_hand(ask)
    return Supply(verdict, setup) if setup.has_collection else None
