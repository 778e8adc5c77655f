"""The ids of a player's own lists and counters.

An id says which cardboard a row is: armies, collections and house rules all go by it. So a new one is never counted up
or made from a name alone. It ends in random digits, which no removal, Undo, other tab or other player will give again.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from gboh.documents.stored import new_id
from gboh.rules.counters import Category, Counter, Piece, ratings
from gboh.rules.nation import Cap, Nation
from gboh.words import slug

DIGITS, LONGEST_STEM = 8, 40
_ENDING = re.compile(f"-[0-9a-f]{{{DIGITS}}}$")


def fresh_id(name: str, ending: str = "") -> str:
    """An id that nothing has had, such as `seleucids-3fa9c2d1`."""
    return f"{slug(name)[:LONGEST_STEM].strip('-') or 'own'}-{ending or new_id()[:DIGITS]}"


def is_made(id_: str) -> bool:
    """Whether an id is one that `fresh_id` gave."""
    return bool(_ENDING.search(id_))


def name_in(id_: str) -> str:
    """The name that a list or a row began with, as far as its id tells."""
    return _ENDING.sub("", id_).replace("-", " ").title()


def name_of_list(id_: str, lists: Iterable[Nation]) -> str:
    """What a player calls the list of an id, even if it is not at hand."""
    return next((one.own_name for one in lists if one.id == id_), name_in(id_))


def with_fresh_ids(nation: Nation, ids: Iterable[str]) -> Nation:
    """Give these rows new ids, so that they count as other cardboard. One ending for all keeps a link short."""
    ending, wanted = new_id()[:DIGITS], set(ids)
    owners: dict[str, str] = {}
    for id_ in (id_ for id_ in nation.pieces if id_ in wanted):
        name = nation.name_of(id_)
        owners[fresh_id(name) if fresh_id(name, ending) in owners else fresh_id(name, ending)] = id_
    return _renamed(nation, {old: new for new, old in owners.items()})


def with_ids_of(nation: Nation, old: Nation) -> Nation:
    """Give a new row the id of a row that the old list would lose, if the two have the same name and type."""
    claimed = {id_ for piece in nation.pieces.values() for id_ in (piece.id, *piece.aliases)}
    gone = [piece for id_, piece in old.pieces.items() if id_ not in claimed]
    new = [piece for id_, piece in nation.pieces.items() if id_ not in old.pieces]
    alike = [(one, was) for one in new for was in gone if _kind(one) == _kind(was) and slug(one.name) in _names(was)]
    ids: dict[str, str] = {}
    for one, was in sorted(alike, key=lambda pair: _distance(*pair)):  # Of namesakes, the likest pair off first.
        if one.id not in ids and was.id not in ids.values():
            ids[one.id] = was.id
    return _renamed(nation, ids)


def _distance(one: Piece, other: Piece) -> tuple[int, int]:
    theirs = ratings(other)
    return sum(value != theirs.get(key) for key, value in ratings(one).items()), abs(one.cost - other.cost)


def _kind(piece: Piece) -> tuple[bool, str]:
    return (True, piece.type) if isinstance(piece, Counter) else (False, piece.role)


def _names(piece: Piece) -> tuple[str, str]:
    return piece.id, slug(piece.name)


def _renamed(nation: Nation, ids: Mapping[str, str]) -> Nation:
    def each(named: Iterable[str]) -> tuple[str, ...]:
        return tuple(ids.get(id_, id_) for id_ in named)

    def row(piece: Piece) -> Piece:
        if not isinstance(piece, Counter):
            piece = replace(piece, person=ids.get(piece.person, piece.person), serves=each(piece.serves))
        return replace(piece, id=ids[piece.id], aliases=()) if piece.id in ids else piece

    def section(old: Any) -> Any:
        caps = tuple(Cap(each(cap.counters), cap.max) for cap in old.caps)
        return replace(old, counters=tuple(map(row, old.counters)), caps=caps)

    sections = {category.value: section(nation.section(category)) for category in Category}
    return replace(nation, look=replace(nation.look, counters=each(nation.look.counters)), **sections)
