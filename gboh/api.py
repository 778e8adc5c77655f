"""The functions that programs may rely on."""

from pathlib import Path
from typing import TYPE_CHECKING

from gboh.engine import build as building
from gboh.engine import check as judging
from gboh.engine.check import Verdict
from gboh.rules.army import Army
from gboh.rules.nation import Nation
from gboh.rules.ruleset import RULES_1996, Rules

if TYPE_CHECKING:
    from gboh.disk.access import Disk
    from gboh.disk.workspace import Workspace


def nations() -> list[str]:
    """The ids of the shipped lists and of the user's own."""
    return _workspace().lists.ids


def load_nation(nation: str | Path) -> Nation:
    """A list, by its id, its name or the path of its file."""
    return _workspace().lists.at(nation) if isinstance(nation, Path) else _workspace().lists.find(nation)


def load_army(path: str | Path) -> Army:
    return _workspace().army(Path(path)).army


def load_rules(path: str | Path) -> Rules:
    return _workspace(Path(path)).setup.rules


def build(
    nation: Nation | str | Path, rules: Rules = RULES_1996, *, seed: int | None = None, points: int | None = None
) -> Army:
    """A complete legal army. The same seed gives the same army."""
    return complete(
        Army(nation if isinstance(nation, Nation) else load_nation(nation), points=points), rules, seed=seed
    )


def complete(army: Army, rules: Rules = RULES_1996, *, seed: int | None = None) -> Army:
    """A legal army that keeps all of this one."""
    return building.complete(army, rules, seed=seed)


def check(army: Army, rules: Rules = RULES_1996) -> Verdict:
    return judging.check(army, rules)


def save_army(army: Army, path: str | Path, rules: Rules = RULES_1996, *, force: bool = False) -> None:
    """Write an army file. A different file that is already there is replaced only with `force`."""
    from gboh.disk.workspace import army_output

    _disk_for(army).write([army_output(army, rules, Path(path))], force)


def export(army: Army, path: str | Path, rules: Rules = RULES_1996) -> None:
    """Write a roster, in the format that the path's extension names."""
    from gboh.disk.access import Kind, Output
    from gboh.render.formats import format_of
    from gboh.reports.roster import roster
    from gboh.reports.roster_files import ROSTER_FORMATS, roster_as

    data = roster_as(roster(check(army, rules)), format_of(Path(path), ROSTER_FORMATS))
    _disk_for(army).write([Output(Path(path), data, Kind.REPORT)])


def _workspace(rules: Path | None = None) -> "Workspace":
    """A new workspace. It loads late, since every use of the package loads this module."""
    from gboh.disk.workspace import Workspace

    return Workspace(rules)


def _disk_for(army: Army) -> "Disk":
    """A disk on which no write replaces the list that the army stands on."""
    workspace = _workspace()
    if path := workspace.lists.path_of(army.nation):
        workspace.disk.also_read(path)
    return workspace.disk
