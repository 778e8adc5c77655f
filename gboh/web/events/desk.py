"""The organiser's page of one event."""

from dataclasses import replace
from typing import Any

from gboh.errors import InputError
from gboh.event import handing_out, seating
from gboh.event.messages import invitation_text
from gboh.event.results import in_words, routs, with_handicaps
from gboh.event.sheets import played_by, standings_sheet
from gboh.files.packs import code_of
from gboh.web import live_forms
from gboh.web.events import actions, inbox, kept
from gboh.web.events.kept import Kept
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.words import slug


def desk(ask: Ask) -> Answer:
    browser, one = ask.need_browser(), kept.asked_for(ask)
    if ask.action[0]:
        return _act(ask, browser, one)
    event, records, waiting = one.event, one.records, browser.tab.get("waiting", [])
    number = len(event.rounds)
    values = {
        "kept": one,
        "event": event,
        "nations": {id_: records.lists.by_id(id_).name for id_ in records.nations},
        "played_by": played_by(records),
        "standings": standings_sheet(records).blocks[:2],
        "remarks": seating.remarks(records, number) if number and not event.rounds[-1].is_complete else [],
        "idle": seating.idle(event, number) if number else [],
        "waiting": waiting,
        "where": browser.tab.get("where", ""),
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
    return replace(answer, tab=answer.tab | {"waiting": waiting})


def _act(ask: Ask, browser: Browser, one: Kept) -> Answer:
    action, waiting = ask.action[0], browser.tab.get("waiting", [])
    if action == "undo":
        answer = live_forms.undone(browser, one.address())
        return replace(answer, tab=answer.tab | {"waiting": waiting, "said": ["That is undone."]})
    if action == "invitation":
        text = invitation_text(one.records, ask.host.setup.lists, whole=True)
        return Answer(download=File(f"{slug(one.event.name)[:60] or 'event'}-invitation.toml", text.encode()))
    if action == "save":
        answer = live_forms.saved(browser, one.address(), {}, waiting=waiting)
        return replace(
            answer, writes=replace(one, copied=kept.stamp(one.event)).files_entry(), download=one.as_archive()
        )
    if action in ("receive", "enter", "dismiss"):
        after, said, waiting = inbox.act(one, waiting, ask)
    else:
        change = actions.act(one.records, ask)
        after, said = one.changed(change.event, change.files), actions.lines(change)
    writes = after.state_entry() if after.event != one.event else {}
    answer = live_forms.saved(
        browser, one.address(), writes, said=said, waiting=waiting, where=ask.params.get("where", "")
    )
    # Files are only added, so Undo need not take them back. They go first, so that none is ever missing.
    return replace(
        answer, writes=(after.files_entry() if after.files.keys() != one.files.keys() else {}) | answer.writes
    )


def _invitation(one: Kept, ask: Ask) -> dict[str, Any]:
    try:
        code = code_of(invitation_text(one.records, ask.host.setup.lists, whole=False))
    except InputError:
        return {"code": "", "link": ""}  # It is too large for a link, and the file will do.
    return {"code": code, "link": ask.link_to(code)}
