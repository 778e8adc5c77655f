"""The way out of an error or a finding.

Most remedies read the same everywhere, and are plain sentences. A `Way` is one that depends on the front end:
the command line names an option where the builder names a button.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple


class Way(Enum):
    """Each value is the wording that holds unless a front end has its own."""

    REPLACE_FILE = "Choose another name, or ask for it to be replaced."
    LINT_LIST = "Lint says more about the list."
    CHOOSE_SHEET = "Choose a sheet."
    CHOOSE_ARMY = "Choose one."
    TAKE_SHEET = 'To take them too, choose the sheet "{sheet}" as well.'
    NAME_LIST = "You can give it another name."
    SAY_ROMAN = "If it is Roman, say so."
    SAY_NOT_ROMAN = "If it is not, say so."
    CHOOSE_GAME = "You can choose another game."
    CREDIT_DESIGNER = "If they are Sal Vasta's, say so."
    FIT_LIST = "gboh can apply it."

    def using(self, **values: object) -> "Advice":
        return Advice(self, tuple(values.items()))


class Advice(NamedTuple):
    """A way out, with the values that its wording needs."""

    way: Way
    values: tuple[tuple[str, object], ...]


Remedy = str | Way | Advice
# A front end's words for the ways that it offers: a text with {places} for the values, or a function of them.
Wording = Mapping[Way, str | Callable[..., str]]
PLAIN: Wording = {}


def worded(remedy: Remedy, wording: Wording = PLAIN) -> str:
    if isinstance(remedy, str):
        return remedy
    way, values = remedy if isinstance(remedy, Advice) else remedy.using()
    words = wording.get(way, way.value)
    return words.format(**dict(values)) if isinstance(words, str) else words(**dict(values))


def message(place: str, problem: str, remedy: Remedy, wording: Wording = PLAIN) -> str:
    return " ".join(filter(None, [place and f"{place}:", problem, worded(remedy, wording)]))
