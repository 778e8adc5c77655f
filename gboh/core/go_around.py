"""Where a player stands in the cycle: which go-around it is, and which of its slots he has filled."""

from collections import Counter as Tally
from typing import Literal, NamedTuple

from gboh.core.choices import Choices
from gboh.engine.check import Status
from gboh.rules.buying import Buyer, Purchase
from gboh.rules.counters import Category
from gboh.rules.cycle import Cycle, Substitution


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
    """The next slot is the first that may not be skipped. If all may be, it is the one that is due."""
    groups = buyer.market.cycle.slots
    reading = next((one for one in buyer.due() if buyer.affordable(groups[one.position.slot])), buyer.readings[0])
    steps = [step for step in reading.steps() if step.go_around == reading.go_around]
    slots = [
        Slot(step.slot_group, "filled") if isinstance(step, Purchase) else Slot(step.group, "skipped") for step in steps
    ]
    due, *later = groups[len(slots) :]
    return GoAround(reading.go_around, [*slots, Slot(due, "next"), *(Slot(group, "open") for group in later)])


def _of_free_picks(choices: Choices, cycle: Cycle) -> GoAround | None:
    """The first go-around with a slot to fill. He may pick in any order, so later slots can be filled already."""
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
