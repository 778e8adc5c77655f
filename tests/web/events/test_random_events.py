"""An organiser presses the buttons of his event at random, in two tabs.

Every button on show must succeed with fitting input, and a refusal must change nothing. The standings must be the
referee's, from the results as they were typed or sent. A result from Play counts unasked only at the levels that it was
played at, and for the people who played it, whatever they are called by then. An army under a former name waits. The
archive must come back whole, through a folder too.
"""

import html
import io
import itertools
import json
import random
import re
import tomllib
import zipfile
from collections import Counter
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import event_referee as referee
import pytest
import tomlkit
from event_referee import Typed
from helpers import ARMY, SEEDS, read, write
from tabs import Tab

from gboh.event.messages import SentResult, report_code
from gboh.in_force.fingerprints import digest
from gboh.rules.rout import Rout

STEPS = 100
NATIONS = [f"drill-{n}" for n in range(5)]
LEADERS = (["king", "general", "mcc"], ["king", "2 mcc"])  # At the usual limits, their ratios are 35% and 40%.
BIDS = ("0", "30", "60")  # Both armies stay legal.
NAMES = ("Ann", "Ben", "Zoë", "ann lee", "O'Neil", "A=1", "<b>")
# How often he presses each button that is on show, and once for any other.
WEIGHTS = {"result": 14, "pair": 16, "enter": 9, "keep": 14, "auction": 8, "deal": 6, "draft": 6, "renew": 6}
WEIGHTS |= {
    "dismiss": 6,
    "undrop": 3,
    "undo": 2,
    "fix": 2,
    "swap": 2,
    "clear": 2,
    "rename": 5,
    "undeal": 0.2,
    "ungive": 0.5,
    "unkeep": 0.7,
    "save": 0.3,
}


class Page(HTMLParser):
    """The buttons on show, each with its form: the fields as they stand, and what may be chosen."""

    def __init__(self, text):
        super().__init__()
        self.buttons = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.fields, self.choices = {"form": attrs["id"]}, {}
        elif tag == "select":
            self.options = self.choices[attrs["name"]] = []
        elif tag == "option":
            self.options.append(attrs["value"])
        elif tag == "input" and attrs.get("type") == "checkbox":
            self.choices[attrs["name"]] = attrs["value"]
        elif tag == "input":
            self.fields[attrs["name"]] = attrs.get("value", "")
        elif tag == "button" and attrs.get("name") == "do" and "aria-disabled" not in attrs:
            self.buttons.append((*attrs["value"].partition(" ")[::2], self.fields, self.choices))


def state(stored):
    (text,) = (text for key, text in stored.items() if key.startswith("gboh/event/"))
    return json.loads(text)["text"]


def game_of(button, event):
    """The round and the game that a result's button is for."""
    number, table = map(int, button[2]["form"].split("-")[1:3])
    return number, event["rounds"][number - 1]["games"][table - 1]


def exactly(level):
    return Fraction(level.points * level.ratio, 100)


def enters_an_army(button):
    """Whether that succeeds depends on the army, and on the name that he types."""
    return button[0] == "enter" and "levels" not in button[2]


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Organiser:
    def __init__(self, seed, run, options, ways):
        self.dice, self.run, self.numbers, self.done = random.Random(seed), run, itertools.count(), Counter()
        self.weights = WEIGHTS | {way: 0 for way in ("deal", "draft", "auction") if way not in ways}
        self.hands_out = bool(ways)
        for id_ in NATIONS:
            write(f"{id_}.toml", read("drill.toml").replace('"Drill"', f'"Nation {id_[-1]}"'))
        write("rules.toml", f"nations = {NATIONS}")
        run(f"event new cup --rules rules.toml --seed {seed} {options}", *(f"--list={id_}.toml" for id_ in NATIONS))
        run("event save cup cup.zip")
        tab = Tab().press("/events", "open", file=("cup.zip", Path("cup.zip").read_bytes()))
        self.stored, self.address = tab.stored, tab.answer.address
        self.tabs = {tab: self.event, Tab(self.stored).go(self.address): self.event}  # with the event as each shows it
        self.results, self.tried = {}, set()
        self.people = {}  # by the name that each has now: a number of his own, and then each name that he has had
        self.earlier = {state(self.stored): (self.results, self.people)}
        self.links, self.reports = [], []  # each game's round, levels and people, as they were sent; and what came back

    @property
    def event(self):
        inbox = [text for key, text in self.stored.items() if key.startswith("gboh/inbox/")]
        return tomllib.loads(state(self.stored)) | {"inbox": inbox}

    def step(self):
        tab = self.dice.choices(list(self.tabs), [4, 1])[0]
        if self.tabs[tab] != self.event and self.dice.random() < 0.6:
            self.tabs[tab] = self.event
            tab.reload()
        shown, before = self.tabs[tab], self.event
        buttons = {}
        for button in Page(tab.answer.html).buttons:
            buttons.setdefault(button[0], []).append(button)
        if shown == before:
            self.try_each(tab, [button for same in buttons.values() for button in same])
        weights = [self.weight(action, shown) for action in buttons]
        action = self.dice.choices(list(buttons), weights)[0]
        button = self.dice.choice(buttons[action])
        if action == "result" and self.dice.random() < 0.8:
            button = next((one for one in buttons[action] if "ending" not in game_of(one, shown)[1]), button)
        sent = self.press(tab, button, shown)
        if sent is None:
            assert shown != before or enters_an_army(button), f"{action}: {tab.problem}"
            self.done["refused in a stale tab"] += 1
            return
        if action == "invitation":  # It gives a file, and the page stays as it was.
            return
        self.note(button, sent, shown, before)
        self.tabs[tab], self.done[action] = self.event, self.done[action] + 1
        self.check(tab)

    def weight(self, action, shown):
        if action == "receive":
            is_too_soon = self.hands_out and (not shown["hands"] or shown["passes_left"])
            is_playing = any("ending" not in game for _, game in referee.games(shown))
            return 0 if is_too_soon else 25 if len(shown["players"]) < 5 else 6 if is_playing else 0.7
        if action == "give" and len(shown["hands"]) < 3:
            return 30
        if action == "pair" and not shown.get("rounds") and len(shown["players"]) < min(4, len(shown["hands"]) or 4):
            return 1
        return self.weights.get(action, 1)

    def try_each(self, tab, buttons):
        """Press, in a copy of the browser, each button that has not been tried in such a state."""
        event = self.event
        rounds = event.get("rounds", [])
        open_games = [number == len(rounds) for number, game in referee.games(event) if "ending" not in game]
        stage = min(2, len(rounds)), event["planned_rounds"] == len(rounds), event["passes_left"], *open_games[:2]
        for button in buttons:
            player = next((one for one in event["players"] if one["name"] == button[1]), {})
            his = ["ending" in game for _, game in referee.games(event) if button[1] in game["players"]]
            if button[0] in ("fix", "swap", "pair"):
                case = button[0], *button[3].get("one", []), *(one["dropped"] for one in event["players"]), stage
            else:
                case = button[0], player.get("dropped"), *his[:1], *stage[:3]
            if not enters_an_army(button) and (case not in self.tried or button[0] == "enter"):
                self.tried.add(case)
                twin = Tab(dict(self.stored))
                twin.own, twin.writer, twin.answer = dict(tab.own), tab.writer, tab.answer
                assert self.press(twin, button, event) is not None, f"{button[:2]}: {twin.problem}"

    def press(self, tab, button, shown):
        """Try each fitting input until one is taken, and give it."""
        action, target, fields, _ = button
        before = dict(tab.stored)
        for boxes in self.inputs(button, shown):
            if not tab.press(self.address, f"{action} {target}".strip(), fields | boxes).problem:
                return fields | boxes
            assert tab.stored == before, tab.problem
        return None

    def inputs(self, button, shown):
        (action, target, _, choices), dice = button, self.dice
        if action in ("fix", "swap", "apart"):
            pairs = [{"one": one, "other": other} for one, other in itertools.permutations(choices["one"], 2)]
            return dice.sample(pairs, len(pairs))
        if action == "rename":
            free = [name for name in self.former_names() if name not in self.names(shown)]
            name = dice.choice([target.swapcase(), self.new_name(), *free[-2:]])  # his own again, or another's
            return [{"name": name}, {"name": self.new_name()}]
        if action == "name":
            return [{"name": self.new_name()}]
        if action == "rounds":
            return [{"rounds": dice.choice(["", *(str(len(shown.get("rounds", [])) + n) for n in (0, 1, 2))])}]
        if action in ("deal", "draft"):
            return [{"names": "\n".join(self.new_name() for _ in range(dice.randint(3, 6))), "copies": "4"}]
        if action == "keep":
            ticks = dice.sample(sorted(choices), 3 - shown["passes_left"])
            return [{name: choices[name] for name in ticks}]
        if action == "auction":
            bidders = shown.get("bidders") or [self.new_name() for _ in range(3)]
            bids = "\n".join(f"{name} {dice.choice(BIDS)}" for name in bidders)
            return [{"nation": dice.choice(choices["nation"]), "names": bids}]
        if action == "give":
            return [{"nation": dice.choice(choices["nation"]), "bid": dice.choice(BIDS), "name": self.new_name()}]
        if action == "receive":
            is_report = shown.get("rounds") and dice.random() < (0.8 if len(shown["players"]) > 3 else 0.3)
            return [{"text": self.a_report(shown) if is_report else self.an_army(shown)}]
        return [self.a_result(game_of(button, shown)[1], shown)] if action == "result" else [{}]

    def new_name(self):
        return f"{self.dice.choice(NAMES)} no{next(self.numbers)}x"

    def names(self, event):
        entered, holders = [one["name"] for one in event["players"]], [one["player"] for one in event["hands"]]
        return [*entered, *holders, *event.get("bidders", [])]

    def former_names(self):
        return [name for now, his in self.people.items() for name in his[1:] if name.casefold() != now.casefold()]

    def bearers(self, name):
        """The numbers of all who have this name, or have had it."""
        return {his[0] for his in self.people.values() if name.casefold() in map(str.casefold, his[1:])}

    def an_army(self, shown):
        entered = [player["name"] for player in shown["players"]]
        hands = {hand["player"]: hand["nations"] for hand in shown["hands"]}
        due = [name for name in hands if name not in entered] or [self.new_name()]
        name = self.dice.choice(entered if entered and self.dice.random() < 0.15 else due)
        free = [id_ for id_ in NATIONS if not any(id_ in nations for nations in hands.values())]
        nation = self.dice.choice(hands.get(name) or free or NATIONS)
        name = self.dice.choice([name, *self.people.get(name, ())[1:], *self.former_names()[-1:]])
        return tomlkit.dumps(ARMY | {"nation": nation, "player": name, "leaders": self.dice.choice(LEADERS)})

    def a_report(self, shown):
        """From one of the latest links, which may be out of date. Now and then a player had another handicap."""
        number, levels, people = self.dice.choice(self.links[-4:])
        levels = {name: level.with_handicap(self.dice.choice([0, 0, 0, 0, 2])) for name, level in levels.items()}
        most = {name: level.points * level.ratio // 100 for name, level in levels.items()}
        losses = {name: level + self.dice.choice([1, 0, 0, -1, -5]) for name, level in most.items()}
        is_time = all(losses[name] <= most[name] for name in most)
        report = SentResult(digest(["cup", shown["seed"]]), number, losses, is_time, "", levels)
        self.reports.append((report, people))
        return report_code(report)

    def check_received(self, text, before):
        """What was sent under a former name: an army has changed nothing, and a result that fits has counted."""
        if not text.startswith("gbohresult"):
            if tomllib.loads(text)["player"] in self.former_names():
                assert self.event | {"inbox": []} == before | {"inbox": []}
                self.done["army under a former name"] += 1
            return
        report, people = next(one for one in reversed(self.reports) if report_code(one[0]) == text)
        if any(self.bearers(name) != {number} for name, number in people.items()):
            return
        played = {people[name]: exactly(level) for name, level in report.levels.items()}
        for number, game in referee.games(self.event):
            levels = {self.people[name][0]: level for name, level in referee.levels(self.event, game).items()}
            if (number, levels) == (report.round, played):
                assert "ending" in game
                self.done["result under a former name"] += set(people) != set(game["players"])

    def note_reports(self, event, ruling):
        """Find the report behind each new result. A name in it may have been corrected since."""
        for number, game in referee.games(event):
            if "ending" in game and referee.key(number, game) not in self.results:
                lost = dict(zip(game["players"], game["losses"], strict=True))
                levels, by_person = referee.levels(event, game), {self.people[name][0]: lost[name] for name in lost}
                assert any(
                    report.round == number
                    and (ruling or by_person == {people[name]: n for name, n in report.losses.items()})
                    and sorted(lost.values()) == sorted(report.losses.values())
                    and all(by_person.get(people[name], n) == n for name, n in report.losses.items())
                    and (ruling == "event" or sorted(levels.values()) == sorted(map(exactly, report.levels.values())))
                    for report, people in self.reports
                )
                self.results = self.results | {referee.key(number, game): Typed(lost, set())}
                self.done[f"counted {ruling or 'unasked'}"] += 1

    def send_links(self, event):
        armies = {player["name"]: Rout(player["points"], player["ratio"]) for player in event["players"]}
        for number, game in (one for one in referee.games(event) if "ending" not in one[1]):
            sides = zip(game["players"], game.get("handicaps", [0, 0]), strict=True)
            people = {name: self.people[name][0] for name in game["players"]}
            link = number, {name: armies[name].with_handicap(more) for name, more in sides}, people
            self.links += [link] * (link not in self.links)

    def a_result(self, game, shown):
        """Most are near the figure at which an army routs, where the rules have their edges."""
        ending = self.dice.choice(["", "", "", "time", "time", "concede 0", "concede 1", "no-show"])
        most = [int(level) for level in referee.levels(shown, game).values()]
        lost = [level - self.dice.choice([0, 0, 1, 2, 3, 4, 15]) for level in most]
        for side in self.dice.choice([[0], [1], [0, 1]]) if not ending else ():
            lost[side] = most[side] + self.dice.choice([1, 1, 2, 9])
        if ending == "no-show" or (ending.startswith("concede") and self.dice.random() < 0.5):
            lost = ["", ""]
        return {"ending": ending, "lost0": str(lost[0]), "lost1": str(lost[1])}

    def note(self, button, sent, shown, before):
        """Keep his own record of the results, and check what else the button was to do."""
        (action, target, _, _), event = button, self.event
        if action in ("result", "clear"):
            number, game = game_of(button, shown)
            self.results = {at: typed for at, typed in self.results.items() if at != referee.key(number, game)}
            if action == "result":
                sides = dict(enumerate(game["players"]))
                losses = {name: int(sent[f"lost{n}"]) for n, name in sides.items() if sent[f"lost{n}"]}
                gave_up = {name for n, name in sides.items() if sent["ending"] in (f"concede {n}", "no-show")}
                self.results[referee.key(number, game)] = Typed(losses, gave_up)
        elif action in ("receive", "enter"):
            self.note_reports(event, sent.get("levels"))
            if action == "receive":
                self.check_received(sent["text"], before)
        elif action == "unpair":
            self.results = {at: typed for at, typed in self.results.items() if at[0] < len(before["rounds"])}
        elif action == "rename":
            self.rename(target, sent["name"])
        elif action == "undo":
            self.results, self.people = self.earlier[state(self.stored)]
        elif action == "drop" and (latest := event.get("rounds", [None])[-1]):
            assert latest["bye"] != target or all("ending" in game for game in latest["games"])
        if action in ("pair", "fix", "swap", "renew"):
            number, old = len(event["rounds"]), referee.games(before)
            for game in (game for game in event["rounds"][-1]["games"] if (number, game) not in old):
                assert game.get("handicaps", [0, 0]) == referee.handicaps(event, self.results, number, game["players"])
        known = {name.casefold(): his for name, his in self.people.items()}
        here = {
            name: known.pop(name.casefold(), (next(self.numbers), name)) for name in dict.fromkeys(self.names(event))
        }
        self.people = {name: his for name, his in self.people.items() if name.casefold() in known} | here
        self.earlier[state(self.stored)] = self.results, self.people
        self.send_links(event)

    def rename(self, old, new):
        def now(name):
            return new if name.casefold() == old.casefold() else name

        self.results = {
            (number, frozenset(map(now, names))): Typed(
                {now(name): lost for name, lost in typed.losses.items()}, set(map(now, typed.gave_up))
            )
            for (number, names), typed in self.results.items()
        }
        others = {name: his for name, his in self.people.items() if now(name).casefold() != new.casefold()}
        (his,) = (his for name, his in self.people.items() if name.casefold() == old.casefold())
        self.people = others | {new: (*his, new)}
        assert old == new or f'"{old}"' not in re.sub("former_names = .*", "", state(self.stored))

    def check(self, tab):
        event = self.event
        assert {referee.key(*at) for at in referee.games(event) if "ending" in at[1]} == self.results.keys()
        if not event.get("rounds"):
            return
        table = re.search(r'(?s)id="standings".*?<tbody>(.*?)</tbody>', tab.answer.html)[1]
        rows = [re.findall(r"(?s)<t[dh][^>]*>(.*?)</t[dh]>", row) for row in table.split("</tr>")[:-1]]
        shown = {html.unescape(row[1]).removesuffix(" (dropped)"): [*map(float, row[:1] + row[3:])] for row in rows}
        assert shown == self.expected(1)
        has_every_result = len(self.results) == len(referee.games(event))
        assert ("The event is over" in tab.text.partition("Standings")[0]) <= has_every_result

    def expected(self, digits):
        return {
            name: [rank, points, round(float(margin), digits), round(float(opponents), 2), *counts]
            for name, (rank, points, margin, opponents, *counts) in referee.standings(self.event, self.results).items()
        }

    def go_round(self):
        """Save a copy, open it as a folder, save that, and open it in a new browser."""
        folder, event = f"copy-{next(self.numbers)}", self.event
        copy = Tab(dict(self.stored)).go(self.address).press(None, "save").download
        Path(f"{folder}.zip").write_bytes(copy.data)
        self.run(f"event open {folder}.zip {folder}")
        keys = ("wins", "draws", "losses", "byes")
        assert self.expected(2) == {
            row["player"]: [row["rank"], row["points"], *row["tie_breaks"], *map(row.get, keys)]
            for row in self.run(f"event standings {folder} --json").json
        }
        self.run(f"event save {folder} {folder}.zip --force")
        elsewhere = Tab().press("/events", "open", file=("back.zip", Path(f"{folder}.zip").read_bytes()))
        files = unzipped(elsewhere.press(None, "save").download.data)
        assert (files, state(elsewhere.stored)) == (unzipped(copy.data), state(self.stored))
        for player in event["players"]:
            assert tomllib.loads(files[f"armies/{player['army']}"].decode())["player"] == player["name"]
        assert sum(name.startswith("players/") for name in files) == len(event["hands"]) * (not event["passes_left"])


EVENTS = [
    ("--handicap --rounds 3", []),
    ("--system round-robin", ["deal"]),
    ("", ["auction"]),
    ("--system round-robin --handicap", ["draft"]),
]


@pytest.mark.slow
@pytest.mark.usefixtures("drill")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_standings_are_the_referees_and_the_archive_loses_nothing(run, seed):
    options, ways = EVENTS[seed % 4][0], EVENTS[(seed + seed // 4) % 4][1]
    organiser = Organiser(seed, run, options, ways)
    for number in range(1, STEPS + 1):
        organiser.step()
        if number % 25 == 0:
            organiser.go_round()
    assert min(organiser.done[action] for action in ("receive", "pair", "result")) > 1
