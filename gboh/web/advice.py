"""What the builder offers when a pick is refused, and when no purchases can make a legal army."""

from typing import NamedTuple

from gboh.core.advice import Change, change, with_room
from gboh.core.owning import unfillable
from gboh.core.setup import Setup
from gboh.errors import GbohError
from gboh.notation.links import as_query
from gboh.remedies import Note
from gboh.rules.army import Army
from gboh.web import player_setup
from gboh.web.moving import Move
from gboh.web.wording import WORDING


class Refusal(NamedTuple):
    id: str
    why: str
    swap: Change | None


class Detour(NamedTuple):
    """Where to go when no purchases can make any legal army."""

    why: str
    words: str = "Choose another nation"
    address: str = "/"  # of a page, or of a part of this one


def refusal(army: Army, setup: Setup, id_: str, error: GbohError) -> Refusal:
    """Why a pick was refused, and the swap that makes room for it."""
    why, roomier = Note(error.problem, error.remedy).message(WORDING), with_room(army, setup, id_)
    return Refusal(id_, why[0].upper() + why[1:], change(army, roomier) if roomier else None)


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
