"""An event in the app, run by pressing its buttons."""

import html
import re

from tabs import Tab

import gboh
from gboh.documents.links import to_code
from gboh.event.messages import read_report, report_code
from gboh.rules.rout import Rout
from gboh.rules.ruleset import RULES_1996
from gboh.web.events import storage


def code(player, nation="greek", seed=1):
    return to_code(gboh.complete(gboh.Army(gboh.load_nation(nation), player=player), seed=seed), RULES_1996)


def begun(players="Ann Ben Cat Dan", **more):
    desk = Tab().press("/events", "new", name="Cup", seed="1", **more)
    return desk.press(None, "receive", text=" and ".join(map(code, players.split()))) if players else desk


def send(tab, form, do, **boxes):
    """Press a button of the form whose id begins so, with its hidden fields."""
    body = re.search(rf'(?s)<form action="/event" id="{form}.*?</form>', tab.answer.html)[0]
    hidden = {
        name: html.unescape(value) for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', body)
    }
    return tab.press(None, do, hidden | boxes)


def waiting(tab):
    return re.search(r'value="(enter [^"]+)"', tab.answer.html)[1]


def through(link, player=None):
    return (player or Tab()).go(f"/open?code={link.partition('#')[2]}")


def event_of(desk):
    return storage.read(re.search(r"id=([^&]+)", desk.answer.address)[1], desk.stored).event


def level(desk, name, handicap=0):
    player = event_of(desk).player(name)
    return Rout(player.points, player.ratio + handicap)


def paired_again():
    """Round 2 of a league, in which Ben had a handicap until round 1 was corrected and round 2 paired again.

    Gives the desk, and a function for the result that Play gives from the earlier link.
    """
    desk = send(begun("Ann Ben", handicap="1"), "next", "pair")
    second = event_of(desk).rounds[0].pairings[0].players[1]
    send(send(desk, "game-1-1", "result", ending=f"concede {int(second == 'Ben')}"), "next", "pair")
    link = Tab(desk.stored).go(desk.answer.address).follow("Links for Play").box("game-1")
    send(send(send(desk, "unpair", "unpair"), "game-1-1", "result", ending="no-show"), "next", "pair")
    sent = read_report(through(link).press(None, "start").go("/result?ending=time").box("result"))
    assert sent.levels == {"Ann": level(desk, "Ann"), "Ben": level(desk, "Ben", 1)}
    return desk, lambda ann, ben, time=True: report_code(sent._replace(losses={"Ann": ann, "Ben": ben}, time=time))
