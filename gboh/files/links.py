"""An army in a page's address. Players pass these on, so the format is kept like a file's."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from gboh.errors import InputError
from gboh.files.army_file import CARRIED_KEYS, Follow, read_army
from gboh.files.army_text import carried, runs
from gboh.files.catalog import Catalog, is_path
from gboh.files.fields import FORMAT, Fields, typed_value
from gboh.in_force.fingerprints import list_fingerprint, rules_fingerprint
from gboh.remedies import Way
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.ruleset import Rules
from gboh.words import as_id, did_you_mean

NAME = "The link"
KEYS = ("v", "nation", "name", "player", "points", "doctrine", *Category, "elite", "list", "rules", *CARRIED_KEYS)


def to_pairs(army: Army, rules: Rules) -> dict[str, str]:
    """Ids have no spaces, so spaces part them, and `2*id` repeats one."""
    pairs = {"v": str(FORMAT), "nation": army.nation.id, "name": army.name, "player": army.player}
    pairs |= {"points": str(army.points or ""), "doctrine": "1" if army.doctrine else ""}
    for category in Category:
        entries = (
            id_ if count == 1 and "*" not in id_ else f"{count}*{id_}" for id_, count in runs(army.ids(category))
        )
        pairs[category.value] = " ".join(entries)
    pairs["elite"] = " ".join(f"{level}*{id_}" for id_, level in army.elite.items())
    pairs |= {"list": list_fingerprint(army.nation), "rules": rules_fingerprint(rules), **carried(army, rules)}
    return {key: value for key, value in pairs.items() if value}


def as_query(pairs: Mapping[str, str]) -> str:
    """With none of the signs that Markdown takes for emphasis."""
    return urlencode(pairs).replace("_", "%5F").replace("~", "%7E")


def from_pairs(pairs: Mapping[str, str], catalog: Catalog, name: str = NAME, follow: Follow | None = None) -> Army:
    """The list is found by its id, or else by `follow` in a file of that name, or else in the link itself.

    Keys that mail and forums add to a link are passed over.
    """
    if (version := pairs.get("v", str(FORMAT))) != str(FORMAT):
        raise InputError(f"{name} is in format '{version[:20]}', and this gboh reads format {FORMAT}.", Way.UPGRADE)
    for key in pairs:
        if key not in KEYS and len(key) > 3 and (near := did_you_mean(key, Category)) and key[0] in "iml":
            raise InputError(f"{name} has an unknown part '{key[:40]}'.", near)
    if "nation" not in pairs:
        raise InputError(f"{name} names no nation.", "Was it cut off?")
    if pairs.get("doctrine", "") not in ("", "0", "1"):
        raise InputError(f"{name} has a 'doctrine' that is neither 0 nor 1.")
    data: dict[str, object] = {key: pairs.get(key, "") for key in ("name", "player")}
    data |= {"points": typed_value(pairs["points"])} if pairs.get("points", "").strip() else {}
    id_ = as_id(pairs["nation"][:200])
    if is_path(id_) or not (follow or pairs.get("own_list")):
        catalog.by_id(id_)  # It says that there is no such nation.
    data |= {"nation": id_ if id_ in catalog.ids else f"{id_}.toml", "doctrine": pairs.get("doctrine") == "1"}
    for category in Category:
        data[category] = [re.sub(r"^([0-9]+)\*", r"\1 ", entry) for entry in pairs.get(category, "").split()]
    data["elite"] = {id_: level for entry in pairs.get("elite", "").split() for level, _, id_ in [entry.partition("*")]}
    saved = {f"{key}_fingerprint": pairs.get(key, "") for key in ("list", "rules")}
    data["saved"] = saved | {key: pairs.get(key, "") for key in CARRIED_KEYS}
    return read_army(Fields(data, name), catalog, follow)
