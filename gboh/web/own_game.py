"""The rules, lists and collection that a player keeps in his browser. New armies are built under them.

Rules and lists are stored as the small packs that an army carries, so whatever is stored can be passed on.
"""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from gboh import shipped
from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.files.collection_file import Collection, parse_collection
from gboh.files.packs import MOST_CARRIED_LETTERS, MOST_LISTS, Pack, carried_pack, read_carried
from gboh.in_force.fingerprints import digest
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.web import storage
from gboh.web.exchange import Ask, Browser
from gboh.web.storage import COLLECTION, EARLIER, LIST, RULES, EarlierGame, SavedPack, Writes
from gboh.words import listed

UNREADABLE = "Part of your game is damaged or from a later gboh, and is not in force. It stays in your backups."
YOUR_COLLECTION = "Your collection"


def setup(ask: Ask) -> Setup:
    own = ask.host.setup.with_pack(pack_of(ask.stored, ask.host.setup))
    owned, limits = collection(ask.stored)
    return replace(own, collection=owned.counts, collection_name=YOUR_COLLECTION) if limits and owned.counts else own


def pack_of(entries: Mapping[str, str], host: Setup) -> Pack:
    """All the rules and lists among them, as one."""
    packs = packs_in(entries, host)
    lists = tuple(host.lists.labelled(nation) for pack in packs.values() for nation in pack.lists)
    return Pack(packs[RULES].rules if RULES in packs else host.rules, lists)


def packs_in(entries: Mapping[str, str], host: Setup) -> dict[str, Pack]:
    """Those that can be read."""
    packs = {}
    for key, text in storage.game_entries(entries).items():
        with contextlib.suppress(InputError):
            packs[key] = read_carried(str(storage.parsed(text).get("code")), host.formula)
    return packs


def problems(ask: Ask) -> list[str]:
    is_whole = packs_in(ask.stored, ask.host.setup).keys() == storage.game_entries(ask.stored).keys()
    return [] if is_whole and (COLLECTION not in ask.stored or _collection(ask.stored[COLLECTION])) else [UNREADABLE]


def collection(stored: Mapping[str, str]) -> tuple[Collection, bool]:
    """With whether it limits what he builds."""
    return _collection(stored.get(COLLECTION, "")) or (Collection((), {}, {}), True)


@lru_cache(maxsize=4)
def _collection(entry: str) -> tuple[Collection, bool] | None:
    match storage.parsed(entry):
        case {"text": str(text), "limits": bool(limits)}:
            with contextlib.suppress(InputError):
                return parse_collection(text, YOUR_COLLECTION, shipped.battles), limits
    return None


def list_key(id_: str) -> str:
    return LIST + digest(id_)


def rules_entry(rules: Rules, host: Setup) -> dict[str, str]:
    return {} if rules == host.rules else {RULES: _entry(Pack(rules), "The rules are")}


def list_entry(nation: Nation, stored: Mapping[str, str]) -> dict[str, str]:
    if sum(key.startswith(LIST) for key in {*stored, list_key(nation.id)}) > MOST_LISTS:
        raise InputError(f"The app keeps {MOST_LISTS} lists of your own at most.", "Remove one first.")
    return {list_key(nation.id): _entry(Pack(lists=(nation,)), f"{nation.name} is")}


def entries_of(pack: Pack, host: Setup) -> dict[str, str]:
    entries = rules_entry(pack.rules, host)
    for nation in pack.lists:
        entries |= list_entry(nation, entries)
    return entries


def replacing(entries: Mapping[str, str], ask: Ask, browser: Browser) -> Writes:
    """The writes that make these his rules and lists. What he would lose by that is set aside."""
    current = storage.game_entries(browser.stored)
    formats = [rules_entry(one.rules, ask.host.setup).get(RULES) for one in shipped.formats().values()]
    writes: Writes = {**dict.fromkeys(current), **entries}
    if any(text not in (entries.get(key), *formats) for key, text in current.items()):
        writes |= set_aside(current, ask, browser)
    return writes


def sparing(writes: Writes, ask: Ask, browser: Browser) -> Writes:
    """The same writes, having set aside an entry that they would replace and that cannot be read."""
    current = storage.game_entries(browser.stored)
    unreadable = current.keys() - packs_in(current, ask.host.setup).keys()
    return writes | set_aside(current, ask, browser) if unreadable & writes.keys() else writes


def set_aside(entries: dict[str, str], ask: Ask, browser: Browser) -> Writes:
    packs = packs_in(entries, ask.host.setup)
    rules = [packs[RULES].rules.name or "House rules"] if RULES in packs else []
    title = listed([*rules, *(nation.name for pack in packs.values() for nation in pack.lists)] or ["Unreadable"])
    return {EARLIER + digest(entries): storage.entry(EarlierGame(title, entries, browser.now))}


def earlier_games(stored: Mapping[str, str]) -> list[tuple[str, EarlierGame]]:
    """By id, the latest first."""
    games = ((key, storage.read_earlier(text)) for key, text in stored.items() if key.startswith(EARLIER))
    found = [(key.removeprefix(EARLIER), game) for key, game in games if game]
    return sorted(found, key=lambda pair: -pair[1].changed)


def _entry(pack: Pack, subject: str) -> str:
    if not (code := carried_pack(pack)):
        problem = f"{subject} too large for the app: an army can carry {MOST_CARRIED_LETTERS:,} letters of code for it."
        raise InputError(problem, "Shorten it, or use it on the command line.")
    return storage.entry(SavedPack(code))
