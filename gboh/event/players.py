"""An event's players: entering, dropping out, sitting out, and keeping two apart."""

from dataclasses import replace

from gboh.core.checking import advise
from gboh.core.setup import Setup
from gboh.engine.check import Verdict, check
from gboh.engine.repair import Repair
from gboh.errors import ImpossibleError, InputError
from gboh.event.entries import differences, entry_of
from gboh.event.messages import army_code
from gboh.event.model import Event, Hand, Player, System, a_name
from gboh.event.records import Change, Records
from gboh.notation.catalog import Catalog
from gboh.remedies import Note, Way
from gboh.reports.provenance import judged_by
from gboh.rules.army import Army
from gboh.search.clock import Clock
from gboh.words import as_id

REPAIR_SECONDS = 5.0


class IllegalEntryError(ImpossibleError):
    verdict: Verdict


def enter(
    records: Records, army: Army, name: str, player: str = "", replacing: bool = False, late: bool = False
) -> Change:
    """Enter an army, which errors call `name`. Without `player`, its player is the one whom it names."""
    records = records.draft()
    event = records.event
    if event.rounds and not late:
        raise InputError("Armies were locked when the first round was paired.", Way.ENTER_LATE)
    if event.passes_left:
        raise InputError("Pass and pick is still under way.", Way.SEE_HANDS)
    if not (player or army.player):
        raise InputError("it does not name its player.", Way.NAME_PLAYER, name)
    player = a_name(player or army.player)
    earlier = event.find(player)
    if earlier and event.has_been_seated(earlier.name):
        raise InputError(f"{earlier.name} has been paired, so his army is locked.")
    if earlier and not replacing:
        raise InputError(f"{earlier.name} has already entered.", Way.REPLACE_ENTRY)
    if late and event.hands and as_id(player) not in (as_id(hand.player) for hand in event.hands):
        event.hands.append(_late_hand(records, player, army))
    player = earlier.name if earlier else event.hand(player).player if event.hands else player
    verdict = check(replace(army, player=player, points=None), records.rules_for(player))
    if not verdict.legal or verdict.rout is None:
        refusal = IllegalEntryError(f"{name} is not legal in this event, and was not entered:")
        refusal.verdict = verdict
        raise refusal
    entry, files = entry_of(verdict)
    event.players = [
        *(one for one in event.players if one is not earlier),
        replace(entry, sits_out=earlier.sits_out if earlier else []),
    ]
    said = f"Entered {player}: {army.nation.name}, routs at {verdict.rout.routs_at}, fingerprint {verdict.fingerprint}."
    said += f" He joins at round {len(event.rounds) + 1}, with no points." if event.rounds else ""
    return Change(event, f"{said}\n{judged_by(verdict.terms)}", differences(records, army, verdict), files)


def repair_of(verdict: Verdict, ours: Catalog) -> tuple[list[str], str]:
    """What a refused army must change, and the code of the army that it then is; or why there is none."""
    found = advise(verdict.army, verdict, Setup(ours, verdict.terms.rules), Clock(REPAIR_SECONDS))
    if not isinstance(found, Repair):
        return [Note(found.problem, place=found.place).message()], ""
    return ["The smallest repair:", *found.steps()], army_code(found.after, verdict.terms.rules, ours)


def drop(records: Records, name: str) -> Change:
    """Let a player drop out. His results stand, but before the first round he is struck off."""
    event, player = _with_player(records, name)
    if player.dropped:
        raise InputError(f"{player.name} has already dropped out.")
    player.dropped = True
    if not event.rounds:
        event.players.remove(player)
        event.apart = [pair for pair in event.apart if player.name not in pair]
    owes = any(pairing.result is None and player.name in pairing.players for pairing in event.pairings())
    warning = Note("His game still needs a result.", Way.CONCEDE.using(player=player.name))
    return Change(event, f"{player.name} has dropped out.", [warning] * owes)


def undo_drop(records: Records, name: str) -> Change:
    event, player = _with_player(records, name)
    if not player.dropped:
        raise InputError(f"{player.name} has not dropped out.")
    player.dropped = False
    return Change(event, f"{player.name} is back in the event.")


def sit_out(records: Records, name: str, number: int | None = None, undo: bool = False) -> Change:
    """Let a player miss a round that is yet to be paired, for no points: the next, unless one is named."""
    event, player = _with_player(records, name)
    number = number or len(event.rounds) + 1
    if number <= len(event.rounds):
        raise InputError(f"Round {number} has been paired already.", Way.UNPAIR)
    if event.planned_rounds and number > event.planned_rounds:
        raise InputError(f"The event ends with round {event.planned_rounds}.")
    player.sits_out = sorted({*player.sits_out} - {number} if undo else {*player.sits_out, number})
    return Change(event, f"{player.name} {'plays in' if undo else 'sits out'} round {number}.")


def keep_apart(records: Records, one: str, other: str, undo: bool = False) -> Change:
    event = records.draft().event
    first, second = pair = sorted(event.player(name).name for name in (one, other))
    if first == second:
        raise InputError(f"{first} is named twice.")
    if event.system is System.ROUND_ROBIN and not undo:
        raise InputError("In a round robin everyone meets everyone, so nobody can be kept apart.")
    event.apart = [kept for kept in event.apart if kept != pair] + [pair] * (not undo)
    how = "may meet again" if undo else "are kept apart from the next round on, unless that forces a rematch"
    return Change(event, f"{first} and {second} {how}.")


def _with_player(records: Records, name: str) -> tuple[Event, Player]:
    event = records.draft().event
    return event, event.player(name)


def _late_hand(records: Records, player: str, army: Army) -> Hand:
    """The hand of a late entrant, who may take any nation that nobody holds, or any at all if none is left."""
    held = {id_ for hand in records.event.hands for id_ in hand.nations}
    free = [id_ for id_ in records.nations if id_ not in held] or records.nations
    return Hand(player, [army.nation.id] if army.nation.id in free else free)
