"""The app without a browser: what its script would send, store and remember in the history."""

import base64
import html
import itertools
import json
import re
from functools import lru_cache
from html.parser import HTMLParser
from urllib.parse import parse_qsl

from gboh.documents.stored import for_scripts
from gboh.web import in_browser
from gboh.web.exchange import ask_from_json
from gboh.web.router import respond

DAY = 86_400_000
_IN_THE_TAB = "|".join(kind["pattern"] for kind in for_scripts()["kinds"] if kind["place"] == "TAB")
_WRITERS = itertools.count()


@lru_cache(maxsize=8)
def text_of(page):
    """The words of some HTML, on one line."""
    return " ".join(html.unescape(re.sub(r"(?s)<(style|textarea).*?</\1>|<[^>]+>", " ", page)).split())


class Tab:
    """Tabs of one browser share `stored`. `refuses` is given what storage would hold after an answer's writes."""

    def __init__(self, stored=None, refuses=lambda would_be: False):
        self.stored, self.refuses, self.own = {} if stored is None else stored, refuses, {}
        self.writer, self.now, self.agrees = f"tab-{next(_WRITERS)}", 1_800_000_000_000, True
        self.history, self.tab, self.answer, self.questions = [], {}, None, []

    def go(self, address):
        """Follow a link."""
        return self._ask(address, {}, {}, [], "link")

    def press(self, address, do=None, boxes=None, file=None, files=(), **more):
        """Send a form. Without an address, it is that of the page."""
        params = {**({"do": do} if do else {}), **(boxes or {}), **more}
        tab = {} if address == "/open" else self.tab
        return self._ask(address or self.answer.address, tab, params, [file] if file else files, "button")

    def type(self, boxes):
        return self.press(None, "set", boxes, typed=" ".join(boxes))

    def buttons(self, pattern):
        """The values of the buttons on show that match, and that can be pressed."""
        return [value for value in _sent_by_buttons(self.answer.notice + self.answer.html) if re.match(pattern, value)]

    def click(self, pattern, file=None, **boxes):
        """Press the first button whose value matches, with its form as the page has it."""
        action, fields = _sent_by_buttons(self.answer.notice + self.answer.html)[self.buttons(pattern)[0]]
        return self.press(action, boxes=fields | boxes, file=file)

    def click_any(self, dice, pattern, **boxes):
        """Press any one of the buttons that match. Says whether there was one."""
        values = self.buttons(pattern)
        return bool(values and self.click(re.escape(dice.choice(values)) + "$", **boxes))

    def follow(self, words):
        links = re.findall(r'(?s)<a [^>]*href="#(/[^"]*)"[^>]*>(.*?)</a>', self.answer.html)
        return self.go(html.unescape(next(address for address, text in links if words in html.unescape(text))))

    def reload(self):
        return self._ask(*self.history[-1], {}, [], "history")

    def refresh(self):
        """Ask again for a page that was made in haste."""
        return self._ask(*self.history[-1], {}, [], "refresh")

    def back(self):
        self.history.pop()
        return self.reload()

    def box(self, id_):
        return html.unescape(re.search(rf'(?s)<textarea id="{id_}"[^>]*>(.*?)</textarea>', self.answer.html)[1])

    @property
    def text(self):
        return text_of(self.answer.html + self.answer.notice)

    def _ask(self, address, tab, params, files, by):
        path, _, query = address.partition("?")
        files = [{"name": name, "data": base64.b64encode(data).decode()} for name, data in files]
        ask = {"path": path, "params": {**dict(parse_qsl(query)), **params}, "files": files}
        action = {"acting": by == "button", "refreshing": by == "refresh", "refusals": 0, "agreed": []}
        answer = self._answer(ask, {"tab": tab, **action})
        self.problem, self.download = answer.problem, answer.download
        if answer.html and not (by == "button" and answer.problem):
            self.answer, self.tab = answer, json.loads(json.dumps(answer.to_json()["tab"]))
            address = answer.address or address
            if self.history and (by in ("history", "refresh") or answer.same_step or address == self.history[-1][0]):
                self.history.pop()
            self.history.append((address, self.tab))
        return self

    def _answer(self, ask, action):
        browser = {"writer": self.writer, "now": self.now, "home": "https://club.example/"}
        while True:
            sent = {**ask, "browser": {**browser, **action, "stored": self.stored | self.own}}
            answer = respond(ask_from_json(sent, in_browser.host()))
            if answer.question:
                self.questions.append(answer.question)
                if not self.agrees:
                    return answer
                action["agreed"].append(answer.question)
            elif self._commit(answer.writes):
                return answer
            else:
                action["refusals"] += 1

    def _commit(self, writes):
        """All or none. How store.js finds an order in which the writes fit is tested in Chromium."""
        lasting = {key: text for key, text in writes.items() if not re.fullmatch(_IN_THE_TAB, key)}
        grows = any(len(text or "") > len(self.stored.get(key, "")) for key, text in lasting.items())
        if grows and self.refuses({key: text for key, text in (self.stored | lasting).items() if text is not None}):
            return False
        for key, text in writes.items():
            area = self.stored if key in lasting else self.own
            area.pop(key, None)
            area |= {} if text is None else {key: text}
        return True


def tracked(page):
    """What a page tells its tracker."""
    return json.loads(html.unescape(re.search(r'data-tracker="([^"]+)"', page)[1]))


def size(stored):
    """As a browser counts it."""
    return sum(len(key) + len(text) for key, text in stored.items())


def with_room(stored, free):
    """A tab of a browser that has room for so many more characters."""
    most = size(stored) + free
    return Tab(stored, lambda would_be: size(would_be) > most)


@lru_cache(maxsize=8)  # A click asks several times, and parsing a page takes as long as making it.
def _sent_by_buttons(page):
    return _Forms(page).sent


class _Forms(HTMLParser):
    """What each button named `do` would send: its form's address, with the hidden fields and its own value."""

    def __init__(self, page):
        super().__init__()
        self.sent, self._action, self._fields = {}, "", {}
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self._action, self._fields = attrs["action"], {}
        elif tag == "input" and attrs.get("type") == "hidden":
            self._fields[attrs["name"]] = attrs["value"]
        elif tag == "button" and attrs.get("name") == "do" and "aria-disabled" not in attrs:
            sent = attrs.get("formaction", self._action), self._fields | {"do": attrs["value"]}
            self.sent.setdefault(attrs["value"], sent)
