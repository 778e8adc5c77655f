"""The bin: all that was deleted, cleared, replaced or set aside, and bringing it back."""

import contextlib
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from gboh.errors import GbohError
from gboh.files.stored import (
    ARMY,
    BIN,
    COLLECTION,
    EARLIER,
    EVENT,
    GAME,
    RULES,
    Merge,
    Step,
    Stored,
    Thing,
    Writes,
    day,
    things,
)
from gboh.web import keeping, own_game
from gboh.web.army_links import judged_code
from gboh.web.club.hub import described
from gboh.web.events import kept
from gboh.web.exchange import Answer, Ask, Browser
from gboh.web.game_pages import lost_in, under_way
from gboh.web.keeping import Edit, Loss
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
    game: dict[str, object] | None = None  # its rules and lists, as the Club page gives them


def bin_(ask: Ask) -> Answer:
    browser, (action, key) = ask.need_browser(), ask.action
    steps = keeping.in_bin(browser.stored)
    if action == "empty":
        browser.confirm("Delete all that is in the bin, for good?")
        keys = [kind.key + id_ for kind in (BIN, EARLIER) for id_ in kind.ids(browser.stored)]
        return keeping.done(browser, Edit(dict.fromkeys(keys)), PATH, "The bin is empty.")
    if action and key not in steps:
        return keeping.done(browser, Edit({}), PATH, "That is no longer in the bin.")
    if action == "forget":
        browser.confirm("Delete this for good?")
        return keeping.done(browser, Edit({key: None}), PATH, "It is deleted for good.")
    if action:
        return _bring_back(key, steps, browser, is_undo=action == "undo")
    items = [_item(key, step, thing, ask) for key, (step, thing) in _with_things(steps, browser.stored).items()]
    return Answer("The bin", ask.render("bin", items=items, days=keeping.DAYS), PATH)


def _with_things(steps: dict[str, Step], stored: Stored) -> dict[str, tuple[Step, Thing | None]]:
    """Each step with what it holds. An event's files are only ever added to, so its latest serve each of its steps."""
    latest = things({key: text for step in reversed(steps.values()) for key, text in step.before.items() if text})
    latest |= things(stored)
    found: dict[str, tuple[Step, Thing | None]] = {}
    for key, step in steps.items():
        thing = next((one for one in things(step.before).values() if one.kind in HOMES), None)
        if thing and thing.kind.merge is Merge.BESIDE:
            rest = {entry: text for entry, text in latest[thing.key].entries.items() if entry not in step.before}
            thing = replace(thing, entries=rest | thing.entries)
        found[key] = step, thing
    return found


def _bring_back(key: str, steps: dict[str, Step], browser: Browser, is_undo: bool) -> Answer:
    """Whatever is in its place goes to the bin in turn, or stays beside it. Only Undo drops what the step made."""
    stored, (step, thing) = browser.stored, _with_things(steps, browser.stored)[key]
    is_untouched, home = keeping.is_untouched(step, stored), HOMES[thing.kind] if thing else PATH
    if is_undo and is_untouched and step.page:  # What came from the bin has no page, and goes back there.
        return keeping.undo(browser, key, step, step.page)
    writes, said, present = dict(step.before), "It is back.", things(stored).get(thing.key) if thing else None
    if thing and thing.kind.merge is Merge.BESIDE and not (is_untouched and present):
        writes = Writes(thing.beside(stored).entries)
        said = f"It is back, beside the {thing.kind.noun} as it is now." if present else said
    elif present and not step.is_part and present.kind.merge is Merge.BIN:
        writes = {**dict.fromkeys(present.entries), **writes}
    loss = None
    if any(stored.get(entry, text) != text for entry, text in writes.items()) and not (present and present.is_blank):
        loss, said = Loss("Replaced from the bin", step.stays, step.is_part), f"{said} What it replaces is in the bin."
    answer = keeping.done(browser, Edit(writes, loss=loss, also={key: None}), home, said)
    return replace(answer, same_step=is_undo)


def _item(key: str, step: Step, thing: Thing | None, ask: Ask) -> Item:
    when = day(step.changed)
    item = Item(key, step.how, when, None if step.stays else when + timedelta(days=keeping.DAYS))
    with contextlib.suppress(GbohError):
        return _named(item, thing, ask) if thing else item
    return item


def _named(item: Item, thing: Thing, ask: Ask) -> Item:
    host, entries = ask.host.setup, thing.entries
    if thing.kind is ARMY and (saved := ARMY.read(entries, thing.id)):
        verdict = judged_code(f"/army?{saved.link}", host)
        about = f"{verdict.army.nation.name} · {verdict.total:,} points\n{saved.notes[:300]}"
        return item._replace(title=verdict.army.name or verdict.army.nation.name, about=about)
    if thing.kind is EVENT:
        one = kept.read(thing.id, entries)
        results = sum(bool(game.result) for game in one.event.games())
        about = f"An event with {counted(len(one.event.players), 'player')} and {counted(results, 'result')}"
        return item._replace(
            title=one.event.name, about=about + f", and {len(one.waiting)} waiting" * bool(one.waiting)
        )
    if thing.kind is GAME and (game := under_way(entries, ask)):
        title = game.title or " against ".join(side.name for side in game.sides)
        return item._replace(
            title=title, about=f"A game with {counted(len(lost_in(game.saved, entries)), 'counter')} lost"
        )
    if thing.kind is RULES and own_game.packs_in(entries, host):
        pack = own_game.pack_of(entries, host)
        rules = [pack.rules.name or "House rules"] if RULES.key in entries else []
        return item._replace(title=listed([*rules, *(one.name for one in pack.lists)]), game=described(pack, host))
    if thing.kind is COLLECTION and thing.is_readable:
        owned = own_game.collection(entries)[0]
        about = f"{counted(len(owned.battles), 'battle')}, and {counted(len(owned.owned), 'kind')} counted singly"
        return item._replace(title="Your collection", about=about)
    return item
