"""The weights of the price formula."""

from decimal import Decimal
from functools import cache

import tomli

from gboh.files.places import PACKAGE
from gboh.rules.prices import Formula


@cache
def formula() -> Formula:
    weights = tomli.loads((PACKAGE / "prices.toml").read_text(encoding="utf-8"), parse_float=Decimal)
    return Formula(weights["counters"], weights["leaders"])
