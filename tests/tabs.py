"""The app without a browser: what its script would send, and what it would store."""

import html
import re
from urllib.parse import parse_qsl

from gboh import in_browser
from gboh.web.exchange import Ask, Browser, File
from gboh.web.router import respond


class Tab:
    def __init__(self, stored=None):
        self.stored, self.tab, self.answer = {} if stored is None else stored, {}, None

    def go(self, address):
        """Follow a link."""
        self.tab = {}
        return self._ask(address, {}, [], acting=False)

    def press(self, address, do=None, boxes=None, file=None, files=(), **more):
        """Send a form. Without an address, it is that of the page."""
        params = {**({"do": do} if do else {}), **(boxes or {}), **more}
        return self._ask(
            address or self.answer.address, params, [File(*one) for one in ([file] if file else files)], acting=True
        )

    def type(self, boxes):
        return self.press(None, "set", boxes)

    def follow(self, words):
        links = re.findall(r'(?s)<a [^>]*href="#(/[^"]*)"[^>]*>(.*?)</a>', self.answer.html)
        return self.go(html.unescape(next(address for address, text in links if words in html.unescape(text))))

    def box(self, id_):
        return html.unescape(re.search(rf'(?s)<textarea id="{id_}"[^>]*>(.*?)</textarea>', self.answer.html)[1])

    @property
    def text(self):
        visible = re.sub(r"(?s)<(style|textarea).*?</\1>|<[^>]+>", " ", self.answer.html)
        return " ".join(html.unescape(visible).split())

    def _ask(self, address, params, files, acting):
        path, _, query = address.partition("?")
        browser = Browser(
            dict(self.stored), self.tab, str(id(self)), 1_800_000_000_000, "https://club.example/", acting
        )
        answer = respond(Ask(in_browser.host(), path, {**dict(parse_qsl(query)), **params}, files, browser))
        for key, text in answer.writes.items():
            self.stored.pop(key, None)
            self.stored |= {} if text is None else {key: text}
        self.problem, self.download = answer.problem, answer.download
        if answer.html and not (acting and answer.problem):
            self.answer, self.tab = answer, answer.tab
        return self
