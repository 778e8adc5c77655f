"""The ways in which a request fails."""

from typing import Self

from gboh.remedies import PLAIN, Note, Remedy, Wording


class GbohError(Exception):
    """Anything that gboh refuses to do: what is wrong, the way out, and where."""

    def __init__(self, problem: str = "", remedy: Remedy = "", place: object = "") -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.place = problem, remedy, str(place)

    def __str__(self) -> str:
        return self.message()

    @property
    def note(self) -> Note:
        return Note(self.problem, self.remedy, self.place)

    @property
    def cause(self) -> str:
        """The place and the problem, for a message that has its own remedy."""
        return Note(self.problem, place=self.place).message()

    def message(self, wording: Wording = PLAIN) -> str:
        return self.note.message(wording)

    def at(self, place: object) -> Self:
        """The same error, within a larger place."""
        return type(self)(*self.note.at(place))


class InputError(GbohError):
    """A file, name or option cannot be used."""


class ImpossibleError(GbohError):
    """The rules do not allow what was asked for."""


class SearchLimitError(GbohError):
    """A search reached its limit of time or memory without an answer."""
