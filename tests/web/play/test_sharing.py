"""The Share page. Its QR codes are read back by ZXing, from a picture of the screen."""

import re

import pytest
import zxingcpp
from browsing import PHONE, built, visit
from busy_tabs import building
from clubs import army_of, corrected
from event_desk import code
from PIL import Image
from shared_codes import renamed
from tabs import Tab

import gboh
from gboh.documents.links import as_query, to_pairs
from gboh.rules.ruleset import RULES_1996
from gboh.web.play.printing import MOST_QR_BYTES, qr_svg

pytestmark = pytest.mark.engine("shared")


def shared(tab):
    return tab.press(tab.answer.address.replace("/army", "/share"))


def scanned(page):
    page.screenshot(path="screen.png")
    with Image.open("screen.png") as picture:
        return [found.text for found in zxingcpp.read_barcodes(picture, try_invert=False)]


@pytest.mark.parametrize(("theme", "forced"), [("light", "none"), ("dark", "none"), ("dark", "active")])
def test_the_link_scans_from_a_phones_first_screen(page, site, theme, forced):
    club = site.replace("127.0.0.1", "club.localhost")  # the same server, under a name of its own
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme=theme, forced_colors=forced)
    address = f"/share?{as_query(to_pairs(gboh.build('persian', seed=1), RULES_1996))}"
    link = visit(page, f"{club}#{address}").input_value("#link")
    assert link.startswith(f"{club}#gboh1-")
    assert scanned(page) == [link]


def test_where_no_other_phone_can_open_a_link_it_holds_the_code(page, site):
    for address in (site, (built() / "gboh.html").as_uri()):
        visit(page, f"{address}#/share?nation=greek")
        assert scanned(page) == [page.input_value("#code")]
        assert "paste the code under Open an army" in page.inner_text("figcaption")


def test_the_longest_text_still_scans_at_a_phones_width(page):
    text = "".join(code(str(number)) for number in range(12))[:MOST_QR_BYTES]
    page.set_viewport_size(PHONE)
    page.set_content(f'<div style="width: 300px">{qr_svg(text)}</div>')
    assert (len(text), scanned(page), qr_svg(text + "x")) == (MOST_QR_BYTES, [text], "")


def test_a_corrected_list_still_fits_a_qr_code():
    assert "<svg" in shared(army_of(corrected(), "Caesar")).answer.html


def test_a_link_that_is_too_long_for_a_qr_code_says_so():
    tab = shared(army_of(renamed(12), "Persian"))
    assert "This link is too long for a QR code that a phone can scan, since it holds a whole list." in tab.text
    assert "<svg" not in tab.answer.html


def test_it_says_when_the_army_is_not_ready():
    assert "This army is unfinished. You can still share it." in shared(building()).text
    illegal = Tab().go("/share?nation=greek&infantry=9*sacred-band").text
    assert re.search(r"This army is not legal\. Infantry: .* You can still share it\.", illegal)
    assert "This army is" not in shared(army_of(Tab(), "Greek")).text
