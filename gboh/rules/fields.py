"""The one place where a field of a counter, a leader or the rules is declared is a line of its class:

    hexes: Annotated[int, Field("hexes", Use.PRINTED, heading="HX", low=1, high=9)] = 1

That line gives its key, type, label and default. Files, forms, the sheets' columns and the list of changes all follow.
"""

from collections.abc import Collection, Mapping
from dataclasses import MISSING, dataclass, fields, replace
from enum import Enum, StrEnum, auto
from functools import cache
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

MOST_RATING = 99
MOST_MAX = 10_000
MOST_POINTS = 100_000
LONGEST_NAME = 200


class Use(Enum):
    """What a field of a counter or a leader is for."""

    PRINTED = auto()  # A rating on the cardboard. Every sheet has a column for it, and it counts in fingerprints.
    COUNTED = auto()  # It is not on the cardboard, but counts in fingerprints.
    DETAIL = auto()  # It bears on play or on a roster, so an army is told when it changes.
    NOTE = auto()  # It is only for those who keep the list.


@dataclass(frozen=True, eq=False)
class Field:
    label: str  # as in the middle of a sentence
    use: Use = Use.DETAIL
    heading: str = ""  # of a narrow column, if the label is too long for one
    low: int = 0
    high: int = MOST_RATING
    longest: int = LONGEST_NAME  # of a text
    choices: Collection[str] = ()  # those of an enum go without saying
    words: Mapping[Any, str] | None = None  # for values that a player would not understand as they are
    unit: str = ""
    sentence: str = ""  # how a roster tells of a house rule, with {} for its value, if its label is not enough
    key: str = ""  # in a file, if that is not the attribute's name
    # `fields_of` takes these from the rest of the line.
    attribute: str = ""
    type: type = object
    default: Any = None
    is_required: bool = False

    @property
    def title(self) -> str:
        return self.label[0].upper() + self.label[1:]

    def of(self, owner: object) -> Any:
        """Its value in a counter, a leader or a table of the rules."""
        return getattr(owner, self.attribute)

    def in_words(self, value: object) -> str:
        if self.words:
            return self.words[value]
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value:,}{self.unit}" if isinstance(value, int) else str(value)


def fields_of(owner: Any) -> Mapping[str, Field]:
    """The declared fields of a dataclass, or of one of its instances, by their keys and in the order of a file."""
    class_: Any = owner if isinstance(owner, type) else type(owner)
    return _declared(class_)


@cache
def _declared(owner: Any) -> Mapping[str, Field]:
    declared = {}
    for line in (line for line in fields(owner) if get_origin(line.type) is Annotated):
        type_, field = get_args(line.type)
        type_ = get_args(type_)[0] if isinstance(type_, UnionType) else get_origin(type_) or type_
        choices = field.choices or (tuple(type_) if issubclass(type_, StrEnum) else ())
        default = line.default if line.default_factory is MISSING else line.default_factory()
        field = replace(field, key=field.key or line.name, attribute=line.name, type=type_, choices=choices)
        declared[field.key] = (
            replace(field, is_required=True) if default is MISSING else replace(field, default=default)
        )
    return declared
