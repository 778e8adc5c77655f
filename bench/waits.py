"""What players wait for, each beside a yardstick that is measured in turns with it."""

from pathlib import Path

import gboh
from bench.measure import RUNS, Wait, bare_typer, command, run
from bench.samples import broken, new_event
from bench.shock import two_armies
from gboh.event.event_file import event_text

PLAYERS = 32


def beside_typer(what, arguments, prepare=lambda: None):
    pairs = []
    for _ in range(1 + RUNS):
        prepare()
        pairs.append((bare_typer(runs=1)[0], command(*arguments, runs=1)[0]))
    bare, seconds = zip(*pairs[1:], strict=True)  # The first run compiles the modules that only this command loads.
    return Wait.of(what, seconds, "Bare typer", bare)


def slowest_nation(what, arguments):
    """It is chosen by CPU time, which other programs disturb least."""
    run(*arguments(gboh.nations()[0]))
    nation = max(gboh.nations(), key=lambda nation: run(*arguments(nation)).cpu_seconds)
    return beside_typer(f"{what} ({nation})", arguments(nation))


def commands():
    for nation in gboh.nations():
        gboh.save_army(broken(gboh.build(nation, seed=1)), f"illegal-{nation}.toml")
    yield slowest_nation("`build`", lambda nation: ("build", nation, "--seed", 2))
    yield slowest_nation("`check`, with a repair", lambda nation: ("check", f"illegal-{nation}.toml"))
    yield slowest_nation("The best army", lambda nation: ("build", nation, "--maximize", "rout-level"))
    for army, file in zip(two_armies(), ("a.toml", "b.toml"), strict=True):
        gboh.save_army(army, file)
    yield beside_typer("`match`", ("match", "a.toml", "b.toml"))
    command("list", "export", "persian", "-o", "sheet.xlsx", runs=1)
    yield beside_typer("`list import` of a workbook", ("list", "import", "sheet.xlsx", "-o", "sheet.toml", "--force"))
    unpaired = event_text(new_event(Path("club"), PLAYERS))
    yield beside_typer(
        f"`event pair`, {PLAYERS} players",
        ("event", "pair", "club"),
        prepare=lambda: Path("club/event.toml").write_text(unpaired, encoding="utf-8"),
    )


def print_table(only_the_start=False):
    from bench import browser  # Loaded late, since a command's memory is never reported below our own.

    print("| What | Measured | Yardstick | Its figure | Ratio |\n| --- | --: | --- | --: | --: |")
    for rows in (browser.beside_the_release, *(() if only_the_start else (browser.waits, browser.downloads, commands))):
        for wait in rows():
            figure, yardstick = wait.written(wait.figure), wait.written(wait.yardstick_figure)
            print(f"| {wait.what} | {figure} | {wait.yardstick} | {yardstick} | {wait.ratio:.2f} |", flush=True)
