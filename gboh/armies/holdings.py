"""Which counters a player owns, and which boxes they come in. That follows from the collection and today's lists.

1. A count that the player has typed holds, whatever else the collection says.
2. Otherwise the fullest of the owned boxes and battles gives the count, since they reuse the same cardboard.
3. A box without an answer may have more, and those count as owned. But once the collection names a battle, it lacks
   what only other battles have.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from gboh.armies import shipped
from gboh.documents.collection_file import Collection
from gboh.rules.battles import Battle, home_of, owned_with
from gboh.rules.counters import TYPES, Counter, Piece, entry_for
from gboh.rules.nation import Nation

NO_BOX, LEADERS = "No box that we know", "leaders"
ESTIMATE = " (model-estimated)"
LIKELY = "A box marked model-estimated is where an AI model expects the counters to be, since no source says."
Copies = dict[str, int]  # of a counter, in each box that has it. A list that is in no box is a box, by its id.


class BoxedPiece(NamedTuple):
    """A counter or leader, with the list and the battle that tell which box it comes in."""

    piece: Piece
    nation: Nation
    battle: Battle | None

    @property
    def kind(self) -> str:
        return TYPES[self.piece.type].name if isinstance(self.piece, Counter) else LEADERS

    @property
    def box(self) -> str:
        if self.battle:
            return shipped.box_of(self.battle.name)
        is_ours = self.nation.shipped or self.nation.corrects
        return shipped.likely_boxes().get(self.nation.id, NO_BOX) if is_ours else NO_BOX

    @property
    def home(self) -> str:
        """Name what a player answers Yes or No for: the counter's box, or else its list's id.

        A copy of our row names the same source, but is other cardboard once it has an id of its own.
        """
        is_in_battle = self.battle and entry_for(self.piece, self.battle.pieces)
        is_ours = self.nation.shipped or self.nation.corrects or is_in_battle
        return self.box if is_ours and self.box != NO_BOX else self.nation.id


class Box(NamedTuple):
    """A boxed game, with some of the counters and leaders in it."""

    name: str
    counters: list[BoxedPiece]  # by type, and the leaders last

    @property
    def is_known(self) -> bool:
        """Tell whether this is a published box, and not some counters of a player's own list."""
        return all(boxed.box != NO_BOX for boxed in self.counters)

    @property
    def is_estimate(self) -> bool:
        return self.is_known and not all(boxed.battle and boxed.battle.box for boxed in self.counters)

    @property
    def label(self) -> str:
        return self.name + ESTIMATE * self.is_estimate


class Holding(NamedTuple):
    """How many a player has of one counter or leader."""

    least: int
    most: int
    open_box: str = ""  # the box to ask about, if its answer decides how many an army of this list can have


@lru_cache(maxsize=128)
def holdings(nation: Nation, collection: Collection, lists: tuple[Nation, ...]) -> Mapping[str, Holding]:
    """Work out how many the player has of each combat counter in a list, and of each counted leader.

    `lists` are today's lists, which may be newer than `nation`.
    """
    answers, by_battles, found = collection.answers, owned_with(collection.battles, shipped.battles()), {}
    todays, in_boxes = next((today for today in lists if today.id == nation.id), nation), _in_boxes(lists)
    for boxed in _boxed_pieces(nation):
        piece, copies = boxed.piece, _copies(boxed, todays, in_boxes, answers)
        ticked = entry_for(piece, by_battles)  # None if no battle is ticked, or none has this counter
        if (count := entry_for(piece, collection.counts)) is not None:
            found[piece.id] = Holding(count, count)
        elif isinstance(piece, Counter):
            least = max([ticked or 0, *(number for box, number in copies.items() if answers.get(box))])
            maybe = {box: n for box, n in copies.items() if ticked is None and box not in answers and n > least}
            open_box = boxed.home if boxed.home in maybe else next(iter(maybe), "")
            found[piece.id] = Holding(least, max([least, *maybe.values()]), open_box if least < piece.max else "")
    return found


def battles_of(collection: Collection) -> list[str]:
    """List the battles that the player has named, and the battles in the player's boxes."""
    in_boxes = (shipped.boxes()[box] for box, is_owned in collection.boxes.items() if is_owned)
    return sorted(collection.battles.union(*in_boxes))


def boxes(pieces: Iterable[tuple[Piece, Nation]], battles_owned: Sequence[str] = ()) -> list[Box]:
    """Sort counters and leaders into their boxes, the fullest first. A box has a counter of several lists once."""
    found: dict[str, dict[str, BoxedPiece]] = {}
    for boxed in by_type(pieces, battles_owned):
        found.setdefault(boxed.box, {}).setdefault(boxed.piece.id, boxed)
    in_order = sorted(found, key=lambda name: (name == NO_BOX, -len(found[name])))
    return [Box(name, list(found[name].values())) for name in in_order]


def by_type(pieces: Iterable[tuple[Piece, Nation]], battles_owned: Sequence[str] = ()) -> list[BoxedPiece]:
    """Find where each counter and leader is kept, and sort them by type, with the leaders last."""
    kinds = [*(type_.name for type_ in TYPES.values()), LEADERS]
    boxed = (BoxedPiece(piece, nation, home_of(piece, shipped.battles(), battles_owned)) for piece, nation in pieces)
    return sorted(boxed, key=lambda entry: kinds.index(entry.kind))


def _copies(boxed: BoxedPiece, todays: Nation, in_boxes: Mapping[str, Copies], answers: Mapping[str, bool]) -> Copies:
    """Count a counter's copies in each box that has it.

    An army may carry an older list, whose Max counts only if today's list lacks the row.
    """
    piece = boxed.piece
    homes = [boxed.home, *answers.keys() & {boxed.nation.id}]  # Yes to a list covers the rows that it shares with ours.
    return dict.fromkeys(homes, todays.pieces.get(piece.id, piece).max) | (entry_for(piece, in_boxes) or {})


@lru_cache(maxsize=4)
def _in_boxes(lists: tuple[Nation, ...]) -> Mapping[str, Copies]:
    """Count every counter's copies in each box.

    A box has the largest Max of the rows that belong to it, and of other counters as many as its battles use.
    """
    by_rows, by_battles = defaultdict[str, Copies](dict), defaultdict[str, Copies](dict)
    for boxed in (boxed for nation in lists if nation.shipped or nation.corrects for boxed in _boxed_pieces(nation)):
        copies = by_rows[boxed.piece.id]
        copies[boxed.home] = max(copies.get(boxed.home, 0), boxed.piece.max)
    for box, battles in shipped.boxes().items():
        for id_, number in owned_with(battles, shipped.battles()).items():
            by_battles[id_][box] = number
    return {id_: by_battles[id_] | by_rows[id_] for id_ in by_battles | by_rows}


@lru_cache(maxsize=64)
def _boxed_pieces(nation: Nation) -> list[BoxedPiece]:
    return by_type((piece, nation) for piece in nation.pieces.values())
