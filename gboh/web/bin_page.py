"""The bin: all that was deleted, cleared, replaced or set aside, and bringing it back."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from gboh.documents.stored import (
    ARMY,
    BIN,
    COLLECTION,
    EVENT,
    EVENT_FILES,
    GAME,
    RULES,
    Loss,
    Merge,
    Step,
    Stored,
    Writes,
)
from gboh.errors import GbohError, InputError
from gboh.web import player_setup
from gboh.web.army_links import judged_code
from gboh.web.club import list_changes
from gboh.web.club.hub import described
from gboh.web.events import storage
from gboh.web.exchange import Answer, Ask, Browser
from gboh.web.store import keeping
from gboh.web.store.keeping import Edit, Thing, things
from gboh.web.store.under_way import under_way
from gboh.words import counted, listed

PATH = "/bin"
HOMES = {ARMY: "/armies", EVENT: "/events", GAME: "/play", RULES: "/club", COLLECTION: "/collection"}


class Item(NamedTuple):
    key: str
    how: str
    day: date
    until: date | None
    title: str = "Something that gboh cannot open"
    about: str = ""
    is_whole: bool = True  # It is not, if it is a step of an event that was deleted for good.
    pack: dict[str, object] | None = None  # its rules and lists, as the Club page gives them
    changes: Sequence[str] = ()  # what bringing back a single list would do


def bin_(ask: Ask) -> Answer:
    browser, (action, key) = ask.need_browser(), ask.action
    steps = keeping.in_bin(browser.stored)
    if action == "empty":
        browser.confirm("Delete all that is in the bin, for good?")
        keys = [key for key in browser.stored if key.startswith(BIN.prefixes)]
        return keeping.done(browser, Edit(dict.fromkeys(keys)), PATH, "The bin is empty.")
    if action and key not in steps:
        return keeping.done(browser, Edit({}), PATH, "That is no longer in the bin.")
    if action == "forget":
        browser.confirm("Delete this for good?")
        return keeping.done(browser, Edit({key: None}), PATH, "It is deleted for good.")
    # Only Undo drops what the step made. A step without a page brought something out of the bin, which goes back.
    if action == "undo" and steps[key].page and keeping.is_untouched(steps[key], browser.stored):
        return list_changes.undo(ask, key, steps[key])
    if action:
        step, thing = _with_things(steps, browser.stored)[key]
        if action != "undo" or step.page:
            step = _without_removals(step, thing)
        answer = _bring_back(key, step, thing, f"Brought back: {_item(key, step, thing, ask).title[:200]}.", browser)
        return replace(answer, same_step=action == "undo")
    items = [_item(key, step, thing, ask) for key, (step, thing) in _with_things(steps, browser.stored).items()]
    return Answer("The bin", ask.render("bin", items=items, days=keeping.DAYS), PATH)


def _with_things(steps: dict[str, Step], stored: Stored) -> dict[str, tuple[Step, Thing | None]]:
    """Each step with what it holds. An event's files are only ever added to, so its latest serve each of its steps."""
    latest = things(
        {key: text for step in reversed(steps.values()) for key, text in step.before.items() if text is not None}
    )
    latest |= things(stored)
    found: dict[str, tuple[Step, Thing | None]] = {}
    for key, step in steps.items():
        thing = next((one for one in things(step.before).values() if one.kind in HOMES), None)
        if thing and thing.kind.merge is Merge.BESIDE:
            rest = {entry: text for entry, text in latest[thing.key].entries.items() if entry not in step.before}
            thing = replace(thing, entries=rest | thing.entries)
        found[key] = step, thing
    return found


def _bring_back(key: str, step: Step, thing: Thing | None, said: str, browser: Browser) -> Answer:
    """Bring a thing back from the bin. Whatever is in its place stays beside it, or goes to the bin in turn."""
    if not _is_whole(thing):
        raise InputError("This is a part of an event that was deleted for good, so it cannot come back.")
    stored, loss = browser.stored, step.loss or Loss("")
    present, home = (things(stored).get(thing.key), HOMES[thing.kind]) if thing else (None, PATH)
    if thing and thing.kind.merge is Merge.BESIDE and not (present and keeping.is_untouched(step, stored)):
        said += f" It stands beside the {thing.kind.noun} as it is now." if present else ""
        return keeping.done(browser, Edit({**thing.beside(stored).entries, key: None}), home, said)
    writes = dict(step.before)
    if present and present.kind.merge is Merge.BIN and not (loss.is_part or present.kind is RULES):
        writes = {**dict.fromkeys(present.entries), **writes}
    replaces = any(stored.get(entry, text) != text for entry, text in writes.items())
    in_turn = replace(loss, how="Replaced from the bin") if replaces and not (present and present.is_blank) else None
    return keeping.done(browser, Edit(writes, loss=in_turn, also={key: None}), home, said)


def _without_removals(step: Step, thing: Thing | None) -> Step:
    """Rules and lists come back beside whatever else he has, such as the other lists of a pack that replaced them."""
    kept: Writes = {key: text for key, text in step.before.items() if text is not None}
    return replace(step, before=kept) if thing and thing.kind is RULES else step


def _is_whole(thing: Thing | None) -> bool:
    return not thing or thing.kind is not EVENT or EVENT_FILES.key + thing.id in thing.entries


def _item(key: str, step: Step, thing: Thing | None, ask: Ask) -> Item:
    when, loss = ask.need_browser().day(step.changed), step.loss or Loss("")
    item = Item(key, loss.how, when, None if loss.stays else when + timedelta(days=keeping.DAYS))
    if not _is_whole(thing):
        return item._replace(title="A part of an event that was deleted for good", is_whole=False)
    with contextlib.suppress(GbohError):
        item = _named(item, thing, ask) if thing else item
        if item.pack and loss.is_part and RULES.key not in step.before:
            changes = list_changes.changes(_without_removals(step, thing).before, ask) or ["No row or setting changes."]
            return item._replace(pack=None, changes=changes)
    return item


def _named(item: Item, thing: Thing, ask: Ask) -> Item:
    host, entries = ask.host.setup, thing.entries
    if thing.kind is ARMY and (saved := ARMY.read(entries, thing.id)):
        verdict = judged_code(f"/army?{saved.link}", host)
        about = f"{verdict.army.nation.name} · {verdict.total:,} points\n{saved.notes[:300]}"
        return item._replace(title=verdict.army.name or verdict.army.nation.name, about=about)
    if thing.kind is EVENT:
        one = storage.read(thing.id, entries)
        results = sum(bool(pairing.result) for pairing in one.event.pairings())
        about = f"An event with {counted(len(one.event.players), 'player')} and {counted(results, 'result')}"
        return item._replace(
            title=one.event.name, about=about + f", and {len(one.waiting)} waiting" * bool(one.waiting)
        )
    if thing.kind is GAME and (match := under_way(entries, ask)):
        lost = counted(len(match.game.progress.lost), "counter")
        about = f"A game with {lost} lost: {match.game.state}" if match.game.progress.has_begun else "Not begun"
        return item._replace(title=match.game.title, about=about)
    if thing.kind is RULES and player_setup.packs_in(entries, host):
        pack = player_setup.pack_of(entries, host)
        rules = [pack.rules.name or "House rules"] if RULES.key in entries else []
        return item._replace(title=listed([*rules, *(one.name for one in pack.lists)]), pack=described(pack, host))
    if thing.kind is COLLECTION and thing.is_readable:
        return item._replace(title="Your collection", about=player_setup.collection(entries)[0].summary)
    return item
