"""An army builder for competition play of the Great Battles of History games.

The names in `__all__` are the public API, described in docs/api.md. Everything else may change.
"""

from gboh.api import build, check, complete, export, load_army, load_nation, load_rules, nations, save_army
from gboh.engine.check import Verdict
from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.rules.army import Army
from gboh.version import __version__

__all__ = [
    "Army",
    "GbohError",
    "ImpossibleError",
    "InputError",
    "Verdict",
    "__version__",
    "build",
    "check",
    "complete",
    "export",
    "load_army",
    "load_nation",
    "load_rules",
    "nations",
    "save_army",
]
