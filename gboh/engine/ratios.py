"""Which Rout Ratios an army can reach and how, and why not the one that a player wants."""

from collections import Counter as Tally
from collections.abc import Mapping, Sequence

from gboh.engine.check import staff_of
from gboh.engine.frontier import Frontier
from gboh.engine.officers import OfficerSearch
from gboh.engine.wishes import Wishes
from gboh.errors import ImpossibleError
from gboh.in_force.terms import Terms
from gboh.remedies import Way
from gboh.rules.army import Army
from gboh.rules.formations import Officers
from gboh.rules.rout import possible_ratios
from gboh.rules.ruleset import Rules
from gboh.rules.staff import Staff
from gboh.search.bounds import Bounds, likeness, worthless
from gboh.search.clock import Clock
from gboh.words import listed


class PicksRuleOutError(ImpossibleError):
    """An army that is bought afresh can have the ratio, but none that keeps the player's picks."""


def by_preference(rules: Rules) -> list[int]:
    """The usual ratio, then the better ones and then the worse, the nearest first."""
    usual = rules.rout.ratio
    return sorted(possible_ratios(rules.rout), key=lambda ratio: (ratio < usual, abs(ratio - usual)))


def need_a_possible_ratio(ratio: int | None, rules: Rules) -> None:
    if ratio is not None and ratio not in (ratios := possible_ratios(rules.rout)):
        raise ImpossibleError(f"No army has a Rout Ratio of {ratio}%.", f"The rules give {_percentages(ratios)}.")


def no_such_ratio(ratio: int, army: Army, terms: Terms, wishes: Wishes, clock: Clock) -> ImpossibleError:
    """Say what rules the ratio out, and which ratios there are instead."""
    ratios = _reachable(army, terms, wishes, clock)
    limits = ["your picks"] * bool(army.all_ids) + ["your wishes"] * bool(wishes.include or wishes.exclude)
    limits += standing_limits(terms, wishes.owned)
    no_army = f"With {listed(limits)}, no legal army" if limits else f"No legal army of {army.nation.name}"
    problem = f"{no_army} has a Rout Ratio of {ratio}%." + f" It can have {_percentages(ratios)}." * bool(ratios)
    if army.all_ids and ratio in _reachable(army.emptied(), terms, wishes, clock):
        return PicksRuleOutError(problem, Way.BUILD_AFRESH.using(ratio=ratio))
    return ImpossibleError(problem)


def nearest_at(ratio: int, army: Army, terms: Terms, owned: Mapping[str, int], clock: Clock) -> Army | None:
    """The legal army of this ratio whose troops are most like this one's, with the same staff and as well led."""
    officers, alike = OfficerSearch(army, terms, Officers.NEEDED, clock), likeness(Tally(army.all_ids))

    def search(bounds: Bounds, choice: Sequence[Staff]) -> Army | None:
        return Frontier(army, terms, alike, bounds, clock, choice).best_at([ratio])

    return next(officers.armies(Bounds({}, owned), officers.lacking(army), search, [staff_of(army, terms)]), None)


def standing_limits(terms: Terms, owned: Mapping[str, int]) -> list[str]:
    """What every search keeps to although the rules do not, in words. None buys Elite Initiative unasked."""
    has_elite = terms.rules.elite and terms.pool.has_elite
    return ["your collection"] * bool(owned) + ["Elite Initiative as it is"] * has_elite


def _reachable(army: Army, terms: Terms, wishes: Wishes, clock: Clock) -> list[int]:
    frontier = Frontier(army, terms, worthless, wishes.bounds(army), clock)
    return [ratio for ratio in possible_ratios(terms.rules.rout) if frontier.best_at([ratio])]


def _percentages(ratios: list[int]) -> str:
    return listed((f"{ratio}%" for ratio in ratios), "or")
