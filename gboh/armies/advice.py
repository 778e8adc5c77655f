"""The changes offered to a player who buys by hand: to make room for a pick, leave a dead end, or better the ratio."""

import contextlib
from collections import Counter as Tally
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gboh.armies.buying import buy, remove, set_elite
from gboh.armies.setup import Setup
from gboh.engine.check import Verdict
from gboh.engine.finishing import trim
from gboh.engine.frontier import standing_limits
from gboh.engine.repair import Repair
from gboh.engine.swaps import better_ratio, make_room
from gboh.errors import GbohError, SearchLimitError
from gboh.rules.army import Army
from gboh.rules.counters import Category, Elite
from gboh.rules.rout import Rout, ratio_bands
from gboh.search.clock import Clock
from gboh.words import listed

SECONDS = 1.0  # for each search. The screen is of use without its answer.
NEAR = 0.85  # of the limit
KINDS_IN_A_SENTENCE = 3


class OfferedChange(NamedTuple):
    words: str  # such as "Swap 1 Companion for 1 Thessalian"
    lines: tuple[str, ...]  # what goes out and what comes in, if that is too much for a sentence
    drops: tuple[str, ...]
    adds: tuple[str, ...]
    plain: tuple[str, ...]  # the leaders who give up Elite Initiative

    @property
    def ids(self) -> str:
        """The change's three lists of ids in one text, for a button."""
        return " ".join(map(",".join, (self.drops, self.adds, self.plain))).rstrip()


class RatioAdvice(NamedTuple):
    """Where an army stands among the Rout Ratios, and the change that would reach a better ratio."""

    bands: dict[int, int]  # each ratio, with the most that may be spent for it
    under: int  # the points left unspent; below 0 if the army has overspent
    is_overspent: bool  # so far that its ratio has fallen
    is_near: bool  # to the limit, so that the ratio is worth its room on a phone
    swap: OfferedChange | None = None
    better: Rout | None = None  # after that swap
    is_pending: bool = False  # The search for a swap is yet to come.
    is_unsure: bool = False  # That search met its limit.
    no_better: str = ""  # the sentence that says so, if it has proved that there is no such swap


def change(before: Army, after: Army) -> OfferedChange:
    """The change that makes one army into another, with the words that offer it."""
    had, has = Tally(before.all_ids), Tally(after.all_ids)
    drops, adds = had - has, has - had
    dropped, added = (listed(f"{n} {before.name_of(id_)}" for id_, n in ids.items()) for ids in (drops, adds))
    words = f"Swap {dropped} for {added}" if drops and adds else f"Drop {dropped}" if drops else f"Add {added}"
    plain = [id_ for id_ in before.elite if id_ in after.leaders and id_ not in after.elite]
    without = f", without Elite Initiative for {listed(map(before.nation.name_of, plain))}" if plain else ""
    is_long = drops and adds and len(drops) + len(adds) > KINDS_IN_A_SENTENCE
    lines = (f"Out: {dropped}.", f"In: {added}{without}.") if is_long else ()
    return OfferedChange(words + without, lines, tuple(drops.elements()), tuple(adds.elements()), tuple(plain))


def swapped(army: Army, drops: Iterable[str], adds: Iterable[str], plain: Iterable[str], setup: Setup) -> Army:
    """The army after a change. Each purchase is checked, since a player may press the button after another pick."""
    for id_ in plain:
        army = set_elite(army, id_, Elite.NONE, setup)
    for id_ in drops:
        army = remove(army, id_)
    for id_ in adds:
        army = buy(army, id_, setup, any_order=True)
    return army


def with_room(army: Army, setup: Setup, id_: str) -> Army | None:
    """The army with a pick that does not fit, and without the fewest others. None if no drops make room for it."""
    with contextlib.suppress(GbohError):
        return make_room(army, setup.terms(army), id_, setup.owned(army.nation), Clock(SECONDS))
    return None


def way_out(army: Army, setup: Setup, stuck: Sequence[Category]) -> OfferedChange | None:
    """What to drop so that the army can be finished. The player wanted the last pick, so that stays if it can."""
    if not stuck:
        return None
    try:
        trimmed = trim(army, setup.terms(army), stuck, setup.owned(army.nation), Clock(SECONDS))
    except GbohError:
        return None
    last = army.known(stuck[0])[-1:]
    if last and Tally(army.all_ids) - Tally(trimmed.all_ids) == Tally(last):
        roomier = with_room(remove(army, last[0]), setup, last[0])
        if roomier and len(roomier.all_ids) == len(trimmed.all_ids):
            return change(army, roomier)
    words = " ".join(Repair(army, trimmed).steps()).removesuffix(".")
    return change(army, trimmed)._replace(words=words) if trimmed != army else None


def ratio(verdict: Verdict, setup: Setup, hasty: bool) -> RatioAdvice:
    """Where the army stands among the Rout Ratios, and the smallest change that has it rout later in a better one."""
    terms, rout = verdict.terms, verdict.rout
    bands = ratio_bands(terms.limit, terms.rules.rout)
    is_overspent = bool(rout and rout.ratio < terms.rules.rout.ratio)
    is_near = bool(rout) or verdict.total >= NEAR * terms.limit
    standing = RatioAdvice(bands, terms.limit - verdict.total, is_overspent, is_near)
    if not verdict.legal or rout is None:
        return standing
    if rout.ratio == max(bands):
        return standing._replace(no_better="There is no better ratio.")
    if hasty:
        return standing._replace(is_pending=True)
    try:
        better = better_ratio(verdict, setup.owned(terms.nation), Clock(SECONDS))
    except SearchLimitError:
        return standing._replace(is_unsure=True)
    if better is None:
        return standing._replace(no_better=_no_better(verdict, setup))
    return standing._replace(swap=change(verdict.army, better.army), better=better.rout)


def _no_better(verdict: Verdict, setup: Setup) -> str:
    """The sentence that no better ratio routs later, with every condition that the search has kept."""
    terms = verdict.terms
    kept = ["this commander"] * (len(terms.pool.commanders) > 1) + standing_limits(terms, setup.owned(terms.nation))
    text = f"With {listed(kept)}, there" if kept else "There"
    officers = " without losing an officer" * terms.nation.has_officers
    return f"{text} is no better ratio at which you rout later{officers}."
