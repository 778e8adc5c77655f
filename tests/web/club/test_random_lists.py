"""A player keeps lists at random, in two tabs and with storage that refuses at any write.

He gives each counter a name that no other has had, and never changes it. So the referee, who reads the stored packs as
plain TOML, can tell whether an id has ever named two counters.
"""

import itertools
import json
import random
import re
from collections import Counter
from functools import cache
from urllib.parse import parse_qsl

import pytest
import tomli
from helpers import SEEDS
from tabs import Tab

from gboh.documents.codes import PACK_CODE

STEPS = 180
NAMES = ("Celts", "Seleucids", "Ptolemies", "Indian")  # few, so that namesakes are common
TYPES = {"infantry": ("PH", "LI", "LG"), "mounted": ("HC", "LC", "EL indian"), "leaders": ("OC", "SC", "CC")}
OURS = "indian"


@cache
def unpacked(text):
    ((id_, data),) = tomli.loads(PACK_CODE.read(json.loads(text)["code"]))["lists"].items()
    return id_, data


def lists_in(stored):
    return dict(unpacked(text) for key, text in stored.items() if key.startswith("gboh/list/"))


def rows_of(data):
    return [(part, row) for part in TYPES for row in data[part]["counters"]]


class Player:
    def __init__(self, seed):
        self.dice, self.stored, self.numbers = random.Random(seed), {}, itertools.count(1000)
        self.tabs, self.is_refusing = [self.new_tab(), self.new_tab()], False
        self.named, self.armies, self.files, self.gone, self.done = {}, {}, [], set(), Counter()

    def new_tab(self):
        return Tab(self.stored, lambda _: self.is_refusing).go("/lists")

    def step(self):
        steps = [self.add] * 5 + [self.remove_row, self.type, self.undo, self.bring_in, self.start] * 2
        steps += [self.copy, self.rename, self.export, self.delete, self.back, self.restart, self.build, self.fit]
        act, tab = self.dice.choice(steps), self.dice.choice(self.tabs)
        self.is_refusing, before = self.dice.random() < 0.15, dict(self.stored)
        tab.agrees, tab.problem = not self.is_refusing, ""
        asked = act(tab)  # the id of the one list that he has asked to change
        self.done[act.__name__] += self.stored != before
        if tab.problem:
            self.done["refused"] += 1
            assert self.stored == before, tab.problem
        old, new = lists_in(before), lists_in(self.stored)
        assert {id_ for id_ in old if new.get(id_) != old[id_]} | ({OURS} & new.keys() - old.keys()) <= {asked}
        itself = {OURS, *(file.name.partition(".")[0] for file in self.files if act == self.bring_in)}
        assert act == self.undo or not (new.keys() - old.keys() - itself) & self.gone, "A list's id has come again."
        self.gone |= old.keys() - new.keys()
        for _, row in (pair for data in new.values() for pair in rows_of(data)):
            assert self.named.setdefault(row["id"], row["name"]) == row["name"], "An id names two counters."

    def mark(self):
        return f"Mark{next(self.numbers)}x"

    def press(self, tab, pattern, **boxes):
        return tab.click_any(self.dice, pattern, **boxes)

    def editing(self, tab):
        """The id of the list whose form he has before him, perhaps as it was long ago."""
        if not tab.answer.address.startswith("/list?") or self.dice.random() < 0.2:
            tab.go(f"/list?id={self.dice.choice([OURS, *lists_in(self.stored), *lists_in(self.stored)])}")
        return tab.answer.address.partition("=")[2]

    def start(self, tab):
        origin = self.dice.choice(["", "", OURS, *lists_in(self.stored)][:4])
        tab.go("/lists").click("new", name=self.dice.choice([*NAMES, self.mark()]), **{"from": origin})

    def copy(self, tab):
        tab.go(f"/list?id={OURS}").click("copy", copy_name=self.dice.choice(NAMES))

    def rename(self, tab):
        id_ = self.editing(tab)
        tab.type({"  name": self.dice.choice(NAMES)})
        assert lists_in(self.stored).get(OURS, {"name": "Indian"})["name"] == "Indian"
        return id_

    def add(self, tab):
        id_, part = self.editing(tab), self.dice.choice(list(TYPES))
        row = {"name": self.mark(), "role" if part == "leaders" else "type": self.dice.choice(TYPES[part]), "max": "3"}
        tab.click(f"add {part}", **{f"new_{part}_{key}": text for key, text in row.items()})
        if not tab.problem and id_ in lists_in(self.stored):
            assert row["name"] in [one["name"] for _, one in rows_of(lists_in(self.stored)[id_])]
        return id_

    def remove_row(self, tab):
        """Often the last of its part, whose number a count would give again."""
        id_ = self.editing(tab)
        self.press(tab, "remove mark") or self.press(tab, "remove ")
        return id_

    def type(self, tab):
        id_ = self.editing(tab)
        if boxes := re.findall(r'name="(\w+ \S* (?:tq|max|cost|group|initiative|slots of \w+))"', tab.answer.html):
            tab.type({self.dice.choice(boxes): self.dice.choice(["2", "4", "7", "", "many"])})
        return id_

    def fit(self, tab):
        id_ = self.editing(tab)
        self.press(tab, "fit|usual|ours ")
        return id_

    def undo(self, tab):
        id_ = self.editing(tab)
        self.press(tab, "undo")
        return id_

    def back(self, tab):
        tab.back() if len(tab.history) > 1 else tab.reload()

    def restart(self, tab):
        self.tabs[self.tabs.index(tab)] = self.new_tab()

    def delete(self, tab):
        self.press(tab.go("/lists"), f"remove {(id_ := self.dice.choice([OURS, *lists_in(self.stored)]))}$")
        return id_

    def export(self, tab):
        """A list comes whole into another browser, and its file is kept to be imported here later."""
        data = lists_in(self.stored).get(id_ := self.editing(tab))
        if data and rows_of(data):
            self.files.append(file := tab.click(f"download {self.dice.choice(['toml', 'xlsx'])}").download)
            other = Tab().press("/lists", "import", file=file)
            self.press(other, "replace" if id_ == OURS else "beside", name=data["name"])
            ((new_id, arrived),) = lists_in(other.stored).items()
            assert (new_id, arrived) == (id_, data)
            self.done["exported"] += 1

    def bring_in(self, tab):
        """A bare sheet or an earlier export. If it looks like a list of his, he keeps both, replaces, or walks away."""
        sheet = f"Name,Type,Size,TQ,Count\n{self.mark()},HI,5,6,9\n".encode()
        file = self.dice.choice([(f"{self.dice.choice(NAMES)}.csv", sheet), *self.files[-2:]])
        before = dict(self.stored)
        if not tab.go("/lists").press("/lists", "import", file=file).buttons("beside"):
            return None
        assert self.stored == before
        like = dict(parse_qsl(tab.answer.address.partition("?")[2]))["like"]
        match self.dice.choice(["replace", "beside", "neither"]):
            case "replace":
                self.done["replaced"] += not tab.click("replace").problem
                return like
            case "beside":
                tab.click("beside", name=self.mark())
        return None

    def build(self, tab):
        if (id_ := self.editing(tab)) in lists_in(self.stored) and not self.is_refusing:
            name = lists_in(self.stored)[id_]["name"]
            if self.press(tab.go("/").follow(f"{name} (" if id_ == OURS else name), "buy ") and not tab.problem:
                self.armies[tab.tab["id"]] = self.roster(tab.tab["id"])
            tab.problem = ""

    def roster(self, id_):
        """The counters of a saved army with their ratings and prices, as this browser shows them."""
        link = json.loads(self.stored[f"gboh/army/{id_}"])["link"]
        return Tab(dict(self.stored)).go(f"/download/csv?{link}").download.data


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_list_is_replaced_unasked_and_no_id_names_two_counters(seed):
    player = Player(seed)
    for _ in range(STEPS):
        player.step()
    assert {id_: player.roster(id_) for id_ in player.armies} == player.armies
    kinds = ("start", "add", "remove_row", "undo", "bring_in", "delete", "build", "exported", "refused")
    assert [name for name in kinds if not player.done[name]] == []
