"""Telling apart the events of one name in a browser, as an archive, a backup or the bin may leave them."""

import contextlib
from functools import lru_cache
from itertools import chain
from string import ascii_uppercase

from gboh.errors import GbohError
from gboh.event.event_file import FORMAT, KEYS
from gboh.event.model import a_bid
from gboh.event.results import in_words
from gboh.event.rounds import heading
from gboh.notation.fields import parse_toml
from gboh.notation.stored import EVENT, Stored
from gboh.rules.rout import Rout
from gboh.web.events import storage
from gboh.web.events.storage import StoredEvent
from gboh.words import counted

MOST_SHOWN = 2  # of the ways in which a copy differs


def titles(stored: Stored) -> dict[str, str]:
    """Each event's name by its id, with a letter if another has the same name."""
    names, found = _names(stored), {}
    for id_, name in names.items():
        namesakes = [other for other in names if names[other] == name]
        letter = ascii_uppercase[namesakes.index(id_) % len(ascii_uppercase)]
        found[id_] = f"{name} ({letter})" if namesakes[1:] else name
    return found


def difference(one: StoredEvent, stored: Stored) -> str:
    """What only this event has among those of its name, or else what it lacks; or ''."""
    copies = dict[str, list[str]]()
    for id_ in (id_ for id_, name in _names(stored).items() if name == one.event.name):
        with contextlib.suppress(GbohError):  # A damaged copy says so on its own card.
            copies[id_] = _facts(storage.read(id_, stored))
    own, others = copies.pop(one.id, []), dict.fromkeys(chain(*copies.values()))
    if not copies:
        return ""
    only_here = [fact for fact in own if fact not in others]
    facts = only_here or [fact for fact in others if fact not in own]
    more = [f"And {len(facts) - MOST_SHOWN} more."] if facts[MOST_SHOWN:] else []
    return " ".join(["Only here:" if only_here else "Not here:", *facts[:MOST_SHOWN], *more]) if facts else ""


def _facts(one: StoredEvent) -> list[str]:
    """An event in sentences, with its latest round first."""
    event, named, facts = one.event, one.records.named, list[str]()
    for number, round_ in reversed(list(enumerate(event.rounds, 1))):
        facts += [f"{heading(number, pairing)}: {in_words(pairing)}." for pairing in round_.pairings]
    for player in event.players:
        routs_at = Rout(player.points, player.ratio).routs_at
        facts.append(f"{player.name} has entered {named([player.nation])}, routing at {routs_at}.")
        facts += [f"{player.name} has dropped out."] * player.dropped
        facts += [f"{player.name} sits out round {number}." for number in player.sits_out]
    facts += [f"{hand.player} holds {named(hand.nations)} for {a_bid(hand.bid)}." for hand in event.hands]
    facts += [f"{first} and {second} are kept apart." for first, second in event.apart]
    return facts + [f"It has {counted(event.planned_rounds, 'round')} in all."] * bool(event.planned_rounds)


def _names(stored: Stored) -> dict[str, str]:
    return {id_: _name_in(saved.text) for id_ in EVENT.ids(stored) if (saved := EVENT.read(stored, id_))}


@lru_cache(maxsize=64)  # Each click in one event reads the names of all.
def _name_in(text: str) -> str:
    with contextlib.suppress(GbohError):
        return parse_toml(text, "", KEYS, FORMAT).text("name")
    return ""
