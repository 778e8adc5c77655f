"""The rules, lists and collection that a player keeps in the browser. New armies are built under them.

Rules and lists are stored as the small packs that an army carries, so whatever is stored can be passed on.
"""

import contextlib
from dataclasses import replace
from functools import lru_cache

from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.documents.collection_file import NO_COLLECTION, Collection, parse_collection
from gboh.documents.packs import MOST_CARRIED_LETTERS, MOST_LISTS, Pack, carried_pack, read_carried
from gboh.documents.stored import AUTHOR, COLLECTION, LIST, RULES, SavedCollection, SavedPack, Stored
from gboh.errors import InputError
from gboh.in_force.fingerprints import digest
from gboh.rules.nation import Nation
from gboh.rules.ruleset import Rules

DAMAGED = "Something that you set under Club is damaged or from a later gboh, and is ignored. Your backups keep it."
YOUR_COLLECTION = "Your collection"


def setup_in(stored: Stored, host: Setup) -> Setup:
    """The host's setup, with the player's own rules, lists and collection over it."""
    own = host.with_pack(pack_of(stored, host))
    if own.rules.nations and set(own.rules.nations).isdisjoint(own.lists.ids):  # No nation would be left to play.
        own = replace(own, rules=replace(own.rules, nations=()))
    owned, limits = collection(stored)
    return replace(own, collection=owned, collection_name=YOUR_COLLECTION) if limits and owned else own


def pack_of(entries: Stored, host: Setup) -> Pack:
    """All the rules and lists among these entries, as one pack."""
    packs = packs_in(entries, host)
    lists = tuple(host.lists.labelled(nation) for pack in packs.values() for nation in pack.lists)
    return Pack(packs[RULES.key].rules if RULES.key in packs else host.rules, lists)


def packs_in(entries: Stored, host: Setup) -> dict[str, Pack]:
    """The rules and lists that can be read, by their keys."""
    packs = {}
    for key, text in setup_entries(entries).items():
        if saved := (RULES if key == RULES.key else LIST).parse(text):
            with contextlib.suppress(InputError):
                packs[key] = read_carried(saved.code, host.formula)
    return packs


def setup_entries(stored: Stored) -> dict[str, str]:
    """The stored entries that hold the player's rules and lists."""
    return dict(sorted(entry for entry in stored.items() if entry[0] == RULES.key or entry[0].startswith(LIST.key)))


def problems(stored: Stored, host: Setup) -> list[str]:
    """A warning if any part of the player's setup cannot be read."""
    return [DAMAGED] if unreadable(stored, host) else []


def unreadable(stored: Stored, host: Setup) -> set[str]:
    """The keys of the rules, lists and collection that cannot be read."""
    keys = setup_entries(stored).keys() - packs_in(stored, host).keys()
    return keys | ({COLLECTION.key} & stored.keys() if not _collection(COLLECTION.read(stored)) else set())


def collection(stored: Stored) -> tuple[Collection, bool]:
    """The stored collection, and whether the builder is limited to it."""
    return _collection(COLLECTION.read(stored)) or (NO_COLLECTION, True)


@lru_cache(maxsize=4)
def _collection(saved: SavedCollection | None) -> tuple[Collection, bool] | None:
    with contextlib.suppress(InputError):
        return (parse_collection(saved.text, YOUR_COLLECTION, shipped.boxes()), saved.limits) if saved else None
    return None


def author(stored: Stored) -> str:
    """The name with which the player signs changed lists, or ''."""
    saved = AUTHOR.read(stored)
    return saved.name if saved else ""


def list_key(id_: str) -> str:
    return LIST.key + digest(id_)


def check_fits(pack: Pack, stored: Stored) -> None:
    """Refuse rules or lists that an army could not carry, or that have no room beside the stored lists."""
    keys = {key for key in stored if key.startswith(LIST.key)} | {list_key(nation.id) for nation in pack.lists}
    if pack.lists and len(keys) > MOST_LISTS:
        raise InputError(f"The app keeps {MOST_LISTS} lists of your own at most.", "Remove one first.")
    parts = [("The rules are", Pack(pack.rules)), *((f"{one.name} is", Pack(lists=(one,))) for one in pack.lists)]
    for subject, part in parts:
        if not carried_pack(part):
            limit = f"an army can carry {MOST_CARRIED_LETTERS:,} letters of code for it"
            raise InputError(f"{subject} too large for the app: {limit}.", "Shorten it, or use it on the command line.")


def rules_entry(rules: Rules, host: Setup) -> dict[str, str]:
    """The entry that stores these rules, or none if they are the host's."""
    return {} if rules == host.rules else {RULES.key: RULES.text(_saved(Pack(rules), {}))}


def list_entry(nation: Nation, stored: Stored) -> dict[str, str]:
    return {list_key(nation.id): LIST.text(_saved(Pack(lists=(nation,)), stored))}


def entries_of(pack: Pack, host: Setup) -> dict[str, str]:
    """The entries that store a pack's rules and each of its lists."""
    entries = rules_entry(pack.rules, host)
    for nation in pack.lists:
        entries |= list_entry(nation, entries)
    return entries


def _saved(pack: Pack, stored: Stored) -> SavedPack:
    check_fits(pack, stored)
    return SavedPack(carried_pack(pack))
