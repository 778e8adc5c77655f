"""Tabs in the middle of building an army or playing a game."""

import json

from clubs import corrected
from event_desk import code
from tabs import Tab, tracked


def building(tab=None):
    tab = (tab or Tab()).go("/army?nation=early-macedonian")
    return tab.press(None, "buy macedon-ph").press(None, "buy companion")


def playing(tab=None, lost=("0/0/thebes-hoplite/0",)):
    tab = (tab or Tab()).press("/play", "start", a1_code=code("Ann"), b1_code=code("Ben", "persian"))
    key = tracked(tab.answer.html)["key"]
    tab.stored[key] = json.dumps({"format": 1, "lost": list(lost), "past": []})
    return tab


def pack_link():
    tab = corrected().type({"infantry veteran-cohort tq": "5"})
    return tab.go("/club").press(None, "format elite").go("/pack").box("link")
