"""The data that comes with gboh, apart from its lists. Nothing below a front end reaches for it."""

from collections.abc import Mapping
from functools import cache

import tomli

from gboh import resources
from gboh.files.formula import parse_formula
from gboh.rules.prices import Formula


@cache
def formula() -> Formula:
    return parse_formula(resources.text("prices.toml"))


@cache
def fingerprints() -> Mapping[str, list[str]]:
    """Every fingerprint that each shipped list has had, oldest first."""
    return tomli.loads(resources.text("list_fingerprints.toml"))
