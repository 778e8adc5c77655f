"""A starting army, in the game at hand."""

from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import replace

from gboh.core.setup import Setup
from gboh.core.shipped import StartingArmy
from gboh.engine.check import check
from gboh.engine.repair import repair
from gboh.errors import InputError
from gboh.in_force.terms import Terms
from gboh.remedies import Note
from gboh.rules.army import Army
from gboh.rules.counters import TROOPS, Category
from gboh.search.clock import Clock
from gboh.words import listed, pick

ADAPTED = "This starting army is adapted, since it does not fit this game or your collection as it stands."


def start_from(
    army: Army, typed: str, choice: Mapping[str, StartingArmy], setup: Setup, clock: Clock
) -> tuple[Army, list[Note]]:
    """The starting army of that name, or the nearest legal one, with this army's size, Doctrine and names."""
    if not choice:
        raise InputError(f"{army.nation.name} has no starting armies.")
    names = {id_: [one.army.name] for id_, one in choice.items()}
    model = choice[pick(typed, names, "starting army", f"{army.nation.name} has {listed(choice)}.")].army
    terms, usual, owned = setup.terms(army), Terms(army.nation), setup.owned(army.nation)
    is_his_name = army.name and [army.name] not in names.values()
    army = replace(army, name=army.name if is_his_name else model.name, elite={}, saved=None)
    for category in Category:
        share = (terms.limits[category], usual.limits[category] or 1) if category in TROOPS else (1, 1)
        counts = _scaled(Tally(model.known(category)), *share)
        army = army.with_ids(category, (id_ for id_, n in counts.items() for _ in range(min(n, owned.get(id_, n)))))
    verdict = check(army, setup.rules, clock)
    if not verdict.legal:
        verdict = check(repair(army, verdict, owned, clock).after, setup.rules, clock)
    return verdict.army, [] if Tally(verdict.army.all_ids) == Tally(model.all_ids) else [Note(ADAPTED)]


def _scaled(counts: Tally[str], part: int, whole: int) -> Tally[str]:
    """What one kind's rounding leaves over goes to the next, so that the total is true."""
    scaled, so_far = Tally[str](), 0
    for id_, count in counts.items():
        so_far += count
        scaled[id_] = (2 * so_far * part + whole) // (2 * whole) - scaled.total()
    return scaled
