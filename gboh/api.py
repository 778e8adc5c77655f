"""The functions that programs may rely on."""

import contextlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gboh.armies import shipped
from gboh.armies.opening import need_its_rules, under
from gboh.armies.setup import Setup
from gboh.documents.army_file import read_army
from gboh.documents.fields import Fields
from gboh.documents.packs import read_carried
from gboh.engine import build as building
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.errors import GbohError
from gboh.rules.army import Army, Saved
from gboh.rules.counters import Category
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules

if TYPE_CHECKING:
    from pandas import DataFrame

    from gboh.disk.access import Disk
    from gboh.disk.workspace import Workspace

AnyRules = Setup | Rules  # what load_rules gives, or bare rules


def nations() -> list[str]:
    """The ids of the shipped lists and of the user's own."""
    return _workspace().lists.ids


def load_nation(nation: str | Path) -> Nation:
    """A list, by its id, its name or the path of its file."""
    return _workspace().lists.at(nation) if isinstance(nation, Path) else _workspace().lists.find(nation)


def load_army(path: str | Path) -> Army:
    """An army, from its file or from a roster that carries its code."""
    return _workspace().army(Path(path)).army


def load_rules(path: str | Path) -> Setup:
    """Rules with the lists that count under them, as a command has them."""
    return _workspace(Path(path)).setup


def build(
    nation: Nation | str | Path, rules: AnyRules = RULES_1996, *, seed: int | None = None, points: int | None = None
) -> Army:
    """A complete legal army, which remembers its rules. The same seed gives the same army."""
    return complete(Army(_nation(nation, rules), points=points), rules, seed=seed)


def complete(army: Army, rules: AnyRules | None = None, *, seed: int | None = None) -> Army:
    """A legal army that keeps all of this one. Here and below, an army has its own rules unless `rules` are given."""
    army, rules = _with_its_rules(army, rules)
    need_its_rules(army)
    return replace(building.complete(army, rules, seed=seed), saved=Saved(rules=rules))


def check(army: Army, rules: AnyRules | None = None) -> Verdict:
    """The verdict on an army."""
    return judging.check(*_with_its_rules(army, rules))


def save_army(army: Army, path: str | Path, rules: AnyRules | None = None, *, force: bool = False) -> None:
    """Write an army file. A different file that is already there is replaced only with `force`."""
    from gboh.disk.workspace import army_output

    army, rules = _with_its_rules(army, rules)
    need_its_rules(army)
    _disk_for(army).write([army_output(army, rules, Path(path))], lambda _: force)


def export(army: Army, path: str | Path, rules: AnyRules | None = None, *, force: bool = False) -> None:
    """Write a roster, in the format that the path's extension names. `force` lets it replace any file."""
    from gboh.disk.access import Output
    from gboh.disk.replacing import origin
    from gboh.sheets.render.formats import format_of
    from gboh.sheets.roster.model import roster
    from gboh.sheets.roster_files import ROSTER_FORMATS, roster_as

    army, rules = _with_its_rules(army if _is_in_its_file(army) else replace(army, file=""), rules)
    need_its_rules(army)
    verdict = judging.check(army, rules)
    data = roster_as(roster(verdict), format_of(Path(path), ROSTER_FORMATS), origin=origin(army, Path(path)))
    _disk_for(army, army.file).write([Output(Path(path), data)], lambda _: force)


def to_frame(subject: Army | Nation | str | Path, rules: AnyRules | None = None) -> "DataFrame":
    """A pandas table with a row for each kind of counter and leader that a nation's list has, or that an army has."""
    from gboh.sheets.frames import frame

    if isinstance(subject, Army):
        return frame(check(subject, rules), only_bought=True)
    return frame(check(Army(_nation(subject, rules)), rules), only_bought=False)


def _nation(nation: Nation | str | Path, rules: AnyRules | None) -> Nation:
    if isinstance(nation, str) and isinstance(rules, Setup):
        return rules.lists.find(nation)
    return nation if isinstance(nation, Nation) else load_nation(nation)


def _is_in_its_file(army: Army) -> bool:
    """Whether an army's file still holds it. If a program has changed the army, a roster may be the only copy."""
    with contextlib.suppress(GbohError):
        return bool(army.file) and replace(load_army(army.file), saved=None) == replace(army, saved=None)
    return False


def _with_its_rules(army: Army, rules: AnyRules | None) -> tuple[Army, Rules]:
    """Check a program's army as its file would be checked, and return it with the rules that judge it."""
    data = {key: getattr(army, key) for key in ("name", "player", "points", "doctrine", *Category)}
    data = {key: list(value) if isinstance(value, tuple) else value for key, value in data.items() if value is not None}
    file = Fields(data | {"elite": dict(army.elite)}, "The army")
    army, saved = replace(read_army(file, army.nation, army.saved), file=army.file), army.saved or Saved()
    if isinstance(rules, Setup):
        if army.file or saved.rules_fingerprint:  # A program that makes an army has named its list and size itself.
            army = under(replace(army, points=None) if rules.closed else army, rules).army
        return army, rules.rules
    if rules is not None:
        return army.with_rules_named(), rules
    if saved.own_rules:
        return army, read_carried(saved.own_rules, shipped.formula()).rules
    is_unsaved = not saved.rules_fingerprint  # It was built here, or put together by hand.
    return army, (is_unsaved and saved.rules) or RULES_1996


def _workspace(rules: Path | None = None) -> "Workspace":
    """A new workspace. It loads late, since every use of the package loads this module."""
    from gboh.disk.workspace import Workspace

    return Workspace(rules)


def _disk_for(army: Army, *read: str) -> "Disk":
    """A disk that refuses to replace the army's list, or the files that were `read`."""
    workspace = _workspace()
    for path in filter(None, (workspace.lists.path_of(army.nation), *read)):
        workspace.disk.also_read(Path(path))
    return workspace.disk
