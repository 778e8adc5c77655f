"""Typing key by key in a browser."""

import json
from urllib.parse import parse_qsl

from other_browsers import BACKSPACE, HELPERS

FOCUS = """
const box = await find(`main [name="${NAME}"]`);
for (let part = box; (part = part.parentElement?.closest("details")); ) part.open = true;
box.focus();
"""

# The page is busy from when it saves what he has typed until gboh has answered.
EXPECT_AN_ANSWER = """
await find("h1");
window.answered = new Promise((done) => {
  new MutationObserver(() => document.body.getAttribute("aria-busy") === "false" && done(true))
    .observe(document.body, { attributeFilter: ["aria-busy"] });
  setTimeout(done, 100_000, "No answer came.");
});
"""


class Chromium:
    """A page of Playwright's, driven as the other browsers are."""

    def __init__(self, page):
        self._page, self.reload = page, page.reload

    def open(self, address):
        self._page.goto("about:blank")
        self._page.goto(address)

    def keys(self, keys, pause=0):
        for key in keys:
            self._page.keyboard.press("Backspace" if key == BACKSPACE else key)
            self._page.wait_for_timeout(pause)

    def run(self, script):
        return self._page.evaluate(f"async () => {{ {script} }}")


class Typist:
    def __init__(self, driver, site):
        self.driver, self.site, self.keys = driver, site, driver.keys

    def run(self, script):
        return self.driver.run(HELPERS + script)

    def start(self, address):
        self.driver.open(f"{self.site}#{address}")

    def click(self, selector):
        assert self.run(f"await click({json.dumps(selector)}); await find('h1'); return true") is True

    def into(self, name, keys="", pause=0):
        assert self.run(f"const NAME = {json.dumps(name)};{FOCUS} return true") is True
        self.keys(keys, pause)
        return self

    def slowly(self, keys):
        """After each key he waits until the page has saved it of its own accord."""
        for key in keys:
            self.run(EXPECT_AN_ANSWER)
            self.keys(key)
            assert self.run("return answered") is True

    def box(self, name):
        return self.run(f"return (await find('main [name=\"{name}\"]')).value")

    def back(self, to):
        assert self.run(f"history.back(); await find({json.dumps(to)}); return true") is True

    def text(self):
        return self.run("await find('h1'); return document.body.innerText")

    def army(self):
        self.click("nav a[href$='/armies']")
        (entry,) = self.run("return Object.entries(localStorage).filter(([key]) => key.startsWith('gboh/army/'))")
        army = json.loads(entry[1])
        return dict(parse_qsl(army["link"]), notes=army["notes"])
