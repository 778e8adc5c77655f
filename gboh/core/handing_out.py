"""Handing out an event's nations. Each change gives a new event, and each player's rules file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gboh.core.events import Files, a_name
from gboh.engine.build import complete
from gboh.errors import ImpossibleError
from gboh.event import handing_out
from gboh.event.records import Records
from gboh.files.rules_text import rules_text
from gboh.rules.army import Army
from gboh.words import pick


class Hands(NamedTuple):
    records: Records
    files: Files
    said: str = ""


def hands(records: Records) -> Hands:
    """Nobody has a rules file until pass and pick is over."""
    settled = [] if records.event.passes_left else records.event.hands
    return Hands(records, {records.rules_name(hand): rules_text(records.rules_for(hand.player)) for hand in settled})


def deal(records: Records, players: Sequence[str], each: int, copies: int) -> Hands:
    draft = records.draft()
    handing_out.deal(draft.event, [a_name(name) for name in players], records.nations, each, copies)
    return hands(draft)


def keep(records: Records, player: str, nations: Sequence[str]) -> Hands:
    draft = records.draft()
    handing_out.keep(draft.event, player, [_nation(records, typed) for typed in nations])
    return hands(draft)


def auction(records: Records, nation: str, bids: Mapping[str, int]) -> Hands:
    draft = records.draft()
    won = handing_out.auction(draft.event, _nation(records, nation), bids)
    try:
        complete(Army(records.lists.by_id(won.nations[0])), draft.rules_for(won.player), seed=0)
    except ImpossibleError as error:
        raise ImpossibleError(f"A bid of {won.bid} leaves no legal army, so it does not stand. {error.cause}") from None
    by_lot = ", by lot, since the highest bids were equal" if [*bids.values()].count(won.bid) > 1 else ""
    return hands(draft)._replace(said=f"{won.player} wins it for {won.bid}{by_lot}.")


def _nation(records: Records, typed: str) -> str:
    return pick(typed, {id_: [records.lists.by_id(id_).name] for id_ in records.nations}, "nation")
