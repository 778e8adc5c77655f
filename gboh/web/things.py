"""Stored entries, gathered into the things that a player knows. The backup and the bin deal in those."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from gboh.notation.stored import GAME, LOSSES, Kind, Stored, backed_up_kind, new_id


@dataclass(frozen=True)
class Thing:
    """Entries that a player knows as one, such as an event with its files and its inbox."""

    kind: Kind[Any]
    id: str
    entries: dict[str, str]

    @property
    def key(self) -> str:
        return self.kind.key + self.id

    @cached_property
    def _values(self) -> list[Any]:
        """Each entry's value, or its text if that cannot be read."""
        return [(backed_up_kind(key) or self.kind).parse(text) or text for key, text in sorted(self.entries.items())]

    @property
    def gist(self) -> str:
        """A text that is equal for two things which a player could not tell apart, whatever their ids."""
        parts = (
            one if isinstance(one, str) else [getattr(one, part.name) for part in fields(one) if part.compare]
            for one in self._values
        )
        return repr(list(filter(None, parts)))

    @property
    def is_readable(self) -> bool:
        return not any(isinstance(value, str) for value in self._values)

    @property
    def is_blank(self) -> bool:
        return getattr(self.kind.parse(self.entries.get(self.key)), "is_blank", False)

    def beside(self, stored: Stored) -> "Thing":
        """This thing, under a new id if a stored one has its id."""
        if self.key not in stored:
            return self
        id_ = new_id()
        return Thing(self.kind, id_, {key.removesuffix(self.id) + id_: text for key, text in self.entries.items()})


def things(entries: Mapping[str, str | None]) -> dict[str, Thing]:
    """The entries that a backup would hold, gathered into things, each by the key of its first entry."""
    game, found = GAME.read(entries), dict[str, Thing]()
    for key, text in sorted(entries.items()):
        if (kind := backed_up_kind(key)) and text is not None:
            whole = GAME if game and key == LOSSES.key + game.id else kind.part_of or kind
            id_ = key.removeprefix(kind.key) if whole.key.endswith("/") else ""
            found.setdefault(whole.key + id_, Thing(whole, id_, {})).entries[key] = text
    return found
