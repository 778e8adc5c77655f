"""The armies that a browser has stored."""

from dataclasses import replace
from typing import NamedTuple

from gboh.core.building import empty_army
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.in_force.fingerprints import is_standard
from gboh.notation.fields import LONGEST_NAME
from gboh.notation.stored import ARMY, UNSAVED, Kind, SavedArmy, day, new_id
from gboh.reports.provenance import judged_by
from gboh.web import backup, keeping
from gboh.web.army_links import judged_code, query_of
from gboh.web.autosave import with_names_of
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.web.keeping import Edit
from gboh.web.wording import WORDING

TITLE, PATH = "My armies", "/armies"


class Card(NamedTuple):
    id: str
    saved: SavedArmy | None
    verdict: Verdict | None
    problem: str = ""  # why it cannot be opened here

    @property
    def judged_by(self) -> str:
        """A sentence on the army's rules and list, or '' if they are the standard ones."""
        return judged_by(self.verdict.terms) if self.verdict and not is_standard(self.verdict.terms) else ""

    @property
    def title(self) -> str:
        army = self.verdict and self.verdict.army
        return army.name or army.nation.name if army else "An army that cannot be opened"


def armies(ask: Ask) -> Answer:
    browser = ask.need_browser()
    if ask.action[0]:
        return _act(ask, browser)
    unsaved = [_card(id_, ask, UNSAVED) for id_ in UNSAVED.ids(browser.stored)]
    html = ask.render("armies", cards=cards(ask, browser), unsaved=unsaved, in_bin=len(keeping.in_bin(browser.stored)))
    return Answer(TITLE, html, PATH)


def cards(ask: Ask, browser: Browser) -> list[Card]:
    """A card for each stored army, the latest first."""
    found = [_card(id_, ask) for id_ in ARMY.ids(browser.stored)]
    return sorted(found, key=lambda card: -card.saved.changed if card.saved else 0)


def _card(id_: str, ask: Ask, kind: Kind[SavedArmy] = ARMY) -> Card:
    if (saved := kind.read(ask.stored, id_)) is None:
        return Card(id_, None, None, "It is damaged, or from a later gboh. It stays here, and in your backups.")
    try:
        return Card(id_, saved, judged_code(f"/army?{saved.link}", ask.host.setup))
    except GbohError as error:
        return Card(id_, saved, None, error.message(WORDING))


def _act(ask: Ask, browser: Browser) -> Answer:
    action, id_ = ask.action
    if action == "backup":
        return Answer(download=File(f"gboh-backup-{day(browser.now)}.json", backup.backup(browser.stored)))
    if action == "restore":
        if ask.file is None:
            raise InputError("Choose a backup file first.")
        return backup.restore(ask.file, ask)
    if ARMY.key + id_ not in browser.stored:
        return keeping.done(browser, Edit({}), PATH, "That army is no longer here.")
    card = _card(id_, ask)
    if action == "delete":
        return keeping.done(browser, keeping.deletion(ARMY, id_, PATH), PATH, f"Deleted {card.title}.")
    if card.saved is None or card.verdict is None or action not in ("copy", "rename"):
        raise InputError("That cannot be done with this army.")
    name = f"{card.title[: LONGEST_NAME - 7]} (copy)" if action == "copy" else ask.params.get("name", "")
    army = replace(card.verdict.army, name=empty_army(card.verdict.army.nation, name).name)
    link = query_of(army, card.verdict.terms.rules, ask)
    if action == "copy":
        copy = SavedArmy(link, card.saved.notes, browser.now)
        return keeping.done(browser, Edit(ARMY.entry(copy, new_id())), PATH, f"Copied {card.title}.")
    renamed = replace(card.saved, link=with_names_of(link, card.saved.link))
    return keeping.done(browser, Edit(ARMY.entry(renamed, id_)), PATH, "Renamed.")
