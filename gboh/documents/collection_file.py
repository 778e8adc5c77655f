"""Reading and writing a collection: what a player has said of boxes, battles and single counters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from gboh.documents import toml_text
from gboh.documents.fields import Fields, parse_toml
from gboh.rules.fields import MOST_MAX
from gboh.words import counted, did_you_mean, listed, slug

FORMAT = 2
KEYS = ("battles", "boxes", "nations", "owned")
BattlesByBox = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Collection:
    """A player's answers, which have no order. `armies/holdings.py` works out which counters they give him."""

    battles: frozenset[str] = frozenset()
    boxes: Mapping[str, bool] = field(default_factory=dict)  # whether he owns each, by its name
    nations: Mapping[str, bool] = field(default_factory=dict)  # the same for lists that are in no box, by their ids
    counts: Mapping[str, int] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.battles or self.boxes or self.nations or self.counts)

    def __hash__(self) -> int:
        return hash(self.battles)

    @property
    def answers(self) -> dict[str, bool]:
        """Each Yes and No. A box's name has capitals and a list's id has none, so they never clash."""
        return {**self.boxes, **self.nations}

    @property
    def summary(self) -> str:
        answers = f"{counted(len(self.answers), 'answer')} on boxes, " * bool(self.answers)
        return (
            f"{answers}{counted(len(self.battles), 'battle')}, and {counted(len(self.counts), 'kind')} counted singly"
        )


NO_COLLECTION = Collection()


def parse_collection(text: str, name: str, known: BattlesByBox) -> Collection:
    return read_collection(parse_toml(text, name, KEYS, FORMAT), known)


def read_collection(file: Fields, known: BattlesByBox) -> Collection:
    boxes, nations = file.table("boxes"), file.table("nations")
    counts = file.table("owned", required=not any(key in file for key in KEYS))
    battles = sorted(chain(*known.values()))
    return Collection(
        frozenset(_spelt(typed, battles, "battle", file, "battles") for typed in file.texts("battles")),
        {_spelt(key, known, "box", boxes, key): boxes.flag(key) for key in boxes.by_id().values()},
        {id_: nations.flag(key) for id_, key in nations.by_id().items()},
        {id_: counts.number(key, 0, MOST_MAX) for id_, key in counts.by_id().items()},
    )


def collection_data(collection: Collection) -> dict[str, Any]:
    tables = {"boxes": collection.boxes, "nations": collection.nations, "owned": collection.counts}
    return {
        "battles": sorted(collection.battles),
        **{key: dict(sorted(table.items())) for key, table in tables.items() if table},
    }


def collection_text(collection: Collection) -> str:
    return toml_text.document({"format": FORMAT, **collection_data(collection)})


def has_answers(text: str) -> bool:
    """Whether a collection that gboh wrote, in any format, says anything."""
    return not set(text.splitlines()[1:]) <= {"battles = []", "", "[owned]"}


def _spelt(typed: str, names: Iterable[str], noun: str, table: Fields, key: str) -> str:
    """The name of a box or a battle as gboh spells it."""
    if name := next((one for one in names if slug(one) == slug(typed).removeprefix("the-")), None):
        return name
    hint = did_you_mean(typed, names) or f"Choose from {listed(names)}."
    raise table.error(key, f"there is no {noun} '{typed[:60]}'.", hint)
