"""The builder's page and its links."""

import html
import re

from gboh.rules.ruleset import Rules

ELITE = Rules(elite=True)

LINK = (
    "/army?nation=drill&infantry=phalanx+peltast+archer+phalanx+peltast+archer"
    "&mounted=2*companion+scout+elephant&leaders=king+general+mcc"
)


def words(app, query, part="main"):
    """The text of a part of the builder's page."""
    page = app.test_client().get(f"/army?{query}", follow_redirects=True).text
    start = page.index("<main>" if part == "main" else f'id="{part}"' if part != "dock" else 'class="dock"')
    end = page.index("</main>" if part == "main" else "</section>", start)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page[start:end])).split())
