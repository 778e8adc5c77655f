import os
import sys
import tempfile
from pathlib import Path

from bench.measure import command
from bench.stress import PARTS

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
    print("| What | Measured | Target |\n| --- | --- | --- |")
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
