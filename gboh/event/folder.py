"""An event's folder.

Only event.toml ever changes what the event is. It is replaced whole, last, and under a lock that the system
lets go when its holder dies. So a killed command leaves the old event or the new, and two never overlap.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import tomli
import tomlkit
from filelock import FileLock, Timeout

from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.event.event_file import event_text, parse_event
from gboh.event.model import Event, Hand, Player
from gboh.files.army_file import parse_army
from gboh.files.army_text import army_text
from gboh.files.catalog import Catalog
from gboh.files.nation_text import data_text, frozen_data
from gboh.files.rules_file import parse_rules
from gboh.files.text import read_text, write_bytes
from gboh.rules.counters import Category
from gboh.rules.fingerprints import digest
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import as_id, slug

WAIT_SECONDS = 60
NO_CHANGES = "# The rules of 1996, unchanged.\nformat = 1\n"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._state, self._lock = path, path / "event.toml", path / ".gboh-lock"
        self.catalog = Catalog([path / "lists"])

    def create(self, event: Event, rules_text: str, nations: Sequence[Nation]) -> None:
        """A folder with a lock and no event is what a killed attempt leaves, and may be used again."""
        try:
            if not self._lock.exists() and self.path.exists() and any(self.path.iterdir()) and not self._state.exists():
                raise InputError(f"{self.path}: this folder is not empty. Give the event a new one.")
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock.touch()
        except OSError as error:
            raise InputError(f"{self.path}: cannot make a folder there: {error.strerror}.") from None
        with self._locked():
            if self._state.exists():
                raise InputError(f"{self.path}: there is already an event here.")
            for leftover in (self.path / "lists").glob("*.toml"):
                leftover.unlink()
            write_bytes(self.path / "rules.toml", rules_text.encode())
            for nation in nations:
                write_bytes(self.path / "lists" / f"{nation.id}.toml", data_text(frozen_data(nation)).encode())
            write_bytes(self._state, event_text(event).encode())

    def _require_event(self) -> None:
        if not self._state.is_file():
            raise InputError(f"{self.path}: there is no event here. 'gboh event new {self.path}' starts one.")

    def read(self) -> Event:
        self._require_event()
        return parse_event(read_text(self._state), str(self._state))

    @contextlib.contextmanager
    def changing(self) -> Iterator[Event]:
        """The event, which is saved if the block ends without an error."""
        self._require_event()  # before the lock, which would leave a file in a folder that is no event
        with self._locked():
            event = self.read()
            yield event
            write_bytes(self._state, event_text(event).encode())

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        lock = FileLock(self._lock, timeout=WAIT_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"{self.path}: another command has held the event for {WAIT_SECONDS} s. Try again."
            ) from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot lock the event: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    @cached_property
    def _rules_text(self) -> str:
        return read_text(self.path / "rules.toml")

    @cached_property
    def rules(self) -> Rules:
        return parse_rules(self._rules_text, str(self.path / "rules.toml"))

    def rules_text(self, hand: Hand) -> str:
        """The event's rules, narrowed to a player's nations and with his bid taken off."""
        data = tomli.loads(self._rules_text)
        data["nations"] = list(dict.fromkeys(hand.nations))
        if hand.bid:
            (id_,) = hand.nations
            mounted = self.rules.bands(self.catalog.by_id(id_))[Category.MOUNTED].limit
            by_nation = data.setdefault("limits", {}).setdefault("nation", {})
            key = next((key for key in by_nation if as_id(key) == id_), id_)
            by_nation.setdefault(key, {})[Category.MOUNTED.value] = max(0, mounted - hand.bid)
        return tomlkit.dumps(data)

    def rules_for(self, event: Event, name: str) -> Rules:
        return parse_rules(self.rules_text(event.hand(name)), "the player's rules") if event.hands else self.rules

    def write_rules(self, hand: Hand, event: Event) -> Path:
        namesakes = [other for other in event.hands if _file_name(other.player) == _file_name(hand.player)]
        number = f"-{namesakes.index(hand) + 1}" if namesakes.index(hand) else ""
        path = self.path / "players" / f"{_file_name(hand.player)}{number}-rules.toml"
        write_bytes(path, self.rules_text(hand).encode())
        return path

    def judge(self, event: Event, name: str, file: Path) -> Verdict:
        """By the frozen list of the army's id, whatever path, prices or rules its file names."""
        army = parse_army(read_text(file), str(file), self.catalog, folder=None)
        nation = replace(army.nation, shipped=army.nation.id in event.shipped)
        return check(replace(army, nation=nation, player=name), self.rules_for(event, name))

    def verdict(self, event: Event, player: Player) -> Verdict:
        return self.judge(event, player.name, self.path / "armies" / Path(player.army).name)

    def keep_army(self, verdict: Verdict) -> str:
        """Named by its content, so that it can never overwrite an army that counts."""
        text = army_text(verdict.army, verdict.terms.rules)
        name = f"{_file_name(verdict.army.player)}-{digest(text)}.toml"
        write_bytes(self.path / "armies" / name, text.encode())
        return name


def _file_name(player: str) -> str:
    return slug(player)[:40] or "player"
