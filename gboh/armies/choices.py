"""What a player can buy next, category by category and row by row, and which slot of the cycle is due."""

from collections import Counter as Tally
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Literal, NamedTuple

from gboh.armies.setup import Setup
from gboh.engine import steps
from gboh.engine.check import MAY_MEND, JudgedTroops, Status, Verdict, check, judge_troops
from gboh.engine.lookahead import Outlook, outlook
from gboh.errors import Note, Wording
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.buying import Buyer, Purchase
from gboh.rules.counters import TROOPS, Category, Elite, Leader, Piece, flagged, group_or_role
from gboh.rules.cycle import Cycle, Substitution
from gboh.rules.findings import Code
from gboh.search.clock import Clock

MOST_REMEMBERED = 256


@dataclass(frozen=True)
class Choices:
    """One category of an army, with all that may be bought next in it."""

    verdict: Verdict
    category: Category
    outlook: Outlook
    setup: Setup
    any_order: bool

    @cached_property
    def have(self) -> Tally[str]:
        return Tally(self.verdict.army.known(self.category))

    @cached_property
    def owned(self) -> dict[str, int]:
        return self.setup.owned(self.verdict.army.nation)

    @cached_property
    def status(self) -> Status:
        """Whether this category alone is legal, or can become so within the collection."""
        errors = {finding.code for finding in self.verdict.errors if finding.category is self.category}
        if errors - MAY_MEND:
            return Status.ILLEGAL
        if self.outlook.finished:
            return Status.LEGAL
        return Status.ILLEGAL if self.outlook.lacks is None else Status.UNFINISHED

    def why_no_finish(self, spent: int, is_ahead: bool = False) -> str:
        """Why picks that cost so much are a dead end. They are the army's own, or those of one purchase ahead."""
        band = self.verdict.terms.bands[self.category]
        if self.category is Category.LEADERS:
            return f"{'he takes you to' if is_ahead else 'you are at'} {spent:,}, and no legal staff then costs {band}"
        if spent >= band.limit:
            how = "it takes you to" if is_ahead else "you are at"
            if spent > band.high:
                return f"{how} {spent:,}, and the most is {band.high:,}"
            return f"{how} {spent:,}, where buying ends, but no order of these picks is legal"
        left = f"{band.limit - spent:,} points left{' after it' if is_ahead else ''}"
        return f"the {left} cannot both fill the cycle's other slots and end at {band}"

    def why_stuck(self, wording: Wording) -> list[str]:
        """Why the category cannot become legal. It says nothing of buying more, since no purchase helps."""
        errors = [f for f in self.verdict.errors if f.category is self.category and f.code not in MAY_MEND]
        reasons = [Note(finding.problem, finding.remedy).message(wording) for finding in errors]
        if errors and all(finding.code is Code.DEAD_END for finding in errors):
            reasons = [f"{self.why_no_finish(self.verdict.spent[self.category])}."]
        if reasons:
            return [text[0].upper() + text[1:] for text in reasons]
        if self.setup.collection:
            return ["Your collection has too few counters to finish this."]
        return ["No legal finish is left in this order of purchase."]

    @cached_property
    def rows(self) -> list["Row"]:
        """A row for each counter, in the list's order so that they stay put."""
        terms = self.verdict.terms
        return [Row(terms.pieces[piece.id], self) for piece in terms.nation.section(self.category).counters]

    @property
    def offered(self) -> list["Row"]:
        """The rows that may be bought next, dead ends too."""
        return [row for row in self.rows if row.piece.id in self.outlook.buy or row.is_dead_end]


@dataclass(frozen=True)
class Row:
    """One kind of counter or leader among the choices. The prompt needs few of its figures, so each is lazy."""

    piece: Piece
    _of: Choices

    @property
    def name(self) -> str:
        return flagged(self.piece)

    @property
    def group(self) -> str:
        return group_or_role(self.piece)

    @property
    def have(self) -> int:
        return self._of.have.get(self.piece.id, 0)

    @property
    def price(self) -> int:
        """The price of one counter, or of a leader with the Elite Initiative that the army gives him."""
        level = self._of.verdict.army.elite.get(self.piece.id, Elite.NONE)
        return self.piece.price(level) if isinstance(self.piece, Leader) else self.piece.cost

    @property
    def stock(self) -> int:
        """How many more the army could have, by the counter's Max, its caps and the collection."""
        of, id_, most = self._of, self.piece.id, self.piece.max
        in_caps = [cap.room(of.have) for cap in of.verdict.terms.caps(of.category) if id_ in cap.counters]
        return max(0, min([min(most, of.owned.get(id_, most)) - self.have, *in_caps]))

    @property
    def is_unowned(self) -> bool:
        """Whether the collection has none of this counter."""
        return self._of.owned.get(self.piece.id) == 0

    @property
    def is_dead_end(self) -> bool:
        return self.piece.id in self._of.outlook.dead_ends

    @property
    def refused(self) -> str:
        """Why this counter cannot be bought, or '' if it can."""
        of = self._of
        if self.piece.id in of.outlook.buy:
            return ""
        return steps.refusal(of.verdict.army, of.verdict.terms, self.piece.id, of.owned, of.any_order)

    @property
    def why_dead_end(self) -> str:
        """How this purchase would spoil a category that can still become legal, or '' if it would not."""
        of = self._of
        if not self.is_dead_end or of.outlook.lacks is None:
            return ""
        return of.why_no_finish(of.verdict.spent[of.category] + self.piece.cost, is_ahead=True)


def choices(army: Army, verdict: Verdict, category: Category, setup: Setup, clock: Clock, any_order: bool) -> Choices:
    """The choices after the army's purchases, whose order counts unless `any_order` is on or it is illegal."""
    view = outlook(army, verdict.terms, category, setup.owned(army.nation), clock, any_order)
    return Choices(verdict, category, view, setup, any_order)


class _LookAhead(NamedTuple):
    """All that decides one category's outlook."""

    terms: Terms
    category: Category
    ids: tuple[str, ...]
    elite: tuple[tuple[str, Elite], ...]
    owned: tuple[tuple[str, int], ...]


class FreePicks:
    """The verdict and the choices for a player who picks in any order, as in the app.

    It remembers its latest outlooks: a pick changes one category, so the other two need no new search.
    """

    def __init__(self) -> None:
        self._remembered, self._lock = OrderedDict[_LookAhead, Outlook](), Lock()  # The latest is last.
        self._judged: dict[Category, tuple[object, JudgedTroops]] = {}  # the latest, after its terms and its ids

    def answer(self, army: Army, setup: Setup, seconds: float, hasty: bool = False) -> tuple[Verdict, list[Choices]]:
        """The verdict and each category's choices. A `hasty` answer may leave dead ends unsettled until the next."""
        terms, owned = setup.terms(army), tuple(setup.owned(army.nation).items())
        judged = {category: self._troops(terms, category, army.known(category), Clock(seconds)) for category in TROOPS}
        views = {}
        for category in Category:
            elite = tuple(army.elite.items()) if category is Category.LEADERS else ()
            question = _LookAhead(terms, category, tuple(sorted(army.known(category))), elite, owned)
            buyer = judged[category].buyer if category in judged else None
            finish = buyer.counts if buyer and buyer.finished else self._known_finish(question)
            views[category] = self._outlook(question, finish, Clock(seconds), hasty)
        finishable = [category for category, view in views.items() if view.lacks is not None]
        verdict = check(army, setup.rules, Clock(seconds), finishable, judged)
        return verdict, [Choices(verdict, category, view, setup, any_order=True) for category, view in views.items()]

    def _troops(self, terms: Terms, category: Category, ids: tuple[str, ...], clock: Clock) -> JudgedTroops:
        last = self._judged.get(category)
        if not last or last[0] != (terms, ids):
            last = self._judged[category] = (terms, ids), judge_troops(terms, category, ids, clock)
        return last[1]

    def _known_finish(self, question: _LookAhead) -> Tally[str] | None:
        """The finish that proved the last pick safe, if the outlook before that pick is remembered."""
        for n, id_ in enumerate(question.ids):
            before = self._remembered.get(question._replace(ids=question.ids[:n] + question.ids[n + 1 :]))
            if before and id_ in before.finishes:
                return before.finishes[id_]
        return None

    def _outlook(self, question: _LookAhead, finish: Tally[str] | None, clock: Clock, hasty: bool) -> Outlook:
        terms, category, ids, elite, owned = question
        known = view = self._remembered.get(question)
        if view is None or (view.unsettled and not hasty):
            army = Army(terms.nation, elite=dict(elite), doctrine=terms.doctrine, points=terms.points)
            army = army.with_ids(category, ids)
            view = outlook(army, terms, category, dict(owned), clock, any_order=True, hasty=hasty, finish=finish)
            # So that the page does not flicker, the way to finish stays as it was first given, and so do dead ends.
            view = replace(view, lacks=known.lacks) if known else self._with_last_dead_ends(view, category)
        with self._lock:
            self._remembered[question] = view
            self._remembered.move_to_end(question)
            if len(self._remembered) > MOST_REMEMBERED:
                self._remembered.popitem(last=False)
        return view

    def _with_last_dead_ends(self, view: Outlook, category: Category) -> Outlook:
        with self._lock:
            alike = (old for asked, old in reversed(self._remembered.items()) if asked.category is category)
            last = next(alike, None) if view.unsettled else None
        dead_ends = tuple(id_ for id_ in view.unsettled if last and id_ in last.dead_ends)
        safe = tuple(id_ for id_ in view.buy if id_ not in dead_ends)
        return replace(view, buy=safe, dead_ends=view.dead_ends + dead_ends)


class Slot(NamedTuple):
    group: str
    state: Literal["filled", "skipped", "next", "open"]


class GoAround(NamedTuple):
    number: int
    slots: list[Slot]

    @property
    def place(self) -> int:
        """The index of the slot that is next."""
        return [slot.state for slot in self.slots].index("next")

    @property
    def due(self) -> str:
        return self.slots[self.place].group


def go_around(choices: Choices) -> GoAround | None:
    """The go-around that is under way, while there is more to buy by a cycle."""
    if choices.category is Category.LEADERS or choices.status is not Status.UNFINISHED:
        return None
    cycle, buyer = choices.verdict.terms.markets[choices.category].cycle, choices.outlook.buyer
    if not cycle.runs:
        return None
    return in_order(buyer) if buyer else _of_free_picks(choices, cycle)


def in_order(buyer: Buyer) -> GoAround:
    """A buyer's go-around. Its next slot is the first that may not be skipped, or if all may be, the first due."""
    groups = buyer.market.cycle.slots
    reading = next((one for one in buyer.due() if buyer.affordable(groups[one.position.slot])), buyer.readings[0])
    steps = [step for step in reading.steps() if step.go_around == reading.go_around]
    slots = [
        Slot(step.slot_group, "filled") if isinstance(step, Purchase) else Slot(step.group, "skipped") for step in steps
    ]
    due, *later = groups[len(slots) :]
    return GoAround(reading.go_around, [*slots, Slot(due, "next"), *(Slot(group, "open") for group in later)])


def _of_free_picks(choices: Choices, cycle: Cycle) -> GoAround | None:
    """The first go-around with a slot to fill. Picks come in any order, so later slots can be filled already."""
    verdict, offers = choices.verdict, choices.verdict.terms.markets[choices.category].offers
    if buyer := verdict.buyers.get(choices.category):
        bought = Tally(step.slot_group for step in buyer.steps() if isinstance(step, Purchase))
    else:
        bought = Tally(offers[id_].group for id_ in verdict.army.known(choices.category))
    on_offer = {offers[id_].group for id_ in choices.outlook.buy} & set(cycle.slots)
    if not on_offer:
        return None
    number, filled = 1, _fill(cycle, bought)
    while all(filled[n] for n, group in enumerate(cycle.slots) if group in on_offer):
        number, filled = number + 1, _fill(cycle, bought)
    slots: list[Slot] = []
    for group, is_filled in zip(cycle.slots, filled, strict=True):
        if is_filled:
            slots.append(Slot(group, "filled"))
        elif group not in on_offer:
            slots.append(Slot(group, "skipped"))
        else:
            slots.append(Slot(group, "open" if any(slot.state == "next" for slot in slots) else "next"))
    return GoAround(number, slots)


def _fill(cycle: Cycle, bought: Tally[str]) -> list[bool]:
    """Take one go-around's counters out of those bought, and say which slots have one. Stand-ins take what is left."""
    filled = [False] * len(cycle.slots)
    own = (Substitution(group, group, len(filled)) for group in dict.fromkeys(cycle.slots))
    for buy, instead_of, up_to in (*own, *cycle.substitutions):
        empty = [n for n, group in enumerate(cycle.slots) if group == instead_of and not filled[n]]
        for n in empty[: min(up_to, bought[buy])]:
            filled[n] = True
            bought[buy] -= 1
    return filled
