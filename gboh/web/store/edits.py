"""The one way to change what a browser stores, so that every change has a way back.

A change leaves a step. An everyday step is for its page's Undo, and lasts as long as the tab. A step that takes
something away goes to the bin instead, where it outlasts a restart.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from gboh.documents.stored import (
    BIN,
    KINDS,
    TYPED,
    UNDO,
    BinReason,
    EntryKind,
    Stored,
    UndoStep,
    Writes,
    groups_of,
    new_id,
)
from gboh.errors import InputError
from gboh.in_force.fingerprints import digest
from gboh.web.exchange import Answer, Browser, News

DAYS = 30  # in the bin
MOST_UNDO_STEPS, MOST_UNDO_LETTERS = 100, 400_000  # They travel with every request.
LONGEST_PAUSE = 10_000  # in milliseconds, within one step of typing
NO_ROOM = "There is no room to save that, so nothing was changed."
FOR_GOOD = "This browser's storage is full, so the bin has no room for it. Delete it for good?"
UNREADABLE = BinReason("Replaced, since it could not be read", stays=True, is_part=True)
_STEP_KEYS = (UNDO.key, *BIN.prefixes)


class StorageEdit(NamedTuple):
    """A change that a page wants made to what the browser stores."""

    writes: Writes
    page: str = ""  # the address of the page whose Undo takes it back
    loss: BinReason | None = None  # If it is given, the bin keeps what the writes replace.
    inputs: Sequence[str] = ()  # that were typed in. Typing on in the same inputs stays one step.
    picks: str = ""  # as in UndoStep
    before: Writes | None = None  # what the step leads back to, where that was never stored
    also: Writes | None = None  # further writes, which Undo does not take back
    is_deletion: bool = False  # If the bin has no room, the player may choose to delete for good.


class NoRoomError(InputError):
    """The browser has refused to store a change."""


def deletion(kind: EntryKind[Any], id_: str, page: str) -> StorageEdit:
    """Give the edit that deletes an army or an event, with every entry that the table makes a part of it."""
    writes: Writes = {one.key + id_: None for one in KINDS if kind in (one, one.part_of)}
    return StorageEdit(writes, page, BinReason("Deleted"), is_deletion=True)


def store_and_go(browser: Browser, edit: StorageEdit, address: str, *said: str, news: News | None = None) -> Answer:
    """Make the change, and go on to the page at the address, which says what was done."""
    writes, binned = writes_for(edit, browser)
    news = (news or News())._replace(said=said, binned=binned)
    return Answer(address=address, onward=True, same_step=True, writes=writes, news=news)


def writes_for(edit: StorageEdit, browser: Browser) -> tuple[Writes, str]:
    """Give all that the browser must write for a change, and the key of what that puts in the bin, or ''."""
    changes = _differing(edit.writes, browser.stored)
    writes = changes | _differing(edit.also or {}, browser.stored)
    if not writes:
        return {}, ""
    if browser.refusals:
        if browser.refusals > 1 or not edit.is_deletion:
            raise NoRoomError(NO_ROOM)
        browser.confirm(FOR_GOOD)
        return writes, ""
    steps = _steps(browser.stored)
    moment = max([browser.now, *(step.changed + 1 for step in steps.values())])  # A clock may stand still, or go back.
    way_back, binned, unbinned = Writes(), "", set(writes)
    if changes and edit.loss:
        step = _step(edit, edit.writes, browser, moment)
        binned = BIN.key + digest(step.before)
        way_back, unbinned = {binned: BIN.text(step)}, unbinned - step.before.keys()
    elif changes and edit.page:
        way_back = _everyday_step(edit, changes, browser, moment)
    return _expired(steps, browser) | writes | _binning_unreadable(unbinned, browser) | way_back, binned


def into_bin(entries: Mapping[str, str], loss: BinReason, browser: Browser) -> Writes:
    """Give the write that puts entries in the bin, whether or not they are stored now."""
    return BIN.entry(UndoStep(dict(entries), browser.now, loss=loss), digest(entries))


def in_bin(stored: Stored) -> dict[str, UndoStep]:
    """Read the bin's steps by their keys, the latest first."""
    return {key: step for key, step in _steps(stored).items() if not key.startswith(UNDO.key)}


def has_expired(step: UndoStep, now: int) -> bool:
    return _is_old(step.changed, now) and not (step.loss and step.loss.stays)


def last_step(browser: Browser, page: str, of_any_tab: bool = False) -> tuple[str, UndoStep] | None:
    """Find the latest step that this tab, or any tab, has made on a page. Gives its key too."""
    steps = ((key, step) for key, step in _steps(browser.stored).items() if step.page == page)
    return next(((key, step) for key, step in steps if of_any_tab or step.writer == browser.writer), None)


def is_untouched(step: UndoStep, stored: Stored) -> bool:
    """Whether a step's entries are still as it left them."""
    return step.after == _digest_of(step.before, stored)


def can_undo(browser: Browser, page: str) -> bool:
    last = last_step(browser, page)
    return bool(last and is_untouched(last[1], browser.stored))


def undo_last_step(browser: Browser, page: str) -> Answer:
    """Take back this tab's last step on a page, as that page's Undo button does."""
    last = last_step(browser, page)
    return undo(browser, *last, page) if last else store_and_go(browser, StorageEdit({}), page)


def undo(browser: Browser, key: str, step: UndoStep, address: str, *said: str, loss: BinReason | None = None) -> Answer:
    """Take a step back. With a `loss`, the bin keeps what that takes away."""
    if not is_untouched(step, browser.stored):
        raise InputError("This has been changed elsewhere since, so it cannot be undone here.")
    edit = StorageEdit(step.before, loss=loss, also={key: None}, is_deletion=bool(loss))
    return store_and_go(browser, edit, address, " ".join(["That is undone.", *said]))


def _differing(writes: Writes, stored: Stored) -> Writes:
    return {key: text for key, text in writes.items() if stored.get(key) != text}


def _digest_of(keys: Writes, stored: Mapping[str, str | None]) -> str:
    return digest({key: stored.get(key) for key in keys})


def _is_old(changed: int, now: int) -> bool:
    return now - changed > DAYS * 86_400_000


_parsed_step = lru_cache(maxsize=2 * MOST_UNDO_STEPS)(BIN.parse)  # Every tap needs them all, even the long ones.


def _steps(stored: Stored) -> dict[str, UndoStep]:
    """Read the steps of Undo and of the bin, by their keys and the latest first."""
    keys = sorted(key for key in stored if key.startswith(_STEP_KEYS))
    steps = [(key, step) for key in keys if (step := _parsed_step(stored[key]))]
    return dict(sorted(steps, key=lambda pair: -pair[1].changed))


def _step(edit: StorageEdit, writes: Writes, browser: Browser, moment: int) -> UndoStep:
    before = {key: browser.stored.get(key) for key in writes} | (edit.before or {})
    left = _digest_of(before, {**browser.stored, **writes})
    return UndoStep(before, moment, left, edit.page, browser.writer, list(edit.inputs), edit.picks, edit.loss)


def _everyday_step(edit: StorageEdit, changes: Writes, browser: Browser, moment: int) -> Writes:
    """Give the write of a new step for Undo. If the player is typing on in the same inputs, extend his last step."""
    step = _step(edit, changes, browser, moment)
    key, last = (last_step(browser, edit.page) if edit.inputs else None) or ("", None)
    goes_on = last and not last.loss and last.boxes == step.boxes and moment - last.changed < LONGEST_PAUSE
    if not (last and goes_on and is_untouched(last, browser.stored)):
        return UNDO.entry(step, new_id())
    before = step.before | last.before
    return {key: UNDO.text(replace(step, before=before, after=_digest_of(before, {**browser.stored, **changes})))}


def _binning_unreadable(keys: set[str], browser: Browser) -> Writes:
    """Give the writes that bin any unreadable entry under these keys, since it may be from a later gboh."""
    writes = Writes()
    for group in groups_of({key: browser.stored.get(key) for key in keys}).values():
        if group.kind is not BIN and not group.is_readable:
            writes |= into_bin(group.entries, UNREADABLE, browser)
    return writes


def _expired(steps: dict[str, UndoStep], browser: Browser) -> Writes:
    """Give the writes that remove what is too old for the bin or for typed text, and the steps beyond Undo's reach."""
    stored, now = browser.stored, browser.now
    keys = [key for key, step in steps.items() if has_expired(step, now)]
    for id_ in TYPED.ids(stored):
        if (typed := TYPED.read(stored, id_)) and _is_old(typed.changed, now):
            keys.append(TYPED.key + id_)
    letters = 0
    for number, key in enumerate((key for key in steps if key.startswith(UNDO.key)), 1):
        letters += len(stored[key])
        if number >= MOST_UNDO_STEPS or letters > MOST_UNDO_LETTERS:
            keys.append(key)
    return dict.fromkeys(keys)
