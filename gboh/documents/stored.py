"""The table of all that the app stores in a browser. The scripts, the backup and the bin all follow it.

Each entry is a JSON object with its `format`. An entry that this release cannot read is left as it is.
"""

import json
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from types import UnionType
from typing import Any, Generic, TypeVar, cast, get_args, get_origin

from gboh.documents.collection_file import has_answers
from gboh.upgrade.browser import FORMER_KEYS, newest_entry

Value = TypeVar("Value")
Stored = Mapping[str, str]  # entries by their keys
Writes = dict[str, str | None]  # None removes the entry
LONGEST_NOTES = 5000
_LONGEST_CACHED = 4000  # in letters of an entry
_REPLACED = re.compile(r"/9\d{3}$")  # A replaced officer's death moves to a tick with a number from 9000 up.


@dataclass(frozen=True)
class Progress:
    """How far a game has come. A counter or leader has a tick, named side/army/id/number, such as 0/0/africa-ph/2."""

    lost: list[str]
    routed: list[str] = field(default_factory=list)  # and still on the map, so not lost yet
    acted: list[str] = field(default_factory=list)  # the leaders who have acted in this turn, in that order
    turn: int = 1
    over: bool = False  # The turn has ended with a side past its level.

    @property
    def off_the_map(self) -> set[str]:
        """The ticks of what is lost, less the deaths of officers who are back in play."""
        return {tick for tick in self.lost if not _REPLACED.search(tick)}

    @property
    def has_begun(self) -> bool:
        return self != Progress([])


@dataclass(frozen=True)
class SavedArmy:
    link: str  # the part after the ?
    notes: str = ""
    changed: int = field(default=0, compare=False)  # in milliseconds
    writer: str = field(default="", compare=False)  # the tab that saved it last

    @property
    def is_blank(self) -> bool:
        return not (self.notes or re.search("&(infantry|mounted|leaders)=", self.link))


@dataclass(frozen=True)
class Purpose:
    """What an army is being built for. It is no part of the army, and is not shared."""

    enemy: str = field(default="", compare=False)  # the code of the army that the player builds against
    event: str = field(default="", compare=False)  # the name of the event whose invitation he has followed


@dataclass(frozen=True)
class SavedGame:
    id: str
    sides: list[list[str]]  # each side's armies, as codes or links
    handicaps: list[int]
    fixture: str = ""  # its code, if it is a game of an event

    def __post_init__(self) -> None:
        if not (len(self.sides) == len(self.handicaps) == 2 and all(self.sides)):
            raise ValueError("A game has two sides.")


@dataclass(frozen=True)
class SavedPack:
    code: str  # of the rules alone, or of one list


@dataclass(frozen=True)
class SavedCollection:
    text: str  # of its file
    limits: bool = True  # whether the builder offers only what the player owns

    @property
    def is_blank(self) -> bool:
        return not has_answers(self.text)


@dataclass(frozen=True)
class SavedAuthor:
    name: str  # that the player signs his lists with


@dataclass(frozen=True)
class SavedEvent:
    text: str  # of event.toml


@dataclass(frozen=True)
class SavedEventFiles:
    archive: str  # of all its other files, in base 64
    copied: str = field(default="", compare=False)  # the stamp of its complete rounds, when a copy was last saved


@dataclass(frozen=True)
class Waiting:
    """An army or a result that was sent to an event, and does not count yet."""

    text: str  # the code, link or file that was sent
    source: str  # an army's file, or its place among those pasted. A result has none.
    player: str = ""
    problem: str = ""
    button: str = ""  # that would enter it all the same
    reply: str = ""  # to send back, if it is not legal

    @property
    def is_result(self) -> bool:
        return not self.source


@dataclass(frozen=True)
class Inbox:
    waiting: list[Waiting]


@dataclass(frozen=True)
class BinReason:
    """Why entries are in the bin, and on what terms."""

    how: str  # such as "Deleted"
    stays: bool = False  # It stays in the bin until the player deletes it.
    is_part: bool = False  # It is one list or the rules, and the rest of his setup goes on beside it.


@dataclass(frozen=True)
class UndoStep:
    """The record of one change to what is stored, from which Undo or the bin can take it back."""

    before: Writes  # the writes that take it back
    changed: int  # in milliseconds
    after: str = ""  # the digest of the same entries as the change left them
    page: str = ""  # the address of the page whose Undo takes it back
    writer: str = ""  # the tab that made it
    boxes: list[str] = field(default_factory=list)  # the names of the inputs that were typed in
    picks: str = ""  # in the builder, the digest of the army as the change left it, apart from names and notes
    loss: BinReason | None = None  # if it is in the bin

    def __post_init__(self) -> None:
        if not all(map(backed_up_kind, self.before)):
            raise ValueError("A step changes only what a backup holds.")


@dataclass(frozen=True)
class Typed:
    """What a player has typed on one page, and gboh has not taken. Only typing.js writes it."""

    boxes: dict[str, str]  # the text of each input
    changed: int
    unsent: dict[str, object] | None = None  # the request that saves it, if he left before that was answered


class Merge(Enum):
    """What a restored backup does with entries that differ from the browser's own."""

    BESIDE = auto()  # Both are kept, side by side.
    BIN = auto()  # There can be only one, so the backup's goes to the bin.
    OURS = auto()  # The browser's own stay.
    NEVER = auto()  # It is in no backup.


class StorageArea(Enum):
    BROWSER = auto()  # Every tab has it.
    TAB = auto()  # It ends with its tab.
    SCRIPT = auto()  # It is in the browser, but is not sent to gboh.


@dataclass(frozen=True, eq=False)
class EntryKind(Generic[Value]):
    """One row of the table: where such entries are stored, what they hold, and how a backup restores them."""

    key: str  # If it ends in /, there are many, each with an id after it.
    type: type[Value]
    merge: Merge
    noun: str = ""  # as a player calls it
    plural: str = ""
    part_of: "EntryKind[Any] | None" = None  # It is deleted, restored and brought back with that entry.
    format: int = 1
    place: StorageArea = StorageArea.BROWSER
    redraws: bool = True  # Other tabs draw their page again when it changes.
    gives_way: bool = False  # In a full browser it moves into the tab, if that makes room for an answer's writes.

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        """What the key of such an entry can begin with."""
        return self.key, *FORMER_KEYS.get(self.key, ())

    @cached_property
    def pattern(self) -> str:
        return f"(?:{'|'.join(self.prefixes)})" + ("[A-Za-z0-9_-]{1,40}" if self.key.endswith("/") else "")

    def may_have(self, id_: str) -> bool:
        return bool(re.fullmatch(self.pattern, self.key + id_))

    def ids(self, stored: Mapping[str, object]) -> list[str]:
        return sorted(key.removeprefix(self.key) for key in stored if key.startswith(self.key))

    def read(self, stored: Mapping[str, str | None], id_: str = "") -> Value | None:
        """Give the entry's value, or None if it is missing, damaged or from a later gboh."""
        return self.parse(stored.get(self.key + id_))

    def parse(self, text: str | None) -> Value | None:
        parse = _parsed if text and len(text) > _LONGEST_CACHED else _cached
        return cast(Value | None, parse(self, text)) if text else None

    def entry(self, value: Value | None, id_: str = "") -> Writes:
        """Give the write that stores the value. For None, the write removes the entry."""
        return {self.key + id_: None if value is None else self.text(value)}

    def text(self, value: Value) -> str:
        return json.dumps({"format": self.format, **vars(value)}, default=vars)


ARMY = EntryKind("gboh/army/", SavedArmy, Merge.BESIDE, "army", "armies")
PURPOSE = EntryKind("gboh/purpose/", Purpose, Merge.BESIDE, part_of=ARMY)
GAME = EntryKind("gboh/game", SavedGame, Merge.BIN, "game under way")
PLANNED = EntryKind("gboh/planned", SavedGame, Merge.NEVER)  # the last game that was given a handicap before its start
# The losses of the game under way are part of it. Only the tracker changes them, and it adds its steps for Undo.
LOSSES = EntryKind("gboh/losses/", Progress, Merge.OURS, format=2, redraws=False)
RULES = EntryKind("gboh/rules", SavedPack, Merge.BIN, "rules and lists")
LIST = EntryKind("gboh/list/", SavedPack, Merge.BIN, part_of=RULES)
COLLECTION = EntryKind("gboh/collection", SavedCollection, Merge.BIN, "collection")
AUTHOR = EntryKind("gboh/author", SavedAuthor, Merge.OURS)
EVENT = EntryKind("gboh/event/", SavedEvent, Merge.BESIDE, "event", "events")
EVENT_FILES = EntryKind("gboh/event-files/", SavedEventFiles, Merge.BESIDE, part_of=EVENT)
INBOX = EntryKind("gboh/inbox/", Inbox, Merge.BESIDE, part_of=EVENT)
BIN = EntryKind("gboh/bin/", UndoStep, Merge.OURS, "thing in the bin", "things in the bin")
UNDO = EntryKind("gboh/undo/", UndoStep, Merge.NEVER, place=StorageArea.TAB)
# An army for which there was no room.
UNSAVED = EntryKind("gboh/unsaved/", SavedArmy, Merge.NEVER, place=StorageArea.TAB)
TYPED = EntryKind("gboh/typed/", Typed, Merge.NEVER, redraws=False, gives_way=True)
# Only the scripts use these two: a copy of the game's page to show before gboh has started, and the tab's own id.
SCREEN = EntryKind("gboh/screen", dict, Merge.NEVER, format=3, place=StorageArea.SCRIPT, redraws=False, gives_way=True)
WRITER = EntryKind("gboh/writer", dict, Merge.NEVER, place=StorageArea.TAB)

KINDS: tuple[EntryKind[Any], ...] = (
    *(ARMY, PURPOSE, GAME, LOSSES, RULES, LIST, COLLECTION, AUTHOR, EVENT, EVENT_FILES, INBOX),
    *(BIN, PLANNED, UNDO, UNSAVED, TYPED, SCREEN, WRITER),
)
_KEY = re.compile("|".join(f"({kind.pattern})" for kind in KINDS))


@dataclass(frozen=True)
class EntryGroup:
    """Entries that a player knows as one, such as an event with its files and its inbox."""

    kind: EntryKind[Any]  # of the main entry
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
        """A text that is equal for two groups which a player could not tell apart, whatever their ids."""
        parts = (
            value if isinstance(value, str) else [getattr(value, part.name) for part in fields(value) if part.compare]
            for value in self._values
        )
        return repr(list(filter(None, parts)))

    @property
    def is_readable(self) -> bool:
        return not any(isinstance(value, str) for value in self._values)

    @property
    def is_blank(self) -> bool:
        return getattr(self.kind.parse(self.entries.get(self.key)), "is_blank", False)

    def under_a_free_id(self, stored: Stored) -> "EntryGroup":
        """Give the group a new id, if a stored group has its id."""
        if self.key not in stored:
            return self
        id_ = new_id()
        return EntryGroup(self.kind, id_, {key.removesuffix(self.id) + id_: text for key, text in self.entries.items()})


def groups_of(entries: Mapping[str, str | None]) -> dict[str, EntryGroup]:
    """Gather the entries that a backup would hold into groups, each under the key of its main entry."""
    game, groups = GAME.read(entries), dict[str, EntryGroup]()
    for key, text in sorted(entries.items()):
        if (kind := backed_up_kind(key)) and text is not None:
            main = GAME if game and key == LOSSES.key + game.id else kind.part_of or kind
            id_ = key.rpartition("/")[2] if main.key.endswith("/") else ""
            groups.setdefault(main.key + id_, EntryGroup(main, id_, {})).entries[key] = text
    return groups


def backed_up_kind(key: str) -> EntryKind[Any] | None:
    """Give the kind of an entry, or None if no backup holds it."""
    found = _KEY.fullmatch(key)
    kind = KINDS[found.lastindex - 1] if found and found.lastindex else None
    return kind if kind and kind.merge is not Merge.NEVER else None


def for_scripts() -> dict[str, object]:
    """Give as much of the table as store.js needs."""
    kinds = [
        {
            "pattern": kind.pattern,
            "place": kind.place.name,
            "redraws": kind.redraws,
            "givesWay": kind.gives_way,
            "isBin": kind is BIN,
        }
        for kind in KINDS
    ]
    named: tuple[EntryKind[Any], ...] = (COLLECTION, GAME, TYPED, SCREEN, WRITER, UNSAVED)
    return {
        "kinds": kinds,
        "ownSetup": f"{RULES.pattern}|{LIST.pattern}",
        **{kind.key.split("/")[1]: {"key": kind.key, "format": kind.format} for kind in named},
    }


def after(stored: Stored, writes: Mapping[str, str | None]) -> dict[str, str]:
    """Give what is stored once the writes are made."""
    return {key: text for key, text in {**stored, **writes}.items() if text is not None}


def new_id() -> str:
    return random.SystemRandom().randbytes(6).hex()


def _parsed(kind: EntryKind[Any], text: str) -> object:
    try:
        data = newest_entry(kind.key, json.loads(text))
        return as_type(kind.type, data) if data["format"] == kind.format else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


_cached = lru_cache(maxsize=16_384)(_parsed)  # Every request brings all the entries again.


def as_type(type_: Any, data: Any) -> Any:
    """Turn JSON data into a value of that type. Unknown keys are passed over, and any other misfit is a TypeError."""
    origin, parts = get_origin(type_) or type_, get_args(type_)
    if origin is UnionType:
        return None if data is None else as_type(parts[0], data)
    if not isinstance(data, dict if is_dataclass(origin) else origin):
        raise TypeError(type_)
    if origin is list:
        return [as_type(parts[0], item) for item in data]
    if origin is dict:
        return {key: as_type(parts[1], item) for key, item in data.items()}
    if isinstance(origin, type) and is_dataclass(origin):
        return origin(**{one.name: as_type(one.type, data[one.name]) for one in fields(origin) if one.name in data})
    return data
