"""The two ways to open an army: as it was built, and under a setup that the player names."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.documents import links
from gboh.documents.army_file import parse_army_toml, read_army, read_reference, read_saved
from gboh.documents.catalog import Catalog, is_path
from gboh.documents.packs import read_carried, read_carried_list
from gboh.errors import InputError, Note, Way
from gboh.in_force.changes import notices
from gboh.in_force.fingerprints import is_1996, is_same_list, list_fingerprint, list_history, rules_fingerprint
from gboh.in_force.terms import Terms, terms_of
from gboh.rules.army import Army, Saved
from gboh.rules.counters import ratings
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules
from gboh.spreadsheets.typed_roster import with_rows
from gboh.words import as_id, one_line


class ListsBeside(Protocol):
    """The list files that an army file can name, by their paths from its folder."""

    def has(self, path: PurePosixPath) -> bool: ...

    def read(self, path: PurePosixPath) -> Nation: ...


class ArmySource(NamedTuple):
    text: str  # an army file, a roster, a code or a link
    name: str = ""  # as errors call it
    beside: ListsBeside | None = None  # Without it, a list is found by its id, whatever path the army names.


class Opened(NamedTuple):
    """An army on the list that judges it, and the setup with the rules that do."""

    army: Army
    setup: Setup

    @property
    def terms(self) -> Terms:
        return self.setup.terms(self.army)

    @property
    def notes(self) -> list[Note]:
        """What has changed since the army was saved."""
        return [notice.note for notice in notices(self.army, self.terms)]


Source = ArmySource | Mapping[str, str]  # a text, or the pairs of a link


def as_built(source: Source, at_hand: Setup) -> Opened:
    """An army with the rules and the list that it was built with. What it does not record comes from `at_hand`."""
    army = _read(source, at_hand.lists, keeps_its_list=True)
    saved, rules = army.saved or Saved(), at_hand.rules
    if saved.own_rules:
        try:
            rules = read_carried(saved.own_rules, at_hand.formula).rules
        except InputError as error:
            raise error.at(_name(source)) from None
    elif saved.rules_fingerprint == rules_fingerprint(RULES_1996):
        rules = RULES_1996
    elif saved.rules_fingerprint not in ("", rules_fingerprint(rules)) and not rules.source:
        army = replace(army, saved=replace(saved, needs_rules=True))
    return Opened(_with_lost_names(_on_a_safe_release(army, rules), at_hand.lists), replace(at_hand, rules=rules))


def under(source: Source | Army, setup: Setup) -> Opened:
    """An army with the setup's rules, and the setup's list of its nation.

    It keeps a list file that it names, or a nation that the setup lacks. An event or the standard game allows neither.
    """
    army = source.with_rules_named() if isinstance(source, Army) else _read(source, setup.lists, keeps_its_list=False)
    nation = army.nation
    if nation.id in setup.lists.ids and (setup.closed or not nation.path):
        nation = setup.lists.by_id(nation.id)
    elif setup.closed:
        problem = f"{setup.closed} has no list for {nation.name}, which is this player's own nation."
        raise InputError(problem, "Choose a nation that those rules have.", _name(source))
    army = replace(army, nation=nation)
    return Opened(_with_lost_names(army if setup.closed else _on_a_safe_release(army, setup.rules), setup.lists), setup)


def need_its_rules(army: Army, name: object = "") -> None:
    """Refuse to save or print an army by rules that it was not built with, and that nobody has chosen for it."""
    if army.saved and army.saved.needs_rules:
        problem = "This army was saved under other rules than those of 1996, and does not carry them."
        raise InputError(problem, Way.NAME_RULES, name)


def _on_a_safe_release(army: Army, rules: Rules) -> Army:
    """The army on the release that it was saved with, if its house rules would let a newer leader change its verdict.

    Under house rules a new leader may move a limit, or cost so little that a finished staff must buy him.
    """
    saved = army.saved or Saved()
    if not (saved.nation and saved.nation.frozen and army.nation.shipped) or is_1996(rules):
        return army
    if saved.rules_fingerprint != rules_fingerprint(rules) or not is_same_list(army.nation, saved.list_fingerprint):
        return army
    earlier = replace(army, nation=saved.nation)
    now, before = terms_of(army, rules), terms_of(earlier, rules)
    costs = (now.pieces[id_].cost for id_ in army.nation.pieces.keys() - saved.nation.pieces.keys())
    return earlier if now.bands != before.bands or any(cost <= now.pool.band.tolerance for cost in costs) else army


def _name(source: Source | Army) -> str:
    return source.name if isinstance(source, ArmySource) else ""


def _read(source: Source, lists: Catalog, keeps_its_list: bool) -> Army:
    try:
        link = links.link_in(source.text) if isinstance(source, ArmySource) else links.Link(source)
        if link:
            return _from_link(link, lists, source.beside if isinstance(source, ArmySource) else None, keeps_its_list)
    except InputError as error:
        raise error.at(_name(source)) from None
    assert isinstance(source, ArmySource)
    file = parse_army_toml(source.text, source.name)
    reference, saved = read_reference(file), read_saved(file)
    find = partial(_named_list, reference, saved or Saved(), lists, source.beside, keeps_its_list)
    return _with_origins(read_army(file, file.read("nation", find), saved), lists, {})


def _from_link(link: links.Link, lists: Catalog, beside: ListsBeside | None, keeps_its_list: bool) -> Army:
    """The army in a link. A link names no file, so only a list that was too large for it to carry is looked for in one.

    An army for an event stays on the release of our list that its link names, since the event has frozen that.
    """
    file = link.as_file()
    id_, saved = file.data["nation"], read_saved(file) or Saved()
    if id_ in lists.ids or saved.own_list:
        frozen = link.event and keeps_its_list and not saved.own_list and lists.as_frozen(id_, saved.list_fingerprint)
        nation = frozen or _list_by_id(id_, saved, lists, keeps_its_list)
    elif beside and not is_path(id_):
        nation = file.read("nation", partial(beside.read, PurePosixPath(f"{id_}.toml")))
    else:
        raise lists.no_nation(id_)
    return _with_origins(with_rows(read_army(file, nation, saved), link.pairs), lists, link.lost_names)


def _named_list(
    reference: str, saved: Saved, lists: Catalog, beside: ListsBeside | None, keeps_its_list: bool
) -> Nation:
    """The list of an army file. A list file that it names, by its path or in the player's folder, counts as it is."""
    id_, path = one_line(reference), PurePosixPath(reference.replace("\\", "/"))
    if is_path(reference):
        if beside and (beside.has(path) or not (saved.own_list or _same_list(saved.list_id, saved, lists))):
            return beside.read(path)
        id_ = saved.list_id or one_line(path.stem)
    nation = _list_by_id(id_, saved, lists, keeps_its_list)
    return lists.by_id(nation.id) if saved.own_list and _is_in_players_folder(nation, lists) else nation


def _list_by_id(id_: str, saved: Saved, lists: Catalog, keeps_its_list: bool) -> Nation:
    """The list at hand, unless the army keeps the one that it was built with, or has the only one."""
    if keeps_its_list or as_id(id_) not in lists.ids:
        carried = saved.own_list and lists.labelled(read_carried_list(saved.own_list, lists.formula))
        if (own := carried or _same_list(as_id(id_), saved, lists)) and own.id == as_id(id_):
            return own
    return lists.by_id(id_)


def _is_in_players_folder(carried: Nation, lists: Catalog) -> bool:
    """Whether a carried list is one of the player's files. Many correct our lists, so the authors must agree."""
    if carried.id not in lists.sources or (kept := lists.by_id(carried.id)).shipped:
        return False
    return kept.author == carried.author and bool(kept.author or not kept.corrects)


def _same_list(id_: str, saved: Saved, lists: Catalog) -> Nation | None:
    """The list at hand that the army was saved with. Ours counts in a later release too."""
    if saved.list_fingerprint in list_history().get(id_, {}) and (ours := lists.shipped(id_)):
        return ours
    nation = lists.by_id(id_) if id_ in lists.sources else None
    return nation if nation and list_fingerprint(nation) == saved.list_fingerprint else None


def _with_origins(army: Army, lists: Catalog, names: Mapping[str, str]) -> Army:
    """The army with the list and the rules that it was saved with, as far as they can be found.

    `names` are those that its link gives to counters.
    """
    saved = army.saved or Saved()
    nation = _saved_list(saved, army.nation, lists)
    counters = {**{id_: {"name": name} for id_, name in names.items()}, **saved.counters}
    saved = replace(saved, nation=nation, rules=_saved_rules(saved, lists), counters=counters)
    return replace(army, saved=saved) if army.saved else army


def _with_lost_names(army: Army, lists: Catalog) -> Army:
    """The army with a record of each counter that its list lacks and another version of the list has."""
    saved = army.saved or Saved()
    if not (unnamed := set(army.all_ids) - army.nation.pieces.keys() - saved.counters.keys()):
        return army
    counters = dict(saved.counters)
    for version in (*filter(None, [saved.nation]), *lists.releases(army.nation.id)):
        for id_ in unnamed & version.pieces.keys():
            counters.setdefault(id_, {"name": version.name_of(id_), **ratings(version.pieces[id_])})
    return army if counters == saved.counters else replace(army, saved=replace(saved, counters=counters))


def _saved_list(saved: Saved, named: Nation, lists: Catalog) -> Nation | None:
    if not saved.list_fingerprint:
        return None

    def versions() -> Iterator[Nation]:
        yield named
        if saved.own_list:
            with contextlib.suppress(InputError):
                yield lists.labelled(read_carried_list(saved.own_list, lists.formula))
        yield from lists.releases(saved.list_id or named.id)

    return next((one for one in versions() if list_fingerprint(one) == saved.list_fingerprint), None)


def _saved_rules(saved: Saved, lists: Catalog) -> Rules | None:
    if not saved.rules_fingerprint:
        return None

    def known() -> Iterator[Rules]:
        yield RULES_1996
        if saved.own_rules:
            with contextlib.suppress(InputError):
                yield read_carried(saved.own_rules, lists.formula).rules
        yield from (one.rules for one in shipped.formats().values())

    return next((one for one in known() if rules_fingerprint(one) == saved.rules_fingerprint), None)


def is_earlier_release(nation: Nation, fingerprint: str) -> bool:
    """Whether the list is ours, and the fingerprint is one that it had before a change that did more than widen it."""
    return nation.shipped and not is_same_list(nation, fingerprint) and fingerprint in list_history().get(nation.id, {})
