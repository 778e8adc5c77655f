"""Typing key by key, with pauses in which gboh answers, in Chromium and in WebKit."""

import json
from urllib.parse import parse_qsl

import pytest
from other_browsers import BACKSPACE, HELPERS, webkit
from test_event_pages import code

pytestmark = pytest.mark.engine("shared")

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


@pytest.fixture(params=["chromium", "webkit"])
def he(request, site):
    if request.param == "chromium":
        yield Typist(Chromium(request.getfixturevalue("page")), site)
    else:
        with webkit() as driver:
            yield Typist(driver, site)


def test_no_answer_rewrites_a_box_that_he_is_typing_in(he):
    he.start("/army?nation=greek")
    he.into("player").slowly("Ann Lee")
    he.into("name").slowly(" A  b")
    assert (he.box("name"), he.box("player")) == (" A  b", "Ann Lee")
    he.run("document.activeElement.setSelectionRange(2, 2)")
    he.slowly("nn")
    assert (he.box("name"), he.run("return document.activeElement.selectionStart")) == (" Ann  b", 4)

    # A held key, which repeats 30 times a second. WebKit takes 100 changes to its history in 10 s.
    he.into("notes", "x" * 130)
    he.keys(BACKSPACE * 125, 30)
    he.keys(" y")
    assert "could not start" not in he.text()
    army = he.army()
    assert (army["player"], army["name"], army["notes"]) == ("Ann Lee", "Ann b", "xxxxx y")

    he.click("nav a[href$='/club']")
    he.click("a[href$='/rules']")
    he.into("points").slowly("1,500")
    assert he.box("points") == "1,500"
    he.into("name", "Our game", 100)
    assert (he.box("points"), he.box("name")) == ("1500", "Our game")


def test_leaving_the_page_saves_what_he_has_just_typed(he):
    he.start("/armies")
    he.click("nav a[href$='#/']")
    he.click("a[href*='nation=greek']")
    he.into("notes", "Back")
    he.back("[data-page=nations]")
    assert he.army()["notes"] == "Back"

    he.click("#cards a")
    he.into("notes", "")
    he.run("document.activeElement.select()")
    he.keys("Reload")
    he.driver.reload()
    assert he.box("notes") == "Reload"

    he.click("nav a[href$='/club']")
    he.click("a[href$='/rules']")
    he.into("points", "many")
    he.into("boxes", "2")
    he.start("/club")
    assert "2 boxes" in he.text()
    he.click("a[href$='/rules']")
    assert (he.box("points"), "Not saved" in he.text(), he.army()["notes"]) == ("many", True, "Reload")


def test_what_waits_for_a_button_is_there_when_he_comes_back(he):
    he.start("/army?nation=greek")
    he.into("with", "2 archer")
    he.into("size", "20")
    he.click("[value='buy sacred-band']")
    he.click("[formaction='/share']")
    he.click("[data-page=share] .up")
    assert (he.box("with"), he.box("size")) == ("2 archer", "20")
    he.into("size", "00")
    he.click("#resize")
    he.run("document.getElementById('undo').focus()")
    he.click("#undo")
    assert he.box("size") == ""

    he.click("nav a[href$='/play']")
    for name in ("a1_code", "b1_code"):
        he.into(name, "")
        he.run(f"document.execCommand('insertText', false, '{code('Ann')}')")
    he.click("#sides > .controls button:not(.main)")
    he.back("[data-page=sides]")
    assert he.box("b1_code") == code("Ann")
