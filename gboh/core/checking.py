"""What goes with a verdict: warnings, and the repair."""

from gboh.core.owning import lacks_of, naming_the_battles
from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair, best_repair, repair
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.remedies import Note, Way
from gboh.rules.army import Army
from gboh.search.clock import Clock


def not_owned(army: Army, setup: Setup) -> list[Note]:
    return [
        Note(f"the army has {one.needed} × {one.piece.name}, and you own {one.owned}.") for one in lacks_of(army, setup)
    ]


def repaired(army: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Repair:
    """The smallest change within the collection that makes the army legal."""
    owned, empty = setup.owned(army.nation), Army(army.nation, doctrine=army.doctrine, points=army.points)
    with naming_the_battles(empty, Wishes(owned=owned), setup):
        return repair(army, verdict, owned, clock)


def advise(army: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Repair | Note:
    """Of the smallest changes that make the army legal, the one that routs latest; or why there is none."""
    try:
        return best_repair(repaired(army, verdict, setup, clock), verdict, setup.owned(army.nation), clock)
    except ImpossibleError as error:
        return error.note.at("No repair")
    except SearchLimitError as error:
        return Note(f"No repair was found. {error.problem}", Way.SEARCH_LONGER)
