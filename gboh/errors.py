"""The ways in which a request fails. Each carries a message that is fit to show to a player."""


class GbohError(Exception):
    """Anything that gboh refuses to do."""


class InputError(GbohError):
    """A file, name or option cannot be used. The command line exits with 2."""


class ImpossibleError(GbohError):
    """The rules do not allow what was asked for. The command line exits with 1."""


class SearchLimitError(GbohError):
    """A search reached its limit of time or memory without an answer. The command line exits with 2."""
