"""Starting an event, which freezes its rules and its lists."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from gboh.core.setup import Setup
from gboh.engine.build import why_no_army
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.event.event_file import LARGEST_SEED
from gboh.event.model import Event, a_name
from gboh.event.records import LISTS, RULES
from gboh.notation.nation_file import data_text, frozen_data
from gboh.notation.packs import RENAME_LIST, id_problem
from gboh.remedies import Note
from gboh.rules.nation import Nation

NO_CHANGES = "# The rules of 1996, unchanged.\nformat = 1\n"


class Started(NamedTuple):
    event: Event
    files: dict[str, str]  # texts to keep, by their names within the event
    nations: list[Nation]
    warnings: list[Note]


def a_seed(given: int | None) -> int:
    return random.randrange(1_000_000) if given is None else given % LARGEST_SEED


def start(
    event: Event,
    nations: Sequence[Nation],
    setup: Setup,
    rules_text: str = NO_CHANGES,
    why_no_file: Callable[[str], str] = id_problem,
) -> Started:
    """Freeze the rules and the lists. A nation that cannot play is left out, so that nobody is dealt it.

    So is one whose id cannot name its file, as `why_no_file` tells for the place where the event is kept.
    """
    by_id = {nation.id: nation for nation in nations}
    allowed = [nation for nation in by_id.values() if setup.rules.allows(nation)]
    if not allowed:
        raise InputError("These rules allow no nation that there is a list for.")
    errors: dict[str, GbohError] = {
        nation.id: error for nation in allowed if (error := why_no_army(nation, setup.rules))
    }
    errors |= {one.id: InputError(why, RENAME_LIST, one.name) for one in allowed if (why := why_no_file(one.id))}
    playable = [nation for nation in allowed if nation.id not in errors]
    if not playable:
        first = next(iter(errors.values()))
        raise ImpossibleError(f"No nation can field an army under these rules. {first.cause}", first.remedy)
    warnings = [
        Note(f"{nation.name} is left out of the event, since its rules name other nations.")
        for nation in by_id.values()
        if not setup.rules.allows(nation)
    ]
    warnings += [
        Note(f"{id_ if why_no_file(id_) else by_id[id_].name} is left out of the event. {error.cause}", error.remedy)
        for id_, error in errors.items()
    ]
    files = {RULES: rules_text} | {f"{LISTS}/{nation.id}.toml": data_text(frozen_data(nation)) for nation in playable}
    shipped = [nation.id for nation in playable if nation.shipped]
    return Started(replace(event, name=a_name(event.name), shipped=shipped), files, playable, warnings)
