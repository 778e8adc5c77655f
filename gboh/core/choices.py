"""What a player can choose in one category, row by row."""

from dataclasses import dataclass
from functools import cached_property

from gboh.core.setup import Setup
from gboh.engine import steps
from gboh.engine.check import MAY_MEND, Status, Verdict
from gboh.engine.lookahead import Outlook, outlook
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite, Leader, Piece, flagged
from gboh.search.clock import Clock


@dataclass(frozen=True)
class Choices:
    verdict: Verdict
    category: Category
    outlook: Outlook
    setup: Setup
    any_order: bool

    @property
    def status(self) -> Status:
        """Of this category alone, and within the collection."""
        errors = {finding.code for finding in self.verdict.errors if finding.category is self.category}
        if errors - MAY_MEND:
            return Status.ILLEGAL
        if self.outlook.finished:
            return Status.LEGAL
        return Status.ILLEGAL if self.outlook.lacks is None else Status.UNFINISHED

    @cached_property
    def rows(self) -> list["Row"]:
        """In the list's order, so that they stay put."""
        terms = self.verdict.terms
        return [Row(terms.pieces[piece.id], self) for piece in terms.nation.section(self.category).counters]

    @property
    def offered(self) -> list["Row"]:
        """Those that may be bought next, dead ends too."""
        return [row for row in self.rows if row.piece.id in self.outlook.buy or row.is_dead_end]


@dataclass(frozen=True)
class Row:
    piece: Piece
    _of: Choices

    @property
    def name(self) -> str:
        return flagged(self.piece)

    @cached_property
    def have(self) -> int:
        return self._of.verdict.army.ids(self._of.category).count(self.piece.id)

    @property
    def price(self) -> int:
        """A leader's is that of the Elite Initiative that he has."""
        level = self._of.verdict.army.elite.get(self.piece.id, Elite.NONE)
        return self.piece.price(level) if isinstance(self.piece, Leader) else self.piece.cost

    @property
    def stock(self) -> int:
        army = self._of.verdict.army
        return steps.stock(army, self._of.verdict.terms, self.piece.id, self._of.setup.owned(army.nation))

    @property
    def is_dead_end(self) -> bool:
        return self.piece.id in self._of.outlook.dead_ends

    @cached_property
    def refused(self) -> str:
        """Why it cannot be bought, if it cannot."""
        of, army = self._of, self._of.verdict.army
        if self.piece.id in of.outlook.buy:
            return ""
        return steps.refusal(army, of.verdict.terms, self.piece.id, of.setup.owned(army.nation), of.any_order)

    @property
    def why_dead_end(self) -> str:
        """Nothing, unless this purchase would spoil a category that can still become legal."""
        of = self._of
        if not self.is_dead_end or of.outlook.lacks is None:
            return ""
        spent, band = of.verdict.spent[of.category] + self.piece.cost, of.verdict.terms.bands[of.category]
        if of.category is Category.LEADERS:
            return f"at {spent:,} spent, no staff with him ends legally at {band}"
        if spent >= band.limit:
            return f"it takes you to {spent:,}, where buying ends with the cycle or the limit broken"
        return f"the {band.limit - spent:,} points left cannot both fill the cycle's other slots and end at {band}"


def choices(army: Army, verdict: Verdict, category: Category, setup: Setup, clock: Clock, any_order: bool) -> Choices:
    """The army's order counts as its purchases so far, unless `any_order` is on or the rules forbid that order."""
    view = outlook(army, verdict.terms, category, setup.owned(army.nation), clock, any_order)
    return Choices(verdict, category, view, setup, any_order)
