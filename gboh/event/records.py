"""An event with its frozen rules, lists and armies, in a folder or in a browser, and the start that freezes them."""

import contextlib
import random
from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import PurePath
from types import MappingProxyType
from typing import NamedTuple

from gboh.armies.opening import ArmySource, under
from gboh.armies.setup import Setup
from gboh.documents.army_file import army_text
from gboh.documents.catalog import Catalog, in_one_box
from gboh.documents.list_file import data_text, explicit_data
from gboh.documents.packs import RENAME_LIST, id_problem, pack_fields, read_kept_pack
from gboh.engine.build import why_no_army
from gboh.engine.check import Verdict, check
from gboh.errors import GbohError, ImpossibleError, InputError, Note
from gboh.event.event_file import LARGEST_SEED
from gboh.event.model import Event, Hand, Pairing, Player, a_name
from gboh.in_force.fingerprints import digest
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.words import as_id, listed, slug

STATE, RULES, LISTS, ARMIES, PLAYERS = "event.toml", "rules.toml", "lists", "armies", "players"
TELL_HIM = "Tell him, since the event's figure counts."
NO_CHANGES = "# The rules of 1996, unchanged.\nformat = 1\n"


class EventChange(NamedTuple):
    """What every change to an event returns: the event as it now is, and what to say of it."""

    event: Event
    said: str
    warnings: Sequence[Note] = ()
    files: Mapping[str, str] = MappingProxyType({})  # texts to keep, by their names within the event


@dataclass(frozen=True)
class Records:
    event: Event
    lists: Catalog
    text_of: Callable[[str], str]  # any of its files, by its name within the event
    place: PurePath  # where errors say that its files are

    def draft(self) -> "Records":
        """These records with a copy of the event, which may be changed."""
        return replace(self, event=deepcopy(self.event))

    def after(self, change: EventChange) -> "Records":
        """The records as they are once a change is saved."""
        return replace(self, event=change.event, text_of=lambda name: change.files.get(name) or self.text_of(name))

    @cached_property
    def rules(self) -> Rules:
        return read_kept_pack(pack_fields(self.text_of(RULES), str(self.place / RULES)), self.lists.formula).rules

    @cached_property
    def all_lists(self) -> list[Nation]:
        return self.lists.readable()[0]

    @property
    def nations(self) -> list[str]:
        return [id_ for id_ in self.lists.ids if not self.rules.nations or id_ in self.rules.nations]

    def named(self, nations: Iterable[str], last: str = "and") -> str:
        """The names of these nations, as in 'Persian and Gallic'."""
        return listed((self.lists.by_id(id_).name for id_ in nations), last)

    def rules_for(self, player: str) -> Rules:
        return rules_of_hand(self.rules, self.event.hand(player), self.lists) if self.event.hands_out else self.rules

    def rules_with_bid(self, player: str, bid: int) -> Rules:
        """The rules that a player has, or would have, with that bid for his nation."""
        return rules_of_hand(self.rules, replace(self.event.hand(player), bid=bid), self.lists)

    def rules_name(self, hand: Hand) -> str:
        """The name of the rules file that a player builds against."""
        namesakes = [other for other in self.event.hands if _file_name(other.player) == _file_name(hand.player)]
        number = f"-{namesakes.index(hand) + 1}" if namesakes.index(hand) else ""
        return f"{PLAYERS}/{_file_name(hand.player)}{number}-rules.toml"

    def army(self, text: str, name: str) -> Army:
        """Read an army that a player has sent. It moves to the frozen list, but keeps the size it was built for."""
        return _entered_army(text, name, self.lists, self.event.shipped)

    def verdict(self, player: Player) -> Verdict:
        return self._verdict(player, self.rules_for(player.name))

    def verdict_in(self, pairing: Pairing, name: str) -> Verdict:
        """The verdict on a player's army in one game, which he may have played with a former bid."""
        verdict = self.verdict(self.event.player(name))
        if name not in pairing.bids:
            return verdict
        return check(replace(verdict.army, saved=None), self.rules_with_bid(name, pairing.bids[name]))

    def verdicts(self) -> Iterator[tuple[Player, Verdict]]:
        """Each player with the verdict on his army. The hands are indexed first, since there may be thousands."""
        hands = {as_id(hand.player): hand for hand in self.event.hands}
        for player in self.event.players:
            hand = hands.get(as_id(player.name))
            rules = rules_of_hand(self.rules, hand, self.lists) if hand else self.rules_for(player.name)
            yield player, self._verdict(player, rules)

    def _verdict(self, player: Player, rules: Rules) -> Verdict:
        name = _army_name(player)
        return _judged(
            self.text_of(name), str(self.place / name), self.lists, (*self.event.shipped,), player.name, rules
        )

    def misstated(self, name: str) -> str:
        """What is wrong if a player's army is no longer legal or has other figures than event.toml says; or ''."""
        player = self.event.player(name)
        if not self.event.scoring.checks_edits:
            return ""
        try:
            verdict = self.verdict(player)
        except InputError:  # An army that cannot be read holds up no round.
            return ""
        file, rout = _army_name(player), verdict.rout
        if not (verdict.legal and rout):
            return f"{name}'s army in {file} has been changed, and is {verdict.status}."
        if (rout.points, rout.ratio) != (player.points, player.ratio):
            given = f"{STATE} gives {name} {player.points} Rout Points and a ratio of {player.ratio}"
            return f"{given}, but his army has {rout.points} and {rout.ratio} in {file}."
        return ""

    def refuse_misstated(self, players: Iterable[str]) -> None:
        """Refuse an army that was edited by hand, since results are decided by its level on the day it entered."""
        if problems := list(filter(None, map(self.misstated, players))):
            remedy = "Undo that change first. If he has not played, you can enter his army again."
            raise InputError("\n".join(problems), remedy)

    def clash(self, one: str, other: str) -> list[str]:
        """The leaders that both players field, and the counters of which the event's boxes cannot supply both."""
        (persons, counts), (his_persons, his_counts) = self._needs[one], self._needs[other]
        short = (id_ for id_ in counts if id_ in his_counts and counts[id_] + his_counts[id_] > self._held[id_])
        names = (
            self._names.get(id_, id_)
            for id_ in (*(id_ for person, id_ in persons.items() if person in his_persons), *short)
        )
        return list(dict.fromkeys(names))

    @cached_property
    def _needs(self) -> dict[str, tuple[dict[str, str], Tally[str]]]:
        """Each player's named leaders and his counters. An army that cannot be read holds up no round."""
        needs = {player.name: (dict[str, str](), Tally[str]()) for player in self.event.players}
        for player in self.event.players:
            with contextlib.suppress(InputError):
                army = self.verdict(player).army
                named = (one for one in army.nation.leaders.counters if one.max == 1 and one.id in army.leaders)
                needs[player.name] = {one.person: one.id for one in named}, Tally(army.infantry + army.mounted)
        return needs

    @cached_property
    def _held(self) -> Tally[str]:
        return Tally({id_: number * self.rules.boxes for id_, number in in_one_box(self.all_lists).items()})

    @cached_property
    def _names(self) -> dict[str, str]:
        return {id_: piece.name for nation in self.all_lists for id_, piece in nation.pieces.items()}


def rules_of_hand(rules: Rules, hand: Hand, lists: Catalog) -> Rules:
    """The rules for one player: narrowed to his nations, and with his bid taken off."""
    narrowed = replace(rules, nations=tuple(dict.fromkeys(hand.nations)))
    if not hand.bid:
        return narrowed
    id_, limits = hand.nations[0], Terms(lists.by_id(hand.nations[0]), rules).limits
    limits[Category.MOUNTED] = max(0, limits[Category.MOUNTED] - hand.bid)
    if rules.points:  # His limits are written out, so that the size does not share out his bid.
        return replace(narrowed, points=sum(limits.values()), nation_limits={**rules.nation_limits, id_: limits})
    own = {**rules.nation_limits.get(id_, {}), Category.MOUNTED: limits[Category.MOUNTED]}
    return replace(narrowed, nation_limits={**rules.nation_limits, id_: own})


def entry_of(verdict: Verdict) -> tuple[Player, dict[str, str]]:
    """The entrant who fields a legal army, and the army's file to keep."""
    assert verdict.rout
    army, (file, files) = verdict.army, army_file(verdict.army, verdict.terms.rules)
    return Player(army.player, army.nation.id, file, verdict.rout.points, verdict.rout.ratio), files


def army_file(army: Army, rules: Rules) -> tuple[str, dict[str, str]]:
    """The name of an army's file, and the file to keep. The name has a digest, so it replaces no other army."""
    text = army_text(army, rules)
    file = f"{_file_name(army.player)}-{digest(text)}.toml"
    return file, {f"{ARMIES}/{file}": text}


class Started(NamedTuple):
    event: Event
    files: dict[str, str]  # texts to keep, by their names within the event
    nations: list[Nation]
    warnings: list[Note]


def a_seed(given: int | None) -> int:
    return random.randrange(1_000_000) if given is None else given % LARGEST_SEED


def start(
    event: Event,
    nations: Sequence[Nation],
    setup: Setup,
    rules_text: str = NO_CHANGES,
    why_no_file: Callable[[str], str] = id_problem,
) -> Started:
    """Freeze the rules and the lists. A nation that cannot play is left out, so that nobody is dealt it.

    So is a nation whose id cannot name its file, as `why_no_file` tells for the place where the event is kept.
    """
    by_id = {nation.id: nation for nation in nations}
    allowed = [nation for nation in by_id.values() if setup.rules.allows(nation)]
    if not allowed:
        raise InputError("These rules allow no nation that there is a list for.")
    errors: dict[str, GbohError] = {
        nation.id: error for nation in allowed if (error := why_no_army(nation, setup.rules))
    }
    errors |= {one.id: InputError(why, RENAME_LIST, one.name) for one in allowed if (why := why_no_file(one.id))}
    playable = [nation for nation in allowed if nation.id not in errors]
    if not playable:
        first = next(iter(errors.values()))
        raise ImpossibleError(f"No nation can field an army under these rules. {first.cause}", first.remedy)
    warnings = [
        Note(f"{nation.name} is left out of the event, since its rules name other nations.")
        for nation in by_id.values()
        if not setup.rules.allows(nation)
    ]
    warnings += [
        Note(f"{id_ if why_no_file(id_) else by_id[id_].name} is left out of the event. {error.cause}", error.remedy)
        for id_, error in errors.items()
    ]
    files = {RULES: rules_text} | {f"{LISTS}/{nation.id}.toml": data_text(explicit_data(nation)) for nation in playable}
    shipped = [nation.id for nation in playable if nation.shipped]
    return Started(replace(event, name=a_name(event.name), shipped=shipped), files, playable, warnings)


def _army_name(player: Player) -> str:
    """The name of a player's army file within the event."""
    return f"{ARMIES}/{PurePath(player.army).name}"


def _entered_army(text: str, name: str, lists: Catalog, shipped: Sequence[str]) -> Army:
    """Read an army onto its frozen list. That list counts as shipped if it was shipped when the event began."""
    army = under(ArmySource(text, name), Setup(lists, closed="the event")).army
    return replace(army, nation=replace(army.nation, shipped=army.nation.id in shipped))


@lru_cache(maxsize=512)
def _judged(text: str, name: str, lists: Catalog, shipped: tuple[str, ...], player: str, rules: Rules) -> Verdict:
    return check(replace(_entered_army(text, name, lists, shipped), player=player, points=None), rules)


def _file_name(player: str) -> str:
    return slug(player)[:40] or "player"
