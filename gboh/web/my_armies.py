"""The armies that a browser has stored."""

from dataclasses import replace
from typing import NamedTuple

from gboh.core.building import empty_army
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.files.fields import LONGEST_NAME
from gboh.in_force.fingerprints import is_standard
from gboh.reports.provenance import judged_by
from gboh.web import backup, storage
from gboh.web.army_links import judged_code, query_of, under_its_own
from gboh.web.exchange import Answer, Ask, Browser, File
from gboh.web.storage import ARMY, SavedArmy
from gboh.web.wording import WORDING

TITLE = "My armies"


class Card(NamedTuple):
    id: str
    saved: SavedArmy | None
    verdict: Verdict | None
    problem: str = ""  # why it cannot be opened here

    @property
    def game(self) -> str:
        """Nothing for the standard game."""
        return judged_by(self.verdict.terms) if self.verdict and not is_standard(self.verdict.terms) else ""

    @property
    def title(self) -> str:
        army = self.verdict and self.verdict.army
        return army.name or army.nation.name if army else "An army that cannot be opened"


def armies(ask: Ask) -> Answer:
    browser = ask.need_browser()
    if browser.acting and "do" in ask.params:
        return _act(ask, browser)
    tab = {key: browser.tab[key] for key in ("deleted",) if key in browser.tab}
    html = ask.render("armies", cards=cards(ask, browser), said=browser.tab.get("said", ""), can_undo=bool(tab))
    return Answer(TITLE, html, "/armies", tab=tab)


def cards(ask: Ask, browser: Browser) -> list[Card]:
    found = []
    for id_, saved in storage.armies(browser.stored).items():
        try:
            if saved is None:
                raise InputError("It is damaged, or from a later gboh. It stays here, and in your backups.")
            found.append(Card(id_, saved, judged_code(f"/army?{saved.link}", ask.host.setup)))
        except GbohError as error:
            found.append(Card(id_, saved, None, error.message(WORDING)))
    return found


def _act(ask: Ask, browser: Browser) -> Answer:
    action, _, id_ = ask.params["do"].partition(" ")
    deleted = list(browser.tab.get("deleted", []))
    if action == "backup":
        return Answer(download=File(f"gboh-backup-{storage.day(browser.now)}.json", backup.backup(browser.stored)))
    if action == "restore":
        return _restore(ask, browser)
    if action == "undelete" and deleted:
        id_, text = deleted.pop()
        return _done({ARMY + (storage.new_id() if ARMY + id_ in browser.stored else id_): text}, "It is back.", deleted)
    card = next((card for card in cards(ask, browser) if card.id == id_), None)
    if card is None:
        return _done({}, "That army is no longer here.", deleted)
    if action == "delete":
        return _done({ARMY + id_: None}, f"Deleted {card.title}.", [*deleted, [id_, browser.stored[ARMY + id_]]])
    if card.saved is None or card.verdict is None or action not in ("copy", "rename"):
        raise InputError("That cannot be done with this army.")
    name = f"{card.title[: LONGEST_NAME - 7]} (copy)" if action == "copy" else ask.params.get("name", "")
    army = replace(card.verdict.army, name=empty_army(card.verdict.army.nation, name).name)
    # No tab counts as its writer, so that one which has it open cannot undo this unawares.
    saved = SavedArmy(query_of(*under_its_own(army, ask)), card.saved.notes, browser.now)
    if action == "copy":
        return _done({ARMY + storage.new_id(): storage.entry(saved)}, f"Copied {card.title}.", deleted)
    return _done({ARMY + id_: storage.entry(replace(saved, changed=card.saved.changed))}, "Renamed.", deleted)


def _restore(ask: Ask, browser: Browser) -> Answer:
    if ask.file is None:
        raise InputError("Choose a backup file first.")
    writes, said = backup.restore(ask.file, ask, browser)
    return _done(writes, " ".join(said), [])


def _done(writes: dict[str, str | None], said: str, deleted: list[list[str]]) -> Answer:
    tab = {"said": said, **({"deleted": deleted[-20:]} if deleted else {})}
    return Answer(address="/armies", onward=True, same_step=True, writes=writes, tab=tab)
