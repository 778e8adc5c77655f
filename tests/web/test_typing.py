"""Typing key by key, with pauses in which gboh answers, in Chromium and in WebKit."""

import pytest
from event_desk import code
from other_browsers import BACKSPACE, webkit
from typists import Chromium, Typist

pytestmark = pytest.mark.engine("shared")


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
