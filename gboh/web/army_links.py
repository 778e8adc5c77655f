"""An army in an address of the app. It is judged by the rules and the list that it carries, which every page names."""

from dataclasses import replace
from functools import lru_cache

from gboh.armies.opening import ArmySource, Opened, Source, as_built, is_earlier_release
from gboh.armies.setup import Setup
from gboh.documents import links
from gboh.documents.catalog import Catalog
from gboh.documents.fields import typed_value
from gboh.documents.links import is_shared
from gboh.engine.check import Verdict, check
from gboh.engine.fit import too_large
from gboh.errors import InputError, Note, SearchLimitError
from gboh.in_force.terms import Terms
from gboh.rules.army import Army
from gboh.rules.rout import MOST_HANDICAP
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.web.exchange import PAGE_SECONDS, Ask


def army_in(source: Source, ask: Ask) -> Opened:
    """An army from an address or a text. Of the player's own setup, only the collection counts for it."""
    host = ask.host.setup
    return as_built(source, replace(ask.setup, lists=host.lists, rules=host.rules, owners_lists=ask.setup.lists))


def pairs_of(army: Army, rules: Rules, ask: Ask) -> dict[str, str]:
    """An army's link, less what the host has anyway, so that it follows a list that `gboh serve` sees change.

    The link names an earlier release of our list until the army is moved or changed.
    """
    pairs, host = links.to_pairs(army, rules), ask.host.setup
    saved_with = army.saved.list_fingerprint if army.saved else pairs["list"]
    if saved_with != pairs["list"] and is_earlier_release(army.nation, saved_with):
        pairs["list"] = saved_with
    if "own_list" in pairs and army.nation.id in host.lists.ids and army.nation == host.lists.by_id(army.nation.id):
        del pairs["own_list"]
    if rules == host.rules:
        pairs.pop("own_rules", None)
    return pairs


def query_of(army: Army, rules: Rules, ask: Ask) -> str:
    return links.as_query(pairs_of(army, rules, ask))


def address(army: Army, rules: Rules, ask: Ask, path: str = "/army") -> str:
    return f"{path}?{query_of(army, rules, ask)}"


def handicap_in(ask: Ask, key: str) -> int:
    handicap = typed_value(ask.params.get(key, "").strip() or "0")
    if not isinstance(handicap, int) or not 0 <= handicap <= MOST_HANDICAP:
        raise InputError(f"A handicap is a whole number from 0 to {MOST_HANDICAP}.")
    return handicap


@lru_cache(maxsize=64)
def size_problem(terms: Terms) -> Note | None:
    """Why the list cannot fill an army of this size, if a short search shows that it cannot."""
    try:
        return too_large(terms, Clock(PAGE_SECONDS))
    except SearchLimitError:
        return None


def pasted(text: str) -> ArmySource:
    """A pasted code or link as the source of an army. Any other text is refused."""
    if not text.strip():
        raise InputError("Choose an army file first, or paste a code.")
    if not is_shared(text):
        raise InputError("This is no army code or link.", "A code begins with gboh1- and has no spaces.")
    return ArmySource(text)


def judged_code(code: str, host: Setup) -> Verdict:
    """The verdict on the army in a code or a link, by the rules and the list that it carries."""
    return _judged_code(code, host.lists, host.rules)


@lru_cache(maxsize=2000)
def _judged_code(code: str, lists: Catalog, rules: Rules) -> Verdict:
    army, setup = as_built(pasted(code), Setup(lists, rules))
    return check(army, setup.rules, Clock(PAGE_SECONDS))
