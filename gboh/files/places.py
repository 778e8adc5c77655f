"""Where the data that comes with gboh is, and where a player keeps lists of his own."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
OWN_LISTS_VARIABLE = "GBOH_LISTS"


def shipped(folder: str) -> Path:
    """A wheel has lists/ and templates/ inside the package, and a clone has them beside it."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def own_lists() -> Path:
    if chosen := os.environ.get(OWN_LISTS_VARIABLE):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("gboh", appauthor=False) / "lists"
