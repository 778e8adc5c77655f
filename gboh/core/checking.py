"""What goes with a verdict: warnings, and the repair."""

from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.engine.repair import Repair, repair
from gboh.errors import ImpossibleError, SearchLimitError
from gboh.remedies import Note, Way
from gboh.rules.army import Army
from gboh.search.clock import Clock


def not_owned(army: Army, setup: Setup) -> list[Note]:
    return [
        Note(f"the army has {count} × {army.nation.name_of(id_)}, and you own {owned}.")
        for id_, owned in setup.owned(army.nation).items()
        if (count := army.all_ids.count(id_)) > owned
    ]


def advise(army: Army, verdict: Verdict, setup: Setup, clock: Clock) -> Repair | Note:
    """The smallest change that makes the army legal, or why there is none."""
    try:
        return repair(army, verdict, setup.owned(army.nation), clock)
    except ImpossibleError as error:
        return error.note.at("No repair")
    except SearchLimitError as error:
        return Note(f"No repair was found. {error.problem}", Way.SEARCH_LONGER)
