"""An army in an address of the app. It is judged by the rules and the list that it carries, which every page names."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from gboh.core.setup import Setup
from gboh.engine.check import Verdict, check
from gboh.engine.reach import too_large
from gboh.errors import InputError, SearchLimitError
from gboh.files import links
from gboh.files.army_input import is_shared, read_any_army
from gboh.files.catalog import Catalog
from gboh.files.packs import Pack, pack_code
from gboh.in_force.fingerprints import is_1996
from gboh.in_force.terms import Terms
from gboh.remedies import Note
from gboh.rules.army import Army
from gboh.rules.ruleset import Rules
from gboh.search.clock import Clock
from gboh.web import own_game
from gboh.web.exchange import PAGE_SECONDS, Ask


def army_in(pairs: Mapping[str, str], ask: Ask) -> tuple[Army, Ask]:
    return under_its_own(links.from_pairs(pairs, ask.host.setup.lists), ask)


def under_its_own(army: Army, ask: Ask) -> tuple[Army, Ask]:
    """With the request as it is for this army: only the collection is still the player's."""
    army, setup = ask.host.setup.as_carried(army)
    return army, replace(ask, game=replace(ask.setup, lists=setup.lists, rules=setup.rules))


def in_own_game(army: Army, ask: Ask) -> tuple[Army, Ask]:
    """The army under the player's rules, and on his list if he has one for its nation."""
    setup, id_ = own_game.setup(ask), army.nation.id
    return replace(army, nation=setup.lists.by_id(id_)) if id_ in setup.lists.ids else army, replace(ask, game=setup)


def pairs_of(army: Army, ask: Ask) -> dict[str, str]:
    """They leave out what the host has anyway, so that an army follows a list that `gboh serve` sees change."""
    pairs, host = links.to_pairs(army, ask.setup.rules), ask.host.setup
    if army.nation.id in host.lists.ids and army.nation == host.lists.by_id(army.nation.id):
        pairs.pop("own_list", None)
    if ask.setup.rules == host.rules:
        pairs.pop("own_rules", None)
    elif "own_rules" not in pairs and not is_1996(host.rules):
        pairs["own_rules"] = pack_code(Pack())
    return pairs


def query_of(army: Army, ask: Ask) -> str:
    return links.as_query(pairs_of(army, ask))


def address(army: Army, ask: Ask, path: str = "/army") -> str:
    return f"{path}?{query_of(army, ask)}"


@lru_cache(maxsize=64)
def size_problem(terms: Terms) -> Note | None:
    try:
        return too_large(terms, Clock(PAGE_SECONDS))
    except SearchLimitError:
        return None


def pasted(text: str, lists: Catalog) -> Army:
    if not text.strip():
        raise InputError("Choose an army file first, or paste a code.")
    if not is_shared(text):
        raise InputError("This is no army code or link.", "A code begins with gboh1- and has no spaces.")
    return read_any_army(text, "", lists)


def judged_code(code: str, host: Setup) -> Verdict:
    """A code or a link, judged by what it carries."""
    return _judged_code(code, host.lists, host.rules)


@lru_cache(maxsize=2000)
def _judged_code(code: str, lists: Catalog, rules: Rules) -> Verdict:
    army, setup = Setup(lists, rules).as_carried(pasted(code, lists))
    return check(army, setup.rules, Clock(PAGE_SECONDS))
