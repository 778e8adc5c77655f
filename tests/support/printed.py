"""Rosters and match sheets as files, opened in a browser."""

from pathlib import Path

import gboh
from gboh.in_force.terms import Terms
from gboh.rules.buying import Buyer
from gboh.rules.counters import TROOPS
from gboh.search.bounds import ANYTHING
from gboh.search.clock import Clock
from gboh.search.leaders import staffs
from gboh.search.troops import TroopSearch


def opened(page, file="roster.html"):
    page.goto(Path(file).resolve().as_uri())
    return page


def losses(page, which="#losses"):
    return " ".join(page.inner_text(which).split())


def boxes_of(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(it => it.getBoundingClientRect().toJSON())")


def most_rows(id_):
    """The legal army with the most different counters and leaders, which makes the longest roster."""

    def different(_, count):
        return min(count, 1)

    terms = Terms(gboh.load_nation(id_))
    foot, horse = (TroopSearch(Buyer(terms.markets[c]), Clock(), ANYTHING, different).best().order for c in TROOPS)
    staff = max(staffs(terms.pool, Clock(), worth=different).values(), key=lambda found: found.worth).staff
    return gboh.Army(terms.nation, foot, horse, staff.ids, name="A name of quite some length", player="A player")
