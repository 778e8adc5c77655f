"""Game after game with the same two armies: in several tabs, after Back, and in files that are opened in any order.

The referee notes what the player did to each game and each file. No page may show him anything else.
"""

import json
import random
import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from helpers import SEEDS
from playwright.sync_api import expect
from printed import opened
from tabs import Tab, tracked

import gboh
from gboh.armies import shipped

SET_UP = "/match?a1=starting carthaginian zama&b1=starting scipio-roman zama"
BOXES = {f"0/0/african-elephant/{n}": 2 for n in range(8)} | {f"0/0/africa-ph/{n}": 14 for n in range(2)}


@cache
def hannibals_rout():
    return gboh.check(shipped.starting_armies(gboh.load_nation("carthaginian"))["zama"].army).rout


@dataclass(eq=False)
class Game:
    """Hannibal's side of it."""

    handicap: int = 0
    lost: set = field(default_factory=set)
    was_started: bool = False

    @property
    def figures(self):
        rout = hannibals_rout()
        return rout.points * (rout.ratio + self.handicap) // 100 + 1, sum(map(BOXES.get, self.lost))


class Player:
    def __init__(self, seed):
        self.dice, self.stored, self.done = random.Random(seed), {}, Counter()
        self.games, self.under_way = {}, None  # by the id in the address at which he first saw each
        self.planned = None  # the last that was given a handicap before its start
        self.tabs = [Tab(self.stored).go("/play") for _ in range(3)]

    def step(self):
        steps = [self.set_up, self.start, self.tap, self.set_handicap, self.look_around, self.back] * 2
        act = self.dice.choice([*steps, self.rematch, self.bring_back, self.tap, self.play])
        before, in_use = dict(self.stored), self.dice.choice(self.tabs)
        act(in_use)
        self.done[act.__name__] += self.stored != before
        for tab in self.tabs:  # As in a browser, the other tabs are drawn again when the storage changes.
            self.check(tab.refresh() if tab is in_use or self.stored != before else tab)

    def game_in(self, tab):
        path, _, query = tab.history[-1][0].partition("?")
        return self.under_way if path == "/play" else self.games.get(dict(parse_qsl(query)).get("game"))

    def note_new(self, game, tab):
        id_ = re.search(r"game=(\w+)", tab.answer.address + tab.answer.html)[1]
        assert id_ not in self.games
        self.games[id_] = game

    def check(self, tab):
        game = self.game_in(tab)
        if game is None:
            return
        if not game.was_started:
            assert "had lost" not in tab.text and "data-tracker" not in tab.answer.html
            assert game is not self.planned or f"ROUTS AT {game.figures[0]} " in tab.text
        elif game is not self.under_way:
            assert f"no longer under way: in turn 1, Hannibal had lost {game.figures[1]} " in tab.text
            self.done["ended"] += 1
        elif tab.answer.address.startswith("/match"):
            level, lost = (re.search(rf"Hannibal{words} (\d+)", tab.text) for words in (" ROUTS AT", " had lost"))
            assert (int(level[1]), int(lost[1]) if lost else 0) == game.figures
        else:
            page = tracked(tab.answer.html)
            lost = json.loads(self.stored.get(page["key"], "{}")).get("lost", [])
            assert (page["sides"][0]["routs_at"], set(lost)) == (game.figures[0], game.lost)

    def set_up(self, tab):
        self.note_new(Game(), tab.go(SET_UP))

    def start(self, tab):
        if tab.buttons("start$") and (game := self.game_in(tab)):
            if game is not self.planned:  # An earlier one that is yet to start has only its address to go by.
                game.handicap = int(dict(parse_qsl(tab.answer.address)).get("a_handicap", 0))
            tab.press(tab.answer.address.replace("/match", "/play").replace("/roster", "/play"), "start")
            self.under_way, game.was_started = game, True

    def rematch(self, tab):
        if tab.go("/play").buttons("rematch"):
            self.under_way = Game(self.under_way.handicap, was_started=True)
            self.note_new(self.under_way, tab.click("rematch"))

    def set_handicap(self, tab):
        if tab.buttons("rematch"):
            tab.follow("Match sheet")
        if 'id="handicap"' in tab.answer.html:
            game = self.game_in(tab)
            game.handicap = self.dice.randrange(31)
            self.planned = self.planned if game.was_started else game
            tab.type({"a_handicap": str(game.handicap)})

    def tap(self, tab):
        """As the tracker does it, under the key that the page gives."""
        if "data-tracker" in tab.answer.html:
            key, box = tracked(tab.answer.html)["key"], self.dice.choice(list(BOXES))
            lost = set(json.loads(self.stored.get(key, "{}")).get("lost", [])) ^ {box}
            self.stored[key] = json.dumps({"format": 2, "lost": sorted(lost)})
            self.game_in(tab).lost ^= {box}

    def look_around(self, tab):
        links = [words for words in ("Roster of Hannibal", "Match sheet") if f">{words}</a>" in tab.answer.html]
        if links:
            tab.follow(self.dice.choice(links))

    def play(self, tab):
        tab.go("/play")

    def back(self, tab):
        if len(tab.history) > 1:
            tab.back()

    def bring_back(self, tab):
        if tab.go("/bin").click_any(self.dice, "back "):
            self.under_way = self.games[re.search(r"game=(\w+)", tab.answer.html)[1]]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_page_shows_its_own_game_as_it_is_now(seed):
    player = Player(seed)
    for _ in range(200):
        player.step()
    assert min(player.done[name] for name in ("start", "rematch", "tap", "set_handicap", "bring_back", "ended")) > 1


@pytest.mark.parametrize("seed", range(0, SEEDS, 2))
def test_a_file_has_the_losses_that_it_was_saved_with_and_those_that_he_tapped_in_it(run, page, seed):
    dice, player, names = random.Random(seed), Player(seed), ["one.html", "two.html", "three.html"]
    app, saved, tapped = player.tabs[0], {}, {}  # what each name holds; and the losses of each writing, at each name
    player.set_up(app), player.start(app)
    run("build carthaginian --start zama -o a.toml")

    def save(name):
        for act in dice.choices([player.tap, player.tap, player.rematch, player.set_up], k=2):
            act(app.go("/play"))
        game = player.game_in(app)
        if dice.random() < 0.5:
            file = app.follow("Roster of Hannibal").press(app.answer.address.replace("/roster", "/download/html"))
        else:
            file = (app.follow("Match sheet") if game.was_started else app).press(None, download="html")
        Path(name).write_bytes(file.download.data)
        saved[name] = Game(lost=set(game.lost))

    def write(name):
        run(dice.choice(["export a.toml", "match a.toml a.toml"]), "-o", name, "--force")
        saved[name] = Game()

    def copy(name):
        if others := sorted(saved.keys() - {name}):
            saved[name] = saved[other := dice.choice(others)]
            shutil.copy(other, name)

    for _ in range(15):
        dice.choice([save, save, write, copy])(dice.choice(names))
        for name in dice.sample(sorted(saved), min(2, len(saved))):
            game = tapped.setdefault((saved[name], name), Game(lost=set(saved[name].lost)))
            expect(opened(page, name).locator("[data-figure=total]").first).to_have_text(str(game.figures[1]))
            box = dice.choice(list(BOXES))
            page.locator(f"[data-box='{box}'], [data-box='{box.removeprefix('0/0/')}']").click()
            game.lost ^= {box}
