"""Writes gboh/data/figures.json. Run `make figures` after a change to a list, the prices, the builder or the charts."""

import json
import re

import steady_clock.sitecustomize  # noqa: F401

from gboh import resources
from gboh.armies import shipped
from gboh.sheets.comparison import figures_of


def afresh():
    text = json.dumps(figures_of(shipped.catalog().readable()[0]), indent=1)
    return re.sub(r"\[[^][{}]*\]", lambda row: json.dumps(json.loads(row[0])), text) + "\n"


if __name__ == "__main__":
    (resources.DATA / "figures.json").write_text(afresh(), encoding="utf-8", newline="\n")
