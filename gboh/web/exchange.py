"""A request for a page, and its answer, whoever carries them."""

import base64
import contextlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gboh.core.setup import Setup
from gboh.errors import InputError
from gboh.render.html import page
from gboh.search.clock import Clock
from gboh.words import one_line

PAGE_SECONDS = 5.0  # for the searches that showing a page needs
NEEDS_SCRIPTS = "This page keeps its data in your browser, and so needs JavaScript."


class File(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Host:
    """What differs between the server and the browser's own copy of gboh."""

    setup: Setup
    long_search: Callable[[], AbstractContextManager[Clock]] = lambda: contextlib.nullcontext(Clock())
    root: str = ""  # goes before a page's path in a link


@dataclass(frozen=True)
class Browser:
    """What a page's script sends along."""

    stored: Mapping[str, str] = field(default_factory=dict)
    tab: Mapping[str, Any] = field(default_factory=dict)  # what the answer for this step of its history said to keep
    writer: str = ""  # tells this tab from the others
    now: int = 0  # in milliseconds
    home: str = ""  # the app's address, if it has one that others can open
    acting: bool = False  # The player pressed a button. A link alone never changes what is stored.
    durable: bool = False  # The browser has promised to keep what is stored.


@dataclass(frozen=True)
class Ask:
    host: Host
    path: str
    params: Mapping[str, str] = field(default_factory=dict)
    files: Sequence[File] = ()
    browser: Browser | None = None  # None without scripts
    game: Setup | None = None  # the player's, or an army's own

    @property
    def setup(self) -> Setup:
        return self.game or self.host.setup

    @property
    def file(self) -> File | None:
        return self.files[0] if self.files else None

    @property
    def stored(self) -> Mapping[str, str]:
        return self.browser.stored if self.browser else {}

    @property
    def action(self) -> tuple[str, str]:
        """What the button that was pressed does, and to what."""
        action, _, target = (self.params.get("do", "") if self.browser and self.browser.acting else "").partition(" ")
        return action, target

    def need_browser(self) -> Browser:
        if self.browser is None:
            raise InputError(NEEDS_SCRIPTS)
        return self.browser

    def link_to(self, code: str) -> str:
        """Nothing if the app has no address that others can open."""
        home = self.browser.home if self.browser else ""
        return home and home + (f"#{code}" if self.host.root else f"open?code={code}")

    def render(self, template: str, **values: object) -> str:
        return page(f"web/{template}.html", root=self.host.root, browser=self.browser, **values)


@dataclass
class Answer:
    title: str = ""
    html: str = ""  # of the page's main part
    address: str = ""  # of the page
    status: int = 200
    onward: bool = False  # There is no page here: go to the address.
    same_step: bool = False  # It makes no new step in the browser's history.
    ask_again: bool = False  # The page was made in haste, and the next asking will add to it.
    problem: str = ""
    download: File | None = None
    writes: dict[str, str | None] = field(default_factory=dict)  # to the browser's storage; None removes
    tab: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, object]:
        download = self.download and {"name": self.download.name, "data": base64.b64encode(self.download.data).decode()}
        keys = ("title", "html", "address", "same_step", "ask_again", "problem", "writes", "tab")
        return {**{key: getattr(self, key) for key in keys}, "download": download}


def ask_from_json(data: Mapping[str, Any], host: Host) -> Ask:
    files = [File(one_line(one["name"])[-100:], base64.b64decode(one["data"])) for one in data.get("files", ())]
    return Ask(host, data["path"], data["params"], files, Browser(**data["browser"]))
