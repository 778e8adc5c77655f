"""An event's file and its players' results, as earlier releases wrote them.

Every other change of format only added keys, which may be left out. An old game's code needs nothing either: it has
its armies as codes where a new one has links, and gboh takes both wherever it takes an army.
"""

from collections.abc import Mapping
from typing import Any


def upgraded_event(data: Mapping[str, Any]) -> dict[str, Any]:
    """Name the scoring of an event.toml of format 1, which knew only one. The event keeps that to its end."""
    return {"tie_break": "total", **data}


def upgraded_result(data: Mapping[str, Any]) -> dict[str, Any]:
    """Give a result of format 1 an empty table of Rout Levels, since it does not say at which it was played."""
    return {"levels": {}, **data}
