"""A player presses things at random, in several tabs and with storage that refuses at any write.

Whatever he was told is saved must stay in the browser, or be there to bring back from the bin. He marks all that he
types with a word of its own, so the referee need only look for those words, and for the counters that he bought.
"""

import itertools
import json
import random
import re
from collections import Counter
from functools import cache
from urllib.parse import parse_qsl

import pytest
from event_desk import code, through
from helpers import SEEDS
from tabs import Tab, tracked

from gboh.documents.codes import PACK_CODE

STEPS = 300
MARK = re.compile(r"mark\d+x|(?<=\" = )\d{4}|(?<=ph = )\d{4}")


def picks_in(link):
    pairs = dict(parse_qsl(link))
    runs = (run.rpartition("*") for part in ("infantry", "mounted", "leaders") for run in pairs.get(part, "").split())
    return frozenset(
        (id_, n)
        for id_, all_ in sum((Counter({id_: int(n or 1)}) for n, _, id_ in runs), Counter()).items()
        for n in range(all_)
    )


@cache
def facts_in(key, text):
    """The marks in an entry, and the counters of an army. The bin's entries hold other entries."""
    data = json.loads(text)
    if key.startswith("gboh/bin/"):
        return frozenset().union(*(facts_in(*entry) for entry in data["before"].items() if entry[1]))
    words = PACK_CODE.read(data["code"]) if "code" in data else data.get("text", text)
    return frozenset([*MARK.findall(words), *([picks_in(data["link"])] if "link" in data else [])])


def missing(facts, stored):
    held = frozenset().union(*(facts_in(*entry) for entry in stored.items()))
    armies = [one for one in held if isinstance(one, frozenset)]
    return {
        fact for fact in facts if fact not in held and (isinstance(fact, str) or not any(fact <= one for one in armies))
    }


def after_a_restart(stored):
    """All that he has, or gets by pressing the buttons of the bin: each in a browser of its own."""
    browsers = [Tab(dict(stored)).press("/bin", value).stored for value in Tab(stored).go("/bin").buttons("back")]
    found = [entry for one in [stored, *browsers] for entry in one.items() if not entry[0].startswith("gboh/bin/")]
    return {f"{key}{n}": text for n, (key, text) in enumerate(found)}


@cache
def packs():
    tabs = Tab().go("/club").click("format elite"), Tab().go("/list?id=greek").type({"infantry sacred-band max": "2"})
    return [tab.go("/pack").box("link") for tab in tabs]


class Player:
    def __init__(self, seed):
        self.dice, self.stored, self.numbers = random.Random(seed), {}, itertools.count(1000)
        self.saved, self.backups, self.done = {}, [], Counter()  # each fact, with the tab that called it saved
        self.tabs, self.is_refusing = [self.new_tab(), self.new_tab()], False

    def new_tab(self):
        return Tab(self.stored, lambda _: self.is_refusing).go("/armies")

    def step(self):
        steps = [self.buy] * 4 + [self.type_notes] * 3 + [self.back] * 3 + [self.undo, self.bring_back] * 2
        steps += [self.reload, self.open_an_army, self.replace_picks, self.delete, self.restart, self.accept]
        steps += [
            self.type_a_rule,
            self.correct_a_list,
            self.correct_a_row,
            self.count_counters,
            self.set_aside,
            self.back_up,
        ]
        steps += [self.think_again, self.think_again, self.restore, self.play, self.take_an_entry, self.strike_off]
        act, tab = self.dice.choice(steps), self.dice.choice(self.tabs)
        self.is_refusing, before = self.dice.random() < 0.15, dict(self.stored)
        tab.agrees = not self.is_refusing  # He deletes nothing for good.
        act(tab)
        self.done[act.__name__] += self.stored != before
        if tab.problem:
            self.done["refused"] += 1
            assert self.stored == before, tab.problem
        assert not missing(self.saved, self.stored), act.__name__

    def told(self, tab, *facts):
        if not tab.problem and "Not saved" not in tab.text:
            self.saved |= dict.fromkeys(facts, tab)

    def mark(self):
        return f"mark{next(self.numbers)}x"

    def press(self, tab, pattern, **boxes):
        return tab.click_any(self.dice, pattern, **boxes)

    def in_the_builder(self, tab):
        return tab if tab.answer.address.startswith("/army?") else self.open_an_army(tab)

    def note_the_army(self, tab):
        if "· saved" in tab.text:
            self.told(tab, picks_in(tab.answer.address.partition("?")[2]))

    def open_an_army(self, tab):
        saved = re.findall(r'href="#(/army\?saved=[^"]+)"', tab.go("/armies").answer.html)
        return tab.go(self.dice.choice([*saved[:3], "/army?nation=indian"]))

    def buy(self, tab):
        self.press(self.in_the_builder(tab), "buy ")
        self.note_the_army(tab)

    def think_again(self, tab):
        """Buy, go Back, and buy something else."""
        self.buy(tab)
        self.back(tab)
        self.buy(tab)

    def replace_picks(self, tab):
        self.press(self.in_the_builder(tab), "clear|surprise|start ")
        self.note_the_army(tab)

    def type_notes(self, tab):
        shown = re.search(r'(?s)<textarea name="notes"[^>]*>\n(.*?)<', self.in_the_builder(tab).answer.html)[1]
        kept = shown if self.dice.random() < 0.8 else "Pasted over,"
        self.told(tab.type({"notes": f"{kept} {(mark := self.mark())} {self.dice.randbytes(12).hex()}"}), mark)
        assert mark in tab.answer.html

    def type_on(self, tab, address, box):
        shown = re.search(rf'name="{box}" value="([^"]*)"', tab.go(address).answer.html)[1]
        if len(shown) < 150:
            self.told(tab.type({box: shown + (mark := self.mark())}), mark)

    def type_a_rule(self, tab):
        self.type_on(tab, "/rules", "name")

    def correct_a_list(self, tab):
        self.type_on(tab, "/list?id=greek", "infantry sacred-band name")

    def correct_a_row(self, tab):
        """Or look at only what he has bought, if he has bought anything."""
        if self.press(self.in_the_builder(tab), "unfold |show bought") and (save := tab.buttons("correct ")):
            tab.click("correct ", **{f"says {save[0].split()[1]} size": str(self.dice.randint(3, 6))})
            self.note_the_army(tab)

    def count_counters(self, tab):
        number = next(self.numbers)
        self.told(tab.go("/collection").type({f"owned é{number}": str(number)}), str(number))

    def back(self, tab):
        tab.back() if len(tab.history) > 1 else tab.reload()
        tab.problem = ""  # That page may be gone.

    def reload(self, tab):
        tab.reload().problem = ""

    def restart(self, tab):
        self.tabs[self.tabs.index(tab)] = self.new_tab()
        tab.problem = ""

    def undo(self, tab):
        """It may take back what this tab has done, and a change of picks that is on show."""
        tab.problem, shown = "", picks_in(tab.answer.address.partition("?")[2])
        if self.press(tab, "undo"):
            for fact in missing(self.saved, self.stored):
                assert self.saved.pop(fact) is tab or (isinstance(fact, frozenset) and fact <= shown)
            self.note_the_army(tab)

    def delete(self, tab):
        self.press(tab.go(self.dice.choice(["/armies", "/armies", "/events"])), "delete ")

    def bring_back(self, tab):
        self.press(tab.go("/bin"), "back ")

    def accept(self, tab):
        self.press(through(self.dice.choice(packs()), tab), "accept")

    def set_aside(self, tab):
        self.press(tab.go(self.dice.choice(["/club", "/lists", "/collection"])), "standard|format|remove|clear")

    def back_up(self, tab):
        self.backups.append((tab.press("/armies", "backup").download, dict(self.saved)))

    def restore(self, tab):
        """Here, and in a new browser, which must then have all that he had."""
        tab.go("/armies")
        if self.backups:
            file, saved = self.dice.choice(self.backups)
            assert not missing(saved, Tab().press("/armies", "restore", file=file).stored)
            self.told(tab.press("/armies", "restore", file=file), *saved.keys() - self.saved.keys())

    def play(self, tab):
        tab.press("/play", "start", a1_code=entry("Ann"), b1_code=entry("Ben"))
        if not tab.problem and not self.is_refusing:  # The tracker writes this itself.
            key = tracked(tab.answer.html)["key"]
            self.stored[key] = json.dumps({"format": 1, "lost": [mark := self.mark()], "past": []})
            self.saved[mark] = None

    def at_the_desk(self, tab):
        events = re.findall(r'href="#(/event\?[^"]+)"', tab.go("/events").answer.html)
        return tab.go(self.dice.choice(events)) if events else tab.click("new", name="Cup", format="1996")

    def take_an_entry(self, tab):
        if not self.at_the_desk(tab).problem:
            text = f'nation = "indian"\nplayer = "{(mark := self.mark())}"'  # It is not legal, so it waits.
            self.told(tab.click("receive", text=self.dice.choice([text, code(mark, "indian")])), mark)

    def strike_off(self, tab):
        self.press(self.at_the_desk(tab), "drop |dismiss ")


@cache
def entry(player):
    return code(player, "indian")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_all_that_was_called_saved_is_there_or_can_be_brought_back(seed):
    player = Player(seed)
    for number in range(1, STEPS + 1):
        player.step()
        if number % 150 == 0:
            assert not missing(player.saved, after_a_restart(player.stored))
    assert min(player.done[name] for name in ("buy", "type_notes", "delete", "accept", "bring_back", "refused")) > 1
