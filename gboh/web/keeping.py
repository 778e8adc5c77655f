"""The one way to change what a browser stores, so that every change has a way back.

A change leaves a step. An everyday step is for its page's Undo, and lasts as long as the tab. A step that takes
something away goes to the bin instead, where it outlasts a restart.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.errors import InputError
from gboh.files.stored import (
    BIN,
    EARLIER,
    TYPED,
    UNDO,
    Merge,
    Step,
    Stored,
    Writes,
    after,
    kind_of,
    new_id,
    things,
)
from gboh.in_force.fingerprints import digest
from gboh.web.exchange import Answer, Browser, News

DAYS = 30  # in the bin
MOST_UNDO_STEPS, MOST_UNDO_LETTERS = 100, 400_000  # They travel with every request.
NO_ROOM = "There is no room to save that, so nothing was changed."
FOR_GOOD = "This browser's storage is full, so the bin has no room for it. Delete it for good?"
_DAY = 86_400_000


class Loss(NamedTuple):
    """What the bin records of something that a change takes away."""

    how: str
    stays: bool = False
    is_part: bool = False


DELETED = Loss("Deleted")
UNREADABLE = Loss("Replaced, since it could not be read", stays=True, is_part=True)


class Edit(NamedTuple):
    writes: Writes
    page: str = ""  # whose Undo takes it back
    loss: Loss | None = None
    boxes: Sequence[str] = ()  # Typing on in the same boxes stays one step.
    picks: str = ""  # as in Step
    also: Writes | None = None  # made with it, but not taken back with it


class NoRoomError(InputError):
    """The browser has refused to store a change."""


def done(browser: Browser, edit: Edit, address: str, *said: str, news: News | None = None) -> Answer:
    """Make the change, and go on to the page at the address, which says what was done."""
    writes, binned = writes_for(edit, browser)
    news = (news or News())._replace(said=said, binned=binned)
    return Answer(address=address, onward=True, same_step=True, writes=writes, news=news)


def writes_for(edit: Edit, browser: Browser) -> tuple[Writes, str]:
    """All that the browser must write for a change, and the key of what that puts in the bin, if anything."""
    stored = browser.stored
    changes = _differing(edit.writes, stored)
    writes = changes | _differing(edit.also or {}, stored)
    if not writes:
        return {}, ""
    if browser.refusals:
        if browser.refusals > 1 or edit.loss is not DELETED:
            raise NoRoomError(NO_ROOM)
        browser.confirm(FOR_GOOD)
        return writes, ""
    step = _step(edit, changes, browser) if changes else {}
    spared = _spared(writes, browser) if not edit.loss else {}
    binned = next((key for key in step if key.startswith(BIN.key)), "")
    return _outworn(browser) | writes | spared | step, binned


def into_bin(entries: Writes, loss: Loss, browser: Browser) -> Writes:
    """The write that puts entries in the bin, whether or not they are stored now."""
    return BIN.entry(Step(entries, browser.now, **loss._asdict()), digest(entries))


def in_bin(stored: Stored) -> dict[str, Step]:
    """The bin's steps by their keys, the latest first."""
    steps = {BIN.key + id_: BIN.read(stored, id_) for id_ in BIN.ids(stored)}
    for id_ in EARLIER.ids(stored):
        if old := EARLIER.read(stored, id_):
            steps[EARLIER.key + id_] = Step(dict(old.entries), old.changed, how="Set aside", stays=True)
    return _latest_first(steps)


def last_step(browser: Browser, page: str, of_any_tab: bool = False) -> tuple[str, Step] | None:
    """The latest step that this tab has made on a page, with its key."""
    steps = ((key, step) for key, step in _steps(browser.stored).items() if step.page == page)
    return next(((key, step) for key, step in steps if of_any_tab or step.writer == browser.writer), None)


def is_untouched(step: Step, stored: Stored) -> bool:
    """Whether its entries are still as the step left them."""
    return step.after == digest({key: stored.get(key) for key in step.before})


def can_undo(browser: Browser, page: str) -> bool:
    last = last_step(browser, page)
    return bool(last and is_untouched(last[1], browser.stored))


def undone(browser: Browser, page: str) -> Answer:
    """What a page's Undo button does."""
    last = last_step(browser, page)
    return undo(browser, *last, page) if last else done(browser, Edit({}), page)


def undo(browser: Browser, key: str, step: Step, address: str) -> Answer:
    if not is_untouched(step, browser.stored):
        raise InputError("This has been changed elsewhere since, so it cannot be undone here.")
    return done(browser, Edit(step.before | {key: None}), address, "That is undone.")


def _differing(writes: Writes, stored: Stored) -> Writes:
    return {key: text for key, text in writes.items() if stored.get(key) != text}


def _steps(stored: Stored) -> dict[str, Step]:
    return _latest_first({kind.key + id_: kind.read(stored, id_) for kind in (UNDO, BIN) for id_ in kind.ids(stored)})


def _latest_first(steps: dict[str, Step | None]) -> dict[str, Step]:
    """Those that can be read. One from a backup that was edited can change only what a backup holds."""
    sound = [
        (key, step)
        for key, step in steps.items()
        if step and all((kind := kind_of(entry)) and kind.merge is not Merge.NEVER for entry in step.before)
    ]
    return dict(sorted(sound, key=lambda pair: -pair[1].changed))


def _step(edit: Edit, changes: Writes, browser: Browser) -> Writes:
    """The bin gets all the entries that the change names, and Undo only those that differ."""
    if not (edit.page or edit.loss):
        return {}
    stored, last = browser.stored, last_step(browser, edit.page)
    before = {key: stored.get(key) for key in (edit.writes if edit.loss else changes)}
    moment = max([browser.now, *(step.changed + 1 for step in _steps(stored).values())])
    step = Step(before, moment, page=edit.page, writer=browser.writer, boxes=list(edit.boxes), picks=edit.picks)
    key, step = (BIN.key + digest(before), replace(step, **edit.loss._asdict())) if edit.loss else ("", step)
    if last and step.boxes and last[1].boxes == step.boxes and is_untouched(last[1], stored):
        key, step = last[0], replace(last[1], before=before | last[1].before, changed=moment)
    now = after(stored, changes)
    step = replace(step, after=digest({entry: now.get(entry) for entry in step.before}))
    return {key: BIN.text(step)} if key else UNDO.entry(step, new_id())


def _spared(writes: Writes, browser: Browser) -> Writes:
    """An entry that cannot be read may be from a later gboh, so the bin keeps it."""
    spared = Writes()
    for thing in things({key: browser.stored.get(key) for key in writes}).values():
        if not thing.is_readable and thing.kind not in (BIN, EARLIER):
            spared |= into_bin(dict(thing.entries), UNREADABLE, browser)
    return spared


def _outworn(browser: Browser) -> Writes:
    """The removal of what has had its time, and of the oldest steps of Undo once there are too many."""
    stored, too_old = browser.stored, browser.now - DAYS * _DAY
    keys = [key for key, step in _steps(stored).items() if step.changed < too_old and not step.stays]
    keys += [TYPED.key + id_ for id_ in TYPED.ids(stored) if (one := TYPED.read(stored, id_)) and one.changed < too_old]
    letters = 0
    for number, key in enumerate((key for key in _steps(stored) if key.startswith(UNDO.key)), 1):
        letters += len(stored[key])
        keys += [key] if number >= MOST_UNDO_STEPS or letters > MOST_UNDO_LETTERS else []
    return dict.fromkeys(keys)
