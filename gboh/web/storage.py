"""What the app keeps in a browser: each army, the game under way, the player's own game, and events.

Each is JSON with its `format`. An entry that this release cannot read is left as it is.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Any

from gboh.in_force.fingerprints import digest

FORMAT = 1
ARMY, GAME, LOSSES = "gboh/army/", "gboh/game", "gboh/losses/"
RULES, LIST, COLLECTION, EARLIER = "gboh/rules", "gboh/list/", "gboh/collection", "gboh/earlier/"
AUTHOR, EVENT, EVENT_FILES = "gboh/author", "gboh/event/", "gboh/event-files/"
LONGEST_NOTES = 5000
Writes = dict[str, str | None]  # None removes


@dataclass(frozen=True)
class SavedArmy:
    link: str  # the part after the ?
    notes: str = ""
    changed: int = 0  # in milliseconds
    writer: str = ""  # the tab that saved it last

    @property
    def stamp(self) -> str:
        return digest([self.link, self.notes])


@dataclass(frozen=True)
class SavedGame:
    id: str
    sides: list[list[str]]  # each side's armies, as codes or links
    handicaps: list[int]
    fixture: str = ""  # its code, if it is a game of an event


@dataclass(frozen=True)
class SavedEvent:
    text: str  # of event.toml


@dataclass(frozen=True)
class SavedEventFiles:
    archive: str  # of all its other files, in base 64
    copied: str = ""  # the stamp of its complete rounds, when a copy was last saved


@dataclass(frozen=True)
class SavedPack:
    code: str  # of the rules alone, or of one list


@dataclass(frozen=True)
class SavedCollection:
    text: str  # of its file
    limits: bool = True  # whether the builder offers only what he owns


@dataclass(frozen=True)
class SavedAuthor:
    name: str  # that he signs his lists with


@dataclass(frozen=True)
class EarlierGame:
    """Rules and lists that others have replaced."""

    title: str
    entries: dict[str, str]
    changed: int


def day(milliseconds: int) -> date:
    return date(1970, 1, 1) + timedelta(days=max(0, min(milliseconds // 86_400_000, 1_000_000)))


def new_id() -> str:
    return os.urandom(6).hex()


_OfHisGame = SavedPack | SavedCollection | SavedAuthor | EarlierGame


def entry(value: SavedArmy | SavedGame | SavedEvent | SavedEventFiles | _OfHisGame) -> str:
    return json.dumps({"format": FORMAT, **asdict(value)})


def parsed(text: str | None) -> dict[str, Any]:
    """Empty unless it is an entry in our format."""
    try:
        data = json.loads(text or "")
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) and data.get("format") == FORMAT else {}


def read_army(text: str | None) -> SavedArmy | None:
    match parsed(text):
        case {"link": str(link), "notes": str(notes), "changed": int(changed), "writer": str(writer)}:
            return SavedArmy(link, notes, changed, writer)
    return None


def read_game(text: str | None) -> SavedGame | None:
    match data := parsed(text):
        case {"id": str(id_), "sides": [[_, *_], [_, *_]] as sides, "handicaps": [int(), int()] as handicaps}:
            return SavedGame(
                id_, [list(map(str, side)) for side in sides], list(handicaps), str(data.get("fixture", ""))
            )
    return None


def lost_in(game: SavedGame, stored: Mapping[str, str]) -> list[str]:
    """The ticked boxes."""
    lost = parsed(stored.get(LOSSES + game.id)).get("lost")
    return lost if isinstance(lost, list) else []


def read_earlier(text: str | None) -> EarlierGame | None:
    match parsed(text):
        case {"title": str(title), "entries": dict(entries), "changed": int(changed)}:
            return EarlierGame(title, game_entries({key: str(text) for key, text in entries.items()}), changed)
    return None


def author(stored: Mapping[str, str]) -> str:
    return str(parsed(stored.get(AUTHOR)).get("name", ""))


def game_entries(stored: Mapping[str, str]) -> dict[str, str]:
    """The rules and the lists."""
    return {key: text for key, text in sorted(stored.items()) if key == RULES or key.startswith(LIST)}


def armies(stored: Mapping[str, str]) -> dict[str, SavedArmy | None]:
    """By id, the latest first. None stands for an entry that cannot be read."""
    found = {key.removeprefix(ARMY): read_army(text) for key, text in stored.items() if key.startswith(ARMY)}
    return dict(sorted(found.items(), key=lambda item: (-item[1].changed if item[1] else 0, item[0])))
