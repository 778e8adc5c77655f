"""The cardboard that an army or a game needs: the pull list, and the stand-ins."""

from collections.abc import Sequence
from typing import NamedTuple

from gboh.errors import InputError
from gboh.notation.fields import typed_value
from gboh.reports import cardboard
from gboh.reports.cardboard import HALF_INCH, LARGEST_MM, SMALLEST_MM
from gboh.reports.sides import Side, side_of
from gboh.web.army_pages import addressed_roster, judged
from gboh.web.exchange import Answer, Ask, document_answer
from gboh.web.owning import at_hand
from gboh.web.under_way import addressed


class Choice(NamedTuple):
    label: str
    whole: tuple[int, ...]  # the sides of which it has every counter


def pull(ask: Ask) -> Answer:
    sheet, state, seated = addressed_roster(ask)
    sides = seated[0].sides if seated else ()
    return document_answer(ask, cardboard.pull_list(sheet.verdict, at_hand(ask), sides), state, "pull")


def stand_ins(ask: Ask) -> Answer:
    sides, state = _sides(ask)
    choices, size = _choices(sides), typed_value(ask.params.get("mm") or str(HALF_INCH))
    if isinstance(size, str) or not SMALLEST_MM <= size <= LARGEST_MM:
        raise InputError(f"A counter's height is a number from {SMALLEST_MM} to {LARGEST_MM} mm.")
    every = asked if (asked := ask.params.get("every", "")) in choices else "1"
    sheet = cardboard.stand_ins(sides, at_hand(ask), choices[every].whole, size)
    state |= {"mm": f"{size:g}", **({"every": every} if every else {})}
    return document_answer(ask, sheet, state, "stand_ins", choices=choices, **sheet.values)


def _choices(sides: Sequence[Side]) -> dict[str, Choice]:
    choices = {"": Choice("Those that you may lack", ())}
    if len(sides) == 1:
        return choices | {"1": Choice("The whole army", (0,))}
    first, second = (Choice(f"All of {side.name}", (n,)) for n, side in enumerate(sides))
    return choices | {"a": first, "1": second, "both": Choice("Both sides", (0, 1))}


def _sides(ask: Ask) -> tuple[Sequence[Side], dict[str, str]]:
    """The army in the address, or the two sides of its game; and the pairs of that address."""
    if "nation" in ask.params:
        verdict, state = judged(ask)
        return [side_of([(verdict, "")])], state
    match = addressed(ask)
    return match.game.sides, match.pairs
