"""The change that each button of the organiser's page asks for."""

import re
from collections.abc import Callable
from dataclasses import asdict

from gboh.errors import InputError
from gboh.event import hands, players, renaming, rounds, schedule
from gboh.event.model import Event, Pairing, Round, named_numbers
from gboh.event.records import Change, Records
from gboh.in_force.fingerprints import digest
from gboh.notation.fields import typed_value
from gboh.web.exchange import Ask

STALE = "Another tab has changed this meanwhile, so nothing was done. Look at it again."


def version_of(part: Pairing | Round | None) -> str:
    """A digest that a form sends back, so that it cannot replace what another tab has recorded since it was shown."""
    return digest(part.as_data() if isinstance(part, Round) else part and asdict(part))


def change(records: Records, ask: Ask) -> Change:
    (action, target), asked = ask.action, ask.params
    one, other = asked.get("one", ""), asked.get("other", "")
    _check_seen(records.event, ask)
    changes: dict[str, Callable[[], Change]] = {
        "name": lambda: renaming.rename_event(records, asked.get("name", "")),
        "rounds": lambda: schedule.plan(records, _number(ask, "rounds", "The number of rounds", 0)),
        "pair": lambda: rounds.pair(records),
        "unpair": lambda: _unpair(records, ask),
        "fix": lambda: rounds.fix(records, one, other),
        "renew": lambda: rounds.fix(records, one, other),
        "swap": lambda: rounds.swap(records, one, other),
        "result": lambda: _result(records, ask),
        "clear": lambda: _result(records, ask),
        "rename": lambda: renaming.rename(records, target, asked.get("name", "")),
        "drop": lambda: players.drop(records, target),
        "undrop": lambda: players.undo_drop(records, target),
        "sit-out": lambda: players.sit_out(records, target, _number(ask, "round", "The round", 0)),
        "sit-in": lambda: players.sit_out(records, target, _number(ask, "round", "The round", 0), undo=True),
        "apart": lambda: players.keep_apart(records, one, other),
        "together": lambda: players.keep_apart(records, one, other, undo=True),
        "deal": lambda: _deal(records, ask, 1),
        "draft": lambda: _deal(records, ask, max(3, _number(ask, "hand", "The size of a hand"))),
        "keep": lambda: hands.keep(records, target, [id_ for key, id_ in asked.items() if key.startswith("keep")]),
        "unkeep": lambda: hands.undo_keep(records, target),
        "auction": lambda: hands.auction(records, asked.get("nation", ""), _bids(ask)),
        "give": lambda: _give(records, ask),
        "ungive": lambda: hands.take_back(records, target),
        "undeal": lambda: hands.take_all_back(records),
    }
    if action not in changes:
        raise InputError("This page has no such button.", "Load it again.")
    return changes[action]()


def _check_seen(event: Event, ask: Ask) -> None:
    """Refuse a button that would mean something else now than on the page that showed it."""
    action, latest, passes = ask.action[0], event.rounds[-1] if event.rounds else None, str(event.passes_left)
    if action in ("pair", "unpair", "fix", "renew", "swap") and ask.params.get("seen") != version_of(latest):
        raise InputError(STALE)
    if action in ("keep", "unkeep") and ask.params.get("passes", passes) != passes:
        raise InputError(STALE)


def _unpair(records: Records, ask: Ask) -> Change:
    if any(pairing.result for round_ in records.event.rounds[-1:] for pairing in round_.pairings):
        ask.need_browser().confirm("Its results go with it. Go on?")
    return rounds.unpair(records, force=True)


def _result(records: Records, ask: Ask) -> Change:
    number = _number(ask, "round", "The round")
    pairing = next(
        (pairing for pairing in records.event.round(number).pairings if version_of(pairing) == ask.params.get("seen")),
        None,
    )
    if pairing is None:
        raise InputError(STALE)
    if ask.action[0] == "clear":
        return rounds.clear(records, pairing.players[0], number)
    ending, typed = ask.params.get("ending", ""), [n for n in (0, 1) if ask.params.get(f"lost{n}", "").strip()]
    losses = {pairing.players[n]: _number(ask, f"lost{n}", f"The losses of {pairing.players[n]}") for n in typed}
    conceded = [name for n, name in enumerate(pairing.players) if ending in (f"concede {n}", "no-show")]
    return rounds.record(records, losses, ending == "time", conceded, number)


def _deal(records: Records, ask: Ask, each: int) -> Change:
    if len(names := _lines(ask)) == 1 and "," in names[0]:
        raise InputError("That is a deal for one player.", "Type each player on a line of his own.")
    return hands.deal(records, names, each, _number(ask, "copies", "The number of copies"))


def _give(records: Records, ask: Ask) -> Change:
    """Correct the hand of the player whom the button names, or give one to a newcomer, whose name is typed."""
    name = ask.action[1] or ask.params.get("name", "")
    if not ask.action[1] and (hand := records.event.find_hand(name)):
        raise InputError(f"{hand.player} has a nation already.", "Change it under ⋯ beside his name.")
    return hands.give(records, name, ask.params.get("nation", ""), _number(ask, "bid", "The bid", 0))


def _bids(ask: Ask) -> dict[str, int]:
    bids = []
    for line in _lines(ask):
        bids.append(re.sub(r"(?<![\s:=,])[\s:=,]++(\d+)$", r"=\1", line))
        if not re.search(r".=\d{1,9}$", bids[-1]) or re.search(r"\d\s*,", line):
            raise InputError(f"'{line[:200]}' is not a name and a bid.", "Type one on each line, as in: Ann 60")
    return named_numbers(bids, "BID")


def _lines(ask: Ask) -> list[str]:
    if lines := [line.strip() for line in ask.params.get("names", "").splitlines() if line.strip()]:
        return lines
    raise InputError("Name the players first, one on each line.")


def _number(ask: Ask, key: str, what: str, if_empty: int | None = None) -> int:
    text = ask.params.get(key, "")
    number = typed_value(text) if text.strip() else if_empty
    if not isinstance(number, int) or not 0 <= number < 10**9:
        raise InputError("this needs a whole number of 0 or more.", place=what)
    return number
