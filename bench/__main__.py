import argparse
import os
import tempfile
from pathlib import Path

from bench import stress, waits
from bench.measure import command

parser = argparse.ArgumentParser("python -m bench", description="Print the table of what players wait for.")
parser.add_argument("--all", action="store_true", help="print the stress rows first, which takes much longer")
parser.add_argument("--only", nargs="+", choices=stress.PARTS, default=[], help="print only these stress rows")
parser.add_argument("--start", action="store_true", help="print only the rows of the app's start and its taps")
asked = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["GBOH_LISTS"] = str(Path(folder, "no-lists"))
    # As in an installed package, the modules are compiled before anything is timed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "compiled"))
    command("--help", runs=1)
    command("build", "persian", "-o", "warm.xlsx", runs=1)
    command("list", "export", "persian", "-o", "warm-list.xlsx", runs=1)
    command("list", "import", "warm-list.xlsx", "-o", "warm.toml", runs=1)
    # The stress rows come first, since a command's memory is never reported below our own, which a browser raises.
    if asked.all or asked.only:
        stress.print_table(asked.only or stress.PARTS)
    if not asked.only:
        waits.print_table(asked.start)
