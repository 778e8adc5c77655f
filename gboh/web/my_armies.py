"""The armies that a browser has stored."""

from collections import Counter as Tally
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode

from gboh.armies.building import empty_army
from gboh.documents.fields import LONGEST_NAME
from gboh.documents.stored import ARMY, UNSAVED, EntryKind, SavedArmy
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.rules.counters import TROOPS, Piece
from gboh.web.army_links import judged_code, query_of
from gboh.web.builder.moving import Move, move_of_stored
from gboh.web.exchange import WORDING, Answer, Ask, Browser, File
from gboh.web.owning import Supply, supply_of
from gboh.web.store import backup, keeping
from gboh.web.store.autosave import with_names_of
from gboh.web.store.finding import LATEST, ORDERS, found
from gboh.web.store.keeping import Edit, things

TITLE, PATH = "My armies", "/armies"
FEW = 5  # So many are seen at a glance, and need no search.
FIRST, MORE = 12, 24  # Judging an army takes time, so a page has these cards at first, and these for each Show more.


class Listing(NamedTuple):
    """Which armies the page shows. It is in the address, so Back returns to it, and each tab has its own."""

    find: str = ""
    sort: str = LATEST
    most: int = FIRST

    @classmethod
    def of(cls, ask: Ask) -> "Listing":
        find, sort, most = (ask.params.get(key, "") for key in cls._fields)
        number = int(most) if most.isdecimal() and len(most) < 7 else FIRST
        return cls(find[:LONGEST_NAME], sort if sort in ORDERS else LATEST, max(FIRST, number))

    @property
    def pairs(self) -> dict[str, str]:
        return {key: str(value) for key, value in self._asdict().items() if value != self._field_defaults[key]}

    @property
    def address(self) -> str:
        return "?".join(filter(None, [PATH, urlencode(self.pairs)]))


class ArmyCard(NamedTuple):
    id: str
    saved: SavedArmy | None
    verdict: Verdict | None
    problem: str = ""  # why it cannot be opened here
    move: Move | None = None  # to his own game
    supply: Supply | None = None

    @property
    def title(self) -> str:
        army = self.verdict and self.verdict.army
        return army.name or army.nation.name if army else "An army that cannot be opened"

    @property
    def commander(self) -> str:
        return self.verdict.army.commander if self.verdict else ""

    @property
    def counters(self) -> list[Piece]:
        """The Infantry counter and the Mounted one that the army has spent most on."""
        if self.verdict is None:
            return []
        army, pieces = self.verdict.army, self.verdict.terms.pieces
        counts = (Tally(army.known(category)) for category in TROOPS)
        return [pieces[max(one, key=lambda id_: one[id_] * pieces[id_].cost)] for one in counts if one]


def armies(ask: Ask) -> Answer:
    browser, view = ask.need_browser(), Listing.of(ask)
    is_typing = ask.action[0] == "set"
    if ask.action[0] and not is_typing:
        return _act(ask, browser, view.address)
    ids, total = found(browser.stored, ask.host.setup, view.find, view.sort), len(ARMY.ids(browser.stored))
    html = ask.render(
        "armies",
        view=view,
        orders=ORDERS,
        can_search=total > FEW or is_typing or view != Listing(),
        total=total,
        cards=[_card(id_, ask) for id_ in ids[: view.most]],
        rest=ids[view.most :],
        more=view._replace(most=view.most + MORE),
        unsaved=[_card(id_, ask, UNSAVED) for id_ in UNSAVED.ids(browser.stored)],
        in_bin=len(keeping.in_bin(browser.stored)),
    )
    return Answer(TITLE, html, view.address, same_step=is_typing or view.most > FIRST, subject=PATH)


def _card(id_: str, ask: Ask, kind: EntryKind[SavedArmy] = ARMY) -> ArmyCard:
    if (saved := kind.read(ask.stored, id_)) is None:
        return ArmyCard(id_, None, None, "It is damaged, or from a later gboh. It stays here, and in your backups.")
    try:
        verdict = judged_code(f"/army?{saved.link}", ask.host.setup)
    except GbohError as error:
        return ArmyCard(id_, saved, None, error.message(WORDING))
    return ArmyCard(id_, saved, verdict, move=move_of_stored(id_, verdict, ask), supply=supply_of(verdict, ask))


def _act(ask: Ask, browser: Browser, here: str) -> Answer:
    action, id_ = ask.action
    if action == "backup":
        return Answer(download=File(f"gboh-backup-{browser.day(browser.now)}.json", backup.backup(browser.stored)))
    if action == "restore":
        if ask.file is None:
            raise InputError("Choose a backup file first.")
        return backup.restore(ask.file, ask)
    if ARMY.key + id_ not in browser.stored:
        return keeping.done(browser, Edit({}), here, "That army is no longer here.")
    card = _card(id_, ask)
    if action == "delete":
        return keeping.done(browser, keeping.deletion(ARMY, id_, here), here, f"Deleted {card.title}.")
    if card.saved is None or card.verdict is None or action not in ("copy", "rename"):
        raise InputError("That cannot be done with this army.")
    name = f"{card.title[: LONGEST_NAME - 7]} (copy)" if action == "copy" else ask.params.get("name", "")
    army = replace(card.verdict.army, name=empty_army(card.verdict.army.nation, name).name)
    link = query_of(army, card.verdict.terms.rules, ask)
    if action == "copy":
        copy = things(browser.stored)[ARMY.key + id_].beside(browser.stored)
        writes = {**copy.entries, **ARMY.entry(SavedArmy(link, card.saved.notes, browser.now), copy.id)}
        return keeping.done(browser, Edit(writes), here, f"Copied {card.title}.")
    renamed = replace(card.saved, link=with_names_of(link, card.saved.link))
    return keeping.done(browser, Edit(ARMY.entry(renamed, id_)), here, "Renamed.")
