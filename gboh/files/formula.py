"""Reading the weights of the price formula."""

from decimal import Decimal

import tomli

from gboh.rules.prices import Formula


def parse_formula(text: str) -> Formula:
    weights = tomli.loads(text, parse_float=Decimal)
    return Formula(weights["counters"], weights["leaders"])
