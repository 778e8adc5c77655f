"""Renaming a player or an event. The old name is kept, for whatever is still sent under it."""

import contextlib
from dataclasses import replace

from gboh.errors import InputError
from gboh.event.entries import army_file
from gboh.event.model import Event, a_name
from gboh.event.outdated import stale_invitation, stale_links
from gboh.event.records import Change, Records
from gboh.words import as_id


def rename_event(records: Records, typed: str) -> Change:
    event, new = records.event, a_name(typed)
    if new == event.name:
        return Change(event, f"{new} has that name already.")
    renamed = replace(event, name=new, first_name=event.first_name or event.name)
    return Change(renamed, f"{event.name} is now called {new}.")


def rename(records: Records, typed: str, new: str) -> Change:
    event, old, new = records.draft().event, records.event.name_of(typed), a_name(new)
    for taken in event.names:
        if as_id(taken) == as_id(new) != as_id(old):
            spare = next((name for name in (old, taken) if name in event.bidders), "")
            same = f" If both are one person, strike off {spare} instead." if spare else ""
            raise InputError(f"The event already has a player called {taken}.", f"Add a surname or an initial.{same}")
    if new == old:
        return Change(event, f"{old} has that name already.")
    files: dict[str, str] = {}
    if player := event.find(old):
        with contextlib.suppress(InputError):  # An army that cannot be read stays in its file.
            verdict = records.verdict(player)
            player.army, files = army_file(replace(verdict.army, player=new), verdict.terms.rules)
    _replace_name(event, old, new)
    _keep_former_name(event, old, new)
    invitation = [] if event.rounds and player else stale_invitation(records.event, old)
    return Change(event, f"{old} is now called {new}.", [*stale_links(records.event, event), *invitation], files)


def _keep_former_name(event: Event, old: str, new: str) -> None:
    his = [name for now, names in event.former_names.items() if as_id(now) == as_id(old) for name in names]
    others = {now: names for now, names in event.former_names.items() if as_id(now) not in (as_id(old), as_id(new))}
    former = [name for name in (*his, old) if as_id(name) != as_id(new)]
    event.former_names = others | ({new: former} if former else {})


def _replace_name(event: Event, old: str, new: str) -> None:
    def corrected(name: str) -> str:
        return new if as_id(name) == as_id(old) else name

    for player in event.players:
        player.name = corrected(player.name)
    for hand in event.hands:
        hand.player = corrected(hand.player)
    event.bidders = list(map(corrected, event.bidders))
    event.apart = [sorted(map(corrected, pair)) for pair in event.apart]
    for round_ in event.rounds:
        round_.bye, round_.bye_given_up = corrected(round_.bye), corrected(round_.bye_given_up)
    for pairing in event.pairings():
        pairing.players = corrected(pairing.players[0]), corrected(pairing.players[1])
        pairing.bids = {corrected(name): bid for name, bid in pairing.bids.items()}
        if pairing.result:
            pairing.result.winner = corrected(pairing.result.winner)
