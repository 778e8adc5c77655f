"""The classes and the look that a list takes from ours.

Lists of format 1 had neither. So a row with the id of one of our counters has that counter's class unless it says
otherwise, and a list with the id of one of ours has that list's look. A list that a player types may rely on this too.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import tomli

from gboh import resources
from gboh.rules.counters import TroopClass


def our_class(id_: str, type_: str) -> str:
    """The class of our counter with this id, or '' if there is none that a counter of this type can have."""
    class_ = _our_classes().get(id_, "") if any(type_ in one.types for one in TroopClass) else ""
    return class_ if class_ and type_ in TroopClass(class_).types else ""


def our_look(id_: str) -> Mapping[str, Any]:
    """The [look] table of our list with this id. It is empty if we have no such list."""
    return dict(_our_list(id_)["look"]) if id_ in resources.list_ids() else {}


@cache
def _our_classes() -> dict[str, str]:
    rows = (row for id_ in resources.list_ids() for row in _our_list(id_)["mounted"]["counters"])
    return {row["id"]: row["class"] for row in rows if "class" in row}


@cache
def _our_list(id_: str) -> dict[str, Any]:
    return tomli.loads((resources.folder("lists") / f"{id_}.toml").read_text("utf-8"))
