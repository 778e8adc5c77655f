"""The builder's page and its links."""

import html
import re
from unittest.mock import patch

from helpers import served_setup
from tabs import Tab

from gboh.rules.ruleset import Rules
from gboh.web import in_browser
from gboh.web.exchange import Host

ELITE = Rules(elite=True)

LINK = (
    "/army?nation=drill&infantry=phalanx+peltast+archer+phalanx+peltast+archer"
    "&mounted=2*companion+scout+elephant&leaders=king+general+mcc"
)


class ServedTab(Tab):
    """A tab on `gboh serve`, which has the lists of this folder, and may have a collection and rules."""

    def __init__(self, **options):
        super().__init__()
        setup = served_setup(**options)
        self._served = patch.object(in_browser, "host", lambda: Host(setup(), root=in_browser.ROOT))

    def go(self, address):
        with self._served:
            return super().go(address)

    def press(self, *form, **inputs):
        with self._served:
            return super().press(*form, **inputs)


def pressed(query, do, inputs=None, **options):
    """The tab after a button of the builder has been pressed on the army of this query."""
    return ServedTab(**options).press(f"/army?{query}", do, inputs)


def words(app, query, part="main"):
    """The text of a part of the builder's page, as a server gives it."""
    page = app.test_client().get(f"/army?{query}").text
    return words_in(page.partition("<main>")[2].partition("</main>")[0], part)


def words_in(page, part="main"):
    """The text of the builder's HTML, or of its section with this id."""
    if part != "main":
        page = page[page.index(f'id="{part}"') :].partition(">")[2].partition("</section>")[0]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())
