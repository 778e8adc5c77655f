"""The organiser's page of one event."""

import contextlib
from dataclasses import replace
from typing import Any

from gboh.errors import InputError
from gboh.event import handing_out, seating
from gboh.event.messages import event_key, invitation_text, read_report
from gboh.event.model import Event
from gboh.event.results import in_words, routs, with_handicaps
from gboh.event.sheets import played_by, standings_sheet
from gboh.files.packs import code_of
from gboh.files.stored import EVENT, Loss
from gboh.web import keeping, live_forms
from gboh.web.events import actions, inbox, kept
from gboh.web.events.kept import Kept
from gboh.web.exchange import Answer, Ask, Browser, News, Tab, titled
from gboh.web.keeping import Edit


def desk(ask: Ask) -> Answer:
    browser, one = ask.need_browser(), kept.asked_for(ask)
    one = replace(one, waiting=list(dict.fromkeys([*one.waiting, *browser.tab.waiting])))
    if ask.action[0]:
        return _act(ask, browser, one)
    event, records = one.event, one.records
    number = len(event.rounds)
    values = {
        "kept": one,
        "event": event,
        "nations": {id_: records.lists.by_id(id_).name for id_ in records.nations},
        "played_by": played_by(records),
        "standings": standings_sheet(records).blocks[:2],
        "remarks": seating.remarks(records, number) if number and not event.rounds[-1].is_complete else [],
        "idle": seating.idle(event, number) if number else [],
        "waiting": {inbox.id_of(army): army for army in one.waiting},
        **_invitation(one, ask),
    }
    tools = {
        "in_words": in_words,
        "routs": routs,
        "with_handicaps": with_handicaps,
        "seen": actions.seen,
        "to_keep": handing_out.to_keep,
    }
    answer = live_forms.shown(ask, "events/desk", event.name, one.address(), **values, **tools)
    if browser.tab.waiting and not browser.refusals:  # An earlier release has left them in the tab.
        return replace(answer, writes=keeping.writes_for(Edit(one.inbox_entry()), browser)[0])
    return replace(answer, tab=Tab(waiting=browser.tab.waiting))


def reported(text: str, ask: Ask) -> Answer:
    """Take a result to its event, wherever it was pasted."""
    key, found = read_report(text).event, []
    for id_ in EVENT.ids(ask.stored):
        with contextlib.suppress(InputError):
            found += [one] if event_key((one := kept.read(id_, ask.stored)).event) == key else []
    if not found:
        raise InputError("This is the result of a game, and its event is not here.", "Send it to the organiser.")
    if len(found) > 1:
        raise InputError("This result's event is here more than once.", "Paste it on the page of the right copy.")
    return _act(replace(ask, params={"do": "receive", "text": text}, files=()), ask.need_browser(), found[0])


def _act(ask: Ask, browser: Browser, one: Kept) -> Answer:
    action = ask.action[0]
    if action == "undo":
        return keeping.undone(browser, one.address())
    if action == "invitation":
        text = invitation_text(one.records, ask.host.setup.lists, whole=True)
        return Answer(download=titled(one.event.name, "-invitation.toml", text.encode(), "event"))
    if action == "save":  # A full browser still gives the copy, and only goes on reminding him.
        writes = {} if browser.refusals else replace(one, copied=kept.stamp(one.event)).files_entry()
        return replace(keeping.done(browser, Edit(writes), one.address()), download=one.as_archive(), tab=browser.tab)
    if action in ("receive", "enter", "dismiss"):
        after, said = inbox.act(one, ask)
    else:
        change = actions.act(one.records, ask)
        after, said = one.changed(change.event, change.files), actions.lines(change)
    gone = set(map(inbox.id_of, one.waiting)) - set(map(inbox.id_of, after.waiting))
    gone -= {ask.action[1]} if action == "enter" else set()
    loss = _loss(one.event, after.event) or (Loss("Before a waiting army was dismissed") if gone else None)
    # Files are only added, so Undo need not take them back.
    files = after.files_entry() if after.files.keys() != one.files.keys() else {}
    edit = Edit(after.state_entry() | after.inbox_entry(), one.address(), loss, also=files)
    # Pasted text stays in its box if any of it was of no use.
    is_unread = ask.params.get("text", "").strip() and any(line.startswith(inbox.UNUSED) for line in said)
    news = News(errors={"text": ""} if is_unread else {}, where="" if loss else ask.params.get("where", ""))
    return keeping.done(browser, edit, edit.page, *said, news=news)


def _loss(before: Event, after: Event) -> Loss | None:
    """What the bin should say, if the change takes away a round, a result or an army."""
    if len(after.rounds) < len(before.rounds):
        return Loss("Before a round was taken back")
    if any(
        game.result and game not in new.games
        for old, new in zip(before.rounds, after.rounds, strict=False)
        for game in old.games
    ):
        return Loss("Before a result was changed")
    if {player.army for player in before.players} - {player.army for player in after.players}:
        return Loss("Before an army was removed or replaced")
    return None


def _invitation(one: Kept, ask: Ask) -> dict[str, Any]:
    try:
        code = code_of(invitation_text(one.records, ask.host.setup.lists, whole=False))
    except InputError:
        return {"code": "", "link": ""}  # It is too large for a link, and the file will do.
    return {"code": code, "link": ask.link_to(code)}
