"""The one way to open an army. It decides which rules and which list judge it."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from gboh.core import shipped
from gboh.core.earlier import with_names, with_origins
from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.in_force.changes import notices
from gboh.in_force.fingerprints import list_fingerprint, rules_fingerprint
from gboh.in_force.terms import Terms
from gboh.notation import links
from gboh.notation.army_file import parse_army_toml, read_army, read_reference, read_saved
from gboh.notation.catalog import Catalog, is_path
from gboh.notation.fields import Fields
from gboh.notation.packs import read_carried, read_carried_list
from gboh.remedies import Note
from gboh.rules.army import Army, Saved
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996
from gboh.words import as_id, one_line


class Policy(Enum):
    """Whether an army's own rules and list count. It carries those with it, unless they are the standard ones."""

    IN_FORCE = auto()  # The setup's rules and list count. A carried list serves only a nation that the setup lacks.
    FROZEN = auto()  # The same, for an event: the setup must have the nation, and its rules alone set the size.
    CARRIED = auto()  # What the army carries counts, and the setup supplies the rest.
    CARRIED_ON_OWN_LIST = auto()  # The same, but a list that the player keeps himself counts as it is today.
    SAVED = auto()  # What the army carries counts, and the 1996 rules and our lists supply the rest.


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


def open_army(source: ArmySource | Mapping[str, str] | Army, setup: Setup, policy: Policy) -> Opened:
    """Open an army from a text, from the pairs of a link, or again under another setup or policy."""
    army, setup = _under(policy, source, setup)
    return Opened(with_names(army, setup.lists), setup)


def _under(policy: Policy, source: ArmySource | Mapping[str, str] | Army, setup: Setup) -> Opened:
    army = source if isinstance(source, Army) else _read(source, setup.lists)
    name = source.name if isinstance(source, ArmySource) else ""
    lists, nation, saved = setup.lists, army.nation, army.saved or Saved()
    match policy:
        case Policy.IN_FORCE:
            # One that was just read is on the right list. One from another setup moves to this one's, if it has one.
            must_move = army is source and nation.id in lists.ids and not nation.path
            return Opened(replace(army, nation=lists.by_id(nation.id)) if must_move else army, setup)
        case Policy.FROZEN:
            if nation.id not in lists.ids:
                raise InputError(f"the event has no list for {nation.name}.", place=name)
            return Opened(replace(army, nation=lists.by_id(nation.id), points=None), setup)
        case Policy.CARRIED_ON_OWN_LIST if army.saved and not nation.shipped:
            saved = replace(saved, own_list="")
            army = replace(army, saved=saved)
        case Policy.SAVED:
            name = name or "The army"
            if not saved.own_rules and saved.rules_fingerprint not in ("", rules_fingerprint(RULES_1996)):
                problem = "it was saved under other rules than those of 1996, and does not carry them."
                raise InputError(problem, "Name their file.", name)
            if nation.corrects and saved.list_fingerprint not in ("", list_fingerprint(nation)):
                nation = lists.shipped(nation.id) or nation
            setup = replace(setup, rules=RULES_1996)
    try:  # The other three policies let what the army carries count.
        if saved.own_list:
            nation = lists.labelled(read_carried_list(saved.own_list, lists.formula))
        if saved.own_rules:
            setup = replace(setup, rules=read_carried(saved.own_rules, lists.formula).rules)
    except InputError as error:
        raise error.at(name) from None
    return Opened(replace(army, nation=nation), setup)


def _read(source: ArmySource | Mapping[str, str], lists: Catalog) -> Army:
    """The army on the list that it names, before any policy applies."""
    if not isinstance(source, ArmySource):
        return _from_link(links.Link(source), lists, None)
    try:
        if link := links.link_in(source.text):
            return _from_link(link, lists, source.beside)
    except InputError as error:
        raise error.at(source.name) from None
    file = parse_army_toml(source.text, source.name)
    return with_origins(_on_named_list(file, read_reference(file), lists, source.beside), lists, {})


def _from_link(link: links.Link, lists: Catalog, beside: ListsBeside | None) -> Army:
    """The army in a link, on the list of its id. That may be at hand, in a file so named, or in the link."""
    file = link.as_file()
    id_ = file.data["nation"]
    if id_ not in lists.ids and (is_path(id_) or not (beside or link.pairs.get("own_list"))):
        raise lists.no_nation(id_)
    army = _on_named_list(file, id_ if id_ in lists.ids else f"{id_}.toml", lists, beside)
    return with_origins(army, lists, link.lost_names)


def _on_named_list(file: Fields, reference: str, lists: Catalog, beside: ListsBeside | None) -> Army:
    saved = read_saved(file)
    return read_army(file, file.read("nation", partial(_named_list, reference, saved or Saved(), lists, beside)), saved)


def _named_list(reference: str, saved: Saved, lists: Catalog, beside: ListsBeside | None) -> Nation:
    """The list in the file that an army names, or else the one of its id, or as a last resort the one it carries."""
    id_ = one_line(reference)
    if is_path(reference):
        path = PurePosixPath(reference.replace("\\", "/"))
        if beside and (beside.has(path) or not (saved.own_list or _has_its_list(lists, saved))):
            return beside.read(path)
        id_ = saved.list_id or one_line(path.stem)
    if saved.own_list and as_id(id_) not in lists.ids:
        own = read_carried_list(saved.own_list, lists.formula)
        if own.id == as_id(id_):
            return own
    return lists.by_id(id_)


def _has_its_list(lists: Catalog, saved: Saved) -> bool:
    """Whether the list that an army was saved with, or a later release of it, is at hand under its id."""
    if saved.list_id not in lists.sources:
        return False
    nation = lists.by_id(saved.list_id)
    earlier = shipped.fingerprints().get(nation.id, []) if nation.shipped else []
    return saved.list_fingerprint in (list_fingerprint(nation), *earlier)
