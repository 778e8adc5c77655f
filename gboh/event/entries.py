"""An army as an event keeps it, and how that differs from the army on its player's own roster."""

import contextlib
from dataclasses import replace

from gboh.core import shipped
from gboh.engine.check import Verdict, check
from gboh.errors import GbohError
from gboh.event.model import Player
from gboh.event.records import ARMIES, Records, file_name
from gboh.in_force.changes import notices
from gboh.in_force.fingerprints import digest, is_same_list, rules_fingerprint
from gboh.in_force.terms import terms_of
from gboh.notation.army_file import army_text
from gboh.remedies import Note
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


def differences(records: Records, sent: Army, verdict: Verdict) -> list[Note]:
    """How the event sees a legal army otherwise than its player did, who `sent` it."""
    assert verdict.rout
    player, own = verdict.army.player, _on_his_roster(sent)
    is_without_hand = sent.saved is not None and sent.saved.rules_fingerprint == rules_fingerprint(records.rules)
    bid = records.event.hand(player).bid if records.event.hands and is_without_hand else 0
    notes = [Note(f"{player} built this army without his bid of {bid}.")] * bool(bid)
    if own and own.routs_at != verdict.rout.routs_at:
        figures = f"routs at {verdict.rout.routs_at} in this event, but at {own.routs_at} on his own roster."
        notes = [Note(f"{notes[0].problem} It {figures}" if bid else f"{player}'s army {figures}", TELL_HIM)]
    terms = terms_of(verdict.army, records.rules) if is_without_hand else verdict.terms  # His hand is no change.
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
