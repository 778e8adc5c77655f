"""An event's players: entering, renaming, dropping out, sitting out, and keeping two apart."""

import contextlib
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from gboh.armies import shipped
from gboh.armies.checking import advise, outcome
from gboh.armies.setup import Setup
from gboh.documents.catalog import Catalog
from gboh.engine.check import Verdict, check
from gboh.engine.repair import Repair
from gboh.errors import GbohError, ImpossibleError, InputError, Note, Way
from gboh.event import hands
from gboh.event.messages import army_code
from gboh.event.model import BIDS, Event, Hand, Player, System, a_name
from gboh.event.outdated import stale_invitation, stale_links
from gboh.event.pairing import is_last_round, is_over
from gboh.event.records import TELL_HIM, EventChange, Records, army_file, entry_of
from gboh.in_force.changes import notices
from gboh.in_force.fingerprints import is_same_list, rules_fingerprint
from gboh.in_force.terms import terms_of
from gboh.rules.army import Army, Saved
from gboh.rules.counters import Category
from gboh.rules.findings import Code, Finding
from gboh.rules.rout import Rout
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.sheets.provenance import judged_by
from gboh.words import as_id, listed

REPAIR_SECONDS = 5.0
OURS_COUNT = "Only the event's own rules and lists count."
SHARED = "Both may field it. Or give another nation to the player who has not played yet."
OVER_THE_LIMIT = (Code.OVERSPENT, Code.BOUGHT_PAST_LIMIT)


class IllegalEntryError(ImpossibleError):
    event: Event
    verdict: Verdict


def whose_army(event: Event, army: Army) -> str:
    """The question to ask if an army's player has a former name, which a newcomer may have too; or ''."""
    renamed = event.about_former_name(army.player)
    return renamed and f"{renamed} Whose army is this?"


def enter(
    records: Records, army: Army, name: str, player: str = "", replacing: bool = False, late: bool = False
) -> EventChange:
    """Enter an army for `player`, or else for the player whom it names. Errors call the army `name`."""
    before, records = records.event, records.draft()
    event = records.event
    if event.rounds and not late:
        raise InputError("Armies were locked when the first round was paired.", Way.ENTER_LATE)
    if event.passes_left:
        raise InputError("Pass and pick is still under way.", Way.SEE_HANDS)
    if not (player or army.player):
        raise InputError("it does not name its player.", Way.NAME_PLAYER, name)
    if not player and (question := whose_army(event, army)):
        raise InputError(question, Way.NAME_PLAYER, name)
    player = a_name(player or army.player)
    earlier = event.find(player)
    if earlier and event.has_played(earlier.name):
        raise InputError(f"{earlier.name} has played, so his army is locked.")
    if earlier and not replacing:
        raise InputError(f"{earlier.name} has already entered.", Way.REPLACE_ENTRY)
    if late and event.hands_out and not event.find_hand(player):
        event.strike_off(player)  # as a bidder
        free = hands.on_offer(records)
        event.hands.append(Hand(player, [army.nation.id] if army.nation.id in free else free))
    player = earlier.name if earlier else event.hand(player).player if event.hands_out else player
    verdict = check(replace(army, player=player, points=None), records.rules_for(player))
    if not verdict.legal or verdict.rout is None:
        refusal = IllegalEntryError(f"{name} is not legal in this event, and was not entered:")
        refusal.event = event
        refusal.verdict = replace(
            verdict, findings=tuple(_with_cause_in_hand(records, one, verdict) for one in verdict.findings)
        )
        raise refusal
    (entry, files), is_seated = entry_of(verdict), event.has_been_seated(player)
    if earlier:
        entry.sits_out, entry.dropped = earlier.sits_out, earlier.dropped
        entry.former_bids = earlier.former_bids if earlier.army == entry.army else {}
    event.players = [*(one for one in event.players if one is not earlier), entry]
    said = f"Entered {player}: {army.nation.name}, routs at {verdict.rout.routs_at}, fingerprint {verdict.fingerprint}."
    warnings = [*_differences(records, army, verdict), *stale_links(before, event)]
    if entry.dropped:
        warnings.append(Note(f"{player} has dropped out.", Way.UNDO_DROP))
    elif is_last_round(event) and is_over(event):
        warnings.append(Note(f"The event is over, so {player} has no game.", Way.ADD_ROUND))
    elif is_last_round(event) and not is_seated:
        warnings.append(Note(f"The last round is under way, and {player} has no game in it.", Way.SEAT_LATECOMER))
    elif event.rounds and not is_seated:
        said += f" He joins at round {len(event.rounds) + 1}, with no points."
    return EventChange(event, f"{said}\n{judged_by(verdict.terms)}", warnings, files)


def repair_of(event: Event, verdict: Verdict, ours: Catalog) -> tuple[list[str], str]:
    """The lines that say how to repair a refused army, and the repaired army's code; or why there is no repair."""
    found = advise(verdict.army, verdict, Setup(ours, verdict.terms.rules), Clock(REPAIR_SECONDS))
    if not isinstance(found, Repair):
        return [Note(found.problem, place=found.place).message()], ""
    rules = verdict.terms.rules
    lines = ["The smallest repair:", *found.steps(), outcome(found, rules)]
    if other := found.without_overspending:
        lines += ["That overspends. The smallest repair that does not:", *other.steps(), outcome(other, rules)]
    return lines, army_code(found.after, rules, ours, event.name)


def drop(records: Records, name: str) -> EventChange:
    """Let a player drop out, which frees his nation. His results stand.

    Before the first round only his army goes, so that he can send another. A player without an army is struck off.
    """
    event, name = records.draft().event, records.event.name_of(name)
    if (player := event.find(name)) is None:
        return hands.take_back(records, name)
    if player.dropped:
        raise InputError(f"{name} has already dropped out.")
    player.dropped, said = True, f"{name} has dropped out."
    if not event.rounds:
        event.remove_entry(name)
        hand = event.find_hand(name)
        kept = hand and Note(f"{name} still has {records.named(hand.nations)}.", Way.FREE_NATION.using(player=name))
        return EventChange(event, f"{name}'s army is taken out." if kept else said, [kept] if kept else [])
    if (latest := event.rounds[-1]).bye == name and not latest.is_complete:
        latest.bye, latest.bye_given_up = "", name
        said += f" He loses the bye of round {len(event.rounds)}."
    owes = any(pairing.result is None and name in pairing.players for pairing in event.pairings())
    warning = Note("His game still needs a result.", Way.CONCEDE.using(player=name))
    return EventChange(event, said + hands.freed(records, event, name), [warning] * owes)


def undo_drop(records: Records, name: str) -> EventChange:
    event, player = _with_player(records, name)
    if not player.dropped:
        raise InputError(f"{player.name} has not dropped out.")
    said = f"{player.name} is back in the event."
    rivals = hands.holders(event, player.nation)
    warning = Note(f"His nation, {records.named([player.nation])}, is also held by {listed(rivals)}.", SHARED)
    player.dropped = False
    for round_ in (round_ for round_ in event.rounds if round_.bye_given_up == player.name):
        round_.bye_given_up = ""
        if round_ is event.rounds[-1] and not round_.bye and player.name not in round_.seated:
            round_.bye, said = player.name, f"{said} He has his bye again."
    return EventChange(event, said, [warning] * bool(rivals))


def sit_out(records: Records, name: str, number: int | None = None, undo: bool = False) -> EventChange:
    """Let a player miss an unpaired round, for no points. That is the next round, unless `number` is given."""
    event, player = _with_player(records, name)
    number = number or len(event.rounds) + 1
    if number <= len(event.rounds):
        raise InputError(f"Round {number} has been paired already.", Way.UNPAIR)
    if event.planned_rounds and number > event.planned_rounds:
        raise InputError(f"The event ends with round {event.planned_rounds}.", Way.ADD_ROUND)
    player.sits_out = sorted({*player.sits_out} - {number} if undo else {*player.sits_out, number})
    return EventChange(event, f"{player.name} {'plays in' if undo else 'sits out'} round {number}.")


def keep_apart(records: Records, one: str, other: str, undo: bool = False) -> EventChange:
    event = records.draft().event
    first, second = pair = sorted(event.player(name).name for name in (one, other))
    if first == second:
        raise InputError(f"{first} is named twice.")
    if event.system is System.ROUND_ROBIN and not undo:
        raise InputError("In a round robin everyone meets everyone, so nobody can be kept apart.")
    event.apart = [kept for kept in event.apart if kept != pair] + [pair] * (not undo)
    how = "may meet again" if undo else "are kept apart from the next round on, unless that forces a rematch"
    return EventChange(event, f"{first} and {second} {how}.")


def rename_event(records: Records, typed: str) -> EventChange:
    event, new = records.event, a_name(typed)
    if new == event.name:
        return EventChange(event, f"{new} has that name already.")
    renamed = replace(event, name=new, first_name=event.first_name or event.name)
    return EventChange(renamed, f"{event.name} is now called {new}.")


def rename(records: Records, typed: str, new: str) -> EventChange:
    event, old, new = records.draft().event, records.event.name_of(typed), a_name(new)
    for taken in event.names:
        if as_id(taken) == as_id(new) != as_id(old):
            spare = next((name for name in (old, taken) if name in event.bidders), "")
            same = f" If both are one person, strike off {spare} instead." if spare else ""
            raise InputError(f"The event already has a player called {taken}.", f"Add a surname or an initial.{same}")
    if new == old:
        return EventChange(event, f"{old} has that name already.")
    files: dict[str, str] = {}
    if player := event.find(old):
        with contextlib.suppress(InputError):  # An army that cannot be read stays in its file.
            verdict = records.verdict(player)
            player.army, files = army_file(replace(verdict.army, player=new), verdict.terms.rules)
    _replace_name(event, old, new)
    _keep_former_name(event, old, new)
    invitation = [] if event.rounds and player else stale_invitation(records.event, old)
    return EventChange(event, f"{old} is now called {new}.", [*stale_links(records.event, event), *invitation], files)


def _with_player(records: Records, name: str) -> tuple[Event, Player]:
    event = records.draft().event
    return event, event.player(name)


def _with_cause_in_hand(records: Records, finding: Finding, verdict: Verdict) -> Finding:
    """Reword a finding if its cause is the player's hand: his bid, or a nation that is not his."""
    hand = records.event.find_hand(verdict.army.player)
    built = _built_for(records, verdict.army, verdict.army.player)
    if hand and built and built.bid not in (0, hand.bid) and finding.category is Category.MOUNTED:
        bids = f"It was built for a bid of {built.bid}, but {hand.player}'s bid is {hand.bid}."
        return replace(finding, problem=f"{finding.problem} {bids}")
    if hand and hand.bid and finding.category is Category.MOUNTED and finding.code in OVER_THE_LIMIT:
        return replace(finding, problem=f"{finding.problem} That limit is lower by the bid of {hand.bid}.")
    if finding.code is not Code.NATION_NOT_ALLOWED or not records.event.hands:
        return finding
    army, whose = verdict.army, hands.holders(records.event, verdict.army.nation.id)
    problem = (
        f"{army.nation.name} {f'has gone to {listed(whose)}' if whose else f'is not the nation of {army.player}'}."
    )
    return replace(
        finding, problem=problem, remedy=f"{army.player} may field {records.named(verdict.terms.rules.nations, 'or')}."
    )


class _BuiltFor(NamedTuple):
    bid: int
    rules: Rules


def _built_for(records: Records, army: Army, player: str) -> _BuiltFor | None:
    """The bid and the rules that an army was built for, or None if its player has no hand or used other rules."""
    if not (army.saved and (hand := records.event.find_hand(player))):
        return None
    bids = (hand.bid, *BIDS) if len(hand.nations) == 1 else (hand.bid,)
    with_hand = (_BuiltFor(bid, records.rules_with_bid(player, bid)) for bid in bids)
    options = chain(with_hand, [_BuiltFor(0, records.rules)])
    return next((one for one in options if rules_fingerprint(one.rules) == army.saved.rules_fingerprint), None)


def _differences(records: Records, sent: Army, verdict: Verdict) -> list[Note]:
    """Warnings of how the event sees a legal army differently from the player who `sent` it."""
    assert verdict.rout
    player, own, notes = verdict.army.player, _on_his_roster(sent), list[Note]()
    built = _built_for(records, sent, player)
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
