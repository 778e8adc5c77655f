"""The verdict and the choices for a player who picks in any order, and waits for each answer."""

from collections import OrderedDict
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from gboh.core.choices import Choices
from gboh.core.setup import Setup
from gboh.engine.check import Verdict, check
from gboh.engine.lookahead import Outlook, outlook
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.search.clock import Clock

MOST_REMEMBERED = 256


class _Question(NamedTuple):
    terms: Terms
    category: Category
    ids: tuple[str, ...]
    elite: tuple[tuple[str, Elite], ...]
    owned: tuple[tuple[str, int], ...]


# A pick changes one category, so the other two need no new search. The latest is last.
_remembered: OrderedDict[_Question, Outlook] = OrderedDict()
_lock = Lock()


def free_picks(army: Army, setup: Setup, seconds: float, hasty: bool = False) -> tuple[Verdict, list[Choices]]:
    """A `hasty` answer has the true verdict, but may leave dead ends unsettled until it is asked for again."""
    terms, owned = setup.terms(army), tuple(setup.owned(army.nation).items())
    views = {}
    for category in Category:
        elite = tuple(army.elite.items()) if category is Category.LEADERS else ()
        question = _Question(terms, category, tuple(sorted(army.known(category))), elite, owned)
        views[category] = _outlook(question, Clock(seconds), hasty)
    finishable = [category for category, view in views.items() if view.lacks is not None]
    verdict = check(army, setup.rules, Clock(seconds), finishable)
    return verdict, [Choices(verdict, category, view, setup, any_order=True) for category, view in views.items()]


def _outlook(question: _Question, clock: Clock, hasty: bool) -> Outlook:
    terms, category, ids, elite, owned = question
    known = view = _remembered.get(question)
    if view is None or (view.unsettled and not hasty):
        army = Army(terms.nation, elite=dict(elite), doctrine=terms.doctrine, points=terms.points).with_ids(
            category, ids
        )
        view = outlook(army, terms, category, dict(owned), clock, any_order=True, hasty=hasty)
        # So that the page does not flicker, the way to finish stays as it was first given, and so do dead ends.
        view = replace(view, lacks=known.lacks) if known else _with_last_dead_ends(view, question)
    with _lock:
        _remembered[question] = view
        _remembered.move_to_end(question)
        if len(_remembered) > MOST_REMEMBERED:
            _remembered.popitem(last=False)
    return view


def _with_last_dead_ends(view: Outlook, question: _Question) -> Outlook:
    with _lock:
        alike = (old for asked, old in reversed(_remembered.items()) if asked.category is question.category)
        last = next(alike, None) if view.unsettled else None
    dead_ends = tuple(id_ for id_ in view.unsettled if last and id_ in last.dead_ends)
    return replace(
        view, buy=tuple(id_ for id_ in view.buy if id_ not in dead_ends), dead_ends=view.dead_ends + dead_ends
    )
