"""The ways in which a request fails."""

from gboh.remedies import PLAIN, Remedy, Wording, message


class GbohError(Exception):
    """Anything that gboh refuses to do: what is wrong, the way out, and where."""

    def __init__(self, problem: str = "", remedy: Remedy = "", place: object = "") -> None:
        super().__init__(problem)
        self.problem, self.remedy, self.place = problem, remedy, str(place)

    def __str__(self) -> str:
        return self.message()

    def message(self, wording: Wording = PLAIN) -> str:
        return message(self.place, self.problem, self.remedy, wording)


class InputError(GbohError):
    """A file, name or option cannot be used. The command line exits with 2."""


class ImpossibleError(GbohError):
    """The rules do not allow what was asked for. The command line exits with 1."""


class SearchLimitError(GbohError):
    """A search reached its limit of time or memory without an answer. The command line exits with 2."""
