"""An event in a folder, run by its commands."""

from pathlib import Path

from helpers import read, write, write_army

from gboh.event.model import Ending, Event, Player, Result
from gboh.event.pairing import next_round


def start(run, players="Ann Ben", more=""):
    """Everyone has the drill army, with a Rout Level of 22.4: it routs at 23."""
    run(f"event new cup --list drill.toml --seed 1 {more}")
    for name in players.split():
        run(f"event enter cup army.toml --player {name}")


def table(run, key="points"):
    return {row["player"]: row[key] for row in run("event standings cup --json").json}


def files():
    return {path: path.read_bytes() for path in Path("cup").rglob("*.toml")}


def simulated(size, system, seed):
    return Event("Trial", system, seed, players=[Player(f"P{n}", "x", "", 300, 35) for n in range(size)])


def play(event, dice):
    round_ = next_round(event)
    event.rounds.append(round_)
    for game in round_.pairings:
        game.result = Result(Ending.TIME, dice.choice([*game.players, ""]), (dice.randrange(99), dice.randrange(99)))
    return {frozenset(game.players) for game in round_.pairings} | (
        {frozenset([round_.bye, ""])} if round_.bye else set()
    )


# Dies without any cleaning up, just before or just after its nth call that creates, syncs or renames a file.
KILLED = """
import io, os, sys
from gboh.cli import main
left = int(sys.argv[1])
def fatal(call):
    def wrapper(*arguments, **options):
        global left
        if call is open and "r" in (*arguments, "r")[1]:
            return call(*arguments, **options)
        left -= 1
        left or os._exit(9)
        result = call(*arguments, **options)
        left -= 1
        left or os._exit(9)
        return result
    return wrapper
io.open, os.fsync, os.replace = fatal(io.open), fatal(os.fsync), fatal(os.replace)
main(sys.argv[2:])
"""


def everything(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def words(text):
    return " ".join(text.split())


def everything_in(folder):
    return "".join(f"{path} {read(path)}" for path in Path(folder).rglob("*") if path.is_file())


def auctioned(run, **bids):
    """Each of these wins a copy of the drill list that is named after him."""
    for name in bids:
        write(f"of-{name.lower()}.toml", read("drill.toml").replace('"Drill"', f'"Drill {name[0]}"'))
    start(run, "", " ".join(f"--list of-{name.lower()}.toml" for name in bids))
    for name, bid in bids.items():
        run(f"event auction cup of-{name.lower()} {name}={bid}")
        write_army(f"{name}.toml", nation=f"of-{name.lower()}", player=name)
