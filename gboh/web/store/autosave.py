"""Saving the builder's army as the player goes, without ever replacing what another tab has saved.

Each step of a tab's history remembers which saved army it works on, and its picks when the tab last saw them. None of
that is in the address, so a link always opens as a new army.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from urllib.parse import parse_qsl

from gboh.documents.links import LOST, OPEN_ENDED, as_query
from gboh.documents.stored import (
    ARMY,
    LONGEST_NOTES,
    PURPOSE,
    UNDO,
    UNSAVED,
    BinReason,
    Purpose,
    SavedArmy,
    Writes,
    new_id,
)
from gboh.in_force.fingerprints import digest, list_history, same_lists
from gboh.rules.army import Army
from gboh.web.exchange import Browser, Tab
from gboh.web.store import edits
from gboh.web.store.edits import NoRoomError, StorageEdit
from gboh.words import same_at_start

NAMES = ("name", "player")
LONGEST_TYPO, LONGEST_CORRECTION = 3, 20  # in letters of the notes that go at one stroke


@dataclass(frozen=True)
class ArmyDraft:
    """The army that a tab works on, as far as the browser has stored it."""

    browser: Browser

    @classmethod
    def of(cls, browser: Browser) -> "ArmyDraft":
        """Give the tab's draft, under a new id if it has none yet."""
        return cls(browser if browser.tab.id else replace(browser, tab=replace(browser.tab, id=new_id())))

    @property
    def tab(self) -> Tab:
        return self.browser.tab

    @property
    def page(self) -> str:
        return f"/army?saved={self.tab.id}"

    @cached_property
    def saved(self) -> SavedArmy | None:
        """The army as it was last saved, if only in this tab."""
        return UNSAVED.read(self.browser.stored, self.tab.id) or ARMY.read(self.browser.stored, self.tab.id)

    @property
    def is_unsaved(self) -> bool:
        """Whether the browser had no room for the last change, so that only this tab has it."""
        return UNSAVED.key + self.tab.id in self.browser.stored

    @property
    def notes(self) -> str:
        """The army's saved notes, or its notes in the bin if it was deleted while this tab had it open."""
        if self.saved:
            return self.saved.notes
        deleted = (ARMY.read(step.before, self.tab.id) for step in edits.in_bin(self.browser.stored).values())
        return next((army.notes for army in deleted if army), "")

    @cached_property
    def purpose(self) -> Purpose:
        """What the army is being built for: as it is stored, or until then as the tab has it."""
        of_the_tab = Purpose(self.tab.enemy, self.tab.event)
        return PURPOSE.read(self.browser.stored, self.tab.id) or of_the_tab

    @property
    def may_replace(self) -> bool:
        """Whether no other tab has changed the saved picks since this one saw them."""
        if self.saved is None:
            return ARMY.key + self.tab.id not in self.browser.stored
        return self.saved.writer == self.browser.writer or picks_digest(self.saved.link) == self.tab.seen

    def has(self, link: str) -> bool:
        """Whether the link's picks are the saved ones."""
        return bool(self.saved and picks_digest(self.saved.link) == picks_digest(link))

    def named(self, army: Army, typed: Mapping[str, str]) -> Army:
        """Give the army its saved name and player, unless they were just typed. Back takes back picks, not names."""
        if self.saved is None:
            return army
        saved = _pairs(self.saved.link)
        name, player = (getattr(army, key) if key in typed else saved.get(key, "") for key in NAMES)
        return replace(army, name=name, player=player)

    def renamed(self, link: str) -> str:
        """Give the saved picks the link's names, so that typing at an earlier step replaces no picks."""
        return link if self.saved is None or self.has(link) else with_names_of(link, self.saved.link)

    def step_to_undo(self, link: str) -> tuple[str, SavedArmy] | None:
        """Find the key of the step that led to the link's picks, and the army before it."""
        last = edits.last_step(self.browser, self.page, of_any_tab=True)
        before = last and ARMY.read(last[1].before, self.tab.id)
        return (last[0], before) if last and before and last[1].picks == picks_digest(link) and self.has(link) else None

    def entries(self, link: str, typed: Mapping[str, str]) -> Writes:
        """Give the writes that save this link, with the notes that were just typed, or else the saved notes."""
        notes = typed.get("notes", self.notes)[:LONGEST_NOTES]
        writer = self.browser.writer if self.may_replace or not self.saved else self.saved.writer
        return ARMY.entry(SavedArmy(link, notes, self.browser.now, writer), self.tab.id)

    def change(self, shown: str, link: str, typed: Mapping[str, str], loss: BinReason | None) -> StorageEdit:
        """Give the edit that saves the link in place of the army shown. After Back, the later picks go to the bin."""
        last = self.saved.link if self.saved else shown
        if picks_digest(link) == picks_digest(last) and _list_of(link) == _list_of(last):
            return StorageEdit(self.entries(link, typed))
        loss = BinReason("Replaced") if self.saved and not self.has(shown) and not self.saved.is_blank else loss
        before = ARMY.entry(self.saved, self.tab.id) if self.saved else self.entries(shown, {})
        return StorageEdit(self.entries(link, typed), self.page, loss, picks=picks_digest(link), before=before)

    def purpose_entry(self, purpose: Purpose) -> Writes:
        return PURPOSE.entry(purpose if purpose.enemy or purpose.event else None, self.tab.id)

    def lost_notes(self, typed: Mapping[str, str]) -> BinReason | None:
        """Give what the bin should say if the typing wipes the notes, pastes over them or replaces another tab's."""
        if self.saved is None or "notes" not in typed:
            return None
        lost = _letters_lost(self.saved.notes, typed["notes"])
        is_his = self.saved.writer == self.browser.writer and lost < len(self.saved.notes)
        return BinReason("With its earlier notes") if lost > (LONGEST_CORRECTION if is_his else LONGEST_TYPO) else None

    def as_copy(self) -> "ArmyDraft":
        """Give this draft a new id, and the same purpose."""
        purpose = self.purpose
        tab = replace(self.tab, id=new_id(), enemy=purpose.enemy, event=purpose.event)
        return ArmyDraft(replace(self.browser, tab=tab))

    def saving(self, edit: StorageEdit) -> Writes:
        """Give all the writes for a change to the army, whose purpose is stored with it.

        In a full browser the player builds on, and the tab holds the army until there is room to store it.
        """
        if not edit.writes:
            return {}
        browser, id_ = self.browser, self.tab.id
        also = self.purpose_entry(self.purpose) | UNSAVED.entry(None, id_)
        if self.is_unsaved and (older := browser.stored.get(ARMY.key + id_)):
            also |= edits.into_bin({ARMY.key + id_: older}, BinReason("Replaced"), browser)
        try:
            return edits.writes_for(edit._replace(also=also), browser)[0]
        except NoRoomError:
            writes = edits.writes_for(edit._replace(loss=None), replace(browser, refusals=0))[0]
            steps = {key: text for key, text in writes.items() if key.startswith(UNDO.key)}
            return steps | {UNSAVED.key + id_: edit.writes[ARMY.key + id_]}


def is_same_link(link: str, other: str) -> bool:
    """Whether two links say the same, even if only one of them promises to be whole."""
    one, another = (_pairs(each) | {"v": OPEN_ENDED} for each in (link, other))
    return one == another


def with_names_of(named: str, link: str) -> str:
    """Give `link` the name and the player of the link `named`. Its picks stay as they are, and in their order."""
    names = {key: _pairs(named).get(key, "") for key in NAMES}
    return as_query({key: value for key, value in (_pairs(link) | names).items() if value})


@lru_cache(maxsize=8)
def picks_digest(link: str) -> str:
    """Give a digest of an army apart from its names, its link's format, and what has become of our lists and rules.

    What it carries is told by its fingerprint, since a later release may pack that into other letters.
    """
    pairs = {key: value for key, value in _pairs(link).items() if not key.startswith(LOST)}
    if pairs.get("list") in list_history().get(pairs.get("nation", ""), {}):
        pairs.pop("own_list", None)
    for key in ("list", "rules"):
        pairs[key] = pairs.get(key, "") if pairs.pop(f"own_{key}", "") else ""
    return digest(pairs | dict.fromkeys(NAMES, "") | {"v": OPEN_ENDED})


def _letters_lost(old: str, new: str) -> int:
    """Count the letters of the old text that lie between the start and the end that it shares with the new."""
    start = same_at_start(old, new)
    return len(old) - start - same_at_start(old[start:][::-1], new[start:][::-1])


def _list_of(link: str) -> tuple[str, str]:
    """Give a link's list by its fingerprint and its code, since no fingerprint tells which rows are estimates."""
    pairs = _pairs(link)
    return same_lists(pairs.get("list", ""))[0], pairs.get("own_list", "")


@lru_cache(maxsize=8)  # A tap asks many things of the same two or three links.
def _pairs(link: str) -> dict[str, str]:
    return dict(parse_qsl(link))
