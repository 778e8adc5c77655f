"""The way in for the app's worker, which runs gboh in the browser."""

import gc
import json
import random
from collections.abc import Callable
from functools import cache
from urllib.parse import parse_qsl

from gboh.armies import shipped
from gboh.armies.setup import Setup
from gboh.search.clock import Clock
from gboh.web.exchange import Answer, Ask, Browser, Host, Tab, ask_from_json
from gboh.web.router import respond

SEARCH_SECONDS = 60.0  # The player sees the time pass, and can cancel.
ROOT = "#"  # A static host has only the one page, so the rest of an address follows this sign.


@cache
def _setup() -> Setup:
    gc.freeze()  # What is loaded by now stays, so the collector need never look at it.
    return Setup(shipped.catalog())


def host(progress: Callable[[float, float], None] = lambda used, most: None) -> Host:
    """The host for one request. `progress` hears the seconds that a long search has used, and those that it may use."""
    return Host(_setup(), lambda: Clock(SEARCH_SECONDS, lambda used: progress(used, SEARCH_SECONDS)), ROOT)


def answer(ask: str, progress: Callable[[float, float], None]) -> str:
    """Answer a request of the page's script. Both are JSON."""
    return json.dumps(respond(ask_from_json(json.loads(ask), host(progress))).to_json())


def tidy_up() -> None:
    """Collect a request's garbage once its answer has gone, or it would pile up and stall a later tap."""
    gc.collect(0)


def first_pages() -> dict[str, Answer]:
    """The nations and each one's empty army, by their addresses, as a player with nothing stored gets them."""
    browser = Browser(tab=Tab("new"))  # With an id, the page is not made in haste.
    addresses = ("/", *(f"/army?nation={id_}" for id_ in _setup().lists.ids))
    return {page.address: page for page in (_page(address, browser) for address in addresses)}


def warm_up() -> None:
    """Load and work out what most visits need, for a snapshot to hold. Nothing of the player's goes into it."""
    *_, empty = first_pages()
    army = _page(f"{empty}&do=finish", Browser(acting=True))
    browser = Browser().after(army.writes, army.tab)
    for address in ("/", "/armies", "/play", "/club", army.address.replace("/army", "/roster", 1)):
        _page(address, browser)
    gc.collect()
    gc.freeze()


def wake_up() -> None:
    """Every start from one snapshot has the same dice, until this has run."""
    random.seed()


def _page(address: str, browser: Browser) -> Answer:
    path, _, query = address.partition("?")
    return respond(Ask(host(), path, dict(parse_qsl(query)), browser=browser))
