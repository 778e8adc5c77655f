"""The rules, lists and collection that a player keeps in his browser. New armies are built under them.

Rules and lists are stored as the small packs that an army carries, so whatever is stored can be passed on.
"""

import contextlib
from dataclasses import replace
from functools import lru_cache

from gboh.core import shipped
from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.files.collection_file import Collection, parse_collection
from gboh.files.packs import MOST_CARRIED_LETTERS, MOST_LISTS, Pack, carried_pack, read_carried
from gboh.files.stored import AUTHOR, COLLECTION, LIST, RULES, Loss, SavedCollection, SavedPack, Stored, Writes
from gboh.in_force.fingerprints import digest
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules
from gboh.web.exchange import Ask
from gboh.web.keeping import UNREADABLE, Edit

DAMAGED = "Part of your game is damaged or from a later gboh, and is not in force. It stays in your backups."
YOUR_COLLECTION = "Your collection"


def setup(ask: Ask) -> Setup:
    own = ask.host.setup.with_pack(pack_of(ask.stored, ask.host.setup))
    owned, limits = collection(ask.stored)
    return replace(own, collection=owned.counts, collection_name=YOUR_COLLECTION) if limits and owned.counts else own


def pack_of(entries: Stored, host: Setup) -> Pack:
    """All the rules and lists among them, as one."""
    packs = packs_in(entries, host)
    lists = tuple(host.lists.labelled(nation) for pack in packs.values() for nation in pack.lists)
    return Pack(packs[RULES.key].rules if RULES.key in packs else host.rules, lists)


def packs_in(entries: Stored, host: Setup) -> dict[str, Pack]:
    """The rules and lists that can be read, by their keys."""
    packs = {}
    for key, text in game_entries(entries).items():
        if saved := (RULES if key == RULES.key else LIST).parse(text):
            with contextlib.suppress(InputError):
                packs[key] = read_carried(saved.code, host.formula)
    return packs


def game_entries(stored: Stored) -> dict[str, str]:
    """The rules and the lists."""
    return {key: text for key, text in sorted(stored.items()) if key == RULES.key or key.startswith(LIST.key)}


def problems(ask: Ask) -> list[str]:
    return [DAMAGED] if unreadable(ask) else []


def unreadable(ask: Ask) -> set[str]:
    """The keys of the rules, lists and collection that cannot be read."""
    keys = game_entries(ask.stored).keys() - packs_in(ask.stored, ask.host.setup).keys()
    return keys | ({COLLECTION.key} & ask.stored.keys() if not _collection(COLLECTION.read(ask.stored)) else set())


def collection(stored: Stored) -> tuple[Collection, bool]:
    """The stored collection, and whether the builder is limited to it."""
    return _collection(COLLECTION.read(stored)) or (Collection((), {}, {}), True)


@lru_cache(maxsize=4)
def _collection(saved: SavedCollection | None) -> tuple[Collection, bool] | None:
    with contextlib.suppress(InputError):
        return (parse_collection(saved.text, YOUR_COLLECTION, shipped.battles), saved.limits) if saved else None
    return None


def author(stored: Stored) -> str:
    saved = AUTHOR.read(stored)
    return saved.name if saved else ""


def list_key(id_: str) -> str:
    return LIST.key + digest(id_)


def rules_entry(rules: Rules, host: Setup) -> dict[str, str]:
    return {} if rules == host.rules else {RULES.key: RULES.text(_carried(Pack(rules), "The rules are"))}


def list_entry(nation: Nation, stored: Stored) -> dict[str, str]:
    if sum(key.startswith(LIST.key) for key in {*stored, list_key(nation.id)}) > MOST_LISTS:
        raise InputError(f"The app keeps {MOST_LISTS} lists of your own at most.", "Remove one first.")
    return {list_key(nation.id): LIST.text(_carried(Pack(lists=(nation,)), f"{nation.name} is"))}


def entries_of(pack: Pack, host: Setup) -> dict[str, str]:
    entries = rules_entry(pack.rules, host)
    for nation in pack.lists:
        entries |= list_entry(nation, entries)
    return entries


def replacing(entries: Stored, ask: Ask, page: str, how: str, is_part: bool = False) -> Edit:
    """The change that makes these his rules and lists. Whatever of his own they replace stays in the bin.

    With `is_part` the bin gets only what differs, so that bringing it back leaves the rest of his game alone.
    """
    current = game_entries(ask.stored)
    formats = [rules_entry(one.rules, ask.host.setup).get(RULES.key) for one in shipped.formats().values()]
    writes: Writes = {**dict.fromkeys(current), **entries}
    writes = {key: text for key, text in writes.items() if not is_part or text != current.get(key)}
    loses = any(text not in (entries.get(key), *formats) for key, text in current.items())
    return Edit(writes, page, Loss(how, stays=True, is_part=is_part) if loses else None)


def loss_in(writes: Writes, ask: Ask, how: str = "") -> Loss | None:
    """What the bin should keep of the entries that a form rewrites: any that cannot be read, and with `how` any."""
    if writes.keys() & unreadable(ask):
        return UNREADABLE
    is_stored = writes.keys() & (ask.stored.keys() - {AUTHOR.key})
    return Loss(how, is_part=True) if how and is_stored else None


def _carried(pack: Pack, subject: str) -> SavedPack:
    if not (code := carried_pack(pack)):
        problem = f"{subject} too large for the app: an army can carry {MOST_CARRIED_LETTERS:,} letters of code for it."
        raise InputError(problem, "Shorten it, or use it on the command line.")
    return SavedPack(code)
