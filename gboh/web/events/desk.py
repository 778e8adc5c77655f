"""The organiser's page of one event: what it shows, and the change that each button makes."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from gboh.documents.fields import typed_value
from gboh.documents.packs import code_of
from gboh.documents.stored import EVENT, BinReason
from gboh.errors import InputError
from gboh.event import hands, outdated, players, rounds
from gboh.event.messages import army_code, event_key, invitation_text, read_report
from gboh.event.model import BIDS, Event, Pairing, Round, named_numbers
from gboh.event.pairing import has_next_round, is_over, plan, why_closed, why_not_due
from gboh.event.records import EventChange, Records
from gboh.event.sheets import played_by, standings_sheet, without_a_game
from gboh.event.standings import in_words, routs, standings, with_handicaps
from gboh.in_force.fingerprints import digest
from gboh.web.army_links import address, army_in, pasted
from gboh.web.events import inbox, storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import WORDING, Answer, Ask, News, titled
from gboh.web.store import edits, live_forms
from gboh.web.store.edits import StorageEdit

STALE = "Another tab has changed this meanwhile, so nothing was done. Look at it again."


def desk(ask: Ask) -> Answer:
    stored = storage.addressed_event(ask)
    if ask.action[0]:
        return _act(ask, stored)
    if player := ask.params.get("army"):
        return _army_of(player, stored.records, ask)
    values, name = _page_values(stored, ask), storage.titles(ask.stored)[stored.id]
    return live_forms.page_with_undo(ask, "events/desk", name, stored.address(), event_title=name, **values)


def reported(text: str, ask: Ask) -> Answer:
    """Take a result to its event, wherever it was pasted."""
    key, found = read_report(text).event, []
    for id_ in EVENT.ids(ask.stored):
        with contextlib.suppress(InputError):
            stored = storage.read(id_, ask.stored)
            found += [stored] if event_key(stored.event) == key else []
    if not found:
        raise InputError("This is the result of a game, and its event is not here.", "Send it to the organiser.")
    if len(found) > 1:
        raise InputError("This result's event is here more than once.", "Paste it on the page of the right copy.")
    return _change(replace(ask, params={"do": "receive", "text": text}, files=()), found[0])


def _army_of(player: str, records: Records, ask: Ask) -> Answer:
    """Lead to the roster of a player's army, as the event judges it."""
    verdict = records.verdict(records.event.player(player))
    if not (code := army_code(verdict.army, verdict.terms.rules, ask.host.setup.lists)):
        raise InputError("This army's list is too large for a link.", "The match sheets show the army.")
    army, setup = army_in(pasted(code), ask)
    return Answer(address=address(army, setup.rules, ask, "/roster"), onward=True)


def _page_values(stored: StoredEvent, ask: Ask) -> dict[str, Any]:
    """Gather what the page needs. The rules of the event say which buttons can succeed, and it shows no others."""
    event, records = stored.event, stored.records
    number, not_due, pending = len(event.rounds), why_not_due(event), hands.why_pending(event)
    code = ""
    with contextlib.suppress(InputError):  # If the invitation is too large for a link, its file will do.
        code = code_of(invitation_text(records, ask.host.setup.lists, whole=False))
    of_round = number and {
        "remarks": [] if event.rounds[-1].is_complete else rounds.remarks(records, number),
        "handicaps_to_renew": outdated.handicaps_to_renew(event),
        "movable": rounds.movable(event),
        "first_moves": rounds.first_moves(event),
    }
    return {
        "stored": stored,
        "event": event,
        "nations": {id_: records.lists.by_id(id_).name for id_ in records.nations},
        "played_by": played_by(records),
        "code": code,
        "link": code and ask.link_to(code),
        "cards": inbox.cards(stored),
        "standings": standings_sheet(records).blocks[:2],
        "cautions": [line for line in ask.news.said if isinstance(line, inbox.Caution)],
        "not_due": not_due and not_due.message(WORDING),
        "left_out": [*rounds.not_entered(event), *inbox.still_waiting(stored)],
        "has_next_round": has_next_round(event),
        "is_over": is_over(event),
        "winners": [row.player.name for row in standings(event) if row.rank == 1] if is_over(event) else [],
        "is_closed": bool(why_closed(event)),
        "free_nations": hands.free_nations(records),
        "on_offer": partial(hands.on_offer, records),
        "can_pass_back": hands.can_pass_back(event),
        "bids": BIDS,
        "pending": pending and pending.message(WORDING),
        **(of_round or {}),
        "in_words": in_words,
        "routs": routs,
        "with_handicaps": with_handicaps,
        "without_a_game": without_a_game,
        "handicap_in_words": outdated.handicap_in_words,
        "to_keep": hands.to_keep,
        "version_of": _version_of,
        "digest": digest,
    }


def _act(ask: Ask, stored: StoredEvent) -> Answer:
    browser, action = ask.browser, ask.action[0]
    if action == "undo":
        return edits.undo_last_step(browser, stored.address())
    if action == "invitation":
        if pending := hands.why_pending(stored.event):
            raise InputError(*pending)
        text = invitation_text(stored.records, ask.host.setup.lists, whole=True)
        return Answer(download=titled(stored.event.name, "-invitation.toml", text.encode(), "event"))
    if action == "save":  # A full browser still gives the copy, and only goes on reminding the organiser.
        copied = replace(stored.without_redrawable_files(), copied=storage.stamp(stored.event))
        edit = StorageEdit({} if browser.refusals else copied.files_entry())
        return replace(edits.store_and_go(browser, edit, stored.address()), download=copied.as_archive())
    return _change(ask, stored)


def _change(ask: Ask, stored: StoredEvent) -> Answer:
    """Store the change that a button makes to the event or its inbox."""
    action, target = ask.action
    before = stored.without_redrawable_files()  # After the change, gboh would draw them differently.
    if action in ("receive", "enter", "dismiss"):
        after, said = inbox.after_button(before, ask)
    else:
        change = _pressed(before.records, ask)
        after, said = before.changed(change.event, change.files), inbox.lines_of(change)
        said += inbox.still_waiting(before) if action == "pair" else []
        after = inbox.with_player_renamed(after, target, ask.params["name"]) if action == "rename" else after
    said += inbox.cautions(outdated.revalued_byes(before.event, after.event))
    dismissed = set(map(inbox.id_of, before.waiting)) - set(map(inbox.id_of, after.waiting))
    dismissed -= {target} if action == "enter" else set()
    loss = None if action == "rename" else _loss(before.event, after.event)
    loss = loss or (BinReason("Before a waiting army or result was dismissed") if dismissed else None)
    # No file goes that cannot be made again, so Undo need not take the files back.
    files = after.files_entry() if after.files.keys() != stored.files.keys() else {}
    edit = StorageEdit(after.state_entry() | after.inbox_entry(), stored.address(), loss, also=files)
    # Pasted text stays in its input if any of it was of no use.
    is_unread = ask.params.get("text", "").strip() and any(isinstance(line, inbox.Unused) for line in said)
    news = News(errors={"text": ""} if is_unread else {}, where="" if loss else ask.params.get("where", ""))
    return edits.store_and_go(ask.browser, edit, edit.page, *said, news=news)


def _loss(before: Event, after: Event) -> BinReason | None:
    """Give what the bin should say, if the change takes away a round, a result, an army or a nation."""
    if len(after.rounds) < len(before.rounds):
        return BinReason("Before a round was taken back")
    if any(
        pairing.result and pairing not in new.pairings
        for old, new in zip(before.rounds, after.rounds, strict=False)
        for pairing in old.pairings
    ):
        return BinReason("Before a result was changed")
    if {player.army for player in before.players} - {player.army for player in after.players}:
        return BinReason("Before an army was removed or replaced")
    if len(after.hands) < len(before.hands):
        return BinReason("Before a nation was taken back")
    return None


def _version_of(part: Pairing | Round | None) -> str:
    """Give the digest that a form sends back, so that it cannot replace what another tab has recorded meanwhile."""
    return digest(part.as_data() if isinstance(part, Round) else part and asdict(part))


def _pressed(records: Records, ask: Ask) -> EventChange:
    (action, target), asked = ask.action, ask.params
    one, other = asked.get("one", ""), asked.get("other", "")
    _check_seen(records.event, ask)
    changes: dict[str, Callable[[], EventChange]] = {
        "name": lambda: players.rename_event(records, asked.get("name", "")),
        "rounds": lambda: plan(records, _number(ask, "rounds", "The number of rounds", 0)),
        "pair": lambda: rounds.pair(records),
        "unpair": lambda: _unpair(records, ask),
        "fix": lambda: rounds.fix(records, one, other),
        "renew": lambda: rounds.fix(records, one, other),
        "swap": lambda: rounds.swap(records, one, other),
        "result": lambda: _result(records, ask),
        "clear": lambda: _result(records, ask),
        "rename": lambda: players.rename(records, target, asked.get("name", "")),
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
    if action in ("pair", "unpair", "fix", "renew", "swap") and ask.params.get("seen") != _version_of(latest):
        raise InputError(STALE)
    if action in ("keep", "unkeep") and ask.params.get("passes", passes) != passes:
        raise InputError(STALE)


def _unpair(records: Records, ask: Ask) -> EventChange:
    if any(pairing.result for round_ in records.event.rounds[-1:] for pairing in round_.pairings):
        ask.browser.confirm("Its results go with it. Go on?")
    return rounds.unpair(records, force=True)


def _result(records: Records, ask: Ask) -> EventChange:
    number = _number(ask, "round", "The round")
    by_version = {_version_of(pairing): pairing for pairing in records.event.round(number).pairings}
    if (pairing := by_version.get(ask.params.get("seen", ""))) is None:
        raise InputError(STALE)
    if ask.action[0] == "clear":
        return rounds.clear(records, pairing.players[0], number)
    ending, typed = ask.params.get("ending", ""), [n for n in (0, 1) if ask.params.get(f"lost{n}", "").strip()]
    losses = {pairing.players[n]: _number(ask, f"lost{n}", f"The losses of {pairing.players[n]}") for n in typed}
    conceded = [name for n, name in enumerate(pairing.players) if ending in (f"concede {n}", "no-show")]
    return rounds.record(records, losses, ending == "time", conceded, number)


def _deal(records: Records, ask: Ask, each: int) -> EventChange:
    if len(names := _lines(ask)) == 1 and "," in names[0]:
        raise InputError("That names only one player.", "Type each player on a line of his own.")
    return hands.deal(records, names, each, _number(ask, "copies", "The number of copies"))


def _give(records: Records, ask: Ask) -> EventChange:
    """Correct the hand of the player whom the button names, or give a hand to a newcomer, whose name is typed."""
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
