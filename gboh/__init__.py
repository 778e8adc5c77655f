"""An army builder for competition play of the Great Battles of History games.

The names in `__all__` are the public API, described in docs/api.md. Everything else may change.
"""

from typing import TYPE_CHECKING

from gboh.errors import GbohError, ImpossibleError, InputError
from gboh.version import __version__

if TYPE_CHECKING:
    from gboh.api import (
        build,
        check,
        complete,
        export,
        load_army,
        load_nation,
        load_rules,
        nations,
        save_army,
        to_frame,
    )
    from gboh.engine.check import Verdict
    from gboh.rules.army import Army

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
    "to_frame",
]


def __getattr__(name: str) -> object:
    """Load the API when it is first asked for, so that a command which needs none starts sooner."""
    if name not in __all__:
        raise AttributeError(f"module 'gboh' has no attribute '{name}'")
    from gboh import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
