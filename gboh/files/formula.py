"""The weights of the price formula."""

import tomllib
from decimal import Decimal
from functools import cache

from gboh.files.places import PACKAGE
from gboh.rules.prices import Formula


@cache
def formula() -> Formula:
    weights = tomllib.loads((PACKAGE / "prices.toml").read_text(encoding="utf-8"), parse_float=Decimal)
    return Formula(weights["counters"], weights["leaders"])
