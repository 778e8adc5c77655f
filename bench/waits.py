"""What players wait for, each beside a yardstick that is measured in turns with it."""

import shutil
import subprocess
from itertools import cycle
from pathlib import Path

import tomlkit

import gboh
from bench.checkouts import OURS, checked_out
from bench.measure import RUNS, Wait
from bench.samples import broken
from bench.shock import two_armies

PLAYERS = 32
ROWS = ("starts", "taps", "app", "commands")


def side_by_side(other, what, arguments, prepare=lambda checkout: None):
    pairs = []
    for _ in range(1 + RUNS):
        for checkout in (OURS, other):
            prepare(checkout)
        pairs.append([checkout.gboh(*arguments).seconds for checkout in (OURS, other)])
    ours, its = zip(*pairs[1:], strict=True)  # The first run compiles the modules that only this command loads.
    return Wait.of(what, ours, other.name, its)


def slowest_nation(other, what, arguments):
    """The row of the nation that takes the most CPU time, which other programs disturb least."""
    OURS.gboh(*arguments(gboh.nations()[0]))
    nation = max(gboh.nations(), key=lambda nation: OURS.gboh(*arguments(nation)).cpu_seconds)
    return side_by_side(other, f"{what} ({nation})", arguments(nation))


def typed_army(army, name):
    """The path of an army file as a player would type it, which every version of gboh reads alike."""
    picks = {"infantry": army.infantry, "mounted": army.mounted, "leaders": army.leaders}
    Path(name).write_text(tomlkit.dumps({"nation": army.nation.id, **picks}), encoding="utf-8")
    return Path(name).resolve()


def pairing(other):
    """The other version builds the armies, since a later version takes every army that an earlier one does."""
    armies = [Path(f"player-{number}.toml").resolve() for number in range(PLAYERS)]
    for number, (file, nation) in enumerate(zip(armies, cycle(gboh.nations()))):
        other.gboh("build", nation, "--seed", number, "--player", file.stem, "-o", file)
    for checkout in (OURS, other):
        checkout.gboh("event", "new", "unpaired", "--seed", 1)
        checkout.gboh("event", "enter", "unpaired", *armies)

    def unpaired(checkout):
        shutil.rmtree(checkout.files / "club", ignore_errors=True)
        shutil.copytree(checkout.files / "unpaired", checkout.files / "club")

    return side_by_side(other, f"`event pair`, {PLAYERS} players", ("event", "pair", "club"), unpaired)


def commands(other):
    illegal = {id_: typed_army(broken(gboh.build(id_, seed=1)), f"illegal-{id_}.toml") for id_ in gboh.nations()}
    yield side_by_side(other, "`--help`", ("--help",))
    yield slowest_nation(other, "`build`", lambda nation: ("build", nation, "--seed", 2))
    yield slowest_nation(other, "`check`, with a repair", lambda nation: ("check", illegal[nation]))
    yield slowest_nation(other, "The best army", lambda nation: ("build", nation, "--maximize", "rout-level"))
    yield side_by_side(other, "`match`", ("match", *map(typed_army, two_armies(), ("a.toml", "b.toml"))))
    for checkout in (OURS, other):
        checkout.gboh("list", "export", "persian", "-o", "sheet.xlsx")
    importing = ("list", "import", "sheet.xlsx", "-o", "sheet.toml", "--force")
    yield side_by_side(other, "`list import` of a workbook", importing)
    yield pairing(other)


def modules_in_a_tap(other):
    script = Path(__file__).with_name("tap_modules.py")
    ours, its = (int(subprocess.check_output([one.python, script], env=one.environment)) for one in (OURS, other))
    return Wait("Modules that a tap passes through", ours, other.name, its, written=str)


def measured(rows, other):
    from bench import browser  # Loaded late, since a command's memory is never reported below our own.

    if "starts" in rows:
        yield from browser.starts(other)
    if "taps" in rows:
        yield from browser.taps(other)
        yield modules_in_a_tap(other)
    if "app" in rows:
        yield from browser.waits()
        yield from browser.downloads()
    if "commands" in rows:
        yield from commands(other)


def print_table(rows, commit):
    other = checked_out(commit)
    print("| What | Measured | Yardstick | Its figure | Ratio |\n| --- | --: | --- | --: | --: |")
    for wait in measured(rows, other):
        figure, yardstick = wait.written(wait.figure), wait.written(wait.yardstick_figure)
        print(f"| {wait.what} | {figure} | {wait.yardstick} | {yardstick} | {wait.ratio:.2f} |", flush=True)
