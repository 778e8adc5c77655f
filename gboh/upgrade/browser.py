"""What earlier releases have stored in a browser or a backup, in the newest format.

An entry is upgraded as it is read, and stays in storage as it was, so a full browser needs no room for that.
A backup of format 1 differs from the newest only in the entries that it can hold.
"""

import json
import re
from collections.abc import Mapping
from typing import Any

_BIN, _LOSSES = "gboh/bin/", "gboh/losses/"
_SET_ASIDE = "gboh/earlier/"  # rules and lists that were set aside before there was a bin
_SETUP_KEY = re.compile("gboh/rules$|gboh/list/")
FORMER_KEYS = {_BIN: (_SET_ASIDE,)}  # the other beginnings that the key of an entry of each kind may have


def newest_entry(kind: str, data: Any) -> Any:
    """Upgrade an entry's JSON data. `kind` is its key without the id. Damaged data may raise TypeError or KeyError."""
    if kind == _BIN and "entries" in data:
        return _set_aside_as_binned(data)
    if kind == _LOSSES and data["format"] == 1:
        return {"format": 2, "lost": data["lost"]}  # Only tracker.js reads `past`, so that upgrades it.
    return data


def newest_entries(entries: Mapping[str, str]) -> dict[str, str]:
    """Move the entries of a backup from their former keys to the present ones. A damaged entry stays as it is."""
    return dict(_moved(key, text) if key.startswith(_SET_ASIDE) else (key, text) for key, text in entries.items())


def _moved(key: str, text: str) -> tuple[str, str]:
    try:
        return _BIN + key.removeprefix(_SET_ASIDE), json.dumps(_set_aside_as_binned(json.loads(text)))
    except (ValueError, TypeError, KeyError, RecursionError):
        return key, text


def _set_aside_as_binned(data: Any) -> dict[str, Any]:
    setup = {key: data["entries"][key] for key in data["entries"] if _SETUP_KEY.match(key)}
    loss = {"how": "Set aside", "stays": True}
    return {"format": data["format"], "before": setup, "changed": data["changed"], "loss": loss}
