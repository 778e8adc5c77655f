"""From the names that players type to the ids of counters and leaders."""

from collections.abc import Iterable, Sequence

from gboh.errors import InputError, Way
from gboh.rules.army import MOST_COUNTERS
from gboh.rules.counters import TYPES
from gboh.rules.nation import Nation
from gboh.words import matches, pick, slug, split_count


def names_of(nation: Nation, ids: Iterable[str] | None = None) -> dict[str, Sequence[str]]:
    """Map each id to its name and aliases."""
    pieces = nation.pieces
    return {id_: (pieces[id_].name, *pieces[id_].aliases) for id_ in (pieces if ids is None else ids)}


def find_counter(typed: str, nation: Nation, among: Iterable[str] = ()) -> str:
    """Find the id that a typed name means. If it fits several, a single match in `among` settles it."""
    likely = set(matches(typed, names_of(nation))) & set(among)
    if len(likely) == 1:
        return likely.pop()
    return pick(typed, names_of(nation), "counter or leader", Way.SEE_COUNTERS.using(nation=nation.id))


def find_all(typed: str, nation: Nation) -> list[str]:
    """Find all counters of a typed type or group, or else all leaders of that role, or all that the name fits."""

    def is_named(*names: str) -> bool:
        return slug(typed).removesuffix("s") in (slug(name).removesuffix("s") for name in names)

    counters = nation.infantry.counters + nation.mounted.counters
    return (
        [counter.id for counter in counters if is_named(counter.type, counter.group, TYPES[counter.type].name)]
        or [leader.id for leader in nation.leaders.counters if is_named(leader.role, leader.role.label)]
        or matches(typed, names_of(nation))
        or [find_counter(typed, nation)]
    )


def counted_names(words: Sequence[str]) -> list[tuple[int, str]]:
    """Split words into counts and names. `2 companion` means the same with or without quotes."""
    entries: list[str] = []
    for word in words:
        if entries and entries[-1].rstrip("xX×").isdigit():
            entries[-1] += f" {word}"
        else:
            entries.append(word)
    if len(entries) > 1 and entries[-1].isdecimal():
        raise InputError(f"A count goes before its name, as in: {entries[-1]} {entries[-2]}")
    pairs = [split_count(entry) for entry in entries]
    for count, name in pairs:
        if not 0 < count <= MOST_COUNTERS:
            raise InputError(f"'{count} {name}': a count runs from 1 to {MOST_COUNTERS:,}.")
    return pairs
