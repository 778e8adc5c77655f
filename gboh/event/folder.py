"""An event's folder.

Only event.toml ever changes what the event is. A command holds it from reading to saving, and saves it last. So a
killed command leaves the old event or the new, and two commands never overlap.
"""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import tomli
import tomlkit

from gboh.disk.access import Disk, Kind, Output
from gboh.disk.names import is_litter
from gboh.disk.swap import naming, was_interrupted
from gboh.engine.check import Verdict, check
from gboh.errors import InputError
from gboh.event.event_file import event_text, parse_event
from gboh.event.model import Event, Hand, Player
from gboh.files.army_file import parse_army
from gboh.files.army_text import army_text
from gboh.files.catalog import Catalog
from gboh.files.nation_text import data_text, frozen_data
from gboh.files.rules_file import parse_rules
from gboh.rules.counters import Category
from gboh.rules.fingerprints import digest
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import as_id, slug

NO_CHANGES = "# The rules of 1996, unchanged.\nformat = 1\n"


class Folder:
    def __init__(self, path: Path, disk: Disk | None = None) -> None:
        self.path, self._state, self.disk = path, path / "event.toml", disk or Disk()
        self.catalog = Catalog([path / "lists"], self.disk)
        self._to_write: list[Output] = []

    def create(self, event: Event, rules_text: str, nations: Sequence[Nation]) -> None:
        with self.disk.holding(self._state):
            self._make_room()
            self.add("rules.toml", rules_text)
            for nation in nations:
                self.add(f"lists/{nation.id}.toml", data_text(frozen_data(nation)))
            self.save(Output(self._state, event_text(event).encode(), Kind.WORK))

    def _make_room(self) -> None:
        """A folder that a killed attempt has left may be used again."""
        if os.path.lexists(self._state):
            raise InputError(f"{self.path}: there is already an event here.")
        if was_interrupted(self._state):
            for leftover in (self.path / "lists").glob("*.toml"):
                with naming(leftover, "remove"):
                    leftover.unlink()
        elif any(not is_litter(name) for _, _, names in os.walk(self.path) for name in names):
            raise InputError(f"{self.path}: this folder is not empty. Give the event a new one.")

    def read(self) -> Event:
        if not os.path.lexists(self._state):
            raise InputError(f"{self.path}: there is no event here. 'gboh event new {self.path}' starts one.")
        return parse_event(self.disk.read_text(self._state), str(self._state))

    @contextlib.contextmanager
    def changing(self) -> Iterator[Event]:
        """The event. If the block ends without an error, it is saved with the files that were added."""
        with self.disk.holding(self._state):
            event = self.read()
            yield event
            self.save(Output(self._state, event_text(event).encode(), Kind.EDIT))

    def add(self, name: str, text: str, kind: Kind = Kind.KEPT) -> Path:
        """A file for the next save."""
        self._to_write.append(Output(self.path / name, text.encode(), kind))
        return self.path / name

    def save(self, *last: Output) -> None:
        outputs, self._to_write = [*self._to_write, *last], []
        self.disk.write(outputs)

    @cached_property
    def _rules_text(self) -> str:
        return self.disk.read_text(self.path / "rules.toml")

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

    def add_rules(self, hand: Hand, event: Event) -> Path:
        namesakes = [other for other in event.hands if _file_name(other.player) == _file_name(hand.player)]
        number = f"-{namesakes.index(hand) + 1}" if namesakes.index(hand) else ""
        return self.add(f"players/{_file_name(hand.player)}{number}-rules.toml", self.rules_text(hand))

    def judge(self, event: Event, name: str, file: Path) -> Verdict:
        """By the frozen list of the army's id, whatever path, prices or rules its file names."""
        army = parse_army(self.disk.read_text(file), str(file), self.catalog, folder=None)
        nation = replace(army.nation, shipped=army.nation.id in event.shipped)
        return check(replace(army, nation=nation, player=name), self.rules_for(event, name))

    def verdict(self, event: Event, player: Player) -> Verdict:
        return self.judge(event, player.name, self.path / "armies" / Path(player.army).name)

    def keep_army(self, verdict: Verdict) -> str:
        """Named by its content, so that it can never overwrite an army that counts."""
        text = army_text(verdict.army, verdict.terms.rules)
        name = f"{_file_name(verdict.army.player)}-{digest(text)}.toml"
        self.add(f"armies/{name}", text)
        return name


def _file_name(player: str) -> str:
    return slug(player)[:40] or "player"
