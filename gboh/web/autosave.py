"""Saving the builder's army as the player goes, without ever replacing what another tab has saved.

Each step of a tab's history remembers which saved army it works on, what that held when the tab last saw it, and
the steps to undo. None of that is in the address, so a link always opens as a new army.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any
from urllib.parse import parse_qsl

from gboh.web import storage
from gboh.web.exchange import Browser
from gboh.web.storage import ARMY, LONGEST_NOTES, SavedArmy

MOST_UNDO_STEPS = 100


@dataclass(frozen=True)
class Draft:
    id: str
    seen: str = ""  # the saved army's stamp
    past: list[str] = field(default_factory=list)  # links, the latest last
    touched: str = ""  # the category that he changed last
    enemy: str = ""  # the code of the army that he builds against
    event: str = ""  # whose invitation he has followed

    @classmethod
    def of(cls, browser: Browser) -> "Draft":
        kept = {one.name: browser.tab[one.name] for one in fields(cls) if browser.tab.get(one.name)}
        return cls(**{"id": storage.new_id(), **kept})

    def saved(self, browser: Browser) -> SavedArmy | None:
        return storage.read_army(browser.stored.get(ARMY + self.id))

    def may_replace(self, browser: Browser) -> bool:
        saved = self.saved(browser)
        if saved is None:
            return ARMY + self.id not in browser.stored
        return saved.writer == browser.writer or saved.stamp == self.seen

    def after(self, link: str) -> "Draft":
        return replace(self, past=[*self.past, link][-MOST_UNDO_STEPS:])

    def at(self, link: str, browser: Browser) -> "Draft":
        """If he has gone Back to this link, the saved army that he is about to replace becomes a step to undo."""
        saved = self.saved(browser)
        is_earlier = saved and self.may_replace(browser) and not same_army(saved.link, link, ("name", "player"))
        return self.after(saved.link) if saved and is_earlier else self


def save(draft: Draft, link: str, notes: str, browser: Browser) -> tuple[Draft, dict[str, Any]]:
    """The draft, under a new id if another tab has changed its army, and the write to make."""
    id_ = draft.id if draft.may_replace(browser) else storage.new_id()
    saved = SavedArmy(link, notes[:LONGEST_NOTES], browser.now, browser.writer)
    return replace(draft, id=id_, seen=saved.stamp), {ARMY + id_: storage.entry(saved)}


def same_army(one: str, other: str, but_for: Sequence[str] = ()) -> bool:
    """Whether two links differ at most in those keys, and in what has become of our own lists and rules since."""
    first, second = (_essentials(dict(parse_qsl(link)), but_for) for link in (one, other))
    return first == second


def _essentials(pairs: dict[str, str], but_for: Sequence[str]) -> dict[str, str]:
    """What an army carries is told by its fingerprint, since a later release may pack it into other letters."""
    for key in ("list", "rules"):
        pairs[key] = pairs.get(key, "") if pairs.pop(f"own_{key}", "") else ""
    return pairs | dict.fromkeys(but_for, "")
