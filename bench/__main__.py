import argparse
import os
import tempfile
from pathlib import Path

from bench import stress, waits

parser = argparse.ArgumentParser("python -m bench", description="Print the table of what players wait for.")
parser.add_argument("--against", metavar="COMMIT", default="HEAD", help="the commit to compare with (default: HEAD)")
parser.add_argument("--all", action="store_true", help="print the stress rows first, which takes much longer")
parser.add_argument("--only", nargs="+", choices=stress.PARTS, default=[], help="print only these stress rows")
parser.add_argument("--rows", nargs="+", choices=waits.ROWS, default=waits.ROWS, help="print only these waits")
asked = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["GBOH_LISTS"] = str(Path(folder, "no-lists"))
    # As in an installed package, the modules are compiled before anything is timed.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder, "compiled"))
    # The stress rows come first, since a command's memory is never reported below our own, which a browser raises.
    if asked.all or asked.only:
        stress.print_table(asked.only or stress.PARTS)
    if not asked.only:
        waits.print_table(asked.rows, asked.against)
