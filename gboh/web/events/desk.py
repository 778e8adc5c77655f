"""The organiser's page of one event, and what each of its buttons does."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from gboh.errors import InputError
from gboh.event import hands, players, rounds
from gboh.event.messages import event_key, invitation_text, read_report
from gboh.event.model import Event, Pairing, Round, named_numbers
from gboh.event.records import Change, Records
from gboh.event.results import in_words, routs, with_handicaps
from gboh.event.sheets import played_by, standings_sheet
from gboh.in_force.fingerprints import digest
from gboh.notation.fields import typed_value
from gboh.notation.packs import code_of
from gboh.notation.stored import EVENT, Loss
from gboh.web import keeping, live_forms
from gboh.web.events import inbox, storage
from gboh.web.events.storage import StoredEvent
from gboh.web.exchange import Answer, Ask, Browser, News, Tab, titled
from gboh.web.keeping import Edit

STALE = "Another tab has changed this meanwhile, so nothing was done. Look at it again."


def desk(ask: Ask) -> Answer:
    browser, one = ask.need_browser(), storage.asked_for(ask)
    one = replace(one, waiting=list(dict.fromkeys([*one.waiting, *browser.tab.waiting])))
    if ask.action[0]:
        return _act(ask, browser, one)
    event, records = one.event, one.records
    number = len(event.rounds)
    values = {
        "stored": one,
        "event": event,
        "nations": {id_: records.lists.by_id(id_).name for id_ in records.nations},
        "played_by": played_by(records),
        "standings": standings_sheet(records).blocks[:2],
        "remarks": rounds.remarks(records, number) if number and not event.rounds[-1].is_complete else [],
        "idle": rounds.idle(event, number) if number else [],
        "waiting": {inbox.id_of(army): army for army in one.waiting},
        **_invitation(one, ask),
    }
    tools = {
        "in_words": in_words,
        "routs": routs,
        "with_handicaps": with_handicaps,
        "version_of": version_of,
        "to_keep": hands.to_keep,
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
        text = invitation_text(one.records, ask.host.setup.lists, whole=True)
        return Answer(download=titled(one.event.name, "-invitation.toml", text.encode(), "event"))
    if action == "save":  # A full browser still gives the copy, and only goes on reminding him.
        writes = {} if browser.refusals else replace(one, copied=storage.stamp(one.event)).files_entry()
        return replace(keeping.done(browser, Edit(writes), one.address()), download=one.as_archive(), tab=browser.tab)
    if action in ("receive", "enter", "dismiss"):
        after, said = inbox.act(one, ask)
    else:
        change = _change(one.records, ask)
        after, said = one.changed(change.event, change.files), inbox.lines(change)
    gone = set(map(inbox.id_of, one.waiting)) - set(map(inbox.id_of, after.waiting))
    gone -= {ask.action[1]} if action == "enter" else set()
    loss = _loss(one.event, after.event) or (Loss("Before a waiting army was dismissed") if gone else None)
    # Files are only added, so Undo need not take them back.
    files = after.files_entry() if after.files.keys() != one.files.keys() else {}
    edit = Edit(after.state_entry() | after.inbox_entry(), one.address(), loss, also=files)
    # Pasted text stays in its box if any of it was of no use.
    is_unread = ask.params.get("text", "").strip() and any(isinstance(line, inbox.Unused) for line in said)
    news = News(errors={"text": ""} if is_unread else {}, where="" if loss else ask.params.get("where", ""))
    return keeping.done(browser, edit, edit.page, *said, news=news)


def _loss(before: Event, after: Event) -> Loss | None:
    """What the bin should say, if the change takes away a round, a result or an army."""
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
    return None


def _invitation(one: StoredEvent, ask: Ask) -> dict[str, Any]:
    try:
        code = code_of(invitation_text(one.records, ask.host.setup.lists, whole=False))
    except InputError:
        return {"code": "", "link": ""}  # It is too large for a link, and the file will do.
    return {"code": code, "link": ask.link_to(code)}


def version_of(part: Pairing | Round | None) -> str:
    """A digest that a form sends back, so that it cannot replace what another tab has recorded since it was shown."""
    return digest(part.as_data() if isinstance(part, Round) else part and asdict(part))


def _change(records: Records, ask: Ask) -> Change:
    (action, target), asked, event = ask.action, ask.params, records.event
    one, other = asked.get("one", ""), asked.get("other", "")
    if action in ("result", "clear"):
        return _result(records, action, ask)
    latest = event.rounds[-1] if event.rounds else None
    if action in ("pair", "unpair", "fix", "swap") and asked.get("seen") != version_of(latest):
        raise InputError(STALE)
    if action == "unpair" and latest and any(pairing.result for pairing in latest.pairings):
        ask.need_browser().confirm("Its results go with it. Go on?")
    changes: dict[str, Callable[[], Change]] = {
        "pair": lambda: rounds.pair(records),
        "unpair": lambda: rounds.unpair(records, force=True),
        "fix": lambda: rounds.fix(records, one, other),
        "swap": lambda: rounds.swap(records, one, other),
        "drop": lambda: players.drop(records, target),
        "undrop": lambda: players.undo_drop(records, target),
        "sit-out": lambda: players.sit_out(records, target),
        "sit-in": lambda: players.sit_out(records, target, undo=True),
        "apart": lambda: players.keep_apart(records, one, other),
        "together": lambda: players.keep_apart(records, one, other, undo=True),
    }
    return changes[action]() if action in changes else _hand_out(records, action, ask)


def _result(records: Records, action: str, ask: Ask) -> Change:
    number = _number(ask, "round", "The round")
    pairing = next(
        (pairing for pairing in records.event.round(number).pairings if version_of(pairing) == ask.params.get("seen")),
        None,
    )
    if pairing is None:
        raise InputError(STALE)
    if action == "clear":
        return rounds.clear(records, pairing.players[0], number)
    ending, typed = ask.params.get("ending", ""), [n for n in (0, 1) if ask.params.get(f"lost{n}", "").strip()]
    losses = {pairing.players[n]: _number(ask, f"lost{n}", f"The losses of {pairing.players[n]}") for n in typed}
    conceded = [name for n, name in enumerate(pairing.players) if ending in (f"concede {n}", "no-show")]
    return rounds.record(records, losses, ending == "time", conceded, number)


def _hand_out(records: Records, action: str, ask: Ask) -> Change:
    typed = [line.strip() for line in re.split("[\n,]", ask.params.get("names", "")) if line.strip()]
    if action == "keep":
        kept = [id_ for key, id_ in ask.params.items() if key.startswith("keep")]
        return hands.keep(records, ask.action[1], kept)
    if action not in ("deal", "draft", "auction") or not typed:
        raise InputError("Name the players first, one on each line.")
    if action == "auction":
        bids = named_numbers((re.sub(r"(?<![\s:=])[\s:=]++(\d+)$", r"=\1", line) for line in typed), "BID")
        return hands.auction(records, ask.params.get("nation", ""), bids)
    each = _number(ask, "hand", "The size of a hand") if action == "draft" else 1
    return hands.deal(
        records, typed, max(each, 3 * (action == "draft")), _number(ask, "copies", "The number of copies")
    )


def _number(ask: Ask, key: str, what: str) -> int:
    number = typed_value(ask.params.get(key, ""))
    if not isinstance(number, int) or not 0 <= number < 10**9:
        raise InputError("this needs a whole number of 0 or more.", place=what)
    return number
