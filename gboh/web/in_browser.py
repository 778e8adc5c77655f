"""The way in for the app's worker, which runs gboh in the browser."""

import contextlib
import gc
import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from gboh.core import shipped
from gboh.core.choices import FreePicks
from gboh.core.setup import Setup
from gboh.search.clock import Clock
from gboh.web.exchange import Host, ask_from_json
from gboh.web.router import respond

SEARCH_SECONDS = 60.0  # The player sees the time pass, and can cancel.
ROOT = "#"  # A static host has only the one page, so the rest of an address follows this sign.


@cache
def _host() -> Host:
    gc.freeze()  # What is loaded by now stays, so the collector need never look at it.
    return Host(Setup(shipped.catalog()), FreePicks(), root=ROOT)


def host(progress: Callable[[float, float], None] = lambda used, most: None) -> Host:
    """The host for one request. `progress` hears the seconds that a long search has used, and those that it may use."""
    clock = Clock(SEARCH_SECONDS, lambda used: progress(used, SEARCH_SECONDS))
    return replace(_host(), long_search=lambda: contextlib.nullcontext(clock))


def answer(ask: str, progress: Callable[[float, float], None]) -> str:
    """Answer a request of the page's script. Both are JSON."""
    return json.dumps(respond(ask_from_json(json.loads(ask), host(progress))).to_json())
