"""Every page of the app with something on it, to be shown in a browser."""

import html
import re
from functools import cache
from typing import NamedTuple

from browsing import settle
from busy_tabs import building, pack_link, playing
from clubs import owner
from event_desk import begun, code, paired_again, send, through
from own_nations import SELEUCIDS, started, typed_in, workbook
from tabs import Tab

ARMY = "nation=republican-roman&infantry=velites-i&name=Hammer"
PLAIN = ["", "armies", "bin", "play", "odds", "club", "rules", "prices", "lists", "list?id=greek", "collection"]
PLAIN += ["collection?box=Hoplite", "pack", "events", "match", "compare", "audit", "nowhere", "army?nation=persian"]
PLAIN += ["armies?sort=name", "armies?find=nothing", "army?nation=indian&points=9000"]
SHOW = """([stored, tab, address]) => {
  localStorage.clear();
  Object.entries(stored).forEach(([key, text]) => localStorage.setItem(key, text));
  history.replaceState({ tab }, "", `#${address}`);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


class Screen(NamedTuple):
    stored: dict
    tab: dict
    address: str

    @classmethod
    def of(cls, tab):
        return cls(dict(tab.stored), tab.tab, tab.answer.address)

    def show(self, page):
        """Show it in a page that has the app open."""
        page.evaluate(SHOW, list(self))
        return settle(page)


@cache
def screens():
    """Each screen, by a name."""
    desk = begun()
    invitation, entries = desk.box("link"), Screen.of(desk)
    event = send(send(desk, "next", "pair"), "game-1-1", "result", lost0="0", lost1="300").answer.address
    of_round = f"{event.partition('?')[2]}&round=1"
    table = html.unescape(
        re.search(r"https://\S+#gboh[\w-]+", Tab(desk.stored).go(f"/event/links?{of_round}").answer.html)[0]
    )
    message = Tab(desk.stored).go(f"/event/links?{of_round}").box("round")
    league, result = paired_again()
    stored = building(playing(building(desk).click("clear"))).stored
    whole = Tab(stored).go(f"/open?code={code('Ann', 'early-macedonian')}").press(None, "rename")
    of_army = whole.answer.address.partition("?")[2]
    club = owner().go("/").follow("Caesar").click("finish").go("/army?nation=indian&mounted=indian-elephant")
    club.click("rename").go("/club").click("format evening")
    owning = ("/", "/collection", "/army?nation=gallic", "/army?nation=indian", "/armies")
    addresses = {
        **{address: address for address in PLAIN},
        **{path: f"{path}?{of_army}" for path in ("roster", "share", "pull", "enemy")},
        **{f"event/{path}": f"event/{path}?{of_round}" for path in ("round", "links", "sheets", "standings")},
        "event": event[1:],
        "stand-ins": f"stand-ins?{of_army}&every=1",
        "match sheet": f"match?a1_code={code('Ann')}&b1_code={code('Ben', 'gallic')}",
        "long list": f"army?{ARMY}",
        "only what he has bought": f"army?{ARMY}&only=bought",
        "my counter says": f"army?{ARMY}&unfolded=velites-i",
        "my leader says": "army?nation=carthaginian&leaders=hanno&only=bought&unfolded=hanno",
        "dead end": "army?nation=eumenid&mounted=12*eumenid-elephant",
    }
    return {name or "nations": Screen(stored, {}, f"/{address}") for name, address in addresses.items()} | {
        "whole army": Screen.of(whole),
        "against": Screen.of(whole.press(f"/enemy?{of_army}", "typical gallic")),
        "fire": Screen(stored, {}, "/play?fire=1"),
        "roster in play": Screen.of(Tab(stored).go("/play").follow("Roster of Ann")),
        **{f"{address} with a collection": Screen.of(club.go(address)) for address in owning},
        "changes": Screen.of(club.follow("changes")),
        "builder with changes": Screen.of(club.follow("Open it as it is")),
        "blank list": Screen.of(started()),
        "own list": Screen.of(typed_in(SELEUCIDS[:-1])),
        "list choice": Screen.of(started().press("/lists", "import", file=("Seleucids.xlsx", workbook()))),
        "auction": Screen.of(begun("").click("auction", nation="greek", names="Ann 10\nBen 0")),
        "entries": entries,
        "invitation": Screen.of(through(invitation)),
        "offer": Screen.of(through(pack_link())),
        "choice of table": Screen.of(Tab().press("/open", code=message)),
        "ruling": Screen.of(league.press(None, "receive", text=f"{result(5, 6)} {code('Ivy')}")),
        "table": Screen.of(through(table)),
        "result": Screen.of(through(table).click("start").go("/result?ending=time")),
    }
