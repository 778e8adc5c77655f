"""An army as an event keeps it, and how that differs from the army on its player's own roster."""

import contextlib
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from gboh.armies import shipped
from gboh.documents.army_file import army_text
from gboh.engine.check import Verdict, check
from gboh.errors import GbohError, Note
from gboh.event.model import BIDS, Player
from gboh.event.records import ARMIES, Records, file_name
from gboh.in_force.changes import notices
from gboh.in_force.fingerprints import digest, is_same_list, rules_fingerprint
from gboh.in_force.terms import terms_of
from gboh.rules.army import Army, Saved
from gboh.rules.rout import Rout
from gboh.rules.ruleset import Rules

OURS_COUNT = "Only the event's own rules and lists count."
TELL_HIM = "Tell him, since the event's figure counts."


def entry_of(verdict: Verdict) -> tuple[Player, dict[str, str]]:
    """The player of a legal army, and the file to keep."""
    assert verdict.rout
    army, (file, files) = verdict.army, army_file(verdict.army, verdict.terms.rules)
    return Player(army.player, army.nation.id, file, verdict.rout.points, verdict.rout.ratio), files


def army_file(army: Army, rules: Rules) -> tuple[str, dict[str, str]]:
    """The name of an army's file, and the file. It is named by its content, so it replaces no army that counts."""
    text = army_text(army, rules)
    file = f"{file_name(army.player)}-{digest(text)}.toml"
    return file, {f"{ARMIES}/{file}": text}


class BuiltFor(NamedTuple):
    bid: int
    rules: Rules


def built_for(records: Records, army: Army, player: str) -> BuiltFor | None:
    """The bid that the army of a player with a hand was built for, if it was built by the event's rules at all."""
    if not (army.saved and (hand := records.event.find_hand(player))):
        return None
    bids = (hand.bid, *BIDS) if len(hand.nations) == 1 else (hand.bid,)
    with_hand = (BuiltFor(bid, records.rules_with_bid(player, bid)) for bid in bids)
    options = chain(with_hand, [BuiltFor(0, records.rules)])
    return next((one for one in options if rules_fingerprint(one.rules) == army.saved.rules_fingerprint), None)


def differences(records: Records, sent: Army, verdict: Verdict) -> list[Note]:
    """How the event sees a legal army otherwise than its player did, who `sent` it."""
    assert verdict.rout
    player, own, notes = verdict.army.player, _on_his_roster(sent), list[Note]()
    built = built_for(records, sent, player)
    if built and built.bid != (bid := records.event.hand(player).bid):
        how = f"for a bid of {built.bid}, but his bid is {bid}" if built.bid else f"without his bid of {bid}"
        notes = [Note(f"{player} built this army {how}.")]
    if own and own.routs_at != verdict.rout.routs_at:
        figures = f"routs at {verdict.rout.routs_at} in this event, but at {own.routs_at} on his own roster."
        notes = [Note(f"{notes[0].problem} It {figures}" if notes else f"{player}'s army {figures}", TELL_HIM)]
    terms = terms_of(verdict.army, built.rules) if built else verdict.terms  # His hand is no change.
    return notes + [
        Note(notice.note.problem, OURS_COUNT if notice.note.remedy else "", player)
        for notice in notices(verdict.army, terms)
    ]


def _on_his_roster(army: Army) -> Rout | None:
    """The army's Rout Level under the rules and the list that it was built with, if those are known."""
    saved = army.saved or Saved()
    for nation in (saved.nation, shipped.catalog().shipped(army.nation.id)):
        if nation and saved.rules and is_same_list(nation, saved.list_fingerprint):
            with contextlib.suppress(GbohError):
                return check(replace(army, nation=nation), saved.rules).rout
    return None
