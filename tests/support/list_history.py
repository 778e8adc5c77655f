"""Prints what list_history.toml needs for each list that has changed since a commit: HEAD, or the one named."""

import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import tomli

from gboh.armies import shipped
from gboh.documents import toml_text
from gboh.documents.catalog import as_table
from gboh.documents.list_file import parse_nation
from gboh.in_force.fingerprints import list_fingerprint
from gboh.rules.prices import Formula

# What no release needs to have back. A row that the list has lost keeps its name, to be called by.
IDLE = ("format", "formations", "formation", "basis", "source", "class", "prices")


def difference(old, new):
    """What turns the new table into the old."""
    found = {key: False for key in new if key not in old and key not in IDLE}
    for key, value in old.items():
        if key not in IDLE and value != new.get(key) and not (key == "name" and key in new):
            found[key] = difference(value, new.get(key, {})) if isinstance(value, dict) else value
    return {key: value for key, value in found.items() if value != {}}


def lines(table, path=""):
    """One line for each row, and for each other key."""
    for key, value in table.items():
        if isinstance(value, dict) and not path.endswith("counters."):
            yield from lines(value, f"{path}{toml_text.key(key)}.")
        elif key == "notes":
            yield toml_text.column(key, value)
        else:
            yield f"{path}{toml_text.key(key)} = {toml_text.value(value)}"


def entry(old, new):
    before, now = (f"[{new.id}.{list_fingerprint(one)}]" for one in (old, new))
    return "\n".join(["", before, *lines(difference(as_table(old), as_table(new))), "", now])


def main(commit="HEAD"):
    def git(*words):
        return subprocess.check_output(["git", *words], cwd=Path(__file__).parents[2], encoding="utf-8")

    weights = tomli.loads(git("show", f"{commit}:gboh/data/prices.toml"), parse_float=Decimal)
    formula, files = Formula(weights["counters"], weights["leaders"]), git("ls-tree", "--name-only", commit, "lists/")
    for new in shipped.catalog().readable()[0]:
        if (file := f"lists/{new.id}.toml") in files.split():
            old = parse_nation(git("show", f"{commit}:{file}"), file, new.id, formula)
            if list_fingerprint(old) != list_fingerprint(new):
                print(entry(old, new))
        else:
            print(f"\n[{new.id}.{list_fingerprint(new)}]")


if __name__ == "__main__":
    main(*sys.argv[1:])
