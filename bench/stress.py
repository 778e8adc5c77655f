"""The limits under strain: hard lists, large input and memory, each against its target.

A command's row gives the slowest of its cases, and the highest peak of resident memory. That is never reported below
the benchmark's own.
"""

import contextlib
import copy
import random
import time
from dataclasses import replace
from pathlib import Path

import gboh
from bench.measure import bare_typer, command, in_turns, report, report_slowest, report_spread
from bench.samples import broken, new_event
from bench.shock import measure as measure_shock
from bench.variations import variations
from gboh.armies import shipped
from gboh.armies.opening import ArmySource, as_built
from gboh.armies.setup import Setup
from gboh.documents.list_file import data_text, short_data
from gboh.documents.packs import parse_pack
from gboh.engine.lookahead import outlook
from gboh.errors import InputError
from gboh.event.event_file import event_text, parse_event
from gboh.event.pairing import next_round
from gboh.event.standings import decide
from gboh.in_force.terms import Terms
from gboh.rules.counters import TROOPS, Category
from gboh.search.clock import Clock

CASES = Path(__file__).resolve().parent.parent / "tests" / "cases"
FULL_SIZE = CASES / "full-size.toml"


def lists():
    return {**{id_: id_ for id_ in gboh.nations()}, "full-size": str(FULL_SIZE)}


def shuffled(army, dice):
    for category in TROOPS:
        army = army.with_ids(category, dice.sample(army.ids(category), len(army.ids(category))))
    return army


def commands():
    """On every shipped list, and on tests/cases/full-size.toml."""
    report_slowest("A bare typer program", {"": bare_typer()}, "")
    dice = random.Random(1)
    for name, nation in lists().items():
        army = gboh.build(nation, seed=1)
        gboh.save_army(shuffled(army, dice), f"{name}-whole.toml")
        gboh.save_army(
            replace(army, infantry=army.infantry[:9], mounted=army.mounted[:4], leaders=()), f"{name}-begun.toml"
        )
        gboh.save_army(broken(army), f"{name}-broken.toml")
    for what, arguments, target in (
        ("`build`", lambda name, nation: ("build", nation, "--seed", 2), "0.3 s"),
        ("`check`, legal and shuffled", lambda name, _: ("check", f"{name}-whole.toml"), "0.3 s"),
        ("`check`, illegal, with the repair", lambda name, _: ("check", f"{name}-broken.toml"), "0.3 s"),
        ("`next`", lambda name, _: ("next", f"{name}-begun.toml"), "0.3 s"),
        (
            "`build --maximize rout-level`",
            lambda _, nation: ("build", nation, "--maximize", "rout-level"),
            "1 s, 200 MB",
        ),
    ):
        report_slowest(what, in_turns({name: arguments(name, nation) for name, nation in lists().items()}), target)


def shock():
    measure_shock()


def many_files():
    """The legal armies are of four lists, the two largest included."""

    def checked(name, change):
        armies = [gboh.build(lists()[name], seed=seed) for seed in range(20)]
        for n in range(1000):
            gboh.save_army(change(armies[n % 20], n), f"{n}.toml", force=True)
        return command("check", "--json", *(f"{n}.toml" for n in range(1000)), runs=1)

    dice, names = random.Random(2), ("early-macedonian", "persian", "republican-roman", "full-size")
    results = {name: checked(name, lambda army, n: shuffled(army, dice) if n % 2 else army) for name in names}
    report_slowest("`check` of 1,000 legal armies, half of them shuffled", results, "5 s")
    short = checked("persian", lambda army, _: shuffled(replace(army, infantry=army.infantry[2:]), dice))
    report_slowest("`check` of 1,000 unfinished Persian armies, all shuffled", {"": short}, "5 s")


def look_ahead():
    """Of one category, in this process, after each number of purchases from none to a whole army."""
    dice, seconds = random.Random(3), {False: [], True: []}
    for nation in map(gboh.load_nation, lists().values()):
        army, terms = gboh.build(nation, seed=1), Terms(nation)
        for category in Category:
            ids = army.ids(category)
            for size in range(len(ids) + 1):
                for any_order, picks in ((False, ids[:size]), (True, dice.sample(ids, size))):
                    start = time.perf_counter()
                    outlook(gboh.Army(nation).with_ids(category, picks), terms, category, {}, Clock(), any_order)
                    seconds[any_order].append(time.perf_counter() - start)
    report_spread("One look-ahead, following the cycle", seconds[False], "50 ms")
    report_spread("One look-ahead, picking freely", seconds[True], "50 ms")


def tenfold():
    """Limits, Max and caps times ten. A staff cannot grow so, and keeps its limit."""
    builds, checks, bests, dice = {}, {}, {}, random.Random(4)
    for name, nation in lists().items():
        nation = gboh.load_nation(nation)
        data = copy.deepcopy(short_data(nation, shipped.formula()))
        data["limits"] = {c: band.limit * (10 if c in TROOPS else 1) for c, band in Terms(nation).bands.items()}
        for row in (row for c in TROOPS for row in data[c]["counters"] + data[c].get("caps", [])):
            row["max"] *= 10
        path = Path(f"{name}-10.toml")
        path.write_text(data_text(data), encoding="utf-8")
        builds[name] = command("build", path, "--seed", 1, runs=1)
        gboh.save_army(shuffled(gboh.build(path, seed=1), dice), "large.toml", force=True)
        checks[name] = command("check", "large.toml", runs=1)
        bests[name] = command("build", path, "--maximize", "rout-level", runs=1)
    report_slowest("`build` at ten times the limits and Max", builds, "3 s")
    report_slowest("`check` of that army, shuffled", checks, "3 s")
    report_slowest("`build --maximize rout-level` at ten times, until it stops", bests, "300 MB")


def hard_lists():
    """Small lists that are hard to search, each in its own way: 33 leaders, 18 caps that overlap, 12 substitutions."""
    for name in ("many-leaders", "overlapping-caps", "many-substitutions"):
        path = CASES / f"{name}.toml"
        army = gboh.build(path, seed=1)
        gboh.save_army(gboh.Army(army.nation), "empty.toml", force=True)
        gboh.save_army(replace(army, infantry=army.infantry[:9], leaders=army.leaders[:2]), "begun.toml", force=True)
        everyday = {
            "`new`": ("new", path, "new.toml", "--force"),
            "`next`": ("next", "empty.toml"),
            "`next`, part-bought": ("next", "begun.toml"),
            "`next --any-order`": ("next", "begun.toml", "--any-order"),
            "`check`": ("check", "empty.toml"),
            "`build`": ("build", path, "--seed", 2),
            "`list lint`": ("list", "lint", path),
        }
        report_slowest(f"Everyday commands on `{name}`", in_turns(everyday), "2 s")
        best = command("build", path, "--maximize", "rout-level")
        report_slowest(f"`build --maximize rout-level` on `{name}`", {"": best}, "300 MB")


def large_sheet():
    """Its rows make about 2,400 kinds of counter, and the time includes a second of lint."""
    import xlsxwriter

    dice = random.Random(5)
    rows = [["Kind", "Origin", "Number", "TQ", "Size", "Missile"]]
    for n in range(10_000):
        kind = dice.choice(["PH", "HI", "LI", "SK", "HC", "LC"])
        rows.append([kind, f"People {dice.randrange(40)}", n, dice.randint(4, 8), 5, dice.choice(["", "J"])])
    Path("large.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    with xlsxwriter.Workbook("large.xlsx") as book:
        sheet = book.add_worksheet()
        for n, row in enumerate(rows):
            sheet.write_row(n, 0, row)
    results = {
        form: command("list", "import", f"large.{form}", "-o", "l.toml", "--force", runs=1) for form in ("csv", "xlsx")
    }
    report_slowest("`list import` of 10,000 rows", results, "5 s, 500 MB")


def growth():
    """Reading in this process, at the best of three. Time that grows with the square of the size shows as 100."""
    from gboh.spreadsheets.importer import import_list

    setup, formula = Setup(shipped.catalog()), shipped.formula()
    head = 'name = "x"\nsystem = "swiss"\nseed = 1\n'

    def read_army(text):
        as_built(ArmySource(text), setup)

    readers = {
        "blank lines": lambda n: read_army('name = "x"' + "\n" * 50 * n),
        "a long key": lambda n: read_army(f'nation = "greek"\n"{"," * 50 * n}" = 1'),
        "rows": lambda n: parse_pack("[rout]\nsteps = [\n" + "{ up_to = 1, adjust = 1 },\n" * n + "{}]", "", formula),
        "rounds": lambda n: parse_event(head + "[[rounds]]\ngames = []\n" * n, ""),
        "a sheet": lambda n: import_list(
            {"l.csv": b"Type,TQ,Size\n" + b"HI,5,5\nCycle: HI:1\n" * (n // 10)}, "l", formula
        ),
    }

    def seconds(read, size):
        start = time.process_time()
        with contextlib.suppress(InputError):
            read(size)
        return time.process_time() - start

    def best(read, size):
        return min(seconds(read, size + n) for n in range(3))  # No two alike, so that no cache answers.

    ratios = {name: best(read, 20_000) / best(read, 2000) for name, read in readers.items()}
    worst = max(ratios, key=ratios.get)
    report("Reading ten times the input", f"{ratios[worst]:.0f} times as long ({worst})", "about 10 times")


def pairing():
    """Pairing reads every player's army, to avoid clashes."""
    event, dice, results = new_event(Path("cup"), 128), random.Random(7), {}
    for number in range(1, 8):
        Path("cup/event.toml").write_text(event_text(event))
        results[f"round {number}"] = command("event", "pair", "cup", runs=1)
        event.rounds.append(next_round(event))
        for game in event.rounds[-1].pairings:
            game.result = decide(event, game, {name: dice.randrange(120) for name in game.players}, True, "")
    report_slowest("`event pair`, 128 players, 7 rounds", results, "2 s")


def in_the_browser():
    """A game and a match sheet in both forms of the app, against their targets."""
    from bench import browser  # Loaded late, since a command's memory is never reported below our own.

    for form, rows in {"site": browser.waits(), "file": browser.waits(of_the_file=True)}.items():
        for wait in rows:
            figure = f"{wait.written(wait.figure)}, {wait.ratio:.1f} times its yardstick"
            report(f"{wait.what} (the {form})", figure, wait.target)
    for wait in browser.downloads():
        report(wait.what, wait.written(wait.figure), wait.target)


PARTS = {
    part.__name__: part
    for part in (
        commands,
        shock,
        many_files,
        look_ahead,
        tenfold,
        hard_lists,
        variations,
        large_sheet,
        growth,
        pairing,
        in_the_browser,
    )
}


def print_table(names):
    # These compile the modules that the timed commands load.
    command("--help", runs=1)
    command("build", "persian", "-o", "warm.xlsx", runs=1)
    command("list", "export", "persian", "-o", "warm-list.xlsx", runs=1)
    command("list", "import", "warm-list.xlsx", "-o", "warm.toml", runs=1)
    print("| What | Measured | Target |\n| --- | --- | --- |")
    for name in names:
        PARTS[name]()
    print()
