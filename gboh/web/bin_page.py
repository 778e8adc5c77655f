"""The bin: all that was deleted, cleared, replaced or set aside, and bringing it back."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from gboh.documents.stored import (
    ARMY,
    BIN,
    COLLECTION,
    EVENT,
    EVENT_FILES,
    GAME,
    RULES,
    BinReason,
    EntryGroup,
    Merge,
    Stored,
    UndoStep,
    Writes,
    groups_of,
)
from gboh.errors import GbohError, InputError
from gboh.web import player_setup
from gboh.web.army_links import judged_code
from gboh.web.club import list_changes
from gboh.web.club.hub import described
from gboh.web.events import storage
from gboh.web.exchange import Answer, Ask
from gboh.web.store import edits
from gboh.web.store.edits import StorageEdit
from gboh.web.store.under_way import under_way
from gboh.words import counted, listed

PATH = "/bin"
HOMES = {ARMY: "/armies", EVENT: "/events", GAME: "/play", RULES: "/club", COLLECTION: "/collection"}


class Binned(NamedTuple):
    """A step in the bin, with the army, event, game, rules or collection that it holds."""

    key: str
    step: UndoStep
    group: EntryGroup | None

    @property
    def loss(self) -> BinReason:
        return self.step.loss or BinReason("")

    @property
    def is_whole(self) -> bool:
        """Whether it can come back. A step of an event cannot, once the event's files are deleted for good."""
        group = self.group
        return not group or group.kind is not EVENT or EVENT_FILES.key + group.id in group.entries

    @property
    def comes_back(self) -> Writes:
        """The writes that bring it back. Rules and lists come back beside the player's others, and remove none."""
        is_setup = self.group and self.group.kind is RULES
        return {key: text for key, text in self.step.before.items() if text is not None or not is_setup}


class BinCard(NamedTuple):
    title: str = "Something that gboh cannot open"
    about: str = ""
    pack: dict[str, object] | None = None  # its rules and lists, as the Club page gives them
    changes: Sequence[str] = ()  # what bringing back a single list would do


def bin_(ask: Ask) -> Answer:
    browser, (action, key) = ask.browser, ask.action
    contents = _contents(ask.stored)
    if not action:
        cards = [(binned, _card(binned, ask)) for binned in contents.values()]
        return Answer("The bin", ask.render("bin", cards=cards, kept_for=timedelta(days=edits.DAYS)), PATH)
    if action == "empty":
        browser.confirm("Delete all that is in the bin, for good?")
        keys = [key for key in ask.stored if key.startswith(BIN.prefixes)]  # even the unreadable ones
        return edits.store_and_go(browser, StorageEdit(dict.fromkeys(keys)), PATH, "The bin is empty.")
    if (binned := contents.get(key)) is None:
        return edits.store_and_go(browser, StorageEdit({}), PATH, "That is no longer in the bin.")
    if action == "forget":
        browser.confirm("Delete this for good?")
        return edits.store_and_go(browser, StorageEdit({key: None}), PATH, "It is deleted for good.")
    # Only Undo drops what the step made. A step without a page brought something out of the bin, which goes back.
    step, is_undo = binned.step, action == "undo"
    if is_undo and step.page and edits.is_untouched(step, ask.stored):
        return list_changes.undo(ask, key, step)
    writes = step.before if is_undo and not step.page else binned.comes_back
    return replace(_bring_back(binned, writes, ask), same_step=is_undo)


def _contents(stored: Stored) -> dict[str, Binned]:
    """Read the bin. An event's files are only ever added to, so its latest files complete each of its steps."""
    steps, contents = edits.in_bin(stored), {}
    entries = {key: text for step in reversed(steps.values()) for key, text in step.before.items() if text is not None}
    latest = groups_of(entries) | groups_of(stored)
    for key, step in steps.items():
        group = next((group for group in groups_of(step.before).values() if group.kind in HOMES), None)
        if group and group.kind.merge is Merge.BESIDE:
            rest = {entry: text for entry, text in latest[group.key].entries.items() if entry not in step.before}
            group = replace(group, entries=rest | group.entries)
        contents[key] = Binned(key, step, group)
    return contents


def _bring_back(binned: Binned, writes: Writes, ask: Ask) -> Answer:
    """Take something out of the bin. Whatever is in its place stays beside it, or goes to the bin in turn."""
    if not binned.is_whole:
        raise InputError("This is a part of an event that was deleted for good, so it cannot come back.")
    (key, step, group), browser, stored = binned, ask.browser, ask.stored
    said = f"Brought back: {_card(binned, ask).title[:200]}."
    present, home = (groups_of(stored).get(group.key), HOMES[group.kind]) if group else (None, PATH)
    if group and group.kind.merge is Merge.BESIDE and not (present and edits.is_untouched(step, stored)):
        said += f" The {group.kind.noun} has changed since, so you now have both versions." if present else ""
        return edits.store_and_go(
            browser, StorageEdit({**group.under_a_free_id(stored).entries, key: None}), home, said
        )
    if present and present.kind.merge is Merge.BIN and not (binned.loss.is_part or present.kind is RULES):
        writes = {**dict.fromkeys(present.entries), **writes}
    replaces = any(stored.get(entry, text) != text for entry, text in writes.items())
    keeps_present = replaces and not (present and present.is_blank)
    loss = replace(binned.loss, how="Replaced from the bin") if keeps_present else None
    return edits.store_and_go(browser, StorageEdit(writes, loss=loss, also={key: None}), home, said)


def _card(binned: Binned, ask: Ask) -> BinCard:
    if not binned.is_whole:
        return BinCard("A part of an event that was deleted for good")
    card = BinCard()
    with contextlib.suppress(GbohError):
        card = _card_of_group(binned.group, ask) if binned.group else card
        if card.pack and binned.loss.is_part and RULES.key not in binned.step.before:
            changes = list_changes.changes(binned.comes_back, ask) or ["No row or setting changes."]
            return BinCard(card.title, changes=changes)
    return card


def _card_of_group(group: EntryGroup, ask: Ask) -> BinCard:
    host, entries = ask.host.setup, group.entries
    if group.kind is ARMY and (saved := ARMY.read(entries, group.id)):
        verdict = judged_code(f"/army?{saved.link}", host)
        about = f"{verdict.army.nation.name} · {verdict.total:,} points\n{saved.notes[:300]}"
        return BinCard(verdict.army.name or verdict.army.nation.name, about)
    if group.kind is EVENT:
        stored = storage.read(group.id, entries)
        results = sum(bool(pairing.result) for pairing in stored.event.pairings())
        about = f"An event with {counted(len(stored.event.players), 'player')} and {counted(results, 'result')}"
        return BinCard(stored.event.name, about + f", and {len(stored.waiting)} waiting" * bool(stored.waiting))
    if group.kind is GAME and (match := under_way(entries, ask)):
        lost = counted(len(match.game.progress.lost), "counter")
        about = f"A game with {lost} lost: {match.game.state}" if match.game.progress.has_begun else "Not begun"
        return BinCard(match.game.title, about)
    if group.kind is RULES and player_setup.packs_in(entries, host):
        pack = player_setup.pack_of(entries, host)
        rules = [pack.rules.name or "House rules"] if RULES.key in entries else []
        return BinCard(listed([*rules, *(nation.name for nation in pack.lists)]), pack=described(pack, host))
    if group.kind is COLLECTION and group.is_readable:
        return BinCard("Your collection", player_setup.collection(entries)[0].summary)
    return BinCard()
