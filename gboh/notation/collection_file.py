"""Reading and writing a collection: the battles that a player owns, and how many he has of single counters."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gboh.notation import toml_text
from gboh.notation.fields import FORMAT, Fields, parse_toml
from gboh.notation.rows import MOST_MAX
from gboh.rules.battles import Battles, owned_with
from gboh.words import did_you_mean, listed, slug

KEYS = ("battles", "owned")


class Collection(NamedTuple):
    battles: tuple[str, ...]
    owned: Mapping[str, int]  # as he gives them
    counts: Mapping[str, int]  # with those of his battles; a counter that is not here is owned up to its Max


NO_COLLECTION = Collection((), {}, {})


def parse_collection(text: str, name: str, all_battles: Callable[[], Battles]) -> Collection:
    return read_collection(parse_toml(text, name, KEYS), all_battles)


def read_collection(file: Fields, all_battles: Callable[[], Battles]) -> Collection:
    table = file.table("owned", required="battles" not in file)
    owned = {id_: table.number(key, 0, MOST_MAX) for id_, key in table.by_id().items()}
    battles = all_battles() if file.texts("battles") else {}
    known = {slug(name): name for name in battles}
    names = []
    for typed in file.texts("battles"):
        if (name := known.get(slug(typed).removeprefix("the-"))) is None:
            hint = did_you_mean(typed, battles) or f"The battles are {listed(battles)}."
            raise file.error("battles", f"there is no battle '{typed}'.", hint)
        names.append(name)
    return Collection(tuple(dict.fromkeys(names)), owned, owned_with(names, battles) | owned)


def collection_text(collection: Collection) -> str:
    return toml_text.document({"format": FORMAT, "battles": collection.battles, "owned": collection.owned})
