"""A player says what he owns at random, in two tabs and with storage that refuses, and corrects his lists meanwhile.

The referee notes only the player's last word on each box, battle and counter. It works out the cardboard from the data
files, and shares no code with the package. Then another player says the same in another order.
"""

import html
import random
import re
from collections import Counter
from functools import cache

import pytest
import tomli
from helpers import SEEDS, TESTS, read, write, write_army
from tabs import Tab

STEPS = 60
BOXES, BATTLES = (tomli.loads(read(TESTS.parent / "gboh" / "data" / f"{name}.toml")) for name in ("boxes", "battles"))
BOXES["SPQR"]["battles"].append("SPQR rulebook")
BATTLES["SPQR rulebook"].pop("box")
# The first three share counters across boxes. The others have counters that no battle counts.
NATIONS = ("antigonid", "persian", "greek", "republican-roman", "caesar-roman")
SHARED = {"sitacenian-archer": "persian", "uxian-slinger": "antigonid", "thebes-hoplite": "greek"}
IN_NO_BATTLE = {"veteran-cohort": "caesar-roman", "recruit-hastati": "republican-roman"}
PLENTY = 33  # more than any box has of these nations' counters


@cache
def list_of(nation):
    return tomli.loads(read(TESTS.parent / "lists" / f"{nation}.toml"))


def rows_of(nation):
    data = list_of(nation)
    return [(part, row) for part in ("infantry", "mounted") for row in data[part]["counters"]]


def in_battles(battles, id_):
    return max((BATTLES[name].get(id_, {}).get("count", 0) for name in battles), default=0)


class Referee:
    def __init__(self):
        self.said = {}  # by kind and name: True or False of a box, True of a battle, and a number as a count or a Max

    def hear(self, kind, name, value):
        self.said = {key: old for key, old in (self.said | {(kind, name): value}).items() if old is not None}

    def max_of(self, row):
        return self.said.get(("max", row["id"]), row["max"])

    def in_box(self, box, nation, row):
        if in_battles(BATTLES, row["id"]):
            return in_battles(BOXES[box]["battles"], row["id"])
        return self.max_of(row) if nation in BOXES[box]["nations"] else 0

    def owns(self, nation, row):
        """The fewest and the most that he can have."""
        if (count := self.said.get(("count", row["id"]))) is not None:
            return count, count
        battles = [name for kind, name in self.said if kind == "battle"]
        is_named_in_full = battles and in_battles(BATTLES, row["id"])
        his = [box for box in BOXES if self.said.get(("box", box))]
        perhaps = his if is_named_in_full else [box for box in BOXES if self.said.get(("box", box), True)]
        ticked = in_battles(battles, row["id"])
        return tuple(max([ticked, *(self.in_box(box, nation, row) for box in boxes)]) for boxes in (his, perhaps))


def say(tab, kind, name, value):
    if kind == "box":
        word = {True: "all", False: "none", None: "unsaid"}[value]
        tab.go("/collection").click_any(random, re.escape(f"{word} {name}"))
    elif kind == "battle":
        tab.go("/collection").type({f"battle {name}": "1" if value else ""})
    elif kind == "count":
        nation = (SHARED | IN_NO_BATTLE)[name]
        tab.go(f"/collection?nation={nation}").type({f"owned {name}": "" if value is None else str(value)})
    else:
        tab.go(f"/list?id={IN_NO_BATTLE[name]}").type({f"infantry {name} max": str(value)})


def shown(stored, nation):
    """What the page for counting says of each counter: the number typed, or else the grey one."""
    page = Tab(dict(stored)).go(f"/collection?nation={nation}").answer.html
    boxes = re.findall(r'name="owned (\S+)" value="(\d*)" placeholder="(\S+)"', page)
    return {id_: typed or grey for id_, typed, grey in boxes}


class Player:
    def __init__(self, seed):
        self.dice, self.stored, self.referee = random.Random(seed), {}, Referee()
        self.is_refusing, self.done = False, Counter()
        self.tabs = [Tab(self.stored, lambda _: self.is_refusing) for _ in range(2)]

    def step(self):
        steps = [self.answer] * 4 + [self.answer_in_the_builder, self.tick, self.count] * 2
        act = self.dice.choice([*steps, self.correct, self.undo, self.clear_and_bring_back])
        tab, self.is_refusing, before = self.dice.choice(self.tabs), self.dice.random() < 0.1, dict(self.stored)
        word = act(tab)
        if tab.problem:
            assert self.stored == before, tab.problem
        elif word:
            self.referee.hear(*word)
            self.done[act.__name__] += 1
        self.compare(self.dice.choice(NATIONS))

    def compare(self, nation):
        found = shown(self.stored, nation)
        for _, row in rows_of(nation):
            least, most = self.referee.owns(nation, row)
            assert found[row["id"]] == f"{most}{'?' * (least < most)}", (row["id"], self.referee.said)

    def saying(self, tab, *word):
        say(tab, *word)
        return word

    def answer(self, tab):
        return self.saying(tab, "box", self.dice.choice(list(BOXES)), self.dice.choice([True, False, None]))

    def answer_in_the_builder(self, tab):
        if buttons := tab.go(f"/army?nation={self.dice.choice(NATIONS)}").buttons("all |none "):
            word, _, box = self.dice.choice(buttons).partition(" ")
            assert ("box", box) not in self.referee.said, "He is asked twice."
            tab.click(re.escape(f"{word} {box}"))
            return "box", box, word == "all"
        return None

    def tick(self, tab):
        """He unticks readily, since any one battle settles most counters."""
        ticked = [name for kind, name in self.referee.said if kind == "battle"]
        name = self.dice.choice(ticked if ticked and self.dice.random() < 0.7 else list(BATTLES))
        return self.saying(tab, "battle", name, None if name in ticked else True)

    def count(self, tab):
        id_ = self.dice.choice([*SHARED, *IN_NO_BATTLE])
        return self.saying(tab, "count", id_, self.dice.choice([0, 1, 7, None, None]))

    def correct(self, tab):
        return self.saying(tab, "max", self.dice.choice(list(IN_NO_BATTLE)), self.dice.randint(1, PLENTY - 1))

    def undo(self, tab):
        self.is_refusing, before = False, dict(self.stored)
        self.answer(tab)
        if self.stored != before:
            tab.click("undo")

    def clear_and_bring_back(self, tab):
        self.is_refusing = False
        if "gboh/collection" in self.stored:
            tab.go("/collection").click("clear").go("/bin").click("back")


def compare_what_is_lacking(run, player, nation):
    """The builder and the terminal tell the referee's numbers to an army that has too many of everything."""
    tab, rows, referee = Tab(dict(player.stored)), rows_of(nation), player.referee
    numbers = {row["id"]: (*referee.owns(nation, row), referee.max_of(row)) for _, row in rows}
    expected = {id_: most for id_, (least, most, max_) in numbers.items() if least >= min(most, max_)}
    army = {part: [f"{PLENTY} {row['id']}" for at, row in rows if at == part] for part in ("infantry", "mounted")}
    write_army(nation=nation, leaders=[], **army)
    write("owned.toml", tab.go("/collection").click("download").download.data.decode())
    write("pack.toml", tab.press("/pack", download="toml").download.data.decode())
    line = "check army.toml --rules pack.toml --collection owned.toml --json --time-limit 0.1"  # no time for a repair
    lacks = run(line, code=1).json["lacks"]
    assert {one["counter"]: one["owned"] for one in lacks} == expected
    page = tab.press("/open", file=("army.toml", read("army.toml").encode())).answer.html
    lacking = re.findall(r"(\d+) × ", html.unescape(page).partition("</b> You lack ")[2].partition("<")[0])
    assert lacking == [str(PLENTY - most) for most in expected.values()]
    text = tab.go("/").follow(list_of(nation)["name"]).text
    for row in (row for _, row in rows if row["id"] in IN_NO_BATTLE):
        on_offer = re.search(rf"{re.escape(row['name'])}\* \d+ pts.*?(\d+ left|You own none)", text)[1]
        assert on_offer == (f"{number} left" if (number := min(numbers[row["id"]][1:])) else "You own none")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_what_he_owns_follows_from_his_answers_in_any_order(run, seed):
    player = Player(seed)
    for _ in range(STEPS):
        player.step()
    assert all(player.done[kind] for kind in ("answer", "tick", "count"))
    other, said = Tab(), list(player.referee.said.items())
    for (kind, name), value in player.dice.sample(said, len(said)):
        say(other, kind, name, value)
    assert other.stored["gboh/collection"] == player.stored["gboh/collection"]
    restored = Tab().press("/armies", "restore", file=Tab(player.stored).press("/armies", "backup").download)
    for nation in NATIONS:
        player.compare(nation)
        assert shown(other.stored, nation) == shown(restored.stored, nation) == shown(player.stored, nation)
        compare_what_is_lacking(run, player, nation)
