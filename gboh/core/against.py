"""Buying a whole army against one enemy, as a player wishes."""

from collections import Counter as Tally
from dataclasses import replace

from gboh.core.building import Request, emptied, wishes_of
from gboh.core.setup import Setup
from gboh.engine.against import Against
from gboh.engine.check import Verdict, check
from gboh.engine.wishes import Wishes
from gboh.rules.army import Army
from gboh.search.clock import Clock


def better_against(army: Army, enemy: Verdict, request: Request, setup: Setup, clock: Clock) -> Army | None:
    """The best army found, bought from scratch. There is none if this one grants the wishes, and is no worse."""
    start, wishes = wishes_of(emptied(replace(army, saved=None)), request, setup)
    against = Against(setup.terms(army), enemy.army, enemy.terms, clock)
    best, now = against.best(start, wishes, request.ratio, request.officers), check(army, setup.rules)
    if now.legal and _grants(now, start, wishes, request.ratio) and against.merit(army) >= against.merit(best):
        return None
    return check(best, setup.rules).army


def _grants(verdict: Verdict, start: Army, wishes: Wishes, ratio: int | None) -> bool:
    return (
        wishes.bounds(start).allow(Tally(verdict.army.all_ids))
        and start.elite.items() <= verdict.army.elite.items()
        and ratio in (None, verdict.rout and verdict.rout.ratio)
    )
