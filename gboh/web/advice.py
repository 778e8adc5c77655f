"""The changes that the builder offers: to make room for a pick, to leave a dead end, and to reach a better ratio."""

import contextlib
from collections import Counter as Tally
from collections.abc import Sequence
from typing import NamedTuple

from gboh.core.buying import remove
from gboh.core.owning import unfillable
from gboh.core.setup import Setup
from gboh.engine.check import Verdict
from gboh.engine.ratios import standing_limits
from gboh.engine.repair import Repair
from gboh.engine.swaps import better_ratio, make_room
from gboh.engine.trim import trim
from gboh.errors import GbohError, SearchLimitError
from gboh.notation.links import as_query
from gboh.remedies import Note
from gboh.rules.army import Army
from gboh.rules.counters import Category
from gboh.rules.rout import Rout, ratio_bands
from gboh.search.clock import Clock
from gboh.web import player_setup
from gboh.web.moving import Move
from gboh.web.wording import WORDING
from gboh.words import listed

SECONDS = 1.0  # for each search. The page is of use without its answer.
NEAR = 0.85  # of the limit
KINDS_IN_A_SENTENCE = 3


class Change(NamedTuple):
    words: str  # such as "Swap 1 Companion for 1 Thessalian"
    action: str  # of the button that makes it
    lines: tuple[str, ...] = ()  # what goes out and what comes in, if that is too much for a sentence


class Refusal(NamedTuple):
    id: str
    why: str
    swap: Change | None


class Detour(NamedTuple):
    """Where to go when no purchases can make any legal army."""

    why: str
    words: str = "Choose another nation"
    address: str = "/"  # of a page, or of a part of this one


class Ratio(NamedTuple):
    bands: dict[int, int]  # each ratio, with the most that may be spent for it
    under: int  # the points left unspent; below 0 if the army has overspent
    is_overspent: bool  # so far that its ratio has fallen
    is_near: bool  # to the limit, so that the ratio is worth its room on a phone
    swap: Change | None = None
    better: Rout | None = None  # after that swap
    is_pending: bool = False  # The search for a swap is yet to come.
    is_unsure: bool = False  # That search met its limit.
    no_better: str = ""  # the sentence that says so, if it has proved that there is no such swap


def _change(before: Army, after: Army) -> Change:
    had, has = Tally(before.all_ids), Tally(after.all_ids)
    drops, adds = had - has, has - had
    dropped, added = (listed(f"{n} {before.name_of(id_)}" for id_, n in ids.items()) for ids in (drops, adds))
    words = f"Swap {dropped} for {added}" if drops and adds else f"Drop {dropped}" if drops else f"Add {added}"
    plain = [id_ for id_ in before.elite if id_ in after.leaders and id_ not in after.elite]
    without = f", without Elite Initiative for {listed(map(before.nation.name_of, plain))}" if plain else ""
    action = " ".join(["swap", *map(",".join, (drops.elements(), adds.elements(), plain))]).rstrip()
    is_long = drops and adds and len(drops) + len(adds) > KINDS_IN_A_SENTENCE
    return Change(words + without, action, (f"Out: {dropped}.", f"In: {added}{without}.") if is_long else ())


def refusal(army: Army, setup: Setup, id_: str, error: GbohError) -> Refusal:
    """Why a pick was refused, and the swap that makes room for it."""
    why, roomier = Note(error.problem, error.remedy).message(WORDING), _with_room(army, setup, id_)
    return Refusal(id_, why[0].upper() + why[1:], _change(army, roomier) if roomier else None)


def _with_room(army: Army, setup: Setup, id_: str) -> Army | None:
    with contextlib.suppress(GbohError):
        return make_room(army, setup.terms(army), id_, setup.owned(army.nation), Clock(SECONDS))
    return None


def way_out(army: Army, setup: Setup, stuck: Sequence[Category]) -> Change | None:
    """What to drop so that the army can be finished. He wanted his last pick, so that stays if it can."""
    if not stuck:
        return None
    try:
        trimmed = trim(army, setup.terms(army), stuck, setup.owned(army.nation), Clock(SECONDS))
    except GbohError:
        return None
    last = army.known(stuck[0])[-1:]
    if last and Tally(army.all_ids) - Tally(trimmed.all_ids) == Tally(last):
        roomier = _with_room(remove(army, last[0]), setup, last[0])
        if roomier and len(roomier.all_ids) == len(trimmed.all_ids):
            return _change(army, roomier)
    words = " ".join(Repair(army, trimmed).steps()).removesuffix(".")
    return _change(army, trimmed)._replace(words=words) if trimmed != army else None


def detour(move: Move, setup: Setup, is_stuck: bool) -> Detour | None:
    """The way forward if the rules, the list or the collection leave no army to finish."""
    terms, ask = move.now.terms, move.ask
    nation = terms.nation
    if not terms.rules.allows(nation):
        return Detour(f"These rules do not allow {nation.name}.")
    if not is_stuck:
        return None
    if category := unfillable(terms, {}):
        why = f"{nation.name} has no legal way to spend {terms.bands[category]} points on {category.label}."
        if terms.size and not terms.rules.points:
            return Detour(why, "Change the size", "#size")
        if move.follows_his_game and not nation.shipped:
            return Detour(why, "Mend the list", f"/list?{as_query({'id': nation.id})}")
        return Detour(why, "Change the house rules", "/rules") if move.follows_his_game else Detour(why)
    if category := unfillable(terms, setup.owned(nation)):
        why = f"You own too few counters for its {category.label}."
        is_stored = bool(player_setup.collection(ask.stored)[0])
        return Detour(why, "Open your collection", "/collection") if is_stored else Detour(why)
    return None


def ratio(verdict: Verdict, setup: Setup, hasty: bool) -> Ratio:
    """Where the army stands among the Rout Ratios, and the smallest change that has it rout later in a better one."""
    terms, rout = verdict.terms, verdict.rout
    bands = ratio_bands(terms.limit, terms.rules.rout)
    is_overspent = bool(rout and rout.ratio < terms.rules.rout.ratio)
    is_near = bool(rout) or verdict.total >= NEAR * terms.limit
    standing = Ratio(bands, terms.limit - verdict.total, is_overspent, is_near)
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
    return standing._replace(swap=_change(verdict.army, better.army), better=better.rout)


def _no_better(verdict: Verdict, setup: Setup) -> str:
    """That no better ratio routs later, with every condition that the search has kept."""
    terms = verdict.terms
    kept = ["this commander"] * (len(terms.pool.commanders) > 1) + standing_limits(terms, setup.owned(terms.nation))
    text = f"With {listed(kept)}, there" if kept else "There"
    return f"{text} is no better ratio at which you rout later{' and are as well led' * terms.nation.has_officers}."
