"""The organiser's page of one event: what it shows, and how a change is kept."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import Any

from gboh.errors import InputError
from gboh.event import hands, outdated, rounds, schedule
from gboh.event.messages import army_code, event_key, invitation_text, read_report
from gboh.event.model import BIDS, Event
from gboh.event.records import Records
from gboh.event.results import in_words, routs, with_handicaps
from gboh.event.sheets import played_by, standings_sheet, without_a_game
from gboh.event.standings import standings
from gboh.in_force.fingerprints import digest
from gboh.notation.packs import code_of
from gboh.notation.stored import EVENT, Loss
from gboh.web import keeping, live_forms
from gboh.web.army_links import address, army_in, pasted
from gboh.web.events import buttons, copies, inbox, storage
from gboh.web.events.buttons import version_of
from gboh.web.events.storage import StoredEvent
from gboh.web.events.waiting import id_of, title
from gboh.web.exchange import Answer, Ask, Browser, News, Tab, titled
from gboh.web.keeping import Edit
from gboh.web.wording import WORDING
from gboh.words import listed


def desk(ask: Ask) -> Answer:
    browser, one = ask.need_browser(), storage.asked_for(ask)
    one = replace(one, waiting=list(dict.fromkeys([*one.waiting, *browser.tab.waiting])))
    if ask.action[0]:
        return _act(ask, browser, one)
    if player := ask.params.get("army"):
        return _army_of(player, one.records, ask)
    shown, name = _shown(one, ask), copies.titles(browser.stored)[one.id]
    answer = live_forms.shown(ask, "events/desk", name, one.address(), event_title=name, **shown)
    if browser.tab.waiting and not browser.refusals:  # An earlier release has left them in the tab.
        return replace(answer, writes=keeping.writes_for(Edit(one.inbox_entry()), browser)[0])
    return replace(answer, tab=Tab(waiting=browser.tab.waiting))


def _army_of(player: str, records: Records, ask: Ask) -> Answer:
    """Lead to the roster of a player's army, as the event judges it."""
    verdict = records.verdict(records.event.player(player))
    if not (code := army_code(verdict.army, verdict.terms.rules, ask.host.setup.lists)):
        raise InputError("This army's list is too large for a link.", "The match sheets show the army.")
    army, setup = army_in(pasted(code), ask)
    return Answer(address=address(army, setup.rules, ask, "/roster"), onward=True)


def _shown(one: StoredEvent, ask: Ask) -> dict[str, Any]:
    """What the page needs. It asks the rules of the event which buttons can succeed, and shows no others."""
    event, records = one.event, one.records
    number, not_due, pending = len(event.rounds), schedule.why_not_due(event), hands.why_pending(event)
    of_round = number and {
        "remarks": [] if event.rounds[-1].is_complete else rounds.remarks(records, number),
        "handicaps_to_renew": outdated.handicaps_to_renew(event),
        "movable": rounds.movable(event),
        "first_moves": rounds.first_moves(event),
    }
    of_hands = {
        "free_nations": hands.free_nations(records),
        "on_offer": partial(hands.on_offer, records),
        "can_pass_back": hands.can_pass_back(event),
        "bids": BIDS,
        "pending": pending and pending.message(WORDING),
    }
    tools = (
        in_words,
        routs,
        with_handicaps,
        without_a_game,
        outdated.handicap_in_words,
        hands.to_keep,
        version_of,
        digest,
    )
    return {
        "stored": one,
        "event": event,
        "nations": {id_: records.lists.by_id(id_).name for id_ in records.nations},
        "played_by": played_by(records),
        "standings": standings_sheet(records).blocks[:2],
        "cautions": [line for line in ask.news.said if isinstance(line, inbox.Caution)],
        "not_due": not_due and not_due.message(WORDING),
        "left_out": [*rounds.not_entered(event), *_still_waiting(one)],
        "has_next_round": schedule.has_next_round(event),
        "is_over": schedule.is_over(event),
        "winners": [row.player.name for row in standings(event) if row.rank == 1] if schedule.is_over(event) else [],
        "is_closed": bool(schedule.why_closed(event)),
        **(of_round or {}),
        **of_hands,
        **_invitation(one, ask),
        **{tool.__name__: tool for tool in tools},
    }


def _still_waiting(one: StoredEvent) -> list[str]:
    names = dict.fromkeys(title(one.records, army) for army in one.waiting if not army.is_result)
    return [f"Still waiting, and not entered: {listed(names)}."] if names else []


def reported(text: str, ask: Ask) -> Answer:
    """Take a result to its event, wherever it was pasted."""
    key, found = read_report(text).event, []
    for id_ in EVENT.ids(ask.stored):
        with contextlib.suppress(InputError):
            found += [one] if event_key((one := storage.read(id_, ask.stored)).event) == key else []
    if not found:
        raise InputError("This is the result of a game, and its event is not here.", "Send it to the organiser.")
    if len(found) > 1:
        raise InputError("This result's event is here more than once.", "Paste it on the page of the right copy.")
    return _act(replace(ask, params={"do": "receive", "text": text}, files=()), ask.need_browser(), found[0])


def _act(ask: Ask, browser: Browser, one: StoredEvent) -> Answer:
    action = ask.action[0]
    if action == "undo":
        return keeping.undone(browser, one.address())
    if action == "invitation":
        if pending := hands.why_pending(one.event):
            raise InputError(*pending)
        text = invitation_text(one.records, ask.host.setup.lists, whole=True)
        return Answer(download=titled(one.event.name, "-invitation.toml", text.encode(), "event"))
    held, one = one.files.keys(), one.lightened()  # An earlier release has stored the sheets too.
    if action == "save":  # A full browser still gives the copy, and only goes on reminding him.
        writes = {} if browser.refusals else replace(one, copied=storage.stamp(one.event)).files_entry()
        return replace(keeping.done(browser, Edit(writes), one.address()), download=one.as_archive(), tab=browser.tab)
    if action in ("receive", "enter", "dismiss"):
        after, said = inbox.act(one, ask)
    else:
        change = buttons.change(one.records, ask)
        after, said = one.changed(change.event, change.files), inbox.lines(change)
        said += _still_waiting(one) if action == "pair" else []
        after = inbox.renamed(after, ask.action[1], ask.params["name"]) if action == "rename" else after
    said += inbox.cautions(outdated.revalued_byes(one.event, after.event))
    gone = set(map(id_of, one.waiting)) - set(map(id_of, after.waiting))
    gone -= {ask.action[1]} if action == "enter" else set()
    loss = None if action == "rename" else _loss(one.event, after.event)
    loss = loss or (Loss("Before a waiting army or result was dismissed") if gone else None)
    # No file goes that cannot be made again, so Undo need not take the files back.
    files = after.files_entry() if after.files.keys() != held else {}
    edit = Edit(after.state_entry() | after.inbox_entry(), one.address(), loss, also=files)
    # Pasted text stays in its box if any of it was of no use.
    is_unread = ask.params.get("text", "").strip() and any(isinstance(line, inbox.Unused) for line in said)
    news = News(errors={"text": ""} if is_unread else {}, where="" if loss else ask.params.get("where", ""))
    return keeping.done(browser, edit, edit.page, *said, news=news)


def _loss(before: Event, after: Event) -> Loss | None:
    """What the bin should say, if the change takes away a round, a result, an army or a nation."""
    if len(after.rounds) < len(before.rounds):
        return Loss("Before a round was taken back")
    if any(
        pairing.result and pairing not in new.pairings
        for old, new in zip(before.rounds, after.rounds, strict=False)
        for pairing in old.pairings
    ):
        return Loss("Before a result was changed")
    if {player.army for player in before.players} - {player.army for player in after.players}:
        return Loss("Before an army was removed or replaced")
    if len(after.hands) < len(before.hands):
        return Loss("Before a nation was taken back")
    return None


def _invitation(one: StoredEvent, ask: Ask) -> dict[str, Any]:
    try:
        code = code_of(invitation_text(one.records, ask.host.setup.lists, whole=False))
    except InputError:
        return {"code": "", "link": ""}  # It is too large for a link, and the file will do.
    return {"code": code, "link": ask.link_to(code)}
