"""An event with its frozen rules, lists and armies, wherever their text is kept."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

import tomli
import tomlkit

from gboh.engine.check import Verdict, check
from gboh.event.model import Event, Hand, Player
from gboh.files.army_input import read_any_army
from gboh.files.catalog import Catalog
from gboh.files.packs import parse_pack
from gboh.in_force.terms import Terms
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules
from gboh.words import as_id, slug

STATE, RULES, LISTS, ARMIES = "event.toml", "rules.toml", "lists", "armies"


@dataclass(frozen=True)
class Records:
    event: Event
    lists: Catalog
    text_of: Callable[[str], str]  # any of its files, by its name within the event
    place: PurePath  # where errors say that those are

    def draft(self) -> "Records":
        """With a copy of the event, to change."""
        return replace(self, event=deepcopy(self.event))

    @cached_property
    def _rules_text(self) -> str:
        return self.text_of(RULES)

    @cached_property
    def rules(self) -> Rules:
        return parse_pack(self._rules_text, str(self.place / RULES), self.lists.formula).rules

    @property
    def nations(self) -> list[str]:
        return [id_ for id_ in self.lists.ids if not self.rules.nations or id_ in self.rules.nations]

    def rules_text(self, hand: Hand) -> str:
        """The event's rules, narrowed to a player's nations and with his bid taken off."""
        data = tomli.loads(self._rules_text)
        data["nations"] = list(dict.fromkeys(hand.nations))
        if hand.bid:
            (id_,) = hand.nations
            limits = Terms(self.lists.by_id(id_), self.rules).limits
            limits[Category.MOUNTED] = max(0, limits[Category.MOUNTED] - hand.bid)
            by_nation = data.setdefault("limits", {}).setdefault("nation", {})
            own = by_nation.setdefault(next((key for key in by_nation if as_id(key) == id_), id_), {})
            own[Category.MOUNTED.value] = limits[Category.MOUNTED]
            if self.rules.points:  # His limits are written out, so that the size does not share out his bid.
                own |= {category.value: limit for category, limit in limits.items()}
                data["points"] = sum(limits.values())
        return tomlkit.dumps(data)

    def rules_for(self, player: str) -> Rules:
        if not self.event.hands:
            return self.rules
        return parse_pack(self.rules_text(self.event.hand(player)), "the player's rules", self.lists.formula).rules

    def rules_name(self, hand: Hand) -> str:
        """Of the file that a player builds against."""
        namesakes = [other for other in self.event.hands if file_name(other.player) == file_name(hand.player)]
        number = f"-{namesakes.index(hand) + 1}" if namesakes.index(hand) else ""
        return f"players/{file_name(hand.player)}{number}-rules.toml"

    def judge(self, player: str, text: str, name: str) -> Verdict:
        """An army's text, by the frozen list of its id, whatever path, list, size or rules it names or carries."""
        army = read_any_army(text, name, self.lists)
        nation = replace(self.lists.by_id(army.nation.id), shipped=army.nation.id in self.event.shipped)
        return check(replace(army, nation=nation, player=player, points=None), self.rules_for(player))

    def verdict(self, player: Player) -> Verdict:
        name = f"{ARMIES}/{PurePath(player.army).name}"
        return self.judge(player.name, self.text_of(name), str(self.place / name))


def file_name(player: str) -> str:
    return slug(player)[:40] or "player"
