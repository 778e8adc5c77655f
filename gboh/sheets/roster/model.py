"""Everything that a roster says, worked out once so that no two formats can disagree."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from gboh.armies import shipped
from gboh.engine.check import Status, Verdict
from gboh.errors import PLAIN, Wording
from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer, Purchase, Skip
from gboh.rules.counters import Category, Counter, Elite, Leader, Piece, Role, count_estimated, flagged
from gboh.rules.cycle import Cycle
from gboh.rules.findings import Code
from gboh.rules.formations import shares_officers, units
from gboh.rules.rout import Rout, joint_level, level_text, next_step, routs_at
from gboh.sheets.provenance import ESTIMATED, Provenance, judged_by, provenance, rule_changes
from gboh.sheets.render.sheet import Cell
from gboh.words import counted, listed

CODE_HELP = "Army code. To open the army again, give gboh this roster or just the code."
ASSUMED = "A range or line with a * is an estimate: the usual one, which the price formula assumes."
FOR_ONE = "Figures are for one counter. Death is the loss if a leader dies."
LOSS_REMINDER = "A counter is lost only when it is eliminated or routed off the board."


class BoughtGoAround(NamedTuple):
    number: int
    steps: str
    spent: int


class Purchases(NamedTuple):
    category: Category
    cycle: str
    go_arounds: list[BoughtGoAround]
    ending: str


class CounterRow(NamedTuple):
    piece: Counter
    category: Category
    number: int
    cost: int  # of one counter
    loss: int  # the Rout Points of one counter

    @property
    def section(self) -> str:
        return self.category.label

    @property
    def name(self) -> str:
        return flagged(self.piece)


class LeaderRow(NamedTuple):
    piece: Leader
    elite: Elite
    heroic: bool
    number: int
    cost: int
    loss: int

    @property
    def name(self) -> str:
        return flagged(self.piece)

    @property
    def section(self) -> str:
        return Category.LEADERS.label

    @property
    def ability(self) -> str:
        return ", ".join([*([self.elite.value] if self.piece.elite else []), *(["heroic"] if self.heroic else [])])

    @property
    def range(self) -> Cell:
        return self._or_assumed(self.piece.range, "range")

    @property
    def line(self) -> Cell:
        return self._or_assumed(self.piece.line, "line")

    def _or_assumed(self, known: float | None, rating: str) -> Cell:
        """Give a rating, or else the value that the price formula assumes, since nobody can play without it."""
        return f"{shipped.formula().usual(self.piece.role, rating)}*" if known is None else known


@dataclass(frozen=True)
class Roster:
    verdict: Verdict
    counters: list[CounterRow]
    leaders: list[LeaderRow]
    wording: Wording
    has_purchase_order: bool
    handicap: int = 0  # This and the fields below hold for one game only.
    allies: Sequence[Verdict] = ()
    fixture: str = ""  # with whom and against whom it is played
    colour: str = ""  # of its side
    lost: Mapping[str, int] = field(default_factory=dict)  # by id
    other_losses: int = 0  # those of its allies, and of officers who have been replaced

    @property
    def title(self) -> str:
        return self.verdict.army.name or self.verdict.army.nation.name

    @property
    def byline(self) -> str:
        return self.byline_with(doctrine=self.verdict.army.doctrine and self.verdict.terms.has_doctrine)

    def byline_with(self, doctrine: bool) -> str:
        army = self.verdict.army
        nation = f"{army.nation.name}{' with Doctrine' if doctrine else ''}"
        player = [f"Player: {army.player}"] if army.player else []
        return " · ".join(
            filter(None, [*player, nation, f"{army.nation.command_rules.label} command rules", self.fixture])
        )

    @property
    def stamp(self) -> str:
        return {
            Status.LEGAL: "LEGAL",
            Status.UNFINISHED: "UNFINISHED: not legal yet",
            Status.ILLEGAL: "ILLEGAL",
        }[self.verdict.status]

    @property
    def judged_by(self) -> str:
        return judged_by(self.verdict.terms)

    @property
    def errors(self) -> list[str]:
        return [finding.message(self.wording) for finding in self.verdict.errors]

    @property
    def notices(self) -> list[str]:
        notices = (finding for finding in self.verdict.findings if not finding.is_error)
        return [notice.message(self.wording) for notice in notices if notice.code is not Code.REORDERED]

    @property
    def rout(self) -> Rout | None:
        return self.verdict.rout and self.verdict.rout.with_handicap(self.handicap)

    @property
    def allied(self) -> int | None:
        """What the army's allies add to its Rout Level, in hundredths. None if an ally has no Rout Level."""
        return joint_level((ally.rout for ally in self.allies), self.handicap)

    @property
    def routs_at(self) -> int | None:
        """The losses at which the army routs, together with any allies."""
        level = joint_level((army.rout for army in (self.verdict, *self.allies)), self.handicap)
        return None if level is None else routs_at(level)

    @property
    def headline(self) -> str:
        return f"ROUTS AT {self.routs_at}" if self.routs_at else "NO ROUT LEVEL"

    @property
    def rout_sum(self) -> str:
        if self.rout is None:
            return f"{self.verdict.rout_points} Rout Points, but the Rout Ratio table does not reach this total."
        own = f"{self.rout.points} Rout Points × {self.rout.ratio}% = {self.rout.level}"
        if not self.allies:
            return f"{own}. Higher losses rout the army."
        if self.allied is None:
            return f"{own}, but an ally has no Rout Level."
        joint = level_text(self.rout.hundredths + self.allied)
        return f"{own}. Allies add {level_text(self.allied)}, so the side routs if its losses exceed {joint}."

    @property
    def ratio_sum(self) -> str:
        terms, total = self.verdict.terms, self.verdict.total
        under, base = terms.limit - total, terms.rules.rout.ratio
        spent = f"{total:,} of {terms.limit:,} spent"
        if under:
            spent += f", {abs(under):,} {'under' if under > 0 else 'over'}"
        if self.rout is None:
            return f"{spent}."
        change = self.rout.ratio - base - self.handicap
        earned = f" {'+' if change > 0 else '-'} {abs(change)}%" if change else ""
        given = f" + a handicap of {self.handicap}% for this game" if self.handicap else ""
        return f"{spent}: ratio {base}%{earned}{given}."

    @cached_property
    def purchases(self) -> list[Purchases]:
        buyers = self.verdict.buyers if self.has_purchase_order else {}
        return [_purchases(self.verdict.terms, category, buyer) for category, buyer in buyers.items() if buyer.bought]

    @cached_property
    def rule_changes(self) -> list[str]:
        return rule_changes(self.verdict.terms)

    @cached_property
    def provenance(self) -> Provenance:
        return provenance(self.verdict.terms, Tally(self.verdict.army.all_known))

    @cached_property
    def code(self) -> str:
        from gboh.documents.links import to_code

        return to_code(self.verdict.army, self.verdict.terms.rules)

    @cached_property
    def formations(self) -> dict[str, str]:
        """Each of the army's formations with its strength and its officer, such as '10 of 10, with its LC'."""
        states: dict[str, list[str]] = {}
        for unit in units(self.verdict.army):
            officer = unit.formation.officer
            is_his_own = officer and not shares_officers(self.verdict.army.nation)
            led = f", no {officer}" if unit.lacks_officer else f", with its {officer}" if is_his_own else ""
            states.setdefault(unit.formation.name, []).append(f"{unit.counters} of {unit.full}{led}")
        return {name: "; ".join(parts) for name, parts in states.items()}

    @property
    def has_estimates(self) -> bool:
        return count_estimated(row.piece for row in self.rows) > 0

    @property
    def legend(self) -> list[str]:
        return legend(self.rows)

    @property
    def rows(self) -> list[CounterRow | LeaderRow]:
        return [*self.counters, *self.leaders]


def roster(
    verdict: Verdict,
    wording: Wording = PLAIN,
    handicap: int = 0,
    purchase_order: bool = True,
    allies: Sequence[Verdict] = (),
) -> Roster:
    """Make an army's roster, with a row for each kind of counter and leader that it has."""
    army, terms = verdict.army, verdict.terms
    counts = Tally(army.all_known)
    counters, leaders = [], []
    for category in Category:
        for piece in (piece for piece in in_roster_order(terms, category) if counts[piece.id]):
            number, loss = counts[piece.id], terms.loss(piece.id)
            if isinstance(piece, Counter):
                counters.append(CounterRow(piece, category, number, piece.cost, loss))
            else:
                level, heroic = army.elite.get(piece.id, Elite.NONE), piece.heroic and terms.rules.elite
                leaders.append(LeaderRow(piece, level, heroic, number, piece.price(level), loss))
    return Roster(verdict, counters, leaders, wording, purchase_order, handicap, allies)


def in_roster_order(terms: Terms, category: Category) -> Sequence[Piece]:
    """Sort a category as a roster does: counters by formation, commanders first, and otherwise as in the list."""
    if category is Category.LEADERS:
        return sorted(terms.pool.leaders.values(), key=lambda leader: leader.role is not Role.OC)
    order = [*(formation.name for formation in terms.nation.formations), ""]
    counters = (terms.counters[one.id] for one in terms.nation.troops(category).counters)
    return sorted(counters, key=lambda counter: order.index(counter.formation))


def running_rout(verdict: Verdict) -> list[str]:
    """Say where an army that is still being bought would rout, and how far the next step of the ratio is."""
    terms, rout = verdict.terms, verdict.rout
    under, rules = terms.limit - verdict.total, terms.rules.rout
    if rout is None:
        return [f"{counted(verdict.rout_points, 'Rout Point')} so far, and {counted(under, 'point')} left to spend."]
    figure = f"at {rout.routs_at} ({rout.points} Rout Points × {rout.ratio}%)."
    so_far_only = f"So far it would rout {figure} That does not count until the army is legal."
    parts = [f"Routs {figure}" if verdict.legal else so_far_only]
    for direction, word in ((1, "more"), (-1, "less")):
        if step := next_step(under, rules, direction):
            parts.append(f"Spend {counted(step[0], 'point')} {word} and the ratio is {step[1]}%.")
    return parts


def legend(rows: Sequence[CounterRow | LeaderRow]) -> list[str]:
    """Explain the stars that stand in these rows."""
    pieces = [row.piece for row in rows]
    is_assumed = any(isinstance(one, Leader) and None in (one.range, one.line) for one in pieces)
    return [ESTIMATED] * bool(count_estimated(pieces)) + [ASSUMED] * is_assumed


def cycle_in_words(cycle: Cycle) -> str:
    if cycle.substitutions:
        return f"{cycle.label}; {listed(swap.label for swap in cycle.substitutions)} in each go-around"
    return cycle.label or "any order"


def _purchases(terms: Terms, category: Category, buyer: Buyer) -> Purchases:
    cycle, go_arounds, spent = buyer.market.cycle, [], 0
    for number, grouped in groupby(buyer.steps(), lambda step: step.go_around if cycle.runs else 1):
        steps = list(grouped)
        spent = max([spent, *(step.spent for step in steps if isinstance(step, Purchase))])
        runs = [(text, len(list(same))) for text, same in groupby(_step_in_words(terms, step) for step in steps)]
        told = [text if count == 1 else f"{count} × {text}" for text, count in runs]
        go_arounds.append(BoughtGoAround(number, "; ".join(told), spent))
    return Purchases(category, cycle_in_words(cycle), go_arounds, _why_buying_stopped(terms, buyer))


def _step_in_words(terms: Terms, step: Skip | Purchase) -> str:
    if isinstance(step, Purchase):
        name = flagged(terms.pieces[step.offer.id])
        return f"{name} ({step.offer.group} instead of {step.slot_group})" if step.is_substitute else name
    if step.cheapest is None:
        return f"{step.group} skipped (used up)"
    return f"{step.group} skipped ({step.left} left, cheapest {step.cheapest.cost})"


def _why_buying_stopped(terms: Terms, buyer: Buyer) -> str:
    limit, left = buyer.market.band.limit, buyer.left
    if not buyer.finished:
        return f"Buying is not finished: {left:,} of {limit:,} left."
    if left == 0:
        return f"Buying stopped: the limit of {limit:,} was reached."
    if left < 0:
        return f"Buying stopped: the last purchase crossed the limit of {limit:,} by {-left}."
    cheapest = buyer.cheapest_of_all()
    if cheapest is None:
        return f"Buying stopped with {left} left: no counter is still available."
    name = flagged(terms.pieces[cheapest.id])
    return f"Buying stopped with {left} left: the cheapest available counter, {name}, costs {cheapest.cost}."
