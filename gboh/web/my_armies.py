"""My armies: the page that lists, searches, copies, renames and deletes the armies that a browser has stored."""

import re
from collections import Counter as Tally
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from gboh.armies.building import empty_army
from gboh.armies.opening import as_built
from gboh.armies.setup import Setup
from gboh.documents.catalog import Catalog
from gboh.documents.stored import ARMY, UNSAVED, EntryKind, SavedArmy, groups_of
from gboh.engine.check import Verdict
from gboh.errors import GbohError, InputError
from gboh.rules.counters import TROOPS, Piece
from gboh.rules.fields import LONGEST_NAME
from gboh.web.army_links import judged_code, query_of
from gboh.web.builder.moving import Move, move_of_stored
from gboh.web.exchange import WORDING, Answer, Ask, Browser, File
from gboh.web.owning import Supply, supply_of
from gboh.web.store import backup, edits
from gboh.web.store.army_choice import latest_first
from gboh.web.store.autosave import with_names_of
from gboh.web.store.edits import StorageEdit
from gboh.words import slug

TITLE, PATH = "My armies", "/armies"
FEW = 5  # So many are seen at a glance, and need no search.
FIRST, MORE = 12, 24  # Judging an army takes time, so a page has these cards at first, and these for each Show more.
LATEST = "changed"
ORDERS = {LATEST: "Last changed", "name": "By name", "nation": "By nation", "player": "By player"}
# Letters whose stroke or second half Unicode does not count as an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"})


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


class Label(NamedTuple):
    """What an army is searched and sorted by."""

    name: str = ""
    nation: str = ""
    player: str = ""
    commander: str = ""


class ArmyCard(NamedTuple):
    id: str
    saved: SavedArmy | None
    verdict: Verdict | None
    problem: str = ""  # why it cannot be opened here
    move: Move | None = None  # to the player's own setup
    supply: Supply | None = None

    @property
    def title(self) -> str:
        army = self.verdict and self.verdict.army
        return army.name or army.nation.name if army else "An army that cannot be opened"

    @property
    def counters(self) -> list[Piece]:
        """The Infantry counter and the Mounted counter that the army has spent most on."""
        if self.verdict is None:
            return []
        army, pieces = self.verdict.army, self.verdict.terms.pieces
        counts = (Tally(army.known(category)) for category in TROOPS)
        return [pieces[max(one, key=lambda id_: one[id_] * pieces[id_].cost)] for one in counts if one]


def armies(ask: Ask) -> Answer:
    browser, view = ask.browser, Listing.of(ask)
    is_typing = ask.action[0] == "set"
    if ask.action[0] and not is_typing:
        return _act(ask, browser, view.address)
    ids, total = _found(view, ask), len(ARMY.ids(browser.stored))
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
        in_bin=len(edits.in_bin(browser.stored)),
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
        return edits.store_and_go(browser, StorageEdit({}), here, "That army is no longer here.")
    card = _card(id_, ask)
    if action == "delete":
        return edits.store_and_go(browser, edits.deletion(ARMY, id_, here), here, f"Deleted {card.title}.")
    if card.saved is None or card.verdict is None or action not in ("copy", "rename"):
        raise InputError("That cannot be done with this army.")
    name = f"{card.title[: LONGEST_NAME - 7]} (copy)" if action == "copy" else ask.params.get("name", "")
    army = replace(card.verdict.army, name=empty_army(card.verdict.army.nation, name).name)
    link = query_of(army, card.verdict.terms.rules, ask)
    if action == "copy":
        copy = groups_of(browser.stored)[ARMY.key + id_].under_a_free_id(browser.stored)
        writes = {**copy.entries, **ARMY.entry(SavedArmy(link, card.saved.notes, browser.now), copy.id)}
        return edits.store_and_go(browser, StorageEdit(writes), here, f"Copied {card.title}.")
    renamed = replace(card.saved, link=with_names_of(link, card.saved.link))
    return edits.store_and_go(browser, StorageEdit(ARMY.entry(renamed, id_)), here, "Renamed.")


def _found(view: Listing, ask: Ask) -> list[str]:
    """List the ids of the armies that have each word of the search, in the view's order and else the latest first."""
    saved = {id_: army or SavedArmy("") for id_, army in latest_first(ask.stored).items()}
    ids = list(saved)

    def label(id_: str) -> Label:
        return _label(saved[id_].link, ask.host.setup.lists)

    if wanted := {part for word in view.find.split() for part in (_without_accents(word) or word).split("-")}:
        ids = [id_ for id_ in ids if _has_all(wanted, " ".join([*label(id_), saved[id_].notes]))]
    if view.sort != LATEST:
        ids.sort(key=lambda id_: _sort_key(getattr(label(id_), view.sort)))
    return ids


@lru_cache(maxsize=4000)
def _label(link: str, lists: Catalog) -> Label:
    pairs = {key: value for key, value in parse_qsl(link) if key not in TROOPS}
    try:
        army = as_built(pairs, Setup(lists)).army
    except GbohError:
        return Label(pairs.get("name", ""), pairs.get("nation", ""), pairs.get("player", ""))
    return Label(army.name or army.nation.name, army.nation.name, army.player, army.commander)


def _without_accents(text: str) -> str:
    return slug(text).translate(_PLAIN)


def _has_all(wanted: set[str], text: str) -> bool:
    """Whether each wanted word begins a word of the text. Chinese or an emoji may stand anywhere in it."""
    plain = f"-{_without_accents(text)}"
    return all(f"-{word}" in plain if word.isascii() and word.isalnum() else word in plain + text for word in wanted)


def _sort_key(text: str) -> tuple[bool, str]:
    """Sort alphabetically, with 'Army 2' before 'Army 10', and an empty text last."""
    return not text, re.sub("[0-9]+", lambda number: number[0].zfill(12), _without_accents(text))
